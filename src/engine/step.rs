//! One line of working.

use super::{Calculation, Form, Quantity, StepId, Value, Word};
use crate::maths::{DerivativeRule, Expr, Name, Number, Operator, Text, ToText};
use crate::text;

/// A step's part in an exercise that is worked step by step. A worked example shows them all.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    /// The learner types it.
    Asked,
    /// It is filled in when reached. As the last step, it gathers up what was typed before.
    Given,
    /// It is left out.
    Aside,
}

/// How a step comes by its value.
#[derive(Clone, Debug)]
pub enum Working {
    /// By reasoning, which may go unsaid.
    Words(Text),
    Calculation(Calculation),
    /// The derivative of a formula, which goes by `name`, by each of these variables.
    Derivative {
        name: Expr,
        of: Expr,
        by: Vec<Name>,
    },
    /// One entry of such a derivative.
    Partial {
        of: Expr,
        by: Name,
    },
}

/// How a step is done by hand, where its working does not show that as a tree. Mistakes are looked for in this.
#[derive(Clone, Debug)]
pub enum ByHand {
    Calculation(Calculation),
    /// Each of these formulas by each of these variables.
    Derivative {
        of: Vec<Expr>,
        by: Vec<Name>,
    },
    /// Some numbers, and the word that they decide on.
    Test(Calculation, fn(&[f64]) -> Word),
}

/// One of the forms that a step goes through between its label and its value.
#[derive(Clone, Debug)]
pub struct Stage {
    pub text: Text,
    /// The rules of differentiation that lead to it.
    pub rules: Vec<DerivativeRule>,
}

/// The rates that a search tried, as a small table. The last is the one accepted.
#[derive(Clone, Debug)]
pub struct TrialTable {
    pub header: Vec<Text>,
    /// An empty row stands for rows left out.
    pub rows: Vec<Vec<Text>>,
}

#[derive(Clone, Debug)]
pub struct Step {
    pub id: StepId,
    /// What is found: `x₁`.
    pub label: Text,
    /// The general rule, where the working does not begin with it. It may be empty.
    pub rule: Text,
    pub working: Working,
    pub by_hand: Option<ByHand>,
    pub value: Value,
    pub form: Form,
    pub part: Part,
    /// Advice in words, which comes before the formula as a hint. It gives nothing away.
    pub advice: Text,
    /// The formula that the numbers go into, for a hint: `f′(x) = 2x − 4`, or rules in sentences. It may be empty.
    pub recall: Text,
    /// What follows from the value, in words.
    pub note: Text,
    pub trials: Option<TrialTable>,
    /// There was nothing to work out, so getting it right from a wrong start earns nothing.
    pub trivial: bool,
    /// Its label says nothing, or would give the value away, so it is asked for simply as the answer.
    pub unnamed: bool,
    /// The true value, where the step only estimates it.
    pub estimates: Option<Number>,
}

impl Step {
    pub fn new(id: impl Into<StepId>, label: impl Into<Text>, form: Form, value: impl Into<Value>) -> Self {
        Self {
            id: id.into(),
            label: label.into(),
            rule: Text::EMPTY,
            working: Working::Words(Text::EMPTY),
            by_hand: None,
            value: value.into(),
            form,
            part: Part::Asked,
            advice: Text::EMPTY,
            recall: Text::EMPTY,
            note: Text::EMPTY,
            trials: None,
            trivial: false,
            unnamed: false,
            estimates: None,
        }
    }

    /// A step whose value is its formula, evaluated.
    pub fn calculated(id: impl Into<StepId>, label: impl Into<Text>, form: Form, calculation: Calculation) -> Self {
        Self::new(id, label, form, calculation.value()).calculation(calculation)
    }

    pub fn calculation(self, calculation: Calculation) -> Self {
        Self { working: Working::Calculation(calculation), ..self }
    }

    pub fn by_hand(self, by_hand: impl Into<Option<ByHand>>) -> Self {
        Self { by_hand: by_hand.into(), ..self }
    }

    /// Notes that the formula of its calculation is what another step found.
    pub fn formula_from(mut self, step: StepId) -> Self {
        if let Working::Calculation(calculation) = &mut self.working {
            calculation.formula_from = Some(step);
        }
        self
    }

    pub fn rule(self, rule: impl Into<Text>) -> Self {
        Self { rule: rule.into(), ..self }
    }

    pub fn because(self, reason: impl Into<Text>) -> Self {
        Self { working: Working::Words(reason.into()), ..self }
    }

    pub fn advice(self, advice: impl Into<Text>) -> Self {
        Self { advice: advice.into(), ..self }
    }

    pub fn recall(self, formula: impl Into<Text>) -> Self {
        Self { recall: formula.into(), ..self }
    }

    pub fn note(self, note: impl Into<Text>) -> Self {
        Self { note: note.into(), ..self }
    }

    pub fn unnamed(self) -> Self {
        Self { unnamed: true, ..self }
    }

    pub fn part(self, part: Part) -> Self {
        Self { part, ..self }
    }

    /// Only its label and value.
    pub fn result(&self) -> Self {
        Self::new(self.id, self.label.clone(), self.form.clone(), self.value.clone())
    }

    /// Its value under its label, for later steps to use.
    pub fn quantity(&self) -> Quantity {
        let symbol = self.label.last_formula().cloned().unwrap_or_else(|| Expr::symbol(self.id.name));
        Quantity { step: Some(self.id), ..Quantity::given(symbol, self.value.clone()) }
    }

    /// Whether it reads `label = value`, rather than `label: value`.
    pub fn is_equation(&self) -> bool {
        matches!(self.value, Value::Numbers(_) | Value::Formulas(_))
            && !matches!(self.form, Form::Count)
            && self.trials.is_none()
    }

    /// How it is found, in symbols: `x₀ − α f′(x₀)`. It may be empty.
    pub fn formula(&self) -> Text {
        match &self.working {
            _ if !self.rule.is_empty() => self.rule.clone(),
            Working::Calculation(calculation) if self.recall.is_empty() => calculation.formula.to_text(),
            Working::Derivative { name, by, .. } if by.len() > 1 => {
                Expr::vector(by.iter().map(|x| partial(name, x))).into()
            }
            _ => Text::EMPTY,
        }
    }

    /// The working with this problem's own numbers: `3 − 0.25·2`.
    pub fn worked(&self) -> Vec<Stage> {
        let derivation = |of: &Expr, by, is_partial| {
            let lines = of.derivation(by, is_partial).into_iter();
            lines.map(|line| Stage { text: line.formula.into(), rules: line.rules }).collect()
        };
        match &self.working {
            Working::Words(words) => vec![words.clone().into()],
            Working::Calculation(calculation) => {
                calculation.lines().into_iter().map(|line| Text::from(line).into()).collect()
            }
            Working::Derivative { of, by, .. } if let [only] = &by[..] => derivation(of, only, false),
            Working::Derivative { .. } => Vec::new(),
            Working::Partial { of, by } => derivation(of, by, true),
        }
    }

    /// The formula and the working, less whatever is empty or only repeats its neighbour.
    pub fn stages(&self) -> Vec<Stage> {
        let mut stages: Vec<Stage> = [self.formula().into()].into_iter().chain(self.worked()).collect();
        let ends = [self.value.to_text(), self.label.clone()];
        stages.retain(|stage| !stage.text.is_empty() && !ends.iter().any(|end| stage.text.reads_as(end)));
        stages.dedup_by(|later, earlier| later.text.reads_as(&earlier.text));
        stages
    }

    /// The partial derivatives of a gradient, each as a step of its own, if there is anything to show about them.
    pub fn partials(&self) -> Vec<Self> {
        let (Working::Derivative { name, of, by }, Value::Formulas(slopes)) = (&self.working, &self.value) else {
            return Vec::new();
        };
        let step = |(x, slope): (&Name, &Expr)| Self {
            working: Working::Partial { of: of.clone(), by: x.clone() },
            ..Self::new(self.id, partial(name, x), self.form.clone(), Value::formulas(std::slice::from_ref(slope)))
        };
        let steps: Vec<_> = by.iter().zip(slopes).filter(|_| by.len() > 1).map(step).collect();
        // On the way to something else, a sum of standard derivatives needs no lines of its own.
        let is_notable = |rule: &DerivativeRule| self.part == Part::Asked || *rule != DerivativeRule::Sum;
        let stages = steps.iter().flat_map(Self::worked);
        if stages.flat_map(|stage| stage.rules).any(|rule| is_notable(&rule)) { steps } else { Vec::new() }
    }

    /// What joins the value to the text before it.
    pub fn link(&self) -> Text {
        match (self.is_equation(), self.value.is_exact()) {
            (true, true) => "$ = $",
            (true, false) => "$ ≈ $",
            (false, _) if self.stages().is_empty() => ": ",
            (false, _) => "  $→$  ",
        }
        .into()
    }

    /// The label and one stage: `x₁ = 3 − 0.25·2`.
    pub fn lead(&self, stage: &Text) -> Text {
        text!(if self.is_equation() { "{}$ = ${}" } else { "{}: {}" }, self.label, stage)
    }

    /// The hints that come before the value: advice, the formula, then each line of the working.
    pub fn hints(&self) -> Vec<Text> {
        let words = [&self.advice, &self.recall].into_iter().filter(|hint| !hint.is_empty()).cloned();
        let hint = |step: &Self, stage: Stage| {
            let rules = stage.rules.iter().map(|rule| rule_in_words(*rule));
            Text::join(rules.chain([step.lead(&stage.text)]), " ")
        };
        let partials = self.partials();
        let own = self.stages().into_iter().map(|stage| hint(self, stage));
        let of_partials = partials.iter().flat_map(|step| step.stages().into_iter().map(|stage| hint(step, stage)));
        words.chain(own).chain(of_partials).collect()
    }
}

impl From<Text> for Stage {
    fn from(text: Text) -> Self {
        Self { text, rules: Vec::new() }
    }
}

fn partial(name: &Expr, by: &Name) -> Expr {
    Expr::apply(Operator::Partial, [name.clone(), by.into()])
}

fn rule_in_words(rule: DerivativeRule) -> Text {
    match rule {
        DerivativeRule::Sum => "Take one term at a time.",
        DerivativeRule::Product => "The product rule is $(uv)′ = u′v + uv′$.",
        DerivativeRule::Quotient => "The quotient rule is $(u/v)′ = (u′v − uv′)/v²$.",
        DerivativeRule::Chain => "The chain rule multiplies the outer derivative by the inner one.",
    }
    .into()
}
