//! The page after a lesson's last: what was solved, and what is left.

use crate::lesson::Lesson;
use crate::study::{Place, Progress};
use crate::view::{Charset, Line, Role};

/// The indices of the exercises that have never been solved.
pub(super) fn unsolved(lesson: &Lesson, progress: &Progress) -> Vec<usize> {
    let pages = lesson.pages.iter().enumerate();
    pages
        .filter(|(_, page)| page.is_exercise() && !progress.is_solved(&Place::new(&lesson.id, &page.id)))
        .map(|(index, _)| index)
        .collect()
}

pub(super) fn lines(lesson: &Lesson, progress: &Progress, width: usize, charset: Charset) -> Vec<Line> {
    let left = unsolved(lesson, progress);
    let exercises: Vec<_> = lesson.pages.iter().enumerate().filter(|(_, page)| page.is_exercise()).collect();
    let summary = match (exercises.len(), left.len()) {
        (0, _) => String::new(),
        (_, 0) => {
            "Every exercise is solved. Review will bring each skill back, with fresh numbers, before you forget it."
                .into()
        }
        (all, left) => format!("{} of {all} exercises solved. The rest will wait for you.", all - left),
    };
    let mut lines = Role::Heading.line(format_args!("That is the end of “{}”.", lesson.title)).wrap(width, charset);
    lines.extend(Line::from(summary).wrap(width, charset));
    lines.push(Line::new());
    for (index, page) in exercises {
        let mark = if left.contains(&index) { Role::Muted.line("  ○ ") } else { Role::Good.line("  ✓ ") };
        let title = if page.title.is_empty() { &page.id } else { &page.title };
        lines.push(mark.plain(title).muted(format_args!("  page {}", index + 1)).clip(width, charset));
    }
    lines
}
