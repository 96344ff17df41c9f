//! How closely a number must be given. There are no percentage tolerances: at 5%, a minimum passes for the step before it.

use num_traits::Zero;

use crate::maths::counted;
use crate::maths::{Number, Scalar};

const USUAL_DIGITS: i32 = 3;
const MOST_FIGURES: i32 = 7;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Precision {
    /// So many decimals, or significant figures for a non-zero number below 0.1, and never over 7 figures.
    Digits(i32),
    /// So many decimals, whatever the size.
    Places(i32),
}

fn is_small(number: Number) -> bool {
    !number.is_zero() && number.magnitude() < -1
}

impl Precision {
    /// The precisions a question may ask for, coarsest first.
    pub(super) fn choices(places: Option<usize>) -> Vec<Self> {
        places.map_or_else(
            || (USUAL_DIGITS..=MOST_FIGURES).map(Self::Digits).collect(),
            |places| vec![Self::Places(places as i32)],
        )
    }

    /// The last decimal place that counts in this number.
    pub fn places(self, key: Number) -> i32 {
        match self {
            Self::Places(places) => places,
            Self::Digits(digits) if is_small(key) => digits - 1 - key.magnitude(),
            Self::Digits(digits) => digits.min(MOST_FIGURES - 1 - key.magnitude()),
        }
    }

    pub fn round(self, number: Number) -> Number {
        number.to_places(self.places(number))
    }

    pub fn half_unit(self, key: Number) -> Number {
        Number::integer(10).powi(-self.places(key)) / Number::integer(2)
    }

    /// Whether `typed` is within half a unit of the last place, edge included.
    pub fn accepts(self, key: Number, typed: Number) -> bool {
        self.accepts_as_for(key, key, typed)
    }

    /// The same, at the last place of `like`.
    pub(super) fn accepts_as_for(self, like: Number, key: Number, typed: Number) -> bool {
        // A key that is a hair off a half, through its own rounding, may be rounded either way.
        ((typed - key).abs() - self.half_unit(like) * Number::rounded(1.0 + 1e-9)).value() <= 0.0
    }

    /// The rule in words, mentioning only what matters for these numbers.
    pub fn describe(self, numbers: &[Number]) -> String {
        let decimals = |count: i32| counted(count as usize, "decimal");
        let digits = match self {
            Self::Places(0) => return "the nearest whole number".into(),
            Self::Places(places) => return decimals(places),
            Self::Digits(digits) => digits,
        };
        let is_cut = |number: &&Number| number.places().is_none_or(|places| places > digits);
        match numbers.iter().filter(is_cut).map(|number| self.places(*number)) {
            places if places.clone().any(|places| places > digits) => {
                format!("{} ({digits} significant figures below 0.1)", decimals(digits))
            }
            places if places.clone().any(|places| places < digits) => {
                format!("{} ({MOST_FIGURES} significant figures at most)", decimals(digits))
            }
            _ => decimals(digits),
        }
    }
}
