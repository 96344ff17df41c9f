//! Choosing a rate by looking along the line x − αv.

use nalgebra::DVector;

use super::stop::size;
use super::{Objective, Stop};
use crate::engine::Slip;
use crate::engine::rule::Backtracking;
use crate::maths::{Number, Real};
use crate::text;

/// A long search keeps this many of its first trials, and this many in all.
pub(super) const FIRST_TRIALS: usize = 5;
const KEPT_TRIALS: usize = 8;

pub(super) const NO_SHRINK: Slip = Slip::new("no-shrink", "never shrinking the rate", |fork| {
    text!("That keeps the first rate tried, {}, but it fails the test. Shrink it until it passes.", fork.slipped.value)
});

pub(super) const ANY_DECREASE: Slip = Slip::new("any-decrease", "accepting any decrease", |fork| {
    text!(
        "At rate {} the step does help, but by less than the Armijo condition demands. Shrink it until it passes.",
        fork.slipped.value
    )
});

/// One rate that backtracking tried.
#[derive(Clone, Copy, Debug)]
pub struct Trial<S> {
    /// How many came before it.
    pub number: usize,
    pub rate: S,
    pub value: S,
    /// What the value has to beat.
    pub bound: S,
}

/// The line from `x` along −`v`.
pub(super) struct Ray<'a, S: Real> {
    pub f: &'a mut dyn Objective<S>,
    pub x: &'a DVector<S>,
    pub v: &'a DVector<S>,
    /// ∇f·v at `x`.
    pub fall: S,
    /// 1 to look for a low point, and −1 for a high one.
    pub sign: S,
}

impl<S: Real> Ray<'_, S> {
    /// Shrinks `rate` until f(x − αg) ≤ f(x) − c·α‖g‖². The last of `trials` is the one accepted.
    pub fn backtrack(
        &mut self,
        mut rate: S,
        search: Backtracking,
        slip: Option<Slip>,
        trials: &mut Vec<Trial<S>>,
    ) -> Result<S, Stop> {
        let (height, shrink) = (self.f.value(self.x), S::of(search.shrink));
        let share = S::of(search.armijo) * self.fall;
        let (short, reach) = (1e-5 * size(self.x.as_slice()).max(1.0), size(self.v.as_slice()));
        let least_by_hand = 1e-9 * rate.value();
        if self.sign.value() > 0.0 {
            self.f.prepare_search((self.x, self.v), rate, shrink, share);
        }
        for number in 0.. {
            let is_still = self.x.iter().zip(self.v).all(|(x, v)| x.value() - v.value() * rate.value() == x.value());
            // Someone whose slip has sent the search uphill does not go on until rounding lets a rate pass.
            let is_given_up = slip.is_some() && rate.value() < least_by_hand;
            if number > 0 && (is_still || is_given_up || !rate.value().is_normal()) {
                break;
            }
            let (value, promised) = (self.f.value_along((self.x, self.v), rate), share * rate);
            if trials.len() == KEPT_TRIALS {
                trials.remove(FIRST_TRIALS);
            }
            trials.push(Trial { number, rate, value, bound: height - promised });
            let mut drop = height - value;
            let is_drowned =
                (drop - promised).value().abs() <= 1e-12 * height.value().abs() || reach * rate.value() <= short;
            if is_drowned && drop.number().exact().is_none() {
                drop = self.drop_by_slopes(rate).unwrap_or(drop);
            }
            let is_accepted = match slip {
                Some(slip) if slip == NO_SHRINK => true,
                Some(slip) if slip == ANY_DECREASE => (self.sign * drop).value() > 0.0,
                _ => (self.sign * (drop - promised)).value() >= 0.0,
            };
            if is_accepted {
                return Ok(rate);
            }
            rate *= shrink;
        }
        Err(Stop::Stalled)
    }

    /// Two heights that agree to their last digits say nothing of the drop between them, but the slopes on the way do.
    /// This is Simpson's rule, where the slope changes evenly enough to trust it.
    fn drop_by_slopes(&mut self, rate: S) -> Option<S> {
        let first = self.fall.value();
        let [middle, last] = [rate / (S::one() + S::one()), rate].map(|rate| self.f.fall_along((self.x, self.v), rate));
        let is_even = (f64::midpoint(first, last) - middle).abs() <= 0.1 * first.abs().max(last.abs());
        let mean = Number::within((first + 4.0 * middle + last) / 6.0, 4.0 * f64::EPSILON * first.abs());
        is_even.then(|| S::of(mean) * rate)
    }

    /// The rate of the lowest point ahead for a polynomial, and else of the first minimum.
    /// `both_ways` looks behind as well, where the rate is negative.
    pub fn lowest(&mut self, both_ways: bool) -> Result<S, Stop> {
        if let Some(curvature) = self.f.curvature_along(self.v) {
            return match (self.sign * curvature).value() {
                bowl if bowl > 0.0 => Ok(self.fall / curvature),
                flat if self.fall.is_zero() && (flat == 0.0 || !both_ways) => Ok(S::zero()),
                _ => Err(Stop::Diverged),
            };
        }
        let downhill = if (self.sign * self.fall).value() < 0.0 { -1.0 } else { 1.0 };
        let mut rates = if self.fall.is_zero() { vec![0.0] } else { self.minima(downhill) };
        if rates.is_empty() {
            return Err(Stop::Diverged);
        }
        if both_ways {
            let behind = if self.fall.is_zero() { vec![1.0, -1.0] } else { vec![-downhill] };
            rates.extend(behind.into_iter().flat_map(|way| self.polynomial_minima(way)).collect::<Vec<_>>());
        }
        let heights = rates
            .into_iter()
            .map(|rate| ((self.sign * self.f.value_along((self.x, self.v), rough(rate))).value(), rate));
        let (_, rate) = heights.min_by(|a, b| a.0.total_cmp(&b.0)).ok_or(Stop::Diverged)?;
        Ok(S::of(Number::within(rate, 8.0 * f64::EPSILON * rate.abs()).tidy()))
    }

    /// Whether it is still going the wanted way this far along, where `way` is 1 for ahead and −1 for behind.
    fn falls(&mut self, way: f64, distance: f64) -> bool {
        way * self.sign.value() * self.f.fall_along((self.x, self.v), rough(way * distance)) > 0.0
    }

    fn minima(&mut self, way: f64) -> Vec<f64> {
        let found = self.polynomial_minima(way);
        if !found.is_empty() {
            return found;
        }
        let scale = size(self.x.as_slice()).max(1.0) / self.v.dot(self.v).value().sqrt();
        let bracket = first_valley(scale, |distance| self.falls(way, distance));
        Vec::from_iter(bracket.map(|bracket| way * bisect(bracket, |distance| self.falls(way, distance))))
    }

    fn polynomial_minima(&mut self, way: f64) -> Vec<f64> {
        // At a high enough degree the coefficients overflow, and the line is walked like any other.
        let line = self.f.line(self.x, self.v).filter(|line| line.iter().all(|coefficient| coefficient.is_finite()));
        let facing = |(power, c): (usize, f64)| self.sign.value() * way.powi(power as i32) * c;
        let line: Vec<_> = line.into_iter().flatten().enumerate().map(facing).collect();
        // The formula as it was written places a flat-bottomed minimum far better than its multiplied-out coefficients do.
        valleys(&line).into_iter().map(|bracket| way * bisect(bracket, |distance| self.falls(way, distance))).collect()
    }
}

fn rough<S: Real>(value: f64) -> S {
    S::of(Number::rounded(value))
}

/// Walks out in growing strides, from far below `scale` to far above it, until the ground stops falling.
fn first_valley(scale: f64, mut falls: impl FnMut(f64) -> bool) -> Option<(f64, f64)> {
    let (mut low, mut high) = (0.0, scale * 1e-4);
    while falls(high) {
        (low, high) = (high, high * 1.1);
        if high >= scale * 1e15 || high.is_nan() {
            return None;
        }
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
    // Every other turn is a minimum, from the first if it starts by falling.
    let starts_rising = line.iter().skip(1).find(|c| **c != 0.0).is_some_and(|c| *c > 0.0);
    let wanted = if line.last().is_some_and(|leading| *leading > 0.0) { turns.len() } else { 1 };
    (usize::from(starts_rising)..turns.len()).step_by(2).take(wanted).map(bracket).collect()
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
