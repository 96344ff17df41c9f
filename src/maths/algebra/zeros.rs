//! Tells isolated real solutions from curves of them, when there are infinitely many complex ones.
//!
//! The solutions are peeled into smooth layers. On each, the points nearest a fixed centre are finitely many, and
//! together these landmarks include every isolated solution and a point of every connected piece.

use std::iter;

use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

use super::finite::solve;
use super::ideal::Ideal;
use super::{Budget, Poly, Root, Solution, UNKNOWNS, minor};

/// A point is isolated if a sphere of radius 2⁻³⁰ about it, or less where other landmarks are near, meets no solution.
const SPHERE_BITS: usize = 30;

#[derive(Debug, Default)]
pub struct Zeros {
    pub isolated: Vec<Solution>,
    /// Solutions that are not isolated.
    pub on_curve: Vec<Solution>,
    /// No isolated solution is missing, and every curve has a point in `on_curve`.
    pub whole: bool,
}

/// The real solutions of `equations`, as far as the budget goes. Infinitely many are studied only if `study_curves`.
pub fn zeros(equations: &[Poly], unknowns: &[usize], study_curves: bool, budget: &Budget) -> Zeros {
    let mut found = Zeros { whole: true, ..Zeros::default() };
    // Landmarks that are alone in their layer, though an earlier layer may run up to them.
    let mut undecided = Vec::new();
    for (depth, layer) in layers(equations, unknowns, study_curves, budget).enumerate() {
        match layer {
            Some(Landmarks::OnCurve(points)) => found.on_curve.extend(points),
            Some(Landmarks::Alone(points)) if depth == 0 => found.isolated.extend(points),
            Some(Landmarks::Alone(points)) => undecided.extend(points),
            None => found.whole = false,
        }
    }
    let landmarks = [found.isolated.as_slice(), &found.on_curve, &undecided].concat();
    'points: for point in undecided {
        let Some(sphere) = sphere(&point, &landmarks, unknowns, budget) else { return Zeros { whole: false, ..found } };
        for layer in layers(&[equations, &[sphere]].concat(), unknowns, true, budget) {
            let Some(Landmarks::OnCurve(near) | Landmarks::Alone(near)) = layer else {
                return Zeros { whole: false, ..found };
            };
            if let Some(neighbour) = near.into_iter().next() {
                found.on_curve.extend([point, neighbour]);
                continue 'points;
            }
        }
        found.isolated.push(point);
    }
    found
}

/// A small sphere with `point` inside it and the other landmarks outside.
fn sphere(point: &Solution, landmarks: &[Solution], unknowns: &[usize], budget: &Budget) -> Option<Poly> {
    let distance =
        |other: &Solution| unknowns.iter().map(|i| (point[*i].float() - other[*i].float()).abs()).fold(0.0, f64::max);
    let nearest = landmarks.iter().map(distance).filter(|distance| *distance > 0.0).fold(1.0, f64::min);
    let bits = SPHERE_BITS.max(3 + -nearest.log2() as usize);
    let grid = UBig::ONE << (bits + 3);
    let centre = |root: &Root| {
        if root.is_exact { root.value.clone() } else { RBig::from_parts((&root.value * &grid).round(), grid.clone()) }
    };
    unknowns.iter().try_fold(Poly::number(RBig::from_parts(IBig::NEG_ONE, UBig::ONE << (2 * bits))), |sum, slot| {
        Some(sum.plus(Poly::unknown(*slot).minus(Poly::number(centre(&point[*slot]))).power(2, budget)?))
    })
}

enum Landmarks {
    /// All the points of a finite layer.
    Alone(Vec<Solution>),
    OnCurve(Vec<Solution>),
}

/// Each layer's landmarks. The last is `None` if the rest could not be found.
fn layers(
    equations: &[Poly],
    unknowns: &[usize],
    study_curves: bool,
    budget: &Budget,
) -> impl Iterator<Item = Option<Landmarks>> {
    let peel = move |equations: Vec<Poly>, rest: &mut Option<Vec<Poly>>| {
        let ideal = Ideal::new(&equations, budget)?;
        if ideal.is_finite(unknowns) {
            return solve(&equations, &ideal, unknowns, budget).map(Landmarks::Alone);
        }
        let equations = study_curves.then(|| ideal.generators())?;
        let Layer { pivot, nearest } = Layer::of(&equations, &ideal, unknowns, budget)?;
        // One more unknown, the pivot's reciprocal, keeps the pivot from being zero.
        let non_zero = pivot.product(&Poly::unknown(UNKNOWNS), budget)?.minus(Poly::number(1));
        let (system, unknowns) =
            ([equations.as_slice(), &nearest, &[non_zero]].concat(), [unknowns, &[UNKNOWNS]].concat());
        let ideal = Ideal::new(&system, budget).filter(|ideal| ideal.is_finite(&unknowns))?;
        let points = solve(&system, &ideal, &unknowns, budget)?;
        *rest = Some([equations, vec![pivot]].concat());
        Some(if nearest.is_empty() { Landmarks::Alone(points) } else { Landmarks::OnCurve(points) })
    };
    let mut rest = Some(equations.to_vec());
    iter::from_fn(move || Some(peel(rest.take()?, &mut rest)))
}

/// The solutions where `pivot` is not zero, which form a smooth set.
struct Layer {
    /// A minor of the Jacobian that cannot be made larger without the equations forcing it to zero.
    pivot: Poly,
    /// Lagrange's conditions for being nearest the centre: one for each of the layer's dimensions.
    nearest: Vec<Poly>,
}

impl Layer {
    fn of(equations: &[Poly], ideal: &Ideal, unknowns: &[usize], budget: &Budget) -> Option<Self> {
        let mut jacobian: Vec<Vec<_>> =
            equations.iter().map(|p| unknowns.iter().map(|slot| p.derivative(*slot)).collect()).collect();
        // The centre's coordinates are odd ones, so that it is no centre of symmetry.
        let centre = |slot: usize| Poly::number(RBig::from_parts(IBig::from(8 + slot * (slot + 2)), 7_u8.into()));
        jacobian.push(unknowns.iter().map(|slot| Poly::unknown(*slot).minus(centre(*slot))).collect());
        let (mut rows, mut columns, mut pivot) = (Vec::new(), Vec::new(), Poly::number(1));
        loop {
            let bordered = |row: usize, column: usize| {
                let (rows, columns) = ([rows.as_slice(), &[row]].concat(), [columns.as_slice(), &[column]].concat());
                ideal.simplify(&minor(&jacobian, &rows, &columns, budget)?, budget)
            };
            let spare_columns = || (0..unknowns.len()).filter(|column| !columns.contains(column));
            let mut larger = Vec::new();
            for row in (0..equations.len()).filter(|row| !rows.contains(row)) {
                for column in spare_columns() {
                    larger.extend(Some((bordered(row, column)?, row, column)).filter(|(minor, ..)| !minor.is_zero()));
                }
            }
            let Some((minor, row, column)) = larger.into_iter().min_by_key(|(p, ..)| (p.degree(), p.terms.len()))
            else {
                let nearest = spare_columns().map(|column| bordered(equations.len(), column)).collect::<Option<_>>()?;
                return Some(Self { pivot, nearest });
            };
            rows.push(row);
            columns.push(column);
            pivot = minor;
        }
    }
}
