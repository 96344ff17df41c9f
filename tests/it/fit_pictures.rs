//! The pictures of fits, and the lesson pages that ask for them.

use std::sync::Arc;

use downhill::engine::figure::{Figure, Mark, Scene};
use downhill::lesson::Lesson;
use downhill::plot::{Palette, Plot, PlotState};
use downhill::tui::lesson::LessonScreen;
use downhill::tui::{Flow, Key};
use ratatui::buffer::{Buffer, Cell};
use ratatui::layout::Rect;
use ratatui::widgets::StatefulWidget;

use crate::driver::{Driver, context};
use crate::problems::question;

const RENT: &str = "kind = 'fit', x = [20, 40, 60, 80], y = [7, 8, 11, 12], intercept = true";

fn plot(keys: &str) -> Result<Figure, String> {
    let source = format!("format = 1\nid = 'a'\ntitle = 'A'\n[[page]]\nplot = {{ {keys} }}\n");
    let drawn = Lesson::parse("a.toml", &source).and_then(|lesson| lesson.pages[0].variant(0));
    drawn.map(|drawn| drawn.figure.unwrap()).map_err(|report| format!("{report:?}"))
}

fn worked(line: &str) -> Figure {
    question(line).solution.figure(usize::MAX - 1).unwrap()
}

fn drawn(figure: &Figure, width: u16, height: u16) -> String {
    let mut buffer = Buffer::empty(Rect::new(0, 0, width, height));
    Plot::new(figure, Palette::default()).render(buffer.area, &mut buffer, &mut PlotState::default());
    buffer.content.iter().map(Cell::symbol).collect()
}

#[test]
fn a_worked_fit_draws_the_picture_that_its_data_allows() {
    let scene = |data: &str| worked(&format!("fit {data} --rate 0.01 --steps 1")).scene;
    assert!(matches!(scene("--x '[1 1; 1 2]' --y 3,5"), Scene::Scatter(points) if points == [[1.0, 3.0], [2.0, 5.0]]));
    assert!(
        matches!(scene("--loss logistic --x '[1 2; 2 0]' --y 1,0"), Scene::Classes(points) if points[1] == ([2.0, 0.0], false))
    );
    assert!(matches!(scene("--x '[1 2; 2 0]' --y 1,0"), Scene::Landscape));
    assert!(matches!(scene("--random 9x9"), Scene::Loss { .. }));
}

#[test]
fn an_exercises_picture_shows_no_weights_that_are_still_to_be_found() {
    let solution = question("fit --x 1,2 --y 3,5 --rate 0.01 --steps 1").solution;
    let points = |known| solution.figure(known).unwrap().paths[0].points.len();
    assert_eq!([0, 3, 4].map(points), [1, 1, 2]);
}

#[test]
fn an_exercise_lists_the_residuals_of_the_row_in_hand() {
    let page = "id = 'p'\nkind = 'fit'\nx = [1, 2]\ny = [3, 5]\nrate = 0.01\nsteps = 2";
    let lesson = Lesson::parse("a.toml", &format!("format = 1\nid = 'a'\ntitle = 'A'\n[[page]]\n{page}")).unwrap();
    let mut driver = Driver::new(context(1), Flow::push(LessonScreen::new(Arc::new(lesson), None)));
    let rows =
        [(&["0, 0", "-3, -5"][..], "(−3, −5) ✓"), (&["-26", "0.26", "0.26, 0.52", "-2.74, -4.48"], "(−2.74, −4.48) ✓")];
    for (entries, listed) in rows {
        for entry in entries {
            driver.type_text(entry).press(Key::ENTER);
        }
        driver.shows(&format!("residuals r = {listed}"));
    }
    driver.hides("(−3, −5)");
}

#[test]
fn scaled_and_unscaled_runs_draw_the_same_best_line() {
    for runs in ["{ scale = true }, {}", "{}, { scale = true }"] {
        let figure = plot(&format!("{RENT}, method = 'newton', steps = 1, runs = [{runs}]")).unwrap();
        for path in &figure.paths {
            let at_100: f64 = figure.f.tape().evaluator().first(&[&[100.0], &path.points[1][..]].concat());
            assert!((at_100 - 14.0).abs() < 1e-9, "{}: {at_100}", path.label);
        }
        assert!(drawn(&figure, 60, 16).contains("unscaled"));
    }
}

#[test]
fn passes_keep_one_loss_for_each_reading_of_the_data() {
    let runs = "rate = 0.00001, runs = [{ steps = 3 }, { batch = 1, steps = 12 }]";
    let [passes, steps] = ["passes", "loss"].map(|show| plot(&format!("{RENT}, show = '{show}', {runs}")).unwrap());
    assert_eq!(passes.paths[0].values, steps.paths[0].values);
    assert_eq!(*passes.paths[1].values, [0, 4, 8, 12].map(|step| steps.paths[1].values[step]));
    assert_eq!([&passes.paths[0].label, &passes.paths[1].label], ["all rows", "batch 1"]);
    assert!(matches!(passes.scene, Scene::Loss { unit: "pass", least: Some(least) } if (least - 0.8).abs() < 1e-12));
}

#[test]
fn the_map_of_weights_stars_the_best() {
    let figure = plot(&format!("{RENT}, show = 'weights'")).unwrap();
    assert!(matches!(&figure.marks[..], [Mark::Critical { at, lowest: true, .. }] if *at == [5.0, 0.09]));
}

#[test]
fn a_plot_that_cannot_be_drawn_says_why() {
    let refuses = |keys: &str, cause: &str| assert!(plot(keys).unwrap_err().contains(cause), "{:?}", plot(keys));
    refuses("kind = 'fit', random = '9x3', rate = 0.1, show = 'weights'", "one weight or two");
    refuses("kind = 'fit', x = '[1 2; 2 0]', y = [1, 0], show = 'data'", "one feature");
    refuses("kind = 'fit', random = '12000x5000', rate = 0.1", "too large to draw");
    refuses(&format!("{RENT}, rate = 0.1, beta = 0.5"), "no run here uses `beta`");
    refuses(&format!("{RENT}, rate = 0.1, runs = [{{}}, {{ intercept = false }}]"), "differ in their weights");
}

#[test]
fn data_is_drawn_at_any_size_whatever_the_weights() {
    for data in ["--x 1,2,4 --y 3,5,4", "--loss logistic --x '[1 2; 2 0; 3 3]' --y 1,0,1"] {
        let mut figure = worked(&format!("fit {data} --rate 10^100 --steps 3"));
        for weight in [1.0, f64::NAN, f64::INFINITY, 1e308] {
            figure.marks.extend((0..4).map(|length| Mark::Miss { at: vec![weight; length] }));
        }
        for (width, height) in [(0, 0), (1, 1), (12, 6), (34, 11), (200, 60)] {
            drawn(&figure, width, height);
        }
    }
    let mut figure = worked("fit --x 1,2,4 --y 3,5,4 --rate 0.01 --steps 1");
    figure.marks.push(Mark::Miss { at: vec![1.2] });
    let text = drawn(&figure, 60, 16);
    assert_eq!((text.matches('●').count(), text.contains("yours")), (3, true));
}
