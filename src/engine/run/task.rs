//! A run as a problem: its statement, its slips, and the working of it.

use std::collections::VecDeque;
use std::sync::{Arc, OnceLock};

use super::asks::Ask;
use super::plan::START;
use super::wording::Wording;
use super::{FormulaObjective, Method, Plan, Record, Runner, Slot, Stop, Trace};
use crate::engine::calculus::{DERIVATIVE_SLIPS, definition};
use crate::engine::field::Field;
use crate::engine::figure::Figure;
use crate::engine::survey::survey;
use crate::engine::{Class, Fields, Manner, Posed, Sheet, Slip, Task};
use crate::maths::{Function, Name, Number, Real, point_text};

/// A run of up to this many steps is worked exactly, for as long as its numbers allow.
const EXACT_STEPS: usize = 200;
/// A run of up to this many steps is worded in full. A longer one keeps its first and last rows.
const WHOLE_ROWS: usize = 12;
const FIRST_ROWS: usize = 4;
const LAST_ROWS: usize = 2;

pub(in crate::engine) fn pose(method: Method, fields: &Fields) -> Posed<Arc<dyn Task>> {
    let f = fields.function()?;
    let ask = fields.word(&Field::ask(Ask::NAMES))?;
    let start = match ask {
        Ask::Update if !fields.has(&START) => Vec::new(),
        _ => fields.point_of(&START, &f)?,
    };
    let plan = Plan::read(method, fields, start, ask.usual_steps())?;
    if method == Method::Newton {
        f.hessian()?;
    }
    Ok(Arc::new(Run {
        f,
        plan,
        ask,
        rate_symbol: fields.rate_symbol.clone(),
        minima: OnceLock::new(),
        length: OnceLock::new(),
    }))
}

pub(super) struct Run {
    pub f: Function,
    pub plan: Plan,
    pub ask: Ask,
    pub rate_symbol: Name,
    minima: OnceLock<Vec<Vec<Number>>>,
    /// How many steps the right working takes.
    length: OnceLock<usize>,
}

/// A step's record, with f at the point where it lands.
pub(super) type Landing = (Record<Number>, Number);

/// A finished run, with the records of the rows that are worded.
pub(super) struct Outcome {
    pub trace: Trace,
    pub rows: Vec<Landing>,
}

impl Run {
    /// The points that are, or may be, minima.
    pub fn minima(&self) -> &[Vec<Number>] {
        self.minima.get_or_init(|| {
            let mut points = survey(&self.f, None).map(|survey| survey.points).unwrap_or_default();
            let wanted = if points.iter().any(|point| point.class == Class::Minimum) {
                Class::Minimum
            } else {
                Class::Inconclusive
            };
            points.retain(|point| point.class == wanted);
            points.into_iter().map(|point| point.at).collect()
        })
    }

    fn length(&self) -> usize {
        *self.length.get_or_init(|| perform(&self.f, &self.plan, Manner::default()).trace.steps())
    }

    /// The plan as someone with this slip would follow it.
    fn plan_for(&self, slip: Option<Slip>) -> Plan {
        let steps = match slip {
            Some(Slip::TooFewSteps) => self.length().saturating_sub(1),
            Some(Slip::TooManySteps) => self.length() + 1,
            // Nobody follows a mistaken run much past the length of the right one.
            Some(_) => return Plan { steps: self.plan.steps.min(2 * self.length() + 10), ..self.plan.clone() },
            None => return self.plan.clone(),
        };
        Plan { steps, tol: None, step_tol: None, ..self.plan.clone() }
    }
}

/// Runs exactly where that is short enough, and otherwise in floating point.
fn perform(f: &Function, plan: &Plan, manner: Manner) -> Outcome {
    let short = Plan { steps: plan.steps.min(EXACT_STEPS.max(manner.rows)), ..plan.clone() };
    if short.steps == plan.steps || plan.has_tolerance() || !manner.entries.is_empty() || manner.rows > 0 {
        let outcome = perform_in::<Number>(f, &short, manner);
        if short.steps == plan.steps || outcome.trace.stop != Stop::Steps {
            return outcome;
        }
    }
    perform_in::<f64>(f, plan, manner)
}

fn perform_in<S: Real>(f: &Function, plan: &Plan, manner: Manner) -> Outcome {
    let runner = Runner::new(FormulaObjective::<S>::new(f), plan).slipping(manner.slip, manner.version);
    let amends = !manner.entries.is_empty() || manner.rounding.is_some();
    let amend = |row: usize, slot: Slot, entries: &mut [S]| {
        if amends {
            let mut numbers: Vec<_> = entries.iter().map(|entry| entry.number()).collect();
            manner.amend((slot.into(), row).into(), &mut numbers);
            entries.iter_mut().zip(numbers).for_each(|(entry, number)| *entry = S::of(number));
        }
    };
    let (mut first, mut last) = (Vec::new(), VecDeque::new());
    let keep = |record: Record<S>, value: S| {
        if first.len() < WHOLE_ROWS.max(manner.rows) {
            first.push((record, value));
        } else {
            last.truncate(LAST_ROWS - 1);
            last.push_front((record, value));
        }
    };
    let trace = Trace::record(runner, amend, keep);
    let is_shown = |row: usize| {
        trace.steps() <= WHOLE_ROWS || row < FIRST_ROWS.max(manner.rows) || row + LAST_ROWS >= trace.steps()
    };
    let kept = first.into_iter().chain(last.into_iter().rev()).filter(|(record, _)| is_shown(record.row));
    Outcome { rows: kept.map(|(record, value)| (record.in_numbers(), value.number())).collect(), trace }
}

impl Task for Run {
    fn setting(&self) -> String {
        let (plan, words) = (&self.plan, Wording::new(self));
        let method = match plan.method {
            Method::Descent => "",
            Method::Momentum => " by the heavy ball",
            Method::Nesterov => " by Nesterov's method",
            Method::Newton => " by Newton's method",
            Method::Backtracking => " by backtracking",
            Method::ExactSearch => " by exact line search",
        };
        let start = if plan.start.is_empty() {
            String::new()
        } else {
            format!(" from {} = {}", words.point(0), point_text(&plan.start))
        };
        format!(
            "Minimise {}{method}{start}{}.{}{}",
            definition(&self.f),
            words.settings(),
            words.search_rule(),
            words.stopping_rule()
        )
    }

    fn question(&self) -> String {
        self.ask.question(self)
    }

    fn work(&self, sheet: &mut Sheet) -> Posed<()> {
        if self.ask == Ask::Update {
            return self.update_rule(sheet);
        }
        let (f, plan) = (self.f.with_rules(sheet.manner.rules())?, self.plan_for(sheet.manner.slip));
        let outcome = perform(&f, &plan, sheet.manner);
        sheet.picture(|| {
            let path = outcome.trace.path("");
            // The rows that are worded are enough to frame a long run.
            let keep_in_view = outcome.rows.iter().map(|(record, _)| path.points[record.row + 1].clone()).collect();
            Figure { keep_in_view, paths: vec![path], ..Figure::of(&self.f) }
        });
        Wording::new(self).write_rows(sheet, &f, &outcome)?;
        self.ask.answer(self, sheet, &outcome)?;
        outcome.trace.report(sheet);
        Ok(())
    }

    fn slips(&self) -> Vec<Slip> {
        /// Past this, nobody worked the run by hand.
        const LONGEST_DIAGNOSED: usize = 10_000;
        let (plan, n) = (&self.plan, self.f.dimension());
        let (newton, fixed) =
            (plan.method == Method::Newton, plan.method != Method::Newton && plan.backtracking.is_none());
        let walks = self.ask != Ask::Update;
        if self.ask == Ask::Fate || walks && self.length() > LONGEST_DIAGNOSED {
            return Vec::new();
        }
        let applicable = [
            (Slip::PointForValue, self.ask == Ask::Value && n == 1),
            (Slip::PlusSign, true),
            (Slip::NotInverted, newton),
            (Slip::RootFinding, newton && n == 1),
            (Slip::DiagonalOnly, newton && n > 1 && walks),
            (Slip::NoMomentum, plan.method.coasts()),
            (Slip::LookAhead, plan.method.coasts()),
            (Slip::NoShrink, plan.backtracking.is_some() && walks),
            (Slip::AnyDecrease, plan.backtracking.is_some() && walks),
            (Slip::FixedRate, plan.rate.varies() && walks),
            (Slip::CounterOff, plan.has_schedule() && walks),
            (Slip::StaleGradient, walks),
            (Slip::NoRate, !newton),
            (Slip::TooFewSteps, walks),
            (Slip::TooManySteps, walks),
            (Slip::InPlace, n > 1 && fixed && plan.method != Method::ExactSearch && walks),
            (Slip::JumpedToMinimum, matches!(self.ask, Ask::Point | Ask::Value)),
            (Slip::ValueForSlope, true),
        ];
        applicable.into_iter().filter_map(|(slip, applies)| applies.then_some(slip)).chain(DERIVATIVE_SLIPS).collect()
    }

    fn variables(&self) -> &[Name] {
        self.f.variables()
    }
}
