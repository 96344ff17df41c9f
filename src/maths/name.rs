//! Names of variables, and the small digits that go above and below the line.

use std::fmt;

use ecow::EcoString;

use super::{Script, greek};

/// The Greek letters that a formula may spell out. The names of the rest, such as xi and nu, could be products.
pub(super) fn spelt_greek() -> impl Iterator<Item = (&'static str, &'static str)> {
    greek().filter(|(name, _)| {
        name.as_bytes()[0].is_ascii_lowercase()
            && !matches!(*name, "zeta" | "iota" | "nu" | "xi" | "pi" | "upsilon" | "chi")
    })
}

/// A variable. `x1`, `x_1` and `x₁` are one name, as are `theta` and `θ`. Names sort naturally: x₂ before x₁₀.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Name {
    stem: EcoString,
    index: Option<u32>,
}

impl Name {
    pub fn new(stem: &str) -> Self {
        Self::indexed(stem, None)
    }

    pub fn indexed(stem: &str, index: Option<u32>) -> Self {
        let spelt = (stem.len() > 1 && stem.is_ascii()).then(|| spelt_greek().find(|(word, _)| *word == stem));
        let letter = spelt.flatten().map_or(stem, |(_, letter)| letter);
        Self { stem: letter.into(), index }
    }

    /// Reads a name that stands alone, such as an entry of `vars`.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim();
        let (stem, tail) = text.split_at(text.find(|c| !is_letter(c)).unwrap_or(text.len()));
        let index = match index_prefix(tail) {
            Some((index, length)) if length == tail.len() => Some(index),
            _ if tail.is_empty() => None,
            _ => return None,
        };
        (!stem.is_empty()).then(|| Self::indexed(stem, index))
    }

    pub fn stem(&self) -> &str {
        &self.stem
    }

    pub fn index(&self) -> Option<u32> {
        self.index
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{}", self.stem, self.index.map(subscript).unwrap_or_default())
    }
}

/// A letter on the line. Raised and lowered letters such as ₜ are alphabetic too, but start no name.
pub(super) fn is_letter(c: char) -> bool {
    c.is_alphabetic() && !matches!(c, '\u{02b0}'..='\u{02ff}' | '\u{1d2c}'..='\u{1dbf}' | '\u{2070}'..='\u{209f}')
}

/// The index that `text` begins with (`1`, `_1`, `_{1}`, `₁`) and its length in bytes.
pub(super) fn index_prefix(text: &str) -> Option<(u32, usize)> {
    let (open, close) = [("_{", "}"), ("_", ""), ("", "")].into_iter().find(|(open, _)| text.starts_with(open))?;
    let rest = &text[open.len()..];
    let is_plain = rest.starts_with(|c: char| c.is_ascii_digit());
    let digit = |c: char| if is_plain { Some(c) } else { Script::Sub.lower(c) }.filter(char::is_ascii_digit);
    let digits = &rest[..rest.find(|c| digit(c).is_none()).unwrap_or(rest.len())];
    let index = digits.chars().filter_map(digit).collect::<String>().parse().ok()?;
    rest[digits.len()..].starts_with(close).then_some((index, open.len() + digits.len() + close.len()))
}

/// The raised digits and signs that `text` begins with, as plain ones, and their length in bytes.
pub(super) fn raised_prefix(text: &str) -> (String, usize) {
    let plain = |c: char| Script::Super.lower(c).filter(|c| c.is_ascii_digit() || matches!(c, '+' | '-'));
    let length = text.find(|c| plain(c).is_none()).unwrap_or(text.len());
    (text[..length].chars().filter_map(plain).collect(), length)
}

pub fn subscript(n: impl fmt::Display) -> String {
    Script::Sub.shrink(&n.to_string()).unwrap_or_default()
}

pub fn superscript(n: impl fmt::Display) -> String {
    Script::Super.shrink(&n.to_string()).unwrap_or_default()
}
