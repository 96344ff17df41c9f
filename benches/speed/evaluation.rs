//! Evaluating Rosenbrock's function, beside meval's own evaluator.

use std::hint::black_box;

use downhill::engine::Fields;
use downhill::maths::Lanes;

use crate::timing::median;

const ROSENBROCK: &str = "100*(y - x^2)^2 + (1 - x)^2";
const SIDE: usize = 256;

#[allow(clippy::unwrap_used, reason = "the formula is fixed")]
pub fn run() {
    let f = Fields::from_iter([("f", ROSENBROCK)]).function().unwrap();
    let theirs = ROSENBROCK.parse::<meval::Expr>().unwrap().bind2("x", "y").unwrap();
    let (mut one, mut many) = (f.tape().evaluator::<f64>(), f.tape().evaluator::<Lanes>());
    let axis: Vec<f64> = (0..SIDE).map(|i| i as f64 / 64.0 - 2.0).collect();
    let mut grid = vec![0.0; SIDE * SIDE];
    let mut per_point = |fill_row: &mut dyn FnMut(f64, &mut [f64])| {
        let fill = || black_box(&mut grid).chunks_mut(SIDE).zip(&axis).for_each(|(row, y)| fill_row(*y, row));
        median(fill).as_secs_f64() * 1e9 / (SIDE * SIDE) as f64
    };

    let meval = per_point(&mut |y, row| row.iter_mut().zip(&axis).for_each(|(cell, x)| *cell = theirs(*x, y)));
    let single = per_point(&mut |y, row| row.iter_mut().zip(&axis).for_each(|(cell, x)| *cell = one.first(&[*x, y])));
    let lanes = per_point(&mut |y, row| {
        for (cells, xs) in row.as_chunks_mut().0.iter_mut().zip(axis.as_chunks().0) {
            *cells = many.first(&[Lanes(*xs), Lanes::splat(y)]).0;
        }
    });
    for (label, nanoseconds) in [("meval", meval), ("one point at a time", single), ("over a grid", lanes)] {
        println!("  {label:<24} {nanoseconds:>7.2} ns a point {:>7.1}× meval", meval / nanoseconds);
    }
}
