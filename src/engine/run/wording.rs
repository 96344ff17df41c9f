//! The symbols and phrases of a run's statement.

use std::fmt::Display;

use super::task::Run;
use super::{Method, Plan};
use crate::engine::calculus::{applied, slope_symbol};
use crate::maths::{Function, Name, subscript, superscript};

pub(super) struct Wording<'a> {
    pub f: &'a Function,
    pub plan: &'a Plan,
    pub rate: &'a Name,
}

impl<'a> Wording<'a> {
    pub fn new(run: &'a Run) -> Self {
        Self { f: &run.f, plan: &run.plan, rate: &run.rate_symbol }
    }

    /// The letter for a point, and whether its count must go above because x₁ already names a coordinate.
    fn letter(&self) -> (&str, bool) {
        let names = self.f.variables();
        let shared = names.iter().all(|name| name.stem() == names[0].stem());
        (if shared { names[0].stem() } else { "x" }, names.iter().any(|name| name.index().is_some()))
    }

    /// The point after so many steps.
    pub fn point(&self, steps: impl Display) -> String {
        match self.letter() {
            (letter, true) => format!("{letter}⁽{}⁾", superscript(steps).replace('t', "ᵗ")),
            (letter, false) => format!("{letter}{}", subscript(steps).replace('t', "ₜ")),
        }
    }

    /// The gradient at a place.
    pub fn slope(&self, place: &str) -> String {
        applied(slope_symbol(self.f.dimension()), place)
    }

    /// The length of a vector, or the size of a number.
    pub fn length(&self, of: &str) -> String {
        if self.f.dimension() == 1 { format!("|{of}|") } else { format!("‖{of}‖") }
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

    /// The most that f may be after a step: `f − 0.1·α‖∇f‖²`.
    pub fn armijo_bound(&self) -> String {
        let share = self.plan.backtracking.map(|search| search.armijo).filter(|armijo| armijo.is_positive());
        let steepness = self.length(slope_symbol(self.f.dimension()));
        share.map_or_else(|| "f".into(), |share| format!("f − {}·{}{steepness}²", share.operand(), self.rate))
    }

    pub fn search_rule(&self) -> String {
        let Some(search) = self.plan.backtracking else { return String::new() };
        let what = if self.plan.method == Method::Backtracking { "Each step" } else { "Each gradient step" };
        let (rate, first, bound) = (self.rate, &self.plan.rate.0, self.armijo_bound());
        format!(" {what} tries {rate} = {first} and multiplies it by {} until the new f ≤ {bound}.", search.shrink)
    }

    pub fn stopping_rule(&self) -> String {
        let flat = self.plan.tol.map(|tol| format!("{} ≤ {tol}", self.length(slope_symbol(self.f.dimension()))));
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
