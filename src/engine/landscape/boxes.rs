//! Branch and prune: splits a box until each piece provably holds no solution, or exactly one.

use std::collections::VecDeque;

use nalgebra::DMatrix;

use super::POINT_LIMIT;
use crate::maths::algebra::Budget;
use crate::maths::{Evaluator, Expr, Interval, Name, Rules, Tape, TooLarge};

pub type Cell = Vec<Interval>;

/// A side is not split once it is this narrow for its size, or lies this far out.
const NARROWEST: f64 = 1e-9;
const FARTHEST: f64 = 1e12;

/// As many equations as variables, with their Jacobian by rows.
pub struct System {
    pub values: Tape,
    pub jacobian: Tape,
    value_ranges: Evaluator<Interval>,
    jacobian_ranges: Evaluator<Interval>,
}

#[derive(Default)]
pub struct Pruned {
    /// Tiny cells with exactly one solution each. Some may be the same one, or lie just outside.
    pub solutions: Vec<Cell>,
    /// Cells about which nothing is known.
    pub left: Vec<Cell>,
}

fn is_tight(side: Interval) -> bool {
    side.width() <= NARROWEST * side.magnitude().max(1e-3) && side.width().is_finite()
}

fn widest(cell: &[Interval]) -> f64 {
    cell.iter().map(|side| side.width()).fold(0.0, f64::max)
}

fn meet(a: &[Interval], b: &[Interval]) -> Option<Cell> {
    a.iter().zip(b).map(|(a, b)| Some(a.meet(*b)).filter(|side| !side.is_empty())).collect()
}

/// The middle, or for an unbounded side its nearest point to zero.
pub fn centre(side: Interval) -> f64 {
    if side.width().is_finite() { side.middle() } else { 0.0_f64.max(side.low).min(side.high) }
}

impl System {
    pub fn new(equations: &[Expr], variables: &[Name]) -> Result<Self, TooLarge> {
        let slopes =
            equations.iter().flat_map(|equation| variables.iter().map(|name| equation.derivative(name, Rules::Right)));
        let (values, jacobian) =
            (Tape::new(equations, variables), Tape::new(&slopes.collect::<Result<Vec<_>, _>>()?, variables));
        Ok(Self { value_ranges: values.evaluator(), jacobian_ranges: jacobian.evaluator(), values, jacobian })
    }

    /// What one step costs, in interval operations.
    pub fn cost(&self) -> usize {
        3 * self.values.cost() + self.jacobian.cost()
    }

    pub fn ranges(&mut self, cell: &[Interval]) -> Cell {
        self.value_ranges.all(cell).collect()
    }

    pub fn slopes(&mut self, cell: &[Interval]) -> Cell {
        self.jacobian_ranges.all(cell).collect()
    }

    /// Krawczyk's operator: a cell that holds every solution in this one, or `None` if there can be none.
    /// If it lies strictly inside this one, there is exactly one.
    fn image(&mut self, cell: &[Interval]) -> Option<Cell> {
        let (n, ranges) = (cell.len(), self.ranges(cell));
        let jacobian = self.slopes(cell);
        if !ranges.iter().chain(&jacobian).all(|range| range.unbroken) {
            return Some(cell.to_vec());
        }
        let middle: Cell = cell.iter().map(|side| Interval::point(centre(*side))).collect();
        let values = self.ranges(&middle);
        let sum = |start, term: &dyn Fn(usize) -> Interval| (0..n).fold(start, |total: Interval, k| total + term(k));
        // The mean value theorem is often sharper than the plain range, and works on unbounded cells too.
        if !(0..n).all(|row| sum(values[row], &|k| jacobian[row * n + k] * (cell[k] - middle[k])).holds(0.0)) {
            return None;
        }
        let inverse = DMatrix::from_fn(n, n, |row, column| jacobian[row * n + column].middle()).try_inverse();
        let Some(inverse) = inverse.filter(|inverse| inverse.iter().all(|entry| entry.is_finite())) else {
            return Some(cell.to_vec());
        };
        let minus_inverse = |row, k| Interval::point(-inverse[(row, k)]);
        let side = |row: usize| {
            let shrink = |column| {
                sum(Interval::point(f64::from(row == column)), &|k| minus_inverse(row, k) * jacobian[k * n + column])
            };
            middle[row]
                + sum(sum(Interval::point(0.0), &|k| minus_inverse(row, k) * values[k]), &|k| {
                    shrink(k) * (cell[k] - middle[k])
                })
        };
        Some((0..n).map(side).collect())
    }

    /// The only solution in `cell`, as tightly as rounding allows, if `image` proves there is one.
    fn only_solution(&mut self, cell: &[Interval], image: &[Interval]) -> Option<Cell> {
        if !cell.iter().zip(image).all(|(outer, inner)| outer.low < inner.low && inner.high < outer.high) {
            return None;
        }
        let mut tight = image.to_vec();
        for _ in 0..20 {
            let tighter = meet(&self.image(&tight)?, &tight)?;
            if widest(&tighter) >= 0.9 * widest(&tight) {
                break;
            }
            tight = tighter;
        }
        tight.iter().all(|side| is_tight(*side)).then_some(tight)
    }

    /// The solution that `guess` is very close to, if it can be proved to be one.
    pub fn confirm(&mut self, guess: &[f64]) -> Option<Cell> {
        [1e-11, 1e-8].into_iter().find_map(|radius| {
            let cell: Cell = guess.iter().map(|x| Interval::around(*x, radius * x.abs().max(1e-3))).collect();
            let image = self.image(&cell)?;
            self.only_solution(&cell, &image)
        })
    }

    /// Searches `start`, largest pieces first, skipping those that `is_barren`.
    pub fn prune(
        &mut self,
        start: Cell,
        is_barren: &mut impl FnMut(&[Interval]) -> bool,
        step: usize,
        budget: &Budget,
    ) -> Pruned {
        let (mut queue, mut pruned) = (VecDeque::from([start]), Pruned::default());
        while budget.spend(step + self.cost()).is_some()
            && pruned.solutions.len() < POINT_LIMIT
            && let Some(cell) = queue.pop_front()
        {
            if !self.ranges(&cell).iter().all(|range| range.holds(0.0)) || is_barren(&cell) {
                continue;
            }
            // A solution on the cell's edge is inside a slightly larger one.
            let spare = Some(1e-4 * widest(&cell)).filter(|spare| spare.is_finite());
            let margin =
                |side: &Interval| spare.map_or(0.0, |spare| spare + 0.05 * side.width() + 1e-12 * side.magnitude());
            let larger: Cell = cell.iter().map(|side| *side + Interval::around(0.0, margin(side))).collect();
            let Some(image) = self.image(&larger) else { continue };
            let Some(narrowed) = meet(&cell, &image) else { continue };
            if let Some(solution) = self.only_solution(&larger, &image) {
                pruned.solutions.push(solution);
            } else if let Some(halves) = split(&narrowed) {
                queue.extend(halves);
            } else if widest(&narrowed) < 0.5 * widest(&cell) {
                queue.push_back(narrowed);
            } else {
                pruned.left.push(narrowed);
            }
        }
        pruned.left.extend(queue);
        pruned
    }
}

/// Halves the side that is widest for its distance from zero. Far sides are halved on a logarithmic scale.
pub fn split(cell: &[Interval]) -> Option<[Cell; 2]> {
    let nearest = |side: Interval| 0.0_f64.max(side.low).min(side.high).abs();
    let breadth = |side: Interval| match side.width() {
        f64::INFINITY => 16.0 / (1.0 + nearest(side)).sqrt().sqrt(),
        width => width / (1.0 + nearest(side)),
    };
    let open = (0..cell.len()).filter(|i| !is_tight(cell[*i]) && nearest(cell[*i]) < FARTHEST);
    let axis = open.max_by(|a, b| breadth(cell[*a]).total_cmp(&breadth(cell[*b])))?;
    let Interval { low, high, .. } = cell[axis];
    let cut = match (low, high) {
        _ if low < 0.0 && high > 0.0 && (high - low > 1.0) => 0.0,
        (_, f64::INFINITY) => 4.0 * low + 1.0,
        (f64::NEG_INFINITY, _) => 4.0 * high - 1.0,
        _ if high - low > 4.0 * (1.0 + nearest(cell[axis])) => {
            (nearest(cell[axis]) + (high - low).sqrt()).copysign(low + high)
        }
        _ => low.midpoint(high),
    };
    Some([(low, cut), (cut, high)].map(|(low, high)| {
        let mut half = cell.to_vec();
        half[axis] = Interval::new(low, high);
        half
    }))
}
