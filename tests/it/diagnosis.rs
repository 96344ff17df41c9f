//! Mistakes that no kind lists. Each wrong answer here was worked out by hand, or in the test itself.

use downhill::engine::{Slip, replay};
use downhill::grade::Certainty::{self, Likely, Possible};
use downhill::grade::{Mark, Question, Verdict};
use downhill::study::{Cells, Exercise, Fade};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use crate::command::json;
use crate::problems::pose;

fn own(problem: &str) -> Question {
    Question::own(pose(problem).unwrap(), 0).unwrap()
}

#[track_caller]
fn finds(problem: &str, answer: &str, name: &str, said: &[&str]) -> Certainty {
    let Mark { verdict, slips, certainty, feedback, .. } = own(problem).mark(answer);
    let feedback = feedback.to_string();
    assert_eq!((verdict, slips.first().map(|slip| slip.name)), (Verdict::Wrong, Some(name)), "{problem}: {feedback}");
    assert!(said.iter().all(|words| feedback.contains(words)), "{problem}: {feedback}");
    assert_eq!(feedback.contains("Did you reach that by"), certainty == Possible, "{feedback}");
    certainty
}

#[test]
fn a_slip_in_one_row_or_one_entry_is_shown_beside_the_right_line() {
    let problem = "descent 'x^2 - 5x + 5' --start 6 --rate 0.05 --steps 3";
    let lines = ["x₁ = 6 + 0.05·7 = 6.35", "x₁ = 6 − 0.05·7."];
    assert_eq!(finds(problem, "5.6185", "plus-sign", &lines), Likely);
    let problem = "descent 'x^2 + 3y^2' --start 7,2 --rate 0.07 --steps 2";
    finds(problem, "(5.1772, 4.0328)", "plus-sign", &["x₁ = (6.02, 2.84)"]);
    finds(problem, "(5.1772, 2)", "not-moved", &["x₁ = (6.02, 2)"]);
}

#[test]
fn arithmetic() {
    finds(
        "descent 'x^3 - 2x^2 - x' --start 3 --rate 0.05 --steps 1",
        "41.3",
        "order-of-operations",
        &["(3 − 0.05)·14"],
    );
    finds("descent 'sin(x) + 2x^2' --start 1 --rate 0.5 --steps 1", "-1.49992", "degrees", &["radians"]);
    finds("gradient '5x^3 - 17x' --at -7", "-752", "power-of-negative", &["15·(−49) − 17"]);
    finds("descent '3x^2 + 7x' --start 3 --rate 0.07 --steps 3", "-1.52437", "miscopied", &["6·(−3) + 7"]);
    finds("safe-rate '7x^2 + y^2'", "0 < a < 7", "fraction-inverted", &["α < 14/2", "α < 2/14"]);
}

#[test]
fn rules_of_differentiation() {
    finds("gradient 'x^3 sin(x)'", "3x^2 cos(x)", "product-rule", &["(uv)′ = u′v + uv′"]);
    finds("gradient '(3x + 1)/(x^2 + 3)'", "(3(x^2 + 3) + 2x(3x + 1))/(x^2 + 3)^2", "quotient-rule", &[]);
    finds("gradient '3x^2 y^2 + x^3 - y^2'", "(3x^2, -2y)", "other-variable", &["∂(3x²y²)/∂x = 0"]);
    finds("hessian 'x^3 sin(x)'", "6x cos(x) - 3x^2 sin(x)", "product-rule", &[]);
}

#[test]
fn matrices_points_and_polynomials() {
    finds("newton '2x^2 - 2xy + 2y^2 - y' --start 4,2 --steps 1", "(1.7, 1)", "wrong-inverse", &["ad − bc"]);
    finds("hessian '2xy^2 - 3x^2 + 3y^2' --at -2,1 --ask eigenvalues", "-6, -2", "diagonal-only", &[]);
    finds("hessian '4x^2 + 7xy + 5y^2' --ask determinant", "129", "wrong-sign", &["8·10 + 7·7"]);
    finds("classify --matrix '[3 -4; -4 -3]'", "maximum", "one-sign-read", &["saddle"]);
    finds("critical '2x^3 - 15x^2 + 36x'", "-3 max, -2 min", "root-sign", &["−3 is not a critical point"]);
    finds("critical 'x^2 - 7x + 10'", "2 min, 5 min", "value-for-slope", &[]);
    finds("taylor '3ln(x)' --at 1 --order 3", "3(x - 1) - 1.5(x - 1)^2 + 2(x - 1)^3", "wrong-factorial", &["3!"]);
}

#[test]
fn two_mistakes_at_once() {
    let mut x = -4.0_f64;
    for _ in 0..3 {
        x += 0.1 * (3.0 * x - 3.0).cos();
    }
    let mark = own("descent 'sin(3x - 3)' --start -4 --rate 0.1 --steps 3").mark(&format!("{x:.5}"));
    assert_eq!(mark.slips.iter().map(|slip| slip.name).collect::<Vec<_>>(), ["chain-rule", "plus-sign"]);
}

#[test]
fn a_typed_rule_is_searched_like_any_other() {
    let (mut x, mut v) = (2.0_f64, 0.0);
    for _ in 0..3 {
        v = 0.7 * v - 0.3 * 6.0 * x;
        x -= 0.1 * v / (1.0 + v * v);
    }
    let rule = "v = beta v + (1 - beta) g; x = x - alpha v/(1 + v^2)";
    let mark =
        own(&format!("custom 3x^2 --start 2 --rate 0.1 --beta 0.7 --steps 3 --rule '{rule}'")).mark(&format!("{x:.6}"));
    assert!(mark.slips.iter().any(|slip| slip.name.contains("sign")), "{mark:?}");

    let (mut x, mut v) = (2.0_f64, 0.0);
    for _ in 0..3 {
        v = 0.7 * v + 0.3 * 6.0 * x;
        x -= 0.1 * v / (1.0 + v);
    }
    finds(
        &format!("custom 3x^2 --start 2 --rate 0.1 --beta 0.7 --steps 3 --rule '{rule}'"),
        &format!("{x:.6}"),
        "wrong-power",
        &[],
    );
}

#[test]
fn a_match_that_could_be_chance_is_asked_and_not_held_against_the_learner() {
    let problem = "descent 'x^3 + 3x^2 + x + 2' --start 2 --rate 0.05 --steps 3";
    assert_eq!(finds(problem, "-1.8", "stale-gradient", &[]), Possible);
    assert_eq!(finds(problem, "-1.75", "stale-gradient", &[]), Likely);
    assert!(own(problem).mark("-1.8").sure_slips().is_empty());
    assert_eq!(json(&format!("grade {problem} --answer -1.8"))["certainty"], "possible");
}

#[test]
fn random_errors_are_seldom_blamed_on_anything() {
    let (mut random, mut blamed, mut stated) = (Pcg64::seed_from_u64(15), 0, 0);
    for _ in 0..100 {
        let [a, b, start] = [1..5, 1..9, -4..5].map(|range| random.random_range(range));
        let question = own(&format!("descent '{a}x^2 - {b}x' --start {start} --rate 0.1 --steps 3"));
        let off = question.solution.answer().value.numbers()[0].value() + random.random_range(-1.0..1.0);
        let mark = question.mark(&format!("{off:.2}"));
        blamed += usize::from(!mark.slips.is_empty());
        stated += usize::from(!mark.sure_slips().is_empty());
    }
    assert!(blamed <= 15 && stated <= 2, "{blamed} blamed, {stated} stated");
}

#[test]
fn a_formula_is_compared_term_by_term() {
    let said = |problem, answer| own(problem).mark(answer).feedback.to_string();
    assert_eq!(
        said("gradient 'x^4 + 5x^2 - 9x'", "4x^3 + 17x - 9"),
        "4x³ − 9 is right. The term 17x has the wrong coefficient."
    );
    let feedback = said("gradient 'x^2 y + y^3'", "(2xy, x^2 + 3y^2 + 7xy)");
    assert!(feedback.contains("Only the y entry is off") && feedback.contains("7xy does not belong"), "{feedback}");
}

#[test]
fn the_shell_says_how_to_go_on_and_knows_a_later_row() {
    let problem = "grade descent 'x^2 - 4x' --start 3 --rate 0.25 --steps 3";
    let marked = json(&format!("{problem} --answer 7.7731"));
    assert!(
        marked["feedback"].as_str().unwrap().ends_with("--row X1 --row X2 --row X3.") && marked["certainty"].is_null()
    );
    let marked = json(&format!("{problem} --row 2.5 --row 2.125"));
    assert_eq!(marked["rows"][1]["feedback"], "Correct: that is the final answer, a later step.");
    assert_eq!(json(&format!("{problem} --row 2.25 --row 2.125"))["verdict"], "correct");
}

#[test]
fn three_questions_find_the_first_wrong_line_of_three_steps() {
    for first_wrong in 0..6 {
        let (mut x, mut lines) = (3.0, Vec::new());
        for row in 0..3 {
            let stray = |line: usize| if 2 * row + line == first_wrong { 7.3171 } else { 0.0 };
            let slope = 2.0 * x - 4.0 + stray(0);
            x += stray(1) - 0.1 * slope;
            lines.extend([slope, x].map(|value: f64| format!("{value:.6}")));
        }
        let question = own("descent 'x^2 - 4x' --start 3 --rate 0.1 --steps 3");
        let mut exercise = Exercise::new(question, Cells::Faded(Fade::Answer), None);
        assert!(exercise.check(&lines[5]).is_some());
        let mut questions = 0;
        while exercise.hints().iter().any(|hint| hint.to_string().contains("what did you get")) {
            // The derivative comes before the lines, and a question is no attempt.
            assert!(exercise.check(&lines[exercise.current().unwrap() - 1]).is_none());
            questions += 1;
        }
        assert!((1..=3).contains(&questions));
        assert_eq!(exercise.current(), Some(first_wrong + 1));
        assert!(exercise.latest().unwrap().1.feedback.to_string().starts_with("It first goes wrong at"));
    }
}

#[test]
fn a_hint_ends_the_questions() {
    let question = own("descent 'x^2 - 4x' --start 3 --rate 0.1 --steps 3");
    let mut exercise = Exercise::new(question, Cells::Faded(Fade::Answer), None);
    exercise.check("7.7731");
    assert_eq!(exercise.current(), Some(3));
    exercise.hint();
    assert_eq!((exercise.current(), exercise.hints().len()), (Some(1), 0));
}

#[test]
fn nobody_backtracks_by_thousandths_by_hand() {
    assert!(pose("backtracking 3x^2 --start 1 --shrink 0.999 --steps 3").unwrap().slips().is_empty());
    assert!(!pose("backtracking 3x^2 --start 1 --shrink 0.9 --steps 3").unwrap().slips().is_empty());
}

#[test]
fn every_slip_that_is_found_can_be_saved_and_looked_up() {
    let docs = include_str!("../../docs/grading.md");
    for slip in replay::slips() {
        assert_eq!(Slip::named(slip.name), Some(slip));
        assert!(docs.contains(&format!("`{}`", slip.name)), "{}", slip.name);
    }
}

#[test]
fn a_typed_loss_is_searched_like_any_formula() {
    // The gradient of the sum is −2(2 + 8 + 15) = −50.
    let problem =
        "descent 'mean((w x_i - y_i)^2)' --given 'x = (1, 2, 3); y = (2, 4, 5)' --start 0 --rate 0.1 --steps 1";
    finds(problem, "5", "not-divided", &["the n of a mean"]);
}

#[test]
fn a_plain_step_is_named_for_each_adaptive_method() {
    for method in ["adagrad", "rmsprop", "adam"] {
        // 3 − 0.07·13 = 2.09, and 2.09 − 0.07·9.36 = 1.4348.
        finds(
            &format!("{method} '2x^2 + x' --start 3 --rate 0.07 --steps 2"),
            "1.4348",
            "not-scaled",
            &["plain descent"],
        );
    }
}

#[test]
fn a_question_about_a_slip_reads_as_one_sentence() {
    let problem = "descent 'x^3 + 3x^2 + x + 2' --start 2 --rate 0.05 --steps 3";
    finds(problem, "-1.8", "stale-gradient", &["gradient? If so, that reuses the old slope 25."]);
}

#[test]
fn one_row_that_climbs_after_rows_that_descend_is_not_put_down_to_the_course() {
    let question = own("descent 'x^2 - 4x' --start 7 --rate 0.1 --steps 2");
    let last = |rows: &[&str]| question.mark_rows(rows).unwrap().pop().unwrap().1.feedback.to_string();
    assert!(last(&["8"]).contains("gradient ascent"));
    let feedback = last(&["6", "6.8"]);
    assert!(feedback.contains("wrong way") && !feedback.contains("ascent"), "{feedback}");
}

#[test]
fn the_questions_find_any_line_of_adam_although_v_says_nothing_of_m() {
    for first_wrong in 0..18 {
        let (mut x, mut m, mut v, mut lines) = (5.0_f64, 0.0, 0.0, Vec::new());
        for row in 0..3 {
            let stray = |line: usize| if 6 * row + line == first_wrong { 1.3171 } else { 1.0 };
            let g = 2.0 * x * stray(0);
            (m, v) = ((0.5 * m + 0.5 * g) * stray(1), (0.75 * v + 0.25 * g * g) * stray(2));
            let m_hat = m / (1.0 - 0.5_f64.powi(row as i32 + 1)) * stray(3);
            let v_hat = v / (1.0 - 0.75_f64.powi(row as i32 + 1)) * stray(4);
            x = (x - m_hat / v_hat.sqrt()) * stray(5);
            lines.extend([g, m, v, m_hat, v_hat, x].map(|value| format!("{value:.6}")));
        }
        let question = own("adam x^2 --start 5 --rate 1 --beta 0.5 --beta2 0.75 --epsilon 0 --steps 3");
        let mut exercise = Exercise::new(question, Cells::Faded(Fade::Answer), None);
        if !exercise.check(&lines[17]).unwrap().mark.slips.is_empty() {
            continue;
        }
        let mut questions = 0;
        while exercise.query().is_some() {
            exercise.check(&lines[exercise.current().unwrap() - 1]);
            questions += 1;
        }
        assert_eq!(exercise.current(), Some(first_wrong + 1));
        assert!(questions <= 5, "{questions} for line {first_wrong}");
    }
}

#[test]
fn a_slip_that_any_row_would_give_is_not_put_in_one() {
    // The rate is left out of the second step: −0.65 + 4.2.
    finds("descent '4x^2 + x' --start -1 --rate 0.05 --steps 2", "3.55", "no-rate", &["More than one of the steps"]);
}

#[test]
fn a_cross_term_that_is_not_squared() {
    // λ² − 10λ + (24 − 2) = 0.
    finds("hessian '3x^2 + 2xy + 2y^2' --ask eigenvalues", "(3.26795, 6.73205)", "wrong-power", &["squared"]);
}

#[test]
fn the_slope_for_the_value() {
    finds("descent '3x^2 + 6x + 4' --start -2 --rate 0.1 --steps 2 --ask value", "-0.96", "slope-for-value", &[]);
}

#[test]
fn a_mistaken_run_that_never_ends_gives_no_count() {
    let question = crate::problems::question("descent 2x^2 --start -4 --rate 0.2 --tol 0.7 --ask steps");
    assert!(question.slips.iter().all(|(slip, _)| slip.name != "plus-sign"), "{:?}", question.slips);
    assert!(question.mark("14").slips.iter().all(|slip| slip.name != "plus-sign"));
}

#[test]
fn a_wrong_sign_in_a_numerator_is_pointed_at() {
    let said = ["The term 8x has the wrong sign"];
    finds("gradient '(4x + 4)/(x^2 + 4)'", "(-4x^2 + 8x + 16)/(x^2 + 4)^2", "wrong-sign", &said);
}

#[test]
fn a_row_for_a_column_is_not_put_down_to_signs() {
    let fields = [("answer", "2 X^T (X w - y)")].into_iter().collect();
    let question = Question::new(downhill::engine::kinds::FORMULA.pose(&fields).unwrap()).unwrap();
    let mark = question.mark("2 (X w - y)^T X");
    assert!(mark.slips.is_empty() && mark.feedback.to_string().starts_with("That is a row"), "{mark:?}");
}

#[test]
fn no_slip_gives_a_rate_that_only_rounding_accepts() {
    let question = crate::problems::question("backtracking '2x^2 + x' --start -2 --steps 1 --ask rate");
    let rates: Vec<_> = question.slips.iter().flat_map(|(_, rate)| rate.numbers()).collect();
    assert!(!rates.is_empty() && rates.iter().all(|rate| rate.value() > 1e-9), "{rates:?}");
}
