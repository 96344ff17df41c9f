//! The Hessian, with its determinant and eigenvalues.

use std::sync::Arc;

use nalgebra::DMatrix;
use strum::{EnumString, VariantNames};

use crate::engine::calculus::{self, DERIVATIVE_SLIPS, definition, position};
use crate::engine::field::{AT, F, Field, PLACES, VARS};
use crate::engine::figure::Mark;
use crate::engine::{Fact, Form, FormulaForm, Kind, Part, Posed, ProblemError, Sheet, Slip, Step, Task, Value};
use crate::maths::{Expr, Function, Number, matrix, point_text};

/// A determinant as a formula has n! terms.
const LARGEST_SYMBOLIC: usize = 4;

#[derive(Clone, Copy, PartialEq, EnumString, VariantNames)]
#[strum(serialize_all = "kebab-case")]
enum Ask {
    Matrix,
    Determinant,
    Eigenvalues,
}

const ASK: Field = Field::ask(Ask::VARIANTS);

pub static HESSIAN: Kind = Kind {
    name: "hessian",
    about: "The Hessian, its determinant or its eigenvalues",
    table: &[&[F, AT.optional(), ASK, VARS, PLACES]],
    example: &[("f", "x^3 - 3xy + y^2"), ("at", "(1, 2)")],
    pose: |fields| {
        let f = fields.function()?;
        let at = fields.optional(&AT, |fields, at| fields.smooth_point_of(at, &f))?;
        Ok(Arc::new(Hessian { f, at, ask: fields.word(&ASK)? }))
    },
};

struct Hessian {
    f: Function,
    at: Option<Vec<Number>>,
    ask: Ask,
}

impl Task for Hessian {
    fn setting(&self) -> String {
        format!("Let {}.", definition(&self.f))
    }

    fn question(&self) -> String {
        let wanted = match self.ask {
            Ask::Matrix if self.f.dimension() == 1 => "f″",
            Ask::Matrix => "the Hessian",
            Ask::Determinant => "the determinant of the Hessian",
            Ask::Eigenvalues => "the eigenvalues of the Hessian",
        };
        let place = self.at.as_ref().map(|at| format!(" at {}", point_text(at)));
        format!("Find {wanted}{}.", place.unwrap_or_default())
    }

    fn work(&self, sheet: &mut Sheet) -> Posed<()> {
        let f = &self.f;
        calculus::picture(sheet, f, &self.at);
        self.at.iter().for_each(|at| sheet.draw(Mark::Point { at: position(at), label: String::new() }));
        let gradient = calculus::gradient(sheet, f, Part::Asked)?;
        let formulas = calculus::hessian(sheet, f, &gradient, Part::Asked)?;
        let hessian = match (calculus::constant_matrix(&formulas), &self.at) {
            (Some(_), Some(at)) if self.ask == Ask::Matrix => {
                calculus::hessian_at(sheet, 0, f, &formulas, at, Part::Given)
            }
            (Some(constant), _) => constant,
            (None, Some(at)) => calculus::hessian_at(sheet, 0, f, &formulas, at, Part::Asked),
            (None, None) => return self.symbolically(sheet, &formulas),
        };
        let eigenvalues = calculus::eigenvalues_of(&hessian)?;
        match self.ask {
            Ask::Matrix => {}
            Ask::Determinant => drop(sheet.write(calculus::determinant_step(0, &hessian))),
            Ask::Eigenvalues => drop(sheet.write(calculus::eigenvalues_step(0, &hessian, &eigenvalues))),
        }
        sheet.fact("matrix", Fact::Rows(f.dimension(), position(hessian.as_slice())));
        sheet.fact("determinant", matrix::determinant(&hessian));
        sheet.fact("eigenvalues", Fact::numbers(&eigenvalues));
        Ok(())
    }

    fn slips(&self) -> Vec<Slip> {
        DERIVATIVE_SLIPS.to_vec()
    }
}

impl Hessian {
    fn symbolically(&self, sheet: &mut Sheet, hessian: &DMatrix<Expr>) -> Posed<()> {
        match self.ask {
            Ask::Matrix => Ok(()),
            Ask::Determinant if hessian.nrows() <= LARGEST_SYMBOLIC => {
                let (form, working) = (Form::Formulas(FormulaForm::like(&self.f, (1, 1))), expand(hessian));
                let step = Step::new("determinant", "det H", form, Value::formulas(&[working.simplified()]));
                sheet.write(step.advice("Expand along the first row.").working(working.to_string()));
                Ok(())
            }
            _ => Err(ProblemError::new(AT.name, "at is missing, and this Hessian changes from point to point")
                .help(format!("give the point, such as {}", AT.example))),
        }
    }
}

/// The determinant, expanded along the first row.
fn expand(matrix: &DMatrix<Expr>) -> Expr {
    if matrix.len() == 1 {
        return matrix[0].clone();
    }
    Expr::sum((0..matrix.ncols()).map(|column| {
        let term = matrix[(0, column)].clone() * expand(&matrix.clone().remove_row(0).remove_column(column));
        if column % 2 == 0 { term } else { -term }
    }))
}
