//! From a problem to its worked solution.

mod slip;

pub use slip::Slip;
