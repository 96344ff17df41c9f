//! Where nothing explains a run's answer, asks for a line from the middle until the first wrong one is found.

use std::collections::BTreeSet;

use super::{Entry, Exercise};
use crate::engine::{Form, StepId, Value};
use crate::grade::{Entries, Mark, Verdict, way_back};
use crate::maths::{Number, Text};
use crate::text;

/// Lines are places among the steps that are asked.
#[derive(Clone, Debug)]
pub(super) struct Narrowing {
    /// The earliest line that is known to be wrong, and what was typed for it.
    wrong: (usize, String),
    /// The lines that may be its cause, and are not known to be right.
    open: BTreeSet<usize>,
    /// For each line, itself and those before it that would put it out if they were wrong.
    sources: Vec<BTreeSet<usize>>,
}

impl Exercise {
    /// Only in a run does a right line vouch for those before it.
    pub(super) fn begin_narrowing(&mut self, mark: &Mark, text: &str) {
        let solution = &self.question.solution;
        let is_run =
            solution.step(StepId::point(0)).is_some() && !matches!(solution.answer().form, Form::Count | Form::Word(_));
        if is_run
            && mark.slips.is_empty()
            && self.asked.len() > 2
            && self.asked.last() == Some(&(solution.steps().len() - 1))
        {
            self.cursor = self.asked.len() - 1;
            let (wrong, open) = ((self.cursor, text.into()), (0..self.cursor).collect());
            self.narrowing = Some(Narrowing { wrong, open, sources: self.sources() });
            self.narrow(mark.clone(), text);
        }
    }

    /// Takes the mark on the line that was asked for, and asks next for the one that best halves what is left.
    pub(super) fn narrow(&mut self, mark: Mark, text: &str) {
        let Some(Narrowing { mut wrong, mut open, sources }) = self.narrowing.take() else { return };
        if mark.verdict == Verdict::Wrong {
            wrong = (self.cursor, text.into());
            // A rate that a search finds may stay the same for one wrong slope, and not for another.
            let own = &sources[self.cursor];
            open.retain(|line| *line < self.cursor && (own.len() == 1 || own.contains(line)));
        } else {
            open = &open - &sources[self.cursor];
        }
        // A line that is only rough is not where the work went wrong, but nor is it one to go on from.
        if mark.verdict != Verdict::Partial {
            self.entries.insert(self.asked[self.cursor], Entry { mark, revealed: false });
        }
        self.settled = open.first().copied().unwrap_or(wrong.0);
        let most_left = |line: &usize| ((&open & &sources[*line]).len() - 1).max((&open - &sources[*line]).len());
        match open.iter().rev().copied().min_by_key(most_left) {
            Some(line) => (self.cursor, self.narrowing) = (line, Some(Narrowing { wrong, open, sources })),
            None => self.point_out(&wrong.1),
        }
    }

    /// Found by going on from a wrong value for each line in turn. A right v of Adam's, say, tells nothing of its m.
    fn sources(&self) -> Vec<BTreeSet<usize>> {
        let steps: Vec<_> = self.asked.iter().map(|index| &self.question.solution.steps()[*index]).collect();
        let mut sources: Vec<_> = (0..steps.len()).map(|line| BTreeSet::from([line])).collect();
        for (line, step) in steps.iter().enumerate() {
            let put_out = |number: Number| number * Number::fraction(9, 7) + Number::fraction(1, 13);
            let mut entries = Entries::default();
            if let Value::Numbers(numbers) = &step.value {
                entries.keep(
                    step.id,
                    &Mark::plain(Verdict::Wrong, Text::EMPTY, Some(Value::Numbers(numbers.map(put_out)))),
                );
            }
            let followed = entries.has_strayed().then(|| self.question.follow(&entries)).flatten();
            for (later, right) in steps.iter().enumerate().skip(line + 1) {
                let own = followed.as_ref().and_then(|followed| followed.step(right.id));
                if own.is_none_or(|own| differs(&own.value, &right.value)) {
                    sources[later].insert(line);
                }
            }
        }
        sources
    }

    /// Marks the first wrong line again, now that those before it are known to be right.
    fn point_out(&mut self, text: &str) {
        self.stop_narrowing();
        let index = self.asked[self.cursor];
        let step = &self.question.solution.steps()[index];
        let mark = self.question.mark_step(step, &self.working(), text);
        // Of one number with no cause to name, its mark would say only that it is wrong.
        let is_bare = mark.slips.is_empty() && step.value.numbers().len() == 1;
        let why = if is_bare { way_back(step) } else { mark.feedback };
        let mark = Mark { feedback: text!("It first goes wrong at {}. {}", step.label, why), ..mark };
        self.enter(index, Entry { mark: mark.clone(), revealed: false });
        self.latest = Some((index, mark));
    }

    /// Goes on from the first line that is not known to be right.
    pub(super) fn stop_narrowing(&mut self) {
        let known = self.known();
        self.entries.retain(|index, _| *index < known);
        (self.cursor, self.narrowing, self.latest) = (self.settled, None, None);
    }

    /// The question that is being put.
    pub fn query(&self) -> Option<Text> {
        let label = &self.step(self.current().filter(|_| self.narrowing.is_some())?).label;
        Some(text!("To find the slip: what did you get for {}?", label))
    }
}

/// By more than Adam's ε would make it.
fn differs(a: &Value, b: &Value) -> bool {
    a.numbers().into_iter().zip(b.numbers()).any(|(a, b)| (a - b).value().abs() > 1e-6 * b.value().abs())
}
