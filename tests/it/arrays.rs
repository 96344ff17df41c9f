//! Matrix form and losses over data: their derivatives without numbers, their marking, and their use with numbers.

use downhill::engine::{Fields, Value, kinds};
use downhill::grade::Verdict::{Correct, Unreadable, Wrong};
use downhill::grade::{Question, Verdict};
use downhill::maths::{Dialect, Number};
use proptest::prelude::*;

use crate::problems::{pose, question, seeded};

fn key(line: &str) -> Value {
    pose(line)
        .and_then(|problem| problem.solve())
        .unwrap_or_else(|error| panic!("{line}: {error}"))
        .answer()
        .value
        .clone()
}

fn numbers(line: &str) -> Vec<f64> {
    key(line).numbers().into_iter().map(Number::value).collect()
}

/// Each with its gradient and its Hessian.
const TEXTBOOK: &[[&str; 3]] = &[
    ["'x^T A x'", "(A + Aᵀ)x", "A + Aᵀ"],
    ["'1/2 x^T S x - b^T x + c' --symmetric S", "Sx − b", "S"],
    ["'||Xw - y||^2'", "2Xᵀ(Xw − y)", "2XᵀX"],
    ["'||Xw - y||^2 + lambda ||w||^2'", "2Xᵀ(Xw − y) + 2λw", "2XᵀX + 2λI"],
    ["'(y - X beta)^T (y - X beta)'", "−2Xᵀ(y − Xβ)", "2XᵀX"],
    [r"'\frac{1}{2n}\|X\theta - \mathbf{y}\|_2^2'", "(1/n)Xᵀ(Xθ − y)", "(1/n)XᵀX"],
    ["'||x||'", "x/‖x‖", "I/‖x‖ − xxᵀ/‖x‖³"],
    ["'f(t) = ||x + t d||^2'", "2(x + td)ᵀd", "2dᵀd"],
    ["'(x - μ)^T Σ^-1 (x - μ)' --symmetric Σ", "2Σ⁻¹(x − μ)", "2Σ⁻¹"],
    [r"'\langle x, Ax \rangle' --symmetric A", "2Ax", "2A"],
    ["'(a^T x)^2'", "2(aᵀx)a", "2aaᵀ"],
    ["'L(w) = mean((y_i - w x_i)^2)'", "−(2/n) Σ xᵢ(yᵢ − wxᵢ)", "(2/n) Σ xᵢ²"],
    [
        r"'J(\theta) = \frac{1}{2m}\sum_{i=1}^{m} (\theta^T x^{(i)} - y^{(i)})^2'",
        "(1/m) Σ (θᵀxᵢ − yᵢ)xᵢ",
        "(1/m) Σ xᵢxᵢᵀ",
    ],
    [
        "'-sum(y_i log(σ(w^T x_i)) + (1 - y_i) log(1 - σ(w^T x_i)))'",
        "Σ (σ(wᵀxᵢ) − yᵢ)xᵢ",
        "Σ σ(wᵀxᵢ)(1 − σ(wᵀxᵢ))xᵢxᵢᵀ",
    ],
];

#[test]
fn derivatives_come_out_as_a_textbook_writes_them() {
    for [f, gradient, hessian] in TEXTBOOK {
        assert_eq!(key(&format!("gradient {f}")).to_string(), *gradient);
        assert_eq!(key(&format!("hessian {f}")).to_string(), *hessian);
    }
}

/// Pieces of a function of w, whose three entries fit the data of the property test.
const PIECES: &[&str] = &[
    "w^T A w",
    "c^T w",
    "||Xw - y||^2",
    "||A w - c||",
    "(w - c)^T A (w - c)",
    "(Xw)^T y",
    "w^T A A^T c",
    "ln(1 + exp(-c^T w))",
    "(w^T A w)/(1 + w^T w)",
    "mean((w^T x_i - y_i)^2)",
    "sum(ln(1 + exp(-y_i x_i^T w)))",
    "mean(y_i ln(σ(w^T x_i)) + (1 - y_i) ln(1 - σ(w^T x_i)))",
    "sum(||w - x_i||^2)",
    "ln(sum(exp(x_i^T w)))",
    "sum(w^4)",
    "y^T ln(σ(Xw))",
    "mean((X w - y)^2)",
];

fn list(entries: &[f64]) -> String {
    entries.iter().map(f64::to_string).collect::<Vec<_>>().join(", ")
}

proptest! {
    #![proptest_config(seeded(40))]

    /// The key is found without numbers, and is then only evaluated.
    #[test]
    fn symbolic_keys_agree_with_finite_differences(
        (first, second) in (prop::sample::select(PIECES), prop::sample::select(PIECES)),
        joint in prop::sample::select(vec!["A - 2/3 (B)", "(A)(B)", "(A)^2 + B"]),
        data in prop::collection::vec((-9..10_i32).prop_map(|n| f64::from(n) / 8.0 + 0.0625), 31),
    ) {
        let f = joint.replace('B', "#").replace('A', first).replace('#', second);
        let rows = |entries: &[f64]| entries.chunks(3).map(list).collect::<Vec<_>>().join("; ");
        let (a, x, y, c, w) = (rows(&data[..9]), rows(&data[9..21]), list(&data[21..25]), list(&data[25..28]), &data[28..]);
        // With w given too, all is worked out in numbers. The sine keeps them in floating point.
        let value = |formula: &str, at: &[f64]| {
            let at = at.iter().map(|entry| format!("{entry} + sin(1)/99")).collect::<Vec<_>>().join(", ");
            let given = format!("A = [{a}]; X = [{x}]; y = ({y}); c = ({c}); n = 4; w = ({at})");
            numbers(&format!("descent 'f(s) = s + 0 ||w||^2 + {formula}' --given '{given}' --start 0 --rate 1 --steps 0 --ask value"))[0]
        };
        let slope = |formula: &str, along: [f64; 3]| {
            let moved = |by: f64| w.iter().zip(along).map(|(w, d)| w + by * d).collect::<Vec<_>>();
            (value(formula, &moved(1e-5)) - value(formula, &moved(-1e-5))) / 2e-5
        };
        let printed = |kind: &str| key(&format!("{kind} 'f(w) = {f}'")).formula().unwrap().print(Dialect::Ascii);
        let along_u = format!("[1, -2, 3] ({})", printed("gradient"));
        let is_near = |a: f64, b: f64| (a - b).abs() <= 1e-5 * (1.0 + a.abs());
        prop_assert!(is_near(value(&along_u, w), slope(&f, [1.0, -2.0, 3.0])), "{along_u}");
        let along_both = format!("[1, -2, 3] ({} + 0 I) [2, 1, -1]", printed("hessian"));
        prop_assert!(printed("hessian") == "0" || is_near(value(&along_both, w), slope(&along_u, [2.0, 1.0, -1.0])), "{along_both}");
    }
}

#[test]
fn a_key_is_accepted_as_it_is_printed() {
    let lines = TEXTBOOK.iter().map(|row| row[0].to_owned()).chain(PIECES.iter().map(|f| format!("'f(w) = {f}'")));
    for line in lines.flat_map(|f| [format!("gradient {f}"), format!("hessian {f}")]) {
        let question = Question::own(pose(&line).unwrap(), 0).unwrap();
        let key = question.solution.answer().value.formula().unwrap();
        for text in [Dialect::Unicode, Dialect::Ascii].map(|dialect| key.print(dialect)) {
            let mark = question.mark(&text);
            assert_eq!(mark.verdict, Correct, "{line}: {text}: {}", mark.feedback);
        }
    }
}

#[track_caller]
fn marks(question: &Question, cases: &[(&str, Verdict, &str)]) {
    for (typed, verdict, said) in cases {
        let mark = question.mark(typed);
        let all = format!("{} {:?}", mark.feedback, mark.slips);
        assert!(mark.verdict == *verdict && all.contains(said), "{typed}: {:?}: {all}", mark.verdict);
    }
}

#[test]
fn matrix_answers_are_marked_by_their_meaning() {
    marks(
        &question("gradient '||Xw - y||^2'"),
        &[
            ("2X^T X w - 2X^T y", Correct, ""),
            (r"\nabla_w f = -2\mathbf{X}^\top(\mathbf{y} - \mathbf{X}\mathbf{w})", Correct, ""),
            ("2*X.T@(X@w - y)", Correct, ""),
            ("2X'*(X*w - y)", Correct, ""),
            ("2 sum((w^T x_i - y_i) x_i)", Correct, ""),
            ("X^T (Xw - y)", Wrong, "power-rule"),
            ("2(Xw - y)^T X", Wrong, "as a row"),
            ("2(Xw - y) X^T", Unreadable, "Xw − y is n×1 and Xᵀ is d×n"),
            ("2X(Xw - y)", Unreadable, "cannot multiply"),
            ("2||Xw - y||", Unreadable, "a vector is wanted"),
        ],
    );
    marks(
        &question("gradient 'x^T A x'"),
        &[("A^T x + Ax", Correct, ""), ("2Ax", Wrong, "assumed-symmetric"), ("Ax", Wrong, "one-factor")],
    );
    marks(&question("gradient 'x^T A x' --symmetric A"), &[("2Ax", Correct, ""), ("(A + A^T) x", Correct, "")]);
    marks(
        &question("hessian '||Xw - y||^2 + lambda ||w||^2'"),
        &[("2(X^T X + λI)", Correct, ""), ("2X X^T + 2λI", Wrong, ""), ("2X^T X + 2λ", Unreadable, "cannot be added")],
    );
    marks(&question("gradient '||x||^2/3'"), &[("0.667x", Correct, ""), ("0.6x", Wrong, "")]);
}

#[test]
fn sums_are_marked_by_their_meaning() {
    marks(
        &question("gradient 'L(w) = mean((y_i - w x_i)^2)'"),
        &[
            ("-2/n sum(x_i (y_i - w x_i))", Correct, ""),
            ("2 mean(x_i (w x_i - y_i))", Correct, ""),
            (r"\frac{2}{n}\sum_{j=1}^n (w x_j - y_j) x_j", Correct, ""),
            ("2/n sum(w xi - yi) xi", Correct, ""),
            ("(2/n)(w Σ x_i^2 - Σ x_i y_i)", Correct, ""),
            ("-2 sum(x_i (y_i - w x_i))", Wrong, "no-mean"),
            ("-2/n x_i (y_i - w x_i)", Wrong, "no-sum"),
            ("2/n sum(y_i - w x_i)", Wrong, "chain-rule"),
        ],
    );
    marks(
        &question("gradient 'J(b, w) = mean((w x_i + b - y_i)^2)'"),
        &[
            ("(2 mean(w x_i + b - y_i), 2 mean(x_i (w x_i + b - y_i)))", Correct, ""),
            ("dJ/dw = 2 mean(x_i (w x_i + b - y_i)), dJ/db = 2b + 2 mean(w x_i - y_i)", Correct, ""),
            ("(2 mean(x_i (w x_i + b - y_i)), 2 mean(w x_i + b - y_i))", Wrong, ""),
        ],
    );
    marks(
        &question("gradient 'sum(ln(1 + exp(-y_i w^T x_i)))'"),
        &[("-sum(y_i x_i/(1 + exp(y_i w·x_i)))", Correct, ""), ("-sum(y_i x_i/(1 + exp(-y_i w^T x_i)))", Wrong, "")],
    );
    marks(&question("gradient 'sum((w^T x_i + b - y_i)^2)' --wrt b"), &[("2 sum(w^T x_i + b - y_i)", Correct, "")]);
}

#[test]
fn a_hessian_for_labels_of_one_and_minus_one_is_named_as_a_convention() {
    marks(
        &question("hessian 'sum(ln(1 + exp(-y_i w^T x_i)))'"),
        &[
            ("sum(y_i^2 σ(y_i w^T x_i) σ(-y_i w^T x_i) x_i x_i^T)", Correct, ""),
            ("sum(σ(y_i w^T x_i) σ(-y_i w^T x_i) x_i x_i^T)", Wrong, "every label"),
            ("sum(σ(w^T x_i) (1 - σ(w^T x_i)) x_i x_i^T)", Wrong, "every label"),
        ],
    );
}

#[test]
fn with_numbers_any_kind_takes_the_form_and_keeps_it_in_the_statement() {
    let bowl = "'1/2 x^T A x - b^T x' --given 'A = [2 1; 1 3]; b = (1, 0)'";
    assert_eq!(numbers(&format!("descent {bowl} --start 1,1 --rate 0.1 --steps 1")), [0.8, 0.6]);
    assert_eq!(numbers(&format!("newton {bowl} --start 1,1 --steps 1")), [0.6, -0.2]);
    assert_eq!(numbers(&format!("hessian {bowl} --ask determinant")), [5.0]);
    let statement = pose(&format!("safe-rate {bowl}")).unwrap().statement().to_string();
    assert!(
        statement.contains("(1/2)xᵀAx − bᵀx") && statement.contains("x = (x₁, x₂), A = [2, 1; 1, 3]"),
        "{statement}"
    );
    marks(
        &question(&format!("gradient {bowl}")),
        &[("(2x1 + x2 - 1, x1 + 3x2)", Correct, ""), ("Ax - b", Correct, ""), ("Ax + b", Wrong, "")],
    );

    assert_eq!(numbers("gradient 'x^T [2 1; 1 3] x + (1, -1)^T x' --at 1,2"), [9.0, 13.0]);
    assert_eq!(numbers("gradient '||x||^2' --at 1,2,3"), [2.0, 4.0, 6.0]);
    assert_eq!(numbers("gradient '1/(2n) ||Xw - y||^2' --given 'X = (1, 2); y = (1, 1)' --at 1"), [1.0]);
    let model = "'J(w, b) = sum((w^T x_i + b - y_i)^2)' --given 'x = [1 0; 0 2; 1 1]; y = (1, 2, 3)'";
    assert_eq!(numbers(&format!("gradient {model} --at 0,0,0")), [-8.0, -14.0, -12.0]);
}

#[test]
fn a_run_over_data_may_take_it_in_batches() {
    let line =
        "descent 'J(b, w) = mean((w x_i + b - y_i)^2)' --given 'x = (1, 2, 3); y = (2, 3, 5)' --start 0,0 --rate 0.1";
    assert_eq!(key(&format!("{line} --steps 1")).to_string(), "(2/3, 23/15)");
    // Row 1 has the residual −2, and row 2 then has 0.4 + 0.8 − 3.
    assert_eq!(numbers(&format!("{line} --steps 2 --batch 1")), [0.76, 1.12]);
    // The mean over rows 3 and 1 has the slopes −(5 + 2) and −(15 + 2).
    assert_eq!(numbers(&format!("{line} --steps 1 --batch 2 --rows 3,1")), [0.7, 1.7]);
    assert!(pose("descent x^2 --start 1 --rate 1 --steps 1 --batch 1").unwrap_err().message.contains("sums over data"));
}

#[test]
fn a_lesson_can_ask_for_such_a_formula() {
    let ask = |fields: &[(&str, &str)]| {
        Question::new(kinds::FORMULA.pose(&fields.iter().copied().collect::<Fields>()).unwrap()).unwrap()
    };
    marks(
        &ask(&[("answer", "(X^T X + lambda I)^-1 X^T y")]),
        &[
            ("inv(λI + X^T X) X^T y", Correct, ""),
            ("X^T (X X^T + λI)^-1 y", Correct, ""),
            ("(X^T X)^-1 X^T y", Wrong, ""),
        ],
    );
    marks(
        &ask(&[("answer", "Ax - b"), ("symmetric", "A")]),
        &[("A^T x - b", Correct, ""), ("xA - b", Unreadable, "do not fit")],
    );
    marks(
        &ask(&[("answer", "w - alpha/n sum((σ(w^T x_i) - y_i) x_i)")]),
        &[("w + α mean((y_i - σ(x_i^T w)) x_i)", Correct, "")],
    );
}

#[test]
fn nesting_does_not_multiply_the_work() {
    let question = question("gradient 'L(w) = mean((y_i - w x_i)^2)'");
    assert_eq!(question.mark(&format!("{}w{}", "sum(x_i + ".repeat(30), ")".repeat(30))).verdict, Wrong);
    let power = format!("gradient 'x^T {}A{} x'", "(".repeat(20), "^6)".repeat(20));
    assert!(pose(&power).unwrap_err().message.contains("not supported"));
}

#[test]
fn a_raised_t_with_an_index_is_a_power_where_that_is_a_letter() {
    let question = question("gradient 'f(T1, x) = x^(T1)'");
    for answer in ["(x^T_1 ln(x), T_1 x^(T_1 - 1))", "(x^T₁ ln(x), T₁ x^(T₁ - 1))", "(x^T1 ln(x), T1 x^(T1 - 1))"]
    {
        assert_eq!(question.mark(answer).verdict, Correct, "{answer}");
    }
}

#[test]
fn an_unexplained_answer_is_given_the_rules_as_sentences() {
    for (line, answer) in [("gradient 'L(w) = sum(w x_i)'", "37 sin(w)"), ("hessian 'x^T A x'", "37 A A A")] {
        let feedback = question(line).mark(answer).feedback.to_string();
        assert!(feedback.contains("derivative of") && !feedback.contains("Compare"), "{feedback}");
        assert!(!feedback.contains(".."), "{feedback}");
    }
}

#[test]
fn what_is_not_supported_is_refused_by_name() {
    for (line, cause) in [
        ("critical '||Ax - b||^2'", "A is a matrix with no value"),
        (
            "descent 'mean((w x_i - y_i)^2)' --given 'x = (1, 2)' --start 0 --rate 1 --steps 1",
            "y is data with no value",
        ),
        ("critical '||x||^2'", "how many entries"),
        ("gradient 'x A x^T'", "do not fit"),
        ("gradient 'A^T x'", "must be a number"),
        ("gradient '||Ax - b||^2' --given 'A = [1 2; 3 4]; b = (1, 2, 3)'", "2×1 and −b is 3×1"),
        ("gradient 'sum(w x_i - y_i)' --given 'x = (1, 2); y = (1, 2, 3)'", "one row for each example"),
        ("gradient 'x^T A x' --symmetric A --given 'A = [1 2; 3 4]'", "is not"),
        ("gradient 'sum(y_i - w x_i)^2'", "two ways"),
        ("gradient 'sum(i w x_i)'", "an index used as a number"),
        ("gradient 'sum((h(x_i) - y_i)^2)'", "the unknown function h"),
        (r"gradient '\sum_{i=1}^{\pi} w x_i'", "does not run from 1"),
        (r"gradient '\sum_{i=1}^{e} w x_i'", "does not run from 1"),
        ("gradient '||0^x||'", "no finite value"),
        ("gradient '||x||^2 sqrt(-1)'", "no finite value"),
        ("hessian 'sum(w x_i) ln(0)'", "no finite value"),
        ("gradient '||x||^2/(1 - 1)'", "no finite value"),
        ("gradient 'x^2/0'", "no finite value"),
        ("gradient 'tr(A^T A)'", "the function tr"),
        ("gradient '||x||_3'", "a norm other than"),
        ("gradient 'f(W) = ||Wx - y||^2'", "W is a matrix"),
        ("descent '(w x_i - y_i)^2' --given 'x = (1, 2); y = (1, 2)' --start 0 --rate 1 --steps 1", "outside any sum"),
    ] {
        let error = pose(line)
            .and_then(|problem| problem.solve())
            .map(|solution| solution.answer().value.to_string())
            .expect_err(line);
        assert!(error.message.contains(cause), "{line}: {error}");
    }
}
