//! What a bowl's curvatures say about its rates.

use num_traits::Zero;

use crate::engine::Word;
use crate::maths::Number;

const TWO: Number = Number::integer(2);

/// The least and greatest curvature of a bowl. Directions in which it is flat do not count.
#[derive(Clone, Copy, Debug)]
pub struct Curvature {
    pub least: Number,
    pub greatest: Number,
}

impl Curvature {
    /// From a Hessian's eigenvalues, unless they are not those of a bowl.
    pub fn of(eigenvalues: &[Number]) -> Option<Self> {
        if eigenvalues.iter().any(|value| value.is_negative()) {
            return None;
        }
        let positive = || eigenvalues.iter().copied().filter(|value| value.is_positive());
        Some(Self { least: positive().min()?, greatest: positive().max()? })
    }

    pub fn limit(self) -> Number {
        (TWO / self.greatest).tidy()
    }

    pub fn best(self) -> Number {
        (TWO / (self.least + self.greatest)).tidy()
    }

    /// What each step multiplies the distance to the minimum by, in the steepest direction.
    pub fn factor(self, rate: Number) -> Number {
        (Number::ONE - rate * self.greatest).tidy()
    }

    pub fn behaviour(self, rate: Number) -> Word {
        behaviour(self.factor(rate), self.least.same(self.greatest))
    }
}

pub(super) fn behaviour(factor: Number, is_round: bool) -> Word {
    match factor {
        _ if factor.is_zero() && is_round => Word::OneStep,
        _ if !factor.is_negative() => Word::Smooth,
        _ if factor.same(-Number::ONE) => Word::Bounces,
        _ if factor > -Number::ONE => Word::Zigzag,
        _ => Word::Diverges,
    }
}
