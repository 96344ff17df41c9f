//! Convexity: textbook verdicts, counterexamples that are checked afresh, ranges of a letter, and marking.

use downhill::engine::Fields;
use downhill::engine::landscape::convexity::{Sign, convexity, whole_line};
use downhill::grade::Verdict::{Correct, Partial, Wrong};
use proptest::prelude::*;

use crate::grading::marks;
use crate::problems::{outcome, question, refused, seeded};

#[track_caller]
fn all_are(verdict: &str, problems: &[&str]) {
    let answer = |problem: &&str| {
        let (f, place) =
            problem.split_once(" on ").map_or((*problem, String::new()), |(f, place)| (f, format!("--box '{place}'")));
        Some(outcome(&format!("convexity '{f}' {place}")))
            .filter(|own| own != verdict)
            .map(|own| format!("{problem}: {own}"))
    };
    let others: Vec<_> = problems.iter().filter_map(answer).collect();
    assert!(others.is_empty(), "these are {verdict}: {others:#?}");
}

#[test]
fn the_standard_convex_functions_are_proved_so() {
    all_are(
        "convex",
        &[
            "x^2",
            "e^((h+1)^2)",
            "abs(x) + x^4",
            "x^3 on [0 5]",
            "x ln x",
            "-ln x",
            "1/x on x > 0",
            "x^x",
            "2^x",
            "x^(4/3)",
            "|x|^3",
            "x^1.5",
            "ln(1 + e^(-x))",
            "sqrt((h - 3)^2 + 1)",
            "x^4 - 4x^3 + 6x^2",
            "x^2 + 2sin x",
            "cosh x",
            "e^x - x^3/6",
            "e^x - x^2/2 - x^3/6",
            "-ln(1 - sigmoid(2w + b))",
            "x ln x + (1 - x) ln(1 - x)",
            "-sqrt(1 - x^2)",
            "max(0, 1 - x)^2",
            "max(x^2, 1, e^x)",
            "x^2 - |x| + |x - 1| + 2|x|",
            "if(|x| <= 1, x^2/2, |x| - 1/2)",
            "e^x - x^2/2 on [0 inf]",
            "-ln(sigmoid(x))",
            "x^2/(1 - x) on x < 1",
            "x^2 + xy + y^2",
            "(x - y)^2",
            "x^4 + y^4",
            "x^4 + x^2 y^2 + y^4",
            "(x^2 + y^2)^2",
            "x^4 + y^4 + (x + y)^4 + x^2",
            "x^4 + 6x^2 y^2 + y^4",
            "e^(x + y) + e^(x - y)",
            "e^(x^2 + y^2)",
            "ln(e^x + e^y + e^z)",
            "ln(1 + e^(x - 2y))",
            "sqrt(x^2 + y^2)",
            "sqrt(1 + x^2 + xy + y^2)",
            "(x^4 + y^4)^(1/4)",
            "(|x|^3 + |y|^3)^(1/3)",
            "max(x, y, z)",
            "|x - y| + x^2 + xy + y^2",
            "max(0, 1 - x - 2y) + (x^2 + y^2)/2",
            "x^2/y on y > 0",
            "(x^2 + y^2)/z on z > 0",
            "(x - y)^2/(x + y) on x, y > 0",
            "1/(xy) on [0 inf]",
            "x ln(x/y) on [0 inf]",
            "x ln x + y ln y",
            "-ln(1 - x^2 - y^2)",
            "x^3 + y^3 + xy on [1 2; 1 2]",
            "x^2 + y^2 + sin(x + y)/2",
            "(x1 + x2)^4 + (x3 - x4 + x5)^2 + |x6|",
        ],
    );
}

#[test]
fn the_standard_concave_and_affine_functions_are_proved_so() {
    all_are(
        "concave",
        &[
            "ln x",
            "sqrt x",
            "-x^4",
            "sin x on [0 pi]",
            "min(x, 1, 2 - x)",
            "x^3 on x < 0",
            "1 - e^(-x)",
            "ln(x + y)",
            "y - |x|",
            "sqrt(xy) on [0 inf]",
            "x^(1/3) y^(1/2) on [0 inf]",
            "ln x + 2ln y",
            "ln(xy) on x > 0, y > 0",
            "sqrt(1 - x^2 - y^2)",
            "xy/(x + y) on [0 inf]",
            "2xy - 2x^2 - y^2",
        ],
    );
    all_are("both", &["3x - y", "7", "(x + 1)^2 - x^2", "|x| on [1 2]", "ln(e^x)"]);
}

#[test]
fn a_function_that_bends_both_ways_anywhere_is_neither() {
    all_are(
        "neither",
        &[
            "x^3",
            "x^4 - 2x^2",
            "sin x",
            "e^(-x^2)",
            "1/x",
            "1/x^2",
            "sqrt|x|",
            "ln(1 + x^2)",
            "sigmoid(x)",
            "floor(x)",
            "x e^x",
            "min(x^2, 1)",
            "x^4 - x^2/1000",
            "(x - 37.3)^4 - (x - 37.3)^2/100",
            "x^2 - x^3/100000",
            "if(x < 0, x^2, x^2 + 1)",
            "x^2 - |x - 0.37|/100",
            "x^2 + 2.01sin x",
            "xy",
            "x^2 y^2",
            "x^2 + 3xy + y^2",
            "x^2 + 2.001xy + y^2",
            "x^2/y",
            "x/y on [0 inf]",
            "x^4 + 6.1x^2 y^2 + y^4",
            "100(y - x^2)^2 + (1 - x)^2",
            "e^(xy)",
            "x^0.6 y^0.6 on [0 inf]",
            "xyz",
            "|x| - |y|",
            "(sigmoid(x + y) - 1)^2",
        ],
    );
    let remarks = question("convexity x^2/y").solution.remarks;
    assert!(remarks[0].to_string().contains("For y > 0 alone, it is convex"), "{remarks:?}");
}

#[test]
fn what_is_neither_proved_nor_refuted_is_refused() {
    refused("convexity 'ln(-1 - x^2)'", "cannot tell");
    refused("convexity 'if(x + y > 0, (x + y)^2 + x, x)'", "cannot tell");
    refused("convexity x^2 --box '[5 0]'", "a low, then a higher");
    refused("convexity 'x^2 + y^2' --box 'x + y > 0'", "not a box");
}

#[test]
fn the_range_of_a_letter_is_exact_at_its_ends() {
    for (problem, range) in [
        ("classify --matrix '[1 b; b 9]'", "−3 < b < 3"),
        ("classify --matrix '[1 b; b 9]' --to-be positive-semidefinite", "−3 ≤ b ≤ 3"),
        ("classify --matrix '[c 1 1; 1 c 1; 1 1 c]'", "c > 1"),
        ("classify --matrix '[k 2; 2 k]' --to-be negative-definite", "k < −2"),
        ("classify --matrix '[1 1 1; 1 2 a; 1 a 5]'", "−1 < a < 3"),
        ("classify --matrix '[-1 b; b 1]'", "none"),
        ("classify 'x^2 + k x y + 4y^2 + x^3' --at 0,0", "−4 < k < 4"),
        ("convexity 'x^2 + k x y + y^2'", "−2 ≤ k ≤ 2"),
        ("convexity 'k x^2 + 2x y - y^2' --to-be concave", "k ≤ −1"),
        ("convexity 'k x y'", "k = 0"),
        ("convexity 'x^4 + k x^2'", "k ≥ 0"),
        ("convexity 'x^4 + k x^3 + 6x^2'", "−4 ≤ k ≤ 4"),
        ("convexity 'k x^2 + sin x'", "k ≥ 0.5"),
        ("convexity 'x^3 + k x^2' --box '[1 2]'", "k ≥ −3"),
        ("convexity 'x^4 + k x^2 y^2 + y^4'", "0 ≤ k ≤ 6"),
        ("convexity 'e^x + k x'", "−∞ < k < ∞"),
    ] {
        assert_eq!(outcome(&format!("{problem} --ask range")), range, "{problem}");
        let problem = format!("{problem} --ask range");
        marks(&problem, Correct, &[range]);
    }
    refused("classify --matrix '[k^2 1; 1 1]' --ask range", "k < −1 or k > 1");
    refused("classify --matrix '[a b; b 1]' --ask range", "one letter");
    refused("classify --matrix '[1 b; 0 1]' --ask range", "symmetric");
}

#[test]
fn answers_are_read_as_people_give_them_and_slips_are_named() {
    marks("convexity x^3", Correct, &["neither", "Neither convex nor concave"]);
    marks("convexity x^3", Partial, &["not convex", "non-convex"]);
    marks("convexity 'ln x'", Correct, &["concave", "it is concave down"]);
    marks("convexity 2x", Partial, &["convex"]);
    marks("convexity x^2", Wrong, &["both", "not convex"]);
    let matrix = "classify --matrix '[1 b; b 9]' --ask range";
    marks(matrix, Correct, &["|b| < 3", "(-3, 3)", "b > -3 and b < 3", "between -3 and 3"]);
    marks(matrix, Wrong, &["b < 3", "|b| <= 3", "all b", "none"]);
    marks("convexity 'x^4 + k x^2' --ask range", Correct, &["k >= 0", "[0, ∞)", "0 ≤ k < inf"]);
    for (problem, answer, slip) in [
        ("convexity 'x^2 + 3xy + y^2'", "convex", "diagonal-only"),
        ("convexity 'x^4 - 2x^2'", "convex", "one-place"),
        ("convexity 'ln x'", "convex", "convex-swapped"),
        ("convexity '3x - y'", "neither", "strict-only"),
        (matrix, "0 < b < 3", "positive-only"),
        (matrix, "-3 <= b <= 3", "closed-end"),
        ("classify --matrix '[k 2; 2 1]' --ask range", "k > 0", "diagonal-only"),
    ] {
        assert_eq!(question(problem).mark(answer).slips.first().map(|slip| slip.name), Some(slip), "{problem}");
    }
}

#[test]
fn a_flat_point_of_a_convex_function_is_its_global_minimum() {
    for f in ["ln(e^x + e^y + e^(-x - y))", "e^(x - y) + e^(y - x) + x^2", "x ln x + y ln y"] {
        let remarks = question(&format!("critical '{f}'")).solution.remarks;
        assert!(remarks.iter().any(|remark| remark.to_string().contains("global minimum")), "{f}: {remarks:?}");
    }
}

type Term = (&'static str, fn(f64) -> f64);

const TERMS: [Term; 9] = [
    ("(u)^2", |u| u * u),
    ("(u)^3", |u| u * u * u),
    ("(u)^4", |u| u.powi(4)),
    ("abs(u)", f64::abs),
    ("exp(u)", f64::exp),
    ("ln(u)", f64::ln),
    ("sqrt(1 + (u)^2)", |u| u.hypot(1.0)),
    ("max(1, u)", |u| u.max(1.0)),
    ("-sqrt(u)", |u| -u.sqrt()),
];

proptest! {
    #![proptest_config(seeded(40))]

    /// The function is written again in plain floating point, and the definition is tried on it.
    #[test]
    fn verdicts_agree_with_the_definition(
        terms in prop::collection::vec((0..TERMS.len(), prop::sample::select(vec![1, 1, 2, 3, -1]), [-2..=2, -2..=2, -1..=2]), 1..4),
        pairs in prop::collection::vec([-3.0..3.0_f64, -3.0..3.0, -3.0..3.0, -3.0..3.0], 200),
    ) {
        let written = terms.iter().map(|(term, size, [a, b, c])| format!("({size})*({})", TERMS[*term].0.replace('u', &format!("({a})x + ({b})y + ({c})"))));
        let text = format!("f(x, y) = {}", written.collect::<Vec<_>>().join(" + "));
        let Ok(f) = Fields::from_iter([("f", &text)]).function() else { return Ok(()) };
        let truth = |x: f64, y: f64| -> f64 {
            terms.iter().map(|(term, size, [a, b, c])| f64::from(*size) * TERMS[*term].1(f64::from(*a) * x + f64::from(*b) * y + f64::from(*c))).sum()
        };
        let gap = |[x0, y0, x1, y1]: [f64; 4]| f64::midpoint(truth(x0, y0), truth(x1, y1)) - truth(x0.midpoint(x1), y0.midpoint(y1));
        let found = convexity(&f, &[whole_line(); 2]);
        for (chord, sign) in [(&found.not_convex, -1.0), (&found.not_concave, 1.0)] {
            let ends = chord.iter().map(|chord| std::array::from_fn(|i| chord.ends[i / 2][i % 2].value()));
            prop_assert!(ends.map(gap).all(|gap| sign * gap > 0.0), "{text}: {chord:?}");
        }
        for gap in pairs.into_iter().map(gap).filter(|gap| gap.is_finite() && gap.abs() > 1e-7) {
            let seen = if gap > 0.0 { Sign::Plus } else { Sign::Minus };
            prop_assert!(found.proof.as_ref().is_none_or(|proof| proof.claim.bend == seen), "{text}");
        }
    }
}
