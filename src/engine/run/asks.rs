//! What can be asked about a run, and the steps that answer it once the rows are written.

use nalgebra::DVector;
use strum::VariantNames;

use super::runner::norm;
use super::task::Run;
use super::wording::Wording;
use super::{Method, Outcome, Slot, Stop};
use crate::engine::calculus::{applied, position};
use crate::engine::figure::Mark;
use crate::engine::{Form, Part, Posed, ProblemError, Sheet, Slip, Step, Value, Word};
use crate::maths::counted;
use crate::maths::{Number, point_text, tuple};

const FATES: &[Word] = &[Word::Converges, Word::Cycles, Word::Diverges, Word::Undefined];

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString, VariantNames)]
#[strum(serialize_all = "kebab-case")]
pub(in crate::engine) enum Ask {
    Point,
    Value,
    Drop,
    Distance,
    Rate,
    Steps,
    Update,
    Fate,
}

impl Ask {
    pub const NAMES: &[&str] = Self::VARIANTS;

    /// The rows to show, for an ask that does not depend on how many there are.
    pub fn usual_steps(self) -> Option<usize> {
        matches!(self, Self::Update | Self::Fate).then_some(3)
    }

    pub(super) fn question(self, run: &Run) -> String {
        let (words, steps) = (Wording::new(run), run.plan.steps);
        let open_ended = run.plan.has_tolerance();
        let last = if open_ended { "the last point".into() } else { words.point(steps) };
        match self {
            Self::Point if run.subject.variables() != run.subject.reported_variables() => {
                format!("Find {last}, then give it in the data's own units.")
            }
            Self::Point => format!("Find {last}."),
            Self::Value if open_ended => "Find f at the last point.".into(),
            Self::Value => format!("Find f({last})."),
            Self::Drop if open_ended => "How much does f drop in the last step?".into(),
            Self::Drop => format!("How much does f drop from {} to {last}?", words.point(steps.saturating_sub(1))),
            Self::Distance => format!("How far is {last} from the minimum?"),
            Self::Rate => format!("What rate takes it to {last}?"),
            Self::Steps => "How many steps does it take?".into(),
            Self::Update => run.update_question(),
            Self::Fate => "If it runs on for ever, what happens?".into(),
        }
    }

    pub(super) fn answer(self, run: &Run, sheet: &mut Sheet, outcome: &Outcome) -> Posed<()> {
        let ending = Ending::new(run, outcome);
        sheet.remark(ending.reason());
        let converted = run.subject.conversion(&ending.point);
        sheet.point = Some(converted.as_ref().map_or_else(|| ending.point.clone(), |step| step.value.numbers()));
        let form = match self {
            Self::Point => Form::Vector(run.subject.reported_variables().to_vec()),
            Self::Steps => Form::Count,
            _ => Form::NUMBER,
        };
        match self {
            Self::Fate => ending.write_fate(sheet)?,
            _ if let Some(word) = ending.failure(self) => {
                sheet.write(
                    Step::new("end", "The run", form, Value::Word(word))
                        .unnamed()
                        .advice("Look at where the rows are heading."),
                );
            }
            Self::Point => ending.write_point(sheet),
            Self::Value => drop(ending.write_value(sheet)),
            Self::Drop => ending.write_drop(sheet)?,
            Self::Distance => ending.write_distance(sheet)?,
            Self::Rate => ending.write_rate(sheet)?,
            Self::Steps | Self::Update => {
                let step = Step::new("steps", "Steps", form, Number::count(ending.taken));
                sheet.write(step.advice("Count the updates made before the stopping rule holds."));
            }
        }
        Ok(())
    }
}

struct Ending<'a> {
    run: &'a Run,
    outcome: &'a Outcome,
    words: Wording<'a>,
    taken: usize,
    point: Vec<Number>,
}

impl<'a> Ending<'a> {
    fn new(run: &'a Run, outcome: &'a Outcome) -> Self {
        let point = outcome.rows.last().map_or(&run.plan.start[..], |record| record.next.as_slice()).to_vec();
        Self { run, outcome, words: Wording::new(run), taken: outcome.trace.steps(), point }
    }

    fn name(&self) -> String {
        self.words.point(self.taken)
    }

    fn has_value(&self) -> bool {
        self.outcome.trace.values.last().is_some_and(|value| value.is_finite())
    }

    /// The word that is the answer, when the run never gets to what is asked.
    fn failure(&self, ask: Ask) -> Option<Word> {
        let needs_value = matches!(ask, Ask::Value | Ask::Drop);
        let finished =
            self.taken == self.run.plan.steps && !self.run.plan.has_tolerance() && (self.has_value() || !needs_value);
        match self.outcome.trace.stop {
            Stop::Cycles => Some(Word::Cycles),
            Stop::Diverged if !finished => Some(Word::Diverges),
            Stop::Undefined if !finished => Some(Word::Undefined),
            _ => None,
        }
    }

    fn reason(&self) -> String {
        let (name, plan) = (self.name(), &self.run.plan);
        let steps = counted(self.taken, "step");
        match self.outcome.trace.stop {
            Stop::Steps if plan.has_tolerance() => format!("It used all {steps} without meeting the tolerance."),
            Stop::Steps => String::new(),
            Stop::Converged => {
                let steepness = self.outcome.steepness.unwrap_or(Number::ZERO);
                format!(
                    "It converged after {steps}: {} = {} is within the tolerance.",
                    self.words.length(&self.words.slope(&name)),
                    steepness.marked()
                )
                .replace("= ≈", "≈ ")
            }
            Stop::Stalled if plan.step_tol.is_some() => {
                format!("It stalled after {steps}: the last move is within the tolerance.")
            }
            Stop::Stalled => format!("It stalled after {steps}: rounding hides any further progress."),
            Stop::Cycles => format!("It cycles: {name} is a point it has visited before, so it will never settle."),
            Stop::Diverged if plan.method == Method::ExactSearch => {
                format!("It diverges: from {name}, f falls for ever along the line.")
            }
            Stop::Diverged => format!("It diverges: after {steps} the numbers are running away."),
            Stop::Undefined if !self.has_value() => {
                format!("It can go no further: {name} is outside f's domain.")
            }
            Stop::Undefined if plan.method == Method::Newton => {
                format!("It can go no further: the Hessian at {name} has no inverse.")
            }
            Stop::Undefined => format!("It can go no further: the step from {name} is undefined."),
        }
    }

    /// Where someone who jumps to the minimum would say the run is.
    fn claimed_point(&self, sheet: &Sheet) -> Option<&Vec<Number>> {
        let distance =
            |minimum: &&Vec<Number>| norm(&(DVector::from_row_slice(minimum) - DVector::from_row_slice(&self.point)));
        sheet.slips(Slip::JumpedToMinimum).then(|| self.run.subject.minima().iter().min_by_key(distance)).flatten()
    }

    /// The last row's own point is usually the answer, and then there is nothing to add.
    fn write_point(&self, sheet: &mut Sheet) {
        let claimed = self.claimed_point(sheet);
        let point = claimed.unwrap_or(&self.point);
        if claimed.is_some() || self.taken == 0 || !self.run.subject.is_hand_sized() {
            let form = Form::Vector(self.run.subject.variables().to_vec());
            sheet.write(Step::new("end", self.name(), form, Value::vector(point)));
        }
        if let Some(step) = self.run.subject.conversion(point) {
            sheet.write(step);
        }
    }

    fn value_step(&self, steps: usize, point: &[Number]) -> Step {
        let (subject, label) = (&self.run.subject, applied("f", self.words.point(steps)));
        subject.explain_value(Step::new(("value", steps), label, Form::NUMBER, subject.value_at(point)), point)
    }

    fn write_value(&self, sheet: &mut Sheet) -> Number {
        let mut step = self.value_step(self.taken, self.claimed_point(sheet).unwrap_or(&self.point));
        if sheet.slips(Slip::PointForValue) {
            step.value = Value::vector(&self.point);
        }
        sheet.number(step)
    }

    fn last_record(&self) -> Posed<&super::Record<Number>> {
        let no_step = || ProblemError::new("ask", "the run takes no step, so it has no last step to ask about");
        self.outcome.rows.last().ok_or_else(no_step)
    }

    fn write_drop(&self, sheet: &mut Sheet) -> Posed<()> {
        let record = self.last_record()?;
        let before = sheet.number(self.value_step(record.row, record.x.as_slice()));
        let after = self.write_value(sheet);
        let step = Step::new("drop", "drop", Form::NUMBER, before - after)
            .formula(format!("f({}) − f({})", self.words.point(record.row), self.name()))
            .working(format!("{before} − {}", after.operand()));
        sheet.write(step);
        Ok(())
    }

    fn write_distance(&self, sheet: &mut Sheet) -> Posed<()> {
        let [minimum] = self.run.subject.minima() else {
            let found = self.run.subject.minima().len();
            return Err(ProblemError::new(
                "ask",
                format!("distance needs f to have exactly one minimum, and {found} were found"),
            ));
        };
        let form = Form::Vector(self.run.subject.variables().to_vec());
        let best = format!("{}*", self.words.letter().0);
        let step = Step::new("minimum", &best, form, Value::vector(minimum))
            .advice(format!("The minimum {best} is where the gradient is zero."));
        let minimum = sheet.numbers(step.working(format!("the solution of {} = 0", self.run.subject.gradient_text())));
        sheet.draw(Mark::Point { at: position(minimum.as_slice()), label: best.clone() });
        let gap = DVector::from_row_slice(&self.point) - minimum.column(0);
        let target = if gap.len() == 1 { minimum[0].operand() } else { point_text(minimum.as_slice()) };
        let step = Step::new("distance", "distance", Form::NUMBER, norm(&gap))
            .formula(self.words.length(&format!("{} − {best}", self.name())))
            .working(self.words.length(&format!("{} − {target}", tuple(&self.point))));
        sheet.write(step);
        Ok(())
    }

    fn write_rate(&self, sheet: &mut Sheet) -> Posed<()> {
        let record = self.last_record()?;
        sheet.excuse(record.id(Slot::Point));
        let written = sheet.steps().iter().rfind(|step| step.id.name == "rate").cloned();
        sheet.write(match written {
            Some(step) => Step { id: "last-rate".into(), detail: Vec::new(), ..step.part(Part::Given) },
            None => Step::new("last-rate", self.words.rate.to_string(), Form::NUMBER, record.rate)
                .advice(if self.run.plan.finds_rate() { "" } else { "The rate is the same at every step." }),
        });
        Ok(())
    }

    fn write_fate(&self, sheet: &mut Sheet) -> Posed<()> {
        let word = self.run.subject.fate(&self.run.plan)?;
        let options = if word == Word::Undefined { FATES } else { &FATES[..3] };
        let step = Step::new("fate", "In the long run", Form::Word(options), Value::Word(word));
        let moves: Vec<_> =
            self.outcome.rows.iter().take(4).map(|record| norm(&(&record.next - &record.x)).marked()).collect();
        let working = if moves.is_empty() { String::new() } else { format!("the moves go {}, …", moves.join(", ")) };
        sheet.withhold_picture();
        sheet.write(step.advice("Compare the sizes of the moves: do they shrink, repeat or grow?").working(working));
        Ok(())
    }
}
