//! A fit as the subject of a run.

use nalgebra::{DMatrix, DVector};
use num_traits::Zero;

use super::{Data, DataTable, Element, Fit};
use crate::engine::figure::Figure;
use crate::engine::landscape::Effort;
use crate::engine::methods::newton;
use crate::engine::run::{Objective, Outcome, Plan, Record, Stop, Subject, Trace};
use crate::engine::{
    Approach, Calculation, Cell, Fact, Form, ProblemError, ProblemResult, Quantity, Sheet, Slip, Step, StepId, Value,
};
use crate::maths::{Expr, Function, Name, Number, Real, Scalar, Text};

const HAND_ROWS: usize = 12;
const HAND_WEIGHTS: usize = 4;
/// Given data with up to this many entries is worked exactly.
const EXACT_ENTRIES: usize = 400;

impl Fit {
    fn given_or_refused(&self) -> ProblemResult<&DataTable<Number>> {
        self.given().ok_or_else(|| ProblemError::new(super::RANDOM.name, "this needs data given as x and y"))
    }

    fn value_on<E: Element>(&self, table: &DataTable<E>, point: &[Number]) -> Number {
        let point = DVector::from_iterator(point.len(), point.iter().copied().map(Scalar::of));
        self.objective(table, None).value(&point).number()
    }

    fn exact(&self) -> Option<&DataTable<Number>> {
        self.given().filter(|table| table.entries.len() <= EXACT_ENTRIES)
    }

    /// Newton's method comes to rest at the one minimum. Where there is none, or a whole line of them, it does not.
    fn newton_run(&self) -> Option<Outcome> {
        let plan = Plan::plain(&newton::METHOD, vec![Number::ZERO; self.weights()], Number::ONE, 25).ok()?;
        let (plan, table) = (Plan { step_tol: Some(Number::rounded(1e-11)), ..plan }, self.exact()?);
        let floats = table.floats();
        let objectives = (
            Some(&mut self.objective(table, None).unbatched() as _),
            &mut self.objective(&floats, None).unbatched() as _,
        );
        Outcome::of(objectives, &plan, Approach::default()).ok()
    }

    pub(super) fn minima(&self) -> &[Vec<Number>] {
        self.minima.get_or_init(|| {
            let outcome = self.newton_run().filter(|outcome| outcome.trace.stop == Stop::Stalled);
            let last = outcome.as_ref().and_then(|outcome| outcome.rows.last());
            Vec::from_iter(last.map(|last| last.next_point().iter().map(|entry| entry.settled().tidy()).collect()))
        })
    }

    /// Whether some weights put every row on its own side, so that the logistic loss falls for ever as they grow.
    fn is_separable(&self) -> bool {
        let (Some(table), Some(outcome)) = (self.exact(), self.newton_run()) else { return false };
        let weights =
            DVector::from_iterator(self.weights(), outcome.trace.last_point().iter().copied().map(Number::rounded));
        table.all().times(&weights).into_iter().zip(&table.labels).all(|(z, y)| (z * *y).is_positive())
    }

    fn write_formula(&self) -> ProblemResult<Function> {
        let table = self.given_or_refused()?;
        let cost = |i: usize| {
            let terms = table.row(i).iter().zip(&self.names).map(|(x, w)| Expr::from(*x) * w.into());
            Expr::from(self.loss.weight(table.len())) * self.loss.formula(Expr::sum(terms), table.labels[i])
        };
        let half = self.ridge / Number::integer(2);
        let penalty =
            self.names.iter().filter(|_| !half.is_zero()).map(|w| Expr::from(half) * Expr::from(w).pow(2.into()));
        let sum = Expr::sum((0..table.len()).map(cost).chain(penalty));
        let tidied = if self.loss.is_squares() { sum.collected() } else { sum.simplified() };
        Ok(Function::new(tidied, self.names.clone())?)
    }
}

impl Subject for Fit {
    fn variables(&self) -> &[Name] {
        &self.names
    }

    /// Even with one weight, since w₀ is known as the intercept.
    fn counts_above(&self) -> bool {
        true
    }

    fn name(&self) -> Name {
        Name::new("f")
    }

    fn definition(&self) -> Expr {
        Expr::from(&self.name()).of(self.letter()).equals(self.loss_formula())
    }

    fn details(&self) -> Text {
        Text::join([self.data_text(), self.letters_text(), self.batch_text()], " ")
    }

    fn is_batched(&self) -> bool {
        self.batches.is_some()
    }

    fn is_hand_sized(&self) -> bool {
        self.given().is_some() && self.rows() <= HAND_ROWS && self.weights() <= HAND_WEIGHTS
    }

    fn slips(&self) -> Vec<Slip> {
        self.own_slips()
    }

    fn formula(&self) -> ProblemResult<&Function> {
        self.formula.get_or_init(|| self.write_formula()).as_ref().map_err(Clone::clone)
    }

    fn perform(&self, plan: &Plan, approach: Approach) -> ProblemResult<Outcome> {
        // Only numbers that know their error can tell that typed columns depend on each other, so Newton has no step.
        let solves = plan.recipe.uses_hessian() && Trace::keeps_path(self.weights());
        self.perform_from(if solves { self.given() } else { self.exact() }, plan, approach)
    }

    fn value_at(&self, point: &[Number]) -> Number {
        match (&self.data, self.exact()) {
            (_, Some(table)) => self.value_on(table, point),
            (Data::Given(table), _) => self.value_on(&table.floats(), point),
            (Data::Random(_, drawn), _) => drawn.get().map_or(Number::rounded(f64::NAN), |x| self.value_on(x, point)),
        }
    }

    fn optima(&self, maxima: bool, _: Effort) -> Vec<Vec<Number>> {
        if maxima { Vec::new() } else { self.minima().to_vec() }
    }

    fn critical_points(&self) -> Option<Vec<Vec<Number>>> {
        let has_none = || !self.loss.is_squares() && self.ridge.is_zero() && self.is_separable();
        (!self.minima().is_empty() || has_none()).then(|| self.minima().to_vec())
    }

    fn figure(&self, trace: &Trace) -> Option<Figure> {
        self.picture(self.usual_view(), vec![trace.path("")]).ok()
    }

    fn write_gradient(
        &self,
        sheet: &mut Sheet,
        id: StepId,
        place: &Quantity,
        record: &Record,
        value: &[Number],
    ) -> ProblemResult<Cell> {
        let workings = record.workings.get(id.index).map_or(&[][..], Vec::as_slice);
        Ok(self.at(self.given_or_refused()?, place, Some(id.row)).write_gradient(sheet, id, workings, value))
    }

    fn hessian_step(&self, _: &Sheet, id: StepId, place: &Quantity, value: DMatrix<Number>) -> ProblemResult<Step> {
        Ok(self.at(self.given_or_refused()?, place, Some(id.row)).hessian_step(id, value))
    }

    fn value_step(&self, id: StepId, place: &Quantity, row: Option<usize>) -> Step {
        let step = Step::new(
            id,
            Expr::from(&self.name()).of(place.symbol.clone()),
            Form::NUMBER,
            self.value_at(place.numbers()),
        );
        match self.given().filter(|_| self.is_hand_sized()) {
            Some(table) => step.rule(self.loss_formula()).calculation(self.at(table, place, row).value()),
            None => step,
        }
    }

    fn gradient_formula(&self) -> Expr {
        self.gradient_of(self.residual_formula(Expr::symbol("X") * self.letter()), self.ridge, self.letter())
    }

    fn conversion(&self, point: &Quantity) -> Option<Step> {
        let scaling = self.scaling.as_ref().filter(|_| Trace::keeps_path(self.weights()))?;
        let (form, value) =
            (Form::Vector(self.reported_names.clone()), Value::vector(&scaling.unscaled(point.numbers())));
        let step = Step::new("weights", Expr::symbol("w"), form, value)
            .advice("Undo the scaling, so that the weights apply to the features as they were given.");
        let calculation = || Calculation::new(Expr::vector(scaling.formulas(&self.names)), point.entries(&self.names));
        Some(if self.is_hand_sized() { step.calculation(calculation()) } else { step })
    }

    fn reported_variables(&self) -> &[Name] {
        &self.reported_names
    }

    fn report(&self, sheet: &mut Sheet, mut trace: Trace) {
        if let Some(scaling) = &self.scaling {
            trace.convert(|v| scaling.unscaled(v));
        }
        sheet.fact("weights", Fact::Numbers(trace.last_point().to_vec()));
        sheet.fact("gradient-norms", Fact::Numbers(std::mem::take(&mut trace.gradient_norms)));
        trace.report(sheet);
    }
}
