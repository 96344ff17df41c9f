//! Looks for edits of the working that give the answer, and weighs them against each other and against chance.

use rayon::prelude::*;

use super::compare::Typed;
use super::evidence::Evidence;
use super::rounding::Written;
use crate::engine::replay::{Block, Comparison, Edit, Lines, MISCOUNT, Replay, Trial};
use crate::engine::{Form, ListedPoint, Slip, Solution, Step, StepId, Value};
use crate::maths::{Expr, Number};

/// Formulas must agree at this many points.
const PROBES: usize = 3;
/// How far rounded coefficients may move a formula's value, as a share of it.
const ROUNDED_COEFFICIENTS: f64 = 2e-3;
/// Only so many of the likeliest trials that fit are told apart.
const MOST_KEPT: usize = 64;
/// Fewer trials than this are not worth another thread.
const TRIALS_A_TASK: usize = 128;

/// One mistake that gives the answer, in whichever words it is likeliest.
pub(super) struct Cause {
    pub edits: Vec<&'static Edit>,
    pub comparisons: Vec<Comparison>,
    /// Whether it gives the answer to the precision wanted, and not only to the digits typed.
    pub is_exact: bool,
    /// Whether the same mistake in another row gives the same, so that nobody can tell where it was made.
    pub fits_other_rows: bool,
    /// Each slip that it can be put down to, with how common that is times how well it fits.
    pub readings: Vec<(Slip, f64)>,
}

impl Cause {
    pub fn weight(&self) -> f64 {
        self.weight_of(|_| true)
    }

    pub fn weight_of(&self, counts: impl Fn(Slip) -> bool) -> f64 {
        self.readings.iter().filter(|(slip, _)| counts(*slip)).map(|(_, weight)| weight).sum()
    }
}

#[derive(Default)]
pub(super) struct Findings {
    /// Likeliest first.
    pub causes: Vec<Cause>,
    /// The weight of the plain miscounts that give the answer too.
    pub miscounts: f64,
}

/// What to search: the working as it goes on from the learner's entries, as far as one of its steps.
#[derive(Clone, Copy)]
pub(super) struct Search<'a> {
    pub solution: &'a Solution,
    pub entered: &'a [StepId],
    pub step: &'a Step,
    pub typed: Typed<'a>,
    pub written: Written<'a>,
    pub evidence: &'a Evidence,
}

impl<'a> Search<'a> {
    pub fn run(self) -> Findings {
        let found = match (&self.step.value, self.typed.value) {
            _ if matches!(self.step.form, Form::Count) => None,
            (Value::Numbers(_), Value::Numbers(_)) => self.numbers(),
            (Value::Range(key), Value::Range(own)) if key.low.at != own.low.at => None,
            (Value::Range(key), Value::Range(own)) if key.high.at.is_constant() && own.high.at.is_constant() => {
                self.numbers()
            }
            (Value::Range(key), Value::Range(own)) => self.formula(&key.high.at, &own.high.at),
            (Value::Formulas(key), Value::Formulas(own)) => self.formula(&Expr::matrix(key), &Expr::matrix(own)),
            (Value::Word(_), Value::Word(word)) => self.replay(self.step.id).map(|replay| {
                let letters = replay.lines.probes(&0.into()).swap_remove(0);
                findings(&replay, |trial| f64::from(replay.lines.word(&replay.value(trial, &letters)) == Some(*word)))
            }),
            (Value::Points(_), Value::Points(own)) => self.points(own),
            _ => None,
        };
        found.unwrap_or_default()
    }

    fn replay(self, last: StepId) -> Option<Replay<'a>> {
        let index = self.solution.steps().iter().rposition(|step| step.id == last)?;
        let steps: Vec<_> = self.solution.steps()[..=index].iter().collect();
        Some(Replay::new(Lines::new(&steps, self.entered)?, index < self.solution.first_gap()))
    }

    fn numbers(self) -> Option<Findings> {
        let replay = self.replay(self.step.id)?;
        let letters = replay.lines.probes(&0.into()).into_iter().next()?;
        Some(findings(&replay, |trial| self.evidence.fit_among_many(replay.value(trial, &letters).entries())))
    }

    fn formula(self, key: &Expr, own: &Expr) -> Option<Findings> {
        let replay = self.replay(self.step.id)?;
        let probes = replay.lines.probes(&(key.clone() + own.clone())).into_iter().take(PROBES);
        let values: Vec<_> = probes.map(|probe| (replay.lines.value_of(own, &probe), probe)).collect();
        let room = if self.written.has_decimals() { ROUNDED_COEFFICIENTS } else { 1e-9 };
        let agrees = |trial: &Trial, (own, probe): &(Block, Vec<f64>)| {
            let close = |(a, b): (&f64, &f64)| (a - b).abs() <= room * a.abs() + 1e-11;
            own.entries().len()
                == replay.value(trial, probe).entries().iter().zip(own.entries()).filter(|pair| close(*pair)).count()
        };
        // Letters are tried as numbers, which cannot show a mistake in the order of matrices.
        let is_like_key = values.iter().all(|(own, probe)| replay.lines.value_of(key, probe).same(own));
        (values.len() > 1 && !is_like_key)
            .then(|| findings(&replay, |trial| f64::from(values.iter().all(|value| agrees(trial, value)))))
    }

    /// Wrong points are the zeros of a wrong gradient, or else the right ones wrongly read off.
    fn points(self, own: &[ListedPoint]) -> Option<Findings> {
        let (Form::Points(form), Value::Points(key)) = (&self.step.form, &self.step.value) else { return None };
        let floats = |point: &ListedPoint| point.at.iter().map(|entry| entry.value()).collect::<Vec<_>>();
        let slack = |x: f64| self.typed.precision.half_unit(Number::rounded(x)).value();
        let is_at =
            |a: &[f64], b: &[f64]| a.len() == b.len() && a.iter().zip(b).all(|(a, b)| (a - b).abs() <= slack(*b));
        let (own, key): (Vec<_>, Vec<_>) = (own.iter().map(floats).collect(), key.iter().map(floats).collect());
        if own.iter().all(|own| key.iter().any(|key| is_at(key, own))) {
            return None;
        }
        let (names, derivative) = (form.f.variables(), self.solution.steps().first()?);
        let letters_at = |lines: &Lines, point: &[f64]| -> Vec<f64> {
            lines
                .letters()
                .iter()
                .map(|letter| names.iter().position(|name| name == letter).map_or(1.0, |axis| point[axis]))
                .collect()
        };

        let slopes = self.replay(derivative.id)?;
        let is_zero_at = |trial: &Trial, point: &Vec<f64>| {
            let slope = |point: &[f64]| slopes.value(trial, &letters_at(&slopes.lines, point));
            let here = slope(point);
            let nudged = |axis: usize| {
                let mut point = point.clone();
                point[axis] += slack(point[axis]);
                slope(&point)
            };
            let beside: Vec<_> = (0..point.len()).map(nudged).collect();
            here.entries().iter().enumerate().all(|(index, own)| {
                own.abs() < beside.iter().filter_map(|other| Some((other.entries().get(index)? - own).abs())).sum()
            })
        };
        let mut found = findings(&slopes, |trial| f64::from(own.iter().all(|point| is_zero_at(trial, point))));

        let flat = Step::new("flat", "the point", Form::NUMBER, Value::Formulas(Expr::vector(names).entries().ok()?));
        let read = Replay::new(Lines::new(&[derivative, &flat], &[derivative.id])?, false);
        let gives_all = |trial: &Trial| {
            let results: Vec<_> = key.iter().map(|point| read.value(trial, &letters_at(&read.lines, point))).collect();
            let is_given = |own: &Vec<f64>| results.iter().any(|result| is_at(result.entries(), own));
            f64::from(own.iter().all(is_given)) * if own.len() == key.len() { 1.0 } else { 0.2 }
        };
        found.causes.extend(findings(&read, gives_all).causes);
        found.causes.sort_by(|a, b| b.weight().total_cmp(&a.weight()));
        Some(found)
    }
}

fn findings(replay: &Replay, fit: impl Fn(&Trial) -> f64 + Sync) -> Findings {
    let weighed =
        replay.trials().into_par_iter().with_min_len(TRIALS_A_TASK).map(|trial| (trial, trial.prior * fit(&trial)));
    let mut fitting: Vec<_> = weighed.filter(|(_, weight)| *weight > 0.0).collect();
    fitting.sort_by(|(_, a), (_, b)| b.total_cmp(a));
    let (mut found, mut signatures) = (Findings::default(), Vec::<(Block, Trial)>::new());
    for (trial, weight) in fitting.into_iter().take(MOST_KEPT) {
        let (edits, signature) = (replay.edits(&trial), replay.signature(&trial));
        let reading = (edits[0].slip, weight);
        if edits[0].slip == MISCOUNT {
            found.miscounts += weight;
        } else if let Some(place) = signatures.iter().position(|(other, _)| other.same(&signature)) {
            found.causes[place].fits_other_rows |= signatures[place].1.differs_only_in_row(&trial);
            found.causes[place].readings.push(reading);
        } else {
            let comparisons = replay.comparisons(&trial);
            // An edit that changes nothing here explains nothing.
            if comparisons.len() == trial.changes() {
                found.causes.push(Cause {
                    edits,
                    comparisons,
                    is_exact: weight == trial.prior,
                    fits_other_rows: false,
                    readings: vec![reading],
                });
                signatures.push((signature, trial));
            }
        }
    }
    found.causes.sort_by(|a, b| b.weight().total_cmp(&a.weight()));
    found
}
