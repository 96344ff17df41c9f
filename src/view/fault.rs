//! A fault in typed text, with a caret under the place.

use std::ops::Range;

use super::{Charset, Line, Role};
use crate::engine::{Fields, ProblemError};
use crate::lesson::Report;

/// Characters of a long text kept on each side of the fault.
const CONTEXT: usize = 30;

/// `text` after `prompt`, and a line that points at `span`.
pub fn pointed(prompt: &str, text: &str, span: &Range<usize>, charset: Charset) -> [Line; 2] {
    let part = |bytes: Range<usize>| text.get(bytes).unwrap_or_default().chars().collect::<Vec<_>>();
    let (before, inside, after) = (part(0..span.start), part(span.clone()), part(span.end..text.len()));
    let dots = |is_cut: bool| if is_cut { "…" } else { "" };
    let head = |chars: &[char]| chars.iter().take(CONTEXT).collect::<String>() + dots(chars.len() > CONTEXT);
    let tail =
        dots(before.len() > CONTEXT).to_owned() + &String::from_iter(&before[before.len().saturating_sub(CONTEXT)..]);
    let (lead, fault) = (Line::new().muted(prompt).plain(tail), Line::from(head(&inside)));
    let carets = Line::spaces(lead.spelt(charset).width()).bad("^".repeat(fault.spelt(charset).width().max(1)));
    [lead.then(fault).plain(head(&after)), carets]
}

pub fn problem_error(error: &ProblemError, fields: &Fields, charset: Charset) -> Vec<Line> {
    let mut lines = vec![Line::new().bad("error: ").strong(&error.message)];
    if let Some((name, text)) = error.field.and_then(|name| Some((name, fields.get(name)?))) {
        lines.extend(pointed(&format!("  {name} = "), text, &error.span.clone().unwrap_or(0..text.len()), charset));
    }
    lines.extend(error.help.iter().map(|help| Role::Accent.line("help: ").plain(help)));
    lines
}

/// A lesson's faults, coloured as rustc colours its own.
pub fn report_lines(report: &Report, width: usize) -> Vec<Line> {
    let tag = |line: &String| match line.split_once('|') {
        _ if let Some(message) = line.strip_prefix("error:") => Line::new().bad("error:").strong(message),
        _ if let Some(message) = line.strip_prefix("warning:") => Role::Accent.line("warning:").strong(message),
        Some((gutter, carets)) if gutter.trim().is_empty() => Line::new().muted(gutter).muted('|').bad(carets),
        Some((gutter, text)) if gutter.trim().parse::<usize>().is_ok() => {
            Line::new().muted(gutter).muted('|').plain(text)
        }
        _ if let Some((gutter, help)) = line.split_once("= help:") => {
            Line::from(gutter).with(Role::Accent, "= help:").plain(help)
        }
        _ => line.as_str().into(),
    };
    report.lines_within(width).iter().map(tag).collect()
}
