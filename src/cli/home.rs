//! `downhill` alone: the course.

use super::{Failure, Shell};
use crate::lesson::Course;
use crate::tui::{Flow, Home};

pub(super) fn show(course: impl FnOnce() -> Course + Send, shell: &Shell) -> Result<(), Failure> {
    let mut read = Course::default();
    // This thread opens the progress while the others read the lessons.
    let store = rayon::in_place_scope(|scope| {
        scope.spawn(|_| read = course());
        Shell::store()
    });
    shell.show_with(store, None, |_| Ok(Flow::push(Home::new(read))))
}
