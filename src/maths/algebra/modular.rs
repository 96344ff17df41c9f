//! Guesses a linear relation among long integer vectors from its images modulo primes.
//!
//! The relation's coefficients are far shorter than the numbers that exact elimination would meet on the way to them.

use std::iter;

use dashu_int::IBig;
use dashu_int::ops::{BitTest, RemEuclid};

use super::{Budget, words};

/// Arithmetic modulo a prime below 2⁶¹.
#[derive(Clone, Copy)]
pub(super) struct Prime(u64);

impl Prime {
    /// It has no pattern in binary or decimal, so that no number in a formula is likely to be a multiple.
    pub const FIRST: Self = Self(2_236_067_977_499_789_659);

    /// Fermat's test is enough, since every guess is checked.
    pub fn all() -> impl Iterator<Item = Self> {
        let lower = (1..).map(|k| Self(Self::FIRST.0 - 2 * k)).filter(|p| p.power(3, p.0 - 1) == 1);
        iter::once(Self::FIRST).chain(lower)
    }

    fn of(self, n: &IBig) -> u64 {
        u64::try_from(n.rem_euclid(IBig::from(self.0))).unwrap_or(0)
    }

    fn times(self, a: u64, b: u64) -> u64 {
        (u128::from(a) * u128::from(b) % u128::from(self.0)) as u64
    }

    fn power(self, base: u64, exponent: u64) -> u64 {
        (0..61).rev().fold(1, |power, bit| {
            let square = self.times(power, power);
            if exponent >> bit & 1 == 1 { self.times(square, base) } else { square }
        })
    }

    fn inverse(self, n: u64) -> u64 {
        self.power(n, self.0 - 2)
    }
}

/// Whole entries over a common denominator. Missing entries at the end are zero.
pub(super) struct Vector {
    pub entries: Vec<IBig>,
    pub denominator: IBig,
}

/// Gaussian elimination modulo a prime, a vector at a time.
pub(super) struct Echelon {
    prime: Prime,
    /// Each row's pivot column, its entries, and how much of each vector it is made of.
    rows: Vec<(usize, [Vec<u64>; 2])>,
}

impl Echelon {
    pub fn new(prime: Prime) -> Self {
        Self { prime, rows: Vec::new() }
    }

    /// Takes in a vector. If it depends on the earlier ones, gives the relation, with 1 for this vector.
    pub fn add(&mut self, vector: &Vector) -> Option<Vec<u64>> {
        let p = self.prime;
        let mut made_of = vec![0; self.rows.len()];
        made_of.push(p.of(&vector.denominator));
        let mut row = [vector.entries.iter().map(|entry| p.of(entry)).collect(), made_of];
        for (pivot, earlier) in &self.rows {
            let multiple = p.0 - row[0][*pivot];
            for (own, theirs) in row.iter_mut().zip(earlier).filter(|_| multiple != p.0) {
                own.iter_mut().zip(theirs).for_each(|(a, b)| *a = (*a + p.times(multiple, *b)) % p.0);
            }
        }
        let pivot = row[0].iter().position(|entry| *entry != 0);
        let scale = p.inverse(pivot.map_or(row[1][self.rows.len()], |pivot| row[0][pivot]));
        row.iter_mut().flatten().for_each(|entry| *entry = p.times(*entry, scale));
        let Some(pivot) = pivot else { return Some(row[1].clone()) };
        self.rows.push((pivot, row));
        None
    }
}

/// Whole numbers c with Σ cₖ·vectors[k] = 0, when all but the last vector are independent. The result is checked exactly.
pub(super) fn relation(vectors: &[Vector], budget: &Budget) -> Option<Vec<IBig>> {
    let entries = || vectors.iter().flat_map(|vector| &vector.entries);
    let cost = entries().map(|entry| 100 + 4 * words(entry) + 10 * vectors.len()).sum::<usize>();
    let (mut residues, mut modulus) = (vec![IBig::ZERO; vectors.len()], IBig::ONE);
    for prime in Prime::all() {
        budget.spend(cost + 50_000 + 2000 * words(&modulus).pow(2))?;
        let mut echelon = Echelon::new(prime);
        let image = vectors.iter().find_map(|vector| echelon.add(vector));
        let Some(image) = image.filter(|image| image.len() == vectors.len() && image.last() == Some(&1)) else {
            continue;
        };
        // The Chinese remainder theorem.
        let inverse = prime.inverse(prime.of(&modulus));
        for (residue, new) in residues.iter_mut().zip(image) {
            *residue += &modulus * prime.times(new + prime.0 - prime.of(residue), inverse);
        }
        modulus *= prime.0;
        if let Some(guess) = whole_multiple(&residues, &modulus)
            && holds(&guess, vectors, budget)?
        {
            return Some(guess);
        }
    }
    None
}

/// Reads residues as short fractions, by Euclid's algorithm stopped halfway, and clears their denominators.
fn whole_multiple(residues: &[IBig], modulus: &IBig) -> Option<Vec<IBig>> {
    let short = modulus.bit_len() / 2 - 4;
    let (mut wholes, mut denominator) = (Vec::new(), IBig::ONE);
    for residue in residues {
        let (mut before, mut latest) =
            ([modulus.clone(), IBig::ZERO], [(residue * &denominator).rem_euclid(modulus).into(), IBig::ONE]);
        while latest[0].bit_len() > short {
            let quotient = &before[0] / &latest[0];
            let next = [0, 1].map(|i| &before[i] - &quotient * &latest[i]);
            (before, latest) = (latest, next);
        }
        let [top, bottom] = latest;
        denominator *= &bottom;
        if denominator.bit_len() > short {
            return None;
        }
        for whole in &mut wholes {
            *whole *= &bottom;
        }
        wholes.push(top);
    }
    Some(wholes)
}

fn holds(relation: &[IBig], vectors: &[Vector], budget: &Budget) -> Option<bool> {
    let common = super::lcm(vectors.iter().map(|vector| vector.denominator.clone()), budget)?;
    let mut sum = vec![IBig::ZERO; vectors.last()?.entries.len()];
    for (coefficient, vector) in relation.iter().zip(vectors) {
        let multiple = &common / &vector.denominator * coefficient;
        budget.spend(vector.entries.iter().map(|entry| super::product_cost(entry, &multiple)).sum())?;
        sum.iter_mut().zip(&vector.entries).for_each(|(total, entry)| *total += entry * &multiple);
    }
    Some(sum.iter().all(IBig::is_zero))
}
