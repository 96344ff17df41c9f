//! The kinds of problem, a file each. A new kind is a new file and a line in [`KINDS`].

mod choice;
mod classify;
mod critical;
mod direction;
mod fit;
mod formula;
mod gradient;
mod hessian;
mod runs;
pub mod safe_rate;
mod taylor;

pub use fit::FIT;
pub use formula::FORMULA;

use super::Kind;

/// The kinds that work from fields alone. `choice` and `formula` need a lesson's prompt as well.
pub static KINDS: &[&Kind] = &[
    &runs::DESCENT,
    &gradient::GRADIENT,
    &hessian::HESSIAN,
    &critical::CRITICAL,
    &classify::CLASSIFY,
    &safe_rate::SAFE_RATE,
    &direction::DIRECTION,
    &taylor::TAYLOR,
    &runs::NEWTON,
    &runs::BACKTRACKING,
    &runs::EXACT_SEARCH,
    &runs::MOMENTUM,
    &runs::NESTEROV,
    &fit::FIT,
];
