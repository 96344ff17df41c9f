//! An author's Markdown, with the `@{...}` holes that each variant fills.

mod fitting;
mod holes;
mod pasted;

use pulldown_cmark::{Event, Parser, TagEnd};

pub use holes::Holes;

use self::fitting::Surroundings;
use self::pasted::Rewritten;
use super::latex::{self, LatexError, MARKDOWN, Macros};
use super::report::Fault;
use super::source::{Source, Span, Written};
use crate::engine::Value;

/// Finding a place in a long text takes time, so one text reports no more faults than this.
const MOST_FAULTS: usize = 20;

#[derive(Clone, Debug)]
pub struct Prose {
    written: Written,
    /// The text with all its maths between dollar signs, and its macros expanded.
    rewritten: Rewritten,
    /// Each `@{...}`, as bytes of the text.
    holes: Vec<Span>,
}

impl Prose {
    pub fn new(written: Written, macros: &Macros, source: &Source) -> Result<Self, Fault> {
        let rewritten = pasted::rewrite(&written.text, macros);
        let rewritten = rewritten.map_err(|error| fault(written.locate(&error.span, source), error))?;
        Self { written, rewritten, holes: Vec::new() }.with_holes(source)
    }

    /// Text that has holes, but is not Markdown.
    pub fn verbatim(written: Written, source: &Source) -> Result<Self, Fault> {
        Self { rewritten: Rewritten::unchanged(&written.text), written, holes: Vec::new() }.with_holes(source)
    }

    fn with_holes(mut self, source: &Source) -> Result<Self, Fault> {
        let text = &self.rewritten.text;
        for (start, _) in text.match_indices("@{") {
            let inside = &text[start + 2..];
            let Some(length) = inside.find(['{', '}', '\n', '$']).filter(|at| inside[*at..].starts_with('}')) else {
                let fault = Fault::new(self.locate(&(start..start + 2), source), "this `@{` is never closed");
                return Err(fault.help("end it with `}`; inside, write a plain formula such as @{2/a}, not LaTeX"));
            };
            self.holes.push(start..start + length + 3);
        }
        Ok(self)
    }

    /// Where in the file these bytes of the rewritten text came from.
    fn locate(&self, bytes: &Span, source: &Source) -> Span {
        self.written.locate(&self.rewritten.origin(bytes), source)
    }

    pub fn span(&self) -> Span {
        self.written.span.clone()
    }

    /// The text with a number of the same length in each hole, so that it parses as it will when filled.
    fn masked(&self) -> String {
        let mut text = self.rewritten.text.clone();
        for hole in &self.holes {
            text.replace_range(hole.clone(), &format!("{{{}}}", "0".repeat(hole.len() - 2)));
        }
        text
    }

    /// Its Markdown before any numbers are drawn, with an ellipsis in each hole.
    pub fn unfilled(&self) -> String {
        let mut text = self.rewritten.text.clone();
        self.holes.iter().rev().for_each(|hole| text.replace_range(hole.clone(), "…"));
        text
    }

    /// What cannot be shown.
    pub fn faults(&self, source: &Source) -> Vec<Fault> {
        let placed = |error: LatexError| fault(self.locate(&error.span, source), error);
        latex::errors_in(&self.masked()).into_iter().take(MOST_FAULTS).map(placed).collect()
    }

    pub fn hole_faults(&self, holes: &Holes) -> Vec<Fault> {
        self.holes.iter().filter_map(|hole| self.value(hole, holes).err()).take(MOST_FAULTS).collect()
    }

    fn value(&self, hole: &Span, holes: &Holes) -> Result<Value, Fault> {
        let start = hole.start + 2;
        holes.value(&self.rewritten.text[start..hole.end - 1]).map_err(|(bytes, fault)| Fault {
            span: Some(self.locate(&(start + bytes.start..start + bytes.end), holes.source)),
            ..fault
        })
    }

    pub fn markdown(&self, holes: &Holes) -> Result<String, Fault> {
        let text = &self.rewritten.text;
        if self.holes.is_empty() {
            return Ok(text.trim_end().into());
        }
        let masked = self.masked();
        let events = Parser::new_ext(&masked, MARKDOWN).into_offset_iter();
        let spans: Vec<_> = events.filter_map(|(event, span)| Some((span, Surroundings::of(&event)?))).collect();
        let (mut out, mut done) = (String::new(), 0);
        for hole in &self.holes {
            let value = self.value(hole, holes)?;
            let around = spans.get(spans.partition_point(|(span, _)| span.end <= hole.start));
            let surroundings =
                around.filter(|(span, _)| span.contains(&hole.start)).map(|(_, surroundings)| *surroundings);
            out.push_str(&text[done..hole.start]);
            fitting::append(&mut out, &value, &text[hole.end..], surroundings.unwrap_or(Surroundings::Words));
            done = hole.end;
        }
        Ok(out + text[done..].trim_end())
    }

    /// The text as notation, with each value in full and in brackets.
    pub fn notation(&self, holes: &Holes) -> Result<String, Fault> {
        let (text, mut out, mut done) = (&self.rewritten.text, String::new(), 0);
        for hole in &self.holes {
            out.extend([&text[done..hole.start], "(", &format!("{:#}", self.value(hole, holes)?), ")"]);
            done = hole.end;
        }
        Ok(out + &text[done..])
    }

    pub fn plain(&self, holes: &Holes) -> Result<String, Fault> {
        self.markdown(holes).map(|markdown| plain(&markdown))
    }
}

fn fault(span: Span, error: LatexError) -> Fault {
    Fault { help: error.help, ..Fault::new(span, error.message) }
}

/// A line of Markdown as plain text, with its maths in Unicode.
pub fn plain(markdown: &str) -> String {
    // With a word in front, an option such as "1. " or "> 0" starts no list or quote.
    let text = words(&format!(". {}", markdown.split_whitespace().collect::<Vec<_>>().join(" ")));
    text.strip_prefix('.').unwrap_or(&text).trim().into()
}

/// The same for a whole text, whose paragraphs, lists and tables run on.
pub fn words(markdown: &str) -> String {
    let piece = |event| match event {
        Event::InlineMath(maths) | Event::DisplayMath(maths) => {
            latex::to_unicode(&maths).unwrap_or_else(|_| maths.to_string())
        }
        Event::Text(text) | Event::Code(text) | Event::InlineHtml(text) => text.to_string(),
        Event::End(TagEnd::Emphasis | TagEnd::Strong | TagEnd::Link) | Event::Start(_) => String::new(),
        _ => " ".into(),
    };
    let text: String = Parser::new_ext(markdown, MARKDOWN).map(piece).collect();
    text.replace('\n', " ").replace(char::is_control, "")
}

/// Plain text as Markdown.
pub fn escaped(text: &str) -> String {
    text.chars().flat_map(|c| r"\*_[]<|$`".contains(c).then_some('\\').into_iter().chain([c])).collect()
}
