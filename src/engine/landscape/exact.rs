//! Solves equations by algebra: lifts them to polynomials in atoms, solves those, and reads the variables back.

use std::collections::BTreeSet;
use std::f64::consts::TAU;

use dashu_ratio::RBig;
use num_traits::Zero;

use super::lift::{Kind, Lifter, plain};
use super::region::{grid, is_between};
use super::{Findings, POINT_LIMIT, Point, Region, is_same};
use crate::maths::algebra::{Budget, Poly, Root, Solution, value_at, zeros};
use crate::maths::{Builtin, Constant, Expr, Name, Number, Scalar};

/// The budget for a gradient.
pub const WORK: usize = 800_000_000;

/// The real solutions of `equations` = 0 that `accept` allows.
pub fn solve(
    equations: &[Expr],
    variables: &[Name],
    region: Option<&Region>,
    accept: &dyn Fn(&Point) -> bool,
    work: usize,
) -> Findings {
    let budget = Budget::new(work);
    let unsolved = Findings { searched: region.cloned(), ..Findings::default() };
    Lifted::new(equations, variables, &budget).and_then(|lifted| lifted.solve(region, accept)).unwrap_or(unsolved)
}

struct Lifted<'a> {
    lifter: Lifter<'a>,
    formulas: &'a [Expr],
    variables: &'a [Name],
    /// The formulas' polynomials and the relations among the atoms in them.
    equations: Vec<Poly>,
    conditions: Vec<Poly>,
    unknowns: Vec<usize>,
    /// For each variable, the atom it is read from.
    sources: Vec<usize>,
    /// The equations leave out a link between atoms, such as x and eˣ, so they may have solutions to spare.
    is_loose: bool,
    /// A fraction stands in for a number such as π. That gives good guesses, but it can split a double root or lose it.
    has_stand_in: bool,
}

impl<'a> Lifted<'a> {
    fn new(formulas: &'a [Expr], variables: &'a [Name], budget: &'a Budget) -> Option<Self> {
        let plain: Vec<_> = formulas.iter().map(plain).collect();
        let mut lifter = Lifter::new(&plain, variables, budget);
        let mut equation = |formula| {
            lifter.factors(formula)?.iter().try_fold(Poly::number(1), |all, factor| all.product(factor, budget))
        };
        let mut equations: Vec<_> = plain.iter().map(&mut equation).collect::<Option<_>>()?;
        let (mut conditions, atoms) = (Vec::new(), &lifter.atoms);

        // An atom's relation speaks only of earlier atoms, and of a cosine's own sine.
        let mut used = BTreeSet::new();
        for (slot, atom) in atoms.iter().enumerate().rev() {
            if equations.iter().chain(&conditions).any(|polynomial| polynomial.uses(slot)) {
                used.extend(
                    (0..atoms.len())
                        .filter(|other| *other == slot || atom.relation.as_ref().is_some_and(|p| p.uses(*other))),
                );
                equations.extend(atom.relation.clone());
                conditions.extend(atom.condition.clone());
            }
        }
        // Clearing a denominator adds solutions where it is zero. Its reciprocal's relation takes them away again.
        for (slot, atom) in atoms.iter().enumerate() {
            if let Kind::Reciprocal(bottom) = &atom.kind
                && (0..slot).all(|other| used.contains(&other) || !bottom.uses(other))
                && used.insert(slot)
            {
                equations.extend(atom.relation.clone());
            }
        }

        let mut has_stand_in = false;
        for (slot, atom) in atoms.iter().enumerate() {
            if let (Kind::Constant(value), true) = (&atom.kind, used.contains(&slot)) {
                let stand_in = Poly::number(RBig::try_from(value.value()).ok()?);
                for polynomial in equations.iter_mut().chain(&mut conditions) {
                    *polynomial = lifter.replaced(polynomial, slot, |power| stand_in.power(power, budget))?;
                }
                has_stand_in = used.remove(&slot);
            }
        }

        let mut is_loose = used.iter().any(|slot| atoms[*slot].kind == Kind::Opaque);
        let mut sources = Vec::new();
        for variable in 0..variables.len() {
            let tells = |slot: &usize| matches!(atoms[*slot].kind, Kind::Variable(i) | Kind::Exp(i, _) | Kind::Ln(i) | Kind::Cos(i, _) if i == variable);
            let telling: Vec<_> = used.iter().copied().filter(tells).collect();
            is_loose |= telling.len() > 1;
            sources.push(
                telling.into_iter().min_by_key(|slot| matches!(atoms[*slot].kind, Kind::Cos(..))).unwrap_or(variable),
            );
        }
        let unknowns = used.union(&sources.iter().copied().collect()).copied().collect();
        Some(Self { lifter, formulas, variables, equations, conditions, unknowns, sources, is_loose, has_stand_in })
    }

    fn solve(&self, region: Option<&Region>, accept: &dyn Fn(&Point) -> bool) -> Option<Findings> {
        let zeros = zeros(&self.equations, &self.unknowns, !self.is_loose, self.lifter.budget);
        let repeats = self.sources.iter().any(|slot| matches!(self.lifter.atoms[*slot].kind, Kind::Cos(..)));
        let period = (repeats && region.is_none()).then(|| Region::periodic(self.formulas, self.variables)).flatten();
        let is_solution = |at: &Point| {
            let is_zero = |formula: &Expr| formula.at(self.variables, at).is_zero();
            region.is_none_or(|region| region.holds(at))
                && (!self.is_loose && !self.has_stand_in || self.formulas.iter().all(is_zero))
                && accept(at)
        };
        let mut found = Findings { complete: zeros.whole && !self.has_stand_in, ..Findings::default() };
        let mut room = POINT_LIMIT;
        // Checking conditions must not be cut short by a budget that solving has used up.
        let checks = Budget::new(WORK);
        let conditions =
            |solution| self.conditions.iter().map(|p| value_at(p, solution, &checks)).collect::<Option<Vec<_>>>();
        let mut points = |solution| self.points(solution, region.or(period.as_ref()), &mut room);
        for solution in &zeros.isolated {
            if conditions(solution)?.iter().all(|value| *value >= RBig::ZERO) {
                for at in points(solution)?.into_iter().filter(is_solution) {
                    // Both signs of a quantity that is zero lead to the same point.
                    let is_repeat =
                        !self.conditions.is_empty() && found.points.iter().any(|(old, _)| is_same(old, &at));
                    if self.has_stand_in {
                        found.guesses.push(at);
                    } else if !is_repeat {
                        found.points.push((at, Some(solution.clone())));
                    }
                }
            }
        }
        for solution in &zeros.on_curve {
            if conditions(solution)?.iter().all(|value| *value > RBig::ZERO) {
                found.on_curve.extend(points(solution)?.into_iter().filter(is_solution).take(2));
            } else {
                found.complete = false;
            }
        }
        // A curve whose landmarks are all out of bounds may still pass through.
        found.complete &= zeros.on_curve.is_empty() || !found.on_curve.is_empty();
        let everything = || found.points.iter().map(|(at, _)| at).chain(&found.on_curve).chain(&found.guesses);
        found.searched = region.cloned().or(period.filter(|_| everything().count() > 0).map(|mut period| {
            everything().for_each(|at| period.stretch_to(at));
            period
        }));
        Some(found)
    }

    /// The points a solution stands for: none if it asks for eˣ ≤ 0, and one for each period in `region`.
    fn points(&self, solution: &Solution, region: Option<&Region>, room: &mut usize) -> Option<Vec<Point>> {
        let number = |root: &Root| if self.has_stand_in { Number::rounded(root.float()).tidy() } else { root.number() };
        let mut choices = Vec::new();
        for slot in &self.sources {
            let value = number(&solution[*slot]);
            let values = match self.lifter.atoms[*slot].kind {
                Kind::Exp(..) if solution[*slot].value <= RBig::ZERO => Vec::new(),
                Kind::Exp(_, unit) => vec![value.apply(Builtin::Ln) / unit],
                Kind::Ln(_) => vec![value.apply(Builtin::Exp)],
                Kind::Cos(variable, unit) => {
                    let angle = solution[slot + 1].float().atan2(solution[*slot].float());
                    let [low, high] = region?.0[variable].map(|end| (end.value() * unit.value() - angle) / TAU);
                    if !(high - low < *room as f64 && low.abs() < 1e9) {
                        return None;
                    }
                    let angle = Number::within(angle, angle.abs() * f64::EPSILON);
                    let turns = (low - 1e-9).ceil() as i128..=(high + 1e-9).floor() as i128;
                    let side = region?.0[variable];
                    turns
                        .map(|k| ((angle + Number::fraction(2 * k, 1) * Constant::Pi.number()) / unit).tidy())
                        .filter(|x| is_between(*x, side))
                        .collect()
                }
                _ => vec![value],
            };
            if !values.iter().all(|x| x.is_finite()) {
                return None;
            }
            choices.push(values);
        }
        *room = room.checked_sub(choices.iter().map(Vec::len).product())?;
        Some(grid(&choices))
    }
}
