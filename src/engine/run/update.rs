//! The update rule as a formula of the current point.

use super::Run;
use super::notation::Count;
use super::slopes::VALUE_FOR_SLOPE;
use super::symbolic::Letters;
use crate::engine::rule::{Recipe, Source};
use crate::engine::{
    Calculation, Form, FormulaForm, Part, ProblemError, ProblemResult, Quantity, Sheet, Step, Value, calculus,
};
use crate::maths::{Expr, MatrixError, Name, Text, ToText};
use crate::text;

/// A formula with a larger number in it overflows when it is multiplied out.
const LARGEST_NUMBER: f64 = 1e150;

impl Run {
    /// The letters for the entries of each item that is carried over. For the point before, they name the last move.
    fn memory_names(&self, recipe: &Recipe) -> Vec<Vec<Name>> {
        let mut taken: Vec<_> = self.subject.variables().iter().map(|name| name.stem().to_owned()).collect();
        let names = |(item, _): (usize, usize)| {
            let own = recipe.items[item].name.iter().map(Name::stem).filter(|stem| stem.chars().count() == 1);
            let stem = own
                .chain(["v", "m", "d", "u", "p", "q", "r", "s"])
                .find(|stem| !taken.iter().any(|old| old == stem))
                .unwrap_or("μ");
            taken.push(stem.into());
            let size = recipe.items[item].rank.size(self.dimension()) as u32;
            (1..=size).map(|i| Name::indexed(stem, (size > 1).then_some(i))).collect()
        };
        recipe.memory().map(names).collect()
    }

    pub(super) fn update_question(&self) -> Text {
        let (recipe, notation) = (&self.plan.recipe, &self.notation);
        let carried = recipe.memory().zip(self.memory_names(recipe)).map(|((item, of), names)| match of {
            Recipe::POINT => text!("the last move {}", Expr::vector(&names)),
            _ => notation.symbol(recipe, item, Count::Any).equals(Expr::vector(&names)).to_text(),
        });
        let rate = recipe.searches().then(|| text!("the rate {}", notation.rate));
        let inputs = [Expr::vector(self.subject.variables()).to_text()].into_iter().chain(carried).chain(rate);
        let turn = recipe
            .has(|source| *source == Source::Axis)
            .then(|| text!(", when it is the turn of {}", self.subject.variables()[0]));
        text!("Write the next point as a formula of {}{}.", Text::join(inputs, " and "), turn)
    }

    /// `recipe` is the one that is followed, which a slip may have changed.
    pub(super) fn write_update(&self, sheet: &mut Sheet, recipe: &Recipe) -> ProblemResult<()> {
        let (f, notation, names) = (self.subject.formula()?, &self.notation, self.memory_names(recipe));
        let known = self.memory_names(&self.plan.recipe);
        if !names.iter().all(|names| known.contains(names)) {
            return Err(ProblemError::new("rule", "the slip has state that the question has no letter for"));
        }
        let mut gradient = calculus::gradient(sheet, f, Part::Asked)?;
        let hessian = recipe.uses_hessian().then(|| calculus::hessian(sheet, f, &gradient, Part::Asked)).transpose()?;
        if sheet.slips(VALUE_FOR_SLOPE) {
            gradient.fill(f.expr().clone());
        }
        let letters = |((_, of), names): ((usize, usize), &Vec<Name>)| match of {
            Recipe::POINT => f.variables().iter().zip(names).map(|(x, moved)| Expr::from(x) - moved.into()).collect(),
            _ => names.iter().map(Expr::from).collect(),
        };
        let memory: Vec<Vec<_>> = recipe.memory().zip(&names).map(letters).collect();
        let counts =
            [(&notation.counter).into(), (Expr::from(&notation.counter) + (1 - self.plan.first).into()).collected()];
        let letters = Letters {
            f,
            gradient: &gradient,
            hessian: hessian.as_ref(),
            counts,
            axis: 0,
            rate: Some(&notation.rate),
            memory: &memory,
        };
        let items = letters.step(recipe).map_err(|error| match error {
            MatrixError::Singular => {
                ProblemError::new("f", "the Hessian has no inverse anywhere, so there is no update")
            }
            _ => ProblemError::new("ask", "this update is too long to write as a formula").help("use fewer variables"),
        })?;

        let tidy = |item: usize| Value::Formulas(items[item].map(|entry| entry.simplified()));
        let is_huge = |part: &Expr| part.constant().is_some_and(|number| number.value().abs() > LARGEST_NUMBER);
        if tidy(recipe.next_point()).entries().iter().any(|entry| entry.has_undefined_part() || entry.any(&is_huge)) {
            return Err(ProblemError::new("ask", "a part of this update overflows or divides by zero"));
        }
        let Source::Formula { formula, .. } = &recipe.items[recipe.next_point()].source else { return Ok(()) };
        let inputs =
            Recipe::inputs(formula).map(|item| Quantity::given(notation.symbol(recipe, item, Count::Any), tidy(item)));
        let calculation = Calculation::new(notation.formula(recipe, formula, Count::Any), inputs);
        let mut form = FormulaForm::like(f, (f.dimension(), 1));
        form.variables.extend(known.into_iter().flatten());
        form.variables.extend(self.plan.recipe.searches().then(|| notation.rate.clone()));
        form.variables.extend(self.plan.recipe.period().is_none().then(|| notation.counter.clone()));
        sheet.write(
            Step::new("update", "next point", Form::Formulas(form), tidy(recipe.next_point())).calculation(calculation),
        );
        Ok(())
    }
}
