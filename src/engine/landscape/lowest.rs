//! The lowest minimum: of all the places that are local minima, smooth or not, the one where f is least.

use std::fmt;

use super::corners::Corners;
use super::region::{Region, grid};
use super::{Landscape, Point, VARIABLE_LIMIT, global, local};
use crate::maths::{Function, Interval, Number, Scalar, point_text};

#[derive(Clone, Debug)]
pub struct Lowest {
    pub at: Point,
    pub value: Number,
    /// It is proved that f is nowhere lower.
    pub is_global: bool,
}

/// What stands in the way of knowing the lowest minimum.
#[derive(Clone, Debug)]
pub enum Doubt {
    Incomplete,
    Crease,
    Curve(Point),
    Point(Point),
}

impl fmt::Display for Doubt {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Incomplete => write!(f, "the search could not prove that it found every critical point"),
            Self::Crease => write!(f, "f has corners that could not all be examined"),
            Self::Curve(at) => write!(f, "f is flat along a whole curve through {}", point_text(at)),
            Self::Point(at) => {
                write!(f, "the second-derivative test is silent at {}, and no other proof settles it", point_text(at))
            }
        }
    }
}

/// `on_curves` has a point of each curve of critical points. Along one curve, f does not change.
pub fn find(
    f: &Function,
    landscape: &Landscape,
    on_curves: &[Point],
    corners: &Corners,
) -> Result<Option<Lowest>, Doubt> {
    let on_curves = || landscape.on_curve.iter().chain(on_curves);
    let isolated = landscape.points.iter().map(|point| (&point.at, point.is_minimum));
    let isolated: Vec<_> =
        isolated.chain(landscape.corners.iter().map(|corner| (&corner.at, corner.is_minimum))).collect();
    let places: Vec<_> = isolated.iter().map(|(at, _)| *at).chain(on_curves()).chain(&corners.on_crease).collect();
    let lowest_of = |places: &[&Point], is_global| {
        let each = places.iter().map(|at| Lowest { at: (*at).clone(), value: f.value_at(at), is_global });
        each.reduce(|best, next| if (next.value - best.value).is_negative() { next } else { best })
    };
    let gap = match landscape.on_curve.first() {
        _ if !landscape.complete => Some(Doubt::Incomplete),
        _ if corners.has_more => Some(Doubt::Crease),
        // Other curves may cross the box unseen.
        Some(at) if landscape.searched.is_some() && !f.is_quadratic() => Some(Doubt::Curve(at.clone())),
        _ => None,
    };
    let is_proved = |lowest: &Lowest| global::is_proved(f, landscape, &places, gap.is_none(), lowest.value);
    if let Some(lowest) = lowest_of(&places, true).filter(is_proved) {
        return Ok(Some(lowest));
    }
    if let Some(doubt) = gap {
        return Err(doubt);
    }
    if f.is_quadratic() {
        // Any minimum would have been global.
        return Ok(None);
    }

    let minima = isolated.iter().filter(|(_, is_minimum)| *is_minimum == Some(true)).map(|(at, _)| *at);
    let valleys = on_curves().filter(|at| local::is_minimum(f, at, None) == Some(true));
    let lowest = lowest_of(&minima.chain(valleys).collect::<Vec<_>>(), false);
    let is_lower = |at: &Point| lowest.as_ref().is_none_or(|lowest| (f.value_at(at) - lowest.value).is_negative());
    if let Some((at, _)) = isolated.iter().find(|(at, is_minimum)| is_minimum.is_none() && is_lower(at)) {
        return Err(Doubt::Point((*at).clone()));
    }
    // One point of a curve says nothing of whether the others are minima.
    on_curves().find(|at| is_lower(at)).map_or(Ok(lowest), |at| Err(Doubt::Curve(at.clone())))
}

/// Whether f is nowhere below `value`, that of a local minimum, in `region` or everywhere.
pub fn is_global(f: &Function, landscape: &Landscape, region: Option<&[[Number; 2]]>, value: Number) -> Option<bool> {
    if let Some(lowest) = landscape.known_lowest().filter(|lowest| lowest.is_global || !lowest.value.same(value)) {
        return Some(lowest.value.same(value));
    }
    let mut range = f.tape().evaluator();
    let mut is_lower = |at: &Point| {
        range.first(&at.iter().copied().map(Interval::of).collect::<Vec<_>>()).high < Interval::of(value).low
    };
    if landscape.points.iter().map(|point| &point.at).chain(&scatter(f, region)).any(&mut is_lower) {
        return Some(false);
    }
    // On a closed interval, the lowest point is a local minimum or an end, and the ends have just been tried.
    let interval = Region::given(region.filter(|sides| sides.len() == 1)?).intervals();
    (landscape.known_lowest().is_some() && f.tape().evaluator().first(&interval).unbroken).then_some(true)
}

/// Points across the region, edges included, or at all distances from the origin.
fn scatter(f: &Function, region: Option<&[[Number; 2]]>) -> Vec<Point> {
    let across = |[low, high]: &[Number; 2]| (0..=8).map(|k| *low + (*high - *low) * Number::fraction(k, 8)).collect();
    let far_and_near = [0.0, 1e-3, -1e-3, 1.0, -1.0, 7.0, -7.0, 100.0, -100.0, 1e6, -1e6].map(Number::rounded).to_vec();
    match region {
        _ if f.dimension() > VARIABLE_LIMIT => Vec::new(),
        Some(sides) => grid(&sides.iter().map(across).collect::<Vec<_>>()),
        None => grid(&vec![far_and_near; f.dimension()]),
    }
}
