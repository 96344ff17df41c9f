//! Taylor series, cut off at some order, and what their leading terms prove.

use num_traits::Zero;

use crate::maths::{Builtin, Expr, Function, Name, Number, Polynomial, Rules};

pub type Series = Polynomial<Number>;

/// The arithmetic of series in `variables` offsets, up to terms of degree `order`.
#[derive(Clone, Copy)]
pub struct Truncation {
    pub variables: usize,
    pub order: u32,
}

pub fn degree(powers: &[u32]) -> u32 {
    powers.iter().sum()
}

impl Truncation {
    /// The series of `expr`, a part of f, about a point. `None` if it has none there, or it is too long.
    pub fn expand(self, expr: &Expr, f: &Function, at: &[Number]) -> Option<Series> {
        let of = |part: &Expr| self.expand(part, f, at);
        match expr {
            Expr::Number(_) | Expr::Constant(_) => Some(self.constant(expr.constant()?)),
            Expr::Variable(name) => {
                let axis = f.variables().iter().position(|own| own == name)?;
                Some(Series::variable(axis, self.variables).plus(self.constant(at[axis])))
            }
            Expr::Negative(inner) => Some(of(inner)?.scaled(&-Number::ONE)),
            Expr::Sum(terms) => {
                terms.iter().try_fold(self.constant(Number::ZERO), |sum, term| Some(sum.plus(of(term)?)))
            }
            Expr::Product(factors) => factors
                .iter()
                .try_fold(self.constant(Number::ONE), |product, factor| self.times(&product, &of(factor)?)),
            Expr::Quotient(pair) => self.times(&of(&pair[0])?, &self.through(|t| Expr::from(1) / t, of(&pair[1])?)?),
            Expr::Power(pair) => match pair[1].constant() {
                Some(exponent) => self.through(|t| t.pow(exponent.into()), of(&pair[0])?),
                None => of(&(pair[1].clone() * pair[0].clone().call(Builtin::Ln)).call(Builtin::Exp)),
            },
            Expr::Call(Builtin::Abs | Builtin::Sign, inner) if inner.at(f.variables(), at).is_zero() => None,
            Expr::Apply(..) | Expr::Call(Builtin::Floor | Builtin::Ceil, _) => None,
            Expr::Call(function, inner) => self.through(|t| t.call(*function), of(inner)?),
        }
    }

    /// A function of one number, applied to a series by Taylor's formula.
    fn through(self, outer: impl Fn(Expr) -> Expr, mut inner: Series) -> Option<Series> {
        let centre = inner.terms.remove(&vec![0; self.variables]).unwrap_or(Number::ZERO);
        let name = [Name::new("t")];
        let (mut derivative, mut coefficients) = (outer((&name[0]).into()), Vec::new());
        for k in 0..=self.order {
            let value = Some(derivative.at(&name, &[centre])).filter(|value| value.is_finite())?;
            coefficients.push(self.constant(value / Number::factorial(k)));
            derivative = derivative.derivative(&name[0], Rules::Right).ok()?;
        }
        self.horner(coefficients, &inner)
    }

    /// The series with one variable set to where the slope along it is zero. Its square has the coefficient `square`.
    pub fn minimised_along(self, series: &Series, axis: usize, square: Number) -> Option<Series> {
        let coefficient = |k: u32| {
            let terms = series.terms.iter().filter(|(powers, _)| powers[axis] == k);
            Series::from_terms(terms.map(|(powers, c)| ([&powers[..axis], &[0], &powers[axis + 1..]].concat(), *c)))
        };
        let coefficients: Vec<_> = (0..=self.order).map(coefficient).collect();
        let slope = (1..=self.order).map(|k| coefficient(k).scaled(&Number::count(k as usize)));
        let slope: Vec<_> = slope.collect();
        // Each of Newton's steps gains an order, and an error in the place is squared in the value.
        let mut place = self.constant(Number::ZERO);
        for _ in 0..=self.order / 2 {
            let step = self.horner(slope.clone(), &place)?.scaled(&(-Number::ONE / (square + square)));
            place = place.plus(step);
        }
        self.horner(coefficients, &place)
    }

    /// The sum of each coefficient times its power of `x`, from the power 0.
    fn horner(self, coefficients: Vec<Series>, x: &Series) -> Option<Series> {
        let zero = self.constant(Number::ZERO);
        coefficients.into_iter().rev().try_fold(zero, |sum, coefficient| Some(self.times(&sum, x)?.plus(coefficient)))
    }

    fn constant(self, value: Number) -> Series {
        Series::constant(value, self.variables)
    }

    fn times(self, a: &Series, b: &Series) -> Option<Series> {
        let mut product = a.times(b)?;
        product.terms.retain(|powers, _| degree(powers) <= self.order);
        Some(product)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    /// Close to the origin, where the lowest powers lead.
    Near,
    /// Far out, where the highest do.
    Far,
}

/// Whether the polynomial rises in every direction of these axes: each has a leading even power, and by the
/// inequality of the means those outweigh every term that can be negative.
pub fn rises(polynomial: &Series, axes: &[usize], reach: Reach) -> bool {
    let lead = |axis: &usize| {
        let alone = polynomial.terms.iter().filter(|(powers, _)| powers[*axis] > 0 && powers[*axis] == degree(powers));
        let alone = alone.map(|(powers, c)| (powers[*axis], *c));
        let lead = if reach == Reach::Far { alone.max() } else { alone.min() };
        lead.filter(|(power, c)| power % 2 == 0 && c.is_positive())
    };
    let Some(mut leads) = axes.iter().map(lead).collect::<Option<Vec<_>>>() else { return false };
    let can_be_negative = |powers: &[u32], c: Number| c.is_negative() || powers.iter().any(|k| k % 2 == 1);
    for (powers, c) in polynomial.terms.iter().filter(|(powers, c)| can_be_negative(powers, **c)) {
        let share =
            |(axis, (lead, _)): (&usize, &(u32, Number))| Number::fraction(powers[*axis].into(), (*lead).into());
        let shares: Vec<_> = axes.iter().zip(&leads).map(share).collect();
        let excess = shares.iter().copied().sum::<Number>() - Number::ONE;
        if excess.is_zero() {
            leads.iter_mut().zip(shares).for_each(|((_, lead), share)| *lead -= c.abs() * share);
        } else if excess.is_positive() == (reach == Reach::Far) {
            return false;
        }
    }
    leads.iter().all(|(_, lead)| lead.is_positive())
}
