//! Gröbner bases over the integers, in graded reverse lexicographic order.

use std::collections::BTreeSet;

use dashu_int::IBig;

use super::{Budget, Poly, SLOTS, gcd, make_primitive, product_cost};

/// The total degree times 2¹¹², less the exponents packed a byte each.
/// So monomials multiply by adding, and their order is that of the integers.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Monomial(i128);

/// An exponent leaves its byte's top bit free, so that one subtraction compares them all.
const DEGREE_LIMIT: i128 = 127;
const DEGREE_SHIFT: u32 = 112;

impl Monomial {
    const ONE: Self = Self(0);

    fn of(powers: impl IntoIterator<Item = u32>) -> Option<Self> {
        let each = |(slot, power): (usize, u32)| i128::from(power) * Self::unknown(slot).0;
        let monomial = Self(powers.into_iter().enumerate().map(each).sum());
        (monomial.0 <= DEGREE_LIMIT << DEGREE_SHIFT).then_some(monomial)
    }

    fn unknown(slot: usize) -> Self {
        Self((1 << DEGREE_SHIFT) - (1 << (8 * slot)))
    }

    fn packed(self) -> i128 {
        -self.0 & ((1 << DEGREE_SHIFT) - 1)
    }

    fn powers(self) -> impl Iterator<Item = u32> {
        self.packed().to_le_bytes().into_iter().take(SLOTS).map(u32::from)
    }

    fn divides(self, other: Self) -> bool {
        const TOP_BITS: i128 = 0x8080_8080_8080_8080_8080_8080_8080;
        self.0 <= other.0 && ((other.packed() | TOP_BITS) - self.packed()) & TOP_BITS == TOP_BITS
    }

    fn lcm(self, other: Self) -> Option<Self> {
        Self::of(self.powers().zip(other.powers()).map(|(a, b)| a.max(b)))
    }
}

/// Terms from the highest down.
type Row = Vec<(Monomial, IBig)>;

fn row_of(polynomial: &Poly, budget: &Budget) -> Option<Row> {
    let scale = polynomial.terms.values().try_fold(IBig::ONE, |scale, coefficient| {
        let bottom = IBig::from(coefficient.denominator().clone());
        Some(&scale / gcd(&scale, &bottom, budget)? * bottom)
    })?;
    let terms = polynomial.terms.iter().map(|(powers, coefficient)| {
        Some((Monomial::of(powers.iter().copied())?, &scale / coefficient.denominator() * coefficient.numerator()))
    });
    let mut row: Row = terms.collect::<Option<_>>()?;
    row.sort_by(|a, b| b.0.cmp(&a.0));
    Some(row)
}

fn poly_of(row: &Row) -> Poly {
    Poly::from_terms(
        row.iter().map(|(monomial, coefficient)| (monomial.powers().collect(), coefficient.clone().into())),
    )
}

/// Removes one term of `row` with a multiple of `by`, whose leading monomial divides it.
fn cancel(row: Row, place: usize, by: &Row, budget: &Budget) -> Option<Row> {
    let common = gcd(&row[place].1, &by[0].1, budget)?;
    let (own, theirs, shift) = (&by[0].1 / &common, -&row[place].1 / &common, row[place].0.0 - by[0].0.0);
    let cost = |row: &Row, factor| row.iter().map(|(_, c)| product_cost(c, factor)).sum::<usize>();
    budget.spend(cost(&row, &own) + cost(by, &theirs))?;
    let mut sum = Vec::with_capacity(row.len() + by.len());
    let mut added = by.iter().map(|(monomial, c)| (Monomial(monomial.0 + shift), c * &theirs)).peekable();
    for (monomial, mut coefficient) in row {
        while let Some(higher) = added.next_if(|term| term.0 > monomial) {
            sum.push(higher);
        }
        if !own.is_one() {
            coefficient *= &own;
        }
        if let Some((_, like)) = added.next_if(|term| term.0 == monomial) {
            coefficient += like;
        }
        if !coefficient.is_zero() {
            sum.push((monomial, coefficient));
        }
    }
    sum.extend(added);
    Some(sum)
}

/// Cancels every term from `place` on that `canceller` has a row for.
fn reduce<'a>(
    mut row: Row,
    mut place: usize,
    canceller: impl Fn(Monomial) -> Option<&'a Row>,
    budget: &Budget,
) -> Option<Row> {
    let mut steps = 0;
    while let Some((monomial, _)) = row.get(place) {
        let Some(by) = canceller(*monomial) else {
            place += 1;
            continue;
        };
        row = cancel(row, place, by, budget)?;
        steps += 1;
        if steps % 8 == 0 {
            make_primitive(row.iter_mut().map(|term| &mut term.1), budget)?;
        }
    }
    make_primitive(row.iter_mut().map(|term| &mut term.1), budget)?;
    Some(row)
}

/// All the consequences of some equations.
pub(super) struct Ideal {
    rows: Vec<Row>,
    /// The rows that make up the reduced basis. The others have a leading monomial that a later row's divides.
    basis: Vec<usize>,
}

impl Ideal {
    /// Buchberger's algorithm, taking the lowest pair first.
    pub fn new(equations: &[Poly], budget: &Budget) -> Option<Self> {
        let mut ideal = Self { rows: Vec::new(), basis: Vec::new() };
        let mut pairs = BTreeSet::new();
        let mut rows: Vec<_> = equations.iter().map(|equation| row_of(equation, budget)).collect::<Option<_>>()?;
        rows.sort_by_key(|row| row.first().map(|term| term.0));
        for row in rows {
            ideal.insert(row, &mut pairs, budget)?;
        }
        while let Some((lcm, i, j)) = pairs.pop_first() {
            budget.spend(50 * ideal.rows.len())?;
            let is_done = |a: usize, b: usize| {
                ideal.lead(a).lcm(ideal.lead(b)).is_some_and(|lcm| !pairs.contains(&(lcm, a.min(b), a.max(b))))
            };
            let bridges = |k| k != i && k != j && ideal.lead(k).divides(lcm) && is_done(i, k) && is_done(j, k);
            if !(0..ideal.rows.len()).any(bridges) {
                let shift = lcm.0 - ideal.lead(i).0;
                let raised = ideal.rows[i].iter().map(|(monomial, c)| (Monomial(monomial.0 + shift), c.clone()));
                ideal.insert(cancel(raised.collect(), 0, &ideal.rows[j], budget)?, &mut pairs, budget)?;
            }
        }
        Some(ideal)
    }

    fn lead(&self, index: usize) -> Monomial {
        self.rows[index][0].0
    }

    fn divisor(&self, monomial: Monomial) -> Option<&Row> {
        self.basis.iter().map(|index| &self.rows[*index]).find(|row| row[0].0.divides(monomial))
    }

    fn remainder(&self, row: Row, from: usize, budget: &Budget) -> Option<Row> {
        budget.spend(4 * row.len() * self.basis.len())?;
        reduce(row, from, |monomial| self.divisor(monomial), budget)
    }

    fn insert(&mut self, row: Row, pairs: &mut BTreeSet<(Monomial, usize, usize)>, budget: &Budget) -> Option<()> {
        let row = self.remainder(row, 0, budget)?;
        let Some(&(lead, _)) = row.first() else { return Some(()) };
        budget.spend(200 * self.rows.len())?;
        for old in 0..self.rows.len() {
            let lcm = lead.lcm(self.lead(old))?;
            // A pair with no variable in common brings nothing new.
            if lcm.0 != lead.0 + self.lead(old).0 || lead.divides(self.lead(old)) {
                pairs.insert((lcm, old, self.rows.len()));
            }
        }
        self.basis.retain(|old| !lead.divides(self.rows[*old][0].0));
        self.basis.push(self.rows.len());
        self.rows.push(row);
        for old in self.basis.clone() {
            if self.rows[old][1..].iter().any(|term| lead.divides(term.0)) {
                self.rows[old] = self.remainder(self.rows[old].clone(), 1, budget)?;
            }
        }
        Some(())
    }

    /// The reduced basis, lowest first.
    pub fn generators(&self) -> Vec<Poly> {
        let mut basis = self.basis.clone();
        basis.sort_by_key(|index| self.lead(*index));
        basis.iter().map(|index| poly_of(&self.rows[*index])).collect()
    }

    /// A multiple of what is left of `polynomial` when the equations are used. It is zero if they imply that it is.
    pub fn simplify(&self, polynomial: &Poly, budget: &Budget) -> Option<Poly> {
        Some(poly_of(&self.remainder(row_of(polynomial, budget)?, 0, budget)?))
    }

    /// Whether there are only finitely many complex solutions.
    pub fn is_finite(&self, unknowns: &[usize]) -> bool {
        unknowns.iter().all(|slot| self.divisor(Monomial(DEGREE_LIMIT * Monomial::unknown(*slot).0)).is_some())
    }

    /// The lowest polynomial in one unknown alone that follows from a finite ideal, constant term first.
    ///
    /// Each power of the unknown is reduced by the basis and by the earlier powers, until one leaves nothing.
    /// A row also records which powers it is made of, as terms below every monomial, which nothing divides.
    pub fn eliminant(&self, slot: usize, budget: &Budget) -> Option<Vec<IBig>> {
        const RECORD: i128 = i128::MIN / 2;
        let mut earlier: Vec<Row> = Vec::new();
        let mut row = vec![(Monomial::ONE, IBig::ONE), (Monomial(RECORD), IBig::ONE)];
        loop {
            let canceller =
                |monomial| self.divisor(monomial).or_else(|| earlier.iter().find(|row| row[0].0 == monomial));
            let reduced = reduce(row, 0, canceller, budget)?;
            if reduced[0].0 < Monomial::ONE {
                let mut coefficients = vec![IBig::ZERO; earlier.len() + 1];
                for (record, coefficient) in reduced {
                    coefficients[(record.0 - RECORD) as usize] = coefficient;
                }
                return Some(coefficients);
            }
            let step = Monomial::unknown(slot).0;
            (reduced[0].0.0 + step <= DEGREE_LIMIT << DEGREE_SHIFT).then_some(())?;
            row = reduced.iter().map(|(m, c)| (Monomial(m.0 + if m.0 < 0 { 1 } else { step }), c.clone())).collect();
            earlier.push(reduced);
        }
    }
}
