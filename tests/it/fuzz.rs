//! Random rules and random LaTeX. Each is either worked or refused, and nothing panics.

use downhill::engine::{Kind, Problem};
use downhill::export::{Html, Latex, worked_problem};
use downhill::grade::{Question, Verdict};
use downhill::lesson::Checked;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::TestRunner;

use crate::lesson_files::with_heading;
use crate::problems::fuzzing;

/// Text from a grammar, so that much of it is valid. Each `@` in a shape takes a smaller piece of text.
fn grown(leaves: &'static str, shapes: &'static str) -> impl Strategy<Value = String> + Clone {
    let choices = |list: &'static str| select(list.split('¦').map(str::trim).collect::<Vec<_>>());
    choices(leaves).prop_map(String::from).prop_recursive(3, 12, 3, move |inner| {
        (choices(shapes), [inner.clone(), inner.clone(), inner])
            .prop_map(|(shape, parts)| parts.iter().fold(shape.to_owned(), |text, part| text.replacen('@', part, 1)))
    })
}

/// One time in four, a character is dropped.
fn damaged(text: impl Strategy<Value = String>) -> impl Strategy<Value = String> {
    (text, any::<prop::sample::Index>()).prop_map(|(text, place)| {
        let dropped = place.index(4 * text.chars().count().max(1));
        text.chars().enumerate().filter(|(index, _)| *index != dropped).map(|(_, c)| c).collect()
    })
}

fn rule() -> impl Strategy<Value = String> {
    let term = grown(
        "g ¦ g ¦ g ¦ x ¦ v ¦ v ¦ alpha ¦ beta ¦ t ¦ step ¦ f ¦ H ¦ I ¦ axis ¦ 0 ¦ 2 ¦ 0.5 ¦ 1e308 ¦
         v_t ¦ x_{t-1} ¦ (1, 2) ¦ [1 0; 0 2]",
        "@ + @ ¦ @ - @ ¦ @ @ ¦ (@)/(@) ¦ (@)^2 ¦ (@)^(@) ¦ sqrt(@) ¦ sign(@) ¦ ln(@) ¦ abs(@) ¦ norm(@) ¦ ||@|| ¦ dot(@, @) ¦ grad(@) ¦ \
         f(@) ¦ solve(@, @) ¦ (@)^-1 ¦ (@)^T ¦ diag(@) ¦ clip(@, @, @) ¦ max(@, @) ¦ previous(@) ¦ search(@) ¦ lowest(@) ¦ (@, @)",
    );
    let frames = select(&["v = @; x = x - @", "v_{t+1} = @; x_{t+1} = x_t - @", "v += @\nx -= @", "v := @; x ← @"]);
    damaged((frames, term.clone(), term).prop_map(|(frame, a, b)| frame.replacen('@', &a, 1).replacen('@', &b, 1)))
}

fn latex() -> impl Strategy<Value = String> {
    damaged(grown(
        r"x ¦ x ¦ y ¦ 2 ¦ 0.5 ¦ \pi ¦ \theta ¦ x_1 ¦ e ¦ \infty ¦ \\ ¦ & ¦ \, ¦ \nabla f ¦ é ¦ % ¦ \input",
        r"@ + @ ¦ @ - @ ¦ @ \cdot @ ¦ \frac{@}{@} ¦ \frac @ @ ¦ {@}^{@} ¦ @_{@} ¦ \sqrt{@} ¦ \sqrt[@]{@} ¦ \left(@\right) ¦ \sin @ ¦
          \ln(@) ¦ |@| ¦ \lVert @ \rVert ¦ \max\{@, @\} ¦ \mathbf{@} ¦ \hat{@} ¦ \text{@} ¦ \operatorname{@} ¦ \sum_{@}^{@} @ ¦
          \underbrace{@}_{@} ¦ \begin{pmatrix} @ & @ \\ @ & 1 \end{pmatrix} ¦
          \begin{cases} @ & x < @ \\ @ & \text{otherwise} \end{cases} ¦ \begin{aligned} @ &= @ \end{aligned}",
    ))
}

/// Whether it has a key. If so, the key is marked correct, another answer gets feedback, and the working can be printed.
fn holds(problem: Option<Problem>) -> Result<bool, TestCaseError> {
    let Some(question) = problem.and_then(|problem| Question::own(problem, 0).ok()) else { return Ok(false) };
    let key = format!("{:#}", question.solution.answer().value);
    prop_assert_eq!(question.mark(&key).verdict, Verdict::Correct, "{}", key);
    prop_assert!(!question.mark("(0.37, 1.21)").feedback.is_empty());
    prop_assert!(worked_problem(&question.problem, &question.solution, &Latex).contains(r"\documentclass"));
    prop_assert!(worked_problem(&question.problem, &question.solution, &Html::page()).contains("<math"));
    Ok(true)
}

fn problem(kind: &str, fields: &[(&str, &str)]) -> Option<Problem> {
    Kind::named(kind)?.pose(&fields.iter().copied().collect()).ok()
}

#[test]
fn no_rule_upsets_the_engine() {
    let worked = std::cell::Cell::new(0);
    let functions = select(&[("x^2 + 3y^2", "(2, 1)"), ("x^4 - x", "0.5"), ("sin(x) + y^2/x", "(1, 0)")]);
    let asks = select(&["point", "point", "point", "value", "update", "rate"]);
    let check = |(rule, (f, start), ask): (String, (&str, &str), &str)| {
        let fields = [("f", f), ("start", start), ("rate", "0.1"), ("beta", "0.5"), ("steps", "2"), ("ask", ask)];
        worked.set(worked.get() + usize::from(holds(problem("custom", &[&fields[..], &[("rule", &rule)]].concat()))?));
        Ok(())
    };
    TestRunner::new(fuzzing(300)).run(&(rule(), functions, asks), check).unwrap();
    assert!(worked.get() > 10, "only {} rules were worked", worked.get());
}

#[test]
fn no_latex_upsets_a_formula_or_a_lesson() {
    let worked = std::cell::Cell::new(0);
    let check = |text: String| {
        worked.set(worked.get() + usize::from(holds(problem("gradient", &[("f", &text)]))?));
        let lesson = with_heading(&format!("[[page]]\ntext = '''So ${text}$, and\n\n\\[{text}\\]\n'''"));
        let report = Checked::text("fuzz.toml", &lesson, 1).report.to_string();
        prop_assert!(!report.contains(|c: char| c.is_control() && c != '\n'));
        Ok(())
    };
    TestRunner::new(fuzzing(300)).run(&latex(), check).unwrap();
    assert!(worked.get() > 10, "only {} formulas were worked", worked.get());
}
