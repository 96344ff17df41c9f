//! Where nothing explains a run's answer, asks for a line from the middle until the first wrong one is found.

use super::{Entry, Exercise};
use crate::engine::{Form, StepId};
use crate::grade::{Mark, Verdict, way_back};
use crate::maths::Text;
use crate::text;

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
            self.narrow(mark.clone(), text);
        }
    }

    /// Takes the mark on the line that was asked for, and halves what is left.
    pub(super) fn narrow(&mut self, mark: Mark, text: &str) {
        let (index, verdict) = (self.asked[self.cursor], mark.verdict);
        if verdict == Verdict::Wrong {
            self.narrowing = Some((self.cursor, text.into()));
        } else {
            self.settled = self.cursor + 1;
        }
        // A line that is only rough is not where the work went wrong, but nor is it one to go on from.
        if verdict != Verdict::Partial {
            self.entries.insert(index, Entry { mark, revealed: false });
        }
        match self.narrowing.clone() {
            Some((wrong, text)) if wrong == self.settled => self.point_out(&text),
            Some((wrong, _)) => self.cursor = usize::midpoint(self.settled, wrong),
            None => {}
        }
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
    pub(super) fn query(&self) -> Option<Text> {
        let label = &self.step(self.current().filter(|_| self.narrowing.is_some())?).label;
        Some(text!("To find the slip: what did you get for {}?", label))
    }
}
