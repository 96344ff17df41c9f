//! Holds a formula against the key a term at a time.

use crate::maths::{Expr, Name, Tape, Text};
use crate::text;

/// Past this size, a formula has too many terms to go through.
const LARGEST: usize = 200;
/// Terms are alike if they keep one ratio at these places.
const PLACES: [f64; 3] = [0.6183, 1.4327, 2.7391];

/// Which of the typed terms are right and which are not. It is `None` if the two have no term alike.
pub(super) fn compared(key: &Expr, typed: &Expr) -> Option<Text> {
    if key.is_larger_than(LARGEST) || typed.is_larger_than(LARGEST) || key.is_constant() && typed.is_constant() {
        return None;
    }
    // The learner's own arrangement is the one they will recognise.
    by_terms(key, &typed.collected()).or_else(|| by_terms(&key.simplified(), &typed.simplified())).or_else(|| {
        let (Expr::Quotient(key), Expr::Quotient(own)) = (key, typed) else { return None };
        let names = Vec::from_iter((key[1].clone() + own[1].clone()).variables());
        ratio(values(&own[1], &names), values(&key[1], &names)).filter(|ratio| (ratio - 1.0).abs() < 1e-9)?;
        Some(text!("Above the line: {}", compared(&key[0], &own[0])?))
    })
}

fn by_terms(key: &Expr, typed: &Expr) -> Option<Text> {
    let names = Vec::from_iter((key.clone() + typed.clone()).variables());
    let mut unmatched: Vec<_> = terms(key).iter().map(|term| values(term, &names)).collect();
    let (mut right, mut faults, mut strangers) = (Vec::new(), Vec::new(), Vec::new());
    for term in terms(typed) {
        let own = values(&term, &names);
        let Some((place, ratio)) =
            unmatched.iter().enumerate().find_map(|(place, key)| Some((place, ratio(own, *key)?)))
        else {
            strangers.push(term);
            continue;
        };
        unmatched.remove(place);
        match ratio {
            _ if (ratio - 1.0).abs() < 1e-3 => right.push(term),
            _ if (ratio + 1.0).abs() < 1e-9 => faults.push(text!("The term {} has the wrong sign.", term)),
            _ if term.is_constant() => faults.push(text!("The constant {} is off.", term)),
            _ => faults.push(text!("The term {} has the wrong coefficient.", term)),
        }
    }
    let rest = match (strangers.is_empty(), unmatched.len()) {
        _ if right.is_empty() && (faults.is_empty() || !strangers.is_empty()) => return None,
        (true, 0) if faults.is_empty() => return None,
        (true, 0) => Text::EMPTY,
        (true, 1) => "A term is missing.".into(),
        (true, count) => text!("{} terms are missing.", count),
        (false, 0) => text!("{} does not belong.", Expr::sum(strangers)),
        (false, _) => text!("Look again at {}.", Expr::sum(strangers)),
    };
    let right = (!right.is_empty()).then(|| text!("{} is right.", Expr::sum(right)));
    Some(Text::join(right.into_iter().chain(faults).chain([rest]), " "))
}

fn terms(formula: &Expr) -> Vec<Expr> {
    let all = if let Expr::Sum(terms) = formula { terms.to_vec() } else { vec![formula.clone()] };
    all.into_iter().filter(|term| *term != 0.into()).collect()
}

fn values(term: &Expr, names: &[Name]) -> [f64; 3] {
    let mut evaluator = Tape::new(std::slice::from_ref(term), names).evaluator::<f64>();
    PLACES.map(|place| {
        evaluator.first(&(0..names.len()).map(|axis| place + 0.2371 * (axis * axis) as f64).collect::<Vec<_>>())
    })
}

fn ratio(own: [f64; 3], key: [f64; 3]) -> Option<f64> {
    let first = own[0] / key[0];
    own.iter().zip(key).all(|(own, key)| (own / key - first).abs() <= 1e-9 * first.abs()).then_some(first)
}
