//! The real solutions of polynomial equations, by exact arithmetic.
//!
//! Every function that could run long draws on a [`Budget`], and gives `None` when that is spent.

mod finite;
mod ideal;
mod modular;
mod roots;
mod zeros;

use std::cell::Cell;

use dashu_int::IBig;
use dashu_int::ops::Gcd;
use dashu_ratio::RBig;

use super::Polynomial;
pub use finite::{Solution, value_at};
pub use roots::Root;
pub use zeros::{Zeros, zeros};

/// How many unknowns a caller may use.
pub const UNKNOWNS: usize = 12;
/// Every polynomial has this many variables: the last is kept for saying that something is not zero.
const SLOTS: usize = UNKNOWNS + 1;

pub type Poly = Polynomial<RBig>;

/// Work still allowed, counted in multiplications of machine words. It is no clock, so results are the same everywhere.
#[derive(Debug)]
pub struct Budget(Cell<usize>);

impl Budget {
    pub fn new(work: usize) -> Self {
        Self(Cell::new(work))
    }

    pub fn spend(&self, work: usize) -> Option<()> {
        self.0.set(self.0.get().saturating_sub(work));
        (self.0.get() > 0).then_some(())
    }
}

fn words(n: &IBig) -> usize {
    n.as_sign_words().1.len()
}

fn product_cost(a: &IBig, b: &IBig) -> usize {
    (words(a) + 5) * (words(b) + 5)
}

/// The greatest common divisor of two numbers, not both zero.
fn gcd(a: &IBig, b: &IBig, budget: &Budget) -> Option<IBig> {
    budget.spend(2 * product_cost(a, b) + 100 * words(a).min(words(b)))?;
    Some(a.gcd(b).into())
}

fn lcm(mut numbers: impl Iterator<Item = IBig>, budget: &Budget) -> Option<IBig> {
    numbers.try_fold(IBig::ONE, |lcm, n| Some(&lcm / gcd(&lcm, &n, budget)? * n))
}

/// Divides out the numbers' common factor.
fn make_primitive<'a>(numbers: impl Iterator<Item = &'a mut IBig>, budget: &Budget) -> Option<()> {
    let numbers: Vec<_> = numbers.filter(|n| !n.is_zero()).collect();
    let mut common = IBig::ZERO;
    for n in &numbers {
        budget.spend(2 * product_cost(n, &common))?;
        if common.is_zero() || !(&**n % &common).is_zero() {
            common = gcd(&common, n, budget)?;
        }
        if common.is_one() {
            return Some(());
        }
    }
    for n in numbers {
        *n /= &common;
    }
    Some(())
}

impl Poly {
    pub fn number(value: impl Into<RBig>) -> Self {
        Self::constant(value.into(), SLOTS)
    }

    pub fn unknown(slot: usize) -> Self {
        Self::variable(slot, SLOTS)
    }

    pub fn is_zero(&self) -> bool {
        self.terms.is_empty()
    }

    pub fn uses(&self, slot: usize) -> bool {
        self.terms.keys().any(|powers| powers[slot] > 0)
    }

    pub fn minus(self, other: Self) -> Self {
        self.plus(other.scaled(&RBig::NEG_ONE))
    }

    pub fn product(&self, other: &Self, budget: &Budget) -> Option<Self> {
        let size = |p: &Self| {
            p.terms.values().map(|c| 20 + words(c.numerator()) + c.denominator().as_words().len()).sum::<usize>()
        };
        budget.spend(size(self) * size(other))?;
        self.times(other)
    }

    pub fn power(&self, exponent: u32, budget: &Budget) -> Option<Self> {
        (0..exponent).try_fold(Self::number(1), |power, _| power.product(self, budget))
    }

    fn derivative(&self, slot: usize) -> Self {
        Self::from_terms(self.terms.iter().filter(|(powers, _)| powers[slot] > 0).map(|(powers, coefficient)| {
            let mut lowered = powers.clone();
            lowered[slot] -= 1;
            (lowered, coefficient * RBig::from(powers[slot]))
        }))
    }
}

/// The determinant of the given rows and columns of a matrix.
pub fn minor(matrix: &[Vec<Poly>], rows: &[usize], columns: &[usize], budget: &Budget) -> Option<Poly> {
    let Some((row, other_rows)) = rows.split_first() else { return Some(Poly::number(1)) };
    budget.spend(100 * columns.len())?;
    let mut total = Poly::number(0);
    for (place, column) in columns.iter().enumerate().filter(|(_, column)| !matrix[*row][**column].is_zero()) {
        let other_columns = [&columns[..place], &columns[place + 1..]].concat();
        let term = matrix[*row][*column].product(&minor(matrix, other_rows, &other_columns, budget)?, budget)?;
        total = if place % 2 == 0 { total.plus(term) } else { total.minus(term) };
    }
    Some(total)
}
