//! Chooses the part of a function to show, so that the story is in view.

use super::scale::bounds;
use super::trail::thinned;
use super::{Extent, close_up, marks};
use crate::engine::figure::{Figure, Mark, Position};
use crate::maths::Function;

/// A valley further off than this many times the problem's own scale is not part of the story.
const HORIZON: f64 = 20.0;
const SEARCH_ROUNDS: usize = 400;
/// The room for arrows on each side of a point on a map, as a share of the frame.
const ARROW_ROOM: f64 = 0.38;

/// A range for each variable. It depends on which points there are and not on which of them are drawn yet.
pub fn frame(figure: &Figure) -> Vec<Extent> {
    let n = figure.f.dimension();
    if let Some(ranges) = figure.frame.as_ref().filter(|ranges| ranges.len() == n) {
        return ranges.iter().map(|range| Extent::from(range).padded(1.1 * Extent::TRIM)).collect();
    }
    let sequences = || figure.paths.iter().map(|path| &*path.points).chain([&*figure.keep_in_view]);
    let visited = sequences().flat_map(|points| thinned(points.len()).map(|step| &points[step]));
    let shown = visited.chain(figure.marks.iter().filter_map(Mark::position));
    let shown: Vec<_> = shown.filter(|point| is_sound(point, n)).collect();
    if let Some(centre) = figure.centre.as_ref().filter(|point| is_sound(point, n)) {
        return close_up(figure, centre, &shown);
    }
    let start = shown.first().map_or_else(|| somewhere_defined(&figure.f), |point| (*point).clone());
    let scale = start.iter().fold(1.0_f64, |size, x| size.max(x.abs()));
    let points = worth_showing(figure, &shown, &start, scale);
    if figure.paths.is_empty() {
        with_room_for_arrows(figure, enclose(&points, n, scale, 0.4))
    } else {
        enclose(&points, n, scale, 0.14)
    }
}

fn is_sound(point: &[f64], n: usize) -> bool {
    point.len() == n && point.iter().all(|x| x.abs() < 1e150)
}

fn close_up(figure: &Figure, centre: &Position, shown: &[&Position]) -> Vec<Extent> {
    let side = |axis: usize| {
        let window = close_up::window(&figure.f, centre, axis);
        let beyond = shown.iter().map(|point| point[axis] + 0.2 * (point[axis] - centre[axis]));
        Extent::of(beyond.chain([window.low(), window.high()]))
    };
    (0..centre.len()).map(side).collect()
}

/// The starts, the marked points and the valley. Other points join them only if they are near, so a diverging run
/// leaves the frame.
fn worth_showing(figure: &Figure, others: &[&Position], start: &Position, scale: f64) -> Vec<Position> {
    let n = start.len();
    let starts = figure.paths.iter().filter_map(|path| path.points.first());
    let fixed = figure.marks.iter().filter(|mark| matches!(mark, Mark::Point { .. } | Mark::Critical { .. }));
    let core = starts.chain(fixed.filter_map(Mark::position));
    let mut core: Vec<Position> = core.filter(|point| is_sound(point, n)).cloned().collect();
    let first_move = others.iter().map(|point| apart(point, start)).find(|length| *length > 0.0).unwrap_or(0.0);

    let mut value = figure.f.tape().evaluator::<f64>();
    let mut gradient = figure.f.gradient_tape().evaluator::<f64>();
    let horizon = HORIZON * scale.max(first_move.min(HORIZON * scale));
    let valley = settle(start, scale, horizon, |x| value.first(x));
    let has_valley = valley.is_some();
    if has_valley {
        let near = others.iter().filter(|point| apart(point, start) <= horizon);
        let heights = near.map(|point| (value.first(point), *point)).filter(|(height, _)| height.is_finite());
        core.extend(heights.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, point)| point.clone()));
    }
    if let Some(flat) = valley.or_else(|| settle(start, scale, horizon, |x| gradient.all(x).map(|g| g * g).sum())) {
        // Some of the far side too, or a valley would look like a slope.
        let beyond = if n == 1 { 0.5 } else { 0.25 };
        let far: Position = flat.iter().zip(start).map(|(flat, start)| flat + beyond * (flat - start)).collect();
        core.push(if value.first(&far).is_nan() { flat } else { far });
    }
    core.push(start.clone());

    let spread = core.iter().map(|point| apart(point, start)).fold(0.0, f64::max);
    let size = if spread > 1e-6 * scale { spread } else { scale.max(first_move) };
    let reach = size * if figure.paths.len() > 1 || n > 1 && !has_valley { 2.0 } else { 4.0 };
    // It is worth going further to show the whole story, but not to show a little more of a runaway.
    let is_whole = others.iter().all(|point| apart(point, start) <= 2.0 * reach);
    core.extend(others.iter().copied().filter(|point| is_whole || apart(point, start) <= reach).cloned());
    if n == 2 && figure.paths.len() == 1 {
        // The gradient's arrow at the start points away from all the rest.
        let uphill: Vec<_> = gradient.all(start).collect();
        let stretch = 0.15 * size / apart(&uphill, &[0.0; 2]);
        core.push(start.iter().zip(&uphill).map(|(x, slope)| x + stretch * slope).collect());
    }
    core
}

fn with_room_for_arrows(figure: &Figure, sides: Vec<Extent>) -> Vec<Extent> {
    let anchor = figure.marks.iter().filter_map(marks::anchor).find(|point| is_sound(point, 2));
    let (Some(anchor), [x, y]) = (anchor, &sides[..]) else { return sides };
    let room = ARROW_ROOM * x.length().max(y.length());
    sides.iter().zip(anchor).map(|(side, at)| Extent::of([side.low(), side.high(), at - room, at + room])).collect()
}

fn enclose(points: &[Position], n: usize, scale: f64, margin: f64) -> Vec<Extent> {
    let sides: Vec<_> = (0..n).map(|axis| bounds(points.iter().map(|point| point[axis])).unwrap_or_default()).collect();
    let longest = sides.iter().map(|(low, high)| high - low).fold(0.0, f64::max);
    let least = if longest > 1e-6 * scale { longest / 4.0 } else { 2.5 * scale };
    sides
        .iter()
        .map(|(low, high)| Extent::around(low.midpoint(*high), (high - low).max(least)).padded(margin))
        .collect()
}

fn apart(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| (a - b).abs()).fold(0.0, f64::max)
}

fn somewhere_defined(f: &Function) -> Position {
    let mut value = f.tape().evaluator::<f64>();
    let tries = [0.0, 1.0, -1.0, 10.0, -10.0, 100.0].map(|x| vec![x; f.dimension()]);
    tries.iter().find(|point| value.first(point).is_finite()).unwrap_or(&tries[0]).clone()
}

/// Feels its way to a low point of `height` along the axes, with no rate to get wrong. None is found past `horizon`.
fn settle(start: &[f64], scale: f64, horizon: f64, mut height: impl FnMut(&[f64]) -> f64) -> Option<Position> {
    let (mut at, mut lowest) = (start.to_vec(), height(start));
    let mut strides = vec![scale / 100.0; start.len()];
    for _ in 0..SEARCH_ROUNDS {
        for (axis, stride) in strides.iter_mut().enumerate() {
            let before = at[axis];
            at[axis] += *stride;
            let here = height(&at);
            if here < lowest {
                (lowest, *stride) = (here, *stride * 1.5);
            } else {
                (at[axis], *stride) = (before, *stride * -0.6);
            }
        }
        if apart(&at, start) > horizon {
            return None;
        }
    }
    lowest.is_finite().then_some(at)
}
