//! Proves, where it can, that the lowest minimum is the lowest point of all.

use std::slice;

use super::domain::must_be_positive;
use super::{Class, Survey};
use crate::maths::{Builtin, Expr, Function, Interval, Number, Polynomial, Scalar, Tape};

pub fn is_proved(f: &Function, survey: &Survey) -> bool {
    let minima = survey.points.iter().filter(|point| point.class == Class::Minimum);
    let Some(least) = minima.map(|point| point.value).min() else { return false };
    let core = if f.polynomial().is_some() { None } else { core(f) };
    let core = core.as_ref().unwrap_or(f);
    if core.is_quadratic() {
        return true;
    }
    // Intervals alone show that a sum of squares is never below 0, or a sine below −1.
    let floor = f.tape().evaluator().first(&vec![Interval::EVERYTHING; f.dimension()]).low;
    if least.exact().is_some() && floor >= Interval::of(least).low {
        return true;
    }
    let is_lowest_flat = survey.complete
        && survey.searched.is_none()
        && !survey.curve
        && survey.points.iter().all(|point| !(point.value - least).is_negative());
    is_lowest_flat
        && (core.polynomial().is_some_and(|polynomial| rises_everywhere(polynomial, f.dimension()))
            || f.dimension() == 1 && rises_both_ways(f, survey))
}

/// The g for which f is a smooth, strictly rising function of g, if there is one: exp(g), 3g + 1.
pub fn core(f: &Function) -> Option<Function> {
    fn inside(expr: &Expr) -> Option<&Expr> {
        let (constants, varying): (Vec<_>, Vec<_>) = expr.children().iter().partition(|part| part.is_constant());
        let are_positive = || constants.iter().all(|part| part.constant().is_some_and(Number::is_positive));
        let [inner] = varying[..] else { return None };
        let rises = match expr {
            Expr::Sum(_)
            | Expr::Call(Builtin::Exp | Builtin::Atan | Builtin::Sinh | Builtin::Tanh | Builtin::Sigmoid, _) => true,
            Expr::Product(_) => are_positive(),
            Expr::Quotient(pair) => pair[1].is_constant() && are_positive(),
            Expr::Call(Builtin::Ln | Builtin::Log2 | Builtin::Log10 | Builtin::Sqrt, _) => is_positive(inner),
            _ => false,
        };
        rises.then(|| inside(inner).unwrap_or(inner))
    }
    Function::new(inside(f.expr())?.clone(), f.variables().to_vec()).ok()
}

fn is_positive(expr: &Expr) -> bool {
    let names: Vec<_> = expr.variables().into_iter().collect();
    let tape = Tape::new(slice::from_ref(expr), &names);
    tape.evaluator().first(&vec![Interval::EVERYTHING; names.len()]).low > 0.0
}

/// Whether the polynomial grows without bound in every direction: each variable has a highest even power,
/// and by the inequality of the means those outweigh every term that can be negative.
fn rises_everywhere(polynomial: &Polynomial<Number>, n: usize) -> bool {
    let highest_alone = |i: usize| {
        let alone =
            polynomial.terms.iter().filter(|(powers, _)| powers[i] > 0 && powers[i] == powers.iter().sum::<u32>());
        alone.map(|(powers, c)| (powers[i], *c)).max().filter(|(power, c)| power % 2 == 0 && c.is_positive())
    };
    let Some(mut leads) = (0..n).map(highest_alone).collect::<Option<Vec<_>>>() else { return false };
    for (powers, c) in
        polynomial.terms.iter().filter(|(powers, c)| c.is_negative() || powers.iter().any(|k| k % 2 == 1))
    {
        let shares: Vec<_> =
            powers.iter().zip(&leads).map(|(k, (lead, _))| Number::fraction((*k).into(), (*lead).into())).collect();
        let excess = shares.iter().copied().sum::<Number>() - Number::ONE;
        if excess.is_positive() {
            return false;
        }
        if !excess.is_negative() {
            leads.iter_mut().zip(shares).for_each(|((_, lead), share)| *lead -= c.abs() * share);
        }
    }
    leads.iter().all(|(_, lead)| lead.is_positive())
}

/// In one variable: f is smooth on the whole line, or on x > 0 and undefined elsewhere, and climbs away at both ends.
fn rises_both_ways(f: &Function, survey: &Survey) -> bool {
    let (mut value, mut slope) = (f.tape().evaluator(), f.gradient_tape().evaluator());
    let is_one_sided = must_be_positive(f, 0);
    let domain = [Interval::new(if is_one_sided { 1e-100 } else { f64::NEG_INFINITY }, f64::INFINITY)];
    let (Some(first), Some(last)) = (survey.points.first(), survey.points.last()) else { return false };
    let (first, last) = (first.at[0].value(), last.at[0].value());
    let before = if is_one_sided { first / 2.0 } else { first - 1.0 };
    value.first(&domain).unbroken
        && slope.first(&domain).unbroken
        && slope.first(&[Interval::point(before)]).high < 0.0
        && slope.first(&[Interval::point(last + 1.0)]).low > 0.0
}
