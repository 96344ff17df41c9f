//! A quiz: choosing its lessons, sitting it, and going over the result.

mod overview;
mod paper;
mod results;
mod setup;

use jiff::SignedDuration;
pub use paper::QuizScreen;
pub use setup::QuizSetup;

/// `7:05`. Part of a second counts as one, so that a clock reads 0:00 only when time is up.
fn clock_face(time: SignedDuration) -> String {
    let seconds = time.as_secs_f64().ceil() as u64;
    format!("{}:{:02}", seconds / 60, seconds % 60)
}
