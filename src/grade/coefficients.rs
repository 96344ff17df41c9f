//! Finds the numbers that a formula's rounded ones stand for: in 0.693·2ˣ, the 0.693 is ln 2.

use std::cell::RefCell;

use nalgebra::{DMatrix, DVector};
use num_traits::Zero;

use crate::engine::position;
use crate::maths::{Expr, Name, Number, Tape};

const MOST_NUMBERS: usize = 12;
const STEPS: usize = 8;
/// A formula that is further off than this, at most points, is not just rounded.
const FARTHEST: f64 = 0.5;
/// A smaller error than this may be only that of the arithmetic.
const SETTLED: f64 = 1e-6;

pub(super) struct Refined {
    pub formula: Expr,
    /// What each number that moved stands for, and the number itself.
    pub moves: Vec<(Number, Number)>,
}

/// `typed` with its numbers moved, as little as will do, so that it takes these values at these points.
/// Whole numbers stay as they are unless `with_whole`, and whole exponents always do.
pub(super) fn refine(
    typed: &Expr,
    names: &[Name],
    points: &[(Vec<Number>, Number)],
    with_whole: bool,
) -> Option<Refined> {
    let (template, numbers) = template(typed, with_whole);
    if numbers.is_empty() || numbers.len() > MOST_NUMBERS {
        return None;
    }
    let slots: Vec<_> = (0..numbers.len()).map(slot).collect();
    let mut evaluator = Tape::new(std::slice::from_ref(&template), &[names, &slots].concat()).evaluator::<f64>();
    // Each number moves in units of its own last place.
    let unit = |number: &Number| 10_f64.powi(-number.places().unwrap_or(0).max(2));
    let units = DVector::from_iterator(numbers.len(), numbers.iter().map(unit));
    let mut values = DVector::from_iterator(numbers.len(), numbers.iter().map(|number| number.value()));
    let floats = |(point, key): &(Vec<Number>, Number)| (position(point), key.value());
    let (points, mut inputs): (Vec<_>, _) = (points.iter().map(floats).collect(), vec![0.0; names.len() + slots.len()]);
    let mut errors = |values: &DVector<f64>| {
        inputs[names.len()..].copy_from_slice(values.as_slice());
        let error = |(point, key): &(Vec<f64>, f64)| {
            inputs[..names.len()].copy_from_slice(point);
            // A rounded exponent is undefined at a negative base, so such a point says nothing yet.
            Some(evaluator.first(&inputs) / key - 1.0).filter(|error| error.is_finite()).unwrap_or(0.0)
        };
        DVector::from_iterator(points.len(), points.iter().map(error))
    };
    // The Gauss–Newton method.
    for _ in 0..STEPS {
        let here = errors(&values);
        if here.iter().filter(|error| error.abs() > FARTHEST).count() * 2 >= points.len() {
            return None;
        }
        let mut slope = |index: usize| {
            let mut nudge = DVector::zeros(values.len());
            nudge[index] = 1e-6 * values[index].abs();
            (errors(&(&values + &nudge)) - errors(&(&values - &nudge))) * (units[index] / (2.0 * nudge[index]))
        };
        let jacobian = DMatrix::from_columns(&(0..values.len()).map(&mut slope).collect::<Vec<_>>());
        let negligible = 1e-8 * jacobian.iter().all(|entry| entry.is_finite()).then(|| jacobian.amax())?;
        let step = jacobian.clone().try_svd(true, true, f64::EPSILON, 200)?.solve(&here, negligible).ok()?;
        // Where moving the numbers leaves most of the error, the formula has another shape.
        if here.amax() > SETTLED && (&here - jacobian * &step).norm() > 0.9 * here.norm() {
            return None;
        }
        let step = step.component_mul(&units);
        values -= &step;
        // The next step would be of about the square of this one's size.
        if step.iter().zip(&values).all(|(step, value)| step.abs() < 1e-8 * value.abs()) {
            break;
        }
    }
    let found: Vec<_> = values.iter().map(|value| Number::within(*value, 2e-13 * value.abs()).tidy()).collect();
    let formula = template.substitute(&|name| Some(found[slots.iter().position(|slot| slot == name)?].into()));
    Some(Refined { formula, moves: found.into_iter().zip(numbers).collect() })
}

/// No typed formula has such a name.
fn slot(index: usize) -> Name {
    Name::indexed("#", Some(index as u32))
}

/// The formula with a name in the place of each number that may move, and those numbers.
fn template(typed: &Expr, with_whole: bool) -> (Expr, Vec<Number>) {
    let numbers = RefCell::new(Vec::<Number>::new());
    let number_of = |name: &Name| numbers.borrow().iter().enumerate().find(|(k, _)| slot(*k) == *name).map(|(_, n)| *n);
    let template = typed.rewrite(&|part| match &part {
        Expr::Number(number) if !number.is_zero() && number.places().is_some_and(|places| places > 0 || with_whole) => {
            numbers.borrow_mut().push(*number);
            Expr::from(&slot(numbers.borrow().len() - 1))
        }
        Expr::Power(pair)
            if pair[1].variables().iter().all(|name| number_of(name).and_then(Number::whole).is_some()) =>
        {
            // The exponent's numbers were the last to be named.
            let exponent = pair[1].substitute(&|name| number_of(name).map(Expr::from));
            let kept = numbers.borrow().len() - pair[1].variables().len();
            numbers.borrow_mut().truncate(kept);
            pair[0].clone().pow(exponent)
        }
        _ => part,
    });
    (template, numbers.into_inner())
}
