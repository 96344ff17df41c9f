//! A worked problem: its steps, and how they lie in a table and a picture.

use std::ops::Range;

use super::figure::{Figure, Mark, Position};
use super::{Fact, Step, StepId, Value};
use crate::maths::{Expr, Number, Text};

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
pub enum Caveat {
    #[strum(to_string = "the list of critical points cannot be proved complete")]
    Incomplete,
    #[strum(to_string = "this run magnifies rounding errors")]
    Rounding,
}

impl Caveat {
    pub fn remedy(self) -> &'static str {
        match self {
            Self::Incomplete => "give a box to search in",
            Self::Rounding => "take fewer steps",
        }
    }
}

#[derive(Clone, Debug)]
pub struct Solution {
    /// The steps before the answer, then the answer. There is always at least that one.
    pub(super) steps: Vec<Step>,
    pub table: Option<StepTable>,
    /// Sentences about the whole result.
    pub remarks: Vec<Text>,
    pub facts: Vec<(&'static str, Fact)>,
    /// The point that the answer is about.
    pub point: Option<Vec<Number>>,
    /// Why the answer is no key to set a question by.
    pub caveat: Option<Caveat>,
    pub(super) storyboard: Option<Storyboard>,
}

#[derive(Clone, Debug, Default)]
pub struct StepTable {
    pub columns: Vec<Column>,
    pub rows: Vec<Row>,
}

#[derive(Clone, Debug)]
pub struct Column {
    pub title: Text,
    /// The rule for its cells, which an exercise shows only while a skill is new.
    pub formula: Option<Expr>,
    /// It only repeats other cells, so it is the first to go when room is short.
    pub repeats: bool,
}

#[derive(Clone, Debug)]
pub struct Row {
    /// It gives nothing away once this many steps are known.
    pub from: usize,
    /// The first step of its working, which need not have a cell.
    pub begins: Option<usize>,
    /// A row with no cells stands for rows left out.
    pub cells: Vec<Cell>,
}

#[derive(Clone, Debug)]
pub enum Cell {
    Text(Text),
    /// The place of the step at this index.
    Step(usize),
    /// The value of a step whose own place is elsewhere.
    Echo(usize),
}

/// A figure, and when each part of it may be seen.
#[derive(Clone, Debug)]
pub(super) struct Storyboard {
    pub whole: Figure,
    /// Each mark, with the counts of known steps at which it shows.
    pub marks: Vec<(Range<usize>, Mark)>,
    /// From so many known steps, so many points of the path.
    pub reach: Vec<(usize, usize)>,
    /// Until so many steps are known, the very shape of f would give one away.
    pub shape_hidden_until: usize,
    /// Until so many steps are known, one could be read off the axes.
    pub scale_hidden_until: usize,
}

impl Cell {
    /// The index of the step whose own place this is.
    pub fn step(&self) -> Option<usize> {
        if let Self::Step(index) = self { Some(*index) } else { None }
    }
}

impl Column {
    pub fn new(title: impl Into<Text>) -> Self {
        Self { title: title.into(), formula: None, repeats: false }
    }
}

impl Solution {
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    pub fn answer(&self) -> &Step {
        &self.steps[self.steps.len() - 1]
    }

    pub fn step(&self, id: StepId) -> Option<&Step> {
        self.steps.iter().find(|step| step.id == id)
    }

    /// The index of the first step after the rows that a long run leaves out.
    pub fn first_gap(&self) -> usize {
        let rows = self.table.iter().flat_map(|table| &table.rows);
        rows.skip_while(|row| !row.cells.is_empty()).find_map(|row| row.begins).unwrap_or(usize::MAX)
    }

    /// The value that a lesson's text means by `answer`, by `x2` (a run's point), or by a step's name such as `gradient`.
    pub fn named(&self, name: &str) -> Option<&Value> {
        let step = match name.strip_prefix('x').and_then(|count| count.parse::<usize>().ok()) {
            Some(count) => self.step(StepId::point(count.checked_sub(1)?)),
            None if name == "answer" => Some(self.answer()),
            None => self.steps.iter().find(|step| step.id.name == name),
        };
        step.map(|step| &step.value)
    }

    /// The picture for someone who has still to answer all but the first `known` steps. Only those shape its frame.
    pub fn figure(&self, known: usize) -> Option<Figure> {
        let storyboard = self.storyboard.as_ref()?;
        let is_past = |until: usize| known >= until.min(self.steps.len());
        let figure = Figure { has_scale: is_past(storyboard.scale_hidden_until), ..storyboard.at(known) };
        is_past(storyboard.shape_hidden_until).then(|| Figure { keep_in_view: framing(&figure), ..figure })
    }

    /// The picture that goes with the first `known` steps of a worked example, in the frame of the whole.
    pub fn illustration(&self, known: usize) -> Option<Figure> {
        let storyboard = self.storyboard.as_ref()?;
        Some(Figure { keep_in_view: framing(&storyboard.whole), ..storyboard.at(known) })
    }
}

/// The points that a figure's frame should hold.
fn framing(figure: &Figure) -> Vec<Position> {
    /// This many of its points are enough to frame a long run.
    const FRAMED: usize = 200;
    let visited = figure.paths.iter().flat_map(|path| path.points.iter().take(FRAMED));
    figure.keep_in_view.iter().chain(visited).cloned().collect()
}

impl Storyboard {
    fn at(&self, known: usize) -> Figure {
        let mut figure = self.whole.clone();
        let reach = self.reach.iter().rfind(|(from, _)| *from <= known).map_or(1, |(_, points)| *points);
        for path in figure.paths.iter_mut().filter(|path| reach < path.points.len()) {
            (path.points, path.values) =
                (path.points[..reach].into(), path.values.iter().copied().take(reach).collect());
        }
        figure.marks =
            self.marks.iter().filter(|(shown, _)| shown.contains(&known)).map(|(_, mark)| mark.clone()).collect();
        figure
    }
}
