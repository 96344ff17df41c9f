//! Choosing a rate by looking along the line x − αg.

use nalgebra::DVector;

use super::{Backtracking, Objective, Stop};
use crate::engine::Slip;
use crate::maths::{Number, Real};

/// One rate that backtracking tried.
#[derive(Clone, Copy, Debug)]
pub struct Trial<S> {
    pub rate: S,
    pub value: S,
    /// The most that the value may be.
    pub bound: S,
}

/// Shrinks `rate` until f(x − αg) ≤ f(x) − c·α‖g‖². The last trial is the one accepted.
pub(super) fn backtrack<S: Real>(
    f: &mut impl Objective<S>,
    (x, g): (&DVector<S>, &DVector<S>),
    mut rate: S,
    search: Backtracking,
    slip: Option<Slip>,
) -> Result<Vec<Trial<S>>, Stop> {
    let (height, steepness) = (f.value(x), g.dot(g));
    let mut trials = Vec::new();
    loop {
        let tried = x - g * rate;
        if !trials.is_empty() && (tried.iter().zip(x).all(|(a, b)| a.value() == b.value()) || !rate.value().is_normal())
        {
            return Err(Stop::Stalled);
        }
        let (value, bound) = (f.value_along((x, g), rate), height - S::of(search.armijo) * rate * steepness);
        trials.push(Trial { rate, value, bound });
        let accepted = match slip {
            Some(Slip::NoShrink) => true,
            Some(Slip::AnyDecrease) => (value - height).value() < 0.0,
            _ => (value - bound).value() <= 0.0,
        };
        if accepted {
            return Ok(trials);
        }
        rate *= S::of(search.shrink);
    }
}

/// The rate of the lowest point along −g for a polynomial, and else of the first minimum.
/// With it comes gᵀHg, where that gave the rate.
pub(super) fn exact<S: Real>(
    f: &mut impl Objective<S>,
    x: &DVector<S>,
    g: &DVector<S>,
) -> Result<(S, Option<S>), Stop> {
    let steepness = g.dot(g);
    if steepness.is_zero() {
        return Ok((S::zero(), None));
    }
    if let Some(bend) = f.bend(g) {
        return if bend.value() > 0.0 { Ok((steepness / bend, Some(bend))) } else { Err(Stop::Diverged) };
    }
    let at = |rate: f64| S::of(Number::rounded(rate));
    // At a high enough degree the coefficients overflow, and the line is walked like any other.
    let line = f.line(x, g).filter(|line| line.iter().all(|coefficient| coefficient.is_finite()));
    let brackets = line.map(|line| valleys(&line)).filter(|valleys| !valleys.is_empty()).unwrap_or_else(|| {
        let size = x.iter().map(|entry| entry.value().abs()).fold(1.0, f64::max);
        Vec::from_iter(first_valley(size / steepness.value().sqrt(), |rate| f.falls((x, g), at(rate))))
    });
    // The formula as it was written places a flat-bottomed minimum far better than its multiplied-out coefficients do.
    let bottoms: Vec<_> =
        brackets.into_iter().map(|bracket| bisect(bracket, |rate| f.falls((x, g), at(rate)))).collect();
    let heights = bottoms.into_iter().map(|rate| (f.value_along((x, g), at(rate)).value(), rate));
    let (_, rate) = heights.min_by(|a, b| a.0.total_cmp(&b.0)).ok_or(Stop::Diverged)?;
    Ok((S::of(Number::within(rate, 8.0 * f64::EPSILON * rate).tidy()), None))
}

/// Walks out in growing strides, from far below `scale` to far above it, until the ground stops falling.
fn first_valley(scale: f64, mut falls: impl FnMut(f64) -> bool) -> Option<(f64, f64)> {
    let (mut low, mut high) = (0.0, scale * 1e-4);
    while falls(high) {
        (low, high) = (high, high * 1.1);
        (high < scale * 1e15).then_some(())?;
    }
    Some((low, high))
}

/// A bracket round each minimum of a polynomial to the right of 0; round only the first if it has no lowest point.
fn valleys(line: &[f64]) -> Vec<(f64, f64)> {
    let turns = sign_changes(&derivative(line));
    let bracket = |i: usize| {
        let low = if i == 0 { 0.0 } else { f64::midpoint(turns[i - 1], turns[i]) };
        (low, turns.get(i + 1).map_or(2.0 * turns[i], |next| f64::midpoint(turns[i], *next)))
    };
    // It starts by falling, so every other turn is a minimum.
    let wanted = if line.last().is_some_and(|leading| *leading > 0.0) { turns.len() } else { 1 };
    (0..turns.len()).step_by(2).take(wanted).map(bracket).collect()
}

fn derivative(coefficients: &[f64]) -> Vec<f64> {
    coefficients.iter().enumerate().skip(1).map(|(power, c)| power as f64 * c).collect()
}

/// Where a polynomial changes sign to the right of 0. It can do so only once between two turns.
fn sign_changes(coefficients: &[f64]) -> Vec<f64> {
    let [lower @ .., _, leading] = coefficients else { return Vec::new() };
    let is_positive = |x: f64| coefficients.iter().rev().fold(0.0, |sum, c| sum * x + c) > 0.0;
    let reach = |(power, c): (usize, &f64)| (c / leading).abs().powf(1.0 / (lower.len() + 1 - power) as f64);
    let beyond_all = 4.0 * coefficients[..=lower.len()].iter().enumerate().map(reach).fold(0.0, f64::max);
    let edges = [vec![0.0], sign_changes(&derivative(coefficients)), vec![beyond_all]].concat();
    let crossings = edges.windows(2).filter(|pair| is_positive(pair[0]) != is_positive(pair[1]));
    crossings.map(|pair| bisect((pair[0], pair[1]), |x| is_positive(x) == is_positive(pair[0]))).collect()
}

/// The place where `is_low` stops holding, to the last digit.
fn bisect((mut low, mut high): (f64, f64), mut is_low: impl FnMut(f64) -> bool) -> f64 {
    loop {
        let middle = f64::midpoint(low, high);
        if !(low < middle && middle < high) {
            return high;
        }
        *(if is_low(middle) { &mut low } else { &mut high }) = middle;
    }
}
