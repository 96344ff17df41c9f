//! What is asked before a quiz ends: whether to hand it in, or whether to leave it.

use ratatui::Frame;
use ratatui::layout::{Constraint::Fill, Constraint::Length, Layout, Rect};

use crate::maths::counted;
use crate::study::{Answer, Quiz, numbers};
use crate::tui::work::{AnswerBox, gist};
use crate::tui::{Key, Keys, Pick, PickList, Theme};
use crate::view::{Charset, Line, Role};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Choice {
    Question(usize),
    HandIn,
    Leave,
    Discard,
}

pub(super) struct Overview {
    choices: Vec<Choice>,
    list: PickList,
}

impl Overview {
    /// Every answer, to be looked over. One that cannot be read is offered first.
    pub fn before_handing_in(quiz: &Quiz) -> Self {
        let mut overview = Self::of((0..quiz.paper.len()).map(Choice::Question).chain([Choice::HandIn]).collect());
        let unreadable = quiz.answers().iter().position(|answer| matches!(answer, Answer::Unreadable(_)));
        overview.pick(Pick::At(unreadable.unwrap_or(usize::MAX)));
        overview
    }

    pub fn before_leaving(question: usize) -> Self {
        Self::of(vec![Choice::Question(question), Choice::Leave, Choice::HandIn, Choice::Discard])
    }

    fn of(choices: Vec<Choice>) -> Self {
        Self { list: PickList::one(choices.iter().map(|_| Line::new())), choices }
    }

    fn is_leaving(&self) -> bool {
        self.choices.contains(&Choice::Leave)
    }

    /// Esc returns to the question that was `last_open`.
    pub fn keys<A: Clone>(&self, last_open: usize, choose: impl Fn(Choice) -> A, pick: impl Fn(Pick) -> A) -> Keys<A> {
        let choice = self.choices[self.list.cursor()];
        let label = match choice {
            Choice::Question(_) if self.is_leaving() => "keep going",
            Choice::Question(_) => "change this answer",
            Choice::HandIn => "hand in",
            Choice::Leave => "leave",
            Choice::Discard => "throw it away",
        };
        let keys = Keys::new().key(Key::ENTER, choose(choice), label).and(self.list.keys(pick));
        keys.key(Key::ESC, choose(Choice::Question(last_open)), "back").or(Key::PAGE_UP).or(Key::BACK_TAB)
    }

    pub fn pick(&mut self, pick: Pick) {
        self.list.apply(pick);
    }

    pub fn draw(&mut self, frame: &mut Frame, area: Rect, quiz: &Quiz, boxes: &[AnswerBox], theme: Theme) {
        let (width, charset) = (usize::from(area.width).min(100), theme.charset);
        let row = |choice: &Choice| match *choice {
            Choice::Question(_) if self.is_leaving() => "Keep going".into(),
            Choice::Question(at) => answer_row(quiz, at, &boxes[at], width.saturating_sub(2), charset),
            Choice::HandIn if self.is_leaving() => "Hand it in now".into(),
            Choice::HandIn => Role::Heading.line("Hand it in"),
            Choice::Leave => Line::from("Leave it for later").muted("  your answers are kept, and any clock stops"),
            Choice::Discard => Line::from("Throw it away").muted("  nothing is marked or kept"),
        };
        self.list.items = self.choices.iter().map(row).collect();
        let heading = if self.is_leaving() { "Stop the quiz?" } else { "Ready to hand in?" };
        let [top, below] = Layout::vertical([Length(2), Fill(1)]).spacing(1).areas(area);
        theme.draw(frame, top, &[Role::Heading.line(heading), tally(quiz.answers()).clip(width, charset)]);
        self.list.draw(frame, below, theme);
    }
}

fn tally(answers: &[Answer]) -> Line {
    let given = answers.iter().filter(|answer| matches!(answer, Answer::Given(_))).count();
    let line = Line::from(format!("{given} of {} answered.", counted(answers.len(), "question")));
    match answers.iter().filter(|answer| matches!(answer, Answer::Unreadable(_))).count() {
        0 => line,
        unreadable => {
            line.warn(format_args!(" {} cannot be read, and would score nothing.", counted(unreadable, "answer")))
        }
    }
}

fn answer_row(quiz: &Quiz, at: usize, given: &AnswerBox, width: usize, charset: Charset) -> Line {
    let answer = match &quiz.answers()[at] {
        Answer::Given(_) => given.label().tinted(Role::Maths),
        Answer::Unreadable(text) => Role::Warn.line(format_args!("? {text}")),
        Answer::Unseen | Answer::Blank => Role::Warn.line("no answer"),
    };
    let question = gist(&quiz.paper[at].item).padded(width * 3 / 5, charset);
    let numbers = numbers(&quiz.paper);
    let widest = numbers.iter().map(String::len).fold(2, usize::max);
    Role::Muted
        .line(format_args!("{:>widest$}  ", numbers[at]))
        .then(question)
        .plain("  ")
        .then(answer)
        .clip(width, charset)
}
