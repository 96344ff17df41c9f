//! Sitting a quiz: a question at a time, with no hints or marks.

use std::sync::Arc;
use std::time::Duration;

use ratatui::Frame;
use ratatui::layout::Rect;

use super::clock_face;
use super::overview::{Choice, Overview};
use super::results::Results;
use crate::maths::counted;
use crate::study::{Answer, Quiz, Syllabus, Terms};
use crate::tui::work::{AnswerBox, Content, Stage, statement_lines};
use crate::tui::{Context, Flow, Header, Key, Keys, Pick, Screen, Scroll, TextField};
use crate::view::standing::dots;
use crate::view::{Line, Role};

const TICK: Duration = Duration::from_millis(250);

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
    syllabus: Arc<Syllabus>,
    quiz: Quiz,
    boxes: Vec<AnswerBox>,
    at: usize,
    stage: Stage,
    /// While there is one, it covers the question.
    overview: Option<Overview>,
}

impl QuizScreen {
    /// `None` if the lessons have no exercise to set.
    pub fn new(syllabus: Arc<Syllabus>, terms: Terms, cx: &mut Context) -> Option<Self> {
        let quiz = Quiz::set(&syllabus.lessons, terms, cx.now())?;
        if quiz.paper.len() < terms.count {
            let set = counted(quiz.paper.len(), "different question");
            cx.notify(Role::Warn.line(format_args!("The quiz is shorter than you asked: there are only {set}.")));
        }
        let items = quiz.paper.iter().map(|variant| &variant.item);
        let boxes = items.map(|item| AnswerBox::new(item, item.question.solution.answer())).collect();
        let mut screen = Self { syllabus, quiz, boxes, at: 0, stage: Stage::default(), overview: None };
        screen.turn(0);
        Some(screen)
    }

    fn turn(&mut self, to: usize) {
        if to >= self.boxes.len() {
            self.overview = Some(Overview::before_handing_in(&self.quiz));
            return;
        }
        (self.at, self.stage, self.overview) = (to, Stage::default(), None);
        // A list's cursor rests on an option before any is chosen, and that is no answer.
        if self.quiz.answers()[to] == Answer::Unseen {
            self.quiz.write(to, "");
        }
    }

    fn keep(&mut self) {
        self.quiz.write(self.at, &self.boxes[self.at].text());
    }

    fn enter(&mut self, cx: &mut Context) {
        self.keep();
        if let Answer::Unreadable(_) = self.quiz.answers()[self.at] {
            cx.notify(Role::Warn.line("That cannot be read. Mend it, or press pgdn to come back to it later."));
            return;
        }
        // Someone who has come back to one question need not walk through the rest.
        let is_open = |at: &usize| !matches!(self.quiz.answers()[*at], Answer::Given(_));
        self.turn((self.at + 1..self.boxes.len()).find(is_open).unwrap_or(self.boxes.len()));
    }

    /// Every attempt is saved before the result is shown.
    fn hand_in(&self, cx: &mut Context) -> Flow {
        let (marked, now) = (self.quiz.mark(), cx.now());
        if self.quiz.is_out_of_time(now) {
            cx.notify(Role::Warn.line("Time is up. What you had typed was handed in."));
        }
        cx.save(|store| marked.iter().try_for_each(|question| question.record(store, now)));
        let answers = marked.into_iter().zip(self.boxes.iter().map(AnswerBox::label));
        Flow::replace(Results::new(self.syllabus.clone(), answers, self.quiz.terms.seed, self.quiz.time_taken(now)))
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
        let (count, current) = (self.boxes.len(), self.overview.is_none().then_some(self.at));
        // The clock comes first, so that a narrow screen cuts it last.
        let clock = self.quiz.time_left(cx.now()).map(|left| {
            if left.as_secs() < 60 { Role::Bad } else { Role::Strong }.line(format_args!("{}  ", clock_face(left)))
        });
        let place = current.map(|at| format!("  {} of {count}", at + 1)).unwrap_or_default();
        let dots = dots(count, current, cx.theme.charset, |at| self.dot(at));
        Header::new("Quiz").status(clock.unwrap_or_default().then(dots).muted(place))
    }

    fn keys(&self, _: &Context) -> Keys<Action> {
        if let Some(overview) = &self.overview {
            return overview.keys(self.at, Action::Choose, Action::Pick);
        }
        let turns =
            [(Key::PAGE_UP, Action::Turn(self.at.saturating_sub(1))), (Key::PAGE_DOWN, Action::Turn(self.at + 1))];
        let scroll = [(Key::UP.shift(), Action::Scroll(Scroll::Up)), (Key::DOWN.shift(), Action::Scroll(Scroll::Down))];
        Keys::new()
            .key(Key::ENTER, Action::Enter, "answer")
            .explained("keep this answer, and go to the next question that has none")
            .and(self.boxes[self.at].keys(Action::Pick))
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
                self.boxes[self.at].pick(pick);
                self.keep();
            }
            (Action::Scroll(scroll), _) => self.stage.pane.scroll(scroll),
            (Action::AskToLeave, _) => self.overview = Some(Overview::before_leaving(self.at)),
            (Action::Choose(Choice::HandIn), _) => return self.hand_in(cx),
            (Action::Choose(Choice::Leave), _) => return Flow::Back,
        }
        Flow::Stay
    }

    fn draw(&mut self, frame: &mut Frame, area: Rect, cx: &Context) {
        if let Some(overview) = &mut self.overview {
            return overview.draw(frame, area, &self.quiz, &self.boxes, cx.theme);
        }
        let is_unreadable = matches!(self.quiz.answers()[self.at], Answer::Unreadable(_));
        let heading = Role::Heading.line(format_args!("Question {}", self.at + 1));
        let heading = heading.warn(if is_unreadable { "   ? not readable yet" } else { "" });
        let (variant, answer, charset) = (&self.quiz.paper[self.at], &mut self.boxes[self.at], cx.theme.charset);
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
        self.boxes[self.at].field().filter(|_| self.overview.is_none())
    }

    fn edited(&mut self, _: &mut Context) {
        self.keep();
    }

    fn tick_interval(&self) -> Option<Duration> {
        self.quiz.terms.limit.map(|_| TICK)
    }

    fn tick(&mut self, cx: &mut Context) -> Flow {
        if self.quiz.is_out_of_time(cx.now()) { self.hand_in(cx) } else { Flow::Stay }
    }
}
