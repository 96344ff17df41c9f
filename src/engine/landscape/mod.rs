//! Finds every critical point of a formula. `docs/critical-points.md` explains the method.

mod boxes;
pub mod convexity;
mod corners;
mod curvature;
mod domain;
mod equations;
mod exact;
mod factors;
mod global;
mod lift;
mod local;
mod lowest;
mod newton;
mod quadratic;
mod region;
mod search;
mod series;

use std::fmt;

use num_traits::Zero;

pub use self::equations::{Roots, roots};
pub use self::lowest::{Doubt, Lowest};
use self::region::Region;
use super::Class;
use crate::maths::algebra::Solution;
use crate::maths::{Expr, Function, Number, TooLarge};

/// The most variables a formula may have, unless it is quadratic.
const VARIABLE_LIMIT: usize = 4;

/// A list is left incomplete at about this many points.
const POINT_LIMIT: usize = 2000;

type Point = Vec<Number>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    Full,
    /// Enough for the points that someone could find by hand.
    Glance,
}

impl Effort {
    /// Its share of a budget.
    fn of(self, work: usize) -> usize {
        if self == Self::Full { work } else { work / 30 }
    }
}

#[derive(Clone, Debug)]
pub struct CriticalPoint {
    /// Exact where rational.
    pub at: Point,
    pub value: Number,
    /// Ascending. Empty where f has no Hessian, as x^(4/3) has none at 0; the class is then inconclusive.
    pub eigenvalues: Vec<Number>,
    /// The verdict of the second-derivative test.
    pub class: Class,
    /// Whether it is a local minimum, if the test or another proof settles that.
    pub is_minimum: Option<bool>,
}

impl CriticalPoint {
    fn new(at: &Point, value: Number, eigenvalues: Vec<Number>, class: Class) -> Self {
        let is_silent = class == Class::Inconclusive && !eigenvalues.iter().any(|value| value.is_negative());
        let is_minimum = (!is_silent).then_some(class == Class::Minimum);
        Self { at: at.clone(), value, eigenvalues, class, is_minimum }
    }

    pub fn is_proved_minimum(&self) -> bool {
        self.is_minimum == Some(true)
    }
}

/// A point where f is defined but has no gradient.
#[derive(Clone, Debug)]
pub struct Corner {
    pub at: Point,
    /// Whether it is a local minimum, if a proof settles that.
    pub is_minimum: Option<bool>,
}

#[derive(Clone, Debug)]
pub struct Landscape {
    /// The isolated critical points, sorted by their coordinates.
    pub points: Vec<CriticalPoint>,
    /// Some critical points are not isolated.
    pub curve: bool,
    /// One or two of those, simple if possible.
    pub on_curve: Vec<Point>,
    /// It is proved that `searched` holds no critical point but `points` and those of the curve.
    pub complete: bool,
    /// A low and a high for each variable, or `None` for everywhere.
    pub searched: Option<Vec<[Number; 2]>>,
    pub corners: Vec<Corner>,
    /// The lowest local minimum in `searched`, or `None` if it is proved that there is no minimum.
    pub lowest: Result<Option<Lowest>, Doubt>,
}

impl Landscape {
    /// The lowest minimum, where it is known.
    pub fn known_lowest(&self) -> Option<&Lowest> {
        self.lowest.as_ref().ok()?.as_ref()
    }

    /// The least value that f takes anywhere, where that is proved.
    pub fn global_minimum(&self) -> Option<Number> {
        self.known_lowest().filter(|lowest| lowest.is_global).map(|lowest| lowest.value)
    }

    /// For each variable of `f`, whether these formulas repeat across its side of `searched`.
    pub fn repeats(&self, f: &Function, formulas: &[Expr]) -> Vec<bool> {
        let sides = self.searched.iter().flatten().zip(f.variables());
        sides.map(|([low, high], name)| formulas.iter().all(|own| region::repeats(own, name, *high - *low))).collect()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LandscapeError {
    TooManyVariables(usize),
    TooLarge(TooLarge),
    /// f is in pieces, and they could not all be settled.
    Pieces,
}

impl fmt::Display for LandscapeError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::TooManyVariables(count) => write!(
                f,
                "critical points can be found in at most {VARIABLE_LIMIT} variables unless f is quadratic, and this f has {count}"
            ),
            Self::TooLarge(error) => error.fmt(f),
            Self::Pieces => write!(
                f,
                "cannot tell the critical points of this f, which is in pieces: it may be flat over a whole stretch, so take each piece in turn"
            ),
        }
    }
}

impl From<TooLarge> for LandscapeError {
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
pub fn landscape(f: &Function, region: Option<&[[Number; 2]]>) -> Result<Landscape, LandscapeError> {
    landscape_with(Effort::Full, f, region)
}

/// What it finds is as sure with any effort. With less, it may find less.
pub fn landscape_with(
    effort: Effort,
    f: &Function,
    region: Option<&[[Number; 2]]>,
) -> Result<Landscape, LandscapeError> {
    if !f.is_quadratic() && f.dimension() > VARIABLE_LIMIT {
        return Err(LandscapeError::TooManyVariables(f.dimension()));
    }
    if f.expr().any(&Expr::rounds) {
        return Err(LandscapeError::Pieces);
    }
    f.hessian()?;
    let region = region.map(Region::given);
    let mut found = quadratic::solve(f, region.as_ref()).unwrap_or_else(|| {
        exact::solve(
            f.gradient(),
            f.variables(),
            region.as_ref(),
            &|at| domain::has_gradient(f, at),
            effort.of(exact::WORK),
        )
    });
    if !found.complete && f.dimension() <= VARIABLE_LIMIT {
        found = search::extend(f, found, effort)?;
    }
    if f.expr().is_piecewise() && (!found.complete || !found.on_curve.is_empty()) {
        return Err(LandscapeError::Pieces);
    }
    found.points.sort_by(|a, b| a.0.cmp(&b.0));
    let corners = corners::find(f, found.searched.as_ref());
    let points = found.points.iter().map(|(at, precise)| curvature::classify(f, at, precise.as_ref()));
    let mut landscape = Landscape {
        points: points.collect::<Result<_, _>>()?,
        curve: !found.on_curve.is_empty(),
        on_curve: samples(f, &found),
        complete: found.complete && !corners.any_looks_flat,
        searched: found.searched.map(|region| region.0),
        corners: Vec::new(),
        lowest: Ok(None),
    };
    let all: Vec<_> = found.points.iter().map(|(at, _)| at.clone()).collect();
    let known = (landscape.complete && !landscape.curve).then_some(all.as_slice());
    let corner = |at: &Point| Corner { at: at.clone(), is_minimum: local::is_minimum(f, at, known) };
    landscape.corners = corners.points.iter().map(corner).collect();
    for point in landscape.points.iter_mut().filter(|point| point.is_minimum.is_none()) {
        point.is_minimum = local::is_minimum(f, &point.at, known);
    }
    landscape.lowest = lowest::find(f, &landscape, &found.on_curve, &corners);
    if let Some(least) = landscape.global_minimum() {
        let lowest = landscape.points.iter_mut().filter(|point| point.value.same(least));
        lowest.for_each(|point| point.is_minimum = point.is_minimum.or(Some(true)));
    }
    Ok(landscape)
}

/// Whether a flat point is a local minimum, if a proof settles that.
pub fn is_minimum(f: &Function, at: &Point) -> Option<bool> {
    let by_test = curvature::classify(f, at, None).ok()?.is_minimum;
    by_test.or_else(|| local::is_minimum(f, at, None)).or_else(|| {
        let least = landscape(f, None).ok()?.global_minimum()?;
        least.same(f.value_at(at)).then_some(true)
    })
}

/// Whether f is nowhere lower than at this local minimum, in `region` or everywhere, if a proof settles that.
pub fn is_global_minimum(f: &Function, region: Option<&[[Number; 2]]>, at: &[Number]) -> Option<bool> {
    lowest::is_global(f, &landscape(f, region).ok()?, region, f.value_at(at))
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

fn floats(point: &Point) -> Vec<f64> {
    point.iter().map(|x| x.value()).collect()
}
