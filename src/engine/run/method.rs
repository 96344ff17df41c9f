//! One step of each method. A slip is an argument to the step, never a second copy of it.

use std::slice;

use nalgebra::{DMatrix, DVector};

use super::{Method, Objective, Plan, Stop, Trial, search};
use crate::engine::{Slip, StepId};
use crate::maths::{Evaluator, Number, Real};

/// The numbers of a step that a person would write down, and might write differently.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Slot {
    Coast,
    Ahead,
    Predictions,
    Residuals,
    Gradient,
    Matrix,
    Rate,
    Point,
}

/// Everything that one step worked out.
#[derive(Clone, Debug)]
pub struct Record<S: Real> {
    /// From 0, whatever the counter t starts at.
    pub row: usize,
    pub counter: S,
    pub x: DVector<S>,
    pub coast: Option<Coast<S>>,
    /// Where Nesterov takes the gradient.
    pub ahead: Option<DVector<S>>,
    /// What was written down on the way to the gradient.
    pub workings: Vec<DVector<S>>,
    pub gradient: DVector<S>,
    pub hessian: Option<DMatrix<S>>,
    pub trials: Vec<Trial<S>>,
    /// gᵀHg, where an exact search found the rate from it.
    pub bend: Option<S>,
    pub rate: S,
    pub next: DVector<S>,
}

/// The momentum term p = β(xₜ − xₜ₋₁).
#[derive(Clone, Debug)]
pub struct Coast<S: Real> {
    pub beta: S,
    pub previous: DVector<S>,
    pub push: DVector<S>,
}

pub(super) struct Stepper<'a, S: Real, O> {
    pub f: O,
    pub plan: &'a Plan,
    pub slip: Option<Slip>,
    pub version: usize,
    rate: Evaluator<S>,
    beta: Evaluator<S>,
    old_gradient: Option<DVector<S>>,
}

impl<'a, S: Real, O: Objective<S>> Stepper<'a, S, O> {
    pub fn new(f: O, plan: &'a Plan) -> Self {
        let (rate, beta) = (plan.rate.tape().evaluator(), plan.beta.tape().evaluator());
        Self { f, plan, slip: None, version: 0, rate, beta, old_gradient: None }
    }

    fn slips(&self, slip: Slip) -> bool {
        self.slip == Some(slip)
    }

    /// The step from `x`, whose gradient may already be `known`. `amend` may change each number as it is written.
    pub fn step(
        &mut self,
        row: usize,
        (previous, x): (&DVector<S>, &DVector<S>),
        known: Option<DVector<S>>,
        amend: &mut impl FnMut(Slot, &mut [S]),
    ) -> Result<Record<S>, Stop> {
        let counter = self.counter(row);
        let coast = self.plan.method.coasts().then(|| {
            let beta = if self.slips(Slip::NoMomentum) { S::zero() } else { self.beta.first(&[counter]) };
            let mut push = (x - previous) * beta;
            amend(Slot::Coast, push.as_mut_slice());
            Coast { beta, previous: previous.clone(), push }
        });
        let mut coasted = coast.as_ref().map(|coast| x + &coast.push);

        // Nesterov coasts first, then takes the gradient where that lands.
        let looks_ahead = (self.plan.method == Method::Nesterov) != self.slips(Slip::LookAhead);
        let ahead = coasted.as_mut().filter(|_| looks_ahead).map(|ahead| {
            amend(Slot::Ahead, ahead.as_mut_slice());
            ahead.clone()
        });
        let probe = ahead.as_ref().unwrap_or(x);
        let mut rate = self.scheduled_rate(counter);
        let (gradient, workings) = self.f.worked_gradient(probe, amend).unwrap_or_else(|| {
            (known.filter(|_| ahead.is_none()).unwrap_or_else(|| self.f.gradient(probe)), Vec::new())
        });
        let mut gradient = self.as_slipped(gradient, probe, rate);
        amend(Slot::Gradient, gradient.as_mut_slice());
        if self.slips(Slip::StaleGradient) && self.version == 0 {
            self.old_gradient = Some(gradient.clone());
        }
        if !gradient.iter().all(|slope| slope.value().is_finite())
            || ahead.is_some() && self.f.value(probe).value().is_nan()
        {
            return Err(Stop::beyond_numbers(probe));
        }

        let (mut trials, mut hessian, mut newton, mut bend) = (Vec::new(), None, None, None);
        if self.plan.method == Method::Newton {
            let mut curvature = self.curvature(x)?;
            amend(Slot::Matrix, curvature.as_mut_slice());
            newton = Some(self.newton_step(x, &gradient, &curvature)?);
            hessian = Some(curvature);
        } else if self.plan.method == Method::ExactSearch {
            (rate, bend) = search::exact(&mut self.f, x, &gradient)?;
        } else if let Some(search) = self.plan.backtracking {
            trials = search::backtrack(&mut self.f, (probe, &gradient), rate, search, self.slip)?;
            rate = trials.last().map_or(rate, |accepted| accepted.rate);
        }
        if self.plan.finds_rate() {
            amend(Slot::Rate, slice::from_mut(&mut rate));
        }
        if !rate.value().is_finite() {
            return Err(Stop::Undefined);
        }

        let stride = if self.slips(Slip::NoRate) { S::one() } else { rate };
        let mut next = coasted.unwrap_or_else(|| x.clone());
        let signed = if self.slips(Slip::PlusSign) { stride } else { -stride };
        next.axpy(signed, newton.as_ref().unwrap_or(&gradient), S::one());
        next.apply(|entry| *entry = entry.settled());
        amend(Slot::Point, next.as_mut_slice());
        Ok(Record { row, counter, x: x.clone(), coast, ahead, workings, gradient, hessian, trials, bend, rate, next })
    }

    fn counter(&self, row: usize) -> S {
        let t = (self.plan.first + row) as i32;
        S::of(Number::integer(match self.slip {
            Some(Slip::CounterOff) if self.version == 0 => t + 1,
            Some(Slip::CounterOff) => t - 1,
            _ => t,
        }))
    }

    fn scheduled_rate(&mut self, counter: S) -> S {
        let counter = if self.slips(Slip::FixedRate) { self.counter(0) } else { counter };
        self.rate.first(&[counter])
    }

    fn as_slipped(&mut self, mut gradient: DVector<S>, probe: &DVector<S>, rate: S) -> DVector<S> {
        match self.slip {
            Some(Slip::StaleGradient) => return self.old_gradient.replace(gradient.clone()).unwrap_or(gradient),
            Some(Slip::ValueForSlope) => gradient.fill(self.f.value(probe)),
            Some(Slip::InPlace) => {
                let mut moving = probe.clone();
                for i in 1..moving.len() {
                    moving[i - 1] -= rate * gradient[i - 1];
                    gradient[i] = self.f.gradient(&moving)[i];
                }
            }
            _ => {}
        }
        gradient
    }

    fn curvature(&mut self, x: &DVector<S>) -> Result<DMatrix<S>, Stop> {
        let hessian = self.f.hessian(x).ok_or(Stop::Undefined)?;
        if !hessian.iter().all(|entry| entry.value().is_finite()) {
            return Err(Stop::beyond_numbers(x));
        }
        Ok(if self.slips(Slip::DiagonalOnly) { DMatrix::from_diagonal(&hessian.diagonal()) } else { hessian })
    }

    /// H⁻¹∇f, found by solving rather than by inverting.
    fn newton_step(&mut self, x: &DVector<S>, g: &DVector<S>, hessian: &DMatrix<S>) -> Result<DVector<S>, Stop> {
        match self.slip {
            Some(Slip::NotInverted) => Ok(hessian * g),
            Some(Slip::RootFinding) => Ok(g * (self.f.value(x) / g.dot(g))),
            _ => S::solve(hessian.clone(), g).ok_or(Stop::Undefined),
        }
    }
}

impl<S: Real> Record<S> {
    /// Where the gradient was taken.
    pub fn probe(&self) -> &DVector<S> {
        self.ahead.as_ref().unwrap_or(&self.x)
    }

    pub fn id(&self, slot: Slot) -> StepId {
        (slot.into(), self.row).into()
    }

    pub(super) fn in_numbers(self) -> Record<Number> {
        let vector = |v: DVector<S>| v.map(S::number);
        let trial = |t: Trial<S>| Trial { rate: t.rate.number(), value: t.value.number(), bound: t.bound.number() };
        let coast = |c: Coast<S>| Coast { beta: c.beta.number(), previous: vector(c.previous), push: vector(c.push) };
        Record {
            row: self.row,
            counter: Number::integer(self.counter.value() as i32),
            x: vector(self.x),
            coast: self.coast.map(coast),
            ahead: self.ahead.map(vector),
            workings: self.workings.into_iter().map(vector).collect(),
            gradient: vector(self.gradient),
            hessian: self.hessian.map(|hessian| hessian.map(S::number)),
            trials: self.trials.into_iter().map(trial).collect(),
            bend: self.bend.map(S::number),
            rate: self.rate.number(),
            next: vector(self.next),
        }
    }
}
