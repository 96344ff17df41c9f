//! Compares a typed value with another of the same form.

use num_traits::Zero;

use super::{Precision, formulas};
use crate::engine::{Form, FormulaForm, ListedPoint, Value};
use crate::maths::notation::{Bound, Range};
use crate::maths::{Name, Number};

/// A value as typed, with how to compare it.
#[derive(Clone, Copy)]
pub(super) struct Typed<'a> {
    pub form: &'a Form,
    pub value: &'a Value,
    pub precision: Precision,
}

impl Typed<'_> {
    pub fn matches(self, key: &Value) -> bool {
        self.matches_by(key, &|key, typed| self.precision.accepts(key, typed))
    }

    /// Whether it is a slip's result. A slip that gives 0 is held to the last place of the true key, which may be tiny.
    pub fn matches_slip(self, slipped: &Value, key: &Value) -> bool {
        let smallest = key.numbers().into_iter().filter(|number| !number.is_zero()).map(Number::abs).min();
        self.matches_by(slipped, &|slipped, typed| {
            self.precision.accepts_as_for(smallest.filter(|_| slipped.is_zero()).unwrap_or(slipped), slipped, typed)
        })
    }

    /// Whether it is the key rounded or cut too short. `text` tells 2.0 from 2.
    pub fn is_too_short(self, key: &Value, text: &str) -> bool {
        self.matches_by(key, &|key, typed| {
            self.precision.accepts(key, typed) || is_cut_short(self.precision, key, typed, text)
        })
    }

    fn matches_by(self, key: &Value, close: &impl Fn(Number, Number) -> bool) -> bool {
        match (key, self.value) {
            (Value::Numbers(key), Value::Numbers(typed)) if matches!(self.form, Form::Count) => key[0].same(typed[0]),
            (Value::Numbers(key), Value::Numbers(typed)) => {
                key.len() == typed.len() && self.misses_by(key.as_slice(), typed.as_slice(), close).is_empty()
            }
            (Value::Formulas(key), Value::Formulas(typed)) => {
                key.shape() == typed.shape() && self.misses(&Value::Formulas(key.clone())).is_empty()
            }
            (Value::Range(key), Value::Range(typed)) => ends(key)
                .into_iter()
                .zip(ends(typed))
                .all(|(key, typed)| key.closed == typed.closed && self.same_end(key, typed, close)),
            (Value::Points(key), Value::Points(typed)) => {
                let same = |key: &ListedPoint, typed: &ListedPoint| {
                    key.class.is_none_or(|class| typed.class == Some(class))
                        && key.at.iter().zip(&typed.at).all(|(a, b)| close(*a, *b))
                };
                let mut unused: Vec<_> = typed.iter().collect();
                let mut take = |key| unused.iter().position(|typed| same(key, typed)).map(|index| unused.remove(index));
                key.len() == typed.len() && key.iter().all(|key| take(key).is_some())
            }
            (key, typed) => key == typed,
        }
    }

    pub fn same_end(self, key: &Bound, typed: &Bound, close: &impl Fn(Number, Number) -> bool) -> bool {
        if let (Some(key), Some(typed)) = (key.at.constant(), typed.at.constant()) {
            return close(key, typed);
        }
        let variables: Vec<Name> = if let Form::Range(symbols) = self.form { symbols.clone() } else { Vec::new() };
        formulas::same(
            &FormulaForm { shape: (1, 1), variables, domain: None, centre: None },
            self.precision,
            &key.at,
            &typed.at,
        )
    }

    /// The indices of the entries that are off, counting down each column.
    pub fn misses(self, key: &Value) -> Vec<usize> {
        match (key, self.value, self.form) {
            (Value::Numbers(key), Value::Numbers(typed), _) => {
                self.misses_by(key.as_slice(), typed.as_slice(), &|key, typed| self.precision.accepts(key, typed))
            }
            (Value::Formulas(key), Value::Formulas(typed), Form::Formulas(form)) => {
                let pairs = key.iter().zip(typed).enumerate();
                pairs
                    .filter(|(_, (key, typed))| !formulas::same(form, self.precision, key, typed))
                    .map(|(index, _)| index)
                    .collect()
            }
            _ => Vec::new(),
        }
    }

    fn misses_by(self, key: &[Number], typed: &[Number], close: &impl Fn(Number, Number) -> bool) -> Vec<usize> {
        let (mut key, mut typed) = (key.to_vec(), typed.to_vec());
        if matches!(self.form, Form::Unordered(_)) {
            key.sort();
            typed.sort();
        }
        key.into_iter()
            .zip(typed)
            .enumerate()
            .filter(|(_, (key, typed))| !close(*key, *typed))
            .map(|(index, _)| index)
            .collect()
    }
}

pub(super) fn ends(range: &Range) -> [&Bound; 2] {
    [&range.low, &range.high]
}

/// Whether `typed` is `key` rounded or cut at too early a place, with two digits at least.
pub(super) fn is_cut_short(precision: Precision, key: Number, typed: Number, text: &str) -> bool {
    let literals = text.split(|c: char| !c.is_ascii_digit() && c != '.');
    let has_last_zero = literals.into_iter().any(|literal| literal.contains('.') && literal.ends_with('0'));
    let has_two_digits = typed.places().is_some_and(|places| places + typed.magnitude() >= 1) || has_last_zero;
    let mut too_few = 1 - key.magnitude()..=precision.places(key);
    has_two_digits
        && !typed.is_zero()
        && too_few.any(|places| typed.same(key.to_places(places)) || typed.same(key.cut_to_places(places)))
}
