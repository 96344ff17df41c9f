//! Places where f is defined but has no gradient.

use super::domain::{has_gradient, is_defined, ring};
use super::{Point, Region, VARIABLE_LIMIT, exact, is_same};
use crate::maths::{Builtin, Expr, Function, Interval, Number, Tape};

/// Corners are an extra, so they get little of the budget, and only this many of a formula's kinks are looked at.
const CORNER_WORK: usize = exact::WORK / 100;
const KINK_LIMIT: usize = 6;

#[derive(Default)]
pub struct Corners {
    pub points: Vec<Point>,
    /// Some points of any crease, which is a whole curve of corners.
    pub on_crease: Vec<Point>,
    /// There may be corners besides `points`.
    pub has_more: bool,
    /// f seems flat where its gradient's formula fails, as x√(x² + y²) is at the origin.
    pub any_looks_flat: bool,
}

pub fn find(f: &Function, region: Option<&Region>) -> Corners {
    let mut kinks = kinks(f, region);
    let limit = if f.dimension() <= VARIABLE_LIMIT { KINK_LIMIT } else { 0 };
    let mut corners = Corners { has_more: kinks.len() > limit, ..Corners::default() };
    kinks.truncate(limit);
    let mut systems: Vec<_> = kinks.iter().map(|kink| vec![kink.clone()]).collect();
    if f.dimension() > 1 && !kinks.is_empty() {
        // A crease's notable points are where it meets another, or where f is flat along it.
        let smooth = f.gradient().iter().filter(|slope| !slope.any(&|part| !own_kinks(part).is_empty()));
        systems.push(kinks.iter().chain(smooth).cloned().collect());
    }
    let is_corner = |at: &Point| is_defined(f, at) && !has_gradient(f, at);
    let mut points = Vec::new();
    for system in &systems {
        let found = exact::solve(system, f.variables(), region, &is_corner, CORNER_WORK);
        corners.has_more |= !found.complete || !found.on_curve.is_empty();
        corners.on_crease.extend(found.on_curve);
        points.extend(found.points.into_iter().map(|(at, _)| at).chain(found.guesses));
    }
    points.sort();
    points.dedup_by(|a, b| is_same(a, b));

    let mut gradient = f.gradient_tape().evaluator();
    let mut steepness =
        |at, radius| ring(at, radius).map(|near| gradient.all(&near).map(f64::abs).sum::<f64>()).sum::<f64>();
    for at in &points {
        if !f.has_corner_at(at) && steepness(at, 1e-12) < steepness(at, 1e-9) / 2.0 {
            corners.any_looks_flat = true;
        } else {
            corners.points.push(at.clone());
        }
    }
    corners
}

/// The formula's kinks that can be zero in the region.
fn kinks(f: &Function, region: Option<&Region>) -> Vec<Expr> {
    let cell = region.map_or_else(|| vec![Interval::EVERYTHING; f.dimension()], Region::intervals);
    let can_be_zero = |kink: &Expr| {
        !kink.is_constant() && Tape::new(std::slice::from_ref(kink), f.variables()).evaluator().first(&cell).holds(0.0)
    };
    let mut kinks = Vec::new();
    f.expr().visit(&mut |part| kinks.extend(own_kinks(part).into_iter().filter(can_be_zero)));
    kinks.sort();
    kinks.dedup();
    kinks
}

/// The quantities whose being zero makes this part of a formula lose its slope.
fn own_kinks(part: &Expr) -> Vec<Expr> {
    match part {
        Expr::Call(Builtin::Sqrt, inner) => vec![(**inner).clone()],
        Expr::Call(Builtin::Asin | Builtin::Acos, inner) => vec![(**inner).clone().pow(2.into()) - Number::ONE.into()],
        Expr::Power(pair) if pair[1].constant().is_some_and(|power| power.whole().is_none()) => vec![pair[0].clone()],
        _ => part.joins(),
    }
}
