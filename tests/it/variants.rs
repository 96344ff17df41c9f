//! Pages with numbers in them: which draws are offered, and how their text and plots come out.

use std::collections::BTreeSet;

use downhill::engine::figure::{Mark, Scene};
use downhill::engine::{Form, KINDS};
use downhill::grade::Verdict;
use downhill::lesson::{Body, Checked, Lesson, PageVariant};
use downhill::view::{Charset, markdown};

use crate::lesson_files::with_heading;

const TWO_STEPS: &str = r#"
id = "two-steps"
kind = "descent"
f = "a x^2 - b x"
start = "s"
rate = "r"
steps = 2
vary = { a = "1..3", b = [2, 4, 6], s = "-3..3", r = [0.1, 0.25] }
"#;

pub fn lesson(page: &str) -> Lesson {
    Lesson::parse("test.toml", &with_heading(&format!("[[page]]\n{page}"))).unwrap()
}

pub fn draws(page: &str, count: u64) -> Vec<PageVariant> {
    let lesson = lesson(page);
    (0..count).map(|seed| lesson.pages[0].variant(seed).unwrap()).collect()
}

pub fn drawn(page: &str) -> PageVariant {
    draws(page, 1).remove(0)
}

/// The values of every variant that comes up.
pub fn offered(page: &str) -> Vec<String> {
    Vec::from_iter(draws(page, 60).into_iter().map(|drawn| drawn.values).collect::<BTreeSet<_>>())
}

pub fn one_step(fields: &str) -> String {
    format!("id = 'p'\nkind = 'descent'\nf = 'x^2 - 4x'\nsteps = 1\n{fields}")
}

fn on_screen(text: &str) -> String {
    let lines = markdown(text, 200, Charset::Unicode);
    lines.iter().flat_map(|line| line.spans().iter().map(|span| span.text().to_owned())).collect()
}

#[test]
fn a_seed_gives_the_same_variant_everywhere() {
    let values: Vec<_> = draws(TWO_STEPS, 3).into_iter().map(|drawn| drawn.values).collect();
    assert_eq!(
        values,
        ["a = 1, b = 2, r = 0.25, s = 3", "a = 2, b = 6, r = 0.1, s = −2", "a = 3, b = 4, r = 0.25, s = −1"]
    );
}

#[test]
fn every_variant_takes_its_key_and_refuses_each_slip() {
    for drawn in draws(TWO_STEPS, 40) {
        let question = &drawn.items()[0].question;
        assert_eq!(question.mark(&question.solution.answer().value.to_string()).verdict, Verdict::Correct);
        assert!(question.slips.len() >= 8, "{}", drawn.values);
        for (slip, value) in &question.slips {
            assert!(question.mark(&format!("{value:#}")).slips.contains(slip), "{}: {slip:?}", drawn.values);
        }
    }
}

#[test]
fn values_are_numbers_fractions_and_ranges() {
    let values = |list: &str| offered(&format!("text = '@{{a}}'\nvary = {{ a = {list} }}")).join("; ");
    assert_eq!(values("'1..3'"), "a = 1; a = 2; a = 3");
    assert_eq!(values("[0.1, '1/3', 'sqrt(2)', 0.10]"), "a = 0.1; a = 1/3; a = √2");
    assert_eq!(values("['-2..-1', '0.1..0.3 by 0.1']"), "a = 0.1; a = 0.2; a = 0.3; a = −1; a = −2");
}

#[test]
fn require_rules_draws_out() {
    let page = "text = '@{a}'\nvary = { a = '1..3', b = '1..3' }\nrequire = ['a < b', 'a + b != 4']";
    assert_eq!(offered(page), ["a = 1, b = 2", "a = 2, b = 3"]);
}

#[test]
fn a_draw_that_hides_a_slip_is_passed_over() {
    // Rate 1 hides forgetting the rate, and at the minimum nothing moves.
    let page = one_step("start = 's'\nrate = 'r'\nvary = { s = [2, 5], r = [1, 0.1] }");
    assert_eq!(offered(&page), ["r = 0.1, s = 5"]);
}

#[test]
fn a_draw_that_fails_or_is_unfit_for_hand_arithmetic_is_passed_over() {
    let page = one_step("start = '5/s'\nrate = 0.1\nvary = { s = [0, 1, 0.000001, 1.23457] }");
    assert_eq!(offered(&page), ["s = 1"]);
}

#[test]
fn a_lone_usable_draw_among_many_is_found_from_every_seed() {
    let page = one_step("start = 5\nrate = 'r/10'\nvary = { r = '-120..1' }");
    assert!(draws(&page, 8).iter().all(|drawn| drawn.values == "r = 1"));
}

#[test]
fn every_answer_in_words_still_comes_up() {
    let page = "id = 'p'\nkind = 'classify'\nmatrix = '[a 1; 1 b]'\nvary = { a = [-3, 2], b = [-2, 4] }";
    let answers =
        draws(page, 40).into_iter().map(|drawn| drawn.items()[0].question.solution.answer().value.to_string());
    assert_eq!(Vec::from_iter(answers.collect::<BTreeSet<_>>()), ["maximum", "minimum", "saddle"]);
}

#[test]
fn check_counts_the_variants_that_are_offered() {
    let page = one_step("start = 's'\nrate = 'r'\nvary = { s = '0..4', r = [0, 0.1, 1] }\nrequire = 's != 1'");
    let checked = Checked::text("test.toml", &with_heading(&format!("[[page]]\n{page}")), 100);
    let tally = &checked.exercises[0];
    assert_eq!((tally.combinations, tally.tried, tally.usable as usize), (15, 15, offered(&page).len()));
    assert_eq!(tally.passed_over.values().sum::<usize>() + tally.usable as usize, 15);
}

#[test]
fn picks_differ_hold_one_right_answer_and_are_shuffled() {
    let mut places = BTreeSet::new();
    for drawn in draws(&format!("{TWO_STEPS}pick = 4"), 30) {
        let item = &drawn.items()[0];
        let picks = item.picks.as_ref().unwrap();
        assert_eq!(picks.iter().map(|pick| pick.label.to_string()).collect::<BTreeSet<_>>().len(), 4);
        let right: Vec<_> =
            (0..4).filter(|place| item.question.mark(&picks[*place].answer).verdict == Verdict::Correct).collect();
        assert_eq!(right.len(), 1);
        places.insert(right[0]);
    }
    assert_eq!(places.len(), 4);
}

#[test]
fn a_shuffled_option_keeps_its_truth_and_its_reason() {
    let page = r#"
        id = "p"
        kind = "choice"
        prompt = "The slope is @{g}."
        vary = { g = [-2, 3] }
        options = [
          { text = '$g > 0$', right = "g > 0", why = 'It is $@{g}$.' },
          { text = '$g < 0$', right = "g < 0", why = 'It is **@{g}**.' },
          { text = 0, why = "It is @{g}." },
        ]"#;
    let mut places = BTreeSet::new();
    for drawn in draws(page, 30) {
        let (question, slope) = (&drawn.items()[0].question, drawn.values.trim_start_matches("g = "));
        let Form::Selection { options, .. } = &question.solution.answer().form else { panic!("no options") };
        let right =
            options.iter().position(|option| option.text.to_string() == if slope == "3" { "g > 0" } else { "g < 0" });
        assert_eq!(question.mark(&(right.unwrap() + 1).to_string()).verdict, Verdict::Correct);
        assert!(options.iter().all(|option| option.why.to_string() == format!("It is {slope}.")));
        places.extend(right);
    }
    assert_eq!(places.len(), 3);
}

#[test]
fn asks_come_in_turn_with_their_own_skills_and_words() {
    let page = one_step("start = 3\nrate = 0.25\nask = ['point', 'value']\nprompt = 'Given.'\nafter = 'So @{answer}.'");
    assert_eq!(lesson(&page).pages[0].skills(), ["descent/point", "descent/value"]);
    let words = |item: &downhill::lesson::Item| (item.prompt.clone().unwrap(), item.after.clone());
    assert_eq!(
        drawn(&page).items().iter().map(words).collect::<Vec<_>>(),
        [("Given.\n\nFind x₁.".into(), None), ("Given.\n\nFind f(x₁).".into(), Some("So −3.75.".into()))]
    );
}

#[test]
fn values_read_well_in_text() {
    for (text, shown) in [
        ("@{a} and @{1/h} and @{(a, h)}", "−2 and 3 and (−2, 1/3)"),
        ("$x + @{a}$, $x - @{a}$, $@{a}^2$, $3 \\cdot @{a}$", "x − 2, x − (−2), (−2)², 3·(−2)"),
        ("x + @{a}, 3·@{a}, @{a}², 4@{b}", "x − 2, 3·(−2), (−2)², 4·3"),
        ("$@{a}x + @{h}y$, $x^@{a}$, $x^{@{b}}$, $\\frac{@{b}}{@{b + 1}}$", "−2x + (1/3)y, x⁻², x³, 3/4"),
        ("$@{b} \\cdot @{b}$, $@{b} @{b}$, $2@{b}$, $@{b}@{a}$", "3·3, 3·3, 2·3, 3(−2)"),
        ("$\\alpha @{a} \\le @{a}$, $\\frac@{b}@{b + 1}$, $@{b} 2^x$, $x^{2}@{a}$", "α(−2) ≤ −2, 3/4, 3·2ˣ, x²(−2)"),
        ("$(@{a}, @{b})$, $f(@{a})$, $\\sqrt{@{b}}$, $e^{@{a} x}$", "(−2, 3), f(−2), √3, e⁻²ˣ"),
        ("@{(b - 2) x^2 + a x}, $2 @{x + a}$", "x² − 2x, 2(x − 2)"),
        ("$f(x) = @{f}$ from $x_0 = @{x0}$", "f(x) = x² − 4x from x₀ = 3"),
        ("$x_1 = @{x1}$, $@{answer}$, @{2 - x1}, @{gradient}", "x₁ = 2.5, 2.5, −0.5, 2"),
        ("$y = @{ln(b) + 1}$, or @{ln(b) + 1}, about @{ln(b) + 1}", "y ≈ 2.09861, or ≈2.09861, about 2.09861"),
        ("$@{exp(a x)}$ and `@{a}`", "e^(−2x) and −2"),
    ] {
        let page = format!("start = 3\nrate = 0.25\nvary = {{ a = -2, b = 3, h = '1/3' }}\ntext = '''{text}'''");
        assert_eq!(on_screen(&drawn(&one_step(&page)).text), shown);
    }
}

#[test]
fn runs_are_named_by_what_sets_them_apart() {
    let labels = |runs: &str| {
        let page = format!("vary = {{ r = 0.1 }}\nplot = {{ f = 'x^2', start = 1, rate = 'r', runs = [{runs}] }}");
        drawn(&page).figure.unwrap().paths.into_iter().map(|path| path.label).collect::<Vec<_>>()
    };
    assert_eq!(labels("{}"), [""]);
    assert_eq!(labels("{}, { rate = '8r' }"), ["α = 0.1", "α = 0.8"]);
    assert_eq!(labels("{}, { start = -2, label = 'from @{-20r}!' }"), ["from 1", "from −2!"]);
    assert_eq!(labels("{}, { kind = 'momentum', beta = 0.5 }"), ["descent", "heavy ball"]);
    assert_eq!(labels("{}, { rate = 0.2 }, { kind = 'newton' }"), ["descent, α = 0.1", "descent, α = 0.2", "Newton"]);
}

#[test]
fn a_plot_runs_the_engine_and_letters_the_flat_points() {
    let page = "plot = { f = '3x^4 - 4x^3 - 12x^2', critical = true, start = 1, rate = 0.01, steps = 1 }";
    let figure = drawn(page).figure.unwrap();
    assert_eq!(*figure.paths[0].points, [[1.0], [1.24]]);
    let mark = |mark: &Mark| match mark {
        Mark::Critical { at, label, lowest, class: None } => format!("{label} {} {lowest}", at[0]),
        other => panic!("{other:?}"),
    };
    assert_eq!(figure.marks.iter().map(mark).collect::<Vec<_>>(), ["A -1 false", "B 0 false", "C 2 true"]);
}

#[test]
fn every_kind_can_be_an_exercise_and_an_example() {
    for kind in KINDS.iter() {
        let field = |(name, text): &(&str, &str)| match *text {
            "true" => format!("{name} = true\n"),
            _ => format!("{name} = '{text}'\n"),
        };
        let page = format!("kind = '{}'\n{}", kind.name, kind.example.iter().map(field).collect::<String>());
        assert!(matches!(drawn(&format!("{page}id = 'p'")).body, Body::Exercise(_)));
        assert!(matches!(drawn(&format!("{page}example = true")).body, Body::Example(_)));
    }
}

#[test]
fn a_plot_can_show_the_loss_above_its_least() {
    let figure = drawn("plot = { f = 'x^2 - 4x', start = 3, rate = 0.25, show = 'loss' }").figure.unwrap();
    assert!(matches!(figure.scene, Scene::Loss { least: Some(-4.0), .. }));
}

#[test]
fn options_can_keep_their_order() {
    let options = "{ text = 'A', why = '.' }, { text = 'B', why = '.', right = true }, { text = 'C', why = '.' }";
    for drawn in draws(&format!("id = 'p'\nkind = 'choice'\nprompt = '?'\nshuffle = false\noptions = [{options}]"), 10)
    {
        assert_eq!(drawn.items()[0].question.mark("2").verdict, Verdict::Correct);
    }
}
