//! RMSProp: AdaGrad with a running mean of the squares, so that old slopes fade.

use super::adagrad::{DIVIDE, EPSILON_INSIDE, NO_MEMORY, NO_ROOT, NOT_SCALED, SHARED_SQUARES};
use crate::engine::Slip;
use crate::engine::field::Field;
use crate::engine::rule::Guide;
use crate::engine::run::Method;
use crate::engine::run::plan::{self, EPSILON, FIRST, RATE};
use crate::text;

const BETA: Field = Field { about: "the share of the old mean that is kept", ..plan::BETA.or("0.9") };

pub const METHOD: Method = Method {
    name: "rmsprop",
    title: "RMSProp",
    phrase: "RMSProp",
    about: "Steps of RMSProp",
    fields: &[RATE, BETA, EPSILON, FIRST],
    check: |fields| fields.share(&BETA).and(fields.not_negative(&EPSILON)).map(drop),
    rule: "s = beta s + (1 - beta) g^2
           x = x - alpha g/(sqrt(s) + epsilon)",
    guides: &[Guide { line: "s", step: "squares", advice: MEAN_OF_SQUARES }, DIVIDE],
    slips: &[
        NO_ROOT,
        WEIGHTS_SWAPPED.lines("s = (1 - beta) s + beta g^2"),
        NO_WEIGHT.lines("s = beta s + g^2"),
        NO_MEMORY.lines("s = (1 - beta) g^2"),
        SHARED_SQUARES.lines("s = beta s + (1 - beta) dot(g, g)"),
        NOT_SCALED,
        EPSILON_INSIDE.lines("s = beta s + (1 - beta) g^2; x = x - alpha g/sqrt(s + epsilon)"),
    ],
    family: "adaptive",
    example: &[("f", "x^2 + 2y^2"), ("start", "(2, 1)"), ("rate", "0.1"), ("epsilon", "0"), ("steps", "2")],
    ..Method::PLAIN
};

pub(super) const MEAN_OF_SQUARES: &str = "Keep most of the old mean, and add a small share of each slope's square.";

pub(super) const WEIGHTS_SWAPPED: Slip =
    Slip::new("weights-swapped", "swapping the weights of a running mean", |fork| {
        text!("{} has the two weights swapped. $β$ goes with the old mean: {}.", fork.yours(), fork.right_line())
    });

pub(super) const NO_WEIGHT: Slip = Slip::new("no-weight", "leaving 1 − β out of a running mean", |fork| {
    text!("{} adds the new term in full. It takes only the share $1 − β$: {}.", fork.yours(), fork.right_line())
});
