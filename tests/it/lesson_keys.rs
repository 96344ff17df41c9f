//! `let`, `wrong`, pools of options, and a `require` that few values meet.

use std::collections::BTreeSet;

use downhill::engine::{Form, Value};
use downhill::grade::Verdict;
use downhill::lesson::Checked;

use crate::lesson_files::with_heading;
use crate::variants::{drawn, draws, lesson, offered, one_step};

pub fn checked(page: &str) -> Checked {
    Checked::text("test.toml", &with_heading(&format!("[[page]]\n{page}")), 200)
}

#[track_caller]
pub fn refused(page: &str, cause: &str) {
    let checked = checked(page);
    assert!(!checked.passes() && checked.report.to_string().contains(cause), "{page}\n{}", checked.report);
}

#[test]
fn let_names_serve_text_fields_and_conditions() {
    let page = "id = 'p'\nkind = 'formula'\nprompt = '@{kappa}'\nanswer = 'b'\nvary = { L = [4, 9], mu = 2 }\n\
        let = { kappa = 'L/mu', b = '(kappa - 1)/(kappa + 1)' }\nrequire = 'kappa < 3'";
    assert_eq!(offered(page), ["L = 4, μ = 2"]);
    let variant = drawn(page);
    assert_eq!(variant.items()[0].prompt.as_deref(), Some("2"));
    assert_eq!(variant.items()[0].question.mark("1/3").verdict, Verdict::Correct);
    assert_eq!(offered("text = '@{b}'\nvary = { a = [0, 1] }\nlet = { b = '1/a' }"), ["a = 1"]);
    refused("text = '.'\nlet = { b = 'c', c = 1 }", "“c” is not a name");
    refused("text = '.'\nvary = { a = 1 }\nlet = { a = 2 }", "cannot be a name in `let`");
    refused("text = '.'\nlet = { a = '1/0' }", "no finite value");
}

#[test]
fn a_foreseen_wrong_answer_gets_its_authors_words() {
    for (problem, wrong, typed) in [
        ("kind = 'descent'\nf = 'x^2'\nstart = 'a'\nrate = 0.1\nsteps = 2", "x1/7", "0.343"),
        ("kind = 'gradient'\nf = 'a x y^2'", "(a y^2, a x y)", "3y², 3yx"),
        ("kind = 'hessian'\nf = 'x^2 + a x y'\nat = [0, 0]", "[2 0; a 0]", "[[2, 0], [3, 0]]"),
        ("kind = 'formula'\nprompt = '?'\nanswer = '2a X^T (X w - y)'", "a X^T (X w - y)", "3X^T X w - 3X^T y"),
        ("kind = 'formula'\nprompt = '?'\nanswer = '2a x + 4'", "answer/2", "3x + 2"),
        ("kind = 'formula'\nprompt = '?'\nanswer = '2a X^T y'", "answer/2", "3X^T y"),
        ("kind = 'safe-rate'\nf = 'a x^2'", "0 < alpha < a", "(0, 3)"),
        ("kind = 'classify'\nmatrix = '[a 0; 0 1]'", "saddle", "saddle"),
        ("kind = 'critical'\nf = 'x^2 + y^2'", "(@{a}, 0), (0, 1)", "(0, 1), (3, 0)"),
    ] {
        let page = format!(
            "id = 'p'\nvary = {{ a = 3 }}\n{problem}\nwrong = [{{ answer = '{wrong}', why = 'Not $@{{a}}^2$.' }}]"
        );
        let mark = drawn(&page).items()[0].question.mark(typed);
        assert_eq!((mark.verdict, mark.feedback.to_string().as_str()), (Verdict::Wrong, "Not 3²."), "{problem}");
    }
}

#[test]
fn a_wrong_answer_is_never_the_key_and_can_be_an_option() {
    let page = |values: &str| {
        format!(
            "id = 'p'\nkind = 'formula'\nprompt = '@{{a}}'\nanswer = '2a'\nvary = {{ a = {values} }}\npick = 2\n\
            wrong = {{ answer = 'a^2', why = '.' }}"
        )
    };
    assert_eq!(offered(&page("[2, 3]")), ["a = 3"]);
    let variant = drawn(&page("3"));
    let labels: BTreeSet<_> = variant.items()[0].picks.iter().flatten().map(|pick| pick.label.to_string()).collect();
    assert_eq!(labels, BTreeSet::from(["6", "9"].map(String::from)));
    refused(&page("2"), "the same as the key");
    refused(
        &one_step("start = 1\nrate = 0.1\nwrong = { answer = '(1, 2)', why = '.' }"),
        "cannot be read as an answer",
    );
}

#[test]
fn a_wrong_answer_belongs_to_one_ask() {
    let wrong = "wrong = [{ answer = 7, why = 'First.', ask = 'point' }, { answer = 7, why = 'Last.' }]";
    let variant = drawn(&one_step(&format!("start = 1\nrate = 0.1\nask = ['point', 'value']\n{wrong}")));
    assert_eq!(
        variant.items().iter().map(|item| item.question.mark("7").feedback.to_string()).collect::<Vec<_>>(),
        ["First.", "Last."]
    );
}

#[test]
fn a_pool_shows_other_options_each_time_and_keeps_their_truth() {
    for many in [true, false] {
        let option = |n| format!("{{ text = '{n}', right = {}, why = '.' }}", n % 2 == 0);
        let options = (0..14).map(option).collect::<Vec<_>>().join(", ");
        let page = format!("id = 'p'\nkind = 'choice'\nprompt = '?'\nmany = {many}\npick = 4\noptions = [{options}]");
        assert!(lesson(&page).pages[0].varies() && offered(&page).len() > 40);
        assert_eq!(checked(&page).exercises[0].pool, Some((4, 14)));
        for variant in draws(&page, 40) {
            let answer = variant.items()[0].question.solution.answer();
            let (Form::Selection { options, .. }, Value::Selection(key)) = (&answer.form, &answer.value) else {
                panic!()
            };
            let even =
                (0..options.len()).filter(|index| options[*index].text.to_string().parse::<u8>().unwrap() % 2 == 0);
            assert_eq!((options.len(), &even.collect()), (4, key));
            assert!(if many { (1..4).contains(&key.len()) } else { key.len() == 1 });
        }
    }
}

#[test]
fn values_that_meet_a_rare_require_are_found() {
    let vary = "vary = { a = '1..300', b = '1..300', c = '1..300' }";
    let page = |require: &str| {
        format!("id = 'p'\nkind = 'formula'\nprompt = '@{{(a, b, c)}}'\nanswer = 'a'\n{vary}\nrequire = {require}")
    };
    let rare = page("['a b c == 1001', '1 < a < b < c']");
    assert_eq!(offered(&rare), ["a = 7, b = 11, c = 13"]);
    let tally = &checked(&rare).exercises[0];
    assert!(tally.usable == 1 && tally.is_exact());
    assert!(offered(&page("'a^2 + b^2 == c^2'")).len() > 30);
    refused(&page("'a + b + c == 901'"), "no values of the varied names meet this");
}
