//! Solves equations that have finitely many solutions: finds each unknown's values, then sees which go together.

use dashu_int::ops::Abs;
use dashu_ratio::{RBig, Relaxed};

use super::ideal::Ideal;
use super::roots::{PRECISION, roots};
use super::{Budget, Poly, Root, SLOTS};
use crate::maths::{Interval, Scalar};

/// A value for every slot. Those that are not unknowns of the equations are zero.
pub type Solution = Vec<Root>;

/// A polynomial's value. At irrational points it is zero if its terms cancel to all the digits known, about 70.
pub fn value_at(polynomial: &Poly, point: &[Root], budget: &Budget) -> Option<RBig> {
    let (mut total, mut uncertain) = (Relaxed::ZERO, Relaxed::ZERO);
    for (powers, coefficient) in &polynomial.terms {
        budget.spend(100 * (3 + powers.iter().sum::<u32>() as usize).pow(2))?;
        let factors = || point.iter().zip(powers).filter(|(_, power)| **power > 0);
        let raised = factors().map(|(root, power)| root.value.as_relaxed().pow(*power as isize));
        let term = raised.fold(coefficient.as_relaxed().clone(), |term, factor| term * factor);
        if factors().any(|(root, _)| !root.is_exact) {
            uncertain = uncertain.max(term.clone().abs());
        }
        total += term;
    }
    let is_zero = total.clone().abs() * (dashu_int::UBig::ONE << (PRECISION - 24)) <= uncertain;
    Some(if is_zero { RBig::ZERO } else { total.canonicalize() })
}

fn enclose(value: &RBig) -> Interval {
    let nearest = value.to_f64().value();
    Interval::new(nearest.next_down(), nearest.next_up())
}

/// An equation in floating point, which rules out most wrong combinations quickly.
struct Sieve(Vec<(Interval, Vec<(usize, i32)>)>);

impl Sieve {
    fn new(equation: &Poly) -> Self {
        let used = |powers: &[u32]| {
            powers.iter().map(|power| *power as i32).enumerate().filter(|(_, power)| *power > 0).collect()
        };
        Self(equation.terms.iter().map(|(powers, coefficient)| (enclose(coefficient), used(powers))).collect())
    }

    fn passes(&self, point: &[Interval]) -> bool {
        let terms =
            self.0.iter().map(|(c, powers)| powers.iter().fold(*c, |term, (slot, k)| term * point[*slot].powi(*k)));
        terms.fold(Interval::point(0.0), |total, term| total + term).holds(0.0)
    }
}

/// The real solutions of `equations`, whose `ideal` is finite.
pub(super) fn solve(equations: &[Poly], ideal: &Ideal, unknowns: &[usize], budget: &Budget) -> Option<Vec<Solution>> {
    let mut choices = Vec::new();
    // Each combination so far: which root it takes for each unknown, and the same as intervals.
    let mut combinations = vec![(Vec::new(), [Interval::point(0.0); SLOTS])];
    for (place, slot) in unknowns.iter().enumerate() {
        let values = roots(&ideal.eliminant(*slot, budget)?, budget)?;
        let is_ready =
            |equation: &&Poly| equation.uses(*slot) && !unknowns[place + 1..].iter().any(|later| equation.uses(*later));
        let sieves: Vec<_> = equations.iter().filter(is_ready).map(Sieve::new).collect();
        let cost = 1000 + 50 * sieves.first().map_or(0, |sieve| sieve.0.len());
        budget.spend(combinations.len() * values.len() * cost)?;
        let mut longer = Vec::new();
        for (index, value) in values.iter().map(|root| enclose(&root.value)).enumerate() {
            for (taken, point) in &mut combinations {
                point[*slot] = value;
                if sieves.iter().all(|sieve| sieve.passes(point)) {
                    longer.push(([taken.as_slice(), &[index]].concat(), *point));
                }
            }
        }
        if longer.is_empty() {
            return Some(Vec::new());
        }
        combinations = longer;
        choices.push(values);
    }
    let mut solutions = Vec::new();
    for (taken, _) in combinations {
        let mut point = vec![Root::exactly(RBig::ZERO); SLOTS];
        for ((slot, values), index) in unknowns.iter().zip(&choices).zip(taken) {
            point[*slot] = values[index].clone();
        }
        if equations.iter().try_fold(true, |holds, p| Some(holds && value_at(p, &point, budget)?.is_zero()))? {
            solutions.push(point);
        }
    }
    Some(solutions)
}
