//! Gives the verdict on an answer that has been read.

use super::compare::Typed;
use super::diagnosis::{Diagnosis, Suspect, diagnose};
use super::evidence::Evidence;
use super::keys::RoundedKey;
use super::points::Tally;
use super::rounding::Written;
use super::search::{Findings, Search};
use super::{Certainty, Entries, Question, Verdict, feedback, solutions};
use crate::engine::{Slip, Solution, Step, Value};
use crate::maths::Text;

/// A verdict, the slips that give the answer, and what to say.
pub(super) type Judgement = (Verdict, Vec<Slip>, Text);

fn plain(verdict: Verdict, feedback: impl Into<Text>) -> Judgement {
    (verdict, Vec::new(), feedback.into())
}

/// An answer, with all that it is held against.
struct Case<'a> {
    question: &'a Question,
    working: &'a Entries,
    typed: Typed<'a>,
    written: Written<'a>,
    step: &'a Step,
    /// The right working as it goes on from the learner's entries, and this step in it.
    followed: &'a Solution,
    own: &'a Step,
    /// Whether the answer is that step's.
    follows: bool,
    rounded: Vec<RoundedKey>,
    /// For a list of points.
    tally: Option<Tally<'a>>,
}

impl Question {
    /// Whatever can be said for an answer is tried before anything is held against it.
    pub(super) fn judge(
        &self,
        step: &Step,
        working: &Entries,
        typed: Typed,
        text: &str,
        searches: bool,
    ) -> (Judgement, Certainty) {
        let others = if step.id == self.solution.answer().id { self.problem.other_answers() } else { Vec::new() };
        if typed.matches(&step.value) || others.iter().any(|key| typed.matches(key)) {
            return (plain(Verdict::Correct, feedback::CORRECT), Certainty::Likely);
        }
        // The rest shares out its work several times, and threads that are kept awake take it sooner.
        rayon::scope(|_| self.judge_further(step, working, typed, Written(text), searches))
    }

    fn judge_further(
        &self,
        step: &Step,
        working: &Entries,
        typed: Typed,
        written: Written,
        searches: bool,
    ) -> (Judgement, Certainty) {
        let followed = working.last_step().and_then(|_| self.follow(working));
        let followed = followed.as_ref().unwrap_or(&self.solution);
        let own = followed.step(step.id).or_else(|| self.counterpart(followed, step.id)).unwrap_or(step);
        let rounded = self.rounded_keys(step, self.precision);
        let tally = Tally::of(typed, &own.value, written);
        let follows = own.value != step.value && typed.matches(&own.value);
        let case = Case { question: self, working, typed, written, step, followed, own, follows, rounded, tally };
        let excused = case.right().or_else(|| case.partly_right()).or_else(|| case.trivially_right());
        excused.map_or_else(|| case.wrong(searches), |judgement| (judgement, Certainty::Likely))
    }
}

impl Case<'_> {
    /// It is what comes of rounding along the way, or of the learner's own earlier entries.
    fn right(&self) -> Option<Judgement> {
        let follows = self.follows;
        let is_rounded_well = self.rounded.iter().any(|key| key.is_precise && self.typed.matches(&key.value));
        if is_rounded_well || follows && !self.working.has_strayed() {
            return Some(plain(Verdict::Correct, feedback::CORRECT));
        }
        (follows && !self.own.trivial).then(|| plain(Verdict::Carried, feedback::CARRIED))
    }

    /// It is right but rough, or says less than it could, or is a list with nothing wrong in it.
    fn partly_right(&self) -> Option<Judgement> {
        let (typed, written) = (self.typed, self.written);
        if let Some(tally) = &self.tally {
            return Some(tally.judge()).filter(|(verdict, ..)| *verdict != Verdict::Wrong);
        }
        if solutions::is_part_of(typed, &self.own.value) {
            return Some(plain(Verdict::Partial, solutions::SOME_MISSING));
        }
        let is_rough = |key: &Step| typed.is_rough(&key.value, written);
        if is_rough(self.step) || !self.own.trivial && self.own.value != self.step.value && is_rough(self.own) {
            return Some(self.too_short());
        }
        if self.rounded.iter().any(|key| typed.is_rounding(&key.value, written)) {
            return Some(plain(Verdict::Partial, feedback::rough_rows(typed.precision, &self.step.value.numbers())));
        }
        feedback::understated(typed.value, &self.own.value, written.0).map(|said| plain(Verdict::Partial, said))
    }

    fn trivially_right(&self) -> Option<Judgement> {
        self.follows.then(|| plain(Verdict::Wrong, feedback::TRIVIAL))
    }

    fn wrong(&self, searches: bool) -> (Judgement, Certainty) {
        let Self { question, working, typed, written, .. } = *self;
        let evidence = Evidence::new(typed, written, &self.own.value);
        let suspects = self.suspects(&evidence);
        let is_cut_short = |key: &Step| typed.is_too_short(&key.value, written);
        if !suspects.iter().any(Suspect::is_exact)
            && self.tally.is_none()
            && (is_cut_short(self.step) || self.own.value != self.step.value && is_cut_short(self.own))
        {
            return (self.too_short(), Certainty::Likely);
        }
        let entered = working.steps();
        let search =
            Search { solution: self.followed, entered: &entered, step: self.own, typed, written, evidence: &evidence };
        let search = || if searches { search.run() } else { Findings::default() };
        let listed = self.tally.as_ref().map(Tally::judge);
        let Some(Diagnosis { mut slips, certainty, feedback, is_located }) =
            diagnose(&suspects, evidence.chance, search, question.is_own)
        else {
            let unexplained = || plain(Verdict::Wrong, feedback::unexplained(typed, self.own));
            return (listed.unwrap_or_else(unexplained), Certainty::Likely);
        };
        // What is known for sure comes before a question, and a point that is not critical before its cause.
        let known = match listed {
            Some((_, in_list, said)) => {
                slips.extend(in_list);
                Some(said).filter(|_| suspects.is_empty() || certainty == Certainty::Possible)
            }
            None if !is_located => feedback::parts_at_fault(typed, self.own),
            None => feedback::entries_at_fault(typed, self.own).filter(|_| certainty == Certainty::Possible),
        };
        ((Verdict::Wrong, slips, Text::join(known.into_iter().chain([feedback]), " ")), certainty)
    }

    /// The listed slips that give the answer, as far as its digits go.
    fn suspects(&self, evidence: &Evidence) -> Vec<Suspect> {
        let Self { question, working, step, .. } = self;
        let fit = |slipped: &Value| {
            let is_exact = self.typed.matches_slip(slipped, &self.own.value)
                || self.tally.as_ref().is_some_and(|tally| tally.classes_follow(slipped));
            match slipped {
                _ if is_exact => 1.0,
                // Just short of exact, which only the precision wanted can decide.
                Value::Numbers(_) => evidence.fit_of(slipped).min(0.9),
                _ => 0.0,
            }
        };
        let mut forks = question.forks(step.id, working, self.followed, fit);
        if working.last_step().is_none() || working.has_strayed() {
            return forks;
        }
        if forks.is_empty() {
            // A right gradient may be typed and then not used, as when y is updated from the new x.
            return question.forks(step.id, &Entries::default(), &question.solution, fit);
        }
        // Someone whose earlier rows went our way has slipped, if that explains it as well as another course's way does.
        let has_rows = working.steps().iter().any(|step| step.is_point());
        if has_rows && forks.iter().any(|suspect| !suspect.fork.slip.is_convention()) {
            forks.retain(|suspect| !suspect.fork.slip.is_convention());
        }
        forks
    }

    fn too_short(&self) -> Judgement {
        plain(Verdict::Partial, feedback::too_short(self.typed.precision, &self.own.value.numbers()))
    }
}
