//! The steps that many kinds share: a gradient, a Hessian, eigenvalues.

use nalgebra::DMatrix;

use super::figure::{Figure, Position};
use super::{Form, FormulaForm, Part, Posed, ProblemError, Sheet, Slip, Step, StepId, Value};
use crate::maths::{Expr, Function, Number, matrix, point_text, tuple};

pub const DERIVATIVE_SLIPS: [Slip; 2] = [Slip::PowerRule, Slip::ChainRule];

/// `f(x, y) = x² + y²`, which also shows the order of the variables.
pub fn definition(f: &Function) -> String {
    format!("{} = {}", applied("f", tuple(f.variables())), f.expr())
}

/// `f(2)` or `f(1, 2)`, from the text of a point.
pub fn applied(symbol: &str, point: impl AsRef<str>) -> String {
    let point = point.as_ref();
    if point.contains(',') { format!("{symbol}{point}") } else { format!("{symbol}({point})") }
}

pub fn slope_symbol(dimension: usize) -> &'static str {
    if dimension == 1 { "f′" } else { "∇f" }
}

pub fn curvature_symbol(dimension: usize) -> &'static str {
    if dimension == 1 { "f″" } else { "H" }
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

/// Writes the gradient as formulas, by the sheet's rules, and gives those to go on from.
pub fn gradient(sheet: &mut Sheet, f: &Function, part: Part) -> Posed<Vec<Expr>> {
    let n = f.dimension();
    let value = Value::formulas(f.with_rules(sheet.manner.rules())?.gradient());
    let label = applied(slope_symbol(n), tuple(f.variables()));
    let step = Step::new("derivative", label, Form::Formulas(FormulaForm::like(f, (n, 1))), value).part(part);
    let step = if n == 1 {
        step.advice("Differentiate one term at a time.").formula(format!("({})′", f.expr()))
    } else {
        step.advice("Differentiate by each variable in turn, holding the others still.")
            .formula(tuple(f.variables().iter().map(|name| format!("∂f/∂{name}"))))
    };
    Ok(sheet.formulas(step).as_slice().to_vec())
}

/// The step for a gradient's value, where the point is called `place`.
pub fn gradient_step(
    id: StepId,
    f: &Function,
    formulas: &[Expr],
    place: &str,
    point: &[Number],
    value: &[Number],
) -> Step {
    let form = Form::Vector(f.variables().to_vec());
    Step::new(id, applied(slope_symbol(f.dimension()), place), form, Value::vector(value))
        .recall(&applied(slope_symbol(f.dimension()), tuple(f.variables())), tuple(formulas))
        .working(tuple(formulas.iter().map(|formula| formula.with_numbers(f.variables(), point))))
}

/// Writes the value of these gradient formulas at a point, and gives the one to go on from.
pub fn gradient_at(sheet: &mut Sheet, f: &Function, formulas: &[Expr], point: &[Number]) -> Vec<Number> {
    let value: Vec<_> = formulas.iter().map(|formula| formula.at(f.variables(), point).tidy()).collect();
    let step = gradient_step("gradient".into(), f, formulas, &point_text(point), point, &value);
    sheet.numbers(step.advice("Put the point into the derivative.")).as_slice().to_vec()
}

/// Writes the Hessian as formulas, and gives those to go on from. It is the derivative of `gradient`, whoever's that is.
pub fn hessian(sheet: &mut Sheet, f: &Function, gradient: &[Expr], part: Part) -> Posed<DMatrix<Expr>> {
    let (n, rules) = (f.dimension(), sheet.manner.rules());
    let own = f.with_rules(rules)?;
    let value = if gradient == own.gradient() {
        own.hessian()?.clone()
    } else {
        let entries =
            gradient.iter().flat_map(|slope| f.variables().iter().map(move |name| slope.derivative(name, rules)));
        DMatrix::from_row_slice(n, n, &entries.collect::<Result<Vec<_>, _>>()?)
    };
    let label = applied(curvature_symbol(n), tuple(f.variables()));
    let step =
        Step::new("hessian", label, Form::Formulas(FormulaForm::like(f, (n, n))), Value::Formulas(value)).part(part);
    Ok(sheet.formulas(match f.variables() {
        [_] => step.advice("Differentiate f′ once more.").formula(format!("({})′", gradient[0])),
        [x, y] => step
            .advice("Differentiate each entry of ∇f by each variable: a row for each entry.")
            .formula(format!("[∂²f/∂{x}², ∂²f/∂{x}∂{y}; ∂²f/∂{y}∂{x}, ∂²f/∂{y}²]")),
        _ => step.advice("Differentiate each entry of ∇f by each variable: a row for each entry."),
    }))
}

/// The step for a Hessian's value, where the point is called `place`.
pub fn hessian_step(
    id: StepId,
    f: &Function,
    formulas: &DMatrix<Expr>,
    place: &str,
    point: &[Number],
    value: DMatrix<Number>,
) -> Step {
    let n = f.dimension();
    let form = if n == 1 { Form::NUMBER } else { Form::Matrix(n) };
    Step::new(id, applied(curvature_symbol(n), place), form, Value::Numbers(value))
        .advice(if n == 1 {
            "Put the point into the second derivative."
        } else {
            "Put the point into each second derivative."
        })
        .recall(&applied(curvature_symbol(n), tuple(f.variables())), matrix::text(formulas, Expr::to_string))
        .working(matrix::text(formulas, |formula| formula.with_numbers(f.variables(), point)))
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
    let value = formulas.map(|formula| formula.at(f.variables(), point).tidy());
    sheet.numbers(hessian_step(("matrix", row).into(), f, formulas, &point_text(point), point, value).part(part))
}

/// The Hessian's entries, if it is the same everywhere.
pub fn constant_matrix(formulas: &DMatrix<Expr>) -> Option<DMatrix<Number>> {
    let entries: Vec<_> = formulas.iter().map(|formula| formula.constant().map(Number::tidy)).collect::<Option<_>>()?;
    Some(DMatrix::from_vec(formulas.nrows(), formulas.ncols(), entries))
}

pub fn eigenvalues_of(hessian: &DMatrix<Number>) -> Posed<Vec<Number>> {
    matrix::eigenvalues(hessian)
        .ok_or_else(|| ProblemError::new("at", "f has no finite second derivative at this point"))
}

pub fn determinant_step(row: usize, hessian: &DMatrix<Number>) -> Step {
    let step = Step::new(("determinant", row), "det H", Form::NUMBER, matrix::determinant(hessian));
    let entry = |index: usize| Expr::closed(hessian[index]);
    match hessian.nrows() {
        1 => step.advice("A 1×1 determinant is the entry itself."),
        2 => step.formula("H₁₁H₂₂ − H₁₂H₂₁").working((entry(0) * entry(3) - entry(2) * entry(1)).to_string()),
        _ => step.advice("Expand along a row, or reduce H to a triangle and multiply its diagonal."),
    }
}

pub fn eigenvalues_step(row: usize, hessian: &DMatrix<Number>, values: &[Number]) -> Step {
    let step = Step::new(("eigenvalues", row), "λ", Form::Unordered(values.len()), Value::vector(values));
    if matrix::is_diagonal(hessian) {
        return step.advice("The eigenvalues of a diagonal matrix are its diagonal entries.");
    }
    let step = step.advice("The eigenvalues λ make det(H − λI) zero.");
    if hessian.nrows() > 2 {
        return step.formula("roots of det(H − λI)");
    }
    let lambda = Expr::from(&crate::maths::Name::new("λ"));
    let (trace, determinant) = (Expr::closed(hessian.trace()), Expr::closed(matrix::determinant(hessian)));
    let characteristic = lambda.clone().pow(2.into()) - trace * lambda + determinant;
    step.recall("det(H − λI)", "λ² − (trace)λ + det").working(format!("roots of {}", characteristic.collected()))
}
