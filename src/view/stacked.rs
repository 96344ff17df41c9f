//! A displayed formula whose matrices stand a row to a line.

use super::{Charset, Line, Role};
use crate::lesson::latex::{self, Piece};

/// `None` if the formula has no such matrix.
pub(super) fn stacked(source: &str, charset: Charset) -> Option<Vec<Line>> {
    let block = |piece: &Piece| match piece {
        Piece::Text(text) => vec![Role::Maths.line(text).spelt(charset)],
        Piece::Matrix(rows) => matrix(rows, charset),
    };
    let blocks: Vec<_> = latex::pieces(source).ok()?.iter().map(block).collect();
    let height = blocks.iter().map(Vec::len).max().filter(|height| *height > 1)?;
    let part = |block: &Vec<Line>, row: usize| {
        let own = row.checked_sub((height - block.len()) / 2).and_then(|row| block.get(row));
        own.cloned().unwrap_or_else(|| Line::spaces(block[0].width()))
    };
    Some((0..height).map(|row| blocks.iter().map(|block| part(block, row)).fold(Line::new(), Line::then)).collect())
}

fn matrix(rows: &[Vec<String>], charset: Charset) -> Vec<Line> {
    let cell = |row: &Vec<String>, column| Role::Maths.line(row.get(column).map_or("", String::as_str)).spelt(charset);
    let columns = 0..rows.iter().map(Vec::len).max().unwrap_or_default();
    let widths: Vec<_> =
        columns.map(|column| rows.iter().map(|row| cell(row, column).width()).max().unwrap_or_default()).collect();
    let line = |(index, row)| {
        let [left, right] = match index {
            _ if charset == Charset::Ascii => ['[', ']'],
            0 => ['⎡', '⎤'],
            _ if index + 1 == rows.len() => ['⎣', '⎦'],
            _ => ['⎢', '⎥'],
        };
        let cells = widths.iter().enumerate().map(|(column, width)| {
            let cell = cell(row, column);
            Line::spaces(1 + width - cell.width()).then(cell).plain(' ')
        });
        cells.fold(Role::Maths.line(left), Line::then).maths(right)
    };
    rows.iter().enumerate().map(line).collect()
}

#[cfg(test)]
mod tests {
    use crate::view::{Charset, Printer, markdown};

    #[test]
    fn a_displayed_matrix_is_stacked_where_there_is_room() {
        let shown = |width, charset| {
            let lines = markdown(r"$$H = \begin{bmatrix} 2 & -1 \\ -1 & 10 \end{bmatrix} v$$", width, charset);
            Printer { charset, styled: false, width }.render(&lines)
        };
        assert_eq!(shown(40, Charset::Unicode), "    H = ⎡  2  −1 ⎤v\n        ⎣ −1  10 ⎦\n");
        assert_eq!(shown(40, Charset::Ascii), "    H = [  2  -1 ]v\n        [ -1  10 ]\n");
        assert!(shown(16, Charset::Unicode).contains(';'));
    }
}
