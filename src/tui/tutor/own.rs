//! The learner's own problem, as an exercise.

use ratatui::Frame;
use ratatui::layout::Rect;

use crate::engine::{Problem, ProblemError, ProblemResult};
use crate::grade::Question;
use crate::lesson::Item;
use crate::study::{Cells, Fade, Origin, Place, Source, Try};
use crate::tui::work::{Reading, Work, Worksheet};
use crate::tui::{Context, Flow, Header, Key, Keys, Screen, TextField};
use crate::view::Role;

/// The most rows that can be copied from paper.
const ROWS: usize = 60;

#[derive(Clone, Copy, Debug)]
pub enum Action {
    Work(Work),
    Solve,
    Done,
}

pub struct OwnProblem(Worksheet);

pub fn own_item(problem: Problem) -> ProblemResult<Item> {
    let (skill, mut question) = (problem.skill(), Question::own(problem, ROWS)?);
    // Each move is watched on its own, so that one which is stopped can be taken back.
    question.problem = question.problem.unwatched();
    if let Some(caveat) = question.solution.caveat.filter(|_| !question.solution.answer().value.is_word()) {
        let help = format!("{}, or use downhill solve to see what was found", caveat.remedy());
        return Err(ProblemError::new("f", format!("{caveat}, so an answer cannot be marked")).help(help));
    }
    Ok(Item { skill, ..Item::of(question) })
}

impl OwnProblem {
    pub fn new(problem: Problem) -> ProblemResult<Self> {
        let item = own_item(problem)?;
        let record = Try::new(Place::new("", &item.skill), &item.skill, Source::Lesson);
        Ok(Self(Worksheet::new(String::new(), item, None, Fade::Guided, Some(record))))
    }

    /// Saves it to come back to. If the same problem was left half done, it is as it was left.
    pub fn kept_as(self, origin: Origin, cx: &mut Context) -> Self {
        let Self(mut sheet) = self;
        sheet.record = sheet.record.map(|record| record.of(origin));
        if sheet.record.as_ref().and_then(|record| cx.store.draft_of(record)).is_some_and(|saved| !saved.is_finished) {
            sheet = sheet.resumed(&cx.store);
        }
        sheet.record.iter().for_each(|record| cx.save(|store| store.keep(record)));
        Self(sheet)
    }

    pub fn reopen(origin: &Origin, cx: &mut Context) -> Flow {
        let why = match origin.typed().map(|(kind, fields)| cx.pose(kind, &fields).and_then(Self::new)) {
            Some(Ok(own)) => return Flow::push(own.kept_as(origin.clone(), cx)),
            Some(Err(error)) => error.message,
            None => "its kind is unknown".into(),
        };
        cx.notify(Role::Warn.line(format_args!("That problem was not opened: {why}.")));
        Flow::Stay
    }
}

impl Screen for OwnProblem {
    type Action = Action;

    fn header(&self, _: &Context) -> Header {
        Header::new("My problem")
    }

    fn keys(&self, _: &Context) -> Keys<Action> {
        let (exercise, own) = (self.0.exercise(), self.0.keys(Action::Work));
        if exercise.is_finished() {
            return Keys::new().key(Key::ENTER, Action::Done, "done").and(own);
        }
        let switch = |cells| Action::Work(Work::Switch(cells));
        let steps = switch(Cells::Faded(Fade::Guided));
        let own = match exercise.cells() {
            Cells::Faded(Fade::Guided) if exercise.has_rows() => own
                .key(Key::ctrl('r'), switch(Cells::Rows), "my rows")
                .explained("type only the points you worked on paper"),
            Cells::Faded(Fade::Guided) | Cells::Rows => {
                own.key(Key::ctrl('r'), switch(Cells::Faded(Fade::Answer)), "answer only")
            }
            Cells::Faded(_) => own.key(Key::ctrl('r'), steps, "every step"),
        };
        own.key(Key::ctrl('s'), Action::Solve, "solution")
            .explained("see the whole solution; this go is then not recorded")
    }

    fn act(&mut self, action: Action, cx: &mut Context) -> Flow {
        match action {
            Action::Work(work) => self.0.act(work, cx),
            Action::Solve => {
                // Coming back to it later must not pass for unaided work.
                if let Some(mut record) = self.0.record.take() {
                    record.take_help();
                    cx.save(|store| store.keep(&record));
                }
                Flow::push(Reading::working(self.0.item()))
            }
            Action::Done => Flow::Back,
        }
    }

    fn draw(&mut self, frame: &mut Frame, area: Rect, cx: &Context) {
        self.0.draw(frame, area, cx);
    }

    fn field(&mut self) -> Option<&mut TextField> {
        self.0.field()
    }
}
