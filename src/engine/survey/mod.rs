//! Finds every critical point of a formula. `docs/critical-points.md` explains the method.

mod boxes;
mod curvature;
mod domain;
mod exact;
mod factors;
mod global;
mod lift;
mod newton;
mod quadratic;
mod region;
mod search;

use std::fmt;

use num_traits::Zero;

use self::region::Region;
use super::Class;
use crate::maths::algebra::Solution;
use crate::maths::{Function, Number, TooLarge};

/// The most variables a formula may have, unless it is quadratic.
const VARIABLE_LIMIT: usize = 4;

/// A list is left incomplete at about this many points.
const POINT_LIMIT: usize = 2000;

type Point = Vec<Number>;

#[derive(Clone, Debug)]
pub struct FlatPoint {
    /// Exact where rational.
    pub at: Point,
    pub value: Number,
    /// Ascending. Empty where f has no Hessian, as x^(4/3) has none at 0; the class is then inconclusive.
    pub eigenvalues: Vec<Number>,
    pub class: Class,
}

impl FlatPoint {
    /// By the second-derivative test or, where that is silent, by the values of `f` close by.
    pub fn is_minimum_of(&self, f: &Function) -> bool {
        self.class == Class::Minimum || self.class == Class::Inconclusive && f.is_lowest_near(&self.at)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Survey {
    /// The isolated critical points, sorted by their coordinates.
    pub points: Vec<FlatPoint>,
    /// Some critical points are not isolated.
    pub curve: bool,
    /// One or two of those, simple if possible.
    pub on_curve: Vec<Point>,
    /// It is proved that `searched` holds no critical point but `points` and those of the curve.
    pub complete: bool,
    /// A low and a high for each variable, or `None` for everywhere.
    pub searched: Option<Vec<[Number; 2]>>,
    /// It is proved that f is nowhere lower than at the lowest minimum among `points`.
    pub least_is_global: bool,
    /// Some points where f is defined but has no gradient.
    pub corners: Vec<Point>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SurveyError {
    TooManyVariables(usize),
    TooLarge(TooLarge),
}

impl fmt::Display for SurveyError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::TooManyVariables(count) => write!(
                f,
                "critical points can be found in at most {VARIABLE_LIMIT} variables unless f is quadratic, and this f has {count}"
            ),
            Self::TooLarge(error) => error.fmt(f),
        }
    }
}

impl From<TooLarge> for SurveyError {
    fn from(error: TooLarge) -> Self {
        Self::TooLarge(error)
    }
}

/// What one method found.
#[derive(Default)]
struct Findings {
    /// Each isolated point, with its coordinates to many more digits where algebra gave them.
    points: Vec<(Point, Option<Solution>)>,
    on_curve: Vec<Point>,
    /// Places that are probably critical points, or very near them.
    guesses: Vec<Point>,
    complete: bool,
    searched: Option<Region>,
}

/// The critical points of `f` everywhere, or in `region`: a low and a high for each variable, both included.
pub fn survey(f: &Function, region: Option<&[[Number; 2]]>) -> Result<Survey, SurveyError> {
    if !f.is_quadratic() && f.dimension() > VARIABLE_LIMIT {
        return Err(SurveyError::TooManyVariables(f.dimension()));
    }
    f.hessian()?;
    let region = region.map(Region::given);
    let mut found = quadratic::solve(f, region.as_ref()).unwrap_or_else(|| {
        exact::solve(f.gradient(), f.variables(), region.as_ref(), &|at| domain::has_gradient(f, at), exact::WORK)
    });
    if !found.complete && f.dimension() <= VARIABLE_LIMIT {
        found = search::extend(f, found)?;
    }
    found.points.sort_by(|a, b| a.0.cmp(&b.0));
    let (corners, any_looks_flat) = domain::corners(f, found.searched.as_ref());
    let points = found.points.iter().map(|(at, precise)| curvature::classify(f, at, precise.as_ref()));
    let mut survey = Survey {
        points: points.collect::<Result<_, _>>()?,
        curve: !found.on_curve.is_empty(),
        on_curve: samples(f, &found),
        complete: found.complete && !any_looks_flat,
        searched: found.searched.map(|region| region.0),
        least_is_global: false,
        corners,
    };
    survey.least_is_global = global::is_proved(f, &survey);
    Ok(survey)
}

/// Two points of the curve. Once the isolated points are all known, any other flat point will do, so try simple ones.
fn samples(f: &Function, found: &Findings) -> Vec<Point> {
    let mut samples = Vec::new();
    if found.complete && !found.on_curve.is_empty() && f.dimension() <= VARIABLE_LIMIT {
        samples = region::grid(&vec![[0, 1, -1, 2].map(Number::integer).to_vec(); f.dimension()]);
        samples.sort_by_key(|at| at.iter().map(|x| x.abs()).sum::<Number>());
    }
    let is_on_curve = |at: &Point| {
        f.gradient_at(at).iter().all(|slope| slope.is_zero() && slope.error() < 1e-12)
            && found.searched.as_ref().is_none_or(|region| region.holds(at))
            && !found.points.iter().any(|(point, _)| is_same(point, at))
            && domain::has_gradient(f, at)
    };
    let mut witnesses = found.on_curve.clone();
    witnesses.sort_by_key(|at| at.iter().filter(|x| x.exact().is_none()).count());
    let mut chosen: Vec<Point> = Vec::new();
    for at in samples.into_iter().filter(is_on_curve).chain(witnesses) {
        if !chosen.iter().any(|old| distance(old, &at) < 1e-6) {
            chosen.push(at);
        }
        if chosen.len() == 2 {
            break;
        }
    }
    chosen
}

fn is_same(a: &[Number], b: &[Number]) -> bool {
    a.iter().zip(b).all(|(a, b)| a.same(*b))
}

/// The largest difference in any coordinate.
fn distance(a: &[Number], b: &[Number]) -> f64 {
    a.iter().zip(b).map(|(a, b)| (a.value() - b.value()).abs()).fold(0.0, f64::max)
}
