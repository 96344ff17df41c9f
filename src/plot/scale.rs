//! Ranges of numbers, and the round values that label them.

use std::ops::RangeInclusive;

use crate::maths::{signed, superscript};

/// Beyond this a range's length could overflow.
const LARGEST: f64 = 1e300;

/// A finite range that is never empty.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Extent {
    low: f64,
    high: f64,
}

impl Extent {
    /// The share of each end that an axis may give up to space its ticks evenly.
    pub(super) const TRIM: f64 = 0.035;

    /// Ends that cannot be told apart are moved apart.
    pub fn new(a: f64, b: f64) -> Self {
        let tame = |end: f64| if end.is_nan() { 0.0 } else { end.clamp(-LARGEST, LARGEST) };
        let (low, high) = (tame(a.min(b)), tame(a.max(b)));
        let size = low.abs().max(high.abs());
        let room = if high - low > (size * 1e-12).max(LARGEST.recip()) { 0.0 } else { (size / 2.0).max(1.0) };
        Self { low: low - room, high: high + room }
    }

    /// The least range that holds every finite value.
    pub fn of(values: impl IntoIterator<Item = f64>) -> Self {
        let (low, high) = bounds(values).unwrap_or_default();
        Self::new(low, high)
    }

    pub fn around(middle: f64, length: f64) -> Self {
        Self::new(middle - length / 2.0, middle + length / 2.0)
    }

    pub fn low(self) -> f64 {
        self.low
    }

    pub fn high(self) -> f64 {
        self.high
    }

    pub fn length(self) -> f64 {
        self.high - self.low
    }

    pub fn middle(self) -> f64 {
        self.at(0.5)
    }

    /// The value this share of the way up.
    pub fn at(self, share: f64) -> f64 {
        self.low + share * self.length()
    }

    pub fn share(self, value: f64) -> f64 {
        (value - self.low) / self.length()
    }

    pub fn contains(self, value: f64) -> bool {
        (self.low..=self.high).contains(&value)
    }

    /// Nearly this range, with every multiple of `step` in the middle of one of its `cells`, so that ticks look even.
    pub(super) fn aligned(self, step: f64, cells: u16, most_growth: f64) -> Option<Self> {
        let (needed, cells) = (self.padded(-Self::TRIM), f64::from(cells));
        let fit = |cells_a_step: u16| {
            let cell = step / f64::from(cells_a_step);
            let (first, last) = ((needed.low / cell).round(), (needed.high / cell).round());
            let low = (first - ((cells - 1.0 - (last - first)) / 2.0).floor() - 0.5) * cell;
            (last - first < cells).then(|| Self::new(low, low + cells * cell))
        };
        let most = (step / self.length() * cells).ceil() as u16;
        (1..=most).rev().find_map(fit).filter(|fitted| fitted.length() < most_growth * self.length())
    }

    /// Longer at each end by this share of its length.
    pub fn padded(self, share: f64) -> Self {
        Self::new(self.at(-share), self.at(1.0 + share))
    }
}

impl From<&RangeInclusive<f64>> for Extent {
    fn from(range: &RangeInclusive<f64>) -> Self {
        Self::new(*range.start(), *range.end())
    }
}

impl From<Extent> for RangeInclusive<f64> {
    fn from(extent: Extent) -> Self {
        extent.low..=extent.high
    }
}

/// The least and the greatest of the finite values.
pub(super) fn bounds(values: impl IntoIterator<Item = f64>) -> Option<(f64, f64)> {
    let finite = values.into_iter().filter(|value| value.is_finite());
    finite.map(|value| (value, value)).reduce(|(low, high), (value, _)| (low.min(value), high.max(value)))
}

/// The least of 1, 2 or 5 times a power of ten that is at least `size`.
pub fn round_step(size: f64) -> f64 {
    let unit = 10_f64.powf(size.log10().floor());
    [1.0, 2.0, 5.0].into_iter().map(|digit| digit * unit).find(|step| *step >= size * 0.999).unwrap_or(10.0 * unit)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scale {
    Linear,
    /// Linear, with ticks only at whole numbers.
    Count,
    /// Coordinates are base-ten logarithms, and ticks name the numbers they stand for.
    Log,
    /// Linear, with no ticks.
    Bare,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Tick {
    pub at: f64,
    pub label: String,
}

impl Scale {
    /// The gap that gives about `count` ticks at most.
    pub(super) fn step(self, extent: Extent, count: usize) -> f64 {
        let step = round_step(extent.length() / count.max(1) as f64);
        if self == Self::Count || self == Self::Log && extent.length() >= 2.0 { step.max(1.0) } else { step }
    }

    pub(super) fn ticks(self, extent: Extent, step: f64) -> Vec<Tick> {
        match self {
            Self::Bare => Vec::new(),
            Self::Linear | Self::Count => {
                multiples(extent, step).map(|at| Tick { at, label: label(at, step) }).collect()
            }
            Self::Log if step >= 1.0 => {
                multiples(extent, step).map(|at| Tick { at, label: power_of_ten(at as i32) }).collect()
            }
            Self::Log => {
                let numbers = Extent::new(10_f64.powf(extent.low), 10_f64.powf(extent.high));
                let ticks = if extent.length() < 0.8 {
                    Self::Linear.ticks(numbers, round_step(numbers.length() * step / extent.length()))
                } else {
                    let steps = std::iter::successors(Some(round_step(numbers.low)), |at| Some(round_step(at * 1.5)));
                    steps.take(7).map(|at| Tick { at, label: label(at, at) }).collect()
                };
                let logs = ticks.into_iter().map(|tick| Tick { at: tick.at.log10(), ..tick });
                logs.filter(|tick| extent.contains(tick.at)).collect()
            }
        }
    }
}

fn multiples(extent: Extent, step: f64) -> impl Iterator<Item = f64> {
    let (first, last) = ((extent.low / step - 1e-9).ceil() as i64, (extent.high / step + 1e-9).floor() as i64);
    (first..=last).map(move |n| n as f64 * step)
}

fn power_of_ten(power: i32) -> String {
    let value = 10_f64.powi(power);
    if (-2..=3).contains(&power) { label(value, value) } else { format!("10{}", superscript(power)) }
}

/// A multiple of `step`, with no more digits than that needs.
fn label(value: f64, step: f64) -> String {
    let magnitude = |size: f64| (size.abs().log10() + 1e-9).floor() as i32;
    if value == 0.0 {
        "0".into()
    } else if (-4..6).contains(&magnitude(value)) {
        signed(format_args!("{value:.*}", (-magnitude(step)).max(0) as usize))
    } else {
        signed(format_args!("{value:.*e}", (magnitude(value) - magnitude(step)).max(0) as usize))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(scale: Scale, low: f64, high: f64, count: usize) -> String {
        let extent = Extent::new(low, high);
        scale.ticks(extent, scale.step(extent, count)).into_iter().map(|tick| tick.label).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn ticks_are_round_numbers() {
        assert_eq!(labels(Scale::Linear, -0.31, 0.45, 4), "−0.2 0 0.2 0.4");
        assert_eq!(labels(Scale::Linear, 3.0, 19.0, 4), "5 10 15");
        assert_eq!(labels(Scale::Linear, 0.0, 4e9, 2), "0 2e9 4e9");
        assert_eq!(labels(Scale::Count, 0.0, 2.0, 10), "0 1 2");
        assert_eq!(labels(Scale::Log, -6.5, 2.5, 5), "10⁻⁶ 10⁻⁴ 0.01 1 100");
        assert_eq!(labels(Scale::Log, 0.0, 1.5, 5), "1 2 5 10 20");
    }

    #[test]
    fn an_extent_is_never_empty_or_infinite() {
        for (a, b) in [(0.0, 0.0), (5.0, 5.0), (f64::NAN, f64::NAN), (f64::MIN, f64::INFINITY), (0.0, 5e-324)] {
            let length = Extent::new(a, b).length();
            assert!(length.is_normal() && length > 0.0, "{a} to {b}");
        }
    }
}
