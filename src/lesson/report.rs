//! What is wrong with a lesson file, in the style of rustc.

use std::fmt::{self, Display};
use std::sync::Arc;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use serde::Serialize;

use super::source::{Source, Span};

/// Past this many, the rest are only counted.
const MOST_SHOWN: usize = 100;
/// A message may quote the file, where one word can be megabytes long.
const LONGEST_MESSAGE: usize = 400;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    /// The lesson works, but probably not as its author meant.
    Warning,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Fault {
    pub severity: Severity,
    pub span: Option<Span>,
    pub message: String,
    pub note: Option<String>,
    pub help: Option<String>,
}

impl Fault {
    pub fn new(span: Span, message: impl Display) -> Self {
        Self { span: Some(span), ..Self::unplaced(message) }
    }

    pub fn unplaced(message: impl Display) -> Self {
        Self { severity: Severity::Error, span: None, message: message.to_string(), note: None, help: None }
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    pub fn note(self, note: impl Into<String>) -> Self {
        Self { note: Some(note.into()), ..self }
    }

    pub fn warning(self) -> Self {
        Self { severity: Severity::Warning, ..self }
    }
}

/// The faults of one file, in the order that they come in it.
#[derive(Clone)]
pub struct Report {
    source: Arc<Source>,
    faults: Vec<Fault>,
}

/// One fault, for other programs. Lines and columns count from 1.
#[derive(Debug, Serialize)]
pub struct Diagnostic {
    pub severity: Severity,
    pub line: Option<usize>,
    pub column: Option<usize>,
    pub message: String,
    pub note: Option<String>,
    pub help: Option<String>,
}

impl Report {
    pub(super) fn new(source: &Arc<Source>, mut faults: Vec<Fault>) -> Self {
        faults.sort_by_key(|fault| fault.span.as_ref().map(|span| span.start));
        faults.dedup_by(|a, b| a.span == b.span && a.message == b.message);
        Self { source: Arc::clone(source), faults }
    }

    /// A fault with a whole file or folder.
    pub(super) fn about(name: &str, fault: Fault) -> Self {
        Self::new(&Arc::new(Source { name: name.into(), ..Source::default() }), vec![fault])
    }

    /// The file's name, as it was given.
    pub fn name(&self) -> String {
        visible(&self.source.name)
    }

    pub fn count(&self, severity: Severity) -> usize {
        self.faults.iter().filter(|fault| fault.severity == severity).count()
    }

    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        let diagnostic = |fault: &Fault| {
            let place = fault.span.as_ref().map(|span| self.excerpt(span));
            Diagnostic {
                severity: fault.severity,
                line: place.as_ref().map(|place| place.number),
                column: place.map(|place| place.line[..place.span.start].chars().count() + 1),
                message: worded(&fault.message),
                note: fault.note.as_deref().map(worded),
                help: fault.help.as_deref().map(worded),
            }
        };
        self.faults.iter().take(MOST_SHOWN).map(diagnostic).collect()
    }

    /// Every fault, with a blank line between. No line holds a control character.
    pub fn lines(&self) -> Vec<String> {
        self.lines_within(100)
    }

    /// The same, with long lines of the file cut to this width.
    pub fn lines_within(&self, width: usize) -> Vec<String> {
        let renderer = Renderer::plain().term_width(width.max(40));
        let mut blocks: Vec<_> =
            self.faults.iter().take(MOST_SHOWN).map(|fault| renderer.render(&[self.group(fault)])).collect();
        if self.faults.len() > MOST_SHOWN {
            blocks.push(format!("note: {} more faults are not shown", self.faults.len() - MOST_SHOWN));
        }
        blocks.join("\n\n").lines().map(visible).collect()
    }

    fn group(&self, fault: &Fault) -> Group<'_> {
        let level = if fault.severity == Severity::Error { Level::ERROR } else { Level::WARNING };
        let title = level.primary_title(worded(&fault.message));
        let group = match fault.span.as_ref().map(|span| self.excerpt(span)) {
            Some(Excerpt { number, line, span }) => {
                let snippet = Snippet::source(line).line_start(number).path(self.name()).fold(false);
                title.element(snippet.annotation(AnnotationKind::Primary.span(span)))
            }
            None => title.element(Origin::path(self.name())),
        };
        let remarks = [(Level::NOTE, &fault.note), (Level::HELP, &fault.help)];
        group.elements(remarks.into_iter().filter_map(|(level, text)| Some(level.message(worded(text.as_ref()?)))))
    }

    fn excerpt(&self, span: &Span) -> Excerpt<'_> {
        let text = self.source.text.trim_end_matches('\n');
        let start = text.floor_char_boundary(span.start);
        let line_start = text[..start].rfind('\n').map_or(0, |at| at + 1);
        let line = text[line_start..].split('\n').next().unwrap_or_default();
        let span = start - line_start..line.ceil_char_boundary(span.end.max(start + 1) - line_start);
        Excerpt { number: text[..start].matches('\n').count() + 1, line, span }
    }
}

/// The first line of a span.
struct Excerpt<'a> {
    number: usize,
    line: &'a str,
    span: Span,
}

fn visible(text: &str) -> String {
    text.replace(char::is_control, "\u{fffd}")
}

fn worded(message: &str) -> String {
    let end = message.floor_char_boundary(LONGEST_MESSAGE);
    visible(&message[..end].replace('\n', " ")) + if end < message.len() { "…" } else { "" }
}

impl Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.lines().join("\n"))
    }
}

impl fmt::Debug for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "\n{self}")
    }
}
