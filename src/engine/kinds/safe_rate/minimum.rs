//! The minimum at which the rates are judged.

use num_traits::Zero;

use super::curvature::Curvature;
use crate::engine::field::{AT, F};
use crate::engine::landscape::{is_minimum, landscape};
use crate::engine::{Fields, ProblemError, ProblemResult, calculus};
use crate::maths::{Function, Number, point_text, tuple};

/// The only minimum of f, or any point of a quadratic's valley.
pub(super) fn only_minimum(f: &Function) -> ProblemResult<Vec<Number>> {
    let landscape =
        landscape(f, None).map_err(|error| ProblemError::new(AT.name, error).help("give the minimum as at"))?;
    let isolated = landscape.points.iter().filter(|point| point.is_proved_minimum()).map(|point| &point.at);
    let valley = landscape.on_curve.iter().filter(|at| is_minimum(f, at) == Some(true));
    let minima: Vec<_> = isolated.chain(valley.take(if f.is_quadratic() { 1 } else { 2 })).collect();
    let cannot_tell = |reason: String| {
        ProblemError::new(F.name, format!("cannot tell whether f has a minimum: {reason}")).help("give one as at")
    };
    Err(match (minima.as_slice(), &landscape.lowest) {
        // One point of a curved valley does not speak for the rest.
        ([only], _) if f.is_quadratic() || !landscape.on_curve.contains(only) => return Ok((*only).clone()),
        ([first, ..], _) => ProblemError::new(AT.name, "f has more than one minimum, and each has its own safe rates")
            .help(format!("say which with at, such as {}", point_text(first))),
        ([], Err(doubt)) => cannot_tell(doubt.to_string()),
        ([], Ok(Some(lowest))) => {
            ProblemError::new(F.name, format!("f has no curvature at its minimum, {}", point_text(&lowest.at)))
        }
        ([], Ok(None)) if landscape.repeats(f, f.gradient()).contains(&false) => {
            cannot_tell("there is none near the origin, and the search reached no further".into())
        }
        ([], Ok(None)) => ProblemError::new(F.name, "f has no minimum, so no rate is safe"),
    })
}

/// The minimum that `at` gives, exactly or rounded.
fn given_minimum(f: &Function, at: Vec<Number>) -> ProblemResult<Vec<Number>> {
    let (slope, place) = (f.gradient_at(&at), point_text(&at));
    let refusal = |message: String| Err(ProblemError::new(AT.name, message));
    if !slope.iter().all(Number::is_zero) {
        let rounds_to = |(own, given): (&Number, &Number)| {
            given.places().is_some_and(|places| own.to_places(places.max(2)).same(*given)) || own.same(*given)
        };
        let points = landscape(f, None).map(|landscape| landscape.points).unwrap_or_default();
        return match points.into_iter().find(|point| point.at.iter().zip(&at).all(rounds_to)) {
            Some(point) if point.is_proved_minimum() => Ok(point.at),
            _ => refusal(format!("{place} is not a minimum: the slope there is {}, not zero", tuple(&slope))),
        };
    }
    match is_minimum(f, &at) {
        Some(true) => Ok(at),
        Some(false) => refusal(format!("f falls away from {place}, so there is no minimum for a rate to settle in")),
        None => refusal(format!("cannot tell whether {place} is a minimum: it is flat, but the test is silent there")),
    }
}

/// The point to judge the curvature at: `at`, or the only minimum.
pub(super) fn minimum(f: &Function, fields: &Fields) -> ProblemResult<Vec<Number>> {
    let point = match fields.optional(&AT, |fields, at| fields.smooth_point_of(at, f))? {
        Some(at) if !f.is_quadratic() => given_minimum(f, at)?,
        _ => only_minimum(f)?,
    };
    if f.hessian()?.iter().any(|entry| f.jumps_at(entry, &point)) {
        return Err(ProblemError::new(F.name, format!("f has no second derivative at {}", point_text(&point))));
    }
    let eigenvalues = calculus::eigenvalues_of(&f.hessian_at(&point)?)?;
    let message = match Curvature::of(&eigenvalues) {
        Some(_) => return Ok(point),
        None if eigenvalues.iter().all(Number::is_zero) => "f has no curvature at this minimum to set a limit by",
        None => "f curves downward here, so it has no minimum for a rate to settle in",
    };
    Err(ProblemError::new(if fields.has(&AT) { AT.name } else { F.name }, message))
}
