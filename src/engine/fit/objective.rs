//! The loss as the methods see it. It remembers its passes, so that a step costs one, or two if its rate was not foreseen.

use std::iter::successors;
use std::ops::Range;

use nalgebra::{DMatrix, DVector};
use num_traits::Zero;

use super::conventions::NO_FACTOR_TWO;
use super::table::Rows;
use super::{Batches, DataTable, Element, Fit, Loss};
use crate::engine::Slip;
use crate::engine::VARIABLE_LIMIT;
use crate::engine::run::{Objective, Subject, Worked};
use crate::maths::{Number, Real, Scalar};

pub(super) struct FitObjective<'a, E: Element> {
    sum: Sum<'a, E>,
    is_worked: bool,
    known: Known<E::Wide>,
    direction: Option<Direction<E::Wide>>,
    /// The rate that the last search ended on.
    last_rate: Option<E::Wide>,
}

/// With more rows than this, Newton's step is found from the Hessian, which is quicker.
const MOST_ORTHOGONALISED: usize = 2000;

/// About this many rows foretell a search's rate, if there are at least eight times as many in all.
const SAMPLE: usize = 512;
/// A step that lowers f by less than this share of it moves the predictions too little to give Xg accurately.
const LEAST_FORESEEN: f64 = 1e-6;

/// A direction g, and Xg.
type Direction<S> = (DVector<S>, Vec<S>);

/// The sum over the rows that are in use, with their share of the ridge term.
struct Sum<'a, E: Element> {
    table: &'a DataTable<E>,
    loss: Loss,
    /// What Xᵀr is multiplied by, besides the loss's weight.
    factor: E::Wide,
    whole_ridge: Number,
    batches: Option<Batches>,
    /// A pass through the data, and its order.
    order: Option<(usize, Vec<usize>)>,
    /// The places in that order that are in use.
    batch: Option<Range<usize>>,
}

/// The points that have had their pass.
struct Known<S: Real> {
    here: Option<Point<S>>,
    /// Where a search made its pass. If that is accepted, the step needs no other pass.
    tried: Option<Point<S>>,
}

impl<S: Real> Known<S> {
    const NOTHING: Self = Self { here: None, tried: None };
}

/// All that one pass finds.
struct Point<S: Real> {
    at: DVector<S>,
    predictions: Vec<S>,
    value: S,
    gradient: DVector<S>,
}

impl<S: Real, E: Element<Wide = S>> Sum<'_, E> {
    fn rows(&self) -> Rows<'_, E> {
        let chosen = self.order.as_ref().zip(self.batch.clone()).map(|((_, order), batch)| &order[batch]);
        Rows { table: self.table, chosen }
    }

    fn ridge(&self) -> S {
        S::of(self.loss.ridge(self.whole_ridge, self.rows().len(), self.table.len()))
    }

    fn weight(&self) -> S {
        S::of(self.loss.weight(self.rows().len()))
    }

    fn curvature(&self, z: S, y: S) -> S {
        self.weight() * self.loss.curvature(z, y)
    }

    fn value(&self, w: &DVector<S>, prediction: impl Fn(usize) -> S + Sync) -> S {
        let (rows, loss) = (self.rows(), self.loss);
        let misfit = self.weight() * rows.total(|i| loss.cost(prediction(i), rows.label(i)));
        if self.whole_ridge.is_zero() { misfit } else { misfit + self.ridge() * w.dot(w) / S::of(Number::integer(2)) }
    }

    /// The gradient, from Xᵀr.
    fn gradient(&self, w: &DVector<S>, sums: DVector<S>) -> DVector<S> {
        sums * (self.factor * self.weight()) + w * self.ridge()
    }

    fn pass(&self, at: DVector<S>) -> Point<S> {
        let (rows, loss) = (self.rows(), self.loss);
        let (predictions, sums) = rows.sweep(&at, |i, z| loss.residual(z, rows.label(i)));
        let (value, gradient) = (self.value(&at, |i| predictions[i]), self.gradient(&at, sums));
        Point { at, predictions, value, gradient }
    }

    fn point<'p>(&self, known: &'p mut Known<S>, w: &DVector<S>) -> &'p Point<S> {
        known.here.take_if(|point| point.at != *w);
        let tried = &mut known.tried;
        known
            .here
            .get_or_insert_with(|| tried.take().filter(|point| point.at == *w).unwrap_or_else(|| self.pass(w.clone())))
    }

    fn products<'p>(&self, kept: &'p mut Option<Direction<S>>, g: &DVector<S>) -> &'p [S] {
        kept.take_if(|(direction, _)| direction != g);
        &kept.get_or_insert_with(|| (g.clone(), self.rows().times(g))).1
    }
}

impl<'a, E: Element> FitObjective<'a, E> {
    pub fn new(fit: &Fit, table: &'a DataTable<E>, slip: Option<Slip>) -> Self {
        let factor = Scalar::of(if slip == Some(NO_FACTOR_TWO) { Number::ONE } else { fit.loss.factor() });
        let (loss, whole_ridge, batches) = (fit.loss, fit.ridge, fit.batches.clone());
        let sum = Sum { table, loss, factor, whole_ridge, batches, order: None, batch: None };
        Self { sum, is_worked: fit.is_hand_sized(), known: Known::NOTHING, direction: None, last_rate: None }
    }

    pub fn unbatched(mut self) -> Self {
        self.sum.batches = None;
        self
    }
}

impl<S: Real, E: Element<Wide = S>> Objective<S> for FitObjective<'_, E> {
    fn value(&mut self, w: &DVector<S>) -> S {
        self.sum.point(&mut self.known, w).value
    }

    fn gradient(&mut self, w: &DVector<S>) -> DVector<S> {
        self.sum.point(&mut self.known, w).gradient.clone()
    }

    fn hessian(&mut self, w: &DVector<S>) -> Option<DMatrix<S>> {
        let (rows, ridge) = (self.sum.rows(), self.sum.ridge());
        // With fewer rows than weights it has no inverse, although rounding might find it one.
        if rows.len() < w.len() && ridge.is_zero() {
            return None;
        }
        let z = &self.sum.point(&mut self.known, w).predictions;
        let mut hessian = rows.gram(|i| self.sum.curvature(z[i], rows.label(i)));
        hessian.set_diagonal(&hessian.diagonal().add_scalar(ridge));
        Some(hessian)
    }

    /// Forming XᵀX squares the data, which loses all that tells one large date from the next. Making the columns
    /// orthogonal instead (Gram–Schmidt) keeps it.
    fn solve_hessian(&mut self, w: &DVector<S>, v: &DVector<S>) -> Option<DVector<S>> {
        let (rows, n) = (self.sum.rows(), w.len());
        if n > VARIABLE_LIMIT || rows.len() > MOST_ORTHOGONALISED {
            return None;
        }
        let z = &self.sum.point(&mut self.known, w).predictions;
        // The ridge term is one more row for each weight.
        let weight = |i: usize| if i < rows.len() { self.sum.curvature(z[i], rows.label(i)) } else { self.sum.ridge() };
        let entry = |i: usize, j: usize| match i.checked_sub(rows.len()) {
            Some(k) => S::of(Number::integer((k == j).into())),
            None => rows.row(i)[j].wide(),
        };
        let (weights, mut x) =
            (DVector::from_fn(rows.len() + n, |i, _| weight(i)), DMatrix::from_fn(rows.len() + n, n, entry));
        let (mut shares, mut solution) = (DMatrix::zeros(n, n), v.clone());
        for j in 0..n {
            let (column, own) = (x.column(j).into_owned(), solution[j]);
            let weighted = column.component_mul(&weights);
            let size = weighted.dot(&column);
            for k in j + 1..n {
                let share = weighted.dot(&x.column(k)) / size;
                x.column_mut(k).axpy(-share, &column, S::one());
                (shares[(j, k)], solution[k]) = (share, solution[k] - share * own);
            }
            solution[j] = own / size;
        }
        for j in (0..n).rev() {
            solution[j] = solution[j] - shares.row(j).tr_dot(&solution);
        }
        solution.iter().all(|entry| entry.value().is_finite()).then_some(solution)
    }

    fn curvature_along(&mut self, g: &DVector<S>) -> Option<S> {
        if !self.sum.loss.is_squares() {
            return None;
        }
        let q = self.sum.products(&mut self.direction, g);
        Some(
            S::of(Loss::Squares.factor()) * self.sum.weight() * self.sum.rows().total(|i| q[i] * q[i])
                + self.sum.ridge() * g.dot(g),
        )
    }

    /// Makes the search's one pass at the rate that it will probably accept, so that the gradient there is known.
    /// How far f lies above its tangent is a sum of terms of one sign, which a sample of the rows estimates well.
    fn prepare_search(&mut self, (w, g): (&DVector<S>, &DVector<S>), first: S, shrink: S, share: S) {
        let (rows, loss, stride) = (self.sum.rows(), self.sum.loss, self.sum.rows().len() / SAMPLE);
        if stride < 8 || self.last_rate == Some(first) {
            return;
        }
        let chosen: Vec<_> = (0..rows.len()).step_by(stride).map(|i| rows.chosen.map_or(i, |all| all[i])).collect();
        let sample = Rows { table: rows.table, chosen: Some(&chosen) };
        let (here, q) = (self.sum.point(&mut self.known, w), sample.times(g));
        let (fall, ridge) = (here.gradient.dot(g), (self.sum.ridge() * g.dot(g)).value());
        let above_tangent = |rate: S| {
            let sampled = sample.total(|i| {
                let (z, y, change) = (here.predictions[i * stride], sample.label(i), rate * q[i]);
                loss.cost(z - change, y) - loss.cost(z, y) + self.sum.factor * loss.residual(z, y) * change
            });
            sampled.value() * rows.len() as f64 / sample.len() as f64 + ridge * rate.value().powi(2) / 2.0
        };
        let likely = successors(Some(first), |rate| Some(*rate * shrink))
            .take_while(|rate| rate.value().is_normal() && (*rate * fall).value() > LEAST_FORESEEN * here.value.value())
            .find(|rate| above_tangent(*rate) <= (*rate * (fall - share)).value());
        if let Some(rate) = likely.filter(|rate| *rate != first) {
            self.value_along((w, g), rate);
        }
    }

    fn value_along(&mut self, (w, g): (&DVector<S>, &DVector<S>), rate: S) -> S {
        self.last_rate = Some(rate);
        let (z, there) = (&self.sum.point(&mut self.known, w).predictions, w - g * rate);
        if let Some((_, q)) = self.direction.as_ref().filter(|(direction, _)| direction == g) {
            return self.sum.value(&there, |i| z[i] - rate * q[i]);
        }
        // Predictions are linear in the rate, so those at the first trial give those at every other.
        let tried = self.sum.pass(there);
        let q: Vec<_> = z.iter().zip(&tried.predictions).map(|(here, there)| (*here - *there) / rate).collect();
        self.direction = q.iter().all(|q| q.value().is_finite()).then(|| (g.clone(), q));
        self.known.tried.insert(tried).value
    }

    fn fall_along(&mut self, (w, g): (&DVector<S>, &DVector<S>), rate: S) -> f64 {
        let (z, q) = (&self.sum.point(&mut self.known, w).predictions, self.sum.products(&mut self.direction, g));
        let (rows, loss, ridge) = (self.sum.rows(), self.sum.loss, self.sum.ridge());
        // Where no margin shrinks, the logistic loss falls for ever, long after its slope has underflowed.
        let is_endless =
            !loss.is_squares() && ridge.is_zero() && (0..rows.len()).all(|i| (rows.label(i) * q[i]).value() <= 0.0);
        let fall = rows.total(|i| loss.residual(z[i] - rate * q[i], rows.label(i)) * q[i])
            * self.sum.factor
            * self.sum.weight();
        let fall = (fall + ridge * (w - g * rate).dot(g)).value();
        if is_endless { fall.max(f64::MIN_POSITIVE) } else { fall }
    }

    fn worked_gradient(&mut self, w: &DVector<S>, amend: &mut dyn FnMut(&'static str, &mut [S])) -> Option<Worked<S>> {
        let rows = self.is_worked.then(|| self.sum.rows())?;
        let mut z = DVector::from_vec(rows.times(w));
        amend("predictions", z.as_mut_slice());
        let mut r = z.map_with_location(|i, _, z| self.sum.loss.residual(z, rows.label(i)));
        amend("residuals", r.as_mut_slice());
        Some((self.sum.gradient(w, rows.sweep(w, |i, _| r[i]).1), vec![z, r]))
    }

    fn is_over_data(&self) -> bool {
        true
    }

    fn is_batched(&self) -> bool {
        self.sum.batches.is_some()
    }

    fn narrow(&mut self, step: Option<usize>) {
        let Some(batches) = &self.sum.batches else { return };
        (self.known, self.direction) = (Known::NOTHING, None);
        self.sum.batch = step.map(|step| {
            let (pass, places) = batches.of_step(step);
            self.sum.order.take_if(|(own, _)| *own != pass);
            self.sum.order.get_or_insert_with(|| (pass, batches.order(pass)));
            places
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_search_makes_its_pass_at_the_rate_that_it_will_accept() {
        let x = DMatrix::from_fn(9 * SAMPLE, 3, |i, j| ((i * (7 + 6 * j) + j) % 101) as f64 / 50.0);
        let y = DVector::from_fn(x.nrows(), |i, _| (i % 7) as f64);
        let table =
            DataTable::<f64> { columns: 3, entries: x.transpose().as_slice().to_vec(), labels: y.as_slice().to_vec() };
        let (loss, whole_ridge) = (Loss::Squares, Number::ONE);
        let sum = Sum { table: &table, loss, factor: 2.0, whole_ridge, batches: None, order: None, batch: None };
        let mut f = FitObjective { sum, is_worked: false, known: Known::NOTHING, direction: None, last_rate: None };
        let w = DVector::from_element(3, 0.25);
        let g = f.gradient(&w);
        let along = |rate: f64| (&x * (&w - &g * rate) - &y).norm_squared() + (&w - &g * rate).norm_squared() / 2.0;
        let share = 1e-4 * g.dot(&g);
        let accepted = (0..99).map(|k| 0.5_f64.powi(k)).find(|rate| along(*rate) <= along(0.0) - rate * share).unwrap();
        f.prepare_search((&w, &g), 1.0, 0.5, share);
        assert_eq!(f.known.tried.as_ref().unwrap().at, &w - &g * accepted);
        assert!((f.value_along((&w, &g), 1.0) / along(1.0) - 1.0).abs() < 1e-12);
    }
}
