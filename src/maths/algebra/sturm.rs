//! The real roots of a polynomial in one variable, by Sturm's theorem. Coefficients run from the constant term up.

use dashu_int::ops::{Abs, BitTest};
use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

use super::{Budget, make_primitive, product_cost, words};
use crate::maths::Number;

/// The significant bits to which a root is found.
pub(super) const PRECISION: usize = 256;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Root {
    /// The root itself if `is_exact`, and otherwise its first 256 bits.
    pub value: RBig,
    pub is_exact: bool,
}

impl Root {
    pub fn exactly(value: RBig) -> Self {
        Self { value, is_exact: true }
    }

    pub fn float(&self) -> f64 {
        self.value.to_f64().value()
    }

    pub fn number(&self) -> Number {
        match (i128::try_from(self.value.numerator()), i128::try_from(self.value.denominator())) {
            (Ok(top), Ok(bottom)) if self.is_exact => Number::fraction(top, bottom),
            _ => Number::rounded(self.float()),
        }
    }
}

/// Positive multiples of the quotient and the remainder.
fn divide(top: &[IBig], bottom: &[IBig], budget: &Budget) -> Option<[Vec<IBig>; 2]> {
    let (lead, lower) = bottom.split_last()?;
    let (size, mut quotient, mut rest) = (lead.abs(), Vec::new(), top.to_vec());
    while rest.len() >= bottom.len() {
        let multiple = rest.pop()? * lead.signum();
        budget.spend(2 * top.len() * product_cost(&multiple, lead))?;
        rest.iter_mut().chain(&mut quotient).for_each(|c| *c *= &size);
        rest.iter_mut().rev().zip(lower.iter().rev()).for_each(|(c, below)| *c -= below * &multiple);
        quotient.insert(0, multiple);
    }
    while rest.pop_if(|c| c.is_zero()).is_some() {}
    make_primitive(rest.iter_mut(), budget)?;
    Some([quotient, rest])
}

/// The Sturm sequence of the polynomial with its repeated factors removed, which comes first.
fn sequence(mut polynomial: Vec<IBig>, budget: &Budget) -> Option<Vec<Vec<IBig>>> {
    make_primitive(polynomial.iter_mut(), budget)?;
    let mut next: Vec<_> = polynomial.iter().enumerate().skip(1).map(|(power, c)| c * power).collect();
    let mut chain = vec![polynomial];
    while !next.is_empty() {
        let [_, rest] = divide(chain.last()?, &next, budget)?;
        chain.push(next);
        next = rest.into_iter().map(|c| -c).collect();
    }
    let common = chain.last()?;
    if common.len() == 1 {
        return Some(chain);
    }
    let [simple, _] = divide(&chain[0], common, budget)?;
    sequence(simple, budget)
}

/// The value at top/2^bits, times the power of two that makes it whole.
fn value(polynomial: &[IBig], top: &IBig, bits: usize, budget: &Budget) -> Option<IBig> {
    let terms = polynomial.iter().rev().enumerate();
    let total = terms.fold(IBig::ZERO, |total, (place, c)| total * top + (c << (bits * place)));
    budget.spend(polynomial.len() * (product_cost(&total, top) + 2 * words(&total)))?;
    Some(total)
}

/// The numbers above low/2^bits, up to and including high/2^bits.
struct Cell {
    low: IBig,
    high: IBig,
    bits: usize,
}

/// The distinct real roots, ascending.
pub(super) fn roots(polynomial: Vec<IBig>, budget: &Budget) -> Option<Vec<Root>> {
    let chain = sequence(polynomial, budget)?;
    let simple = &chain[0];
    if let [constant, slope] = simple.as_slice() {
        return Some(vec![Root::exactly(RBig::from_parts_signed(-constant, slope.clone()))]);
    }
    let sign_changes = |top: &IBig, bits| {
        let mut signs: Vec<_> =
            chain.iter().map(|p| Some(value(p, top, bits, budget)?.signum())).collect::<Option<_>>()?;
        signs.retain(|sign| !sign.is_zero());
        Some(signs.windows(2).filter(|pair| pair[0] != pair[1]).count())
    };
    // Fujiwara's bound on the size of a root, as a power of two.
    let lead = simple.last()?.bit_len();
    let sizes =
        simple.iter().rev().enumerate().skip(1).map(|(k, c)| (c.bit_len() + 2).saturating_sub(lead).div_ceil(k));
    let bound = IBig::ONE << (sizes.max().unwrap_or(0) + 2);
    let counts = [sign_changes(&-&bound, 0)?, sign_changes(&bound, 0)?];
    let (mut cells, mut found) = (vec![(Cell { low: -&bound, high: bound, bits: 0 }, counts)], Vec::new());
    while let Some((cell, [at_low, at_high])) = cells.pop() {
        if at_low == at_high + 1 && cell.low != -&cell.high {
            found.push(refine(simple, cell, budget)?);
        } else if at_low > at_high {
            let (middle, bits) = (&cell.low + &cell.high, cell.bits + 1);
            let at_middle = sign_changes(&middle, bits)?;
            cells.push((Cell { low: middle.clone(), high: cell.high << 1, bits }, [at_middle, at_high]));
            cells.push((Cell { low: cell.low << 1, high: middle, bits }, [at_low, at_middle]));
        }
    }
    Some(found)
}

/// Narrows a cell with one root. The secant picks one of 2^gain pieces, and the gain doubles whenever it is right.
fn refine(polynomial: &[IBig], Cell { mut low, mut high, mut bits }: Cell, budget: &Budget) -> Option<Root> {
    let fraction = |top: IBig, bits: usize| RBig::from_parts(top, UBig::ONE << bits);
    let mut gain = 1;
    loop {
        let (at_low, at_high) = (value(polynomial, &low, bits, budget)?, value(polynomial, &high, bits, budget)?);
        if at_high.is_zero() {
            return Some(Root::exactly(fraction(high, bits)));
        }
        let width = &high - &low;
        let missing = (PRECISION + 3 + width.bit_len()).saturating_sub(low.bit_len().min(high.bit_len()));
        if missing == 0 {
            break;
        }
        gain = missing.min(gain);
        budget.spend(product_cost(&at_low, &(&width << gain)))?;
        let piece = (&at_low << gain) / (&at_low - &at_high);
        (low, high, bits) = (low << gain, high << gain, bits + gain);
        let start = &low + piece * &width;
        let end = &start + width;
        let is_past = |top: &IBig| Some(value(polynomial, top, bits, budget)?.signum() != -at_high.signum());
        if start != low && is_past(&start)? {
            (high, gain) = (start, gain.div_ceil(2));
        } else if is_past(&end)? {
            (low, high, gain) = (start, end, 2 * gain);
        } else {
            (low, gain) = (end, gain.div_ceil(2));
        }
    }
    budget.spend(20_000)?;
    let (low, high) = (fraction(low, bits), fraction(high, bits));
    let simplest = RBig::simplest_in(low, high.clone());
    let is_root = (polynomial.last()? % simplest.denominator()).is_zero()
        && polynomial.iter().rev().fold(RBig::ZERO, |total, c| total * &simplest + c).is_zero();
    Some(if is_root { Root::exactly(simplest) } else { Root { value: high, is_exact: false } })
}
