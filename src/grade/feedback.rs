//! What is said about an answer that no slip explains.

use super::compare::{Typed, ends};
use super::{Precision, terms};
use crate::engine::{Form, Step, Value, Word};
use crate::maths::Text;
use crate::maths::arrays::Rank;
use crate::maths::{Expr, Number};
use crate::text;

/// More entries than this are not named one by one.
const NAMED_ENTRIES: usize = 4;

pub(super) fn too_short(precision: Precision, numbers: &[Number]) -> String {
    if numbers.is_empty() {
        return "Nearly: that is right, but a number in it is too rough. Give it exactly, or with more digits.".into();
    }
    format!("Nearly: that is right, but too rough. Give it exactly, or rounded to {}.", precision.describe(numbers))
}

pub(super) fn rough_rows(precision: Precision, numbers: &[Number]) -> String {
    format!(
        "Nearly: the method is right, but the rounding on the way is too rough. Keep {}.",
        precision.describe(numbers)
    )
}

/// What to say if the answer is true but says less than the key: a definite matrix is semidefinite too.
pub(super) fn understated(typed: &Value, key: &Value, text: &str) -> Option<&'static str> {
    if let (Value::Word(typed), Value::Word(key)) = (typed, key) {
        match (typed, key) {
            (Word::NotConvex, Word::Concave | Word::Neither) | (Word::Convex, Word::Both) => {
                return Some("True, but you can say more. Is it concave?");
            }
            (Word::NotConcave, Word::Convex | Word::Neither) | (Word::Concave, Word::Both) => {
                return Some("True, but you can say more. Is it convex?");
            }
            _ => {}
        }
    }
    let is_weaker = matches!(
        (typed, key),
        (Value::Word(Word::PositiveSemidefinite), Value::Word(Word::PositiveDefinite))
            | (Value::Word(Word::NegativeSemidefinite), Value::Word(Word::NegativeDefinite))
    );
    (is_weaker && !text.to_lowercase().contains("not")).then_some("True, but you can say more. Is any eigenvalue 0?")
}

pub(super) const CORRECT: &str = "Correct.";
pub(super) const TRIVIAL: &str =
    "That follows from your last point, but only because the slope is 0 there. Mend the earlier row.";
pub(super) const CARRIED: &str = "Right, going on from your own earlier number. Only that first slip counts.";

/// What is known about an answer that no slip explains. It guesses nothing.
pub(super) fn unexplained(typed: Typed, step: &Step) -> Text {
    match (&step.value, typed.value, typed.form) {
        (Value::Selection(key), Value::Selection(chosen), Form::Selection { options, .. }) => {
            match chosen.difference(key).next() {
                Some(wrong) if options.len() > 1 && chosen.len() > 1 => {
                    text!("Look again at {}. {}", wrong + 1, options[*wrong].why)
                }
                Some(wrong) => Text::join([text!("Not that one."), options[*wrong].why.clone()], " "),
                None if chosen.is_empty() => "At least one of them belongs.".into(),
                None => "What you chose belongs, but so does something that you left out.".into(),
            }
        }
        (Value::Range(key), Value::Range(range), _) => {
            let is_off = |index: usize| {
                !typed.same_end(ends(key)[index], ends(range)[index], &|a, b| typed.precision.accepts(a, b))
            };
            match (is_off(0), is_off(1)) {
                (true, true) => "Both ends are off.",
                (true, false) => "The upper end is in the right place. The lower one is off.",
                (false, true) => "The lower end is in the right place. The upper one is off.",
                (false, false) => "The ends are in the right places. Check whether each one belongs to the range.",
            }
            .into()
        }
        (Value::Numbers(key), Value::Numbers(_), _) if typed.matches(&Value::Numbers(-key)) => {
            "The size is right, but the sign is not.".into()
        }
        (Value::Numbers(key), Value::Numbers(_), Form::Vector(_))
            if Typed { form: &Form::Unordered(key.len()), ..typed }.matches(&step.value) =>
        {
            text!("Those are the right numbers in the wrong order. Give {}.", super::example(typed.form))
        }
        (Value::Formulas(key), Value::Formulas(entries), _)
            if entries.iter().all(Expr::is_constant) && !key.iter().all(Expr::is_constant) =>
        {
            if step.unnamed {
                return "Not that. The answer is a formula, not a number.".into();
            }
            text!("Not that. {} is asked for as a formula, before any point is put in.", step.label)
        }
        (Value::Formulas(key), Value::Formulas(own), Form::Formulas(form))
            if form.array_letters().is_some_and(|arrays| {
                [&own[0], &key[0]].map(|entry| arrays.rank(entry)) == [Rank::Row, Rank::Column]
            }) =>
        {
            "That is a row, and the answer is a column. Check each transpose, and the order of the factors.".into()
        }
        (_, Value::Word(_), _) | (Value::Word(_), ..) => Text::join([text!("Not that."), step.advice.clone()], " "),
        _ => parts_at_fault(typed, step).unwrap_or_else(|| {
            let is_several = step.value.entries().len() > 1 && !matches!(step.form, Form::Direction(_));
            text!(if is_several { "Every entry is off. {}" } else { "Not that. {}" }, way_back(step))
        }),
    }
}

/// Which entries are off and, in a formula, which terms, if some of it is right.
pub(super) fn parts_at_fault(typed: Typed, step: &Step) -> Option<Text> {
    let by_terms = match (&step.value, typed.value) {
        (Value::Formulas(key), Value::Formulas(own)) if key.shape() == own.shape() => {
            let first = if key.len() > 1 { typed.misses(&step.value).first().copied().unwrap_or(0) } else { 0 };
            let said = terms::compared(&key[first], &own[first]);
            said.map(|said| if key.len() > 1 { text!("In {}: {}", own[first], said) } else { said })
        }
        _ => None,
    };
    Some(Text::join([entries_at_fault(typed, step), by_terms], " ")).filter(|said| !said.is_empty())
}

/// Something to hold the working against.
pub fn way_back(step: &Step) -> Text {
    match (step.formula(), &step.recall, &step.advice) {
        (formula, ..) if !formula.is_empty() && !formula.reads_as(&step.label) => {
            text!("Compare your working with {}.", step.lead(&formula))
        }
        (_, recall, _) if recall.ends_a_sentence() => recall.clone(),
        (_, recall, _) if !recall.is_empty() => text!("Compare your working with {}.", recall),
        (.., advice) if !advice.is_empty() => advice.clone(),
        _ => "Which rule gives it, and what did you put into that rule?".into(),
    }
}

/// Which entries are off, if some are right.
pub(super) fn entries_at_fault(typed: Typed, step: &Step) -> Option<Text> {
    let (rows, columns) = match &step.value {
        Value::Numbers(key) => key.shape(),
        Value::Formulas(key) => key.shape(),
        _ => return None,
    };
    let misses = if rows * columns > 1 { typed.misses(&step.value) } else { Vec::new() };
    let is_telling = misses.len() < rows * columns || matches!(typed.form, Form::Unordered(_));
    (is_telling && !misses.is_empty()).then(|| entries_off(typed.form, (rows, columns), &misses).into())
}

fn entries_off(form: &Form, (rows, columns): (usize, usize), misses: &[usize]) -> String {
    let name = |index: &usize| match form {
        _ if columns > 1 => format!("row {}, column {}", index % rows + 1, index / rows + 1),
        Form::Vector(names) => format!("the {} entry", names[*index]),
        Form::Formulas(form) if form.variables.len() == rows => format!("the {} entry", form.variables[*index]),
        _ => format!("entry {}", index + 1),
    };
    match (misses, form) {
        (_, Form::Unordered(_)) => {
            "The eigenvalues should add up to the diagonal's sum, and multiply to the determinant.".into()
        }
        _ if misses.len() > NAMED_ENTRIES => {
            format!("{} of the {} entries are off. Start with {}.", misses.len(), rows * columns, name(&misses[0]))
        }
        ([only], _) => format!("Only {} is off.", name(only)),
        _ => format!("Check {}. The rest is right.", misses.iter().map(name).collect::<Vec<_>>().join(" and ")),
    }
}
