//! How much of a function to show around one point, for a picture of how it behaves there.

use super::Extent;
use super::scale::bounds;
use crate::maths::Function;

/// Samples in each quarter of a window.
const QUARTER: usize = 16;
/// A window whose edges rise this many times more than its middle does would flatten the middle.
const STEEPEST: f64 = 1.8;
const MOST_TURNS: usize = 3;

/// The widest range centred on `centre` along one variable in which f is defined, and neither soars nor ripples.
pub(super) fn window(f: &Function, centre: &[f64], axis: usize) -> Extent {
    let (mut value, mut point) = (f.tape().evaluator::<f64>(), centre.to_vec());
    let mut steepness = |extent: Extent| {
        let sample = |i: usize| {
            point[axis] = extent.at(i as f64 / (4 * QUARTER) as f64);
            value.first(&point)
        };
        steepness(&(0..=4 * QUARTER).map(sample).collect::<Vec<_>>())
    };
    // A curve needs room for a whole wave. A map is about the ground close by.
    let widest = if f.dimension() == 1 { 6.0 } else { 3.0 } * centre[axis].abs().max(1.0);
    let windows = (0..100).rev().map(|rung| Extent::around(centre[axis], widest * 0.9_f64.powi(rung)));
    // A power such as x⁴ is as steep at every size, and that is no reason to stop.
    let limit = steepness(Extent::around(centre[axis], widest / 500.0)).map_or(0.0, |own| 1.5 * own).max(STEEPEST);
    let tame = |window: &Extent| steepness(*window).is_some_and(|steepness| steepness <= limit);
    windows.take_while(tame).last().unwrap_or(Extent::around(centre[axis], widest / 3.0))
}

/// How the rise over an outer quarter compares with that over the middle half. There is none over gaps or ripples.
fn steepness(heights: &[f64]) -> Option<f64> {
    let rise = |part: &[f64]| bounds(part.iter().copied()).map_or(0.0, |(low, high)| high - low);
    // Rounding error is neither a rise nor a turn.
    let noise = 1e-12 * heights[2 * QUARTER].abs().max(1e-100);
    let turns = heights.array_windows().filter(|[a, b, c]| (b - a) * (b - c) > noise * noise).count();
    let outer = rise(&heights[..=QUARTER]).max(rise(&heights[3 * QUARTER..]));
    let is_smooth = turns <= MOST_TURNS && heights.iter().all(|height| height.is_finite());
    is_smooth.then(|| outer / rise(&heights[QUARTER..=3 * QUARTER]).max(noise))
}
