//! Plots of awkward functions, at every size.

use downhill::engine::Class;
use downhill::engine::figure::{Figure, Mark, Path};
use downhill::maths::notation::{Scope, Snippet};
use downhill::maths::{Function, Name};
use downhill::plot::{Depth, Loss, Palette, Plot, PlotState, Series, Viewport, frame};
use downhill::view::Charset;
use ratatui::buffer::{Buffer, Cell};
use ratatui::layout::Rect;
use ratatui::widgets::{StatefulWidget, Widget};

pub fn figure(formula: &str, variables: &str) -> Figure {
    let expr = Snippet::new(formula).formula(&Scope::default().opened()).unwrap();
    Figure::of(&Function::new(expr, variables.split(' ').map(Name::new).collect()).unwrap())
}

pub fn with_path(mut figure: Figure, points: impl IntoIterator<Item = Vec<f64>>) -> Figure {
    let (points, mut f): (Vec<_>, _) = (points.into_iter().collect(), figure.f.tape().evaluator());
    let values = points.iter().map(|point| f.first(point)).collect();
    figure.paths.push(Path {
        label: format!("run {}", figure.paths.len() + 1),
        points: Vec::into(points),
        values: Vec::into(values),
    });
    figure
}

pub fn rows(buffer: &Buffer) -> String {
    let row = |cells: &[Cell]| cells.iter().map(Cell::symbol).collect::<String>() + "\n";
    buffer.content.chunks(buffer.area.width.into()).map(row).collect()
}

pub fn drawn(figure: &Figure) -> (Buffer, Viewport) {
    drawn_in(figure, 70, 24)
}

pub fn drawn_in(figure: &Figure, width: u16, height: u16) -> (Buffer, Viewport) {
    let (mut buffer, mut state) = (Buffer::empty(Rect::new(0, 0, width, height)), PlotState::default());
    Plot::new(figure, Palette::default()).render(buffer.area, &mut buffer, &mut state);
    (buffer, state.viewport().unwrap())
}

/// The point of each cell inside the axes that has something in it.
fn inked(figure: &Figure) -> Vec<[f64; 2]> {
    let (buffer, view) = drawn(figure);
    view.area.positions().filter(|cell| buffer[*cell].symbol() != " ").filter_map(|cell| view.point_at(cell)).collect()
}

fn framed(formula: &str, variables: &str) -> Figure {
    let figure = figure(formula, variables);
    Figure { frame: Some(vec![-2.0..=2.1; figure.f.dimension()]), ..figure }
}

fn awkward_figures() -> Vec<Figure> {
    let curves = ["1/x", "tan(x)", "ln(x)", "sqrt(-1-x^2)", "5", "exp(exp(9x))", "10^300 x", "sign(x)"];
    let maps = ["1/(x y)", "ln(x+y)", "sqrt(-1-x^2)", "0", "exp(exp(9x))+y"];
    let all = curves.map(|f| figure(f, "x")).into_iter().chain(maps.map(|f| figure(f, "x y")));
    let dress = |figure: Figure| {
        let n = figure.f.dimension();
        let wild = [1.0, 0.0, -1e-320, 1e308, f64::NEG_INFINITY, f64::NAN].map(|x| vec![x; n]);
        let mut figure = with_path(with_path(figure, wild.clone()), []);
        for at in wild.into_iter().chain([Vec::new()]) {
            figure.marks.extend([
                Mark::Slope { at: at.clone() },
                Mark::Miss { at: at.clone() },
                Mark::Arrow { from: vec![1.0; n], along: at.clone(), label: "d₁ 字\u{1b}".into() },
                Mark::Critical { at, class: Some(Class::Saddle), label: "A".into(), lowest: false },
            ]);
        }
        figure
    };
    all.chain([figure("x y z", "x y z")]).map(dress).collect()
}

#[test]
fn awkward_figures_stay_inside_their_area_at_every_size() {
    let ascii = Palette { charset: Charset::Ascii, depth: Depth::None, ..Palette::default() };
    let sizes: Vec<_> = (0..14).flat_map(|width| (0..8).map(move |height| (width, height))).collect();
    for figure in awkward_figures() {
        let figure =
            [Figure { frame: Some(vec![0.0..=f64::INFINITY; figure.f.dimension()]), ..figure.clone() }, figure];
        let close_up = Figure { centre: Some(vec![0.0; figure[1].f.dimension()]), ..figure[1].clone() };
        let small = sizes.iter().map(|size| (&figure[0], *size));
        for (figure, (width, height)) in
            small.chain([(&figure[1], (12, 7)), (&figure[1], (34, 11)), (&close_up, (34, 11))])
        {
            for palette in [Palette::default(), ascii] {
                let mut buffer = Buffer::empty(Rect::new(0, 0, width + 2, height + 2));
                let area = Rect::new(1, 1, width, height);
                Plot::new(figure, palette).render(area, &mut buffer, &mut PlotState::default());
                let mut outside = buffer.area.positions().filter(|cell| !area.contains(*cell));
                assert!(outside.all(|cell| buffer[cell] == Cell::EMPTY), "{} in {area}", figure.f.expr());
                assert!(!rows(&buffer).contains('\u{1b}'));
                assert!(palette != ascii || rows(&buffer).is_ascii(), "{}", rows(&buffer));
            }
        }
    }
}

#[test]
fn a_curve_is_not_joined_across_a_pole_or_a_jump() {
    for formula in ["1/x", "sign(x)"] {
        let points = inked(&framed(formula, "x"));
        assert!(points.len() > 40);
        assert!(!points.iter().any(|[x, y]| x.abs() < 0.5 && y.abs() < 0.7), "{formula}");
    }
}

#[test]
fn nothing_is_drawn_where_f_is_undefined_or_flat() {
    for (formula, variables) in [("ln(x)", "x"), ("sqrt(x) + y^2", "x y")] {
        let points = inked(&framed(formula, variables));
        assert!(points.len() > 20 && points.iter().all(|[x, _]| *x > -0.1), "{formula}");
    }
    for (formula, variables) in
        [("sqrt(-1-x^2)", "x"), ("sqrt(-1-x^2)", "x y"), ("3", "x y"), ("sin(x)^2+cos(x)^2", "x y")]
    {
        assert_eq!(inked(&framed(formula, variables)).len(), 0, "{formula}");
    }
    let flat = inked(&framed("3", "x"));
    assert!(flat.len() > 40 && flat.iter().all(|[_, y]| (y - 3.0).abs() < 0.2));
}

#[test]
fn a_diverging_run_leaves_a_frame_that_still_shows_the_valley() {
    let figure = with_path(figure("x^2", "x"), (0..200).map(|t| vec![(-2.0_f64).powi(t)]));
    let (buffer, view) = drawn(&figure);
    assert!(view.x.contains(-2.0) && view.x.contains(4.0) && view.x.length() < 10.0);
    let text = rows(&buffer);
    assert!(["x₀", "x₁", "x₂", "x₃", "↖"].iter().all(|part| text.contains(part)), "{text}");
}

#[test]
fn the_frame_holds_the_minimum_and_keeps_still_as_steps_are_revealed() {
    let points = vec![vec![9.0, 4.0], vec![8.5, 3.0], vec![8.1, 2.5]];
    let revealed = |count: usize| {
        let figure = with_path(figure("(x-5)^2 + 3y^2", "x y"), points[..count].to_vec());
        frame(&Figure { keep_in_view: points.clone(), ..figure })
    };
    assert!(revealed(1)[0].contains(5.0) && revealed(1)[1].contains(0.0));
    assert_eq!(revealed(1), revealed(3));
}

#[test]
fn a_map_has_equal_units_and_runs_differ_without_colour() {
    let one = with_path(figure("x^2 + y^2", "x y"), [vec![1.0, 1.0], vec![0.5, 0.5]]);
    let (buffer, view) = drawn(&with_path(one, [vec![1.0, 1.0], vec![-0.5, 0.2]]));
    let aspect = (view.y.length() / f64::from(view.area.height)) / (view.x.length() / f64::from(view.area.width));
    assert!((aspect - 2.0).abs() < 0.05, "{aspect}");
    let text = rows(&buffer);
    assert!(text.contains("● run 1  ■ run 2") && text.matches('■').count() == 2, "{text}");
}

#[test]
fn the_kept_backdrop_is_dropped_when_the_function_changes() {
    let (mut buffer, mut state) = (Buffer::empty(Rect::new(0, 0, 70, 24)), PlotState::default());
    for formula in ["x^2 + y^2", "x y"] {
        let figure = framed(formula, "x y");
        Plot::new(&figure, Palette::default()).render(buffer.area, &mut buffer, &mut state);
        assert_eq!(buffer, drawn(&figure).0);
    }
}

#[test]
fn loss_is_on_a_log_axis_unless_it_is_negative_with_no_known_minimum() {
    let text = |values: &[f64], least| {
        let mut buffer = Buffer::empty(Rect::new(0, 0, 40, 14));
        Loss::new(&[Series { label: "", values }], Palette::default()).above(least).render(buffer.area, &mut buffer);
        rows(&buffer)
    };
    let falling: Vec<_> = (0..10).map(|t| 0.1_f64.powi(t)).collect();
    let negative: Vec<_> = falling.iter().map(|value| value - 4.0).collect();
    assert!(text(&falling, None).contains("10⁻⁴"));
    assert!(text(&negative, None).contains("−4.0"));
    assert!(["f − min f", "10⁻"].iter().all(|part| text(&negative, Some(-4.0)).contains(part)));
    assert_eq!(text(&[1.0, 0.0], None).matches('●').count(), 2);
    for values in [&[][..], &[f64::NAN], &[f64::INFINITY, f64::NAN]] {
        assert!(!text(values, None).contains('●'));
    }
}
