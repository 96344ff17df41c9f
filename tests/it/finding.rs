//! A lesson's contents, search, and the formula sheet.

use std::sync::Arc;

use downhill::lesson::{Course, Lesson};
use downhill::study::{Index, formulas};
use downhill::tui::{Flow, Home, Key};

use crate::command::{json, refuses};
use crate::driver::{Driver, context};
use crate::student::{INTRO, RECAP, home, source, times, write};

fn lesson(pages: &[&str]) -> Arc<Lesson> {
    Arc::new(Lesson::parse("one.toml", &source("one", pages)).unwrap())
}

#[test]
fn a_search_finds_other_spellings_ranks_titles_first_and_gives_no_answer_away() {
    let index = Index::of(&[lesson(&[
        "[[page]]\ntext = 'We **minimise** with the rate $\\eta$, on non-convex hills.'\n",
        "[[page]]\ntitle = 'Convexity'\ntext = 'A detail about $\\beta$.'\n",
        &format!("{}after = 'The secret.'\n", times("doubling", 2)),
    ])]);
    let found = |query| index.find(query).iter().map(|hit| hit.page.page).collect::<Vec<_>>();
    assert_eq!(found("CONVEX"), [1, 0]);
    for query in ["minimize", "eta", "η", "rates convex"] {
        assert_eq!(found(query), [0], "{query}");
    }
    assert_eq!(found("sum times"), [2]);
    assert!(["secret", "", "  ", "+", "convex zebra"].into_iter().all(|query| found(query).is_empty()));
}

#[test]
fn convex_is_found_from_home_and_from_the_shell() {
    let mut screen = Driver::new(context(1), Flow::push(Home::new(Course::built_in())));
    screen.press('/').type_text("convex").survives_any_size().press(Key::ENTER).shows("onvex").shows(" of ");
    screen.press(Key::ESC).shows("› Search").type_text("zzz").shows("No page has");
    assert!(!json("search convex")["pages"].as_array().unwrap().is_empty());
    refuses("search", 2, "WORD");
    refuses("open update-rule --page 999", 1, "--page must be from 1 to");
}

#[test]
fn the_contents_reach_any_page_in_a_few_keys_but_a_slash_can_still_be_typed() {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), "one", &[INTRO, &times("doubling", 2), RECAP]);
    write(folder.path(), "two", &["[[page]]\ntext = 'Zebras.'\n"]);
    let mut screen = home(folder.path(), context(1));
    screen.press(Key::ENTER).shows("/ contents").press('/').shows("› Contents").survives_any_size();
    screen.answer("2").shows("2 of 3").press('/').press(Key::DOWN).press(Key::ENTER).shows("That was sums");
    screen.press('/').answer("zebra").shows("Zebras.").press(Key::ESC).press(Key::ESC).shows("3 of 3");
    screen.press(Key::LEFT).type_text("1/2").shows("1/2").hides("Contents");
}

#[test]
fn the_sheet_has_an_authors_formulas_in_order_or_else_those_displayed() {
    let page =
        "[[page]]\ntitle = 'Rule'\ntext = \"So\\n\\n$$x^2$$\\n\\n$$x^2$$\\n\\n$$@{a}x$$\"\nvary = { a = [2, 3] }\n";
    assert_eq!(formulas(&lesson(&[page])), [("Rule".into(), "x²".into())]);
    let listed = lesson(&["[sheet]\nZed = '$x^3$'\nAye = 'about $y$'\n", page]);
    assert_eq!(formulas(&listed), [("Zed".into(), "x³".into()), ("Aye".into(), "about y".into())]);
    assert!(Course::built_in().lessons.iter().all(|lesson| !lesson.sheet.is_empty()));
    assert_eq!(json("sheet update-rule")["lessons"][0]["formulas"][0]["name"], "Gradient descent");
}

#[test]
fn the_sheet_on_screen_keeps_to_the_exam() {
    let mut cx = context(1);
    cx.store.set_exam_lessons(&["newton".into()]).unwrap();
    let mut screen = Driver::new(cx, Flow::push(Home::new(Course::built_in())));
    screen.press('f').shows("H⁻¹").hides("The update rule").survives_any_size().press('a').shows("The update rule");
}

#[test]
fn an_excerpt_has_a_tables_words_and_not_its_bars() {
    let page = "[[page]]\ntext = '''\nSee:\n\n| shape | test |\n|---|---|\n| convex | $x^2$ |\n\n- one\n- two\n'''\n";
    let hits = Index::of(&[lesson(&[page])]).find("convex");
    let words: Vec<_> = hits[0].excerpt.iter().map(|(word, _)| word.as_str()).collect();
    assert_eq!(words.join(" "), "See: shape test convex x² one two");
}
