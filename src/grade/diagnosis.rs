//! Chooses among the mistakes that give an answer, and says how sure that is.

use super::Certainty;
use super::search::{Cause, Findings};
use crate::engine::kinds::SINGULAR_DECIDED;
use crate::engine::replay::{Comparison, Place};
use crate::engine::{Fork, Slip};
use crate::maths::Text;
use crate::text;

/// The share of all the weight that a mistake needs to be stated. One that its kind lists has been seen in real work.
const LIKELY: f64 = 0.8;
const LIKELY_IF_LISTED: f64 = 0.6;
/// To be asked about, it needs this share, and must outweigh chance.
const POSSIBLE: f64 = 0.15;
/// Two mistakes may come to the same working, whatever the numbers. Then each counts this much against the other.
const SAME_WORKING: f64 = 0.4;
/// A set question's numbers are chosen to tell its slips apart, so one that outweighs chance by this needs no search.
const BEYOND_DOUBT: f64 = 3.0;

/// A listed slip that gives the answer.
pub(super) struct Suspect {
    pub fork: Fork,
    /// If not, the workings part in rows that a long run leaves out, and the fork only shows the effect.
    pub is_located: bool,
    /// How common it is, and the chance that someone who made it would type the answer.
    pub prior: f64,
    pub fit: f64,
}

pub(super) struct Diagnosis {
    pub slips: Vec<Slip>,
    pub certainty: Certainty,
    pub feedback: Text,
    /// Whether the feedback shows where in the working or the answer the mistake is.
    pub is_located: bool,
}

impl Suspect {
    pub fn is_exact(&self) -> bool {
        self.fit == 1.0
    }

    fn weight(&self) -> f64 {
        self.prior * self.fit
    }
}

/// `chance` is the weight of the view that the answer has no cause to find. `is_own` is for the learner's own problem.
pub(super) fn diagnose(
    suspects: &[Suspect],
    chance: f64,
    search: impl FnOnce() -> Findings,
    is_own: bool,
) -> Option<Diagnosis> {
    let first = suspects.first();
    // That the test is silent is a fact about the problem, whatever led the learner to their class.
    let is_fact = first.is_some_and(|first| first.fork.slip == SINGULAR_DECIDED);
    let is_clear =
        is_fact || !is_own && first.is_some_and(|first| first.is_exact() && first.weight() > BEYOND_DOUBT * chance);
    let Findings { causes, miscounts } = if is_clear { Findings::default() } else { search() };
    // The search finds many listed slips again, and a convention is often a slip seen from another course.
    let is_listed = |slip: Slip| suspects.iter().any(|suspect| suspect.fork.slip == slip);
    let (again, causes): (Vec<_>, Vec<_>) =
        causes.iter().partition(|cause| cause.edits.len() == 1 && cause.weight_of(is_listed) > 0.0);
    let listed =
        suspects.iter().enumerate().filter(|(place, suspect)| *place == 0 || !suspect.fork.slip.is_convention());
    let rivals = again.iter().map(|cause| SAME_WORKING * cause.weight_of(|slip| !is_listed(slip)));
    let explained: f64 = listed
        .map(|(_, suspect)| suspect.weight())
        .chain(rivals)
        .chain(causes.iter().map(|cause| cause.weight()))
        .sum();
    let (chance, best) = (chance + miscounts, causes.first().copied());
    let share = |weight: f64| weight / (explained + chance);
    let is_possible = |weight: f64| share(weight) >= POSSIBLE && weight >= chance;
    let certainty = |is_likely: bool| if is_likely { Certainty::Likely } else { Certainty::Possible };
    let is_best =
        |first: &Suspect| is_possible(first.weight()) && best.is_none_or(|best| best.weight() < first.weight());
    if let Some(first) = first.filter(|first| first.is_exact() || is_best(first)) {
        let certainty = certainty(is_fact || first.is_exact() && share(first.weight()) >= LIKELY_IF_LISTED);
        // To stop a step short, say, is to leave out a term, which would be no other cause.
        let has_rivals = certainty == Certainty::Possible && !first.fork.slip.is_at_end;
        let rival = best.filter(|best| has_rivals && is_possible(best.weight()));
        let rival: Vec<_> = rival.iter().flat_map(|rival| &rival.edits).map(|edit| edit.slip).collect();
        let slips = suspects.iter().map(|suspect| suspect.fork.slip).chain(rival.iter().copied()).collect();
        return Some(Diagnosis {
            slips,
            certainty,
            feedback: of_listed(suspects, &rival, certainty, is_own),
            is_located: true,
        });
    }
    let best = best.filter(|best| is_possible(best.weight()))?;
    let otherwise = best.weight_of(|slip| slip != best.edits[0].slip);
    let certainty = certainty(best.is_exact && share(best.weight() - SAME_WORKING * otherwise) >= LIKELY);
    let mut slips: Vec<_> = best.edits.iter().map(|edit| edit.slip).collect();
    slips.dedup();
    let is_located = best.comparisons.iter().any(|line| line.place != Place::Answer && !line.right.is_empty());
    Some(Diagnosis { feedback: of_found(best, &slips, certainty), slips, certainty, is_located })
}

fn titles(slips: &[Slip]) -> Text {
    Text::join(slips.iter().map(|slip| slip.title), ", and also ")
}

/// The likeliest slip in full, and the next likeliest by name. On their own problem, a learner is told how to switch
/// to another course's convention.
fn of_listed(suspects: &[Suspect], rival: &[Slip], certainty: Certainty, is_own: bool) -> Text {
    let Some((Suspect { fork, is_located, .. }, others)) = suspects.split_first() else { return Text::EMPTY };
    let explanation = match (certainty, is_located) {
        (Certainty::Likely, true) => (fork.slip.explain)(fork),
        (Certainty::Likely, false) => text!("That comes from {}.", fork.slip.title),
        (Certainty::Possible, true) => {
            text!("Did you reach that by {}? If so, {}", fork.slip.title, (fork.slip.explain)(fork).into_clause())
        }
        (Certainty::Possible, false) => text!("Did you reach that by {}?", fork.slip.title),
    };
    let (conventions, others): (Vec<_>, Vec<_>) = others.iter().partition(|other| other.fork.slip.is_convention());
    // Where the test is silent the class given may well be the true one, so nothing else is held against it.
    let most = if fork.slip == SINGULAR_DECIDED { 0 } else { 2 };
    let others = others.iter().map(|other| other.fork.slip.title.into()).chain([titles(rival)]);
    let others = Text::join(others.take(most), ", or by ");
    let also = (!others.is_empty()).then(|| text!(" You would also get it by {}.", others));
    let other_way =
        conventions.first().filter(|_| is_own).map(|other| text!(" {}", (other.fork.slip.explain)(&other.fork)));
    let convention = conventions.first().map_or(fork.slip, |other| other.fork.slip);
    text!("{}{}{}{}", explanation, other_way, is_own.then(|| how_to_switch(convention)).flatten(), also)
}

fn how_to_switch(slip: Slip) -> Option<Text> {
    let how = match (slip.switch, slip.lines) {
        _ if !slip.is_convention() => return None,
        ("", "") => return None,
        ("", lines) => format!("use the kind custom, with the rule “{lines}”"),
        (switch, _) => format!("set {switch}"),
    };
    Some(text!(" If your course means that, {}.", how))
}

/// The mistake by name, then the learner's line beside the right one, then what to do.
fn of_found(cause: &Cause, slips: &[Slip], certainty: Certainty) -> Text {
    let is_likely = certainty == Certainty::Likely;
    let place = match &cause.comparisons[..] {
        [Comparison { place: Place::OneRow, .. }] => ", in just one line",
        [Comparison { place: Place::Repeatedly, .. }] => ", more than once",
        _ => "",
    };
    let opening =
        text!(if is_likely { "That comes from {}{}." } else { "Did you reach that by {}{}?" }, titles(slips), place);
    let lines = cause.comparisons.iter().flat_map(|Comparison { place, yours, right }| {
        let sentence = |template, line: &Text| if line.is_empty() { Text::EMPTY } else { text!(template, line) };
        match place {
            Place::Answer if yours.is_empty() => [Text::EMPTY, Text::EMPTY],
            Place::Answer => [sentence("It is the value of {}.", yours), sentence("The question asks for {}.", right)],
            Place::OneRow if cause.fits_other_rows => [
                sentence("More than one of the steps would give it. One is {}.", yours),
                sentence("It should be {}.", right),
            ],
            _ if is_likely => [sentence("You have {}.", yours), sentence("It should be {}.", right)],
            _ => [sentence("You would have {}.", yours), sentence("It should be {}.", right)],
        }
    });
    // What is said of the answer alone is not true of it when there is a mistake before.
    let ends_a_pair = cause.comparisons.len() > 1 && cause.comparisons.iter().any(|line| line.place == Place::Answer);
    let advice = cause.edits.iter().take(if ends_a_pair { 1 } else { 2 }).map(|edit| Text::from(edit.advice));
    Text::join([opening].into_iter().chain(lines).chain(advice), " ")
}
