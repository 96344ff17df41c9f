//! The graph of a function of one variable.

use super::scale::bounds;
use super::viewport::{CELL_ASPECT, Spot, distance};
use super::{Canvas, Extent, Ink, Stroke, Viewport};
use crate::maths::{Evaluator, Tape};

const HEIGHT_SAMPLES: usize = 240;
/// Halvings of a gap, after which a rise that has not shrunk is a pole or a jump.
const HALVINGS: usize = 24;
/// Two lines within this many cell widths of each other look like one thick one.
const HUGGING: f64 = 1.3;

/// The heights to show over `across`. They hold the `story`, the hills and the valleys, but not a pole or a high wall.
pub(super) fn heights(tape: &Tape, across: Extent, story: impl Iterator<Item = f64>) -> Extent {
    let mut f = tape.evaluator::<f64>();
    let sample = |i: usize| f.first(&[across.at((i as f64 + 0.5) / HEIGHT_SAMPLES as f64)]);
    let samples: Vec<_> = (0..HEIGHT_SAMPLES).map(sample).collect();
    let mut sorted: Vec<_> = samples.iter().copied().filter(|y| y.is_finite()).collect();
    sorted.sort_by(f64::total_cmp);
    let (Some(&least), Some(&most)) = (sorted.first(), sorted.last()) else { return Extent::new(-1.0, 1.0) };

    let (lower, upper) = (sorted[sorted.len() / 10], sorted[sorted.len() * 9 / 10]);
    let bulk = if upper > lower { 1.5 * (upper - lower) } else { f64::INFINITY };
    let (mut low, mut high) = (least.max(lower - bulk), most.min(upper + bulk));

    // A smooth turn is much flatter at its tip than just beside it. A pole is steepest there.
    let is_turn = |y: &&[f64]| {
        let drop = |side: usize| (y[2] - y[side]).abs();
        (y[2] - y[1]) * (y[2] - y[3]) > 0.0 && drop(0) + drop(4) > 1.9 * (drop(1) + drop(3))
    };
    let turns: Vec<_> = samples.windows(5).filter(is_turn).map(|y| y[2]).collect();
    // High walls would flatten the hills between several valleys, but they are the shape of a single one.
    let has_hills = turns.len() > 1;
    let wall = if has_hills { 0.7 } else { 1.8 };
    let told = story.filter(|x| across.contains(*x)).map(|x| f.first(&[x]));
    if let Some((bottom, top)) = bounds(turns.into_iter().chain(told)) {
        let room = if top - bottom > 0.01 * (high - low) { wall * (top - bottom) } else { f64::INFINITY };
        // With no hills to flatten, points that are close together are no reason to cut the curve short.
        let room = if has_hills { room } else { room.max(0.4 * (high - low)) };
        (low, high) = (low.max(bottom - room).min(bottom), high.min(top + room).max(top));
    }
    Extent::new(low, high).padded(0.07)
}

/// How far the graph is from a straight line, in cell widths, above or below a spot on that line.
pub(super) fn gap(view: Viewport, f: &mut Evaluator<f64>, spot: Spot, run: [f64; 2]) -> f64 {
    let graph = view.spot(sample(f, view.point(spot)[0]));
    graph.map_or(f64::INFINITY, |graph| {
        (graph[1] - spot[1]).abs() * CELL_ASPECT * run[0].abs() / distance([0.0; 2], run)
    })
}

/// Draws a jump between two points of the graph. One that would only thicken the graph colours it instead.
pub(super) fn jump(canvas: &mut Canvas, f: &mut Evaluator<f64>, [from, to]: [Spot; 2], stroke: Stroke, ink: Ink) {
    let (view, run) = (canvas.view, [to[0] - from[0], to[1] - from[1]]);
    let along = |share: f64| [from[0] + share * run[0], from[1] + share * run[1]];
    let is_long = run[0].abs() > 0.5 && view.holds(from) && view.holds(to);
    if is_long && (1..8).all(|eighth| gap(view, f, along(f64::from(eighth) / 8.0), run) < HUGGING) {
        let count = (run[0].abs() * 4.0).ceil() as u32;
        let xs = (0..=count).map(|i| view.point(along(f64::from(i) / f64::from(count)))[0]);
        canvas.line(xs.map(|x| sample(f, x)), stroke, ink);
    } else {
        canvas.segment(from, to, stroke, ink);
    }
}

/// Draws the graph, broken at poles and jumps and where it is undefined.
pub(super) fn draw(canvas: &mut Canvas, tape: &Tape, stroke: Stroke, ink: Ink) {
    canvas.line(graph(canvas.view, tape, 4), stroke, ink);
}

/// The graph at so many points to a cell, with an undefined one at each break.
pub(super) fn graph(view: Viewport, tape: &Tape, fineness: u16) -> Vec<[f64; 2]> {
    let mut f = tape.evaluator::<f64>();
    let count = usize::from(view.area.width) * usize::from(fineness);
    let small_rise = view.y.length() / view.size()[1] / f64::from(fineness);
    let mut points: Vec<[f64; 2]> = Vec::with_capacity(count + 1);
    for i in 0..=count {
        let x = view.x.at(i as f64 / count as f64);
        let point = sample(&mut f, x);
        if let Some((before, after)) = points.last().and_then(|last| break_between(&mut f, *last, point, small_rise)) {
            points.extend([before, [f64::NAN; 2], after]);
        }
        points.push(point);
    }
    points
}

fn sample(f: &mut Evaluator<f64>, x: f64) -> [f64; 2] {
    let y = f.first(&[x]);
    [x, if y.is_finite() { y } else { f64::NAN }]
}

/// The points on either side of a break, if there is one between `a` and `b`.
fn break_between(
    f: &mut Evaluator<f64>,
    mut a: [f64; 2],
    mut b: [f64; 2],
    small_rise: f64,
) -> Option<([f64; 2], [f64; 2])> {
    let rise = |a: [f64; 2], b: [f64; 2]| match (a[1].is_nan(), b[1].is_nan()) {
        (true, true) => 0.0,
        (false, false) => (a[1] - b[1]).abs(),
        _ => f64::INFINITY,
    };
    for _ in 0..HALVINGS {
        if rise(a, b) <= small_rise {
            return None;
        }
        let middle = sample(f, a[0].midpoint(b[0]));
        if rise(a, middle) > rise(middle, b) { b = middle } else { a = middle }
    }
    Some((a, b))
}
