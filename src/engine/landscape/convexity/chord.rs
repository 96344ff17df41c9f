//! Looks for two simple points whose chord is on the wrong side of the graph.

use nalgebra::{DMatrix, DVector};
use num_traits::Zero;

use super::edges::{Side, edges, is_defined, is_inside, is_on, sample};
use super::signs::Sign;
use crate::engine::landscape::Point;
use crate::engine::landscape::region::grid;
use crate::engine::position;
use crate::maths::{Evaluator, Expr, Function, Number, Tape, matrix};

/// About so many middles are tried, the simplest first.
const MIDDLES: usize = 400;
/// Half the distance between the ends, in thousandths.
const REACHES: [i128; 8] = [1000, 2000, 500, 100, 10_000, 10, 1, 100_000];

/// Two points, with f there and halfway between them.
#[derive(Clone, Debug)]
pub struct Chord {
    pub ends: [Point; 2],
    pub middle: Point,
    pub end_values: [Number; 2],
    pub value: Number,
    /// An eigenvalue of the Hessian at the middle that refutes the same thing, if there is one.
    pub curvature: Option<Number>,
}

impl Chord {
    /// Its own height at the middle.
    pub fn height(&self) -> Number {
        ((self.end_values[0] + self.end_values[1]) / Number::integer(2)).tidy()
    }
}

/// A search for where f bends one way: `Minus` for where it is not convex.
pub struct Search<'a> {
    f: &'a Function,
    sides: &'a [Side],
    bend: Sign,
    values: Evaluator<f64>,
}

impl<'a> Search<'a> {
    pub fn new(f: &'a Function, sides: &'a [Side], bend: Sign) -> Self {
        Self { f, sides, bend, values: f.tape().evaluator() }
    }

    /// A chord about a point where the Hessian bends that way is the most telling, so those come first.
    pub fn among(&mut self, middles: &[Point]) -> Option<Chord> {
        let mut hessian = self.f.hessian_tape().ok().map(Tape::evaluator::<f64>);
        let (n, bend) = (self.f.dimension(), self.bend);
        let mut ways = |middle: &Point| {
            let entries = DMatrix::from_iterator(n, n, hessian.as_mut()?.all(&position(middle)));
            bending_ways(if bend == Sign::Minus { -entries } else { entries })
        };
        let curved: Vec<_> = middles.iter().filter_map(|middle| Some((middle, ways(middle)?))).collect();
        let has_edges = !edges(self.f.expr()).is_empty();
        let any_way = middles.iter().filter(|_| has_edges).map(|middle| (middle, plain_ways(n)));
        self.first(&curved).or_else(|| self.first(&any_way.collect::<Vec<_>>()))
    }

    fn first(&mut self, trials: &[(&Point, Vec<Vec<i32>>)]) -> Option<Chord> {
        let each =
            |reach| trials.iter().flat_map(move |(middle, ways)| ways.iter().map(move |way| (*middle, way, reach)));
        REACHES.into_iter().flat_map(each).find_map(|(middle, way, reach)| {
            // A long vector only gives the direction more finely.
            let scale = 10_i128.pow(way.iter().map(|entry| entry.abs()).max()?.max(1).ilog10());
            let end =
                |side: i128| middle.iter().zip(way).map(move |(x, entry)| (*x, side * reach * i128::from(*entry)));
            let rough =
                |side| end(side).map(|(x, moved)| x.value() + moved as f64 / (1000 * scale) as f64).collect::<Vec<_>>();
            let [before, here, after] = [-1, 0, 1].map(|side| self.values.first(&rough(side)));
            let gap = f64::midpoint(before, after) - here;
            if gap.abs() <= 1e-12 * here.abs() || Sign::of(Number::rounded(gap)) != Some(self.bend) {
                return None;
            }
            self.checked(
                [-1, 1].map(|side| end(side).map(|(x, moved)| x + Number::fraction(moved, 1000 * scale)).collect()),
                middle,
            )
        })
    }

    fn checked(&self, ends: [Point; 2], middle: &Point) -> Option<Chord> {
        let f = self.f;
        let is_allowed = |at: &Point| {
            at.iter().zip(self.sides).all(|(x, side)| is_on(*x, *side)) && is_defined(f.expr(), f.variables(), at)
        };
        if !ends.iter().chain([middle]).all(is_allowed) {
            return None;
        }
        let (end_values, value) = (ends.each_ref().map(|end| f.value_at(end)), f.value_at(middle));
        let chord = Chord { ends, middle: middle.clone(), end_values, value, curvature: self.curvature(middle) };
        let gap = chord.height() - value;
        let is_clear = gap.is_finite() && (gap.exact().is_some() || gap.value().abs() > 1e3 * gap.error());
        (is_clear && Sign::of(gap) == Some(self.bend)).then_some(chord)
    }

    /// An eigenvalue that bends the way sought, if f is smooth at this point of the box.
    pub fn curvature(&self, at: &Point) -> Option<Number> {
        let (expr, names) = (self.f.expr(), self.f.variables());
        let is_smooth =
            is_defined(expr, names, at) && edges(expr).iter().all(|edge| !edge.quantity.at(names, at).is_zero());
        if !is_smooth || !at.iter().zip(self.sides).all(|(x, side)| is_on(*x, *side)) {
            return None;
        }
        let values = matrix::eigenvalues(&self.f.hessian_at(at).ok()?)?;
        values.into_iter().filter(|value| Sign::of(*value) == Some(self.bend)).max_by_key(|value| value.abs())
    }
}

/// Ever closer whole-number copies of the direction in which a Hessian curves upward most, if it does at all.
fn bending_ways(hessian: DMatrix<f64>) -> Option<Vec<Vec<i32>>> {
    let scale =
        Some(hessian.amax()).filter(|scale| scale.is_normal() && hessian.iter().all(|entry| entry.is_finite()))?;
    let eigen = (hessian / scale).symmetric_eigen();
    let (which, _) = Some(eigen.eigenvalues.argmax()).filter(|(_, most)| *most > 1e-13)?;
    let way: DVector<f64> = eigen.eigenvectors.column(which).into();
    let longest = way[way.iamax()];
    let mut ways: Vec<Vec<_>> = [1.0, 2.0, 3.0, 10.0, 1000.0]
        .map(|size| way.iter().map(|entry| (entry / longest * size).round() as i32).collect())
        .into();
    ways.dedup_by(|later, earlier| later.len() == 1 && earlier.len() == 1);
    Some(ways)
}

/// Along each axis, and each diagonal between neighbouring axes.
fn plain_ways(n: usize) -> Vec<Vec<i32>> {
    let way =
        |axis: usize, next: i32| (0..n).map(|i| if i == axis { 1 } else { next * i32::from(i == axis + 1) }).collect();
    (0..n).map(|axis| way(axis, 0)).chain((0..n - 1).flat_map(|axis| [way(axis, 1), way(axis, -1)])).collect()
}

/// Simple points of the box, the simplest first.
pub fn middles(f: &Function, sides: &[Side]) -> Vec<Point> {
    let mut numbers: Vec<_> = [0, 2, 4, 1, 6, 20].map(|halves| Number::fraction(halves, 2)).into();
    // A formula often changes its ways at one of its own numbers.
    f.expr().visit(&mut |part| {
        numbers.extend(if let Expr::Number(number) = part { number.exact().map(Number::from) } else { None });
    });
    numbers.extend([1, 40, 50, 1000].map(|tenths| Number::fraction(tenths, 10)));
    let values = |side @ [low, high]: Side| {
        let inner = sample(side);
        let plain = numbers.iter().flat_map(|size| [*size, -*size]);
        let spread = [inner, sample([low, inner]), sample([inner, high])];
        let mut values: Vec<Number> = Vec::new();
        for x in plain.chain(spread).chain(numbers.iter().map(|size| inner + *size)).take(MIDDLES) {
            values.extend((is_inside(x, side) && !values.contains(&x)).then_some(x));
        }
        values
    };
    let axes: Vec<_> = sides.iter().copied().map(values).filter(|values| !values.is_empty()).collect();
    let each = (MIDDLES as f64).powf(1.0 / sides.len() as f64) as usize;
    let mut ranks = grid(&axes.iter().map(|values| (0..each.min(values.len())).collect()).collect::<Vec<_>>());
    ranks.sort_by_key(|ranks| ranks.iter().sum::<usize>());
    // With many variables the grid is coarse, so a scatter goes with it.
    let scattered = (0..MIDDLES)
        .filter(|_| sides.len() > 2)
        .map(|k| (0..sides.len()).map(|i| (k * (i * i + 3 * i + 1) + k * k * i / 7) % (2 + k % 11)).collect());
    let point = |ranks: Vec<usize>| axes.iter().zip(ranks).map(|(values, rank)| values[rank % values.len()]).collect();
    ranks.into_iter().chain(scattered).map(point).filter(|at: &Point| at.len() == sides.len()).collect()
}
