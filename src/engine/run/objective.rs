//! What a method needs to know of the thing it minimises.

use nalgebra::{DMatrix, DVector};

use crate::maths::{Evaluator, Function, Name, Number, Polynomial, Real, Sides, nearest_zero};

/// A gradient, with the vectors that were written down on the way to it.
pub type Worked<S> = (DVector<S>, Vec<DVector<S>>);

pub trait Objective<S: Real> {
    fn value(&mut self, x: &DVector<S>) -> S;

    fn gradient(&mut self, x: &DVector<S>) -> DVector<S>;

    fn hessian(&mut self, x: &DVector<S>) -> Option<DMatrix<S>>;

    /// H⁻¹v, if there is a more accurate way to it than from H itself.
    fn solve_hessian(&mut self, _x: &DVector<S>, _v: &DVector<S>) -> Option<DVector<S>> {
        None
    }

    /// vᵀHv, if the objective is quadratic.
    fn curvature_along(&mut self, v: &DVector<S>) -> Option<S>;

    /// The coefficients of f(x − αv) in α, constant first, if the objective is a polynomial.
    fn line(&mut self, _x: &DVector<S>, _v: &DVector<S>) -> Option<Vec<f64>> {
        None
    }

    /// A search is about to shrink α from `first` until f falls by α·`share`. This may save work, but changes no result.
    fn prepare_search(&mut self, _line: (&DVector<S>, &DVector<S>), _first: S, _shrink: S, _share: S) {}

    /// f(x − αv). A search asks this many times of one line.
    fn value_along(&mut self, (x, v): (&DVector<S>, &DVector<S>), rate: S) -> S {
        self.value(&(x - v * rate))
    }

    /// How fast f(x − αv) falls as α grows. It is undefined where f is.
    fn fall_along(&mut self, (x, v): (&DVector<S>, &DVector<S>), rate: S) -> f64 {
        let here = x - v * rate;
        if self.value(&here).value().is_finite() { self.gradient(&here).dot(v).value() } else { f64::NAN }
    }

    /// The gradient as it is worked by hand, if there is more to that than one line. `amend` is told each step's name.
    fn worked_gradient(
        &mut self,
        _x: &DVector<S>,
        _amend: &mut dyn FnMut(&'static str, &mut [S]),
    ) -> Option<Worked<S>> {
        None
    }

    /// Whether it is a loss over data. Its steps are slow and find ‖∇f‖ anyway, so each is reported.
    fn is_over_data(&self) -> bool {
        false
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
    /// The gradient around its corners, if it has any.
    sides: Option<Sides<S>>,
    /// The point that a search is trying. Allocating one for each trial would take longer than f does.
    trial: Vec<S>,
}

impl<S: Real> FormulaObjective<S> {
    pub fn new(f: &Function) -> Self {
        Self {
            f: f.clone(),
            value: f.tape().evaluator(),
            gradient: f.gradient_tape().evaluator(),
            hessian: None,
            sides: f.gradient_sides(),
            trial: Vec::new(),
        }
    }

    /// Taking at a corner whatever the gradient's formula gives.
    pub fn by_formula_alone(self) -> Self {
        Self { sides: None, ..self }
    }
}

impl<S: Real> Objective<S> for FormulaObjective<S> {
    fn value(&mut self, x: &DVector<S>) -> S {
        self.value.first(x.as_slice())
    }

    fn gradient(&mut self, x: &DVector<S>) -> DVector<S> {
        if let Some(slopes) = self.sides.as_mut().and_then(|sides| sides.slopes(x.as_slice())) {
            return nearest_zero(&slopes).map(S::of);
        }
        DVector::from_iterator(x.len(), self.gradient.all(x.as_slice()))
    }

    fn hessian(&mut self, x: &DVector<S>) -> Option<DMatrix<S>> {
        if self.hessian.is_none() {
            self.hessian = Some(self.f.hessian_tape().ok()?.evaluator());
        }
        Some(DMatrix::from_iterator(x.len(), x.len(), self.hessian.as_mut()?.all(x.as_slice())))
    }

    fn value_along(&mut self, (x, v): (&DVector<S>, &DVector<S>), rate: S) -> S {
        self.trial.clear();
        self.trial.extend(x.as_slice().iter().zip(v.as_slice()).map(|(x, v)| *x - *v * rate));
        self.value.first(&self.trial)
    }

    fn fall_along(&mut self, (x, v): (&DVector<S>, &DVector<S>), rate: S) -> f64 {
        if !self.value_along((x, v), rate).value().is_finite() {
            return f64::NAN;
        }
        if self.sides.is_some() {
            return self.gradient(&(x - v * rate)).dot(v).value();
        }
        self.gradient.all(&self.trial).zip(v.as_slice()).fold(S::zero(), |sum, (slope, v)| sum + slope * *v).value()
    }

    fn curvature_along(&mut self, g: &DVector<S>) -> Option<S> {
        if !self.f.is_quadratic() {
            return None;
        }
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
