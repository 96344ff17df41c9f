//! Writes a formula as a polynomial in atoms: variables, roots, reciprocals, exponentials, sines and so on.

use std::collections::BTreeMap;

use dashu_ratio::RBig;
use num_traits::Zero;

use crate::maths::algebra::{Budget, Poly, Root, UNKNOWNS};
use crate::maths::{Builtin, Constant, Expr, Name, Number, Operator, Polynomial, Relation, Scalar};

/// sin(kx) or e^(kx) is written in terms of sin(x) or e^x up to this k.
const LARGEST_MULTIPLE: i64 = 24;
/// A constant is left inside an exponential beyond this, where it would come near overflowing alone.
const LARGEST_EXPONENT: f64 = 200.0;
/// A function of a formula with more symbols than this is left as it is.
const LARGEST_ARGUMENT: usize = 200;

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    Variable(usize),
    /// Fixed by its relation to earlier atoms: a root or a sign.
    Algebraic,
    Reciprocal(Poly),
    /// e^(ωx) of a variable x, with its ω.
    Exp(usize, Number),
    Ln(usize),
    /// cos(ωx) of a variable x, with its ω. The next atom is sin(ωx).
    Cos(usize, Number),
    Sin,
    /// A number that is not algebraic, or not known to be.
    Constant(Number),
    /// Anything else. It is treated as one more unknown, which can only add solutions.
    Opaque,
}

#[derive(Clone, Debug)]
pub struct Atom {
    pub expr: Expr,
    pub kind: Kind,
    pub is_non_zero: bool,
    /// A polynomial that is zero.
    pub relation: Option<Poly>,
    /// A polynomial that is not negative.
    pub condition: Option<Poly>,
}

/// Atoms by their slot in a polynomial. The variables come first.
pub struct Lifter<'a> {
    pub atoms: Vec<Atom>,
    variables: &'a [Name],
    /// For `Exp` or `Cos`, and a variable: the ω of which all that variable's coefficients there are multiples.
    units: BTreeMap<(Builtin, usize), Number>,
    pub budget: &'a Budget,
}

/// The same formula with fewer kinds of function in it.
pub fn plain(expr: &Expr) -> Expr {
    expr.rewrite(&|part| {
        let Expr::Call(function, u) = &part else { return by_signs(&part).unwrap_or(part) };
        let of = |function| (**u).clone().call(function);
        let (one, exp) = (Expr::from(1), of(Builtin::Exp));
        match function {
            Builtin::Sqrt => (**u).clone().pow(Number::fraction(1, 2).into()),
            // The rest repeat their argument, so a deep nest of them would double in size at each level.
            _ if u.size() > LARGEST_ARGUMENT => part,
            Builtin::Abs => of(Builtin::Sign) * (**u).clone(),
            Builtin::Tan => of(Builtin::Sin) / of(Builtin::Cos),
            Builtin::Sec => one / of(Builtin::Cos),
            Builtin::Sinh => (exp.clone() - one / exp) / 2.into(),
            Builtin::Cosh => (exp.clone() + one / exp) / 2.into(),
            Builtin::Tanh => one.clone() - Expr::from(2) / (exp.pow(2.into()) + one),
            Builtin::Sigmoid => one.clone() - one.clone() / (exp + one),
            _ => part,
        }
    })
}

/// A choice between two pieces as their sum, each weighted by a sign. It is wrong only at the join.
fn by_signs(part: &Expr) -> Option<Expr> {
    if !matches!(part, Expr::Apply(..)) || part.is_larger_than(LARGEST_ARGUMENT) {
        return None;
    }
    let choice = part.as_choice().unwrap_or_else(|| part.clone());
    let (Expr::Apply(Operator::If, _), [condition, value, otherwise]) = (&choice, choice.children()) else {
        return None;
    };
    // The limits of one piece's domain would be taken to hold for the other too.
    let has_limits = |own: &Expr| match own {
        Expr::Quotient(pair) => !pair[1].is_constant(),
        Expr::Power(pair) => pair[1].constant().and_then(Number::whole).is_none_or(|power| power < 0),
        Expr::Call(function, _) => !matches!(function, Builtin::Exp | Builtin::Sin | Builtin::Cos | Builtin::Sign),
        _ => false,
    };
    if value.any(&has_limits) || otherwise.any(&has_limits) {
        return None;
    }
    let holds = |(left, relation, right): (&Expr, Relation, &Expr)| {
        let [below, above] = [-1.0, 1.0].map(|side| Expr::from(i32::from(relation.holds(side))));
        let sign = (left.clone() - right.clone()).simplified().call(Builtin::Sign);
        (above.clone() + below.clone() + (above - below) * sign) / 2.into()
    };
    let share = Expr::product(condition.comparisons().into_iter().map(holds));
    Some(otherwise.clone() + share * (value.clone() - otherwise.clone()))
}

/// A polynomial argument, taken apart.
struct Argument {
    constant: Number,
    /// Each variable that has a term to itself, with its coefficient.
    slopes: Vec<(usize, Number)>,
    higher_terms: Vec<Expr>,
}

impl Argument {
    fn of(expr: &Expr, variables: &[Name]) -> Option<Self> {
        let is_long_to_expand =
            |part: &Expr| matches!(part, Expr::Power(pair) if pair[0].size() > 1 && pair[1] != 2.into());
        if expr.size() > LARGEST_ARGUMENT || expr.any(&is_long_to_expand) {
            return None;
        }
        let mut parts = Self { constant: Number::ZERO, slopes: Vec::new(), higher_terms: Vec::new() };
        for (powers, coefficient) in Polynomial::of(expr, variables)?.terms {
            match powers.iter().sum() {
                0 => parts.constant = coefficient,
                1_u32 => parts.slopes.push((powers.iter().position(|power| *power == 1)?, coefficient)),
                _ => parts.higher_terms.push(term(coefficient, variables.iter().map(Expr::from), &powers)),
            }
        }
        Some(parts)
    }
}

fn term(coefficient: Number, bases: impl Iterator<Item = Expr>, powers: &[u32]) -> Expr {
    let factors =
        bases.zip(powers).filter(|(_, power)| **power > 0).map(|(base, power)| base.pow((*power as i32).into()));
    Expr::product(Some(coefficient).filter(|c| *c != Number::ONE).map(Expr::from).into_iter().chain(factors))
}

impl<'a> Lifter<'a> {
    /// Ready to lift `formulas`, which are [`plain`].
    pub fn new(formulas: &[Expr], variables: &'a [Name], budget: &'a Budget) -> Self {
        let mut units = BTreeMap::new();
        let mut note_units = |part: &Expr| {
            let Expr::Call(function @ (Builtin::Exp | Builtin::Sin | Builtin::Cos), inner) = part else { return };
            let family = if *function == Builtin::Exp { Builtin::Exp } else { Builtin::Cos };
            let parts =
                Argument::of(inner, variables).filter(|parts| family == Builtin::Exp || parts.higher_terms.is_empty());
            for (variable, slope) in parts.into_iter().flat_map(|parts| parts.slopes) {
                let unit: &mut Number = units.entry((family, variable)).or_insert(slope.abs());
                if let Some(ratio) = (slope / *unit).tidy().exact().filter(|ratio| *ratio.denom() <= LARGEST_MULTIPLE) {
                    *unit = *unit / Number::integer(*ratio.denom() as i32);
                }
            }
        };
        for formula in formulas {
            formula.visit(&mut note_units);
        }
        let atoms = variables.iter().enumerate().map(|(i, name)| Atom::new(name.into(), Kind::Variable(i)));
        Self { atoms: atoms.collect(), variables, units, budget }
    }

    /// Half of the variable's period in the sines and cosines seen.
    pub fn half_period(&self, variable: usize) -> Number {
        Constant::Pi.number() / self.units.get(&(Builtin::Cos, variable)).copied().unwrap_or(Number::ONE)
    }

    fn slot(&mut self, expr: Expr, kind: Kind) -> Option<usize> {
        let atom = Atom::new(expr, kind);
        self.atoms
            .iter()
            .position(|old| old.expr == atom.expr && old.kind == atom.kind)
            .or_else(|| {
                self.atoms.push(atom);
                Some(self.atoms.len() - 1)
            })
            .filter(|slot| *slot < UNKNOWNS)
    }

    pub fn lift(&mut self, expr: &Expr) -> Option<Poly> {
        let budget = self.budget;
        budget.spend(200)?;
        match expr {
            Expr::Number(number) => self.constant(*number),
            Expr::Constant(constant) => self.constant(constant.number()),
            Expr::Variable(name) => self.variables.iter().position(|own| own == name).map(Poly::unknown),
            Expr::Negative(inner) => Some(self.lift(inner)?.scaled(&RBig::NEG_ONE)),
            Expr::Sum(terms) => {
                let parts: Vec<_> = terms.iter().map(|term| self.lift(term)).collect::<Option<_>>()?;
                Some(Poly::from_terms(parts.into_iter().flat_map(|part| part.terms)))
            }
            Expr::Product(factors) => {
                factors.iter().try_fold(Poly::number(1), |all, factor| all.product(&self.lift(factor)?, budget))
            }
            Expr::Quotient(pair) => self.lift(&pair[0])?.product(&self.inverse(&pair[1])?, budget),
            Expr::Power(pair) if let Some((power, degree)) = pair[1].constant().and_then(Number::power_and_root) => {
                let root = if degree == 1 { self.lift(&pair[0])? } else { self.root(&pair[0], degree)? };
                self.whole_power(&root, power.into())
            }
            _ if let Some(value) = expr.constant() => self.constant(value.tidy()),
            Expr::Apply(..) => None,
            Expr::Call(Builtin::Exp, inner) => self.exponential(inner),
            Expr::Call(Builtin::Cos, inner) => self.turn(inner).map(|[cos, _]| cos),
            Expr::Call(Builtin::Sin, inner) => self.turn(inner).map(|[_, sin]| sin),
            Expr::Call(Builtin::Sign, inner) => {
                let (inner, slot) = (self.lift(inner)?, self.slot(expr.clone(), Kind::Algebraic)?);
                let sign = Poly::unknown(slot);
                self.atoms[slot].relation = Some(sign.power(2, budget)?.minus(Poly::number(1)));
                self.atoms[slot].condition = Some(sign.product(&inner, budget)?);
                Some(sign)
            }
            Expr::Call(Builtin::Ln, inner)
                if let Some(i) = self.atoms[..self.variables.len()].iter().position(|x| x.expr == **inner) =>
            {
                self.atoms[i].is_non_zero = true;
                self.slot(expr.clone(), Kind::Ln(i)).map(Poly::unknown)
            }
            Expr::Power(pair) => {
                let slot = self.slot(expr.clone(), Kind::Opaque)?;
                // x^y is zero only where x is, which is the edge of its domain.
                self.atoms[slot].is_non_zero = !pair[1].is_constant();
                Some(Poly::unknown(slot))
            }
            Expr::Call(..) => self.slot(expr.clone(), Kind::Opaque).map(Poly::unknown),
        }
    }

    fn constant(&mut self, number: Number) -> Option<Poly> {
        match number.exact() {
            Some(ratio) => Some(Poly::number(RBig::from(*ratio.numer()) / RBig::from(*ratio.denom()))),
            None => self.slot(number.into(), Kind::Constant(number)).map(Poly::unknown),
        }
    }

    fn root(&mut self, base: &Expr, degree: u32) -> Option<Poly> {
        let lifted = self.lift(base)?;
        let slot = self.slot(base.clone().pow(Number::fraction(1, degree.into()).into()), Kind::Algebraic)?;
        let root = Poly::unknown(slot);
        self.atoms[slot].is_non_zero |= lifted.degree() == 0 && !lifted.is_zero();
        self.atoms[slot].relation = Some(root.power(degree, self.budget)?.minus(lifted));
        self.atoms[slot].condition = degree.is_multiple_of(2).then(|| root.clone());
        Some(root)
    }

    /// One over a formula, taken factor by factor so that the same denominator is always the same atom.
    pub fn inverse(&mut self, expr: &Expr) -> Option<Poly> {
        match expr {
            Expr::Product(factors) => {
                let budget = self.budget;
                factors.iter().try_fold(Poly::number(1), |all, factor| all.product(&self.inverse(factor)?, budget))
            }
            Expr::Power(pair) if let Some(exponent) = pair[1].constant().filter(|k| k.power_and_root().is_some()) => {
                self.lift(&pair[0].clone().pow((-exponent).into()))
            }
            _ => self.lift(expr).and_then(|lifted| self.whole_power(&lifted, -1)),
        }
    }

    fn whole_power(&mut self, base: &Poly, exponent: i64) -> Option<Poly> {
        let size = u32::try_from(exponent.unsigned_abs()).ok()?;
        if exponent >= 0 {
            return base.power(size, self.budget);
        }
        let lead = RBig::ONE / base.terms.values().next_back()?;
        if base.degree() == 0 {
            return Poly::number(lead).power(size, self.budget);
        }
        let monic = base.clone().scaled(&lead);
        if monic.terms.len() == 1 {
            self.atoms.iter_mut().enumerate().for_each(|(slot, atom)| atom.is_non_zero |= monic.uses(slot));
        }
        let slot = self.slot(Expr::from(1) / self.expr(&monic), Kind::Reciprocal(monic.clone()))?;
        self.atoms[slot].relation = Some(monic.product(&Poly::unknown(slot), self.budget)?.minus(Poly::number(1)));
        Poly::unknown(slot).scaled(&lead).power(size, self.budget)
    }

    /// For each variable with a slope: the variable, its unit, and how many of those the slope is.
    fn multiples(&self, family: Builtin, argument: &Argument) -> Option<Vec<(usize, Number, i64)>> {
        let multiples = argument.slopes.iter().map(|&(variable, slope)| {
            let unit = *self.units.get(&(family, variable))?;
            Some((variable, unit, (slope / unit).tidy().whole().filter(|k| k.abs() <= LARGEST_MULTIPLE)?))
        });
        multiples.collect()
    }

    /// As a product, so that bell curves with different centres show their common factor.
    fn exponential(&mut self, exponent: &Expr) -> Option<Poly> {
        let parts = Argument::of(exponent, self.variables)
            .filter(|parts| parts.constant.value().abs() < LARGEST_EXPONENT && parts.higher_terms.len() <= 10);
        let Some((multiples, Argument { constant, higher_terms, .. })) =
            parts.and_then(|parts| Some((self.multiples(Builtin::Exp, &parts)?, parts)))
        else {
            return self.slot(exponent.simplified().call(Builtin::Exp), Kind::Opaque).map(Poly::unknown);
        };
        let mut product = Poly::number(1);
        if !constant.is_zero() {
            let scale = Kind::Constant(constant.apply(Builtin::Exp));
            product = Poly::unknown(self.slot(Expr::from(constant).call(Builtin::Exp), scale)?);
        }
        if !higher_terms.is_empty() {
            let rest = self.slot(Expr::sum(higher_terms).call(Builtin::Exp), Kind::Opaque)?;
            product = product.product(&Poly::unknown(rest), self.budget)?;
        }
        for (variable, unit, multiple) in multiples {
            let expr = (Expr::from(unit) * self.atoms[variable].expr.clone()).call(Builtin::Exp);
            let base = Poly::unknown(self.slot(expr, Kind::Exp(variable, unit))?);
            product = product.product(&self.whole_power(&base, multiple)?, self.budget)?;
        }
        Some(product)
    }

    /// The cosine and sine of an angle, by the addition formulas.
    fn turn(&mut self, angle: &Expr) -> Option<[Poly; 2]> {
        let parts = Argument::of(angle, self.variables).filter(|parts| parts.higher_terms.is_empty());
        let Some((multiples, phase)) =
            parts.and_then(|parts| Some((self.multiples(Builtin::Cos, &parts)?, parts.constant)))
        else {
            return self.circle(angle, [Kind::Opaque, Kind::Opaque]);
        };
        let mut of_phase = |function| self.lift(&Expr::from(phase).call(function));
        let (mut cos, mut sin) = (of_phase(Builtin::Cos)?, of_phase(Builtin::Sin)?);
        for (variable, unit, multiple) in multiples {
            let angle = Expr::from(unit) * self.atoms[variable].expr.clone();
            let [c, s] = self.circle(&angle, [Kind::Cos(variable, unit), Kind::Sin])?;
            let s = s.scaled(&multiple.signum().into());
            let times = |a: &Poly, b| a.product(b, self.budget);
            for _ in 0..multiple.abs() {
                (cos, sin) = (times(&cos, &c)?.minus(times(&sin, &s)?), times(&sin, &c)?.plus(times(&cos, &s)?));
            }
        }
        Some([cos, sin])
    }

    fn circle(&mut self, angle: &Expr, [cos, sin]: [Kind; 2]) -> Option<[Poly; 2]> {
        let slots =
            [self.slot(angle.clone().call(Builtin::Cos), cos)?, self.slot(angle.clone().call(Builtin::Sin), sin)?];
        let [cos, sin] = slots.map(Poly::unknown);
        let relation = cos.power(2, self.budget)?.plus(sin.power(2, self.budget)?).minus(Poly::number(1));
        for slot in slots {
            self.atoms[slot].relation = Some(relation.clone());
        }
        Some([cos, sin])
    }

    /// Back to a formula.
    pub fn expr(&self, polynomial: &Poly) -> Expr {
        Expr::sum(polynomial.terms.iter().map(|(powers, coefficient)| {
            term(Root::exactly(coefficient.clone()).number(), self.atoms.iter().map(|atom| atom.expr.clone()), powers)
        }))
    }
}

impl Atom {
    fn new(expr: Expr, kind: Kind) -> Self {
        let is_exponential = matches!(expr, Expr::Call(Builtin::Exp, _));
        let is_non_zero = is_exponential || matches!(kind, Kind::Constant(value) if !value.is_zero());
        Self { expr, kind, is_non_zero, relation: None, condition: None }
    }
}
