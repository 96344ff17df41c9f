//! Numbers, notation, formulas and their derivatives.

pub mod algebra;
mod builtin;
mod closed_form;
mod decimal;
mod derivative;
mod expr;
mod function;
mod interval;
pub mod matrix;
mod name;
pub mod notation;
mod number;
mod polynomial;
mod print;
mod scalar;
mod simplify;
mod tape;
mod terms;

pub use builtin::Builtin;
pub use decimal::{counted, equals, point_text, signed, tuple};
pub use derivative::{Rules, TooLarge};
pub use expr::{Constant, Expr};
pub use function::Function;
pub use interval::Interval;
pub use name::{Name, subscript, superscript};
pub use number::{Number, Rational};
pub use polynomial::{Coefficient, Polynomial};
pub use scalar::{Lanes, Real, Scalar};
pub use tape::{Evaluator, Tape};
