//! Proves, where it can, that f is nowhere below some value.

use std::slice;

use super::convexity::{is_convex, whole_line};
use super::domain::must_be_positive;
use super::series::{Reach, rises};
use super::{Landscape, Point};
use crate::maths::{Builtin, Expr, Function, Interval, Number, Scalar, Tape, matrix};

/// Whether intervals alone show that f is nowhere below `value` in the cell, as a sum of squares is never below 0.
pub fn is_bounded_by(f: &Function, cell: &[Interval], value: Number) -> bool {
    value.exact().is_some() && f.tape().evaluator().first(cell).low >= Interval::of(value).low
}

/// Whether f is nowhere below `least`, the lowest value at any of `places`, which are flat points and corners.
/// With `has_all`, there is no other value at such a place in what was searched.
pub fn is_proved(f: &Function, landscape: &Landscape, places: &[&Point], has_all: bool, least: Number) -> bool {
    let (n, inner) = (f.dimension(), if f.polynomial().is_some() { None } else { core(f) });
    let core = inner.as_ref().unwrap_or(f);
    if core.is_quadratic() {
        let curvatures = core.hessian_at(places[0]).ok().and_then(|hessian| matrix::eigenvalues(&hessian));
        return curvatures.is_some_and(|curvatures| !curvatures.iter().any(|value| value.is_negative()));
    }
    let everywhere = vec![Interval::EVERYTHING; n];
    if is_bounded_by(f, &everywhere, least) {
        return true;
    }
    // If f has a lowest point at all, it is one of the places.
    let has_lowest_point = match (has_all, &landscape.searched, core.polynomial()) {
        (false, ..) => false,
        (_, Some(_), _) => {
            let is_periodic = landscape.repeats(f, slice::from_ref(f.expr())).iter().all(|repeats| *repeats);
            is_periodic && f.tape().evaluator().first(&everywhere).unbroken
        }
        (_, None, Some(polynomial)) => rises(polynomial, &(0..n).collect::<Vec<_>>(), Reach::Far),
        (_, None, None) => n == 1 && has_high_tails(f, places, least),
    };
    // Any flat point or local minimum of a convex function is its lowest.
    let has_minimum = !landscape.points.is_empty()
        || landscape.curve
        || landscape.corners.iter().any(|own| own.is_minimum == Some(true));
    has_lowest_point || has_minimum && is_convex(core, &vec![whole_line(); n]) == Some(true)
}

/// The g for which f is a smooth, strictly rising function of g, if there is one: exp(g), 3g + 1.
pub fn core(f: &Function) -> Option<Function> {
    fn inside(expr: &Expr) -> Option<&Expr> {
        let (constants, varying): (Vec<_>, Vec<_>) = expr.children().iter().partition(|part| part.is_constant());
        let are_positive = || constants.iter().all(|part| part.constant().is_some_and(Number::is_positive));
        let [inner] = varying[..] else { return None };
        let rises = match expr {
            Expr::Sum(_)
            | Expr::Call(Builtin::Exp | Builtin::Atan | Builtin::Sinh | Builtin::Tanh | Builtin::Sigmoid, _) => true,
            Expr::Product(_) => are_positive(),
            Expr::Quotient(pair) => pair[1].is_constant() && are_positive(),
            Expr::Call(Builtin::Ln | Builtin::Log2 | Builtin::Log10 | Builtin::Sqrt, _) => is_positive(inner),
            _ => false,
        };
        rises.then(|| inside(inner).unwrap_or(inner))
    }
    Function::new(inside(f.expr())?.clone(), f.variables().to_vec()).ok()
}

fn is_positive(expr: &Expr) -> bool {
    let names: Vec<_> = expr.variables().into_iter().collect();
    let tape = Tape::new(slice::from_ref(expr), &names);
    tape.evaluator().first(&vec![Interval::EVERYTHING; names.len()]).low > 0.0
}

/// In one variable: f is continuous on the whole line, or on x > 0 and undefined elsewhere, and beyond the outermost
/// places it climbs away or stays above `least`.
fn has_high_tails(f: &Function, places: &[&Point], least: Number) -> bool {
    let (mut value, mut slope) = (f.tape().evaluator(), f.gradient_tape().evaluator());
    let is_one_sided = must_be_positive(f, 0);
    let start = if is_one_sided { 1e-100 } else { f64::NEG_INFINITY };
    let xs = || places.iter().map(|at| at[0].value());
    let (left, right) = (xs().fold(f64::INFINITY, f64::min), xs().fold(f64::NEG_INFINITY, f64::max));
    let (before, after) = (if is_one_sided { left / 2.0 } else { left - 1.0 }, right + 1.0);
    let is_continuous = value.first(&[Interval::new(start, f64::INFINITY)]).unbroken;
    let mut stays_above = |low, high| value.first(&[Interval::new(low, high)]).low > Interval::of(least).high;
    is_continuous
        && (slope.first(&[Interval::point(before)]).high < 0.0 || stays_above(start, before))
        && (slope.first(&[Interval::point(after)]).low > 0.0 || stays_above(after, f64::INFINITY))
}
