//! What one row costs, given its prediction z = x·w and its label y.

use crate::maths::{Builtin, Expr, Number, Real};

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "kebab-case")]
pub(super) enum Loss {
    Squares,
    Logistic,
}

impl Loss {
    pub fn cost<S: Real>(self, z: S, y: S) -> S {
        match self {
            Self::Squares => (z - y) * (z - y),
            Self::Logistic => S::of(Number::rounded(softplus(-(y * z).value()))),
        }
    }

    /// The cost's slope in z, but for [`Self::factor`].
    pub fn residual<S: Real>(self, z: S, y: S) -> S {
        match self {
            Self::Squares => z - y,
            Self::Logistic => -y * sigmoid(-y * z),
        }
    }

    pub fn factor(self) -> Number {
        Number::integer(if self == Self::Squares { 2 } else { 1 })
    }

    /// The cost's second derivative in z.
    pub fn curvature<S: Real>(self, z: S, y: S) -> S {
        match self {
            Self::Squares => S::of(self.factor()),
            Self::Logistic => y * y * sigmoid(y * z) * sigmoid(-y * z),
        }
    }

    pub fn formula(self, z: Expr, y: Number) -> Expr {
        match self {
            Self::Squares => (z - y.into()).pow(2.into()),
            Self::Logistic => (Expr::from(1) + (Expr::from(-y) * z).call(Builtin::Exp)).call(Builtin::Ln),
        }
    }
}

// These use libm, whose last digit is the same on every machine. That of the system's own library is not.

/// ln(1 + eᵐ), with no overflow at a large m and no lost digits at a very negative one.
fn softplus(m: f64) -> f64 {
    m.max(0.0) + libm::log1p(libm::exp(-m.abs()))
}

fn sigmoid<S: Real>(m: S) -> S {
    S::of(if m.is_zero() { Number::fraction(1, 2) } else { Number::rounded((1.0 + libm::exp(-m.value())).recip()) })
}
