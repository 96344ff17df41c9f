//! Adam: running means of the gradient and of its square, each corrected for starting at zero.

use super::adagrad::{DIVIDE, EPSILON_INSIDE, NO_MEMORY, NO_ROOT, NOT_SCALED};
use super::rmsprop::{MEAN_OF_SQUARES, NO_WEIGHT, WEIGHTS_SWAPPED};
use crate::engine::Slip;
use crate::engine::field::{Field, Shape};
use crate::engine::rule::Guide;
use crate::engine::run::Method;
use crate::engine::run::plan::{self, EPSILON, FIRST, RATE};
use crate::text;

const BETA: Field =
    Field { about: "the share of the old mean gradient that is kept", ..plan::BETA.or("0.9").also("beta1") };
const BETA2: Field =
    Field::new("beta2", Shape::Number, "the share of the old mean square that is kept", "0.99").or("0.999");

pub const METHOD: Method = Method {
    name: "adam",
    title: "Adam",
    phrase: "Adam",
    about: "Steps of Adam",
    fields: &[RATE, BETA, BETA2, EPSILON, FIRST],
    check: |fields| fields.share(&BETA).and(fields.share(&BETA2)).and(fields.not_negative(&EPSILON)).map(drop),
    rule: "m = beta1 m + (1 - beta1) g
           v = beta2 v + (1 - beta2) g^2
           m_hat = m/(1 - beta1^step)
           v_hat = v/(1 - beta2^step)
           x = x - alpha m_hat/(sqrt(v_hat) + epsilon)",
    guides: &[
        Guide { line: "m", step: "mean", advice: "Keep most of the old mean, and add a small share of the gradient." },
        Guide { line: "v", step: "squares", advice: MEAN_OF_SQUARES },
        Guide { line: "m_hat", step: "corrected-mean", advice: CORRECT },
        Guide { line: "v_hat", step: "corrected-squares", advice: CORRECT },
        DIVIDE,
    ],
    slips: &[
        NO_CORRECTION.lines("m_hat = m; v_hat = v"),
        NO_CORRECTION.lines("m_hat = m"),
        NO_CORRECTION.lines("v_hat = v"),
        NO_POWER,
        NO_ROOT.lines("x = x - alpha m_hat/(v_hat + epsilon)"),
        WEIGHTS_SWAPPED.lines("m = (1 - beta1) m + beta1 g; v = (1 - beta2) v + beta2 g^2"),
        NO_WEIGHT.lines("m = beta1 m + g; v = beta2 v + g^2"),
        NO_MEMORY.lines("m = (1 - beta1) g; v = (1 - beta2) g^2"),
        NOT_SCALED,
        EPSILON_INSIDE.lines(
            "m = beta1 m + (1 - beta1) g; v = beta2 v + (1 - beta2) g^2; m_hat = m/(1 - beta1^step); \
             v_hat = v/(1 - beta2^step); x = x - alpha m_hat/sqrt(v_hat + epsilon)",
        ),
    ],
    family: "adaptive",
    example: &[("f", "x^2"), ("start", "2"), ("rate", "0.1"), ("epsilon", "0"), ("steps", "2")],
    ..Method::PLAIN
};

const CORRECT: &str = "The mean started at zero, so it is too small. Divide by the weight that it has gathered so far.";

const NO_CORRECTION: Slip = Slip::new("no-bias-correction", "leaving out the bias correction", |fork| {
    text!("{} is not corrected for starting at zero. Divide it first: {}.", fork.found(), fork.right_line())
});

const NO_POWER: Slip = Slip::new("no-power", "correcting every step as if it were the first", |fork| {
    text!(
        "{} corrects as if it were the first step. The power is the number of the step: {}.",
        fork.yours(),
        fork.right_line()
    )
})
.lines("m_hat = m/(1 - beta1); v_hat = v/(1 - beta2)");
