//! A loss over data, as one more thing for the methods to minimise.

mod conventions;
mod experiment;
mod loss;
mod objective;
mod pages;
pub mod picture;
mod random;
mod read;
mod scaling;
mod subject;
mod table;
mod working;

use std::sync::{Arc, OnceLock};

pub use super::methods::METHOD;
pub use super::run::batches::BATCH;
use super::run::batches::Batches;
pub(super) use conventions::SLIPS;
pub use experiment::{Experiment, FULL, Size};
use loss::Loss;
use objective::FitObjective;
use random::Random;
pub use read::{DATA, FIELDS, RANDOM, SCALE};
use scaling::Scaling;
use table::{DataTable, Element};

use super::run::{Objective, Outcome, Plan, Trace};
use super::{Approach, ProblemResult, Slip, Watcher};
use crate::maths::{Function, Name, Number};

pub struct Fit {
    loss: Loss,
    ridge: Number,
    /// As the method sees it: with its column of ones, standardised, and with labels of 0 as −1.
    data: Data,
    batches: Option<Batches>,
    scaling: Option<Scaling>,
    /// The weights that the method moves.
    names: Vec<Name>,
    /// The weights in the data's own units.
    reported_names: Vec<Name>,
    formula: OnceLock<ProblemResult<Function>>,
    minima: OnceLock<Vec<Vec<Number>>>,
}

enum Data {
    Given(DataTable<Number>),
    /// It is drawn when it is first needed.
    Random(Random, Arc<OnceLock<DataTable<f32>>>),
}

impl Fit {
    pub fn rows(&self) -> usize {
        match &self.data {
            Data::Given(exact) => exact.len(),
            Data::Random(random, _) => random.rows,
        }
    }

    pub fn weights(&self) -> usize {
        self.names.len()
    }

    pub fn is_batched(&self) -> bool {
        self.batches.is_some()
    }

    /// Uses the same copy of the data as `other`, if they would draw the same.
    fn share_data(&mut self, other: &Self) {
        if let (Data::Random(own, drawn), Data::Random(random, shared)) = (&mut self.data, &other.data)
            && own == random
        {
            *drawn = Arc::clone(shared);
        }
    }

    /// Runs a plan in floating point, as plots do. A cancelled run is an error.
    pub fn trace(&self, plan: &Plan, watcher: &dyn Watcher) -> ProblemResult<Trace> {
        let approach = Approach { watcher: Some(watcher), ..Approach::default() };
        Ok(self.perform_from(None, plan, approach)?.trace)
    }

    fn given(&self) -> Option<&DataTable<Number>> {
        if let Data::Given(exact) = &self.data { Some(exact) } else { None }
    }

    fn objective<'a, E: Element>(&self, table: &'a DataTable<E>, slip: Option<Slip>) -> FitObjective<'a, E> {
        FitObjective::new(self, table, slip)
    }

    /// Runs a plan on the `exact` data if there is any, and then in floating point.
    fn perform_from(
        &self,
        exact: Option<&DataTable<Number>>,
        plan: &Plan,
        approach: Approach,
    ) -> ProblemResult<Outcome> {
        let run = |rough: &mut dyn Objective<f64>| {
            let mut exact = exact.map(|table| self.objective(table, approach.slip));
            Outcome::of((exact.as_mut().map(|exact| exact as _), rough), plan, approach)
        };
        match &self.data {
            Data::Given(exact) => run(&mut self.objective(&exact.floats(), approach.slip)),
            Data::Random(random, drawn) => {
                let table = match drawn.get() {
                    Some(table) => table,
                    None => random.draw(approach.watcher.unwrap_or(&())).map(|table| drawn.get_or_init(|| table))?,
                };
                run(&mut self.objective(table, approach.slip))
            }
        }
    }
}
