//! A finished run, with all that was worked out in the rows that are worded.

use nalgebra::DVector;

use super::machine::Memory;
use super::plan::numbers;
use super::program::Program;
use super::runner::{Runner, norm};
use super::search::Trial;
use super::{Objective, Plan, Stop, Trace};
use crate::engine::rule::Source;
use crate::engine::{Approach, ProblemResult, Progress, StepId, Watcher};
use crate::maths::{Number, Real};

/// A run is worked exactly for this many steps, as far as its numbers allow.
pub(super) const EXACT_STEPS: usize = 200;
/// A run of up to this many steps is worded in full. A longer one keeps its first and last rows.
const WHOLE_ROWS: usize = 12;
const FIRST_ROWS: usize = 4;
const LAST_ROWS: usize = 2;
/// Reporting a step of a formula takes about as long as taking it.
const STEPS_A_REPORT: usize = 64;
/// From this row on, a rounded number that looks like a simple one has only come close to it.
const CLOSED_FORM_ROWS: usize = 3;

/// A number that was found in this row.
pub(super) fn as_found(number: Number, row: usize) -> Number {
    if row < CLOSED_FORM_ROWS { number } else { number.blurred() }
}

/// Everything that one step worked out.
#[derive(Clone, Debug)]
pub(in crate::engine) struct Record {
    /// From 0, whatever the counter starts at.
    pub row: usize,
    /// The entries of each item of the recipe.
    pub items: Vec<Vec<Number>>,
    pub trials: Vec<Trial<Number>>,
    /// For each gradient, what was written down on the way to it.
    pub workings: Vec<Vec<DVector<Number>>>,
}

impl Record {
    fn of<S: Real>(memory: &Memory<S>, (plan, program): (&Plan, &Program)) -> Self {
        let n = plan.start.len();
        let entries = |item: usize| {
            let all = &memory.entries[program.places[item].clone()];
            // A very wide run is not worded, and its Hessian may take many megabytes.
            let kept = if Trace::keeps_path(n) || all.len() <= n { all } else { &[] };
            match &plan.recipe.items[item].source {
                Source::Constant(_, value) => numbers(value.as_slice()),
                Source::Counter | Source::StepNumber | Source::Axis | Source::Identity => {
                    kept.iter().map(|entry| Number::integer(entry.value() as i32)).collect()
                }
                _ => kept.iter().map(|entry| as_found(entry.number(), memory.row)).collect(),
            }
        };
        let trial = |t: &Trial<S>| Trial {
            number: t.number,
            rate: t.rate.number(),
            value: t.value.number(),
            bound: t.bound.number(),
        };
        let vectors = |vectors: &Vec<DVector<S>>| vectors.iter().map(|vector| vector.map(S::number)).collect();
        Self {
            row: memory.row,
            items: (0..plan.recipe.items.len()).map(entries).collect(),
            trials: memory.trials.iter().map(trial).collect(),
            workings: memory.workings.iter().map(vectors).collect(),
        }
    }

    pub fn point(&self) -> &[Number] {
        &self.items[0]
    }

    pub fn next_point(&self) -> &[Number] {
        &self.items[self.items.len() - 1]
    }
}

pub(in crate::engine) struct Outcome {
    pub trace: Trace,
    pub rows: Vec<Record>,
    /// ‖∇f‖ at the last point, if the run converged.
    pub steepness: Option<Number>,
}

impl Outcome {
    /// Runs a plan on the `exact` objective if there is one, and goes on with the `rough` one when that is as good.
    pub fn of<'a>(
        (exact, rough): (Option<&'a mut dyn Objective<Number>>, &'a mut dyn Objective<f64>),
        plan: &Plan,
        approach: Approach,
    ) -> ProblemResult<Self> {
        let (program, is_over_data) = (Program::new(&plan.recipe), rough.is_over_data());
        let run = Recorder { plan, program: &program, approach, is_over_data };
        let mut outcome;
        let mut runner = if let Some(f) = exact {
            let mut runner = Runner::new(f, (plan, &program), approach.slip);
            outcome = Self { trace: Trace::starting(&mut runner, is_over_data), rows: Vec::new(), steepness: None };
            // A coordinate that rests at 0.1 would drift off in floating point, which has no 0.1.
            let needs_exactness = |x: &Number| x.exact().is_some() && x.error() > 0.0;
            let is_done = |runner: &Runner<Number>| {
                runner.taken >= EXACT_STEPS.max(approach.rows)
                    && runner.taken < plan.steps
                    && !runner.x.iter().any(needs_exactness)
            };
            if !run.follow(&mut runner, &mut outcome, is_done)? {
                return Ok(outcome.trimmed(approach));
            }
            runner.in_floats(rough)
        } else {
            let mut runner = Runner::new(rough, (plan, &program), approach.slip);
            outcome = Self { trace: Trace::starting(&mut runner, is_over_data), rows: Vec::new(), steepness: None };
            runner
        };
        run.follow(&mut runner, &mut outcome, |_| false)?;
        Ok(outcome.trimmed(approach))
    }

    fn trimmed(mut self, approach: Approach) -> Self {
        self.rows.retain(|record| is_shown(record.row, self.trace.steps(), approach));
        self
    }
}

struct Recorder<'a> {
    plan: &'a Plan,
    program: &'a Program,
    approach: Approach<'a>,
    is_over_data: bool,
}

impl Recorder<'_> {
    /// Tells the watcher how far the run has got. It is an error if that has stopped it.
    fn report<S: Real>(&self, runner: &mut Runner<S>, watcher: &dyn Watcher) -> ProblemResult<()> {
        let (value, gradient_norm) = (runner.value.value() + 0.0, norm(runner.gradient()).value());
        watcher.report(Progress::Reached { step: runner.taken, of: self.plan.steps, value, gradient_norm });
        watcher.go_on()
    }

    /// Takes steps until the run ends or `is_done` holds, and says whether it has more to take.
    fn follow<S: Real>(
        &self,
        runner: &mut Runner<S>,
        outcome: &mut Outcome,
        is_done: impl Fn(&Runner<S>) -> bool,
    ) -> ProblemResult<bool> {
        let (approach, recipe) = (self.approach, (self.plan, self.program));
        let mut amend = |step: StepId, entries: &mut [S]| {
            let mut numbers: Vec<_> = entries.iter().map(|entry| entry.number()).collect();
            approach.amend(step, &mut numbers);
            entries.iter_mut().zip(numbers).for_each(|(entry, number)| *entry = S::of(number));
        };
        let amends = !approach.entries.is_empty() || approach.rounding.is_some();
        let first_rows = if Trace::keeps_path(runner.x.len()) { WHOLE_ROWS.max(approach.rows) } else { 0 };
        let mut last_rows = [Memory::EMPTY; LAST_ROWS];
        while !is_done(runner) {
            if let Some(watcher) =
                approach.watcher.filter(|_| self.is_over_data || (runner.taken + 1).is_multiple_of(STEPS_A_REPORT))
            {
                self.report(runner, watcher)?;
            }
            let Some(memory) = outcome.trace.extend(runner, amends.then_some(&mut amend)) else { break };
            if memory.row < first_rows {
                outcome.rows.push(Record::of(memory, recipe));
            } else {
                last_rows[memory.row % LAST_ROWS].copy(memory);
            }
        }
        last_rows.sort_by_key(|memory| memory.row);
        outcome.rows.extend(
            last_rows.iter().filter(|memory| !memory.entries.is_empty()).map(|memory| Record::of(memory, recipe)),
        );
        outcome.steepness = (outcome.trace.stop == Stop::Converged).then(|| norm(runner.gradient()).number().tidy());
        Ok(is_done(runner) && outcome.trace.stop == Stop::Steps)
    }
}

/// Whether this row of a table of `length` rows is worded.
pub(super) fn is_shown(row: usize, length: usize, approach: Approach) -> bool {
    length <= WHOLE_ROWS || row < FIRST_ROWS.max(approach.rows) || row + LAST_ROWS >= length
}
