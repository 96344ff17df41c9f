//! Newton's method, for what intervals leave open: degenerate points, curves and the far distance.

use nalgebra::{Matrix4, Vector4};

use super::boxes::{Cell, System};
use super::{Point, domain};
use crate::maths::algebra::Budget;
use crate::maths::{Constant, Evaluator, Function, Interval, Number, Scalar};

const STEP_LIMIT: usize = 150;
/// How far from a degenerate point to look for more: far, and then near for the sake of small rings.
const REACHES: [f64; 2] = [0.1, 2e-4];
/// Rounding hides a degenerate point's place, so finds this close together are taken for one.
pub const BLUR: f64 = 0.02;

pub enum Landing {
    Proved(Cell),
    /// A point where the equations hold to within rounding, though their Jacobian is singular.
    Degenerate(Vec<f64>),
}

pub struct Newton<'a> {
    system: &'a mut System,
    values: Evaluator<f64>,
    jacobian: Evaluator<f64>,
    budget: &'a Budget,
}

impl<'a> Newton<'a> {
    pub fn new(system: &'a mut System, budget: &'a Budget) -> Self {
        Self { values: system.values.evaluator(), jacobian: system.jacobian.evaluator(), system, budget }
    }

    pub fn has_budget(&self) -> bool {
        self.budget.spend(0).is_some()
    }

    pub fn land(&mut self, start: Vec<f64>) -> Option<Landing> {
        let x = if self.is_flat(&start, BLUR) { start } else { self.run(start)? };
        self.budget.spend(4 * self.system.cost() + 500)?;
        self.system
            .confirm(&x)
            .map(Landing::Proved)
            .or_else(|| self.is_flat(&x, BLUR).then_some(Landing::Degenerate(x)))
    }

    /// Takes the shortest step that solves the linearised equations, which also leads on to a curve of solutions.
    fn run(&mut self, mut x: Vec<f64>) -> Option<Vec<f64>> {
        let n = x.len();
        for count in 0..STEP_LIMIT {
            self.budget.spend(self.system.cost() / 8 + 40)?;
            let (mut values, mut jacobian) = (Vector4::zeros(), Matrix4::zeros());
            self.values.all(&x).enumerate().for_each(|(row, value)| values[row] = value);
            self.jacobian
                .all(&x)
                .enumerate()
                .for_each(|(k, slope)| jacobian[(k / n, k % n)] = slope * (1.0 + x[k % n].abs()));
            for row in 0..n {
                let size = jacobian.row(row).amax().max(f64::MIN_POSITIVE);
                values[row] /= size;
                jacobian.row_mut(row).unscale_mut(size);
            }
            let normal = jacobian * jacobian.transpose() + Matrix4::from_diagonal_element(1e-14);
            let step = jacobian.tr_mul(&normal.lu().solve(&values)?);
            let size = step.iter().all(|entry| entry.is_finite()).then(|| step.amax())?;
            x.iter_mut().zip(&step).for_each(|(x, step)| *x -= step * (1.0 + x.abs()) / size.max(1.0));
            if size < 1e-15 {
                break;
            }
            // Only a slow approach to a degenerate point is worth all the steps.
            if !(count < STEP_LIMIT / 5 || size < 0.02) {
                return None;
            }
        }
        Some(x)
    }

    /// Whether each equation is zero here to within rounding, and clearly not zero on both sides.
    /// The second part tells a solution from a tail that has only faded below the last digit.
    fn is_flat(&mut self, x: &[f64], reach: f64) -> bool {
        let mut ranges = |shift: f64| {
            let side = |(i, x): (usize, &f64)| {
                Interval::around(x + shift / (1.0 + 1.37 * i as f64), 1e-14 * x.abs().max(1e-3))
            };
            self.system.ranges(&x.iter().enumerate().map(side).collect::<Cell>())
        };
        let [here, before, after] = [0.0, -reach, reach].map(&mut ranges);
        let slopes = self.system.slopes(&x.iter().map(|x| Interval::around(*x, reach.abs())).collect::<Cell>());
        let is_clear = |range: Interval| range.low > 0.0 || range.high < 0.0;
        (0..x.len()).all(|row| {
            let is_level = slopes[row * x.len()..][..x.len()].iter().all(|slope| slope.magnitude() == 0.0);
            here[row].unbroken && here[row].holds(0.0) && (is_level || is_clear(before[row]) && is_clear(after[row]))
        })
    }

    /// Another degenerate solution close by, which shows that `x` is on a curve.
    pub fn neighbour(&mut self, x: &[f64]) -> Option<Vec<f64>> {
        let nudges =
            REACHES.into_iter().flat_map(|reach| (0..x.len()).flat_map(move |axis| [(axis, reach), (axis, -reach)]));
        nudges.into_iter().find_map(|(axis, nudge)| {
            let mut start = x.to_vec();
            start[axis] += nudge;
            let end = self.run(start)?;
            let moved = end.iter().zip(x).map(|(a, b)| (a - b).abs()).fold(0.0, f64::max) / nudge.abs();
            let is_neighbour =
                (0.2..2.0).contains(&moved) && self.is_flat(&end, nudge / 10.0) && self.system.confirm(&end).is_none();
            is_neighbour.then_some(end)
        })
    }

    /// A degenerate point, moved to simple fractions or multiples of π if f is flat there too.
    /// `None` if it cannot be told from a nearby pole or hole, as with sin(x)/x at 0.
    pub fn sharpened(&mut self, f: &Function, x: &[f64]) -> Option<Point> {
        let simple = |x: f64, reach: f64| {
            let nearest = |unit: Number| Number::fraction((12.0 * x / unit.value()).round() as i128, 12) * unit;
            let [fraction, angle] = [Number::ONE, Constant::Pi.number()].map(nearest);
            let best = if (angle.value() - x).abs() < (fraction.value() - x).abs() { angle } else { fraction };
            ((best.value() - x).abs() < reach).then_some(best)
        };
        let moved = |reach: f64| {
            let at: Point =
                x.iter().map(|x| simple(*x, reach).unwrap_or(Number::within(*x, 1e-14 * x.abs()))).collect();
            let ranges = self.system.ranges(&at.iter().copied().map(Interval::of).collect::<Cell>());
            let is_flat = ranges.iter().all(|range| range.holds(0.0)) && domain::has_gradient(f, &at);
            (is_flat && x.iter().any(|x| simple(*x, reach).is_some())).then_some(at)
        };
        [BLUR, 1e-4, 1e-7].into_iter().find_map(moved).or_else(|| {
            let blurred = x.iter().map(|x| Number::within(*x, 1e-7 * x.abs().max(1.0))).collect();
            Some(blurred).filter(|at| domain::is_smooth_near(f, at, BLUR))
        })
    }
}
