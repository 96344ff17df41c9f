//! The iterative methods: one step, one loop, and the working that is worded from it.

pub(super) mod asks;
mod fate;
mod method;
mod objective;
pub mod plan;
mod rows;
mod runner;
mod search;
mod task;
mod trace;
mod update;
mod wording;

pub use method::{Record, Slot};
pub use objective::{FormulaObjective, Objective};
pub use plan::{Backtracking, Method, Plan, Schedule};
pub use runner::{Runner, Stop};
pub use search::Trial;
pub(super) use task::pose;
pub use trace::Trace;
