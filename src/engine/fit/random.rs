//! Data drawn from a seed. Each block of rows has a stream of its own, so any number of threads draws the same.

use std::sync::atomic::{AtomicUsize, Ordering};

use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;
use rayon::prelude::*;

use super::pages::Pages;
use super::{DataTable, RANDOM};
use crate::engine::{ProblemError, ProblemResult, Progress, Watcher};

/// About this many entries share a stream.
const BLOCK: usize = 1 << 19;
/// The mean and the variance of a number that is uniform on [0, 1), as 1 over these.
pub(super) const ONE_OVER_MEAN: i32 = 2;
pub(super) const ONE_OVER_VARIANCE: i32 = 12;
/// The same for its mean square.
pub(super) const ONE_OVER_MEAN_SQUARE: i32 = 3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Random {
    pub rows: usize,
    pub features: usize,
    pub seed: u64,
    pub intercept: bool,
    /// The centre and the spread of every feature, if they are standardised.
    pub standard: Option<(f64, f64)>,
}

#[derive(Clone, Copy)]
pub(super) enum Purpose {
    Data,
    Order,
}

/// Seeds are below 2³², and indices below 2³¹.
pub(super) fn stream(seed: u64, purpose: Purpose, index: usize) -> Pcg64Mcg {
    Pcg64Mcg::seed_from_u64(seed << 32 | (index as u64) << 1 | purpose as u64)
}

impl Random {
    pub fn draw(&self, watcher: &dyn Watcher) -> ProblemResult<DataTable<f32>> {
        let columns = self.features + usize::from(self.intercept);
        let (mut entries, mut labels) = (zeros(self.rows * columns)?, vec![0.0; self.rows]);
        let (height, drawn) = (BLOCK.div_ceil(self.features), AtomicUsize::new(0));
        let draw_block = |(index, (entries, labels)): (usize, (&mut [f32], &mut [f32]))| {
            watcher.go_on()?;
            let mut stream = stream(self.seed, Purpose::Data, index);
            fill(labels, &mut stream);
            for row in entries.chunks_mut(columns) {
                let (ones, features) = row.split_at_mut(self.intercept.into());
                ones.fill(1.0);
                fill(features, &mut stream);
                if let Some((centre, spread)) = self.standard {
                    for x in features {
                        *x = ((f64::from(*x) - centre) / spread) as f32;
                    }
                }
            }
            let rows = drawn.fetch_add(labels.len(), Ordering::Relaxed) + labels.len();
            watcher.report(Progress::Drawn { rows, of: self.rows });
            ProblemResult::Ok(())
        };
        if self.rows <= height {
            draw_block((0, (&mut entries, &mut labels)))?;
        } else {
            let blocks = entries.par_chunks_mut(height * columns).zip(labels.par_chunks_mut(height));
            blocks.enumerate().try_for_each(draw_block)?;
        }
        Ok(DataTable { columns, entries, labels })
    }
}

fn zeros(count: usize) -> ProblemResult<Pages> {
    Pages::zeros(count).map_err(|_| {
        ProblemError::new(RANDOM.name, format!("there is no room in memory for its {} MB", count * 4 / 1_000_000))
    })
}

/// Multiples of 2⁻²⁴, which an `f32` holds exactly, two from each draw.
fn fill(numbers: &mut [f32], stream: &mut Pcg64Mcg) {
    let unit = |bits: u32| (bits & 0xff_ffff) as i32 as f32 / 16_777_216.0;
    // The draws must wait for each other. Made first, they can be converted side by side.
    let mut draws = [0; 64];
    for numbers in numbers.chunks_mut(draws.len()) {
        for pair in draws[..numbers.len().next_multiple_of(2)].as_chunks_mut().0 {
            let bits = stream.next_u64();
            *pair = [bits as u32, (bits >> 32) as u32];
        }
        numbers.iter_mut().zip(draws).for_each(|(number, bits)| *number = unit(bits));
    }
}

/// The order of the rows in one pass.
pub(super) fn shuffle(rows: &mut [usize], seed: u64, pass: usize) {
    rows.shuffle(&mut stream(seed, Purpose::Order, pass));
}
