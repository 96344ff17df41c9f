//! The lexemes of matrix and sum notation: transposes, norms, Σ with its limits, xᵢ, and matrices written out.

use super::super::literal::is_digit;
use super::super::snippet::{TRANSPOSES, is_closer, leading};
use super::super::words::Callee;
use super::super::{Fault, Read, Scope, Snippet};
use super::{Kind, Lexeme, Lexer};
use crate::maths::name::{index_prefix, is_letter};
use crate::maths::{Expr, Name, Number, Operator, greek};

const SUMS: [(&str, Operator); 4] =
    [("sum", Operator::Total), ("Sum", Operator::Total), ("mean", Operator::Mean), ("avg", Operator::Mean)];
const FUNCTIONS: [(&str, Operator); 5] = [
    ("norm", Operator::Norm),
    ("dot", Operator::Dot),
    ("diag", Operator::Diagonal),
    ("inv", Operator::Inverse),
    ("transpose", Operator::Transpose),
];
const MOST_TERMS: i64 = 1000;

/// What has been met so far.
#[derive(Default)]
pub(super) struct ArrayState {
    /// The lexeme that opens each norm that is still open.
    norms: Vec<usize>,
    /// The one that opened the last to close.
    closed: Option<usize>,
    /// The letters that sums are said to run over.
    indices: Vec<char>,
}

/// A sum's sign or word.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::maths::notation) struct Summation {
    pub operator: Operator,
    pub limit: Option<Expr>,
    /// Whether it is written as a function: `sum(…)`.
    pub is_call: bool,
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphabetic())
}

pub(in crate::maths::notation) fn has_sum(text: &str) -> bool {
    text.contains(['∑', 'Σ']) || words(text).any(|word| SUMS.iter().any(|(own, _)| *own == word))
}

impl Snippet<'_> {
    /// Whether this is in matrix or sum notation, where the letters need not be numbers.
    pub fn has_arrays(self, scope: &Scope) -> bool {
        let text = self.text();
        let is_transpose = |(at, mark): (usize, &str)| {
            let (before, is_prime) = (&text[..at], !mark.contains('T'));
            let is_derivative = is_prime && before.ends_with(['f', 'g', 'h', '\'']);
            before.ends_with(|c: char| c.is_alphabetic() && c != 'e' || is_closer(c)) && !is_derivative
        };
        let has_transpose = TRANSPOSES.iter().flat_map(|mark| text.match_indices(mark)).any(is_transpose);
        // The bars of ||x| − |y|| and |x||y| pair up otherwise.
        let parts: Vec<_> = text.split("||").collect();
        let has_norm = parts.len() > 2 && parts.iter().all(|part| part.matches('|').count() % 2 == 0);
        has_transpose && !scope.declares(&Name::new("T"))
            || has_norm
            || has_sum(text)
            || text.contains(['‖', '∥', '@'])
            || text.split('[').skip(1).any(|inside| inside.contains(';'))
            || text.contains('⟨') && text.contains(',') && self.inside().is_none()
            || ["_i", "_{i}", "^{(i)}", "⁽ⁱ⁾"].iter().any(|index| text.contains(index))
            || words(text).any(|word| FUNCTIONS.iter().any(|(own, _)| *own == word))
    }
}

/// What is in the `{…}` or `(…)` that `text` begins with, or else its first letter or number, and how long that is.
fn script(text: &str) -> Option<(&str, usize)> {
    let inside = |open, close| text.strip_prefix(open).and_then(|rest: &str| rest.split_once(close)).map(|pair| pair.0);
    if let Some(inside) = inside('{', '}').or_else(|| inside('(', ')')) {
        return Some((inside, inside.len() + 2));
    }
    let first = text.chars().next().filter(|c| c.is_alphanumeric())?;
    let bare = if is_digit(first) { leading(text, is_digit) } else { &text[..first.len_utf8()] };
    Some((bare, bare.len()))
}

impl Lexer<'_> {
    /// Reads what comes next if it belongs to this notation, and says whether it did.
    pub(super) fn array_step(&mut self, c: char) -> Read<bool> {
        let rest = self.rest();
        let word = leading(rest, |c| c.is_ascii_alphabetic());
        let named = |table: &[(&str, Operator)]| table.iter().find(|(own, _)| *own == word).map(|pair| pair.1);
        match c {
            _ if self.is_sum_sign(c) => self.summation(Operator::Total, c.len_utf8())?,
            _ if let Some(operator) = named(&SUMS) => self.summation(operator, word.len())?,
            _ if let Some(operator) = named(&FUNCTIONS) => {
                self.push(Kind::Function(Callee::Array(operator)), word.len());
            }
            _ if let Some((_, letter)) =
                greek().find(|(own, _)| *own == word && word.starts_with(char::is_uppercase)) =>
            {
                self.variable(&Name::new(letter), word.len())?;
            }
            _ if ["tr", "trace", "det"].contains(&word) => {
                return self.fail(word.len(), Fault::Unsupported(format!("the function {word}")));
            }
            _ if let Some(mark) = TRANSPOSES.iter().find(|mark| rest.starts_with(**mark)) => {
                self.push(Kind::Transpose, mark.len());
            }
            // An inverse is never part of a longer exponent, as it might be in e^-1x.
            '^' if let Some(after) = rest.strip_prefix("^-1")
                && !after.starts_with(|c| is_digit(c) || "./^".contains(c))
                && !self.source.text()[..self.at].ends_with(|c| is_digit(c) || c == 'e') =>
            {
                self.push(Kind::Raised(-1), 3);
            }
            '‖' | '∥' => self.norm(c.len_utf8()),
            '|' if rest.starts_with("||") => self.norm(2),
            '_' | '₁' | '₂' if self.arrays.closed.is_some() => self.which_norm()?,
            '@' => self.push(Kind::Infix(super::Infix::Times), 1),
            '·' | '⋅' | '∙' => self.push(Kind::Pairing(Operator::Dot), c.len_utf8()),
            '⊙' | '∘' => self.push(Kind::Pairing(Operator::Entrywise), c.len_utf8()),
            '⟨' => {
                self.push(Kind::Function(Callee::Inner), 0);
                self.push(Kind::Open(c), c.len_utf8());
            }
            '[' | '(' => return self.written_out(c),
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Σ may also be a matrix, as in wᵀΣw.
    pub(super) fn is_sum_sign(&self, c: char) -> bool {
        let text = self.source.text();
        let is_matrix = || {
            self.scope.declares(&Name::new("Σ"))
                || self.scope.is_open() && text.contains("^T") && !text.contains(['_', '⁽']) && !text.contains("(i)")
        };
        self.scope.arrays && (c == '∑' || c == 'Σ' && !is_matrix())
    }

    fn summation(&mut self, operator: Operator, sign: usize) -> Read<()> {
        let rest = self.rest();
        let (mut length, mut limit) = (sign, None);
        let refuse = |lexer: &Self, length| {
            lexer.fail(length, Fault::Unsupported("a sum that does not run from 1 to a letter or a number".into()))
        };
        if let Some((below, bytes)) = rest[length..].strip_prefix('_').and_then(script) {
            length += 1 + bytes;
            match below.replace(' ', "").chars().collect::<Vec<_>>()[..] {
                [index] | [index, '=', '1'] if index.is_ascii_lowercase() => self.arrays.indices.push(index),
                _ => return refuse(self, length),
            }
        }
        if let Some((above, bytes)) = rest[length..].strip_prefix('^').and_then(script).filter(|_| length > sign) {
            length += 1 + bytes;
            let named = Name::parse(above)
                .filter(|name| name.stem().chars().count() == 1 && !matches!(name.stem(), "e" | "π"))
                .map(|name| self.scope.fill(&(&name).into()));
            let numbered = above.trim().parse().ok().map(|count: usize| Expr::from(count));
            let is_count = |limit: &Expr| {
                limit.constant().is_none_or(|count| matches!(Number::whole(count), Some(2..=MOST_TERMS)))
            };
            limit = named.or(numbered).filter(is_count);
            if limit.is_none() {
                return refuse(self, length);
            }
        }
        let is_call = length == sign && rest.starts_with(|c: char| c.is_ascii()) && rest[length..].starts_with('(');
        self.push(Kind::Sum(Summation { operator, limit, is_call }), length);
        Ok(())
    }

    /// Double bars close a norm if one is open and a value has just ended.
    fn norm(&mut self, length: usize) {
        let last = self.lexemes.last().map(|lexeme| &lexeme.kind);
        let ends_value =
            matches!(last, Some(Kind::Value(_) | Kind::Close(_) | Kind::Raised(_) | Kind::Transpose | Kind::Bar));
        if let Some(opener) = self.arrays.norms.pop_if(|_| ends_value) {
            self.arrays.closed = Some(opener);
            self.push(Kind::Close(')'), length);
        } else {
            self.arrays.norms.push(self.lexemes.len());
            self.push(Kind::Function(Callee::Array(Operator::Norm)), 0);
            self.push(Kind::Open('('), length);
        }
    }

    /// The subscript of ‖w‖₂² or ‖w‖₁.
    fn which_norm(&mut self) -> Read<()> {
        let rest = self.rest();
        match (index_prefix(rest), self.arrays.closed.take()) {
            (Some((order @ (1 | 2), length)), Some(opener)) => {
                if order == 1 {
                    self.lexemes[opener].kind = Kind::Function(Callee::SumOfSizes);
                }
                self.at += length;
                Ok(())
            }
            (index, _) => {
                let length = index.map(|index| index.1).or_else(|| Some(1 + script(rest.strip_prefix('_')?)?.1));
                self.fail(length.unwrap_or(1), Fault::Unsupported("a norm other than ‖·‖₂ and ‖·‖₁".into()))
            }
        }
    }

    /// A vector or a matrix with its entries in brackets.
    fn written_out(&mut self, opener: char) -> Read<bool> {
        let rest = self.source.after(self.at);
        let is_arguments = match self.lexemes.last().map(|lexeme| &lexeme.kind) {
            Some(Kind::Function(callee)) => *callee != Callee::Array(Operator::Diagonal),
            Some(Kind::Sum(sum)) => sum.is_call,
            _ => false,
        };
        let Some((end, closer)) = rest.outermost().nth(1).filter(|_| !is_arguments) else { return Ok(false) };
        let group = rest.slice(0..end + closer.len_utf8());
        let Some(inside) = group.inside() else { return Ok(false) };
        let is_entry = |word: &str| {
            word.parse::<f64>().is_ok() || Name::parse(word).is_some_and(|name| name.stem().chars().count() == 1)
        };
        let is_spaced = opener == '[' && inside.text().contains(' ') && inside.text().split_whitespace().all(is_entry);
        if !is_spaced && inside.split(&[',', ';']).len() == 1 {
            return Ok(false);
        }
        let plain = self.scope.without_arrays();
        let entries = group.matrix(|entry| entry.formula(&plain))?;
        // A list is a row or a column as its place needs, whatever mark it has.
        let after = &rest.text()[group.text().len()..];
        let mark = TRANSPOSES
            .iter()
            .find(|mark| entries.nrows() == 1 && after.starts_with(**mark))
            .map_or(0, |mark| mark.len());
        let entries = if entries.nrows() == 1 { entries.transpose() } else { entries };
        self.push(Kind::Value(Expr::matrix(&entries)), group.text().len() + mark);
        Ok(true)
    }

    /// Reads xᵢ, x⁽ⁱ⁾, or a feature of one such as xᵢ₁, and says whether that is what came.
    pub(super) fn entry(&mut self, stem: &Name, stem_length: usize) -> Read<bool> {
        let (rest, has_sum) = (self.rest(), has_sum(self.source.text()));
        let is_index = |c: &char| "ij".contains(*c) || has_sum && "nk".contains(*c) || self.arrays.indices.contains(c);
        let (mut feature, mut length) =
            index_prefix(&rest[stem_length..]).map_or((None, 0), |(index, bytes)| (Some(index), bytes));
        length += stem_length;
        let after = &rest[length..];
        let raised = after
            .strip_prefix('^')
            .and_then(script)
            .filter(|(inside, _)| inside.starts_with('(') || after.starts_with("^("));
        let (mut letter, mut is_transposed) = (stem.stem(), false);
        let (script, bytes) = match (after.strip_prefix('_').and_then(script), raised) {
            _ if let Some(data @ ("x" | "y")) = letter.strip_suffix('i') => {
                letter = data;
                ("i", 0)
            }
            (Some((below, bytes)), _) if !after.starts_with("_ij") => (below, bytes + 1),
            (_, Some((above, bytes))) => {
                is_transposed = above.ends_with('T');
                (above.trim_end_matches(['T', '^', ' ']).trim_matches(['(', ')']), bytes + 1)
            }
            _ if after.starts_with("⁽ⁱ⁾") => ("i", "⁽ⁱ⁾".len()),
            _ => return Ok(false),
        };
        let (digits, letters): (String, String) =
            script.chars().filter(|c| !", ".contains(*c)).partition(|c| is_digit(*c));
        let Some(index) = letters.chars().next().filter(|c| letters.len() == 1 && is_index(c)) else {
            return Ok(false);
        };
        feature = feature.or(digits.parse().ok());
        let name = Name::indexed(letter, feature);
        if !self.scope.allows(&name) {
            return self.unknown(&rest[..length + bytes], None).map(|()| true);
        }
        self.push(Kind::Value(Expr::from(&name).marked(Operator::Entry(index))), length + bytes);
        if is_transposed {
            self.push(Kind::Transpose, 0);
        }
        Ok(true)
    }

    /// Refuses what can be seen only at the end.
    pub(super) fn finish_arrays(&self) -> Read<()> {
        if let Some(opener) = self.arrays.norms.last() {
            return Err(self.source.error_at(&self.lexemes[opener + 1].span, Fault::Unclosed('‖')));
        }
        let is_called = |pair: &&[Lexeme]| {
            let is_function = |name: &Name| "fghlpφψ".contains(name.stem()) && !self.scope.declares(name);
            pair[0].name().is_some_and(is_function) && self.source.text()[pair[0].span.end..].starts_with('(')
        };
        if let Some([function, _]) = self.lexemes.windows(2).find(is_called) {
            let name = self.source.slice(function.span.clone());
            return Err(name.error(Fault::Unsupported(format!("the unknown function {}", name.text()))));
        }
        let is_index = |name: &Name| {
            let letter = name.stem().chars().find(|c| is_letter(*c) && name.index().is_none() && *c != 'n');
            letter.is_some_and(|letter| "ij".contains(letter) || self.arrays.indices.contains(&letter))
        };
        match self.lexemes.iter().find(|lexeme| lexeme.name().is_some_and(is_index)) {
            Some(index) => {
                Err(self.source.error_at(&index.span, Fault::Unsupported("an index used as a number".into())))
            }
            None => Ok(()),
        }
    }
}
