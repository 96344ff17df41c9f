//! The real solutions of any few equations, by the methods that find critical points.

use num_traits::Zero;

use super::{Point, exact, landscape};
use crate::maths::{Expr, Function, Name, Number, Polynomial};

/// Each slip asks again, so this is less than a gradient gets.
const WORK: usize = exact::WORK / 8;

#[derive(Debug, Default)]
pub struct Roots {
    /// Every isolated solution, in order.
    pub points: Vec<Point>,
    /// Some of those that are not isolated, if there are any.
    pub on_curve: Vec<Point>,
}

/// Where all these formulas are zero, if it is proved that nothing is missing.
pub fn roots(formulas: &[Expr], unknowns: &[Name]) -> Option<Roots> {
    if formulas.iter().filter_map(Expr::constant).any(|value| !value.is_zero()) {
        return Some(Roots::default());
    }
    let formulas: Vec<_> = formulas.iter().filter(|formula| !formula.is_constant()).cloned().collect();
    if formulas.is_empty() {
        return Some(Roots { points: Vec::new(), on_curve: vec![vec![Number::ONE; unknowns.len()]] });
    }
    let is_defined = |at: &Point| formulas.iter().all(|formula| formula.at(unknowns, at).is_finite());
    let found = exact::solve(&formulas, unknowns, None, &is_defined, WORK);
    let mut roots = if found.complete && found.searched.is_none() {
        Roots { points: found.points.into_iter().map(|(at, _)| at).collect(), on_curve: found.on_curve }
    } else {
        as_critical_points(&formulas, unknowns)?
    };
    roots.points.sort();
    Some(roots)
}

/// For polynomials with coefficients such as e, which exact algebra does not take. Linear ones are zero where the
/// sum of their squares is flat, and one in a single unknown is zero where its integral is.
fn as_critical_points(formulas: &[Expr], unknowns: &[Name]) -> Option<Roots> {
    let polynomials: Vec<_> =
        formulas.iter().map(|formula| Polynomial::of(formula, unknowns)).collect::<Option<_>>()?;
    let (formula, region) = match (unknowns, polynomials.iter().all(|polynomial| polynomial.degree() <= 1)) {
        (_, true) => (Expr::sum(formulas.iter().map(|formula| formula.clone().pow(2.into()))), None),
        ([unknown], false) => {
            let terms = &polynomials.iter().find(|polynomial| polynomial.degree() > 0)?.terms;
            let term = |(powers, coefficient): (&Vec<u32>, &Number)| {
                let power = Number::count(powers[0] as usize + 1);
                Expr::from(*coefficient / power) * Expr::from(unknown).pow(power.into())
            };
            // Cauchy's bound on the size of a root.
            let (largest, leading) = (terms.values().map(|own| own.abs()).max()?, terms.values().next_back()?.abs());
            let bound = Number::rounded((largest / leading).value().ceil() + 2.0);
            (Expr::sum(terms.iter().map(term)), Some([[-bound, bound]]))
        }
        _ => return None,
    };
    let f = Function::new(formula, unknowns.to_vec()).ok()?;
    let found = landscape(&f, region.as_ref().map(|sides| &sides[..])).ok().filter(|found| found.complete)?;
    let is_root = |at: &Point| formulas.iter().all(|formula| formula.at(unknowns, at).is_zero());
    let (points, on_curve) = (found.points.into_iter().map(|point| point.at), found.on_curve.into_iter());
    Some(Roots {
        points: points.filter(|at| formulas.len() == 1 && region.is_some() || is_root(at)).collect(),
        on_curve: on_curve.filter(is_root).collect(),
    })
}
