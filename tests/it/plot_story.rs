//! That a plot tells its story: what is in the frame, what can be told apart, and what is kept back.

use downhill::engine::figure::{Figure, Mark, Scene};
use downhill::plot::{Ink, Palette, Plot, PlotState, frame};
use ratatui::buffer::{Buffer, Cell};
use ratatui::layout::Rect;
use ratatui::style::Modifier;
use ratatui::widgets::StatefulWidget;

use crate::plot::{drawn, drawn_in, figure, rows, with_path};
use crate::problems::question;

fn geometric(start: &[f64], factor: f64, steps: i32) -> Vec<Vec<f64>> {
    (0..=steps).map(|t| start.iter().map(|x| x * factor.powi(t)).collect()).collect()
}

fn unanswered(line: &str) -> Figure {
    question(line).solution.figure(0).unwrap()
}

fn answered(line: &str) -> Figure {
    question(line).solution.figure(usize::MAX - 1).unwrap()
}

/// The point and the number of dots of each braille cell in this ink.
fn dots_in(figure: &Figure, ink: Ink) -> Vec<([f64; 2], u32)> {
    let (buffer, view) = drawn(figure);
    let cells = view.area.positions().filter(|cell| buffer[*cell].fg == Palette::default().colour(ink));
    let dots = |symbol: &str| u32::from(symbol.chars().next()?).checked_sub(0x2800).filter(|dots| *dots < 256);
    cells.filter_map(|cell| Some((view.point_at(cell)?, dots(buffer[cell].symbol())?.count_ones()))).collect()
}

#[test]
fn a_run_inside_a_box_is_inside_the_heights_unless_they_are_to_hold_steady() {
    let boxed = |factor| Figure {
        frame: Some(vec![-8.5..=8.5]),
        ..with_path(figure("x^2", "x"), geometric(&[1.0], factor, 3))
    };
    let (buffer, view) = drawn(&boxed(-2.0));
    assert!(view.y.contains(64.0) && rows(&buffer).matches('●').count() == 4, "{}", rows(&buffer));

    let steady = |factor| {
        let (mut buffer, mut state) = (buffer.clone(), PlotState::default());
        Plot::new(&boxed(factor), Palette::default()).steady().render(buffer.area, &mut buffer, &mut state);
        state.viewport().unwrap()
    };
    assert_eq!(steady(-2.0), steady(0.5));
}

#[test]
fn a_short_diverging_run_is_shown_whole_alone_or_in_company() {
    assert!(frame(&with_path(figure("x^2", "x"), geometric(&[1.0], -2.0, 3)))[0].contains(-8.0));
    let calm = with_path(figure("x^2", "x"), geometric(&[-1.5], 0.8, 8));
    assert!(frame(&with_path(calm, geometric(&[-1.5], -1.4, 3)))[0].contains(4.116));
}

#[test]
fn a_taylor_picture_is_a_close_up_of_its_point() {
    for (f, at) in
        [("sqrt(x)", 25.0), ("cos(x)", 0.0), ("e^(-3x)", 0.0), ("1/(1-x)", 0.0), ("ln(x)", 0.1), ("sin(x)", 100.0)]
    {
        let figure = unanswered(&format!("taylor {f} --at {at} --order 2"));
        let (view, mut value) = (drawn(&figure).1, figure.f.tape().evaluator::<f64>());
        assert!((view.x.share(at) - 0.5).abs() < 1e-9 && view.x.length() < 51.0, "{f}: {view:?}");
        assert!((1..20).all(|i| view.y.contains(value.first(&[view.x.at(f64::from(i) / 20.0)]))), "{f}: {view:?}");
        assert!((0.12..0.97).contains(&view.y.share(value.first(&[at]))), "{f}: {view:?}");
    }
    let view = drawn(&unanswered("taylor sqrt(x) --at 16 --order 1 --near 16.2")).1;
    assert!(view.y.contains(2.0) && view.y.contains(5.0), "{view:?}");
}

#[test]
fn an_unanswered_run_does_not_shape_its_picture() {
    for (f, start) in [("x^2-4x", "3"), ("x^2+3y^2", "2,1")] {
        let picture = |rate| drawn(&unanswered(&format!("descent {f} --start {start} --rate {rate} --steps 3"))).0;
        assert_eq!(picture(0.1), picture(1.3), "{f}");
    }
    assert!(frame(&answered("descent x^2 --start 1 --rate 1.5 --steps 2"))[0].contains(4.0));
}

#[test]
fn a_worked_example_keeps_one_frame_throughout() {
    let solution = question("descent x^2 --start 1 --rate 1.5 --steps 2").solution.clone();
    let frames: Vec<_> =
        (0..=solution.steps().len()).map(|known| frame(&solution.illustration(known).unwrap())).collect();
    assert!(frames.iter().all(|each| *each == frames[0]), "{frames:?}");
}

#[test]
fn a_minimum_that_is_asked_for_cannot_be_read_off_the_axes() {
    let has_numbers = |figure: &Figure| rows(&drawn(figure).0).contains(|c: char| c.is_ascii_digit());
    for line in [
        "newton x^2-4x --start 7 --steps 1",
        "newton x^2+x*y+y^2-3x --start 1,2 --steps 1",
        "descent x^2-4x --start 7 --rate 0.1 --steps 1 --ask distance",
    ] {
        assert!(!has_numbers(&unanswered(line)) && has_numbers(&answered(line)), "{line}");
    }
    assert!((frame(&unanswered("newton x^2-4x --start 7 --steps 1"))[0].share(2.0) - 0.5).abs() > 0.1);
}

#[test]
fn the_level_line_through_a_marked_point_is_drawn_all_round() {
    let marked = Figure { marks: vec![Mark::Slope { at: vec![1.0, 1.0] }], ..figure("x^2 + y^2", "x y") };
    let line = dots_in(&Figure { frame: Some(vec![-2.0..=2.0; 2]), ..marked }, Ink::Curve);
    assert!(line.iter().all(|([x, y], _)| (x.hypot(*y) - 2_f64.sqrt()).abs() < 0.15));
    for (across, up) in [(1.0, -1.0), (-1.0, 1.0), (-1.0, -1.0)] {
        assert!(line.iter().any(|([x, y], _)| (x - across).hypot(y - up) < 0.2));
    }
}

#[test]
fn arrows_have_room_and_each_keeps_its_name() {
    let figure = answered("direction x^2+y^2 --at 2,-1 --directions '[1 0; 0 1; -1 0; 2 -1]'");
    for (width, height) in [(34, 13), (44, 16), (70, 24)] {
        let (buffer, view) = drawn_in(&figure, width, height);
        let text = rows(&buffer);
        assert!(["d₁", "d₂", "d₃", "d₄", "∇f"].iter().all(|name| text.contains(name)), "{text}");
        assert!([view.x.share(2.0), view.y.share(-1.0)].iter().all(|share| (0.25..0.75).contains(share)), "{text}");
    }
}

#[test]
fn each_of_several_runs_shows_its_points_and_flags_its_last() {
    let slow = with_path(figure("x^2 + y^2", "x y"), geometric(&[-4.0, 1.0], 0.9, 7));
    let (buffer, _) = drawn(&with_path(slow, geometric(&[-4.0, 1.0], -0.5, 3)));
    let flagged = buffer.content.iter().filter(|cell| cell.modifier.contains(Modifier::REVERSED));
    let text = rows(&buffer);
    assert_eq!(flagged.map(Cell::symbol).collect::<String>(), "step 7step 3", "{text}");
    assert!(text.matches('●').count() >= 6, "{text}");
}

#[test]
fn a_race_against_step_says_when_each_run_finished() {
    let slow = with_path(figure("x^2", "x"), geometric(&[1.0], 0.9, 73));
    let race =
        Figure { scene: Scene::Loss { unit: "step", least: None }, ..with_path(slow, geometric(&[1.0], 0.7, 27)) };
    let mut buffer = Buffer::empty(Rect::new(0, 0, 40, 14));
    Plot::new(&race, Palette::default()).render(buffer.area, &mut buffer, &mut PlotState::default());
    assert!(["73", "27"].iter().all(|steps| rows(&buffer).contains(steps)), "{}", rows(&buffer));
}

#[test]
fn a_tangent_goes_on_until_it_is_clear_of_the_curve() {
    let marked = Figure { marks: vec![Mark::Slope { at: vec![25.0] }], ..figure("sqrt(x)", "x") };
    let tangent = dots_in(&Figure { frame: Some(vec![0.0..=60.0]), ..marked }, Ink::Slope);
    assert!(tangent.iter().any(|([x, y], _)| y - x.sqrt() > 0.7));
}

#[test]
fn a_jump_along_the_curve_does_not_thicken_it() {
    let bare = Figure { frame: Some(vec![-1.0..=4.5]), ..figure("x^2", "x") };
    let run = with_path(bare, [vec![4.0], vec![2.5]]);
    let still = Figure { paths: Vec::new(), keep_in_view: run.paths[0].points.to_vec(), ..run.clone() };
    let count = |figure, ink| dots_in(figure, ink).iter().map(|(_, dots)| dots).sum::<u32>();
    assert!(count(&run, Ink::Series(0)) > 20);
    assert!(count(&run, Ink::Series(0)) + count(&run, Ink::Curve) <= count(&still, Ink::Curve));
}

#[test]
fn small_and_long_maps_keep_equal_units() {
    let figure = with_path(figure("x^2 + x y + y^2", "x y"), geometric(&[1.0, 2.0], 0.5, 2));
    for (width, height) in [(30, 8), (34, 11), (78, 8), (150, 9), (30, 20)] {
        let (buffer, view) = drawn_in(&figure, width, height);
        let aspect = (view.y.length() / f64::from(view.area.height)) / (view.x.length() / f64::from(view.area.width));
        assert!((aspect - 2.0).abs() < 0.15 && rows(&buffer).contains("start"), "{aspect}\n{}", rows(&buffer));
    }
}
