//! Polynomials in several variables, by their coefficients.

use std::collections::BTreeMap;
use std::ops::{Mul, Neg};

use num_traits::{One, Zero};

use super::{Expr, Name, Number};

/// Multiplying out is given up past these, and the formula is then treated like any other.
const PRODUCT_LIMIT: usize = 50_000;
const POWER_LIMIT: usize = 1500;
const DEGREE_LIMIT: u32 = 200;

pub trait Coefficient: Clone + Zero + One + Neg<Output = Self> + Mul<Output = Self> {}
impl<C: Clone + Zero + One + Neg<Output = C>> Coefficient for C {}

/// Each term's exponents, one for each variable, with its non-zero coefficient.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Polynomial<C> {
    pub terms: BTreeMap<Vec<u32>, C>,
}

impl<C: Coefficient> Polynomial<C> {
    pub fn from_terms(terms: impl IntoIterator<Item = (Vec<u32>, C)>) -> Self {
        let mut merged = BTreeMap::new();
        for (powers, coefficient) in terms {
            let total: &mut C = merged.entry(powers).or_insert_with(C::zero);
            *total = total.clone() + coefficient;
        }
        merged.retain(|_, coefficient| !coefficient.is_zero());
        Self { terms: merged }
    }

    pub fn constant(value: C, variables: usize) -> Self {
        Self::from_terms([(vec![0; variables], value)])
    }

    pub fn variable(index: usize, variables: usize) -> Self {
        Self::from_terms([((0..variables).map(|i| u32::from(i == index)).collect(), C::one())])
    }

    pub fn degree(&self) -> u32 {
        self.terms.keys().map(|powers| powers.iter().sum()).max().unwrap_or(0)
    }

    pub fn plus(self, other: Self) -> Self {
        Self::from_terms(self.terms.into_iter().chain(other.terms))
    }

    pub fn scaled(self, factor: &C) -> Self {
        Self::from_terms(self.terms.into_iter().map(|(powers, coefficient)| (powers, coefficient * factor.clone())))
    }

    /// The product, unless it is too long to work with.
    pub fn times(&self, other: &Self) -> Option<Self> {
        let fits =
            self.terms.len() * other.terms.len() <= PRODUCT_LIMIT && self.degree() + other.degree() <= DEGREE_LIMIT;
        let pairs = self.terms.iter().flat_map(|left| other.terms.iter().map(move |right| (left, right)));
        fits.then(|| {
            Self::from_terms(
                pairs.map(|((p, a), (q, b))| (p.iter().zip(q).map(|(p, q)| p + q).collect(), a.clone() * b.clone())),
            )
        })
    }

    pub fn pow(&self, exponent: u32, variables: usize) -> Option<Self> {
        if exponent > DEGREE_LIMIT {
            return None;
        }
        (0..exponent).try_fold(Self::constant(C::one(), variables), |power, _| {
            power.times(self).filter(|power| power.terms.len() <= POWER_LIMIT)
        })
    }
}

impl Polynomial<Number> {
    /// The formula multiplied out, if it is a polynomial in `variables`.
    pub fn of(expr: &Expr, variables: &[Name]) -> Option<Self> {
        let count = variables.len();
        Self::composed(expr, count, &|name| Some(Self::variable(variables.iter().position(|own| own == name)?, count)))
    }

    /// The same, with a polynomial in `count` new variables standing for each name.
    pub fn composed(expr: &Expr, count: usize, meaning: &impl Fn(&Name) -> Option<Self>) -> Option<Self> {
        let of = |part: &Expr| Self::composed(part, count, meaning);
        match expr {
            _ if let Some(value) = expr.constant() => value.is_finite().then(|| Self::constant(value, count)),
            Expr::Variable(name) => meaning(name),
            Expr::Negative(inner) => Some(of(inner)?.scaled(&-Number::ONE)),
            Expr::Sum(terms) => {
                let parts: Vec<_> = terms.iter().map(of).collect::<Option<_>>()?;
                Some(Self::from_terms(parts.into_iter().flat_map(|part| part.terms)))
            }
            Expr::Product(factors) => factors
                .iter()
                .try_fold(Self::constant(Number::ONE, count), |product, factor| product.times(&of(factor)?)),
            Expr::Quotient(pair) => {
                let factor = Some(Number::ONE / pair[1].constant()?).filter(|factor| factor.is_finite())?;
                Some(of(&pair[0])?.scaled(&factor))
            }
            Expr::Power(pair) => of(&pair[0])?.pow(pair[1].constant()?.whole()?.try_into().ok()?, count),
            Expr::Number(_) | Expr::Constant(_) | Expr::Call(..) | Expr::Apply(..) => None,
        }
    }
}
