//! Where the numbers of a plot fall on the screen.

use ratatui::layout::{Position, Rect};

use super::Extent;

/// A cell is about twice as tall as it is wide.
pub(super) const CELL_ASPECT: f64 = 2.0;
/// Anything further off than this many cells is brought in along its line, so that clipping stays accurate.
const FAR: f64 = 1e9;

/// A place in a plot, in cells from its top left corner.
pub(super) type Spot = [f64; 2];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewport {
    /// The cells inside the axes.
    pub area: Rect,
    pub x: Extent,
    pub y: Extent,
}

impl Viewport {
    /// The point in the middle of a screen cell, if that is inside the axes.
    pub fn point_at(&self, cell: Position) -> Option<[f64; 2]> {
        let middle = |at: u16, edge: u16| f64::from(at - edge) + 0.5;
        self.area.contains(cell).then(|| self.point([middle(cell.x, self.area.x), middle(cell.y, self.area.y)]))
    }

    pub(super) fn size(&self) -> [f64; 2] {
        [f64::from(self.area.width), f64::from(self.area.height)]
    }

    pub(super) fn point(&self, [column, row]: Spot) -> [f64; 2] {
        let [width, height] = self.size();
        [self.x.at(column / width), self.y.at(1.0 - row / height)]
    }

    /// There is none for a point with a NaN in it.
    pub(super) fn spot(&self, [x, y]: [f64; 2]) -> Option<Spot> {
        let [width, height] = self.size();
        let spot = [self.x.share(x) * width, (1.0 - self.y.share(y)) * height].map(|at| at.clamp(f64::MIN, f64::MAX));
        let excess = (spot[0].abs().max(spot[1].abs()) / FAR).max(1.0);
        (!spot[0].is_nan() && !spot[1].is_nan()).then(|| spot.map(|at| at / excess))
    }

    pub(super) fn holds(&self, spot: Spot) -> bool {
        spot.iter().zip(self.size()).all(|(at, size)| (0.0..=size).contains(at))
    }

    /// The column and row of a spot. The far edges belong to the last cells.
    pub(super) fn cell(&self, [column, row]: Spot) -> [usize; 2] {
        let within = |at: f64, size: u16| (at as usize).min(usize::from(size).saturating_sub(1));
        [within(column, self.area.width), within(row, self.area.height)]
    }

    /// The middle of a spot's cell, which is where a glyph appears.
    pub(super) fn centred(&self, spot: Spot) -> Spot {
        self.cell(spot).map(|at| at as f64 + 0.5)
    }

    /// The part of a segment that is in view.
    pub(super) fn clip(&self, from: Spot, to: Spot) -> Option<(Spot, Spot)> {
        let (mut enters, mut leaves) = (0.0_f64, 1.0_f64);
        for (axis, size) in self.size().into_iter().enumerate() {
            let run = to[axis] - from[axis];
            if run != 0.0 {
                let (a, b) = (-from[axis] / run, (size - from[axis]) / run);
                (enters, leaves) = (enters.max(a.min(b)), leaves.min(a.max(b)));
            } else if !(0.0..=size).contains(&from[axis]) {
                return None;
            }
        }
        let at = |share: f64| [0, 1].map(|axis| from[axis] + share * (to[axis] - from[axis]));
        (enters <= leaves).then(|| (at(enters), at(leaves)))
    }
}

/// How far apart two spots look, in cell widths.
pub(super) fn distance(a: Spot, b: Spot) -> f64 {
    (a[0] - b[0]).hypot((a[1] - b[1]) * CELL_ASPECT)
}
