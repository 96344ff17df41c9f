//! A problem ready to be answered: its key, its precision, and what each slip would give.

use std::sync::Arc;

use super::claims::without_claims;
use super::compare::Typed;
use super::rounding::Written;
use super::solutions::is_part_of;
use super::{Certainty, Precision, Verdict, read};
use crate::engine::{Approach, Form, Part, Problem, ProblemError, ProblemResult, Slip, Solution, Step, StepId, Value};
use crate::maths::Text;
use crate::text;

#[derive(Clone, Debug)]
pub struct Question {
    pub problem: Problem,
    pub solution: Solution,
    pub precision: Precision,
    /// Each slip that can be told from the key, with the answer that it gives. Only a set question lists them.
    pub slips: Vec<(Slip, Value)>,
    /// The wrong answers that a lesson's author foresees.
    pub wrong: Vec<super::WrongAnswer>,
    /// Whether the learner posed it, and so can change it.
    pub(super) is_own: bool,
    /// The answer that each version of each slip gives. Only a set question keeps them.
    pub(super) slipped_answers: Option<Arc<[(Slip, Value)]>>,
    /// How many rows of a long run are worded.
    rows: usize,
}

#[derive(Clone, Debug)]
pub struct Mark {
    pub verdict: Verdict,
    /// The slips that give this answer, likeliest first, and how sure the first is.
    pub slips: Vec<Slip>,
    pub certainty: Certainty,
    pub feedback: Text,
    /// What the answer was read as.
    pub value: Option<Value>,
}

impl Mark {
    /// A mark that blames no slip.
    pub fn plain(verdict: Verdict, feedback: Text, value: Option<Value>) -> Self {
        Self { verdict, slips: Vec::new(), certainty: Certainty::Likely, feedback, value }
    }

    /// The slips to hold against the learner, which those that are only possible are not.
    pub fn sure_slips(&self) -> &[Slip] {
        if self.certainty == Certainty::Likely { &self.slips } else { &[] }
    }
}

/// The learner's own entries so far, which later steps may be worked from.
#[derive(Clone, Debug, Default)]
pub struct Entries {
    entries: Vec<(StepId, Value)>,
    /// Whether any of them is wrong.
    strayed: bool,
}

impl Entries {
    /// Goes on from what was typed for a step, right or wrong.
    pub fn keep(&mut self, step: StepId, mark: &Mark) {
        self.entries.extend(mark.value.clone().map(|value| (step, value)));
        self.strayed |= mark.value.is_some() && mark.verdict != Verdict::Correct;
    }

    pub fn has_strayed(&self) -> bool {
        self.strayed
    }

    pub(super) fn steps(&self) -> Vec<StepId> {
        self.entries.iter().map(|(id, _)| *id).collect()
    }

    pub(super) fn last_step(&self) -> Option<StepId> {
        self.entries.last().map(|(id, _)| *id)
    }
}

impl Question {
    /// A question for a lesson or quiz. It asks for the fewest digits that tell apart every slip which any digits can.
    pub fn new(problem: Problem) -> ProblemResult<Self> {
        let mut question = Self { is_own: false, ..Self::own(problem, 0)? };
        let slips: Vec<_> = question
            .slipped(&Entries::default())
            .into_iter()
            .map(|(slip, solution)| (slip, solution.answer().value.clone()))
            .collect();
        let is_numeric = !question.solution.answer().value.numbers().is_empty();
        let choices = if is_numeric { Precision::choices(question.problem.places) } else { vec![question.precision] };
        let possible = question.unlike_key(&slips, choices[choices.len() - 1]).len();
        for precision in choices {
            if question.slips.len() == possible {
                break;
            }
            let told_apart = question.unlike_roundings(question.unlike_key(&slips, precision), precision);
            if told_apart.len() > question.slips.len() {
                (question.precision, question.slips) = (precision, told_apart);
            }
        }
        Ok(Self { slipped_answers: Some(slips.into()), ..question })
    }

    /// The learner's own problem, for which the usual digits suffice, since nobody has asked them for more.
    /// Its first `rows` rows can each be marked, however long the run.
    pub fn own(problem: Problem, rows: usize) -> ProblemResult<Self> {
        let solution = problem.work(Approach { rows, ..Approach::default() })?;
        let precision = Precision::choices(problem.places)[0];
        Ok(Self {
            problem,
            solution,
            precision,
            slips: Vec::new(),
            wrong: Vec::new(),
            is_own: true,
            slipped_answers: None,
            rows,
        })
    }

    /// The slips whose answers are not the key, even roughly.
    fn unlike_key(&self, slips: &[(Slip, Value)], precision: Precision) -> Vec<(Slip, Value)> {
        let key = &self.solution.answer().value;
        let passes = |typed: Typed, written: Written| typed.is_rough(key, written) || is_part_of(typed, key);
        slips.iter().filter(|(_, value)| !self.passes_as_typed(value, precision, passes)).cloned().collect()
    }

    /// The slips whose answers do not come of rounding along the way.
    fn unlike_roundings(&self, mut slips: Vec<(Slip, Value)>, precision: Precision) -> Vec<(Slip, Value)> {
        let keys = self.rounded_keys(self.solution.answer(), precision);
        let passes = |typed: Typed, written: Written| {
            keys.iter().any(|key| key.is_precise && typed.matches(&key.value) || typed.is_rounding(&key.value, written))
        };
        slips.retain(|(_, value)| !self.passes_as_typed(value, precision, passes));
        slips
    }

    /// Whether an answer passes, typed either in full or to this precision.
    fn passes_as_typed(&self, value: &Value, precision: Precision, passes: impl Fn(Typed, Written) -> bool) -> bool {
        let (form, short) = (&self.solution.answer().form, rounded(value, precision));
        let passes = |value: &Value| passes(Typed { form, value, precision }, Written(&digits(value)));
        passes(value) || short != *value && passes(&short)
    }

    /// The precision in words, if any step asks for a number.
    pub fn precision_note(&self) -> Option<String> {
        let (steps, answer) = (self.solution.steps(), self.solution.answer());
        let takes_numbers =
            !matches!(answer.form, Form::Count | Form::Formulas(_) | Form::Selection { .. } | Form::Word(_));
        let asked = steps.iter().filter(|step| step.part == Part::Asked).chain([answer]);
        let numbers: Vec<_> = asked.flat_map(|step| step.value.numbers()).collect();
        let is_symbolic = matches!(&answer.form, Form::Range(symbols) if !symbols.is_empty());
        let is_needed = takes_numbers && !is_symbolic
            || numbers.iter().any(|number| number.places().is_none_or(|places| places > 3));
        // Where a whole number is both asked for and the answer, there is no rounding to speak of.
        let is_whole = self.precision == Precision::Places(0) && numbers.iter().all(|number| number.whole().is_some());
        (is_needed && !is_whole).then(|| format!("Exact, or to {}.", self.precision.describe(&numbers)))
    }

    /// The solution as it goes on from the learner's own entries.
    pub fn follow(&self, working: &Entries) -> Option<Solution> {
        self.problem.work(self.approach(working)).ok()
    }

    /// Marks the final answer.
    pub fn mark(&self, text: &str) -> Mark {
        self.mark_step(self.solution.answer(), &Entries::default(), text)
    }

    /// Marks a run's points in order, each going on from the one before, and gives the step that each is taken for.
    pub fn mark_rows(&self, rows: &[impl AsRef<str>]) -> ProblemResult<Vec<(&Step, Mark)>> {
        let (mut working, mut marks) = (Entries::default(), Vec::new());
        let mut points = self.solution.steps().iter().filter(|step| step.id.is_point()).peekable();
        for (row, text) in rows.iter().map(AsRef::as_ref).enumerate() {
            let too_many =
                || ProblemError::new("row", format!("{} rows were given, but this problem has {row}", rows.len()));
            let step = points.next().ok_or_else(too_many)?;
            let mut marked = (step, self.mark_step(step, &working, text));
            // A later step is meant only if it leaves room for the rows still to come.
            let rows_left = rows.len() - row - 1;
            let mut later: Vec<_> = points.clone().collect();
            later.truncate(later.len().saturating_sub(rows_left));
            later.extend((rows_left == 0).then(|| self.solution.answer()).filter(|answer| answer.id != step.id));
            if !matches!(marked.1.verdict, Verdict::Correct | Verdict::Carried)
                && let Some(leap) = later.into_iter().find_map(|later| self.as_later_step(later, text))
            {
                while points.next_if(|point| point.id.row <= leap.0.id.row).is_some() {}
                marked = leap;
            }
            working.keep(marked.0.id, &marked.1);
            marks.push(marked);
        }
        Ok(marks)
    }

    /// The mark for an answer that is right for a later step than the one it was given for.
    fn as_later_step<'a>(&self, step: &'a Step, text: &str) -> Option<(&'a Step, Mark)> {
        let value = read(step, text).ok()?;
        let name = if step.id == self.solution.answer().id { "the final answer".into() } else { step.label.clone() };
        let feedback = text!("Correct: that is {}, a later step.", name);
        let is_right = Typed { form: &step.form, value: &value, precision: self.precision }.matches(&step.value);
        is_right.then(|| (step, Mark::plain(Verdict::Correct, feedback, Some(value))))
    }

    /// Marks one of the solution's steps, given the learner's entries for those before it.
    pub fn mark_step(&self, step: &Step, working: &Entries, text: &str) -> Mark {
        self.marked(step, working, text, true)
    }

    /// The same verdict, without the search for an unlisted mistake, for when a step may not be the one that was meant.
    pub fn try_step(&self, step: &Step, working: &Entries, text: &str) -> Mark {
        self.marked(step, working, text, false)
    }

    fn marked(&self, step: &Step, working: &Entries, text: &str, searches: bool) -> Mark {
        match read(step, text) {
            Ok(value) => {
                let ((verdict, slips, feedback), certainty) = self.judge(
                    step,
                    working,
                    Typed { form: &step.form, value: &without_claims(&value), precision: self.precision },
                    text,
                    searches,
                );
                let (verdict, feedback) = self.reservation(step, &value, verdict).unwrap_or((verdict, feedback));
                self.in_authors_words(step, Mark { verdict, slips, certainty, feedback, value: Some(value) })
            }
            Err(error) => {
                let feedback = error.to_string();
                let feedback =
                    feedback.get(..1).map_or(feedback.clone(), |first| first.to_uppercase() + &feedback[1..])
                        + if feedback.ends_with('?') { "" } else { "." };
                Mark::plain(Verdict::Unreadable, feedback.into(), None)
            }
        }
    }

    pub(super) fn approach<'a>(&self, working: &'a Entries) -> Approach<'a> {
        Approach { entries: &working.entries, rows: self.rows, without_figure: true, ..Approach::default() }
    }

    /// The step of another working that stands for this one. An answer stands for the answer, whatever it is called.
    pub(super) fn counterpart<'a>(&self, other: &'a Solution, id: StepId) -> Option<&'a Step> {
        if id == self.solution.answer().id { Some(other.answer()) } else { other.step(id) }
    }
}

/// The value's numbers with every digit, which is all of its text that rounding is judged by.
fn digits(value: &Value) -> String {
    value.numbers().iter().map(|number| format!("{number:#}")).collect::<Vec<_>>().join(" ")
}

/// The value as someone who gives this precision would type it.
pub(super) fn rounded(value: &Value, precision: Precision) -> Value {
    match value {
        Value::Numbers(numbers) => Value::Numbers(numbers.map(|number| precision.round(number))),
        other => other.clone(),
    }
}
