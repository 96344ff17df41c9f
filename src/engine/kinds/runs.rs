//! The six kinds that are runs of a method. They differ only in their fields and their step.

use crate::engine::Kind;
use crate::engine::field::{F, Field, PLACES, REPORT, VARS};
use crate::engine::run::asks::Ask;
use crate::engine::run::plan::{START, STEP_TOL, STEPS, TOL};
use crate::engine::run::{Method, pose};

const ENDING: &[Field] = &[STEPS, TOL, STEP_TOL, Field::ask(Ask::NAMES), VARS, PLACES, REPORT];

macro_rules! run_kind {
    ($kind:ident, $method:ident, $name:literal, $about:literal, $($field:literal = $text:literal),*) => {
        pub static $kind: Kind = Kind {
            name: $name,
            about: $about,
            table: &[&[F, START], Method::$method.fields(), ENDING],
            example: &[$(($field, $text)),*],
            pose: |fields| pose(Method::$method, fields),
        };
    };
}

run_kind!(
    DESCENT,
    Descent,
    "descent",
    "Steps of gradient descent",
    "f" = "x^2 - 4x",
    "start" = "3",
    "rate" = "0.25",
    "steps" = "2"
);
run_kind!(
    MOMENTUM,
    Momentum,
    "momentum",
    "Steps of the heavy ball",
    "f" = "x^2",
    "start" = "1",
    "rate" = "0.1",
    "beta" = "0.5",
    "steps" = "2"
);
run_kind!(
    NESTEROV,
    Nesterov,
    "nesterov",
    "Steps of Nesterov's method",
    "f" = "x^2",
    "start" = "1",
    "rate" = "0.25",
    "steps" = "3"
);
run_kind!(NEWTON, Newton, "newton", "Steps of Newton's method", "f" = "x^4 - 4x", "start" = "2", "steps" = "1");
run_kind!(
    BACKTRACKING,
    Backtracking,
    "backtracking",
    "Steps with a backtracking line search",
    "f" = "2x^2",
    "start" = "1",
    "steps" = "1"
);
run_kind!(
    EXACT_SEARCH,
    ExactSearch,
    "exact-search",
    "Steps with an exact line search",
    "f" = "x^2 + 2y^2",
    "start" = "(2, 1)",
    "steps" = "1"
);
