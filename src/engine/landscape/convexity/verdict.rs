//! Finds f's domain, and then a proof or the chords that refute.

use std::cell::RefCell;

use super::chord::{Chord, Search, middles};
use super::edges::{Side, edges, is_defined, is_inside, sample, whole_line};
use super::line::Line;
use super::rules::Proof;
use super::signs::{Domain, Effort, Sign};
use super::{curvature, rules};
use crate::engine::calculus::curvature_symbol;
use crate::engine::landscape::Point;
use crate::maths::algebra::Budget;
use crate::maths::{Builtin, Expr, Function, Number, Operator, Relation};

/// How many hard questions one proof may ask.
const QUESTIONS: usize = 300;

/// What is known of how f bends.
#[derive(Clone, Debug, Default)]
pub struct Convexity {
    pub proof: Option<Proof>,
    /// The proof is the sign of f's own second derivative or Hessian.
    pub is_by_curvature: bool,
    /// A chord below the graph.
    pub not_convex: Option<Chord>,
    /// A chord above the graph.
    pub not_concave: Option<Chord>,
}

pub fn convexity(f: &Function, sides: &[Side]) -> Convexity {
    let (mut downward, mut upward) = (Search::new(f, sides, Sign::Minus), Search::new(f, sides, Sign::Plus));
    let simple = middles(f, sides);
    let mut found =
        Convexity { not_convex: downward.among(&simple), not_concave: upward.among(&simple), ..Convexity::default() };
    if found.not_convex.is_some() && found.not_concave.is_some() {
        return found;
    }
    let (proof, suspects) = prove(f, sides);
    if let Some((proof, is_by_curvature)) = proof {
        (found.proof, found.is_by_curvature) = (Some(proof), is_by_curvature);
    }
    let bend = found.proof.as_ref().map(|proof| proof.claim.bend);
    for (chord, search, way) in
        [(&mut found.not_convex, &mut downward, Sign::Minus), (&mut found.not_concave, &mut upward, Sign::Plus)]
    {
        if chord.is_none() && bend.is_none_or(|bend| bend == way) {
            *chord = search.among(&suspects);
        }
    }
    found
}

/// Whether f is convex on its domain in the box, if that can be settled.
pub fn is_convex(f: &Function, sides: &[Side]) -> Option<bool> {
    let mut search = Search::new(f, sides, Sign::Minus);
    if search.among(&middles(f, sides)).is_some() {
        return Some(false);
    }
    match prove(f, sides) {
        (Some((proof, _)), _) if Sign::Plus.allows(proof.claim.bend) => Some(true),
        (_, suspects) => (suspects.iter().any(|at| search.curvature(at).is_some())
            || search.among(&suspects).is_some())
        .then_some(false),
    }
}

/// The proof and whether it is by curvature alone, and the places where f changes its ways.
fn prove(f: &Function, sides: &[Side]) -> (Option<(Proof, bool)>, Vec<Point>) {
    let effort = Effort { budget: Budget::new(QUESTIONS), suspects: RefCell::default() };
    let proof = domain(f, sides, &effort).and_then(|domain| {
        let by_curvature = || {
            let found = match f.variables() {
                [name] => curvature::on_line(
                    &Line::new(f.expr(), name, sides[0], &effort)?,
                    Some(curvature_symbol(f.name(), 1)),
                ),
                _ => curvature::by_hessian(&domain, f.expr()),
            };
            Some((Proof::new(f.expr(), found?, Vec::new()), true))
        };
        // The second derivative is what a course would use, where it is short.
        let is_usual = f.polynomial().is_some() || f.dimension() == 1 && domain.is_smooth(f.expr());
        let uses_all = f.variables().iter().all(|name| f.expr().uses(name)) && !domain.is_affine(f.expr());
        let by_rules = || Some((rules::prove(&domain, f.expr())?, false));
        match (uses_all, is_usual) {
            (true, true) => by_curvature().or_else(by_rules),
            (true, false)
                if f.dimension() > 1 && !matches!(f.expr(), Expr::Sum(_) | Expr::Call(..) | Expr::Negative(_)) =>
            {
                by_curvature().or_else(by_rules)
            }
            _ => by_rules(),
        }
    });
    let mut suspects: Vec<Point> = Vec::new();
    for named in
        effort.suspects.take().iter().filter(|named| named.iter().all(|(name, _)| f.variables().contains(name)))
    {
        let entry = |(name, side): (_, &Side)| {
            named.iter().find(|(own, _)| own == name).map_or_else(|| sample(*side), |(_, x)| *x)
        };
        let at: Point = f.variables().iter().zip(sides).map(entry).collect();
        let rounded = [0, 1, 2, 4].map(|places| at.iter().map(|x| x.to_places(places)).collect());
        for at in rounded.into_iter().chain([at]) {
            suspects.extend((!suspects.contains(&at)).then_some(at));
        }
    }
    (proof, suspects)
}

/// The inside of f's domain in the box, if that is proved to be convex.
fn domain<'a>(f: &Function, sides: &[Side], effort: &'a Effort) -> Option<Domain<'a>> {
    let (expr, names) = (f.expr(), f.variables());
    let mut domain = Domain { names: names.to_vec(), sides: sides.to_vec(), positive: Vec::new(), effort };
    if let [name] = names
        && let Some(line) = Line::new(expr, name, sides[0], effort)
    {
        return Some(Domain::line(name, line.side(), effort));
    }
    let limits = |formula: &Expr| edges(formula).into_iter().filter_map(|edge| Some((edge.quantity, edge.needs?)));
    // A limit inside a piece holds only where that piece does.
    let limits_a_piece =
        |part: &Expr| matches!(part, Expr::Apply(Operator::If, all) if all.len() < 3 || limits(part).count() > 0);
    if expr.any(&limits_a_piece) {
        return None;
    }
    let (divisors, floors): (Vec<_>, Vec<_>) = limits(expr).partition(|(_, needs)| *needs == Relation::Unequal);
    let is_met = |domain: &Domain, (quantity, needs): &(Expr, Relation)| {
        let has_sign = || domain.sign(quantity) == Some(Sign::Plus);
        (*needs == Relation::Unequal || has_sign()) && (*needs == Relation::AtLeast || domain.is_never_zero(quantity))
    };
    let (affine, others): (Vec<_>, Vec<_>) = floors.into_iter().partition(|(quantity, _)| domain.is_affine(quantity));
    for limit in affine.into_iter().chain(others) {
        if !is_met(&domain, &limit) {
            // Where a concave quantity is positive is a convex set.
            rules::prove(&domain, &limit.0).filter(|proof| Sign::Minus.allows(proof.claim.bend))?;
            narrow(&mut domain, limit.0);
        }
    }
    let is_within =
        |at: &Point| domain.positive.iter().all(|own| own.at(names, at).is_positive()) && is_defined(expr, names, at);
    let has_inside = middles(f, &domain.sides).iter().any(is_within);
    (has_inside && divisors.iter().all(|limit| is_met(&domain, limit))).then_some(domain)
}

/// Keeps only where a concave quantity is positive. If it has one variable, that shortens a side.
fn narrow(domain: &mut Domain, quantity: Expr) {
    let root = quantity.clone().call(Builtin::Sqrt);
    for (name, side) in
        domain.names.iter().zip(&mut domain.sides).filter(|(name, _)| quantity.variables().iter().eq([*name]))
    {
        *side = Line::new(&root, name, *side, domain.effort).map_or(*side, |line| line.side());
    }
    domain.positive.push(quantity);
}

/// The sides with each variable that f divides by kept positive, if there is such a one and it was not already.
pub fn past_poles(f: &Function, sides: &[Side]) -> Option<Vec<Side>> {
    let divisors: Vec<_> = edges(f.expr()).into_iter().filter(|edge| edge.needs.is_some()).collect();
    let is_pole = |name| {
        divisors.iter().any(|edge| {
            edge.quantity.uses(name)
                && edge.quantity.substitute(&|own| (own == name).then(|| 0.into())).simplified() == 0.into()
        })
    };
    let side = |(name, side): (_, &Side)| {
        if is_pole(name) && is_inside(Number::ZERO, *side) { [Number::ZERO, side[1]] } else { *side }
    };
    Some(f.variables().iter().zip(sides).map(side).collect::<Vec<_>>()).filter(|narrowed| narrowed != sides)
}

/// Whether it is proved that f has no jump. In several variables, any `if` or `sign` might be one.
pub fn never_jumps(f: &Function) -> bool {
    let effort = Effort { budget: Budget::new(QUESTIONS), suspects: RefCell::default() };
    !f.expr().any(&|part| part.switch().is_some())
        || matches!(f.variables(), [name] if Line::new(f.expr(), name, whole_line(), &effort).is_some())
}

/// Whether f is defined at any of the simple points of the box.
pub fn is_defined_in(f: &Function, sides: &[Side]) -> bool {
    middles(f, sides).iter().any(|at| is_defined(f.expr(), f.variables(), at))
}
