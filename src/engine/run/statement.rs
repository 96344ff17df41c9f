//! A run's statement: what is given, and what is asked.

use super::notation::Count;
use super::plan::DEFAULT_CAP;
use super::{Ask, Run, Trace};
use crate::engine::Quantity;
use crate::engine::letters::listed;
use crate::engine::rule::{Recipe, Source};
use crate::maths::{Expr, Name, Number, Relation, Text, ToText};
use crate::text;

impl Run {
    pub(super) fn setting_text(&self) -> Text {
        let verb = if self.plan.settings().maximise { "Maximise" } else { "Minimise" };
        let method =
            Some(self.plan.method.phrase).filter(|phrase| !phrase.is_empty()).map(|phrase| text!(" by {}", phrase));
        let what = if self.plan.gradients.is_some() {
            text!("a function {}", self.notation.function)
        } else {
            self.subject.definition().into()
        };
        let task = text!("{} {}{}{}{}.", verb, what, method, self.start_text(), self.settings_text());
        Text::join(
            [
                task,
                self.rule_text(),
                self.subject.details(),
                self.gradients_text(),
                self.search_text(),
                self.stopping_text(),
            ],
            " ",
        )
    }

    fn gradients_text(&self) -> Text {
        let Some(rows) = &self.plan.gradients else { return Text::EMPTY };
        let each = rows.row_iter().take(self.plan.steps).map(|row| Expr::vector(row.iter().map(Expr::in_closed_form)));
        text!(
            if self.plan.steps == 1 { "The gradient is {}." } else { "The gradients are {}." },
            Text::join(each, ", then ")
        )
    }

    pub(super) fn question_text(&self) -> Text {
        let (notation, steps, open_ended) = (&self.notation, self.plan.steps, self.plan.has_tolerance());
        let (f, last) = (
            &notation.function,
            if open_ended { "the last point".into() } else { notation.point_after(steps).to_text() },
        );
        let (changes, optimum) = if self.plan.settings().maximise { ("rise", "maximum") } else { ("drop", "minimum") };
        let in_terms = (!self.letters.is_empty()).then(|| text!(" in terms of {}", listed(&self.letters)));
        match self.ask {
            _ if let Some(goal) = &self.goal => self.goal_question(goal),
            Ask::Point if self.subject.variables() != self.subject.reported_variables() => {
                text!("Find {}, then give it in the data's own units.", last)
            }
            Ask::Point => text!("Find {}{}.", last, in_terms),
            Ask::Value if open_ended => text!("Find {} at the last point.", f),
            Ask::Value => text!("Find {}{}.", notation.value(notation.point_after(steps)), in_terms),
            Ask::Drop if open_ended => text!("How much does {} {} in the last step?", f, changes),
            Ask::Drop => text!(
                "How much does {} {} from {} to {}?",
                f,
                changes,
                notation.point_after(steps.saturating_sub(1)),
                last
            ),
            Ask::Distance => text!("How far is {} from the {}?", last, optimum),
            Ask::Rate => text!("What rate takes it to {}?", last),
            Ask::Steps => "How many steps does it take?".into(),
            Ask::Update => self.update_question(),
            Ask::Fate => "If it runs on for ever, what happens?".into(),
        }
    }

    fn start_text(&self) -> Text {
        let (start, notation) = (&self.plan.start, &self.notation);
        let comma = if self.settings_text().is_empty() { "" } else { "," };
        let before = self.plan.settings().previous.as_ref().map(|before| {
            text!(", after {}{}", notation.point(Count::Row(0), -1).equals(Quantity::at(before).symbol), comma)
        });
        match start {
            _ if self.ask == Ask::Update => Text::EMPTY,
            _ if !self.subject.is_hand_sized() && start.iter().all(|entry| entry.value() == 0.0) => " from zero".into(),
            _ if Trace::keeps_path(start.len()) => {
                let (symbol, start) = (notation.point_after(0), Quantity::at(&self.plan.start_formulas()).symbol);
                let is_own_name = start == (&Name::indexed(notation.point.stem(), Some(0))).into();
                text!(" from {}{}", if is_own_name { symbol } else { symbol.equals(start) }, before)
            }
            _ => " from the given start".into(),
        }
    }

    /// Each setting that the rule uses, the rate first.
    fn settings_text(&self) -> Text {
        let (recipe, notation) = (&self.plan.recipe, &self.notation);
        let (settings, counter) = (&recipe.settings, Expr::from(&notation.counter));
        let rate = settings.rate.as_ref().filter(|_| recipe.rate.is_some() && !recipe.searches());
        let rate = rate.map(|rate| match (Expr::from(&notation.rate), rate.of(&counter)) {
            _ if !settings.rates.is_empty() => {
                let rates = settings.rates.iter().take(self.plan.steps.max(1)).map(Expr::in_closed_form);
                text!("{}$ = ${}", notation.rate, Text::join(rates, ", then "))
            }
            (letter, value) if letter == value => text!("rate {}", letter),
            (letter, value) => letter.equals(value).into(),
        });
        let mut given = Vec::from_iter(rate);
        for item in &recipe.items {
            let (name, value) = match &item.source {
                Source::Constant(name, value) => (name, Expr::matrix(&value.map(|entry| entry.in_closed_form()))),
                Source::Scheduled(name, schedule, _) => (name, schedule.of(&counter)),
                _ => continue,
            };
            let letter = notation.letter(name);
            if letter != (&notation.rate).into() || settings.rate.is_none() {
                given.push(if letter == value { text!("any {}", letter) } else { letter.equals(value).into() });
            }
        }
        let first = Number::integer(self.plan.first);
        let counting = recipe.uses_counter().then(|| text!(", counting {} from {}", counter, first));
        match given.split_last() {
            None => counting.to_text(),
            Some((last, others)) => {
                text!(" with {}{}", Text::join([Text::join(others, ", "), last.to_text()], " and "), counting)
            }
        }
    }

    /// The rule that its owner typed, and where its state starts.
    fn rule_text(&self) -> Text {
        let recipe = &self.plan.recipe;
        if self.plan.method.is_built_in() {
            return Text::EMPTY;
        }
        let lines = (0..recipe.items.len())
            .filter_map(|item| Some(self.notation.symbol(recipe, item, Count::Any).equals(self.line(item)?)));
        let start = |(item, _): (usize, usize)| match &recipe.items[item] {
            crate::engine::rule::Item { name: Some(_), source: Source::Earlier(_, start), .. } => {
                Some(self.notation.symbol(recipe, item, Count::Row(0)).equals(Quantity::at(start).symbol))
            }
            _ => None,
        };
        let starts = Some(Text::join(recipe.memory().filter_map(start), " and ")).filter(|starts| !starts.is_empty());
        text!("Each step takes {}{}.", Text::join(lines, ", then "), starts.map(|starts| text!(", where {}", starts)))
    }

    /// The formula of a line of the rule, for any step.
    pub(super) fn line(&self, item: usize) -> Option<Expr> {
        let recipe: &Recipe = &self.plan.recipe;
        let Source::Formula { formula, .. } = &recipe.items[item].source else { return None };
        recipe.items[item].name.as_ref().map(|_| self.notation.formula(recipe, formula, Count::Any))
    }

    /// What a step has to reach: `f(new) ≤ f(old) − 0.1α‖∇f‖²`.
    pub(super) fn armijo_condition(&self) -> Expr {
        let (notation, settings) = (&self.notation, self.plan.settings());
        let [new, old] = ["new", "old"].map(|word| notation.value(Expr::symbol(word)));
        let steepness = notation.length(notation.slope_symbol()).pow(2.into());
        let share = settings.backtracking.map(|search| search.armijo).filter(|armijo| armijo.is_positive());
        let promised = share.map(|share| Expr::from(share) * (&notation.rate).into() * steepness);
        let bound =
            Expr::sum([old].into_iter().chain(promised.map(|gain| if settings.maximise { gain } else { -gain })));
        new.compared(if settings.maximise { Relation::AtLeast } else { Relation::AtMost }, bound)
    }

    fn search_text(&self) -> Text {
        let settings = self.plan.settings();
        let (Some(search), Some(rate)) = (settings.backtracking, &settings.rate) else { return Text::EMPTY };
        let what = if self.plan.recipe.is_steepest() { "Each step" } else { "Each gradient step" };
        let first = Expr::from(&self.notation.rate).equals(rate.of(&(&self.notation.counter).into()));
        let is_half = search.shrink == Number::fraction(1, 2);
        let shrinks = if is_half { "halves it".into() } else { text!("multiplies it by {}", search.shrink) };
        text!("{} tries {}, and {} until {}.", what, first, shrinks, self.armijo_condition())
    }

    fn stopping_text(&self) -> Text {
        let (plan, notation) = (&self.plan, &self.notation);
        if !plan.has_tolerance() {
            return Text::EMPTY;
        }
        let flat = plan.tol.map(|tol| notation.length(notation.slope_symbol()).compared(Relation::AtMost, tol));
        let moves = if plan.recipe.period().is_some_and(|turns| turns > 1) {
            "each variable in turn moves"
        } else {
            "a step moves"
        };
        let still = plan.step_tol.map(|tol| text!("{} {} or less", moves, tol));
        let cap = (plan.steps != DEFAULT_CAP).then(|| text!(", or after {} steps", plan.steps));
        text!(
            "Stop when {}{}.",
            Text::join([flat.to_text(), still.to_text(), plan.value_bound(&notation.function).to_text()], " or "),
            cap
        )
    }
}
