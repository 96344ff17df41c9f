//! `downhill` alone: the course.

use super::{Failure, Shell};
use crate::lesson::Course;
use crate::tui::{Flow, Home};

pub(super) fn show(course: Course, shell: &Shell) -> Result<(), Failure> {
    shell.show(None, |_| Ok(Flow::push(Home::new(course))))
}
