//! Finding critical points.

use std::f64::consts::{E, PI, SQRT_2};

use downhill::engine::Class::{self, Inconclusive, Maximum, Minimum, Saddle};
use downhill::engine::landscape::{Landscape, LandscapeError, landscape};
use downhill::maths::notation::{Scope, Snippet};
use downhill::maths::{Expr, Function, Name, Number};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

fn function(text: &str) -> Function {
    let expr = Snippet::new(text).formula(&Scope::default().opened()).unwrap();
    let mut variables = expr.variables();
    variables.insert(Name::new("x"));
    Function::new(expr, variables.into_iter().collect()).unwrap()
}

fn everywhere(text: &str) -> Landscape {
    landscape(&function(text), None).unwrap()
}

fn within(text: &str, sides: &[[&str; 2]]) -> Landscape {
    let number = |end| Snippet::new(end).number(&Scope::default()).unwrap();
    landscape(&function(text), Some(&sides.iter().map(|side| side.map(number)).collect::<Vec<_>>())).unwrap()
}

fn text(point: &[Number]) -> String {
    point.iter().map(|x| Expr::closed(*x).to_string()).collect::<Vec<_>>().join(", ")
}

type Expected<'a> = &'a [(&'a [f64], Class)];

#[track_caller]
fn assert_points(found: &Landscape, expected: Expected, tolerance: f64) {
    assert_eq!(found.points.len(), expected.len(), "{found:#?}");
    for (point, (at, class)) in found.points.iter().zip(expected) {
        let is_close = point.at.iter().zip(*at).all(|(a, b)| (a.value() - b).abs() <= tolerance * b.abs().max(1.0));
        assert!(is_close && point.class == *class, "{point:?} should be {class} at {at:?}");
    }
}

/// These are all there are, anywhere, and that is proved.
#[track_caller]
fn has_just(f: &str, expected: Expected) {
    let found = everywhere(f);
    assert_points(&found, expected, 1e-13);
    assert!(found.complete && found.searched.is_none() && !found.curve, "{f}: {found:#?}");
}

#[test]
fn quadratics_are_solved_in_many_variables() {
    has_just("x^2 + y^2 - 2x - 4y", &[(&[1.0, 2.0], Minimum)]);
    has_just("x y - pi x", &[(&[0.0, PI], Saddle)]);
    has_just("a^2 + b^2 + a b + c^2 + d^2 + x^2 - 3a", &[(&[2.0, -1.0, 0.0, 0.0, 0.0], Minimum)]);
    has_just("5x - 7y", &[]);
    has_just("(x + y)^2 + x", &[]);
    assert_eq!(everywhere("x^2 + y^2 - 2x - 4y").points[0].value, Number::integer(-5));
}

#[test]
fn other_formulas_are_limited_to_four_variables() {
    assert_eq!(landscape(&function("a + b + c + d + x^3"), None).unwrap_err(), LandscapeError::TooManyVariables(5));
}

#[test]
fn far_points_and_close_pairs_are_found() {
    has_just("x^3 + y^2 + z^2 + 12x y + 2z", &[(&[0.0, 0.0, -1.0], Saddle), (&[24.0, -144.0, -1.0], Minimum)]);
    has_just("x^3 - 0.000003x", &[(&[-0.001], Maximum), (&[0.001], Minimum)]);
    let twins = everywhere("(x^2 - 2)^3/3 - 0.000000000000000001x^2");
    let classes: Vec<_> = twins.points.iter().map(|point| point.class).collect();
    assert_eq!(classes, [Minimum, Maximum, Minimum, Maximum, Minimum]);
}

#[test]
fn coordinates_are_exact_or_correctly_rounded() {
    assert_eq!(everywhere("15x^3 - 3x y + 15y^3").points[1].at, [Number::fraction(1, 15); 2]);
    assert_eq!(everywhere("x^3 - 6x").points[1].at[0].value(), SQRT_2);
    assert_eq!(text(&everywhere("x^5 - 5x^3").points[2].at), "√3");
}

#[test]
fn benchmark_functions_have_their_known_counts() {
    let goldstein_price = "(1 + (x + y + 1)^2 (19 - 14x + 3x^2 - 14y + 6x y + 3y^2)) \
        (30 + (2x - 3y)^2 (18 - 32x + 12x^2 + 48y - 36x y + 27y^2))";
    let roots: String = (1..=20).flat_map(|k| ["(x - ".to_owned(), k.to_string(), ")".to_owned()]).collect();
    for (f, counts) in [
        ("(x^2 + y - 11)^2 + (x + y^2 - 7)^2", [4, 4, 1]),
        ("4x^2 - 2.1x^4 + x^6/3 + x y - 4y^2 + 4y^4", [6, 7, 2]),
        ("2x^2 - 1.05x^4 + x^6/6 + x y + y^2", [3, 2, 0]),
        ("(1.5 - x + x y)^2 + (2.25 - x + x y^2)^2 + (2.625 - x + x y^3)^2", [1, 2, 0]),
        ("x^4 - 16x^2 + 5x + y^4 - 16y^2 + 5y + z^4 - 16z^2 + 5z + w^4 - 16w^2 + 5w", [16, 64, 1]),
        (goldstein_price, [4, 4, 1]),
        (&roots, [10, 0, 9]),
    ] {
        let found = everywhere(f);
        let count = |class| found.points.iter().filter(|point| point.class == class).count();
        assert_eq!([Minimum, Saddle, Maximum].map(count), counts, "{f}");
        assert!(found.complete && found.searched.is_none(), "{f}");
    }
}

#[test]
fn degenerate_points_are_inconclusive() {
    has_just("x^3 - 3x y^2", &[(&[0.0, 0.0], Inconclusive)]);
    has_just("(x - 2)^4 + (x - 2y)^2", &[(&[2.0, 1.0], Inconclusive)]);
    has_just("x^2 - y^2 + z^4", &[(&[0.0, 0.0, 0.0], Saddle)]);
    has_just("(x - pi)^4", &[(&[PI], Inconclusive)]);
    has_just(
        "(x^2 - 2)^3 + (y - x)^2",
        &[(&[-SQRT_2; 2], Inconclusive), (&[0.0; 2], Minimum), (&[SQRT_2; 2], Inconclusive)],
    );
    assert_points(&within("x + sin(x)", &[["0", "2pi"]]), &[(&[PI], Inconclusive)], 1e-15);
}

#[test]
fn a_degenerate_point_beyond_algebra_is_found_without_a_claim_of_completeness() {
    for (f, at) in [("exp(x) - x - x^2/2", 0.0), ("x + sin(x + 1)", PI - 1.0)] {
        let found = everywhere(f);
        assert_points(&found, &[(&[at], Inconclusive)], 1e-7);
        assert!(!found.complete && !found.curve, "{f}");
    }
}

#[test]
fn complex_curves_are_no_curves() {
    has_just("(x^2 + y^2)^2", &[(&[0.0; 2], Inconclusive)]);
    has_just("(x^2 + y^2 + z^2)^2", &[(&[0.0; 3], Inconclusive)]);
    has_just("(x^2 + y^2 + 1)^2", &[(&[0.0; 2], Minimum)]);
}

#[test]
fn curves_are_told_from_the_points_beside_them() {
    let cases: [(&str, Expected); 11] = [
        ("5", &[]),
        ("x^3 + 0y", &[]),
        ("(x + y)^2", &[]),
        ("(y^2 - x^3)^2", &[]),
        ("x y z", &[]),
        ("sin(x)^2 + cos(x)^2", &[]),
        ("abs(x) + abs(x - 1)", &[]),
        ("(x^2 + y^2 - 0.000001)^2", &[(&[0.0, 0.0], Maximum)]),
        ("x^3 y^2 (6 - x - y)", &[(&[3.0, 2.0], Maximum)]),
        ("(x^2 + y^2) exp(-x^2 - y^2)", &[(&[0.0, 0.0], Minimum)]),
        ("(y - x + 1)^2 (3x + 3)^2 (y - 2x + 3)^2", &[(&[0.0, -2.0], Maximum)]),
    ];
    for (f, expected) in cases {
        let found = everywhere(f);
        assert_points(&found, expected, 1e-13);
        assert!(found.curve && !found.on_curve.is_empty(), "{f}");
        for at in &found.on_curve {
            assert!(function(f).gradient_at(at).iter().all(|slope| slope.value().abs() < 1e-12), "{f} at {at:?}");
        }
    }
    assert_eq!(text(&everywhere("(x^2 + y^2 - 1)^2").on_curve[0]), "0, 1");
}

#[test]
fn a_curve_counts_only_inside_the_box() {
    let outside = within("(x^2 + y^2 - 1)^2", &[["2", "3"]; 2]);
    assert!(outside.complete && !outside.curve);
    assert!(within("(x - y)^2", &[["2", "3"]; 2]).curve);
}

#[test]
fn poles_holes_and_edges_are_not_critical() {
    has_just("(x^2 - 1)/(x^2 + 2x - 3)", &[]);
    has_just("x^3/x", &[]);
    has_just("exp(-1/x^2)", &[]);
    has_just("ln(-1 - x^2)", &[]);
    has_just("x^(3/2)", &[]);
    has_just("2x + 4y + 1/(x y)", &[(&[1.0, 0.5], Minimum)]);
    has_just("sqrt(16 - (x - 3)^2 - y^2)", &[(&[3.0, 0.0], Maximum)]);
    assert_points(&within("sin(x)/x", &[["-1", "5"]]), &[(&[4.493_409_457_909_064], Minimum)], 1e-13);
}

#[test]
fn logarithms_exponentials_and_irrational_coefficients() {
    has_just("x ln(x)", &[(&[1.0 / E], Minimum)]);
    has_just("x^x", &[(&[1.0 / E], Minimum)]);
    has_just("x^2 + y^2 - 2ln(x) - 18ln(y)", &[(&[1.0, 3.0], Minimum)]);
    has_just("(x + y) exp(-x^2 - y^2)", &[(&[-0.5; 2], Minimum), (&[0.5; 2], Maximum)]);
    has_just("3x exp(y) - x^3 - exp(3y)", &[(&[1.0, 0.0], Maximum)]);
    has_just("y exp(x) - exp(y)", &[(&[0.0; 2], Saddle)]);
    has_just("2pi x^2 + 2000/x", &[(&[(500.0 / PI).cbrt()], Minimum)]);
    has_just("x^2 + sin(x)", &[(&[-0.450_183_611_294_873_6], Minimum)]);
}

#[test]
fn underflow_makes_no_points_and_hides_no_class() {
    has_just("tanh(x) + y^2", &[]);
    let valley = everywhere("(x + y + z + 1)^200 + x^2");
    assert!(valley.curve && valley.points.is_empty());
    has_just("exp(x) cos(y)", &[]);
    has_just("exp(x^2 - 60x)", &[(&[30.0], Minimum)]);
    has_just("exp(2000x - x^2)", &[(&[1000.0], Maximum)]);
}

#[test]
fn corners_are_reported_apart() {
    for (f, points, corners) in
        [("abs(x^2 - 1)", 1, "−1; 1"), ("x^(2/3) (x - 5)", 1, "0"), ("sqrt(x^2 + y^2)", 0, "0, 0"), ("x abs(x)", 1, "")]
    {
        let found = everywhere(f);
        assert_eq!(found.corners.iter().map(|corner| text(&corner.at)).collect::<Vec<_>>().join("; "), corners, "{f}");
        assert_eq!((found.points.len(), found.complete), (points, true), "{f}");
    }
    has_just("x^(4/3)", &[(&[0.0], Inconclusive)]);
    assert!(!everywhere("x sqrt(x^2 + y^2)").complete);
}

#[test]
fn a_periodic_formula_gets_a_box_with_its_edges() {
    let expected: Expected = &[(&[-PI], Minimum), (&[0.0], Maximum), (&[PI], Minimum)];
    for found in [everywhere("cos(x)"), within("cos(x)", &[["-3.141592653589793", "3.141592653589793"]])] {
        assert_points(&found, expected, 1e-15);
        assert!(found.complete);
        assert_eq!(text(&found.searched.unwrap()[0]), "−π, π");
    }
    let found = within("sin(x) + sin(y) + sin(x + y)", &[["0", "pi"]; 2]);
    assert_points(&found, &[(&[PI / 3.0; 2], Maximum), (&[PI; 2], Inconclusive)], 1e-15);
    assert!(found.complete);
}

#[test]
fn too_many_points_leave_the_list_incomplete() {
    assert!(!within("sin(x)", &[["-1000000000", "1000000000"]]).complete);
}

#[test]
fn a_minimum_is_called_global_only_with_proof() {
    for f in [
        "x^2 + x y + y^2",
        "x^4 + y^4 - 4x y",
        "100(y - x^2)^2 + (1 - x)^2",
        "exp(x^2 - 8x + 15)",
        "x ln(x)",
        "exp(x) - 2x",
    ] {
        assert!(everywhere(f).global_minimum().is_some(), "{f}");
    }
    for f in [
        "x^3 - 3x",
        "x + 1/x",
        "x^2 + y^2 (1 - x)^3",
        "x^4 + y^4 - 3x^2 y^2 + x^2 + y^2",
        "x^6 (x - 3)^4 - x^2 - x^11",
        "-x^2",
    ] {
        assert!(everywhere(f).global_minimum().is_none(), "{f}");
    }
    assert!(within("3x^4 - 4x^3 - 12x^2", &[["-2", "0"]]).global_minimum().is_none());
}

proptest! {
    #![proptest_config(Config { cases: 40, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    /// g(u) + h(v) with u = x + ky and v = y has its critical points where the chosen roots of g′ and h′ put them.
    #[test]
    fn planted_points_are_found_exactly(a in -9..0, b in 0..9, c in -9..9, gap in 1..9, k in -3..3) {
        let cubic = |u: &str, p: i32, q: i32| format!("{u}^3/3 - ({}) {u}^2/2 + ({}) {u}", p + q, p * q);
        let found = everywhere(&format!("{} + {}", cubic(&format!("(x + ({k}) y)"), a, b), cubic("y", c, c + gap)));
        let planted = [(a, c, Maximum), (a, c + gap, Saddle), (b, c, Saddle), (b, c + gap, Minimum)];
        prop_assert!(found.complete && found.points.len() == 4);
        for (u, y, class) in planted {
            let at = [u - k * y, y].map(Number::integer);
            prop_assert!(found.points.iter().any(|point| point.at == at && point.class == class));
        }
    }
}
