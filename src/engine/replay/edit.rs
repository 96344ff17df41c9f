//! One way of going wrong at a node of a formula.

use super::block::Block;
use super::evaluate::IN_HEAD;
use super::lines::{Input, Line, Lines};
use crate::engine::Slip;
use crate::engine::rule::Recipe;
use crate::maths::{Builtin, Expr, Operator, Text};

/// A mistake, with its words and how common it is.
#[derive(Debug)]
pub struct Edit {
    pub slip: Slip,
    /// What to do instead.
    pub advice: &'static str,
    /// From 1 for the commonest down. Its chances are shared among the places where it could be made.
    pub(super) weight: f64,
}

/// It needs no explanation of its own, since the lines are shown.
pub(super) const fn slip(name: &'static str, title: &'static str) -> Slip {
    Slip::new(name, title, |_| Text::EMPTY)
}

impl Edit {
    pub(super) const fn new(weight: f64, name: &'static str, title: &'static str, advice: &'static str) -> Self {
        Self::of(weight, slip(name, title), advice)
    }

    /// A slip that a kind lists as well.
    pub(super) const fn of(weight: f64, slip: Slip, advice: &'static str) -> Self {
        Self { slip, advice, weight }
    }

    pub(super) const fn makes(self, make: fn(&Spot) -> Vec<Expr>) -> TreeEdit {
        TreeEdit { edit: self, make, is_habit: false }
    }
}

pub(super) struct TreeEdit {
    pub edit: Edit,
    /// Each thing that the node might become.
    pub make: fn(&Spot) -> Vec<Expr>,
    /// Someone who makes it tends to make it wherever they can.
    pub is_habit: bool,
}

impl TreeEdit {
    pub const fn habit(self) -> Self {
        Self { is_habit: true, ..self }
    }
}

/// A line that is a little out, for no reason. It is never given as a cause: it is what causes have to beat.
pub const MISCOUNT: Slip = slip("miscount", "miscounting");

pub(super) static MISCOUNTED: TreeEdit = Edit::of(2.0, MISCOUNT, "").makes(|spot| {
    let is_sum = spot.node.any(&|part| matches!(part, Expr::Sum(_) | Expr::Apply(Operator::Dot, _)));
    let applies = spot.is_root && is_sum && !spot.line.step.id.is_point();
    [-3, -2, -1, 1, 2, 3].into_iter().filter(|_| applies).map(|by| Expr::sum([spot.node.clone(), by.into()])).collect()
});

/// A node, where it stands.
#[derive(Clone, Copy)]
pub(super) struct Spot<'a> {
    pub node: &'a Expr,
    pub is_root: bool,
    pub line: &'a Line<'a>,
    pub lines: &'a Lines<'a>,
}

impl Spot<'_> {
    /// The place among the line's own inputs that the node is.
    pub fn slot(&self) -> Option<usize> {
        Recipe::item(self.node).filter(|place| *place < self.line.own)
    }

    pub fn input(&self, part: &Expr) -> Option<&Input> {
        self.line.inputs.get(Recipe::item(part)?)
    }

    /// What a part comes to in the right working.
    pub fn value(&self, part: &Expr) -> Block {
        self.lines.right_value(self.line, part)
    }

    /// Whether the node is a value that gets written down: an input, or the result.
    pub fn is_written(&self) -> bool {
        self.is_root || self.slot().is_some() && !self.is_letter(self.node)
    }

    pub fn is_letter(&self, part: &Expr) -> bool {
        self.input(part).is_some_and(|input| matches!(input.source, super::lines::Source::Letter(_)))
    }

    /// Whether the node is the whole of a step from one point to the next.
    pub fn is_update(&self) -> bool {
        self.is_root && !self.line.is_answer && self.line.step.id.is_point()
    }

    pub fn terms(&self) -> &[Expr] {
        if let Expr::Sum(terms) = self.node { terms } else { &[] }
    }

    pub fn factors(&self) -> &[Expr] {
        if let Expr::Product(factors) = self.node { factors } else { &[] }
    }

    pub fn quotient(&self) -> Option<[Expr; 2]> {
        if let Expr::Quotient(pair) = self.node { Some((**pair).clone()) } else { None }
    }

    /// The base and the exponent.
    pub fn power(&self) -> Option<[Expr; 2]> {
        if let Expr::Power(pair) = self.node { Some((**pair).clone()) } else { None }
    }

    pub fn operands(&self, operator: Operator) -> &[Expr] {
        match self.node {
            Expr::Apply(own, operands) if *own == operator => operands,
            _ => &[],
        }
    }

    pub fn argument(&self, function: Builtin) -> Option<Expr> {
        matches!(self.node, Expr::Call(own, _) if *own == function).then(|| self.node.children()[0].clone())
    }
}

pub(super) fn only_if(applies: bool, make: impl FnOnce() -> Expr) -> Vec<Expr> {
    Vec::from_iter(applies.then(make))
}

pub(super) fn in_head(formula: Expr) -> Expr {
    formula.marked(IN_HEAD)
}

pub(super) fn negated(formula: &Expr) -> Expr {
    if let Expr::Negative(size) = formula { (**size).clone() } else { -formula.clone() }
}

/// A term with its size changed and its sign kept.
pub(super) fn resized(term: &Expr, change: impl FnOnce(&Expr) -> Option<Expr>) -> Option<Expr> {
    if let Expr::Negative(size) = term { change(size).map(|size| -size) } else { change(term) }
}

/// The parts with one of them replaced, or left out.
pub(super) fn with_part(parts: &[Expr], index: usize, part: Option<Expr>) -> Vec<Expr> {
    parts[..index].iter().cloned().chain(part).chain(parts[index + 1..].iter().cloned()).collect()
}

/// One entry of a vector or a matrix, counting down each column from 0.
pub(super) fn entry(whole: &Expr, index: usize) -> Expr {
    whole.clone().subscript(index + 1)
}
