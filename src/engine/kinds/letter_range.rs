//! For which values of a letter is a matrix definite, or a function convex?

use std::sync::Arc;

use nalgebra::DMatrix;
use num_traits::Zero;

use crate::engine::calculus::{self, curvature_symbol, definition, determinant_symbol, hessian_entry};
use crate::engine::field::{F, Field};
use crate::engine::landscape::convexity::{
    Side, convex_values, minor, minor_symbol, sides_text, subsets, values_where,
};
use crate::engine::{
    Approach, Fact, Fields, Form, FormulaForm, Part, ProblemError, ProblemResult, Sheet, Slip, Step, Task, Value, Word,
};
use crate::maths::notation::{Bound, Range};
use crate::maths::{Expr, Function, Name, Number, Relation, Text};
use crate::text;

const WRONG_ENDS: Slip = Slip::new("closed-end", "including or leaving out the end of the range", |fork| {
    let is_closed = matches!(&fork.right.value, Value::Range(range) if range.low.closed || range.high.closed);
    if is_closed {
        "The ends are in the right places, but a curvature of exactly 0 is allowed here, so they belong.".into()
    } else {
        "The ends are in the right places, but there an eigenvalue is 0, which is only semidefinite. Leave them out."
            .into()
    }
});

const POSITIVE_ONLY: Slip = Slip::new("positive-only", "leaving out the negative values", |_| {
    "Those values all work, but so do some that are not positive. A square root has two signs.".into()
});

const DIAGONAL_ALONE: Slip = Slip::new("diagonal-only", "ignoring the Hessian's cross terms", |_| {
    "That goes by the diagonal alone. The entries off it count too, through the determinant.".into()
});

const DETERMINANT_ALONE: Slip = Slip::new("determinant-only", "going by the determinant alone", |_| {
    "That goes by the determinant alone, which two negative eigenvalues also make positive. Check the smaller minors too.".into()
});

pub(super) const RANGE_SLIPS: [Slip; 4] = [WRONG_ENDS, POSITIVE_ONLY, DIAGONAL_ALONE, DETERMINANT_ALONE];

struct LetterRange {
    setting: Text,
    /// What is to be so: `H` or f.
    subject: Text,
    to_be: Word,
    letter: Name,
    f: Option<Function>,
    test: Test,
}

enum Test {
    /// Each minor that decides it, by its rows, in a matrix of this size.
    Minors(Vec<(Vec<usize>, Expr)>, usize),
    /// The Hessian changes from point to point, and this is the range.
    Everywhere(Range),
}

fn only_letter(letters: impl IntoIterator<Item = Name>, field: &Field, example: &str) -> ProblemResult<Name> {
    match &Vec::from_iter(letters)[..] {
        [letter] => Ok(letter.clone()),
        all => {
            let message =
                format!("a range is of one letter that stands for a number, and {} has {}", field.name, all.len());
            Err(ProblemError::new(field.name, message).help(format!("write it as in {example}")))
        }
    }
}

/// f, and the one letter in it that is not a variable.
pub(super) fn function_with_letter(fields: &Fields) -> ProblemResult<(Function, Name)> {
    let f = fields.taking_letters().function()?;
    Ok((f.clone(), only_letter(f.letters(), &F, "f(x, y) = x^2 + k x y + y^2")?))
}

pub(super) fn of_matrix(fields: &Fields, field: &Field, to_be: Word) -> ProblemResult<Arc<dyn Task>> {
    let scope = fields.scope.opened();
    let matrix = fields.read(field, |text| text.without_label().matrix(|entry| entry.formula(&scope)))?;
    let letter = only_letter(Expr::matrix(&matrix).variables(), field, "[1 b; b 9]")?;
    let is_mirrored = |(a, b): (&Expr, &Expr)| (a.clone() - b.clone()).simplified() == 0.into();
    if !matrix.is_square() || !matrix.iter().zip(matrix.transpose().iter()).all(is_mirrored) {
        return Err(ProblemError::new(field.name, "a Hessian is square and symmetric, and this matrix is not"));
    }
    let setting = text!("A symmetric matrix $H$ is {}.", Expr::matrix(&matrix));
    LetterRange { setting, subject: text!("$H$"), to_be, letter, f: None, test: minors(&matrix, to_be, field)? }.posed()
}

pub(super) fn of_hessian(f: &Function, letter: Name, at: &[Number], to_be: Word) -> ProblemResult<Arc<dyn Task>> {
    calculus::check_curvature(f, at)?;
    let hessian = f.hessian()?.map(|entry| entry.with_numbers(f.variables(), at).simplified());
    let (setting, subject) = (text!("Let {}.", definition(f)), text!("the Hessian at {}", Expr::point(at)));
    LetterRange { setting, subject, to_be, letter, f: Some(f.clone()), test: minors(&hessian, to_be, &F)? }.posed()
}

pub(super) fn of_function(f: &Function, letter: Name, sides: &[Side], to_be: Word) -> ProblemResult<Arc<dyn Task>> {
    let hessian = f.hessian()?;
    let varies = |formula: &Expr| f.variables().iter().any(|name| formula.uses(name));
    let is_rough = |part: &Expr| !part.joins().is_empty() || matches!(part, Expr::Quotient(pair) if varies(&pair[1]));
    let test = if hessian.iter().any(varies) || f.expr().any(&is_rough) {
        let facing = if to_be == Word::Concave { f.negated()? } else { f.clone() };
        let message = format!("cannot tell for which values of {letter} it is {to_be}");
        let unknown =
            || ProblemError::new(F.name, message).help(format!("try one value at a time, in place of {letter}"));
        Test::Everywhere(convex_values(&facing, &letter, sides).ok_or_else(unknown)?)
    } else {
        minors(hessian, to_be, &F)?
    };
    let place = Some(sides_text(f.variables(), sides)).filter(|place| !place.is_empty());
    let setting = text!("Let {}{}.", definition(f), place.map(|place| text!(", for {}", place)));
    LetterRange { setting, subject: text!("{}", f.name()), to_be, letter, f: Some(f.clone()), test }.posed()
}

fn is_strict(to_be: Word) -> bool {
    matches!(to_be, Word::PositiveDefinite | Word::NegativeDefinite)
}

/// Sylvester's test: the leading minors decide definiteness, and all the principal ones semidefiniteness.
fn minors(matrix: &DMatrix<Expr>, to_be: Word, field: &Field) -> ProblemResult<Test> {
    let too_large = || ProblemError::new(field.name, "a range can be found for at most 4 variables");
    let all: Vec<_> = (0..matrix.nrows()).collect();
    minor(matrix, &all).ok_or_else(too_large)?;
    let mut rows = subsets(&all);
    rows.retain(|rows| !is_strict(to_be) || all.starts_with(rows));
    Ok(Test::Minors(
        rows.into_iter().filter_map(|rows| Some((rows.clone(), minor(matrix, &rows)?))).collect(),
        all.len(),
    ))
}

impl LetterRange {
    fn posed(self) -> ProblemResult<Arc<dyn Task>> {
        self.values(Approach::default())?;
        Ok(Arc::new(self))
    }

    /// How a minor of this size must compare with zero.
    fn relation(&self, size: usize) -> Relation {
        let is_negative = matches!(self.to_be, Word::NegativeDefinite | Word::NegativeSemidefinite | Word::Concave);
        match (is_negative && size % 2 == 1, is_strict(self.to_be)) {
            (false, true) => Relation::Above,
            (false, false) => Relation::AtLeast,
            (true, true) => Relation::Below,
            (true, false) => Relation::AtMost,
        }
    }

    fn ranges(&self, approach: Approach) -> Option<Vec<Range>> {
        let (minors, size) = match &self.test {
            Test::Everywhere(range) => return Some(vec![range.clone()]),
            Test::Minors(minors, size) => (minors, *size),
        };
        let counts = |rows: &[usize]| match approach.slip {
            Some(slip) if slip == DIAGONAL_ALONE => rows.len() == 1,
            Some(slip) if slip == DETERMINANT_ALONE => rows.len() == size,
            _ => true,
        };
        let (rows, formulas): (Vec<_>, Vec<_>) = minors.iter().filter(|(rows, _)| counts(rows)).cloned().unzip();
        let passes =
            |(rows, value): (&Vec<usize>, &Number)| value.is_finite() && self.relation(rows.len()).holds(value.value());
        values_where(&self.letter, &formulas, |values| rows.iter().zip(values).all(passes))
    }

    fn values(&self, approach: Approach) -> ProblemResult<Value> {
        let ranges = self
            .ranges(approach)
            .ok_or_else(|| ProblemError::new("ask", "cannot tell where the minors change sign"))?;
        let mut range = match &ranges[..] {
            [] => return Ok(Value::Word(Word::None)),
            [only] => only.clone(),
            several => {
                let list = Text::join(several.iter().map(Range::formula), " or ");
                return Err(ProblemError::new(
                    "ask",
                    format!("an answer is one range, and these values are in several: {list}"),
                ));
            }
        };
        let ends = [&range.low, &range.high].map(|end| end.at.constant().unwrap_or_else(Number::zero));
        if approach.slips(WRONG_ENDS) && ends[0] != ends[1] {
            for (bound, end) in [&mut range.low, &mut range.high].into_iter().zip(ends) {
                bound.closed = end.is_finite() && !bound.closed;
            }
        }
        if approach.slips(POSITIVE_ONLY) && ends[0].is_negative() && (ends[0] + ends[1]).is_zero() {
            range.low = Bound { at: 0.into(), closed: approach.slip.is_some_and(|slip| slip.version == 1) };
        }
        Ok(Value::Range(range))
    }

    /// Writes each minor that is more than an entry, and gives the conditions on them all.
    fn write_minors(&self, sheet: &mut Sheet, minors: &[(Vec<usize>, Expr)], size: usize) -> Text {
        let form = FormulaForm::plain((1, 1), vec![self.letter.clone()]);
        let mut conditions = Vec::new();
        for (row, (rows, formula)) in minors.iter().enumerate() {
            let symbol = match rows[..] {
                [i] => hessian_entry(i + 1, i + 1),
                _ if rows.len() == size => determinant_symbol(),
                _ => minor_symbol(rows),
            };
            if rows.len() > 1 {
                let step = Step::new(
                    ("minor", row),
                    symbol.clone(),
                    Form::Formulas(form.clone()),
                    Value::formulas(std::slice::from_ref(formula)),
                );
                let which = Text::join(rows.iter().map(|index| index + 1), ", ");
                sheet.write(step.advice(text!(
                    "Take the determinant of rows and columns {} of the Hessian, with {} left in.",
                    which,
                    self.letter
                )));
            }
            conditions.push(symbol.equals(formula).compared(self.relation(rows.len()), 0));
        }
        Text::join(conditions, " and ")
    }
}

impl Task for LetterRange {
    fn setting(&self) -> Text {
        self.setting.clone()
    }

    fn question(&self) -> Text {
        text!("For which values of {} is {} {}?", self.letter, self.subject, Value::Word(self.to_be))
    }

    fn work(&self, sheet: &mut Sheet) -> ProblemResult<()> {
        if let Some(f) = &self.f {
            let gradient = calculus::gradient(sheet, f, Part::Asked)?;
            calculus::hessian(sheet, f, &gradient, Part::Asked)?;
        }
        let (advice, reason) = match &self.test {
            Test::Minors(minors, size) => {
                let which =
                    if is_strict(self.to_be) { "leading minor, from the top left corner," } else { "principal minor" };
                let signs = match self.relation(1) {
                    Relation::Above => "positive",
                    Relation::AtLeast => "positive or 0",
                    Relation::Below => "negative if its size is odd, and positive if even",
                    _ => "0, or else negative if its size is odd and positive if even",
                };
                (
                    text!("Every {} must be {}. Solve those inequalities together.", which, signs),
                    self.write_minors(sheet, minors, *size),
                )
            }
            Test::Everywhere(range) => {
                let symbol = self.f.as_ref().map(|f| curvature_symbol(f.name(), f.dimension()));
                let way = if self.to_be == Word::Concave { "upward" } else { "downward" };
                let ends = [&range.low, &range.high].into_iter().filter(|end| end.closed);
                let mut ends: Vec<_> = ends.map(|end| Expr::from(&self.letter).comes_to(end.at.clone())).collect();
                ends.dedup();
                let reason = if ends.is_empty() {
                    text!("it never curves {}, whatever {} is", way, self.letter)
                } else {
                    text!("at its worst point the curvature just reaches 0 when {}", Text::join(ends, " or "))
                };
                (
                    text!(
                        "It must not curve {} anywhere. Find where {} comes nearest to that, in terms of {}.",
                        way,
                        symbol,
                        self.letter
                    ),
                    reason,
                )
            }
        };
        let values = self.values(sheet.approach)?;
        if let Value::Range(range) = &values {
            sheet.fact(
                "range",
                Fact::numbers(
                    &[&range.low, &range.high].iter().filter_map(|end| end.at.constant()).collect::<Vec<_>>(),
                ),
            );
        }
        sheet.write(
            Step::new("range", text!("Values of {}", self.letter), Form::Values(self.letter.clone()), values)
                .advice(advice)
                .because(reason),
        );
        Ok(())
    }

    fn slips(&self) -> Vec<Slip> {
        RANGE_SLIPS.into_iter().chain([POSITIVE_ONLY.version(1)]).collect()
    }
}
