//! Rows of data, and the passes over them.
//!
//! A large pass is bound by memory, so it reads each row once and does all it can with it. Every sum is taken in an
//! order that only the shape decides, with no fused multiply-add, so neither threads nor vector width change a digit.

#![allow(clippy::inline_always, reason = "only inlined code is compiled for the instructions chosen at run time")]

use std::array;
use std::ops::Range;

use nalgebra::{DMatrix, DVector};
use num_traits::Zero;
use pulp::{Arch, Simd, WithSimd};
use rayon::prelude::*;

use crate::maths::{Number, Real};

/// The partial sums of a dot product, which vector instructions add side by side.
const LANES: usize = 4;
/// Rows that are read together. They share each load of the weights, and their waits for memory overlap.
const BAND: usize = 8;
const MOST_BLOCKS: usize = 64;
/// Less work than this many entries is not worth a thread.
const LEAST_BLOCK: usize = 1 << 16;
/// A logarithm and an exponential take about as long as this many entries.
const ROW_COST: usize = 64;
/// The side of the tiles that a Hessian is built from.
const TILE: usize = 256;

/// How a number is stored, and what it is worked in.
pub(super) trait Entry: Copy + Send + Sync {
    type Wide: Real;
    fn wide(self) -> Self::Wide;
}

macro_rules! entries {
    ($($stored:ty => $wide:ty),*) => {$(
        impl Entry for $stored {
            type Wide = $wide;
            #[inline]
            fn wide(self) -> $wide {
                self.into()
            }
        }
    )*};
}
entries!(f32 => f64, f64 => f64, Number => Number);

pub(super) struct Table<E> {
    pub columns: usize,
    /// Row after row.
    pub entries: Vec<E>,
    pub labels: Vec<E>,
}

impl<E: Entry> Table<E> {
    pub fn len(&self) -> usize {
        self.labels.len()
    }

    pub fn row(&self, index: usize) -> &[E] {
        &self.entries[index * self.columns..][..self.columns]
    }

    pub fn column(&self, index: usize) -> impl Iterator<Item = E> {
        self.entries.iter().skip(index).step_by(self.columns).copied()
    }

    /// Its one value, if a column has no other.
    pub fn constant(&self, column: usize) -> Option<E::Wide> {
        let first = self.entries[column].wide();
        self.column(column).all(|entry| (entry.wide() - first).is_zero()).then_some(first)
    }

    pub fn all(&self) -> Rows<'_, E> {
        Rows { table: self, chosen: None }
    }
}

impl Table<Number> {
    pub fn floats(&self) -> Table<f64> {
        let floats = |numbers: &[Number]| numbers.iter().map(|number| number.value()).collect();
        Table { columns: self.columns, entries: floats(&self.entries), labels: floats(&self.labels) }
    }
}

/// All of a table's rows, or a batch of them.
#[derive(Clone, Copy)]
pub(super) struct Rows<'a, E> {
    pub table: &'a Table<E>,
    pub chosen: Option<&'a [usize]>,
}

impl<'a, S: Real, E: Entry<Wide = S>> Rows<'a, E> {
    pub fn len(self) -> usize {
        self.chosen.map_or(self.table.len(), <[usize]>::len)
    }

    pub fn row(self, i: usize) -> &'a [E] {
        self.table.row(self.chosen.map_or(i, |chosen| chosen[i]))
    }

    pub fn label(self, i: usize) -> S {
        self.table.labels[self.chosen.map_or(i, |chosen| chosen[i])].wide()
    }

    /// Xw.
    pub fn times(self, w: &DVector<S>) -> Vec<S> {
        self.pass::<false>(w.as_slice(), &|_, _| S::zero()).0
    }

    /// Xw, and Xᵀr where each rᵢ is `residual` of i and the row's own product with w.
    pub fn sweep(self, w: &DVector<S>, residual: impl Fn(usize, S) -> S + Sync) -> (Vec<S>, DVector<S>) {
        self.pass::<true>(w.as_slice(), &residual)
    }

    /// The sum of `term` over the rows.
    pub fn total(self, term: impl Fn(usize) -> S + Sync) -> S {
        in_blocks(self.len(), ROW_COST, |block| sum(block.map(&term))).into_iter().fold(S::zero(), S::add)
    }

    /// `XᵀDX`, where D is the diagonal matrix of `weight`.
    pub fn gram(self, weight: impl Fn(usize) -> S) -> DMatrix<S> {
        let n = self.table.columns;
        // Each stripe of columns reaches down only to the diagonal.
        let stripe = |left: usize| DMatrix::zeros(n.min(left + TILE), TILE.min(n - left));
        let mut stripes: Vec<DMatrix<S>> = (0..n).step_by(TILE).map(stripe).collect();
        for top in (0..self.len()).step_by(TILE) {
            let rows = top..self.len().min(top + TILE);
            let entries = rows.clone().flat_map(|i| self.row(i)).map(|entry| entry.wide());
            let across = DMatrix::from_iterator(n, rows.len(), entries);
            let weights: Vec<_> = rows.map(&weight).collect();
            let add = |(index, stripe): (usize, &mut DMatrix<S>)| {
                let (height, width) = stripe.shape();
                let weighted =
                    DMatrix::from_fn(weights.len(), width, |i, j| weights[i] * across[(index * TILE + j, i)]);
                stripe.gemm(S::one(), &across.rows(0, height), &weighted, S::one());
            };
            match &mut stripes[..] {
                [only] => add((0, only)),
                many => many.par_iter_mut().enumerate().with_max_len(1).for_each(add),
            }
        }
        DMatrix::from_fn(n, n, |i, j| stripes[i.max(j) / TILE][(i.min(j), i.max(j) % TILE)])
    }

    fn pass<const SUMS: bool>(self, w: &[S], residual: &(impl Fn(usize, S) -> S + Sync)) -> (Vec<S>, DVector<S>) {
        let width = if SUMS { w.len() } else { 0 };
        let parts = in_blocks(self.len(), w.len() + ROW_COST, |block| {
            let part = Part { products: Vec::with_capacity(block.len()), sums: vec![S::zero(); width] };
            Arch::new().dispatch(BlockPass::<_, _, SUMS> { rows: self, block, w, residual, part })
        });
        let (mut products, mut sums) = (Vec::with_capacity(self.len()), DVector::zeros(width));
        for part in parts {
            products.extend(part.products);
            sums += DVector::from_vec(part.sums);
        }
        (products, sums)
    }
}

/// A pass over one block of rows, compiled once for each set of vector instructions.
struct BlockPass<'a, E: Entry, R, const SUMS: bool> {
    rows: Rows<'a, E>,
    block: Range<usize>,
    w: &'a [E::Wide],
    residual: &'a R,
    part: Part<E::Wide>,
}

impl<S: Real, E: Entry<Wide = S>, R: Fn(usize, S) -> S, const SUMS: bool> WithSimd for BlockPass<'_, E, R, SUMS> {
    type Output = Part<S>;

    #[inline(always)]
    fn with_simd<V: Simd>(mut self, _: V) -> Part<S> {
        let banded = self.block.end - self.block.len() % BAND;
        for first in (self.block.start..banded).step_by(BAND) {
            self.band::<BAND>(first);
        }
        for first in banded..self.block.end {
            self.band::<1>(first);
        }
        self.part
    }
}

impl<S: Real, E: Entry<Wide = S>, R: Fn(usize, S) -> S, const SUMS: bool> BlockPass<'_, E, R, SUMS> {
    #[inline(always)]
    fn band<const N: usize>(&mut self, first: usize) {
        let rows: [_; N] = array::from_fn(|i| self.rows.row(first + i));
        let products = dots(rows, self.w);
        self.part.products.extend(products);
        if SUMS {
            add_multiples(rows, array::from_fn(|i| (self.residual)(first + i, products[i])), &mut self.part.sums);
        }
    }
}

/// What one block of rows gives.
struct Part<S> {
    products: Vec<S>,
    sums: Vec<S>,
}

#[inline(always)]
fn dots<S: Real, E: Entry<Wide = S>, const N: usize>(rows: [&[E]; N], w: &[S]) -> [S; N] {
    let (chunks, tail) = w.as_chunks::<LANES>();
    let mut lanes = [[S::zero(); LANES]; N];
    let mut row_chunks: [&[[E; LANES]]; N] = [&[]; N];
    for i in 0..N {
        row_chunks[i] = &rows[i].as_chunks().0[..chunks.len()];
    }
    for (j, w) in chunks.iter().enumerate() {
        for i in 0..N {
            for lane in 0..LANES {
                lanes[i][lane] += row_chunks[i][j][lane].wide() * w[lane];
            }
        }
    }
    let rest = |i: usize| rows[i][w.len() - tail.len()..].iter().zip(tail).map(|(x, w)| x.wide() * *w);
    array::from_fn(|i| sum(lanes[i].into_iter()) + sum(rest(i)))
}

#[inline(always)]
fn add_multiples<S: Real, E: Entry<Wide = S>, const N: usize>(mut rows: [&[E]; N], multiples: [S; N], sums: &mut [S]) {
    for row in &mut rows {
        *row = &row[..sums.len()];
    }
    for (j, total) in sums.iter_mut().enumerate() {
        let mut term = multiples[0] * rows[0][j].wide();
        for i in 1..N {
            term += multiples[i] * rows[i][j].wide();
        }
        *total += term;
    }
}

fn sum<S: Real>(terms: impl Iterator<Item = S>) -> S {
    terms.fold(S::zero(), S::add)
}

/// Does `work` on each block of `rows` rows, where a row costs as much as so many entries. Small work starts no thread.
fn in_blocks<T: Send>(rows: usize, cost: usize, work: impl Fn(Range<usize>) -> T + Sync) -> Vec<T> {
    let height = rows.div_ceil(MOST_BLOCKS).max(LEAST_BLOCK / cost).next_multiple_of(BAND);
    if rows <= height {
        return vec![work(0..rows)];
    }
    (0..rows).into_par_iter().step_by(height).map(|top| work(top..rows.min(top + height))).collect()
}
