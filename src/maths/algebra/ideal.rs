//! Gröbner bases over the integers, in graded reverse lexicographic order.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use dashu_int::IBig;

use super::modular::{Echelon, Prime, Vector, relation};
use super::{Budget, Poly, SLOTS, gcd, lcm, make_primitive, product_cost};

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
        (monomial.degree() <= DEGREE_LIMIT).then_some(monomial)
    }

    fn unknown(slot: usize) -> Self {
        Self((1 << DEGREE_SHIFT) - (1 << (8 * slot)))
    }

    fn degree(self) -> i128 {
        (self.0 + self.packed()) >> DEGREE_SHIFT
    }

    fn packed(self) -> i128 {
        -self.0 & ((1 << DEGREE_SHIFT) - 1)
    }

    fn powers(self) -> impl Iterator<Item = u32> {
        self.packed().to_le_bytes().into_iter().take(SLOTS + 1).map(u32::from)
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
/// Two rows, after the monomial at which their leading terms meet.
type Pair = (Monomial, usize, usize);

fn row_of(polynomial: &Poly, budget: &Budget) -> Option<Row> {
    let scale = lcm(polynomial.terms.values().map(|c| c.denominator().clone().into()), budget)?;
    let terms = polynomial.terms.iter().map(|(powers, coefficient)| {
        Some((Monomial::of(powers.iter().copied())?, &scale / coefficient.denominator() * coefficient.numerator()))
    });
    let mut row: Row = terms.collect::<Option<_>>()?;
    row.sort_by_key(|term| Reverse(term.0));
    Some(row)
}

fn poly_of(row: &Row) -> Poly {
    Poly::from_terms(
        row.iter().map(|(monomial, coefficient)| (monomial.powers().take(SLOTS).collect(), coefficient.clone().into())),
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

/// All the consequences of some equations.
pub(super) struct Ideal {
    rows: Vec<Row>,

    /// The rows that make up the reduced basis. The others have a leading monomial that a later row's divides.
    basis: Vec<usize>,
}

impl Ideal {
    /// One more variable raises every term to the same degree while the work is done. Otherwise numbers can swell without end.
    pub fn new(equations: &[Poly], budget: &Budget) -> Option<Self> {
        let rows: Vec<_> = equations.iter().map(|equation| row_of(equation, budget)).collect::<Option<_>>()?;
        let filler = Monomial::unknown(SLOTS).0;
        let raised = |row: &Row| {
            row.iter().map(|(m, c)| (Monomial(m.0 + (row[0].0.degree() - m.degree()) * filler), c.clone())).collect()
        };
        let lowered = |row: &Row| {
            row.iter().map(|(m, c)| (Monomial(m.0 - (m.packed() >> (8 * SLOTS)) * filler), c.clone())).collect()
        };
        let homogeneous = Self::of(rows.iter().map(raised).collect(), budget)?;
        Self::of(homogeneous.rows.iter().map(lowered).collect(), budget)
    }

    /// Buchberger's algorithm, taking the lowest pair first.
    fn of(mut rows: Vec<Row>, budget: &Budget) -> Option<Self> {
        let mut ideal = Self { rows: Vec::new(), basis: Vec::new() };
        let mut pairs = BTreeSet::new();

        rows.sort_by_key(|row| row.first().map(|term| term.0));
        for row in rows {
            ideal.insert(row, &mut pairs, budget)?;
        }
        while let Some((lcm, i, j)) = pairs.pop_first() {
            budget.spend(50 * ideal.rows.len())?;
            let is_done = |a, b| ideal.pair(a, b).is_some_and(|pair| !pairs.contains(&pair));
            let bridges = |k| k != i && k != j && ideal.lead(k).divides(lcm) && is_done(i, k) && is_done(j, k);
            if !(0..ideal.rows.len()).any(bridges) {
                let shift = lcm.0 - ideal.lead(i).0;
                let raised = ideal.rows[i].iter().map(|(monomial, c)| (Monomial(monomial.0 + shift), c.clone()));
                ideal.insert(cancel(raised.collect(), 0, &ideal.rows[j], budget)?, &mut pairs, budget)?;
            }
        }
        Some(ideal)
    }

    fn pair(&self, a: usize, b: usize) -> Option<Pair> {
        Some((self.lead(a).lcm(self.lead(b))?, a.min(b), a.max(b)))
    }

    fn lead(&self, index: usize) -> Monomial {
        self.rows[index][0].0
    }

    fn divisor(&self, monomial: Monomial) -> Option<&Row> {
        self.basis.iter().map(|index| &self.rows[*index]).find(|row| row[0].0.divides(monomial))
    }

    /// Cancels every term from `place` on that a leading monomial divides.
    fn remainder(&self, mut row: Row, mut place: usize, budget: &Budget) -> Option<Row> {
        budget.spend(4 * row.len() * self.basis.len())?;
        let mut steps = 0;
        while let Some((monomial, _)) = row.get(place) {
            let Some(by) = self.divisor(*monomial) else {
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

    fn insert(&mut self, row: Row, pairs: &mut BTreeSet<Pair>, budget: &Budget) -> Option<()> {
        let row = self.remainder(row, 0, budget)?;
        let Some(&(lead, _)) = row.first() else { return Some(()) };
        let new = self.rows.len();
        budget.spend(500 * new)?;
        self.rows.push(row);

        for old in 0..new {
            // A pair with no variable in common brings nothing new.
            pairs.extend(Some(self.pair(old, new)?).filter(|pair| pair.0.0 != lead.0 + self.lead(old).0));
        }
        self.basis.retain(|old| !lead.divides(self.rows[*old][0].0));
        self.basis.push(new);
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
    /// It is the first linear relation among the remainders of the unknown's powers.
    pub fn eliminant(&self, slot: usize, budget: &Budget) -> Option<Vec<IBig>> {
        // Reducing rescales a row. A last term that nothing divides keeps track of by how much.
        const SCALE: Monomial = Monomial(-1);
        let (mut columns, mut powers, mut echelon) = (BTreeMap::new(), Vec::new(), Echelon::new(Prime::FIRST));
        let mut row = vec![(Monomial::ONE, IBig::ONE), (SCALE, IBig::ONE)];
        loop {
            row = self.remainder(row, 0, budget)?;
            let ((_, scale), terms) = row.split_last_mut()?;
            let mut entries = vec![IBig::ZERO; columns.len()];
            for (monomial, coefficient) in terms {
                let column = *columns.entry(*monomial).or_insert(entries.len());
                entries.resize(columns.len(), IBig::ZERO);
                entries[column].clone_from(coefficient);
                *monomial =
                    Some(Monomial(monomial.0 + Monomial::unknown(slot).0)).filter(|m| m.degree() <= DEGREE_LIMIT)?;
            }
            budget.spend(20 * entries.len() * powers.len())?;
            powers.push(Vector { entries, denominator: scale.clone() });
            if echelon.add(powers.last()?).is_some() {
                return relation(&powers, budget);
            }
        }
    }
}
