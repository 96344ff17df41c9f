//! Words the records of a run as steps, and lays them out as a table.

use std::fmt::Display;

use nalgebra::DVector;

use super::outcome::is_shown;
use super::wording::Wording;
use super::{Method, Outcome, Record, Schedule, Slot, Trace};
use crate::engine::calculus::{applied, curvature_symbol, position};
use crate::engine::figure::Mark;
use crate::engine::{Cell, Column, Form, Part, Posed, Row, Sheet, Slip, Step, StepId, Value};
use crate::maths::{Number, Real, equals, matrix, subscript, tuple};

/// A search with more trials than this shows its first and last.
const TRIALS_SHOWN: usize = 8;

/// A vector as it appears inside working: in brackets if it would otherwise run into a sign.
fn operand(v: &DVector<Number>) -> String {
    if v.len() == 1 { v[0].operand() } else { tuple(v) }
}

impl Wording<'_> {
    pub fn write_rows(&self, sheet: &mut Sheet, outcome: &Outcome) -> Posed<()> {
        self.subject.introduce(sheet, self.plan)?;
        sheet.table.columns = self.columns();
        let (mut expected, mut from) = (0, None);
        for record in &outcome.rows {
            // Only a tolerance keeps the number of rows a secret.
            let shown_from = if self.plan.has_tolerance() { sheet.steps().len() } else { 0 };
            if record.row != expected {
                sheet.row(shown_from, Vec::new());
                sheet.reach(record.row + 1);
                from = None;
            }
            let here = from.map_or_else(|| Cell::Text(Value::vector(record.x.as_slice()).marked()), Cell::Echo);
            let counter = (self.plan.first > 0).then(|| Cell::Text(record.counter.to_string()));
            let mut cells = vec![Cell::Text(record.row.to_string()), here];
            cells.extend(counter);
            let begins = Some(sheet.steps().len());
            cells.extend(self.write_row(sheet, record)?);
            sheet.table.rows.push(Row { from: shown_from, begins, cells });
            sheet.reach(record.row + 2);
            (expected, from) = (record.row + 1, Some(sheet.steps().len() - 1));
        }
        Ok(())
    }

    /// For a run too large to follow by hand: how high and how steep f is at each point.
    pub fn write_summary(&self, sheet: &mut Sheet, trace: &Trace) {
        let here = self.point("t");
        let rate = self.plan.finds_rate().then(|| self.rate.to_string());
        let titles = ["t".into(), applied("f", &here), self.length(&self.slope(&here))];
        sheet.table.columns = titles.into_iter().chain(rate).map(Column::new).collect();
        let (length, manner) = (trace.values.len(), sheet.manner);
        for (row, (value, steepness)) in trace.values.iter().zip(&trace.gradient_norms).enumerate() {
            if is_shown(row, length, manner) {
                let rate = trace.rates.get(row).filter(|_| self.plan.finds_rate());
                let rate = rate.map(|rate| Number::rounded(*rate).tidy());
                let numbers = [*value, *steepness].map(Number::rounded).into_iter().chain(rate).map(Number::marked);
                // The table holds the answer, so it waits for the step that gives that.
                sheet.row(1, [row.to_string()].into_iter().chain(numbers).map(Cell::Text).collect());
            } else if is_shown(row - 1, length, manner) {
                sheet.row(1, Vec::new());
            }
        }
    }

    fn columns(&self) -> Vec<Column> {
        // The points are always counted from 0, so they take another letter when t is not.
        let k = if self.plan.first == 0 { "t" } else { "k" };
        let (here, method) = (self.point(k), self.plan.method);
        let column = |title: String, formula: String| Column { formula, ..Column::new(title) };
        let mut columns = vec![Column::new(k), Column { repeats: true, ..Column::new(&here) }];
        columns.extend((self.plan.first > 0).then(|| Column::new("t")));
        if method.coasts() {
            columns.push(column("p".into(), format!("β({here} − {})", self.point(format_args!("{k}-1")))));
        }
        let probe = if method == Method::Nesterov { format!("{here} + p") } else { here.clone() };
        if method == Method::Nesterov {
            columns.push(Column::new(&probe));
        }
        columns.push(Column::new(self.slope(&probe)));
        if method == Method::Newton {
            columns.push(Column::new(applied(curvature_symbol(self.dimension()), &here)));
        }
        if self.plan.finds_rate() {
            columns.push(Column::new(self.rate.to_string()));
        }
        columns.push(column(self.point(format_args!("{k}+1")), self.rule(&here, "p", self.rate)));
        columns
    }

    /// The update in symbols.
    pub fn rule(&self, here: &str, coast: &str, rate: impl Display) -> String {
        match self.plan.method {
            Method::Newton if self.dimension() == 1 => format!("{here} − f′({here})/f″({here})"),
            Method::Newton => format!("{here} − H⁻¹∇f({here})"),
            Method::Momentum => format!("{here} + {coast} − {rate} {}", self.slope(here)),
            Method::Nesterov => format!("{here} + {coast} − {rate} {}", self.slope(&format!("{here} + {coast}"))),
            _ => format!("{here} − {rate} {}", self.slope(here)),
        }
    }

    fn vector_step(&self, id: StepId, label: String, value: &DVector<Number>) -> Step {
        Step::new(id, label, Form::Vector(self.subject.variables().to_vec()), Value::vector(value.as_slice()))
    }

    fn write_row(&self, sheet: &mut Sheet, record: &Record<Number>) -> Posed<Vec<Cell>> {
        let (here, coast_name) = (self.point(record.row), format!("p{}", subscript(record.row)));
        // At the first step there is no momentum, so nothing about it is worth typing.
        let coast_part = if record.row == 0 { Part::Given } else { Part::Asked };
        let mut cells = Vec::new();
        if let Some(coast) = &record.coast {
            let step = self.vector_step(record.id(Slot::Coast), coast_name.clone(), &coast.push).part(coast_part);
            cells.push(sheet.write(match record.row.checked_sub(1) {
                None => step.note("There is no earlier move to carry on."),
                Some(before) => step.formula(format!("β({here} − {})", self.point(before))).working(format!(
                    "{}·({} − {})",
                    self.beta_working(record.counter, coast.beta),
                    tuple(&record.x),
                    operand(&coast.previous)
                )),
            }));
        }
        let mut place = here.clone();
        if let (Some(ahead), Some(coast)) = (&record.ahead, &record.coast) {
            place = format!("{here} + {coast_name}");
            let step = self.vector_step(record.id(Slot::Ahead), place.clone(), ahead).part(coast_part);
            cells.push(sheet.write(step.working(format!("{} + {}", tuple(&record.x), operand(&coast.push)))));
        }
        let (probe, gradient) = (record.probe().as_slice(), record.gradient.as_slice());
        cells.push(self.subject.write_gradient(sheet, &place, record)?);
        sheet.erase(|mark| matches!(mark, Mark::Slope { .. } | Mark::Model { .. }));
        sheet.draw(Mark::Slope { at: position(probe) });
        if let Some(hessian) = &record.hessian {
            let step = self.subject.hessian_step(sheet.manner, &here, record, hessian)?;
            cells.push(sheet.write(step));
        }
        let mut rate_name = self.rate.to_string();
        if self.plan.finds_rate() {
            rate_name += &subscript(record.row);
            cells.push(sheet.write(self.rate_step(&rate_name, &place, record)));
        }
        let mut step = self.vector_step(record.id(Slot::Point), self.point(record.row + 1), &record.next);
        step.trivial = gradient.iter().all(|slope| slope.value() == 0.0) && record.x == record.next;
        let step = step.formula(self.rule(&here, &coast_name, rate_name)).working(self.update_working(sheet, record));
        cells.push(sheet.write(step));
        if let (Some(hessian), [name]) = (&record.hessian, self.subject.variables()) {
            sheet.erase(|mark| matches!(mark, Mark::Slope { .. }));
            sheet.draw(Mark::parabola(name, probe[0], [self.subject.value_at(probe), gradient[0], hessian[0]]));
        }
        Ok(cells)
    }

    fn beta_working(&self, counter: Number, beta: Number) -> String {
        let schedule = &self.plan.beta;
        if schedule.varies() {
            format!("({})", schedule.0.with_numbers(&[Schedule::counter()], &[counter]))
        } else {
            beta.operand()
        }
    }

    fn rate_step(&self, label: &str, place: &str, record: &Record<Number>) -> Step {
        let step = Step::new(record.id(Slot::Rate), label, Form::NUMBER, record.rate);
        let (rate, slope) = (self.rate, self.slope(place));
        if self.plan.backtracking.is_some() {
            let advice = format!("Try each rate in turn, and keep the first with f(new) ≤ {}.", self.armijo_bound());
            let from = record.probe();
            let working =
                format!("the first for which f({} − {rate}·{}) passes", tuple(from), operand(&record.gradient));
            return Step { detail: self.trials(from, record), ..step.advice(advice).working(working) };
        }
        if self.plan.method != Method::ExactSearch {
            let working = self.plan.rate.0.with_numbers(&[Schedule::counter()], &[record.counter]);
            return step.formula(self.plan.rate.0.to_string()).working(working.to_string());
        }
        let step =
            step.advice(format!("Write f({place} − {rate} {slope}) as a function of {rate}, and make its slope zero."));
        let g = &record.gradient;
        match record.bend {
            Some(bend) => step
                .formula(if g.len() == 1 { "f′²/(f′·f″·f′)" } else { "∇f·∇f/(∇f·H∇f)" })
                .working(format!("{}/{}", g.dot(g).operand(), bend.operand())),
            _ => step.working(format!("{rate} that minimises f({} − {rate}·{})", tuple(&record.x), operand(g))),
        }
    }

    fn trials(&self, from: &DVector<Number>, record: &Record<Number>) -> Vec<Vec<String>> {
        let count = record.trials.len();
        let mut rows = vec![[&self.rate.to_string(), "lands at", "new f", "must be ≤", ""].map(String::from).to_vec()];
        for (index, trial) in record.trials.iter().enumerate() {
            if count <= TRIALS_SHOWN || index < TRIALS_SHOWN - 3 || index + 2 >= count {
                let lands = Value::vector((from - &record.gradient * trial.rate).as_slice()).marked();
                let outcome = if index + 1 == count { "✓ accept" } else { "✗ shrink" };
                rows.push(vec![trial.rate.marked(), lands, trial.value.marked(), trial.bound.marked(), outcome.into()]);
            } else if index == TRIALS_SHOWN - 3 {
                rows.push(vec!["⋮".into()]);
            }
        }
        rows
    }

    /// The update with its numbers, as whoever is working the sheet would write it.
    fn update_working(&self, sheet: &Sheet, record: &Record<Number>) -> String {
        let (sign, g) = (if sheet.slips(Slip::PlusSign) { '+' } else { '−' }, operand(&record.gradient));
        let coast = record.coast.iter().filter(|_| record.row > 0 && !sheet.slips(Slip::NoMomentum));
        let coast: String = coast.map(|coast| [" + ", &operand(&coast.push)].concat()).collect();
        let stride = match &record.hessian {
            Some(_) if sheet.slips(Slip::RootFinding) => {
                format!("{}/{g}", self.subject.value_at(record.x.as_slice()).operand())
            }
            Some(hessian) if sheet.slips(Slip::NotInverted) => {
                format!("{}·{g}", matrix::text(hessian, Number::to_string))
            }
            Some(hessian) if hessian.len() == 1 => format!("{g}/{}", hessian[0].operand()),
            Some(hessian) => format!("{}⁻¹{g}", matrix::text(hessian, Number::to_string)),
            None if sheet.slips(Slip::NoRate) => g,
            None => format!("{}·{g}", record.rate.operand()),
        };
        // Solving with the Hessian is the hard part of Newton's step, so its result is shown too.
        let solved = record.hessian.as_ref().filter(|hessian| hessian.len() > 1 && sheet.manner.slip.is_none());
        let solved = solved.and_then(|hessian| Number::solve(hessian.clone(), &record.gradient));
        let then = solved.map(|step| format!(" {} {} − {}", equals(&step), tuple(&record.x), tuple(&step)));
        format!("{}{coast} {sign} {stride}{}", tuple(&record.x), then.unwrap_or_default())
    }
}
