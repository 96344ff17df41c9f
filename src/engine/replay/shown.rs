//! A trial's first wrong line, beside the right one, in the learner's numbers.

use super::block::Block;
use super::evaluate::IN_HEAD;
use super::lines::{Line, Source};
use super::trials::{Piece, Replay, Trial};
use crate::engine::Value;
use crate::engine::rule::Recipe;
use crate::maths::{Expr, Operator, Rules, Text};
use crate::text;

/// Where a mistake was made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// In the one line where it could be.
    Once,
    /// In one row of several.
    OneRow,
    /// In this line, and again in later ones.
    Repeatedly,
    /// In giving the answer, after a right working.
    Answer,
}

pub struct Comparison {
    pub place: Place,
    pub yours: Text,
    /// It stops short of the value. It is empty where there is nothing to show but that.
    pub right: Text,
}

impl Replay<'_> {
    /// One for each change that the trial makes, in the order of the working.
    pub fn comparisons(&self, trial: &Trial) -> Vec<Comparison> {
        let values = self.working(trial);
        let comparison = |made: &super::trials::Made| {
            let change = &self.changes[made.change];
            let is_wrong = |index: &usize| {
                let (line, is_edited) = (&self.lines.all[*index], self.formula_in(trial, *index).is_some());
                is_edited && !self.value_in(line, &line.formula, &values).same(&values[*index])
            };
            let wrong: Vec<_> = change.formulas.iter().map(|(index, _)| *index).filter(is_wrong).collect();
            let (index, line) = (*wrong.first()?, &self.lines.all[*wrong.first()?]);
            let place = match &change.piece {
                _ if line.is_answer => Place::Answer,
                _ if made.row.is_some() => Place::OneRow,
                Some(piece) if piece.is_one_of_several => Place::Repeatedly,
                None if wrong.len() > 1 => Place::Repeatedly,
                _ => Place::Once,
            };
            Some(match &change.piece {
                Some(piece) if place != Place::OneRow => self.of_piece(piece, place),
                _ => self.of_line(trial, index, &values, place),
            })
        };
        trial.made.iter().flatten().filter_map(comparison).collect()
    }

    fn value_in(&self, line: &Line, formula: &Expr, values: &[Block]) -> Block {
        line.value_of(formula, |earlier| &values[earlier], &self.lines.probe)
    }

    fn of_piece(&self, Piece { line, of, by, slope, .. }: &Piece, place: Place) -> Comparison {
        let is_partial = self.lines.all[*line].derivative.as_ref().is_some_and(|derivative| derivative.by.len() > 1);
        let asked = match of {
            _ if is_partial => Expr::apply(Operator::Partial, [of.clone(), by.into()]),
            _ => of.clone().marked(Operator::Derivative),
        };
        let is_the_question = *line + 2 == self.lines.all.len() && self.lines.function().is_some_and(|(f, _)| f == of);
        let right = match of.derivation(by, is_partial).into_iter().next() {
            Some(first) if is_the_question => Some(first.formula),
            _ => of.derivative(by, Rules::Right).ok().filter(|_| !is_the_question),
        };
        let right = right.map(|right| asked.clone().equals(right).into()).unwrap_or_default();
        Comparison { place, yours: asked.equals(slope.collected()).into(), right }
    }

    fn of_line(&self, trial: &Trial, index: usize, values: &[Block], place: Place) -> Comparison {
        let line = &self.lines.all[index];
        let (step, found) = (line.step, values[index].written());
        let (made, formula) = self.formula_in(trial, index).unzip();
        let (formula, is_whole) =
            (&line.slotted(formula.unwrap_or(&line.formula)), made.is_none_or(super::trials::Made::is_in_every_entry));
        let has_letters = |formula: &Expr| formula.any(&|part| self.has_letters(line, part));
        if line.is_answer {
            // Its numbers would give the answer away, so only another line's name is shown.
            let other = Recipe::item(formula).map(|place| line.inputs[place].symbol.clone()).filter(|_| is_whole);
            let yours = other.map(|other| text!("{}", other)).unwrap_or_default();
            let formula = step.formula();
            return Comparison { place, yours, right: if formula.is_empty() { formula } else { step.lead(&formula) } };
        }
        let [yours, right] =
            [formula, &line.formula].map(|formula| with_signs_apart(&self.in_numbers(line, formula, values)));
        if line.test().is_some() {
            return Comparison { place, yours: Text::EMPTY, right: Text::EMPTY };
        }
        // An untidied derivative is not what anyone wrote.
        let is_untidy = made.is_some_and(|made| self.changes[made.change].piece.is_some());
        let yours = match yours {
            _ if has_letters(formula) => yours,
            _ if !is_whole || is_untidy || yours == found => found,
            _ => yours.comes_to(found),
        };
        let lead = |formula: Expr| match &step.value {
            Value::Range(range) => text!("{}$ < ${}", range.name, formula),
            _ => text!("{}$ = ${}", step.label, formula),
        };
        // A line with no working of its own would be just the value.
        let is_bare = index + 2 == self.lines.all.len() && (right == line.value.written() || line.derivative.is_some());
        Comparison { place, yours: lead(yours), right: if is_bare { Text::EMPTY } else { lead(right) } }
    }

    fn has_letters(&self, line: &Line, part: &Expr) -> bool {
        Recipe::item(part).is_some_and(|place| match line.inputs[place].source {
            Source::Letter(_) => true,
            Source::Line(earlier, _) => self.is_formulas(earlier),
            Source::Given(_) => false,
        })
    }

    fn is_formulas(&self, index: usize) -> bool {
        matches!(&self.lines.all[index].step.value, Value::Formulas(all) if !all.iter().all(Expr::is_constant))
    }

    /// The formula with its inputs put in, and nothing worked out but what is done in the head.
    fn in_numbers(&self, line: &Line, formula: &Expr, values: &[Block]) -> Expr {
        formula.replace(&|part| {
            let is_value = matches!(part, Expr::Variable(_) | Expr::Apply(IN_HEAD | Operator::Subscript, _));
            match part {
                _ if !is_value => None,
                _ if !part.any(&|inner| self.has_letters(line, inner)) => {
                    Some(self.value_in(line, part, values).written())
                }
                Expr::Apply(IN_HEAD, inner) => Some(self.in_numbers(line, &inner[0], values)),
                _ => Some(line.inputs.get(Recipe::item(part)?)?.symbol.clone()),
            }
        })
    }
}

/// Keeps the plus in 8 + (−1)·2, which would else be printed as 8 − 1·2 and hide the sign that is at fault.
fn with_signs_apart(formula: &Expr) -> Expr {
    let apart = |(index, term): (usize, &Expr)| match (term, term.children()) {
        (Expr::Product(_), [first @ Expr::Number(number), rest @ ..]) if index > 0 && number.is_negative() => {
            Expr::product([Expr::Sum([first.clone()].into())].into_iter().chain(rest.iter().cloned()))
        }
        _ => term.clone(),
    };
    formula.rewrite(&|part| {
        if let Expr::Sum(terms) = &part { Expr::sum(terms.iter().enumerate().map(apart)) } else { part }
    })
}
