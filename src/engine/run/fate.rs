//! What becomes of a run that is never stopped.

use nalgebra::DVector;

use super::{Objective, Plan, Runner, Stop};
use crate::engine::{Word, position};
use crate::maths::Number;

const PATIENCE: usize = 40_000;
/// Moves this small, beside the point and the start, are the end of the journey.
const AT_REST: f64 = 1e-13;

/// `minima` are asked for only when the run is still creeping along at the end of our patience.
pub(in crate::engine) fn fate<'a>(
    f: impl Objective<f64>,
    plan: &Plan,
    minima: impl FnOnce() -> &'a [Vec<Number>],
) -> Word {
    let plan = Plan { steps: PATIENCE, tol: Some(-Number::ONE), step_tol: None, ..plan.clone() };
    let mut runner = Runner::new(f, &plan);
    let scale = runner.point().amax();
    let (mut moves, mut waypoints, mut resting) = (Vec::new(), Vec::new(), 0);
    loop {
        let record = match runner.step(&mut |_, _, _| {}) {
            Ok(record) => record,
            Err(Stop::Converged | Stop::Stalled) => return Word::Converges,
            Err(Stop::Cycles) => return Word::Cycles,
            Err(Stop::Diverged) => return Word::Diverges,
            Err(Stop::Undefined) => return breakdown(&mut runner, &moves),
            Err(Stop::Steps) => return trend(&moves, &waypoints, minima),
        };
        let stride = (&record.next - &record.x).norm();
        resting = if stride <= AT_REST * record.x.amax().max(scale) { resting + 1 } else { 0 };
        if resting == 3 {
            return Word::Converges;
        }
        moves.push(stride);
        if moves.len() % (PATIENCE / 4) == 0 {
            waypoints.push(record.next);
        }
    }
}

/// Newton has no step where the curvature is zero: at a flat-bottomed minimum, and far out where everything underflows.
fn breakdown(runner: &mut Runner<f64, impl Objective<f64>>, moves: &[f64]) -> Word {
    let is_flat = runner.value().is_finite() && runner.gradient().iter().all(|slope| slope.abs() < 1e-100);
    match moves {
        [first, _, _, .., last] if is_flat && last >= &(first / 2.0) => Word::Diverges,
        _ if is_flat => Word::Converges,
        _ => Word::Undefined,
    }
}

fn trend<'a>(moves: &[f64], waypoints: &[DVector<f64>], minima: impl FnOnce() -> &'a [Vec<Number>]) -> Word {
    let [quarter, half, _, end] = waypoints else { return Word::Undefined };
    let (early, late) = (&moves[PATIENCE / 4..PATIENCE / 2], &moves[PATIENCE / 2..]);
    let travel = end - half;
    if travel.norm() < late.iter().sum::<f64>() / 2.0 {
        // It is going to and fro, so what matters is whether the swings are dying or growing.
        let steadily = |grows: bool| {
            let swings: Vec<_> =
                moves.chunks(PATIENCE / 10).map(|part| part.iter().copied().fold(0.0, f64::max)).collect();
            swings[2..]
                .windows(2)
                .all(|pair| if grows { pair[1] > pair[0] * 1.000_001 } else { pair[1] < pair[0] * 0.999_999 })
        };
        return [(false, Word::Converges), (true, Word::Diverges)]
            .into_iter()
            .find_map(|(grows, word)| steadily(grows).then_some(word))
            .unwrap_or(Word::Cycles);
    }
    // Each doubling of time takes it less far, or there is a minimum ahead that it is heading for.
    let slowing = travel.norm() < 0.95 * (half - quarter).norm();
    let heading_for = |minimum: &Vec<Number>| (DVector::from_vec(position(minimum)) - end).dot(&travel) > 0.0;
    let speeding = late.last() > early.first().map(|first| first * 1.000_001).as_ref();
    if slowing || minima().iter().any(heading_for) && (!speeding || end.len() == 1) {
        Word::Converges
    } else {
        Word::Diverges
    }
}
