//! The box that is searched.

use super::domain::must_be_positive;
use super::lift::{Lifter, plain};
use crate::maths::algebra::Budget;
use crate::maths::{Builtin, Constant, Expr, Function, Interval, Name, Number, Rules, Scalar};

/// A box's end with this many decimals is a rounded number: 3.141592653589793 means π.
const ROUNDED_DENOMINATOR: i64 = 1_000_000_000_000;

/// A low and a high for each variable, both included.
#[derive(Clone, Debug)]
pub struct Region(pub Vec<[Number; 2]>);

impl Region {
    pub fn given(sides: &[[Number; 2]]) -> Self {
        let meant = |end: Number| match end.exact() {
            Some(ratio) if *ratio.denom() >= ROUNDED_DENOMINATOR && end.value().abs() > 1e-3 => {
                Number::within(end.value(), 8.0 * f64::EPSILON * end.value().abs())
            }
            _ => end,
        };
        Self(sides.iter().map(|side| side.map(meant)).collect())
    }

    /// Out to `radius`. A variable that must be positive starts just above zero, where intervals can say little.
    pub fn cube(f: &Function, radius: i32) -> Self {
        let side = |axis: usize| {
            let low = if must_be_positive(f, axis) { Number::fraction(1, 1_000_000) } else { Number::integer(-radius) };
            [low, Number::integer(radius)]
        };
        Self((0..f.dimension()).map(side).collect())
    }

    /// One period of each variable that is inside a sine or cosine, and ±10 for the rest. `None` if no variable is.
    pub fn periodic(formulas: &[Expr], variables: &[Name]) -> Option<Self> {
        let (formulas, budget): (Vec<_>, _) = (formulas.iter().map(plain).collect(), Budget::new(0));
        let waves = |name: &Name| {
            let is_wave =
                |part: &Expr| matches!(part, Expr::Call(Builtin::Sin | Builtin::Cos, inner) if inner.uses(name));
            formulas.iter().any(|formula| formula.any(&is_wave))
        };
        let lifter = variables.iter().any(waves).then(|| Lifter::new(&formulas, variables, &budget))?;
        let reach = |(i, name)| if waves(name) { lifter.half_period(i).tidy() } else { Number::integer(10) };
        Some(Self(variables.iter().enumerate().map(reach).map(|reach| [-reach, reach]).collect()))
    }

    /// Widens each side to the next whole number that holds the point.
    pub fn stretch_to(&mut self, point: &[Number]) {
        for ([low, high], x) in self.0.iter_mut().zip(point) {
            if (*x - *low).is_negative() {
                *low = Number::fraction(x.value().floor().max(-1e38) as i128, 1);
            } else if (*x - *high).is_positive() {
                *high = Number::fraction(x.value().ceil() as i128, 1);
            }
        }
    }

    pub fn holds(&self, point: &[Number]) -> bool {
        self.0.iter().zip(point).all(|(side, x)| is_between(*x, *side))
    }

    pub fn intervals(&self) -> Vec<Interval> {
        self.0.iter().map(|[low, high]| Interval::new(Interval::of(*low).low, Interval::of(*high).high)).collect()
    }
}

pub fn is_between(x: Number, [low, high]: [Number; 2]) -> bool {
    !(x - low).is_negative() && !(x - high).is_positive()
}

/// Every way to pick one entry from each list.
pub fn grid<T: Clone>(choices: &[Vec<T>]) -> Vec<Vec<T>> {
    choices.iter().fold(vec![Vec::new()], |partial, entries| {
        let longer = |start: &Vec<T>| {
            entries.iter().map(|entry| start.iter().chain([entry]).cloned().collect()).collect::<Vec<_>>()
        };
        partial.iter().flat_map(longer).collect()
    })
}

/// Whether moving `name` by `period` leaves the formula as it was, because it occurs only inside whole turns of waves.
pub fn repeats(formula: &Expr, name: &Name, period: Number) -> bool {
    let is_whole_turns = |angle: &Expr| {
        let speed = angle.derivative(name, Rules::Right).ok().and_then(|speed| speed.constant());
        speed
            .is_some_and(|speed| (speed * period / Constant::Pi.number() / Number::integer(2)).tidy().whole().is_some())
    };
    match formula {
        Expr::Variable(own) => own != name,
        Expr::Call(Builtin::Sin | Builtin::Cos | Builtin::Tan | Builtin::Sec, angle) if is_whole_turns(angle) => true,
        _ => formula.children().iter().all(|part| repeats(part, name, period)),
    }
}
