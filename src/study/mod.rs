//! Exercises, quizzes, the review schedule and saved progress.

mod attempt;
mod exercise;
mod progress;
mod schedule;
mod store;

pub use attempt::{Attempt, Source, Try};
pub use exercise::{Cells, Entry, Exercise, Outcome};
pub use progress::{Place, Progress};
pub use schedule::{Aid, Fade, Rating, Skill};
pub use store::{Fault, Store, StoreError};
