//! Working backwards: which values of its letters take a run to a given point.

use super::in_formulas::tidied;
use super::plan::REACHES;
use super::walk::Walk;
use super::{Ask, Run};
use crate::engine::field::GIVEN;
use crate::engine::given::Order;
use crate::engine::landscape::{Effort, Roots, is_minimum, roots};
use crate::engine::letters::{listed, trial_values};
use crate::engine::rule::Schedule;
use crate::engine::{
    Approach, Fact, Fields, Form, ProblemError, ProblemResult, Quantity, Sheet, Slip, Solutions, Step, Value, Word,
    calculus,
};
use crate::maths::{Builtin, Expr, Function, Name, Number, Polynomial, Rules, Text, Tidier, ToText, written};
use crate::text;

/// The name of the last step.
pub(super) const SOLUTIONS: &str = "solutions";
const MOST_UNKNOWNS: usize = 4;
/// An equation holds at trial values if it is this close to zero.
const SLACK: f64 = 1e-9;

pub(super) const NOT_POSITIVE: Slip = Slip::new("rate-not-positive", "keeping a rate that is not positive", |_| {
    "Each of those solves the equation, but a rate must be positive. Leave out any that is not.".into()
})
.at_end();

pub(super) enum Target {
    Point(Vec<Expr>),
    /// A minimum or, for a run that climbs, a maximum.
    Optimum(Word),
}

pub(super) struct Goal {
    target: Target,
    /// If they are not all the letters, there is just one, and it is found as a formula of the rest.
    pub unknowns: Vec<Name>,
    /// What a solution must satisfy as well.
    order: Vec<Order>,
}

impl Target {
    pub fn read(fields: &Fields, variables: &[Name]) -> ProblemResult<Self> {
        match fields.read(&REACHES, |text| Ok(Word::read(text.text(), &[Word::Minimum, Word::Maximum])))? {
            Some(Word::Minimum | Word::GlobalMinimum) => Ok(Self::Optimum(Word::Minimum)),
            Some(_) => Ok(Self::Optimum(Word::Maximum)),
            None => fields.values(&REACHES, variables).map(Self::Point),
        }
    }

    pub fn letters(&self) -> Vec<Name> {
        if let Self::Point(entries) = self { entries.iter().flat_map(Expr::variables).collect() } else { Vec::new() }
    }
}

fn refusal(message: impl std::fmt::Display) -> ProblemError {
    ProblemError::new(REACHES.name, message)
}

fn cannot_tell(unknowns: &[Name]) -> ProblemError {
    refusal(format!(
        "cannot tell which values of {} get there: algebra does not settle the equations",
        listed(unknowns)
    ))
    .help("take fewer steps, or put values for some letters in given")
}

impl Run {
    pub(super) fn goal(&self, target: Target, order: Vec<Order>) -> ProblemResult<Goal> {
        let climbs = self.plan.settings().maximise;
        match &target {
            _ if self.letters.is_empty() => {
                return Err(refusal("there is no letter to solve for").help("put one in a field, as in rate eta"));
            }
            _ if !matches!(self.ask, Ask::Point | Ask::Rate) => {
                return Err(refusal("reaches asks for the letters").help("leave out ask"));
            }
            Target::Optimum(_) if self.plan.gradients.is_some() => {
                return Err(refusal("without f, its minimum is not known").help("give the point"));
            }
            Target::Optimum(word) if (*word == Word::Maximum) != climbs => {
                return Err(refusal(format!("this run heads for a {}", self.optimum_word()))
                    .help("give the point, or change maximise"));
            }
            _ => {}
        }
        if let Some(letter) =
            order.iter().flat_map(|order| order.formula().variables()).find(|letter| !self.letters.contains(letter))
        {
            return Err(ProblemError::new(GIVEN.name, format!("{letter} is not a letter of this problem")));
        }
        Ok(Goal { target, order, unknowns: self.letters.clone() })
    }

    /// Where the letters cannot all be found, the rate or β is wanted as a formula of the others.
    pub(super) fn choose_unknowns(&mut self) -> ProblemResult<()> {
        let settings = self.plan.settings();
        let lone = [&settings.rate, &settings.beta].into_iter().flatten().find_map(|schedule| match &schedule.0 {
            Expr::Variable(letter) if !schedule.varies() && settings.rates.is_empty() => Some(letter.clone()),
            _ => None,
        });
        let (Some(goal), Some(letter), 2..) = (&self.goal, lone, self.letters.len()) else { return Ok(()) };
        let is_open = self.letters.len() > self.dimension().min(MOST_UNKNOWNS) || {
            let mut sheet = Sheet::new(Approach::default(), self.letters.clone());
            let (left, right) = self.write_sides(&mut sheet, goal, &mut self.walk(&self.plan, Approach::default())?)?;
            roots(&differences(&left, &right), &self.letters).is_none_or(|roots| !roots.on_curve.is_empty())
        };
        self.goal.iter_mut().filter(|_| is_open).for_each(|goal| goal.unknowns = vec![letter.clone()]);
        Ok(())
    }

    pub(super) fn goal_question(&self, goal: &Goal) -> Text {
        let last = self.notation.point_after(self.plan.steps);
        let arrives = match &goal.target {
            Target::Point(entries) => last.equals(Quantity::at(entries).symbol).into(),
            Target::Optimum(_) => {
                text!("{} {} {}", last, if self.has_one_optimum() { "the" } else { "a" }, self.optimum_word())
            }
        };
        let others: Vec<_> = self.letters.iter().filter(|letter| !goal.unknowns.contains(letter)).cloned().collect();
        let in_terms = (!others.is_empty()).then(|| text!(" Answer in terms of {}.", listed(&others)));
        let within = (!goal.order.is_empty())
            .then(|| text!(", with {},", Text::join(goal.order.iter().map(Order::formula), " and ")));
        text!("For which {}{} is {}?{}", listed(&goal.unknowns), within, arrives, in_terms)
    }

    fn has_one_optimum(&self) -> bool {
        let subject = &self.subject;
        subject.letters().is_empty()
            && subject.critical_points().is_some()
            && subject.optima(self.plan.settings().maximise, Effort::Full).len() == 1
    }

    /// The two things that must be equal. Without one optimum to aim at, the last gradient must be zero.
    fn write_sides(&self, sheet: &mut Sheet, goal: &Goal, walk: &mut Walk) -> ProblemResult<(Quantity, Quantity)> {
        let (steps, f) = (walk.rows.len(), walk.f.clone());
        let last = walk.quantity(self, steps);
        Ok(match &goal.target {
            Target::Point(entries) => (last, Quantity::at(entries)),
            Target::Optimum(_) if self.has_one_optimum() => (last, self.write_optimum(sheet)?),
            Target::Optimum(word) if may_have_corners(&f) => {
                return Err(refusal(format!("cannot tell where every {word} is: one may be where f has no slope"))
                    .help("give the point"));
            }
            Target::Optimum(_) => {
                let step = calculus::gradient_step(("gradient", steps).into(), &f, f.gradient(), &last, None);
                (sheet.quantity(tidied(step, walk)), Quantity::at(&vec![0.into(); self.dimension()]))
            }
        })
    }

    pub(super) fn write_solutions(&self, sheet: &mut Sheet, goal: &Goal, walk: &mut Walk) -> ProblemResult<()> {
        let (left, right) = self.write_sides(sheet, goal, walk)?;

        let equations: Vec<_> = differences(&left, &right).iter().map(|equation| walk.tidied(equation)).collect();
        let wanted = left.symbol.clone().equals(&right.symbol);
        let sides = left.value.entries().into_iter().zip(right.value.entries());
        let system = Text::join(sides.map(|(left, right)| left.equals(right)), " and ");
        let step = match &goal.unknowns[..] {
            [unknown] if self.letters.len() > 1 => {
                let formula =
                    self.formula_for(unknown, &equations, goal, walk).ok_or_else(|| cannot_tell(&goal.unknowns))?;
                Step::new(SOLUTIONS, unknown.to_text(), Form::NUMBER, Value::of(&[formula]))
                    .because(text!("the point where {} holds", system))
            }
            unknowns => {
                let (value, note) = self.solutions(&equations, goal, walk, sheet.slips(NOT_POSITIVE))?;
                sheet.letters.clear();
                if let Value::Solutions(found) = &value {
                    sheet.fact("solutions", Fact::Rows(unknowns.len(), calculus::position(&found.values.concat())));
                }
                let expanded = multiplied_out(&equations, unknowns).map(|equation| text!(", so {}", equation));
                Step::new(SOLUTIONS, "Solutions", Form::Solutions(unknowns.to_vec()), value)
                    .because(text!("{}, so {}{}", wanted, system, expanded))
                    .note(note)
            }
        };
        sheet.write(step.advice(text!(
            "Set {}, and solve for {}. Look for every solution.",
            wanted,
            listed(&goal.unknowns)
        )));
        Ok(())
    }

    /// Every solution, and a note on those that are left out.
    fn solutions(
        &self,
        equations: &[Expr],
        goal: &Goal,
        walk: &Walk,
        keeps_any_rate: bool,
    ) -> ProblemResult<(Value, Text)> {
        let unknowns = &goal.unknowns;
        if unknowns.len() > MOST_UNKNOWNS {
            return Err(refusal(format!(
                "there are {} letters to solve for, and the limit is {MOST_UNKNOWNS}",
                unknowns.len()
            )));
        }
        let Roots { mut points, on_curve } = roots(equations, unknowns).ok_or_else(|| cannot_tell(unknowns))?;
        let is_allowed = |values: &[Number]| goal.order.iter().all(|order| order.holds(unknowns, values));
        points.retain(|values| {
            is_allowed(values)
                && walk.rows.iter().flatten().flatten().all(|entry| entry.at(unknowns, values).is_finite())
        });
        let (points, backwards): (Vec<_>, Vec<_>) =
            points.into_iter().partition(|values| keeps_any_rate || self.has_positive_rates(values, walk));
        let (mut values, mut others) = (Vec::new(), Vec::new());
        for point in points {
            if self.is_arrival(goal, &point, walk).ok_or_else(|| cannot_tell(unknowns))? {
                &mut values
            } else {
                &mut others
            }
            .push(point);
        }
        if !on_curve.is_empty() {
            let counts = |values: &Vec<Number>| {
                is_allowed(values)
                    && self.has_positive_rates(values, walk)
                    && self.is_arrival(goal, values, walk) == Some(true)
            };
            return if on_curve.iter().any(counts) {
                Ok((Value::Word(Word::InfinitelyMany), Text::EMPTY))
            } else {
                Err(cannot_tell(unknowns))
            };
        }
        let solutions = |values: Vec<_>| {
            (!values.is_empty()).then(|| Value::Solutions(Solutions { unknowns: unknowns.clone(), values }))
        };
        let notes = [
            solutions(backwards).map(|left_out| text!("A rate is positive, which rules out {}.", left_out)),
            solutions(others).map(|left_out| {
                text!("With {} the run is at a flat point that is no {}.", left_out, self.optimum_word())
            }),
        ];
        Ok((solutions(values).unwrap_or(Value::Word(Word::None)), Text::join(notes, " ")))
    }

    fn has_positive_rates(&self, values: &[Number], walk: &Walk) -> bool {
        let settings = self.plan.settings();
        let scheduled = |rate: &Schedule, row: usize| rate.of(&(self.plan.first + row as i32).into());
        let rate =
            |row: usize| settings.rates.get(row).cloned().or_else(|| Some(scheduled(settings.rate.as_ref()?, row)));
        let rates: Vec<_> = (0..walk.rows.len()).filter_map(rate).map(|rate| rate.at(&self.letters, values)).collect();
        // A schedule may begin at zero.
        rates.is_empty()
            || !rates.iter().any(|rate| rate.is_negative())
                && rates[rates.len() - 1].is_positive()
                && (settings.rates.is_empty() || rates.iter().all(|rate| rate.is_positive()))
    }

    /// Whether a solution of the equations is where the run must be, if that is settled: a flat point may be a saddle.
    fn is_arrival(&self, goal: &Goal, values: &[Number], walk: &Walk) -> Option<bool> {
        if matches!(goal.target, Target::Point(_)) || self.has_one_optimum() {
            return Some(true);
        }
        let f = walk.f.filled(&self.letters, values).ok()?;
        let f = if self.plan.settings().maximise { f.negated().ok()? } else { f };
        is_minimum(
            &f,
            &walk.point(walk.rows.len()).iter().map(|entry| entry.at(&self.letters, values).tidy()).collect(),
        )
    }

    /// The one value of `unknown` that solves the equations whatever the other letters are, if each factor that has it is linear.
    fn formula_for(&self, unknown: &Name, equations: &[Expr], goal: &Goal, walk: &Walk) -> Option<Expr> {
        let first = equations.iter().find(|equation| equation.uses(unknown))?;
        let product = Tidier::default()
            .factored(first)
            .filter(|_| matches!(first, Expr::Sum(_)))
            .unwrap_or_else(|| first.clone());
        let mut found: Vec<Expr> = Vec::new();
        for factor in factors(&product).into_iter().filter(|factor| factor.uses(unknown)) {
            let slope = factor.derivative(unknown, Rules::Right).ok().filter(|slope| !slope.uses(unknown))?;
            let at_zero = factor.substitute(&|name| (name == unknown).then(|| 0.into()));
            found.push((-at_zero / slope).simplified());
        }
        let at = |root: &Expr, mut values: Vec<Number>| {
            let value = root.at(&self.letters, &values);
            self.letters
                .iter()
                .zip(&mut values)
                .filter(|(letter, _)| *letter == unknown)
                .for_each(|(_, own)| *own = value);
            values
        };
        let solves = |root: &Expr| {
            let trials: Vec<_> = trial_values(self.letters.len()).map(|values| at(root, values)).collect();
            let holds = |values: &Vec<Number>| {
                equations.iter().all(|equation| !equation.at(&self.letters, values).value().abs().gt(&SLACK))
            };
            let counts = |values: &Vec<Number>| {
                self.has_positive_rates(values, walk) && self.is_arrival(goal, values, walk) == Some(true)
            };
            trials.iter().all(holds) && trials.iter().any(counts)
        };
        found.retain(solves);
        found.pop().filter(|_| found.is_empty())
    }
}

/// Pieces, sizes and roots can turn, or end, where the slope is not zero.
fn may_have_corners(f: &Function) -> bool {
    let varies = |formula: &Expr| f.variables().iter().any(|variable| formula.uses(variable));
    f.expr().any(&|part| match part {
        Expr::Apply(..)
        | Expr::Call(Builtin::Abs | Builtin::Sign | Builtin::Sqrt | Builtin::Asin | Builtin::Acos, _) => varies(part),
        Expr::Power(pair) => varies(&pair[0]) && pair[1].constant().and_then(Number::whole).is_none(),
        _ => false,
    })
}

fn differences(left: &Quantity, right: &Quantity) -> Vec<Expr> {
    left.value.entries().into_iter().zip(right.value.entries()).map(|(left, right)| left - right).collect()
}

/// The parts of a formula that make it zero when they are.
fn factors(formula: &Expr) -> Vec<&Expr> {
    match formula {
        Expr::Negative(_) | Expr::Product(_) => formula.children().iter().flat_map(factors).collect(),
        Expr::Quotient(pair) => factors(&pair[0]),
        Expr::Power(pair) if pair[1].constant().is_some_and(Number::is_positive) => factors(&pair[0]),
        _ => vec![formula],
    }
}

/// One equation in one unknown, as a polynomial that is zero, unless it is linear or is written so already.
fn multiplied_out(equations: &[Expr], unknowns: &[Name]) -> Option<Expr> {
    let ([equation], [_]) = (equations, unknowns) else { return None };
    let polynomial = Polynomial::of(equation, unknowns)
        .filter(|polynomial| polynomial.degree() > 1 && factors(equation).len() == 1)?;
    let terms = written(&polynomial, unknowns);
    matches!(equation, Expr::Sum(_)).then(|| Expr::sum(terms.children().iter().rev().cloned()).equals(0))
}
