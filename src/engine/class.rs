//! The second-derivative test.

use num_traits::Zero;

use crate::maths::Number;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum Class {
    Minimum,
    Maximum,
    Saddle,
    Inconclusive,
    NotCritical,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum Definiteness {
    PositiveDefinite,
    NegativeDefinite,
    PositiveSemidefinite,
    NegativeSemidefinite,
    Indefinite,
}

impl Definiteness {
    pub fn of(eigenvalues: &[Number]) -> Self {
        let any = |test: fn(&Number) -> bool| eigenvalues.iter().any(test);
        match (any(|value| value.is_positive()), any(|value| value.is_negative()), any(Number::is_zero)) {
            (true, true, _) => Self::Indefinite,
            (true, false, false) => Self::PositiveDefinite,
            (false, true, false) => Self::NegativeDefinite,
            (false, true, true) => Self::NegativeSemidefinite,
            (_, false, _) => Self::PositiveSemidefinite,
        }
    }
}

impl Class {
    /// The class of a flat point whose Hessian has these eigenvalues. Mixed signs are a saddle even beside a zero.
    pub fn of(eigenvalues: &[Number]) -> Self {
        match Definiteness::of(eigenvalues) {
            Definiteness::PositiveDefinite => Self::Minimum,
            Definiteness::NegativeDefinite => Self::Maximum,
            Definiteness::Indefinite => Self::Saddle,
            Definiteness::PositiveSemidefinite | Definiteness::NegativeSemidefinite => Self::Inconclusive,
        }
    }
}
