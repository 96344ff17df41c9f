//! The thing that a run minimises, as its working needs it. A formula and a data set are the two there are.

use nalgebra::DMatrix;

use super::{Outcome, Plan, Record, Trace};
use crate::engine::figure::Figure;
use crate::engine::landscape::Effort;
use crate::engine::{Approach, Cell, ProblemResult, Quantity, Sheet, Slip, Step, StepId};
use crate::maths::{Expr, Function, Name, Number, Text};

pub(in crate::engine) trait Subject: Send + Sync {
    /// What the function is called.
    fn name(&self) -> Name;

    /// The names of a point's coordinates.
    fn variables(&self) -> &[Name];

    /// The letters in it that stand for numbers.
    fn letters(&self) -> Vec<Name> {
        Vec::new()
    }

    /// Whether a point's count must go above its letter, because one below would name a coordinate.
    fn counts_above(&self) -> bool {
        self.variables().iter().any(|name| name.index().is_some())
    }

    /// `f(x) = x²`.
    fn definition(&self) -> Expr;

    /// Sentences that explain the definition.
    fn details(&self) -> Text {
        Text::EMPTY
    }

    /// Whether someone could work it by hand. If not, the rows are a summary, and there are no slips.
    fn is_hand_sized(&self) -> bool {
        true
    }

    /// Whether each step sees only a part of it.
    fn is_batched(&self) -> bool {
        false
    }

    /// The slips that can be made in finding its gradient.
    fn slips(&self) -> Vec<Slip>;

    fn formula(&self) -> ProblemResult<&Function>;

    fn perform(&self, plan: &Plan, approach: Approach) -> ProblemResult<Outcome>;

    fn value_at(&self, point: &[Number]) -> Number;

    /// The points that are proved to be minima, or maxima.
    fn optima(&self, maxima: bool, effort: Effort) -> Vec<Vec<Number>>;

    /// Every point where the gradient is zero or does not exist, if it is proved that there are no others.
    fn critical_points(&self) -> Option<Vec<Vec<Number>>>;

    fn figure(&self, trace: &Trace) -> Option<Figure>;

    /// Writes what comes before the rows.
    fn introduce(&self, _sheet: &mut Sheet, _plan: &Plan) -> ProblemResult<()> {
        Ok(())
    }

    /// Writes the steps that lead to a row's gradient at a place, and then that.
    fn write_gradient(
        &self,
        sheet: &mut Sheet,
        id: StepId,
        place: &Quantity,
        record: &Record,
        value: &[Number],
    ) -> ProblemResult<Cell>;

    fn hessian_step(&self, sheet: &Sheet, id: StepId, place: &Quantity, value: DMatrix<Number>) -> ProblemResult<Step>;

    /// The step for f at a place. In a row of a batched run, that is over the row's batch.
    fn value_step(&self, id: StepId, place: &Quantity, row: Option<usize>) -> Step;

    /// What is zero at a minimum.
    fn gradient_formula(&self) -> Expr;

    /// The step that takes the last point to the units it is wanted in, if those are not the run's own.
    fn conversion(&self, _point: &Quantity) -> Option<Step> {
        None
    }

    /// The names of a point's coordinates in those units.
    fn reported_variables(&self) -> &[Name] {
        self.variables()
    }

    fn report(&self, sheet: &mut Sheet, trace: Trace) {
        trace.report(sheet);
    }
}
