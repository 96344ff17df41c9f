//! Whether two formulas are the same function.

use num_traits::Zero;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;

use super::Precision;
use crate::engine::FormulaForm;
use crate::maths::{Builtin, Expr, Name, Number, Polynomial, Tape};

const AGREEMENT: f64 = 1e-9;
const ENOUGH_POINTS: usize = 12;
const TRIES_IN_A_PLACE: usize = 24;
const KEPT_IN_A_PLACE: usize = 6;
/// Beyond this, one way of writing an exponential can overflow where another does not.
const TAME_EXPONENT: f64 = 100.0;

/// Between −1 and 1, and never anything that a formula treats specially. They come in pairs of opposite sign.
fn irregular(index: usize, axis: usize) -> f64 {
    let bits = Pcg64::seed_from_u64((index / 2 * 64 + axis) as u64).next_u64();
    (bits as i64) as f64 / i64::MAX as f64 * if index.is_multiple_of(2) { 1.0 } else { -1.0 }
}

fn agree(key: Number, typed: Number) -> bool {
    typed.is_finite() && (key - typed).value().abs() <= AGREEMENT * key.value().abs()
}

pub(super) fn same(form: &FormulaForm, precision: Precision, key: &Expr, typed: &Expr) -> bool {
    // The key itself is right even where it is too wild to evaluate.
    if format!("{typed:#}") == format!("{key:#}") {
        return true;
    }
    let names = &form.variables;
    let about = |centre: &[Number], formula: &Expr| {
        let shifted = |name: &Name| {
            let index = names.iter().position(|own| own == name)?;
            let offset = Polynomial::constant(centre.get(index).copied().unwrap_or(Number::ZERO), names.len());
            Some(Polynomial::variable(index, names.len()).plus(offset))
        };
        Polynomial::composed(formula, names.len(), &shifted)
    };
    let by_coefficient =
        |centre: &[Number]| Some(same_coefficients(precision, &about(centre, key)?, &about(centre, typed)?));
    if let Some(matches) = by_coefficient(&[]) {
        return matches || form.centre.as_ref().is_some_and(|centre| by_coefficient(centre) == Some(true));
    }
    let (points, mut evaluator) = (test_points(form, key), Tape::new(std::slice::from_ref(typed), names).evaluator());
    !points.is_empty() && points.iter().all(|(point, value)| agree(*value, evaluator.first(point)))
}

/// A coefficient with no short decimal, such as 1/6, may be given to the question's precision.
fn same_coefficients(precision: Precision, key: &Polynomial<Number>, typed: &Polynomial<Number>) -> bool {
    key.terms.keys().chain(typed.terms.keys()).all(|powers| {
        let [key, typed] =
            [key, typed].map(|polynomial| polynomial.terms.get(powers).copied().unwrap_or(Number::ZERO).tidy());
        let is_short = key.places().is_some_and(|places| places <= precision.places(key));
        agree(key, typed) || !is_short && !key.is_zero() && precision.accepts(key, typed)
    })
}

/// Points of both signs where f and the key are defined, each with the key's value there.
fn test_points(form: &FormulaForm, key: &Expr) -> Vec<(Vec<Number>, Number)> {
    let mut watched: Vec<_> = [key].into_iter().chain(&form.domain).cloned().collect();
    let (defined, mut landmarks) = (watched.len(), Vec::new());
    for formula in watched.clone() {
        formula.visit(&mut |part| match part {
            Expr::Call(Builtin::Exp | Builtin::Sinh | Builtin::Cosh | Builtin::Tanh | Builtin::Sigmoid, inner) => {
                watched.push((**inner).clone());
            }
            Expr::Number(number) if number.value().abs() > 3.0 && landmarks.len() < 16 => {
                landmarks.extend([number.value(), -number.value()]);
            }
            _ => {}
        });
    }
    let mut evaluator = Tape::new(&watched, &form.variables).evaluator::<Number>();
    let mut search = |centres: &[f64], spread: f64, tame: bool| {
        let coordinate = |index: usize, axis: usize| {
            // Over the tries, each variable is put at each centre.
            let centre = centres[index / centres.len().pow(axis as u32 % 2) % centres.len()];
            Number::rounded(centre + spread * irregular(index, axis))
        };
        let candidates =
            (0..TRIES_IN_A_PLACE * centres.len().pow(form.variables.len().min(2) as u32)).filter_map(|index| {
                let point: Vec<_> = (0..form.variables.len()).map(|axis| coordinate(index, axis)).collect();
                let values: Vec<_> = evaluator.all(&point).collect();
                let is_tame = values[defined..].iter().all(|exponent| exponent.value().abs() < TAME_EXPONENT);
                (values[..defined].iter().all(|value| value.is_finite()) && (is_tame || !tame))
                    .then(|| (point, values[0]))
            });
        candidates.take(KEPT_IN_A_PLACE * centres.len()).collect::<Vec<_>>()
    };
    // A formula often changes its ways at one of its own numbers, as |x − 50| and √(x − 50) do.
    let mut points: Vec<_> = [1.0, 3.0, 10.0].into_iter().flat_map(|spread| search(&[0.0], spread, true)).collect();
    points.extend(landmarks.iter().flat_map(|landmark| search(&[*landmark], 1.0, true)));
    landmarks.extend([0.0, 1.0, -1.0, 2.0, -2.0, 3.0, -3.0]);
    for tame in [true, false] {
        for spread in [1.0, 0.1, 30.0, 0.01, 1e3, 1e-4, 1e6] {
            if points.len() < ENOUGH_POINTS {
                points.extend(search(&landmarks, spread, tame));
            }
        }
    }
    points
}
