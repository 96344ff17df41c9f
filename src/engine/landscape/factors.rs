//! Strips an equation down to the factors that can be zero: no denominators, exponentials or repeated factors.

use super::lift::{Kind, Lifter};
use crate::maths::algebra::Poly;
use crate::maths::{Expr, Number};

impl Lifter<'_> {
    /// Where `expr` is defined, it is zero just where one of these is.
    pub fn factors(&mut self, expr: &Expr) -> Option<Vec<Poly>> {
        let mut factors = match expr {
            Expr::Negative(inner) => self.factors(inner)?,
            Expr::Product(parts) => parts.iter().map(|part| self.factors(part)).collect::<Option<Vec<_>>>()?.concat(),
            Expr::Quotient(pair) => self.inverse(&pair[1]).and_then(|_| self.factors(&pair[0]))?,
            Expr::Power(pair) if pair[1].constant().is_some_and(Number::is_positive) => self.factors(&pair[0])?,
            _ => {
                let lifted = self.lift(expr)?;
                self.split(self.cleared(lifted)?)
            }
        };
        factors.retain(|factor| {
            !self.atoms.iter().enumerate().any(|(slot, atom)| atom.is_non_zero && *factor == Poly::unknown(slot))
        });
        factors.sort_by(|a, b| a.terms.cmp(&b.terms));
        factors.dedup();
        Some(factors)
    }

    /// Formulas whose product has the sign of `expr`, where that is defined.
    pub fn signed_factors(&mut self, expr: &Expr) -> Option<Vec<Expr>> {
        let (mut polynomial, mut factors, budget) = (self.lift(expr)?, Vec::new(), self.budget);
        for slot in (0..self.atoms.len()).rev() {
            let (atom, highest) = (self.atoms[slot].clone(), polynomial.terms.keys().map(|powers| powers[slot]).max());
            match (&atom.kind, &atom.expr, highest.unwrap_or(0)) {
                (Kind::Reciprocal(bottom), _, highest @ 1..) => {
                    polynomial = self.replaced(&polynomial, slot, |power| bottom.power(highest - power, budget))?;
                    factors.extend((highest % 2 == 1).then(|| self.expr(bottom).collected()));
                }
                (Kind::Algebraic, Expr::Power(pair), 2..) => {
                    let (base, (_, degree)) = (self.lift(&pair[0])?, pair[1].constant()?.power_and_root()?);
                    let root = |power| Poly::unknown(slot).power(power % degree, budget);
                    polynomial = self.replaced(&polynomial, slot, |power| {
                        base.power(power / degree, budget)?.product(&root(power)?, budget)
                    })?;
                }
                _ => {}
            }
        }
        let (shared, rest) = self.shared_atoms(polynomial);
        factors
            .extend(shared.iter().filter(|(_, power)| power % 2 == 1).map(|(slot, _)| self.atoms[*slot].expr.clone()));
        factors.push(self.expr(&rest).collected());
        Some(factors)
    }

    /// Multiplied through by its denominators.
    fn cleared(&self, mut polynomial: Poly) -> Option<Poly> {
        for (slot, atom) in self.atoms.iter().enumerate().rev() {
            if let (Kind::Reciprocal(bottom), true) = (&atom.kind, polynomial.uses(slot)) {
                let highest = polynomial.terms.keys().map(|powers| powers[slot]).max()?;
                polynomial = self.replaced(&polynomial, slot, |power| bottom.power(highest - power, self.budget))?;
            }
        }
        Some(polynomial)
    }

    /// With each power of one atom replaced by a polynomial.
    pub fn replaced(&self, polynomial: &Poly, slot: usize, by: impl Fn(u32) -> Option<Poly>) -> Option<Poly> {
        let mut terms = Vec::new();
        for (powers, coefficient) in &polynomial.terms {
            let mut others = powers.clone();
            others[slot] = 0;
            terms.extend(
                Poly::from_terms([(others, coefficient.clone())]).product(&by(powers[slot])?, self.budget)?.terms,
            );
        }
        Some(Poly::from_terms(terms))
    }

    /// The atoms that divide every term, and what is left unless that is a non-zero number.
    fn split(&self, polynomial: Poly) -> Vec<Poly> {
        let (shared, rest) = self.shared_atoms(polynomial);
        let atoms = shared.iter().map(|(slot, _)| Poly::unknown(*slot));
        atoms.chain(Some(rest).filter(|rest| rest.is_zero() || rest.degree() > 0)).collect()
    }

    /// The power of each atom that divides every term, and the rest.
    fn shared_atoms(&self, polynomial: Poly) -> (Vec<(usize, u32)>, Poly) {
        let shared = |slot: usize| polynomial.terms.keys().map(|powers| powers[slot]).min().unwrap_or(0);
        let shared: Vec<_> =
            (0..self.atoms.len()).map(|slot| (slot, shared(slot))).filter(|(_, power)| *power > 0).collect();
        let rest = Poly::from_terms(polynomial.terms.into_iter().map(|(mut powers, coefficient)| {
            for (slot, power) in &shared {
                powers[*slot] -= power;
            }
            (powers, coefficient)
        }));
        (shared, rest)
    }
}
