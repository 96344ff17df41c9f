//! A grid of cells to draw on: lines in braille dots or ASCII strokes, glyphs, and labels that keep out of the way.

use std::collections::BTreeSet;
use std::f64::consts::FRAC_PI_4;

use ratatui::buffer::Buffer;
use ratatui::style::{Color, Modifier};
use ratatui::symbols::braille::BRAILLE;
use unicode_width::UnicodeWidthChar;

use super::viewport::{CELL_ASPECT, Spot};
use super::{Ink, Palette, Viewport};
use crate::view::Charset;

/// A cell shows only its highest layer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Layer {
    #[default]
    Empty,
    Backdrop,
    Line,
    Label,
    Glyph,
}

#[derive(Clone, Copy, Debug, Default)]
struct Cell {
    layer: Layer,
    /// Braille dots, row by row. They show unless there is a symbol.
    dots: u8,
    /// The dots of other lines through the cell, which can only show in this line's colour.
    other_dots: u8,
    /// Which of a map's contours passes through.
    contour: Option<u8>,
    symbol: Option<char>,
    ink: Option<Ink>,
    is_reversed: bool,
    /// The colours of the ground and of a contour on it.
    ground: Option<(Color, Color)>,
}

impl Cell {
    /// Its own dots, and those of other lines that do not touch them, so that two lines never make one thick one.
    fn thin_dots(self) -> u8 {
        let rows = self.dots | (self.dots & 0x55) << 1 | (self.dots & 0xAA) >> 1;
        self.dots | self.other_dots & !(rows | self.dots << 2 | self.dots >> 2)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stroke {
    Solid,
    Dashed,
    /// Faint, and hidden by anything else in the cell.
    Dotted,
}

#[derive(Clone, Debug)]
pub struct Canvas {
    pub(super) view: Viewport,
    pub(super) palette: Palette,
    cells: Vec<Cell>,
    /// Placed last, when all that they must avoid is known.
    labels: Vec<Label>,
}

#[derive(Clone, Debug)]
struct Label {
    spot: Spot,
    /// The side of the spot that it should be on. Zero is any.
    towards: [f64; 2],
    text: String,
    ink: Ink,
    is_flag: bool,
}

impl Canvas {
    pub(super) fn new(view: Viewport, palette: Palette) -> Self {
        Self { view, palette, cells: vec![Cell::default(); view.area.area() as usize], labels: Vec::new() }
    }

    pub fn viewport(&self) -> Viewport {
        self.view
    }

    /// Joins the points in turn, with a gap at any that is undefined.
    pub fn line(&mut self, points: impl IntoIterator<Item = [f64; 2]>, stroke: Stroke, ink: Ink) {
        let mut last = None;
        for point in points {
            let spot = self.view.spot(point);
            if let (Some(from), Some(to)) = (last, spot) {
                self.segment(from, to, stroke, ink);
            }
            last = spot;
        }
    }

    /// A glyph at a point, if that is in view, with a label beside it if there is room.
    pub fn point(&mut self, point: [f64; 2], glyph: char, label: &str, ink: Ink) {
        if let Some(spot) = self.view.spot(point).filter(|spot| self.view.holds(*spot)) {
            self.glyph(spot, glyph, ink);
            self.label(spot, label, ink);
        }
    }

    /// The smallest mark there is, for a scatter of many points.
    pub fn speck(&mut self, point: [f64; 2], ink: Ink) {
        if let Some(spot) = self.view.spot(point).filter(|spot| self.view.holds(*spot)) {
            self.dot(spot, '.', Layer::Line, Some(ink));
        }
    }

    /// Dots in a cell, across and down.
    pub(super) fn resolution(&self) -> [f64; 2] {
        self.palette.charset.pick([2.0, 4.0], [1.0, 1.0])
    }

    /// Lights a dot wherever the segment passes the middle of one along its longer axis, which keeps curves thin.
    pub(super) fn segment(&mut self, from: Spot, to: Spot, stroke: Stroke, ink: Ink) {
        let Some((from, to)) = self.view.clip(from, to).filter(|(from, to)| from != to) else { return };
        let (resolution, run) = (self.resolution(), [to[0] - from[0], to[1] - from[1]]);
        let axis = usize::from((run[1] * resolution[1]).abs() > (run[0] * resolution[0]).abs());
        let (a, b) = (from[axis] * resolution[axis] - 0.5, to[axis] * resolution[axis] - 0.5);
        let is_ascii = self.palette.charset == Charset::Ascii;
        for n in a.min(b).ceil() as i32..=a.max(b).floor() as i32 {
            let share = (f64::from(n) - a) / (b - a);
            let spot = [from[0] + share * run[0], from[1] + share * run[1]];
            match stroke {
                Stroke::Solid => self.dot(spot, slant(run, spot), Layer::Line, Some(ink)),
                // An ASCII cell holds one line only, and a solid one has the better claim.
                Stroke::Dashed if is_ascii && self.cell_mut(self.view.cell(spot)).layer >= Layer::Line => {}
                Stroke::Dashed if is_ascii || n % 6 < 4 => self.dot(spot, ['.', ':'][axis], Layer::Line, Some(ink)),
                Stroke::Dotted if n % 2 == 0 => self.dot(spot, '.', Layer::Backdrop, Some(ink)),
                Stroke::Dashed | Stroke::Dotted => {}
            }
        }
    }

    /// One dot of a contour.
    pub(super) fn contour_dot(&mut self, spot: Spot, contour: u8) {
        self.cell_mut(self.view.cell(spot)).contour = Some(contour);
        self.dot(spot, if spot[1].fract() < 0.4 { '\'' } else { '.' }, Layer::Backdrop, None);
    }

    /// Takes away any contour that runs alongside the lines drawn so far, where it would only blur them.
    pub(super) fn clear_contours_under_lines(&mut self) {
        let under: Vec<_> =
            self.cells.iter().filter(|cell| cell.layer == Layer::Line).map(|cell| cell.contour).collect();
        let alongside = under.iter().flatten().copied().collect::<BTreeSet<_>>();
        for contour in alongside.into_iter().map(Some) {
            if 6 * under.iter().filter(|other| **other == contour).count() > under.len() {
                let cells =
                    self.cells.iter_mut().filter(|cell| cell.layer == Layer::Backdrop && cell.contour == contour);
                cells.for_each(|cell| cell.layer = Layer::Empty);
            }
        }
    }

    fn dot(&mut self, spot: Spot, ascii: char, layer: Layer, ink: Option<Ink>) {
        let ([column, row], charset) = (self.view.cell(spot), self.palette.charset);
        let across = (((spot[0] - column as f64) * 2.0) as u8).min(1);
        let down = (((spot[1] - row as f64) * 4.0) as u8).min(3);
        let is_plain = self.palette.is_plain();
        let cell = self.cell_mut([column, row]);
        if cell.layer <= layer {
            let (dots, other_dots) = match *cell {
                _ if cell.layer < layer => (0, 0),
                Cell { dots, other_dots, .. } if cell.ink == ink || is_plain => (dots, other_dots),
                Cell { dots, other_dots, .. } => (0, dots | other_dots),
            };
            let (dots, symbol) = (dots | 1 << (2 * down + across), charset.pick(None, Some(ascii)));
            *cell = Cell { layer, dots, other_dots, symbol, ink, ..*cell };
        }
    }

    /// Colours a cell by its height, from 0 to 1.
    pub(super) fn paint(&mut self, cell: [usize; 2], height: f32) {
        self.cell_mut(cell).ground = self.palette.ground(height);
    }

    pub(super) fn glyph(&mut self, spot: Spot, symbol: char, ink: Ink) {
        self.write(self.view.cell(spot), Some(symbol), Layer::Glyph, ink);
    }

    /// An arrowhead at `spot`, pointing the way from `from` to `to`.
    pub(super) fn arrowhead(&mut self, spot: Spot, from: Spot, to: Spot, ink: Ink) {
        let angle = ((from[1] - to[1]) * CELL_ASPECT).atan2(to[0] - from[0]);
        let heads: &[char] =
            self.palette.charset.pick(&['→', '↗', '↑', '↖', '←', '↙', '↓', '↘'], &['>', '^', '<', 'v']);
        let turn = (angle / FRAC_PI_4 / 8.0 * heads.len() as f64).round() as isize;
        self.glyph(spot, heads[turn.rem_euclid(heads.len() as isize) as usize], ink);
    }

    /// Asks for a label near a spot. Earlier requests get the better places.
    pub(super) fn label(&mut self, spot: Spot, text: &str, ink: Ink) {
        self.label_towards(spot, [0.0; 2], text, ink);
    }

    /// Asks for a label on one side of a spot, such as beyond the tip of an arrow.
    pub(super) fn label_towards(&mut self, spot: Spot, towards: [f64; 2], text: &str, ink: Ink) {
        self.labels.push(Label { spot, towards, text: text.into(), ink, is_flag: false });
    }

    /// Asks for a label that stands out, on a ground of its own ink.
    pub(super) fn flag(&mut self, spot: Spot, text: &str, ink: Ink) {
        self.labels.push(Label { spot, towards: [0.0; 2], text: text.into(), ink, is_flag: true });
    }

    fn write(&mut self, at: [usize; 2], symbol: Option<char>, layer: Layer, ink: Ink) {
        let cell = self.cell_mut(at);
        *cell = Cell { layer, symbol, ink: Some(ink), ground: cell.ground, ..Cell::default() };
    }

    fn cell_mut(&mut self, [column, row]: [usize; 2]) -> &mut Cell {
        &mut self.cells[row * usize::from(self.view.area.width) + column]
    }

    fn layer(&self, column: isize, row: isize) -> Option<Layer> {
        let (width, height) = (self.view.area.width as isize, self.view.area.height as isize);
        ((0..width).contains(&column) && (0..height).contains(&row))
            .then(|| self.cells[(row * width + column) as usize].layer)
    }

    /// How much a label here would hide. It may not leave the plot, cover a glyph or touch another label.
    fn cost(&self, left: isize, row: isize, length: isize) -> Option<usize> {
        let touches = |layer| [left - 1, left + length].into_iter().any(|end| self.layer(end, row) == Some(layer));
        // Right beside a glyph, it could be read as that glyph's.
        let doubt = 8 * usize::from(touches(Layer::Glyph))
            + usize::from(touches(Layer::Line)) * self.palette.charset.pick(1, 7);
        let covered = (left..left + length).map(|column| match self.layer(column, row)? {
            Layer::Empty | Layer::Backdrop => Some(0),
            Layer::Line => Some(10),
            Layer::Label | Layer::Glyph => None,
        });
        covered.sum::<Option<usize>>().filter(|_| !touches(Layer::Label)).map(|hidden| hidden + doubt)
    }

    fn place(&mut self, Label { spot, towards, text, ink, is_flag }: Label) {
        let text: String = self.palette.charset.spell(&text).chars().filter(|c| c.width() == Some(1)).collect();
        let [column, row] = self.view.cell(spot).map(|at| at as isize);
        let length = text.chars().count() as isize;
        let (right, left, middle) = (column + 1, column - length, column - length / 2);
        let beside = [(right + 1, 0), (left - 1, 0), (middle, -1), (middle, 1), (right, 0), (left, 0)];
        let corners = [(right, -1), (left, -1), (right, 1), (left, 1)];
        let places = beside.into_iter().chain(corners).enumerate();
        let costed = places.filter_map(|(rank, (left, down))| {
            let offset = [(left - middle) as f64, down as f64 * CELL_ASPECT * CELL_ASPECT];
            let is_behind = offset[0] * towards[0] + offset[1] * towards[1] < 0.0;
            Some((
                self.cost(left, row + down, length)? + rank + 9 * usize::from(is_behind),
                left as usize,
                (row + down) as usize,
            ))
        });
        if let Some((_, left, row)) = costed.min() {
            for (offset, symbol) in text.chars().enumerate() {
                self.write([left + offset, row], Some(symbol), Layer::Label, ink);
                self.cell_mut([left + offset, row]).is_reversed = is_flag;
            }
        }
    }

    /// Whether a contour here would run into a label or, with no colour to part them, into a path.
    fn is_crowded(&self, column: isize, row: isize) -> bool {
        let least = if self.palette.is_plain() { Layer::Line } else { Layer::Label };
        [column - 1, column + 1].into_iter().any(|column| self.layer(column, row) >= Some(least))
    }

    pub fn render(mut self, buffer: &mut Buffer) {
        for label in std::mem::take(&mut self.labels) {
            self.place(label);
        }
        let area = self.view.area;
        for (cell, position) in self.cells.iter().zip(area.positions()) {
            let Some(target) = buffer.cell_mut(position) else { continue };
            target.reset();
            target.bg = cell.ground.map_or(Color::Reset, |(ground, _)| ground);
            let (column, row) = ((position.x - area.x) as isize, (position.y - area.y) as isize);
            if cell.layer == Layer::Empty || cell.layer == Layer::Backdrop && self.is_crowded(column, row) {
                continue;
            }
            target.set_char(cell.symbol.unwrap_or(BRAILLE[usize::from(cell.thin_dots())]));
            target.fg = match (cell.ink, cell.ground) {
                (Some(ink), Some(_)) => self.palette.colour_on_ground(ink),
                (Some(ink), None) => self.palette.colour(ink),
                (None, ground) => ground.map_or(Color::Reset, |(_, contour)| contour),
            };
            if cell.layer > Layer::Backdrop && cell.ground.is_some() {
                target.modifier = Modifier::BOLD;
            }
            target.modifier.set(Modifier::REVERSED, cell.is_reversed);
        }
    }
}

/// The ASCII character that looks most like a line in this direction through this spot.
fn slant([across, down]: [f64; 2], spot: Spot) -> char {
    match (down / across).abs() {
        2.5.. => '|',
        0.55.. if across * down < 0.0 => '/',
        0.55.. => '\\',
        _ => ['\'', '-', '-', '.', '_'][(spot[1].fract() * 5.0) as usize % 5],
    }
}
