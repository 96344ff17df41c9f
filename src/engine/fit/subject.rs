//! A fit as the subject of a run.

use nalgebra::{DMatrix, DVector};
use num_traits::Zero;

use super::{Data, Entry, Fit, Loss, Table};
use crate::engine::figure::Figure;
use crate::engine::run::{Method, Objective, Outcome, Plan, Record, Runner, Stop, Subject, Trace, fate};
use crate::engine::{Cell, Fact, Form, Manner, Posed, ProblemError, Sheet, Slip, Step, Value, Word};
use crate::maths::{Expr, Function, Name, Number, Real, Scalar, tuple};

const HAND_ROWS: usize = 12;
const HAND_WEIGHTS: usize = 4;
/// Given data with up to this many entries is worked exactly.
const EXACT_ENTRIES: usize = 400;

impl Fit {
    fn given_or_refused(&self) -> Posed<&Table<Number>> {
        self.given().ok_or_else(|| ProblemError::new(super::RANDOM.name, "this needs data given as x and y"))
    }

    fn value_on<E: Entry>(&self, table: &Table<E>, point: &[Number]) -> Number {
        let point = DVector::from_iterator(point.len(), point.iter().copied().map(Scalar::of));
        self.objective(table, None).value(&point).number()
    }

    fn exact(&self) -> Option<&Table<Number>> {
        self.given().filter(|table| table.entries.len() <= EXACT_ENTRIES)
    }

    /// Newton's method comes to rest at the one minimum. Where there is none, or a whole line of them, it does not.
    fn minimum(&self) -> Option<Vec<Number>> {
        let start = vec![Number::ZERO; self.weights()];
        let plan = Plan { step_tol: Some(Number::rounded(1e-11)), ..Plan::plain(Method::Newton, start, 25) };
        let whole = self.objective(self.exact()?, None).unbatched();
        let outcome = Outcome::of(Runner::new(whole, &plan), Manner::default());
        let last = outcome.rows.last().filter(|_| outcome.trace.stop == Stop::Stalled)?;
        Some(last.next.iter().map(|entry| entry.tidy()).collect())
    }

    fn write_formula(&self) -> Posed<Function> {
        let table = self.given_or_refused()?;
        let cost = |i: usize| {
            let terms = table.row(i).iter().zip(&self.names).map(|(x, w)| Expr::from(*x) * w.into());
            self.loss.formula(Expr::sum(terms), table.labels[i])
        };
        let half = self.ridge / Number::integer(2);
        let penalty =
            self.names.iter().filter(|_| !half.is_zero()).map(|w| Expr::from(half) * Expr::from(w).pow(2.into()));
        let sum = Expr::sum((0..table.len()).map(cost).chain(penalty));
        let tidied = if self.loss == Loss::Squares { sum.collected() } else { sum.simplified() };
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

    fn definition(&self) -> String {
        format!("f({}) = {}", self.letter(), self.loss_text())
    }

    fn details(&self) -> String {
        self.data_text() + &self.batch_text()
    }

    fn is_hand_sized(&self) -> bool {
        self.given().is_some() && self.rows() <= HAND_ROWS && self.weights() <= HAND_WEIGHTS
    }

    fn slips(&self) -> Vec<Slip> {
        Vec::from_iter((self.loss == Loss::Squares).then_some(Slip::NoFactorTwo))
    }

    fn formula(&self) -> Posed<&Function> {
        self.formula.get_or_init(|| self.write_formula()).as_ref().map_err(Clone::clone)
    }

    fn perform(&self, plan: &Plan, manner: Manner) -> Posed<Outcome> {
        // Only numbers that know their error can tell that typed columns depend on each other, so Newton has no step.
        let table = if plan.method == Method::Newton && Trace::keeps_path(self.weights()) {
            self.given()
        } else {
            self.exact()
        };
        let exact = table.and_then(|x| Outcome::if_short(plan, manner, |plan| self.perform_on(x, plan, manner)));
        exact.map_or_else(|| self.perform_in_floats(plan, manner), Ok)
    }

    fn value_at(&self, point: &[Number]) -> Number {
        match (&self.data, self.exact()) {
            (_, Some(table)) => self.value_on(table, point),
            (Data::Given(table), _) => self.value_on(&table.floats(), point),
            (Data::Random(_, drawn), _) => drawn.get().map_or(Number::rounded(f64::NAN), |x| self.value_on(x, point)),
        }
    }

    fn minima(&self) -> &[Vec<Number>] {
        self.minima.get_or_init(|| Vec::from_iter(self.minimum()))
    }

    fn fate(&self, plan: &Plan) -> Posed<Word> {
        Ok(fate(self.objective(&self.given_or_refused()?.floats(), None), plan, || self.minima()))
    }

    fn figure(&self, trace: &Trace) -> Option<Figure> {
        self.picture(self.usual_view(), vec![trace.path("")]).ok()
    }

    fn write_gradient(&self, sheet: &mut Sheet, place: &str, record: &Record<Number>) -> Posed<Cell> {
        Ok(self.row_working(self.given_or_refused()?, place, record).write_gradient(sheet))
    }

    fn hessian_step(&self, _: Manner, place: &str, record: &Record<Number>, h: &DMatrix<Number>) -> Posed<Step> {
        Ok(self.row_working(self.given_or_refused()?, place, record).hessian_step(h))
    }

    fn explain_value(&self, step: Step, point: &[Number]) -> Step {
        match self.given().filter(|_| self.is_hand_sized()) {
            Some(table) => step.formula(self.loss_text()).working(self.value_working(table, point)),
            None => step,
        }
    }

    fn gradient_text(&self) -> String {
        self.gradient_formula("X", &self.residual_formula(&format!("X{}", self.letter())), self.ridge, self.letter())
    }

    fn conversion(&self, point: &[Number]) -> Option<Step> {
        let scaling = self.scaling.as_ref().filter(|_| Trace::keeps_path(point.len()))?;
        let (form, formulas) = (Form::Vector(self.reported_names.clone()), scaling.formulas(&self.names));
        let step = Step::new("weights", "w", form, Value::vector(&scaling.unscaled(point)));
        let working = tuple(formulas.iter().map(|formula| formula.with_numbers(&self.names, point)));
        let step = step.advice("Undo the scaling, so that the weights apply to the features as they were given.");
        Some(if self.is_hand_sized() { step.formula(tuple(&formulas)).working(working) } else { step })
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
