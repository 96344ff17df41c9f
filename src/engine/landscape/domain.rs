//! Where f is defined, and where it has a gradient.

use super::{Point, floats};
use crate::maths::{Expr, Function, Interval, Scalar};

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
pub fn is_defined(f: &Function, at: &Point) -> bool {
    let fails = |part: &Expr| {
        matches!(part, Expr::Quotient(_) | Expr::Power(_) | Expr::Call(..)) && !part.at(f.variables(), at).is_finite()
    };
    !f.expr().piece_at(f.variables(), at).any(&fails)
}

/// Points a little way off, along each axis and one slanting line.
pub fn ring(at: &Point, radius: f64) -> impl Iterator<Item = Vec<f64>> {
    let centre = floats(at);
    (0..=at.len()).flat_map(|axis| [(axis, -1.0), (axis, 1.0)]).map(move |(axis, side)| {
        let share = |i| if axis == centre.len() { 1.0 / (1.7 + i as f64) } else { f64::from(i == axis) };
        centre.iter().enumerate().map(|(i, x)| x + side * share(i) * radius * (1.0 + x.abs())).collect()
    })
}
