//! A run as a problem: its statement, its slips, and the working of it.

use std::sync::OnceLock;

use super::asks::Ask;
use super::wording::Wording;
use super::{Method, Plan, Subject};
use crate::engine::calculus::DERIVATIVE_SLIPS;
use crate::engine::{Fields, Manner, Posed, Sheet, Slip, Task};
use crate::maths::Name;

pub(in crate::engine) struct Run {
    pub(super) subject: Box<dyn Subject>,
    pub(super) plan: Plan,
    pub(super) ask: Ask,
    pub(super) rate_symbol: Name,
    /// How many steps the right working takes.
    length: OnceLock<usize>,
}

impl Run {
    pub fn new(subject: impl Subject + 'static, plan: Plan, ask: Ask, fields: &Fields) -> Self {
        Self { subject: Box::new(subject), plan, ask, rate_symbol: fields.rate_symbol.clone(), length: OnceLock::new() }
    }

    fn length(&self) -> usize {
        let outcome = || self.subject.perform(&self.plan, Manner::default());
        *self.length.get_or_init(|| outcome().map_or(0, |outcome| outcome.trace.steps()))
    }

    /// The plan as someone with this slip would follow it.
    fn plan_for(&self, slip: Option<Slip>) -> Plan {
        let steps = match slip {
            Some(Slip::TooFewSteps) => self.length().saturating_sub(1),
            Some(Slip::TooManySteps) => self.length() + 1,
            // Nobody follows a mistaken run much past the length of the right one.
            Some(_) => return Plan { steps: self.plan.steps.min(2 * self.length() + 10), ..self.plan.clone() },
            None => return self.plan.clone(),
        };
        Plan { steps, tol: None, step_tol: None, ..self.plan.clone() }
    }
}

impl Task for Run {
    fn setting(&self) -> String {
        let (plan, words) = (&self.plan, Wording::new(self));
        let method = match plan.method {
            Method::Descent => "",
            Method::Momentum => " by the heavy ball",
            Method::Nesterov => " by Nesterov's method",
            Method::Newton => " by Newton's method",
            Method::Backtracking => " by backtracking",
            Method::ExactSearch => " by exact line search",
        };
        format!(
            "Minimise {}{method}{}{}.{}{}{}",
            self.subject.definition(),
            if self.ask == Ask::Update { String::new() } else { words.start() },
            words.settings(),
            self.subject.details(),
            words.search_rule(),
            words.stopping_rule()
        )
    }

    fn question(&self) -> String {
        self.ask.question(self)
    }

    fn work(&self, sheet: &mut Sheet) -> Posed<()> {
        if self.ask == Ask::Update {
            return self.update_rule(sheet);
        }
        let outcome = self.subject.perform(&self.plan_for(sheet.manner.slip), sheet.manner)?;
        if let Manner { slip: None, entries: [], rounding: None, rows: 0, .. } = sheet.manner {
            // This is the right working, so it need not be run again to learn its length.
            self.length.get_or_init(|| outcome.trace.steps());
        }
        sheet.picture(|| self.subject.figure(&outcome.trace));
        if self.subject.is_hand_sized() {
            Wording::new(self).write_rows(sheet, &outcome)?;
        } else {
            Wording::new(self).write_summary(sheet, &outcome.trace);
        }
        self.ask.answer(self, sheet, &outcome)?;
        // Newton's method aims at a flat point, and a distance is measured from one.
        if self.plan.method == Method::Newton || self.ask == Ask::Distance {
            sheet.withhold_scale();
        }
        sheet.reach(outcome.trace.values.len());
        self.subject.report(sheet, outcome.trace);
        Ok(())
    }

    fn slips(&self) -> Vec<Slip> {
        /// Past this, nobody worked the run by hand.
        const LONGEST_DIAGNOSED: usize = 1000;
        let (plan, n) = (&self.plan, self.subject.variables().len());
        let (newton, fixed) =
            (plan.method == Method::Newton, plan.method != Method::Newton && plan.backtracking.is_none());
        let walks = self.ask != Ask::Update;
        if self.ask == Ask::Fate || !self.subject.is_hand_sized() || walks && self.length() > LONGEST_DIAGNOSED {
            return Vec::new();
        }
        let applicable = [
            (Slip::PointForValue, self.ask == Ask::Value && n == 1),
            (Slip::PlusSign, true),
            (Slip::NotInverted, newton),
            (Slip::RootFinding, newton && n == 1),
            (Slip::DiagonalOnly, newton && n > 1 && walks),
            (Slip::NoMomentum, plan.method.coasts()),
            (Slip::LookAhead, plan.method.coasts()),
            (Slip::NoShrink, plan.backtracking.is_some() && walks),
            (Slip::AnyDecrease, plan.backtracking.is_some() && walks),
            (Slip::FixedRate, plan.rate.varies() && walks),
            (Slip::CounterOff, plan.has_schedule() && walks),
            (Slip::StaleGradient, walks),
            (Slip::InPlace, n > 1 && fixed && plan.method != Method::ExactSearch && walks),
            (Slip::NoRate, !newton),
            (Slip::TooFewSteps, walks && plan.steps > 1),
            (Slip::TooManySteps, walks),
            (Slip::JumpedToMinimum, matches!(self.ask, Ask::Point | Ask::Value)),
            (Slip::ValueForSlope, true),
            // One step short of one step is no step at all, which few would answer.
            (Slip::TooFewSteps, walks && plan.steps == 1),
        ];
        let in_gradient = if walks { self.subject.slips() } else { DERIVATIVE_SLIPS.to_vec() };
        // A slip that is particular to the subject is the likeliest of all.
        let (general, particular): (Vec<_>, _) =
            in_gradient.into_iter().partition(|slip| DERIVATIVE_SLIPS.contains(slip));
        let of_method = applicable.into_iter().filter_map(|(slip, applies)| applies.then_some(slip));
        particular.into_iter().chain(of_method).chain(general).collect()
    }

    fn variables(&self) -> &[Name] {
        self.subject.reported_variables()
    }
}
