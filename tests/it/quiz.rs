//! Setting, sitting and going over a quiz.

use std::collections::BTreeSet;
use std::sync::Arc;

use downhill::engine::{Form, Value};
use downhill::lesson::Course;
use downhill::study::{Quiz, Syllabus, Terms};
use downhill::tui::{Flow, Key, QuizScreen, QuizSetup};
use downhill::view::Charset;
use jiff::SignedDuration;

use crate::command::refuses;
use crate::driver::{Driver, START, context};
use crate::problems::slip;
use crate::student::{INTRO, home, sum_in, syllabus, times, write};

const STEP: &str = "[[page]]\nid = 'step'\nkind = 'descent'\nf = 'x^2 - 4x'\nstart = 3\nrate = 0.25\nsteps = 1\n";
const POINTS: &str = "[[page]]\nid = 'points'\nkind = 'critical'\nf = 'x^3 - 3x'\n";
const CLASS: &str = "[[page]]\nid = 'class'\nkind = 'classify'\neigenvalues = [2, 4]\n";

fn terms(count: usize, seed: u64) -> Terms {
    Terms { count, limit: None, seed }
}

fn sit(syllabus: Arc<Syllabus>, terms: Terms) -> Driver {
    let mut cx = context(1);
    let quiz = QuizScreen::new(syllabus, terms, &mut cx).unwrap();
    Driver::new(cx, Flow::push(quiz))
}

fn sums(count: usize) -> Driver {
    sit(syllabus(&[&times("doubling", 2), &times("tripling", 3)]), terms(count, 1))
}

fn attempts(quiz: &Driver) -> u64 {
    quiz.app.cx.store.progress().attempts
}

#[test]
fn a_seed_fixes_a_paper_that_mixes_kinds_and_covers_the_lessons() {
    let lessons = Course::built_in().lessons;
    let paper = |seed| Quiz::set(&lessons, terms(10, seed), START).unwrap().paper;
    let words = |seed| {
        paper(seed)
            .iter()
            .map(|set| format!("{:?}", (&set.item.prompt, &set.item.question.problem, &set.item.picks)))
            .collect::<Vec<_>>()
    };
    assert_eq!(words(7), words(7));
    assert_ne!(words(7), words(8));
    for paper in (0..4).map(paper) {
        assert!(paper.windows(2).all(|pair| pair[0].item.question.problem.kind != pair[1].item.question.problem.kind));
        let covered: BTreeSet<_> = paper.iter().map(|set| &set.slot.lesson.id).collect();
        assert_eq!(covered.len(), lessons.len().min(10));
    }
}

#[test]
fn every_exercise_of_the_course_fits_a_quiz_screen_and_earns_its_mark() {
    for lesson in Course::built_in().lessons {
        let syllabus = Arc::new(Syllabus::of(vec![lesson.clone()]));
        let terms = terms(lesson.exercises().count(), 3);
        let paper = Quiz::set(&syllabus.lessons, terms, START).unwrap().paper;
        let mut quiz = sit(syllabus, terms);
        for item in paper.iter().map(|set| &set.item) {
            quiz.hides("▼ more");
            let key = item.question.solution.answer();
            let digit = |index: usize| (index + 1).to_string();
            let keys = match (&key.form, &key.value, &item.picks) {
                (Form::Word(words), Value::Word(word), _) => digit(words.iter().position(|own| own == word).unwrap()),
                (_, Value::Selection(right), _) => right.iter().copied().map(digit).collect(),
                (_, value, Some(picks)) => {
                    digit(picks.iter().position(|pick| pick.answer == format!("{value:#}")).unwrap())
                }
                (_, value, None) => format!("{value:#}"),
            };
            quiz.answer(&keys);
        }
        quiz.press(Key::ENTER).shows(&format!("{0} / {0}", paper.len())).shows("Full marks");
        quiz.press(Key::ENTER).shows("You said").press(Key::ENTER).shows("› Practice");
    }
}

#[test]
fn no_question_is_set_twice_and_a_short_paper_says_so() {
    let few = times("doubling", 2).replace("11..99", "11..12");
    let mut quiz = sit(syllabus(&[&few, STEP]), terms(10, 1));
    quiz.shows("1 of 3").shows("only 3 different questions");
}

#[test]
fn nothing_is_marked_or_saved_until_it_is_handed_in_and_answers_can_be_changed() {
    let mut quiz = sums(3);
    quiz.survives_any_size().hides("hint").answer("1").hides("✗").solve_sum().hides("✓").solve_sum();
    quiz.shows("3 of 3 questions answered").shows("▸ Hand it in").survives_any_size();
    quiz.press(Key::HOME).press(Key::ENTER).shows("Question 1").press(Key::BACKSPACE).solve_sum();
    assert_eq!(attempts(quiz.shows("Ready to hand in?")), 0);
    assert_eq!(attempts(quiz.press(Key::ENTER).shows("3 / 3").survives_any_size()), 3);
}

#[test]
fn the_result_is_by_skill_with_the_weakest_first() {
    let mut quiz = sums(4);
    for _ in 0..4 {
        if sum_in(&quiz.text())[0] == 3 {
            quiz.answer("1")
        } else {
            quiz.solve_sum()
        };
    }
    quiz.press(Key::ENTER).shows("2 / 4").shows("2 to go over");
    assert!(quiz.row_with("▸ Tripling").contains("0/2") && quiz.row_with("Doubling").contains("2/2"));
    assert_eq!(quiz.app.cx.store.progress().due(START), ["tripling"]);
}

#[test]
fn a_partial_answer_gets_half_marks_and_no_plot_gives_it_away() {
    let mut quiz = sit(syllabus(&[POINTS]), terms(1, 1));
    assert!(!quiz.resize(160, 50).text().chars().any(|c| ('\u{2801}'..='\u{28ff}').contains(&c)));
    quiz.answer("1 min").press(Key::ENTER).shows("0.5 / 1").shows("½");
}

#[test]
fn an_unreadable_answer_is_flagged_and_costs_nothing_until_it_is_handed_in() {
    let mut quiz = sums(2);
    quiz.type_text("2+").shows("not readable yet").press(Key::ENTER).shows("Question 1").shows("cannot be read");
    quiz.press(Key::PAGE_DOWN).solve_sum().shows("1 answer cannot be read");
    assert!(quiz.row_with("? 2+").contains('▸'));
    quiz.press(Key::END).press(Key::ENTER).shows("1 / 2").shows("could not be read");
    assert_eq!(attempts(&quiz), 1);
}

#[test]
fn an_answer_to_the_last_question_goes_round_to_one_that_was_skipped() {
    let mut quiz = sums(2);
    quiz.press(Key::PAGE_DOWN).solve_sum().shows("Question 1").press(Key::ENTER).shows("Ready to hand in?");
}

#[test]
fn an_option_that_the_cursor_only_rests_on_is_no_answer() {
    let mut quiz = sit(syllabus(&[CLASS]), terms(1, 1));
    quiz.shows("  1  local minimum").hides("▸").press(Key::PAGE_DOWN).shows("0 of 1 question answered");
    quiz.press(Key::ENTER).shows("0 / 1").shows("no answer");
}

#[test]
fn a_missed_select_all_names_the_options_that_were_got_wrong() {
    let page = "[[page]]\nid = 'ways'\nkind = 'direction'\nf = 'x^2 + y^2'\nat = [2, -1]\ndirections = '[-1 1; 1 2; 2 -1; -1 0]'\n";
    let mut quiz = sit(syllabus(&[page]), terms(1, 1));
    quiz.answer("13").press(Key::ENTER).shows("Wrongly ticked: 3  d₃ = (2, −1)").shows("Left out: 4  d₄ = (−1, 0)");
}

#[test]
fn leaving_asks_first() {
    let mut quiz = sums(3);
    quiz.solve_sum().type_text("12").press(Key::ESC).shows("Stop the quiz?").survives_any_size();
    quiz.press(Key::ESC).shows("Question 2").shows("read as 12").press(Key::ESC).press(Key::ENTER).shows("Question 2");
    quiz.press(Key::ESC).press(Key::END).press(Key::ENTER);
    assert_eq!((quiz.app.is_running(), attempts(&quiz)), (false, 0));
}

#[test]
fn the_clock_hands_in_what_is_typed() {
    let timed = Terms { limit: Some(SignedDuration::from_mins(2)), ..terms(3, 1) };
    let mut quiz = sit(syllabus(&[&times("doubling", 2)]), timed);
    quiz.shows("2:00").solve_sum().pass(SignedDuration::from_secs(119)).shows("0:01");
    let [factor, number] = sum_in(&quiz.text());
    quiz.type_text(&(factor * number).to_string()).pass(SignedDuration::from_secs(30));
    quiz.shows("Time is up").shows("2 / 3").shows("took 2:00");
    assert_eq!(attempts(&quiz), 2, "the question never reached is not held against the skill");
}

#[test]
fn a_miss_opens_its_slip_and_working_and_then_a_fresh_variant() {
    let mut quiz = sit(syllabus(&[STEP]), terms(1, 1));
    quiz.answer("3.5").press(Key::ENTER).shows(slip("plus-sign").title).shows("The answer: x₁ = 2.5");
    assert_eq!(quiz.app.cx.store.progress().slips(), [("plus-sign", 1)]);
    quiz.press(Key::ENTER).shows("3 + 0.25·2").shows("3 − 0.25·2 = 2.5");

    let mut quiz = sums(1);
    let missed = sum_in(&quiz.text());
    quiz.answer("1").press(Key::ENTER).press(Key::ENTER).press(Key::ENTER).shows("› Practice");
    let fresh = sum_in(&quiz.text());
    assert!(fresh[0] == missed[0] && fresh[1] != missed[1]);
    quiz.solve_sum().press(Key::ENTER).shows("0 / 1");
    assert!(quiz.app.cx.store.progress().due(START).is_empty());
}

#[test]
fn a_slip_is_named_in_full_beside_a_long_skill() {
    let page = format!("{STEP}skill = 'taking one step of gradient descent'\n");
    let mut quiz = sit(syllabus(&[&page]), terms(1, 1));
    let rows = quiz.answer("3.5").press(Key::ENTER).survives_any_size().rows();
    let at = rows.iter().position(|row| row.contains("Q1")).unwrap();
    assert!(format!("{} {}", rows[at], rows[at + 1].trim()).ends_with(slip("plus-sign").title), "{}", quiz.text());
}

#[test]
fn the_studied_lessons_are_ticked_and_the_terms_can_be_changed() {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), "one", &[INTRO, &times("doubling", 2)]);
    write(folder.path(), "prose", &[INTRO]);
    write(folder.path(), "two", &[INTRO, &times("tripling", 3)]);
    let mut quiz = home(folder.path(), context(1));
    quiz.press('z').shows("[●] Lesson one").shows("[●] Lesson two").hides("Lesson prose");
    quiz.press('a').press(Key::ENTER).shows("Tick a lesson first").press(Key::ESC);
    quiz.press('3').press(Key::ENTER).press(Key::ENTER).press(Key::ESC);
    quiz.press('z').shows("[ ] Lesson one").shows("[●] Lesson two").shows("10 questions").shows("No clock");
    quiz.press(Key::LEFT).press('c').press(Key::ENTER).shows("1 of 5").shows("5:00").shows("3 times");
}

#[test]
fn a_quiz_can_be_sat_in_ascii() {
    let mut cx = context(1);
    cx.theme.charset = Charset::Ascii;
    let setup = QuizSetup::new(syllabus(&[POINTS]), terms(1, 1), cx.store.progress());
    let mut quiz = Driver::new(cx, Flow::push(setup));
    quiz.shows("[x] Lesson one")
        .press(Key::ENTER)
        .answer("1 min")
        .press(Key::ENTER)
        .shows("0.5 / 1   ##########----------");
}

#[test]
fn bad_arguments_are_refused_by_name() {
    refuses("quiz --count 0", 2, "--count");
    refuses("quiz --minutes nan", 2, "above 0");
    refuses("quiz --seed -1", 2, "--seed");
    refuses("quiz update-rul", 1, "did you mean update-rule");
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), "prose", &[INTRO]);
    write(folder.path(), "bad", &[&STEP.replace("x^2 - 4x", "sinn(x)")]);
    refuses(&format!("quiz '{}'", folder.path().join("prose.toml").display()), 1, "no exercises");
    refuses(&format!("quiz '{}'", folder.path().join("bad.toml").display()), 1, "sinn");
}

#[cfg(unix)]
#[test]
fn a_real_clock_runs_out_and_a_broken_file_hides_no_other() {
    use crate::pty::{Pty, command};

    let (folder, data) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    write(folder.path(), "good", &[STEP]);
    write(folder.path(), "bad", &["[[page]]\ntxet = 'Oops.'\n"]);
    let start = |options: &[&str]| {
        let mut command =
            command(env!("CARGO_BIN_EXE_downhill"), ["quiz", folder.path().to_str().unwrap(), "--count", "1"]);
        command.args(options);
        command.env("DOWNHILL_HOME", data.path());
        Pty::spawn(command)
    };
    let saved = || downhill::study::Store::open(&data.path().join("progress.sqlite")).progress().attempts;
    let mut quiz = start(&[]);
    quiz.wait_for("Left out").wait_for("bad.toml").send("2.5\r\r").wait_for("1 / 1");
    assert_eq!(saved(), 1, "saved by the time that the result shows");
    assert!(quiz.send("\x03").finish().success());
    assert!(start(&["--minutes", "0.01"]).wait_for("Time is up").send("\x03").finish().success());
}
