//! What Home offers, and what it says of the entry that is selected.

use std::path::Path;

use super::{Home, is_new};
use crate::lesson::{Lesson, Report};
use crate::maths::counted;
use crate::study::{Bookmark, LessonStanding};
use crate::tui::Context;
use crate::tui::work::inline;
use crate::view::standing::{percent, summary};
use crate::view::{Line, Role};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Entry {
    Continue,
    Lesson(usize),
    Broken(usize),
    Tool(Tool),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Tool {
    Quiz,
    Review,
    Lab,
    Tutor,
    Progress,
}

impl Tool {
    pub const ALL: [Self; 5] = [Self::Quiz, Self::Review, Self::Lab, Self::Tutor, Self::Progress];

    pub fn key(self) -> char {
        self.words().0
    }

    pub fn name(self) -> &'static str {
        self.words().1
    }

    /// A few words to follow its name.
    pub fn gist(self) -> &'static str {
        self.words().2
    }

    fn words(self) -> (char, &'static str, &'static str) {
        match self {
            Self::Quiz => ('z', "Quiz", "a mock paper"),
            Self::Review => ('r', "Review", "nothing due"),
            Self::Lab => ('l', "Lab", "any function, live"),
            Self::Tutor => ('m', "My problem", "check your homework"),
            Self::Progress => ('p', "Progress", "skills and slips"),
        }
    }
}

pub(super) fn file_name(report: &Report) -> String {
    let name = report.name();
    Path::new(&name).file_name().map_or(name.clone(), |file| file.to_string_lossy().into_owned())
}

impl Home {
    /// A heading, a sentence or two, and perhaps some figures.
    pub(super) fn caption(&self, width: usize, cx: &Context) -> Vec<Line> {
        let standing = |lesson| self.syllabus.standing(lesson, cx.store.progress(), cx.now());
        let parts = match (self.selected(), &self.bookmark) {
            (Entry::Continue, Some(_)) if is_new(cx) => vec![
                "Find the bottom of the hill".into(),
                "Short lessons, worked tables, and marking that names your mistake. Press enter to begin.".into(),
            ],
            (Entry::Continue, Some(Bookmark { lesson, .. })) => about_lesson(lesson, standing(lesson)),
            (Entry::Continue, None) => vec![
                "Every lesson is done".into(),
                "Review keeps it fresh, and a quiz shows whether it has stuck.".into(),
            ],
            (Entry::Lesson(index), _) => {
                let lesson = &self.syllabus.lessons[index];
                about_lesson(lesson, standing(lesson))
            }
            (Entry::Broken(index), _) => {
                let report = &self.broken[index];
                vec![
                    file_name(report).into(),
                    "This lesson cannot be loaded. Press enter to see why, and where.".into(),
                ]
            }
            (Entry::Tool(tool), _) => vec![tool.name().into(), self.about_tool(tool, cx)],
        };
        let roles = std::iter::once(Role::Heading).chain(std::iter::repeat(Role::Plain));
        let parts = parts.into_iter().zip(roles).filter(|(part, _)| !part.is_empty());
        parts.flat_map(|(part, role)| part.tinted(role).wrap(width, cx.theme.charset)).collect()
    }

    fn about_tool(&self, tool: Tool, cx: &Context) -> Line {
        match tool {
            Tool::Quiz => {
                "Ten questions from the lessons you choose, with fresh numbers, no hints and, if you like, a clock."
            }
            Tool::Review => {
                "Each skill comes back just before you would forget it, weakest first. Give it your exam's date."
            }
            Tool::Lab => {
                "Type a function, change the rate or the method, and watch the path follow. Race one against another."
            }
            Tool::Tutor => "Bring a problem from your homework, and have each step marked as you work it.",
            Tool::Progress => return summary(&self.syllabus, cx.store.progress(), &cx.local_now()),
        }
        .into()
    }
}

fn about_lesson(lesson: &Lesson, standing: LessonStanding) -> Vec<Line> {
    let (pages, exercises) = (counted(lesson.pages.len(), "page"), counted(standing.exercises, "exercise"));
    let figures = match standing {
        LessonStanding { exercises: 0, .. } => pages,
        LessonStanding { is_opened: false, .. } => format!("{pages}, {exercises}"),
        LessonStanding { solved, exercises, .. } => format!("{solved} of {exercises} solved"),
    };
    let mastery = standing.mastery.map(|share| Role::Muted.line(format_args!("Mastery of those: {}", percent(share))));
    vec![lesson.title.as_str().into(), inline(&lesson.summary), Role::Muted.line(figures), mastery.unwrap_or_default()]
}
