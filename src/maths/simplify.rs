//! Chooses the tidiest way to write a formula: as it stands, multiplied out, or with a common factor taken outside.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use num_traits::Zero;

use super::terms::{Term, Terms};
use super::{Builtin, Expr, Number};

/// Multiplying out stops here: a result so long would not be the tidiest anyway.
const EXPANSION_LIMIT: usize = 100;
/// Nobody will read a longer formula, so it is not worth the search.
const LONGEST_TIDIED: usize = 1000;
const HIGHEST_EXPANDED_POWER: i64 = 12;

impl Expr {
    /// With like terms merged and numbers worked out, and brackets left alone.
    pub fn collected(&self) -> Self {
        Terms::of(self).to_expr()
    }

    /// The shortest equivalent found. It may be defined where this formula is not: x/x is 1.
    pub fn simplified(&self) -> Self {
        Terms::of(self).tidiest()
    }
}

impl Terms {
    pub(super) fn tidiest(&self) -> Expr {
        let plain = self.to_expr();
        if plain.size() > LONGEST_TIDIED {
            return plain;
        }
        let others = [self.expanded().map(Self::by_degree), self.factored()];
        // On a tie, the multiplied-out form wins: 2x − 4 rather than 2(x − 2).
        let is_exact = |terms: &Self| terms.0.iter().all(|term| term.coefficient.exact().is_some());
        let faithful = others.into_iter().flatten().filter(|other| is_exact(other) || !is_exact(self));
        let candidates = faithful.map(|terms| terms.to_expr()).chain([plain.clone()]);
        candidates.min_by_key(ink).unwrap_or(plain)
    }

    fn expanded(&self) -> Option<Self> {
        let mut all = Vec::new();
        for term in &self.0 {
            let mut product = Self::from(Term::number(term.coefficient));
            for (atom, exponent) in &term.factors {
                match (atom, exponent.whole()) {
                    (Expr::Sum(_) | Expr::Product(_) | Expr::Negative(_), Some(power @ 1..=HIGHEST_EXPANDED_POWER)) => {
                        let inner = Self::of(atom).expanded()?;
                        for _ in 0..power {
                            product = Self::collect(inner.0.iter().flat_map(|part| product.times(part).0));
                            if product.0.len() > EXPANSION_LIMIT {
                                return None;
                            }
                        }
                    }
                    _ => product = product.times(&Term::power(atom, *exponent)),
                }
            }
            all.extend(product.0);
            if all.len() > 10 * EXPANSION_LIMIT {
                return None;
            }
        }
        Some(Self::collect(all))
    }

    /// Highest powers first, if it is a polynomial, but 1 − x² rather than −x² + 1.
    fn by_degree(mut self) -> Self {
        let is_monomial = |term: &Term| {
            term.factors.iter().all(|(atom, power)| matches!(atom, Expr::Variable(_)) && power.is_positive())
        };
        if self.0.iter().all(is_monomial) {
            self.0.sort_by_cached_key(|term| {
                let powers: Vec<_> = term.factors.iter().map(|(atom, power)| (atom.clone(), Reverse(*power))).collect();
                (Reverse(term.factors.values().copied().sum::<Number>()), powers)
            });
        }
        if matches!(self.0.as_slice(), [a, b] if a.coefficient.is_negative() && b.coefficient.is_positive()) {
            self.0.reverse();
        }
        self
    }

    /// Over a common denominator, with shared exponentials and brackets outside: (1 − x²)/(x² + 1)².
    fn factored(&self) -> Option<Self> {
        if !(2..=EXPANSION_LIMIT).contains(&self.0.len()) {
            return None;
        }
        let atoms: BTreeSet<_> = self.0.iter().flat_map(|term| term.factors.keys()).collect();
        let (mut outside, mut inverse) = (Term::number(Number::ONE), Term::number(Number::ONE));
        for atom in atoms.into_iter().filter(|atom| matches!(atom, Expr::Sum(_) | Expr::Call(Builtin::Exp, _))) {
            let least = self.0.iter().map(|term| term.factors.get(atom).copied().unwrap_or(Number::ZERO)).min()?;
            if !least.is_zero() {
                (outside, inverse) = (outside.with(atom, least), inverse.with(atom, -least));
            }
        }
        if outside.factors.is_empty() {
            return None;
        }
        Some(self.times(&inverse).expanded()?.by_degree().bundled().times(&outside).into())
    }
}

/// How much there is to read. Signs and joins cost nothing, so that only the real content is weighed.
pub(super) fn ink(expr: &Expr) -> usize {
    let own = usize::from(!matches!(expr, Expr::Negative(_) | Expr::Product(_)));
    own + expr.children().iter().map(ink).sum::<usize>()
}
