//! What someone gets for a step who rounds the numbers before it, all alike.

use std::cell::Cell;
use std::ops::RangeInclusive;

use rayon::prelude::*;

use super::{Entries, Precision, Question};
use crate::engine::{Approach, Form, Step, StepId, Value};
use crate::maths::Number;

/// Rows may be rounded to any of these decimals, as well as to the precision wanted.
const DECIMALS: RangeInclusive<i32> = 2..=6;
/// People round a half up, down or to even. In working of up to this many numbers, the first few go every way.
const SHORT_WORKING: usize = 60;
const HALVES_TRIED: u32 = 4;

pub(super) struct RoundedKey {
    pub value: Value,
    /// Every number on the way was kept to the precision wanted, or finer.
    pub is_precise: bool,
}

/// One way of rounding while working.
#[derive(Clone, Copy)]
struct Habit {
    precision: Precision,
    /// Only a run's points are rounded, and not the slopes between them.
    points_only: bool,
    /// A bit for each exact half that is met, set if it is rounded towards zero.
    halves_down: u32,
}

struct Worked {
    key: RoundedKey,
    numbers: usize,
    halves: u32,
}

impl Question {
    /// The key, and each other answer that earns full marks.
    pub fn right_answers(&self) -> Vec<Value> {
        let step = self.solution.answer();
        let rounded = self.rounded_keys(step, self.precision).into_iter().filter(|key| key.is_precise);
        [step.value.clone()]
            .into_iter()
            .chain(self.problem.other_answers())
            .chain(rounded.map(|key| key.value))
            .collect()
    }

    pub(super) fn rounded_keys(&self, step: &Step, wanted: Precision) -> Vec<RoundedKey> {
        // A problem with no slips is too long to be worked by hand.
        if self.problem.slips().is_empty() || step.value.numbers().is_empty() {
            return Vec::new();
        }
        let before = self.solution.steps().iter().take_while(|earlier| earlier.id != step.id);
        let before: Vec<_> = before.flat_map(|earlier| earlier.value.numbers()).collect();
        // Rounding to decimals can meet a tolerance early, which is no excuse for a wrong count.
        let decimals =
            DECIMALS.map(Precision::Places).filter(|own| *own != wanted && !matches!(step.form, Form::Count));
        let changes_any = |precision: &Precision| before.iter().any(|number| !precision.round(*number).same(*number));
        let precisions = [wanted].into_iter().chain(decimals).filter(changes_any);
        let habits = precisions.flat_map(|precision| [true, false].map(|points_only| (precision, points_only)));
        let keys = |(precision, points_only)| {
            let work =
                move |halves_down| self.work_rounding(step.id, wanted, Habit { precision, points_only, halves_down });
            let usual = work(0);
            let is_short = |usual: &&Worked| usual.numbers <= SHORT_WORKING;
            let halves = usual.as_ref().filter(is_short).map_or(0, |usual| usual.halves.min(HALVES_TRIED));
            usual.into_iter().chain((1..1 << halves).filter_map(work)).map(|worked| worked.key)
        };
        habits.collect::<Vec<_>>().into_par_iter().flat_map_iter(keys).collect()
    }

    fn work_rounding(&self, id: StepId, wanted: Precision, habit: Habit) -> Option<Worked> {
        let (numbers, halves, is_precise) = (Cell::new(0), Cell::new(0), Cell::new(true));
        let write = |step: StepId, number: Number| {
            numbers.set(numbers.get() + 1);
            if step == id || habit.points_only && !step.is_point() {
                return number;
            }
            let mut written = habit.precision.round(number);
            if (written - number).abs().same(habit.precision.half_unit(number)) {
                let earlier_halves = halves.replace(halves.get() + 1);
                if earlier_halves < HALVES_TRIED && habit.halves_down >> earlier_halves & 1 == 1 {
                    written = number.cut_to_places(habit.precision.places(number));
                }
            }
            if habit.precision.places(number) < wanted.places(number) && !written.same(number) {
                is_precise.set(false);
            }
            written
        };
        let solution =
            self.problem.work(Approach { rounding: Some(&write), ..self.approach(&Entries::default()) }).ok()?;
        let value = Some(self.counterpart(&solution, id)?.value.clone()).filter(|value| !value.numbers().is_empty())?;
        let key = RoundedKey { value, is_precise: is_precise.get() };
        Some(Worked { key, numbers: numbers.get(), halves: halves.get() })
    }
}
