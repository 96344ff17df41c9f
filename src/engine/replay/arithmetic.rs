//! Mistakes with signs, terms, brackets, powers and the calculator.

use super::edit::{Edit, Spot, TreeEdit, in_head, negated, only_if, resized, slip, with_part};
use super::evaluate::{CUT, ROUND};
use crate::engine::Slip;
use crate::engine::run::{NO_RATE, PLUS_SIGN};
use crate::maths::{Builtin, Constant, Expr, Number, Operator};

pub(super) const WRONG_SIGN: Slip = slip("wrong-sign", "getting a sign wrong");
pub(super) const TERM_DROPPED: Slip = slip("term-dropped", "leaving out a term");
pub(super) const NOT_DIVIDED: Slip = slip("not-divided", "leaving out a division");
pub(super) const FACTOR_DROPPED: Slip = slip("factor-dropped", "leaving out a factor");
pub(super) const BRACKET: Slip = slip("bracket-dropped", "dropping a bracket");
pub(super) const TERM_BY_TERM: Slip = slip("power-of-sum", "taking a power or a root term by term");
pub(super) const ROUNDED_EARLY: Slip = slip("rounded-early", "rounding too much on the way");
const ORDER: Slip = slip("order-of-operations", "doing the operations in the wrong order");
const POWER: Slip = slip("wrong-power", "getting a power wrong");
const FACTORIAL: Slip = slip("wrong-factorial", "getting a factorial wrong");
const FACTORIALS: &str = "$k!$ is $1·2·…·k$, so $3! = 6$ and $4! = 24$.";
const OPERATION: Slip = slip("wrong-operation", "using the wrong operation");

pub(super) static EDITS: &[TreeEdit] = &[
    Edit::of(1.0, PLUS_SIGN, "").makes(|spot| {
        let last = spot.terms().len().checked_sub(1).filter(|_| spot.is_update());
        Vec::from_iter(last.map(|last| flipped(spot.terms(), last)))
    }),
    Edit::of(0.5, WRONG_SIGN, "").makes(|spot| {
        let count = spot.terms().len().saturating_sub(spot.is_update().into());
        // The first term has no sign in front to get wrong, unless it is a minus.
        let is_signed = |index: &usize| *index > 0 || matches!(spot.terms()[0], Expr::Negative(_));
        (0..count).filter(is_signed).map(|index| flipped(spot.terms(), index)).collect()
    }),
    Edit::of(0.5, WRONG_SIGN, "The size is right, but the sign is not.")
        .makes(|spot| only_if(spot.line.is_answer, || negated(spot.node))),
    Edit::of(0.08, WRONG_SIGN, "")
        .makes(|spot| only_if(spot.is_written() && !spot.line.is_answer, || negated(spot.node))),
    Edit::new(0.6, "root-sign", "reading a root with the wrong sign", "A factor $x + a$ is zero at $x = −a$.")
        .makes(|spot| only_if(spot.line.is_answer && spot.line.step.id.name == "flat", || negated(spot.node))),
    Edit::new(0.25, "subtracted-backwards", "subtracting the wrong way round", "").makes(|spot| match spot.terms() {
        [first, Expr::Negative(second)] => vec![Expr::sum([(**second).clone(), negated(first)])],
        _ => Vec::new(),
    }),
    Edit::new(0.4, "two-minuses", "letting two minuses make a minus", "Two minuses make a plus: $3 − (−2) = 5$.")
        .makes(|spot| match spot.node {
            Expr::Negative(size) if !size.is_constant() => vec![-in_head((**size).clone().call(Builtin::Abs))],
            Expr::Product(factors) if factors.iter().filter(|factor| could_be_negative(spot, factor)).count() > 1 => {
                let sign = Expr::apply(Operator::Min, factors.iter().map(|factor| factor.clone().call(Builtin::Sign)));
                vec![in_head(sign * spot.node.clone().call(Builtin::Abs))]
            }
            _ => Vec::new(),
        })
        .habit(),
    Edit::new(0.15, "minus-lost", "losing a minus sign", "Put a negative number in with its sign, in brackets.")
        .makes(|spot| {
            let applies = spot.is_written() && !spot.line.is_answer && !spot.value(spot.node).is_matrix();
            only_if(applies, || in_head(spot.node.clone().call(Builtin::Abs)))
        })
        .habit(),
    Edit::new(
        0.3,
        "power-of-negative",
        "giving the power of a negative number the wrong sign",
        "An even power of a negative number is positive, and an odd one is negative.",
    )
    .makes(|spot| {
        let power = spot.power().filter(|[base, _]| !spot.is_letter(base));
        Vec::from_iter(power.map(|[base, _]| in_head(base.call(Builtin::Sign) * spot.node.clone())))
    })
    .habit(),
    Edit::of(0.25, TERM_DROPPED, "")
        .makes(|spot| {
            let terms = spot.terms();
            (0..terms.len()).map(|index| Expr::sum(with_part(terms, index, None))).collect()
        })
        .habit(),
    Edit::new(0.6, "row-missed", "leaving out a row of the data", "Every row counts.").makes(|spot| {
        let terms = spot.terms();
        (0..terms.len()).filter(|_| is_over_rows(terms)).map(|index| Expr::sum(with_part(terms, index, None))).collect()
    }),
    Edit::new(0.15, "first-term-only", "stopping after the first term", "")
        .makes(|spot| only_if(spot.terms().len() > 2, || spot.terms()[0].clone())),
    Edit::of(0.7, NO_RATE, "").makes(|spot| without_factor(spot, true)),
    Edit::of(0.25, FACTOR_DROPPED, "").makes(|spot| without_factor(spot, false)).habit(),
    Edit::of(0.15, NOT_DIVIDED, "").makes(|spot| Vec::from_iter(spot.quotient().map(|[top, _]| top))).habit(),
    Edit::new(0.2, "divided-for-multiplied", "dividing instead of multiplying", "").makes(|spot| {
        let factors = spot.factors();
        (0..factors.len())
            .map(|index| Expr::product(with_part(factors, index, None)) / factors[index].clone())
            .collect()
    }),
    Edit::new(0.2, "multiplied-for-divided", "multiplying instead of dividing", "")
        .makes(|spot| Vec::from_iter(spot.quotient().map(Expr::product)))
        .habit(),
    Edit::new(0.35, "fraction-inverted", "swapping the top and bottom of a fraction", "")
        .makes(|spot| Vec::from_iter(spot.quotient().map(|[top, bottom]| bottom / top))),
    Edit::new(0.05, "reciprocal", "taking one over the result", "")
        .makes(|spot| only_if(spot.is_root, || Expr::from(1) / spot.node.clone())),
    Edit::of(0.08, OPERATION, "Those are multiplied, not added.")
        .makes(|spot| only_if(!spot.factors().is_empty(), || Expr::sum(spot.factors().to_vec())))
        .habit(),
    Edit::of(0.04, OPERATION, "Those are added or subtracted, not multiplied.")
        .makes(|spot| only_if(spot.terms().len() == 2, || Expr::product(spot.terms().to_vec()))),
    Edit::of(0.25, ORDER, "Powers, products and quotients come before you add or subtract.").makes(left_to_right),
    Edit::of(0.25, ORDER, "The factor belongs to its own term.").makes(|spot| {
        let [first, second] = spot.terms() else { return Vec::new() };
        let size = if let Expr::Negative(size) = second { size } else { second };
        let (Expr::Product(_), [factor, rest @ ..]) = (size, size.children()) else { return Vec::new() };
        let bare = resized(second, |_| Some(Expr::product(rest.to_vec())));
        let moved = Expr::sum([factor.clone() * first.clone()].into_iter().chain(bare.clone()));
        vec![factor.clone() * Expr::sum([first.clone()].into_iter().chain(bare)), moved]
    }),
    Edit::of(0.15, ORDER, "The power comes first: $3x²$ is $3(x²)$, not $(3x)²$.")
        .makes(|spot| match spot.factors() {
            [front @ .., Expr::Power(pair)] => {
                vec![(Expr::product(front.to_vec()) * pair[0].clone()).pow(pair[1].clone())]
            }
            _ => Vec::new(),
        })
        .habit(),
    Edit::of(0.3, BRACKET, "What is outside a bracket applies to every term in it.")
        .makes(|spot| unbracketed(spot.node))
        .habit(),
    Edit::of(0.2, TERM_BY_TERM, "$(a + b)²$ is not $a² + b²$, nor is $√(a + b)$ the sum of the roots.")
        .makes(|spot| term_by_term(spot.node)),
    Edit::of(0.15, POWER, "A power is repeated multiplication: $3² = 3·3$, not $3·2$.")
        .makes(|spot| Vec::from_iter(spot.power().map(|[base, exponent]| base * exponent)))
        .habit(),
    Edit::of(0.15, POWER, "The power has been left off.")
        .makes(|spot| Vec::from_iter(spot.power().map(|[base, _]| base)))
        .habit(),
    Edit::of(1.0, POWER, "The number off the diagonal is there twice, so it is squared.")
        .makes(|spot| match spot.factors() {
            [a, b] if [a, b].map(|entry| is_off_diagonal(spot, entry)) == [true; 2] => {
                vec![in_head(a.clone().call(Builtin::Abs)), a.clone()]
            }
            _ => Vec::new(),
        })
        .habit(),
    Edit::of(0.06, POWER, "Check the exponent.").makes(|spot| {
        let shifted =
            |[base, exponent]: [Expr; 2]| [1, -1].map(|by| base.clone().pow(in_head(exponent.clone() + by.into())));
        spot.power().into_iter().flat_map(shifted).collect()
    }),
    Edit::new(0.25, "root-left-out", "leaving out a square root", "").makes(|spot| match spot.node {
        Expr::Apply(Operator::Norm, _) => vec![spot.node.clone().pow(2.into())],
        _ if spot.line.is_answer && spot.line.step.id.name == "flat" => {
            vec![spot.node.clone() * spot.node.clone().call(Builtin::Abs)]
        }
        _ => Vec::from_iter(spot.argument(Builtin::Sqrt)),
    }),
    Edit::of(0.6, FACTORIAL, FACTORIALS).makes(|spot| spot.operands(Operator::Factorial).to_vec()).habit(),
    Edit::of(0.2, FACTORIAL, FACTORIALS)
        .makes(|spot| {
            let wrong = |k: &Expr| [1, -1].map(|by| in_head(k.clone() + by.into()).marked(Operator::Factorial));
            spot.operands(Operator::Factorial).iter().flat_map(wrong).collect()
        })
        .habit(),
    Edit::new(0.5, "degrees", "having the calculator in degrees", "Calculus takes angles in radians.")
        .makes(|spot| match spot.node {
            Expr::Call(function @ (Builtin::Sin | Builtin::Cos | Builtin::Tan | Builtin::Sec), angle) => {
                vec![((**angle).clone() * Expr::Constant(Constant::Pi) / 180.into()).call(*function)]
            }
            _ => Vec::new(),
        })
        .habit(),
    Edit::new(0.3, "wrong-base", "using base 10 for base e", "$ln$ and $exp$ have the base $e ≈ 2.718$.")
        .makes(|spot| {
            let logarithm = spot.argument(Builtin::Ln).map(|inner| inner.call(Builtin::Log10));
            logarithm.into_iter().chain(spot.argument(Builtin::Exp).map(|inner| Expr::from(10).pow(inner))).collect()
        })
        .habit(),
    Edit::of(0.15, WRONG_SIGN, "Check the sign inside the function.")
        .makes(|spot| match spot.node {
            Expr::Call(function @ (Builtin::Exp | Builtin::Sigmoid), inner) => vec![negated(inner).call(*function)],
            _ => Vec::new(),
        })
        .habit(),
    Edit::new(
        0.35,
        "decimal-point",
        "putting a decimal point in the wrong place",
        "Check the size with a rough estimate.",
    )
    .makes(|spot| {
        let shifts = [times(10, spot.node), spot.node.clone() / 10.into()];
        shifts.into_iter().filter(|_| spot.is_written()).map(|shifted| shown_if_answer(spot, shifted)).collect()
    }),
    Edit::new(0.15, "factor-of-two", "being out by a factor of 2", "Look for a 2 that was lost, or used twice.").makes(
        |spot| {
            let scaled = [times(2, spot.node), spot.node.clone() / 2.into()];
            scaled.into_iter().filter(|_| spot.is_written()).map(|scaled| shown_if_answer(spot, scaled)).collect()
        },
    ),
    Edit::new(
        0.25,
        "mean-for-sum",
        "taking the mean instead of the sum",
        "Here the terms are added, and not averaged.",
    )
    .makes(|spot| {
        let count = spot.terms().len();
        [count, 2 * count]
            .into_iter()
            .filter(|_| is_over_rows(spot.terms()))
            .map(|count| spot.node.clone() / count.into())
            .collect()
    }),
    Edit::new(0.4, "trace-for-determinant", "giving the trace for the determinant", "").makes(|spot| {
        match spot.terms() {
            [Expr::Product(diagonal), _] if spot.line.step.id.name == "determinant" => {
                vec![Expr::sum(diagonal.to_vec())]
            }
            _ => Vec::new(),
        }
    }),
    Edit::of(0.05, POWER, "Nothing is squared there.")
        .makes(|spot| only_if(spot.is_root, || spot.node.clone().pow(2.into()))),
    Edit::of(0.6, ROUNDED_EARLY, "Keep at least as many digits on the way as the answer needs.").makes(|spot| {
        let applies = spot.is_root && !spot.line.is_answer && !spot.line.step.value.numbers().is_empty();
        let rounded = |operator, scale: i32| in_head(Expr::apply(operator, [spot.node.clone(), scale.into()]));
        [(ROUND, 10), (CUT, 10), (CUT, 100), (ROUND, 1)]
            .into_iter()
            .filter(|_| applies)
            .map(|(how, scale)| rounded(how, scale))
            .collect()
    }),
    Edit::new(0.4, "digits-swapped", "swapping two digits", "Copy the last number again.").makes(digits_swapped),
];

/// Whether the terms are all of one shape, as those for the rows of some data are.
fn is_over_rows(terms: &[Expr]) -> bool {
    let has_row =
        |term: &Expr| term.any(&|part| matches!(part, Expr::Apply(Operator::Matrix { .. }, _) | Expr::Sum(_)));
    terms.len() > 1 && terms.iter().all(|term| has_row(term) && term.size().abs_diff(terms[0].size()) < 2)
}

/// The answer with two neighbouring digits of one entry in each other's place.
fn digits_swapped(spot: &Spot) -> Vec<Expr> {
    let is_numbers = spot.line.is_answer && !spot.line.step.value.numbers().is_empty();
    let entries = spot.line.value.entries();
    let mut all = Vec::new();
    for (index, entry) in entries.iter().enumerate().filter(|(_, entry)| is_numbers && entry.abs() < 1e6) {
        let digits: Vec<_> = format!("{entry:.5}").trim_end_matches('0').chars().collect();
        let places: Vec<_> = (0..digits.len()).filter(|place| digits[*place].is_ascii_digit()).collect();
        for pair in places.windows(2).filter(|pair| digits[pair[0]] != digits[pair[1]]) {
            let (mut digits, mut entries) = (digits.clone(), entries.to_vec());
            digits.swap(pair[0], pair[1]);
            entries[index] = String::from_iter(digits).parse().unwrap_or(f64::NAN);
            let entries = entries.into_iter().map(|entry| Number::rounded(entry).into());
            all.push(Expr::apply(Operator::Matrix { rows: spot.line.value.rows() }, entries));
        }
    }
    all
}

/// In a 2×2 matrix, whose entries are counted down each column.
fn is_off_diagonal(spot: &Spot, part: &Expr) -> bool {
    match (part, spot.input(part)) {
        (Expr::Apply(Operator::Subscript, pair), _) => {
            spot.value(&pair[0]).is_matrix() && [2.into(), 3.into()].contains(&pair[1])
        }
        (_, Some(input)) => matches!(input.entry, Some(1 | 2)) && spot.line.step.id.name == "determinant",
        _ => false,
    }
}

fn times(factor: i32, formula: &Expr) -> Expr {
    Expr::product([factor.into(), formula.clone()])
}

/// An input that was misread is shown as it was read.
fn shown_if_answer(spot: &Spot, formula: Expr) -> Expr {
    if spot.is_root { formula } else { in_head(formula) }
}

fn could_be_negative(spot: &Spot, factor: &Expr) -> bool {
    !spot.is_letter(factor) && !is_rate(spot, factor) && !matches!(factor, Expr::Number(number) if number.is_positive())
}

fn flipped(terms: &[Expr], index: usize) -> Expr {
    Expr::sum(with_part(terms, index, Some(negated(&terms[index]))))
}

fn is_rate(spot: &Spot, factor: &Expr) -> bool {
    let is_letter = |part: &Expr| matches!(part, Expr::Variable(name) if matches!(name.stem(), "α" | "η"));
    spot.input(factor).is_some_and(|input| input.symbol.any(&is_letter))
}

fn without_factor(spot: &Spot, rate: bool) -> Vec<Expr> {
    let factors = spot.factors();
    let places = (0..factors.len()).filter(|index| is_rate(spot, &factors[*index]) == rate);
    places.map(|index| Expr::product(with_part(factors, index, None))).collect()
}

/// a − b·c as (a − b)·c.
fn left_to_right(spot: &Spot) -> Vec<Expr> {
    let terms = spot.terms();
    let regrouped = |index: usize| {
        let size = if let Expr::Negative(size) = &terms[index] { size } else { &terms[index] };
        let (Expr::Product(_) | Expr::Quotient(_) | Expr::Power(_), [first, rest @ ..]) = (size, size.children())
        else {
            return None;
        };
        let front = Expr::sum(terms[..index].iter().cloned().chain(resized(&terms[index], |_| Some(first.clone()))));
        let joined = size.with_children([front].into_iter().chain(rest.iter().cloned()));
        Some(Expr::sum([joined].into_iter().chain(terms[index + 1..].iter().cloned())))
    };
    (1..terms.len()).filter_map(regrouped).collect()
}

/// k(a + b) as ka + b, and the same for a minus, a top or a bottom.
pub(super) fn unbracketed(node: &Expr) -> Vec<Expr> {
    let parts = node.children();
    let opened = |(index, part): (usize, &Expr)| {
        let Expr::Sum(terms) = part else { return None };
        // A bracket that comes first is left by its last term, and any other by its first.
        let kept = if index == 0 && parts.len() > 1 { terms.len() - 1 } else { 0 };
        let inside = node.with_children(with_part(parts, index, Some(terms[kept].clone())));
        Some(Expr::sum(with_part(terms, kept, Some(inside))))
    };
    let applies = matches!(node, Expr::Product(_) | Expr::Negative(_) | Expr::Quotient(_));
    parts.iter().enumerate().filter(|_| applies).filter_map(opened).collect()
}

/// (a − b)² as a² + b², or as a² − b².
pub(super) fn term_by_term(node: &Expr) -> Vec<Expr> {
    let (Expr::Power(_) | Expr::Call(Builtin::Sqrt, _), [Expr::Sum(terms), rest @ ..]) = (node, node.children()) else {
        return Vec::new();
    };
    let raised = |term: &Expr| node.with_children([term.clone()].into_iter().chain(rest.iter().cloned()));
    let signed = terms.iter().filter_map(|term| resized(term, |size| Some(raised(size))));
    let mut both = vec![Expr::sum(terms.iter().map(raised)), Expr::sum(signed)];
    both.dedup();
    both
}
