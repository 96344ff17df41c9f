//! Rows of tagged cells, laid out in columns.

use super::{Charset, Line, Role};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Align {
    #[default]
    Left,
    Centre,
    Right,
}

/// `Table::default()` has no header. Rows may differ in length.
#[derive(Clone, Debug, Default)]
pub struct Table {
    header: Vec<Line>,
    rows: Vec<Vec<Line>>,
    aligns: Vec<Align>,
    ruled: bool,
    least_widths: Vec<usize>,
}

const WIDE_GAP: usize = 3;
const NARROW_GAP: usize = 2;

impl Table {
    pub fn new(header: impl IntoIterator<Item = impl Into<Line>>) -> Self {
        Self { header: header.into_iter().map(|cell| cell.into().tinted(Role::Strong)).collect(), ..Self::default() }
    }

    /// Columns beyond those given stay left-aligned.
    pub fn aligned(self, aligns: impl IntoIterator<Item = Align>) -> Self {
        Self { aligns: aligns.into_iter().collect(), ..self }
    }

    /// Draws a rule under the header.
    pub fn ruled(self) -> Self {
        Self { ruled: true, ..self }
    }

    /// With columns at least as wide as those of `other`.
    pub fn as_wide_as(self, other: &Self, charset: Charset) -> Self {
        Self { least_widths: other.natural_widths(charset), ..self }
    }

    pub fn row(&mut self, cells: impl IntoIterator<Item = impl Into<Line>>) {
        self.rows.push(cells.into_iter().map(Into::into).collect());
    }

    /// The width at which nothing is squeezed.
    pub fn width(&self, charset: Charset) -> usize {
        total(&self.natural_widths(charset), WIDE_GAP)
    }

    /// The least width at which no cell wraps.
    pub fn narrowest(&self, charset: Charset) -> usize {
        total(&self.natural_widths(charset), NARROW_GAP)
    }

    /// Where the table is too wide, the cells of its widest columns wrap.
    pub fn lines(&self, width: usize, charset: Charset) -> Vec<Line> {
        let mut widths = self.natural_widths(charset);
        let gap = if total(&widths, WIDE_GAP) <= width { WIDE_GAP } else { NARROW_GAP };
        squeeze(&mut widths, gap, width);
        let mut lines = self.lay_out(&self.header, &widths, gap, charset);
        if self.ruled {
            lines.push(Role::Muted.line(charset.spell("─").repeat(total(&widths, gap).min(width))));
        }
        lines.extend(self.rows.iter().flat_map(|row| self.lay_out(row, &widths, gap, charset)));
        lines
    }

    fn natural_widths(&self, charset: Charset) -> Vec<usize> {
        let mut widths = self.least_widths.clone();
        for row in self.rows.iter().chain([&self.header]) {
            widths.resize(widths.len().max(row.len()), 0);
            for (width, cell) in widths.iter_mut().zip(row) {
                *width = cell.spelt(charset).width().max(*width);
            }
        }
        widths
    }

    fn lay_out(&self, row: &[Line], widths: &[usize], gap: usize, charset: Charset) -> Vec<Line> {
        let cells: Vec<_> = row.iter().zip(widths).map(|(cell, &width)| cell.wrap(width, charset)).collect();
        let height = cells.iter().map(Vec::len).max().unwrap_or(0);
        let line_at = |depth: usize| {
            cells.iter().enumerate().fold(Line::new(), |line, (column, cell)| {
                let text = cell.get(depth).cloned().unwrap_or_default();
                let spare = widths[column].saturating_sub(text.width());
                let before = match self.aligns.get(column).copied().unwrap_or_default() {
                    Align::Left => 0,
                    Align::Centre => spare / 2,
                    Align::Right => spare,
                };
                line.then(Line::spaces(before)).then(text).then(Line::spaces(spare - before + gap))
            })
        };
        (0..height).map(|depth| line_at(depth).trimmed()).collect()
    }
}

fn total(widths: &[usize], gap: usize) -> usize {
    widths.iter().sum::<usize>() + gap * widths.len().saturating_sub(1)
}

/// Caps every column at the greatest width that lets them all fit.
fn squeeze(widths: &mut [usize], gap: usize, room: usize) {
    let widest = widths.iter().copied().max().unwrap_or(0).min(room);
    for cap in (1..=widest.max(1)).rev() {
        for width in widths.iter_mut() {
            *width = cap.min(*width);
        }
        if total(widths, gap) <= room {
            return;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(width: usize, charset: Charset) -> Vec<String> {
        let mut table = Table::new(["t", "xₜ₊₁", "note"]).aligned([Align::Right]);
        table.row(["10", "−2.5", "a long way down"]);
        table.lines(width, charset).iter().map(Line::to_string).collect()
    }

    #[test]
    fn columns_line_up_in_either_charset() {
        assert_eq!(shown(80, Charset::Unicode), [" t   xₜ₊₁   note", "10   −2.5   a long way down"]);
        assert_eq!(shown(80, Charset::Ascii), [" t   x_(t+1)   note", "10   -2.5      a long way down"]);
    }

    #[test]
    fn the_widest_column_wraps_first() {
        assert_eq!(shown(20, Charset::Unicode), [" t  xₜ₊₁  note", "10  −2.5  a long way", "          down"]);
    }
}
