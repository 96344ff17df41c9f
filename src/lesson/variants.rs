//! Which draws of a page are offered.
//!
//! A draw must be sound in itself, and must hold up beside the page's other draws. The first few sound ones, in an
//! order that no seed changes, set that [`Standard`]. At least one of them meets it, so a draw never comes up empty.

use std::collections::BTreeSet;

use rand_pcg::Pcg64;

use super::draw::{Drawn, Item};
use super::page::Page;
use super::report::{Fault, Report};
use super::vary::{Values, stream};
use crate::engine::{Form, Part, Value, Word};
use crate::grade::Verdict;
use crate::maths::Number;

/// How many sound draws set the standard.
const SETTERS: usize = 12;
/// How many draws are worked in search of those.
pub(super) const SEARCHED: usize = 400;
/// How many draws a seed tries, before it settles for one that set the standard.
const TRIES: usize = 40;
/// Nobody is asked to work by hand with a number this large.
const TOO_LARGE: f64 = 1e6;
const UNTIDY: f64 = 1e4;

/// Why a draw is not offered.
#[derive(Clone, Debug)]
pub(super) enum Refusal {
    /// It cannot be set at all.
    Fails(Fault),
    /// It can be set, but makes a poor question.
    Poor(Fault),
}

impl From<Fault> for Refusal {
    fn from(fault: Fault) -> Self {
        Self::Fails(fault)
    }
}

/// What draws are compared by.
#[derive(Clone, Debug)]
pub(super) struct Merits {
    /// Its exact numbers are short.
    tidy: bool,
    /// The answers that are words, counts or selections. Which slips show depends on these, and a page whose answer
    /// was always "saddle" would teach nothing, so only draws that agree in them are compared.
    outcome: Vec<Value>,
    /// Each slip that can be told from the key, with the index of its ask.
    slips: BTreeSet<(usize, String)>,
}

#[derive(Debug)]
pub(super) struct Standard {
    wants_tidy: bool,
    setters: Vec<(Values, Merits)>,
}

impl Merits {
    pub fn of(drawn: &Drawn) -> Self {
        let questions = || drawn.items().iter().map(|item| &item.question);
        let is_tidy =
            |number: Number| number.value().abs() < UNTIDY && (number.is_readable() || number.exact().is_none());
        let outcome = questions().map(|question| question.solution.answer()).filter(|answer| {
            matches!(answer.form, Form::Count) || matches!(answer.value, Value::Word(_) | Value::Selection(_))
        });
        let slips = questions()
            .enumerate()
            .flat_map(|(ask, question)| question.slips.iter().map(move |(slip, _)| (ask, slip.to_string())));
        Self {
            tidy: drawn.items().iter().flat_map(typed_numbers).all(is_tidy),
            outcome: outcome.map(|answer| answer.value.clone()).collect(),
            slips: slips.collect(),
        }
    }
}

/// The numbers that a learner works out.
fn typed_numbers(item: &Item) -> impl Iterator<Item = Number> {
    let solution = &item.question.solution;
    let asked = solution.steps().iter().filter(|step| step.part == Part::Asked);
    asked.chain([solution.answer()]).flat_map(|step| step.value.numbers())
}

impl Standard {
    fn new(mut setters: Vec<(Values, Merits)>) -> Self {
        // Where tidy draws are rare, the page is one for a calculator, and insisting would leave few variants.
        let wants_tidy = 4 * setters.iter().filter(|(_, merits)| merits.tidy).count() >= setters.len();
        setters.retain(|(_, merits)| merits.tidy || !wants_tidy);
        Self { wants_tidy, setters }
    }

    /// How a draw falls short, if it does.
    pub fn shortfall(&self, merits: &Merits) -> Option<String> {
        if self.wants_tidy && !merits.tidy {
            return Some("the numbers are too long for hand arithmetic".into());
        }
        let rivals = self.setters.iter().map(|(_, rival)| rival);
        let mut better =
            rivals.filter(|rival| rival.outcome == merits.outcome && rival.slips.is_superset(&merits.slips));
        let (_, slip) = better.find_map(|rival| rival.slips.difference(&merits.slips).next())?;
        Some(format!("the slip {slip} gives the right answer"))
    }
}

impl Page {
    /// The page with one set of numbers. A seed gives the same on every machine.
    pub fn draw(&self, seed: u64) -> Result<Drawn, Report> {
        let mut faults = self.text_faults();
        match self.choose(seed) {
            Ok(drawn) if faults.is_empty() => return Ok(drawn),
            Ok(_) => {}
            Err(fault) => faults.push(fault),
        }
        Err(Report::new(&self.source, faults))
    }

    pub(super) fn text_faults(&self) -> Vec<Fault> {
        self.prose().iter().flat_map(|prose| prose.faults(&self.source)).collect()
    }

    fn choose(&self, seed: u64) -> Result<Drawn, Fault> {
        let mut random = stream(&self.id, seed);
        if !self.varies() {
            let values = self.sample().next().ok_or_else(|| self.nothing_allowed())?;
            return self.sound(&values, &mut random).map_err(Refusal::into_fault);
        }
        let standard = self.standard()?;
        let own = self.vary.combinations(stream(&self.id, !seed)).filter(|values| self.vary.allows(values));
        let reserve = standard.setters.iter().cycle().skip((seed % standard.setters.len() as u64) as usize);
        own.take(TRIES)
            .chain(reserve.take(standard.setters.len()).map(|(values, _)| values.clone()))
            .filter_map(|values| self.sound(&values, &mut random).ok())
            .find(|drawn| standard.shortfall(&Merits::of(drawn)).is_none())
            .ok_or_else(|| Fault::new(self.vary.span.clone(), "no variant is usable"))
    }

    /// Every combination, in the order that no seed changes.
    pub(super) fn combinations(&self) -> impl Iterator<Item = Values> {
        self.vary.combinations(stream("", 0))
    }

    pub(super) fn sample(&self) -> impl Iterator<Item = Values> {
        self.combinations().filter(|values| self.vary.allows(values))
    }

    /// The draw with these values, if it is sound in itself.
    pub(super) fn trial(&self, values: &[Number]) -> Result<Drawn, Refusal> {
        self.sound(values, &mut stream("", 0))
    }

    pub(super) fn merits(&self, values: &[Number]) -> Result<Merits, Refusal> {
        self.trial(values).map(|drawn| Merits::of(&drawn))
    }

    fn standard(&self) -> Result<&Standard, Fault> {
        let set = || self.set_standard(self.sample().take(SEARCHED).map(|values| (self.merits(&values), values)));
        self.standard.get_or_init(set).as_ref().map_err(Fault::clone)
    }

    /// `trials` are those of the sample, in order.
    pub(super) fn set_standard(
        &self,
        trials: impl Iterator<Item = (Result<Merits, Refusal>, Values)>,
    ) -> Result<Standard, Fault> {
        let (mut setters, mut refused) = (Vec::new(), Vec::new());
        for (trial, values) in trials {
            match trial {
                Ok(merits) => setters.push((values, merits)),
                Err(refusal) => refused.push((refusal.into_fault(), values)),
            }
            if setters.len() == SETTERS {
                break;
            }
        }
        if !setters.is_empty() {
            return Ok(Standard::new(setters));
        }
        let like = |fault: &Fault| refused.iter().filter(|(other, _)| other.span == fault.span).count();
        let commonest = refused.iter().rev().max_by_key(|(fault, _)| like(fault));
        let (fault, values) = commonest.ok_or_else(|| self.nothing_allowed())?;
        // A fault that every draw shares word for word has nothing to do with the numbers.
        if refused.iter().all(|(other, _)| other == fault) && fault.span.as_ref() != Some(&self.vary.span) {
            return Err(fault.clone());
        }
        Err(fault.clone().note(format!("no variant is usable; this one has {}", self.vary.describe(values))))
    }

    fn nothing_allowed(&self) -> Fault {
        Fault::new(self.vary.require_span.clone(), "no values of the varied names meet this")
            .help("loosen `require`, or give `vary` other values")
    }

    fn sound(&self, values: &[Number], random: &mut Pcg64) -> Result<Drawn, Refusal> {
        let drawn = self.with_values(values, random)?;
        if self.is_exercise() {
            drawn.items().iter().try_for_each(|item| self.has_sound_key(item))?;
        }
        if self.varies() {
            drawn.items().iter().try_for_each(|item| self.suits_hand_work(item).map_err(Refusal::Poor))?;
        }
        Ok(drawn)
    }

    fn has_sound_key(&self, item: &Item) -> Result<(), Fault> {
        let (solution, fault) = (&item.question.solution, |message| Fault::new(self.given.span.clone(), message));
        let key = &solution.answer().value;
        if solution.unproved {
            return Err(fault("the list of critical points cannot be proved complete, so it is no key".into())
                .help("give a `box` to search in, or make the page an example"));
        }
        if !key.numbers().iter().all(|number| number.is_finite()) {
            return Err(fault(format!("the answer, {key}, is not finite")));
        }
        if item.question.mark(&format!("{key:#}")).verdict != Verdict::Correct {
            return Err(fault(format!("the answer, {key}, cannot be typed so that it is marked correct")));
        }
        Ok(())
    }

    /// An author who fixes the numbers has seen them, but a draw may run away.
    fn suits_hand_work(&self, item: &Item) -> Result<(), Fault> {
        let answer = item.question.solution.answer();
        let message = match (&answer.form, &answer.value) {
            (Form::Word(_), _) => return Ok(()),
            (_, Value::Word(Word::Diverges | Word::Cycles | Word::Undefined)) => "the run never gets to an answer",
            _ if typed_numbers(item).all(|number| number.value().abs() < TOO_LARGE) => return Ok(()),
            _ => "the numbers reach a million, too large for hand arithmetic",
        };
        Err(Fault::new(self.vary.span.clone(), message).help("try smaller values, a smaller rate or fewer steps"))
    }
}

impl Refusal {
    fn into_fault(self) -> Fault {
        let (Self::Fails(fault) | Self::Poor(fault)) = self;
        fault
    }
}
