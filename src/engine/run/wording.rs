//! The symbols and phrases of a run's statement.

use std::fmt::Display;

use super::task::Run;
use super::{Method, Plan, Subject, Trace};
use crate::engine::calculus::{applied, slope_symbol};
use crate::maths::{Name, Number, point_text, subscript, superscript};

pub(super) struct Wording<'a> {
    pub subject: &'a dyn Subject,
    pub plan: &'a Plan,
    pub rate: &'a Name,
}

impl<'a> Wording<'a> {
    pub fn new(run: &'a Run) -> Self {
        Self { subject: &*run.subject, plan: &run.plan, rate: &run.rate_symbol }
    }

    pub fn dimension(&self) -> usize {
        self.subject.variables().len()
    }

    /// The letter for a point, and whether its count goes above.
    pub fn letter(&self) -> (&str, bool) {
        let names = self.subject.variables();
        let shared = names.iter().all(|name| name.stem() == names[0].stem());
        (if shared { names[0].stem() } else { "x" }, self.subject.counts_above())
    }

    /// The point after so many steps.
    pub fn point(&self, steps: impl Display) -> String {
        match self.letter() {
            (letter, true) => format!("{letter}⁽{}⁾", superscript(steps).replace('t', "ᵗ").replace('k', "ᵏ")),
            (letter, false) => format!("{letter}{}", subscript(steps).replace('t', "ₜ").replace('k', "ₖ")),
        }
    }

    /// The gradient at a place.
    pub fn slope(&self, place: &str) -> String {
        applied(slope_symbol(self.dimension()), place)
    }

    /// The length of a vector, or the size of a number.
    pub fn length(&self, of: &str) -> String {
        if self.dimension() == 1 { format!("|{of}|") } else { format!("‖{of}‖") }
    }

    pub fn start(&self) -> String {
        match &self.plan.start[..] {
            [] => String::new(),
            start if !self.subject.is_hand_sized() && start.iter().all(|entry| entry.value() == 0.0) => {
                " from zero".into()
            }
            start if Trace::keeps_path(start.len()) => format!(" from {} = {}", self.point(0), point_text(start)),
            _ => " from the given start".into(),
        }
    }

    pub fn settings(&self) -> String {
        let plan = self.plan;
        let rate = (plan.method.field("rate").is_some() && plan.backtracking.is_none())
            .then(|| format!("{} = {}", self.rate, plan.rate.0));
        let beta = plan.method.coasts().then(|| format!("β = {}", plan.beta.0));
        let given: Vec<_> = rate.into_iter().chain(beta).collect();
        let counter = if plan.has_schedule() { format!(", counting t from {}", plan.first) } else { String::new() };
        if given.is_empty() { counter } else { format!(" with {}{counter}", given.join(" and ")) }
    }

    /// The most that f may be after a step: `f(old) − 0.1·α‖∇f‖²`.
    pub fn armijo_bound(&self) -> String {
        let share = self.plan.backtracking.map(|search| search.armijo).filter(|armijo| armijo.is_positive());
        let steepness = self.length(slope_symbol(self.dimension()));
        share.map_or_else(|| "f(old)".into(), |share| format!("f(old) − {}·{}{steepness}²", share.operand(), self.rate))
    }

    pub fn search_rule(&self) -> String {
        let Some(search) = self.plan.backtracking else { return String::new() };
        let what = if self.plan.method == Method::Backtracking { "Each step" } else { "Each gradient step" };
        let (rate, first, bound) = (self.rate, &self.plan.rate.0, self.armijo_bound());
        let is_half = search.shrink == Number::fraction(1, 2);
        let shrinks = if is_half { "halves it".into() } else { format!("multiplies it by {}", search.shrink) };
        format!(" {what} tries {rate} = {first}, and {shrinks} until f(new) ≤ {bound}.")
    }

    pub fn stopping_rule(&self) -> String {
        let flat = self.plan.tol.map(|tol| format!("{} ≤ {tol}", self.length(slope_symbol(self.dimension()))));
        let still = self.plan.step_tol.map(|tol| format!("a step moves {tol} or less"));
        let rules: Vec<_> = flat.into_iter().chain(still).collect();
        let cap =
            (self.plan.steps != super::plan::DEFAULT_CAP).then(|| format!(", or after {} steps", self.plan.steps));
        if rules.is_empty() {
            String::new()
        } else {
            format!(" Stop when {}{}.", rules.join(" or "), cap.unwrap_or_default())
        }
    }
}
