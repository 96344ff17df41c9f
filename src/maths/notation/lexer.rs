//! Characters to lexemes, each with its place.

mod arrays;

use std::ops::Range;

use unicode_normalization::UnicodeNormalization;

use arrays::ArrayState;
pub(super) use arrays::{Summation, has_sum};

use super::chain::SIGNS;
use super::literal::{self, is_digit};
use super::piecewise::Piecewise;
use super::snippet::{MINUS_SIGNS, TRANSPOSES, closer, is_blank, is_closer, leading};
use super::words::{self, Callee, Word};
use super::{Fault, OwnWord, Read, Scope, Snippet};
use crate::maths::name::{index_prefix, is_letter, raised_prefix};
use crate::maths::{Builtin, Expr, Name, Number, Operator, Relation};

pub(super) const TIMES_SIGNS: [char; 7] = ['*', '·', '×', '⋅', '∙', '∗', '⊙'];
/// Letters that count steps. Under or over a name they add nothing in a rule such as xₜ − α∇f(xₜ).
const COUNTERS: [(&str, &str); 4] = [("t", "ᵗ"), ("k", "ᵏ"), ("n", "ⁿ"), ("i", "ⁱ")];
/// Signs that are refused by the name of what they stand for.
const UNSUPPORTED: [(&str, &str); 8] = [
    ("‖∥", "a norm"),
    ("∑Σ", "a sum over an index"),
    ("∏Π", "a product over an index"),
    ("∫", "an integral"),
    ("@", "a matrix product"),
    ("'′″", "a transpose or a prime"),
    ("∇∂", "a derivative that is not worked out"),
    ("%", "a percentage or a remainder"),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Infix {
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
    Infix(Infix),
    Relation(Relation),
    Raised(i32),
    Transpose,
    Sum(Summation),
    /// A dot product, or one that goes entry by entry.
    Pairing(Operator),
    Open(char),
    Close(char),
    Bar,
    Bang,
    Comma,
}

#[derive(Clone, Debug)]
pub(super) struct Lexeme {
    pub kind: Kind,
    pub span: Range<usize>,
}

impl Lexeme {
    pub fn name(&self) -> Option<&Name> {
        if let Kind::Value(Expr::Variable(name)) = &self.kind { Some(name) } else { None }
    }
}

pub(super) fn lex(source: Snippet, scope: &Scope) -> Read<Vec<Lexeme>> {
    let mut lexer = Lexer {
        source,
        scope,
        vocabulary: Vec::new(),
        counter: None,
        arrays: ArrayState::default(),
        at: 0,
        lexemes: Vec::new(),
    };
    while let Some(c) = lexer.rest().chars().next() {
        // A rule has lengths and transposes, but no more of matrix notation.
        let is_in_rule = scope.own.is_some() && "‖∥|_₁₂^ᵀ".contains(c);
        if !((scope.arrays || is_in_rule) && lexer.array_step(c)?) {
            lexer.step(c)?;
        }
    }
    if scope.arrays {
        lexer.finish_arrays()?;
    }
    if lexer.lexemes.is_empty() { Err(source.error(Fault::Empty)) } else { Ok(lexer.lexemes) }
}

struct Lexer<'a> {
    source: Snippet<'a>,
    scope: &'a Scope,
    /// Made when the first letter is met.
    vocabulary: Vec<(&'a str, Word)>,
    /// The letter that has been seen to count steps.
    counter: Option<&'static str>,
    arrays: ArrayState,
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
            _ if let Some((word, bytes)) = self.scope.own.as_ref().and_then(|own| own.word(self.rest())) => {
                length = bytes;
                match word {
                    OwnWord::Value(value) => Kind::Value(value),
                    OwnWord::Function(name) => Kind::Function(Callee::Own(name)),
                    OwnWord::Refused(fault) => return self.fail(length, fault),
                }
            }
            '.' if let method @ [_, ..] = leading(&self.rest()[1..], is_letter).as_bytes() => {
                let call = &self.rest()[..=method.len()];
                return self.fail(call.len(), Fault::Unsupported(format!("the method {call}")));
            }
            '0'..='9' | '.' => {
                let (number, bytes) = literal::number(self.source, self.at)?;
                length = bytes;
                Kind::Value(number.into())
            }
            'x' | 'X' if self.rest()[1..].trim_start().starts_with("10^") && !self.scope.reads("x") => {
                Kind::Infix(Infix::Times)
            }
            'Σ' if self.scope.arrays => return self.words(),
            _ if let Some((_, what)) = UNSUPPORTED.iter().find(|(signs, _)| signs.contains(c)) => {
                return self.fail(length, Fault::Unsupported((*what).into()));
            }
            '^' if let Some(mark) = TRANSPOSES.iter().find(|mark| self.rest().starts_with(**mark))
                && !self.scope.declares(&Name::new("T"))
                && !index_prefix(&self.rest()[mark.len()..])
                    .is_some_and(|(index, _)| self.scope.declares(&Name::indexed("T", Some(index))))
                && !self.source.text()[..self.at].ends_with(|c| is_digit(c) || c == 'e') =>
            {
                return self.fail(mark.len(), Fault::Unsupported("a transpose".into()));
            }
            '^' if let Some(count) = self.rest().strip_prefix("^{(")
                && count.trim_start_matches(is_digit).starts_with(")}") =>
            {
                let mark = &self.rest()[..leading(count, is_digit).len() + 5];
                return self.fail(mark.len(), Fault::Unsupported(format!("the raised count {mark}")));
            }
            _ if let Some((sign, relation)) = SIGNS.iter().find(|(sign, _)| self.rest().starts_with(sign))
                && self.takes_conditions() =>
            {
                length = sign.len();
                Kind::Relation(*relation)
            }
            '∞' => return self.fail(length, Fault::NotFinite),
            '+' if self.rest().starts_with("+- ") || self.rest().starts_with("+/-") => {
                return self.fail(2, Fault::Stray('±'));
            }
            _ if is_letter(c) => return self.words(),
            '*' if self.rest().starts_with("**") => {
                length = 2;
                Kind::Infix(Infix::Power)
            }
            '+' => Kind::Infix(Infix::Plus),
            _ if MINUS_SIGNS.contains(&c) => Kind::Infix(Infix::Minus),
            _ if TIMES_SIGNS.contains(&c) => Kind::Infix(Infix::Times),
            '/' | '÷' | '⁄' | '∕' => Kind::Infix(Infix::Over),
            '^' => Kind::Infix(Infix::Power),
            '√' => Kind::Function(Callee::Builtin(Builtin::Sqrt)),
            '∛' => Kind::Function(Callee::CubeRoot),
            '|' => Kind::Bar,
            '!' => Kind::Bang,
            ',' => Kind::Comma,
            _ if closer(c).is_some() => Kind::Open(c),
            _ if is_closer(c) => Kind::Close(c),
            _ if let Some(fraction) = fraction(c) => Kind::Value(fraction.into()),
            _ if let (digits, bytes) = raised_prefix(self.rest())
                && let Ok(power) = digits.parse() =>
            {
                length = bytes;
                Kind::Raised(power)
            }
            _ => return self.fail(length, Fault::Stray(c)),
        };
        self.push(kind, length);
        Ok(())
    }

    fn takes_conditions(&self) -> bool {
        let takes = |own: &Lexeme| matches!(own.kind, Kind::Function(Callee::Piecewise(own)) if own.has_conditions());
        self.lexemes.iter().any(takes)
    }

    fn words(&mut self) -> Read<()> {
        let rest = self.rest();
        let is_in_run = |c| is_letter(c) && !self.is_sum_sign(c);
        let (run, token) = (leading(rest, is_in_run), leading(rest, |c| is_in_run(c) || is_digit(c)));
        let is_called = rest[token.len()..].starts_with('(');
        if self.vocabulary.is_empty() {
            self.vocabulary = self.scope.vocabulary(self.source.text());
        }
        if let Some(callee) = words::code_function(token).filter(|_| is_called) {
            self.push(Kind::Function(callee), token.len());
            return Ok(());
        }
        let words = words::split(run, &self.vocabulary);
        if let Some(function) = Piecewise::named(run)
            && (words.is_none() || rest[run.len()..].trim_start().starts_with(|c| closer(c).is_some()))
        {
            self.push(Kind::Function(Callee::Piecewise(function)), run.len());
            return Ok(());
        }
        if words::is_unsupported(token) && (is_called || words.is_none()) {
            return self.fail(token.len(), Fault::Unsupported(format!("the function {token}")));
        }
        let Some(words) = words else {
            if ["inf", "infinity", "nan"].iter().any(|word| word.eq_ignore_ascii_case(run)) {
                return self.fail(run.len(), Fault::NotFinite);
            }
            if self.is_sigmoid(run) {
                return self.sigmoid(run.len());
            }
            return self.unknown(run, words::suggestion(run, is_called, self.scope));
        };
        for (spelling, word) in words {
            let length = spelling.len();
            match word {
                Word::Constant(constant) => self.push(Kind::Value(Expr::Constant(constant)), length),
                Word::Function(callee) => self.function(callee, length),
                Word::Stem if self.is_sigmoid(&self.rest()[..length]) => self.sigmoid(length)?,
                Word::Stem => self.variable(&Name::new(spelling), length)?,
            }
        }
        Ok(())
    }

    /// Whether the word that comes next is a σ with a bracket after it, where no name is σ.
    fn is_sigmoid(&self, word: &str) -> bool {
        let sigma = Name::new("σ");
        self.rest()[word.len()..].starts_with('(') && Name::new(word) == sigma && !self.scope.declares(&sigma)
    }

    fn sigmoid(&mut self, length: usize) -> Read<()> {
        let (text, word) = (self.source.text(), &self.rest()[..length]);
        let is_also_a_number = text.match_indices(word).any(|(at, _)| !text[at + length..].starts_with('('));
        if is_also_a_number && self.scope.allows(&Name::new(word)) {
            let error = self.source.error_at(&(self.at..self.at + length), Fault::Ambiguous(format!("{word}(…)")));
            return Err(error.guessing(["sigmoid".into(), format!("{word}*")]));
        }
        self.push(Kind::Function(Callee::Builtin(Builtin::Sigmoid)), length);
        Ok(())
    }

    /// `log2(x)`, `log3(x)` and `log_2 x` name a base, while `log2` alone is ln 2.
    fn function(&mut self, callee: Callee, length: usize) {
        let (word, after) = self.rest().split_at(length);
        let based = |(base, bytes): (u32, usize)| {
            let argument = after[bytes..].trim_start();
            let is_usual = matches!(base, 2 | 10) && argument.starts_with(|c: char| c.is_alphanumeric() || c == '(');
            let is_base = !after.starts_with(is_digit) || is_usual || after[bytes..].starts_with('(');
            let callee = match base {
                2 => Callee::Builtin(Builtin::Log2),
                10 => Callee::Builtin(Builtin::Log10),
                _ => Callee::Log(base),
            };
            is_base.then_some((callee, bytes))
        };
        let natural = || ["_e", "_{e}"].iter().find(|base| after.starts_with(**base)).map(|base| (callee, base.len()));
        let base = index_prefix(after).and_then(based).or_else(natural).filter(|_| word.eq_ignore_ascii_case("log"));
        let (callee, bytes) = base.unwrap_or((callee, 0));
        self.push(Kind::Function(callee), length + bytes);
    }

    fn variable(&mut self, stem: &Name, stem_length: usize) -> Read<()> {
        if self.scope.arrays && self.entry(stem, stem_length)? {
            return Ok(());
        }
        let after = &self.rest()[stem_length..];
        let (index, index_length) = match index_prefix(after) {
            Some((index, bytes)) => (Some(index), bytes),
            None => self.bracketed_index(stem, stem_length)?.map_or((None, 0), |(index, bytes)| (Some(index), bytes)),
        };
        let name = Name::indexed(stem.stem(), index);
        let length = stem_length + index_length + self.step_mark(&name, stem_length + index_length);
        if !self.scope.allows(&name) {
            let is_power = after.starts_with(is_digit) && self.scope.allows(stem);
            let power = index.filter(|index| is_power && *index > 1).map(|index| format!("{stem}^{index}"));
            return self.unknown(&self.rest()[..length], power);
        }
        if let Some(subscript) = self.rest()[length..].strip_prefix('_') {
            let braced = subscript.find('}').filter(|_| subscript.starts_with('{')).map(|at| at + 1);
            let length = length + 1 + braced.unwrap_or_else(|| leading(subscript, char::is_alphanumeric).len());
            return self.fail(length, Fault::Unsupported(format!("the subscript in {}", &self.rest()[..length])));
        }
        self.push(Kind::Value(Expr::Variable(name)), length);
        Ok(())
    }

    /// The index in MATLAB's `x(2)`, and its length. It is a factor instead where x is known as a number.
    fn bracketed_index(&self, stem: &Name, stem_length: usize) -> Read<Option<(u32, usize)>> {
        let index_in = |text: &str| {
            let digits = leading(text.strip_prefix('(')?, is_digit);
            Some((digits.parse::<u32>().ok().filter(|_| text[1 + digits.len()..].starts_with(')'))?, digits.len() + 2))
        };
        let (word, after) = self.rest().split_at(stem_length);
        let Some((index, bytes)) = index_in(after).filter(|_| !self.scope.declares(stem)) else { return Ok(None) };
        let text = self.source.text();
        let is_own = |at: &usize| !text[..*at].ends_with(is_letter) && !text[at + word.len()..].starts_with(is_letter);
        let uses: Vec<_> = text.match_indices(word).map(|(at, _)| at).filter(is_own).collect();
        let indices: Option<Vec<_>> = uses.iter().map(|at| index_in(&text[at + word.len()..])).collect();
        if !self.scope.allows(stem) || indices.is_some_and(|all| all.iter().any(|(index, _)| *index <= 1)) {
            return Ok(Some((index, bytes)));
        }
        let whole = self.source.slice(self.at..self.at + stem_length + bytes);
        let guesses = [format!("{word}_{index}"), format!("{word}*{index}")];
        Err(whole.error(Fault::Ambiguous(whole.text().into())).guessing(guesses))
    }

    /// The length of the step counter that is `offset` bytes ahead, or 0. One formula has one counter.
    fn step_mark(&mut self, name: &Name, offset: usize) -> usize {
        let after = &self.rest()[offset..];
        // Where names are not known beforehand, x_i is an entry of some data, and x^(k) is a power.
        let is_known = self.scope.declares(name);
        for (letter, raised) in COUNTERS.into_iter().filter(|_| after.starts_with(['_', '^', '⁽'])) {
            let below = [format!("_{{{letter}}}"), format!("_{letter}")];
            let above = [format!("⁽{raised}⁾"), format!("^{{({letter})}}"), format!("^({letter})")];
            let below = below.into_iter().filter(|_| is_known || letter != "i");
            let above = above.into_iter().filter(|_| is_known && !self.scope.allows(&Name::new(letter)));
            if let Some(mark) = below.chain(above).find(|mark| after.starts_with(mark))
                && *self.counter.get_or_insert(letter) == letter
            {
                return mark.len();
            }
        }
        0
    }

    fn unknown(&self, word: &str, guess: Option<String>) -> Read<()> {
        let fault = Fault::UnknownWord { word: word.into(), known: self.scope.suggested_names().into() };
        self.fail(word.len(), fault).map_err(|error| error.guessing(guess))
    }
}

/// The value of a character such as ½.
fn fraction(glyph: char) -> Option<Number> {
    let plain: String = std::iter::once(glyph).nfkc().collect();
    let (top, bottom) = plain.split_once('⁄')?;
    Some(Number::fraction(top.parse().ok()?, bottom.parse().ok()?))
}
