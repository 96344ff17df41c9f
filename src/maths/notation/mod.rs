//! The one reader of typed mathematics, for lesson files, the shell and the answer field.
//!
//! ```text
//! formula  = term { ("+" | "−") term }
//! term     = factor { ["*" | "/"] factor }       side by side multiplies, but 1/2x and e^2x are refused
//! factor   = { "+" | "−" } primary [ "^" factor | raised digits ]
//! primary  = number ["!"] | name | "π" | "e" | "(" formula ")" | "|" formula "|"
//!          | function [power] ( "(" formula ")" | the product up to the next space or function )
//! list     = entries split by "," or, without commas, by spaces; in any brackets or none
//! grid     = lists split by ";", or a list of bracketed lists
//! chain    = formula { ("<" | "≤" | ">" | "≥" | "=" | "≠") formula }
//! ```
//!
//! It consumes the whole input or refuses it, with the place and a suggested spelling.

mod chain;
mod error;
mod grid;
mod lexer;
mod order;
mod sequence;
mod snippet;
mod words;

pub use chain::{Bound, Condition, Range, Relation};
pub use error::{Fault, NotationError};
pub use snippet::Snippet;
pub use words::Scope;

use super::{Expr, Name, Number};

pub const LENGTH_LIMIT: usize = 4000;
pub const DEPTH_LIMIT: usize = 100;

type Read<T> = Result<T, NotationError>;

impl Snippet<'_> {
    /// Reads a formula. The scope's fixed names are replaced by their values.
    pub fn formula(self, scope: &Scope) -> Read<Expr> {
        Ok(scope.fill(&self.unfilled(scope)?))
    }

    /// The names in a formula that are not fixed, in natural order.
    pub fn symbols(self, scope: &Scope) -> Read<Vec<Name>> {
        let is_free = |name: &Name| scope.fixed().iter().all(|(fixed, _)| fixed != name);
        Ok(self.unfilled(scope)?.variables().into_iter().filter(is_free).collect())
    }

    fn unfilled(self, scope: &Scope) -> Read<Expr> {
        self.check_length()?;
        let lexemes = lexer::lex(self, scope)?;
        let pieces = sequence::spell_out(self, &lexemes)?;
        order::tree(&pieces).map_err(|fault| self.error(fault))
    }

    /// Reads a finite number, which may be given as arithmetic.
    pub fn number(self, scope: &Scope) -> Read<Number> {
        let value = self.formula(&scope.fixed_only())?.constant().filter(|value| value.is_finite());
        value.map(Number::tidy).ok_or_else(|| self.error(Fault::NotFinite))
    }

    pub fn check_length(self) -> Read<()> {
        if self.text().chars().nth(LENGTH_LIMIT).is_some() { Err(self.error(Fault::TooLong)) } else { Ok(()) }
    }
}
