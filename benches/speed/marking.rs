//! From a problem's fields to a fully diagnosed mark, for each kind's example, and the slow end of that over many answers.

use std::hint::black_box;
use std::time::Instant;

use downhill::engine::{Fields, KINDS, Kind, Value};
use downhill::grade::Question;

use downhill::maths::{Expr, Number};

use crate::timing::{report, time};

/// Problems of the size that is set on paper, with every search that an answer can set off.
const FUNCTIONS: [(&str, &str); 8] = [
    ("x^3 - 2x^2 + 5x + 4", "2"),
    ("(2x - 1)/(x^2 + 2) + x^2", "1"),
    ("3x^2 - xy + 2y^2 + x - 3y", "(1, -4)"),
    ("x^2 y^2 + 2x^4 + exp(-y)", "(1, 1)"),
    ("ln(1 + exp(-2x)) + x^2/2", "0.5"),
    ("sin(x) cos(y) + x y^2", "(1, 2)"),
    ("100(y - x^2)^2 + (1 - x)^2", "(0.9, 0.8)"),
    ("x^2 + 2y^2 + 3z^2 - xy + yz - 2x", "(1, 2, -1)"),
];
const ANSWERS_EACH: i32 = 20;

#[allow(clippy::unwrap_used, reason = "the examples are tested")]
pub fn run() {
    for kind in KINDS.iter() {
        let fields: Fields = kind.example.iter().copied().collect();
        let question = || Question::new(kind.pose(&fields).unwrap()).unwrap();
        let wrong = format!("{:#}", question().slips.last().unwrap().1);
        time(kind.name, || question().mark(&wrong));
    }
    unexplained();
}

/// An answer with no cause is the slowest, since everything is tried on it.
#[allow(clippy::unwrap_used, reason = "the problems are fixed")]
fn unexplained() {
    let mut problems: Vec<(&Kind, Vec<_>)> = KINDS.iter().map(|kind| (*kind, kind.example.to_vec())).collect();
    for (f, point) in FUNCTIONS {
        let run = [("f", f), ("start", point), ("steps", "3"), ("rate", "0.05"), ("beta", "0.5")];
        let at = [("f", f), ("at", point), ("order", "3")];
        let runs = [("descent", 4), ("newton", 3), ("momentum", 5), ("adam", 5), ("backtracking", 3)];
        let runs = runs.map(|(kind, fields)| (kind, run[..fields].to_vec()));
        let others = [("gradient", 1), ("gradient", 2), ("hessian", 2), ("taylor", 3)];
        let others = others.map(|(kind, fields)| (kind, at[..fields].to_vec()));
        problems.extend(runs.into_iter().chain(others).map(|(kind, fields)| (Kind::named(kind).unwrap(), fields)));
    }
    let mut times = Vec::new();
    for (kind, fields) in problems {
        let fields: Fields = fields.into_iter().collect();
        let question = || Question::own(kind.pose(&fields).unwrap(), 0).unwrap();
        let key = question().solution.answer().value.clone();
        for index in 1..=ANSWERS_EACH {
            let error = Number::fraction((317 * index).into(), 1000);
            let wrong = match &key {
                Value::Numbers(numbers) => Value::Numbers(numbers.map(|number| (number + error).to_places(3))),
                Value::Formulas(formulas) => Value::Formulas(formulas.map(|formula| formula + Expr::from(error))),
                _ => break,
            };
            let (wrong, start) = (format!("{wrong:#}"), Instant::now());
            black_box(question().mark(&wrong));
            times.push(start.elapsed());
        }
    }
    times.sort();
    report(&format!("{} answers with no cause: median", times.len()), times[times.len() / 2]);
    report("the same: 99th percentile", times[times.len() * 99 / 100]);
}
