//! Small matrices of numbers: solved exactly where they are exact, with eigenvalues from nalgebra.

use nalgebra::{DMatrix, DVector};
use num_traits::Zero;

use super::Number;

/// Reduces the leading square to a triangle, carrying any further columns along, and gives its determinant.
fn eliminate(matrix: &mut DMatrix<Number>) -> Number {
    let mut determinant = Number::ONE;
    for k in 0..matrix.nrows() {
        let best = (k..matrix.nrows()).max_by_key(|row| matrix[(*row, k)].abs()).unwrap_or(k);
        if best != k {
            matrix.swap_rows(k, best);
            determinant = -determinant;
        }
        if matrix[(k, k)].is_zero() {
            return Number::ZERO;
        }
        determinant *= matrix[(k, k)];
        clear_below(matrix, k);
    }
    determinant
}

fn clear_below(matrix: &mut DMatrix<Number>, k: usize) {
    for row in k + 1..matrix.nrows() {
        let multiple = matrix[(row, k)] / matrix[(k, k)];
        for column in k..matrix.ncols() {
            let above = matrix[(k, column)];
            matrix[(row, column)] -= multiple * above;
        }
    }
}

pub fn determinant(matrix: &DMatrix<Number>) -> Number {
    eliminate(&mut matrix.clone()).tidy()
}

pub(super) fn solve(matrix: DMatrix<Number>, right: &DVector<Number>) -> Option<DVector<Number>> {
    let n = matrix.nrows();
    let mut system = matrix.insert_column(n, Number::ZERO);
    system.set_column(n, right);
    eliminate(&mut system);
    let mut x = DVector::zeros(n);
    for row in (0..n).rev() {
        let known: Number = (row + 1..n).map(|column| system[(row, column)] * x[column]).sum();
        x[row] = (system[(row, n)] - known) / system[(row, row)];
    }
    x.iter().all(|entry: &Number| entry.is_finite()).then_some(x)
}

pub fn is_symmetric(matrix: &DMatrix<Number>) -> bool {
    matrix.is_square() && matrix.iter().zip(matrix.transpose().iter()).all(|(a, b)| a.same(*b))
}

pub fn is_diagonal(matrix: &DMatrix<Number>) -> bool {
    (0..matrix.nrows()).all(|row| (0..matrix.ncols()).all(|column| row == column || matrix[(row, column)].is_zero()))
}

/// Numbers with the same signs as a symmetric matrix's eigenvalues (Sylvester's law of inertia), ascending.
fn pivots(matrix: &DMatrix<Number>) -> Vec<Number> {
    let (mut rest, mut found) = (matrix.clone(), Vec::new());
    while let Some((largest, _)) = rest.iter().enumerate().filter(|(_, a)| !a.is_zero()).max_by_key(|(_, a)| a.abs()) {
        let mut k = (0..rest.nrows()).max_by_key(|k| rest[(*k, *k)].abs()).unwrap_or(0);
        if rest[(k, k)].is_zero() {
            // The whole diagonal is zero. Adding another row and column to one makes a pivot there.
            let other = largest / rest.nrows();
            k = largest % rest.nrows();
            rest.set_row(k, &(rest.row(k) + rest.row(other)));
            rest.set_column(k, &(rest.column(k) + rest.column(other)));
        }
        rest.swap_rows(0, k);
        rest.swap_columns(0, k);
        found.push(rest[(0, 0)]);
        clear_below(&mut rest, 0);
        rest = rest.remove_row(0).remove_column(0);
    }
    found.resize(matrix.nrows(), Number::ZERO);
    found.sort();
    found
}

/// The eigenvalues of a symmetric matrix, ascending, or `None` if an entry is not finite.
/// Their signs are decided exactly, so a zero is 0 and a tiny eigenvalue keeps its side.
pub fn eigenvalues(matrix: &DMatrix<Number>) -> Option<Vec<Number>> {
    if !matrix.iter().all(|entry| entry.is_finite()) {
        return None;
    }
    if is_diagonal(matrix) {
        let mut diagonal: Vec<_> = matrix.diagonal().iter().copied().collect();
        diagonal.sort();
        return Some(diagonal);
    }
    let floats = matrix.map(Number::value);
    let scale = floats.amax();
    let mut estimates: Vec<f64> = (floats / scale).symmetric_eigenvalues().iter().map(|unit| unit * scale).collect();
    estimates.sort_by(f64::total_cmp);
    let error =
        matrix.iter().map(|entry| entry.error()).sum::<f64>() + 4.0 * matrix.nrows() as f64 * f64::EPSILON * scale;
    let settle = |(estimate, pivot): (f64, Number)| {
        if pivot.is_zero() || estimate.abs() <= error {
            // Too small for floating point to see beside the others. The pivot has its sign and about its size.
            return pivot.tidy();
        }
        Number::within(estimate, error).tidy()
    };
    let mut values: Vec<_> = estimates.into_iter().zip(pivots(matrix)).map(settle).collect();
    // Floating point sees a small eigenvalue only roughly beside large ones, but the determinant is their product.
    let smallest = (0..values.len()).min_by_key(|index| values[*index].abs())?;
    let others = values
        .iter()
        .enumerate()
        .filter(|(index, _)| *index != smallest)
        .fold(Number::ONE, |product, (_, value)| product * *value);
    let by_product = determinant(matrix) / others;
    if values[smallest].value().abs() < 1e-4 * scale && !values[smallest].is_zero() && by_product.value().is_normal() {
        values[smallest] = by_product;
    }
    values.iter().all(|value| value.is_finite()).then_some(values)
}
