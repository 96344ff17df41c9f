//! From a problem to its worked solution.
//!
//! A [`Kind`] reads [`Fields`] into a [`Problem`]. Working that on a [`Sheet`] gives a [`Solution`], a list of
//! [`Step`]s. Working it again with another [`Approach`] gives what a slip would, or what follows from the learner's entry.

mod array_calculus;
mod arrays;
mod calculation;
mod calculus;
mod class;
mod error;
mod fact;
pub mod field;
mod fields;
pub mod figure;
pub mod fit;
mod given;
pub mod kinds;
pub mod lab;
pub mod landscape;
mod letters;
pub mod methods;
mod problem;
mod read_function;
pub mod replay;
pub mod rule;
pub mod run;
mod sheet;
mod slip;
mod solution;
mod step;
mod step_id;
mod value;
mod watch;
mod word;

pub use calculation::{Calculation, Quantity};
pub use calculus::{definition, position};
pub use class::{Class, Definiteness};
pub use error::{ProblemError, ProblemResult, did_you_mean};
pub use fact::Fact;
pub use fields::{Fields, VARIABLE_LIMIT};
pub use kinds::KINDS;
pub use letters::letters_of;
pub use problem::{Kind, Problem, Task, skill_name};
pub use sheet::{Approach, Sheet};
pub use slip::{Fork, Slip};
pub use solution::{Caveat, Cell, Column, Row, Solution, StepTable};
pub use step::{ByHand, Part, Stage, Step, TrialTable, Working};
pub use step_id::StepId;
pub use value::{Choice, Form, FormulaForm, ListedPoint, PointsForm, Solutions, Value};
pub use watch::{Progress, Watcher};
pub use word::Word;
