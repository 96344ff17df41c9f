//! A whole run, kept as plain numbers.

use super::{FormulaObjective, Objective, Plan, Record, Runner, Slot, Stop};
use crate::engine::figure::Path;
use crate::engine::{Fact, Sheet};
use crate::maths::{Function, Real};

#[derive(Clone, Debug)]
pub struct Trace {
    pub dimension: usize,
    /// Each point's coordinates, start first, laid end to end.
    coordinates: Vec<f64>,
    /// f at each point.
    pub values: Vec<f64>,
    /// The rate of each step.
    pub rates: Vec<f64>,
    pub stop: Stop,
}

impl Trace {
    /// Runs a plan on a formula in floating point, as plots do.
    pub fn of(f: &Function, plan: &Plan) -> Self {
        Self::record(Runner::new(FormulaObjective::<f64>::new(f), plan), |_, _, _| {}, |_, _| {})
    }

    /// Runs to the end. `keep` is handed each step's record, with f where that step lands.
    pub fn record<S: Real>(
        mut runner: Runner<S, impl Objective<S>>,
        mut amend: impl FnMut(usize, Slot, &mut [S]),
        mut keep: impl FnMut(Record<S>, S),
    ) -> Self {
        let (mut coordinates, mut values, mut rates) = (Vec::new(), Vec::new(), Vec::new());
        loop {
            // Adding zero turns −0 into 0.
            coordinates.extend(runner.point().iter().map(|entry| entry.value() + 0.0));
            values.push(runner.value().value() + 0.0);
            match runner.step(&mut amend) {
                Ok(record) => {
                    rates.push(record.rate.value());
                    keep(record, runner.value());
                }
                Err(stop) => return Self { dimension: runner.point().len(), coordinates, values, rates, stop },
            }
        }
    }

    pub fn steps(&self) -> usize {
        self.rates.len()
    }

    /// The point after this many steps.
    pub fn point(&self, steps: usize) -> &[f64] {
        &self.coordinates[steps * self.dimension..][..self.dimension]
    }

    pub fn path(&self, label: impl Into<String>) -> Path {
        let points = self.coordinates.chunks(self.dimension).map(<[f64]>::to_vec).collect();
        Path { label: label.into(), points, values: self.values.clone() }
    }

    pub(super) fn report(self, sheet: &mut Sheet) {
        sheet.fact("path", Fact::Rows(self.dimension, self.coordinates));
        sheet.fact("values", Fact::Numbers(self.values));
        sheet.fact("rates", Fact::Numbers(self.rates));
        sheet.fact("stop", Fact::Word(self.stop.into()));
    }
}
