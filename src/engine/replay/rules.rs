//! The rules of differentiation, each broken in the ways that people break it.

use super::arithmetic::{
    BRACKET, FACTOR_DROPPED, NOT_DIVIDED, TERM_BY_TERM, TERM_DROPPED, WRONG_SIGN, term_by_term, unbracketed,
};
use super::edit::{Edit, negated, slip, with_part};
use super::parts::{Part, by_every_variable, integral, product, raised, shifted, square, with_inside};
use crate::engine::Slip;
use crate::engine::calculus::{CHAIN_RULE, POWER_RULE};
use crate::engine::run::VALUE_FOR_SLOPE;
use crate::maths::{Builtin, Expr};

pub(super) struct BrokenRule {
    pub edit: Edit,
    /// What the part's derivative is taken to be, if the rule is used there.
    pub make: fn(&Part) -> Option<Expr>,
}

const fn broken(weight: f64, slip: Slip, advice: &'static str, make: fn(&Part) -> Option<Expr>) -> BrokenRule {
    BrokenRule { edit: Edit::of(weight, slip, advice), make }
}

const PRODUCT: Slip = slip("product-rule", "getting the product rule wrong");
const QUOTIENT: Slip = slip("quotient-rule", "getting the quotient rule wrong");
const EXPONENT: Slip = slip("wrong-exponent", "getting the new exponent wrong");
const CHAIN: Slip = slip("chain-misapplied", "getting the chain rule wrong");
const STANDARD: Slip = slip("standard-derivative", "misremembering a standard derivative");
const HELD: Slip = slip("other-variable", "mishandling the other variable");
const KEPT: Slip = slip("not-differentiated", "leaving something undifferentiated");
const CONSTANT_KEPT: Slip = slip("constant-kept", "keeping a constant term");
const OTHERS_KEPT: Slip = slip("other-terms-kept", "keeping terms that do not have the variable");
const INTEGRATED: Slip = slip("integrated", "integrating instead of differentiating");
const TWICE: Slip = slip("differentiated-twice", "differentiating once too often");
const POINT_FOR_SLOPE: Slip = slip("point-for-slope", "using the point in place of the slope");

const PRODUCT_RULE: &str = "The rule is $(uv)′ = u′v + uv′$.";
const QUOTIENT_RULE: &str = "The rule is $(u/v)′ = (u′v − uv′)/v²$.";
const LOWER: &str = "The exponent drops by one: $xⁿ$ gives $nxⁿ⁻¹$.";
const LOWER_NEGATIVE: &str = "The exponent drops by one even when it is negative: $x⁻²$ gives $−2x⁻³$.";
const CHAIN_ADVICE: &str =
    "Differentiate the outside, leave the inside as it is, and multiply by the derivative of the inside.";
const AS_NUMBER: &str = "Treat the other variable as a number: by $x$, the term $xy$ gives $y$.";
const ROOT: &str = "$√x$ gives $1/(2√x)$.";

pub(super) static RULES: &[BrokenRule] = &[
    broken(0.35, TERM_DROPPED, "", |part| (part.is_term() && part.varies(part.node)).then(|| 0.into())),
    broken(0.15, WRONG_SIGN, "", |part| (part.is_term() && part.varies(part.node)).then(|| negated(&part.right()))),
    broken(0.3, CONSTANT_KEPT, "A constant term has slope 0.", |part| {
        (part.is_term() && part.node.is_constant()).then(|| part.node.clone())
    }),
    broken(0.3, OTHERS_KEPT, "A term without the variable is a constant, so it gives 0.", |part| {
        (part.is_term() && !part.varies(part.node) && !part.node.is_constant()).then(|| part.node.clone())
    }),
    broken(0.1, OTHERS_KEPT, "A term without the variable is a constant, so it gives 0.", |part| {
        (part.is_term() && !part.varies(part.node)).then(|| part.node.clone())
    }),
    broken(0.15, KEPT, "", |part| (part.is_term() && part.varies(part.node)).then(|| part.node.clone())),
    broken(0.15, KEPT, "A multiple of the variable gives just its coefficient.", |part| {
        let is_linear = part.is_term() && part.varies(part.node) && !part.varies(&part.right());
        is_linear.then(|| part.node.clone())
    }),
    broken(0.2, VALUE_FOR_SLOPE, "Differentiate first.", |part| part.is_whole.then(|| part.node.clone())),
    broken(0.12, TWICE, "", |part| part.is_whole.then(|| part.slope(&part.right()))),
    broken(0.1, POINT_FOR_SLOPE, "", |part| part.is_whole.then(|| part.by.into())),
    broken(0.2, FACTOR_DROPPED, "A constant factor stays.", |part| {
        let (constant, varying) = part.split()?;
        constant.is_constant().then(|| part.slope(&varying))
    }),
    broken(0.08, POWER_RULE, "The exponent multiplies the coefficient: $3x²$ gives $6x$.", |part| {
        let (constant, Expr::Power(pair)) = part.split()? else { return None };
        Some(product([constant + pair[1].clone(), raised(&pair[0], &pair[1], -1), part.slope(&pair[0])]))
    }),
    broken(0.4, HELD, AS_NUMBER, |part| (!part.split()?.0.is_constant()).then(|| 0.into())),
    broken(0.25, HELD, AS_NUMBER, |part| {
        let (constant, varying) = part.split().filter(|(constant, _)| !constant.is_constant())?;
        Some(product([constant.substitute(&|_| Some(1.into())), part.slope(&varying)]))
    }),
    broken(0.15, HELD, AS_NUMBER, |part| {
        let (constant, varying) = part.split().filter(|(constant, _)| !constant.is_constant())?;
        Some(product([by_every_variable(&constant), part.slope(&varying)]))
    }),
    broken(0.1, HELD, AS_NUMBER, |part| {
        (part.is_term() && part.node.variables().len() > 1).then(|| by_every_variable(part.node))
    }),
    broken(0.1, HELD, AS_NUMBER, |part| part.is_whole.then(|| by_every_variable(part.node))),
    broken(0.5, PRODUCT, PRODUCT_RULE, |part| {
        let [u, v, ..] = part.product()?;
        let (constant, first) = Part { node: &u, ..*part }.split().unwrap_or((1.into(), u.clone()));
        Some(product([constant, part.slope(&first), part.slope(&v)]))
    }),
    broken(0.35, PRODUCT, PRODUCT_RULE, |part| part.product().map(|[_, v, du, _]| product([du, v]))),
    broken(0.35, PRODUCT, PRODUCT_RULE, |part| part.product().map(|[u, _, _, dv]| product([u, dv]))),
    broken(0.2, PRODUCT, PRODUCT_RULE, |part| part.product().map(|[u, v, du, dv]| product([du, v]) - product([u, dv]))),
    broken(0.1, PRODUCT, PRODUCT_RULE, |part| part.product().map(|[_, _, du, dv]| du + dv)),
    broken(0.05, PRODUCT, PRODUCT_RULE, |part| {
        part.product().map(|[u, v, du, dv]| product([du, u]) + product([dv, v]))
    }),
    broken(0.4, QUOTIENT, QUOTIENT_RULE, |part| part.quotient(|[a, b], v| (a + b) / square(v))),
    broken(0.4, QUOTIENT, QUOTIENT_RULE, |part| part.quotient(|[a, b], v| (b - a) / square(v))),
    broken(0.3, QUOTIENT, QUOTIENT_RULE, |part| part.quotient(|[a, b], v| (a - b) / v)),
    broken(0.15, QUOTIENT, QUOTIENT_RULE, |part| part.quotient(|[a, b], _| a - b)),
    broken(0.15, QUOTIENT, QUOTIENT_RULE, |part| part.quotient(|[a, _], v| a / square(v))),
    broken(0.1, QUOTIENT, QUOTIENT_RULE, |part| part.quotient(|[_, b], v| -(b / square(v)))),
    broken(0.4, QUOTIENT, QUOTIENT_RULE, |part| {
        let [u, v] = part.fraction()?;
        Some(if part.varies(&u) { part.slope(&u) } else { u } / part.slope(&v))
    }),
    broken(0.15, QUOTIENT, "A constant below the line stays as it is.", |part| {
        let Expr::Quotient(pair) = part.node else { return None };
        (!part.varies(&pair[1])).then(|| part.slope(&pair[0]) / square(pair[1].clone()))
    }),
    broken(0.3, NOT_DIVIDED, "A constant below the line stays, as the $n$ of a mean does.", |part| {
        let Expr::Quotient(pair) = part.node else { return None };
        (!part.varies(&pair[1])).then(|| part.slope(&pair[0]))
    }),
    broken(0.5, POWER_RULE, "The exponent comes down in front: $xⁿ$ gives $nxⁿ⁻¹$.", |part| {
        part.power().map(|[u, n, du]| product([raised(&u, &n, -1), du]))
    }),
    broken(0.4, EXPONENT, LOWER, |part| part.power().map(|[u, n, du]| product([n.clone(), u.pow(n), du]))),
    broken(0.15, EXPONENT, LOWER, |part| part.power().map(|[u, n, du]| product([n.clone(), raised(&u, &n, 1), du]))),
    broken(0.1, EXPONENT, LOWER, |part| part.power().map(|[u, n, du]| product([n, u, du]))),
    broken(0.1, EXPONENT, LOWER, |part| part.power().map(|[_, n, du]| product([n, du]))),
    broken(0.08, POWER_RULE, "It is the old exponent that comes down: $xⁿ$ gives $nxⁿ⁻¹$.", |part| {
        part.power().map(|[u, n, du]| product([shifted(&n, -1), raised(&u, &n, -1), du]))
    }),
    broken(0.4, EXPONENT, LOWER_NEGATIVE, |part| part.reciprocal().map(|base| product([part.right(), square(base)]))),
    broken(0.3, WRONG_SIGN, "A negative exponent brings its sign down: $1/x$ gives $−1/x²$.", |part| {
        part.reciprocal().map(|_| negated(&part.right()))
    }),
    broken(0.12, INTEGRATED, LOWER, |part| part.power().map(|[u, n, _]| raised(&u, &n, 1) / shifted(&n, 1))),
    broken(0.1, INTEGRATED, LOWER, |part| part.is_whole.then(|| integral(part.node, part.by))?),
    broken(0.2, STANDARD, "$1/x$ gives $−1/x²$. It is $ln x$ that gives $1/x$.", |part| {
        part.reciprocal().map(|base| product([part.node.clone(), base.clone(), base.call(Builtin::Ln)]))
    }),
    broken(0.6, CHAIN_RULE, "Multiply by the derivative of what is inside.", |part| {
        part.chain().map(|[outer, ..]| outer)
    }),
    broken(0.4, WRONG_SIGN, "The derivative of the inside keeps its minus sign.", |part| {
        let [outer, _, du] = part.chain()?;
        matches!(du.collected(), Expr::Negative(_)).then(|| product([outer, negated(&du)]))
    }),
    broken(0.15, CHAIN, CHAIN_ADVICE, |part| part.chain().map(|[outer, _, du]| outer / du)),
    broken(0.1, CHAIN, CHAIN_ADVICE, |part| part.chain().map(|[outer, u, _]| product([outer, u]))),
    broken(0.05, CHAIN, CHAIN_ADVICE, |part| part.chain().map(|[outer, _, du]| outer + du)),
    broken(0.1, CHAIN, CHAIN_ADVICE, |part| part.chain().map(|[_, _, du]| du)),
    broken(0.15, CHAIN, CHAIN_ADVICE, |part| part.chain().map(|[_, _, du]| product([part.node.clone(), du]))),
    broken(0.2, CHAIN, CHAIN_ADVICE, |part| part.chain().map(|[outer, u, du]| with_inside(&outer, &u, &du))),
    broken(0.08, CHAIN, CHAIN_ADVICE, |part| {
        part.chain().map(|[outer, u, du]| product([with_inside(&outer, &u, &part.by.into()), du]))
    }),
    broken(0.08, CHAIN, CHAIN_ADVICE, |part| {
        part.chain().map(|[outer, u, _]| with_inside(&outer, &u, &part.by.into()))
    }),
    broken(0.3, BRACKET, "The factor in front multiplies every term in the bracket.", |part| {
        let has_bracket = part.is_term() && part.node.any(&|inner| matches!(inner, Expr::Sum(_)));
        let slope = has_bracket.then(|| part.right().collected())?;
        let opened = |size: &Expr| unbracketed(size).into_iter().next();
        match &slope {
            Expr::Negative(size) if let Expr::Product(factors) = &**size => {
                opened(&Expr::product(with_part(factors, 0, Some(negated(&factors[0])))))
            }
            _ => opened(&slope),
        }
    }),
    broken(0.15, BRACKET, "The factor in front multiplies every term in the bracket.", |part| {
        let [u, n, du] = part.power().filter(|[_, n, _]| *n == 2.into())?;
        Some(product([unbracketed(&Expr::product([n, u])).into_iter().next()?, du]))
    }),
    broken(0.25, TERM_BY_TERM, "$(a + b)²$ is $a² + 2ab + b²$.", |part| {
        term_by_term(part.node).first().map(|expanded| part.slope(expanded))
    }),
    broken(0.4, STANDARD, "$sin$ gives $cos$, and $cos$ gives $−sin$.", |part| {
        part.call(&[Builtin::Sin, Builtin::Cos]).map(|_| negated(&part.right()))
    }),
    broken(0.3, STANDARD, "$cos$ gives $−sin$.", |part| part.call(&[Builtin::Cos]).map(|_| negated(&part.right()))),
    broken(0.15, STANDARD, "That function does not stay as it is.", |part| {
        let u = part.call(&[Builtin::Sin, Builtin::Cos, Builtin::Ln, Builtin::Tan, Builtin::Sigmoid])?;
        Some(product([part.node.clone(), part.slope(&u)]))
    }),
    broken(0.3, STANDARD, "The power rule is not for a variable exponent: $eˣ$ gives $eˣ$.", |part| {
        let [base, u] = part.exponential()?;
        Some(product([u.clone(), base.pow(u - 1.into())]))
    }),
    broken(0.15, STANDARD, "The power rule is not for a variable exponent: $eˣ$ gives $eˣ$.", |part| {
        let [base, u] = part.exponential()?;
        Some(product([part.slope(&u), base.pow(u - 1.into())]))
    }),
    broken(0.15, STANDARD, "The exponent does not come down: $eˣ$ gives $eˣ$.", |part| {
        part.exponential().map(|[_, u]| product([u, part.node.clone()]))
    }),
    broken(0.3, STANDARD, "$aˣ$ gives $aˣ ln a$.", |part| {
        let [_, u] = part.exponential().filter(|_| matches!(part.node, Expr::Power(_)))?;
        Some(product([part.node.clone(), part.slope(&u)]))
    }),
    broken(0.3, STANDARD, ROOT, |part| part.call(&[Builtin::Sqrt]).map(|u| part.slope(&u) / part.node.clone())),
    broken(0.2, STANDARD, ROOT, |part| {
        part.call(&[Builtin::Sqrt]).map(|u| product([part.slope(&u), part.node.clone()]) / 2.into())
    }),
    broken(0.1, STANDARD, "$ln x$ gives $1/x$.", |part| {
        part.call(&[Builtin::Ln]).map(|u| part.slope(&u) / part.node.clone())
    }),
];
