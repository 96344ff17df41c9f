//! Words the records of a run as steps, and lays them out as a table.

use std::fmt::Display;

use nalgebra::DVector;

use super::task::Outcome;
use super::wording::Wording;
use super::{Method, Record, Schedule, Slot};
use crate::engine::calculus::{self, applied, curvature_symbol, position};
use crate::engine::figure::Mark;
use crate::engine::{Cell, Column, Form, Part, Posed, Sheet, Slip, Step, StepId, Value};
use crate::maths::{Function, Number, matrix, subscript, tuple};

/// A search with more trials than this shows its first and last.
const TRIALS_SHOWN: usize = 8;

fn id(slot: Slot, record: &Record<Number>) -> StepId {
    (slot.into(), record.row).into()
}

/// A vector as it appears inside working: in brackets if it would otherwise run into a sign.
fn operand(v: &DVector<Number>) -> String {
    if v.len() == 1 { v[0].operand() } else { tuple(v) }
}

impl Wording<'_> {
    /// `f` is the function with the derivatives that the run used.
    pub fn write_rows(&self, sheet: &mut Sheet, f: &Function, outcome: &Outcome) -> Posed<()> {
        let gradient = calculus::gradient(sheet, self.f, Part::Aside)?;
        if self.plan.method == Method::Newton {
            calculus::hessian(sheet, self.f, &gradient, Part::Aside)?;
        }
        sheet.table.columns = self.columns();
        let (mut expected, mut from) = (0, None);
        for (record, _) in &outcome.rows {
            // Only a tolerance keeps the number of rows a secret.
            let shown_from = if self.plan.has_tolerance() { sheet.steps().len() } else { 0 };
            if record.row != expected {
                sheet.row(shown_from, Vec::new());
                sheet.reach(record.row + 1);
                from = None;
            }
            let here = from.map_or_else(|| Cell::Text(Value::vector(record.x.as_slice()).marked()), Cell::Echo);
            let mut cells = vec![Cell::Text(record.row.to_string()), here];
            cells.extend(self.write_row(sheet, f, record)?);
            sheet.row(shown_from, cells);
            sheet.reach(record.row + 2);
            (expected, from) = (record.row + 1, Some(sheet.steps().len() - 1));
        }
        Ok(())
    }

    fn columns(&self) -> Vec<Column> {
        let (here, method) = (self.point("t"), self.plan.method);
        let column = |title: String, formula: String| Column { title, formula };
        let mut columns = vec![Column::new(if self.plan.first == 0 { "t" } else { "row" }), Column::new(&here)];
        if method.coasts() {
            columns.push(column("p".into(), format!("β({here} − {})", self.point("t-1"))));
        }
        let probe = if method == Method::Nesterov { format!("{here} + p") } else { here.clone() };
        if method == Method::Nesterov {
            columns.push(Column::new(&probe));
        }
        columns.push(Column::new(self.slope(&probe)));
        if method == Method::Newton {
            columns.push(Column::new(applied(curvature_symbol(self.f.dimension()), &here)));
        }
        if self.plan.finds_rate() {
            columns.push(Column::new(self.rate.to_string()));
        }
        columns.push(column(self.point("t+1"), self.rule(&here, "p", self.rate)));
        columns
    }

    /// The update in symbols.
    pub fn rule(&self, here: &str, coast: &str, rate: impl Display) -> String {
        match self.plan.method {
            Method::Newton if self.f.dimension() == 1 => format!("{here} − f′({here})/f″({here})"),
            Method::Newton => format!("{here} − H⁻¹∇f({here})"),
            Method::Momentum => format!("{here} + {coast} − {rate} {}", self.slope(here)),
            Method::Nesterov => format!("{here} + {coast} − {rate} {}", self.slope(&format!("{here} + {coast}"))),
            _ => format!("{here} − {rate} {}", self.slope(here)),
        }
    }

    fn vector_step(&self, id: StepId, label: String, value: &DVector<Number>) -> Step {
        Step::new(id, label, Form::Vector(self.f.variables().to_vec()), Value::vector(value.as_slice()))
    }

    fn write_row(&self, sheet: &mut Sheet, f: &Function, record: &Record<Number>) -> Posed<Vec<Cell>> {
        let (here, coast_name) = (self.point(record.row), format!("p{}", subscript(record.row)));
        // At the first step there is no momentum, so nothing about it is worth typing.
        let coast_part = if record.row == 0 { Part::Given } else { Part::Asked };
        let mut cells = Vec::new();
        if let Some(coast) = &record.coast {
            let step = self.vector_step(id(Slot::Coast, record), coast_name.clone(), &coast.push).part(coast_part);
            cells.push(sheet.write(match record.row.checked_sub(1) {
                None => step.note("There is no earlier move to carry on."),
                Some(before) => step.formula(format!("β({here} − {})", self.point(before))).working(format!(
                    "{}·({} − {})",
                    coast.beta.operand(),
                    tuple(&record.x),
                    operand(&coast.previous)
                )),
            }));
        }
        let mut place = here.clone();
        if let (Some(ahead), Some(coast)) = (&record.ahead, &record.coast) {
            place = format!("{here} + {coast_name}");
            let step = self.vector_step(id(Slot::Ahead, record), place.clone(), ahead).part(coast_part);
            cells.push(sheet.write(step.working(format!("{} + {}", tuple(&record.x), operand(&coast.push)))));
        }
        let probe = record.ahead.as_ref().unwrap_or(&record.x).as_slice();
        let gradient = record.gradient.as_slice();
        cells.push(sheet.write(calculus::gradient_step(
            id(Slot::Gradient, record),
            f,
            f.gradient(),
            &place,
            probe,
            gradient,
        )));
        sheet.erase(|mark| matches!(mark, Mark::Slope { .. } | Mark::Model { .. }));
        sheet.draw(Mark::Slope { at: position(probe) });
        if let Some(hessian) = &record.hessian {
            let step = calculus::hessian_step(id(Slot::Matrix, record), f, f.hessian()?, &here, probe, hessian.clone());
            cells.push(sheet.write(step));
        }
        let mut rate_name = self.rate.to_string();
        if self.plan.finds_rate() {
            rate_name += &subscript(record.row);
            cells.push(sheet.write(self.rate_step(&rate_name, &place, record)));
        }
        let mut step = self.vector_step(id(Slot::Point, record), self.point(record.row + 1), &record.next);
        step.trivial = gradient.iter().all(|slope| slope.value() == 0.0) && record.x == record.next;
        let step = step.formula(self.rule(&here, &coast_name, rate_name)).working(self.update_working(sheet, record));
        cells.push(sheet.write(step));
        if let (Some(hessian), [name]) = (&record.hessian, f.variables()) {
            sheet.erase(|mark| matches!(mark, Mark::Slope { .. }));
            sheet.draw(Mark::parabola(name, probe[0], [f.value_at(probe), gradient[0], hessian[0]]));
        }
        Ok(cells)
    }

    fn rate_step(&self, label: &str, place: &str, record: &Record<Number>) -> Step {
        let step = Step::new(id(Slot::Rate, record), label, Form::NUMBER, record.rate);
        let (rate, slope) = (self.rate, self.slope(place));
        if self.plan.backtracking.is_some() {
            let advice =
                format!("Try each rate in turn, and keep the first whose new f is at most {}.", self.armijo_bound());
            let from = record.ahead.as_ref().unwrap_or(&record.x);
            let working =
                format!("first {rate} where f({} − {rate}·{}) passes", tuple(from), operand(&record.gradient));
            return Step { detail: self.trials(from, record), ..step.advice(advice).working(working) };
        }
        if self.plan.method != Method::ExactSearch {
            let working = self.plan.rate.0.with_numbers(&[Schedule::counter()], &[record.counter]);
            return step.formula(self.plan.rate.0.to_string()).working(working.to_string());
        }
        let step =
            step.advice(format!("Write f({place} − {rate} {slope}) as a function of {rate}, and make its slope zero."));
        let g = &record.gradient;
        match self.f.hessian_at(record.x.as_slice()) {
            Ok(hessian) if self.f.is_quadratic() && g.dot(g).is_positive() => {
                let bend = g.dot(&(hessian * g));
                step.formula(if g.len() == 1 { "f′²/(f′·f″·f′)" } else { "∇f·∇f/(∇f·H∇f)" }).working(format!(
                    "{}/{}",
                    g.dot(g).operand(),
                    bend.operand()
                ))
            }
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
                format!("{}/{g}", self.f.value_at(record.x.as_slice()).operand())
            }
            Some(hessian) if sheet.slips(Slip::NotInverted) => {
                format!("{}·{g}", matrix::text(hessian, Number::to_string))
            }
            Some(hessian) if hessian.len() == 1 => format!("{g}/{}", hessian[0].operand()),
            Some(hessian) => format!("{}⁻¹{g}", matrix::text(hessian, Number::to_string)),
            None if sheet.slips(Slip::NoRate) => g,
            None => format!("{}·{g}", record.rate.operand()),
        };
        format!("{}{coast} {sign} {stride}", tuple(&record.x))
    }
}
