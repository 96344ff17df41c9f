//! The rules that build convex functions from simpler ones: sums, maxima, compositions, norms and log-sum-exp.

use std::slice;

use super::curvature::{by_hessian, on_line};
use super::edges::{whole_line, within};
use super::line::Line;
use super::signs::{Domain, Sign};
use crate::maths::{Builtin, Expr, Name, Number, Operator, Polynomial, Text};
use crate::text;

/// One line of a proof: how a part of f bends, and why.
#[derive(Clone, Debug)]
pub struct Claim {
    pub part: Expr,
    pub bend: Sign,
    pub reason: Text,
}

#[derive(Clone, Debug)]
pub struct Proof {
    /// What it rests on, in order.
    pub lemmas: Vec<Claim>,
    pub claim: Claim,
}

impl Proof {
    pub fn new(part: &Expr, (bend, reason): (Sign, impl Into<Text>), parts: Vec<Self>) -> Self {
        let mut lemmas: Vec<Claim> = Vec::new();
        for claim in parts.into_iter().flat_map(|proof| proof.lemmas.into_iter().chain([proof.claim])) {
            if claim.bend != Sign::Zero && lemmas.iter().all(|old| old.part != claim.part) {
                lemmas.push(claim);
            }
        }
        Self { lemmas, claim: Claim { part: part.clone(), bend, reason: reason.into() } }
    }

    fn bend(&self) -> Sign {
        self.claim.bend
    }
}

fn word(bend: Sign) -> &'static str {
    match bend {
        Sign::Plus => "convex",
        Sign::Minus => "concave",
        Sign::Zero => "affine",
    }
}

/// Proves that a formula is convex, concave or affine.
pub fn prove(domain: &Domain, expr: &Expr) -> Option<Proof> {
    if domain.is_affine(expr) {
        return Some(Proof::new(expr, (Sign::Zero, "it is affine, so every chord lies on its graph"), Vec::new()));
    }
    domain.effort.budget.spend(1)?;
    let by_curvature = || {
        let found = match &Vec::from_iter(expr.variables())[..] {
            [name] => on_line(&Line::new(expr, name, domain.side(name)?, domain.effort)?, None),
            _ => by_hessian(domain, expr),
        };
        Some(Proof::new(expr, found?, Vec::new()))
    };
    let by_rule = || by_form(domain, expr).or_else(|| by_composition(domain, expr));
    let is_quadratic = Polynomial::of(expr, &domain.names).is_some_and(|polynomial| polynomial.degree() == 2);
    let is_plain = is_quadratic && matches!(expr, Expr::Sum(_))
        || expr.variables().len() == 1 && !expr.any(&|part| !part.joins().is_empty());
    if is_plain { by_curvature().or_else(by_rule) } else { by_rule().or_else(by_curvature) }
}

fn prove_all<'a>(domain: &Domain, parts: impl IntoIterator<Item = &'a Expr>) -> Option<(Sign, Vec<Proof>)> {
    let proofs: Vec<_> = parts.into_iter().map(|part| prove(domain, part)).collect::<Option<_>>()?;
    Some((Sign::shared(proofs.iter().map(|proof| Some(proof.bend())))?, proofs))
}

/// A formula as a constant's sign and the rest, where that is all the constant changes.
fn without_factor(expr: &Expr) -> Option<(Sign, Expr)> {
    let (constants, varying): (Vec<_>, Vec<_>) = expr.children().iter().cloned().partition(Expr::is_constant);
    let sign = Sign::of(Expr::product(constants.iter().cloned()).constant()?)?;
    match expr {
        Expr::Negative(inner) => Some((Sign::Minus, (**inner).clone())),
        Expr::Product(_) if !constants.is_empty() => Some((sign, Expr::product(varying))),
        Expr::Quotient(pair) if pair[1].is_constant() => Some((sign, pair[0].clone())),
        _ => None,
    }
}

/// The terms of a sum, less their constant factors, if those and any constant term are positive.
fn positive_terms(expr: &Expr) -> Option<Vec<Expr>> {
    match without_factor(expr) {
        _ if let Some(number) = expr.constant() => (!number.is_negative()).then(Vec::new),
        Some((sign, rest)) => positive_terms(&rest).filter(|_| sign == Sign::Plus),
        None if let Expr::Sum(terms) = expr => {
            Some(terms.iter().map(positive_terms).collect::<Option<Vec<_>>>()?.concat())
        }
        None => Some(vec![expr.clone()]),
    }
}

fn by_form(domain: &Domain, expr: &Expr) -> Option<Proof> {
    if let Some((sign, rest)) = without_factor(expr) {
        let proof = prove(domain, &rest)?;
        let (factor, own) = (if sign == Sign::Minus { "negative" } else { "positive" }, word(proof.bend()));
        let reason = text!("it is a {} multiple of {}, which is {}", factor, rest, own);
        return Some(Proof::new(expr, (sign * proof.bend(), reason), vec![proof]));
    }
    let (bend, reason, parts) = match (expr, expr.children()) {
        (Expr::Sum(_), terms) => {
            let (bend, parts) = sum(domain, terms)?;
            (bend, text!("a sum of {} functions is {}", word(bend), word(bend)), parts)
        }
        (Expr::Apply(operator @ (Operator::Max | Operator::Min), _), operands) => {
            let (bend, extreme) =
                if *operator == Operator::Max { (Sign::Plus, "maximum") } else { (Sign::Minus, "minimum") };
            let (own, parts) = prove_all(domain, operands).filter(|(own, _)| bend.allows(*own))?;
            (bend, text!("a {} of {} functions is {}", extreme, word(own), word(bend)), parts)
        }
        (Expr::Call(Builtin::Abs, _), [inner]) if domain.is_affine(inner) => {
            (Sign::Plus, text!("it is the greater of {} and its negative, which are affine", inner), Vec::new())
        }
        (Expr::Call(Builtin::Ln | Builtin::Log2 | Builtin::Log10, _), [inner]) => {
            let exponent = |term: Expr| match (&term, term.children()) {
                (Expr::Call(Builtin::Exp, _), [exponent]) => Some(exponent.clone()),
                (Expr::Power(_), [base, exponent]) if base.constant()? > Number::ONE => Some(exponent.clone()),
                _ => None,
            };
            let terms = positive_terms(inner).filter(|_| matches!(inner, Expr::Sum(_)))?;
            let exponents: Vec<_> = terms.into_iter().map(exponent).collect::<Option<_>>()?;
            let (own, parts) = prove_all(domain, &exponents).filter(|(own, _)| Sign::Plus.allows(*own))?;
            (
                Sign::Plus,
                text!("log-sum-exp is convex and rises with each exponent, and here those are {}", word(own)),
                parts,
            )
        }
        (Expr::Call(Builtin::Sqrt, _), [inner]) => norm(domain, inner, Number::integer(2))?,
        (Expr::Power(_), [inner, exponent]) => norm(domain, inner, Number::ONE / exponent.constant()?)?,
        _ => return None,
    };
    Some(Proof::new(expr, (bend, reason), parts))
}

/// Term by term, or else with the polynomial terms as one, or the smooth ones: xy is not convex, but x² + xy + y² is.
fn sum(domain: &Domain, terms: &[Expr]) -> Option<(Sign, Vec<Proof>)> {
    let grouped = |belongs: &dyn Fn(&Expr) -> bool| {
        let (group, others): (Vec<_>, Vec<_>) = terms.iter().cloned().partition(belongs);
        (group.len() > 1 && !others.is_empty()).then(|| prove_all(domain, [Expr::sum(group)].iter().chain(&others)))?
    };
    prove_all(domain, terms)
        .or_else(|| grouped(&|term| Polynomial::of(term, &domain.names).is_some()))
        .or_else(|| grouped(&|term| domain.is_smooth(term)))
}

/// The root of this order of a sum of such powers.
fn norm(domain: &Domain, inner: &Expr, order: Number) -> Option<(Sign, Text, Vec<Proof>)> {
    let is_square =
        || domain.quadratic_form(inner).is_some_and(|values| !values.iter().any(|value| value.is_negative()));
    if order == Number::integer(2) && is_square() {
        let reason = "it is a norm of affine functions, since what is under the root is a sum of squares";
        return Some((Sign::Plus, reason.into(), Vec::new()));
    }
    let entry = |term: Expr| {
        let [base, power] = term.children() else { return None };
        let is_size = order.whole().is_some_and(|whole| whole % 2 == 0) && domain.is_affine(base);
        let fits = matches!(term, Expr::Power(_)) && power.constant()?.same(order);
        (fits && (is_size || domain.sign(base)? == Sign::Plus)).then(|| base.clone())
    };
    let terms = positive_terms(inner).filter(|_| order >= Number::ONE && matches!(inner, Expr::Sum(_)))?;
    let entries: Vec<_> = terms.into_iter().map(entry).collect::<Option<_>>()?;
    let (_, parts) = prove_all(domain, &entries).filter(|(own, _)| Sign::Plus.allows(*own))?;
    Some((Sign::Plus, "it is a norm, and each entry is affine, or convex and never negative".into(), parts))
}

/// Where the variables occur only inside one part u, the formula is h(u), for some h of one variable.
fn by_composition(domain: &Domain, expr: &Expr) -> Option<Proof> {
    let name = ["t", "u", "s"].into_iter().map(Name::new).find(|name| !domain.names.contains(name))?;

    let mut inners: Vec<_> = std::iter::successors(first_varying(expr), |part| first_varying(part))
        .filter(|part| !part.children().is_empty())
        .collect();
    inners.reverse();
    inners.into_iter().find_map(|inner| {
        let outer = expr.replace(&|part| (part == inner).then(|| Expr::from(&name)));
        let is_outer = outer.variables().iter().eq(slice::from_ref(&name)) && inner.comparisons().is_empty();
        is_outer.then(|| composed(domain, expr, (&outer, &name), inner))?
    })
}

fn first_varying(expr: &Expr) -> Option<&Expr> {
    expr.children().iter().find(|child| !child.is_constant())
}

fn composed(domain: &Domain, expr: &Expr, (outer, name): (&Expr, &Name), inner: &Expr) -> Option<Proof> {
    let inside = prove(domain, inner)?;
    let on = |side| {
        let line = Line::new(outer, name, side, domain.effort)?;
        let (bend, reason) = on_line(&line, None)?;
        let trend = if inside.bend() == Sign::Zero { Sign::Zero } else { line.trend()? };
        Some((Sign::shared([Some(bend), Some(trend * inside.bend())])?, (bend, reason), trend, line.side()))
    };
    // Only the values that the inner part takes matter, as t ≥ 0 does for (x²)³.
    let ([low, high], range) = (whole_line(), domain.range(inner));
    let by_sign = || match domain.sign(inner)? {
        Sign::Minus => on([low, Number::ZERO]),
        _ => on([Number::ZERO, high]),
    };
    let by_range = || on([range.low, range.high].map(|end| Number::rounded(end).tidy()));
    let (bend, own, trend, side) = on([low, high]).or_else(by_sign).or_else(by_range)?;
    let trend = match trend {
        Sign::Plus => " and never falls",
        Sign::Minus => " and never rises",
        Sign::Zero => "",
    };
    let place = within(name, side).map(|range| text!(" for {}", range));
    let put = Expr::from(name).equals(inner);
    let reason = text!("{} is {}{}{}, and {} is {}", outer, word(own.0), trend, place, put, word(inside.bend()));
    // A lone power or function needs no proof.
    let is_standard = outer.children().iter().all(|part| part.is_constant() || part.children().is_empty());
    let parts = (!is_standard).then(|| Proof::new(outer, own, Vec::new())).into_iter().chain([inside]);
    Some(Proof::new(expr, (bend, reason), parts.collect()))
}
