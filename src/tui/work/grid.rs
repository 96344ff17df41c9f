//! Where a solution's table lies among its steps.

use std::ops::Range;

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

/// The width of the table when it is full, so that nothing moves as it fills. `extra` is added to each step's cell.
pub(super) fn full_width(solution: &Solution, extra: usize, charset: Charset) -> usize {
    let padded = |cell: &Cell| {
        known_cell(solution, cell).then(Line::spaces(if matches!(cell, Cell::Step(_)) { extra } else { 0 }))
    };
    solution_table(solution, usize::MAX, padded).map_or(0, |table| table.narrowest(charset))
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
