//! Newton's method from a grid of starts. A quadratic needs one start and one step.

use nalgebra::DVector;
use num_traits::Zero;

use super::Point;
use crate::maths::{Function, Number, Real, TooLarge};

pub fn newton(f: &Function) -> Result<Vec<Point>, TooLarge> {
    let mut found: Vec<Point> = Vec::new();
    for start in 0..if f.is_quadratic() { 1 } else { 81 } {
        let place = |i: usize, _| Number::fraction(start / 9_i128.pow(i as u32 % 2) % 9 * 7 - 27, 6);
        let mut x = DVector::from_fn(f.dimension(), place);
        for _ in 0..30 {
            let gradient = f.gradient_at(x.as_slice());
            if gradient.iter().all(Zero::is_zero) && f.value_at(x.as_slice()).is_finite() {
                if !found.iter().any(|old| old.iter().zip(&x).all(|(a, b)| (a.value() - b.value()).abs() < 1e-7)) {
                    found.push(x.iter().map(|entry| entry.tidy()).collect());
                }
                break;
            }
            let Some(step) = Real::solve(f.hessian_at(x.as_slice())?, &gradient) else { break };
            x = (x - step).map(Real::settled);
        }
    }
    found.sort();
    Ok(found)
}
