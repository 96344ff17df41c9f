//! From TOML to a lesson. Reading goes on past a fault, so that one pass finds them all.

mod choice;
mod letter;
mod macros;
mod page;
mod parts;
mod plot;
mod problem;
mod syntax;
mod table;
mod vary;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

pub use self::letter::RateLetter;
use self::table::{Node, TomlTable};
use super::keys::{self, FORMAT};
use super::latex::Macros;
use super::report::{Fault, Report};
use super::source::{Source, Span};
use super::{Lesson, Page, prose};
use crate::maths::Name;

pub(super) const LONGEST_ID: usize = 80;

/// A lesson with those of its pages that could be read, and the faults.
pub(super) struct ReadLesson {
    pub lesson: Lesson,
    pub source: Arc<Source>,
    pub id_span: Option<Span>,
    pub faults: Vec<Fault>,
}

impl ReadLesson {
    pub fn whole(self) -> Result<Lesson, Report> {
        if self.faults.is_empty() { Ok(self.lesson) } else { Err(Report::new(&self.source, self.faults)) }
    }
}

struct Reader {
    source: Arc<Source>,
    faults: Vec<Fault>,
    lesson_id: String,
    rate_symbol: Name,
    macros: Macros,
    /// The byte where each page id was first given.
    page_ids: HashMap<String, usize>,
    /// In order. Their faults are TOML's own, and no value on them is trusted.
    garbled_lines: Vec<Span>,
}

pub(super) fn lesson(source: Arc<Source>) -> ReadLesson {
    lesson_with(source, None)
}

pub(super) fn lesson_with(source: Arc<Source>, letter: Option<RateLetter>) -> ReadLesson {
    let (mut root, errors) = DeTable::parse_recoverable(&source.text);
    if let Some(letter) = letter {
        letter::rewrite(root.get_mut(), letter);
    }
    let garbled = syntax::garbled(&source.text, &errors);
    let root = Spanned::new(0..0, DeValue::Table(root.into_inner()));
    let mut reader = Reader {
        source: Arc::clone(&source),
        faults: Vec::new(),
        lesson_id: String::new(),
        rate_symbol: Name::new("α"),
        macros: Macros::default(),
        page_ids: HashMap::new(),
        garbled_lines: garbled.iter().map(|garbled| garbled.line.clone()).collect(),
    };
    let top = reader.table(&root, "a lesson", keys::LESSON).unwrap_or_default();
    let (mut lesson, id_span) = reader.heading(&top);
    let nodes = reader.page_nodes(&top);

    // What the parser makes of a table with broken syntax is a guess, and faults found in it would mislead.
    let starts: Vec<_> = nodes.iter().map(|node| node.span().start).collect();
    let part_of = |line: &Span| starts.partition_point(|start| *start <= line.end);
    let lost: HashSet<_> = garbled.iter().filter(|one| !one.is_contained).map(|one| part_of(&one.line)).collect();
    if lost.contains(&0) {
        reader.faults.clear();
    }
    if !top.get("format").is_some_and(is_newer) {
        let legible = nodes.iter().zip(1..).filter(|(_, part)| !lost.contains(part));
        lesson.pages = legible.filter_map(|(node, _)| reader.page(node)).collect();
    }
    name_pages(&mut lesson.pages);
    drop(root);
    let faults = garbled.into_iter().map(|garbled| garbled.fault).chain(reader.faults).collect();
    ReadLesson { lesson, source, id_span, faults }
}

fn is_newer(format: &Node) -> bool {
    format.get_ref().as_integer().is_some_and(|format| format.as_str().parse().is_ok_and(|own: i64| own > FORMAT))
}

impl Reader {
    fn heading(&mut self, top: &TomlTable) -> (Lesson, Option<Span>) {
        if let Some(format) = self.needed(top, "format", "format = 1") {
            if is_newer(format) {
                let fault = Fault::new(format.span(), format!("this downhill reads format {FORMAT}, not a later one"));
                self.faults = vec![fault.help("update downhill, or write `format = 1`")];
            } else if self.parsed::<i64>(format, "1, without quotes").is_some_and(|format| format != FORMAT) {
                self.refuse::<()>(Fault::new(format.span(), "there is no such format").help("write `format = 1`"));
            }
        }
        let id = self.needed(top, "id", "id = \"my-lesson\"").and_then(|node| Some((self.id(node)?, node.span())));
        let (id, id_span) = id.unzip();
        self.lesson_id = id.unwrap_or_default();
        if let Some(node) = top.get("macros") {
            self.read_macros(node);
        }
        let title = self.needed(top, "title", "title = \"My lesson\"").and_then(|node| self.line(node));
        let summary = top.get("summary").and_then(|node| self.line(node));
        if let Some(symbol) = top.get("rate-symbol").and_then(|node| self.text(node)) {
            match Name::parse(symbol.text.trim_start_matches('\\')) {
                Some(name) => self.rate_symbol = name,
                None => {
                    self.faults.push(Fault::new(symbol.span, "this is not a letter").help("write \"η\" or \"eta\""));
                }
            }
        }
        let (title, summary) = (title.unwrap_or_default(), summary.unwrap_or_default());
        let (id, path) = (self.lesson_id.clone(), self.source.path.clone());
        let is_core = self.switch(top, "core").unwrap_or_default();
        let sheet = top.get("sheet").and_then(|node| self.sheet(node)).unwrap_or_default();
        (Lesson { id, title, summary, is_core, sheet, path, pages: Vec::new() }, id_span)
    }

    fn sheet(&mut self, node: &Node) -> Option<Vec<(String, String)>> {
        let DeValue::Table(entries) = node.get_ref() else {
            return self.wrong_type(node, "`[sheet]`, and under it lines such as `\"Safe rates\" = '$0 < a < 2/c$'`");
        };
        let mut entries: Vec<_> = entries.iter().collect();
        entries.sort_by_key(|(name, _)| name.span().start);
        table::every(entries.into_iter().map(|(name, text)| Some((name.get_ref().to_string(), self.line(text)?))))
    }

    fn page_nodes<'a>(&mut self, top: &TomlTable<'a>) -> &'a [Node<'a>] {
        let fault = match top.get("page").map(|node| (node.span(), node.get_ref())) {
            Some((_, DeValue::Array(pages))) if !pages.is_empty() => return pages,
            Some((span, DeValue::Table(_))) => Fault::new(span, "a page's heading has two pairs of brackets"),
            _ => Fault::new(0..0, "this lesson has no pages"),
        };
        self.faults.push(fault.help("begin each page with the line `[[page]]`"));
        &[]
    }

    fn id(&mut self, node: &Node) -> Option<String> {
        let id = self.text(node)?;
        let is_allowed = |c: char| c.is_alphanumeric() || "-_.".contains(c) || !c.is_ascii() && !c.is_whitespace();
        if id.text.is_empty() || !id.text.chars().all(is_allowed) || id.text.chars().count() > LONGEST_ID {
            let message = format!("an id is 1 to {LONGEST_ID} letters, digits, hyphens, underscores and dots");
            return self.refuse(Fault::new(id.span, message).help("write one such as \"two-steps\""));
        }
        Some(id.text)
    }

    /// One line of plain text, with any maths in Unicode.
    fn line(&mut self, node: &Node) -> Option<String> {
        let written = self.text(node)?;
        if let Some(at) = written.text.find("@{") {
            let fault = Fault::new(written.locate(&(at..at + 2), &self.source), "`@{...}` is not filled in here");
            return self.refuse(fault.help("it stays the same for every variant, so put the numbers in `text`"));
        }
        // Most titles are only words, and reading them as Markdown would take a fifth of the start-up.
        if written.text.chars().all(|c| c.is_alphanumeric() || " ,:?-".contains(c)) {
            return Some(written.text.split_whitespace().collect::<Vec<_>>().join(" "));
        }
        let line = self.prose(node)?;
        self.faults.extend(line.faults(&self.source));
        Some(prose::plain(&line.unfilled()))
    }
}

/// Gives an id to each page without one, which edits to its text and to other parts of the lesson leave alone.
/// No author's id has a `#` or a `+`.
fn name_pages(pages: &mut [Page]) {
    let (mut titles, mut anchor, mut distance) = (HashSet::new(), String::new(), 0);
    for page in pages {
        if page.id.is_empty() && !page.title.is_empty() && titles.insert(page.title.clone()) {
            page.id = format!("#{}", page.title);
        }
        if page.id.is_empty() {
            distance += 1;
            page.id = format!("{anchor}+{distance}");
        } else {
            (anchor, distance) = (page.id.clone(), 0);
        }
    }
}
