//! The sheet that a kind works on. It is what lets one piece of working also serve as diagnosis and follow-through.

use nalgebra::DMatrix;

use super::Quantity;
use super::figure::{Figure, Mark, Position};
use super::solution::Storyboard;
use super::{Caveat, Cell, Fact, Part, Row, Slip, Solution, Step, StepId, StepTable, Value, Watcher};
use crate::maths::{Expr, Name, Number, Text};

/// How to work a problem. The default is the right way.
#[derive(Clone, Copy, Default)]
pub struct Approach<'a> {
    pub slip: Option<Slip>,
    /// The learner's own values for some steps, to go on from.
    pub entries: &'a [(StepId, Value)],
    /// What is written down for each number of a step, by someone who rounds as they go.
    pub rounding: Option<&'a dyn Fn(StepId, Number) -> Number>,
    /// Word at least this many rows of a long run.
    pub rows: usize,
    /// Only the steps are wanted.
    pub without_figure: bool,
    /// Who is told how a long run is going.
    pub watcher: Option<&'a dyn Watcher>,
}

impl Approach<'_> {
    pub fn slips(&self, slip: Slip) -> bool {
        self.slip == Some(slip)
    }

    /// The learner's own value for a step.
    pub fn entry(&self, id: StepId) -> Option<&Value> {
        self.entries.iter().find(|(own, _)| *own == id).map(|(_, value)| value)
    }

    /// Replaces a step's numbers by what was written down for them.
    pub fn amend(&self, id: StepId, numbers: &mut [Number]) {
        match (self.entry(id), self.rounding) {
            (Some(Value::Numbers(entry)), _) if entry.len() == numbers.len() => {
                numbers.copy_from_slice(entry.as_slice());
            }
            (_, Some(round)) => numbers.iter_mut().for_each(|number| *number = round(id, *number)),
            _ => {}
        }
    }
}

pub struct Sheet<'a> {
    pub approach: Approach<'a>,
    pub table: StepTable,
    pub point: Option<Vec<Number>>,
    pub caveat: Option<Caveat>,
    /// The letters that stand for numbers. With any, there is no picture to draw and no number to report.
    pub letters: Vec<Name>,
    steps: Vec<Step>,
    remarks: Vec<Text>,
    facts: Vec<(&'static str, Fact)>,
    storyboard: Option<Storyboard>,
}

impl<'a> Sheet<'a> {
    pub(super) fn new(approach: Approach<'a>, letters: Vec<Name>) -> Self {
        let (table, point, caveat, steps, remarks, facts, storyboard) = Default::default();
        Self { approach, table, point, caveat, letters, steps, remarks, facts, storyboard }
    }

    pub(super) fn finish(self) -> Option<Solution> {
        let Self { table, point, caveat, steps, remarks, facts, storyboard, .. } = self;
        let table = Some(table).filter(|table| !table.rows.is_empty());
        (!steps.is_empty()).then_some(Solution { steps, table, remarks, facts, point, caveat, storyboard })
    }

    pub fn slips(&self, slip: Slip) -> bool {
        self.approach.slips(slip)
    }

    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// Writes a step whose value nothing later is worked from, and gives its place for a table.
    pub fn write(&mut self, mut step: Step) -> Cell {
        if let (Value::Formulas(entries), [_, ..]) = (&step.value, &self.letters[..]) {
            step.form = step.form.in_letters(entries.shape(), &self.letters);
        }
        self.steps.push(step);
        Cell::Step(self.steps.len() - 1)
    }

    /// The answer does not need this step, so an exercise fills it in.
    pub fn excuse(&mut self, id: StepId) {
        self.steps.iter_mut().filter(|step| step.id == id).for_each(|step| step.part = Part::Given);
    }

    pub fn last_id(&self) -> Option<StepId> {
        self.steps.last().map(|step| step.id)
    }

    /// The place of the step just written.
    pub fn last_cell(&self) -> Cell {
        Cell::Step(self.steps.len().saturating_sub(1))
    }

    /// Writes a step of numbers, and gives those to go on from.
    pub fn numbers(&mut self, mut step: Step) -> DMatrix<Number> {
        let mut numbers = DMatrix::zeros(0, 0);
        if let Value::Numbers(own) = &mut step.value {
            self.approach.amend(step.id, own.as_mut_slice());
            numbers = own.clone();
        }
        self.write(step);
        numbers
    }

    /// Writes a step of numbers or formulas, and gives those to go on from under its label.
    pub fn quantity(&mut self, step: Step) -> Quantity {
        let quantity = step.quantity();
        let value = match step.value {
            Value::Formulas(_) => Value::Formulas(self.formulas(step)),
            _ => Value::Numbers(self.numbers(step)),
        };
        Quantity { value, ..quantity }
    }

    /// Writes a step of formulas, and gives those to go on from.
    pub fn formulas(&mut self, mut step: Step) -> DMatrix<Expr> {
        if let Some(entry @ Value::Formulas(_)) = self.approach.entry(step.id) {
            step.value = entry.clone();
        }
        let formulas =
            if let Value::Formulas(own) = &step.value { own.clone() } else { DMatrix::from_vec(0, 0, Vec::new()) };
        self.write(step);
        formulas
    }

    pub fn row(&mut self, from: usize, cells: Vec<Cell>) {
        let begins = cells.iter().find_map(Cell::step);
        self.table.rows.push(Row { from, begins, cells });
    }

    pub fn remark(&mut self, sentence: impl Into<Text>) {
        self.remarks.extend(Some(sentence.into()).filter(|sentence| !sentence.is_empty()));
    }

    pub fn fact(&mut self, key: &'static str, fact: impl Into<Fact>) {
        if self.letters.is_empty() {
            self.facts.push((key, fact.into()));
        }
    }

    /// Begins the picture. Marks that are drawn without one are dropped.
    pub fn picture<F: Into<Option<Figure>>>(&mut self, whole: impl FnOnce() -> F) {
        if !self.approach.without_figure && self.letters.is_empty() {
            self.storyboard = whole().into().map(|whole| Storyboard {
                whole,
                marks: Vec::new(),
                reach: Vec::new(),
                shape_hidden_until: 0,
                scale_hidden_until: 0,
            });
        }
    }

    /// A step written so far could be read off the axes, so an exercise leaves them bare until they are known.
    pub fn withhold_scale(&mut self) {
        let known = self.steps.len();
        self.storyboard.iter_mut().for_each(|storyboard| storyboard.scale_hidden_until = known);
    }

    /// Makes the picture a close-up of this point.
    pub fn centre_on(&mut self, point: &Position) {
        self.storyboard.iter_mut().for_each(|storyboard| storyboard.whole.centre = Some(point.clone()));
    }

    /// The picture would give away a step written so far, so an exercise holds it back until they are known.
    pub fn withhold_picture(&mut self) {
        let known = self.steps.len();
        self.storyboard.iter_mut().for_each(|storyboard| storyboard.shape_hidden_until = known);
    }

    /// Draws a mark that shows once the steps written so far are known.
    pub fn draw(&mut self, mark: Mark) {
        let from = self.steps.len();
        if let Some(storyboard) = &mut self.storyboard {
            storyboard.marks.push((from..usize::MAX, mark));
        }
    }

    /// Takes down, from here on, the marks that pass `test`.
    pub fn erase(&mut self, test: impl Fn(&Mark) -> bool) {
        let marks = self.storyboard.iter_mut().flat_map(|storyboard| &mut storyboard.marks);
        for (shown, _) in marks.filter(|(_, mark)| test(mark)) {
            shown.end = shown.end.min(self.steps.len());
        }
    }

    /// From here on, this many points of the path are known.
    pub fn reach(&mut self, points: usize) {
        let from = self.steps.len();
        self.storyboard.iter_mut().for_each(|storyboard| storyboard.reach.push((from, points)));
    }
}
