//! The second-derivative test at a flat point.

use dashu_ratio::RBig;
use num_traits::Zero;

use super::lift::Lifter;
use super::{Class, CriticalPoint, Point, exact, global};
use crate::maths::algebra::{Budget, Poly, Solution, minor, value_at};
use crate::maths::{Function, Interval, Number, TooLarge, matrix};

pub fn classify(f: &Function, at: &Point, precise: Option<&Solution>) -> Result<CriticalPoint, TooLarge> {
    if f.hessian()?.iter().any(|entry| f.jumps_at(entry, at)) {
        return Ok(CriticalPoint::new(at, f.value_at(at), Vec::new(), Class::Inconclusive));
    }
    let mut hessian = f.hessian_at(at)?;
    if precise.is_none() && !f.is_quadratic() && at.iter().any(|x| x.error() > 1e-8 * x.value().abs().max(1.0)) {
        // A degenerate point whose place is blurred. A curvature that is zero anywhere in the blur is zero.
        let blur: Vec<_> = at.iter().map(|x| Interval::around(x.value(), 100.0 * x.error())).collect();
        hessian
            .iter_mut()
            .zip(f.hessian_tape()?.evaluator().all(&blur))
            .for_each(|(entry, range)| *entry = range.number());
    }
    let mut eigenvalues = matrix::eigenvalues(&hessian).unwrap_or_default();
    if eigenvalues.iter().any(Zero::is_zero) && f.polynomial().is_some() {
        eigenvalues = precise.and_then(|point| with_small_ones(f, point, &eigenvalues)).unwrap_or(eigenvalues);
    }
    let (value, mut class) = (f.value_at(at), Class::of(&eigenvalues));
    if class == Class::Inconclusive && !value.value().is_normal() {
        // An exponential may have overflowed or underflowed. What is inside it curves the same way.
        if let Some(inner) = global::core(f).filter(|inner| inner.value_at(at).value().abs() > 700.0) {
            class = Class::of(&matrix::eigenvalues(&inner.hessian_at(at)?).unwrap_or_default());
        }
    }
    Ok(CriticalPoint::new(at, value, eigenvalues, class))
}

/// A polynomial's eigenvalues, with those that floating point took for zero worked out again.
///
/// The sum of the principal minors of size k is close to the product of the k largest eigenvalues.
fn with_small_ones(f: &Function, point: &Solution, rough: &[Number]) -> Option<Vec<Number>> {
    let (n, budget) = (f.dimension(), Budget::new(exact::WORK / 100));
    let mut lifter = Lifter::new(&[], f.variables(), &budget);
    let rows = f.hessian().ok()?.row_iter().map(|row| row.iter().map(|entry| lifter.lift(entry)).collect());
    let hessian: Vec<Vec<Poly>> = rows.collect::<Option<_>>()?;
    if lifter.atoms.len() != n {
        return None;
    }
    let minors = |size: usize| {
        let mut subsets = (0..1_u32 << n).filter(|subset| subset.count_ones() as usize == size);
        let sum = subsets.try_fold(Poly::number(0), |sum, subset| {
            let chosen: Vec<_> = (0..n).filter(|i| subset >> i & 1 == 1).collect();
            Some(sum.plus(minor(&hessian, &chosen, &chosen, &budget)?))
        });
        value_at(&sum?, point, &budget)
    };
    let mut values: Vec<_> = rough.iter().copied().filter(|value| !value.is_zero()).collect();
    let sums: Vec<_> = (values.len()..=n).map(minors).collect::<Option<_>>()?;
    let ratio = |top: &RBig, bottom: &RBig| (!bottom.is_zero()).then(|| (top / bottom).to_f64().value());
    match sums[..=sums.iter().rposition(|sum| !sum.is_zero())?] {
        [ref large, ref one] => values.push(Number::rounded(ratio(one, large)?)),
        [ref large, ref one, ref two] => {
            let (mean, product) = (ratio(one, large)? / 2.0, ratio(two, large)?);
            let outer = mean + (mean * mean - product).max(0.0).sqrt().copysign(mean);
            values.extend([outer, product / outer].map(Number::rounded));
        }
        _ => return None,
    }
    values.resize(n, Number::ZERO);
    values.sort();
    Some(values)
}
