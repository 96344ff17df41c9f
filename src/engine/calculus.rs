//! The steps that many kinds share: a gradient, a Hessian, eigenvalues.

use nalgebra::DMatrix;

use super::figure::{Figure, Position};
use super::{
    Approach, ByHand, Calculation, Form, FormulaForm, Part, ProblemError, ProblemResult, Quantity, Sheet, Slip, Step,
    StepId, Value, Working,
};
use crate::maths::arrays::Differentiation;
use crate::maths::{Builtin, Expr, Function, Name, Number, Operator, Rules, Text, matrix, point_text};
use crate::text;

pub(super) const POWER_RULE: Slip = Slip::new("power-rule", "not bringing the exponent down", |fork| {
    text!("That comes from {}, which loses an exponent. Bring it down in front: $xⁿ$ gives $nxⁿ⁻¹$.", fork.found())
});

pub(super) const CHAIN_RULE: Slip = Slip::new("chain-rule", "dropping the inner derivative", |fork| {
    text!(
        "That comes from {}, which drops an inner derivative. Multiply by the derivative of what is inside.",
        fork.found()
    )
});

pub const DERIVATIVE_SLIPS: [Slip; 2] = [POWER_RULE, CHAIN_RULE];

/// The rules that someone with this approach differentiates by.
pub fn rules(approach: Approach) -> Rules {
    match approach.slip {
        Some(slip) if slip == POWER_RULE => Rules::BrokenPower,
        Some(slip) if slip == CHAIN_RULE => Rules::BrokenChain,
        _ => Rules::Right,
    }
}

/// `f(x, y) = x² + y²`, which also shows the order of the variables.
pub fn definition(f: &Function) -> Expr {
    match f.form() {
        Some(form) => Expr::from(f.name()).of(Expr::vector(form.arrays.variables())).equals(&form.written),
        None => of_variables(f.name().into(), f).equals(f.expr()),
    }
}

/// The gradient of a function in matrix or sum form, in that form, if it can be found so.
pub fn general_gradient(f: &Function) -> Option<Expr> {
    let form = f.form()?;
    let slope = |by| Differentiation::new(&form.arrays, by).gradient(&form.fitted).ok();
    form.arrays.variables().iter().map(slope).collect::<Option<Vec<_>>>().map(Expr::vector)
}

/// A function's symbol with f's variables as its arguments.
pub fn of_variables(symbol: Expr, f: &Function) -> Expr {
    symbol.of(Expr::vector(f.variables()))
}

pub fn slope_symbol(function: &Name, dimension: usize) -> Expr {
    Expr::from(function).marked(if dimension == 1 { Operator::Primes(1) } else { Operator::Nabla })
}

pub fn curvature_symbol(function: &Name, dimension: usize) -> Expr {
    if dimension == 1 { Expr::from(function).marked(Operator::Primes(2)) } else { Expr::symbol("H") }
}

pub fn position(point: &[Number]) -> Position {
    point.iter().map(|entry| entry.value()).collect()
}

/// Begins a picture of `f` that holds these points, if it has few enough variables to be drawn.
pub fn picture<'a>(sheet: &mut Sheet, f: &Function, points: impl IntoIterator<Item = &'a Vec<Number>>) {
    if f.dimension() <= 2 {
        sheet.picture(|| Figure {
            keep_in_view: points.into_iter().map(|point| position(point)).collect(),
            ..Figure::of(f)
        });
    }
}

/// The step that puts a place into a formula of f's variables, which goes by `symbol`.
/// Its value is worked out here, unless it is `known`.
pub fn put_in(
    id: StepId,
    (symbol, formula): (Expr, Expr),
    f: &Function,
    place: &Quantity,
    known: Option<Value>,
) -> Step {
    let recall = of_variables(symbol.clone(), f).equals(&formula);
    let calculation = Calculation::new(formula, place.entries(f.variables()));
    let value = known.unwrap_or_else(|| calculation.value());
    Step::new(id, symbol.of(place.symbol.clone()), Form::NUMBER, value).recall(recall).calculation(calculation)
}

/// The step for f's value at a place.
pub fn value_step(id: StepId, f: &Function, place: &Quantity) -> Step {
    put_in(id, (f.name().into(), f.expr().clone()), f, place, None)
}

/// The step for the derivative of `formula`, which goes by `name`. `value` is whatever the sheet's rules make it.
pub fn derivative_step(id: StepId, symbol: Expr, (name, formula): (Expr, &Expr), f: &Function, value: &[Expr]) -> Step {
    let working = Working::Derivative { name, of: formula.clone(), by: f.variables().to_vec() };
    let form = Form::Formulas(FormulaForm::like(f, (value.len(), 1)));
    let has_power =
        formula.any(&|part| matches!(part, Expr::Power(pair) if pair[1].is_constant() && !pair[0].is_constant()));
    let advice = match (f.dimension(), has_power) {
        (1, true) => "A power's exponent comes down in front, and then drops by one: $(xⁿ)′ = nxⁿ⁻¹$.",
        (1, false) => "A constant factor stays as it is, and a constant term goes.",
        _ => "Differentiate by each variable in turn, holding the others still.",
    };
    Step { working, ..Step::new(id, of_variables(symbol, f), form, Value::formulas(value)).advice(advice) }
}

/// Writes the gradient as formulas, by the sheet's rules, and gives those to go on from.
pub fn gradient(sheet: &mut Sheet, f: &Function, part: Part) -> ProblemResult<Vec<Expr>> {
    let (own, symbol) = (f.with_rules(rules(sheet.approach))?, slope_symbol(f.name(), f.dimension()));
    let mut step = derivative_step("derivative".into(), symbol, (f.name().into(), f.expr()), f, own.gradient());
    if let Some(general) = general_gradient(f).filter(|_| sheet.approach.slip.is_none()) {
        step = step
            .rule(general)
            .because(Text::EMPTY)
            .by_hand(ByHand::Derivative { of: vec![f.expr().clone()], by: f.variables().to_vec() })
            .advice("Differentiate it as it is written, and then put the numbers in.");
    } else if f.form().is_some() {
        let (form, value) = (Form::Formulas(FormulaForm::like(f, (1, 1))), Value::formulas(&[f.expr().clone()]));
        sheet.write(Step::new("written-out", of_variables(f.name().into(), f), form, value).part(Part::Aside));
    }
    Ok(sheet.formulas(step.part(part)).as_slice().to_vec())
}

pub fn gradient_step(id: StepId, f: &Function, formulas: &[Expr], place: &Quantity, known: Option<Value>) -> Step {
    let step = put_in(id, (slope_symbol(f.name(), f.dimension()), Expr::vector(formulas)), f, place, known);
    Step { form: Form::Vector(f.variables().to_vec()), ..step.formula_from("derivative".into()) }
}

/// Writes the value of these gradient formulas at a point, and gives the one to go on from.
pub fn gradient_at(sheet: &mut Sheet, f: &Function, formulas: &[Expr], place: &Quantity) -> Quantity {
    let step = gradient_step("gradient".into(), f, formulas, place, None);
    sheet.quantity(step.advice("Put the point into the derivative."))
}

/// Writes the Hessian as formulas, and gives those to go on from. It is the derivative of `gradient`, whoever's that is.
pub fn hessian(sheet: &mut Sheet, f: &Function, gradient: &[Expr], part: Part) -> ProblemResult<DMatrix<Expr>> {
    let (names, n, rules) = (f.variables(), f.dimension(), rules(sheet.approach));
    let own = f.with_rules(rules)?;
    let value = if gradient == own.gradient() {
        own.hessian()?.clone()
    } else {
        let entries = gradient.iter().flat_map(|slope| names.iter().map(move |name| slope.derivative(name, rules)));
        DMatrix::from_row_slice(n, n, &entries.collect::<Result<Vec<_>, _>>()?)
    };
    let (symbol, slope) = (curvature_symbol(f.name(), n), slope_symbol(f.name(), n));
    let step = if n == 1 {
        derivative_step("hessian".into(), symbol, (slope.clone(), &gradient[0]), f, value.as_slice())
            .advice(text!("Differentiate {} once more.", slope))
    } else {
        let second =
            |i: usize, j: usize| Expr::apply(Operator::Partial, [f.name(), &names[i], &names[j]].map(Expr::from));
        let rule = if n == 2 { Expr::matrix(&DMatrix::from_fn(n, n, second)).into() } else { Text::EMPTY };
        Step::new(
            "hessian",
            of_variables(symbol, f),
            Form::Formulas(FormulaForm::like(f, (n, n))),
            Value::Formulas(value),
        )
        .advice(text!("Differentiate each entry of {} by each variable: a row for each entry.", slope))
        .rule(rule)
        .by_hand(ByHand::Derivative { of: gradient.to_vec(), by: names.to_vec() })
    };
    Ok(sheet.formulas(step.part(part)))
}

pub fn hessian_step(
    id: StepId,
    f: &Function,
    formulas: &DMatrix<Expr>,
    place: &Quantity,
    known: Option<Value>,
) -> Step {
    let n = f.dimension();
    let step = put_in(id, (curvature_symbol(f.name(), n), Expr::matrix(formulas)), f, place, known);
    let advice =
        if n == 1 { "Put the point into the second derivative." } else { "Put the point into each second derivative." };
    Step {
        form: if n == 1 { Form::NUMBER } else { Form::Matrix(n) },
        ..step.advice(advice).formula_from("hessian".into())
    }
}

/// Writes the value of these Hessian formulas at a point, and gives the one to go on from.
pub fn hessian_at(
    sheet: &mut Sheet,
    row: usize,
    f: &Function,
    formulas: &DMatrix<Expr>,
    point: &[Number],
    part: Part,
) -> DMatrix<Number> {
    sheet.numbers(hessian_step(("matrix", row).into(), f, formulas, &Quantity::place(point), None).part(part))
}

/// Refuses a point where the second derivative jumps, as that of x|x| does at 0.
pub fn check_curvature(f: &Function, at: &[Number]) -> ProblemResult<()> {
    if f.hessian()?.iter().any(|entry| f.jumps_at(entry, at)) {
        return Err(ProblemError::new("at", format!("f has no second derivative at {}", point_text(at))));
    }
    Ok(())
}

pub fn eigenvalues_of(hessian: &DMatrix<Number>) -> ProblemResult<Vec<Number>> {
    matrix::eigenvalues(hessian)
        .ok_or_else(|| ProblemError::new("at", "f has no finite second derivative at this point"))
}

/// `H₁₂`, from the row and the column counted from 1.
pub fn hessian_entry(row: usize, column: usize) -> Expr {
    Expr::symbol("H").subscript(10 * row + column)
}

pub fn determinant_symbol() -> Expr {
    Expr::symbol("H").marked(Operator::Determinant)
}

/// `found_by` is the step that gave the Hessian, if one did.
pub fn determinant_step(row: usize, hessian: &DMatrix<Number>, found_by: Option<StepId>) -> Step {
    let step = Step::new(("determinant", row), determinant_symbol(), Form::NUMBER, matrix::determinant(hessian));
    let symbols = [(1, 1), (2, 1), (1, 2), (2, 2)].map(|(row, column)| hessian_entry(row, column));
    let entries = Quantity { step: found_by, ..Quantity::given(Expr::symbol("H"), Value::Numbers(hessian.clone())) }
        .entries(&symbols);
    let [a, c, b, d] = symbols;
    match hessian.nrows() {
        1 => step.advice("A $1×1$ determinant is the entry itself."),
        2 => step.calculation(Calculation::new(a * d - b * c, entries)),
        _ => step.advice("Expand along a row, or reduce $H$ to a triangle and multiply its diagonal."),
    }
}

/// The Hessian, and its entry at a place that is counted down each column from 0.
pub fn hessian_by_entries(hessian: &DMatrix<Number>) -> (Quantity, impl Fn(usize) -> Expr) {
    let entry = |place: usize| Expr::symbol("H").subscript(place + 1);
    (Quantity::given(Expr::symbol("H"), Value::Numbers(hessian.clone())), entry)
}

/// From the diagonal, or by the quadratic formula. The least comes first.
fn eigenvalues_by_hand(hessian: &DMatrix<Number>) -> Option<ByHand> {
    let (whole, entry) = hessian_by_entries(hessian);
    let formula = if matrix::is_diagonal(hessian) {
        let mut places: Vec<_> = (0..hessian.len()).step_by(hessian.nrows() + 1).collect();
        places.sort_by_key(|place| hessian[*place]);
        Expr::vector(places.into_iter().map(entry))
    } else if hessian.nrows() == 2 {
        let (trace, determinant) = (entry(0) + entry(3), entry(0) * entry(3) - entry(1) * entry(2));
        let root = (trace.clone().pow(2.into()) - Expr::from(4) * determinant).call(Builtin::Sqrt);
        Expr::vector([-root.clone(), root].map(|root| Expr::sum([trace.clone(), root]) / 2.into()))
    } else {
        return None;
    };
    Some(ByHand::Calculation(Calculation::new(formula, [whole])))
}

pub fn eigenvalues_step(row: usize, hessian: &DMatrix<Number>, values: &[Number]) -> Step {
    let lambda = Expr::symbol("λ");
    let step = Step::new(("eigenvalues", row), lambda.clone(), Form::Unordered(values.len()), Value::vector(values))
        .by_hand(eigenvalues_by_hand(hessian));
    if matrix::is_diagonal(hessian) {
        return step.advice("The eigenvalues of a diagonal matrix are its diagonal entries.");
    }
    let step = step.advice("The eigenvalues $λ$ make $det(H − λI)$ zero.");
    if hessian.nrows() > 2 {
        return step.rule("roots of $det(H − λI)$");
    }
    let (trace, determinant) = (Expr::closed(hessian.trace()), Expr::closed(matrix::determinant(hessian)));
    let characteristic = lambda.clone().pow(2.into()) - trace * lambda + determinant;
    step.recall("$det(H − λI) = λ² − (trace)λ + det$").because(text!("roots of {}", characteristic.collected()))
}
