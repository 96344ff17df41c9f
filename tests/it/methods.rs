//! The methods against their textbook definitions, and rules as people type them.

use downhill::engine::methods::METHODS;
use downhill::grade::Verdict;

use crate::command::{json, prints, refuses, solves, solves_within};
use crate::problems::{pose, question, slip};

const VALLEY: &str = "'2x^2 - xy - 2x + 4y^2 + 3y' --start -2,3";

/// The point after three steps of a method that treats each variable alone, given its slope, its state and the step.
fn by_hand(step: impl Fn(f64, &mut [f64; 2], i32) -> f64) -> String {
    let ([mut x, mut y], [mut of_x, mut of_y]) = ([-2.0, 3.0], [[0.0; 2]; 2]);
    for n in 1..=3 {
        (x, y) = (x - step(4.0 * x - y - 2.0, &mut of_x, n), y - step(8.0 * y - x + 3.0, &mut of_y, n));
    }
    format!(r#""end": [{x}, {y}]"#)
}

#[test]
fn adaptive_methods_follow_their_definitions() {
    let adagrad = by_hand(|g, [s, _], _| {
        *s += g * g;
        0.5 * g / (s.sqrt() + 0.01)
    });
    solves(&format!("adagrad {VALLEY} --rate 0.5 --epsilon 0.01 --steps 3"), &adagrad);
    let rmsprop = by_hand(|g, [s, _], _| {
        *s = 0.9 * *s + 0.1 * g * g;
        0.1 * g / (s.sqrt() + 1e-8)
    });
    solves(&format!("rmsprop {VALLEY} --rate 0.1 --steps 3"), &rmsprop);
    let adam = by_hand(|g, [m, v], n| {
        (*m, *v) = (0.5 * *m + 0.5 * g, 0.999 * *v + 0.001 * g * g);
        0.1 * *m / (1.0 - 0.5_f64.powi(n)) / ((*v / (1.0 - 0.999_f64.powi(n))).sqrt() + 1e-8)
    });
    solves(&format!("adam {VALLEY} --rate 0.1 --beta1 0.5 --steps 3"), &adam);
    solves("adagrad 'x^2 + y^2' --start 0,1 --rate 0.5 --epsilon 0 --steps 1", r#""end": [0, 0.5]"#);
    refuses("solve adam x^2 --start 1 --rate 0.1 --beta2 1 --steps 1", 1, "below 1");
}

#[test]
fn searches_reach_known_points() {
    solves(
        "conjugate 'x^2 + xy + 2y^2 + yz + z^2 - 3x - 7y - 4z' --start 0,0,0 --steps 5",
        r#""end": [0.9166666666666666, 1.1666666666666667, 1.4166666666666667]"#,
    );
    solves(
        "coordinate 'x^2 + xy + y^2' --start 2,2 --steps 3",
        r#""path": [[2, 2], [-1, 2], [-1, 0.5], [-0.25, 0.5]]"#,
    );
    solves("coordinate 'x^2 + y^2' --start 0,1 --rate 0.25 --step-tol 0.2", r#""end": [0, 0.125]"#);
    // The lower valley is uphill from the start.
    solves_within(1e-6, "coordinate 'x^4 - 4x^2 + x + y^2' --start 1,1 --steps 1", r#""end": [-1.4729976, 1]"#);
    solves("momentum 'x^2 + y^2' --start 1,1 --previous 2,3 --rate 0.1 --beta 0.5 --steps 1", r#""end": [0.3, -0.2]"#);
}

#[test]
fn climbing_is_descending_the_negative() {
    for method in METHODS {
        let settings = method.example.iter().filter(|(name, _)| !["f", "start", "steps"].contains(name));
        let settings: String = settings.flat_map(|(name, text)| [" --", name, " '", text, "'"]).collect();
        let path =
            |f: &str| json(&format!("solve {} {f} --start 1,2 --steps 3{settings}", method.name))["path"].clone();
        assert_eq!(path("'x^4 + xy + 2y^2'"), path("'-x^4 - xy - 2y^2' --maximize"), "{}", method.name);
    }
    let adam = prints("solve adam '4x - x^2' --maximise --start 0 --rate 0.1 --steps 1");
    assert!(adam.contains("Maximise") && adam.contains("+ (1 − β₁) f′(x₀)") && adam.contains("x₀ + α"), "{adam}");
}

#[test]
fn a_built_in_rule_typed_as_custom_gives_the_same_table() {
    for (method, settings, given) in [
        ("descent", "--rate 1/(t+9)", ""),
        ("momentum", "--rate 0.1 --beta 0.5", ""),
        ("nesterov", "--rate 0.1 --beta 0.5", ""),
        ("newton", "", ""),
        ("exact-search", "", ""),
        ("conjugate", "", ""),
        ("coordinate", "--rate 0.1", ""),
        ("adagrad", "--rate 0.1", "--given epsilon=1e-8"),
        ("rmsprop", "--rate 0.1 --beta 0.9", "--given epsilon=1e-8"),
        ("adam", "--rate 0.1 --beta 0.9", "--given 'epsilon = 1e-8; beta2 = 0.999'"),
    ] {
        let rule = METHODS.iter().find(|own| own.name == method).unwrap().rule;
        let working = |kind: &str| {
            prints(&format!("solve {kind} {VALLEY} {settings} --steps 3")).split_once("\n\n").unwrap().1.to_owned()
        };
        assert_eq!(working(method), working(&format!("custom --rule '{rule}' {given}")), "{method}");
    }
}

#[test]
fn a_rule_may_be_typed_as_it_is_printed() {
    let end = |rule: &str| {
        json(&format!("solve custom {VALLEY} --rate 0.1 --beta 0.5 --steps 3 --rule \"{rule}\""))["path"][3].clone()
    };
    let heavy_ball = json(&format!("solve momentum {VALLEY} --rate 0.1 --beta 0.5 --steps 3"))["path"][3].clone();
    for rule in [
        "v := beta v + g\nw ← w - eta v",
        "v = βv − αg, θ += v",
        "v_{t+1} = beta v_t + g_t; w_{t+1} = w_t - eta v_{t+1}",
        "m_t = beta m_{t-1} + ∇f(x_{t-1}); x_t = x_{t-1} - alpha m_t",
        "xₖ₊₁ = xₖ − α∇f(xₖ) + β(xₖ − xₖ₋₁)",
        r"x_{k+1} = x_k - \alpha \nabla f(x_k) + \beta (x_k - x_{k-1})",
        "velocity = beta*velocity + g(x); x -= alpha*velocity",
    ] {
        assert_eq!(end(rule), heavy_ball, "{rule}");
    }
}

#[test]
fn a_rule_has_vectors_matrices_and_state() {
    for (rule, given, end) in [
        ("x = x - solve(H + c I, g)", "c = 2", "[1, 1]"),
        ("x = x - H^-1 g", "c = 2", "[0, 0]"),
        ("x = x - dot(g, g)/dot(g, H g) g", "c = 2", "[0, 0]"),
        ("x = x - P g", "P = [0.25 0; 0 0.5]", "[1, 0]"),
        ("x = clip(x - g/4, low, 9)", "low = (1.5, 0)", "[1.5, 1]"),
        ("s = max(s, g^2); x = x - g/sqrt(s)", "s = (64, 0)", "[1.5, 1]"),
        ("s = s + dot(g, g); x = x - 8g/s", "s = 0", "[1, 1]"),
        ("g = clip(g, -1, 1); x = x - g", "c = 2", "[1, 1]"),
        ("x = x - f/norm(g)^2 g", "c = 2", "[1, 1]"),
    ] {
        solves(
            &format!("custom 'x^2 + y^2' --start 2,2 --steps 1 --rule '{rule}' --given '{given}'"),
            &format!(r#""end": {end}"#),
        );
    }
    solves("fit --x 1,2 --y 1,2 --method custom --rule 'w = w - g/20' --steps 1", r#""weights": [0.5]"#);
    solves("fit --x 1,2 --y 1,2 --method adam --rate 0.1 --epsilon 0 --steps 1", r#""weights": [0.1]"#);
}

#[test]
fn a_bad_rule_is_refused_by_its_cause() {
    let long = "v = v + g; ".repeat(20) + "x = x - v";
    for (rule, cause) in [
        ("x = x - 0.1 q", "“q” has no value"),
        ("x = x - h g", "                 ^\n"),
        ("x = x - gamma g", "“gamma” has no value"),
        ("x - 0.1 g", "not an assignment"),
        ("2x = x - g", "not a name"),
        ("x = x - alpha g", "give rate"),
        ("x = x - g/H", "solve(H, g)"),
        ("x = x - H", "do not fit"),
        ("x = dot(x, g)", "the whole point"),
        ("x = x - dot(g) g", "dot(g, g)"),
        ("x = x - 0.2x; y = y - 0.2y", "no other line uses x"),
        ("x = x/2", "never looks at the function"),
        (&long, "at most 20 lines"),
    ] {
        refuses(&format!("solve custom 'x^2 + y^2' --start 1,2 --steps 1 --rule '{rule}'"), 1, cause);
    }
    refuses(
        "solve custom 'x^2 + y^2' --start 1,2 --steps 1 --rule 'x = x - c g' --given 'c = (1, 2, 3)'",
        1,
        "does not fit",
    );
}

#[test]
fn each_method_names_its_own_slips_and_follows_through() {
    for (problem, answer, name) in [
        ("adagrad x^2 --start 2 --rate 1 --epsilon 0 --steps 1", "1.75", "no-root"),
        ("adagrad x^2 --start 2 --rate 0.5 --epsilon 0 --steps 2", "1", "no-memory"),
        ("rmsprop x^2 --start 2 --rate 0.8 --beta 0.36 --epsilon 0 --steps 1", "2/3", "weights-swapped"),
        ("adam x^2 --start 2 --rate 0.1 --beta2 0.96 --epsilon 0 --steps 1", "1.95", "no-bias-correction"),
        ("coordinate x^2+y^2 --start 1,1 --rate 0.25 --steps 1", "(0.5, 0.5)", "all-at-once"),
        ("conjugate x^2+2y^2 --start 2,1 --steps 2", "(2/9, 1/9)", "no-momentum"),
        ("custom x^2 --start 1 --rate 0.1 --rule 'v = v/2 + g; x = x - alpha v' --steps 1", "1.2", "plus-sign"),
        ("nesterov x^2 --start 1 --rate 0.1 --beta 0.9 --steps 2", "0.2224", "other-convention"),
        ("momentum x^2 --start 1 --rate 0.1 --beta 0.9 --steps 1", "0.98", "other-convention"),
        ("descent x^2+y^2 --start 3,4 --rate 0.1 --steps 1", "(2.94, 3.92)", "other-convention"),
    ] {
        assert!(question(problem).mark(answer).slips.contains(&slip(name)), "{problem}: {name}");
    }
    let question = question("adagrad x^2 --start 2 --rate 1 --epsilon 0 --steps 2");
    let marks = question.mark_rows(&["1.5", "0.9"]).unwrap();
    assert_eq!([marks[0].1.verdict, marks[1].1.verdict], [Verdict::Wrong, Verdict::Carried]);
}

#[test]
fn only_on_their_own_problem_is_a_learner_told_how_to_switch() {
    let problem = "descent '4x - x^2' --start 0 --rate 0.25 --steps 1";
    assert!(json(&format!("grade {problem} --answer 1"))["feedback"].as_str().unwrap().contains("set maximise."));
    assert!(!question(problem).mark("1").feedback.to_string().contains("maximise"));
}

#[test]
fn a_problem_keeps_its_owners_notation() {
    let problem =
        pose("descent 'J(w, b) = w^2 + b^2' --start 'theta = (1, 2)' --rate 'eta = 1/(k + 4)' --steps 1").unwrap();
    let solution = problem.solve().unwrap();
    assert_eq!(solution.answer().lead(&solution.answer().formula()).to_string(), "θ₁ = θ₀ − η₀ ∇J(θ₀)");
    assert!(prints("solve critical 'L(w) = w^2'").contains("L″(0)"));
}

#[test]
fn the_rule_that_a_convention_suggests_can_be_typed() {
    let conventions = METHODS.iter().flat_map(|method| method.slips).filter(|slip| slip.is_convention());
    for rule in conventions.map(|slip| slip.lines) {
        let own_steps = rule.contains("search");
        let settings = if own_steps { "" } else { "--rate 0.1 --beta 0.9 --given 'epsilon = 1; beta2 = 0.99'" };
        question(&format!("custom {VALLEY} --steps 2 {settings} --rule '{rule}'"));
    }
}

#[test]
fn an_update_with_a_part_that_has_no_value_is_refused() {
    for problem in [
        "custom x^2 --rule 'v = (1e308)^2; x = x - v + g + alpha' --rate 0.1",
        "custom x^2 --rule 'v = 1/0; x = x - v + g + alpha' --rate 0.1",
        "descent x^2 --rate 1e308",
        "custom 'x^4 - x' --rule 'v = 1e308 g; x = x - v'",
    ] {
        crate::problems::refused(&format!("{problem} --ask update"), "overflows or divides by zero");
    }
    let endless =
        "custom 'x^4 - x' --start 0.5 --steps 2 --rule 'v = search((1e308)^-1); x = x - sign(v + g)' --ask rate";
    crate::problems::refused(endless, "overflows or divides by zero");
}

#[test]
fn a_rule_may_be_printed_with_transposes_norms_and_hats() {
    let gives = |rule: &str, settings: &str, expected: &str| {
        let question = question(&format!("custom 'x^2 + 3y^2' --start 2,1 --steps 1 {settings} --rule '{rule}'"));
        assert_eq!(question.solution.answer().value.to_string(), expected, "{rule}");
    };
    // g = (4, 6), gᵀg = 52 and gᵀHg = 248.
    gives("x = x - (g^T g)/(g^T H g) g", "", "(36/31, −8/31)");
    gives("x = x - 0.01 g^T g x", "", "(0.96, 0.48)");
    gives("x_{k+1} = x_k - (13/||∇f(x_k)||^2) ∇f(x_k)", "", "(1, −0.5)");
    gives(r"Δx = -solve(∇^2 f(x), grad); \hat{m} = Δx; x = x + 0.5 \hat{m}", "", "(1, 0.5)");
    gives("x = x - 0.5 sgn(g)", "", "(1.5, 0.5)");
    // Barzilai and Borwein's step: s = (−1, −1) and y = (−2, −6), so its rate is 2/8.
    gives("s = x - previous(x); y = g - previous(g); x = x - (s^T s)/(s^T y) g", "--previous 3,2", "(1, −0.5)");
    for rule in ["x = x - g g^T", "x = x - g^T", "x = x - H^T g"] {
        crate::problems::refused(&format!("custom 'x^2 + 3y^2' --start 2,1 --steps 1 --rule '{rule}'"), "transpose");
    }
}
