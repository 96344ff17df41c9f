//! Where a solution's table lies among its steps.

use std::ops::Range;

use super::stage::WIDEST_BESIDE;
use crate::engine::{Cell, Solution};
use crate::view::working::{known_cell, solution_table};
use crate::view::{Charset, Line};

/// The indices of the steps from the table's first cell to its last. Without a table, it is empty and at the end.
pub(super) fn tabled(solution: &Solution) -> Range<usize> {
    let indices = || {
        let cells = solution.table.iter().flat_map(|table| &table.rows).flat_map(|row| &row.cells);
        cells.filter_map(|cell| if let Cell::Step(index) = cell { Some(*index) } else { None })
    };
    let end = solution.steps().len();
    indices().min().unwrap_or(end)..indices().max().map_or(end, |last| last + 1)
}

/// A solution's table, sized as it will be when full so that nothing moves as it fills.
pub(super) struct Grid<'a> {
    pub solution: &'a Solution,
    /// The room for a mark in each step's cell.
    pub extra: usize,
    pub charset: Charset,
}

impl Grid<'_> {
    fn full_width(&self, compact: bool) -> usize {
        let room = |cell: &Cell| Line::spaces(if matches!(cell, Cell::Step(_)) { self.extra } else { 0 });
        let table =
            solution_table(self.solution, usize::MAX, compact, |cell| known_cell(self.solution, cell).then(room(cell)));
        table.map_or(1, |table| table.narrowest(self.charset))
    }

    /// The width to ask for.
    pub fn width(&self) -> usize {
        Some(self.full_width(false)).filter(|width| *width <= WIDEST_BESIDE).unwrap_or_else(|| self.full_width(true))
    }

    pub fn lines(&self, known: usize, width: usize, show: impl Fn(&Cell) -> Line) -> Vec<Line> {
        let table = solution_table(self.solution, known, self.full_width(false) > width, show);
        table.map(|table| table.lines(width, self.charset)).unwrap_or_default()
    }
}

/// Which of the table's lines holds the step at `index`, counting its header and rule.
pub(super) fn line_of(solution: &Solution, index: usize) -> usize {
    let reaches = |cells: &[Cell]| cells.iter().any(|cell| matches!(cell, Cell::Step(own) if *own >= index));
    2 + solution.table.iter().flat_map(|table| &table.rows).take_while(|row| !reaches(&row.cells)).count()
}

/// Adds a block after a blank line, and gives the place of its first line.
pub(super) fn append(lines: &mut Vec<Line>, block: Vec<Line>) -> usize {
    lines.extend((!lines.is_empty() && !block.is_empty()).then(Line::new));
    let start = lines.len();
    lines.extend(block);
    start
}
