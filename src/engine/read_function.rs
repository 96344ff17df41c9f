//! The `f` field: its formula, and which of its letters are variables.

use std::sync::Arc;

use super::arrays::written_out;
use super::field::{AT, BOX, F, GIVEN, VARS};
use super::letters::{is_usual_constant, with_letters};
use super::{Fields, ProblemError, ProblemResult, VARIABLE_LIMIT};
use crate::maths::notation::Snippet;
use crate::maths::{Expr, Function, Name};

pub(super) fn undefined_part() -> ProblemError {
    ProblemError::new(F.name, "a part of f, or of its slope, has no finite value")
}

impl Fields {
    /// The function, with the given numbers filled in. Any letter that is left must be a variable, unless these
    /// fields are [taking letters](Self::taking_letters).
    pub fn function(&self) -> ProblemResult<Function> {
        let fields = self.with_given()?;
        let listed = fields.optional(&VARS, Self::names)?;
        let declared = listed.or(fields.read(&F, |text| Ok(text.arguments()))?);
        let form = fields.array_formula()?;
        let (expr, variables) = if let Some(form) = &form {
            written_out(form, None)?
        } else {
            let (expr, symbols) = fields.formula_of_f(declared.as_deref().unwrap_or_default())?;
            (expr, declared.map_or_else(|| fields.variables_among(symbols), Ok)?)
        };
        fields.check_variables(&variables)?;
        let name = self.label(&F).filter(|name| !variables.contains(name) && !expr.uses(name) && name.stem() != "H");
        let f =
            Function::new(expr, variables)?.named(name.unwrap_or_else(|| Name::new("f"))).with_form(form.map(Arc::new));
        if [f.expr()].into_iter().chain(f.gradient()).any(Expr::has_undefined_part) {
            return Err(undefined_part());
        }
        match f.letters().first().filter(|_| !self.takes_letters) {
            Some(letter) => {
                let error = ProblemError::needs_number(F.name, letter, "this");
                Err(ProblemError { help: error.help.map(|help| format!("{help}, or list it in vars")), ..error })
            }
            None => Ok(f),
        }
    }

    /// The error, with help for someone who meant one of these variables as a constant, if that is likely.
    pub(super) fn doubting(&self, variables: &[Name], error: ProblemError) -> ProblemError {
        let is_declared =
            self.has(&VARS) || !self.read(&F, |text| Ok(text.arguments())).is_ok_and(|names| names.is_none());
        let (usual, others): (Vec<_>, Vec<_>) =
            variables.iter().partition(|name| ["x", "y", "z", "w", "θ"].contains(&name.stem()));
        match others.first().filter(|_| !is_declared && !usual.is_empty()) {
            Some(other) => {
                let doubt = format!("{other} is read as a variable: if it is a constant, put “{other}” in given");
                ProblemError {
                    help: Some(error.help.map_or(doubt.clone(), |help| format!("{help}; {doubt}"))),
                    ..error
                }
            }
            None => error,
        }
    }

    /// The formula and its letters. A letter whose term a variant's zero removes is still among them.
    fn formula_of_f(&self, declared: &[Name]) -> ProblemResult<(Expr, Vec<Name>)> {
        let scope = self.scope.with(declared).with(&self.given_letters()?);
        self.read(&F, |text| {
            with_letters(&scope, |scope| {
                let body = text.function(scope)?;
                Ok((body.formula(scope)?, body.symbols(scope)?))
            })
        })
    }

    /// The variables of an f that does not declare them.
    fn variables_among(&self, mut letters: Vec<Name>) -> ProblemResult<Vec<Name>> {
        let constants = self.given_letters()?;
        letters.retain(|letter| !constants.contains(letter));
        if letters.is_empty() {
            return Ok(vec![Name::new("x")]);
        }
        let is_bias = |letter: &Name| letter.stem() == "b" && letters.iter().any(|other| other.stem() == "w");
        let usual: Vec<_> =
            letters.iter().filter(|letter| !is_usual_constant(letter) || is_bias(letter)).cloned().collect();
        Ok(if usual.is_empty() || self.has_entry_for_each(&letters) { letters } else { usual })
    }

    /// Whether a point or a box has an entry for each of these letters.
    fn has_entry_for_each(&self, letters: &[Name]) -> bool {
        let fits = |text: &str| Snippet::new(text).read(|text| text.components(letters).map(drop)).is_ok();
        let sides = self.optional(&BOX, Self::matrix).ok().flatten().map(|sides| sides.nrows());
        ["start", AT.name].into_iter().filter_map(|field| self.get(field)).any(fits) || sides == Some(letters.len())
    }

    fn check_variables(&self, variables: &[Name]) -> ProblemResult<()> {
        if variables.len() > VARIABLE_LIMIT {
            let message = format!("f has {} variables, and the limit is {VARIABLE_LIMIT}", variables.len());
            return Err(ProblemError::new(F.name, message));
        }
        match self.given()?.into_iter().find(|(name, value)| value.len() == 1 && variables.contains(name)) {
            Some((name, _)) => {
                Err(ProblemError::new(GIVEN.name, format!("{name} is a variable of f, so it cannot be given"))
                    .help("put its value in the point, or leave it out of the variables"))
            }
            None => Ok(()),
        }
    }
}
