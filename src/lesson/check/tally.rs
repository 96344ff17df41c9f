//! Tries a page's draws, counts those that are offered, and warns of those that should not exist.

use std::collections::{BTreeMap, HashMap};

use rayon::prelude::*;
use serde::Serialize;

use crate::engine::{Form, Value};
use crate::lesson::draw::{Drawn, Item};
use crate::lesson::page::Page;
use crate::lesson::report::Fault;
use crate::lesson::variants::{Merits, Refusal, SEARCHED};
use crate::lesson::vary::Values;

/// How many failing draws are named.
const NAMED: usize = 3;

/// An exercise's variants.
#[derive(Debug, Default, Serialize)]
pub struct Tally {
    pub id: String,
    /// How many combinations of values `vary` gives.
    pub combinations: u64,
    /// How many of them were looked at.
    pub tried: usize,
    /// How many are offered. It is an estimate unless all were tried.
    pub usable: u64,
    /// Of those tried, how many were passed over for each reason.
    #[serde(rename = "passed-over")]
    pub passed_over: BTreeMap<String, usize>,
}

impl Tally {
    fn pass_over(&mut self, reason: &str) {
        *self.passed_over.entry(reason.into()).or_default() += 1;
    }

    pub fn is_exact(&self) -> bool {
        self.tried as u64 == self.combinations
    }
}

/// What a learner is shown, and what they must then answer, whatever order the options come in.
struct Look {
    shown: Vec<String>,
    keys: Vec<String>,
}

impl Look {
    fn of(drawn: &Drawn) -> Self {
        let mut look = Self { shown: vec![drawn.text.clone()], keys: Vec::new() };
        for Item { question, prompt, .. } in drawn.items() {
            look.shown.push(prompt.clone().unwrap_or_else(|| question.problem.statement()));
            let answer = question.solution.answer();
            if let (Form::Selection { options, .. }, Value::Selection(right)) = (&answer.form, &answer.value) {
                look.shown.extend(options.iter().map(|option| option.text.clone()));
                look.keys.extend(right.iter().map(|index| options[*index].text.clone()));
            } else {
                look.keys.push(answer.value.to_string());
            }
        }
        look.shown.sort();
        look.keys.sort();
        look
    }
}

impl Page {
    /// Works up to `most` draws.
    pub(super) fn check(&self, most: usize) -> (Tally, Vec<Fault>) {
        let mut tally = Tally { id: self.id.clone(), combinations: self.vary.count(), ..Tally::default() };
        let (mut faults, mut sample) = (self.text_faults(), Vec::new());
        if self.given.is_partial {
            return (tally, [faults, self.further_faults(None)].concat());
        }
        for values in self.combinations() {
            if sample.len() == most {
                break;
            }
            tally.tried += 1;
            if self.vary.allows(&values) { sample.push(values) } else { tally.pass_over("`require` rules them out") }
        }
        let trial = |values: Values| (self.trial(&values).map(|drawn| (Merits::of(&drawn), Look::of(&drawn))), values);
        let trials: Vec<_> = sample.into_par_iter().map(trial).collect();
        let known = trials.iter().map(|(trial, values)| {
            (trial.as_ref().map(|(merits, _)| merits.clone()).map_err(Refusal::clone), values.clone())
        });
        // The standard must be the one that a draw finds, however small the sample.
        let rest = self.sample().take(SEARCHED).skip(trials.len()).map(|values| (self.merits(&values), values));
        let standard = match self.set_standard(known.chain(rest)) {
            Ok(standard) => standard,
            Err(fault) => return (tally, [faults, self.further_faults(Some(&fault)), vec![fault]].concat()),
        };
        let (mut offered, mut failures) = (Vec::new(), Vec::new());
        for (trial, values) in trials {
            match trial.map(|(merits, look)| (standard.shortfall(&merits), look)) {
                Ok((None, look)) => offered.push((look, values)),
                Ok((Some(reason), _)) | Err(Refusal::Poor(Fault { message: reason, .. })) => tally.pass_over(&reason),
                Err(Refusal::Fails(fault)) => {
                    tally.pass_over("they fail");
                    failures.push((fault, values));
                }
            }
        }
        faults.extend(self.failure_warnings(failures));
        faults.extend(offered.iter().take(1).flat_map(|(_, values)| self.name_warnings(values)));
        faults.extend(self.count_distinct(&offered, &mut tally));
        tally.usable = (u128::from(tally.usable) * u128::from(tally.combinations) / tally.tried as u128).max(1) as u64;
        (tally, faults)
    }

    /// Counts the draws that a learner could tell apart. Two that read alike but want other answers are a fault.
    fn count_distinct(&self, offered: &[(Look, Values)], tally: &mut Tally) -> Option<Fault> {
        let (mut seen, mut fault) = (HashMap::new(), None);
        for (look, values) in offered {
            let (keys, first) = *seen.entry(&look.shown).or_insert((&look.keys, values));
            // A plot may show what the words do not.
            if first == values || self.picture.is_some() {
                tally.usable += 1;
            } else if *keys == look.keys {
                tally.pass_over("they repeat another");
            } else if self.is_exercise() && fault.is_none() {
                let draws = [first, values].map(|values| self.vary.describe(values)).join("; and ");
                let message = "two variants read the same but have different answers";
                fault = Some(Fault::new(self.vary.span.clone(), message).note(format!("they have {draws}")));
            }
        }
        let help = "put each varied name that the answer depends on in the prompt, as in @{a}";
        fault.map(|fault| fault.help(help).warning())
    }

    /// A warning for each place where draws fail, naming some of them.
    fn failure_warnings(&self, mut failures: Vec<(Fault, Values)>) -> Vec<Fault> {
        failures.sort_by_key(|(fault, values)| (fault.span.as_ref().map(|span| span.start), values.clone()));
        let warning = |group: &[(Fault, Values)]| {
            let mut named: Vec<_> = group.iter().take(NAMED).map(|(_, values)| self.vary.describe(values)).collect();
            named.extend((group.len() > NAMED).then(|| format!("and {} more", group.len() - NAMED)));
            let fault = group[0].0.clone().warning().note(format!("the draw fails with {}", named.join("; ")));
            fault.help("such draws are never offered; rule them out with `require`, or change `vary`")
        };
        failures.chunk_by(|(a, _), (b, _)| a.span == b.span).map(warning).collect()
    }
}
