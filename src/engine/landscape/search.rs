//! The numerical search, for when algebra has not settled everything.

use super::boxes::{Cell, System, centre};
use super::lift::{Lifter, plain};
use super::newton::{BLUR, Landing, Newton};
use super::region::grid;
use super::{Effort, Findings, Point, Region, distance, domain, exact, floats, is_same};
use crate::maths::algebra::Budget;
use crate::maths::matrix::determinant;
use crate::maths::{Builtin, Expr, Function, Interval, TooLarge};

/// The budget for the main box, in interval operations. It is doubled for more than one variable.
const WORK: usize = 3_000_000;
/// The most ways of choosing a factor from each partial derivative that are solved apart.
const SYSTEM_LIMIT: usize = 16;
/// Newton's method gets this many starts in one variable, and more in more.
const STARTS: usize = 100;

struct Search<'a> {
    f: &'a Function,
    /// Between them, these have every critical point as a solution.
    systems: Vec<System>,
    found: Findings,
    /// Where to start Newton's method, besides the usual scatter.
    leads: Vec<Vec<f64>>,
    effort: Effort,
}

/// Adds to what algebra `found`.
pub fn extend(f: &Function, found: Findings, effort: Effort) -> Result<Findings, TooLarge> {
    let mut search = Search { f, systems: systems(f)?, found, leads: Vec::new(), effort };
    let n = f.dimension();
    let everywhere = vec![Interval::EVERYTHING; n];
    if !search.found.on_curve.is_empty() {
        search.scatter();
    } else if let Some(region) = search.found.searched.clone() {
        search.settle(&region);
    } else if search.exhaust(&everywhere, WORK / 10) {
        search.found.complete = true;
    } else if let Some(region) = Region::periodic(f.gradient(), f.variables()) {
        search.found.searched = Some(region.clone());
        search.found.points.retain(|(at, _)| region.holds(at));
        search.settle(&region);
    } else {
        let cubes =
            [(10, WORK), (100, WORK / 5), (1000, WORK / 5)].map(|(radius, work)| (Region::cube(f, radius), work));
        let finished = cubes.into_iter().take_while(|(cube, work)| search.exhaust(&cube.intervals(), *work)).last();
        search.scatter();
        let Findings { points, on_curve, .. } = &search.found;
        let holds_all = |cube: &Region| on_curve.is_empty() && points.iter().all(|(at, _)| cube.holds(at));
        search.found.searched = finished.map(|(cube, _)| cube).filter(holds_all);
        search.found.complete = search.found.searched.is_some();
    }
    Ok(search.found)
}

fn systems(f: &Function) -> Result<Vec<System>, TooLarge> {
    let factors = |slope: &Expr| {
        let (formula, budget) = ([plain(slope)], Budget::new(exact::WORK / 200));
        let mut lifter = Lifter::new(&formula, f.variables(), &budget);
        let factors =
            lifter.factors(&formula[0]).map(|factors| factors.iter().map(|factor| lifter.expr(factor)).collect());
        // Multiplying out can make a formula far longer, and its intervals far wider.
        let is_compact = |factors: &Vec<Expr>| factors.iter().all(|factor| factor.size() < 200 + 3 * slope.size());
        factors.filter(is_compact).unwrap_or_else(|| vec![slope.clone()])
    };
    let mut choices: Vec<_> = f.gradient().iter().map(factors).collect();
    if choices.iter().map(Vec::len).product::<usize>() > SYSTEM_LIMIT {
        choices = choices.into_iter().map(|factors| vec![Expr::product(factors)]).collect();
    }
    grid(&choices).iter().map(|equations| System::new(equations, f.variables())).collect()
}

/// Whether an exponential here is so small or large that the terms beside it are lost in rounding.
fn has_faded_term(f: &Function, at: &Point) -> bool {
    let is_extreme = |part: &Expr| matches!(part, Expr::Call(Builtin::Exp, inner) if inner.at(f.variables(), at).value().abs() > 25.0);
    plain(f.expr()).any(&is_extreme)
}

impl Search<'_> {
    fn settle(&mut self, region: &Region) {
        self.found.complete = self.exhaust(&region.intervals(), WORK);
        if !self.found.complete {
            self.scatter();
        }
    }

    /// Whether every critical point in `cell` has been found.
    fn exhaust(&mut self, cell: &Cell, work: usize) -> bool {
        let (f, work) = (self.f, self.effort.of(work));
        let (mut value, mut gradient) = (f.tape().evaluator::<Interval>(), f.gradient_tape().evaluator::<Interval>());
        let mut is_barren =
            |cell: &[Interval]| value.first(cell).is_empty() || gradient.all(cell).any(|slope| !slope.holds(0.0));
        let step = f.tape().cost() + f.gradient_tape().cost() + 200 + 20 * f.dimension().pow(2);
        let (mut solutions, mut is_finished, mut share) = (Vec::new(), true, work * f.dimension().min(2));
        self.leads.clear();
        for system in &mut self.systems {
            let pruned = system.prune(cell.clone(), &mut is_barren, step, &Budget::new(share));
            let spread = pruned.left.iter().step_by(1 + pruned.left.len() / 12);
            self.leads.extend(spread.map(|cell| cell.iter().map(|side| centre(*side)).collect()));
            solutions.extend(pruned.solutions);
            is_finished &= pruned.left.is_empty();
            share = if is_finished { share * 2 / 3 } else { work / 32 };
        }
        for solution in &solutions {
            self.add(solution);
        }
        is_finished
    }

    fn is_wanted(&self, at: &Point) -> bool {
        self.found.searched.as_ref().is_none_or(|region| region.holds(at)) && domain::has_gradient(self.f, at)
    }

    fn add(&mut self, solution: &Cell) {
        let at: Point = solution.iter().copied().map(Interval::number).collect();
        let is_near = |old: &Point| distance(old, &at) < 1e-3 && is_same(old, &at);
        if !self.found.points.iter().any(|(old, _)| is_near(old)) && self.is_wanted(&at) {
            self.found.points.push((at, None));
        }
    }

    /// Runs Newton's method from the leads and from an even scatter of starts, near and far.
    fn scatter(&mut self) {
        let n = self.f.dimension();
        let sides = self.found.searched.as_ref().map(Region::intervals);
        let start = |k: usize| -> Vec<f64> {
            let share = |i: usize| (k as f64 * [2.0, 3.0, 5.0, 7.0_f64][i].sqrt()).fract();
            let scale = [1.0, 3.0, 3.0, 10.0, 30.0, 1000.0][k % 6];
            let place = |i| {
                sides
                    .as_ref()
                    .map_or((2.0 * share(i) - 1.0) * scale, |sides| sides[i].low + share(i) * sides[i].width())
            };
            (0..n).map(place).collect()
        };
        let starts: Vec<_> = self
            .found
            .guesses
            .iter()
            .map(floats)
            .chain(self.leads.clone())
            .chain((1..STARTS * n.pow(3)).map(start))
            .collect();
        let mut systems = std::mem::take(&mut self.systems);
        let work = self.effort.of(WORK) * n * n / 8 / systems.len().max(1);
        let mut degenerate = Vec::new();
        for system in &mut systems {
            let (budget, probing) = (Budget::new(work), Budget::new(work));
            for start in &starts {
                match Newton::new(system, &budget).land(start.clone()) {
                    Some(Landing::Proved(solution)) => self.add(&solution),
                    Some(Landing::Degenerate(x)) if self.found.on_curve.is_empty() => {
                        self.study(&x, &mut Newton::new(system, &probing), &mut degenerate);
                    }
                    _ => {}
                }
                if budget.spend(system.cost() / 8).is_none() {
                    break;
                }
            }
        }
        if self.found.on_curve.is_empty() {
            self.found.points.extend(degenerate.into_iter().map(|at| (at, None)));
        } else {
            // One factor's simple solution may lie on another factor's curve. Only a point that curves every way is safe.
            let is_curved =
                |at: &Point| self.f.hessian_at(at).is_ok_and(|hessian| determinant(&hessian).value().is_normal());
            self.found.points.retain(|(at, precise)| precise.is_some() || is_curved(at));
        }
    }

    /// Decides whether a degenerate solution is alone or on a curve.
    fn study(&mut self, x: &[f64], newton: &mut Newton, alone: &mut Vec<Point>) {
        let rough = |x: &[f64]| -> Point {
            x.iter().map(|x| Interval::around(*x, 1e-14 * x.abs().max(1e-3)).number()).collect()
        };
        let at = rough(x);
        if has_faded_term(self.f, &at) || alone.iter().any(|old| distance(old, &at) < BLUR) {
            return;
        }
        let Some(sharp) = newton.sharpened(self.f, x).filter(|sharp| self.is_wanted(sharp)) else { return };
        match newton.neighbour(x).map(|next| rough(&next)) {
            Some(next) if self.is_wanted(&at) && self.is_wanted(&next) => self.found.on_curve.extend([at, next]),
            None if newton.has_budget() && !self.found.points.iter().any(|(old, _)| distance(old, &at) < BLUR) => {
                alone.push(sharp);
            }
            _ => {}
        }
    }
}
