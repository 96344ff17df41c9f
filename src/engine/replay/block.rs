//! A small matrix of floats that needs no allocation.

use nalgebra::{DMatrix, DVectorViewMut};

use crate::maths::{Expr, Number};

/// No value that is worked by hand has more entries.
pub(super) const MOST_ENTRIES: usize = 16;

#[derive(Clone, Copy, Debug)]
pub struct Block {
    rows: u8,
    len: u8,
    /// Down each column.
    entries: [f64; MOST_ENTRIES],
}

/// A block, or one entry of it, that is only looked at.
#[derive(Clone, Copy)]
pub(super) struct View<'a> {
    pub rows: usize,
    pub entries: &'a [f64],
}

impl<'a> View<'a> {
    pub const UNDEFINED: Self = Self::number(&f64::NAN);

    pub const fn number(value: &'a f64) -> Self {
        Self { rows: 1, entries: std::slice::from_ref(value) }
    }

    pub fn entry(self, index: usize) -> Self {
        self.entries.get(index).map_or(Self::UNDEFINED, Self::number)
    }

    fn at(self, row: usize, column: usize) -> f64 {
        self.entries[column * self.rows + row]
    }

    /// The product of matrices.
    pub fn times(self, other: Self) -> Block {
        let (rows, inner) = (self.rows, other.rows);
        if self.entries.len() != rows * inner {
            return Block::UNDEFINED;
        }
        Block::new(rows, rows * other.entries.len() / inner, |index| {
            (0..inner).map(|k| self.at(index % rows, k) * other.at(k, index / rows)).sum()
        })
    }
}

impl From<View<'_>> for Block {
    fn from(view: View) -> Self {
        Self::new(view.rows, view.entries.len(), |index| view.entries[index])
    }
}

impl Block {
    pub(super) const UNDEFINED: Self = Self::number(f64::NAN);

    pub(super) const fn number(value: f64) -> Self {
        let mut entries = [0.0; MOST_ENTRIES];
        entries[0] = value;
        Self { rows: 1, len: 1, entries }
    }

    pub(super) fn new(rows: usize, len: usize, mut entry: impl FnMut(usize) -> f64) -> Self {
        if len == 0 || len > MOST_ENTRIES {
            return Self::UNDEFINED;
        }
        let mut entries = [0.0; MOST_ENTRIES];
        for (index, own) in entries[..len].iter_mut().enumerate() {
            *own = entry(index);
        }
        Self { rows: rows as u8, len: len as u8, entries }
    }

    pub(super) fn of(numbers: &DMatrix<Number>) -> Self {
        Self::new(numbers.nrows(), numbers.len(), |index| numbers[index].value())
    }

    pub fn entries(&self) -> &[f64] {
        &self.entries[..self.len.into()]
    }

    pub(super) fn len(&self) -> usize {
        self.len.into()
    }

    pub(super) fn rows(&self) -> usize {
        self.rows.into()
    }

    pub(super) fn is_matrix(&self) -> bool {
        self.rows < self.len
    }

    pub(super) fn is_shaped_like(&self, other: &Self) -> bool {
        (self.rows, self.len) == (other.rows, other.len)
    }

    pub(super) fn entry(&self, index: usize) -> Self {
        self.view().entry(index).into()
    }

    /// Equal, but for the last digits.
    pub fn same(&self, other: &Self) -> bool {
        let close = |(a, b): (&f64, &f64)| (a - b).abs() <= 1e-7 * a.abs().max(b.abs()) + 1e-11;
        self.is_shaped_like(other) && self.entries().iter().zip(other.entries()).all(close)
    }

    /// As it would be written down.
    pub(super) fn written(&self) -> Expr {
        let number = |value: f64| {
            let short = format!("{value:.9e}").parse().unwrap_or(value);
            let is_whole = (value - value.round()).abs() < 1e-11 && value.abs() < 1e15;
            let decimal = Number::rounded(short).to_places(6);
            match Number::within(value, 1e-13 * value.abs()).tidy() {
                _ if is_whole => Number::fraction(value.round() as i128, 1),
                _ if decimal.value() == short => decimal,
                other => other,
            }
        };
        let columns = self.len() / self.rows();
        Expr::matrix(&DMatrix::from_iterator(self.rows(), columns, self.entries().iter().map(|x| number(*x).into())))
    }

    pub(super) fn map(mut self, change: impl Fn(f64) -> f64) -> Self {
        for entry in &mut self.entries[..self.len.into()] {
            *entry = change(*entry);
        }
        self
    }

    pub(super) fn view(&self) -> View<'_> {
        View { rows: self.rows(), entries: self.entries() }
    }

    pub(super) fn transposed(&self) -> Self {
        let columns = self.len() / self.rows();
        Self::new(columns, self.len(), |index| self.view().at(index / columns, index % columns))
    }

    pub(super) fn diagonal(&self) -> Self {
        Self::new(
            self.rows(),
            self.len(),
            |index| if index % (self.rows() + 1) == 0 { self.entries[index] } else { 0.0 },
        )
    }

    pub(super) fn solve(&self, right: &Self) -> Self {
        let n = self.rows();
        if self.len() != n * n || right.len() != n {
            return Self::UNDEFINED;
        }
        let matrix = DMatrix::from_column_slice(n, n, self.entries());
        let mut solved = Self { rows: self.rows, ..*right };
        let is_solved = matrix.lu().solve_mut(&mut DVectorViewMut::from_slice(&mut solved.entries, n));
        if is_solved { solved } else { Self::UNDEFINED }
    }
}
