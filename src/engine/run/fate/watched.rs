//! The fate of any run, from following it for a long while and then looking for a reason that it must go on so.

use nalgebra::DMatrix;

use super::Fate;
use super::linear::{LATE, always_gains, schedules_settle};
use crate::engine::landscape::Effort;
use crate::engine::run::stop::{gap, size};
use crate::engine::run::{Plan, Run, Stop, Trace};
use crate::engine::{Approach, ProblemError, ProblemResult, Word, position};
use crate::maths::{Function, Interval, Number, Text, counted};
use crate::text;

const PATIENCE: usize = 40_000;
/// Moves this small, beside the point and the start, are the end of the journey.
const AT_REST: f64 = 1e-13;
/// The moves that are compared to see whether any is still growing.
const WINDOW: usize = 64;
/// A run must have gone one way for this many moves before that counts as its way.
const STEADY_MOVES: usize = 20;

pub(super) fn fate(run: &Run) -> ProblemResult<Fate> {
    // A tolerance that nothing meets has the run look out for cycles and runaways.
    let plan = Plan { steps: PATIENCE, tol: Some(-Number::ONE), step_tol: None, value_tol: None, ..run.plan.clone() };
    let trace = run.subject.perform(&plan, Approach::default())?.trace;
    let watch = Watch { run, f: run.subject.formula()?, trace: &trace, end: trace.last_point() };
    let seen = trace.reason(&plan, &run.notation.function);
    let because = |word, reason: &'static str| Ok((word, Text::from(reason)));
    match trace.stop {
        Stop::Cycles => because(Word::Cycles, "It comes back to an earlier point, and so repeats itself."),
        Stop::Diverged if watch.runs_away() => Ok((Word::Diverges, text!("It runs away: {}.", seen))),
        Stop::Undefined if !watch.is_flat() => Ok((Word::Undefined, text!("It can go no further: {}.", seen))),
        _ if watch.is_at_rest() => because(Word::Converges, "It comes to rest."),
        _ if watch.is_trapped() => {
            because(Word::Converges, "It enters a valley in which no step can overshoot and leave.")
        }
        _ if watch.escapes() => {
            because(Word::Diverges, "It keeps going one way, and there is no flat point ahead to stop it.")
        }
        _ => {
            let (steps, last) = (counted(trace.steps(), "step"), Number::rounded(trace.move_to(trace.steps())));
            let place = crate::maths::tuple(watch.end.iter().map(|entry| Number::rounded(*entry)));
            let message = format!(
                "cannot tell what happens in the long run: after {steps} it is at {place}, and its last move was {last}"
            );
            Err(ProblemError::new("ask", message).help("ask for the point after so many steps, or watch it in the lab"))
        }
    }
}

struct Watch<'a> {
    run: &'a Run,
    f: &'a Function,
    trace: &'a Trace,
    end: &'a [f64],
}

impl Watch<'_> {
    fn slope_at(&self, point: &[f64]) -> f64 {
        size(&self.f.gradient_tape().evaluator().all(point).collect::<Vec<_>>())
    }

    fn is_flat(&self) -> bool {
        self.trace.ends_in_domain() && self.slope_at(self.end) <= 1e-9 * self.slope_at(self.trace.point(0))
    }

    fn critical_points(&self) -> Option<Vec<Vec<f64>>> {
        Some(self.run.subject.critical_points()?.iter().map(|point| position(point)).collect())
    }

    /// Its moves were growing when its numbers ran out, or a search found no bottom. One wild throw proves nothing.
    fn runs_away(&self) -> bool {
        let (steps, recipe) = (self.trace.steps(), &self.run.plan.recipe);
        let moves: Vec<_> = (1..=steps).rev().take(3).map(|step| self.trace.move_to(step)).collect();
        let least_growth = if recipe.period().is_some() { 1.0 } else { 1e6 };
        let is_growing = match moves[..] {
            [last, before, ..] => last > least_growth * before || last > 1e30 && recipe.period().is_some(),
            _ => self.f.polynomial().is_some(),
        };
        let is_beyond_all =
            || self.critical_points().is_none_or(|points| points.iter().all(|point| size(point) < size(self.end)));
        let found_no_bottom =
            recipe.searches() && recipe.settings.backtracking.is_none() && self.trace.ends_in_domain();
        found_no_bottom || is_growing && is_beyond_all()
    }

    /// The longest move of one coordinate, in the window that ends so many steps before the end.
    fn swing(&self, axis: usize, before: usize) -> f64 {
        let steps = (1..=self.trace.steps().saturating_sub(before)).rev().take(WINDOW);
        steps.map(|step| (self.trace.point(step)[axis] - self.trace.point(step - 1)[axis]).abs()).fold(0.0, f64::max)
    }

    fn is_at_rest(&self) -> bool {
        let (start, steps) = (self.trace.point(0), self.trace.steps());
        let scale = size(self.end).max(size(start));
        let is_dying = |axis: usize| {
            let swing = self.swing(axis, 0);
            swing <= AT_REST * scale && swing <= self.swing(axis, WINDOW).max(AT_REST * self.end[axis].abs())
        };
        let has_stopped = matches!(self.trace.stop, Stop::Stalled | Stop::Undefined)
            || steps == PATIENCE && (0..self.end.len()).all(is_dying);
        if !has_stopped || !self.is_flat() {
            // A rule can stop a run on a slope, but so can a rate too small for floating point to show.
            return has_stopped && gap(start, self.end) > 1e-6 * scale;
        }
        // Far out on a plateau the slope is too small for floating point, although it is not zero.
        let here: Vec<_> = self.end.iter().map(|entry| Number::rounded(*entry).tidy()).collect();
        let is_exactly_flat =
            self.f.gradient_tape().evaluator().all(&here).all(|slope| slope == Number::ZERO && slope.exact().is_some());
        let curves = self
            .f
            .hessian_at(&here)
            .is_ok_and(|hessian| size(hessian.as_slice()) > 1e-6 * self.slope_at(start) / scale);
        let is_beside_one = || {
            self.critical_points().is_some_and(|points| points.iter().any(|point| gap(point, self.end) <= 1e-3 * scale))
        };
        is_exactly_flat || self.f.polynomial().is_some() || curves || is_beside_one()
    }

    /// Descent beside a minimum, where f is convex and curves too gently for the rate to overshoot, stays and converges.
    fn is_trapped(&self) -> bool {
        let (plan, recipe) = (&self.run.plan, &self.run.plan.recipe);
        let rate = match &recipe.settings.rate {
            _ if always_gains(plan) => 0.0,
            Some(rate) if recipe.is_steepest() && !recipe.searches() && schedules_settle(recipe) => {
                rate.at(plan.first + self.trace.steps() as i32).value().max(rate.at(LATE).value())
            }
            _ => return false,
        };
        let points = self.critical_points().unwrap_or_else(|| {
            self.run
                .subject
                .optima(recipe.settings.maximise, Effort::Full)
                .iter()
                .map(|point| position(point))
                .collect()
        });
        self.trace.stop == Stop::Steps && points.iter().any(|point| self.is_held_by(point, rate))
    }

    fn is_held_by(&self, point: &[f64], rate: f64) -> bool {
        let sign = if self.run.plan.settings().maximise { -1.0 } else { 1.0 };
        let radius = point.iter().zip(self.end).fold(0.0_f64, |length, (a, b)| length.hypot(a - b));
        if let ([flat], [x]) = (point, self.end) {
            // In one variable it is enough to head for the point, with no step long enough to pass it.
            let slope = sign * self.f.gradient_tape().evaluator().first(&[*x]);
            let between = self.curvatures(&[Interval::new(flat.min(*x), flat.max(*x))], sign);
            if slope * (x - flat) > 0.0 && rate > 0.0 && between.is_some_and(|(_, greatest)| rate * greatest <= 1.0) {
                return true;
            }
        }
        let around: Vec<_> = point.iter().map(|centre| Interval::around(*centre, radius)).collect();
        self.curvatures(&around, sign)
            .is_some_and(|(least, greatest)| least >= -f64::MIN_POSITIVE && rate * greatest < 2.0)
    }

    /// Bounds on the eigenvalues of the Hessian over a box, unless f is not smooth there.
    fn curvatures(&self, sides: &[Interval], sign: f64) -> Option<(f64, f64)> {
        let n = sides.len();
        let signed = |entry: Interval| if sign < 0.0 { -entry } else { entry };
        let hessian = DMatrix::from_iterator(
            n,
            n,
            self.f.hessian_tape().ok()?.evaluator().all(sides).map(signed).map(|h| (h.low, h.high, h.unbroken)),
        );
        let is_smooth = self.f.gradient_tape().evaluator().all(sides).all(|slope| slope.unbroken);
        if !is_smooth || !hessian.iter().all(|(low, high, unbroken)| *unbroken && low.is_finite() && high.is_finite()) {
            return None;
        }
        // Gershgorin's discs suit a Hessian that is nearly diagonal, and the spread about its middle suits a small box.
        let others = |i: usize| {
            (0..n).filter(|j| *j != i).map(|j| hessian[(i, j)].0.abs().max(hessian[(i, j)].1.abs())).sum::<f64>()
        };
        let by_discs = (0..n).map(|i| hessian[(i, i)].0 - others(i)).fold(f64::INFINITY, f64::min);
        let middle = hessian.map(|(low, high, _)| f64::midpoint(low, high)).symmetric_eigenvalues();
        let spread = hessian.map(|(low, high, _)| (high - low) / 2.0).norm();
        Some((by_discs.max(middle.min() - spread), middle.max() + spread))
    }

    /// It has long gone one way, f goes on that way for ever, and nothing ahead is flat.
    fn escapes(&self) -> bool {
        let (plan, recipe, trace) = (&self.run.plan, &self.run.plan.recipe, self.trace);
        let dwindles = recipe.settings.rate.as_ref().is_some_and(|rate| {
            rate.varies() && rate.at(LATE).value() * f64::from(LATE) < 0.5 * rate.at(1000).value() * 1000.0
        });
        let Some(points) =
            self.critical_points().filter(|_| plan.method.is_built_in() && schedules_settle(recipe) && !dwindles)
        else {
            return false;
        };
        let moving = (1..=trace.steps()).rfind(|step| trace.move_to(*step) > 0.0).unwrap_or(0);
        let way: Vec<_> = self.end.iter().zip(trace.point(moving / 2)).map(|(end, middle)| end - middle).collect();
        let is_steady = |axis: usize| {
            way[axis] != 0.0
                && (moving / 2..moving)
                    .all(|step| (trace.point(step + 1)[axis] - trace.point(step)[axis]) * way[axis] >= 0.0)
        };
        let is_behind = |point: &Vec<f64>| point.len() == 1 && (point[0] - self.end[0]) * way[0] < 0.0;
        let ahead: Vec<_> = self
            .end
            .iter()
            .zip(&way)
            .map(|(x, way)| match way.partial_cmp(&0.0) {
                Some(std::cmp::Ordering::Greater) => Interval::new(*x, f64::INFINITY),
                Some(std::cmp::Ordering::Less) => Interval::new(f64::NEG_INFINITY, *x),
                _ => Interval::point(*x),
            })
            .collect();
        let has_no_edge = self.f.tape().evaluator().first(&ahead).unbroken;
        moving >= 2 * STEADY_MOVES && (0..way.len()).any(is_steady) && points.iter().all(is_behind) && has_no_edge
    }
}
