//! Markdown with `$maths$`, laid out as tagged lines.

use std::mem;

use pulldown_cmark::{Alignment, Event, Parser, Tag, TagEnd};

use super::stacked::stacked;
use super::{Align, Charset, Line, Role, Table};
use crate::lesson::latex;

const DISPLAY_INDENT: usize = 4;
const CODE_INDENT: usize = 2;

/// Blocks are set apart by a blank line, with none at either end.
pub fn markdown(source: &str, width: usize, charset: Charset) -> Vec<Line> {
    let mut page = Page { width, charset, ..Page::default() };
    for event in Parser::new_ext(source, latex::MARKDOWN) {
        page.read(event);
    }
    page.flush();
    page.lines
}

/// What a quote or list item puts before each of its lines.
struct Margin {
    next: Line,
    later: Line,
}

#[derive(Default)]
struct Page {
    width: usize,
    charset: Charset,
    lines: Vec<Line>,
    /// Text not yet laid out.
    text: Line,
    roles: Vec<Role>,
    margins: Vec<Margin>,
    /// For each open list, its next number if it has numbers.
    lists: Vec<Option<u64>>,
    gap_is_owed: bool,
    in_code_block: bool,
    aligns: Vec<Align>,
    table: Option<Table>,
    cells: Vec<Line>,
    link: Option<String>,
}

impl Page {
    fn read(&mut self, event: Event) {
        match event {
            Event::Start(tag) => self.open(tag),
            Event::End(tag) => self.close(tag),
            Event::Text(code) if self.in_code_block => {
                code.lines().for_each(|line| self.indented(&Role::Code.line(line), CODE_INDENT));
            }
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => self.write(&text),
            Event::Code(code) => self.text.push(Role::Code, &code),
            Event::DisplayMath(source) if self.table.is_none() => {
                self.end_block();
                match stacked(&source, self.charset).filter(|rows| rows[0].width() + DISPLAY_INDENT <= self.room()) {
                    Some(rows) => {
                        self.emit(rows.into_iter().map(|row| Line::spaces(DISPLAY_INDENT).then(row)).collect());
                    }
                    None => self.indented(&formula(&source), DISPLAY_INDENT),
                }
                self.end_block();
            }
            Event::InlineMath(source) | Event::DisplayMath(source) => {
                self.text = mem::take(&mut self.text).then(formula(&source));
            }
            Event::SoftBreak => self.write(" "),
            Event::HardBreak => self.flush(),
            Event::Rule => {
                self.end_block();
                self.emit(vec![Role::Muted.line(self.charset.spell("─").repeat(self.room().min(40)))]);
                self.end_block();
            }
            Event::FootnoteReference(_) | Event::TaskListMarker(_) => {}
        }
    }

    fn open(&mut self, tag: Tag) {
        match tag {
            Tag::Heading { .. } => self.roles.push(Role::Heading),
            Tag::Strong => self.roles.push(Role::Strong),
            Tag::Emphasis => self.roles.push(Role::Emphasis),
            Tag::Link { dest_url, .. } => self.link = Some(dest_url.into_string()),
            Tag::CodeBlock(_) => {
                self.end_block();
                self.in_code_block = true;
            }
            Tag::BlockQuote(_) => {
                self.end_block();
                let bar = Role::Accent.line(self.charset.spell("▎ "));
                self.indent(Margin { next: bar.clone(), later: bar });
            }
            Tag::List(first) => {
                self.flush();
                self.lists.push(first);
            }
            Tag::Item => {
                let marker = match self.lists.last_mut() {
                    Some(Some(number)) => format!("{}. ", mem::replace(number, *number + 1)),
                    _ => self.charset.pick("• ", "- ").to_owned(),
                };
                let next = Role::Accent.line(marker);
                self.indent(Margin { later: Line::spaces(next.width()), next });
            }
            Tag::Table(aligns) => {
                self.end_block();
                self.aligns = aligns.into_iter().map(align).collect();
                self.table = Some(Table::default());
            }
            _ => {}
        }
    }

    fn close(&mut self, tag: TagEnd) {
        match tag {
            TagEnd::Strong | TagEnd::Emphasis => drop(self.roles.pop()),
            TagEnd::Heading(_) => {
                self.roles.pop();
                self.end_block();
            }
            TagEnd::Link => {
                if let Some(url) = self.link.take().filter(|url| !self.text.to_string().ends_with(url)) {
                    self.text.push(Role::Muted, &format!(" ({url})"));
                }
            }
            TagEnd::Paragraph | TagEnd::HtmlBlock | TagEnd::CodeBlock => {
                self.in_code_block = false;
                self.end_block();
            }
            TagEnd::BlockQuote(_) | TagEnd::Item => {
                self.flush();
                self.margins.pop();
            }
            TagEnd::List(_) => {
                self.lists.pop();
                self.gap_is_owed |= self.lists.is_empty();
            }
            TagEnd::TableCell => self.cells.push(mem::take(&mut self.text)),
            TagEnd::TableHead => {
                self.table = Some(Table::new(self.cells.drain(..)).aligned(self.aligns.drain(..)).ruled());
            }
            TagEnd::TableRow => {
                if let Some(table) = &mut self.table {
                    table.row(self.cells.drain(..));
                }
            }
            TagEnd::Table => {
                let table = self.table.take().unwrap_or_default();
                self.emit(table.lines(self.room(), self.charset));
                self.end_block();
            }
            _ => {}
        }
    }

    fn write(&mut self, text: &str) {
        let text = if self.text.is_empty() { text.trim_start() } else { text };
        self.text.push(self.roles.last().copied().unwrap_or_default(), text);
    }

    fn indent(&mut self, margin: Margin) {
        self.pay_gap();
        self.margins.push(margin);
    }

    /// The margins that are drawn: nesting stops indenting once it would take half the width.
    fn depth(&self) -> usize {
        self.margins.len().min(self.width / 6)
    }

    fn room(&self) -> usize {
        self.width.saturating_sub(self.margins[..self.depth()].iter().map(|margin| margin.later.width()).sum())
    }

    fn indented(&mut self, line: &Line, indent: usize) {
        let indent = indent.min(self.room() / 4);
        self.emit(line.hang(Line::spaces(indent), self.room(), self.charset));
    }

    fn flush(&mut self) {
        let text = mem::take(&mut self.text).trimmed();
        if !text.is_empty() {
            self.emit(text.wrap(self.room(), self.charset));
        }
    }

    fn end_block(&mut self) {
        self.flush();
        self.gap_is_owed = true;
    }

    fn pay_gap(&mut self) {
        let margins = &self.margins[..self.depth()];
        let blank = margins.iter().fold(Line::new(), |line, margin| line.then(&margin.later)).trimmed();
        let follows_text = self.lines.last().is_some_and(|last| !last.is_empty() && *last != blank);
        if mem::take(&mut self.gap_is_owed) && follows_text {
            self.lines.push(blank);
        }
    }

    fn emit(&mut self, lines: Vec<Line>) {
        self.pay_gap();
        let depth = self.depth();
        for line in lines {
            let margins = self.margins[..depth].iter_mut();
            let prefixes = margins.map(|margin| mem::replace(&mut margin.next, margin.later.clone()));
            self.lines.push(prefixes.fold(Line::new(), Line::then).then(line).trimmed());
        }
    }
}

/// Checking a lesson refuses bad LaTeX, so what is left to do here is to lose nothing.
fn formula(source: &str) -> Line {
    latex::to_unicode(source).map_or_else(|_| Role::Bad.line(source), |text| Role::Maths.line(text))
}

fn align(alignment: Alignment) -> Align {
    match alignment {
        Alignment::None | Alignment::Left => Align::Left,
        Alignment::Center => Align::Centre,
        Alignment::Right => Align::Right,
    }
}

#[cfg(test)]
mod tests {
    use rand::{SeedableRng, seq::IndexedRandom};
    use rand_pcg::Pcg64;

    use super::*;

    const SOURCE: &str = "# Rule\nStep **down**:\n$$x_{t+1} = x_t - \\eta g$$\nwhere\n\n\
        - $g$ is the slope at the point we stand on\n  1. now\n- `eta` is small\n\n\
        > Mind the sign.\n>\n> Always.\n\n| t | $x_t$ |\n|--:|---|\n| 10 | 3 |\n\n```\nsolve\n```";

    #[test]
    fn every_block_is_laid_out() {
        let lines: Vec<_> = markdown(SOURCE, 30, Charset::Unicode).iter().map(Line::to_string).collect();
        let expected = "Rule\n\nStep down:\n\n    xₜ₊₁ = xₜ − ηg\n\nwhere\n\n\
            • g is the slope at the point\n  we stand on\n  1. now\n• eta is small\n\n\
            ▎ Mind the sign.\n▎\n▎ Always.\n\n t   xₜ\n───────\n10   3\n\n  solve";
        assert_eq!(lines.join("\n"), expected);
    }

    #[test]
    fn ascii_fits_any_width() {
        for width in 0..60 {
            for line in markdown(SOURCE, width, Charset::Ascii) {
                assert!(line.to_string().is_ascii() && line.width() <= width.max(4), "{width}: {line}");
            }
        }
    }

    #[test]
    fn any_jumble_is_laid_out_without_a_panic() {
        let pieces: Vec<_> =
            r"$ $ $$ \ \frac \sqrt \text \begin{matrix} \end{matrix} { } [ ] ( ^ _ ' | & - 1 . x é ² > * ` #"
                .split(' ')
                .chain([" ", "\n", "\n> ", "\n1. ", "\n|-|\n"])
                .collect();
        let mut rng = Pcg64::seed_from_u64(0);
        for width in (0..40).cycle().take(5000) {
            let source: String = (0..12).map(|_| *pieces.choose(&mut rng).unwrap()).collect();
            for source in [format!("${source}$"), source] {
                assert!(latex::errors_in(&source).iter().all(|error| source.get(error.span.clone()).is_some()));
                assert!(markdown(&source, width, Charset::Ascii).iter().all(|line| line.to_string().is_ascii()));
            }
        }
    }

    #[test]
    fn an_entity_cannot_smuggle_an_escape() {
        assert_eq!(markdown("a&#27;[2Jb", 80, Charset::Unicode), [Line::from("a[2Jb")]);
    }
}
