//! The frame of a plot: its axes, their ticks and names, and its legend.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use unicode_width::UnicodeWidthStr;

use super::scale::Tick;
use super::viewport::CELL_ASPECT;
use super::{Canvas, Extent, Ink, Palette, Scale, Viewport};

/// The least room inside the axes that is worth drawing in.
const SMALLEST: (u16, u16) = (6, 3);
/// A map is narrowed to keep its units equal, but not below this many columns.
const NARROWEST_MAP: u16 = 24;
/// A longer name goes above the plot instead of beside its axis.
const SHORT_NAME: usize = 3;

#[derive(Clone, Debug)]
pub struct Axis {
    pub name: String,
    pub extent: Extent,
    pub scale: Scale,
}

impl Axis {
    pub fn linear(name: impl Into<String>, extent: Extent) -> Self {
        Self { name: name.into(), extent, scale: Scale::Linear }
    }
}

/// An entry of the legend.
#[derive(Clone, Debug, PartialEq)]
pub struct Key {
    pub glyph: String,
    pub label: String,
    pub ink: Ink,
}

impl Key {
    pub fn new(glyph: impl Into<String>, label: impl Into<String>, ink: Ink) -> Self {
        Self { glyph: glyph.into(), label: label.into(), ink }
    }
}

#[derive(Clone, Debug)]
pub struct Axes {
    pub x: Axis,
    pub y: Axis,
    pub legend: Vec<Key>,
    /// How many times longer an axis may be made so that a unit is the same length on both. At 1, neither changes.
    pub widening: f64,
}

impl Axes {
    pub fn new(x: Axis, y: Axis) -> Self {
        Self { x, y, legend: Vec::new(), widening: 1.0 }
    }

    /// Draws the frame and gives a canvas for the inside, or draws nothing if there is no room.
    pub fn draw(&self, area: Rect, buffer: &mut Buffer, palette: Palette) -> Option<Canvas> {
        let area = area.intersection(buffer.area);
        let mut pen = Pen { buffer, area, palette };
        let name_is_above = pen.width(&self.y.name) as usize > SHORT_NAME;
        let title = name_is_above.then(|| Key::new("", self.y.name.clone(), Ink::Text));
        let heading = pen.flow(title.iter().chain(&self.legend));
        let top = heading.last().map_or(0, |(_, row, _)| row + 1);

        // The labels' width and the ranges depend on each other, so settle the first on an estimate of the second.
        let (_, estimate) = self.layout(area, SHORT_NAME as u16, top)?;
        let widest = estimate.iter().map(|tick| pen.width(&tick.label)).max().unwrap_or(0);
        let gutter = widest.max(SHORT_NAME as u16);
        let (view, y_ticks) = self.layout(area, gutter, top)?;

        for (left, row, key) in heading {
            let indent = if key.glyph.is_empty() { 0 } else { pen.width(&key.glyph) + 1 };
            pen.write(area.x + left, area.y + row, &key.glyph, key.ink);
            pen.write(area.x + left + indent, area.y + row, &key.label, Ink::Text);
        }
        Self::draw_y(&mut pen, &view, &y_ticks, if name_is_above { "" } else { &self.y.name });
        self.draw_x(&mut pen, &view);
        Some(Canvas::new(view, palette))
    }

    /// The inside of the plot, and the ticks of its vertical axis.
    fn layout(&self, area: Rect, gutter: u16, top: u16) -> Option<(Viewport, Vec<Tick>)> {
        let width = area.width.checked_sub(gutter + 2).filter(|width| *width >= SMALLEST.0)?;
        let height = area.height.checked_sub(top + 2).filter(|height| *height >= SMALLEST.1)?;
        let (x, y) = (self.x.extent, self.y.extent);
        let equal_width = f64::from(height) * CELL_ASPECT * x.length() / y.length();
        let widest = if self.widening > 1.0 { (equal_width * self.widening) as u16 } else { width };
        let width = width.min(widest.max(NARROWEST_MAP));
        let squeeze = f64::from(width) / equal_width;
        let widen = |extent: Extent, by: f64| extent.padded((by.clamp(1.0, self.widening.max(1.0)) - 1.0) / 2.0);
        let area = Rect::new(area.x + gutter + 2, area.y + top, width, height);
        let (x, loose) = (widen(x, squeeze), widen(y, squeeze.recip()));
        let (y, step) = self.rule_y(loose, height);
        let x = if self.widening > 1.0 {
            x.padded(((y.length() / loose.length() - 1.0) / 2.0).max(-Extent::TRIM))
        } else {
            x
        };
        Some((Viewport { area, x, y }, self.y.scale.ticks(y, step)))
    }

    /// A range close to `loose` and a gap between ticks, such that the ticks look evenly spaced.
    fn rule_y(&self, loose: Extent, height: u16) -> (Extent, f64) {
        let rows = usize::from(height);
        let most = (rows / 5 + 4).min(rows * 2 / 3).min(12);
        let finest = self.y.scale.step(loose, most);
        let coarser = Some(2.0 * finest).filter(|step| self.y.scale.ticks(loose, *step).len() >= 3);
        let steps = [finest].into_iter().chain(coarser);
        // With equal units, growth on one axis costs room on both.
        let growth = if self.widening > 1.0 { 1.12 } else { 1.25 };
        let even = steps.clone().find_map(|step| Some((loose.aligned(step, height, growth)?, step)));
        // Ticks one row apart here and two there would look like a bent scale.
        let sparse = steps.clone().find(|step| step / loose.length() * f64::from(height) >= 2.0);
        even.unwrap_or((loose, sparse.unwrap_or(finest)))
    }

    fn draw_y(pen: &mut Pen, view: &Viewport, ticks: &[Tick], name: &str) {
        let (column, top) = (view.area.x - 1, view.area.y);
        let room = column - 1 - pen.area.x;
        for row in top..view.area.bottom() {
            pen.write(column, row, "│", Ink::Axis);
        }
        pen.write(column - 1 - pen.width(name), top, name, Ink::Text);
        let mut taken = (!name.is_empty()).then_some(top);
        for tick in ticks.iter().rev() {
            let row = top + view.cell([0.0, (1.0 - view.y.share(tick.at)) * view.size()[1]])[1] as u16;
            if taken != Some(row) && pen.width(&tick.label) <= room {
                pen.write(column - 1 - pen.width(&tick.label), row, &tick.label, Ink::Axis);
                pen.write(column, row, "┤", Ink::Axis);
                taken = Some(row);
            }
        }
    }

    fn draw_x(&self, pen: &mut Pen, view: &Viewport) {
        let (Rect { x: left, width, .. }, row) = (view.area, view.area.bottom());
        pen.write(left - 1, row, &format!("└{}", "─".repeat(width.into())), Ink::Axis);
        let name_at = view.area.right().saturating_sub(pen.width(&self.x.name)).max(left);
        pen.write(name_at, row + 1, &self.x.name, Ink::Text);

        let fits = |ticks: &Vec<Tick>| {
            ticks.iter().all(|tick| usize::from(pen.width(&tick.label) + 2) * ticks.len() <= usize::from(width))
        };
        let most = (usize::from(width) / 12 + 3).min(12);
        let steps = (1..=most).rev().map(|count| self.x.scale.step(view.x, count));
        let steps = steps.flat_map(|step| [step, 2.0 * step]);
        let ticks = steps.map(|step| self.x.scale.ticks(view.x, step)).find(fits).unwrap_or_default();
        let mut free = pen.area.x;
        for tick in ticks {
            let column = left + view.cell([view.x.share(tick.at) * view.size()[0], 0.0])[0] as u16;
            let length = pen.width(&tick.label);
            let start = column.saturating_sub(length / 2);
            if start >= free && start + length < name_at {
                pen.write(column, row, "┬", Ink::Axis);
                pen.write(start, row + 1, &tick.label, Ink::Axis);
                free = start + length + 1;
            }
        }
    }
}

/// Writes text, spelt for the terminal and cut at the edge of the plot.
struct Pen<'a> {
    buffer: &'a mut Buffer,
    area: Rect,
    palette: Palette,
}

impl Pen<'_> {
    fn width(&self, text: &str) -> u16 {
        self.palette.charset.spell(text).width().min(1000) as u16
    }

    fn write(&mut self, column: u16, row: u16, text: &str, ink: Ink) {
        if self.area.contains((column, row).into()) {
            let (room, style) = (self.area.right() - column, Style::new().fg(self.palette.colour(ink)));
            self.buffer.set_stringn(column, row, self.palette.charset.spell(text), room.into(), style);
        }
    }

    /// The column and row of each key, in as many rows as the plot can spare.
    fn flow<'k>(&self, keys: impl Iterator<Item = &'k Key>) -> Vec<(u16, u16, &'k Key)> {
        let (mut column, mut row) = (1, 0);
        let placed = keys.map(|key| {
            let length = self.width(&key.glyph) + 1 + self.width(&key.label);
            if column > 1 && column + length > self.area.width {
                (column, row) = (1, row + 1);
            }
            column += length + 2;
            (column - length - 2, row, key)
        });
        placed.take_while(|(_, row, _)| *row < self.area.height / 3).collect()
    }
}
