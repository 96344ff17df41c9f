//! A formula as the subject of a run.

use std::sync::{Arc, OnceLock};

use nalgebra::DMatrix;

use super::batched::Batched;
use super::corners::{FLAT_AT_CORNER, at_join, objective, takes_formula};
use super::plan::{GRADIENTS, START, start};
use super::{Ask, Method, Outcome, Plan, Record, Run, Subject, Trace};
use crate::engine::calculus::{self, DERIVATIVE_SLIPS};
use crate::engine::field::{F, Field, VARS};
use crate::engine::figure::Figure;
use crate::engine::landscape::convexity::never_jumps;
use crate::engine::landscape::{Effort, Landscape, landscape_with};
use crate::engine::{
    Approach, Cell, Fields, Part, ProblemError, ProblemResult, Quantity, Sheet, Slip, Step, StepId, Task,
    VARIABLE_LIMIT, Value,
};
use crate::maths::notation::Snippet;
use crate::maths::{Expr, Function, Name, Number, Rules, Text, TooLarge};

pub(in crate::engine) fn pose(method: &'static Method, fields: &Fields) -> ProblemResult<Arc<dyn Task>> {
    let mut fields = fields.taking_letters();
    let f = if fields.has(&GRADIENTS) { unknown_function(&fields)? } else { fields.function()? };
    fields.scope = fields.scope.with(&f.letters());
    let (fields, ask) = (&fields, fields.word(&Field::ask(Ask::NAMES))?);
    let start = match ask {
        Ask::Update if !fields.has(&START) => Vec::new(),
        _ => start(fields, f.variables())?,
    };
    if f.letters().is_empty() && !start.is_empty() && start.iter().all(|entry| entry.is_finite()) {
        fields.point_of(&START, &f)?;
    }
    let plan = Plan::read(method, fields, (f.variables(), start), ask.usual_steps())?;
    if plan.recipe.uses_hessian() {
        f.hessian()?;
    }
    let batched = Batched::read(fields, &f, ask)?;
    // An exact search follows the slope, which shows nothing of a jump.
    if plan.recipe.searches() && plan.settings().backtracking.is_none() && !never_jumps(&f) {
        return Err(ProblemError::new(F.name, "cannot tell where the lowest point along a line is, since f may jump")
            .help("give a rate, or use backtracking"));
    }
    let (broken_power, broken_chain, landscapes) = Default::default();
    let whole = Formula { f, broken_power, broken_chain, landscapes };
    Ok(Arc::new(match batched {
        Some(batched) => Run::new(batched.of(whole), plan, ask, fields)?,
        None => Run::new(whole, plan, ask, fields)?,
    }))
}

/// Where the gradients are given, all that is known of f is its variables.
fn unknown_function(fields: &Fields) -> ProblemResult<Function> {
    if fields.has(&F) {
        return Err(ProblemError::new(GRADIENTS.name, "the gradients come from f, so they cannot be given too")
            .help("leave out one of the two"));
    }
    let listed = fields.optional(&VARS, Fields::names)?;
    let (labels, count) = fields.read(&START, |text| {
        let label = |statement: &Snippet| Name::parse(statement.split(&['='])[0].text());
        let statements = text.statements();
        if statements.len() > 1 {
            return Ok((statements.iter().map(label).collect::<Option<Vec<_>>>(), statements.len()));
        }
        Ok((None, text.without_label().entries().map_or(1, |entries| entries.len())))
    })?;
    if count > VARIABLE_LIMIT {
        return Err(ProblemError::new(START.name, format!("the limit is {VARIABLE_LIMIT} variables")));
    }
    let letter = fields.label(&START).map_or("x".into(), |name| name.stem().to_owned());
    let numbered = || (1..=count as u32).map(|i| Name::indexed(&letter, (count > 1).then_some(i))).collect();
    Ok(Function::new(0.into(), listed.or(labels).unwrap_or_else(numbered))?)
}

struct Formula {
    f: Function,
    broken_power: OnceLock<Result<Function, TooLarge>>,
    broken_chain: OnceLock<Result<Function, TooLarge>>,
    /// Of f and of −f, for each effort.
    landscapes: [[OnceLock<Option<Landscape>>; 2]; 2],
}

impl Formula {
    /// The function, with the derivatives that someone with this approach would find.
    fn worked(&self, approach: Approach) -> ProblemResult<&Function> {
        let rules = calculus::rules(approach);
        let kept = match rules {
            Rules::Right => return Ok(&self.f),
            Rules::BrokenPower => &self.broken_power,
            Rules::BrokenChain => &self.broken_chain,
        };
        Ok(kept.get_or_init(|| self.f.with_rules(rules)).as_ref().map_err(|error| *error)?)
    }

    fn has_corners(&self) -> bool {
        self.f.gradient().iter().any(|slope| slope.any(&|part| part.switch().is_some()))
    }

    fn landscape(&self, upside_down: bool, effort: Effort) -> Option<&Landscape> {
        let find =
            || landscape_with(effort, &if upside_down { self.f.negated().ok()? } else { self.f.clone() }, None).ok();
        self.landscapes[effort as usize][usize::from(upside_down)].get_or_init(find).as_ref()
    }
}

impl Subject for Formula {
    fn name(&self) -> Name {
        self.f.name().clone()
    }

    fn variables(&self) -> &[Name] {
        self.f.variables()
    }

    fn letters(&self) -> Vec<Name> {
        self.f.letters()
    }

    fn definition(&self) -> Expr {
        calculus::definition(&self.f)
    }

    fn details(&self) -> Text {
        if self.has_corners() { "At a corner, take the slope nearest zero.".into() } else { Text::EMPTY }
    }

    fn slips(&self) -> Vec<Slip> {
        DERIVATIVE_SLIPS.into_iter().chain(self.has_corners().then_some(FLAT_AT_CORNER)).collect()
    }

    fn formula(&self) -> ProblemResult<&Function> {
        Ok(&self.f)
    }

    fn perform(&self, plan: &Plan, approach: Approach) -> ProblemResult<Outcome> {
        let f = self.worked(approach)?;
        let (mut exact, mut rough) = (objective(f, approach), objective(f, approach));
        Outcome::of((Some(&mut exact), &mut rough), plan, approach)
    }

    fn value_at(&self, point: &[Number]) -> Number {
        self.f.tape().evaluator().first(point)
    }

    fn optima(&self, maxima: bool, effort: Effort) -> Vec<Vec<Number>> {
        let points = self.landscape(maxima, effort).into_iter().flat_map(|landscape| &landscape.points);
        let corners = self.landscape(maxima, effort).into_iter().flat_map(|landscape| &landscape.corners);
        let flat = points.filter(|point| point.is_proved_minimum()).map(|point| point.at.clone());
        flat.chain(corners.filter(|corner| corner.is_minimum == Some(true)).map(|corner| corner.at.clone())).collect()
    }

    fn critical_points(&self) -> Option<Vec<Vec<Number>>> {
        let landscape = self
            .landscape(false, Effort::Full)
            .filter(|landscape| landscape.complete && landscape.searched.is_none() && !landscape.curve)?;
        let corners = landscape.corners.iter().map(|corner| corner.at.clone());
        Some(landscape.points.iter().map(|point| point.at.clone()).chain(corners).collect())
    }

    fn figure(&self, trace: &Trace) -> Option<Figure> {
        Some(Figure { paths: vec![trace.path("")], ..Figure::of(&self.f) })
    }

    fn introduce(&self, sheet: &mut Sheet, plan: &Plan) -> ProblemResult<()> {
        let gradient = calculus::gradient(sheet, &self.f, Part::Aside)?;
        if plan.recipe.uses_hessian() {
            calculus::hessian(sheet, &self.f, &gradient, Part::Aside)?;
        }
        Ok(())
    }

    fn write_gradient(
        &self,
        sheet: &mut Sheet,
        id: StepId,
        place: &Quantity,
        _: &Record,
        value: &[Number],
    ) -> ProblemResult<Cell> {
        let f = self.worked(sheet.approach)?;
        let step = calculus::gradient_step(id, f, f.gradient(), place, Some(Value::vector(value)));
        let slopes = f
            .gradient_sides()
            .filter(|_| !takes_formula(sheet.approach))
            .and_then(|mut sides| sides.slopes(place.numbers()));
        Ok(sheet.write(match slopes {
            Some(slopes) => at_join(step, &slopes),
            None => step,
        }))
    }

    fn hessian_step(&self, sheet: &Sheet, id: StepId, place: &Quantity, value: DMatrix<Number>) -> ProblemResult<Step> {
        let f = self.worked(sheet.approach)?;
        Ok(calculus::hessian_step(id, f, f.hessian()?, place, Some(Value::Numbers(value))))
    }

    fn value_step(&self, id: StepId, place: &Quantity, _: Option<usize>) -> Step {
        calculus::value_step(id, &self.f, place)
    }

    fn gradient_formula(&self) -> Expr {
        Expr::vector(self.f.gradient())
    }
}
