//! A formula's loss over data, when each step sees only some of the rows.

use nalgebra::{DMatrix, DVector};

use super::batches::{BATCH, Batches, ROWS, rows_in_words};
use super::corners::objective;
use super::{Ask, FormulaObjective, Objective, Outcome, Plan, Record, Subject, Trace};
use crate::engine::arrays::written_out;
use crate::engine::calculus::{self, general_gradient, of_variables, slope_symbol};
use crate::engine::figure::Figure;
use crate::engine::landscape::Effort;
use crate::engine::{
    Approach, Cell, Fields, Form, FormulaForm, Part, ProblemError, ProblemResult, Quantity, Sheet, Slip, Step, StepId,
    Value,
};
use crate::maths::{Expr, Function, Name, Number, Real, Text};
use crate::text;

pub(super) struct Batched<S> {
    whole: S,
    batches: Batches,
    /// The function on each batch of a pass.
    parts: Vec<Function>,
}

impl Batched<()> {
    /// The batches of `f`, unless every step uses all of it.
    pub fn read(fields: &Fields, f: &Function, ask: Ask) -> ProblemResult<Option<Self>> {
        let Some(field) = [BATCH, ROWS].into_iter().find(|field| fields.has(field)) else { return Ok(None) };
        let Some((form, rows)) = f.form().and_then(|form| Some((form, form.examples()?))) else {
            let error = ProblemError::new(field.name, format!("{} needs an f that sums over data", field.name));
            return Err(error.help("write it like mean((w x_i - y_i)^2), with x and y in given"));
        };
        let Some(batches) = Batches::read(fields, rows, None)? else { return Ok(None) };
        if matches!(ask, Ask::Update | Ask::Fate) {
            return Err(ProblemError::new("ask", "that is asked only where every step uses all the rows"));
        }
        let part = |step: usize| {
            let (formula, variables) = written_out(form, Some(&batches.rows(step)))?;
            Ok(Function::new(formula, variables)?.named(f.name().clone()))
        };
        let parts = (0..batches.per_pass()).map(part).collect::<ProblemResult<_>>()?;
        Ok(Some(Self { whole: (), batches, parts }))
    }

    pub fn of<S>(self, whole: S) -> Batched<S> {
        Batched { whole, batches: self.batches, parts: self.parts }
    }
}

impl<S> Batched<S> {
    /// What a step sees, with the derivatives that someone with this approach would find.
    fn part(&self, step: usize, approach: Approach) -> ProblemResult<Function> {
        Ok(self.parts[step % self.parts.len()].with_rules(calculus::rules(approach))?)
    }
}

impl<S: Subject> Subject for Batched<S> {
    fn name(&self) -> Name {
        self.whole.name()
    }

    fn variables(&self) -> &[Name] {
        self.whole.variables()
    }

    fn letters(&self) -> Vec<Name> {
        self.whole.letters()
    }

    fn definition(&self) -> Expr {
        self.whole.definition()
    }

    fn details(&self) -> Text {
        Text::join([self.whole.details(), text!("{}, in place of all the data.", self.batches.in_words())], " ")
    }

    fn is_batched(&self) -> bool {
        true
    }

    fn slips(&self) -> Vec<Slip> {
        self.whole.slips()
    }

    fn formula(&self) -> ProblemResult<&Function> {
        self.whole.formula()
    }

    fn perform(&self, plan: &Plan, approach: Approach) -> ProblemResult<Outcome> {
        let mut all = (0..self.parts.len()).map(|step| self.part(step, approach)).collect::<ProblemResult<Vec<_>>>()?;
        all.push(self.formula()?.clone());
        Outcome::of((Some(&mut InTurn::new(&all, approach)), &mut InTurn::new(&all, approach)), plan, approach)
    }

    fn value_at(&self, point: &[Number]) -> Number {
        self.whole.value_at(point)
    }

    fn optima(&self, maxima: bool, effort: Effort) -> Vec<Vec<Number>> {
        self.whole.optima(maxima, effort)
    }

    fn critical_points(&self) -> Option<Vec<Vec<Number>>> {
        self.whole.critical_points()
    }

    fn figure(&self, trace: &Trace) -> Option<Figure> {
        self.whole.figure(trace)
    }

    fn write_gradient(
        &self,
        sheet: &mut Sheet,
        id: StepId,
        place: &Quantity,
        _: &Record,
        value: &[Number],
    ) -> ProblemResult<Cell> {
        let (f, found_by) = (self.part(id.row, sheet.approach)?, StepId { name: "batch", ..id });
        let (rows, symbol) = (rows_in_words(&self.batches.rows(id.row)), slope_symbol(f.name(), f.dimension()));
        let form = Form::Formulas(FormulaForm::like(&f, (f.dimension(), 1)));
        let step = Step::new(
            found_by,
            text!("on {}, {}", rows, of_variables(symbol, &f)),
            form,
            Value::formulas(f.gradient()),
        );
        let general = general_gradient(self.formula()?).filter(|_| id.row == 0);
        sheet.write(step.rule(general.map(Text::from).unwrap_or_default()).part(Part::Aside));
        let step = calculus::gradient_step(id, &f, f.gradient(), place, Some(Value::vector(value)));
        Ok(sheet.write(step.formula_from(found_by).advice(text!("This step uses only {} of the data.", rows))))
    }

    fn hessian_step(&self, sheet: &Sheet, id: StepId, place: &Quantity, value: DMatrix<Number>) -> ProblemResult<Step> {
        let f = self.part(id.row, sheet.approach)?;
        Ok(calculus::hessian_step(id, &f, f.hessian()?, place, Some(Value::Numbers(value))))
    }

    fn value_step(&self, id: StepId, place: &Quantity, row: Option<usize>) -> Step {
        match row {
            Some(row) => calculus::value_step(id, &self.parts[row % self.parts.len()], place),
            None => self.whole.value_step(id, place, None),
        }
    }

    fn gradient_formula(&self) -> Expr {
        self.whole.gradient_formula()
    }
}

/// The function on each batch, and last on all the data.
struct InTurn<N> {
    all: Vec<FormulaObjective<N>>,
    current: usize,
}

impl<N: Real> InTurn<N> {
    fn new(all: &[Function], approach: Approach) -> Self {
        Self { all: all.iter().map(|f| objective(f, approach)).collect(), current: all.len() - 1 }
    }
}

impl<N: Real> Objective<N> for InTurn<N> {
    fn value(&mut self, x: &DVector<N>) -> N {
        self.all[self.current].value(x)
    }

    fn gradient(&mut self, x: &DVector<N>) -> DVector<N> {
        self.all[self.current].gradient(x)
    }

    fn hessian(&mut self, x: &DVector<N>) -> Option<DMatrix<N>> {
        self.all[self.current].hessian(x)
    }

    fn curvature_along(&mut self, v: &DVector<N>) -> Option<N> {
        self.all[self.current].curvature_along(v)
    }

    fn line(&mut self, x: &DVector<N>, v: &DVector<N>) -> Option<Vec<f64>> {
        self.all[self.current].line(x, v)
    }

    fn is_batched(&self) -> bool {
        true
    }

    fn narrow(&mut self, step: Option<usize>) {
        let batches = self.all.len() - 1;
        self.current = step.map_or(batches, |step| step % batches);
    }
}
