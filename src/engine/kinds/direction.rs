//! Which directions go downhill from a point.

use std::collections::BTreeSet;
use std::sync::Arc;

use strum::{EnumString, VariantNames};

use crate::engine::calculus::{self, DERIVATIVE_SLIPS, definition, position, slope_symbol};
use crate::engine::field::{AT, F, Field, PLACES, Shape, VARS};
use crate::engine::figure::Mark;
use crate::engine::{
    Cell, Choice, Column, Fact, Form, Kind, Part, Posed, ProblemError, Sheet, Slip, Step, Task, Value, Word,
};
use crate::maths::{Expr, Function, Number, point_text, subscript};

const DIRECTION_LIMIT: usize = 20;

#[derive(Clone, Copy, PartialEq, EnumString, VariantNames)]
#[strum(serialize_all = "kebab-case")]
enum Ask {
    Descent,
    Slope,
}

const ASK: Field = Field::ask(Ask::VARIANTS);
const DIRECTIONS: Field = Field::new("directions", Shape::Matrix, "the directions, a row each", "[-1, 1; 1, 2]");

pub static DIRECTION: Kind = Kind {
    name: "direction",
    about: "Which directions descend, and the slope along each",
    table: &[&[F, AT, DIRECTIONS, ASK, VARS, PLACES]],
    example: &[("f", "x^2 + y^2"), ("at", "(2, -1)"), ("directions", "[-1, 1; 1, 2; 2, -1]")],
    pose: |fields| {
        let f = fields.function()?;
        let at = fields.smooth_point_of(&AT, &f)?;
        let mut matrix = fields.matrix(&DIRECTIONS)?;
        if matrix.ncols() != f.dimension() && matrix.shape().0.min(matrix.shape().1) == 1 {
            matrix = matrix.transpose();
        }
        if matrix.ncols() != f.dimension() || matrix.nrows() > DIRECTION_LIMIT {
            let message = format!("directions needs up to {DIRECTION_LIMIT} rows, each of {} numbers", f.dimension());
            return Err(ProblemError::new(DIRECTIONS.name, message));
        }
        let directions = matrix.row_iter().map(|row| row.iter().copied().collect()).collect();
        Ok(Arc::new(Direction { f, at, directions, ask: fields.word(&ASK)? }))
    },
};

struct Direction {
    f: Function,
    at: Vec<Number>,
    directions: Vec<Vec<Number>>,
    ask: Ask,
}

impl Direction {
    fn name(&self, index: usize) -> String {
        if self.directions.len() == 1 { "d".into() } else { format!("d{}", subscript(index + 1)) }
    }

    fn defined(&self, index: usize) -> String {
        format!("{} = {}", self.name(index), point_text(&self.directions[index]))
    }

    fn write_slope(&self, sheet: &mut Sheet, index: usize, gradient: &[Number]) -> Number {
        let pairs = || gradient.iter().zip(&self.directions[index]);
        let slope: Number = pairs().map(|(g, d)| *g * *d).sum();
        let working = Expr::sum(pairs().map(|(g, d)| Expr::product([Expr::closed(*g), Expr::closed(*d)])));
        let label = format!("{}·{}", slope_symbol(gradient.len()), self.name(index));
        let slope = if sheet.slips(Slip::SignFlipped) && self.ask == Ask::Slope { -slope } else { slope };
        let step = Step::new(("slope", index), label, Form::NUMBER, slope.tidy())
            .advice("Multiply matching entries, and add.");
        sheet.number(step.working(working.to_string()))
    }
}

fn heading(slope: Number) -> Word {
    match slope {
        _ if slope.is_negative() => Word::Descent,
        _ if slope.is_positive() => Word::Ascent,
        _ => Word::Level,
    }
}

impl Task for Direction {
    fn setting(&self) -> String {
        let directions: Vec<_> = (0..self.directions.len()).map(|index| self.defined(index)).collect();
        format!("Stand at {} on {}, with {}.", point_text(&self.at), definition(&self.f), directions.join(", "))
    }

    fn question(&self) -> String {
        let slope = format!("{}·d", slope_symbol(self.f.dimension()));
        match (self.ask, self.directions.len()) {
            (Ask::Descent, _) => "Which are descent directions?".into(),
            (Ask::Slope, 1) => format!("Find the slope {slope}, with d as given."),
            (Ask::Slope, _) => format!("Find the slope {slope} along each, with d as given."),
        }
    }

    fn work(&self, sheet: &mut Sheet) -> Posed<()> {
        calculus::picture(sheet, &self.f, [&self.at]);
        for (index, direction) in self.directions.iter().enumerate() {
            sheet.draw(Mark::Arrow { from: position(&self.at), along: position(direction), label: self.name(index) });
        }
        let formulas = calculus::gradient(sheet, &self.f, Part::Aside)?;
        let gradient = calculus::gradient_at(sheet, &self.f, &formulas, &self.at);
        sheet.draw(Mark::Slope { at: position(&self.at) });
        sheet.table.columns =
            ["direction".into(), format!("{}·d", slope_symbol(gradient.len()))].map(Column::new).to_vec();
        let mut slopes = Vec::new();
        for index in 0..self.directions.len() {
            slopes.push(self.write_slope(sheet, index, &gradient));
            sheet.row(0, vec![Cell::Text(self.defined(index)), sheet.last_cell()]);
        }
        match (self.ask, slopes.len()) {
            (Ask::Slope, 1) => {}
            (Ask::Slope, count) => {
                let step = Step::new("slopes", "slopes", Form::List(count), Value::vector(&slopes)).part(Part::Given);
                sheet.write(step.advice("Each slope is the gradient at the point, dotted with the direction."));
            }
            (Ask::Descent, _) => drop(sheet.write(self.selection(sheet, &slopes))),
        }
        sheet.withhold_picture();
        sheet.fact("slopes", Fact::numbers(&slopes));
        sheet.fact("headings", Fact::List(slopes.iter().map(|slope| Fact::Word(heading(*slope).into())).collect()));
        Ok(())
    }

    fn slips(&self) -> Vec<Slip> {
        [Slip::SignFlipped, Slip::LevelAsDescent].into_iter().chain(DERIVATIVE_SLIPS).collect()
    }
}

impl Direction {
    fn selection(&self, sheet: &Sheet, slopes: &[Number]) -> Step {
        let counts = |slope: Number| match heading(slope) {
            Word::Level => sheet.slips(Slip::LevelAsDescent),
            heading => (heading == Word::Descent) != sheet.slips(Slip::SignFlipped),
        };
        let chosen: BTreeSet<_> = (0..slopes.len()).filter(|index| counts(slopes[*index])).collect();
        let why = |slope: Number| format!("Its slope is {}, so it is {}.", slope.marked(), heading(slope).plain());
        let options =
            (0..slopes.len()).map(|index| Choice { text: self.defined(index), why: why(slopes[index]) }).collect();
        let listed = |index: usize| format!("{} has slope {}", self.name(index), slopes[index].marked());
        let shown: Vec<_> = (0..slopes.len())
            .filter(|index| sheet.manner.slip.is_none() || chosen.contains(index) && !slopes[*index].is_negative())
            .map(listed)
            .collect();
        Step::new("descent", "Descent directions", Form::Selection { options, many: true }, Value::Selection(chosen))
            .advice("A direction descends when its slope is below zero.")
            .working(shown.join(", "))
    }
}
