//! A number that is exact for as long as it can be, and knows its rounding error after that.

use std::cmp::Ordering;
use std::iter::Sum;
use std::ops::{Add, AddAssign, Div, Mul, MulAssign, Neg, Sub, SubAssign};

use nalgebra::{DMatrix, DVector};
use num_integer::Roots;
use num_rational::Ratio;
use num_traits::{One, ToPrimitive, Zero};

use super::{Builtin, Real, Relation, Scalar, matrix};

pub type Rational = Ratio<i64>;

/// Numerators and denominators stay below this, so that a cross product and a sum fit in an `i128`.
const EXACT_LIMIT: i128 = 1 << 62;
/// A function's result is taken for zero only when its error is this small: sin(10²⁰) is unknown, not 0.
const TRUSTED_ERROR: f64 = 1e-7;

#[derive(Clone, Copy, Debug)]
pub enum Number {
    Exact(Rational),
    /// The true value is within `error` of `value`. Where that range holds zero, `value` is zero.
    Rounded {
        value: f64,
        error: f64,
    },
}

impl Number {
    pub const ZERO: Self = Self::integer(0);
    pub const ONE: Self = Self::integer(1);

    pub const fn integer(n: i32) -> Self {
        Self::Exact(Ratio::new_raw(n as i64, 1))
    }

    pub fn count(n: usize) -> Self {
        Self::fraction(n as i128, 1)
    }

    pub fn fraction(top: i128, bottom: i128) -> Self {
        if bottom != 0 {
            let (top, bottom) = match (i64::try_from(top.unsigned_abs()), i64::try_from(bottom.unsigned_abs())) {
                (_, Ok(1)) => (top * bottom, 1),
                // Dividing 128-bit integers is slow.
                (Ok(_), Ok(_)) => {
                    let (top, bottom) = Ratio::new(top as i64, bottom as i64).into_raw();
                    (top.into(), bottom.into())
                }
                _ => Ratio::new(top, bottom).into_raw(),
            };
            if top.abs() < EXACT_LIMIT && bottom < EXACT_LIMIT {
                return Self::Exact(Ratio::new_raw(top as i64, bottom as i64));
            }
        }
        Self::rounded(top as f64 / bottom as f64)
    }

    /// A float whose only error is its own last digit.
    pub fn rounded(value: f64) -> Self {
        Self::within(value, 0.0)
    }

    /// A float that may be off by `error`, besides its own last digit.
    pub fn within(value: f64, error: f64) -> Self {
        let error = error + value.abs() * f64::EPSILON;
        // Adding zero turns −0 into 0.
        Self::Rounded { value: value + 0.0, error: if error.is_finite() { error } else { 0.0 } }
    }

    /// The result of a step where digits cancel: zero, if its error range holds zero.
    fn cancelled(value: f64, error: f64) -> Self {
        if value.abs() <= error && error.is_finite() { Self::within(0.0, error) } else { Self::within(value, error) }
    }

    /// The same number, known too roughly to pass for a simple one: a run that has all but reached 2 is not at 2.
    pub fn blurred(self) -> Self {
        match self {
            Self::Exact(_) => self,
            Self::Rounded { value: 0.0, .. } => Self::within(0.0, TRUSTED_ERROR),
            Self::Rounded { value, error } => Self::within(value, error.max(1e-12 * value.abs())),
        }
    }

    /// Whether it is zero only because its digits were lost to rounding.
    pub fn is_lost(self) -> bool {
        self.is_zero() && self.error() >= TRUSTED_ERROR
    }

    pub fn value(self) -> f64 {
        match self {
            // Converting 128-bit integers is slow, and small ones divide to the same float.
            Self::Exact(ratio) => match (i32::try_from(*ratio.numer()), i32::try_from(*ratio.denom())) {
                (Ok(top), Ok(bottom)) => f64::from(top) / f64::from(bottom),
                _ => ratio.to_f64().unwrap_or(f64::NAN),
            },
            Self::Rounded { value, .. } => value,
        }
    }

    /// How far [`Self::value`] may be from the true value.
    pub fn error(self) -> f64 {
        match self {
            Self::Exact(ratio) if ratio.denom().count_ones() == 1 && ratio.numer().abs() < 1 << 53 => 0.0,
            Self::Exact(_) => self.value().abs() * f64::EPSILON,
            Self::Rounded { error, .. } => error,
        }
    }

    pub fn exact(self) -> Option<Rational> {
        match self {
            Self::Exact(ratio) => Some(ratio),
            Self::Rounded { .. } => None,
        }
    }

    pub fn whole(self) -> Option<i64> {
        self.exact().filter(Ratio::is_integer).map(|ratio| ratio.to_integer())
    }

    pub fn is_finite(self) -> bool {
        self.value().is_finite()
    }

    pub fn is_negative(self) -> bool {
        self.value() < 0.0
    }

    pub fn is_positive(self) -> bool {
        self.value() > 0.0
    }

    pub fn abs(self) -> Self {
        if self.is_negative() { -self } else { self }
    }

    /// Equal, as far as rounding lets anyone tell.
    pub fn same(self, other: Self) -> bool {
        (self - other).is_zero()
    }

    pub fn factorial(n: u32) -> Self {
        (1..=n).map(|k| Self::count(k as usize)).fold(Self::ONE, Mul::mul)
    }

    fn parts(self) -> Option<(i128, i128)> {
        self.exact().map(|ratio| (i128::from(*ratio.numer()), i128::from(*ratio.denom())))
    }

    /// Applies a smooth function, and finds the result's error by trying both ends of this number's.
    fn through(self, f: impl Fn(f64) -> f64) -> Self {
        let (x, slack) = (self.value(), self.error());
        let y = f(x);
        let error = (f(x + slack) - y).abs().max((f(x - slack) - y).abs()).max(0.0);
        match error {
            ..TRUSTED_ERROR => Self::cancelled(y, error),
            // A bound as wide as the value says nothing, and would later pass the value off as zero.
            _ if error >= y.abs() => Self::rounded(y),
            _ => Self::within(y, error),
        }
    }
}

impl From<Rational> for Number {
    fn from(ratio: Rational) -> Self {
        Self::fraction((*ratio.numer()).into(), (*ratio.denom()).into())
    }
}

impl Add for Number {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        match (self.parts(), other.parts()) {
            (Some((a, b)), Some((c, d))) => Self::fraction(a * d + c * b, b * d),
            _ => Self::cancelled(self.value() + other.value(), self.error() + other.error()),
        }
    }
}

impl Mul for Number {
    type Output = Self;
    fn mul(self, other: Self) -> Self {
        match (self.parts(), other.parts()) {
            (Some((a, b)), Some((c, d))) => Self::fraction(a * c, b * d),
            (Some((0, _)), _) | (_, Some((0, _))) if self.is_finite() && other.is_finite() => Self::ZERO,
            _ => {
                let (x, y) = (self.value(), other.value());
                Self::within(x * y, x.abs() * other.error() + (y.abs() + other.error()) * self.error())
            }
        }
    }
}

impl Div for Number {
    type Output = Self;
    fn div(self, other: Self) -> Self {
        match (self.parts(), other.parts()) {
            (Some((a, b)), Some((c, d))) => Self::fraction(a * d, b * c),
            (Some((0, _)), _) if other.value().is_normal() => Self::ZERO,
            _ => {
                let quotient = self.value() / other.value();
                Self::within(quotient, (self.error() + quotient.abs() * other.error()) / other.value().abs())
            }
        }
    }
}

impl Neg for Number {
    type Output = Self;
    fn neg(self) -> Self {
        match self {
            Self::Exact(ratio) => Self::Exact(-ratio),
            Self::Rounded { value, error } => Self::Rounded { value: 0.0 - value, error },
        }
    }
}

impl Sub for Number {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

macro_rules! assigning {
    ($($operator:ident $method:ident $plain:ident),*) => {$(
        impl $operator for Number {
            fn $method(&mut self, other: Self) {
                *self = self.$plain(other);
            }
        }
    )*};
}
assigning!(AddAssign add_assign add, SubAssign sub_assign sub, MulAssign mul_assign mul);

impl Sum for Number {
    fn sum<I: Iterator<Item = Self>>(numbers: I) -> Self {
        numbers.fold(Self::ZERO, Add::add)
    }
}

impl Zero for Number {
    fn zero() -> Self {
        Self::ZERO
    }

    fn is_zero(&self) -> bool {
        self.value() == 0.0
    }
}

impl One for Number {
    fn one() -> Self {
        Self::ONE
    }
}

/// A total order, so that numbers sort and formulas can be keys. An exact 1 and a rounded 1 differ: see [`Number::same`].
impl Ord for Number {
    fn cmp(&self, other: &Self) -> Ordering {
        self.value().total_cmp(&other.value()).then_with(|| self.exact().cmp(&other.exact()))
    }
}

impl PartialOrd for Number {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Number {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Exact(a), Self::Exact(b)) => a.into_raw() == b.into_raw(),
            _ => self.cmp(other).is_eq(),
        }
    }
}

impl Eq for Number {}

impl Scalar for Number {
    fn of(number: Number) -> Self {
        number
    }

    fn powi(self, exponent: i32) -> Self {
        let power = num_traits::pow(self, exponent.unsigned_abs() as usize);
        if exponent < 0 { Self::ONE / power } else { power }
    }

    fn root(self, degree: u32) -> Self {
        if let Some((top, bottom)) = self.parts().filter(|(top, _)| *top >= 0 || degree % 2 == 1) {
            let (a, b) = (top.nth_root(degree), bottom.nth_root(degree));
            if a.pow(degree) == top && b.pow(degree) == bottom {
                return Self::fraction(a, b);
            }
        }
        self.through(|x| x.root(degree))
    }

    fn pow(self, exponent: Self) -> Self {
        if let Some((power, degree)) = exponent.power_and_root() {
            return if degree == 1 { self.powi(power) } else { self.root(degree).powi(power) };
        }
        let (by_base, by_exponent) =
            (self.through(|x| x.powf(exponent.value())), exponent.through(|y| self.value().powf(y)));
        Self::within(by_base.value(), by_base.error() + by_exponent.error())
    }

    fn larger(self, other: Self) -> Self {
        if self.value().is_nan() || self.value() > other.value() { self } else { other }
    }

    fn only_if(self, test: Self, relation: Relation) -> Self {
        if relation.holds(test.value()) { self } else { Self::rounded(f64::NAN) }
    }

    fn or(self, other: Self) -> Self {
        if self.value().is_nan() { other } else { self }
    }

    fn apply(self, function: Builtin) -> Self {
        match function {
            Builtin::Sqrt => self.root(2),
            Builtin::Abs => self.abs(),
            Builtin::Sign if self.is_finite() => Self::integer(function.of(self.value()) as i32),
            Builtin::Ceil => -(-self).apply(Builtin::Floor),
            Builtin::Floor if let Some(ratio) = self.exact() => ratio.floor().into(),
            Builtin::Floor if self.value().abs() < 1e15 => {
                // A number that is whole but for rounding, as ln 8/ln 2 is, is taken as whole.
                let nearest = Self::fraction(self.value().round() as i128, 1);
                if (self - nearest).is_negative() { nearest - Self::ONE } else { nearest }
            }
            Builtin::Tan => self.apply(Builtin::Sin) / self.apply(Builtin::Cos),
            Builtin::Sec => Self::ONE / self.apply(Builtin::Cos),
            _ => {
                let result = self.through(|x| function.of(x));
                // At 0 and 1 these functions give either an irrational or a half or whole number.
                let halves = 2.0 * result.value();
                let is_exact = matches!(self.whole(), Some(0 | 1)) && halves.fract() == 0.0;
                if is_exact { Self::fraction(halves as i128, 2) } else { result }
            }
        }
    }
}

impl Number {
    /// As an exponent p/q that is best taken as the p-th power of the q-th root.
    pub fn power_and_root(self) -> Option<(i32, u32)> {
        let (top, bottom) = self.parts().filter(|(_, bottom)| *bottom < 100)?;
        Some((i32::try_from(top).ok()?, bottom as u32))
    }
}

impl Real for Number {
    fn value(self) -> f64 {
        Number::value(self)
    }

    fn number(self) -> Number {
        self
    }

    fn solve(matrix: DMatrix<Self>, right: &DVector<Self>) -> Option<DVector<Self>> {
        matrix::solve(matrix, right)
    }

    fn settled(self) -> Self {
        if self.exact().is_some() { self } else { Self::rounded(self.value()) }
    }
}
