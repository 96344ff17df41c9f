//! A finished run, with the records of the rows that are worded.

use std::collections::VecDeque;

use super::runner::norm;
use super::{Objective, Plan, Record, Runner, Slot, Stop, Trace};
use crate::engine::Manner;
use crate::maths::{Number, Real};

/// A run of up to this many steps is worked exactly, for as long as its numbers allow.
const EXACT_STEPS: usize = 200;
/// A run of up to this many steps is worded in full. A longer one keeps its first and last rows.
const WHOLE_ROWS: usize = 12;
const FIRST_ROWS: usize = 4;
const LAST_ROWS: usize = 2;

pub(in crate::engine) struct Outcome {
    pub trace: Trace,
    pub rows: Vec<Record<Number>>,
    /// ‖∇f‖ at the last point, if the run converged.
    pub steepness: Option<Number>,
}

impl Outcome {
    /// The outcome of an exact `run`, unless that takes too many steps.
    pub fn if_short(plan: &Plan, manner: Manner, run: impl FnOnce(&Plan) -> Self) -> Option<Self> {
        let short = Plan { steps: plan.steps.min(EXACT_STEPS.max(manner.rows)), ..plan.clone() };
        let is_whole = short.steps == plan.steps;
        (is_whole || plan.has_tolerance() || !manner.entries.is_empty() || manner.rows > 0)
            .then(|| run(&short))
            .filter(|outcome| is_whole || outcome.trace.stop != Stop::Steps)
    }

    pub fn of<S: Real>(runner: Runner<S, impl Objective<S>>, manner: Manner) -> Self {
        let mut runner = runner.slipping(manner.slip, manner.version);
        let amends = !manner.entries.is_empty() || manner.rounding.is_some();
        let amend = |row: usize, slot: Slot, entries: &mut [S]| {
            if amends {
                let mut numbers: Vec<_> = entries.iter().map(|entry| entry.number()).collect();
                manner.amend((slot.into(), row).into(), &mut numbers);
                entries.iter_mut().zip(numbers).for_each(|(entry, number)| *entry = S::of(number));
            }
        };
        let (mut first, mut last) = (Vec::new(), VecDeque::new());
        let keep = |mut record: Record<S>| {
            let is_wide = !Trace::keeps_path(record.x.len());
            if is_wide {
                // Nothing this wide is worded, and a Hessian may take many megabytes.
                record.hessian = None;
            }
            if first.len() < WHOLE_ROWS.max(manner.rows) && !is_wide {
                first.push(record);
            } else {
                last.truncate(LAST_ROWS - 1);
                last.push_front(record);
            }
        };
        let trace = Trace::record(&mut runner, amend, keep);
        let kept = first.into_iter().chain(last.into_iter().rev());
        let rows = kept.filter(|record| is_shown(record.row, trace.steps(), manner)).map(Record::in_numbers).collect();
        let steepness = (trace.stop == Stop::Converged).then(|| norm(runner.gradient()).number().tidy());
        Self { trace, rows, steepness }
    }
}

/// Whether this row of a table of `length` rows is worded.
pub(super) fn is_shown(row: usize, length: usize, manner: Manner) -> bool {
    length <= WHOLE_ROWS || row < FIRST_ROWS.max(manner.rows) || row + LAST_ROWS >= length
}
