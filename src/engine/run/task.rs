//! A run as a problem: its rows, then its answer.

use super::outcome::EXACT_STEPS;
use super::plan::REACHES;
use super::rows::Taken;
use super::stop::{gap, size};
use super::{Ask, Outcome, Plan, Run, Stop};
use crate::engine::letters::sentence;
use crate::engine::{Approach, Caveat, ProblemError, ProblemResult, Sheet, Slip, StepId, Task};
use crate::maths::{Name, Number, Text};
use crate::text;

/// A shorter run cannot magnify its rounding errors enough to matter, and a longer one has shown by then if it does.
const SENSITIVE_STEPS: std::ops::RangeInclusive<usize> = 20..=EXACT_STEPS;

impl Task for Run {
    fn setting(&self) -> Text {
        self.setting_text()
    }

    fn question(&self) -> Text {
        self.question_text()
    }

    fn work(&self, sheet: &mut Sheet) -> ProblemResult<()> {
        let plan = self.plan_for(sheet.approach.slip)?;
        if self.ask == Ask::Update {
            return self.write_update(sheet, &plan.recipe);
        }
        if self.is_in_formulas() {
            return self.write_in_formulas(sheet, &plan);
        }
        let outcome = self.subject.perform(&plan, sheet.approach)?;
        if plan.has_tolerance() && plan.steps < self.plan.steps && outcome.trace.stop == Stop::Steps {
            return Err(ProblemError::new("steps", "the mistaken run was given up before it ended"));
        }
        if let Approach { slip: None, entries: [], rounding: None, .. } = sheet.approach {
            // This is the right working, so it need not be run again to learn its length.
            self.length.get_or_init(|| outcome.trace.steps());
            self.check_sensitivity(sheet, &outcome)?;
        }
        sheet.picture(|| self.subject.figure(&outcome.trace));
        if self.subject.is_hand_sized() {
            self.subject.introduce(sheet, &self.plan)?;
            self.write_rows(sheet, &plan.recipe, outcome.rows.iter().map(|record| Taken::of(record, &plan.recipe)))?;
        } else {
            self.write_summary(sheet, &outcome.trace);
        }
        self.write_answer(sheet, &outcome)?;
        // Newton's method aims at a flat point, and a distance is measured from one.
        if plan.recipe.uses_hessian() || self.ask == Ask::Distance {
            sheet.withhold_scale();
        }
        sheet.reach(outcome.trace.values.len());
        self.subject.report(sheet, outcome.trace);
        Ok(())
    }

    fn slips(&self) -> Vec<Slip> {
        self.possible_slips()
    }

    fn letters(&self) -> Vec<Name> {
        self.letters.clone()
    }

    /// The rest are named where they are set.
    fn about_letters(&self) -> Text {
        let mut constants = self.subject.letters();
        constants.retain(|letter| self.goal.as_ref().is_none_or(|goal| !goal.unknowns.contains(letter)));
        sentence(&constants, "constant")
    }

    fn own_ask(&self) -> Option<&'static str> {
        self.goal.as_ref().map(|_| REACHES.name)
    }

    fn variables(&self) -> &[Name] {
        self.subject.reported_variables()
    }
}

impl Run {
    /// Runs it again with each rounded point off in its last digits. If that lands elsewhere, the digits mean nothing.
    fn check_sensitivity(&self, sheet: &mut Sheet, outcome: &Outcome) -> ProblemResult<()> {
        let steps = outcome.trace.steps().min(*SENSITIVE_STEPS.end());
        if steps < *SENSITIVE_STEPS.start()
            || !self.subject.is_hand_sized()
            || self.plan.has_tolerance()
            || self.plan.recipe.searches()
        {
            return Ok(());
        }
        let nudge = |step: StepId, number: Number| match number {
            Number::Rounded { value, .. } if step.is_point() => Number::rounded(value * (1.0 + 2.0 * f64::EPSILON)),
            _ => number,
        };
        let shadow = self.subject.perform(
            &Plan { steps, ..self.plan.clone() },
            Approach { rounding: Some(&nudge), ..Approach::default() },
        )?;
        let has_parted = |step: &usize| {
            let own = outcome.trace.point(*step);
            gap(own, shadow.trace.point(*step)) > 1e-5 * size(own).max(size(&self.plan.start))
        };
        if let Some(step) = (0..=shadow.trace.steps()).find(has_parted).filter(|_| self.ask != Ask::Fate) {
            sheet.remark(text!(
                "This run magnifies rounding errors, so from {} on no two calculators need agree.",
                self.notation.point_after(step)
            ));
            sheet.caveat = Some(Caveat::Rounding);
        }
        Ok(())
    }
}
