//! A whole run, kept as plain numbers.

use super::runner::norm;
use super::{FormulaObjective, Objective, Plan, Record, Runner, Slot, Stop};
use crate::engine::figure::Path;
use crate::engine::{Fact, Progress, Sheet, VARIABLE_LIMIT, Watcher};
use crate::maths::{Function, Real};

#[derive(Clone, Debug)]
pub struct Trace {
    pub dimension: usize,
    /// Each point's coordinates, start first, laid end to end. Of a very wide run, only the last point's.
    coordinates: Vec<f64>,
    /// f at each point.
    pub values: Vec<f64>,
    /// ‖∇f‖ at each point of a watched run.
    pub gradient_norms: Vec<f64>,
    /// The rate of each step.
    pub rates: Vec<f64>,
    pub stop: Stop,
}

impl Trace {
    /// Runs a plan on a formula in floating point, as plots do.
    pub fn of(f: &Function, plan: &Plan) -> Self {
        Self::record(&mut Runner::new(FormulaObjective::<f64>::new(f), plan), |_, _, _| {}, drop)
    }

    /// Runs to the end, or until its watcher cancels it. `keep` is handed each step's record.
    pub fn record<S: Real>(
        runner: &mut Runner<S, impl Objective<S>>,
        mut amend: impl FnMut(usize, Slot, &mut [S]),
        mut keep: impl FnMut(Record<S>),
    ) -> Self {
        let (coordinates, values, gradient_norms, rates) = Default::default();
        let dimension = runner.point().len();
        let mut trace = Self { dimension, coordinates, values, gradient_norms, rates, stop: Stop::Steps };
        loop {
            trace.note(runner);
            if runner.watcher.is_some_and(Watcher::is_cancelled) {
                return trace;
            }
            match runner.step(&mut amend) {
                Ok(record) => {
                    trace.rates.push(record.rate.value());
                    keep(record);
                }
                Err(stop) => return Self { stop, ..trace },
            }
        }
    }

    fn note<S: Real>(&mut self, runner: &mut Runner<S, impl Objective<S>>) {
        if !Self::keeps_path(self.dimension) {
            self.coordinates.clear();
        }
        // Adding zero turns −0 into 0.
        self.coordinates.extend(runner.point().iter().map(|entry| entry.value() + 0.0));
        let value = runner.value().value() + 0.0;
        self.values.push(value);
        if let Some(watcher) = runner.watcher {
            let gradient_norm = norm(runner.gradient()).value();
            self.gradient_norms.push(gradient_norm);
            watcher.report(Progress::Reached { step: self.steps(), of: runner.plan().steps, value, gradient_norm });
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
        Path { label: label.into(), points, values: self.values.clone() }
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
