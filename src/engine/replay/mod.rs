//! Works a solution again with small edits to its trees, to find mistakes that no kind lists.
//!
//! The steps are compiled once to [`Lines`]. An [`Edit`] changes a node of a formula, or breaks a rule of
//! differentiation there. A [`Trial`] makes one or two edits, in every row or one, and in every entry or some.
//! Nothing here knows a kind or a method, so each gets all of it.

mod arithmetic;
mod block;
mod edit;
mod evaluate;
mod givens;
mod lines;
mod operands;
mod parts;
mod rules;
mod shown;
mod sites;
mod trials;
mod vectors;

pub use block::Block;
pub use edit::{Edit, MISCOUNT};
pub use lines::Lines;
pub use shown::{Comparison, Place};
pub use trials::{Replay, Trial};

use super::Slip;

fn edits() -> impl Iterator<Item = &'static Edit> {
    sites::edits()
        .map(|tree| &tree.edit)
        .chain(rules::RULES.iter().map(|rule| &rule.edit))
        .chain([&givens::MISREAD, &givens::MIXED_UP])
}

/// The slips that the search can name.
pub fn slips() -> impl Iterator<Item = Slip> {
    edits().map(|edit| edit.slip)
}

/// How common a slip is, from 1 down, if the search knows it.
pub fn commonness(slip: Slip) -> Option<f64> {
    edits().filter(|edit| edit.slip == slip).map(|edit| edit.weight).reduce(f64::max)
}
