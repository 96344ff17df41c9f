//! A quadratic's gradient is linear, so elimination settles it in any number of variables.

use num_traits::Zero;

use super::{Findings, Point, Region, VARIABLE_LIMIT};
use crate::maths::{Function, Number};

/// `None` if f is not quadratic, or if the general method can say more.
pub fn solve(f: &Function, region: Option<&Region>) -> Option<Findings> {
    if !f.is_quadratic() {
        return None;
    }
    let n = f.dimension();
    let origin = vec![Number::ZERO; n];
    let mut system = f.hessian_at(&origin).ok()?.insert_column(n, Number::ZERO);
    system.set_column(n, &-f.gradient_at(&origin));
    let was_exact = system.iter().all(|entry| entry.exact().is_some());
    // The variable that each row has been solved for.
    let mut solved = Vec::new();
    for column in 0..n {
        let row = solved.len();
        let best =
            (row..n).max_by_key(|row| system[(*row, column)].abs()).filter(|row| !system[(*row, column)].is_zero());
        let Some(best) = best else { continue };
        system.swap_rows(row, best);
        let pivot = system.row(row).into_owned();
        for other in (0..n).filter(|other| *other != row) {
            let multiple = system[(other, column)] / pivot[column];
            (column..=n).for_each(|k| system[(other, k)] -= multiple * pivot[k]);
        }
        solved.push(column);
    }
    if was_exact && n <= VARIABLE_LIMIT && system.iter().any(|entry| entry.exact().is_none()) {
        return None;
    }
    let with_free = |free: Number| {
        let mut point: Point = vec![free; n];
        for (row, column) in solved.iter().enumerate() {
            let others: Number = (0..n).filter(|k| !solved.contains(k)).map(|k| system[(row, k)] * free).sum();
            point[*column] = ((system[(row, n)] - others) / system[(row, *column)]).tidy();
        }
        Some(point).filter(|point| region.is_none_or(|region| region.holds(point)))
    };
    let mut found = Findings { complete: true, searched: region.cloned(), ..Findings::default() };
    if solved.len() == n && n > 0 {
        found.points.extend(with_free(Number::ZERO).map(|point| (point, None)));
    } else if (solved.len()..n).all(|row| system[(row, n)].is_zero()) {
        found.on_curve.extend([Number::ZERO, Number::ONE].into_iter().filter_map(with_free));
        found.complete = !found.on_curve.is_empty();
    }
    Some(found)
}
