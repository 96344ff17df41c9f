//! The iterative methods: one step, one loop, and the working that is worded from it.

pub(super) mod asks;
mod fate;
mod formula;
mod method;
mod objective;
mod outcome;
pub mod plan;
mod rows;
mod runner;
mod search;
mod subject;
mod task;
mod trace;
mod update;
mod wording;

pub(super) use fate::fate;
pub(super) use formula::pose;
pub use method::{Record, Slot};
pub use objective::{FormulaObjective, Objective, Worked};
pub(super) use outcome::Outcome;
pub use plan::{Backtracking, Method, Plan, Schedule};
pub use runner::{Runner, Stop};
pub use search::Trial;
pub(super) use subject::Subject;
pub(super) use task::Run;
pub use trace::Trace;
