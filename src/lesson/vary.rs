//! The varied names of a page, and the ways to give each a value.

use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use super::source::Span;
use crate::maths::notation::{Condition, Scope};
use crate::maths::{Expr, Name, Number};

/// Up to this many combinations are gone through without repeats. Of more, this many are drawn.
pub const LISTED: u32 = 20_000;

/// A value for each varied name.
pub type Values = Vec<Number>;

#[derive(Debug, Default)]
pub struct Vary {
    pub names: Vec<Name>,
    /// For each name, one value or more.
    pub choices: Vec<Vec<Number>>,
    pub require: Vec<Condition>,
    pub span: Span,
    pub require_span: Span,
}

impl Vary {
    /// How many combinations there are, before `require`.
    pub fn count(&self) -> u64 {
        self.choices.iter().fold(1, |count, choices| count.saturating_mul(choices.len() as u64))
    }

    /// Combinations in a random order, before `require`.
    pub fn combinations(&self, mut random: Pcg64) -> Box<dyn Iterator<Item = Values> + '_> {
        if self.count() > LISTED.into() {
            let mut one_of =
                move |choices: &Vec<Number>| choices[random.random_range(0..choices.len() as u32) as usize];
            return Box::new((0..LISTED).map(move |_| self.choices.iter().map(&mut one_of).collect()));
        }
        let mut order: Vec<_> = (0..self.count() as usize).collect();
        order.shuffle(&mut random);
        Box::new(order.into_iter().map(|mut index| {
            let digit = |choices: &Vec<Number>| {
                let value = choices[index % choices.len()];
                index /= choices.len();
                value
            };
            self.choices.iter().map(digit).collect()
        }))
    }

    pub fn allows(&self, values: &[Number]) -> bool {
        self.require.iter().all(|condition| condition.holds(&self.names, values))
    }

    pub fn scope(&self, values: &[Number]) -> Scope {
        Scope::fixing(self.names.iter().cloned().zip(values.iter().copied()))
    }

    /// `a = 1, b = 2`.
    pub fn describe(&self, values: &[Number]) -> String {
        let pairs = self.names.iter().zip(values).map(|(name, value)| format!("{name} = {}", Expr::closed(*value)));
        pairs.collect::<Vec<_>>().join(", ")
    }
}

/// A stream that is the same on every machine. The page's id is mixed in, so that one seed does not put the right
/// option in the same place on every page.
pub fn stream(page: &str, seed: u64) -> Pcg64 {
    let mix = |seed: u64, byte: u8| Pcg64::seed_from_u64(seed ^ u64::from(byte)).random();
    Pcg64::seed_from_u64(page.bytes().fold(Pcg64::seed_from_u64(seed).random(), mix))
}
