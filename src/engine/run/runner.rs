//! The one loop: it takes steps until there is a named reason to stop.

use std::mem;

use nalgebra::DVector;

use super::method::Stepper;
use super::{Objective, Plan, Record, Slot};
use crate::engine::{Slip, Watcher};
use crate::maths::{Builtin, Number, Real};

/// A point this many times farther out than the start, and still speeding up, is not coming back.
const RUNAWAY: f64 = 1e10;
/// A return to within this share of a move counts as a return to the same point.
const SAME_POINT: f64 = 1e-12;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Stop {
    /// It took all the steps it was given.
    Steps,
    Converged,
    Stalled,
    Cycles,
    Diverged,
    /// It left f's domain, or met a singular Hessian.
    Undefined,
}

impl Stop {
    /// The reason when something at `x` is not a finite number: far out, that is overflow.
    pub(super) fn beyond_numbers<S: Real>(x: &DVector<S>) -> Self {
        if size(x) < 1e30 { Self::Undefined } else { Self::Diverged }
    }
}

fn size<S: Real>(x: &DVector<S>) -> f64 {
    x.iter().map(|entry| entry.value().abs()).fold(0.0, f64::max)
}

fn gap<S: Real>(a: &DVector<S>, b: &DVector<S>) -> f64 {
    a.iter().zip(b).map(|(a, b)| (a.value() - b.value()).abs()).fold(0.0, f64::max)
}

pub(super) fn norm<S: Real>(v: &DVector<S>) -> S {
    if v.len() == 1 { v[0].apply(Builtin::Abs) } else { v.dot(v).apply(Builtin::Sqrt) }
}

fn within<S: Real>(v: &DVector<S>, tolerance: Number) -> bool {
    (norm(v) - S::of(tolerance)).value() <= 0.0
}

pub struct Runner<'a, S: Real, O> {
    stepper: Stepper<'a, S, O>,
    previous: DVector<S>,
    x: DVector<S>,
    value: S,
    /// ∇f at `x`, once it has been wanted.
    gradient: Option<DVector<S>>,
    taken: usize,
    stop: Option<Stop>,
    /// The last two points at the latest power of two, for Brent's way of finding a cycle of any length.
    landmark: (DVector<S>, DVector<S>),
    /// How many moves in a row were longer than the one before.
    speeding: usize,
    last_move: f64,
    pub(super) watcher: Option<&'a dyn Watcher>,
}

impl<'a, S: Real, O: Objective<S>> Runner<'a, S, O> {
    pub fn new(mut f: O, plan: &'a Plan) -> Self {
        let x = DVector::from_iterator(plan.start.len(), plan.start.iter().map(|entry| S::of(*entry)));
        let value = f.value(&x);
        let stop = (!value.value().is_finite()).then_some(Stop::Undefined);
        let (previous, landmark) = (x.clone(), (x.clone(), x.clone()));
        Self {
            stepper: Stepper::new(f, plan),
            previous,
            x,
            value,
            gradient: None,
            taken: 0,
            stop,
            landmark,
            speeding: 0,
            last_move: 0.0,
            watcher: None,
        }
    }

    pub fn slipping(mut self, slip: Option<Slip>, version: usize) -> Self {
        (self.stepper.slip, self.stepper.version) = (slip, version);
        self
    }

    /// Has its trace measure ‖∇f‖ at every point, and report each to `watcher`.
    pub fn watched(self, watcher: &'a dyn Watcher) -> Self {
        Self { watcher: Some(watcher), ..self }
    }

    pub fn plan(&self) -> &'a Plan {
        self.stepper.plan
    }

    pub fn point(&self) -> &DVector<S> {
        &self.x
    }

    /// f at the current point.
    pub fn value(&self) -> S {
        self.value
    }

    /// ∇f at the current point.
    pub fn gradient(&mut self) -> &DVector<S> {
        self.gradient.get_or_insert_with(|| self.stepper.f.gradient(&self.x))
    }

    /// Takes the next step, or says why there is none. `amend` may change each number as it is written.
    pub fn step(&mut self, amend: &mut impl FnMut(usize, Slot, &mut [S])) -> Result<Record<S>, Stop> {
        self.stop.map_or(Ok(()), Err)?;
        let (plan, row) = (self.stepper.plan, self.taken);
        let record = if plan.tol.is_some_and(|tol| within(self.gradient(), tol)) {
            Err(Stop::Converged)
        } else if row >= plan.steps {
            Err(Stop::Steps)
        } else {
            let known = self.gradient.take().filter(|_| !self.stepper.f.is_batched());
            let amend = &mut |slot, numbers: &mut [S]| amend(row, slot, numbers);
            self.stepper.f.narrow(Some(row));
            let record = self.stepper.step(row, (&self.previous, &self.x), known, amend);
            self.stepper.f.narrow(None);
            record
        };
        let record = record.and_then(|record| self.arrive(record));
        record.inspect_err(|stop| self.stop = Some(*stop))
    }

    fn arrive(&mut self, record: Record<S>) -> Result<Record<S>, Stop> {
        if !record.next.iter().all(|entry| entry.value().is_finite()) {
            return Err(if record.next.iter().any(|entry| entry.value().is_infinite()) {
                Stop::Diverged
            } else {
                Stop::Undefined
            });
        }
        mem::swap(&mut self.previous, &mut self.x);
        self.x.copy_from(&record.next);
        self.value = self.stepper.f.value(&self.x);
        self.taken += 1;
        if !self.value.value().is_finite() {
            self.stop = Some(self.off_the_map());
        } else if self.stepper.plan.has_tolerance() {
            self.stop = self.reason_to_stop();
        }
        Ok(record)
    }

    /// Why f has no finite value here. Beside a pole f is finite again, but beyond an overflow it is not.
    fn off_the_map(&mut self) -> Stop {
        let beside = self.x.map(|entry| entry + S::of(Number::rounded(1e-6 * (1.0 + entry.value().abs()))));
        let overflowed = self.value.value().is_infinite() && self.stepper.f.value(&beside).value().is_infinite();
        if overflowed { Stop::Diverged } else { Stop::beyond_numbers(&self.x) }
    }

    fn reason_to_stop(&mut self) -> Option<Stop> {
        let (plan, moved) = (self.stepper.plan, gap(&self.x, &self.previous));
        if plan.step_tol.is_some_and(|tol| within(&(&self.x - &self.previous), tol)) {
            return Some(Stop::Stalled);
        }
        self.speeding = if moved > mem::replace(&mut self.last_move, moved) { self.speeding + 1 } else { 0 };
        let start = plan.start.iter().map(|entry| entry.value().abs()).fold(1.0, f64::max);
        if self.speeding >= 10 && size(&self.x) > RUNAWAY * start && moved > 1e-3 * size(&self.x) {
            return Some(Stop::Diverged);
        }
        let back = gap(&self.x, &self.landmark.1).max(if plan.method.coasts() {
            gap(&self.previous, &self.landmark.0)
        } else {
            0.0
        });
        if back <= SAME_POINT * moved && !plan.has_schedule() && !self.stepper.f.is_batched() {
            // Going round within the last few digits is rounding, not a cycle.
            return Some(if moved <= SAME_POINT * size(&self.x) { Stop::Stalled } else { Stop::Cycles });
        }
        if self.taken.is_power_of_two() {
            self.landmark = (self.previous.clone(), self.x.clone());
        }
        None
    }
}
