//! What is said to the learner. It shows their slip with their own numbers, and never the value that is asked for.

use super::Precision;
use super::compare::{Typed, ends};
use crate::engine::{Form, Slip, Step, Value};
use crate::maths::Number;

/// The first step at which a slip's working parts from the right one.
pub(super) struct Fork {
    pub slip: Slip,
    pub slipped: Step,
    pub right: Step,
}

impl Fork {
    fn sentence(&self) -> String {
        let (slipped, right, value) = (&self.slipped, &self.right, &self.slipped.value);
        let yours = format!("{}{}{value}", slipped.working, slipped.link());
        let sum = if right.working.is_empty() { &right.formula } else { &right.working };
        let (found, label) = (
            format!("{}{}{value}", slipped.label, if slipped.is_equation() { slipped.link() } else { ": " }),
            &right.label,
        );
        let rule = right.lead(&right.stages().last().copied().into_iter().collect::<Vec<_>>());
        let place = slipped.label.strip_prefix("At ").map(|point| format!("At {point}, ")).unwrap_or_default();
        let sentence = match self.slip {
            Slip::PlusSign if matches!(value, Value::Formulas(_)) => format!("{} adds the step. The rule subtracts it.", slipped.working),
            Slip::PlusSign => format!("{yours} goes the wrong way. The rule subtracts: {sum}."),
            Slip::NoRate => format!("{yours} leaves out the rate. Scale the slope first: {sum}."),
            Slip::StaleGradient => format!("That reuses the old slope {value}. The point has moved, so take it afresh: {rule}."),
            Slip::TooFewSteps if matches!(slipped.form, Form::Count) => "That is one too few. The step that meets the rule counts too.".into(),
            Slip::TooManySteps if matches!(slipped.form, Form::Count) => "That is one too many. The start is not a step.".into(),
            Slip::TooFewSteps => format!("{value} is one step short. Take one more to reach {label}."),
            Slip::TooManySteps => format!("{value} is one step too far. The start is step 0, so stop one sooner, at {label}."),
            Slip::InPlace => format!("The slopes {value} use a coordinate that had already moved. Take them all at the same point: {rule}."),
            Slip::ValueForSlope if right.id.name == "gradient" => format!("That steps by the height of f, {value}. The rule uses its slope: {rule}."),
            Slip::ValueForSlope => "That steps by the height of f. The rule uses its slope, the derivative.".into(),
            Slip::JumpedToMinimum => format!("{value} belongs to the minimum, where the run is heading. The question is where it has got to: {label}."),
            Slip::FixedRate => format!("That keeps the rate at {value}. It changes at each step: {rule}."),
            Slip::CounterOff => format!("{yours} has the counter t off by one. Here {rule}."),
            Slip::PointForValue => format!("{value} is the point. The question wants the height of f there: {rule}."),
            Slip::PowerRule => format!("That comes from {found}, which loses an exponent. Bring it down in front: xⁿ gives nxⁿ⁻¹."),
            Slip::ChainRule => format!("That comes from {found}, which drops an inner derivative. Multiply by the derivative of what is inside."),
            Slip::NotInverted => format!("{yours} multiplies by the curvature. Newton divides by it: {sum}."),
            Slip::RootFinding => format!("{yours} is x − f/f′, which seeks a zero of f. A minimum is a zero of f′, so use x − f′/f″: {sum}."),
            Slip::DiagonalOnly if matches!(value, Value::Word(_)) => {
                format!("{place}{} suggests that, but the cross terms count too. Use the determinant or the eigenvalues.", slipped.working)
            }
            Slip::DiagonalOnly => format!("{found} drops the cross terms. Newton needs the whole Hessian."),
            Slip::NoMomentum => format!("That is plain descent. Carry on part of the last move as well: {rule}."),
            Slip::LookAhead => {
                "That takes the slope in the other method's place. The heavy ball takes it where you stand; Nesterov coasts first.".into()
            }
            Slip::NoShrink => format!("That keeps the first rate tried, {value}, but it fails the test. Shrink it until it passes."),
            Slip::AnyDecrease => format!("At rate {value}, f does fall, but by less than the Armijo condition demands. Shrink again."),
            Slip::OneOverC => format!("{} stops where steps begin to cross the minimum. Crossing still converges, up to twice that.", slipped.working),
            Slip::CoefficientForCurvature => format!("That reads the curvature off the coefficients, as {value}. It is the second derivative: ax² has curvature 2a."),
            Slip::SmallestCurvature => format!("{} uses the gentlest curvature. The steepest direction blows up first, so use the largest.", slipped.working),
            Slip::ClosedEnd => "The ends do not belong: at the top one the run bounces for ever, and at 0 it never moves. Use < for both.".into(),
            Slip::MinMaxSwapped => format!("{place}that is upside down. Positive curvature is a bowl, so a minimum; negative is a cap, so a maximum."),
            Slip::FlatMeansMinimum => format!("{place}flat need not mean lowest: hilltops and saddles are flat too. Check the signs of the curvature."),
            Slip::SingularDecided => format!("{place}{}, so the second-derivative test cannot decide, whatever the point turns out to be.", right.working),
            Slip::SignFlipped if matches!(value, Value::Selection(_)) => format!("{}: f rises that way. Downhill is a negative slope.", slipped.working),
            Slip::SignFlipped => format!("{value} has the sign flipped. The slope uses the gradient itself, with no minus: {sum}."),
            Slip::LevelAsDescent => format!("{}: that way is level, along the contour. Descent needs a slope below 0.", slipped.working),
            Slip::NoFactorial => format!("That comes from {value}, which has no factorials. Divide the term of degree k by k!: by 2, then 6, then 24."),
            Slip::OrderTooLow => format!("{value} is right as far as it goes. It stops one order too soon."),
            Slip::NoFactorTwo => format!("{found} is half the gradient. Differentiating a square brings down a 2: {rule}."),
            Slip::MissedPoint | Slip::ExtraPoint => self.slip.title().into(),
        };
        // Only a sentence that begins with a word takes a capital: x₁ must stay as it is.
        match sentence.split_once(' ') {
            Some(("that" | "flat" | "the" | "an", _)) => sentence[..1].to_uppercase() + &sentence[1..],
            _ => sentence,
        }
    }
}

/// The likeliest slip in full, and any others by name.
pub(super) fn diagnosis(forks: &[Fork]) -> String {
    let mut others: Vec<_> = forks.iter().skip(1).map(|fork| fork.slip.title()).collect();
    others.truncate(2);
    let also = (!others.is_empty()).then(|| format!(" You would also get it by {}.", others.join(", or by ")));
    forks.first().map(Fork::sentence).unwrap_or_default() + &also.unwrap_or_default()
}

pub(super) fn too_short(precision: Precision, numbers: &[Number]) -> String {
    format!("Nearly: that is right, but too rough. Give it exactly, or rounded to {}.", precision.describe(numbers))
}

pub(super) const CARRIED: &str = "Right, going on from your own earlier number. Only that first slip counts.";

/// What is known about an answer that no slip explains. It guesses nothing.
pub(super) fn unexplained(typed: Typed, step: &Step) -> String {
    let misses = typed.misses(&step.value);
    match (&step.value, typed.value, typed.form) {
        (Value::Selection(key), Value::Selection(chosen), Form::Selection { options, .. }) => {
            match chosen.difference(key).next() {
                Some(wrong) if options.len() > 1 && chosen.len() > 1 => {
                    format!("Look again at {}. {}", wrong + 1, options[*wrong].why)
                }
                Some(wrong) => format!("Not that one. {}", options[*wrong].why),
                None if chosen.is_empty() => "At least one of them belongs.".into(),
                None => "Right so far, but there is more to select.".into(),
            }
        }
        (Value::Range(key), Value::Range(range), _) => {
            let is_off = |index: usize| {
                !typed.same_end(ends(key)[index], ends(range)[index], &|a, b| typed.precision.accepts(a, b))
            };
            match (is_off(0), is_off(1)) {
                (true, true) => "Both ends are off.",
                (true, false) => "The upper end is right. The lower one is off.",
                (false, true) => "The lower end is right. The upper one is off.",
                (false, false) => "The ends are in the right places. Check whether each one belongs to the range.",
            }
            .into()
        }
        (Value::Numbers(key), Value::Numbers(_), _) if typed.matches(&Value::Numbers(-key)) => {
            "The size is right, but the sign is not.".into()
        }
        (Value::Numbers(key), Value::Numbers(_), Form::Vector(_))
            if Typed { form: &Form::Unordered(key.len()), ..typed }.matches(&step.value) =>
        {
            format!("Those are the right numbers in the wrong order. Give {}.", super::example(typed.form))
        }
        (Value::Numbers(key), ..) if key.len() > 1 && !misses.is_empty() => {
            entries_off(typed.form, key.shape(), &misses)
        }
        (Value::Formulas(key), ..) if key.len() > 1 && !misses.is_empty() => {
            entries_off(typed.form, key.shape(), &misses)
        }
        (_, Value::Word(_), _) | (Value::Word(_), ..) => format!("Not that. {}", step.advice),
        _ => "Not that. Check your working a line at a time.".into(),
    }
}

fn entries_off(form: &Form, (rows, columns): (usize, usize), misses: &[usize]) -> String {
    let name = |index: &usize| match form {
        _ if columns > 1 => format!("row {}, column {}", index % rows + 1, index / rows + 1),
        Form::Vector(names) => format!("the {} entry", names[*index]),
        Form::Formulas(form) if form.variables.len() == rows => format!("the {} entry", form.variables[*index]),
        _ => format!("entry {}", index + 1),
    };
    match (misses, form) {
        _ if misses.len() == rows * columns => "Every entry is off. Check your working a line at a time.".into(),
        (_, Form::Unordered(_)) => "Not all of those are right. Their sum should be the sum of the diagonal.".into(),
        ([only], _) => format!("Only {} is off.", name(only)),
        _ => format!("Check {}. The rest is right.", misses.iter().take(4).map(name).collect::<Vec<_>>().join(" and ")),
    }
}
