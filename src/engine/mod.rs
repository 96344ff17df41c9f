//! From a problem to its worked solution.

mod class;
pub mod figure;
mod slip;
pub mod survey;

pub use class::{Class, Definiteness};
pub use slip::Slip;
