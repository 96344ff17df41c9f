//! Reads a typed answer as the form that its step asks for.

use std::collections::BTreeSet;

use nalgebra::DMatrix;

use super::read_points::points;
use crate::engine::{Choice, Form, FormulaForm, PointsForm, Value, Word};
use crate::maths::notation::{Fault, NotationError, Scope, Snippet};
use crate::maths::{Name, Number, equals, tuple};

type Read<T> = Result<T, NotationError>;

pub fn read(form: &Form, text: &str) -> Read<Value> {
    let text = Snippet::new(text);
    text.check_length()?;
    let text = text.slice(0..without_ending(text.text()).len());
    if text.is_empty() {
        return Err(text.error(Fault::Empty));
    }
    let word = |among| Word::read(text.without_label().text(), among);
    match (form, word(Word::INSTEAD_OF_A_VALUE)) {
        (Form::Word(among), _) => word(among).map(Value::Word).ok_or_else(|| {
            let choices: Vec<_> = among.iter().map(|word| Value::Word(*word).to_string()).collect();
            text.error(Fault::UnknownChoice {
                word: text.text().chars().take(40).collect(),
                choices: format!("one of {}", choices.join(", ")),
            })
        }),
        (Form::Selection { .. }, Some(Word::None)) => Ok(Value::Selection(BTreeSet::new())),
        (Form::Selection { options, many }, _) => selection(text, options, *many),
        (Form::Points(_), Some(Word::None | Word::Undefined)) => Ok(Value::Points(Vec::new())),
        (_, Some(word)) => Ok(Value::Word(word)),
        (Form::Points(form), None) => points(text, form.f.variables()).map(Value::Points),
        (Form::Range(symbols), None) => text.range(&Scope::default().with(symbols)).map(Value::Range),
        (Form::Vector(names), None) if let Some(entries) = text.by_name(names) => numbers(&entries),
        (Form::Unordered(count), None) if text.split(&['=']).len() > *count => {
            numbers(&text.exactly(*count)?.into_iter().map(Snippet::without_label).collect::<Vec<_>>())
        }
        (Form::Formulas(form), None) if let Some(entries) = text.by_name(&form.variables) => {
            formula_list(&entries, form)
        }
        _ => last_of_chain(text, |part| value(form, part)),
    }
}

/// Without a full stop, the dots of a decimal that goes on, or the word after a count.
fn without_ending(text: &str) -> &str {
    let text = text.trim_end_matches(['.', '…']);
    let count = [" steps", " iterations", " updates", " points"].iter().find_map(|word| text.strip_suffix(word));
    count.filter(|count| count.ends_with(|c: char| c.is_ascii_digit())).unwrap_or(text)
}

/// In `x₁ = 3 − 0.5 = 2.5` the last part is the answer. Each part before it must be a label, or about the same value.
fn last_of_chain(text: Snippet, read: impl Fn(Snippet) -> Read<Value>) -> Read<Value> {
    let mut parts = text.split(&['=', '≈', '~', ':']);
    let last = read(parts.pop().unwrap_or(text))?;
    for part in parts.into_iter().filter(|part| !part.is_label()) {
        let is_about = |(a, b): (Number, Number)| (a - b).abs().value() <= 0.05 * a.abs().value();
        if !read(part)?.numbers().into_iter().zip(last.numbers()).all(is_about) {
            return Err(text.wrong_shape("a chain of values that differ", "one answer"));
        }
    }
    Ok(last)
}

fn value(form: &Form, text: Snippet) -> Read<Value> {
    let length = match form {
        Form::Vector(names) => names.len(),
        Form::Formulas(form) if form.shape.1 == 1 => form.shape.0,
        _ => 1,
    };
    if let Some(entries) = text.componentwise(length) {
        return value(form, Snippet::new(&format!("({})", entries.join(", "))))
            .map_err(|error| text.error(error.fault));
    }
    match form {
        Form::Unordered(count) if text.text().contains('±') => {
            let all: Vec<_> = points(text, &[Name::new("λ")])?.into_iter().flat_map(|point| point.at).collect();
            (all.len() == *count)
                .then(|| Value::vector(&all))
                .ok_or_else(|| text.wrong_shape(format!("{} values", all.len()), format!("a list of {count}")))
        }
        Form::List(count) | Form::Unordered(count) => numbers(&text.exactly(*count)?),
        Form::Vector(names) => numbers(&text.exactly(names.len())?),
        Form::Matrix(side) => square(text, *side, |entry| entry.number(&Scope::default())).map(Value::Numbers),
        Form::Formulas(form) if form.shape.1 == 1 => formula_list(&text.exactly(form.shape.0)?, form),
        Form::Formulas(form) => {
            square(text, form.shape.0, |entry| entry.formula(&Scope::default().with(&form.variables)))
                .map(Value::Formulas)
        }
        _ => numbers(&text.exactly(1)?),
    }
}

fn numbers(entries: &[Snippet]) -> Read<Value> {
    let numbers: Vec<Number> = entries.iter().map(|entry| entry.number(&Scope::default())).collect::<Read<_>>()?;
    Ok(Value::vector(&numbers))
}

fn formula_list(entries: &[Snippet], form: &FormulaForm) -> Read<Value> {
    let scope = Scope::default().with(&form.variables);
    Ok(Value::formulas(&entries.iter().map(|entry| entry.formula(&scope)).collect::<Read<Vec<_>>>()?))
}

fn square<T: nalgebra::Scalar>(text: Snippet, side: usize, read: impl FnMut(Snippet) -> Read<T>) -> Read<DMatrix<T>> {
    let matrix = text.matrix(read)?;
    if matrix.shape() == (side, side) {
        return Ok(matrix);
    }
    Err(text.wrong_shape(
        format!("{}×{}", matrix.nrows(), matrix.ncols()),
        format!("a {side}×{side} matrix, with ; between its rows,"),
    ))
}

/// Options by number (`1, 3`), by name (`d1 d3`), by letter (`a and c`) or by their own text.
fn selection(text: Snippet, options: &[Choice], many: bool) -> Read<Value> {
    let squeezed = |text: &str| text.replace('−', "-").split_whitespace().collect::<String>();
    let by_text = |item: Snippet| {
        options.iter().position(|option| {
            option.text.rsplit(" = ").next().is_some_and(|own| squeezed(own) == squeezed(item.text()))
        })
    };
    let index = |item: Snippet| {
        let by_name = || match Name::parse(&item.text().to_lowercase())? {
            name if name.stem() == "d" && (name.index().is_some() || options.len() == 1) => {
                Some(name.index().unwrap_or(1) as usize)
            }
            name => Some(1 + ('a'..='z').position(|letter| Name::new(&letter.to_string()) == name)?),
        };
        let numbered = item.text().parse().ok().or_else(by_name).filter(|number| (1..=options.len()).contains(number));
        let wanted = format!("a number from 1 to {}, or none,", options.len());
        numbered
            .map(|number| number - 1)
            .or_else(|| by_text(item))
            .ok_or_else(|| item.wrong_shape("not an option", wanted))
    };
    let list = if by_text(text).is_some() { text } else { text.inside().unwrap_or(text) };
    let mut items = list.split(&[',', ';', ' ', '&']);
    items.retain(|item| !matches!(item.text(), "" | "and" | "only"));
    let chosen: BTreeSet<_> = match text.text() {
        "all" => (0..options.len()).collect(),
        _ => items.into_iter().map(index).collect::<Read<_>>()?,
    };
    if !many && chosen.len() != 1 {
        return Err(text.wrong_shape(format!("{} options", chosen.len()), "just one"));
    }
    Ok(Value::Selection(chosen))
}

/// How the text is being read, with any arithmetic worked out: `5/2 = 2.5`.
pub fn reading(form: &Form, text: &str) -> Read<String> {
    let value = read(form, text)?;
    let Value::Numbers(numbers) = &value else { return Ok(value.to_string()) };
    let Ok(formula) = Snippet::new(text).without_label().formula(&Scope::default()) else { return Ok(value.marked()) };
    let (formula, number) = (formula.to_string(), numbers[0]);
    // A fraction that stays a fraction is also shown as a decimal.
    let decimal = if number.places().is_some() { number } else { Number::rounded(number.value()) };
    Ok(if formula == decimal.to_string() { formula } else { format!("{formula} {} {decimal}", equals([&decimal])) })
}

/// The pattern of an answer of this form, for an empty answer field.
pub fn example(form: &Form) -> String {
    let blanks = |count: usize| tuple(vec!["…"; count]);
    let place = |form: &PointsForm| {
        if let [name] = form.f.variables() { format!("{name} = …") } else { blanks(form.f.dimension()) }
    };
    let rows = |side: usize| format!("[{}]", vec![vec!["…"; side].join(", "); side].join("; "));
    match form {
        Form::Count => "a whole number".into(),
        Form::List(1) | Form::Unordered(1) => "a number".into(),
        Form::Vector(names) if names.len() == 1 => "a number".into(),
        Form::Vector(names) => format!("a number for each of {}", tuple(names)),
        Form::List(count) => blanks(*count),
        Form::Unordered(count) => format!("{} in any order", blanks(*count)),
        Form::Matrix(side) => rows(*side),
        Form::Formulas(form) if form.shape.1 > 1 => rows(form.shape.0),
        Form::Formulas(form) if form.shape.0 > 1 => format!("{}, a formula each", blanks(form.shape.0)),
        Form::Formulas(form) => format!("a formula in {}", tuple(&form.variables).trim_matches(['(', ')'])),
        Form::Range(_) => "a range: … < a < …".into(),
        Form::Points(form) if form.needs_classes => format!("{0} min, {0} max, or none", place(form)),
        Form::Points(form) => format!("a list: {0}, {0}, or none", place(form)),
        Form::Selection { .. } => "numbers such as 1, 3, or none".into(),
        Form::Word(_) => "a word".into(),
    }
}
