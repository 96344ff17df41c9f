//! What is said about a lesson's item. An author's words are Markdown, and the engine's are plain.

use crate::engine::{Form, Value};
use crate::lesson::Item;
use crate::view::working;
use crate::view::{Charset, Line, Role, markdown, paragraph, prose};

/// A short piece of Markdown as one line, to be wrapped later.
pub fn inline(source: &str) -> Line {
    let lines = markdown(source, usize::from(u16::MAX), Charset::Unicode).into_iter().filter(|line| !line.is_empty());
    lines.reduce(|all, line| all.plain(" ").then(line)).unwrap_or_default()
}

/// The page's `text`, then the question. With `is_asked`, its precision too.
pub fn statement_lines(text: &str, item: &Item, is_asked: bool, width: usize, charset: Charset) -> Vec<Line> {
    let mut lines = markdown(text, width, charset);
    lines.extend((!lines.is_empty()).then(Line::new));
    let note = item.question.precision_note().filter(|_| is_asked && item.picks.is_none());
    let note = note.map(|note| Role::Muted.line(note).spelt(charset));
    let Some(prompt) = &item.prompt else {
        let statement = |after| paragraph(Line::new(), &item.question.problem.statement(), after, width, charset);
        let (bare, noted) =
            (statement(Line::new()), statement(note.iter().fold(Line::new(), |line, note| line.plain(" ").then(note))));
        // The note is never split between lines.
        let apart = note.iter().flat_map(|note| note.wrap(width, charset));
        lines.extend(if noted.len() == bare.len() { noted } else { bare.into_iter().chain(apart).collect() });
        return lines;
    };
    let mut question = markdown(prompt, width, charset);
    match (note, question.last_mut()) {
        (Some(note), Some(last)) if last.width() + note.width() < width => *last = last.clone().plain(" ").then(note),
        (Some(note), _) => question.extend(note.wrap(width, charset)),
        (None, _) => {}
    }
    [lines, question].concat()
}

/// The question as one line, for lists.
pub fn gist(item: &Item) -> Line {
    // One part's prompt has all the parts before it, then its own, and then says which to answer.
    let is_part = item.question.problem.is_in_parts() && item.parts.is_empty();
    let own = item.prompt.as_deref().filter(|_| is_part).and_then(|prompt| prompt.rsplit("\n\n").nth(1));
    own.or(item.prompt.as_deref()).map_or_else(|| prose(&item.question.problem.statement(), Charset::Unicode), inline)
}

/// The right answer as one line, in the words of its options if it has any.
pub fn key_line(item: &Item) -> Line {
    let answer = item.question.solution.answer();
    match (&answer.form, &answer.value) {
        (Form::Selection { options, .. }, Value::Selection(right)) if !right.is_empty() => {
            listed(right.iter().filter_map(|index| options.get(*index)).map(|option| Role::Plain.line(&option.text)))
        }
        _ => working::answer_line(answer),
    }
}

pub(super) fn listed(options: impl Iterator<Item = Line>) -> Line {
    options.reduce(|all, option| all.muted("; ").then(option)).unwrap_or_default()
}

/// What is said once the answer is known: each option's reason, the engine's remarks, and the author's last word.
pub(super) fn closing_lines(item: &Item, width: usize, charset: Charset) -> Vec<Line> {
    let (solution, mut lines) = (&item.question.solution, Vec::new());
    if let (Form::Selection { options, .. }, Value::Selection(right), None) =
        (&solution.answer().form, &solution.answer().value, &solution.table)
    {
        for (index, option) in options.iter().enumerate() {
            let marker = if right.contains(&index) { Role::Good.line("yes  ") } else { Role::Muted.line("no   ") };
            let text =
                Role::Plain.line(&option.text).tinted(if right.contains(&index) { Role::Strong } else { Role::Plain });
            lines.extend(text.muted(" – ").then(Role::Muted.line(&option.why)).hang(marker, width, charset));
        }
    }
    match &item.after {
        Some(after) => {
            lines.extend((!lines.is_empty()).then(Line::new));
            lines.extend(markdown(after, width, charset));
        }
        None => lines.extend(working::remark_lines(solution, width, charset)),
    }
    lines
}
