//! A logistic fit to random data, from its fields to its solution, at sizes up to the full experiment's.

use downhill::engine::Fields;
use downhill::engine::kinds::FIT;

use crate::timing::median;

const SIZES: [(usize, usize); 6] =
    [(100, 10), (300, 100), (1_200, 500), (3_000, 1_250), (6_000, 2_500), (12_000, 5_000)];
const STEPS: usize = 45;

#[allow(clippy::unwrap_used, reason = "these fits are within the limits")]
pub fn run() {
    for (name, method) in [("backtracking", ("method", "backtracking")), ("fixed rate", ("rate", "0.00001"))] {
        for (rows, columns) in SIZES {
            let (size, steps) = (format!("{rows}x{columns}"), STEPS.to_string());
            let fields = Fields::from_iter([
                ("loss", "logistic"),
                ("random", &size),
                ("ridge", "0.1"),
                ("steps", &steps),
                method,
            ]);
            let time = median(|| FIT.pose(&fields).unwrap().solve().unwrap());
            let each = time.as_secs_f64() * 1e9 / (rows * columns * STEPS) as f64;
            println!("  {:<64} {time:>10.2?} {each:>7.2} ns an entry a step", format!("{name}, {size}"));
        }
    }
}
