//! Where f has a gradient, and some places where it has none.

use super::region::floats;
use super::{Point, Region, VARIABLE_LIMIT, exact, is_same};
use crate::maths::{Builtin, Expr, Function, Interval, Number, Scalar};

/// Corners are an extra, so they get little of the budget, and only this many of a formula's kinks are looked at.
const CORNER_WORK: usize = exact::WORK / 100;
const KINK_LIMIT: usize = 6;

/// Whether the point is inside f's domain, and not on a corner.
pub fn has_gradient(f: &Function, at: &Point) -> bool {
    if f.polynomial().is_some() {
        return true;
    }
    // Intervals are not upset by overflow, so they go first.
    if is_smooth_near(f, at, f64::MIN_POSITIVE) {
        return true;
    }
    let mut value = f.tape().evaluator();
    is_defined(f, at)
        && f.gradient_at(at).iter().all(|slope| slope.is_finite())
        && !f.has_corner_at(at)
        && ring(at, 1e-7).all(|near| value.first(&near).is_finite())
}

/// Whether intervals show that f has a continuous gradient for this far all round.
pub fn is_smooth_near(f: &Function, at: &Point, radius: f64) -> bool {
    let near: Vec<_> = at.iter().map(|x| Interval::of(*x) + Interval::around(0.0, radius)).collect();
    f.tape().evaluator().first(&near).unbroken && f.gradient_tape().evaluator().all(&near).all(|slope| slope.unbroken)
}

/// Whether f is undefined wherever this variable is zero or less.
pub fn must_be_positive(f: &Function, axis: usize) -> bool {
    let mut half = vec![Interval::EVERYTHING; f.dimension()];
    half[axis].high = 0.0;
    f.tape().evaluator().first(&half).is_empty()
}

/// Every part must be finite, since e^(−1/x²) and atan(1/x) hide their poles.
fn is_defined(f: &Function, at: &Point) -> bool {
    let fails = |part: &Expr| {
        matches!(part, Expr::Quotient(_) | Expr::Power(_) | Expr::Call(..)) && !part.at(f.variables(), at).is_finite()
    };
    !f.expr().any(&fails)
}

/// Points a little way off, along each axis and one slanting line.
fn ring(at: &Point, radius: f64) -> impl Iterator<Item = Vec<f64>> {
    let centre = floats(at);
    (0..=at.len()).flat_map(|axis| [(axis, -1.0), (axis, 1.0)]).map(move |(axis, side)| {
        let share = |i| if axis == centre.len() { 1.0 / (1.7 + i as f64) } else { f64::from(i == axis) };
        centre.iter().enumerate().map(|(i, x)| x + side * share(i) * radius * (1.0 + x.abs())).collect()
    })
}

/// Points where f is defined and its gradient's formula is not.
/// Also whether f seems flat at one of them all the same, as x√(x² + y²) is at the origin.
pub fn corners(f: &Function, region: Option<&Region>) -> (Vec<Point>, bool) {
    let mut kinks = Vec::new();
    f.expr().visit(&mut |part| kinks.extend(kink(part).filter(|kink| !kink.is_constant())));
    kinks.sort();
    kinks.dedup();
    kinks.truncate(if f.dimension() <= VARIABLE_LIMIT { KINK_LIMIT } else { 0 });
    // A kink may be a whole crease. Its notable points are where it meets another, or where f is flat along it.
    let smooth: Vec<_> =
        f.gradient().iter().filter(|slope| !slope.any(&|part| kink(part).is_some())).cloned().collect();
    let mut systems: Vec<_> = kinks.iter().map(|kink| vec![kink.clone()]).collect();
    if f.dimension() > 1 && !kinks.is_empty() {
        systems.push([kinks, smooth].concat());
    }
    let is_corner = |at: &Point| is_defined(f, at) && !has_gradient(f, at);
    let solved = systems.iter().map(|system| exact::solve(system, f.variables(), region, &is_corner, CORNER_WORK));
    let mut corners: Vec<_> =
        solved.flat_map(|found| found.points.into_iter().map(|(at, _)| at).chain(found.guesses)).collect();
    corners.sort();
    corners.dedup_by(|a, b| is_same(a, b));

    let mut gradient = f.gradient_tape().evaluator();
    let mut steepest =
        |at, radius| ring(at, radius).map(|near| gradient.all(&near).map(f64::abs).sum::<f64>()).sum::<f64>();
    let (flat, sharp): (Vec<_>, Vec<_>) = corners.iter().partition(|at| steepest(at, 1e-12) < steepest(at, 1e-9) / 2.0);
    (sharp.into_iter().cloned().collect(), !flat.is_empty())
}

/// The quantity whose being zero makes this part of a formula lose its slope.
fn kink(part: &Expr) -> Option<Expr> {
    match part {
        Expr::Call(Builtin::Abs | Builtin::Sign | Builtin::Sqrt, inner) => Some((**inner).clone()),
        Expr::Call(Builtin::Asin | Builtin::Acos, inner) => Some((**inner).clone().pow(2.into()) - Number::ONE.into()),
        Expr::Power(pair) if pair[1].constant().is_some_and(|power| power.whole().is_none()) => Some(pair[0].clone()),
        _ => None,
    }
}
