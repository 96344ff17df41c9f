//! Spans and lines. Their text is made printable on the way in, so no escape sequence can come out.

use std::fmt;

use unicode_width::UnicodeWidthStr;

use super::{Charset, Role};

/// `text` without control characters or direction overrides. Tabs and line breaks become spaces.
pub fn printable(text: &str) -> String {
    text.chars()
        .filter_map(|c| match c {
            '\t' | '\n' | '\u{2028}' | '\u{2029}' => Some(' '),
            '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => None,
            _ => (!c.is_control()).then_some(c),
        })
        .collect()
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Span {
    text: String,
    role: Role,
}

impl Span {
    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn role(&self) -> Role {
        self.role
    }
}

/// One line of tagged text: `Line::new().bad("✗ ").maths("3 + 0.25·2").plain(" climbs.")`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Line {
    spans: Vec<Span>,
}

macro_rules! appenders {
    ($($name:ident $role:ident),*) => {$(
        pub fn $name(self, text: impl fmt::Display) -> Self {
            self.with(Role::$role, text)
        }
    )*};
}

impl Line {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn spaces(count: usize) -> Self {
        " ".repeat(count).into()
    }

    appenders!(plain Plain, strong Strong, emphasis Emphasis, heading Heading, maths Maths, code Code);
    appenders!(muted Muted, accent Accent, good Good, bad Bad, warn Warn);

    pub fn with(mut self, role: Role, text: impl fmt::Display) -> Self {
        self.push(role, &text.to_string());
        self
    }

    pub fn push(&mut self, role: Role, text: &str) {
        let text = printable(text);
        match self.spans.last_mut() {
            _ if text.is_empty() => {}
            Some(last) if last.role == role => last.text.push_str(&text),
            _ => self.spans.push(Span { text, role }),
        }
    }

    /// This line, followed by `other`.
    pub fn then(mut self, other: impl Into<Line>) -> Self {
        for span in other.into().spans {
            self.push(span.role, &span.text);
        }
        self
    }

    /// Gives `role` to whatever is still plain.
    pub fn tinted(mut self, role: Role) -> Self {
        for span in self.spans.iter_mut().filter(|span| span.role == Role::Plain) {
            span.role = role;
        }
        self
    }

    pub fn spans(&self) -> &[Span] {
        &self.spans
    }

    pub fn is_empty(&self) -> bool {
        self.spans.is_empty()
    }

    /// In terminal columns.
    pub fn width(&self) -> usize {
        self.spans.iter().map(|span| span.text.width()).sum()
    }

    /// The same line, in the characters `charset` has.
    pub fn spelt(&self, charset: Charset) -> Self {
        self.spans.iter().fold(Self::new(), |line, span| line.with(span.role, charset.spell(&span.text)))
    }

    pub(super) fn trimmed(mut self) -> Self {
        while let Some(last) = self.spans.last_mut() {
            last.text.truncate(last.text.trim_end_matches(' ').len());
            if !last.text.is_empty() {
                break;
            }
            self.spans.pop();
        }
        self
    }
}

impl Role {
    /// A line that is all in this role.
    pub fn line(self, text: impl fmt::Display) -> Line {
        Line::new().with(self, text)
    }
}

impl From<&str> for Line {
    fn from(text: &str) -> Self {
        Role::Plain.line(text)
    }
}

impl From<String> for Line {
    fn from(text: String) -> Self {
        Role::Plain.line(text)
    }
}

impl From<&Line> for Line {
    fn from(line: &Line) -> Self {
        line.clone()
    }
}

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.spans.iter().try_for_each(|span| f.write_str(&span.text))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_and_overrides_never_enter_a_line() {
        let line = Line::from("a\x1b[2Jb\u{9b}c\u{202e}d\x07").maths("\te\r\nf");
        assert_eq!(line.to_string(), "a[2Jbcd e f");
    }
}
