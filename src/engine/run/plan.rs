//! The settings of a run, and the fields that they are read from.

use std::slice;

use crate::engine::field::{Field, Shape};
use crate::engine::{Fields, Posed, ProblemError};
use crate::maths::{Expr, Name, Number, Tape};

pub const STEP_LIMIT: usize = 1_000_000;
/// The cap on a run that stops by a tolerance, unless `steps` gives one.
pub const DEFAULT_CAP: usize = 10_000;

/// The length of a run that is only drawn, unless `steps` gives one.
pub const USUAL_STEPS: usize = 20;

pub const START: Field = Field::new("start", Shape::List, "the starting point", "3");
pub const STEPS: Field = Field::new("steps", Shape::Count(STEP_LIMIT), "the number of steps", "2").optional();
pub const TOL: Field = Field::new("tol", Shape::Number, "stop when ‖∇f‖ is this small", "1e-6").optional();
pub const STEP_TOL: Field = Field::new("step-tol", Shape::Number, "stop when a move is this small", "1e-6").optional();
pub const RATE: Field = Field::new("rate", Shape::Formula, "the rate, a number or a formula in t", "0.25");
pub const BETA: Field = Field::new("beta", Shape::Formula, "the momentum, a number or a formula in t", "0.9");
pub const FIRST: Field = Field::new("first", Shape::Count(STEP_LIMIT), "the first value of the counter t", "1").or("0");
pub const SHRINK: Field = Field::new("shrink", Shape::Number, "what a rejected rate is multiplied by", "0.8");
pub const ARMIJO: Field =
    Field::new("armijo", Shape::Number, "the share of the promised drop required", "0.1").or("0.0001");

pub const NESTEROV_SCHEDULE: &str = "(t - 1)/(t + 2)";
const NESTEROV_BETA: Field = BETA.or(NESTEROV_SCHEDULE);
const SEARCH_RATE: Field = RATE.or("1");
const SEARCH_SHRINK: Field = SHRINK.or("1/2");

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    strum::Display,
    strum::EnumString,
    strum::IntoStaticStr,
    strum::VariantArray,
    strum::VariantNames,
)]
#[strum(serialize_all = "kebab-case")]
pub enum Method {
    Descent,
    Momentum,
    Nesterov,
    Newton,
    Backtracking,
    ExactSearch,
}

impl Method {
    /// Its fields, besides those of every run.
    pub const fn fields(self) -> &'static [Field] {
        const OPTIONAL_SHRINK: Field = SHRINK.optional();
        match self {
            Self::Descent => &[RATE, FIRST],
            Self::Momentum => &[RATE, BETA, FIRST, OPTIONAL_SHRINK, ARMIJO],
            Self::Nesterov => &[RATE, NESTEROV_BETA, FIRST, OPTIONAL_SHRINK, ARMIJO],
            Self::Backtracking => &[SEARCH_RATE, SEARCH_SHRINK, ARMIJO, FIRST],
            Self::Newton | Self::ExactSearch => &[],
        }
    }

    pub fn field(self, name: &str) -> Option<&'static Field> {
        self.fields().iter().find(|field| field.name == name)
    }

    pub fn coasts(self) -> bool {
        matches!(self, Self::Momentum | Self::Nesterov)
    }
}

/// A number that may depend on the step counter.
#[derive(Clone, Debug, PartialEq)]
pub struct Schedule(pub Expr);

impl Schedule {
    pub fn counter() -> Name {
        Name::new("t")
    }

    pub fn varies(&self) -> bool {
        !self.0.is_constant()
    }

    pub(super) fn tape(&self) -> Tape {
        Tape::new(slice::from_ref(&self.0), &[Self::counter()])
    }

    pub fn at(&self, t: usize) -> Number {
        self.0.at(&[Self::counter()], &[Number::count(t)])
    }

    fn read(fields: &Fields, field: &Field, first: usize) -> Posed<Self> {
        let scope = fields.scope.with(&[Self::counter()]);
        let schedule = Self(fields.read(field, |text| text.without_label().formula(&scope))?);
        if schedule.at(first).is_finite() {
            return Ok(schedule);
        }
        let error = ProblemError::new(field.name, format!("{} has no finite value at t = {first}", schedule.0));
        Err(if schedule.varies() {
            error.help(format!("set first to {}, to count from there", first + 1))
        } else {
            error
        })
    }
}

impl From<Number> for Schedule {
    fn from(number: Number) -> Self {
        Self(number.into())
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Backtracking {
    pub shrink: Number,
    pub armijo: Number,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Plan {
    pub method: Method,
    pub start: Vec<Number>,
    pub rate: Schedule,
    pub beta: Schedule,
    pub first: usize,
    pub backtracking: Option<Backtracking>,
    /// The most steps to take.
    pub steps: usize,
    pub tol: Option<Number>,
    pub step_tol: Option<Number>,
}

impl Plan {
    /// So many steps at rate 1, with no momentum, search or tolerance.
    pub fn plain(method: Method, start: Vec<Number>, steps: usize) -> Self {
        let (rate, beta) = (Number::ONE.into(), Number::ZERO.into());
        Self { method, start, rate, beta, first: 0, backtracking: None, steps, tol: None, step_tol: None }
    }

    /// Reads the method's fields. With no tolerance, `steps` must be given unless there are `usual_steps`.
    pub fn read(method: Method, fields: &Fields, start: Vec<Number>, usual_steps: Option<usize>) -> Posed<Self> {
        let first = fields.count(&FIRST)?;
        let schedule = |name, otherwise: Number| {
            method.field(name).map_or(Ok(otherwise.into()), |field| Schedule::read(fields, field, first))
        };
        let (rate, beta) = (schedule(RATE.name, Number::ONE)?, schedule(BETA.name, Number::ZERO)?);
        if rate.at(first).is_negative() || !rate.varies() && !rate.at(first).is_positive() {
            let error = ProblemError::new(RATE.name, format!("rate must be positive, and {} is not", rate.at(first)));
            return Err(error.help("the rule already has the minus sign; to climb f, descend −f"));
        }
        let tolerance =
            |field| fields.optional(field, |fields, field| fields.number_that(field, "0 or more", |tol| tol >= 0.0));
        let (tol, step_tol) = (tolerance(&TOL)?, tolerance(&STEP_TOL)?);
        let steps = match tol.or(step_tol).map(|_| DEFAULT_CAP).or(usual_steps) {
            Some(steps) if !fields.has(&STEPS) => steps,
            None if !fields.has(&STEPS) => {
                let error = ProblemError::new(STEPS.name, "steps is missing, so the run would never stop");
                return Err(error.help("give steps, such as 2, or a tolerance: tol or step-tol"));
            }
            _ => fields.count(&STEPS)?,
        };
        Ok(Self {
            method,
            start,
            rate,
            beta,
            first,
            backtracking: Backtracking::read(method, fields)?,
            steps,
            tol,
            step_tol,
        })
    }

    /// Whether it stops by a tolerance, and so must also notice that it never will.
    pub fn has_tolerance(&self) -> bool {
        self.tol.or(self.step_tol).is_some()
    }

    pub fn has_schedule(&self) -> bool {
        self.rate.varies() || self.beta.varies()
    }

    /// Whether each step has its own rate to work out.
    pub fn finds_rate(&self) -> bool {
        self.rate.varies() || self.backtracking.is_some() || self.method == Method::ExactSearch
    }
}

impl Backtracking {
    /// Nearer to 1, a search would take all but for ever.
    const GENTLEST_SHRINK: f64 = 0.999;

    fn read(method: Method, fields: &Fields) -> Posed<Option<Self>> {
        let Some(field) = method.field(SHRINK.name) else { return Ok(None) };
        if method != Method::Backtracking && !fields.has(field) {
            let unused =
                ProblemError::new(ARMIJO.name, "armijo has no effect without a search").help("give shrink too");
            return if fields.has(&ARMIJO) { Err(unused) } else { Ok(None) };
        }
        let rule = format!("above 0 and at most {}", Self::GENTLEST_SHRINK);
        let shrink = fields.number_that(field, &rule, |shrink| shrink > 0.0 && shrink <= Self::GENTLEST_SHRINK)?;
        let armijo = fields.number_that(&ARMIJO, "at least 0 and below 1", |armijo| (0.0..1.0).contains(&armijo))?;
        Ok(Some(Self { shrink, armijo }))
    }
}
