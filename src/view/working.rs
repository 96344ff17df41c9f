//! A solution's steps and table, and marks, as lines.

use super::{Charset, Line, Role, Table, prose};
use crate::engine::{Cell, Column, Form, Solution, Step, Value};
use crate::grade::{Mark, Verdict};

/// One step: `x₁ = x₀ − α f′(x₀) = 3 − 0.25·2 = 2.5`. Too long for a line, it breaks before each sign.
pub fn step_lines(step: &Step, width: usize, charset: Charset) -> Vec<Line> {
    if let Some(block) = matrix_lines(step, width, charset) {
        return block;
    }
    let (first, later) = if step.is_equation() { (" = ", " = ") } else { (": ", ", so ") };
    let stages = step.stages().into_iter().enumerate();
    let mut parts: Vec<_> =
        stages.map(|(index, stage)| Line::from(if index == 0 { first } else { later }).plain(stage)).collect();
    parts.push(Line::from(step.link()).with(Role::Maths, &step.value));
    let mut lines = vec![Line::new().strong(&step.label)];
    let indent = Line::spaces(lines[0].spelt(charset).width().min(8));
    for part in parts {
        match lines.last_mut() {
            Some(last)
                if last.clone().then(&part).spelt(charset).width() <= width || last.to_string() == step.label =>
            {
                *last = last.clone().then(part);
            }
            _ => lines.extend(part.hang(indent.clone(), width, charset)),
        }
    }
    let mut lines: Vec<_> = lines.iter().flat_map(|line| fitted(line, width, charset)).collect();
    lines.extend(detail_lines(step, width, charset));
    lines.extend(
        Some(&step.note)
            .filter(|note| !note.is_empty())
            .into_iter()
            .flat_map(|note| Role::Muted.line(note).hang("  ", width, charset)),
    );
    lines
}

/// A step whose value is a matrix, set out in rows if they fit. Only the last stage of its working is kept.
fn matrix_lines(step: &Step, width: usize, charset: Charset) -> Option<Vec<Line>> {
    let entries = match &step.value {
        Value::Numbers(numbers) => numbers.map(|number| Value::from(number).to_string()),
        Value::Formulas(formulas) => formulas.map(|formula| formula.to_string()),
        _ => return None,
    };
    let last = entries.nrows().checked_sub(1).filter(|_| entries.ncols() > 1)?;
    let mut table = Table::default();
    entries.row_iter().for_each(|row| table.row(row.iter().map(|entry| Role::Maths.line(entry))));
    let inner = table.narrowest(charset);
    let lead = |working: &str| Role::Strong.line(&step.label).plain(working).plain(step.link()).spelt(charset);
    let worked = step.stages().contains(&step.working.as_str()).then(|| lead(&format!(" = {}", step.working)));
    let lead = worked.into_iter().chain([lead("")]).find(|lead| lead.width() + inner + 4 <= width)?;
    let bracketed = |(index, row): (usize, Line)| {
        let (open, close) =
            [("⎡ ", " ⎤"), ("⎢ ", " ⎥"), ("⎣ ", " ⎦")][usize::from(index > 0) + usize::from(index == last)];
        let (start, gap) = (if index == 0 { lead.clone() } else { Line::spaces(lead.width()) }, inner - row.width());
        start.muted(charset.pick(open, "[ ")).then(row).then(Line::spaces(gap)).muted(charset.pick(close, " ]"))
    };
    Some(table.lines(inner, charset).into_iter().enumerate().map(bracketed).collect())
}

/// Wrapping would drop a line's indent, so only a line that needs it is wrapped.
pub fn fitted(line: &Line, width: usize, charset: Charset) -> Vec<Line> {
    if line.spelt(charset).width() <= width { vec![line.spelt(charset)] } else { line.wrap(width, charset) }
}

fn detail_lines(step: &Step, width: usize, charset: Charset) -> Vec<Line> {
    let Some((header, rows)) = step.detail.split_first() else { return Vec::new() };
    let mut table = Table::new(header.iter().map(|title| Role::Muted.line(title)));
    for row in rows {
        let role =
            |cell: &str| [('✓', Role::Good), ('✗', Role::Bad)].into_iter().find(|(mark, _)| cell.starts_with(*mark));
        table.row(row.iter().map(|cell| role(cell).map_or(Role::Plain, |(_, role)| role).line(cell)));
    }
    table.lines(width.saturating_sub(2), charset).into_iter().map(|line| Line::spaces(2).then(line)).collect()
}

/// The rules of the table's columns, on one line.
pub fn column_formulas(solution: &Solution) -> Line {
    let columns = solution.table.iter().flat_map(|table| &table.columns).filter(|column| !column.formula.is_empty());
    let rules = columns.map(|column| Role::Maths.line(format_args!("{} = {}", column.title, column.formula)));
    rules.reduce(|all, rule| all.plain(",  ").then(rule)).unwrap_or_default()
}

/// The solution's table when `known` steps may be seen. `show` gives the text of a step's cell or of an echo of it.
/// A `compact` one leaves out the columns that only repeat.
pub fn solution_table(solution: &Solution, known: usize, compact: bool, show: impl Fn(&Cell) -> Line) -> Option<Table> {
    let layout = solution.table.as_ref()?;
    let is_kept = |column: &Column| !(compact && column.repeats);
    let mut table =
        Table::new(layout.columns.iter().filter(|column| is_kept(column)).map(|column| column.title.as_str()));
    let rows: Vec<_> = layout.rows.iter().filter(|row| row.from <= known).collect();
    for row in &rows {
        let cells = row.cells.iter().zip(&layout.columns).filter(|(_, column)| is_kept(column));
        if row.cells.is_empty() {
            table.row([Role::Muted.line("⋮")]);
        } else {
            table.row(cells.map(|(cell, _)| show(cell)));
        }
    }
    (!rows.is_empty()).then(|| table.ruled())
}

/// A cell of a table in which everything is known.
pub fn known_cell(solution: &Solution, cell: &Cell) -> Line {
    match cell {
        Cell::Text(text) => Line::from(text.as_str()),
        Cell::Step(index) | Cell::Echo(index) => {
            solution.steps().get(*index).map(|step| step.value.marked()).unwrap_or_default().into()
        }
    }
}

/// The whole working, fit to hand in.
pub fn solution_lines(solution: &Solution, width: usize, charset: Charset) -> Vec<Line> {
    let (answer, steps) = (solution.answer(), solution.steps());
    let rows = || solution.table.iter().flat_map(|table| &table.rows);
    let starts_row = |index: usize| rows().any(|row| row.cells.len() > 2 && row.begins == Some(index));
    let mut lines = Vec::new();
    for (index, step) in steps.iter().enumerate().filter(|(_, step)| !(step.unnamed && step.stages().is_empty())) {
        lines.extend((starts_row(index) && index > 0).then(Line::new));
        lines.extend(step_lines(step, width, charset));
    }
    let table = |compact| solution_table(solution, steps.len(), compact, |cell| known_cell(solution, cell));
    if let Some(table) = table(false).filter(|table| table.narrowest(charset) <= width).or_else(|| table(true)) {
        lines.push(Line::new());
        lines.extend(table.lines(width, charset));
    }
    lines.push(Line::new());
    lines.extend(remark_lines(solution, width, charset));
    lines.extend(answer_line(answer).hang(Role::Good.line("Answer: "), width, charset));
    lines
}

pub fn remark_lines(solution: &Solution, width: usize, charset: Charset) -> Vec<Line> {
    let remarks = Some(solution.remarks.join(" ")).filter(|remarks| !remarks.is_empty());
    remarks.map(|remarks| prose(&remarks).wrap(width, charset)).unwrap_or_default()
}

/// The answer on its own: `x₂ = 2.25`, or `saddle`.
pub fn answer_line(answer: &Step) -> Line {
    match &answer.value {
        value if answer.is_equation() && !answer.unnamed => {
            Line::new().strong(format_args!("{}{}{value}", answer.label, answer.link()))
        }
        Value::Word(word) => Line::new().strong(word.plain()),
        Value::Selection(chosen)
            if let (Form::Selection { options, .. }, false) = (&answer.form, chosen.is_empty()) =>
        {
            Line::new().strong(chosen.iter().map(|index| options[*index].text.as_str()).collect::<Vec<_>>().join("; "))
        }
        value => Line::new().strong(value.marked()),
    }
}

/// The glyph of a verdict, so that it is never told by colour alone.
pub fn verdict_glyph(verdict: Verdict) -> Line {
    match verdict {
        Verdict::Correct => Role::Good.line("✓"),
        Verdict::Carried => Role::Warn.line("↪"),
        Verdict::Partial => Role::Warn.line("½"),
        Verdict::Wrong => Role::Bad.line("✗"),
        Verdict::Unreadable => Role::Warn.line("?"),
    }
}

pub fn mark_lines(mark: &Mark, width: usize, charset: Charset) -> Vec<Line> {
    prose(&mark.feedback).hang(verdict_glyph(mark.verdict).plain(" "), width, charset)
}
