//! Proves that a formula keeps one sign inside a convex domain.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::ops::{Mul, Neg};
use std::slice;

use nalgebra::DMatrix;
use num_traits::Zero;

use super::edges::{Side, WORK, at_most_one_period, between, cuts, edges, interval, is_defined, range, sample};
use crate::engine::Definiteness;
use crate::engine::landscape::boxes::{centre, split};
use crate::engine::landscape::lift::{Lifter, plain};
use crate::engine::landscape::{Point, VARIABLE_LIMIT, exact};
use crate::maths::algebra::Budget;
use crate::maths::{Builtin, Expr, Function, Interval, Name, Number, Polynomial, Rules, Tape, matrix};

/// How many boxes intervals may try for one formula.
const MOST_BOXES: usize = 3000;

/// The sign that something never goes against. For a curvature, plus is convex and zero is affine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sign {
    Plus,
    Minus,
    Zero,
}

impl Sign {
    pub fn of(number: Number) -> Option<Self> {
        Self::within(Interval::point(number.value()))
    }

    fn within(range: Interval) -> Option<Self> {
        match (range.low >= 0.0, range.high <= 0.0) {
            (true, true) => Some(Self::Zero),
            (true, false) => Some(Self::Plus),
            (false, true) => Some(Self::Minus),
            (false, false) => None,
        }
    }

    /// The sign that they all keep to, if there is one. It stops at the first that has none.
    pub fn shared(signs: impl IntoIterator<Item = Option<Self>>) -> Option<Self> {
        signs.into_iter().try_fold(Self::Zero, |all, own| match (all, own?) {
            (Self::Zero, sign) | (sign, Self::Zero) => Some(sign),
            (all, own) => (all == own).then_some(own),
        })
    }

    pub fn allows(self, other: Self) -> bool {
        other == self || other == Self::Zero
    }
}

impl Neg for Sign {
    type Output = Self;
    fn neg(self) -> Self {
        self * Self::Minus
    }
}

impl Mul for Sign {
    type Output = Self;
    fn mul(self, other: Self) -> Self {
        match (self, other) {
            (Self::Zero, _) | (_, Self::Zero) => Self::Zero,
            _ if self == other => Self::Plus,
            _ => Self::Minus,
        }
    }
}

/// What all the attempts at one proof share.
pub struct Effort {
    /// How many more hard questions may be asked.
    pub budget: Budget,
    /// Places where a proof broke down, and so where a counterexample may be.
    pub suspects: RefCell<Vec<Vec<(Name, Number)>>>,
}

impl Effort {
    pub fn suspect(&self, names: &[Name], at: impl IntoIterator<Item = Number>) {
        self.suspects.borrow_mut().push(names.iter().cloned().zip(at).collect());
    }
}

/// The inside of a box, where some quantities are also positive.
#[derive(Clone)]
pub struct Domain<'a> {
    pub names: Vec<Name>,
    pub sides: Vec<Side>,
    pub positive: Vec<Expr>,
    pub effort: &'a Effort,
}

impl<'a> Domain<'a> {
    pub fn line(name: &Name, side: Side, effort: &'a Effort) -> Self {
        Self { names: vec![name.clone()], sides: vec![side], positive: Vec::new(), effort }
    }

    pub fn side(&self, name: &Name) -> Option<Side> {
        Some(self.sides[self.names.iter().position(|own| own == name)?])
    }

    pub fn range(&self, expr: &Expr) -> Interval {
        range(expr, &self.names, &self.sides)
    }

    pub fn is_affine(&self, expr: &Expr) -> bool {
        Polynomial::of(expr, &self.names).is_some_and(|polynomial| polynomial.degree() <= 1)
    }

    pub fn is_smooth(&self, expr: &Expr) -> bool {
        edges(expr).iter().all(|edge| self.is_never_zero(&edge.quantity))
    }

    pub fn is_never_zero(&self, expr: &Expr) -> bool {
        let never = |part| self.is_never_zero(part);
        !self.range(expr).holds(0.0)
            || self.as_known(expr).is_some()
            || self.has_no_factors(expr)
            || match expr {
                Expr::Call(Builtin::Exp, _) => true,
                // It could reach zero only at the edge.
                _ if self.is_affine(expr) => !expr.simplified().is_constant() && self.sign(expr).is_some(),
                Expr::Negative(_) | Expr::Product(_) | Expr::Call(Builtin::Sqrt | Builtin::Abs, _) => {
                    expr.children().iter().all(never)
                }
                Expr::Quotient(pair) | Expr::Power(pair) => never(&pair[0]),
                Expr::Sum(terms) if Sign::shared(terms.iter().map(|term| self.sign(term))).is_some() => {
                    terms.iter().any(never)
                }
                _ => self.quadratic_form(expr).is_some_and(|values| {
                    matches!(Definiteness::of(&values), Definiteness::PositiveDefinite | Definiteness::NegativeDefinite)
                }),
            }
    }

    /// Whether it is made only of what cannot be zero, as 1 − 1/(1 + eˣ) is once it is one fraction.
    fn has_no_factors(&self, expr: &Expr) -> bool {
        let (formula, budget) = ([plain(expr)], Budget::new(WORK));
        let has_exponential = formula[0].any(&|part| matches!(part, Expr::Call(Builtin::Exp, _)));
        // A logarithm's argument would be taken as not zero.
        has_exponential
            && !formula[0].any(&|part| matches!(part, Expr::Call(Builtin::Ln, _)))
            && Lifter::new(&formula, &self.names, &budget)
                .factors(&formula[0])
                .is_some_and(|factors| factors.is_empty())
    }

    /// The sign of a multiple of one of the positive quantities.
    fn as_known(&self, expr: &Expr) -> Option<Sign> {
        let is_same = |known: &Expr, own: Expr| (known.clone() - own).simplified() == 0.into();
        self.positive.iter().find_map(|known| {
            match (Polynomial::of(known, &self.names), Polynomial::of(expr, &self.names)) {
                (Some(known), Some(own)) => {
                    let ratio = *own.terms.values().next()? / *known.terms.values().next()?;
                    Sign::of(ratio).filter(|_| own.plus(known.scaled(&-ratio)).terms.is_empty())
                }
                _ if is_same(known, expr.clone()) => Some(Sign::Plus),
                _ => is_same(known, -expr.clone()).then_some(Sign::Minus),
            }
        })
    }

    /// The sign that a formula keeps wherever it is defined, if that can be proved.
    pub fn sign(&self, expr: &Expr) -> Option<Sign> {
        self.by_parts(expr, &|part| self.sign(part))
            .or_else(|| self.effort.budget.spend(1).and_then(|()| self.by_clearing(expr)))
            .or_else(|| self.as_a_whole(expr))
    }

    fn by_parts(&self, expr: &Expr, sign: &dyn Fn(&Expr) -> Option<Sign>) -> Option<Sign> {
        if let Some(number) = expr.constant() {
            return Sign::of(number);
        }
        Sign::within(self.range(expr)).or_else(|| self.as_known(expr)).or_else(|| match expr {
            Expr::Negative(inner) => Some(-sign(inner)?),
            Expr::Product(_) | Expr::Quotient(_) => {
                expr.children().iter().try_fold(Sign::Plus, |all, part| Some(all * sign(part)?))
            }
            Expr::Power(pair) => match pair[1].constant().and_then(Number::power_and_root) {
                Some((power, degree)) if power % 2 != 0 && degree % 2 == 1 => sign(&pair[0]),
                _ => Some(Sign::Plus),
            },
            Expr::Sum(terms) => Sign::shared(terms.iter().map(|term| self.at_a_glance(term))),
            _ => None,
        })
    }

    fn at_a_glance(&self, expr: &Expr) -> Option<Sign> {
        self.by_parts(expr, &|part| self.at_a_glance(part))
    }

    /// Over a common denominator, with everything that can cancel cancelled.
    fn by_clearing(&self, expr: &Expr) -> Option<Sign> {
        let (formula, budget) = ([plain(expr)], Budget::new(WORK));
        let factors = Lifter::new(&formula, &self.names, &budget).signed_factors(&formula[0])?;
        let sign = |factor: &Expr| self.at_a_glance(factor).or_else(|| self.as_a_whole(factor));
        if factors.iter().any(|factor| *factor == 0.into()) {
            return Some(Sign::Zero);
        }
        factors.iter().try_fold(Sign::Plus, |all, factor| Some(all * sign(factor)?))
    }

    fn as_a_whole(&self, expr: &Expr) -> Option<Sign> {
        self.effort.budget.spend(1)?;
        let names = Vec::from_iter(expr.variables());
        if let [name] = &names[..]
            && let side = at_most_one_period(expr, name, self.side(name)?)
            && let Some(cuts) = cuts(slice::from_ref(expr), name, side)
        {
            let mut samples: Vec<_> = between(side, &cuts).into_iter().map(sample).collect();
            samples.retain(|x| is_defined(expr, &names, &[*x]));
            for x in &samples {
                self.effort.suspect(&names, [*x]);
            }
            return Sign::shared(samples.iter().map(|x| Sign::within(range(expr, &names, &[[*x; 2]]))));
        }
        let by_form = || Sign::shared(self.quadratic_form(expr)?.into_iter().map(Sign::of));
        by_form()
            .or_else(|| self.by_turns(expr))
            .or_else(|| self.by_boxes(expr))
            .or_else(|| self.by_extremes(expr, &names))
    }

    /// A smooth formula of one variable comes nearest to zero where it turns or ends, if far out it heads away.
    fn by_turns(&self, expr: &Expr) -> Option<Sign> {
        let names = Vec::from_iter(expr.variables());
        let ([name], true) = (&names[..], edges(expr).is_empty()) else { return None };
        let (side, slope) = (self.side(name)?, expr.derivative(name, Rules::Right).ok()?);
        let turns = cuts(slice::from_ref(&slope), name, side)?;
        let stretches = between(side, &turns);
        let ends = [(side[0], stretches[0], Sign::Minus), (side[1], stretches[turns.len()], Sign::Plus)];
        let at_end = |(end, stretch, outward): (Number, Side, Sign)| {
            if end.is_finite() {
                return Sign::of(expr.at(&names, &[end]));
            }
            Some(outward * Sign::of(slope.at(&names, &[sample(stretch)])).filter(|sign| *sign != Sign::Zero)?)
        };
        // With no turn and no end, the two ways out disagree.
        Sign::shared(turns.iter().map(|x| Sign::of(expr.at(&names, &[*x]))).chain(ends.map(at_end)))
    }

    /// A quadratic is vᵀMv for v = (x, 1). These are M's eigenvalues.
    pub fn quadratic_form(&self, expr: &Expr) -> Option<Vec<Number>> {
        Polynomial::of(expr, &self.names).filter(|polynomial| polynomial.degree() <= 2)?;
        let f = Function::new(expr.clone(), Vec::from_iter(expr.variables())).ok()?;
        let (n, origin) = (f.dimension(), vec![Number::ZERO; f.dimension()]);
        let (hessian, gradient) = (f.hessian_at(&origin).ok()?, f.gradient_at(&origin));
        let entry = |i: usize, j: usize| match (i.min(j) < n, i.max(j) < n) {
            (_, true) => hessian[(i, j)],
            (true, false) => gradient[i.min(j)],
            (false, false) => f.value_at(&origin) * Number::integer(2),
        };
        matrix::eigenvalues(&DMatrix::from_fn(n + 1, n + 1, entry))
    }

    /// Splits the box until intervals show one sign in every part.
    fn by_boxes(&self, expr: &Expr) -> Option<Sign> {
        let formulas: Vec<_> = [expr].into_iter().chain(&self.positive).cloned().collect();
        let mut ranges = Tape::new(&formulas, &self.names).evaluator();
        let used = |(name, side): (&Name, &Side)| {
            let is_used = formulas.iter().any(|formula| formula.uses(name));
            interval(if is_used { *side } else { [sample(*side); 2] })
        };
        let mut queue = VecDeque::from([self.names.iter().zip(&self.sides).map(used).collect::<Vec<_>>()]);
        let mut seen = Sign::Zero;
        for _ in 0..MOST_BOXES {
            let Some(cell) = queue.pop_front() else { return Some(seen) };
            let all: Vec<Interval> = ranges.all(&cell).collect();
            if all[0].is_empty() || all[1..].iter().any(|known| known.high <= 0.0) {
                continue;
            }
            let Some(own) = Sign::within(all[0]) else {
                queue.extend(split(&cell)?);
                continue;
            };
            if own != seen && own != Sign::Zero {
                self.effort.suspect(&self.names, cell.iter().map(|side| Number::rounded(centre(*side))));
            }
            seen = Sign::shared([Some(seen), Some(own)])?;
        }
        None
    }

    /// For a polynomial: on all of space, or else with each variable that has an end written as a square beyond it.
    fn by_extremes(&self, expr: &Expr, names: &[Name]) -> Option<Sign> {
        let squared = expr.substitute(&|name| {
            let ([low, high], square) = (self.side(name)?, Expr::from(name).pow(2.into()));
            low.is_finite()
                .then(|| Expr::from(low) + square.clone())
                .or(high.is_finite().then(|| Expr::from(high) - square))
        });
        let (everywhere, extremes) = extremes(expr, names)?;
        for at in extremes {
            self.effort.suspect(names, at);
        }
        everywhere.or_else(|| (squared != *expr).then(|| self::extremes(&squared, names)?.0)?)
    }
}

/// The sign of a polynomial p everywhere, if it has one, and the points that show it.
///
/// p/wᵏ dies away far out, where w is a positive quadratic and k is large enough. So it has each of its signs at a critical point.
fn extremes(expr: &Expr, names: &[Name]) -> Option<(Option<Sign>, Vec<Point>)> {
    let polynomial = Polynomial::of(expr, names).filter(|_| names.len() <= VARIABLE_LIMIT)?;
    let square_sign =
        |(powers, size): (&Vec<u32>, &Number)| Sign::of(*size).filter(|_| powers.iter().all(|power| power % 2 == 0));
    if let Some(sign) = Sign::shared(polynomial.terms.iter().map(square_sign)) {
        return Some((Some(sign), Vec::new()));
    }
    let power = Expr::from(polynomial.degree() as usize / 2 + 1);
    let squares = names.iter().zip(1_i32..).map(|(name, size)| Expr::from(size) * Expr::from(name).pow(2.into()));
    let weight = Expr::sum(squares) + 1.into();
    let equation = |name| {
        let [own, weights] = [expr, &weight].map(|formula| formula.derivative(name, Rules::Right).ok());
        Some(own? * weight.clone() - power.clone() * weights? * expr.clone())
    };
    let found =
        exact::solve(&names.iter().map(equation).collect::<Option<Vec<_>>>()?, names, None, &|_| true, 4 * WORK);
    let mut points: Vec<_> = found.points.into_iter().map(|(at, _)| at).chain(found.on_curve).collect();
    points.retain(|at| !expr.at(names, at).is_zero());
    let sign = Sign::shared(points.iter().map(|at| Sign::of(expr.at(names, at))));
    Some((sign.filter(|sign| found.complete && *sign != Sign::Zero), points))
}
