//! A problem on screen: the pieces that lessons, quizzes, review and the learner's own problems share.

mod answer;
mod grid;
mod reading;
mod stage;
mod walkthrough;
mod words;
mod worksheet;

pub use answer::AnswerBox;
pub use reading::Reading;
pub use stage::{Content, Stage};
pub use walkthrough::{Reveal, Walkthrough};
pub use words::{gist, inline, key_line, statement_lines};
pub use worksheet::{Work, Worksheet};
