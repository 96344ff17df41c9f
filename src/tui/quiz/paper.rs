//! Sitting a quiz: a question at a time, with no hints or marks.

use std::sync::Arc;
use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use ratatui::Frame;
use ratatui::layout::Rect;

use super::captions::{clock_face, quiz_name};
use super::overview::{Choice, Overview};
use super::results::Results;
use crate::lesson::Lesson;
use crate::maths::counted;
use crate::study::{Answer, Marked, Quiz, SavedQuiz, Syllabus, Terms, Variant, numbers};
use crate::tui::work::{AnswerBox, Content, Stage, statement_lines};
use crate::tui::{Context, Flow, Header, Key, Keys, Pick, Screen, Scroll, TextField};
use crate::view::standing::dots;
use crate::view::{Line, Role};

const TICK: Duration = Duration::from_millis(250);
/// How often a running clock is saved.
const CLOCK_SAVES: SignedDuration = SignedDuration::from_secs(5);

#[derive(Clone, Copy, Debug)]
pub enum Action {
    /// Keeps the answer and goes on.
    Enter,
    /// One past the last question is the overview.
    Turn(usize),
    Pick(Pick),
    Scroll(Scroll),
    AskToLeave,
    Choose(Choice),
}

pub struct QuizScreen {
    course: Arc<Syllabus>,
    quiz: Quiz,
    boxes: Vec<AnswerBox>,
    stage: Stage,
    /// While there is one, it covers the question.
    overview: Option<Overview>,
    /// When it was last saved. Nothing is, until something is answered or a page is turned.
    saved: Option<Timestamp>,
    /// Something has been typed since.
    is_edited: bool,
    collector: Option<Collector>,
}

/// Takes the quiz as it is handed in, and says what became of it.
type Collector = Box<dyn FnOnce(&Quiz) -> Line>;

/// A saved quiz: its result if it was handed in, and otherwise the question that was open.
pub fn open_quiz(saved: &SavedQuiz, course: &Arc<Syllabus>, cx: &mut Context) -> Flow {
    if !saved.is_from(course) {
        cx.notify(Role::Warn.line("That quiz is on lessons that are not here. Open it with the command that set it."));
        return Flow::Stay;
    }
    if saved.half_marks.is_none() {
        return QuizScreen::resume(saved, course.clone(), cx).map_or(Flow::Stay, Flow::push);
    }
    let quiz = Quiz::resume(saved, course, cx.now());
    if let Some(changed) = changes(saved, quiz.as_ref()) {
        cx.notify(changed);
    }
    quiz.map_or(Flow::Stay, |quiz| Flow::push(Results::new(course.clone(), &quiz, &quiz.mark(), cx.now())))
}

fn changes(saved: &SavedQuiz, quiz: Option<&Quiz>) -> Option<Line> {
    let lost = saved.questions.len() - quiz.map_or(0, |quiz| quiz.paper.len());
    let words = format!("The lessons have changed since, so {} cannot be shown.", counted(lost, "question"));
    (lost > 0).then(|| Role::Warn.line(words))
}

impl QuizScreen {
    /// `None` if the lessons have no exercise to set.
    pub fn new(course: Arc<Syllabus>, terms: Terms, cx: &mut Context) -> Option<Self> {
        Some(Self::begin(Quiz::set(&course.lessons, terms, cx.now())?, course, cx))
    }

    pub fn test_out(lesson: &Arc<Lesson>, course: Arc<Syllabus>, cx: &mut Context) -> Option<Self> {
        let quiz = Quiz::test_out(lesson, cx.next_seed(), cx.now())?;
        cx.notify(Role::Muted.line("One question on each skill. A right answer ticks off its exercises."));
        Some(Self::of(quiz, course))
    }

    /// `None` if none of its questions can be set any more.
    pub fn resume(saved: &SavedQuiz, course: Arc<Syllabus>, cx: &mut Context) -> Option<Self> {
        let quiz = Quiz::resume(saved, &course, cx.now());
        let carrying_on = || Role::Muted.line("Carrying on with the quiz that you left. To drop it, press esc.");
        cx.notify(changes(saved, quiz.as_ref()).unwrap_or_else(carrying_on));
        if quiz.is_none() {
            cx.save(|store| store.discard_quiz(saved));
        }
        Some(Self { saved: Some(cx.now()), ..Self::of(quiz?, course) })
    }

    pub(super) fn begin(quiz: Quiz, course: Arc<Syllabus>, cx: &mut Context) -> Self {
        let count = quiz.paper.iter().filter(|variant| !variant.continues()).count();
        if count < quiz.terms.count {
            let set = counted(count, "different question");
            cx.notify(Role::Warn.line(format_args!("The quiz is shorter than you asked: there are only {set}.")));
        }
        Self::of(quiz, course)
    }

    fn of(quiz: Quiz, course: Arc<Syllabus>) -> Self {
        let filled = |(variant, given): (&Variant, &Answer)| {
            let mut answer = AnswerBox::new(&variant.item, variant.item.question.solution.answer());
            answer.restore(given.text());
            answer
        };
        let (boxes, stage) = (quiz.paper.iter().zip(quiz.answers()).map(filled).collect(), Stage::default());
        let mut screen =
            Self { course, quiz, boxes, stage, overview: None, saved: None, is_edited: false, collector: None };
        screen.turn(screen.quiz.at);
        screen
    }

    pub fn collected_by(self, collector: impl FnOnce(&Quiz) -> Line + 'static) -> Self {
        Self { collector: Some(Box::new(collector)), ..self }
    }

    fn turn(&mut self, to: usize) {
        if to >= self.boxes.len() {
            self.overview = Some(Overview::before_handing_in(&self.quiz));
            return;
        }
        (self.quiz.at, self.stage, self.overview) = (to, Stage::default(), None);
        self.quiz.write(to, &self.boxes[to].text());
    }

    fn save(&mut self, cx: &mut Context) {
        let quiz = self.quiz.saved(cx.now());
        cx.save(|store| store.keep_quiz(&quiz));
        (self.saved, self.is_edited) = (Some(cx.now()), false);
    }

    fn keep(&mut self) {
        self.quiz.write(self.quiz.at, &self.boxes[self.quiz.at].text());
        self.is_edited = true;
    }

    fn enter(&mut self, cx: &mut Context) {
        self.keep();
        if let Answer::Unreadable(_) = self.quiz.answers()[self.quiz.at] {
            cx.notify(Role::Warn.line("That cannot be read. Mend it, or press pgdn to come back to it later."));
            self.boxes[self.quiz.at].field().into_iter().for_each(TextField::spend);
            return;
        }
        // Someone who has come back to one question need not walk through the rest.
        let is_open = |at: &usize| !matches!(self.quiz.answers()[*at], Answer::Given(_));
        // After an answer it goes round to any that were skipped. After a blank it does not, or there would be no end.
        let skipped = 0..if is_open(&self.quiz.at) { 0 } else { self.quiz.at };
        let skipped = skipped.filter(|at| self.quiz.answers()[*at].text().is_empty());
        self.turn((self.quiz.at + 1..self.boxes.len()).chain(skipped).find(is_open).unwrap_or(self.boxes.len()));
    }

    /// Every attempt is saved before the result is shown.
    fn hand_in(&mut self, cx: &mut Context) -> Flow {
        let (marked, now) = (self.quiz.mark(), cx.now());
        if self.quiz.is_out_of_time(now) {
            cx.notify(Role::Warn.line("Time is up. What you had typed was handed in."));
        }
        if let Some(collect) = self.collector.take() {
            cx.notify(collect(&self.quiz));
        }
        let mut saved = self.quiz.saved(now);
        saved.half_marks = Some(marked.iter().map(Marked::half_marks).sum());
        cx.save(|store| store.hand_in(&saved, &marked, &self.quiz.excused(&marked)));
        (self.saved, self.is_edited) = (None, false);
        Flow::replace(Results::new(self.course.clone(), &self.quiz, &marked, now))
    }

    fn discard(&mut self, cx: &mut Context) -> Flow {
        let quiz = self.quiz.saved(cx.now());
        if self.saved.take().is_some() {
            cx.save(|store| store.discard_quiz(&quiz));
        }
        self.is_edited = false;
        Flow::Back
    }

    fn dot(&self, at: usize) -> Line {
        match &self.quiz.answers()[at] {
            Answer::Given(_) => Role::Muted.line("●"),
            Answer::Unreadable(_) => Role::Warn.line("?"),
            Answer::Unseen | Answer::Blank => Role::Muted.line("○"),
        }
    }
}

impl Screen for QuizScreen {
    type Action = Action;

    fn header(&self, cx: &Context) -> Header {
        let (count, current) = (self.boxes.len(), self.overview.is_none().then_some(self.quiz.at));
        // The clock comes first, so that a narrow screen cuts it last.
        let clock = self.quiz.time_left(cx.now()).map(|left| {
            if left.as_secs() < 60 { Role::Bad } else { Role::Strong }.line(format_args!("{}  ", clock_face(left)))
        });
        let place = current.map(|at| format!("  {} of {count}", at + 1)).unwrap_or_default();
        let dots = dots(count, current, cx.theme.charset, |at| self.dot(at));
        Header::new(quiz_name(self.quiz.is_test_out)).status(clock.unwrap_or_default().then(dots).muted(place))
    }

    fn keys(&self, _: &Context) -> Keys<Action> {
        if let Some(overview) = &self.overview {
            return overview.keys(self.quiz.at, Action::Choose, Action::Pick);
        }
        let turns = [
            (Key::PAGE_UP, Action::Turn(self.quiz.at.saturating_sub(1))),
            (Key::PAGE_DOWN, Action::Turn(self.quiz.at + 1)),
        ];
        let scroll = [(Key::UP.shift(), Action::Scroll(Scroll::Up)), (Key::DOWN.shift(), Action::Scroll(Scroll::Down))];
        Keys::new()
            .key(Key::ENTER, Action::Enter, if self.boxes[self.quiz.at].says_none() { "answer none" } else { "answer" })
            .explained("keep this answer, and go to the next question that has none")
            .and(self.boxes[self.quiz.at].keys(Action::Pick))
            .when(self.stage.pane.overflows(), |keys| keys.group(scroll, "scroll"))
            .group(turns, "question")
            .or(Key::BACK_TAB)
            .or(Key::TAB)
            .key(Key::ESC, Action::AskToLeave, "stop")
    }

    fn act(&mut self, action: Action, cx: &mut Context) -> Flow {
        if self.quiz.is_out_of_time(cx.now()) {
            return self.hand_in(cx);
        }
        match (action, &mut self.overview) {
            (Action::Enter, _) => self.enter(cx),
            (Action::Turn(to) | Action::Choose(Choice::Question(to)), _) => self.turn(to),
            (Action::Pick(pick), Some(overview)) => overview.pick(pick),
            (Action::Pick(pick), None) => {
                self.boxes[self.quiz.at].pick(pick);
                self.keep();
            }
            (Action::Scroll(scroll), _) => self.stage.pane.scroll(scroll),
            (Action::AskToLeave, _) => self.overview = Some(Overview::before_leaving(self.quiz.at)),
            (Action::Choose(Choice::HandIn), _) => return self.hand_in(cx),
            (Action::Choose(Choice::Leave), _) => return Flow::Back,
            (Action::Choose(Choice::Discard), _) => return self.discard(cx),
        }
        if self.is_edited || matches!(action, Action::Turn(_)) {
            self.save(cx);
        }
        Flow::Stay
    }

    fn draw(&mut self, frame: &mut Frame, area: Rect, cx: &Context) {
        if let Some(overview) = &mut self.overview {
            return overview.draw(frame, area, &self.quiz, &self.boxes, cx.theme);
        }
        let is_unreadable = matches!(self.quiz.answers()[self.quiz.at], Answer::Unreadable(_));
        let heading = Role::Heading.line(format_args!("Question {}", numbers(&self.quiz.paper)[self.quiz.at]));
        let heading = heading.warn(if is_unreadable { "   ? not readable yet" } else { "" });
        let (variant, answer, charset) =
            (&self.quiz.paper[self.quiz.at], &mut self.boxes[self.quiz.at], cx.theme.charset);
        let prose = |width| {
            [vec![heading.clip(width, charset)], statement_lines(&variant.text, &variant.item, true, width, charset)]
                .concat()
        };
        // Only the author's own picture: even the bare curve of f would show where its minima are.
        let content = Content {
            input_height: &|width| answer.height(width, charset),
            input_is_list: !answer.is_typed(),
            ..Content::new(&prose, variant.figure.as_ref())
        };
        let input = self.stage.draw(frame, area, &content, cx.theme);
        answer.draw(frame, input, cx.theme);
    }

    fn field(&mut self) -> Option<&mut TextField> {
        self.boxes[self.quiz.at].field().filter(|_| self.overview.is_none())
    }

    fn edited(&mut self, _: &mut Context) {
        self.keep();
    }

    fn closed(&mut self, cx: &mut Context) {
        if self.is_edited || self.saved.is_some() {
            self.save(cx);
        }
    }

    /// What is being typed is saved at the next tick, so that no key waits for the disk.
    fn tick_interval(&self) -> Option<Duration> {
        (self.is_edited || self.quiz.terms.limit.is_some()).then_some(TICK)
    }

    fn tick(&mut self, cx: &mut Context) -> Flow {
        if self.quiz.is_out_of_time(cx.now()) {
            return self.hand_in(cx);
        }
        if self.is_edited || self.saved.is_some_and(|saved| cx.now().duration_since(saved) >= CLOCK_SAVES) {
            self.save(cx);
        }
        Flow::Stay
    }
}
