//! A quiz's result, by skill. Each miss leads to its working, and from there to a fresh question like it.

use std::sync::Arc;

use jiff::SignedDuration;
use ratatui::Frame;
use ratatui::layout::{Constraint::Fill, Constraint::Length, Layout, Rect};

use super::clock_face;
use crate::grade::Verdict;
use crate::study::{Marked, Sitting, Syllabus};
use crate::tui::review::Drill;
use crate::tui::work::{Reading, gist, key_line};
use crate::tui::{Context, Flow, Header, Key, Keys, Pick, PickList, Screen};
use crate::view::standing::meter;
use crate::view::working::{mark_lines, verdict_glyph};
use crate::view::{Charset, Line, Role};

/// The rows kept under the list for the question that is selected.
const DETAIL: u16 = 6;
const WIDEST: u16 = 100;
const WIDEST_TITLE: usize = 34;

#[derive(Clone, Copy, Debug)]
pub enum Action {
    Open,
    Move(Pick),
}

#[derive(Clone)]
struct Row {
    number: usize,
    marked: Marked,
    /// The answer as the learner saw it.
    given: Line,
}

pub(super) struct Results {
    syllabus: Arc<Syllabus>,
    /// Those of a skill are together, and the weakest skill is first.
    rows: Vec<Row>,
    list: PickList,
    seed: u64,
    time: SignedDuration,
}

/// The marks that some rows earned, in halves, and how many rows they are.
fn score<'a>(rows: impl IntoIterator<Item = &'a Row>) -> (usize, usize) {
    rows.into_iter().fold((0, 0), |(halves, count), row| (halves + row.marked.half_marks(), count + 1))
}

/// `7 / 10`, or `7.5 / 10`.
fn score_text((halves, count): (usize, usize)) -> String {
    format!("{} / {count}", halves as f64 / 2.0)
}

impl Row {
    fn skill(&self) -> &str {
        &self.marked.variant.item.skill
    }

    /// What was answered, and what was said of it.
    fn verdict(&self, width: usize, charset: Charset) -> Vec<Line> {
        let Some(mark) = &self.marked.mark else { return vec![Role::Muted.line("You gave no answer.")] };
        let given = self.given.clone().tinted(Role::Maths).hang(Role::Muted.line("You said:   "), width, charset);
        [given, mark_lines(mark, width, charset)].concat()
    }
}

impl Results {
    pub fn new(
        syllabus: Arc<Syllabus>,
        answers: impl Iterator<Item = (Marked, Line)>,
        seed: u64,
        time: SignedDuration,
    ) -> Self {
        let paper: Vec<_> = answers.zip(1..).map(|((marked, given), number)| Row { number, marked, given }).collect();
        let mut rows = paper.clone();
        rows.sort_by_cached_key(|row| {
            let of_skill = || paper.iter().filter(|other| other.skill() == row.skill());
            let (halves, count) = score(of_skill());
            (1000 * halves / count, of_skill().map(|first| first.number).min(), row.marked.half_marks())
        });
        Self { syllabus, list: PickList::one(rows.iter().map(|_| Line::new())), rows, seed, time }
    }

    fn selected(&self) -> &Row {
        &self.rows[self.list.cursor()]
    }

    fn opening(&self, charset: Charset) -> Line {
        let (halves, count) = score(&self.rows);
        let words = match self.rows.iter().filter(|row| row.marked.is_missed()).count() {
            0 => "Full marks.".into(),
            missed => format!("{missed} to go over, weakest skill first."),
        };
        let bar = meter(halves as f64 / (2 * count) as f64, 20, charset);
        Role::Heading.line(score_text((halves, count))).plain("   ").then(bar).plain("   ").plain(words)
    }

    fn lines(&self, width: usize, charset: Charset) -> Vec<Line> {
        let mut lines = Vec::new();
        for group in self.rows.chunk_by(|a, b| a.skill() == b.skill()) {
            let title = Line::from(self.syllabus.title(group[0].skill())).padded(WIDEST_TITLE.min(width / 2), charset);
            let heading = title.muted(format_args!(" {:>7}  ", score_text(score(group))));
            for (index, row) in group.iter().enumerate() {
                let lead = if index == 0 { heading.clone() } else { Line::spaces(heading.width()) };
                let glyph = verdict_glyph(row.marked.mark.as_ref().map_or(Verdict::Wrong, |mark| mark.verdict));
                let question = Line::from(format!(" Q{:<2} ", row.number)).then(gist(&row.marked.variant.item));
                lines.push(lead.then(glyph).then(question.tinted(Role::Muted)).clip(width, charset));
            }
        }
        lines
    }

    fn detail(&self, area: Rect, charset: Charset) -> Vec<Line> {
        let (row, width) = (self.selected(), usize::from(area.width));
        let mut verdict = row.verdict(width, charset);
        if row.marked.is_missed() {
            verdict.insert(
                1.min(verdict.len()),
                Role::Muted.line("The answer: ").then(key_line(&row.marked.variant.item)).clip(width, charset),
            );
        }
        let question = gist(&row.marked.variant.item);
        let whole = question.wrap(width, charset);
        let fits = whole.len() + verdict.len() <= area.height.into();
        [if fits { whole } else { vec![question.clip(width, charset)] }, verdict].concat()
    }

    fn open(&self) -> Flow {
        let (row, syllabus) = (self.selected().clone(), self.syllabus.clone());
        let variant = row.marked.variant.clone();
        let working = Reading::marked(&variant.text, &variant.item, move |width, charset| row.verdict(width, charset));
        Flow::push(working.leading_to("try one like it", move |cx| {
            let sitting = Sitting::new(syllabus.topic(&variant.item.skill), cx.store.progress(), cx.now());
            Flow::replace(Drill::new("Practice", sitting.after(variant.clone()), cx))
        }))
    }
}

impl Screen for Results {
    type Action = Action;

    fn header(&self, _: &Context) -> Header {
        let status = Role::Muted.line(format_args!("took {}   seed {}", clock_face(self.time), self.seed));
        Header::new("Quiz").crumb("Result").status(status)
    }

    fn keys(&self, _: &Context) -> Keys<Action> {
        Keys::new().key(Key::ENTER, Action::Open, "see the working").and(self.list.keys(Action::Move))
    }

    fn act(&mut self, action: Action, _: &mut Context) -> Flow {
        match action {
            Action::Open => return self.open(),
            Action::Move(pick) => self.list.apply(pick),
        }
        Flow::Stay
    }

    fn draw(&mut self, frame: &mut Frame, area: Rect, cx: &Context) {
        let (area, charset) = (Rect { width: area.width.min(WIDEST), ..area }, cx.theme.charset);
        let room = area.height.saturating_sub(DETAIL + 3).max(area.height / 2);
        let heights = [Length(1), Length(room.min(self.rows.len() as u16)), Fill(1)];
        let [top, middle, bottom] = Layout::vertical(heights).spacing(1).areas(area);
        self.list.items = self.lines(usize::from(area.width).saturating_sub(2), charset);
        cx.theme.draw(frame, top, &[self.opening(charset).clip(area.width.into(), charset)]);
        self.list.draw(frame, middle, cx.theme);
        cx.theme.draw(frame, bottom, &self.detail(bottom, charset));
    }
}
