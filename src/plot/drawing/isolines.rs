//! Level lines through a grid of heights, by marching squares.

use std::collections::BTreeMap;

use crate::plot::contour::Grid;

/// The side of a square that leaves this dot to the right (0) or downwards (1).
type Side = (usize, usize, usize);

/// Each line at `level`, in dots from the grid's top left corner. `is_true` vets a crossing, since a pole looks like one.
pub fn isolines(grid: &Grid, level: f64, mut is_true: impl FnMut([f64; 2], f64) -> bool) -> Vec<Vec<[f64; 2]>> {
    let ends = |(x, y, axis): Side| (grid.at(x, y), grid.at(x + 1 - axis, y + axis));
    let crossing = |side @ (x, y, axis): Side| {
        let ((from, to), mut dot) = (ends(side), [x as f64 + 0.5, y as f64 + 0.5]);
        dot[axis] += (level - from) / (to - from);
        dot
    };
    let mut is_crossed = |side: &Side| {
        let (from, to) = ends(*side);
        (from < level) != (to < level) && (to - from).is_finite() && is_true(crossing(*side), (to - from).abs())
    };
    let mut neighbours: BTreeMap<Side, Vec<Side>> = BTreeMap::new();
    for (x, y) in (1..grid.height).flat_map(|y| (1..grid.width).map(move |x| (x - 1, y - 1))) {
        let is_below = |(right, down): (usize, usize)| grid.at(x + right, y + down) < level;
        if [(1, 0), (0, 1), (1, 1)].into_iter().all(|corner| is_below(corner) == is_below((0, 0))) {
            continue;
        }
        let sides: Vec<_> =
            [(x, y, 0), (x + 1, y, 1), (x, y + 1, 0), (x, y, 1)].into_iter().filter(&mut is_crossed).collect();
        for &[a, b] in sides.as_chunks().0 {
            neighbours.entry(a).or_default().push(b);
            neighbours.entry(b).or_default().push(a);
        }
    }
    let mut lines = Vec::new();
    // Open lines are followed from an end. What is left after them is rings.
    while let Some(start) =
        neighbours.iter().find(|(_, next)| next.len() == 1).or(neighbours.first_key_value()).map(|(side, _)| *side)
    {
        let (mut line, mut here, mut before) = (vec![crossing(start)], start, None);
        while let Some(next) =
            neighbours.remove(&here).and_then(|sides| sides.into_iter().find(|side| Some(*side) != before))
        {
            line.push(crossing(next));
            (before, here) = (Some(here), next);
        }
        lines.push(line);
    }
    lines
}
