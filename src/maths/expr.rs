//! The expression tree. It keeps a formula as it was written; `simplify` is what rearranges one.

use std::collections::BTreeSet;
use std::ops::{Add, Div, Mul, Neg, Sub};
use std::sync::Arc;
use std::{f64, slice};

use super::{Builtin, Name, Number, Operator, Tape};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Constant {
    Pi,
    E,
}

impl Constant {
    pub fn number(self) -> Number {
        Number::rounded(match self {
            Self::Pi => f64::consts::PI,
            Self::E => f64::consts::E,
        })
    }
}

/// Variants are in the order a product lists its factors: 2πx(x + 1) sin(x).
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Expr {
    Number(Number),
    Constant(Constant),
    Variable(Name),
    Negative(Arc<Expr>),
    Sum(Arc<[Expr]>),
    Product(Arc<[Expr]>),
    /// Top, then bottom.
    Quotient(Arc<[Expr; 2]>),
    /// Base, then exponent.
    Power(Arc<[Expr; 2]>),
    Call(Builtin, Arc<Expr>),
    /// It has at least one operand.
    Apply(Operator, Arc<[Expr]>),
}

impl Expr {
    pub fn sum(terms: impl IntoIterator<Item = Self>) -> Self {
        Self::joined(terms.into_iter().collect(), Self::Sum, 0)
    }

    pub fn product(factors: impl IntoIterator<Item = Self>) -> Self {
        Self::joined(factors.into_iter().collect(), Self::Product, 1)
    }

    fn joined(parts: Arc<[Self]>, join: fn(Arc<[Self]>) -> Self, if_empty: i32) -> Self {
        match &*parts {
            [] => if_empty.into(),
            [only] => only.clone(),
            _ => join(parts),
        }
    }

    pub fn pow(self, exponent: Self) -> Self {
        match self {
            Self::Constant(Constant::E) => exponent.call(Builtin::Exp),
            base => Self::Power(Arc::new([base, exponent])),
        }
    }

    pub fn call(self, function: Builtin) -> Self {
        Self::Call(function, Arc::new(self))
    }

    pub fn children(&self) -> &[Self] {
        match self {
            Self::Number(_) | Self::Constant(_) | Self::Variable(_) => &[],
            Self::Negative(inner) | Self::Call(_, inner) => slice::from_ref(inner),
            Self::Sum(parts) | Self::Product(parts) | Self::Apply(_, parts) => parts,
            Self::Quotient(pair) | Self::Power(pair) => pair.as_slice(),
        }
    }

    /// Whether `test` holds for this formula or any part of it.
    pub fn any(&self, test: &impl Fn(&Self) -> bool) -> bool {
        test(self) || self.children().iter().any(|child| child.any(test))
    }

    pub fn visit(&self, visitor: &mut impl FnMut(&Self)) {
        visitor(self);
        self.children().iter().for_each(|child| child.visit(visitor));
    }

    pub fn size(&self) -> usize {
        1 + self.children().iter().map(Self::size).sum::<usize>()
    }

    /// Whether its size is over `limit`. It looks no further than that.
    pub fn is_larger_than(&self, limit: usize) -> bool {
        let seen = std::cell::Cell::new(0);
        self.any(&|_| seen.replace(seen.get() + 1) >= limit)
    }

    pub fn uses(&self, name: &Name) -> bool {
        self.any(&|part| matches!(part, Self::Variable(own) if own == name))
    }

    pub fn is_constant(&self) -> bool {
        !self.any(&|part| matches!(part, Self::Variable(_)))
    }

    /// The names used, in natural order.
    pub fn variables(&self) -> BTreeSet<Name> {
        let mut names = BTreeSet::new();
        self.visit(&mut |part| {
            if let Self::Variable(name) = part {
                names.insert(name.clone());
            }
        });
        names
    }

    /// The same operation on as many other operands.
    pub fn with_children(&self, children: impl IntoIterator<Item = Self>) -> Self {
        let mut children = children.into_iter();
        let mut next = || children.next().unwrap_or_else(|| 0.into());
        match self {
            Self::Number(_) | Self::Constant(_) | Self::Variable(_) => self.clone(),
            Self::Negative(_) => -next(),
            Self::Call(function, _) => next().call(*function),
            Self::Quotient(_) => next() / next(),
            Self::Power(_) => next().pow(next()),
            Self::Sum(_) => Self::sum(children),
            Self::Product(_) => Self::product(children),
            Self::Apply(operator, _) => Self::Apply(*operator, children.collect()),
        }
    }

    /// Rebuilds the tree from the leaves up, passing each part through `change`.
    pub fn rewrite(&self, change: &impl Fn(Self) -> Self) -> Self {
        change(self.with_children(self.children().iter().map(|part| part.rewrite(change))))
    }

    /// Replaces the outermost parts that have a replacement, and does not look inside those.
    pub fn replace(&self, replacement: &impl Fn(&Self) -> Option<Self>) -> Self {
        replacement(self)
            .unwrap_or_else(|| self.with_children(self.children().iter().map(|part| part.replace(replacement))))
    }

    pub fn substitute(&self, replacement: &impl Fn(&Name) -> Option<Self>) -> Self {
        self.rewrite(&|part| match &part {
            Self::Variable(name) => replacement(name).unwrap_or(part),
            _ => part,
        })
    }

    /// The formula with numbers in place of names, and nothing worked out: 2·3 − 4.
    pub fn with_numbers(&self, names: &[Name], numbers: &[Number]) -> Self {
        self.substitute(&|name| Some(Self::closed(*numbers.get(names.iter().position(|own| own == name)?)?)))
    }

    /// The value at one point. A name that is not listed makes it undefined.
    pub fn at(&self, names: &[Name], numbers: &[Number]) -> Number {
        Tape::new(slice::from_ref(self), names).evaluator().first(numbers)
    }

    /// Whether some part of it overflows or divides by zero, whatever its variables are.
    pub fn has_undefined_part(&self) -> bool {
        self.any(&|part| match part {
            Self::Quotient(pair) if pair[1].constant().is_some_and(|bottom| bottom.value() == 0.0) => true,
            _ => part.constant().is_some_and(|number| !number.is_finite()),
        })
    }

    /// The value, if the formula has no variables.
    pub fn constant(&self) -> Option<Number> {
        match self {
            Self::Number(number) => Some(*number),
            _ => self.is_constant().then(|| self.at(&[], &[])),
        }
    }
}

impl From<Number> for Expr {
    fn from(number: Number) -> Self {
        Self::Number(number)
    }
}

impl From<i32> for Expr {
    fn from(n: i32) -> Self {
        Self::Number(Number::integer(n))
    }
}

impl From<&Name> for Expr {
    fn from(name: &Name) -> Self {
        Self::Variable(name.clone())
    }
}

/// Long sums and products stay flat, so that depth measures only real nesting.
impl Add for Expr {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        match self {
            Self::Sum(terms) => Self::sum(terms.iter().cloned().chain([other])),
            first => Self::sum([first, other]),
        }
    }
}

impl Mul for Expr {
    type Output = Self;
    fn mul(self, other: Self) -> Self {
        match self {
            Self::Product(factors) => Self::product(factors.iter().cloned().chain([other])),
            first => Self::product([first, other]),
        }
    }
}

impl Sub for Expr {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl Div for Expr {
    type Output = Self;
    fn div(self, other: Self) -> Self {
        Self::Quotient(Arc::new([self, other]))
    }
}

impl Neg for Expr {
    type Output = Self;
    fn neg(self) -> Self {
        Self::Negative(Arc::new(self))
    }
}
