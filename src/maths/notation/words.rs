//! The names a reader knows, and how a run of letters splits into them: `2xysinx` is 2 x y sin x.

use std::fmt;
use std::sync::{Arc, LazyLock};

use strum::VariantArray;

use super::Fault;
use super::lexer::has_sum;
use super::piecewise::Piecewise;
use crate::maths::name::{is_letter, spelt_greek};
use crate::maths::{Builtin, Constant, Expr, Name, Number, Operator};

/// In an open scope these may be run together without being declared.
const USUAL_VARIABLES: [&str; 4] = ["x", "y", "z", "w"];

/// The names that a formula may use.
#[derive(Clone, Debug, Default)]
pub struct Scope {
    symbols: Vec<Name>,
    fixed: Vec<(Name, Number)>,
    /// Whether a lone letter that is not listed becomes a variable.
    open: bool,
    /// Whether matrix and sum notation is read.
    pub(super) arrays: bool,
    /// It has the first say on every word.
    pub(super) own: Option<Arc<dyn Vocabulary>>,
}

/// The words of a small language of its own, such as a method's rule.
pub trait Vocabulary: fmt::Debug + Send + Sync {
    /// What `text` begins with, and its length in bytes. `None` leaves it to the reader.
    fn word(&self, text: &str) -> Option<(OwnWord, usize)>;
}

pub enum OwnWord {
    Value(Expr),
    /// A function of any number of arguments. It is read as [`Operator::Of`].
    Function(&'static str),
    Refused(Fault),
}

/// A function as typed. Some are shorthand for a formula of the built-in ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Callee {
    Builtin(Builtin),
    Reciprocal(Builtin),
    CubeRoot,
    /// A logarithm to this base.
    Log(u32),
    Square,
    Power,
    Root,
    Fraction,
    Piecewise(Piecewise),
    /// One of matrix or sum notation.
    Array(Operator),
    /// ⟨u, v⟩.
    Inner,
    /// ‖w‖₁.
    SumOfSizes,
    Own(&'static str),
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Word {
    Function(Callee),
    Constant(Constant),
    Stem,
}

const OTHER_FUNCTIONS: [(&str, Callee); 10] = [
    ("cosec", Callee::Reciprocal(Builtin::Sin)),
    ("log", Callee::Builtin(Builtin::Ln)),
    ("arcsin", Callee::Builtin(Builtin::Asin)),
    ("arccos", Callee::Builtin(Builtin::Acos)),
    ("arctan", Callee::Builtin(Builtin::Atan)),
    ("sgn", Callee::Builtin(Builtin::Sign)),
    ("csc", Callee::Reciprocal(Builtin::Sin)),
    ("cot", Callee::Reciprocal(Builtin::Tan)),
    ("sech", Callee::Reciprocal(Builtin::Cosh)),
    ("cbrt", Callee::CubeRoot),
];

/// Names from programs. They are words too, so they count only when whole and before a bracket.
const CODE_FUNCTIONS: [(&str, Callee); 9] = [
    ("fabs", Callee::Builtin(Builtin::Abs)),
    ("absolute", Callee::Builtin(Builtin::Abs)),
    ("expit", Callee::Builtin(Builtin::Sigmoid)),
    ("square", Callee::Square),
    ("pow", Callee::Power),
    ("power", Callee::Power),
    ("nthroot", Callee::Root),
    ("Fraction", Callee::Fraction),
    ("Rational", Callee::Fraction),
];

/// Functions that are refused by name, so that none is taken for a product or a mistyping.
const UNSUPPORTED: &str = "argmax argmin round mod sum mean prod norm \
    dot transpose inv trace softmax softplus erf lg log1p expm1 exp2 atan2 arctan2 asinh acosh atanh arcsinh arccosh \
    arctanh coth csch hypot";

pub(super) fn code_function(word: &str) -> Option<Callee> {
    CODE_FUNCTIONS.iter().find(|(name, _)| *name == word).map(|(_, callee)| *callee)
}

pub(super) fn is_unsupported(word: &str) -> bool {
    word.len() > 1 && UNSUPPORTED.split(' ').any(|name| name.eq_ignore_ascii_case(word))
}

/// Whether this is the name of a function, even one that is not supported.
pub(super) fn is_function(word: &str) -> bool {
    is_unsupported(word)
        || Piecewise::named(word).is_some()
        || functions().any(|(name, _)| name.eq_ignore_ascii_case(word))
}

pub(super) fn functions() -> impl Iterator<Item = (&'static str, Callee)> {
    static ALL: LazyLock<Vec<(&str, Callee)>> = LazyLock::new(|| {
        let named = Builtin::VARIANTS.iter().filter(|function| Piecewise::named(function.name()).is_none());
        named.map(|function| (function.name(), Callee::Builtin(*function))).chain(OTHER_FUNCTIONS).collect()
    });
    ALL.iter().copied()
}

impl Callee {
    /// How many arguments it takes.
    pub fn arity(self) -> usize {
        if matches!(self, Self::Power | Self::Root | Self::Fraction | Self::Inner | Self::Array(Operator::Dot)) {
            2
        } else {
            1
        }
    }

    pub fn of(self, arguments: Vec<Expr>) -> Option<Expr> {
        let mut arguments = arguments.into_iter();
        let first = arguments.next()?;
        Some(match self {
            Self::Builtin(function) => first.call(function),
            Self::Reciprocal(function) => Expr::from(1) / first.call(function),
            Self::CubeRoot => first.pow(Expr::from(1) / 3.into()),
            Self::Log(base) => first.call(Builtin::Ln) / Expr::from(Number::count(base as usize)).call(Builtin::Ln),
            Self::Square => first.pow(2.into()),
            Self::Power => first.pow(arguments.next()?),
            Self::Root => first.pow(Expr::from(1) / arguments.next()?),
            Self::Own(name) => Expr::apply(Operator::Of, [Expr::symbol(name), first].into_iter().chain(arguments)),
            Self::Array(Operator::Inverse) => first.pow((-1).into()),
            Self::Array(operator) => Expr::apply(operator, [first].into_iter().chain(arguments)),
            Self::Inner => first.marked(Operator::Transpose) * arguments.next()?,
            Self::SumOfSizes => first.call(Builtin::Abs).marked(Operator::Total),
            Self::Fraction => first / arguments.next()?,
            Self::Piecewise(function) => function.of(&[first].into_iter().chain(arguments).collect::<Vec<_>>())?,
        })
    }
}

impl Scope {
    /// Names that stand for numbers, such as the varied names of an exercise.
    pub fn fixing(values: impl IntoIterator<Item = (Name, Number)>) -> Self {
        Self { fixed: values.into_iter().collect(), ..Self::default() }
    }

    /// With one more name that stands for a number.
    pub fn and_fixing(mut self, name: Name, value: Number) -> Self {
        self.fixed.push((name, value));
        self
    }

    /// With these names as well, which stay symbols.
    pub fn with(&self, symbols: &[Name]) -> Self {
        Self { symbols: [&self.symbols, symbols].concat(), ..self.clone() }
    }

    /// With any lone letter allowed as a new symbol.
    pub fn opened(&self) -> Self {
        Self { open: true, ..self.clone() }
    }

    /// With transposes, norms, sums and the rest of matrix notation.
    pub fn with_arrays(&self) -> Self {
        Self { arrays: true, ..self.clone() }
    }

    pub(super) fn without_arrays(&self) -> Self {
        Self { arrays: false, ..self.clone() }
    }

    pub fn is_open(&self) -> bool {
        self.open
    }

    pub fn speaking(&self, vocabulary: impl Vocabulary + 'static) -> Self {
        Self { own: Some(Arc::new(vocabulary)), ..self.clone() }
    }

    pub(super) fn closed(&self) -> Self {
        Self { open: false, ..self.clone() }
    }

    pub(super) fn fixed_only(&self) -> Self {
        Self::fixing(self.fixed.clone())
    }

    pub fn symbols(&self) -> &[Name] {
        &self.symbols
    }

    pub fn fixed(&self) -> &[(Name, Number)] {
        &self.fixed
    }

    /// The formula with values in place of the fixed names.
    pub fn fill(&self, expr: &Expr) -> Expr {
        let value = |name: &Name| self.fixed.iter().find(|(own, _)| own == name).map(|(_, value)| Expr::closed(*value));
        if !self.fixed.iter().any(|(name, _)| expr.uses(name)) {
            return expr.clone();
        }
        if self.arrays {
            // Its factors do not commute, so they stay as they are.
            return expr.substitute(&value).rewrite(&|part| match &part {
                Expr::Product(factors) => Expr::product(factors.iter().filter(|factor| **factor != 1.into()).cloned()),
                Expr::Apply(Operator::Entry(_), data) if data[0].is_constant() => data[0].clone(),
                _ => part,
            });
        }
        // Tidies what the numbers leave behind, such as 1x² − (−2)x.
        expr.substitute(&value).collected()
    }

    pub(super) fn suggested_names(&self) -> Vec<Name> {
        let usual = USUAL_VARIABLES.into_iter().filter(|_| self.open).map(Name::new);
        self.known().cloned().chain(usual).collect()
    }

    fn known(&self) -> impl Iterator<Item = &Name> {
        self.symbols.iter().chain(self.fixed.iter().map(|(name, _)| name))
    }

    /// Whether a run of letters is mathematics here, as `sinx` is and `saddle` is not.
    pub fn reads(&self, letters: &str) -> bool {
        split(letters, &self.vocabulary(letters)).is_some()
    }

    pub(super) fn allows(&self, name: &Name) -> bool {
        self.open || self.declares(name)
    }

    pub(super) fn declares(&self, name: &Name) -> bool {
        self.known().any(|own| own == name)
    }

    /// The letters that matrix notation runs together, as in `Ax` and `mx_i`. In a sum, `xi` is xᵢ.
    fn array_stems<'a>(&self, text: &'a str) -> impl Iterator<Item = &'a str> {
        let is_product =
            |run: &&str| run.len() <= if run.contains(char::is_uppercase) { 4 } else { 2 } && !is_function(run);
        let runs = text.split(|c: char| !c.is_ascii_alphabetic()).filter(move |run| self.open && is_product(run));
        let letters = runs.flat_map(|run| run.matches(|c| !"ei".contains(c)));
        letters.chain(["xi", "yi"].into_iter().filter(|_| has_sum(text)))
    }

    /// Every spelling of a word in `text`. Where two are the same length, the earlier wins.
    pub(super) fn vocabulary<'a>(&'a self, text: &'a str) -> Vec<(&'a str, Word)> {
        let mut stems: Vec<_> = self.known().map(Name::stem).collect();
        if self.open {
            // A Greek letter is never part of a word, so the t of 2πt stands alone.
            let latin = text.split(|c: char| !c.is_ascii_alphabetic());
            let runs = text.split(|c| !is_letter(c)).chain(latin);
            stems.extend(runs.filter(|run| run.chars().count() == 1 && !matches!(*run, "e" | "π")));
            stems.extend(USUAL_VARIABLES);
            stems.sort_unstable();
            stems.dedup();
        }
        if self.arrays {
            stems.extend(self.array_stems(text));
        }
        let greek = spelt_greek().filter(|(_, letter)| self.open || stems.contains(letter));
        let greek = greek.flat_map(|(word, letter)| [letter, word]);
        let constants = [("π", Constant::Pi), ("pi", Constant::Pi), ("e", Constant::E)];
        (stems.iter().copied().chain(greek).map(|stem| (stem, Word::Stem)))
            .chain(constants.map(|(word, constant)| (word, Word::Constant(constant))))
            .chain(functions().map(|(word, callee)| (word, Word::Function(callee))))
            .collect()
    }
}

/// Splits a run of letters into words, longest first. Case matters only in a tie.
pub(super) fn split<'a>(run: &str, vocabulary: &[(&'a str, Word)]) -> Option<Vec<(&'a str, Word)>> {
    // From the end backwards: the best word at each place from which the rest can be split too.
    let mut best: Vec<Option<(&str, Word)>> = vec![None; run.len()];
    for (at, _) in run.char_indices().rev() {
        let fits = |spelling: &str| {
            let end = at + spelling.len();
            run.get(at..end).is_some_and(|part| part.eq_ignore_ascii_case(spelling))
                && best.get(end).is_none_or(Option::is_some)
        };
        let candidates = vocabulary.iter().copied().rev().filter(|(spelling, _)| fits(spelling));
        best[at] = candidates.max_by_key(|(spelling, _)| (spelling.len(), run[at..].starts_with(spelling)));
    }
    let (mut words, mut at) = (Vec::new(), 0);
    while let Some(entry) = best.get(at) {
        let word @ (spelling, _) = (*entry)?;
        words.push(word);
        at += spelling.len();
    }
    Some(words)
}

/// What an unknown word may have been meant as. One that `is_called` comes before a bracket, and so is no product.
pub(super) fn suggestion(word: &str, is_called: bool, scope: &Scope) -> Option<String> {
    let lower = word.to_lowercase();
    let distance = |name: &&str| strsim::damerau_levenshtein(&lower, name);
    let nearest = functions().map(|(name, _)| name).min_by_key(distance);
    let product = || word.chars().map(String::from).collect::<Vec<_>>().join("*");
    match word.chars().count() {
        // The letters of a product such as abc are in order, and those of a word seldom are.
        3 if scope.open && !is_called && lower.chars().is_sorted_by(|a, b| a < b) => Some(product()),
        3..=11 if let Some(name) = nearest.filter(|name| distance(name) <= 1 + word.len() / 6) => Some(name.into()),
        2 if scope.open && !is_called => Some(product()),
        _ => None,
    }
}
