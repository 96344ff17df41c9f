//! What a figure points out: tangents, arrows, model curves, flat points and the learner's miss.

use std::slice;

use super::viewport::{Spot, distance};
use super::{Canvas, Ink, Key, Palette, Stroke, curve, level};
use crate::engine::Class;
use crate::engine::figure::{Mark, Position};
use crate::maths::{Function, Tape};

/// In a narrower plot, naming the tangent would crowd out the iterates' names.
pub(super) const ROOM_FOR_NAMES: u16 = 40;
/// A tangent goes on until it is this many cell widths clear of the curve.
const TANGENT_CLEARANCE: f64 = 4.0;
/// The gradient's arrow is the longer, so that a direction along it still shows.
const GRADIENT_REACH: f64 = 1.35;

/// Where a position is drawn: on the curve in one variable, on the map in two.
pub(super) fn place(f: &Function, at: &[f64]) -> [f64; 2] {
    match (at, f.dimension()) {
        ([x], 1) => [*x, f.tape().evaluator().first(at)],
        ([x, y], 2) => [*x, *y],
        _ => [f64::NAN; 2],
    }
}

/// The glyph of a flat point, and what it means.
pub fn class_key(class: Option<Class>, lowest: bool, palette: Palette) -> (char, &'static str) {
    let (unicode, ascii, meaning) = match class {
        _ if lowest => ('★', '*', "lowest"),
        Some(Class::Minimum) => ('▼', 'v', "minimum"),
        Some(Class::Maximum) => ('▲', '^', "maximum"),
        Some(Class::Saddle) => ('×', 'x', "saddle"),
        Some(Class::Inconclusive) => ('◇', '?', "inconclusive"),
        Some(Class::NotCritical) | None => ('○', 'O', ""),
    };
    (palette.charset.pick(unicode, ascii), meaning)
}

/// The legend's entry for a mark that does not explain itself.
pub(super) fn key(mark: &Mark, f: &Function, palette: Palette) -> Option<Key> {
    let key = match mark {
        Mark::Critical { class, lowest, .. } => {
            let (glyph, meaning) = class_key(*class, *lowest, palette);
            Key::new(glyph, meaning, Ink::Text)
        }
        Mark::Model { label, .. } if f.dimension() == 1 => {
            Key::new(palette.charset.pick("╌╌", ".."), label, Ink::Model)
        }
        _ => return None,
    };
    (!key.label.is_empty()).then_some(key)
}

/// The point of a mark that is about the slope there.
pub(super) fn anchor(mark: &Mark) -> Option<&Position> {
    mark.position().filter(|_| matches!(mark, Mark::Point { .. } | Mark::Slope { .. } | Mark::Arrow { .. }))
}

/// On a map, the level line through a marked point, which goes under all else.
pub(super) fn draw_level(canvas: &mut Canvas, f: &Function, marks: &[Mark]) {
    let mut anchors: Vec<_> = marks.iter().filter_map(anchor).collect();
    anchors.dedup();
    for at in anchors.into_iter().filter(|_| f.dimension() == 2) {
        level::draw(canvas, f, place(f, at));
        canvas.clear_contours_under_lines();
    }
}

/// The lines of a mark, which go under the paths.
pub(super) fn draw_lines(canvas: &mut Canvas, f: &Function, mark: &Mark) {
    match (mark, f.dimension()) {
        (Mark::Model { formula, .. }, 1) => {
            curve::draw(canvas, &Tape::new(slice::from_ref(formula), f.variables()), Stroke::Dashed, Ink::Model);
        }
        (Mark::Slope { at }, n) if at.len() == n => {
            let gradient: Vec<f64> = f.gradient_tape().evaluator().all(at).collect();
            match gradient[..] {
                [slope] => tangent(canvas, f, place(f, at), slope),
                [x, y] => arrow(canvas, place(f, at), [x, y], GRADIENT_REACH, "∇f", Ink::Slope),
                _ => {}
            }
            canvas.point(place(f, at), canvas.palette.marker(0), "", Ink::Series(0));
        }
        (Mark::Arrow { from, along, label }, _) => match along[..] {
            [x] => arrow(canvas, place(f, from), [x, 0.0], 1.0, label, Ink::Model),
            [x, y] => arrow(canvas, place(f, from), [x, y], 1.0, label, Ink::Model),
            _ => {}
        },
        _ => {}
    }
}

/// The glyph of a mark, which goes over the paths.
pub(super) fn draw_glyph(canvas: &mut Canvas, f: &Function, mark: &Mark) {
    let palette = canvas.palette;
    match mark {
        Mark::Point { at, label } => canvas.point(place(f, at), palette.marker(0), label, Ink::Series(0)),
        Mark::Critical { at, class, label, lowest } => {
            canvas.point(place(f, at), class_key(*class, *lowest, palette).0, label, Ink::Text);
        }
        Mark::Miss { at } => {
            let Some(spot) = canvas.view.spot(place(f, at)) else { return };
            // A miss that is off the plot is shown at the edge, pointing the way.
            let middle = canvas.view.size().map(|size| size / 2.0);
            let edge = canvas.view.clip(middle, spot).map_or(spot, |(_, edge)| edge);
            if canvas.view.holds(spot) {
                canvas.glyph(spot, palette.charset.pick('✗', 'X'), Ink::Miss);
            } else {
                canvas.arrowhead(edge, middle, spot, Ink::Miss);
            }
            canvas.label(edge, "yours", Ink::Miss);
        }
        Mark::Slope { .. } | Mark::Arrow { .. } | Mark::Model { .. } => {}
    }
}

/// A point's spot, and the spot `length` cells from it in a direction. A zero direction has none.
fn ray(canvas: &Canvas, from: [f64; 2], along: [f64; 2], length: f64) -> Option<(Spot, Spot)> {
    let (view, [width, height]) = (canvas.view, canvas.view.size());
    let start = view.spot(from).filter(|spot| view.holds(*spot))?;
    let run = [along[0] / view.x.length() * width, -along[1] / view.y.length() * height];
    let stretch = length / distance([0.0; 2], run);
    stretch.is_normal().then(|| (start, [start[0] + stretch * run[0], start[1] + stretch * run[1]]))
}

fn tangent(canvas: &mut Canvas, f: &Function, at: [f64; 2], slope: f64) {
    let (view, mut f) = (canvas.view, f.tape().evaluator::<f64>());
    let diagonal = distance([0.0; 2], view.size());
    let mut ends = Vec::new();
    for side in [-1.0, 1.0] {
        let rays = (4..=20).filter_map(|n| ray(canvas, at, [side, side * slope], diagonal * f64::from(n) / 20.0));
        let mut longest = None;
        for (from, to) in rays.filter_map(|(from, to)| view.clip(from, to)) {
            let gap = curve::gap(view, &mut f, to, [to[0] - from[0], to[1] - from[1]]);
            longest = Some((from, to, gap));
            if gap >= TANGENT_CLEARANCE {
                break;
            }
        }
        if let Some((from, to, gap)) = longest {
            canvas.segment(from, to, Stroke::Solid, Ink::Slope);
            ends.push((to, gap.min(TANGENT_CLEARANCE) - 0.1 * side * slope.signum()));
        }
    }
    // It is named where it is clearest of the curve, or else at its lower end.
    if let Some((end, _)) = ends.into_iter().max_by(|a, b| a.1.total_cmp(&b.1))
        && view.area.width >= ROOM_FOR_NAMES
    {
        let [x, y] = view.point(end);
        canvas.label_towards(end, [0.0, f.first(&[x]) - y], "tangent", Ink::Slope);
    }
}

/// Arrows show direction only, so their length is set by the plot's size.
fn arrow(canvas: &mut Canvas, from: [f64; 2], along: [f64; 2], reach: f64, label: &str, ink: Ink) {
    let [width, height] = canvas.view.size();
    let length = reach * (width.min(2.0 * height) / 4.5).clamp(4.5, 16.0);
    let view = canvas.view;
    // It starts under the point's glyph and keeps its true angle, so it is the length that gives, to centre the head.
    let rays = [0.0, -0.5, 0.5, -1.0, 1.0].into_iter().filter_map(|extra| ray(canvas, from, along, length + extra));
    let shifted = rays.map(|(from, to)| {
        let start = view.centred(from);
        (start, [0, 1].map(|axis| to[axis] + start[axis] - from[axis]))
    });
    let off_centre = |(_, to): &(Spot, Spot)| distance(*to, view.centred(*to));
    let Some((from, to)) = shifted.min_by(|a, b| off_centre(a).total_cmp(&off_centre(b))) else { return };
    if let Some((_, tip)) = view.clip(from, to) {
        canvas.segment(from, tip, Stroke::Solid, ink);
        canvas.arrowhead(tip, from, to, ink);
        canvas.label_towards(tip, [to[0] - from[0], to[1] - from[1]], label, ink);
    }
}
