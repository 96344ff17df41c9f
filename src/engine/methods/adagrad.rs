//! AdaGrad: each variable's step is divided by the size of all its slopes so far.

use crate::engine::Slip;
use crate::engine::rule::Guide;
use crate::engine::run::Method;
use crate::engine::run::plan::{EPSILON, FIRST, RATE};
use crate::text;

pub const METHOD: Method = Method {
    name: "adagrad",
    title: "AdaGrad",
    phrase: "AdaGrad",
    about: "Steps of AdaGrad",
    fields: &[RATE, EPSILON, FIRST],
    check: |fields| fields.not_negative(&EPSILON).map(drop),
    rule: "s = s + g^2
           x = x - alpha g/(sqrt(s) + epsilon)",
    guides: &[
        Guide { line: "s", step: "squares", advice: "Add each slope's square to its own running total." },
        DIVIDE,
    ],
    slips: &[
        NO_ROOT,
        NO_MEMORY.lines("s = g^2"),
        SHARED_SQUARES.lines("s = s + dot(g, g)"),
        NOT_SCALED,
        EPSILON_INSIDE,
    ],
    family: "adaptive",
    example: &[("f", "x^2 + 2y^2"), ("start", "(2, 1)"), ("rate", "0.5"), ("epsilon", "0"), ("steps", "2")],
    ..Method::PLAIN
};

pub(super) const DIVIDE: Guide =
    Guide { line: "x", step: "point", advice: "Work entry by entry: each variable is divided by its own root." };

pub(super) const NO_ROOT: Slip = Slip::new("no-root", "dividing by the squares instead of their root", |fork| {
    text!("That divides by the squares themselves. Divide by their square root: {}.", fork.right_working())
})
.lines("x = x - alpha g/(s + epsilon)");

pub(super) const NOT_SCALED: Slip = Slip::new("not-scaled", "taking a plain descent step", |fork| {
    text!("That is a plain descent step. This method divides it by the root of the squares: {}.", fork.right_working())
})
.lines("x = x - alpha g");

pub(super) const NO_MEMORY: Slip = Slip::new("no-memory", "forgetting the earlier gradients", |fork| {
    text!("{} uses only the newest gradient. The earlier ones still count: {}.", fork.found(), fork.right_line())
});

pub(super) const SHARED_SQUARES: Slip =
    Slip::new("shared-squares", "adding the squares of different variables together", |fork| {
        text!("{} adds up the squares of all the variables. Each keeps its own: {}.", fork.found(), fork.right_line())
    });

pub(super) const EPSILON_INSIDE: Slip = Slip::convention(|fork| {
    text!("That puts $ε$ under the root, as some courses do. Here it is added after: {}.", fork.right_working())
})
.lines("s = s + g^2; x = x - alpha g/sqrt(s + epsilon)");
