//! Taylor polynomials, and estimates from them.

use std::sync::Arc;

use num_traits::Zero;
use strum::{EnumString, VariantNames};

use crate::engine::calculus::{self, DERIVATIVE_SLIPS, definition, position};
use crate::engine::field::{AT, F, Field, GIVEN, PLACES, Shape, VARS};
use crate::engine::figure::Mark;
use crate::engine::letters::{has_value, letters_of, trial_values};
use crate::engine::{ByHand, Calculation, Quantity, StepId};
use crate::engine::{
    Cell, Column, Form, FormulaForm, Kind, Part, ProblemError, ProblemResult, Sheet, Slip, Step, Task, Value,
};
use crate::maths::Text;
use crate::maths::{Expr, Function, Name, Number, Operator, Rules, TooLarge};
use crate::text;

/// The most terms in a polynomial, and the most symbols in all the derivatives together.
const TERM_LIMIT: usize = 1001;
const SIZE_LIMIT: usize = 200_000;

#[derive(Clone, Copy, PartialEq, EnumString, VariantNames)]
#[strum(serialize_all = "kebab-case")]
enum Ask {
    Polynomial,
    Estimate,
}

const ASK: Field = Field::ask(Ask::VARIANTS);
const ORDER: Field = Field::new("order", Shape::Count(10), "the polynomial's degree", "2");
const NEAR: Field = Field::new("near", Shape::List, "the point to estimate f at", "25.1").optional();

const NO_FACTORIAL: Slip = Slip::new("no-factorial", "leaving out the factorials", |fork| {
    text!(
        "That comes from {}, which has no factorials. Divide the term of degree $k$ by $k!$: by 2, then 6, then 24.",
        fork.slipped.value
    )
});

const ORDER_TOO_LOW: Slip = Slip::new("order-too-low", "stopping a term early", |fork| {
    text!("{} is right as far as it goes. It stops one order too soon.", fork.slipped.value)
});

pub static TAYLOR: Kind = Kind {
    name: "taylor",
    about: "A Taylor polynomial, or an estimate from it",
    table: &[&[F, AT, ORDER, NEAR, ASK, GIVEN, VARS, PLACES]],
    example: &[("f", "e^x"), ("at", "0"), ("order", "3")],
    slips: &[&[NO_FACTORIAL, ORDER_TOO_LOW], &DERIVATIVE_SLIPS],
    pose: |fields| {
        let fields = &fields.taking_letters();
        let (f, ask) = (fields.function()?, fields.word(&ASK)?);
        let near =
            (ask == Ask::Estimate || fields.has(&NEAR)).then(|| fields.values(&NEAR, f.variables())).transpose()?;
        let (at, near) = (fields.smooth_place_of(&AT, &f)?, near.map(|near| Quantity::at(&near)));
        if let Some(variable) = f.variables().iter().find(|variable| at.symbol.uses(variable)) {
            let error = ProblemError::new(
                AT.name,
                format!("{variable} is the polynomial's variable, so it cannot be its centre too"),
            );
            return Err(error.help("use another letter, such as a"));
        }
        Ok(Arc::new(Taylor { order: fields.count(&ORDER)?, f, at, near, ask }))
    },
};

struct Taylor {
    f: Function,
    at: Quantity,
    order: usize,
    near: Option<Quantity>,
    ask: Ask,
}

/// A derivative, with the indices of the variables it is taken by, in order.
#[derive(Clone)]
struct Derivative {
    by: Vec<usize>,
    formula: Expr,
}

impl Taylor {
    /// Each derivative up to `order` once, lowest order first. Those of a zero are left out.
    fn derivatives(&self, order: usize, rules: Rules) -> ProblemResult<Vec<Derivative>> {
        let (mut all, mut next, mut size) = (vec![Derivative { by: Vec::new(), formula: self.f.expr().clone() }], 0, 0);
        while let Some(Derivative { by, formula }) = all.get(next).filter(|derivative| derivative.by.len() < order) {
            let (by, formula) = (by.clone(), formula.clone());
            for index in (by.last().copied().unwrap_or(0)..self.f.dimension()).filter(|_| formula != 0.into()) {
                let formula = formula.derivative(&self.f.variables()[index], rules)?;
                size += formula.size();
                all.push(Derivative { by: [&by[..], &[index]].concat(), formula });
                (size <= SIZE_LIMIT).then_some(()).ok_or(TooLarge)?;
            }
            if all.len() > TERM_LIMIT {
                return Err(ProblemError::new(
                    ORDER.name,
                    format!("at this order the polynomial has over {TERM_LIMIT} terms"),
                ));
            }
            next += 1;
        }
        Ok(all)
    }

    /// Whether a derivative differs on the two sides of the centre, with ordinary values for any letters.
    fn jumps(&self, formula: &Expr) -> bool {
        let letters = self.f.letters();
        let values = trial_values(letters.len()).next().unwrap_or_default();
        self.f.jumps_at(&formula.with_numbers(&letters, &values), self.at.numbers())
    }

    fn symbol(&self, by: &[usize]) -> Expr {
        let f = Expr::from(self.f.name());
        match (by.len(), self.f.variables()) {
            (0, _) => f,
            (order @ 1..=3, [_]) => f.marked(Operator::Primes(order as u8)),
            (order, [_]) => Expr::apply(Operator::Superscript, [f, order.into()]),
            (_, names) => f.subscript(Expr::product(by.iter().map(|index| Expr::from(&names[*index])))),
        }
    }

    /// The term of one derivative's value: as it is worked, and tidied.
    fn term(&self, by: &[usize], derivative: &Quantity, with_factorials: bool) -> (Expr, Expr) {
        let (value, centre) = (derivative.number(), self.at.value.entries());
        let (mut offsets, mut factorials, mut divisor) = (Vec::new(), Vec::new(), Number::ONE);
        for run in by.chunk_by(|a, b| a == b) {
            let offset = (Expr::from(&self.f.variables()[run[0]]) - centre[run[0]].clone()).collected();
            offsets.push(if run.len() == 1 { offset } else { offset.pow(Number::count(run.len()).into()) });
            if with_factorials && run.len() > 1 {
                factorials.push(Expr::from(run.len()).marked(Operator::Factorial));
                divisor *= Number::factorial(run.len() as u32);
            }
        }
        let worked = Expr::product([derivative.symbol.clone()].into_iter().chain(offsets.iter().cloned()));
        let times_offsets = |factor: Expr| Expr::product([factor].into_iter().chain(offsets.clone())).collected();
        // About a whole number, a series is written in fractions: x⁵/5, not 0.2x⁵.
        let fraction = (value / divisor).exact().filter(|ratio| (2..1000).contains(ratio.denom()) && !by.is_empty());
        let tidied = match fraction.filter(|_| self.at.numbers().iter().all(|entry| entry.whole().is_some())) {
            Some(ratio) => {
                let size = times_offsets(Number::fraction(ratio.numer().abs().into(), 1).into())
                    / Number::count(*ratio.denom() as usize).into();
                if value.is_negative() { -size } else { size }
            }
            None if let Value::Formulas(own) = &derivative.value => times_offsets(own[0].clone() / divisor.into()),
            None => times_offsets(Expr::closed(value / divisor)),
        };
        (if divisor == Number::ONE { worked } else { worked / Expr::product(factorials) }, tidied)
    }

    /// The rule calls the centre a, so it is left out where a is something else.
    fn rule(&self) -> Text {
        if self.letters().contains(&Name::new("a")) && self.at.symbol != Expr::symbol("a") {
            return "the sum of each derivative times its offsets, over the factorials of their powers".into();
        }
        let (f, names, a) = (self.f.name(), self.f.variables(), Expr::symbol("a"));
        let at_a = |order| self.symbol(&vec![0; order]).of(a.clone());
        let offset = Expr::from(&names[0]) - a.clone();
        match (names.len(), self.order) {
            (_, 0) => at_a(0).into(),
            (1, 1) => (at_a(0) + at_a(1) * offset).into(),
            (1, 2) => (at_a(0)
                + at_a(1) * offset.clone()
                + at_a(2) * offset.pow(2.into()) / Expr::from(2).marked(Operator::Factorial))
            .into(),
            (1, order) => text!("the sum, for $k$ up to {}, of ${}⁽ᵏ⁾(a)({})ᵏ/k!$", order, f, offset),
            (_, 1) => text!("${}(a) + ∇{}(a)·d$, where $d$ is the offset from $a$", f, f),
            (_, 2) => text!("${}(a) + ∇{}(a)·d + d·Hd/2$, where $d$ is the offset from $a$", f, f),
            _ => "the sum of each derivative times its offsets, over the factorials of their powers".into(),
        }
    }
}

impl Task for Taylor {
    fn setting(&self) -> Text {
        text!("Let {}.", definition(&self.f))
    }

    fn question(&self) -> Text {
        let polynomial = text!("Taylor polynomial of order {} about {}", self.order, self.at.symbol);
        match (self.ask, &self.near) {
            (Ask::Estimate, Some(near)) => {
                text!("Estimate {} by its {}.", Expr::from(self.f.name()).of(near.symbol.clone()), polynomial)
            }
            _ => text!("Find its {}.", polynomial),
        }
    }

    fn work(&self, sheet: &mut Sheet) -> ProblemResult<()> {
        let f = &self.f;
        calculus::picture(
            sheet,
            f,
            &[&self.at].into_iter().chain(&self.near).map(|place| place.numbers().to_vec()).collect::<Vec<_>>(),
        );
        sheet.centre_on(&position(self.at.numbers()));
        sheet.draw(Mark::Point { at: position(self.at.numbers()), label: "a".into() });
        sheet.table.columns = vec![Column::new("derivative"), Column::new(text!("at {}", self.at.symbol))];
        let (mut worked, mut inputs, mut terms) = (Vec::new(), Vec::new(), Vec::new());
        let derivatives = self.derivatives(self.order, calculus::rules(sheet.approach))?;
        for (row, Derivative { by, formula }) in derivatives.iter().cloned().enumerate() {
            let symbol = self.symbol(&by);
            let mut step =
                calculus::put_in(("derivative", row).into(), (symbol.clone(), formula.clone()), f, &self.at, None);
            if !step.value.entries().iter().all(has_value) {
                return Err(ProblemError::new(AT.name, format!("{symbol} has no finite value at {}", self.at.symbol)));
            }
            if matches!(self.at.value, Value::Numbers(_)) && self.jumps(&formula) {
                return Err(ProblemError::new(AT.name, format!("{symbol} does not exist at {}", self.at.symbol)));
            }
            if by.is_empty() {
                step = step.advice(text!("Put the point into {}.", symbol));
            } else {
                let (id, form) = (StepId::from(("formula", row)), Form::Formulas(FormulaForm::like(f, (1, 1))));
                let before = derivatives.iter().find(|before| before.by == by[..by.len() - 1]);
                let once_more = |before: &Derivative| ByHand::Derivative {
                    of: vec![before.formula.clone()],
                    by: vec![f.variables()[by[by.len() - 1]].clone()],
                };
                sheet.write(
                    Step::new(id, calculus::of_variables(symbol.clone(), f), form, Value::formulas(&[formula]))
                        .by_hand(before.map(once_more))
                        .part(Part::Aside),
                );
                step = step.advice("Differentiate once more, then put the point in.").formula_from(id);
            }
            let derivative = sheet.quantity(step);
            sheet.row(0, vec![Cell::Text(symbol.into()), sheet.last_cell()]);
            if !matches!(&derivative.value, Value::Numbers(value) if value[0].is_zero()) {
                let (as_worked, tidied) = self.term(&by, &derivative, !sheet.slips(NO_FACTORIAL));
                worked.push(as_worked);
                inputs.push(derivative);
                terms.push((by.len(), tidied));
            }
        }
        if sheet.slips(ORDER_TOO_LOW) {
            let highest = terms.last().map(|(order, _)| *order);
            terms.retain(|(order, _)| Some(*order) < highest);
        }
        let polynomial = Expr::sum(terms.into_iter().map(|(_, term)| term));
        let form = Form::Formulas(FormulaForm {
            centre: Some(self.at.numbers().to_vec()),
            domain: None,
            ..FormulaForm::like(f, (1, 1))
        });
        let step =
            Step::new("polynomial", calculus::of_variables(Expr::symbol("P"), f), form, Value::formulas(&[polynomial]))
                .rule(self.rule())
                .calculation(Calculation::new(Expr::sum(worked), inputs));
        let polynomial = sheet.formulas(step)[0].clone();
        if f.dimension() == 1 {
            sheet.draw(Mark::Model { formula: polynomial.clone(), label: format!("order {}", self.order) });
        }
        let Some(near) = &self.near else { return Ok(()) };
        let step = calculus::put_in("estimate".into(), (Expr::symbol("P"), polynomial), f, near, None);
        let (estimate, truth) =
            (step.quantity().number(), calculus::value_step("value".into(), f, near).quantity().number());
        if truth.is_finite() && estimate.is_finite() {
            let error = (estimate - truth).abs().marked();
            sheet.remark(text!(
                "{} is {}, and {} there is {}: an error of {}.",
                step.label,
                estimate.marked(),
                f.name(),
                truth.marked(),
                error
            ));
        }
        if self.ask == Ask::Estimate {
            let step = Step { estimates: Some(truth).filter(|_| self.letters().is_empty()), ..step };
            sheet.write(step.advice("Put the nearby point into the polynomial.").formula_from("polynomial".into()));
        }
        sheet.fact("estimate", estimate);
        Ok(())
    }

    fn letters(&self) -> Vec<Name> {
        letters_of(&self.f, [&self.at].into_iter().chain(&self.near).map(|place| &place.symbol))
    }

    fn slips(&self) -> Vec<Slip> {
        [NO_FACTORIAL, ORDER_TOO_LOW].into_iter().chain(DERIVATIVE_SLIPS).collect()
    }
}
