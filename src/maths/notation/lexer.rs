//! Characters to lexemes, each with its place.

use std::ops::Range;

use super::snippet::{closer, is_blank, is_closer};
use super::words::{self, Callee, Word};
use super::{Fault, Read, Scope, Snippet};
use crate::maths::name::{index_prefix, is_letter, raised_prefix};
use crate::maths::{Builtin, Expr, Name, Number};

pub(super) const MINUS_SIGNS: [char; 6] = ['-', '−', '–', '—', '‐', '‑'];
pub(super) const TIMES_SIGNS: [char; 6] = ['*', '·', '×', '⋅', '∙', '∗'];
const FRACTIONS: [(char, i128, i128); 5] = [('½', 1, 2), ('⅓', 1, 3), ('⅔', 2, 3), ('¼', 1, 4), ('¾', 3, 4)];
/// The step counter under a name, which adds nothing in a rule such as xₜ − α∇f(xₜ).
const STEP_MARKS: [&str; 9] = ["_{t}", "_{k}", "_{n}", "_t", "_k", "_n", "ₜ", "ₖ", "ₙ"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Operator {
    Plus,
    Minus,
    Times,
    Over,
    Power,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Kind {
    /// A number, constant or variable.
    Value(Expr),
    Function(Callee),
    Operator(Operator),
    Raised(i32),
    Open(char),
    Close(char),
    Bar,
    Bang,
}

#[derive(Clone, Debug)]
pub(super) struct Lexeme {
    pub kind: Kind,
    pub span: Range<usize>,
}

pub(super) fn lex(source: Snippet, scope: &Scope) -> Read<Vec<Lexeme>> {
    let mut lexer = Lexer { source, scope, vocabulary: Vec::new(), at: 0, lexemes: Vec::new() };
    while let Some(c) = lexer.rest().chars().next() {
        lexer.step(c)?;
    }
    if lexer.lexemes.is_empty() { Err(source.error(Fault::Empty)) } else { Ok(lexer.lexemes) }
}

struct Lexer<'a> {
    source: Snippet<'a>,
    scope: &'a Scope,
    /// Made when the first letter is met.
    vocabulary: Vec<(String, Word)>,
    at: usize,
    lexemes: Vec<Lexeme>,
}

impl<'a> Lexer<'a> {
    fn rest(&self) -> &'a str {
        &self.source.text()[self.at..]
    }

    fn push(&mut self, kind: Kind, length: usize) {
        self.lexemes.push(Lexeme { kind, span: self.at..self.at + length });
        self.at += length;
    }

    fn fail<T>(&self, length: usize, fault: Fault) -> Read<T> {
        Err(self.source.error_at(&(self.at..self.at + length), fault))
    }

    fn step(&mut self, c: char) -> Read<()> {
        let mut length = c.len_utf8();
        let kind = match c {
            _ if is_blank(c) => {
                self.at += length;
                return Ok(());
            }
            '0'..='9' | '.' => return self.number(),
            'x' | 'X' if self.rest()[1..].trim_start().starts_with("10^") && !self.scope.reads("x") => {
                Kind::Operator(Operator::Times)
            }
            _ if is_letter(c) => return self.words(),
            '*' if self.rest().starts_with("**") => {
                length = 2;
                Kind::Operator(Operator::Power)
            }
            '+' => Kind::Operator(Operator::Plus),
            _ if MINUS_SIGNS.contains(&c) => Kind::Operator(Operator::Minus),
            _ if TIMES_SIGNS.contains(&c) => Kind::Operator(Operator::Times),
            '/' | '÷' | '⁄' | '∕' => Kind::Operator(Operator::Over),
            '^' => Kind::Operator(Operator::Power),
            '√' => Kind::Function(Callee::Builtin(Builtin::Sqrt)),
            '∛' => Kind::Function(Callee::CubeRoot),
            '|' => Kind::Bar,
            '!' => Kind::Bang,
            _ if closer(c).is_some() => Kind::Open(c),
            _ if is_closer(c) => Kind::Close(c),
            _ if let Some((_, top, bottom)) = FRACTIONS.iter().find(|(glyph, ..)| *glyph == c) => {
                Kind::Value(Number::fraction(*top, *bottom).into())
            }
            _ if let (digits, bytes) = raised_prefix(self.rest())
                && let Ok(power) = digits.parse() =>
            {
                length = bytes;
                Kind::Raised(power)
            }
            ',' if self.source.text()[..self.at].ends_with(is_digit) && self.rest()[1..].starts_with(is_digit) => {
                return self.fail(1, Fault::DecimalComma(self.source.text().replacen(',', ".", 1)));
            }
            _ => return self.fail(length, Fault::Stray(c)),
        };
        self.push(kind, length);
        Ok(())
    }

    fn number(&mut self) -> Read<()> {
        let rest = self.rest();
        let end_of_digits = |text: &str| text.find(|c| !is_digit(c) && c != '.').unwrap_or(text.len());
        let mut length = end_of_digits(rest);
        if let Some(exponent) = rest[length..].strip_prefix(['e', 'E']) {
            let digits = exponent.strip_prefix(['+', '-', '−']).unwrap_or(exponent);
            if digits.starts_with(is_digit) {
                length = rest.len() - digits.len() + end_of_digits(digits);
            }
        }
        let Some(number) = Number::from_literal(&rest[..length].replace('−', "-")) else {
            return self.fail(length, Fault::BadNumber(rest[..length].into()));
        };
        if !number.is_finite() {
            return self.fail(length, Fault::NotFinite);
        }
        self.push(Kind::Value(number.into()), length);
        Ok(())
    }

    fn words(&mut self) -> Read<()> {
        let rest = self.rest();
        let run = &rest[..rest.find(|c| !is_letter(c)).unwrap_or(rest.len())];
        if self.vocabulary.is_empty() {
            self.vocabulary = self.scope.vocabulary(self.source.text());
        }
        let Some(words) = words::split(run, &self.vocabulary) else {
            return self.unknown(run, words::suggestion(run, self.scope));
        };
        for (word, length) in words {
            match word {
                Word::Constant(constant) => self.push(Kind::Value(Expr::Constant(constant)), length),
                Word::Function(callee) => self.function(callee, length),
                Word::Stem(stem) => self.variable(&stem, length)?,
            }
        }
        Ok(())
    }

    /// `log2(x)` and `log_2 x` name a base, while `log2` alone is ln 2.
    fn function(&mut self, callee: Callee, length: usize) {
        let (word, after) = self.rest().split_at(length);
        let based = index_prefix(after).filter(|_| word.eq_ignore_ascii_case("log")).and_then(|(base, bytes)| {
            let argument = after[bytes..].trim_start();
            let is_base =
                !after.starts_with(is_digit) || argument.starts_with(|c: char| c.is_alphanumeric() || c == '(');
            let function = [(2, Builtin::Log2), (10, Builtin::Log10)].into_iter().find(|(own, _)| *own == base)?.1;
            is_base.then_some((Callee::Builtin(function), length + bytes))
        });
        let (callee, length) = based.unwrap_or((callee, length));
        self.push(Kind::Function(callee), length);
    }

    fn variable(&mut self, stem: &Name, stem_length: usize) -> Read<()> {
        let after = &self.rest()[stem_length..];
        let (index, tail) = match index_prefix(after) {
            Some((index, bytes)) => (Some(index), bytes),
            None => (None, STEP_MARKS.iter().find(|mark| after.starts_with(**mark)).map_or(0, |mark| mark.len())),
        };
        let (name, length) = (Name::indexed(stem.stem(), index), stem_length + tail);
        if !self.scope.allows(&name) {
            let power = index.filter(|_| self.scope.allows(stem)).map(|index| format!("{stem}^{index}"));
            return self.unknown(&self.rest()[..length], power);
        }
        self.push(Kind::Value(Expr::Variable(name)), length);
        Ok(())
    }

    fn unknown(&self, word: &str, suggestion: Option<String>) -> Read<()> {
        let known = self.scope.suggested_names();
        self.fail(word.len(), Fault::UnknownWord { word: word.into(), suggestion, known })
    }
}

fn is_digit(c: char) -> bool {
    c.is_ascii_digit()
}
