//! Every way of editing the lines that is worth trying, likeliest first, and what each one gives.

use std::cell::RefCell;
use std::collections::BTreeMap;

use nalgebra::DMatrix;
use rayon::prelude::*;

use super::arithmetic::ROUNDED_EARLY;
use super::block::Block;
use super::edit::{Edit, MISCOUNT};
use super::evaluate::evaluate;
use super::givens::misreadings;
use super::lines::{Derivative, LARGEST_FORMULA, Lines, Source};
use super::operands::NOT_MOVED;
use super::parts::{Part, differentiate};
use super::rules::{BrokenRule, RULES};
use super::sites::{Edited, Site, WITH_ANOTHER, edited_line};
use crate::maths::{Expr, Name};

/// The bounds on the work: how many formulas are edited, how many nodes are differentiated with a broken rule, and how
/// many all the trials together evaluate.
const MOST_FORMULAS: usize = 1500;
const MOST_DIFFERENTIATED: usize = 12_000;
const MOST_NODES: usize = 200_000;
/// Fewer broken rules than this are not worth another thread.
const ATTEMPTS_A_TASK: usize = 16;
/// So many of the commonest mistakes are tried in pairs.
const PAIRED: usize = 24;

/// How the chance of a mistake falls when it is made in only one row, or in only some entries.
const IN_ONE_ROW: f64 = 0.6;
const IN_SOME_ENTRIES: f64 = 0.4;

const EVERY_ENTRY: u16 = u16::MAX;

/// One mistake, as the formulas that it puts in place of some lines' own.
pub(super) struct Change {
    pub edits: Vec<&'static Edit>,
    pub formulas: Vec<(usize, Expr)>,
    /// For a broken rule of differentiation, whose formulas keep their own letters.
    pub piece: Option<Piece>,
    prior: f64,
    /// Whether it changes several entries of a value, and so might be made in only some.
    is_broad: bool,
}

/// The first part that a broken rule is used on, and what it makes of it.
pub(super) struct Piece {
    pub line: usize,
    pub of: Expr,
    pub by: Name,
    pub slope: Expr,
    pub is_one_of_several: bool,
}

/// A change, and where it is made.
#[derive(Clone, Copy)]
pub(super) struct Made {
    pub change: usize,
    pub row: Option<usize>,
    /// A bit for each entry.
    entries: u16,
}

#[derive(Clone, Copy)]
pub struct Trial {
    pub(super) made: [Option<Made>; 2],
    /// How common it is, beside 1 for the commonest mistakes.
    pub prior: f64,
}

pub struct Replay<'a> {
    pub lines: Lines<'a>,
    /// The lines that the last one is worked from, in order.
    needed: Vec<usize>,
    pub(super) changes: Vec<Change>,
    /// The right value of each line.
    values: Vec<Block>,
}

impl Trial {
    /// How many changes it makes.
    pub fn changes(&self) -> usize {
        self.made.iter().flatten().count()
    }

    pub fn differs_only_in_row(&self, other: &Self) -> bool {
        matches!((self.made, other.made), ([Some(a), None], [Some(b), None]) if a.change == b.change && a.row != b.row)
    }
}

impl Made {
    pub fn is_in_every_entry(self) -> bool {
        self.entries == EVERY_ENTRY
    }
}

impl<'a> Replay<'a> {
    /// Unless the working `is_whole`, with no rows left out, only the copying of its answer is edited.
    pub fn new(lines: Lines<'a>, is_whole: bool) -> Self {
        let mut is_needed = vec![false; lines.all.len()];
        is_needed[lines.all.len() - 1] = true;
        let mut is_source = is_needed.clone();
        for (index, line) in lines.all.iter().enumerate().rev() {
            if line.is_settled || !is_needed[index] && !is_source[index] {
                continue;
            }
            for input in &line.inputs[..line.own] {
                if let Source::Line(earlier, _) = input.source {
                    is_needed[earlier] = true;
                }
            }
            for source in line.formula_from.into_iter().chain(line.derivative.as_ref().and_then(|own| own.from)) {
                is_source[source] = true;
            }
        }
        let needed = (0..is_needed.len()).filter(|index| is_needed[*index]).collect();
        let values = lines.all.iter().map(|line| line.value).collect();
        let mut replay = Self { lines, needed, changes: Vec::new(), values };
        let differentiated = (0..is_needed.len()).filter(|index| is_whole && (is_needed[*index] || is_source[*index]));
        let broken = || differentiated.flat_map(|index| replay.break_rules(index)).collect::<Vec<_>>();
        let (broken, edited) = rayon::join(broken, || replay.edit_trees(is_whole));
        replay.changes = broken.into_iter().chain(edited).collect();
        if is_whole {
            replay.misread_givens();
        }
        replay
    }

    /// Likeliest first, and no more than the bound on the work allows.
    pub fn trials(&self) -> Vec<Trial> {
        let mut trials = Vec::new();
        for (index, change) in self.changes.iter().enumerate() {
            let is_miscount = change.edits[0].slip == MISCOUNT;
            let lines = || change.formulas.iter().map(|(line, _)| &self.lines.all[*line]);
            let mut rows: Vec<_> =
                lines().filter(|line| line.derivative.is_none()).map(|line| line.step.id.row).collect();
            rows.dedup();
            let in_one_row =
                rows.iter().filter(|_| rows.len() > 1).map(|row| (Some(*row), IN_ONE_ROW / rows.len() as f64));
            let masks = lines().next().filter(|_| change.is_broad).map_or_else(Vec::new, |line| masks(&line.value));
            let in_some_entries = masks.iter().map(|mask| (*mask, IN_SOME_ENTRIES / masks.len() as f64));
            // Nobody miscounts by the same amount again and again.
            let in_every_row = (!is_miscount || rows.len() < 2).then_some((None, 1.0));
            let is_partial = is_miscount || change.edits[0].slip == NOT_MOVED;
            let in_every_entry = (!is_partial || masks.is_empty()).then_some((EVERY_ENTRY, 1.0));
            for (row, of_row) in in_every_row.into_iter().chain(in_one_row) {
                for (entries, of_entries) in in_every_entry.into_iter().chain(in_some_entries.clone()) {
                    let made = [Some(Made { change: index, row, entries }), None];
                    trials.push(Trial { made, prior: change.prior * of_row * of_entries });
                }
            }
        }
        trials.extend(self.pairs());
        trials.sort_by(|a, b| b.prior.total_cmp(&a.prior));
        let cost: usize = self.needed.iter().map(|line| self.lines.all[*line].formula.size()).sum();
        trials.truncate(MOST_NODES / cost);
        trials
    }

    fn pairs(&self) -> Vec<Trial> {
        let is_paired = |index: &usize| matches!(self.changes[*index].edits[..], [only] if ![MISCOUNT, NOT_MOVED].contains(&only.slip));
        let mut common: Vec<_> = (0..self.changes.len()).filter(is_paired).collect();
        common.sort_by(|a, b| self.changes[*b].prior.total_cmp(&self.changes[*a].prior));
        common.truncate(PAIRED);
        common.sort_by_key(|index| self.changes[*index].formulas[0].0);
        let mut pairs = Vec::new();
        for (place, first) in common.iter().enumerate() {
            for second in &common[place + 1..] {
                let [a, b] = [first, second].map(|index| &self.changes[*index]);
                if a.formulas.iter().all(|(line, _)| b.formulas.iter().all(|(other, _)| line != other)) {
                    let made = [*first, *second].map(|change| Some(Made { change, row: None, entries: EVERY_ENTRY }));
                    pairs.push(Trial { made, prior: a.prior * b.prior * WITH_ANOTHER });
                }
            }
        }
        pairs
    }

    /// The mistakes that a trial makes.
    pub fn edits(&self, trial: &Trial) -> Vec<&'static Edit> {
        trial.made.iter().flatten().flat_map(|made| self.changes[made.change].edits.clone()).collect()
    }

    /// What the last line comes to, with these values for the letters.
    pub fn value(&self, trial: &Trial, letters: &[f64]) -> Block {
        self.run(trial, letters, None).last().copied().unwrap_or(Block::UNDEFINED)
    }

    /// What it would come to if the problem had other numbers. Trials that agree on this are the same mistake.
    pub fn signature(&self, trial: &Trial) -> Block {
        let other = |given: Block| given.map(|number| 1.0137 * number + 0.0071);
        self.run(trial, &self.lines.probe, Some(other)).last().copied().unwrap_or(Block::UNDEFINED)
    }

    /// The value of each line.
    pub(super) fn working(&self, trial: &Trial) -> Vec<Block> {
        self.run(trial, &self.lines.probe, None)
    }

    /// The formula that a trial puts in a line, and how.
    pub(super) fn formula_in(&self, trial: &Trial, index: usize) -> Option<(Made, &Expr)> {
        let line = &self.lines.all[index];
        let is_here = |made: &&Made| made.row.is_none_or(|row| row == line.step.id.row || line.derivative.is_some());
        trial.made.iter().flatten().filter(is_here).find_map(|made| {
            let (_, formula) = self.changes[made.change].formulas.iter().find(|(own, _)| *own == index)?;
            Some((*made, formula))
        })
    }

    /// The value of each line, perhaps with `other` numbers for those that are given.
    fn run(&self, trial: &Trial, letters: &[f64], other: Option<fn(Block) -> Block>) -> Vec<Block> {
        let (mut values, mut is_as_before) = (self.values.clone(), other.is_none() && letters == self.lines.probe);
        for index in self.needed.iter().copied() {
            let (line, edited) = (&self.lines.all[index], self.formula_in(trial, index));
            is_as_before &= edited.is_none();
            if is_as_before {
                continue;
            }
            let others: Option<Vec<_>> =
                other.map(|other| line.inputs.iter().map(|own| own.source.given(other)).collect());
            let input = |variable: &Expr| {
                let place = line.place(variable)?;
                let source = others.as_ref().map_or(&line.inputs[place].source, |others| &others[place]);
                Some(source.value(|earlier| &values[earlier], letters))
            };
            values[index] = match edited.map(|(made, formula)| (made, evaluate(formula, &input))) {
                None => evaluate(&line.formula, &input),
                Some((_, wrong)) if !wrong.is_shaped_like(&line.value) => return vec![Block::UNDEFINED; values.len()],
                Some((made, wrong)) if made.is_in_every_entry() => wrong,
                Some((made, wrong)) => {
                    let right = evaluate(&line.formula, &input);
                    let entry =
                        |place: usize| if made.entries >> place & 1 == 1 { &wrong } else { &right }.view().entry(place);
                    Block::new(wrong.rows(), wrong.len(), |place| entry(place).entries[0])
                }
            };
        }
        values
    }

    /// The same edit at the same place of a step is one change, through all the rows.
    fn edit_trees(&self, is_whole: bool) -> Vec<Change> {
        let mut changes = BTreeMap::<(usize, Site), Change>::new();
        let mut known: Vec<(usize, Vec<Edited>)> = Vec::new();
        let mut spent = 0;
        for index in self.needed.iter().copied().rev() {
            let line = &self.lines.all[index];
            if line.is_settled || !is_whole && !line.is_answer || line.formula.is_larger_than(LARGEST_FORMULA) {
                continue;
            }
            let is_same = |other: usize| {
                let other = &self.lines.all[other];
                other.is_like(line) && other.formula == line.formula && other.inputs.len() == line.inputs.len()
            };
            let place = known.iter().position(|(other, _)| is_same(*other)).unwrap_or(known.len());
            if place == known.len() {
                if spent > MOST_FORMULAS {
                    continue;
                }
                known.push((index, edited_line(&self.lines, line)));
                spent += known[place].1.len();
            }
            let family = self.lines.all.iter().position(|other| other.is_like(line)).unwrap_or(index);
            // To round the answer itself is no mistake.
            let is_made = |edited: &&Edited| edited.edits[0].slip != ROUNDED_EARLY || index + 2 < self.lines.all.len();
            for Edited { site, edits, formula, prior, is_broad } in known[place].1.iter().filter(is_made) {
                let (prior, is_broad) = (*prior, *is_broad);
                let new = || Change { edits: edits.clone(), formulas: Vec::new(), piece: None, prior, is_broad };
                changes.entry((family, *site)).or_insert_with(new).formulas.insert(0, (index, formula.clone()));
            }
        }
        changes.into_values().collect()
    }

    fn misread_givens(&mut self) {
        let open: Vec<_> = self.needed.iter().copied().filter(|index| !self.lines.all[*index].is_settled).collect();
        for misreading in misreadings(&open.iter().map(|index| &self.lines.all[*index]).collect::<Vec<_>>()) {
            let formulas: Vec<_> =
                open.iter().filter_map(|index| Some((*index, misreading.formula(&self.lines.all[*index])?))).collect();
            let (edits, prior) = (vec![misreading.edit], misreading.prior);
            self.changes.extend((!formulas.is_empty()).then_some(Change {
                edits,
                formulas,
                piece: None,
                prior,
                is_broad: false,
            }));
        }
    }

    /// Breaks each rule at each part in turn, and then wherever it is used, by every variable and by one.
    fn break_rules(&self, index: usize) -> Vec<Change> {
        let line = &self.lines.all[index];
        let Some(Derivative { of, by, .. }) = line.derivative.as_ref().filter(|_| !line.is_settled) else {
            return Vec::new();
        };
        let size: usize = of.iter().map(Expr::size).sum();
        if size * by.len() > LARGEST_FORMULA || of.len() * by.len() > 9 {
            return Vec::new();
        }
        let (mut attempts, parts) = (Vec::new(), parts(of, by));
        let parts = parts.iter().map(|(node, by, term_depth, is_whole)| Part {
            node,
            by,
            term_depth: *term_depth,
            is_whole: *is_whole,
        });
        for rule in RULES {
            let sites = parts.clone().filter(|part| (rule.make)(part).is_some());
            let sites: Vec<_> = sites.map(|part| (part.node, part.by, part.term_depth.unwrap_or(0))).collect();
            let mut ways: Vec<Way> = Vec::new();
            let is_nested = sites.iter().any(|(.., depth)| *depth > 0);
            if sites.len() > 1 {
                ways.push((None, None, usize::MAX, 1.0));
                ways.extend(is_nested.then_some((None, None, 0, 0.5)));
            }
            let share = if sites.len() > 1 { 0.7 / sites.len() as f64 } else { 1.0 };
            ways.extend(sites.iter().map(|(node, name, _)| (Some(*node), Some(*name), usize::MAX, share)));
            for (place, (node, ..)) in sites.iter().enumerate() {
                if sites[place + 1..].iter().any(|(other, ..)| other == node)
                    && sites.iter().any(|(other, ..)| other != node)
                {
                    ways.push((Some(*node), None, usize::MAX, share));
                }
            }
            attempts.extend(ways.into_iter().map(|way| (rule, way)));
        }
        // Each mistake is carried through every later derivative.
        let derivatives = self.lines.all.iter().filter(|line| line.derivative.is_some());
        let cost: usize = derivatives.clone().map(|line| line.formula.size()).sum();
        attempts.sort_by(|(a, (.., of_a)), (b, (.., of_b))| (b.edit.weight * of_b).total_cmp(&(a.edit.weight * of_a)));
        attempts.truncate(MOST_DIFFERENTIATED / cost / derivatives.count().isqrt());
        let attempts = attempts.into_par_iter().with_min_len(ATTEMPTS_A_TASK);
        attempts.filter_map(|(rule, way)| self.broken(index, rule, way)).collect()
    }

    fn broken(&self, index: usize, rule: &'static BrokenRule, (node, name, depth, share): Way) -> Option<Change> {
        let Derivative { of, by, .. } = self.lines.all[index].derivative.as_ref()?;
        let piece = RefCell::new(None::<Piece>);
        let instead = |part: &Part| {
            let is_here = node.is_none_or(|node| node == part.node) && name.is_none_or(|name| name == part.by);
            let slope = (is_here && part.term_depth.unwrap_or(0) <= depth).then(|| (rule.make)(part))??;
            let mut piece = piece.borrow_mut();
            if let Some(first) = piece.as_mut() {
                first.is_one_of_several = true;
            }
            let (of, by) = (part.node.clone(), part.by.clone());
            piece.get_or_insert_with(|| Piece { line: index, of, by, slope: slope.clone(), is_one_of_several: false });
            Some(slope)
        };
        let mut found = vec![(index, jacobian(of, by, &instead))];
        let mut formulas = Vec::new();
        for (later, line) in self.lines.all.iter().enumerate().skip(index).filter(|(_, line)| !line.is_settled) {
            let source =
                |from: Option<usize>| found.iter().find(|(own, _)| Some(*own) == from).map(|(_, entries)| entries);
            if let Some(Derivative { by, from, .. }) = &line.derivative
                && let Some(entries) = source(*from)
            {
                found.push((later, jacobian(entries.as_slice(), by, &|_| None)));
            }
            let from = if line.derivative.is_some() { Some(later) } else { line.formula_from };
            let Some((_, entries)) = found.iter().find(|(own, _)| Some(*own) == from) else { continue };
            if entries.iter().any(|entry| entry.is_larger_than(4 * LARGEST_FORMULA)) {
                return None;
            }
            if self.needed.contains(&later) {
                formulas.push((later, Expr::matrix(entries)));
            }
        }
        let (edits, prior) = (vec![&rule.edit], rule.edit.weight * share);
        (!formulas.is_empty()).then(|| Change { edits, formulas, piece: piece.into_inner(), prior, is_broad: false })
    }
}

/// Where a rule is broken: at which part, by which variable, and how deep in brackets. Last is its share of the chance.
type Way<'a> = (Option<&'a Expr>, Option<&'a Name>, usize, f64);

/// Each part that is differentiated, once: with its variable, its depth if it is a term, and whether it is the whole.
fn parts<'a>(of: &[Expr], by: &'a [Name]) -> Vec<(Expr, &'a Name, Option<usize>, bool)> {
    let parts = RefCell::new(Vec::new());
    for (formula, name) in of.iter().flat_map(|formula| by.iter().map(move |name| (formula, name))) {
        differentiate(formula, name, &|part| {
            let own = (part.node.clone(), name, part.term_depth, part.is_whole);
            if !parts.borrow().contains(&own) {
                parts.borrow_mut().push(own);
            }
            None
        });
    }
    parts.into_inner()
}

/// A row for each formula and a column for each variable, but a gradient is a column.
fn jacobian(of: &[Expr], by: &[Name], instead: &dyn Fn(&Part) -> Option<Expr>) -> DMatrix<Expr> {
    let entries = DMatrix::from_fn(of.len(), by.len(), |i, j| differentiate(&of[i], &by[j], instead));
    if of.len() == 1 { entries.transpose() } else { entries }
}

/// The sets of entries that might go wrong alone: each one, and a matrix's diagonal or the rest.
fn masks(value: &Block) -> Vec<u16> {
    let each = (0..value.len()).filter(|_| value.len() > 1).map(|index| 1 << index);
    let diagonal = (0..value.len()).step_by(value.rows() + 1).map(|index| 1 << index).sum::<u16>();
    each.chain([diagonal, !diagonal].into_iter().filter(|_| value.is_matrix())).collect()
}
