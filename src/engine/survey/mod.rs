//! Finds every critical point of a formula.

mod quadratic;

use std::fmt;

use super::Class;
use crate::maths::{Function, Number, TooLarge, matrix};

/// The most variables a formula may have, unless it is quadratic.
const VARIABLE_LIMIT: usize = 4;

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

/// The critical points of `f` in `region`, edges included, or everywhere.
pub fn survey(f: &Function, region: Option<&[[Number; 2]]>) -> Result<Survey, SurveyError> {
    let mut survey = Survey { searched: region.map(<[_]>::to_vec), ..Survey::default() };
    if !f.is_quadratic() && f.dimension() > VARIABLE_LIMIT {
        return Err(SurveyError::TooManyVariables(f.dimension()));
    }
    for at in quadratic::newton(f)? {
        let eigenvalues = matrix::eigenvalues(&f.hessian_at(&at)?).unwrap_or_default();
        survey.points.push(FlatPoint { value: f.value_at(&at), class: Class::of(&eigenvalues), eigenvalues, at });
    }
    survey.complete = f.is_quadratic() && !survey.points.is_empty();
    survey.least_is_global = survey.complete && survey.points[0].class == Class::Minimum;
    Ok(survey)
}
