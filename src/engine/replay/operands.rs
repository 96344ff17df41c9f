//! Mistakes in which the working is sound, but takes the wrong value: another one, an old one, or one not asked for.

use super::edit::{Edit, Spot, TreeEdit, entry, in_head, only_if, slip};
use super::lines::{Source, slot};
use crate::engine::Slip;
use crate::engine::rule::Recipe;
use crate::engine::run::STALE_GRADIENT;
use crate::maths::{Expr, Operator};

const WRONG_VALUE: Slip = slip("wrong-value", "putting in the wrong value");
pub(super) const ONE_SIGN: Slip = slip("one-sign-read", "judging by the sign of one number");
pub(super) const NOT_MOVED: Slip = slip("not-moved", "leaving a coordinate where it was");
const AFRESH: &str = "The point has moved, so take the slope afresh.";

pub(super) static EDITS: &[TreeEdit] = &[
    Edit::of(0.5, STALE_GRADIENT, AFRESH).makes(|spot| from_other_rows(spot, true)),
    Edit::new(0.3, "old-value", "going on from an old value", "Each step goes on from the latest values.")
        .makes(|spot| from_other_rows(spot, false))
        .habit(),
    Edit::of(0.25, WRONG_VALUE, "").makes(|spot| others_like(spot, spot.node).map(slot).collect()),
    Edit::of(0.2, WRONG_VALUE, "").makes(|spot| {
        let is_found = spot.slot().is_some_and(|place| matches!(spot.line.inputs[place].source, Source::Line(_, None)));
        let is_other = |other: &Expr| {
            let [own, other] = [spot.node, other].map(|part| spot.value(part));
            own.is_shaped_like(&other) && !own.same(&other)
        };
        (3 * spot.line.own..spot.line.inputs.len())
            .filter(|_| is_found && !spot.line.is_answer)
            .map(slot)
            .filter(is_other)
            .collect()
    }),
    Edit::of(0.06, WRONG_VALUE, "").makes(|spot| only_if(spot.is_written() && !spot.is_root, || 0.into())),
    Edit::new(0.2, "values-swapped", "swapping two values", "").makes(|spot| {
        let swaps =
            |a: usize| others_like(spot, &slot(a)).filter(move |b| a < *b).map(move |b| (a, b)).collect::<Vec<_>>();
        let swapped = |(a, b): (usize, usize)| {
            spot.node
                .replace(&|part| Recipe::item(part).filter(|own| [a, b].contains(own)).map(|own| slot(a + b - own)))
        };
        (0..spot.line.own).filter(|_| spot.is_root).flat_map(swaps).map(swapped).collect()
    }),
    Edit::new(0.2, "extra-factor", "multiplying by something extra", "").makes(|spot| {
        let extra = |place: usize| spot.node.clone() * slot(place);
        used(spot).filter(|_| !spot.factors().is_empty()).map(extra).collect()
    }),
    Edit::new(0.08, "complement", "putting 1 minus a number for the number", "").makes(|spot| {
        let is_share =
            |source: &Source| matches!(source, Source::Given(value) if matches!(value.entries(), [0.0..1.0]));
        let applies = spot.slot().is_some_and(|place| is_share(&spot.line.inputs[place].source));
        only_if(applies, || Expr::from(1) - spot.node.clone())
    }),
    Edit::new(0.8, "other-line", "giving another line of the working", "")
        .makes(|spot| (3..spot.line.inputs.len()).filter(|_| spot.line.is_answer).map(slot).collect()),
    Edit::new(
        0.5,
        "value-for-point",
        "giving the height of the function instead of the point",
        "The question asks where, not how high.",
    )
    .makes(|spot| Vec::from_iter(spot.lines.function().and_then(|(f, _)| at_answer(spot, f)))),
    Edit::new(
        0.1,
        "slope-for-point",
        "giving the slope there instead of the point",
        "The question asks where, not how steep.",
    )
    .makes(|spot| {
        let slope = spot.lines.all.iter().find(|line| line.derivative.is_some());
        Vec::from_iter(
            slope.filter(|_| spot.line.is_answer).and_then(|line| at_answer(spot, &line.step.value.formula()?)),
        )
    }),
    Edit::new(
        0.4,
        "slope-for-value",
        "giving the slope instead of the height",
        "The question asks for the function itself.",
    )
    .makes(|spot| {
        let slope = spot.lines.all.iter().find(|line| line.derivative.is_some());
        let slope = slope.filter(|_| spot.is_root && !spot.line.is_answer && spot.line.step.id.name == "value");
        Vec::from_iter(slope.and_then(|line| line.step.value.formula()).map(|slope| spot.line.slotted(&slope)))
    }),
    Edit::new(0.1, "move-for-point", "giving the move instead of where it lands", "").makes(|spot| {
        let terms = spot.terms();
        let moves = (spot.is_update() && terms.len() > 1).then(|| Expr::sum(terms[1..].to_vec()));
        moves.into_iter().flat_map(|moved| [super::edit::negated(&moved), moved]).collect()
    }),
    Edit::of(0.9, NOT_MOVED, "Every coordinate takes every step.").makes(|spot| {
        only_if(spot.is_update() && !spot.terms().is_empty() && spot.line.value.len() > 1, || spot.terms()[0].clone())
    }),
    Edit::of(0.6, ONE_SIGN, "$det H < 0$ is a saddle. Only if $det H > 0$ does the sign of $H₁₁$ decide.").makes(
        |spot| {
            let is_test = spot.is_root && spot.line.test().is_some();
            let read = spot.operands(Operator::Matrix { rows: 2 }).iter().filter(|_| is_test);
            read.map(|one| Expr::vector([1.into(), one.clone()])).collect()
        },
    ),
];

/// The line's own inputs that its formula has.
fn used<'a>(spot: &'a Spot) -> impl Iterator<Item = usize> + 'a {
    let is_used = |place: &usize| spot.line.formula.any(&|part| Recipe::item(part) == Some(*place));
    (0..spot.line.own).filter(is_used)
}

/// The other inputs that have the shape of this one.
fn others_like<'a>(spot: &'a Spot, input: &Expr) -> impl Iterator<Item = usize> + use<'a> {
    let own = Recipe::item(input).filter(|place| *place < spot.line.own).map(|place| (place, spot.value(input)));
    let is_like = move |place: &usize| {
        own.is_some_and(|(own, value)| own != *place && spot.value(&slot(*place)).is_shaped_like(&value))
    };
    used(spot).filter(is_like)
}

/// An input as it was in the row before, and in the first.
fn from_other_rows(spot: &Spot, is_slope: bool) -> Vec<Expr> {
    let Some(place) = spot.slot().filter(|_| !spot.line.is_answer && !spot.is_letter(spot.node)) else {
        return Vec::new();
    };
    let (own, inputs) = (spot.line.own, &spot.line.inputs);
    let is_found = |line: &super::lines::Line| {
        line.is_like(spot.line)
            && matches!(line.inputs.get(place), Some(input) if matches!(input.source, Source::Line(..)))
    };
    let of_slope = matches!(inputs[place].source, Source::Line(line, _) if spot.lines.all[line].formula_from.is_some());
    let applies = spot.lines.all.iter().any(is_found) && of_slope == is_slope;
    [place + own, place + 2 * own].into_iter().filter(|_| applies).map(slot).collect()
}

/// A formula of f's variables, at the answer.
fn at_answer(spot: &Spot, formula: &Expr) -> Option<Expr> {
    let (_, names) = spot.lines.function()?;
    let is_point = spot.line.step.id.is_point() || spot.line.step.id.name == "flat";
    let place = |name: &_| names.iter().position(|own| own == name);
    (spot.line.is_answer && is_point).then(|| {
        in_head(
            formula.substitute(&|name| {
                Some(place(name).map_or_else(|| Expr::symbol("?"), |index| entry(spot.node, index)))
            }),
        )
    })
}
