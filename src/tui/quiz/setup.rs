//! Asks which lessons a quiz is on, how long it is, and whether it is timed.

use std::sync::Arc;

use jiff::SignedDuration;
use ratatui::Frame;
use ratatui::layout::{Constraint::Length, Constraint::Max, Layout, Rect};

use super::{QuizScreen, clock_face};
use crate::lesson::Lesson;
use crate::maths::counted;
use crate::study::{Progress, Syllabus, Terms};
use crate::tui::{Context, Flow, Header, Key, Keys, Pick, PickList, Screen};
use crate::view::standing::labelled_mastery;
use crate::view::{Line, Role};

const COUNTS: [usize; 6] = [3, 5, 10, 15, 20, 30];
const MINUTES: [i64; 7] = [5, 10, 15, 20, 30, 45, 60];
const WIDEST_TITLE: usize = 40;

#[derive(Clone, Copy, Debug)]
pub enum Action {
    Begin,
    Pick(Pick),
    TickAll(bool),
    Count(usize),
    Limit(Option<SignedDuration>),
}

pub struct QuizSetup {
    syllabus: Arc<Syllabus>,
    /// Those that have exercises.
    lessons: Vec<Arc<Lesson>>,
    list: PickList,
    terms: Terms,
}

impl QuizSetup {
    /// The lessons that have been studied are ticked or, for someone new, all of them.
    pub fn new(syllabus: Arc<Syllabus>, terms: Terms, progress: &Progress) -> Self {
        let lessons: Vec<_> =
            syllabus.lessons.iter().filter(|lesson| lesson.exercises().next().is_some()).cloned().collect();
        let is_studied = |at: &usize| progress.has_studied(&lessons[*at]);
        let is_new = !(0..lessons.len()).any(|at| is_studied(&at));
        let ticked = (0..lessons.len()).filter(|at| is_new || is_studied(at));
        Self { list: PickList::many(lessons.iter().map(|_| Line::new()), ticked), syllabus, lessons, terms }
    }
}

impl Screen for QuizSetup {
    type Action = Action;

    fn header(&self, _: &Context) -> Header {
        Header::new("Quiz")
    }

    fn keys(&self, _: &Context) -> Keys<Action> {
        let Terms { count, limit, .. } = self.terms;
        let fewer = COUNTS.into_iter().rfind(|&other| other < count).unwrap_or(count);
        let more = COUNTS.into_iter().find(|&other| other > count).unwrap_or(count);
        let longer = MINUTES.map(SignedDuration::from_mins).into_iter().find(|&other| Some(other) > limit);
        let has_all = self.list.chosen().len() == self.lessons.len();
        Keys::new()
            .key(Key::ENTER, Action::Begin, "begin")
            .and(self.list.keys(Action::Pick))
            .key('a', Action::TickAll(!has_all), if has_all { "tick none" } else { "tick all" })
            .group([(Key::LEFT, Action::Count(fewer)), (Key::RIGHT, Action::Count(more))], "fewer or more questions")
            .help_only()
            .key('c', Action::Limit(longer), "change the clock")
            .help_only()
    }

    fn act(&mut self, action: Action, cx: &mut Context) -> Flow {
        match action {
            Action::Begin => {
                let lessons: Vec<_> = self.list.chosen().into_iter().map(|at| self.lessons[at].clone()).collect();
                let is_unticked = lessons.is_empty() && !self.lessons.is_empty();
                if let Some(quiz) = QuizScreen::new(Arc::new(Syllabus::of(lessons)), self.terms, cx) {
                    return Flow::replace(quiz);
                }
                let why =
                    if is_unticked { "Tick a lesson first, with space." } else { "There are no exercises to set." };
                cx.notify(Role::Warn.line(why));
            }
            Action::Pick(pick) => self.list.apply(pick),
            Action::TickAll(all) => {
                let cursor = self.list.cursor();
                self.list = PickList::many(&self.list.items, (0..self.lessons.len()).filter(|_| all));
                self.list.apply(Pick::At(cursor));
            }
            Action::Count(count) => self.terms.count = count,
            Action::Limit(limit) => self.terms.limit = limit,
        }
        Flow::Stay
    }

    fn draw(&mut self, frame: &mut Frame, area: Rect, cx: &Context) {
        let (width, charset) = (usize::from(area.width), cx.theme.charset);
        let widest = self.lessons.iter().map(|lesson| Line::from(lesson.title.as_str()).spelt(charset).width()).max();
        let row = |lesson: &Arc<Lesson>| {
            let share = self.syllabus.standing(lesson, cx.store.progress(), cx.now()).mastery;
            let title = Line::from(lesson.title.as_str()).padded(widest.unwrap_or(0).min(WIDEST_TITLE) + 3, charset);
            title
                .then(share.map(|share| labelled_mastery(share, charset)).unwrap_or_default())
                .clip(width.saturating_sub(6), charset)
        };
        self.list.items = self.lessons.iter().map(row).collect();
        let opening = [
            Role::Heading.line("Which lessons?"),
            Role::Muted.line("No hints, and no marks until you hand it in. You can change any answer."),
        ];
        let clock = self.terms.limit.map_or("No clock".into(), |limit| format!("{} on the clock", clock_face(limit)));
        let setting =
            |value: String, keys: &str| Line::spaces(2).then(Role::Strong.line(value).padded(22, charset)).accent(keys);
        let terms = [
            setting(counted(self.terms.count, "question"), charset.pick("←/→", "left/right")).muted(" fewer or more"),
            setting(clock, "c").muted(" change"),
        ];
        let heights = [Length(2), Max(self.lessons.len().min(1000) as u16), Length(2)];
        let [top, middle, bottom] = Layout::vertical(heights).spacing(1).areas(area);
        cx.theme.draw(frame, top, &opening.map(|line| line.clip(width, charset)));
        self.list.draw(frame, middle, cx.theme);
        cx.theme.draw(frame, bottom, &terms);
    }
}
