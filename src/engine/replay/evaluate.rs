//! Runs an edited tree as it stands. A search runs a few thousand, so each part is worked in place, with no copying.

use super::block::{Block, MOST_ENTRIES, View};
use crate::maths::{Expr, Operator, Relation};

/// Marks a part that is worked out in the head, so that a line shows only its value.
pub(super) const IN_HEAD: Operator = Operator::Star;

/// A value and a scale. They round or cut the value to a whole number of units, where the scale is units to 1.
pub(super) const ROUND: Operator = Operator::About;
pub(super) const CUT: Operator = Operator::Relation(Relation::AtMost);

/// How many entries the parts that wait for a later one may have in all.
const ROOM: usize = 6 * MOST_ENTRIES;

/// A value's rows, and its entries in all.
type Shape = (usize, usize);
const NUMBER: Shape = (1, 1);

/// Gives the value of each variable.
pub(super) trait Slots<'a>: Fn(&Expr) -> Option<View<'a>> {}
impl<'a, F: Fn(&Expr) -> Option<View<'a>>> Slots<'a> for F {}

/// The value of a formula. What it cannot work out is undefined.
pub(super) fn evaluate<'a>(formula: &Expr, slot: &impl Slots<'a>) -> Block {
    let mut room = [0.0; ROOM];
    let shape = work(formula, slot, &mut room);
    view(&room, shape).into()
}

/// Puts the value at the start of `room`, and uses the rest for its parts.
fn work<'a>(formula: &Expr, slot: &impl Slots<'a>, room: &mut [f64]) -> Shape {
    if room.len() <= MOST_ENTRIES {
        return number(f64::NAN, room);
    }
    match formula {
        Expr::Number(value) => number(value.value(), room),
        Expr::Constant(constant) => number(constant.number().value(), room),
        Expr::Variable(_) => put(slot(formula).unwrap_or(View::UNDEFINED), room),
        Expr::Negative(inner) => map(work(inner, slot, room), room, |x| -x),
        Expr::Call(function, inner) => map(work(inner, slot, room), room, |x| function.of(x)),
        Expr::Sum(terms) => fold(terms, slot, room, |a, b| a + b),
        Expr::Product(factors) => product(factors, slot, room),
        Expr::Quotient(pair) => fold(pair.as_slice(), slot, room, |a, b| a / b),
        Expr::Power(pair) => fold(pair.as_slice(), slot, room, |a, b| if b == 2.0 { a * a } else { a.powf(b) }),
        Expr::Apply(operator, operands) => apply(*operator, operands, slot, room),
    }
}

#[inline(never)]
fn apply<'a>(operator: Operator, operands: &[Expr], slot: &impl Slots<'a>, room: &mut [f64]) -> Shape {
    let of = |part| evaluate(part, slot);
    let total = |(_, len): Shape, room: &mut [f64]| number(room[..len].iter().sum(), room);
    match (operator, operands) {
        (Operator::Matrix { rows }, all) if all.len() <= MOST_ENTRIES => {
            for (index, entry) in all.iter().enumerate() {
                if work(entry, slot, &mut room[index..]) != NUMBER {
                    room[index] = f64::NAN;
                }
            }
            (rows, all.len())
        }
        (Operator::Dot, pair) => total(fold(pair, slot, room, |a, b| a * b), room),
        (Operator::Entrywise, all) => fold(all, slot, room, |a, b| a * b),
        (Operator::Times, pair) => product(pair, slot, room),
        (Operator::Solve, [a, b]) => put(of(a).solve(&of(b)).view(), room),
        (Operator::Norm, [v]) => map(total(map(work(v, slot, room), room, |x| x * x), room), room, f64::sqrt),
        (Operator::Total, [v]) => total(work(v, slot, room), room),
        (Operator::Transpose, [a]) => put(of(a).transposed().view(), room),
        (Operator::Diagonal, [a]) => put(of(a).diagonal().view(), room),
        (Operator::Max, all) => fold(all, slot, room, f64::max),
        (Operator::Min, all) => fold(all, slot, room, f64::min),
        (Operator::Clip, [_, _, high]) => {
            let raised = fold(&operands[..2], slot, room, f64::max);
            zip(raised, work(high, slot, &mut room[raised.1..]), room, f64::min)
        }
        (Operator::Factorial, [n]) => {
            map(work(n, slot, room), room, |n| (1..=n.min(170.0) as u32).map(f64::from).product())
        }
        (Operator::Subscript, [whole, Expr::Number(place)]) => {
            let shape = work(whole, slot, room);
            number(view(room, shape).entry((place.value() as usize).wrapping_sub(1)).entries[0], room)
        }
        (ROUND, pair) => fold(pair, slot, room, |x, scale| (x * scale * (1.0 + 1e-12)).round() / scale),
        (CUT, pair) => fold(pair, slot, room, |x, scale| (x * scale * (1.0 + 1e-12)).trunc() / scale),
        (IN_HEAD, [inner]) => work(inner, slot, room),
        _ => number(f64::NAN, room),
    }
}

fn view(room: &[f64], (rows, len): Shape) -> View<'_> {
    View { rows, entries: &room[..len] }
}

fn number(value: f64, room: &mut [f64]) -> Shape {
    room[0] = value;
    NUMBER
}

fn put(value: View, room: &mut [f64]) -> Shape {
    match value.entries {
        [only] => room[0] = *only,
        all => room[..all.len()].copy_from_slice(all),
    }
    (value.rows, value.entries.len())
}

fn map(shape: Shape, room: &mut [f64], change: impl Fn(f64) -> f64) -> Shape {
    room[..shape.1].iter_mut().for_each(|entry| *entry = change(*entry));
    shape
}

/// Joins two values that lie one after the other, entry by entry. A number goes with every entry.
fn zip(first: Shape, second: Shape, room: &mut [f64], join: impl Fn(f64, f64) -> f64) -> Shape {
    let (a, b) = (room[0], room[first.1]);
    match (first, second) {
        (NUMBER, NUMBER) => number(join(a, b), room),
        (_, NUMBER) => map(first, room, |a| join(a, b)),
        (NUMBER, (_, len)) => {
            (0..len).for_each(|index| room[index] = join(a, room[1 + index]));
            second
        }
        ((_, len), _) if first == second => {
            (0..len).for_each(|index| room[index] = join(room[index], room[len + index]));
            first
        }
        _ => number(f64::NAN, room),
    }
}

fn fold<'a>(parts: &[Expr], slot: &impl Slots<'a>, room: &mut [f64], join: impl Fn(f64, f64) -> f64) -> Shape {
    let first = work(&parts[0], slot, room);
    parts[1..].iter().fold(first, |so_far, part| zip(so_far, work(part, slot, &mut room[so_far.1..]), room, &join))
}

/// A matrix multiplies as usual, and anything else entry by entry.
fn product<'a>(factors: &[Expr], slot: &impl Slots<'a>, room: &mut [f64]) -> Shape {
    let first = work(&factors[0], slot, room);
    factors[1..].iter().fold(first, |so_far @ (rows, len), factor| {
        let next = work(factor, slot, &mut room[len..]);
        if rows == len || next == NUMBER {
            return zip(so_far, next, room, |a, b| a * b);
        }
        put(view(room, so_far).times(view(&room[len..], next)).view(), room)
    })
}
