//! A quiz's result, by skill. Each miss leads to its working, and from there to a fresh question like it.

use std::sync::Arc;

use jiff::SignedDuration;
use ratatui::Frame;
use ratatui::layout::{Constraint::Fill, Constraint::Length, Layout, Rect};

use super::clock_face;
use crate::engine::{Form, Value};
use crate::grade::Verdict;
use crate::study::{Marked, Sitting, Syllabus};
use crate::tui::review::Drill;
use crate::tui::work::{Reading, gist, key_line};
use crate::tui::{Context, Flow, Header, Key, Keys, Pane, Pick, PickList, Screen};
use crate::view::standing::meter;
use crate::view::working::{mark_lines, verdict_glyph};
use crate::view::{Charset, Line, Role, prose};

/// The rows kept under the list for the question that is selected.
const DETAIL: u16 = 6;
const NARROWEST_SLIP: usize = 12;
const WIDEST: u16 = 100;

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
    /// It keeps the cursor. A row may take several lines, so `pane` draws them.
    list: PickList,
    pane: Pane,
    has_opened: bool,
    seed: u64,
    time: SignedDuration,
}

/// The marks that some rows earned, in halves, and how many rows they are.
fn score<'a>(rows: impl IntoIterator<Item = &'a Row>) -> (usize, usize) {
    rows.into_iter().fold((0, 0), |(halves, count), row| (halves + row.marked.half_marks(), count + 1))
}

/// `7 / 10`, or `7.5 / 10`.
fn score_text((halves, count): (usize, usize), slash: &str) -> String {
    format!("{}{slash}{count}", halves as f64 / 2.0)
}

/// The first `most` lines, with an ellipsis if there were more.
fn cut(mut lines: Vec<Line>, most: usize, width: usize, charset: Charset) -> Vec<Line> {
    if let (Some(last), true) = (most.checked_sub(1), lines.len() > most) {
        lines[last] = lines[last].clone().muted(" …").clip(width, charset);
    }
    lines.truncate(most);
    lines
}

impl Row {
    fn skill(&self) -> &str {
        &self.marked.variant.item.skill
    }

    fn said(&self) -> Line {
        let given = if self.marked.mark.is_some() { self.given.clone().tinted(Role::Maths) } else { "nothing".into() };
        Role::Muted.line("You said:   ").then(given)
    }

    /// For a select-all question that was missed, each option that was got wrong. Two long lists would hide them.
    fn wrong_ticks(&self) -> Option<Vec<Line>> {
        let key = self.marked.variant.item.question.solution.answer();
        let given = self.marked.mark.as_ref().filter(|_| self.marked.is_missed())?.value.as_ref()?;
        let (Form::Selection { options, many: true }, Value::Selection(right), Value::Selection(ticked)) =
            (&key.form, &key.value, given)
        else {
            return None;
        };
        let wrong = options.iter().enumerate().filter(|(index, _)| right.contains(index) != ticked.contains(index));
        let lines = wrong.map(|(index, option)| {
            let label = if ticked.contains(&index) { "Wrongly ticked" } else { "Left out" };
            Role::Muted.line(format_args!("{label}: {}  ", index + 1)).then(prose(&option.text))
        });
        Some(lines.collect())
    }

    fn feedback(&self, width: usize, charset: Charset) -> Vec<Line> {
        self.marked.mark.iter().flat_map(|mark| mark_lines(mark, width, charset)).collect()
    }

    /// Its glyph and number, and what went wrong in a few words.
    fn outcome(&self) -> (Line, Line) {
        let (verdict, why) = match &self.marked.mark {
            None => (Verdict::Wrong, "no answer"),
            Some(mark) if mark.verdict == Verdict::Unreadable => (mark.verdict, "could not be read"),
            Some(mark) => {
                let otherwise = if self.marked.half_marks() == 1 { "half marks" } else { "" };
                (mark.verdict, mark.slips.first().map_or(otherwise, |slip| slip.title()))
            }
        };
        (verdict_glyph(verdict).muted(format_args!(" Q{:<2} ", self.number)), Role::Muted.line(why))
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
        let list = PickList::one(rows.iter().map(|_| Line::new()));
        Self { syllabus, list, pane: Pane::default(), rows, has_opened: false, seed, time }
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
        Role::Heading.line(score_text((halves, count), " / ")).plain("   ").then(bar).plain("   ").plain(words)
    }

    /// The lines of each row.
    fn lines(&self, width: usize, charset: Charset) -> Vec<Vec<Line>> {
        let title = |row: &Row| Line::from(self.syllabus.title(row.skill())).spelt(charset);
        let widest = self.rows.iter().map(|row| title(row).width()).max().unwrap_or(0).min(width * 2 / 5);
        let mut lines = Vec::new();
        for group in self.rows.chunk_by(|a, b| a.skill() == b.skill()) {
            let heading =
                title(&group[0]).padded(widest, charset).plain(format_args!(" {:>5}  ", score_text(score(group), "/")));
            for (index, row) in group.iter().enumerate() {
                let lead = if index == 0 { heading.clone() } else { Line::spaces(heading.width()) };
                let cursor = Role::Heading.line(if lines.len() == self.list.cursor() { "▸ " } else { "  " });
                let (verdict, why) = row.outcome();
                let lead = cursor.then(lead).then(verdict).spelt(charset);
                let indent = lead.width();
                let mut why = why.wrap(width.saturating_sub(indent).max(NARROWEST_SLIP), charset).into_iter();
                let first = lead.then(why.next().unwrap_or_default());
                let all = [first].into_iter().chain(why.map(|rest| Line::spaces(indent).then(rest)));
                lines.push(all.map(|line| line.clip(width, charset)).collect());
            }
        }
        lines
    }

    /// As much as fits of the selected question. Its working has the whole of it.
    fn detail(&self, area: Rect, charset: Charset) -> Vec<Line> {
        let (row, width, height) = (self.selected(), usize::from(area.width), usize::from(area.height));
        let item = &row.marked.variant.item;
        let key = row.marked.is_missed().then(|| Role::Muted.line("The answer: ").then(key_line(item)));
        let answers = row.wrong_ticks().unwrap_or_else(|| [row.said()].into_iter().chain(key).collect());
        let answers = answers.into_iter().map(|line| line.clip(width, charset));
        let verdict: Vec<_> = answers.chain(row.feedback(width, charset)).collect();
        let question =
            cut(gist(item).wrap(width, charset), height.saturating_sub(verdict.len()).max(1), width, charset);
        cut([question, verdict].concat(), height, width, charset)
    }

    fn open(&mut self) -> Flow {
        self.has_opened = true;
        let (row, syllabus) = (self.selected().clone(), self.syllabus.clone());
        let variant = row.marked.variant.clone();
        let working = Reading::marked(&variant.text, &variant.item, move |width, charset| {
            let said = row.wrong_ticks().unwrap_or_else(|| vec![row.said()]);
            said.iter().flat_map(|line| line.wrap(width, charset)).chain(row.feedback(width, charset)).collect()
        });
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
        let rows = self.lines(area.width.into(), charset);
        let (above, lines) = (rows[..self.list.cursor()].concat().len(), rows.concat());
        self.pane.reveal(above..above + rows[self.list.cursor()].len());
        let heights = [Length(1), Length(room.min(lines.len() as u16)), Fill(1)];
        let [top, middle, bottom] = Layout::vertical(heights).spacing(1).areas(area);
        cx.theme.draw(frame, top, &[self.opening(charset).clip(area.width.into(), charset)]);
        self.pane.draw(frame, middle, &lines, cx.theme);
        let rule = Rect { y: middle.bottom(), height: bottom.y.saturating_sub(middle.bottom()), ..area };
        cx.theme.draw(frame, rule, &[Role::Muted.line("┈".repeat(area.width.into()))]);
        cx.theme.draw(frame, bottom, &self.detail(bottom, charset));
    }

    /// Back from one miss, the next is ready.
    fn shown(&mut self, _: &mut Context) {
        let next = (self.list.cursor() + 1..self.rows.len()).find(|&at| self.rows[at].marked.is_missed());
        if let Some(next) = next.filter(|_| self.has_opened) {
            self.list.apply(Pick::At(next));
        }
    }
}
