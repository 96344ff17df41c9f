//! A whole run, kept as plain numbers.

use super::machine::{Amend, Memory};
use super::program::Program;
use super::runner::{Runner, norm};
use super::stop::gap;
use super::{FormulaObjective, Plan, Stop};
use crate::engine::calculus::slope_symbol;
use crate::engine::figure::Path;
use crate::engine::{Fact, Sheet, VARIABLE_LIMIT};
use crate::maths::{Function, Name, Number, Real, Relation, Text};
use crate::text;

#[derive(Clone, Debug)]
pub struct Trace {
    pub dimension: usize,
    /// Each point's coordinates, start first, laid end to end. Of a very wide run, only the last point's.
    coordinates: Vec<f64>,
    /// f at each point.
    pub values: Vec<f64>,
    /// ‖∇f‖ at each point of a fit, or of a run that is drawn as it grows.
    pub gradient_norms: Vec<f64>,
    /// The rate of each step.
    pub rates: Vec<f64>,
    pub stop: Stop,
}

impl Trace {
    /// Runs a plan on a formula in floating point, as plots do.
    pub fn of(f: &Function, plan: &Plan) -> Self {
        Self::run(f, plan, false, |_| true)
    }

    /// The same, with ‖∇f‖ at each point. `go_on` sees it before each step, and may end it there.
    pub fn growing(f: &Function, plan: &Plan, go_on: impl FnMut(&Self) -> bool) -> Self {
        Self::run(f, plan, true, go_on)
    }

    fn run(f: &Function, plan: &Plan, keeps_norms: bool, mut go_on: impl FnMut(&Self) -> bool) -> Self {
        let (mut f, program) = (FormulaObjective::<f64>::new(f), Program::new(&plan.recipe));
        let mut runner = Runner::new(&mut f, (plan, &program), None);
        let mut trace = Self::starting(&mut runner, keeps_norms);
        while go_on(&trace) && trace.extend(&mut runner, None).is_some() {}
        trace
    }

    pub(super) fn starting<S: Real>(runner: &mut Runner<S>, keeps_norms: bool) -> Self {
        let (coordinates, values, gradient_norms, rates) = Default::default();
        let mut trace =
            Self { dimension: runner.x.len(), coordinates, values, gradient_norms, rates, stop: Stop::Steps };
        trace.note(runner, keeps_norms);
        trace
    }

    /// Takes one more step and gives what it worked out, unless the run is over.
    pub(super) fn extend<'r, S: Real>(
        &mut self,
        runner: &'r mut Runner<S>,
        amend: Option<Amend<S>>,
    ) -> Option<&'r Memory<S>> {
        runner.step(amend).inspect_err(|stop| self.stop = *stop).ok()?;
        self.rates.push(runner.plan.recipe.rate.map_or(1.0, |rate| runner.machine.item(rate)[0].value()));
        self.note(runner, !self.gradient_norms.is_empty());
        Some(&runner.machine.memory)
    }

    fn note<S: Real>(&mut self, runner: &mut Runner<S>, keeps_norms: bool) {
        if !Self::keeps_path(self.dimension) {
            self.coordinates.clear();
        }
        // Adding zero turns −0 into 0.
        self.coordinates.extend(runner.x.iter().map(|entry| entry.value() + 0.0));
        self.values.push(runner.value.value() + 0.0);
        if keeps_norms {
            self.gradient_norms.push(norm(runner.gradient()).value());
        }
    }

    /// The largest change of any coordinate in the step that lands on this point.
    pub(super) fn move_to(&self, steps: usize) -> f64 {
        gap(self.point(steps), self.point(steps.saturating_sub(1)))
    }

    pub(super) fn meets_value_tol(&self, plan: &Plan) -> bool {
        self.values.last().is_some_and(|value| plan.meets_value_tol(*value))
    }

    pub fn ends_in_domain(&self) -> bool {
        self.values.last().is_some_and(|value| value.is_finite())
    }

    /// Why it ended, in a few words, where the function is called `f`.
    pub fn reason(&self, plan: &Plan, f: &Name) -> Text {
        let climbs = plan.settings().maximise;
        let heights = self.values.iter().rev().filter(|value| value.is_finite()).take(4);
        let goes_on_gaining =
            heights.is_sorted_by(|later, earlier| if climbs { later > earlier } else { later < earlier });
        let is_small = |tol: f64| !Self::keeps_path(self.dimension) || self.move_to(self.steps()) <= tol * 1.001;
        match self.stop {
            Stop::Steps => "it used all its steps".into(),
            Stop::Converged if let Some(bound) = plan.value_bound(f).filter(|_| self.meets_value_tol(plan)) => {
                bound.into()
            }
            Stop::Converged => {
                let steepness = slope_symbol(f, self.dimension).length(self.dimension);
                steepness.compared(Relation::AtMost, plan.tol.unwrap_or(Number::ZERO)).into()
            }
            Stop::Stalled if plan.step_tol.is_some_and(|tol| is_small(tol.value())) => {
                "its move is within the tolerance".into()
            }
            Stop::Stalled => "rounding hides further progress".into(),
            Stop::Cycles => "it came back to an earlier point".into(),
            Stop::Diverged if goes_on_gaining && (self.steps() > 2 || plan.recipe.searches()) => {
                text!(if climbs { "{} has no ceiling that way" } else { "{} has no floor that way" }, f)
            }
            Stop::Diverged => "its moves kept growing".into(),
            Stop::Undefined if !self.ends_in_domain() => text!("it left the domain of {}", f),
            Stop::Undefined if plan.recipe.uses_hessian() => "the Hessian has no inverse".into(),
            Stop::Undefined if plan.recipe.uses_counter() && plan.first == 0 && self.steps() == 0 => {
                "the first step has no value when the counter is 0 (to count from 1, set first to 1)".into()
            }
            Stop::Undefined => "the next step has no value".into(),
        }
    }

    pub fn keeps_path(dimension: usize) -> bool {
        dimension <= VARIABLE_LIMIT
    }

    pub fn last_point(&self) -> &[f64] {
        &self.coordinates[self.coordinates.len() - self.dimension..]
    }

    /// Rewrites each point, as a change of units does.
    pub fn convert(&mut self, change: impl Fn(&[f64]) -> Vec<f64>) {
        for point in self.coordinates.chunks_mut(self.dimension) {
            point.copy_from_slice(&change(point));
        }
    }

    pub fn steps(&self) -> usize {
        self.rates.len()
    }

    /// The point after this many steps, of a run that keeps its path.
    pub fn point(&self, steps: usize) -> &[f64] {
        &self.coordinates[steps * self.dimension..][..self.dimension]
    }

    pub fn path(&self, label: impl Into<String>) -> Path {
        let points = self.coordinates.chunks(self.dimension).map(<[f64]>::to_vec).collect();
        Path { label: label.into(), points, values: self.values.as_slice().into() }
    }

    pub(in crate::engine) fn report(self, sheet: &mut Sheet) {
        if Self::keeps_path(self.dimension) {
            sheet.fact("path", Fact::Rows(self.dimension, self.coordinates));
        }
        sheet.fact("values", Fact::Numbers(self.values));
        sheet.fact("rates", Fact::Numbers(self.rates));
        sheet.fact("stop", Fact::Word(self.stop.into()));
    }
}
