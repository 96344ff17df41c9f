//! Which rows each step uses.

use std::ops::Range;

use rand::seq::SliceRandom;

use super::random::{Purpose, stream};

#[derive(Clone, Copy, Debug)]
pub(super) struct Batches {
    pub rows: usize,
    pub size: usize,
    /// Without one, the rows are taken in order.
    pub seed: Option<u64>,
}

impl Batches {
    pub fn per_pass(self) -> usize {
        self.rows.div_ceil(self.size)
    }

    /// The pass through the data that a step belongs to, and its places in that pass's order. The last may be short.
    pub fn of_step(self, step: usize) -> (usize, Range<usize>) {
        let per_pass = self.per_pass();
        let first = step % per_pass * self.size;
        (step / per_pass, first..self.rows.min(first + self.size))
    }

    pub fn order(self, pass: usize) -> Vec<usize> {
        let mut order: Vec<_> = (0..self.rows).collect();
        if let Some(seed) = self.seed {
            order.shuffle(&mut stream(seed, Purpose::Order, pass));
        }
        order
    }
}
