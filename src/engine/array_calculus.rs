//! The gradient or Hessian of a formula with vectors, matrices or a sum over data, in that same notation.

use nalgebra::DMatrix;

use super::arrays::misfit;
use super::calculus::{self, DERIVATIVE_SLIPS, curvature_symbol, slope_symbol};
use super::field::{AT, F, WRT};
use super::read_function::undefined_part;
use super::{Fields, Form, FormulaForm, Part, ProblemError, ProblemResult, Sheet, Slip, Step, StepId, Task, Value};
use crate::maths::arrays::{ArrayFormula, Arrays, Differentiation, Identity, Rank, is_sum};
use crate::maths::{Expr, Name, Operator, Rules, Text};
use crate::text;

const ASSUMED_SYMMETRIC: Slip = Slip::new("assumed-symmetric", "taking a matrix to be symmetric", |_| {
    text!("That holds only for a symmetric matrix, and this one is not said to be. Keep it apart from its transpose.")
});

const ONE_FACTOR: Slip = Slip::new("one-factor", "differentiating one side of a product", |_| {
    text!("That differentiates only one side of a product in which both vary. Each side gives a term.")
});

const NO_MEAN: Slip = Slip::new("no-mean", "treating a mean as a sum", |_| {
    text!("That is for the plain sum. Here the sum is divided by the number of examples, and that factor stays.")
});

const NO_SUM: Slip = Slip::new("no-sum", "leaving out the sum", |_| {
    text!("That is one example's share. Every example adds one, so the sum stays in front.")
});

const AS_ROW: Slip = Slip::convention(|_| {
    text!("That is the gradient written as a row, as some books have it. Here it is a column, so transpose it.")
})
.version(1);

/// Version 2 has 1 for yᵢ², and version 3 has no yᵢ at all.
const SIGNED_LABELS: Slip =
    Slip::convention(|_| "That is right if every label is $−1$ or $1$, but here a label may be any number.".into())
        .version(2);

pub(super) const SLIPS: [Slip; 7] =
    [ASSUMED_SYMMETRIC, ONE_FACTOR, NO_MEAN, NO_SUM, AS_ROW, SIGNED_LABELS, SIGNED_LABELS.version(3)];

pub(super) struct ArrayDerivative {
    name: Name,
    f: ArrayFormula,
    /// The variables to differentiate by.
    by: Vec<Name>,
    is_second: bool,
}

impl ArrayDerivative {
    /// The problem, if f is in such a notation and has no numbers to be written out in.
    pub fn pose(fields: &Fields, is_second: bool) -> ProblemResult<Option<Self>> {
        let f = fields.array_formula()?.filter(|f| f.arrays.coordinates().is_none() && !fields.has(&AT));
        let Some(f) = f else { return Ok(None) };
        let by = match fields.optional(&WRT, |fields, field| fields.names_among(field, f.arrays.variables()))? {
            Some(by) if by.len() > 1 => {
                let error = ProblemError::new(WRT.name, "without numbers, wrt takes one variable");
                return Err(error.help("for second derivatives, use the kind hessian"));
            }
            by => by.unwrap_or_else(|| f.arrays.variables().to_vec()),
        };
        let name = fields.label(&F).filter(|name| !f.written.uses(name) && name.stem() != "H");
        Ok(Some(Self { name: name.unwrap_or_else(|| Name::new("f")), f, by, is_second }))
    }

    fn rank(&self, name: &Name) -> Rank {
        self.f.arrays.rank(&name.into())
    }

    /// 1 for a function of one number, which has primes and no ∇.
    fn dimension(&self) -> usize {
        if matches!(self.f.arrays.variables(), [only] if self.rank(only) == Rank::Number) { 1 } else { 2 }
    }

    fn at_variables(&self, symbol: Expr) -> Expr {
        symbol.of(Expr::vector(self.f.arrays.variables()))
    }

    fn partial(&self, by: &Name) -> Expr {
        Expr::apply(Operator::Partial, [&self.name, by].map(Expr::from))
    }

    fn slope_label(&self) -> Expr {
        match &self.by[..] {
            [one] if self.by != self.f.arrays.variables() => self.partial(one),
            _ => self.at_variables(slope_symbol(&self.name, self.dimension())),
        }
    }

    fn form(&self, columns: usize) -> Form {
        Form::Formulas(FormulaForm::plain((self.by.len(), columns), self.by.clone()).with_arrays(&self.f.arrays))
    }

    /// What is left of a derivative after the slips that are made in writing it down.
    fn slipped(&self, sheet: &Sheet, formula: Expr) -> Expr {
        let count = self.f.arrays.count();
        match () {
            () if sheet.slips(NO_MEAN) && formula.any(&is_sum) => {
                formula.replace(&|part| (*part == count).then(|| 1.into()))
            }
            () if sheet.slips(NO_SUM) => formula.replace(&|part| is_sum(part).then(|| part.children()[0].clone())),
            () => formula,
        }
    }

    /// A second derivative as books give it whose labels are −1 and 1, if the sheet follows them.
    fn with_signed_labels(&self, sheet: &Sheet, formula: Expr) -> Expr {
        let (arrays, y) = (&self.f.arrays, Expr::symbol("y"));
        let is_label = |part: &Expr| {
            let is_y = *part == y || matches!(part, Expr::Apply(Operator::Entry(_), data) if data[0] == y);
            is_y && arrays.rank(part) == Rank::Number
        };
        let with_label = |label: i32| formula.replace(&|part| is_label(part).then(|| label.into()));
        match convention(sheet) {
            Some(2) => formula.replace(&|part| {
                matches!(part, Expr::Power(pair) if is_label(&pair[0]) && pair[1] == 2.into()).then(|| 1.into())
            }),
            Some(3) if arrays.agree(&with_label(1), &with_label(-1)) => with_label(1),
            _ => formula,
        }
    }

    fn write_gradient(&self, sheet: &mut Sheet, way: &Way) -> ProblemResult<Vec<Expr>> {
        if is_undefined(&self.f.fitted) {
            return Err(undefined_part());
        }
        let (mut slopes, mut identities, mut lines) = (Vec::new(), Vec::new(), Vec::new());
        let mut hints = Vec::new();
        for (row, by) in self.by.iter().enumerate() {
            let mut slope = self.slipped(sheet, way.by(by).gradient(&self.f.fitted).map_err(misfit)?);
            if is_undefined(&slope) {
                return Err(undefined_part());
            }
            if convention(sheet) == Some(AS_ROW.version) && !self.is_second {
                slope = self.f.arrays.transpose(&slope);
            }
            let opening = Differentiation::new(&self.f.arrays, by).opening(&self.f.fitted).map_err(misfit)?;
            let aside = |id: StepId, label: Expr, value: &Expr| {
                Step::new(id, label, self.form(1), Value::formulas(std::slice::from_ref(value))).part(Part::Aside)
            };
            for (index, (symbol, value)) in opening.inner.iter().enumerate() {
                sheet.write(aside(StepId { name: "inner", row, index }, symbol.clone(), value));
            }
            if self.by.len() > 1 {
                sheet.write(with_lines(aside(("partial", row).into(), self.partial(by), &slope), &opening.lines));
                hints.extend(opening.lines.last().map(|line| text!("{}.", self.partial(by).equals(line))));
            } else {
                lines = opening.lines;
            }
            identities
                .extend(opening.identities.into_iter().filter(|new| !identities.contains(new)).collect::<Vec<_>>());
            slopes.push(slope);
        }
        let step = Step::new("derivative", self.slope_label(), self.form(1), Value::formulas(&slopes))
            .advice(self.advice())
            .recall(Text::join(identities.into_iter().map(in_words).chain(hints), " "));
        let step = if self.by.len() > 1 {
            step.rule(Expr::vector(self.by.iter().map(|by| self.partial(by))))
        } else {
            with_lines(step, &lines)
        };
        Ok(sheet.formulas(step).as_slice().to_vec())
    }

    fn advice(&self) -> Text {
        match &self.by[..] {
            [only] if self.rank(only) == Rank::Column => {
                text!(
                    "The gradient is a vector as long as {}. Keep the factors in order, and check that their shapes fit.",
                    only
                )
            }
            [only] => text!("Every letter but {} is a constant.", only),
            _ => "Differentiate by each variable in turn, holding the others still.".into(),
        }
    }

    fn write_hessian(&self, sheet: &mut Sheet, way: &Way, gradient: &[Expr]) -> ProblemResult<()> {
        let n = self.by.len();
        let pairs = || gradient.iter().flat_map(|slope| self.by.iter().map(move |by| (slope, by)));
        // A gradient that was typed as a row stands for the same column.
        let upright = |slope: &Expr| {
            if way.arrays.rank(slope) == Rank::Row { way.arrays.transpose(slope) } else { slope.clone() }
        };
        let blocks = pairs()
            .map(
                |(slope, by)| Ok(self.with_signed_labels(sheet, way.by(by).jacobian(&upright(slope)).map_err(misfit)?)),
            )
            .collect::<ProblemResult<Vec<_>>>()?;
        let label = self.at_variables(curvature_symbol(&self.name, self.dimension()));
        let step = Step::new("hessian", label, self.form(n), Value::Formulas(DMatrix::from_row_slice(n, n, &blocks)));
        let step = match (&self.by[..], gradient) {
            ([by], [slope]) => {
                let step = step.because(Expr::apply(Operator::Partial, [slope.clone(), by.into()]));
                if self.rank(by) == Rank::Number {
                    step.advice("Differentiate once more.")
                } else {
                    step.advice(text!("Differentiate the gradient by {}. That gives a square matrix.", by))
                        .recall("By $x$, the derivative of $Mx$ is $M$, and that of a number $s$ times a fixed vector $v$ is $v(∇s)ᵀ$.")
                }
            }
            _ => step.advice("Differentiate each entry of the gradient by each variable: a row for each entry."),
        };
        sheet.write(step);
        Ok(())
    }
}

/// A matrix of numbers has no single value to test, so a letter stands in for it.
fn is_undefined(formula: &Expr) -> bool {
    let is_array = |part: &Expr| matches!(part, Expr::Apply(..)) && part.is_constant();
    formula.replace(&|part| is_array(part).then(|| Expr::symbol("A"))).has_undefined_part()
}

/// The version of the convention that the sheet follows, if any.
fn convention(sheet: &Sheet) -> Option<usize> {
    sheet.approach.slip.filter(|slip| slip.is_convention()).map(|slip| slip.version)
}

/// How the sheet's owner differentiates.
struct Way {
    arrays: Arrays,
    rules: Rules,
    is_one_sided: bool,
}

impl Way {
    fn by<'a>(&'a self, by: &'a Name) -> Differentiation<'a> {
        Differentiation { arrays: &self.arrays, by, rules: self.rules, is_one_sided: self.is_one_sided }
    }
}

fn with_lines(step: Step, lines: &[Expr]) -> Step {
    match lines {
        [first, last] => step.rule(first.clone()).because(last.clone()),
        _ => step.because(lines.last().cloned().map(Text::from).unwrap_or_default()),
    }
}

fn in_words(identity: Identity) -> Text {
    match identity {
        Identity::Linear => "For a fixed $c$, $∇(cᵀx) = c$.",
        Identity::Quadratic => "In $xᵀMx$ both copies of $x$ vary, and each gives a term.",
        Identity::Product => "The product rule is $∇(uᵀv) = (∂u/∂x)ᵀv + (∂v/∂x)ᵀu$.",
        Identity::SquaredLength => "Since $‖u‖² = uᵀu$, its gradient is $2(∂u/∂x)ᵀu$.",
        Identity::Sum => "The derivative of a sum is the sum of each example's derivative.",
        Identity::Chain => "The chain rule multiplies the outer derivative by the inner one.",
    }
    .into()
}

impl Task for ArrayDerivative {
    fn setting(&self) -> Text {
        text!("Let {}.", self.at_variables((&self.name).into()).equals(&self.f.written))
    }

    fn question(&self) -> Text {
        match (self.is_second, self.dimension()) {
            (false, _) => text!("Find {}.", self.slope_label()),
            (true, 1) => text!("Find {}.", curvature_symbol(&self.name, 1)),
            (true, _) => "Find the Hessian.".into(),
        }
    }

    fn work(&self, sheet: &mut Sheet) -> ProblemResult<()> {
        let arrays = if sheet.slips(ASSUMED_SYMMETRIC) { self.f.arrays.all_symmetric() } else { self.f.arrays.clone() };
        let way = Way { arrays, rules: calculus::rules(sheet.approach), is_one_sided: sheet.slips(ONE_FACTOR) };
        let gradient = self.write_gradient(sheet, &way)?;
        if self.is_second {
            self.write_hessian(sheet, &way, &gradient)?;
        }
        Ok(())
    }

    fn slips(&self) -> Vec<Slip> {
        SLIPS.into_iter().chain(DERIVATIVE_SLIPS).collect()
    }
}
