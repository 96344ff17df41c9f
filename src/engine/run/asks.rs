//! The steps that answer what is asked about a run, once its rows are written.

use nalgebra::DVector;

use super::fate::fate;
use super::outcome::as_found;
use super::runner::norm;
use super::{Ask, Outcome, Record, Run, Stop};
use crate::engine::figure::Mark;
use crate::engine::landscape::Effort;
use crate::engine::{
    Calculation, Form, Part, ProblemError, ProblemResult, Quantity, Sheet, Slip, Step, StepId, Value, Word, position,
};
use crate::maths::{Expr, Number, Operator, Real, Text, ToText, counted};
use crate::text;

/// The last two are offered only where one of them is the answer.
const FATES: &[Word] = &[Word::Converges, Word::Cycles, Word::Diverges, Word::Wanders, Word::Undefined];

pub(super) const JUMPED_TO_MINIMUM: Slip =
    Slip::new("jumped-to-minimum", "giving where the run is heading instead of the step", |fork| {
        text!(
            "You would get {} only at the very end of the run. The question asks how far it has got: find {}.",
            fork.slipped.value,
            fork.right.label
        )
    })
    .at_end();

pub(super) const POINT_FOR_VALUE: Slip =
    Slip::new("point-for-value", "giving the point instead of the value there", |fork| {
        text!(
            "{} is the point. The question wants the height of the function there: {}.",
            fork.slipped.value,
            fork.right_line()
        )
    })
    .at_end();

impl Run {
    pub(super) fn write_answer(&self, sheet: &mut Sheet, outcome: &Outcome) -> ProblemResult<()> {
        let ending = Ending::new(self, outcome);
        sheet.remark(ending.remark());
        let converted = self.subject.conversion(&ending.point).map(|step| step.value.numbers());
        sheet.point = Some(converted.unwrap_or_else(|| ending.point.numbers().to_vec()));
        let form = match self.ask {
            Ask::Point => Form::Vector(self.subject.reported_variables().to_vec()),
            Ask::Steps => Form::Count,
            _ => Form::NUMBER,
        };
        match self.ask {
            Ask::Fate => ending.write_fate(sheet)?,
            _ if let Some(word) = ending.failure() => {
                let step = Step::new("end", "The run", form, Value::Word(word)).unnamed();
                sheet.write(step.advice("Look at where the rows are heading."));
            }
            Ask::Point => ending.write_point(sheet),
            Ask::Value => drop(ending.write_value(sheet)),
            Ask::Drop => ending.write_drop(sheet)?,
            Ask::Distance => ending.write_distance(sheet)?,
            Ask::Rate => ending.write_rate(sheet)?,
            Ask::Steps | Ask::Update => {
                let step = Step::new("steps", "Steps", form, Number::count(ending.taken));
                sheet.write(step.advice("Count the updates made before the stopping rule holds."));
            }
        }
        Ok(())
    }

    /// Writes the one minimum of f or, for a run that climbs, the one maximum.
    pub(super) fn write_optimum(&self, sheet: &mut Sheet) -> ProblemResult<Quantity> {
        let (optima, word) = (self.subject.optima(self.plan.settings().maximise, Effort::Full), self.optimum_word());
        let [optimum] = &optima[..] else {
            let message = format!("distance needs f to have exactly one {word}, and {} were found", optima.len());
            return Err(ProblemError::new("ask", message));
        };
        let symbol = Expr::from(&self.notation.point).marked(Operator::Star);
        let step = Step::new(
            "minimum",
            symbol.clone(),
            Form::Vector(self.subject.variables().to_vec()),
            Value::vector(optimum),
        )
        .advice(text!("The {} {} is where the gradient is zero.", word, symbol))
        .because(text!("the point where {} holds", self.subject.gradient_formula().equals(0)));
        let is_corner = self
            .subject
            .formula()
            .is_ok_and(|f| f.has_corner_at(optimum) || !f.gradient_at(optimum).iter().all(|slope| slope.is_finite()));
        let at_corner = |step: Step| {
            step.advice(text!("Look for a corner where {} turns.", self.notation.function))
                .because("the corner where it turns")
        };
        let optimum = sheet.quantity(if is_corner { at_corner(step) } else { step });
        sheet.draw(Mark::Point { at: position(optimum.numbers()), label: symbol.to_string() });
        Ok(optimum)
    }

    pub(super) fn optimum_word(&self) -> &'static str {
        if self.plan.settings().maximise { "maximum" } else { "minimum" }
    }

    pub(super) fn distance_step(&self, point: Quantity, optimum: Quantity) -> Step {
        let formula = self.notation.length(point.symbol.clone() - optimum.symbol.clone());
        Step::calculated("distance", "distance", Form::NUMBER, Calculation::new(formula, [point, optimum]))
    }

    /// From the values of f before and after a step.
    pub(super) fn drop_step(&self, before: Quantity, after: Quantity) -> Step {
        let (label, high, low) =
            if self.plan.settings().maximise { ("rise", after, before) } else { ("drop", before, after) };
        Step::calculated(
            "drop",
            label,
            Form::NUMBER,
            Calculation::new(high.symbol.clone() - low.symbol.clone(), [high, low]),
        )
    }

    /// The point after so many steps.
    fn point(&self, steps: usize, numbers: &[Number]) -> Quantity {
        let step = steps.checked_sub(1).map(StepId::point);
        Quantity { step, ..Quantity::given(self.notation.point_after(steps), Value::vector(numbers)) }
    }
}

struct Ending<'a> {
    run: &'a Run,
    outcome: &'a Outcome,
    taken: usize,
    point: Quantity,
}

impl<'a> Ending<'a> {
    fn new(run: &'a Run, outcome: &'a Outcome) -> Self {
        let taken = outcome.trace.steps();
        Self {
            run,
            outcome,
            taken,
            point: run.point(taken, outcome.rows.last().map_or(&run.plan.start, Record::next_point)),
        }
    }

    /// The word that is the answer, when the run never gets to what is asked.
    fn failure(&self) -> Option<Word> {
        let (plan, trace) = (&self.run.plan, &self.outcome.trace);
        let needs_value = matches!(self.run.ask, Ask::Value | Ask::Drop);
        let finished = self.taken == plan.steps && !plan.has_tolerance() && (trace.ends_in_domain() || !needs_value);
        match trace.stop {
            Stop::Cycles => Some(Word::Cycles),
            Stop::Diverged if !finished => Some(Word::Diverges),
            Stop::Undefined if !finished => Some(Word::Undefined),
            _ => None,
        }
    }

    fn remark(&self) -> Text {
        let (Run { plan, notation, .. }, trace) = (self.run, &self.outcome.trace);
        let (steps, here, reason) =
            (counted(self.taken, "step"), &self.point.symbol, trace.reason(plan, &notation.function));
        match (trace.stop, self.outcome.steepness) {
            (Stop::Steps, _) if plan.has_tolerance() => text!("It used all {} without meeting the tolerance.", steps),
            (Stop::Steps, _) => Text::EMPTY,
            (Stop::Converged, _) if trace.meets_value_tol(plan) => {
                let value = notation
                    .value(here.clone())
                    .comes_to(self.run.subject.value_at(&settled(self.point.numbers())).into());
                text!("It stopped after {}: {} is the first to have {}.", steps, value, reason)
            }
            (Stop::Converged, steepness) => {
                let slope = notation.length(notation.slope_symbol().of(here.clone()));
                let steepness = slope.comes_to(steepness.unwrap_or(Number::ZERO).into());
                text!("It converged after {}: {} is within the tolerance.", steps, steepness)
            }
            (Stop::Stalled, _) => text!("It stalled after {}: {}.", steps, reason),
            (Stop::Cycles, _) => text!("It cycles: at {} {}, so it will never settle.", here, reason),
            (Stop::Diverged, _) => text!("It diverges from {}: {}.", here, reason),
            (Stop::Undefined, _) => text!("It can go no further than {}: {}.", here, reason),
        }
    }

    /// Where the run is said to be. Someone who jumps to the minimum gives that.
    fn claimed_point(&self, sheet: &Sheet) -> Option<Quantity> {
        if !sheet.slips(JUMPED_TO_MINIMUM) {
            return None;
        }
        let here = DVector::from_row_slice(self.point.numbers());
        let optima = self.run.subject.optima(self.run.plan.settings().maximise, Effort::Glance);
        let nearest = optima.into_iter().min_by_key(|optimum| norm(&(DVector::from_row_slice(optimum) - &here)))?;
        Some(Quantity::given(self.point.symbol.clone(), Value::vector(&nearest)))
    }

    /// The last row's own point is usually the answer, and then there is nothing to add.
    fn write_point(&self, sheet: &mut Sheet) {
        let (claimed, subject) = (self.claimed_point(sheet), &self.run.subject);
        let point = claimed.as_ref().unwrap_or(&self.point);
        if claimed.is_some() || self.taken == 0 || !subject.is_hand_sized() {
            sheet.write(Step::new(
                "end",
                point.symbol.clone(),
                Form::Vector(subject.variables().to_vec()),
                point.value.clone(),
            ));
        }
        if let Some(step) = subject.conversion(point) {
            sheet.write(step);
        }
    }

    fn value_step(&self, steps: usize, point: &Quantity) -> Step {
        self.sharply(|sharp| self.run.subject.value_step(("value", steps).into(), &sharp(point), None))
    }

    /// A step that is worked from the digits of points as they stand, and then is no surer than they are.
    fn sharply(&self, step: impl Fn(&dyn Fn(&Quantity) -> Quantity) -> Step) -> Step {
        let sharp = step(&|point| Quantity { value: Value::vector(&settled(point.numbers())), ..point.clone() })
            .value
            .numbers();
        let is_rounded = self.point.numbers().iter().any(|entry| entry.exact().is_none());
        let value: Vec<_> = sharp.into_iter().map(|number| self.as_found(number, is_rounded)).collect();
        Step { value: Value::vector(&value), ..step(&Quantity::clone) }
    }

    fn as_found(&self, number: Number, is_rounded: bool) -> Number {
        let found = as_found(Number::rounded(number.value()), self.taken.saturating_sub(1));
        if is_rounded && found.error() > Number::rounded(number.value()).error() { found } else { number }
    }

    fn write_value(&self, sheet: &mut Sheet) -> Quantity {
        let mut step = self.value_step(self.taken, self.claimed_point(sheet).as_ref().unwrap_or(&self.point));
        if sheet.slips(POINT_FOR_VALUE) {
            step.value = self.point.value.clone();
        }
        sheet.quantity(step)
    }

    fn last_record(&self) -> ProblemResult<&Record> {
        let no_step = || ProblemError::new("ask", "the run takes no step, so it has no last step to ask about");
        self.outcome.rows.last().ok_or_else(no_step)
    }

    fn write_drop(&self, sheet: &mut Sheet) -> ProblemResult<()> {
        let record = self.last_record()?;
        let before = sheet.quantity(self.value_step(record.row, &self.run.point(record.row, record.point())));
        let after = self.write_value(sheet);
        let climbs = self.run.plan.settings().maximise;
        let is_written =
            sheet.approach.entries.iter().any(|(step, _)| step.name == "value") || sheet.approach.rounding.is_some();
        let mut step = self.run.drop_step(before, after);
        // Two large values lose the digits in which they differ, and a long run's last two may agree in all of them.
        if let (Ok(f), false, false) =
            (self.run.subject.formula(), is_written, step.value.numbers()[0].exact().is_some())
        {
            let change = self.as_found(f.change(&settled(record.point()), &settled(record.next_point())), true);
            step.value = (if climbs { change } else { -change }).into();
        }
        sheet.write(step);
        Ok(())
    }

    fn write_distance(&self, sheet: &mut Sheet) -> ProblemResult<()> {
        let optimum = self.run.write_optimum(sheet)?;
        sheet.write(self.sharply(|sharp| self.run.distance_step(sharp(&self.point), optimum.clone())));
        Ok(())
    }

    fn write_rate(&self, sheet: &mut Sheet) -> ProblemResult<()> {
        let (record, recipe) = (self.last_record()?, &self.run.plan.recipe);
        sheet.excuse(StepId::point(record.row));
        let written = sheet.steps().iter().rfind(|step| step.id.name == "rate").cloned();
        let rate = self.outcome.trace.rates[record.row];
        if !rate.is_finite() {
            return Err(ProblemError::new("ask", "the last step's rate overflows or divides by zero"));
        }
        let given =
            recipe.settings.rate.as_ref().and_then(|rate| rate.0.constant()).filter(|given| given.value() == rate);
        sheet.write(match written {
            Some(step) => Step { id: "last-rate".into(), trials: None, ..step.part(Part::Given) },
            None => Step::new(
                "last-rate",
                self.run.notation.rate.to_text(),
                Form::NUMBER,
                given.unwrap_or(Number::rounded(rate).tidy()),
            )
            .advice(if recipe.finds_rate() { "" } else { "The rate is the same at every step." }),
        });
        Ok(())
    }

    fn write_fate(&self, sheet: &mut Sheet) -> ProblemResult<()> {
        let (word, reason) = fate(self.run)?;
        let options = &FATES[..FATES.iter().position(|fate| *fate == word).map_or(0, |place| place + 1).max(3)];
        let length = |record: &Record| {
            norm(&(DVector::from_row_slice(record.next_point()) - DVector::from_row_slice(record.point())))
        };
        let moves = Text::join(self.outcome.rows.iter().take(4).map(|record| length(record).marked()), ", ");
        let seen = (!moves.is_empty()).then(|| text!("the moves go {}, …", moves));
        sheet.withhold_picture();
        let step = Step::new("fate", "In the long run", Form::Word(options), Value::Word(word));
        sheet.write(
            step.advice("Compare the sizes of the moves: do they shrink, repeat or grow?")
                .because(seen.to_text())
                .note(reason),
        );
        Ok(())
    }
}

fn settled(point: &[Number]) -> Vec<Number> {
    point.iter().map(|entry| entry.settled()).collect()
}
