//! What `@{...}` can refer to.

use crate::engine::run::plan::START;
use crate::engine::{Fields, Solution, Value};
use crate::lesson::report::Fault;
use crate::lesson::source::{Source, Span};
use crate::maths::notation::{NotationError, Scope, Snippet};
use crate::maths::{Expr, Name, Number};

/// These may stay symbols on any page, as may Greek letters.
const USUAL_SYMBOLS: [&str; 5] = ["x", "y", "z", "w", "t"];

#[derive(Clone, Copy)]
pub struct Holes<'a> {
    pub fields: &'a Fields,
    pub solution: Option<&'a Solution>,
    pub source: &'a Source,
}

impl Holes<'_> {
    /// The value of what is in a hole. A fault comes with the bytes of `text` that it is about.
    pub(super) fn value(&self, text: &str) -> Result<Value, (Span, Fault)> {
        let snippet = Snippet::new(text);
        if let Some(value) = self.named(snippet.text()) {
            return Ok(value);
        }
        let scope = self.scope(text);
        let formulas: Vec<_> =
            snippet.listed().into_iter().map(|entry| self.formula(entry, &scope)).collect::<Result<_, _>>()?;
        let numbers: Option<Vec<_>> = formulas.iter().map(|formula| formula.constant().map(Number::tidy)).collect();
        match numbers {
            Some(numbers) if numbers.iter().all(|number| number.is_finite()) => Ok(Value::vector(&numbers)),
            Some(_) => Err((snippet.span(), Fault::unplaced("this has no finite value"))),
            None => Ok(Value::formulas(&formulas)),
        }
    }

    /// The page's names, and those of the engine's results that `text` uses, where they are single numbers.
    pub fn scope(&self, text: &str) -> Scope {
        let words = text.split(|c: char| !c.is_alphanumeric()).map(|word| word.trim_start_matches(char::is_numeric));
        let results = words.filter_map(|word| Some((Name::parse(word)?, scalar(&self.named(word)?)?)));
        Scope::fixing(self.fields.scope.fixed().iter().cloned().chain(results)).opened()
    }

    fn formula(&self, text: Snippet, scope: &Scope) -> Result<Expr, (Span, Fault)> {
        let unreadable = |error: NotationError| {
            let help = error.help().filter(|help| !help.starts_with("you can use"));
            (error.span, Fault::unplaced(error.fault).help(help.unwrap_or_else(|| self.offer())))
        };
        let formula = text.read(|text| text.unfilled(scope)).map_err(unreadable)?;
        let is_fixed = |name: &Name| scope.fixed().iter().any(|(fixed, _)| fixed == name);
        let (numbers, symbols): (Vec<_>, Vec<_>) = formula.variables().into_iter().partition(is_fixed);
        // A hole with no number in it can only be a mistake for one that has.
        match symbols.iter().find(|name| numbers.is_empty() || !self.may_stay(name)) {
            Some(name) => Err((text.span(), Fault::unplaced(format!("{name} has no value here")).help(self.offer()))),
            None => Ok(scope.fill(&formula)),
        }
    }

    fn may_stay(&self, name: &Name) -> bool {
        let is_in = |field| self.fields.get(field).is_some_and(|text| text.contains(name.stem()));
        USUAL_SYMBOLS.contains(&name.stem()) || !name.stem().is_ascii() || ["f", "answer"].into_iter().any(is_in)
    }

    /// A value of the engine's. A varied name hides one.
    pub fn named(&self, name: &str) -> Option<Value> {
        if self.fields.scope.fixed().iter().any(|(varied, _)| Name::parse(name).as_ref() == Some(varied)) {
            return None;
        }
        match name {
            "f" => Some(Value::formulas(&[self.fields.taking_letters().function().ok()?.expr().clone()])),
            "x0" => {
                let fields = self.fields.taking_letters();
                Some(Value::of(&fields.values(&START, fields.function().ok()?.variables()).ok()?))
            }
            _ => self.solution?.named(name).cloned(),
        }
    }

    fn offer(&self) -> String {
        let mut names: Vec<_> = self.fields.scope.fixed().iter().map(|(name, _)| name.to_string()).collect();
        let steps = self.solution.iter().flat_map(|solution| solution.steps()).map(|step| step.id.name);
        for name in ["answer", "f", "x0", "x1", "x2", "x3"].into_iter().chain(steps) {
            if self.named(name).is_some() && names.iter().all(|listed| listed != name) {
                names.push(name.into());
            }
        }
        if names.is_empty() {
            return "give the name its values in this page's `vary`".into();
        }
        format!("this page has {}", names.join(", "))
    }
}

fn scalar(value: &Value) -> Option<Number> {
    if let (Value::Numbers(_), [number]) = (value, value.numbers().as_slice()) { Some(*number) } else { None }
}
