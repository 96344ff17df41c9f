//! An exercise being worked: which step is asked, what was typed, and how far the hints have gone.

mod narrowing;

use std::collections::BTreeMap;

use super::{Aid, Fade};
use crate::engine::StepId;
use crate::engine::{Form, Part, Slip, Solution, Step, Value};
use crate::grade::{Entries, Mark, Question, Verdict};
use crate::maths::Text;
use crate::text;

/// With more cells than this, only the answer is asked.
const MOST_CELLS: usize = 40;

/// Which steps the learner types.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Cells {
    Faded(Fade),
    /// Only a run's points, copied from paper. Each goes on from the one before, right or wrong.
    Rows,
}

/// What stands in a step's cell.
#[derive(Clone, Debug)]
pub struct Entry {
    pub mark: Mark,
    pub revealed: bool,
}

/// A checked or revealed value, as the store wants to hear of it.
#[derive(Clone, Debug)]
pub struct Outcome {
    pub mark: Mark,
    pub aid: Aid,
    pub finishes: bool,
}

#[derive(Clone, Debug)]
pub struct Exercise {
    pub question: Question,
    cells: Cells,
    /// The indices of the steps that are asked, in order.
    asked: Vec<usize>,
    /// The steps that an earlier part of the problem settled.
    inherited: Vec<usize>,
    /// How many of those asked are settled.
    settled: usize,
    /// Which of them the learner is at. It is behind `settled` while they look back, and ahead while narrowing.
    cursor: usize,
    entries: BTreeMap<usize, Entry>,
    /// The solution as it goes on from a wrong entry that was kept.
    followed: Option<Solution>,
    /// The author's own hint, which comes before the generated ones.
    opening_hint: Option<String>,
    shows_opening_hint: bool,
    /// The rungs of the current step's ladder that are shown.
    rungs: usize,
    aid: Aid,
    /// The latest mark, with the index of its step.
    latest: Option<(usize, Mark)>,
    /// The latest answer was to a later step than the one asked.
    has_leapt: bool,
    narrowing: Option<narrowing::Narrowing>,
}

impl Exercise {
    pub fn new(question: Question, cells: Cells, opening_hint: Option<String>) -> Self {
        let asked = asked(&question.solution, cells, &[]);
        let (inherited, entries, followed, latest) = Default::default();
        Self {
            question,
            cells,
            asked,
            inherited,
            settled: 0,
            cursor: 0,
            entries,
            followed,
            opening_hint,
            shows_opening_hint: false,
            rungs: 0,
            aid: Aid::None,
            latest,
            has_leapt: false,
            narrowing: None,
        }
    }

    pub fn cells(&self) -> Cells {
        self.cells
    }

    /// Starts again with other cells. Help already taken still counts.
    pub fn switch(&mut self, cells: Cells) {
        (self.cells, self.asked) = (cells, asked(&self.question.solution, cells, &self.inherited));
        (self.settled, self.cursor, self.rungs, self.followed) = (0, 0, 0, None);
        self.entries.clear();
        self.narrowing = None;
    }

    /// Takes as given the steps, short of the answer, that are also steps of an earlier part.
    pub fn inherit(&mut self, earlier: &Solution) {
        let steps = self.question.solution.steps();
        let is_shared = |step: &Step| earlier.step(step.id).is_some_and(|other| other.value == step.value);
        self.inherited = (0..steps.len() - 1).filter(|index| is_shared(&steps[*index])).collect();
        self.switch(self.cells);
    }

    /// Whether there are rows to copy from paper.
    pub fn has_rows(&self) -> bool {
        self.question.solution.step(StepId::point(1)).is_some()
    }

    /// Whether the working is hidden, so that only the answer is asked.
    pub fn is_bare(&self) -> bool {
        self.asked == [self.question.solution.steps().len() - 1]
            && self.cells != Cells::Faded(Fade::Guided)
            && self.cells != Cells::Faded(Fade::Steps)
    }

    pub fn is_finished(&self) -> bool {
        self.settled == self.asked.len()
    }

    /// The index of the step that the learner is at.
    pub fn current(&self) -> Option<usize> {
        self.asked.get(self.cursor).copied()
    }

    /// How many steps, from the first, may be seen.
    pub fn known(&self) -> usize {
        self.asked.get(self.settled).copied().unwrap_or(self.question.solution.steps().len())
    }

    pub fn is_asked(&self, index: usize) -> bool {
        self.asked.contains(&index)
    }

    pub fn entry(&self, index: usize) -> Option<&Entry> {
        self.entries.get(&index)
    }

    /// The step at this index, as it follows from the learner's own entries.
    pub fn step(&self, index: usize) -> &Step {
        let key = &self.question.solution.steps()[index];
        self.followed.as_ref().and_then(|followed| followed.step(key.id)).unwrap_or(key)
    }

    pub fn latest(&self) -> Option<&(usize, Mark)> {
        self.latest.as_ref()
    }

    pub fn has_leapt(&self) -> bool {
        self.has_leapt
    }

    /// The first entry that is wrong and was gone on from.
    pub fn first_fault(&self) -> Option<(usize, &Mark)> {
        let kept = self.entries.range(..self.known());
        kept.map(|(index, entry)| (*index, &entry.mark)).find(|(_, mark)| mark.verdict != Verdict::Correct)
    }

    /// The learner's entries before the current step.
    fn working(&self) -> Entries {
        let mut working = Entries::default();
        for (index, entry) in self.entries.range(..self.current().unwrap_or(usize::MAX)) {
            working.keep(self.question.solution.steps()[*index].id, &entry.mark);
        }
        working
    }

    /// Marks `text` as the current step's value. There is no outcome if it cannot be read, which costs nothing.
    pub fn check(&mut self, text: &str) -> Option<Outcome> {
        let index = self.current()?;
        let mark = self.question.mark_step(&self.question.solution.steps()[index], &self.working(), text);
        self.has_leapt = false;
        if let Some((later, mark)) = self.later_answer(index, &mark, text) {
            return self.leap(later, mark);
        }
        self.latest = Some((index, mark.clone()));
        if mark.verdict == Verdict::Unreadable {
            return None;
        }
        if self.narrowing.is_some() {
            self.narrow(mark, text);
            return None;
        }
        self.enter(index, Entry { mark: mark.clone(), revealed: false });
        match mark.verdict {
            Verdict::Correct | Verdict::Carried => self.advance(),
            _ if self.cells == Cells::Rows && self.can_go_on() => self.advance(),
            Verdict::Wrong if self.has_hidden_steps() => {
                self.switch(Cells::Faded(Fade::Guided));
                self.begin_narrowing(&mark, text);
            }
            _ => {}
        }
        Some(self.outcome(mark))
    }

    fn outcome(&self, mut mark: Mark) -> Outcome {
        // An answer that only gathers up the cells is wrong if any of them is.
        let has_answer = self.entries.contains_key(&(self.question.solution.steps().len() - 1));
        if self.is_finished() && !has_answer && mark.verdict == Verdict::Correct && self.first_fault().is_some() {
            mark.verdict = Verdict::Carried;
        }
        Outcome { mark, aid: self.aid, finishes: self.is_finished() }
    }

    /// The later step that `text` answers, with its mark there, if it is no answer to the step at `index`.
    fn later_answer(&self, index: usize, here: &Mark, text: &str) -> Option<(usize, Mark)> {
        let steps = self.question.solution.steps();
        let (step, last) = (&steps[index], steps.len() - 1);
        let is_picked = matches!(step.form, Form::Word(_) | Form::Selection { .. });
        if index == last || is_picked || matches!(here.verdict, Verdict::Correct | Verdict::Carried) {
            return None;
        }
        // A wrong number may equal some later one by chance, so there must be a reason to think that it was meant.
        let is_misfit = here.verdict == Verdict::Unreadable;
        let is_listed = |slip: &Slip| self.question.problem.slips().contains(slip);
        let is_unexplained = here.verdict == Verdict::Wrong && !here.sure_slips().first().is_some_and(is_listed);
        let is_plausible = |later: &usize| match &steps[*later].form {
            Form::Selection { .. } => is_misfit || text.contains(char::is_alphabetic),
            _ if *later == last => true,
            Form::Word(_) => false,
            _ if self.cells == Cells::Rows => false,
            _ => is_misfit || is_unexplained && (steps[*later].id.is_point() || matches!(step.form, Form::Formulas(_))),
        };
        let between = self.asked.iter().copied().filter(|later| (index + 1..last).contains(later));
        let mark = |later: usize| (later, self.question.try_step(&steps[later], &self.working(), text));
        let marks: Vec<_> = [last].into_iter().chain(between).filter(is_plausible).map(mark).collect();
        let right = marks.iter().find(|(_, mark)| mark.verdict == Verdict::Correct);
        let nearly = marks.first().filter(|(later, mark)| *later == last && mark.verdict == Verdict::Partial);
        right.or(nearly.filter(|_| is_misfit || is_unexplained)).cloned()
    }

    /// Takes a right answer to a later step, and fills in those before it. One that is nearly right costs nothing.
    fn leap(&mut self, later: usize, mut mark: Mark) -> Option<Outcome> {
        let (index, steps) = (self.current()?, self.question.solution.steps());
        let name = if later + 1 == steps.len() { "the final answer".into() } else { steps[later].label.clone() };
        if mark.verdict != Verdict::Correct {
            mark.feedback = text!("That looks like {}. {}", name, mark.feedback);
            self.latest = Some((later, Mark { value: None, ..mark }));
            return None;
        }
        mark.feedback = text!("Correct: that is {}, so the steps before it are filled in.", name);
        self.entries.retain(|own, _| *own < index);
        self.cursor = self.asked.iter().rposition(|own| *own <= later)?;
        self.enter(later, Entry { mark: mark.clone(), revealed: false });
        self.advance();
        (self.latest, self.has_leapt) = (Some((later, mark.clone())), true);
        Some(self.outcome(mark))
    }

    /// Mending an earlier cell clears the later ones, which went on from it.
    fn enter(&mut self, index: usize, entry: Entry) {
        self.entries.retain(|own, _| *own < index);
        self.entries.insert(index, entry);
        (self.settled, self.narrowing) = (self.cursor, None);
    }

    fn advance(&mut self) {
        self.cursor += 1;
        (self.settled, self.rungs, self.shows_opening_hint) = (self.cursor, 0, false);
        let working = self.working();
        self.followed = working.has_strayed().then(|| self.question.follow(&working)).flatten();
    }

    fn has_hidden_steps(&self) -> bool {
        self.cells == Cells::Faded(Fade::Answer)
            && asked(&self.question.solution, Cells::Faded(Fade::Guided), &self.inherited) != self.asked
    }

    /// Whether the current cell holds a wrong value that later steps could be worked from.
    pub fn can_go_on(&self) -> bool {
        let value = self.current().and_then(|index| self.entry(index)?.mark.value.as_ref());
        let has_more = self.cursor + 1 < self.asked.len() || self.cells == Cells::Rows;
        self.cursor == self.settled && has_more && matches!(value, Some(Value::Numbers(_) | Value::Formulas(_)))
    }

    pub fn can_go_back(&self) -> bool {
        self.cursor > 0 && !self.is_finished() && self.narrowing.is_none()
    }

    pub fn is_looking_back(&self) -> bool {
        self.cursor < self.settled
    }

    /// To the cell before.
    pub fn go_back(&mut self) {
        if self.can_go_back() {
            self.look_at(self.cursor - 1);
        }
    }

    /// To the cell after: back towards the work, or on from the learner's own wrong value.
    pub fn go_on(&mut self) {
        if self.is_looking_back() {
            self.look_at(self.cursor + 1);
        } else if self.can_go_on() {
            self.advance();
            self.latest = None;
        }
    }

    fn look_at(&mut self, cursor: usize) {
        (self.cursor, self.rungs, self.has_leapt) = (cursor, 0, false);
        self.latest = self.current().and_then(|index| Some((index, self.entry(index)?.mark.clone())));
    }

    /// The author's hint, if it is on show.
    pub fn opening_hint(&self) -> Option<&str> {
        self.opening_hint.as_deref().filter(|_| self.shows_opening_hint)
    }

    /// The generated hints that have been asked for at the current step.
    pub fn hints(&self) -> Vec<Text> {
        self.query().map_or_else(|| self.ladder().into_iter().take(self.rungs).collect(), |query| vec![query])
    }

    fn ladder(&self) -> Vec<Text> {
        self.current().map(|index| self.step(index).hints()).unwrap_or_default()
    }

    fn owes_opening_hint(&self) -> bool {
        self.opening_hint.is_some() && self.aid == Aid::None
    }

    /// Whether the next hint is the value itself.
    pub fn next_hint_reveals(&self) -> bool {
        self.narrowing.is_none()
            && !self.owes_opening_hint()
            && !self.has_hidden_steps()
            && self.rungs >= self.ladder().len()
    }

    /// Climbs one rung: the author's hint, the hidden steps, the formula, the formula with numbers, and last the value.
    pub fn hint(&mut self) -> Option<Outcome> {
        if self.narrowing.is_some() {
            self.stop_narrowing();
            return None;
        }
        let index = self.current()?;
        if self.next_hint_reveals() {
            let value = Some(self.step(index).value.clone());
            let verdict = if self.working().has_strayed() { Verdict::Carried } else { Verdict::Correct };
            let mark = Mark::plain(verdict, Text::EMPTY, value);
            self.enter(index, Entry { mark: mark.clone(), revealed: true });
            self.advance();
            self.latest = Some((index, mark.clone()));
            return Some(Outcome {
                mark: Mark { verdict: Verdict::Wrong, ..mark },
                aid: Aid::Revealed,
                finishes: self.is_finished(),
            });
        }
        if self.owes_opening_hint() {
            self.shows_opening_hint = true;
        } else if self.has_hidden_steps() {
            self.switch(Cells::Faded(Fade::Guided));
        } else {
            self.rungs += 1;
        }
        self.aid = Aid::Hinted;
        None
    }
}

fn asked(solution: &Solution, cells: Cells, inherited: &[usize]) -> Vec<usize> {
    let is_asked = |step: &Step| match cells {
        Cells::Faded(Fade::Answer) => false,
        Cells::Faded(_) => step.part == Part::Asked,
        Cells::Rows => step.id.is_point(),
    };
    let indices: Vec<_> = (0..solution.steps().len())
        .filter(|index| is_asked(&solution.steps()[*index]) && !inherited.contains(index))
        .collect();
    let has_gap = solution.table.iter().flat_map(|table| &table.rows).any(|row| row.cells.is_empty());
    let is_workable = !indices.is_empty() && !has_gap && (indices.len() <= MOST_CELLS || cells == Cells::Rows);
    if is_workable { indices } else { vec![solution.steps().len() - 1] }
}
