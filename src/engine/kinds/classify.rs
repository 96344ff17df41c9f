//! The second-derivative test, at a point of a function or on a given Hessian.

use std::sync::Arc;

use nalgebra::{DMatrix, DVector};
use num_traits::Zero;
use strum::{EnumString, VariantNames};

use super::letter_range::{self, RANGE_SLIPS};
use crate::engine::calculus::{self, definition, position};
use crate::engine::field::{AT, F, Field, GIVEN, PLACES, Shape, VARS};
use crate::engine::figure::Mark;
use crate::engine::landscape::is_global_minimum;
use crate::engine::{
    Approach, ByHand, Calculation, Class, Definiteness, Fact, Fields, Fork, Form, Kind, Part, ProblemError,
    ProblemResult, Quantity, Sheet, Slip, Step, Task, VARIABLE_LIMIT, Value, Word,
};
use crate::maths::Text;
use crate::maths::{Expr, Function, Name, Number, Relation, TooLarge, constants, matrix};
use crate::text;

#[derive(Clone, Copy, PartialEq, EnumString, VariantNames)]
#[strum(serialize_all = "kebab-case")]
enum Ask {
    Class,
    Definiteness,
    Range,
}

const ASK: Field = Field::ask(Ask::VARIANTS);
const TO_BE: Field = Field::new(
    "to-be",
    Shape::Word(&["positive-definite", "positive-semidefinite", "negative-definite", "negative-semidefinite"]),
    "what the range makes the Hessian",
    "positive-semidefinite",
)
.or("positive-definite");
const MATRIX: Field = Field::new("matrix", Shape::Matrix, "the Hessian, in place of f", "[2 -1; -1 2]").optional();
const EIGENVALUES: Field =
    Field::new("eigenvalues", Shape::List, "its eigenvalues, in place of f", "(2, 4, 1)").optional();

/// Its three versions decide on a minimum, a maximum and a saddle.
pub const SINGULAR_DECIDED: Slip = Slip::new("singular-decided", "deciding when the test is silent", |fork| {
    let text =
        "{} says more than the test does, because {}. Whatever the point turns out to be, this test cannot tell.";
    text!(text, that(fork), fork.right_working())
});

const DIAGONAL_ONLY: Slip = Slip::new("diagonal-only", "ignoring the Hessian's cross terms", |fork| {
    let seen = fork.slipped.stages().pop().map(|stage| stage.text);
    text!("{} goes by {} alone. The cross terms count too, so use the eigenvalues.", that(fork), seen)
});

const MIN_MAX_SWAPPED: Slip = Slip::new("min-max-swapped", "swapping minimum and maximum", |fork| {
    let text = "{} reads the signs the wrong way round. Positive curvature is a bowl, so a minimum; negative is a cap, so a maximum.";
    text!(text, that(fork))
});

const FLAT_MEANS_MINIMUM: Slip = Slip::new("flat-means-minimum", "taking a flat point for a minimum", |fork| {
    text!(
        "{} takes flat for lowest, but hilltops and saddles are flat too. Check the signs of the curvature.",
        that(fork)
    )
});

pub(super) const TEST_SLIPS: [Slip; 6] = [
    SINGULAR_DECIDED,
    SINGULAR_DECIDED.version(1),
    SINGULAR_DECIDED.version(2),
    DIAGONAL_ONLY,
    MIN_MAX_SWAPPED,
    FLAT_MEANS_MINIMUM,
];

/// Where several points are classified, the step's label says which.
fn that(fork: &Fork) -> Text {
    let label = &fork.slipped.label;
    if label.last_formula().is_some() { text!("{}, that", label) } else { "That".into() }
}

const ANY_POINT: &[Word] = &[Word::Minimum, Word::Maximum, Word::Saddle, Word::Inconclusive, Word::NotCritical];
const DEFINITENESS: &[Word] = &[
    Word::PositiveDefinite,
    Word::PositiveSemidefinite,
    Word::NegativeDefinite,
    Word::NegativeSemidefinite,
    Word::Indefinite,
];

pub static CLASSIFY: Kind = Kind {
    name: "classify",
    about: "Minimum, maximum or saddle, by the second-derivative test",
    table: &[&[F.optional(), AT.optional(), MATRIX, EIGENVALUES, ASK, TO_BE, GIVEN, VARS, PLACES]],
    example: &[("f", "x^3 - 3x + y^2"), ("at", "(-1, 0)")],
    slips: &[&TEST_SLIPS, &RANGE_SLIPS, &calculus::DERIVATIVE_SLIPS],
    pose: |fields| match fields.word(&ASK)? {
        Ask::Range if fields.has(&F) => {
            let (f, letter) = letter_range::function_with_letter(fields)?;
            letter_range::of_hessian(&f, letter, &fields.point(&AT, f.variables())?, fields.word(&TO_BE)?)
        }
        Ask::Range => letter_range::of_matrix(fields, &MATRIX, fields.word(&TO_BE)?),
        ask => Ok(Arc::new(Classify { given: Given::read(fields)?, ask })),
    },
};

enum Given {
    Point(Function, Vec<Number>),
    Matrix(DMatrix<Number>),
    Eigenvalues(Vec<Number>),
}

impl Given {
    fn read(fields: &Fields) -> ProblemResult<Self> {
        let given = match [&F, &MATRIX, &EIGENVALUES].map(|field| fields.has(field)) {
            [true, false, false] => {
                let f = fields.function()?;
                let at = fields.smooth_point_of(&AT, &f)?;
                calculus::check_curvature(&f, &at)?;
                return Ok(Self::Point(f, at));
            }
            [false, true, false] => Self::Matrix(fields.matrix(&MATRIX)?),
            [false, false, true] => Self::Eigenvalues(fields.list(&EIGENVALUES)?),
            _ => return Err(ProblemError::new(F.name, "give just one of these: f with at, matrix, or eigenvalues")),
        };
        let too_large =
            |field: &Field| Err(ProblemError::new(field.name, format!("the limit is {VARIABLE_LIMIT} variables")));
        match &given {
            Self::Matrix(hessian) if hessian.nrows() > VARIABLE_LIMIT => too_large(&MATRIX),
            Self::Eigenvalues(values) if values.len() > VARIABLE_LIMIT => too_large(&EIGENVALUES),
            Self::Matrix(hessian) if !matrix::is_symmetric(hessian) => {
                Err(ProblemError::new(MATRIX.name, "a Hessian is square and symmetric, and this matrix is not"))
            }
            _ => Ok(given),
        }
    }
}

struct Classify {
    given: Given,
    ask: Ask,
}

impl Classify {
    fn name(&self) -> Name {
        if let Given::Point(f, _) = &self.given { f.name().clone() } else { Name::new("f") }
    }
}

impl Task for Classify {
    fn setting(&self) -> Text {
        let place = if self.ask == Ask::Class { "At a critical point the Hessian" } else { "A symmetric matrix $H$" };
        match &self.given {
            Given::Point(f, _) => text!("Let {}.", definition(f)),
            Given::Matrix(hessian) => text!("{} is {}.", place, Value::Numbers(hessian.clone())),
            Given::Eigenvalues(values) => text!("{} has eigenvalues {}.", place, Expr::point(values)),
        }
    }

    fn question(&self) -> Text {
        match (&self.given, self.ask) {
            (Given::Point(_, at), Ask::Class) => text!("Classify {} by the second-derivative test.", Expr::point(at)),
            (Given::Point(_, at), Ask::Definiteness) => text!("How definite is the Hessian at {}?", Expr::point(at)),
            (_, Ask::Class) => "Classify the point by the second-derivative test.".into(),
            _ => "How definite is it?".into(),
        }
    }

    fn work(&self, sheet: &mut Sheet) -> ProblemResult<()> {
        let (mut is_flat, mut options) = (true, Word::CLASSES);
        let hessian = match &self.given {
            Given::Point(f, at) => {
                sheet.point = Some(at.clone());
                calculus::picture(sheet, f, [at]);
                sheet.draw(Mark::Point { at: position(at), label: String::new() });
                let formulas = calculus::gradient(sheet, f, Part::Asked)?;
                if self.ask == Ask::Class {
                    calculus::gradient_at(sheet, f, &formulas, &Quantity::place(at));
                }
                (is_flat, options) = (f.gradient_at(at).iter().all(Number::is_zero), ANY_POINT);
                if is_flat || self.ask == Ask::Definiteness {
                    let formulas = calculus::hessian(sheet, f, &formulas, Part::Asked)?;
                    constants(&formulas)
                        .unwrap_or_else(|| calculus::hessian_at(sheet, 0, f, &formulas, at, Part::Asked))
                } else {
                    f.hessian_at(at)?
                }
            }
            Given::Matrix(hessian) => hessian.clone(),
            Given::Eigenvalues(values) => DMatrix::from_diagonal(&DVector::from_row_slice(values)),
        };
        let eigenvalues = calculus::eigenvalues_of(&hessian)?;
        let is_worked = hessian.nrows() > 1 && !matches!(self.given, Given::Eigenvalues(_));
        if is_worked && (is_flat || self.ask == Ask::Definiteness) {
            write_evidence(sheet, 0, &hessian, &eigenvalues, Part::Asked);
        }
        let step = match self.ask {
            Ask::Definiteness | Ask::Range => {
                let word = Definiteness::of(&judged_by(&sheet.approach, &hessian, &eigenvalues)).into();
                Step::new("definiteness", "$H$ is", Form::Word(DEFINITENESS), Value::Word(word))
                    .advice(
                        "Definite: every eigenvalue has one sign. Semidefinite: zeros as well. Indefinite: both signs.",
                    )
                    .because(evidence(&sheet.approach, &hessian, signs(&eigenvalues)))
            }
            Ask::Class if is_flat => Step {
                form: Form::Word(options),
                ..test_step(&sheet.approach, 0, &self.name(), &hessian, &eigenvalues)
            },
            Ask::Class => Step::new("class", "The point", Form::Word(options), Value::Word(Word::NotCritical))
                .advice("Check first that the point is flat.")
                .because("the gradient is not zero"),
        };
        sheet.write(step);
        sheet.withhold_picture();
        sheet.fact("class", Fact::Word(if is_flat { Class::of(&eigenvalues) } else { Class::NotCritical }.into()));
        sheet.fact("definiteness", Fact::Word(Definiteness::of(&eigenvalues).into()));
        sheet.fact("eigenvalues", Fact::numbers(&eigenvalues));
        Ok(())
    }

    fn slips(&self) -> Vec<Slip> {
        let derivatives = matches!(self.given, Given::Point(..)).then_some(calculus::DERIVATIVE_SLIPS);
        TEST_SLIPS.into_iter().chain(derivatives.into_iter().flatten()).collect()
    }

    /// A zero matrix is semidefinite both ways.
    fn other_answers(&self) -> Vec<Value> {
        let is_zero = match &self.given {
            Given::Point(f, at) => f.hessian_at(at).is_ok_and(|hessian| hessian.iter().all(Number::is_zero)),
            Given::Matrix(hessian) => hessian.iter().all(Number::is_zero),
            Given::Eigenvalues(values) => values.iter().all(Number::is_zero),
        };
        Vec::from_iter((is_zero && self.ask == Ask::Definiteness).then_some(Value::Word(Word::NegativeSemidefinite)))
    }

    fn is_global(&self, at: &[Number], class: Word) -> Option<bool> {
        let Given::Point(f, _) = &self.given else { return None };
        is_global_minimum(&facing(f, class).ok()?, None, at)
    }
}

/// f, turned upside down where maxima are sought, so that they are its minima.
pub(super) fn facing(f: &Function, class: Word) -> Result<Function, TooLarge> {
    if class == Word::Maximum { f.negated() } else { Ok(f.clone()) }
}

/// Writes the eigenvalues and, for 2×2, the determinant that is the shortcut to their signs.
pub(super) fn write_evidence(
    sheet: &mut Sheet,
    row: usize,
    hessian: &DMatrix<Number>,
    eigenvalues: &[Number],
    part: Part,
) {
    let has_shortcut = hessian.nrows() == 2;
    if has_shortcut {
        sheet.write(calculus::determinant_step(row, hessian, sheet.last_id()).part(part));
    }
    let is_by_hand = eigenvalues.iter().all(|value| value.is_readable());
    let part = if has_shortcut {
        Part::Aside
    } else if is_by_hand {
        part
    } else {
        Part::Given
    };
    sheet.write(calculus::eigenvalues_step(row, hessian, eigenvalues).part(part));
}

/// The numbers whose signs are read: the eigenvalues, unless the sheet slips.
fn judged_by(approach: &Approach, hessian: &DMatrix<Number>, eigenvalues: &[Number]) -> Vec<Number> {
    if approach.slips(DIAGONAL_ONLY) {
        return hessian.diagonal().as_slice().to_vec();
    }
    eigenvalues.iter().map(|value| if approach.slips(MIN_MAX_SWAPPED) { -*value } else { *value }).collect()
}

/// The verdict of the test on a flat point of the function called `f`.
pub(super) fn test_step(
    approach: &Approach,
    row: usize,
    f: &Name,
    hessian: &DMatrix<Number>,
    eigenvalues: &[Number],
) -> Step {
    let class = match (Class::of(&judged_by(approach, hessian, eigenvalues)), approach.slip) {
        (Class::Inconclusive, Some(slip)) if slip == SINGULAR_DECIDED => {
            [Class::Minimum, Class::Maximum, Class::Saddle][slip.version % 3]
        }
        _ if approach.slips(FLAT_MEANS_MINIMUM) => Class::Minimum,
        (class, _) => class,
    };
    let second = calculus::curvature_symbol(f, 1);
    let (advice, working) = match hessian.nrows() {
        _ if eigenvalues.is_empty() => {
            (text!("The test needs second derivatives."), text!("{} has no second derivative here", f))
        }
        1 => (
            text!("{}$ > 0$ is a minimum, {}$ < 0$ a maximum, and at 0 the test is silent.", second, second),
            with_sign(second, hessian[0]).into(),
        ),
        2 => {
            let determinant = matrix::determinant(hessian);
            let corner = determinant
                .is_positive()
                .then(|| text!(" and {}", with_sign(calculus::hessian_entry(1, 1), hessian[0])));
            let advice = "If $det H > 0$, $H₁₁ > 0$ means a minimum and $H₁₁ < 0$ a maximum. $det H < 0$ is a saddle; 0 is silent.";
            (
                advice.into(),
                text!(
                    "{}{}, so {}",
                    with_sign(calculus::determinant_symbol(), determinant),
                    corner,
                    signs(eigenvalues)
                ),
            )
        }
        _ => (
            "Eigenvalues all positive: minimum. All negative: maximum. Both signs: saddle. Otherwise it is silent."
                .into(),
            signs(eigenvalues),
        ),
    };
    Step::new(("class", row), "The test", Form::Word(Word::CLASSES), Value::Word(class.into()))
        .advice(advice)
        .because(evidence(approach, hessian, working))
        .by_hand((hessian.nrows() == 2).then(|| determinant_test(row, hessian)))
}

/// The test as it is done on a 2×2 Hessian: by the signs of the determinant and of the first entry.
fn determinant_test(row: usize, hessian: &DMatrix<Number>) -> ByHand {
    let (whole, entry) = calculus::hessian_by_entries(hessian);
    let determinant = calculus::determinant_step(row, hessian, None).quantity();
    let read = Calculation::new(Expr::vector([determinant.symbol.clone(), entry(0)]), [determinant, whole]);
    ByHand::Test(read, |numbers| match numbers {
        [..0.0, _] => Word::Saddle,
        [0.0, _] | [_, 0.0] => Word::Inconclusive,
        [_, ..0.0] => Word::Maximum,
        _ => Word::Minimum,
    })
}

/// What the verdict is said to rest on.
fn evidence(approach: &Approach, hessian: &DMatrix<Number>, right: Text) -> Text {
    if approach.slips(DIAGONAL_ONLY) {
        text!("the diagonal {}", Expr::point(hessian.diagonal().as_slice()))
    } else {
        right
    }
}

/// `det H = 4 > 0`.
fn with_sign(symbol: Expr, number: Number) -> Expr {
    let stated = symbol.comes_to(number.into());
    match number {
        _ if number.is_positive() => stated.compared(Relation::Above, 0),
        _ if number.is_negative() => stated.compared(Relation::Below, 0),
        _ => stated,
    }
}

fn signs(eigenvalues: &[Number]) -> Text {
    let pattern = match Definiteness::of(eigenvalues) {
        Definiteness::PositiveDefinite => "every eigenvalue is positive",
        Definiteness::NegativeDefinite => "every eigenvalue is negative",
        Definiteness::Indefinite => "the eigenvalues have both signs",
        Definiteness::PositiveSemidefinite => "an eigenvalue is 0 and none is negative",
        Definiteness::NegativeSemidefinite => "an eigenvalue is 0 and none is positive",
    };
    pattern.into()
}
