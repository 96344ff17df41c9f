//! What a method needs to know of the thing it minimises.

use nalgebra::{DMatrix, DVector};

use super::Slot;
use crate::maths::{Evaluator, Function, Name, Number, Polynomial, Real};

/// A gradient, with the vectors that were written down on the way to it.
pub type Worked<S> = (DVector<S>, Vec<DVector<S>>);

pub trait Objective<S: Real> {
    fn value(&mut self, x: &DVector<S>) -> S;
    fn gradient(&mut self, x: &DVector<S>) -> DVector<S>;
    fn hessian(&mut self, x: &DVector<S>) -> Option<DMatrix<S>>;
    /// gᵀHg, if the objective is quadratic.
    fn bend(&mut self, g: &DVector<S>) -> Option<S>;
    /// The coefficients of f(x − αg) in α, constant first, if the objective is a polynomial.
    fn line(&mut self, _x: &DVector<S>, _g: &DVector<S>) -> Option<Vec<f64>> {
        None
    }

    /// f(x − αg). A search asks this many times of one line.
    fn value_along(&mut self, (x, g): (&DVector<S>, &DVector<S>), rate: S) -> S {
        self.value(&(x - g * rate))
    }

    /// Whether f is defined at x − αg, and still falling along −g.
    fn falls(&mut self, (x, g): (&DVector<S>, &DVector<S>), rate: S) -> bool {
        let here = x - g * rate;
        self.gradient(&here).dot(g).value() > 0.0 && self.value(&here).value().is_finite()
    }

    /// The gradient as it is worked by hand, if there is more to that than one line.
    fn worked_gradient(&mut self, _x: &DVector<S>, _amend: &mut impl FnMut(Slot, &mut [S])) -> Option<Worked<S>> {
        None
    }

    /// Whether each step sees only a part of the objective.
    fn is_batched(&self) -> bool {
        false
    }

    /// Becomes the part that this step sees, or with no step, the whole again.
    fn narrow(&mut self, _step: Option<usize>) {}
}

pub struct FormulaObjective<S> {
    f: Function,
    value: Evaluator<S>,
    gradient: Evaluator<S>,
    hessian: Option<Evaluator<S>>,
}

impl<S: Real> FormulaObjective<S> {
    pub fn new(f: &Function) -> Self {
        Self { f: f.clone(), value: f.tape().evaluator(), gradient: f.gradient_tape().evaluator(), hessian: None }
    }
}

impl<S: Real> Objective<S> for FormulaObjective<S> {
    fn value(&mut self, x: &DVector<S>) -> S {
        self.value.first(x.as_slice())
    }

    fn gradient(&mut self, x: &DVector<S>) -> DVector<S> {
        DVector::from_iterator(x.len(), self.gradient.all(x.as_slice()))
    }

    fn hessian(&mut self, x: &DVector<S>) -> Option<DMatrix<S>> {
        if self.hessian.is_none() {
            self.hessian = Some(self.f.hessian_tape().ok()?.evaluator());
        }
        Some(DMatrix::from_iterator(x.len(), x.len(), self.hessian.as_mut()?.all(x.as_slice())))
    }

    fn bend(&mut self, g: &DVector<S>) -> Option<S> {
        self.f.is_quadratic().then_some(())?;
        Some(g.dot(&(self.hessian(g)? * g)))
    }

    fn line(&mut self, x: &DVector<S>, g: &DVector<S>) -> Option<Vec<f64>> {
        self.f.polynomial()?;
        let coordinate = |name: &Name| {
            let i = self.f.variables().iter().position(|own| own == name)?;
            Some(Polynomial::from_terms([(vec![0], x[i].number()), (vec![1], -g[i].number())]))
        };
        let along = Polynomial::<Number>::composed(self.f.expr(), 1, &coordinate)?;
        Some((0..=along.degree()).map(|power| along.terms.get(&vec![power]).map_or(0.0, |c| c.value())).collect())
    }
}
