//! The lesson screen and the learner's own problem, played as a student would.

use std::sync::Arc;

use crossterm::event::KeyCode;
use downhill::lesson::Lesson;
use downhill::study::{Place, Rating};
use downhill::tui::lesson::LessonScreen;
use downhill::tui::tutor::{MyProblem, OwnProblem};
use downhill::tui::{Flow, Key};
use jiff::SignedDuration;

use crate::driver::{Driver, context};
use crate::problems::pose;

pub const LESSON: &str = r#"
format = 1
id = "sample"
title = "A sample"

[[page]]
example = true
kind = "descent"
f = "x^2 - 4x"
start = 3
rate = 0.25
steps = 2

[[page]]
id = "two-steps"
kind = "descent"
f = "x^2 - 4x"
start = 4
rate = 0.25
steps = 2
hint = "Start with the slope."
after = "Well walked."
"#;

fn open(page: Option<&str>) -> Driver {
    Driver::new(
        context(1),
        Flow::push(LessonScreen::new(Arc::new(Lesson::parse("sample.toml", LESSON).unwrap()), page)),
    )
}

impl Driver {
    fn rating(&self) -> Rating {
        self.app.cx.store.progress().skills["descent/point"].rating
    }
}

#[test]
fn an_example_grows_a_step_at_a_time() {
    let mut screen = open(None);
    screen.hides("2x − 4").press(Key::SPACE).shows("2x − 4").hides("2·3 − 4");
    screen.press(Key::RIGHT).shows("2·3 − 4 = 2").press(Key::ENTER).shows("3 − 0.25·2 = 2.5");
    screen.press(Key::LEFT).hides("3 − 0.25·2").press(Key::END).shows("2.25").press(Key::ENTER).shows("2 of 2");
}

#[test]
fn an_exercise_is_read_as_it_is_typed_and_marked_cell_by_cell() {
    let mut screen = open(Some("two-steps"));
    screen.type_text("8/2").shows("read as 8/2 = 4").press(Key::ENTER).shows("4 ✓");
    screen.answer("5").shows("5 ✗").shows("4 + 0.25·4 = 5").shows("yours");
    screen.answer("3").answer("2").hides("Well walked").answer("2.5").shows("Correct").shows("Well walked");
    let progress = screen.app.cx.store.progress();
    assert_eq!((progress.attempts, progress.slips()), (5, vec![("plus-sign", 1)]));
    assert!(progress.is_solved(&Place::new("sample", "two-steps")));
    assert_eq!(screen.rating(), Rating::Again);
}

#[test]
fn an_unreadable_or_repeated_answer_costs_nothing() {
    let mut screen = open(Some("two-steps"));
    screen.press(Key::ENTER).answer("4,0").shows("write 4.0").press(Key::ctrl('u'));
    assert_eq!(screen.app.cx.store.progress().attempts, 0);
    screen.answer("123456.789").press(Key::ENTER).press(Key::ENTER);
    assert_eq!(screen.app.cx.store.progress().attempts, 1);
}

#[test]
fn typing_replaces_a_wrong_answer_and_editing_mends_it() {
    open(Some("two-steps")).answer("2*4 + 4").answer("4").shows("4 ✓");
    open(Some("two-steps")).answer("2*4 - 7").press(Key::BACKSPACE).answer("4").shows("4 ✓");
}

#[test]
fn the_learner_may_go_on_from_their_own_number_and_mend_it_later() {
    let mut screen = open(Some("two-steps"));
    screen.answer("4").answer("5").press(Key::DOWN).answer("6").shows("6 ↪");
    screen
        .press(Key::UP)
        .press(Key::UP)
        .shows("subtracts")
        .answer("3")
        .hides("↪")
        .answer("2")
        .answer("2.5")
        .shows("Correct");

    let mut screen = open(Some("two-steps"));
    screen
        .answer("4")
        .answer("5")
        .press(Key::DOWN)
        .answer("6")
        .answer("3.5")
        .shows("first went wrong at x₁")
        .shows("x₂ = 2.5");
    assert!(!screen.app.cx.store.progress().is_solved(&Place::new("sample", "two-steps")));
}

#[test]
fn a_later_answer_is_accepted_wherever_it_is_typed() {
    let own = |problem| Driver::new(context(1), Flow::push(OwnProblem::new(pose(problem).unwrap()).unwrap()));
    own("gradient 'x^2 y + y^3' --at 3,1").answer("(6, 12)").shows("that is the final answer");
    own("gradient 'x^2 y + y^3' --at 3,1").answer("(6, 13)").shows("is asked for as a");
    own("gradient 'x^2 y/7' --at 3,1").answer("(0.86, 1.29)").shows("too rough");
    own("hessian 'x^3 + x y^2'").answer("[6x 2y; 2y 2x]").shows("that is the final answer");
    own("critical 'x^3 - 3x'").answer("1 min, -1 max").shows("that is the final answer");
    let mut screen = own("hessian 'x^3 + x y^2' --at 1,2 --ask determinant");
    screen.answer("[6 4; 4 2]").shows("that is H(1, 2)").answer("-4").shows("Correct.");

    let mut screen = open(Some("two-steps"));
    screen.answer("2.5").shows("that is the final answer");
    assert!(screen.app.cx.store.progress().is_solved(&Place::new("sample", "two-steps")));
    open(Some("two-steps")).answer("2").shows("✗");
}

#[test]
fn hints_climb_from_the_authors_to_the_value() {
    let mut screen = open(Some("two-steps"));
    screen.press(Key::TAB).shows("Start with the slope.").hides("2x − 4");
    screen
        .press(Key::TAB)
        .shows("f′(x) = 2x − 4")
        .hides("2·4 − 4")
        .press(Key::TAB)
        .shows("2·4 − 4")
        .shows("show value");
    screen.answer("4").answer("3").answer("2").answer("2.5");
    assert_eq!(screen.rating(), Rating::Hard);

    let mut screen = open(Some("two-steps"));
    screen.press(Key::TAB).press(Key::TAB).press(Key::TAB).press(Key::TAB).shows("4 (shown)");
    assert_eq!(screen.rating(), Rating::Again);
}

#[test]
fn rereading_the_page_before_keeps_the_entry() {
    open(Some("two-steps"))
        .answer("4")
        .type_text("sqrt(9")
        .press(Key::PAGE_UP)
        .shows("1 of 2")
        .press(Key::PAGE_DOWN)
        .shows("4 ✓")
        .shows("sqrt(9");
}

#[test]
fn an_exercise_fades_and_a_miss_brings_the_steps_back() {
    let mut screen = open(Some("two-steps"));
    let mut rounds = Vec::new();
    while screen.text().contains("f′(xₜ)") {
        rounds.push(screen.text().contains("xₜ − α"));
        screen.answer("4").answer("3").answer("2").answer("2.5").press('n');
        assert!(rounds.len() < 10);
    }
    assert!(rounds.first() == Some(&true) && rounds.last() == Some(&false), "{rounds:?}");
    screen.shows("x₂ =").answer("3").shows("one step short").shows("f′(xₜ)");
}

#[test]
fn a_saved_file_reloads_on_the_same_page_and_trials_are_not_recorded() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("my lesson.toml");
    let save = |text: &str| {
        std::fs::write(folder.path().join("draft"), text).unwrap();
        std::fs::rename(folder.path().join("draft"), &path).unwrap();
    };
    save(LESSON);
    let lesson = Arc::new(Lesson::load(&path).unwrap());
    let mut screen =
        Driver::new(context(1), Flow::push(LessonScreen::new(lesson, Some("two-steps")).watching().for_author()));
    let moment = SignedDuration::from_secs(1);

    save(&LESSON.replace("start = 4", "start = 44").replacen("[[page]]", "[[page]]\ntext = 'New'\n[[page]]", 1));
    screen.pass(moment).shows("x₀ = 44").shows("3 of 3").shows("not recorded");
    save(&LESSON.replace("start = 4", "start = 'sinn 4'"));
    screen.pass(moment).shows("last good version").shows("did you mean sin?").shows("x₀ = 44");
    save(LESSON);
    screen.pass(moment).hides("last good version").answer("5");
    screen.press(Key::bare(KeyCode::F(2))).shows("Key: x₂ = 2.5").shows("plus-sign");
    assert_eq!(screen.app.cx.store.progress().attempts, 0);
}

#[test]
fn a_learner_who_opens_a_file_is_not_offered_the_key() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("lesson.toml");
    std::fs::write(&path, LESSON).unwrap();
    let lesson = Arc::new(Lesson::load(&path).unwrap());
    let mut screen = Driver::new(context(1), Flow::push(LessonScreen::new(lesson, Some("two-steps")).watching()));
    screen.press(Key::bare(KeyCode::F(2))).hides("Key:").hides("not recorded").shows("x₀ = 4");
}

#[test]
fn a_long_entry_keeps_its_mark_beside_it() {
    let problem = pose("descent x^2+3y^2 --start 2,1 --rate 0.1 --steps 2").unwrap();
    let mut screen = Driver::new(context(1), Flow::push(OwnProblem::new(problem).unwrap()));
    screen.answer("4, 6").answer("1.6, 0.4").answer("3.2, 2.4").answer("1.92, 0.64").shows("(1.92, 0.64) ✗");
    screen.answer("1.234567, -7.654321").shows("(1.234567, −7.654321) ✗");
}

#[test]
fn a_picture_never_gives_away_a_class() {
    let problem = pose("classify x^2-y^2 --at 0,0").unwrap();
    let mut screen = Driver::new(context(1), Flow::push(OwnProblem::new(problem).unwrap()));
    screen
        .answer("2x, -2y")
        .answer("0, 0")
        .answer("[2 0; 0 -2]")
        .answer("-4")
        .hides("┤")
        .press('3')
        .press(Key::ENTER)
        .shows("┤");
}

#[test]
fn homework_goes_in_by_the_form_and_its_rows_are_followed_through() {
    let mut screen = Driver::new(context(1), Flow::push(MyProblem::default()));
    screen.press(Key::ENTER).answer("x^2 - 4xx)").shows("closes nothing").press(Key::BACKSPACE).press(Key::BACKSPACE);
    screen.shows("read as f(x) = x² − 4x").press(Key::ENTER).answer("3").answer("1/4").answer("3").shows("Find x₃");
    screen.press(Key::ctrl('r')).answer("2.5").answer("2.75").answer("2.375");
    screen.shows("first went wrong at x₂").shows("2.375 ↪").shows("subtracts");
}

#[test]
fn marking_that_is_stopped_leaves_the_exercise_as_it_was() {
    use std::sync::Arc;

    use downhill::engine::{Progress, Watcher};
    use downhill::grade::{Question, Verdict};
    use downhill::study::{Cells, Exercise, Fade, Move};

    struct Impatient;
    impl Watcher for Impatient {
        fn report(&self, _: Progress) {}

        fn is_cancelled(&self) -> bool {
            true
        }
    }
    let problem = crate::problems::pose("descent x^2 --start 1 --rate 0.001 --steps 300").unwrap();
    let mut exercise = Exercise::new(Question::own(problem, 0).unwrap(), Cells::Faded(Fade::Answer), None);
    // 1.002³⁰⁰, which comes of adding each step.
    let check = Move::Check("1.821".into());
    assert!(check.make(&mut exercise, &(Arc::new(Impatient) as _)).is_err());
    assert!(exercise.latest().is_none() && exercise.is_bare());
    let mark = check.make(&mut exercise, &(Arc::new(()) as _)).unwrap().unwrap().mark;
    assert_eq!((mark.verdict, mark.slips[0].name), (Verdict::Wrong, "plus-sign"));
}
