//! What a method needs to know of the thing it minimises.

use nalgebra::{DMatrix, DVector};

use crate::maths::{Evaluator, Function, Name, Number, Polynomial, Real};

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
