//! A pasted question, and the form.

use downhill::engine::KINDS;
use downhill::study::Homework;
use downhill::tui::tutor::MyProblem;
use downhill::tui::{Flow, Key};
use proptest::prelude::*;

use crate::driver::{Driver, context};

const QUESTION: &str = "Minimise f(x) = x^2 - 4x from x0 = 3 with η = 0.25, two iterations";

fn screen() -> Driver {
    Driver::new(context(1), Flow::push(MyProblem::default()))
}

/// The kind, each field in the order of its table, and what was not used.
fn picked(question: &str) -> String {
    let Some(Homework { kind, fields, unused }) = Homework::read(question) else { return "nothing".into() };
    let given = kind.fields().filter_map(|field| Some(format!("{}: {}", field.name, fields.get(field.name)?)));
    let unused = unused.iter().map(|maths| format!("unused: {maths}"));
    [kind.name.to_owned()].into_iter().chain(given).chain(unused).collect::<Vec<_>>().join(" | ")
}

#[test]
fn questions_are_read_as_courses_print_them() {
    let mut faults = Vec::new();
    for (question, expected) in [
        (QUESTION, "descent | f: f(x) = x^2 - 4x | start: 3 | rate: η = 0.25 | steps: 2"),
        (
            r"3. Let $f(x, y) = x^2 + 3y^2$. Starting from $(x_0, y_0) = (2, 1)$, perform 3 steps of gradient descent with learning rate $\alpha = 0.1$.",
            r"descent | f: f(x, y) = x^2 + 3y^2 | start: (2, 1) | rate: \alpha = 0.1 | steps: 3",
        ),
        (
            "Consider J(w, b) = (2w + b − 3)². With w₀ = 1, b₀ = 0 and a step size of 0.05, what are the weights after one update?",
            "descent | f: J(w, b) = (2w + b − 3)² | start: (1, 0) | rate: 0.05 | steps: 1",
        ),
        (
            "minimize x^4 - 2x^2 starting at x=2, lr=0.01. Find x_1 and x_2",
            "descent | f: x^4 - 2x^2 | start: 2 | rate: 0.01 | steps: 2",
        ),
        (
            "Gradient descent on f(x) = 3x^2, x0 = -1, step size 0.1. Compute f(x_2) to 2 decimal places.",
            "descent | f: f(x) = 3x^2 | start: -1 | rate: 0.1 | steps: 2 | ask: value | places: 2",
        ),
        (
            "Do the first two iterations on f(x) = x^2 from 1 with momentum 0.9 (learning rate 0.1).",
            "momentum | f: f(x) = x^2 | start: 1 | rate: 0.1 | beta: 0.9 | steps: 2",
        ),
        (
            "Apply one step of Newton's method to f(x) = x^4 - 4x at x = 2.",
            "newton | f: f(x) = x^4 - 4x | start: 2 | steps: 1",
        ),
        ("Let f(x, y) = x^2 y + 3y. Find ∇f(3, 1).", "gradient | f: f(x, y) = x^2 y + 3y | at: 3, 1"),
        ("Differentiate sin(2x) + ln x", "gradient | f: sin(2x) + ln x"),
        (
            "Find the eigenvalues of the Hessian of f(x,y) = x^3 - 3xy at the point (1, 2)",
            "hessian | f: f(x,y) = x^3 - 3xy | at: (1, 2) | ask: eigenvalues",
        ),
        (
            "Find and classify the critical points of f(x, y) = x^3 - 3x + y^2.",
            "critical | f: f(x, y) = x^3 - 3x + y^2",
        ),
        ("Is the matrix A = [2 -1; -1 2] positive definite?", "classify | matrix: [2 -1; -1 2] | ask: definiteness"),
        (
            "For which k is f(x, y) = x^2 + k x y + y^2 convex?",
            "convexity | f: f(x, y) = x^2 + k x y + y^2 | ask: range | to-be: convex",
        ),
        ("For which learning rates does gradient descent converge on f(x) = 3x^2?", "safe-rate | f: f(x) = 3x^2"),
        (
            "Find the third-order Taylor polynomial of f(x) = e^x about x = 0.",
            "taylor | f: f(x) = e^x | at: 0 | order: 3",
        ),
        (
            "Is d = (-1, 1) a descent direction for f(x, y) = x^2 + y^2 at (2, -1)?",
            "direction | f: f(x, y) = x^2 + y^2 | at: (2, -1) | directions: (-1, 1)",
        ),
        (
            "With X = [1 1; 1 2] and y = (1, 2), take one step at rate 0.01.",
            "fit | x: [1 1; 1 2] | y: (1, 2) | rate: 0.01 | steps: 1",
        ),
        (
            "Minimise f(x) = x^2 from x0 = 3 with η = 0.25 and κ = 7, two steps",
            "descent | f: f(x) = x^2 | start: 3 | rate: η = 0.25 | steps: 2 | unused: κ = 7",
        ),
        ("Is (0,0) a saddle point of f(x,y) = x^2 - y^2?", "classify | f: f(x,y) = x^2 - y^2 | at: (0,0)"),
        (
            "From x_0 = 1, do two steps with momentum (β = 0.9, η = 0.1) on f(x) = x^2/2. What is the value of f?",
            "momentum | f: f(x) = x^2/2 | start: 1 | rate: η = 0.1 | beta: 0.9 | steps: 2 | ask: value",
        ),
        (
            "Run 2 steps of Adam to maximize f(x) = -x^2 from x0 = 2 with lr = 0.1, beta1 = 0.8 and beta2 = 0.9.",
            "adam | f: f(x) = -x^2 | start: 2 | rate: 0.1 | beta: 0.8 | beta2: 0.9 | steps: 2 | maximise: true",
        ),
        ("What is the capital of France?", "nothing"),
    ] {
        if picked(question) != expected {
            faults.push(format!("{question}\n  gave {}", picked(question)));
        } else if let Some(read) = Homework::read(question) {
            faults.extend(read.kind.pose(&read.fields).err().map(|error| format!("{question}\n  {}", error.message)));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn no_text_upsets_the_picking(pieces in prop::collection::vec(prop::sample::select(vec![
        "f(x)", "=", " ", " ", "(", ")", "x^2", "x₀", "η", "3", ",", ".", "steps", "two", "from", "$", "∇f(", "é", "[", "taylor", "-",
    ]), 0..30)) {
        let text = pieces.concat();
        let is_known = |read: Homework| KINDS.iter().any(|kind| kind.name == read.kind.name);
        prop_assert!(Homework::read(&text).is_none_or(is_known));
    }
}

#[test]
fn a_question_pasted_or_typed_is_being_worked_after_one_enter() {
    let mut pasted = screen();
    pasted.survives_any_size().paste(QUESTION).shows("Starting point").shows("Find x₂").survives_any_size();
    pasted.press(Key::ENTER).shows("▸?").answer("2").shows("2 ✓");
    pasted.press(Key::ESC).shows("▸ ○ Minimise").shows("such as").press(Key::ENTER).shows("2 ✓");
    screen().answer(&format!("{QUESTION}: what is x2?")).shows("▸?");
}

#[test]
fn what_is_missing_or_left_over_goes_to_the_form_first() {
    screen()
        .paste("Minimise x^2 from 3 with rate 0.1 and κ = 7, two steps")
        .press(Key::ENTER)
        .shows("Not used: κ = 7")
        .shows("enter begin");
    let mut short = screen();
    short
        .paste("Gradient descent on x^2 from 3, two steps")
        .press(Key::ENTER)
        .shows("▸ Rate")
        .answer("0.1")
        .shows("▸?");
}

#[test]
fn every_form_is_short_and_plain_and_begins_from_its_example() {
    for (at, kind) in KINDS.iter().enumerate() {
        let mut form = screen();
        (0..at).fold(&mut form, |form, _| form.press(Key::DOWN)).press(Key::ENTER).shows(kind.about).hides("optional");
        let rows = form.rows().iter().skip(4).take_while(|row| !row.is_empty()).count();
        assert!(
            rows <= 9 && (kind.field("steps").is_none() || form.text().contains("Number of steps")),
            "{}",
            form.text()
        );
        form.press(Key::UP).press(Key::ENTER).survives_any_size().press(Key::ctrl('x')).press(Key::ENTER).shows("hint");
    }
}

#[test]
fn a_second_problem_starts_empty_and_the_first_can_be_changed() {
    let mut form = screen();
    form.press(Key::ENTER).answer("x^2 - 6x").answer("5").answer("0.1").answer("2").shows("▸?").press(Key::ESC);
    form.press(Key::DOWN).press(Key::ENTER).shows("▸ Function").hides("6x").hides("0.1").press(Key::ESC);
    form.press(Key::UP).press(Key::TAB).shows("x^2 - 6x").answer(" + 1").shows("x² − 6x + 1").shows("▸?");
}

#[test]
fn the_answer_field_stays_by_its_question_and_a_picture_costs_no_column() {
    let begun = |question| {
        let mut screen = screen();
        screen.paste(question).press(Key::ENTER);
        screen
    };
    let row_of = |screen: &Driver, text| screen.rows().iter().position(|row| row.contains(text)).unwrap();
    let mut gradient = begun("Let f(x, y) = x^2 y + 3y. Find ∇f(3, 1).");
    assert!(row_of(gradient.hides("┤"), "▸ ∇f") <= 4, "{}", gradient.text());
    let mut run = begun("Minimise x^2 + 3y^2 + xy from (2.25, -1.75) at rate 0.125, two steps");
    assert!(row_of(&run, "▸ ∇f") <= row_of(&run, "▸?") + 3, "{}", run.text());
    run.answer("2.75, -8.25").shows("0   (2.25, −1.75) ").shows("(2.75, −8.25) ✓");

    let mut rough = begun("Minimise x^2 - 4x from 3 at rate 1/12, one step");
    rough.hides("›  ").shows("tab hint").answer("2").answer("2.83").shows("½").hides("✗").answer("3.1").shows("yours");
    begun("Is the matrix [2 -1; -1 2] positive definite?").shows("⎣ −1   2 ⎦");
}

#[test]
fn a_condition_that_is_not_picked_out_is_named() {
    let two_steps = "Do two steps of gradient descent on f(x) = x^2 from x0 = 3";
    assert!(
        picked(&format!("{two_steps}. The rate is 0.4 and is halved after each step.")).ends_with("unused: halved")
    );
    assert!(picked(&format!("{two_steps} with rate 0.4 and a normalised gradient.")).ends_with("unused: normalised"));
    assert_eq!(
        picked("Run RMSProp with decay rate 0.8 and learning rate 0.01 on f(w) = w^2 from w = 5 for two steps."),
        "rmsprop | f: f(w) = w^2 | start: 5 | rate: 0.01 | beta: 0.8 | steps: 2"
    );
}
