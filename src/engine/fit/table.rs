//! Rows of data, and the passes over them.
//!
//! A large pass is bound by memory, so it reads each row once and does all it can with it. Every sum is taken in an
//! order that only the shape decides, so neither threads nor vector width change a digit.

#![allow(clippy::inline_always, reason = "only inlined code is compiled for the instructions chosen at run time")]

use std::array;
use std::ops::{Deref, Range};

use nalgebra::{DMatrix, DVector};
use num_traits::Zero;
use pulp::{Arch, Simd, WithSimd};
use rayon::prelude::*;

use super::pages::Pages;
use crate::maths::{Number, Real};

/// The partial sums of a dot product, which vector instructions add side by side.
const LANES: usize = 4;
/// The columns that one turn of the innermost loop takes.
const STRIDE: usize = 2 * LANES;
/// Rows that are read together. They share each load of the weights, and their waits for memory overlap.
/// Fewer wait longer, and more run out of registers.
const BAND: usize = 5;
const MOST_BLOCKS: usize = 32;
/// Less work than this many entries is not worth a thread.
const LEAST_BLOCK: usize = 1 << 16;
/// A logarithm and an exponential take about as long as this many entries.
const ROW_COST: usize = 64;
/// The side of the tiles that a Hessian is built from.
const TILE: usize = 256;

type Chunk<T> = [T; LANES];

/// How a number is stored, and what it is worked in.
pub(super) trait Element: Copy + Send + Sync {
    type Wide: Real;
    type List: Deref<Target = [Self]> + Send + Sync;
    fn wide(self) -> Self::Wide;

    fn add_products<V: Simd>(_: V, entries: &Chunk<Self>, factors: &Chunk<Self::Wide>, totals: &mut Chunk<Self::Wide>) {
        for ((total, entry), factor) in totals.iter_mut().zip(entries).zip(factors) {
            *total += entry.wide() * *factor;
        }
    }
}

macro_rules! floats {
    ($($stored:ty => $list:ty),*) => {$(
        impl Element for $stored {
            type Wide = f64;
            type List = $list;

            #[inline(always)]
            fn wide(self) -> f64 {
                self.into()
            }

            /// Left to itself, the compiler vectorises across the rows, which is three times as slow.
            #[inline(always)]
            fn add_products<V: Simd>(simd: V, entries: &Chunk<Self>, factors: &Chunk<f64>, totals: &mut Chunk<f64>) {
                const { assert!(LANES.is_multiple_of(V::F64_LANES)) };
                let wide = entries.map(Self::wide);
                let pairs = V::as_simd_f64s(&wide).0.iter().zip(V::as_simd_f64s(factors).0);
                for (total, (entry, factor)) in V::as_mut_simd_f64s(totals).0.iter_mut().zip(pairs) {
                    *total = simd.mul_add_e_f64s(*entry, *factor, *total);
                }
            }
        }
    )*};
}
floats!(f32 => Pages, f64 => Vec<f64>);

impl Element for Number {
    type Wide = Self;
    type List = Vec<Self>;

    fn wide(self) -> Self {
        self
    }
}

pub(super) struct DataTable<E: Element> {
    pub columns: usize,
    /// Row after row.
    pub entries: E::List,
    pub labels: Vec<E>,
}

impl<E: Element> DataTable<E> {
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

impl DataTable<Number> {
    pub fn floats(&self) -> DataTable<f64> {
        let floats = |numbers: &[Number]| numbers.iter().map(|number| number.value()).collect();
        DataTable { columns: self.columns, entries: floats(&self.entries), labels: floats(&self.labels) }
    }
}

/// All of a table's rows, or a batch of them.
#[derive(Clone, Copy)]
pub(super) struct Rows<'a, E: Element> {
    pub table: &'a DataTable<E>,
    pub chosen: Option<&'a [usize]>,
}

impl<'a, S: Real, E: Element<Wide = S>> Rows<'a, E> {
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
struct BlockPass<'a, E: Element, R, const SUMS: bool> {
    rows: Rows<'a, E>,
    block: Range<usize>,
    w: &'a [E::Wide],
    residual: &'a R,
    part: Part<E::Wide>,
}

impl<S: Real, E: Element<Wide = S>, R: Fn(usize, S) -> S, const SUMS: bool> WithSimd for BlockPass<'_, E, R, SUMS> {
    type Output = Part<S>;

    #[inline(always)]
    fn with_simd<V: Simd>(mut self, simd: V) -> Part<S> {
        let banded = self.block.end - self.block.len() % BAND;
        self.bands::<BAND>(simd, self.block.start..banded);
        self.bands::<1>(simd, banded..self.block.end);
        self.part
    }
}

impl<S: Real, E: Element<Wide = S>, R: Fn(usize, S) -> S, const SUMS: bool> BlockPass<'_, E, R, SUMS> {
    /// While one band comes from memory, the band before it, still in the cache, is added to the sums.
    #[inline(always)]
    fn bands<const N: usize>(&mut self, simd: impl Simd, range: Range<usize>) {
        let mut before = None;
        for first in range.step_by(N) {
            let rows: [_; N] = array::from_fn(|i| self.rows.row(first + i));
            let products = match before {
                Some(before) => dots_and_sums::<_, _, N, true, true>(simd, (rows, self.w), before, &mut self.part.sums),
                None => dots_and_sums::<_, _, N, true, false>(simd, (rows, self.w), (rows, [S::zero(); N]), &mut []),
            };
            self.part.products.extend(products);
            before = SUMS.then(|| (rows, array::from_fn(|i| (self.residual)(first + i, products[i]))));
        }
        if let Some(last) = before {
            dots_and_sums::<_, _, N, false, true>(simd, (last.0, self.w), last, &mut self.part.sums);
        }
    }
}

/// What one block of rows gives.
struct Part<S> {
    products: Vec<S>,
    sums: Vec<S>,
}

/// If `DOTS`, gives the product of each of `rows` with `w`. If `SUMS`, adds those multiples of `others` to `sums`.
#[inline(always)]
fn dots_and_sums<S: Real, E: Element<Wide = S>, const N: usize, const DOTS: bool, const SUMS: bool>(
    simd: impl Simd,
    (rows, w): ([&[E]; N], &[S]),
    (others, multiples): ([&[E]; N], [S; N]),
    sums: &mut [S],
) -> [S; N] {
    let strides = w.as_chunks::<STRIDE>().0;
    // Slices of one known length need no bounds checks below.
    let [mut row_strides, mut other_strides]: [[&[[E; STRIDE]]; N]; 2] = [[&[]; N]; 2];
    for i in 0..N {
        row_strides[i] = &rows[i].as_chunks().0[..strides.len()];
        other_strides[i] = &others[i].as_chunks().0[..strides.len()];
    }
    let sum_strides = &mut sums.as_chunks_mut::<STRIDE>().0[..if SUMS { strides.len() } else { 0 }];
    let mut lanes = [[S::zero(); LANES]; N];
    for j in 0..strides.len() {
        for k in 0..STRIDE / LANES {
            let w = strides[j].as_chunks().0[k];
            let mut total = if SUMS { sum_strides[j].as_chunks().0[k] } else { [S::zero(); LANES] };
            for i in 0..N {
                if DOTS {
                    E::add_products(simd, &row_strides[i][j].as_chunks().0[k], &w, &mut lanes[i]);
                }
                if SUMS {
                    let entries = &other_strides[i][j].as_chunks().0[k];
                    E::add_products(simd, entries, &[multiples[i]; LANES], &mut total);
                }
            }
            if SUMS {
                sum_strides[j].as_chunks_mut().0[k] = total;
            }
        }
    }
    let mut products = lanes.map(|lanes| sum(lanes.into_iter()));
    for j in strides.len() * STRIDE..w.len() {
        for i in 0..N {
            if DOTS {
                products[i] += rows[i][j].wide() * w[j];
            }
            if SUMS {
                sums[j] += others[i][j].wide() * multiples[i];
            }
        }
    }
    products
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

#[cfg(test)]
mod tests {
    use super::*;

    /// Small whole numbers add up exactly in any order.
    #[test]
    fn a_pass_agrees_with_plain_matrix_products_whatever_is_left_over() {
        for (rows, columns) in [(1, 1), (BAND, STRIDE), (3 * BAND + 2, 2 * STRIDE + 3), (2003, 7)] {
            let x = DMatrix::from_fn(rows, columns, |i, j| ((i * 7 + j * j) % 11) as f64 - 5.0);
            let table = DataTable { columns, entries: x.transpose().as_slice().to_vec(), labels: vec![0.0_f64; rows] };
            let w = DVector::from_fn(columns, |j, _| j as f64 - 2.0);
            let (z, residual) = (&x * &w, |i: usize, z: f64| z - i as f64);
            let sums = x.transpose() * z.map_with_location(|i, _, z| residual(i, z));
            assert_eq!(table.all().times(&w), z.as_slice());
            assert_eq!(table.all().sweep(&w, residual), (z.as_slice().to_vec(), sums));
        }
    }
}
