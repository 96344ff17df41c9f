//! The one reader of typed mathematics, for lesson files, the shell and the answer field.
//!
//! ```text
//! formula  = term { ("+" | "−") term }
//! term     = factor { ["*" | "/"] factor }       side by side multiplies, but 1/2x and e^2x are refused
//! factor   = { "+" | "−" } primary [ "^" factor | raised digits ]
//! primary  = number ["!"] | name | "π" | "e" | "(" formula ")" | "|" formula "|"
//!          | function [power] ( "(" formula { "," formula } ")" | the product up to the next space or function )
//! list     = entries split by "," or, without commas, by spaces; in any brackets or none
//! grid     = lists split by ";", or a list of bracketed lists
//! chain    = formula { ("<" | "≤" | ">" | "≥" | "=" | "≠") formula }
//! ```
//!
//! Text comes in by [`Snippet::read`]. It is consumed whole or refused, with the place and a suggested spelling.

mod chain;
mod error;
mod function;
mod grid;
mod label;
mod lexer;
mod links;
mod literal;
mod order;
mod paste;
mod piecewise;
mod sequence;
mod snippet;
mod vector;
mod words;

pub use chain::{Bound, Condition, Range};
pub use error::{Fault, NotationError};
pub use links::link_holds;
pub use snippet::Snippet;
pub use words::{OwnWord, Scope, Vocabulary};

use super::{Expr, Name, Number};
use paste::Plain;

pub const LENGTH_LIMIT: usize = 4000;
pub const DEPTH_LIMIT: usize = 100;
/// How many further faults are mended to see whether a suggested spelling leads anywhere.
const MOST_MENDS: usize = 12;

type Read<T> = Result<T, NotationError>;

impl Snippet<'_> {
    /// Reads typed or pasted text by `read`, which sees it in the reader's own notation.
    ///
    /// An error points into the text as typed. It suggests a spelling only if the text reads with that in its place.
    pub fn read<T>(self, read: impl Fn(Snippet) -> Read<T>) -> Read<T> {
        let attempt = |typed: &str| {
            let plain = Plain::new(typed)?;
            read(Snippet::new(&plain.text)).map_err(|error| plain.as_typed(error))
        };
        attempt(self.text()).map_err(|error| {
            let leads_to_a_reading = |guess: &&String| {
                let (mut text, mut span, mut guess) = (self.text().to_owned(), error.span.clone(), (*guess).clone());
                for _ in 0..MOST_MENDS {
                    text.replace_range(span.clone(), &guess);
                    let Err(next) = attempt(&text) else { return true };
                    let is_elsewhere = next.span.end <= span.start || next.span.start >= span.start + guess.len();
                    let Some(next_guess) = next.guesses.into_iter().next().filter(|_| is_elsewhere) else { break };
                    (span, guess) = (next.span, next_guess);
                }
                false
            };
            let spellings = error.guesses.iter().filter(leads_to_a_reading).cloned().collect();
            NotationError { spellings, ..self.error_at(&error.span, error.fault) }
        })
    }

    /// Reads a formula. The scope's fixed names are replaced by their values.
    pub fn formula(self, scope: &Scope) -> Read<Expr> {
        Ok(scope.fill(&self.unfilled(scope)?))
    }

    /// The names in a formula that are not fixed, in natural order.
    pub fn symbols(self, scope: &Scope) -> Read<Vec<Name>> {
        let is_free = |name: &Name| scope.fixed().iter().all(|(fixed, _)| fixed != name);
        Ok(self.unfilled(scope)?.variables().into_iter().filter(is_free).collect())
    }

    /// Reads a formula, and leaves the fixed names in it.
    pub fn unfilled(self, scope: &Scope) -> Read<Expr> {
        self.check_length()?;
        let lexemes = lexer::lex(self, scope)?;
        let pieces = sequence::spell_out(self, &lexemes)?;
        order::tree(&pieces).map_err(|fault| self.error(fault))
    }

    /// Reads a finite number, which may be given as arithmetic, and with its value: `1/4 = 0.25`.
    pub fn number(self, scope: &Scope) -> Read<Number> {
        self.value_of(&self.last_link(&scope.fixed_only(), |_| false)?)
    }

    /// The value of a formula that was read from this text, which must be a finite number.
    pub fn value_of(self, formula: &Expr) -> Read<Number> {
        let value = formula.constant().filter(|value| value.is_finite());
        value.map(Number::tidy).ok_or_else(|| self.error(Fault::NotFinite))
    }

    pub fn check_length(self) -> Read<()> {
        if self.text().chars().nth(LENGTH_LIMIT).is_some() { Err(self.error(Fault::TooLong)) } else { Ok(()) }
    }
}
