//! The values of a letter for which something holds, found by testing between the values where it can change.

use super::curvature::{minor, subsets};
use super::edges::{Side, WORK, between, cuts, sample, whole_line};
use super::verdict::is_convex;
use crate::engine::landscape::exact;
use crate::maths::notation::{Bound, Range};
use crate::maths::{Expr, Function, Name, Number, Polynomial, Rules};

/// The ranges of the letter in which `holds` does, given the values of these formulas of it. Only their signs may matter.
pub fn values_where(letter: &Name, formulas: &[Expr], holds: impl Fn(&[Number]) -> bool) -> Option<Vec<Range>> {
    let holds_at =
        |x: Number| holds(&formulas.iter().map(|own| own.at(std::slice::from_ref(letter), &[x])).collect::<Vec<_>>());
    let bound = |x: Number| Bound { at: Expr::closed(x), closed: x.is_finite() && holds_at(x) };
    let mut ranges: Vec<Range> = Vec::new();
    for side in between(whole_line(), &cuts(formulas, letter, whole_line())?) {
        let [low, high] = side.map(bound);
        let is_reached = ranges.last().is_some_and(|last| last.high == low);
        match (holds_at(sample(side)), ranges.last_mut()) {
            (true, Some(last)) if is_reached && low.closed => last.high = high,
            (true, _) => ranges.push(Range { low, name: letter.clone(), high }),
            (false, _) if low.closed && !is_reached => {
                ranges.push(Range { low: low.clone(), name: letter.clone(), high: low });
            }
            (false, _) => {}
        }
    }
    Some(ranges)
}

/// Values of the letter at which f may stop being convex: where a minor of its Hessian just touches zero, inside the
/// box, on its edge or far away. Some may be missing, so each end that comes of them has to be checked.
fn turning_values(f: &Function, letter: &Name, sides: &[Side]) -> Vec<Number> {
    let mut values = vec![Number::ZERO];
    let Ok(hessian) = f.hessian() else { return values };
    let minors = subsets(&[0, 1, 2][..f.dimension().min(3)]).into_iter().filter_map(|own| minor(hessian, &own));
    for minor in minors.filter(|minor| minor.uses(letter)) {
        let mut places = vec![minor.clone()];
        for (name, side) in f.variables().iter().zip(sides) {
            let put =
                |formula: &Expr, x: Number| formula.substitute(&|own| (own == name).then(|| x.into())).simplified();
            let ends = side.iter().copied().chain([Number::ZERO]).filter(|x| x.is_finite());
            places.extend(
                ends.flat_map(|x| places.iter().map(|own| put(own, x)).collect::<Vec<_>>()).collect::<Vec<_>>(),
            );
        }
        places.extend(
            Polynomial::of(&minor, &[f.variables(), std::slice::from_ref(letter)].concat())
                .iter()
                .flat_map(|own| coefficients(own, letter)),
        );
        places.sort();
        places.dedup();
        values.extend(places.iter().filter(|own| own.uses(letter)).flat_map(|own| touches(own, letter)));
    }
    values.sort();
    values.dedup_by(|a, b| a.same(*b));
    values
}

/// The coefficient of each term in the variables, as a formula of the letter, whose power comes last.
fn coefficients(polynomial: &Polynomial<Number>, letter: &Name) -> Vec<Expr> {
    let terms: Vec<_> =
        polynomial.terms.iter().filter_map(|(powers, size)| Some((powers.split_last()?, *size))).collect();
    let term = |((power, _), size): &((&u32, &[u32]), Number)| {
        Expr::from(*size) * Expr::from(letter).pow((**power as usize).into())
    };
    terms.chunk_by(|a, b| a.0.1 == b.0.1).map(|alike| Expr::sum(alike.iter().map(term)).collected()).collect()
}

/// The letter's values at which a formula is zero, and flat in its other variables.
fn touches(formula: &Expr, letter: &Name) -> Vec<Number> {
    let others: Vec<_> = formula.variables().into_iter().filter(|name| name != letter).collect();
    let slopes = others.iter().filter_map(|name| formula.derivative(name, Rules::Right).ok());
    let (equations, names): (Vec<_>, _) =
        (slopes.chain([formula.clone()]).collect(), [std::slice::from_ref(letter), &others].concat());
    let found = exact::solve(&equations, &names, None, &|_| true, WORK);
    found.points.iter().map(|(at, _)| at).chain(&found.on_curve).chain(&found.guesses).map(|at| at[0].tidy()).collect()
}

/// The values of the letter that make f convex, where f is affine in it. They are then one closed range.
pub fn convex_values(f: &Function, letter: &Name, sides: &[Side]) -> Option<Range> {
    let part = f.expr().derivative(letter, Rules::Right).ok().filter(|part| !part.uses(letter))?;
    let test = |formula: Expr| is_convex(&Function::new(formula, f.variables().to_vec()).ok()?, sides);
    let at = |x: Number| test(f.expr().with_numbers(std::slice::from_ref(letter), &[x]));
    let values = turning_values(f, letter, sides);
    let mut inside = between(whole_line(), &values);
    inside.retain(|side| at(sample(*side)) == Some(true));
    let ends = match (inside.first(), inside.last()) {
        (Some([low, _]), Some([_, high])) => [*low, *high],
        _ => [values.into_iter().find(|x| at(*x) == Some(true))?; 2],
    };
    // An endless range needs the letter's own part to be convex. Any other end is checked from both sides.
    let is_end = |end: Number, outward: Number| {
        if !end.is_finite() {
            return test(Expr::from(outward) * part.clone()) == Some(true);
        }
        let (near, step) = (end.to_places(5), outward * Number::fraction(1, 10_000));
        at(near + step) == Some(false)
            && (end.exact().is_some() && at(end) == Some(true) || at(near - step) == Some(true))
    };
    let [low, high] = ends.map(|end| Bound { at: Expr::closed(end), closed: end.is_finite() });
    (is_end(ends[0], -Number::ONE) && is_end(ends[1], Number::ONE)).then(|| Range { low, name: letter.clone(), high })
}
