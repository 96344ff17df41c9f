//! Numbers as text, and rounding to decimal places.

use std::fmt;

use num_traits::Zero;

use super::Text;
use super::{Number, Scalar};
use crate::text;

const SHOWN_FIGURES: usize = 6;
/// An exact decimal is shown whole up to this many figures.
const READABLE_FIGURES: usize = 8;
const FULL_FIGURES: usize = 15;

/// `digits` × 10^`exponent`, with no zero at the end of `digits`.
struct Decimal {
    digits: String,
    exponent: i32,
}

impl Decimal {
    fn new(digits: &str, exponent: i32) -> Self {
        let kept = digits.trim_end_matches('0');
        Self { digits: kept.to_owned(), exponent: exponent + (digits.len() - kept.len()) as i32 }
    }

    fn exactly(number: Number) -> Option<Self> {
        let ratio = number.exact()?;
        let (top, bottom) = (u128::from(ratio.numer().unsigned_abs()), ratio.denom().unsigned_abs());
        let (twos, odd) = (bottom.trailing_zeros(), bottom >> bottom.trailing_zeros());
        let fives = Some(odd.ilog(5)).filter(|fives| 5_u64.pow(*fives) == odd)?;
        let places = Some(twos.max(fives)).filter(|places| *places <= 38)?;
        let digits = top.checked_mul(2_u128.pow(places - twos) * 5_u128.pow(places - fives))?;
        Some(Self::new(&digits.to_string(), -(places as i32)))
    }

    fn rounded(value: f64, figures: usize) -> Self {
        let text = format!("{:.*e}", figures - 1, value.abs());
        let (digits, exponent) = text.split_once('e').unwrap_or((&text, "0"));
        Self::new(&digits.replace('.', ""), exponent.parse().unwrap_or(0) - (figures as i32 - 1))
    }

    /// The power of ten of the first digit.
    fn magnitude(&self) -> i32 {
        self.exponent + self.digits.len() as i32 - 1
    }
}

/// How a number's size is written, whatever the dialect.
pub(super) enum Numeral {
    Decimal(String),
    /// Times this power of ten.
    Scientific(String, i32),
    Fraction(i64, i64),
    Infinite,
    Undefined,
}

impl From<Decimal> for Numeral {
    fn from(decimal: Decimal) -> Self {
        let (digits, magnitude) = (&decimal.digits, decimal.magnitude());
        if digits.is_empty() {
            Self::Decimal("0".into())
        } else if !(-5..10).contains(&magnitude) {
            let (first, rest) = digits.split_at(1);
            Self::Scientific(if rest.is_empty() { first.into() } else { format!("{first}.{rest}") }, magnitude)
        } else if decimal.exponent >= 0 {
            Self::Decimal(format!("{digits}{}", "0".repeat(decimal.exponent as usize)))
        } else if magnitude < 0 {
            Self::Decimal(format!("0.{}{digits}", "0".repeat((-magnitude - 1) as usize)))
        } else {
            let (whole, fraction) = digits.split_at(magnitude as usize + 1);
            Self::Decimal(format!("{whole}.{fraction}"))
        }
    }
}

impl Number {
    /// Reads digits with an optional point and exponent, such as `12.5e-3`, exactly where they fit.
    pub(super) fn from_literal(text: &str) -> Option<Self> {
        let float = Self::rounded(text.parse().ok()?);
        let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let fraction = fraction.trim_end_matches('0');
        let exact = || {
            let digits: i128 = format!("0{whole}{fraction}").parse().ok()?;
            let exponent = exponent.parse::<i32>().ok()?.checked_sub(fraction.len() as i32)?;
            let scale = 10_i128.checked_pow(exponent.unsigned_abs())?;
            Some(if exponent < 0 {
                Self::fraction(digits, scale)
            } else {
                Self::fraction(digits.checked_mul(scale)?, 1)
            })
        };
        Some(exact().filter(|number| number.exact().is_some()).unwrap_or(float))
    }

    /// The exact size as a short decimal or fraction, if it has one.
    fn readable(self) -> Option<Numeral> {
        if self.is_zero() && !self.is_lost() {
            return Some(Numeral::Decimal("0".into()));
        }
        let ratio = self.abs().exact()?;
        match Decimal::exactly(self) {
            Some(decimal) if decimal.digits.len() <= READABLE_FIGURES => Some(decimal.into()),
            _ if *ratio.denom() >= 1000 || *ratio.numer() >= 100_000 => None,
            _ => Some(Numeral::Fraction(*ratio.numer(), *ratio.denom())),
        }
    }

    /// The short form for people or, with `every_digit`, one that reads back as the same number.
    pub(super) fn numeral(self, every_digit: bool) -> Numeral {
        let value = self.value();
        if value.is_nan() {
            return Numeral::Undefined;
        }
        if value.is_infinite() {
            return Numeral::Infinite;
        }
        self.readable().unwrap_or_else(|| {
            let exact = Decimal::exactly(self).filter(|exact| every_digit && exact.digits.len() <= 20);
            let figures = if every_digit { FULL_FIGURES } else { self.shown_figures() };
            exact.unwrap_or_else(|| Decimal::rounded(value, figures)).into()
        })
    }

    /// Whether the text of this number is its exact value.
    pub fn is_readable(self) -> bool {
        self.readable().is_some()
    }

    /// The decimal places of an exact number whose decimal ends. It is negative for a round number such as 200.
    pub fn places(self) -> Option<i32> {
        Decimal::exactly(self).map(|decimal| if decimal.digits.is_empty() { 0 } else { -decimal.exponent })
    }

    /// The power of ten of the first digit; 0 for zero.
    pub fn magnitude(self) -> i32 {
        match self.value().abs() {
            size if !size.is_normal() => 0,
            // Only its digits can tell which side of a power of ten it is on, when it is this near one.
            size if (size.log10() - size.log10().round()).abs() < 1e-9 => {
                Decimal::rounded(size, FULL_FIGURES).magnitude()
            }
            size => size.log10().floor() as i32,
        }
    }

    /// Rounds as people do, a half away from zero.
    pub fn to_places(self, places: i32) -> Self {
        self.on_grid(places, |x| (x + Self::fraction(1, 2)).floor())
    }

    /// Drops the digits after `places`.
    pub fn cut_to_places(self, places: i32) -> Self {
        self.on_grid(places, Self::floor)
    }

    fn on_grid(self, places: i32, to_whole: impl Fn(Self) -> Self) -> Self {
        let scale = Self::integer(10).powi(places);
        let size = to_whole(self.abs() * scale) / scale;
        match size {
            _ if !size.is_finite() => self,
            _ if self.is_negative() => -size,
            _ => size,
        }
    }

    fn floor(self) -> Self {
        match self.exact() {
            Some(ratio) => ratio.floor().into(),
            None if self.value() < 1e15 => Self::fraction((self.value() + self.error().min(1e-6)).floor() as i128, 1),
            None => self,
        }
    }

    fn shown_figures(self) -> usize {
        SHOWN_FIGURES + usize::from(self.value().abs() >= 1000.0)
    }

    /// The text, with ≈ in front where it is rounded.
    pub fn marked(self) -> Text {
        text!(if self.is_readable() || !self.is_finite() { "{}" } else { "$≈${}" }, self)
    }
}

/// `1 skill`, `2 skills`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Text with true minus signs.
pub fn signed(value: impl fmt::Display) -> String {
    value.to_string().replace('-', "−")
}

/// `(a, b)`, or just `a` when there is only one.
pub fn tuple<T: fmt::Display>(entries: impl IntoIterator<Item = T>) -> String {
    let entries: Vec<_> = entries.into_iter().map(|entry| entry.to_string()).collect();
    if entries.len() == 1 { entries.concat() } else { format!("({})", entries.join(", ")) }
}

/// A point with its simple exact forms: `(√3, π/2)`.
pub fn point_text(point: &[Number]) -> String {
    tuple(point.iter().map(|entry| super::Expr::closed(*entry)))
}

/// The sign to put before these numbers: `=`, or `≈` if any is shown rounded.
pub fn equals<'a>(numbers: impl IntoIterator<Item = &'a Number>) -> char {
    if numbers.into_iter().all(|number| number.is_readable() || !number.is_finite()) { '=' } else { '≈' }
}
