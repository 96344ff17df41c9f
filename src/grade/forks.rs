//! Works the problem with each slip, and finds where a slip's working parts from the right one.

use rayon::prelude::*;

use super::compare::Typed;
use super::diagnosis::Suspect;
use super::{Entries, Question};
use crate::engine::{Approach, Fork, Slip, Solution, Step, StepId, Value, replay};

impl Question {
    /// The solution that each version of each slip gives, going on from the learner's entries.
    pub(super) fn slipped(&self, working: &Entries) -> Vec<(Slip, Solution)> {
        let slips = self.problem.slips().into_par_iter().filter(|slip| self.is_own || !slip.is_only_on_own);
        slips.filter_map(|slip| self.with_slip(slip, working)).collect()
    }

    fn with_slip(&self, slip: Slip, working: &Entries) -> Option<(Slip, Solution)> {
        Some((slip, self.problem.work(Approach { slip: Some(slip), ..self.approach(working) }).ok()?))
    }

    /// The same, each with its place among them. Those whose answers are known to have no `fit` are not worked again.
    fn candidates(&self, id: StepId, working: &Entries, fit: impl Fn(&Value) -> f64) -> Vec<(usize, (Slip, Solution))> {
        match &self.slipped_answers {
            Some(answers) if id == self.solution.answer().id && working.last_step().is_none() => {
                let fitting = answers.iter().enumerate().filter(|(_, (_, value))| fit(value) > 0.0);
                fitting.filter_map(|(rank, (slip, _))| Some((rank, self.with_slip(*slip, working)?))).collect()
            }
            _ => self.slipped(working).into_iter().enumerate().collect(),
        }
    }

    /// Each slip that changes this step to a value with some `fit` to the answer. If any fit exactly, only those.
    pub(super) fn forks(
        &self,
        id: StepId,
        working: &Entries,
        right: &Solution,
        fit: impl Fn(&Value) -> f64,
    ) -> Vec<Suspect> {
        let Some(key) = self.counterpart(right, id) else { return Vec::new() };
        let is_right = |value: &Value| Typed { form: &key.form, value, precision: self.precision }.matches(&key.value);
        let mut forks: Vec<Suspect> = Vec::new();
        for (rank, (slip, solution)) in self.candidates(id, working, &fit) {
            let Some(result) = self.counterpart(&solution, id) else { continue };
            let fit = fit(&result.value);
            let is_known = forks.iter().any(|suspect| suspect.fork.slip == slip && suspect.fit >= fit);
            if fit == 0.0 || is_known || is_right(&result.value) {
                continue;
            }
            let difference = first_difference(&solution, right, working);
            let is_shown = |(index, _): (usize, &Step)| index < solution.first_gap() && index < right.first_gap();
            let is_located = slip.is_at_end || difference.is_some_and(is_shown);
            let (slipped, right) = difference.map_or((result, key), |(index, step)| (&solution.steps()[index], step));
            let fork = Fork { slip, slipped: slipped.clone(), right: right.clone() };
            // A kind lists its slips with the commonest first.
            let prior = replay::commonness(slip).unwrap_or(2.5 / (3.0 + rank as f64));
            forks.push(Suspect { fork, is_located, prior, fit });
        }
        if forks.iter().any(Suspect::is_exact) {
            forks.retain(Suspect::is_exact);
        }
        forks
    }
}

/// The index of the first slipped step that differs, with the right step for it.
///
/// The learner's entries show that they made no slip up to there, so only later steps count, and formulas, which
/// later steps go on using.
fn first_difference<'a>(slipped: &Solution, right: &'a Solution, working: &Entries) -> Option<(usize, &'a Step)> {
    let last_entered = slipped.steps().iter().position(|step| Some(step.id) == working.last_step());
    slipped.steps().iter().enumerate().find_map(|(index, step)| {
        let counts = Some(index) > last_entered || matches!(step.value, Value::Formulas(_));
        let right = right.step(step.id).filter(|right| counts && differs(&step.value, &right.value))?;
        Some((index, right))
    })
}

fn differs(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Numbers(a), Value::Numbers(b)) => a.len() != b.len() || a.iter().zip(b).any(|(a, b)| !a.same(*b)),
        _ => a != b,
    }
}
