//! An exercise on screen: filled in cell by cell, with marks and hints.

use std::ops::Range;
use std::sync::Arc;

use ratatui::Frame;
use ratatui::layout::Rect;

use super::grid::{Grid, above, append, line_of, tabled};
use super::messages::{closing_lines, inline};
use super::{AnswerBox, Content, Reading, Stage, statement_lines};
use crate::engine::figure::{Figure, Mark as Drawn};
use crate::engine::{Cell, Form, Part, ProblemResult, Solution, Value, Watcher, position};
use crate::grade::Verdict;
use crate::lesson::Item;
use crate::study::{Attempt, Cells, Entry, Exercise, Fade, Move, Outcome, Said, Store, Try};
use crate::tui::{Context, Flow, Key, Keys, Pick, Scroll, TextField};
use crate::view::working::{answer_line, column_formulas, known_cell, mark_lines, step_lines, verdict_glyph};
use crate::view::{Charset, Line, Role, paragraph, prose};

#[derive(Clone, Copy, Debug)]
pub enum Work {
    Check,
    Hint,
    GoBack,
    GoOn,
    Switch(Cells),
    ShowWorking,
    Pick(Pick),
    Scroll(Scroll),
}

const LONGEST_TABLE: usize = 20;

pub struct Worksheet {
    text: String,
    item: Item,
    /// The author's own picture, in place of the solution's.
    figure: Option<Figure>,
    exercise: Exercise,
    answer: Option<AnswerBox>,
    /// What was last checked for this step, so that pressing Enter twice is not two attempts.
    checked: Option<String>,
    /// Without one, nothing is recorded.
    pub record: Option<Try>,
    stage: Stage,
}

fn is_word_problem(item: &Item) -> bool {
    item.prompt.is_some() && item.question.problem.is_modelled()
}

fn mark_of(entry: &Entry) -> Line {
    if entry.revealed { Role::Muted.line(" (shown)") } else { Line::spaces(1).then(verdict_glyph(entry.mark.verdict)) }
}

impl Worksheet {
    pub fn new(text: String, item: Item, figure: Option<Figure>, fade: Fade, record: Option<Try>) -> Self {
        // In a word problem, finding f is the task, so the steps that name it wait for a miss or a hint.
        // A table too long to fill in would only push the question off the screen.
        let is_long = item.question.solution.table.as_ref().is_some_and(|table| table.rows.len() > LONGEST_TABLE);
        let fade = if item.picks.is_some() || is_word_problem(&item) || is_long { Fade::Answer } else { fade };
        let fade = if item.question.problem.is_in_parts() { Fade::Steps } else { fade };
        let exercise = Exercise::new(item.question.clone(), Cells::Faded(fade), item.hint.clone());
        let mut sheet =
            Self { text, item, figure, exercise, answer: None, checked: None, record, stage: Stage::default() };
        sheet.fresh_box();
        sheet
    }

    /// Fills in the steps that an earlier part of the same problem has already settled.
    pub fn after(mut self, earlier: &Solution) -> Self {
        self.exercise.inherit(earlier);
        self.fresh_box();
        self
    }

    /// As it was left, if this very question has been begun before.
    pub fn resumed(mut self, store: &Store) -> Self {
        if let Some(saved) = self.record.as_ref().and_then(|record| store.draft_of(record)) {
            saved.moves.iter().for_each(|made| drop(self.make(made, &(Arc::new(()) as _))));
            self.record = Some(saved);
        }
        self
    }

    /// Whether nothing is typed for the current step.
    pub fn is_blank(&self) -> bool {
        self.answer.as_ref().is_none_or(|answer| !answer.is_typed() || answer.text().is_empty())
    }

    pub fn item(&self) -> &Item {
        &self.item
    }

    pub fn exercise(&self) -> &Exercise {
        &self.exercise
    }

    pub fn is_finished(&self) -> bool {
        self.exercise.is_finished()
    }

    pub fn field(&mut self) -> Option<&mut TextField> {
        self.answer.as_mut()?.field()
    }

    /// Once it is finished, Enter is left to the screen.
    pub fn keys<A: Clone>(&self, action: impl Fn(Work) -> A) -> Keys<A> {
        let exercise = &self.exercise;
        let Some(answer) = &self.answer else {
            let keys = Keys::new()
                .when(exercise.question.solution.steps().len() > 1, |keys| keys.key('w', Work::ShowWorking, "working"));
            return keys.and(self.stage.pane.keys(Work::Scroll)).map(action);
        };
        let hint = match exercise.query() {
            Some(_) => "skip the questions",
            None if exercise.next_hint_reveals() => "show value",
            None => "hint",
        };
        let scroll = [(Key::UP.shift(), Work::Scroll(Scroll::Up)), (Key::DOWN.shift(), Work::Scroll(Scroll::Down))];
        Keys::new()
            .key(Key::ENTER, Work::Check, if answer.says_none() { "answer none" } else { "check" })
            .explained("check this step; you may also give the final answer at once")
            .and(answer.keys(Work::Pick))
            .key(Key::TAB, Work::Hint, hint)
            .explained("a hint: the formula, then its numbers, then the value")
            .when(exercise.can_go_on(), |keys| keys.key(Key::DOWN, Work::GoOn, "go on from mine"))
            .when(exercise.is_looking_back(), |keys| keys.key(Key::DOWN, Work::GoOn, "next cell"))
            .when(exercise.can_go_back(), |keys| {
                keys.key(Key::UP, Work::GoBack, "look at, or mend, the cell before").help_only()
            })
            .when(self.stage.pane.overflows(), |keys| keys.group(scroll, "scroll"))
            .map(action)
    }

    pub fn act(&mut self, action: Work, cx: &mut Context) -> Flow {
        match action {
            Work::Check => self.check(cx),
            Work::Hint => self.play(Move::Hint, cx),
            Work::GoBack => self.play(Move::GoBack, cx),
            Work::GoOn => self.play(Move::GoOn, cx),
            Work::Switch(cells) => self.play(Move::Switch(cells), cx),
            Work::ShowWorking => return Flow::push(Reading::working(&self.item)),
            Work::Pick(pick) => self.answer.iter_mut().for_each(|answer| answer.pick(pick)),
            Work::Scroll(scroll) => self.stage.pane.scroll(scroll),
        }
        Flow::Stay
    }

    fn check(&mut self, cx: &mut Context) {
        let Some(answer) = &self.answer else { return };
        match answer.text() {
            text if self.checked.as_ref() == Some(&text) => {}
            text if !text.trim().is_empty() => self.play(Move::Check(text), cx),
            _ if self.exercise.is_looking_back() => self.play(Move::GoOn, cx),
            _ => answer.reminder().into_iter().for_each(|reminder| cx.notify(Role::Warn.line(reminder))),
        }
    }

    /// Makes a move, and saves it with any attempt that it amounts to.
    fn play(&mut self, made: Move, cx: &mut Context) {
        let (cells, last) = (self.exercise.cells(), self.exercise.question.solution.steps().len() - 1);
        let step =
            self.exercise.current().filter(|index| *index < last).map(|index| self.exercise.step(index).label.clone());
        let answer = self.answer.as_ref().filter(|_| made != Move::Hint).map(|answer| answer.label().to_string());
        let Ok(outcome) = self.make(&made, &(cx.busy.clone() as _)) else {
            return cx.notify(Role::Warn.line("Stopped. Nothing was marked."));
        };
        let Some(record) = &mut self.record else { return };
        if record.moves.is_empty() {
            record.moves.push(Move::Switch(cells));
        }
        record.moves.push(made);
        let Some(Outcome { mark, aid, finishes }) = outcome else { return cx.save(|store| store.keep(record)) };
        record.said = Said {
            step: step.unwrap_or_default().to_string(),
            answer: answer.unwrap_or_default(),
            feedback: mark.feedback.to_string(),
        };
        let attempt = Attempt { time: cx.now(), verdict: mark.verdict, aid, slips: mark.sure_slips(), finishes };
        cx.save(|store| store.record(record, &attempt));
    }

    fn make(&mut self, made: &Move, watcher: &Arc<dyn Watcher>) -> ProblemResult<Option<Outcome>> {
        let before = (self.exercise.current(), self.exercise.cells());
        let outcome = made.make(&mut self.exercise, watcher)?;
        if before != (self.exercise.current(), self.exercise.cells()) {
            self.fresh_box();
        } else if let (Move::Check(text), Some(answer)) = (made, &mut self.answer) {
            if answer.text() != *text {
                answer.restore(text);
            }
            answer.field().into_iter().for_each(TextField::spend);
            self.checked = Some(text.clone());
        }
        Ok(outcome)
    }

    fn fresh_box(&mut self) {
        let steps = self.exercise.question.solution.steps();
        // Once the steps are out the answer is typed, since it may follow from the learner's own numbers.
        let item = Item { picks: self.item.picks.clone().filter(|_| self.exercise.is_bare()), ..self.item.clone() };
        (self.answer, self.checked) = (self.exercise.current().map(|index| AnswerBox::new(&item, &steps[index])), None);
    }

    pub fn draw(&mut self, frame: &mut Frame, area: Rect, cx: &Context) {
        let (charset, figure) = (cx.theme.charset, self.figure.clone().or_else(|| self.own_figure()));
        let prose = |width| statement_lines(&self.text, &self.item, true, width, charset);
        let mut stage = std::mem::take(&mut self.stage);
        let content = Content {
            prose: &prose,
            work: &|width| self.work(width, charset),
            work_width: if self.exercise.is_bare() {
                1
            } else {
                self.grid(charset).width(self.exercise.known(), |cell| self.table_cell(cell))
            },
            notes: &|width| self.notes(width, charset),
            input_height: &|width| self.answer.as_ref().map_or(0, |answer| answer.height(width, charset)),
            input_is_list: self.answer.as_ref().is_some_and(|answer| !answer.is_typed()),
            figure: figure.as_ref(),
        };
        let input = stage.draw(frame, area, &content, cx.theme);
        self.stage = stage;
        if let Some(answer) = &mut self.answer {
            answer.draw(frame, input, cx.theme);
        }
    }

    fn grid(&self, charset: Charset) -> Grid<'_> {
        Grid { solution: &self.exercise.question.solution, extra: 2, charset }
    }

    /// The picture of what is known so far, with the learner's wrong points on it.
    fn own_figure(&self) -> Option<Figure> {
        let (exercise, solution) = (&self.exercise, &self.exercise.question.solution);
        let known = if exercise.is_bare() && !exercise.is_finished() { 0 } else { exercise.known() };
        // From a wrong entry on, the true path would give away the cell that is to be mended.
        let strayed_at = exercise.first_fault().map(|(index, _)| index).filter(|_| !exercise.is_finished());
        let mut figure = solution.figure(strayed_at.unwrap_or(known))?;
        let entries = (0..solution.steps().len()).filter_map(|index| Some((index, &exercise.entry(index)?.mark)));
        let latest = exercise.latest().map(|(index, mark)| (*index, mark));
        for (index, mark) in entries.chain(latest.filter(|(index, _)| exercise.entry(*index).is_none())) {
            let is_point =
                solution.steps()[index].id.is_point() && matches!(mark.verdict, Verdict::Wrong | Verdict::Carried);
            if let (Some(Value::Numbers(point)), true) = (&mark.value, is_point) {
                figure.marks.push(Drawn::Miss { at: position(point.as_slice()) });
            }
        }
        // A bare map of f says nothing about a question on its formula.
        let has_marks = figure.marks.iter().any(|mark| !matches!(mark, Drawn::Point { .. }));
        let shows_verdict = exercise.is_finished() && solution.answer().value.is_word();
        (has_marks || shows_verdict || !figure.paths.is_empty()).then_some(figure)
    }

    fn table_cell(&self, cell: &Cell) -> Line {
        match cell {
            Cell::Step(index) => self.cell(*index, true),
            Cell::Echo(index) => self.cell(*index, false),
            Cell::Text(_) => known_cell(&self.exercise.question.solution, cell),
        }
    }

    /// What stands in the place of the step at `index`.
    fn cell(&self, index: usize, with_mark: bool) -> Line {
        let exercise = &self.exercise;
        let is_current = with_mark && exercise.current() == Some(index);
        match exercise.entry(index) {
            Some(entry) if with_mark || index < exercise.known() => {
                let role = if is_current { Role::Heading } else { Role::Plain };
                let value = role.line(entry.mark.value.as_ref().map(Value::marked).unwrap_or_default());
                if with_mark { value.then(mark_of(entry)) } else { value }
            }
            _ if is_current => Role::Heading.line("▸?"),
            _ if index < exercise.known() => Role::Plain.line(exercise.step(index).value.marked()),
            _ => Role::Muted.line("·"),
        }
    }

    /// A step outside the table, with its label.
    fn listed(&self, index: usize, width: usize, charset: Charset) -> Vec<Line> {
        let (step, entry) = (self.exercise.step(index), self.exercise.entry(index));
        let label = Role::Muted.line(&step.label).muted(if step.is_equation() { " = " } else { ": " });
        let value = entry.map_or(Some(&step.value), |entry| entry.mark.value.as_ref());
        match value
            .filter(|value| value.formula().and_then(|value| value.entries().ok()).is_some_and(|own| own.ncols() > 1))
        {
            Some(matrix) => paragraph(label, &matrix.marked(), entry.map(mark_of).unwrap_or_default(), width, charset),
            None => label.then(self.cell(index, true)).wrap(width, charset),
        }
    }

    fn work(&self, width: usize, charset: Charset) -> (Vec<Line>, Range<usize>) {
        let (exercise, solution) = (&self.exercise, &self.exercise.question.solution);
        if exercise.is_bare() && !exercise.is_finished() || solution.steps().len() == 1 {
            return (Vec::new(), 0..0);
        }
        let listed = |indices: Vec<usize>| -> Vec<Line> {
            let is_listed = |index: &usize| {
                let step = exercise.step(*index);
                let is_reached = *index < exercise.known() || exercise.entry(*index).is_some();
                is_reached
                    && step.part != Part::Aside
                    && (exercise.is_asked(*index) || *index + 1 < solution.steps().len())
            };
            indices.into_iter().filter(is_listed).flat_map(|index| self.listed(index, width, charset)).collect()
        };
        let (tabled, current) = (tabled(solution), exercise.current().unwrap_or(usize::MAX));
        let rules = match exercise.cells() {
            _ if is_word_problem(&self.item) => prose(&exercise.question.problem.setting(), charset),
            Cells::Faded(Fade::Guided) => column_formulas(solution, charset),
            Cells::Rows => Role::Muted.line("Type each point as you found it. It is checked from your point before."),
            Cells::Faded(_) => Line::new(),
        };
        let mut lines =
            [if rules.is_empty() { Vec::new() } else { rules.wrap(width, charset) }, listed(above(solution, current))]
                .concat();
        let top = append(&mut lines, self.grid(charset).lines(exercise.known(), width, |cell| self.table_cell(cell)));
        append(&mut lines, listed((tabled.end..solution.steps().len()).collect()));
        let focus =
            if tabled.contains(&current) { top + line_of(solution, current) } else { lines.len().saturating_sub(1) };
        (lines, focus..focus + 1)
    }

    fn notes(&self, width: usize, charset: Charset) -> Vec<Line> {
        let exercise = &self.exercise;
        let mut lines = Vec::new();
        match exercise.latest() {
            Some((index, _)) if exercise.entry(*index).is_some_and(|entry| entry.revealed) => {
                // A selection's options are listed with their reasons below.
                let step = Some(exercise.step(*index)).filter(|step| !matches!(step.form, Form::Selection { .. }));
                lines.extend(step.into_iter().flat_map(|step| step_lines(step, width, charset)));
            }
            // A cell's own tick says enough until the last one.
            Some((_, mark)) if mark.verdict == Verdict::Correct && !exercise.is_finished() && !exercise.has_leapt() => {
            }
            Some(_) if exercise.is_finished() && exercise.first_fault().is_some() => {}
            Some((_, mark)) => lines.extend(mark_lines(mark, width, charset)),
            None => {}
        }
        if exercise.is_finished() {
            if let Some((index, mark)) = exercise.first_fault() {
                lines.extend(
                    Role::Strong
                        .line(format_args!("It first went wrong at {}.", exercise.step(index).label))
                        .wrap(width, charset),
                );
                lines.extend(mark_lines(mark, width, charset));
                lines.extend(answer_line(exercise.question.solution.answer()).hang("The answer: ", width, charset));
            }
            append(&mut lines, closing_lines(&self.item, width, charset));
            return lines;
        }
        let hints = exercise
            .opening_hint()
            .map(inline)
            .into_iter()
            .chain(exercise.hints().iter().map(|hint| prose(hint, charset)).collect::<Vec<_>>());
        lines.extend(hints.flat_map(|hint| hint.hang(Role::Accent.line("› "), width, charset)));
        lines
    }
}
