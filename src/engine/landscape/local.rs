//! Proves that a point is a local minimum, or that it is not, where the second-derivative test is silent.

use std::collections::BTreeMap;

use num_traits::Zero;

use super::region::grid;
use super::series::{Reach, Series, Truncation, degree, rises};
use super::{Point, VARIABLE_LIMIT, distance, global, is_same};
use crate::maths::{Function, Interval, Number, Scalar};

/// The series is taken further only if it has to be.
const ORDERS: [u32; 3] = [4, 8, 16];
/// How far round the point intervals look, and how much is skipped as being the point itself, for its size.
const RADIUS: f64 = 1e-4;
const GAP: f64 = 1e-12;

/// For a flat point or a corner. `flat_points` are all of f's near it, if they are known.
pub fn is_minimum(f: &Function, at: &Point, flat_points: Option<&[Point]>) -> Option<bool> {
    let size = |x: &Number| x.value().abs().max(1.0);
    if at.iter().any(|x| x.error() > GAP * size(x) / 10.0) {
        return None;
    }
    let around: Vec<_> = at.iter().map(|x| Interval::around(x.value(), RADIUS * size(x))).collect();
    if global::is_bounded_by(f, &around, f.value_at(at)) {
        return Some(true);
    }
    let whole = f.polynomial().filter(|_| f.dimension() == 1).map(Series::degree);
    let by_series = ORDERS.into_iter().chain(whole).find_map(|order| by_series(f, at, order));
    by_series.or_else(|| by_first_derivative(f, at, flat_points))
}

/// In one variable: whether f climbs away on both sides, or on the one where it is defined.
fn by_first_derivative(f: &Function, at: &Point, flat_points: Option<&[Point]>) -> Option<bool> {
    if f.dimension() > 1 || f.jumps_at(f.expr(), at) {
        return None;
    }
    let (x, size) = (at[0].value(), at[0].value().abs().max(1.0));
    let is_far = |other: &Point| is_same(other, at) || distance(other, at) > RADIUS * size;
    let is_alone = flat_points.is_some_and(|points| points.iter().all(is_far));
    let climbs = |side: f64| {
        let (near, far) = (x + side * GAP * size, x + side * RADIUS * size);
        let stretch = [Interval::new(near.min(far), near.max(far))];
        if f.tape().evaluator().first(&stretch).is_empty() {
            return Some(true);
        }
        let mut slope = f.gradient_tape().evaluator();
        let mut range = Some(slope.first(&stretch)).filter(|range| range.unbroken)?;
        if is_alone {
            // A continuous slope that is never zero keeps one sign.
            range = slope.first(&[Interval::point(far)]);
        }
        (!range.holds(0.0)).then_some((range.low > 0.0) == (side > 0.0))
    };
    match [-1.0, 1.0].map(climbs) {
        [Some(false), _] | [_, Some(false)] => Some(false),
        [left, right] => left.and(right),
    }
}

/// Minimises the Taylor series along each axis that curves upward. The leading terms of what is left then decide.
fn by_series(f: &Function, at: &Point, order: u32) -> Option<bool> {
    let truncation = Truncation { variables: f.dimension(), order };
    let mut series = truncation.expand(f.expr(), f, at)?;
    if series.terms.iter().any(|(powers, slope)| degree(powers) == 1 && is_clear(*slope)) {
        return None;
    }
    series.terms.retain(|powers, _| degree(powers) >= 2);
    let mut flat_axes = Vec::new();
    for axis in 0..f.dimension() {
        let powers: Vec<_> = (0..f.dimension()).map(|other| if other == axis { 2 } else { 0 }).collect();
        match series.terms.get(&powers).copied().filter(|square| square.is_positive()) {
            Some(square) if is_clear(square) => series = truncation.minimised_along(&series, axis, square)?,
            _ => flat_axes.push(axis),
        }
    }
    if !series.terms.values().copied().all(is_clear) {
        None
    } else if rises(&series, &flat_axes, Reach::Near) {
        Some(true)
    } else if falls_somewhere(&series, &flat_axes, order) {
        Some(false)
    } else {
        None
    }
}

/// Whether a coefficient is too large to be rounding error.
fn is_clear(coefficient: Number) -> bool {
    coefficient.value().abs() > 1e3 * coefficient.error()
}

/// Whether the series' first term is negative along some line or parabola from the origin.
fn falls_somewhere(series: &Series, axes: &[usize], order: u32) -> bool {
    if series.terms.keys().map(|powers| degree(powers)).min().is_some_and(|lowest| lowest % 2 == 1) {
        return true;
    }
    // Each coordinate is a multiple of a power of t.
    let courses = vec![(0, 1), (1, 1), (-1, 1), (2, 1), (-2, 1), (1, 2), (-1, 2)];
    let falls_along = |path: &Vec<(i32, u32)>| {
        let mut in_t = BTreeMap::new();
        for (powers, coefficient) in &series.terms {
            let (mut size, mut power) = (*coefficient, 0);
            for (axis, (multiple, speed)) in axes.iter().zip(path) {
                size *= Number::integer(*multiple).powi(powers[*axis] as i32);
                power += speed * powers[*axis];
            }
            *in_t.entry(power).or_insert(Number::ZERO) += size;
        }
        in_t.range(..=order).find(|(_, size)| !size.is_zero()).is_some_and(|(_, size)| size.is_negative())
    };
    axes.len() <= VARIABLE_LIMIT && grid(&vec![courses; axes.len()]).iter().any(falls_along)
}
