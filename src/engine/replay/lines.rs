//! The steps that lead to one value, each as a formula of earlier ones.

use std::collections::BTreeSet;

use super::block::{Block, View};
use super::evaluate::evaluate;
use crate::engine::rule::Recipe;
use crate::engine::{ByHand, Calculation, Quantity, Step, StepId, Value, Word, Working};
use crate::maths::{Expr, Name};

/// Only this many steps before the one in question are looked at, and only formulas of up to this size.
const MOST_LINES: usize = 80;
pub(super) const LARGEST_FORMULA: usize = 160;
/// Letters take the first of these values at which the working is defined, each a little further on than the last.
const PROBES: [f64; 6] = [0.6183, 1.4327, 2.7391, -0.4219, 11.31, 0.0713];

#[derive(Clone, Copy)]
pub(super) enum Source {
    Given(Block),
    /// An earlier line, or one entry of it.
    Line(usize, Option<usize>),
    Letter(usize),
}

#[derive(Clone)]
pub(super) struct Input {
    pub symbol: Expr,
    pub source: Source,
    /// Which entry of a value it is, unless it is the whole.
    pub entry: Option<usize>,
}

/// The formulas that a line differentiates, each by every variable.
pub(super) struct Derivative {
    pub of: Vec<Expr>,
    pub by: Vec<Name>,
    /// The line that found those formulas, unless they are f itself.
    pub from: Option<usize>,
}

pub(super) struct Line<'a> {
    pub step: &'a Step,
    /// Its variables are the places of its inputs.
    pub formula: Expr,
    /// Its `own`, then as many as they were in the row before, then in the first row. Then other lines nearby.
    pub inputs: Vec<Input>,
    pub own: usize,
    pub value: Block,
    /// The line that found its formula.
    pub formula_from: Option<usize>,
    pub derivative: Option<Derivative>,
    /// The learner has shown that they got this far.
    pub is_settled: bool,
    /// It only copies the line before as the answer.
    pub is_answer: bool,
}

pub struct Lines<'a> {
    pub(super) all: Vec<Line<'a>>,
    letters: Vec<Name>,
    pub(super) probe: Vec<f64>,
}

pub(super) fn slot(place: usize) -> Expr {
    Expr::Variable(Recipe::variable(place))
}

impl Line<'_> {
    /// The input that a part of a formula stands for, by its slot or by its symbol.
    pub fn place(&self, part: &Expr) -> Option<usize> {
        Recipe::item(part).or_else(|| self.inputs[..self.own].iter().position(|input| input.symbol == *part))
    }

    /// A formula of its symbols as one of its slots.
    pub fn slotted(&self, formula: &Expr) -> Expr {
        formula.replace(&|part| match (self.place(part), part) {
            (Some(place), _) => Some(slot(place)),
            (None, Expr::Variable(_)) => Some(Expr::symbol("?")),
            _ => None,
        })
    }

    /// The value of a formula of its inputs, where `line` gives that of each earlier line.
    pub fn value_of<'v>(&'v self, formula: &Expr, line: impl Fn(usize) -> &'v Block, letters: &'v [f64]) -> Block {
        evaluate(formula, &|variable| Some(self.inputs[self.place(variable)?].source.value(&line, letters)))
    }

    /// Whether the two are the same step, in whatever rows.
    pub fn is_like(&self, other: &Self) -> bool {
        self.step.id.in_row(0) == other.step.id.in_row(0) && self.is_answer == other.is_answer
    }

    /// How its value is read as a word.
    pub fn test(&self) -> Option<fn(&[f64]) -> Word> {
        if let Some(ByHand::Test(_, test)) = self.step.by_hand { Some(test) } else { None }
    }
}

impl<'a> Lines<'a> {
    /// The last of `steps` is the one in question. `entered` are those that the learner has given.
    pub fn new(steps: &[&'a Step], entered: &[StepId]) -> Option<Self> {
        let is_formulas = |step: &Step| matches!(step.value, Value::Formulas(_));
        let is_kept =
            |(index, step): &(usize, &&Step)| index + MOST_LINES >= steps.len() || *index < 2 && is_formulas(step);
        let steps: Vec<_> = steps.iter().enumerate().filter(is_kept).map(|(_, step)| *step).collect();
        let mut letters = BTreeSet::new();
        for step in &steps {
            letters.extend(formula_of(&step.value).iter().flat_map(Expr::variables));
            letters.extend(differentiated(step).into_iter().flat_map(|(_, by)| by));
        }
        let (letters, target) = (Vec::from_iter(letters), *steps.last()?);
        let mut lines = Self { all: Vec::new(), probe: Vec::new(), letters };
        let key = formula_of(&target.value).unwrap_or_else(|| 0.into());
        lines.probe = lines.probes(&key).into_iter().next()?;
        let last_entered = steps.iter().rposition(|step| entered.contains(&step.id));
        for (index, step) in steps.iter().enumerate() {
            let is_settled = entered.contains(&step.id) || Some(index) < last_entered && !is_formulas(step);
            lines.add(step, is_settled);
        }
        let value = lines.all.last().filter(|line| line.step.id == target.id)?.value;
        lines.add_answer(target, value);
        Some(lines)
    }

    /// Values for the letters, at which this formula is defined.
    pub fn probes(&self, formula: &Expr) -> Vec<Vec<f64>> {
        let probe = |first: f64| (0..self.letters.len()).map(|index| first * (1.0 + 0.2371 * index as f64)).collect();
        let is_defined =
            |probe: &Vec<f64>| self.value_of(formula, probe).entries().iter().all(|entry| entry.is_finite());
        PROBES.into_iter().map(probe).filter(is_defined).collect()
    }

    /// The letters, in the order that their values are given.
    pub fn letters(&self) -> &[Name] {
        &self.letters
    }

    /// The value of a formula of the letters.
    pub fn value_of(&self, formula: &Expr, letters: &[f64]) -> Block {
        let place =
            |part: &Expr| self.letters.iter().position(|own| matches!(part, Expr::Variable(name) if name == own));
        evaluate(formula, &|variable| Some(View::number(&letters[place(variable)?])))
    }

    /// The word that the last line's test makes of a value.
    pub fn word(&self, value: &Block) -> Option<Word> {
        let test = self.all.last()?.test().filter(|_| value.entries().iter().all(|entry| entry.is_finite()))?;
        Some(test(value.entries()))
    }

    /// The function of the problem, and its variables.
    pub(super) fn function(&self) -> Option<(&Expr, &[Name])> {
        let derivative = self.all.iter().find_map(|line| line.derivative.as_ref())?;
        Some((derivative.of.first()?, &derivative.by))
    }

    /// The value of a formula of this line's inputs, in the right working.
    pub(super) fn right_value(&self, line: &Line, formula: &Expr) -> Block {
        line.value_of(formula, |line| &self.all[line].value, &self.probe)
    }

    fn block(&self, value: &Value) -> Option<Block> {
        match value {
            Value::Numbers(numbers) => Some(Block::of(numbers)),
            _ => Some(self.value_of(&formula_of(value)?, &self.probe)),
        }
    }

    fn find(&self, id: StepId) -> Option<usize> {
        self.all.iter().rposition(|line| line.step.id == id)
    }

    fn input(&self, quantity: &Quantity) -> Input {
        let value = self.block(&quantity.value).unwrap_or(Block::UNDEFINED);
        // A matrix or a formula does not equal an earlier one by chance.
        let is_telling = value.is_matrix() || matches!(quantity.value, Value::Formulas(_));
        let equal = || self.all.iter().rposition(|line| is_telling && line.value.same(&value));
        let line = quantity.step.and_then(|id| self.find(id)).or_else(equal);
        let linked = line.map(|line| Source::Line(line, quantity.entry));
        let agrees =
            |source: &Source| Block::from(source.value(|line| &self.all[line].value, &self.probe)).same(&value);
        Input {
            symbol: quantity.symbol.clone(),
            entry: quantity.entry,
            source: linked.filter(agrees).unwrap_or(Source::Given(value)),
        }
    }

    /// Leaves out a step that has no value to work with. One whose working cannot be followed is just its value.
    fn add(&mut self, step: &'a Step, is_settled: bool) {
        let calculation = calculation(step);
        let mut quantities = calculation.map_or_else(Vec::new, |calculation| calculation.inputs.clone());
        let mut formula = calculation.map(|calculation| upper_end(&calculation.formula).clone());
        let mut formula_from = calculation.and_then(|calculation| self.find(calculation.formula_from?));
        // A formula that was itself built from numbers, as a Taylor polynomial is, is worked from those.
        if let Some(source) = formula_from.map(|line| &self.all[line]).filter(|source| !source.is_settled)
            && let Some(built) = self::calculation(source.step)
        {
            quantities.extend(built.inputs.iter().cloned());
            (formula, formula_from) = (Some(built.formula.clone()), None);
        }
        // What is given in letters has no one value, so it goes into the formula.
        let has_letters = |value: &Value| matches!(value, Value::Formulas(all) if !all.iter().all(Expr::is_constant));
        let (lettered, quantities): (Vec<_>, Vec<_>) = quantities.into_iter().partition(|quantity| {
            has_letters(&quantity.value) && matches!(self.input(quantity).source, Source::Given(_))
        });
        let in_letters = |part: &Expr| lettered.iter().find(|quantity| quantity.symbol == *part)?.value.formula();
        let formula = formula.map(|formula| formula.replace(&in_letters));
        let formula_from = formula_from.filter(|_| lettered.is_empty());
        let letter =
            |(index, name): (usize, &Name)| Input { symbol: name.into(), source: Source::Letter(index), entry: None };
        let inputs = quantities.iter().map(|quantity| self.input(quantity));
        let inputs: Vec<_> = inputs.chain(self.letters.iter().enumerate().map(letter)).collect();
        let derivative = differentiated(step).map(|(of, by)| {
            let gives = |line: &Line| matches!(&line.step.value, Value::Formulas(own) if own.as_slice() == of);
            Derivative { from: self.all.iter().rposition(gives), of, by }
        });
        let (own, value) = (inputs.len(), Block::UNDEFINED);
        let mut line = Line {
            step,
            formula: 0.into(),
            inputs,
            own,
            value,
            formula_from,
            derivative,
            is_settled,
            is_answer: false,
        };
        self.add_lookalikes(&mut line);
        let formula = formula.filter(|formula| !is_settled && !formula.is_larger_than(LARGEST_FORMULA));
        let worked = formula.map(|formula| line.slotted(&formula)).map(|tree| (self.right_value(&line, &tree), tree));
        let stated = self.block(&step.value);
        let is_faithful = |(value, _): &(Block, Expr)| match (line.test(), stated) {
            (Some(test), _) => step.value == Value::Word(test(value.entries())),
            (None, stated) => stated.is_some_and(|stated| stated.same(value)),
        };
        (line.value, line.formula) = match (worked.filter(is_faithful), stated, formula_of(&step.value)) {
            (Some(worked), ..) => worked,
            (None, Some(value), Some(formula)) if !formula.is_larger_than(4 * LARGEST_FORMULA) => {
                line.formula_from = None;
                (value, line.slotted(&formula))
            }
            _ => return,
        };
        self.all.push(line);
    }

    /// The values that might be taken for its inputs.
    fn add_lookalikes(&self, line: &mut Line) {
        let others: Vec<_> = self.all.iter().filter(|other| other.is_like(line) && other.own == line.own).collect();
        for other in [others.last(), others.first()] {
            let inputs = other.map_or(&line.inputs, |other| &other.inputs)[..line.own].to_vec();
            line.inputs.extend(inputs);
        }
        let is_neighbour =
            |other: &Line| other.step.id.row == line.step.id.row && matches!(other.step.value, Value::Numbers(_));
        line.inputs
            .extend((0..self.all.len()).filter(|index| is_neighbour(&self.all[*index])).map(|index| self.whole(index)));
    }

    fn whole(&self, index: usize) -> Input {
        Input { symbol: self.all[index].step.quantity().symbol, source: Source::Line(index, None), entry: None }
    }

    /// Copying out the answer is a line too, where any other line may be taken for it.
    fn add_answer(&mut self, step: &'a Step, value: Block) {
        let last = self.all.len() - 1;
        let is_formulas = |step: &Step| matches!(step.value, Value::Formulas(_));
        // To stop a step short is a listed slip.
        let one_short = self.all[..last].iter().rposition(|other| other.step.id.is_point() && step.id.is_point());
        let could_be_taken = |index: &usize| {
            let other = &self.all[*index];
            other.value.is_shaped_like(&value)
                && is_formulas(other.step) == is_formulas(step)
                && !step.value.is_word()
                && Some(*index) != one_short
        };
        let inputs =
            [last; 3].into_iter().chain((0..last).filter(could_be_taken)).map(|index| self.whole(index)).collect();
        let (formula, formula_from, derivative) = (slot(0), None, None);
        self.all.push(Line {
            step,
            formula,
            inputs,
            own: 1,
            value,
            formula_from,
            derivative,
            is_settled: false,
            is_answer: true,
        });
    }
}

impl Source {
    /// The same, with a change to it if it is given.
    pub fn given(self, change: fn(Block) -> Block) -> Self {
        if let Self::Given(value) = self { Self::Given(change(value)) } else { self }
    }

    pub fn value<'a>(&'a self, line: impl Fn(usize) -> &'a Block, letters: &'a [f64]) -> View<'a> {
        match self {
            Self::Given(value) => value.view(),
            Self::Line(index, None) => line(*index).view(),
            Self::Line(index, Some(entry)) => line(*index).view().entry(*entry),
            Self::Letter(index) => View::number(&letters[*index]),
        }
    }
}

fn calculation(step: &Step) -> Option<&Calculation> {
    match (&step.by_hand, &step.working) {
        (Some(ByHand::Calculation(calculation) | ByHand::Test(calculation, _)), _)
        | (None, Working::Calculation(calculation)) => Some(calculation),
        _ => None,
    }
}

fn differentiated(step: &Step) -> Option<(Vec<Expr>, Vec<Name>)> {
    match (&step.by_hand, &step.working) {
        (Some(ByHand::Derivative { of, by }), _) => Some((of.clone(), by.clone())),
        (None, Working::Derivative { of, by, .. }) => Some((vec![of.clone()], by.clone())),
        _ => None,
    }
}

fn formula_of(value: &Value) -> Option<Expr> {
    match value {
        Value::Numbers(numbers) => Some(Expr::matrix(&numbers.map(Expr::from))),
        Value::Range(range) => Some(range.high.at.clone()),
        _ => value.formula(),
    }
}

/// What there is to work out in 0 < α < 2/c is its upper end.
fn upper_end(formula: &Expr) -> &Expr {
    match formula {
        Expr::Apply(crate::maths::Operator::Relation(_), sides) => &sides[sides.len() - 1],
        _ => formula,
    }
}
