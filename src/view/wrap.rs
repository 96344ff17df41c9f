//! Fits a line to a width, by wrapping or by cutting.

use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use super::{Charset, Line, Role};

struct Glyph<'a> {
    text: &'a str,
    role: Role,
}

impl Glyph<'_> {
    fn is_space(&self) -> bool {
        self.text == " "
    }

    fn ends_word(&self) -> bool {
        self.is_space() && self.role != Role::Maths
    }
}

impl Line {
    /// At least one line, none wider than `width` unless a single character is.
    pub fn wrap(&self, width: usize, charset: Charset) -> Vec<Line> {
        let spelt = self.spelt(charset);
        let glyphs = glyphs(&spelt);
        let mut rest = glyphs.as_slice();
        let mut lines = Vec::new();
        loop {
            let (line, after) = rest.split_at(break_point(rest, width));
            lines.push(join(line).trimmed());
            rest = &after[after.iter().take_while(|glyph| glyph.is_space()).count()..];
            if rest.is_empty() {
                return lines;
            }
        }
    }

    /// Wraps with `marker` before the first line, and the other lines indented to match.
    pub fn hang(&self, marker: impl Into<Line>, width: usize, charset: Charset) -> Vec<Line> {
        let marker = marker.into().spelt(charset);
        let lines = self.wrap(width.saturating_sub(marker.width()), charset);
        let indent = Line::spaces(marker.width());
        let prefixes = std::iter::once(marker).chain(std::iter::repeat(indent));
        prefixes.zip(lines).map(|(prefix, line)| prefix.then(line).trimmed()).collect()
    }

    /// One line no wider than `width`, ending in an ellipsis if it was cut.
    pub fn clip(&self, width: usize, charset: Charset) -> Line {
        let spelt = self.spelt(charset);
        if spelt.width() <= width {
            return spelt;
        }
        let ellipsis = Role::Muted.line(charset.spell("…"));
        let Some(room) = width.checked_sub(ellipsis.width()) else { return Line::new() };
        let glyphs = glyphs(&spelt);
        join(&glyphs[..fitting(&glyphs, room)]).then(ellipsis)
    }

    /// One line exactly `width` wide: clipped, or filled out with spaces.
    pub fn padded(&self, width: usize, charset: Charset) -> Line {
        let clipped = self.clip(width, charset);
        let spare = width.saturating_sub(clipped.width());
        clipped.then(Line::spaces(spare))
    }
}

fn glyphs(line: &Line) -> Vec<Glyph<'_>> {
    let spans = line.spans().iter();
    spans.flat_map(|span| span.text().graphemes(true).map(|text| Glyph { text, role: span.role() })).collect()
}

fn join(glyphs: &[Glyph]) -> Line {
    glyphs.iter().fold(Line::new(), |line, glyph| line.with(glyph.role, glyph.text))
}

/// How many of `glyphs` fit in `width`.
fn fitting(glyphs: &[Glyph], width: usize) -> usize {
    let mut used = 0;
    let fits = |glyph: &&Glyph| {
        used += glyph.text.width();
        used <= width
    };
    glyphs.iter().take_while(fits).count()
}

/// Between words if the next word or formula then fits; else before a relation, at any space, or anywhere.
fn break_point(glyphs: &[Glyph], width: usize) -> usize {
    let limit = fitting(glyphs, width);
    if limit == glyphs.len() {
        return limit;
    }
    let spaces = || (1..=limit).rev().filter(|&at| glyphs[at].is_space());
    let next_word_fits = |&at: &usize| {
        let next = &glyphs[at + 1..];
        let room = fitting(next, width);
        room == next.len() || next[..=room].iter().any(Glyph::ends_word)
    };
    let before_relation = |&at: &usize| {
        at > limit / 2 && glyphs.get(at + 1).is_some_and(|next| ["=", "≈", "<", ">", "≤", "≥"].contains(&next.text))
    };
    (spaces().find(|&at| glyphs[at].ends_word()).filter(next_word_fits))
        .or_else(|| spaces().find(before_relation))
        .or_else(|| spaces().next())
        .unwrap_or(limit.max(1))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(lines: &[Line]) -> Vec<String> {
        lines.iter().map(Line::to_string).collect()
    }

    #[test]
    fn a_formula_moves_whole_with_its_full_stop() {
        let line = Line::from("So we get ").maths("x = 3 − 1").plain(". Done.");
        assert_eq!(texts(&line.wrap(19, Charset::Unicode)), ["So we get", "x = 3 − 1. Done."]);
    }

    #[test]
    fn a_formula_too_long_for_any_line_breaks_before_a_relation() {
        let line = Role::Maths.line("x₁ = 3 − 0.25·2 = 3 − 0.5 = 2.5");
        assert_eq!(texts(&line.wrap(20, Charset::Unicode)), ["x₁ = 3 − 0.25·2", "= 3 − 0.5 = 2.5"]);
    }

    #[test]
    fn text_is_spelt_before_it_is_measured() {
        let lines = Line::from("α and β").hang("› ", 11, Charset::Ascii);
        assert_eq!(texts(&lines), ["> alpha and", "  beta"]);
    }

    #[test]
    fn every_width_keeps_every_character_and_fits() {
        let line = Line::from("勾配 descent ").maths("xₜ₊₁ = xₜ − α∇f(xₜ)").plain(" unbreakable");
        for width in 0..50 {
            let lines = line.wrap(width, Charset::Unicode);
            assert!(lines.iter().all(|line| line.width() <= width.max(2)));
            assert_eq!(texts(&lines).concat().replace(' ', ""), line.to_string().replace(' ', ""));
            assert!(line.clip(width, Charset::Ascii).width() <= width);
        }
    }
}
