//! The places where a formula stops being defined or smooth, and how they cut up a line.

use std::slice;

use num_traits::Zero;

use crate::engine::landscape::exact;
use crate::engine::landscape::region::{Region, is_between, repeats};
use crate::maths::notation::{Bound, Range};
use crate::maths::{Builtin, Expr, Interval, Name, Number, Operator, Polynomial, Relation, Scalar, Tape, Text};

/// The budget for one equation.
pub const WORK: usize = exact::WORK / 40;

/// A low and a high, which may be infinite.
pub type Side = [Number; 2];

pub fn whole_line() -> Side {
    [f64::NEG_INFINITY, f64::INFINITY].map(Number::rounded)
}

fn range_of(name: &Name, side: Side, closed: bool) -> Option<Expr> {
    let [low, high] = side.map(|end| Bound { at: Expr::closed(end), closed });
    (side != whole_line()).then(|| Range { low, name: name.clone(), high }.formula())
}

/// `x > 0`, unless it is the whole line.
pub fn within(name: &Name, side: Side) -> Option<Expr> {
    range_of(name, side, false)
}

/// A side has its ends only if both are finite.
pub fn is_on(x: Number, side: Side) -> bool {
    if is_bounded(side) { is_between(x, side) } else { is_inside(x, side) }
}

fn is_bounded(side: Side) -> bool {
    side.iter().all(|end| end.is_finite())
}

/// `0 ≤ x ≤ 5 and y > 0`. It is empty for all of space.
pub fn sides_text(names: &[Name], sides: &[Side]) -> Text {
    Text::join(names.iter().zip(sides).map(|(name, side)| range_of(name, *side, is_bounded(*side))), " and ")
}

/// Whether there may be points at which the formula is undefined.
pub fn has_limits(expr: &Expr) -> bool {
    let names = Vec::from_iter(expr.variables());
    let limits = |edge: &Edge| {
        let values = range(&edge.quantity, &names, &vec![whole_line(); names.len()]);
        edge.needs.is_some_and(|needs| !(values.low >= 0.0 && needs.holds(values.low)))
    };
    edges(expr).iter().any(limits) || expr.any(&|part| matches!(part, Expr::Apply(Operator::If, all) if all.len() < 3))
}

pub fn interval([low, high]: Side) -> Interval {
    let outer = |end: Number| if end.is_finite() { Interval::of(end) } else { Interval::point(end.value()) };
    Interval::new(outer(low).low, outer(high).high)
}

/// Bounds on the values that a formula takes in a box.
pub fn range(expr: &Expr, names: &[Name], sides: &[Side]) -> Interval {
    let cell: Vec<_> = sides.iter().copied().map(interval).collect();
    Tape::new(slice::from_ref(expr), names).evaluator().first(&cell)
}

/// A quantity at whose zeros a formula is not smooth.
pub struct Edge {
    pub quantity: Expr,
    /// How it must compare with zero for the formula to be defined, if it matters.
    pub needs: Option<Relation>,
}

/// All of a formula's edges, inner ones first.
pub fn edges(expr: &Expr) -> Vec<Edge> {
    let mut all: Vec<_> = expr.children().iter().flat_map(edges).collect();
    let mut add = |quantity: Expr, needs| all.extend((!quantity.is_constant()).then_some(Edge { quantity, needs }));
    match (expr, expr.children()) {
        (Expr::Quotient(_), [_, bottom]) => add(bottom.clone(), Some(Relation::Unequal)),
        (Expr::Power(_), [base, exponent]) => match exponent.constant().map(Number::power_and_root) {
            Some(Some((0.., 1))) => {}
            Some(Some((power, degree))) if degree % 2 == 1 => {
                add(base.clone(), (power < 0).then_some(Relation::Unequal));
            }
            Some(Some((0.., _))) => add(base.clone(), Some(Relation::AtLeast)),
            _ => add(base.clone(), Some(Relation::Above)),
        },
        (Expr::Call(function, _), [inner]) => match function {
            Builtin::Ln | Builtin::Log2 | Builtin::Log10 => add(inner.clone(), Some(Relation::Above)),
            Builtin::Sqrt => add(inner.clone(), Some(Relation::AtLeast)),
            Builtin::Tan | Builtin::Sec => add(inner.clone().call(Builtin::Cos), Some(Relation::Unequal)),
            Builtin::Asin | Builtin::Acos => add(Expr::from(1) - inner.clone().pow(2.into()), Some(Relation::AtLeast)),
            _ => expr.joins().into_iter().for_each(|join| add(join, None)),
        },
        _ => expr.joins().into_iter().for_each(|join| add(join, None)),
    }
    all
}

/// Unlike the formula's value, this is not upset by overflow, and does not count the stray points of (−2)ˣ.
pub fn is_defined(expr: &Expr, names: &[Name], at: &[Number]) -> bool {
    let piece = expr.piece_at(names, at);
    let is_met = |edge: &Edge| edge.needs.is_none_or(|needs| needs.holds(edge.quantity.at(names, at).value()));
    !piece.any(&|part| part.constant().is_some_and(|number| !number.is_finite())) && edges(&piece).iter().all(is_met)
}

pub fn is_inside(x: Number, [low, high]: Side) -> bool {
    (x - low).is_positive() && (x - high).is_negative()
}

/// A simple number strictly inside.
pub fn sample(side @ [low, high]: Side) -> Number {
    let middle = match (low.is_finite(), high.is_finite()) {
        _ if is_inside(Number::ZERO, side) => Number::ZERO,
        (true, true) => (low + high) / Number::integer(2),
        (true, false) => low + low.abs().max(Number::ONE),
        (false, _) => high - high.abs().max(Number::ONE),
    };
    (0..12).map(|places| middle.to_places(places)).find(|x| is_inside(*x, side)).unwrap_or(middle)
}

/// Every place inside where a formula of one name is zero or has an edge, in order, if they can all be found.
pub fn cuts(formulas: &[Expr], name: &Name, side: Side) -> Option<Vec<Number>> {
    let inner = formulas.iter().flat_map(edges).map(|edge| edge.quantity);
    let mut quantities: Vec<_> = inner.chain(formulas.iter().cloned()).collect();
    quantities.sort();
    quantities.dedup();
    let mut all = quantities.iter().map(|own| zeros(own, name, side)).collect::<Option<Vec<_>>>()?.concat();
    all.retain(|x| is_inside(*x, side));
    all.sort();
    all.dedup_by(|a, b| a.same(*b));
    Some(all)
}

/// A formula that is zero throughout has none, since it never changes sign.
fn zeros(expr: &Expr, name: &Name, side: Side) -> Option<Vec<Number>> {
    let names = slice::from_ref(name);
    if let Some(line) = Polynomial::of(expr, names).filter(|polynomial| polynomial.degree() <= 1) {
        let [height, slope] = [0, 1].map(|power| line.terms.get(&vec![power]).copied().unwrap_or(Number::ZERO));
        return Some(Vec::from_iter((!slope.is_zero()).then(|| (-height / slope).tidy())));
    }
    if !range(expr, names, &[side]).holds(0.0) {
        return Some(Vec::new());
    }
    let region = is_bounded(side).then(|| Region::given(&[side]));
    let found = exact::solve(slice::from_ref(expr), names, region.as_ref(), &|_| true, WORK);
    let is_all = found.complete && found.on_curve.is_empty() && found.searched.is_some() == region.is_some();
    is_all.then(|| found.points.iter().map(|(at, _)| at[0]).collect())
}

/// One period in place of an endless side, if the formula repeats.
pub fn at_most_one_period(expr: &Expr, name: &Name, side: Side) -> Side {
    let period = Region::periodic(slice::from_ref(expr), slice::from_ref(name)).map(|region| region.0[0]);
    period.filter(|[low, high]| !is_bounded(side) && repeats(expr, name, *high - *low)).unwrap_or(side)
}

/// The stretches of a side between its cuts.
pub fn between([low, high]: Side, cuts: &[Number]) -> Vec<Side> {
    [&[low], cuts, &[high]].concat().windows(2).map(|pair| [pair[0], pair[1]]).collect()
}
