//! A fit in words, and a row's way to its gradient: predictions, residuals, and the sum of the rows they weigh.

use std::ops::Range;

use nalgebra::{DMatrix, DVector};
use num_traits::Zero;

use super::objective::ridge_share;
use super::{Data, Fit, Loss, Scaling, Table};
use crate::engine::calculus::{applied, curvature_symbol, slope_symbol};
use crate::engine::run::{Record, Slot, Subject};
use crate::engine::{Cell, Form, Sheet, Step, Value};
use crate::maths::{Builtin, Expr, Number, matrix, point_text, tuple};

impl Fit {
    pub(super) fn letter(&self) -> &str {
        self.names[0].stem()
    }

    pub(super) fn loss_text(&self) -> String {
        let w = self.letter();
        let misfit = match self.loss {
            Loss::Squares => format!("‖X{w} − y‖²"),
            Loss::Logistic => format!("Σ ln(1 + exp(−yᵢ xᵢ·{w}))"),
        };
        if self.ridge.is_zero() { misfit } else { format!("{misfit} + ({}/2)‖{w}‖²", self.ridge.operand()) }
    }

    pub(super) fn data_text(&self) -> String {
        let standardised = if self.scaling.is_some() { ", standardised," } else { "" };
        match &self.data {
            Data::Given(exact) if self.is_hand_sized() => {
                let x = DMatrix::from_row_slice(exact.len(), exact.columns, &exact.entries);
                let changes = self.scaling.iter().flat_map(Scaling::changes);
                let changes = changes.collect::<Vec<_>>().join(", ");
                let note = if changes.is_empty() { changes } else { format!(" X is standardised: {changes}.") };
                format!(" X = {}, y = {}.{note}", matrix::text(&x, |x| Expr::closed(*x)), point_text(&exact.labels))
            }
            Data::Given(_) => format!(" X{standardised} is {} × {}.", self.rows(), self.weights()),
            Data::Random(random, _) => format!(
                " X{standardised} is {} × {}{}. It and y are drawn uniformly from [0, 1) with seed {}.",
                random.rows,
                random.features,
                if random.intercept { " after a column of ones" } else { "" },
                random.seed
            ),
        }
    }

    pub(super) fn batch_text(&self) -> String {
        let Some(batches) = self.batches else { return String::new() };
        let rows = if batches.size == 1 { "one row".into() } else { format!("{} rows", batches.size) };
        let order = if batches.seed.is_some() { "shuffled" } else { "in order" };
        let share = if self.ridge.is_zero() { "" } else { ", and that share of the ridge term" };
        format!(" Each step uses {rows}, {order}{share}.")
    }

    pub(super) fn residual_formula(&self, z: &str) -> String {
        match self.loss {
            Loss::Squares => format!("({z} − y)"),
            Loss::Logistic => format!("(−y σ(−y {z}))"),
        }
    }

    pub(super) fn gradient_formula(&self, x: &str, r: &str, ridge: Number, w: &str) -> String {
        let factor = if self.loss == Loss::Squares { "2" } else { "" };
        format!("{factor}{x}ᵀ{r}{}", ridge_term(ridge, w))
    }

    pub(super) fn value_working(&self, table: &Table<Number>, point: &[Number]) -> String {
        let w = DVector::from_row_slice(point);
        let cost = |(z, y): (Number, &Number)| match self.loss {
            Loss::Squares => format!("{}²", (z - *y).operand()),
            Loss::Logistic => format!("ln(1 + {})", Expr::from(-*y * z).call(Builtin::Exp)),
        };
        let half = self.ridge / Number::integer(2);
        let costs: Vec<_> = table.all().times(&w).into_iter().zip(&table.labels).map(cost).collect();
        costs.join(" + ") + &ridge_term(half, &w.dot(&w).operand())
    }

    pub(super) fn row_working<'a>(
        &'a self,
        table: &'a Table<Number>,
        place: &'a str,
        record: &'a Record<Number>,
    ) -> RowWorking<'a> {
        let rows = self.batches.map_or(0..table.len(), |batches| batches.of_step(record.row).1);
        RowWorking { fit: self, table, ridge: ridge_share(self.ridge, rows.len(), table.len()), rows, place, record }
    }
}

fn ridge_term(ridge: Number, of: &str) -> String {
    if ridge.is_zero() { String::new() } else { format!(" + {}·{of}", ridge.operand()) }
}

/// A vector that can follow a dot.
fn operand(v: &[Number]) -> String {
    if let [only] = v { only.operand() } else { tuple(v) }
}

pub(super) struct RowWorking<'a> {
    fit: &'a Fit,
    table: &'a Table<Number>,
    rows: Range<usize>,
    ridge: Number,
    place: &'a str,
    record: &'a Record<Number>,
}

impl RowWorking<'_> {
    pub fn write_gradient(&self, sheet: &mut Sheet) -> Cell {
        let r = match &self.record.workings[..] {
            [z, r] => {
                sheet.write(self.predictions_step(z));
                sheet.write(self.residuals_step(z, r));
                r.as_slice()
            }
            _ => &[],
        };
        sheet.write(self.gradient_step(r))
    }

    /// The point as something to multiply.
    fn weights(&self) -> String {
        if self.place.contains('+') { format!("({})", self.place) } else { self.place.into() }
    }

    /// Which rows are in use, where that is not all of them.
    fn batch(&self) -> String {
        match (self.rows.start + 1, self.rows.end) {
            _ if !self.fit.is_batched() => String::new(),
            (first, last) if first == last => format!("This step uses only row {first} of X and y. "),
            (first, last) => format!("This step uses only rows {first} to {last} of X and y. "),
        }
    }

    fn list_step(&self, slot: Slot, label: &str, value: &DVector<Number>) -> Step {
        Step::new(self.record.id(slot), label, Form::List(value.len()), Value::vector(value.as_slice()))
    }

    fn predictions_step(&self, z: &DVector<Number>) -> Step {
        let product = |i: usize| {
            let pairs = self.table.row(i).iter().zip(self.record.probe());
            pairs.map(|(x, w)| format!("{}·{}", x.operand(), w.operand())).collect::<Vec<_>>().join(" + ")
        };
        let what = if self.fit.loss == Loss::Squares { "predictions" } else { "scores" };
        let x = match (self.rows.start + 1, self.rows.end) {
            _ if !self.fit.is_batched() => "X".into(),
            (first, last) if first == last => format!("(row {first})·"),
            (first, last) => format!("(rows {first} to {last})·"),
        };
        self.list_step(Slot::Predictions, &format!("{what} z"), z)
            .advice(format!("{}Multiply each row by the weights, and add up.", self.batch()))
            .formula(format!("{x}{}", self.weights()))
            .working(tuple(self.rows.clone().map(product)))
    }

    fn residuals_step(&self, z: &DVector<Number>, r: &DVector<Number>) -> Step {
        let (step, y) = (self.list_step(Slot::Residuals, "residuals r", r), &self.table.labels[self.rows.clone()]);
        if self.fit.loss == Loss::Squares {
            let step = step.advice("Take each target from its prediction.").formula("z − y");
            return step.working(format!("{} − {}", tuple(z), operand(y)));
        }
        let term = |(z, y): (&Number, &Number)| match (-*y).whole() {
            Some(1) => format!("σ({z})"),
            Some(-1) => format!("−σ({})", -*z),
            _ => format!("{}·σ({})", -*y, -*y * *z),
        };
        step.advice("Row by row, σ(−yz) is the probability given to the wrong label, where σ(m) = 1/(1 + exp(−m)).")
            .formula("−y σ(−yz)")
            .working(tuple(z.iter().zip(y).map(term)))
    }

    fn gradient_step(&self, r: &[Number]) -> Step {
        let (fit, record) = (self.fit, self.record);
        let term = |(i, r): (usize, &Number)| format!("{}·{}", r.operand(), operand(self.table.row(i)));
        let sum = self.rows.clone().zip(r).map(term).collect::<Vec<_>>().join(" + ");
        let (sum, doubled) = match fit.loss {
            Loss::Squares if r.len() == 1 => (format!("2·{sum}"), ", and double"),
            Loss::Squares => (format!("2·[{sum}]"), ", and double"),
            Loss::Logistic => (sum, ""),
        };
        let penalty = if self.ridge.is_zero() { "" } else { " Then add the ridge term's slope." };
        let (label, form) = (applied(slope_symbol(fit.weights()), self.place), Form::Vector(fit.names.clone()));
        Step::new(record.id(Slot::Gradient), label, form, Value::vector(record.gradient.as_slice()))
            .advice(format!("{}Multiply each row by its residual, add up{doubled}.{penalty}", self.batch()))
            .formula(fit.gradient_formula("X", "r", self.ridge, &self.weights()))
            .working(sum + &ridge_term(self.ridge, &operand(record.probe().as_slice())))
    }

    pub fn hessian_step(&self, hessian: &DMatrix<Number>) -> Step {
        let (fit, n) = (self.fit, self.fit.weights());
        let z = self.table.all().times(&self.record.x);
        let term = |i: usize| {
            let row = DVector::from_row_slice(self.table.row(i));
            let square = matrix::text(&DMatrix::from_fn(n, n, |a, b| row[a] * row[b]), Number::to_string);
            format!("{}·{square}", fit.loss.curvature(z[i], self.table.labels[i]).operand())
        };
        let (formula, times) = match fit.loss {
            Loss::Squares => ("2XᵀX", "2"),
            Loss::Logistic => ("Σ yᵢ² σ(yᵢzᵢ) σ(−yᵢzᵢ) xᵢxᵢᵀ", "its own curvature"),
        };
        let (label, form) =
            (applied(curvature_symbol(n), self.place), if n == 1 { Form::NUMBER } else { Form::Matrix(n) });
        let ridge = ridge_term(self.ridge, "I");
        Step::new(self.record.id(Slot::Matrix), label, form, Value::Numbers(hessian.clone()))
            .advice(format!("{}Each row x adds xxᵀ, times {times}.", self.batch()))
            .formula(format!("{formula}{ridge}"))
            .working(self.rows.clone().map(term).collect::<Vec<_>>().join(" + ") + &ridge)
    }
}
