//! The thing that a run minimises, as its working needs it. A formula and a data set are the two there are.

use nalgebra::DMatrix;

use super::{Outcome, Plan, Record, Trace};
use crate::engine::figure::Figure;
use crate::engine::{Cell, Manner, Posed, Sheet, Slip, Step, Word};
use crate::maths::{Function, Name, Number};

pub(in crate::engine) trait Subject: Send + Sync {
    /// The names of a point's coordinates.
    fn variables(&self) -> &[Name];
    /// Whether a point's count must go above its letter, because one below would name a coordinate.
    fn counts_above(&self) -> bool {
        self.variables().iter().any(|name| name.index().is_some())
    }
    /// `f(x) = x²`.
    fn definition(&self) -> String;
    /// Sentences that explain the definition, each with a space in front.
    fn details(&self) -> String {
        String::new()
    }
    /// Whether someone could work it by hand. If not, the rows are a summary, and there are no slips.
    fn is_hand_sized(&self) -> bool {
        true
    }
    /// The slips that can be made in finding its gradient.
    fn slips(&self) -> Vec<Slip>;

    fn formula(&self) -> Posed<&Function>;
    fn perform(&self, plan: &Plan, manner: Manner) -> Posed<Outcome>;
    fn value_at(&self, point: &[Number]) -> Number;
    /// The points that are, or may be, minima.
    fn minima(&self) -> &[Vec<Number>];
    fn fate(&self, plan: &Plan) -> Posed<Word>;
    fn figure(&self, trace: &Trace) -> Option<Figure>;

    /// Writes what comes before the rows.
    fn introduce(&self, _sheet: &mut Sheet, _plan: &Plan) -> Posed<()> {
        Ok(())
    }
    /// Writes the steps that lead to a row's gradient, taken at `place`, and then that.
    fn write_gradient(&self, sheet: &mut Sheet, place: &str, record: &Record<Number>) -> Posed<Cell>;
    fn hessian_step(&self, manner: Manner, place: &str, record: &Record<Number>, h: &DMatrix<Number>) -> Posed<Step>;
    /// Adds to the step for f at a point its formula and working.
    fn explain_value(&self, step: Step, point: &[Number]) -> Step;
    /// What is zero at a minimum.
    fn gradient_text(&self) -> String;

    /// The step that takes the last point to the units it is wanted in, if those are not the run's own.
    fn conversion(&self, _point: &[Number]) -> Option<Step> {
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
