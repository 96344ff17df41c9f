//! Reads a typed answer, chooses the precision, compares, and names the slip.

mod arrays;
mod claims;
mod coefficients;
mod compare;
mod diagnosis;
mod evidence;
mod feedback;
mod forks;
mod formulas;
mod judge;
mod keys;
mod label;
mod options;
mod points;
mod precision;
mod question;
mod read;
mod read_points;
mod read_values;
mod rounding;
mod search;
mod solutions;
mod terms;
mod verdict;
mod wrong;

pub use feedback::way_back;
pub use options::Pick;
pub use precision::Precision;
pub use question::{Entries, Mark, Question};
pub use read::{example, read, reading};
pub use verdict::{Certainty, Verdict};
pub use wrong::WrongAnswer;
