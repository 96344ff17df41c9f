//! The level line through one point of a map, found by walking along it.

use super::viewport::distance;
use super::{Canvas, Ink, Stroke};
use crate::maths::Function;

/// The length of a pace, in cells.
const PACE: f64 = 0.5;

pub(super) fn draw(canvas: &mut Canvas, f: &Function, through: [f64; 2]) {
    let (view, [width, height]) = (canvas.view, canvas.view.size());
    let Some(start) = view.spot(through).filter(|spot| view.holds(*spot)) else { return };
    let (mut value, mut gradient) = (f.tape().evaluator::<f64>(), f.gradient_tape().evaluator::<f64>());
    let (level, cell) = (value.first(&through), [view.x.length() / width, -view.y.length() / height]);
    // The unit vector uphill on the screen, and how far along it the spot is from the line.
    let mut bearings = |spot| {
        let point = view.point(spot);
        let slope: Vec<f64> = gradient.all(&point).zip(cell).map(|(slope, cell)| slope * cell).collect();
        let size = slope[0].hypot(slope[1]);
        ([slope[0] / size, slope[1] / size], (value.first(&point) - level) / size)
    };
    let stroke = canvas.palette.charset.pick(Stroke::Solid, Stroke::Dashed);
    for side in [-PACE, PACE] {
        let (mut here, mut uphill) = (start, bearings(start).0);
        for paces in 0..(3.0 * (width + height) / PACE) as usize {
            let ahead = [here[0] - side * uphill[1], here[1] + side * uphill[0]];
            let (up, off) = bearings(ahead);
            // At a flat point, a pole or the edge of the domain, the line ends or forks.
            let goes_on = off.abs() < PACE && up[0] * uphill[0] + up[1] * uphill[1] > 0.0;
            if !goes_on {
                break;
            }
            let next = [ahead[0] - off * up[0], ahead[1] - off * up[1]];
            canvas.segment(here, next, stroke, Ink::Curve);
            if paces > 3 && distance(next, start) < 1.5 * PACE {
                return;
            }
            (here, uphill) = (next, up);
        }
    }
}
