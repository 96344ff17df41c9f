//! Proofs by the second derivative: of one variable, piece by piece, and of several, by the Hessian's minors.

use nalgebra::DMatrix;

use super::edges::within;
use super::line::Line;
use super::signs::{Domain, Sign};
use crate::engine::calculus::{determinant_symbol, hessian_entry};

use crate::maths::{Expr, Function, Operator, Relation, Text, constants, matrix};
use crate::text;

/// A longer formula is named but not shown, and more pieces than this are not listed.
const LONGEST_SHOWN: usize = 60;
const LISTED_PIECES: usize = 4;

fn versus_zero(formula: Expr, sign: Sign) -> Expr {
    match sign {
        Sign::Plus => formula.compared(Relation::AtLeast, 0),
        Sign::Minus => formula.compared(Relation::AtMost, 0),
        Sign::Zero => formula.equals(0),
    }
}

/// `symbol = value ≥ 0`.
fn stated(symbol: Expr, value: &Expr, sign: Sign) -> Expr {
    let is_shown = sign != Sign::Zero && !value.is_larger_than(LONGEST_SHOWN);
    versus_zero(if is_shown { symbol.equals(value) } else { symbol }, sign)
}

/// `symbol` is what the second derivative goes by, if it has a name.
pub fn on_line(line: &Line, symbol: Option<Expr>) -> Option<(Sign, Text)> {
    let sign = line.bend()?;
    if let [only] = &line.stretches[..] {
        let place = within(&line.name, only.side).map_or("everywhere".into(), |range| text!("for {}", range));
        let claim = match symbol {
            Some(symbol) => stated(symbol, &only.curvature, sign).into(),
            None if only.curvature == 0.into() => text!("its second derivative is 0"),
            None => text!("its second derivative is {}", versus_zero(only.curvature.clone(), sign)),
        };
        return Some((sign, text!("{} {}", claim, place)));
    }
    let way = if sign == Sign::Minus { ["positive", "rises"] } else { ["negative", "falls"] };
    let rule =
        text!("it is continuous, its second derivative is never {}, and its slope never {} at a join", way[0], way[1]);
    if line.stretches.len() > LISTED_PIECES {
        return Some((sign, rule));
    }
    let pieces = line.stretches.iter().map(|own| text!("{} for {}", own.curvature, within(&line.name, own.side)));
    let joins = line.joins().into_iter().map(|(x, slopes)| {
        let ([before, after], x) = (slopes.map(Expr::closed), Expr::closed(x));
        if before == after {
            text!("is {} on both sides of {}", before, x)
        } else {
            text!("goes from {} to {} at {}", before, after, x)
        }
    });
    Some((
        sign,
        text!(
            "{}. The second derivative is {}. The slope {}",
            rule,
            Text::join(pieces, "; "),
            Text::join(joins, "; it ")
        ),
    ))
}

/// The determinant of the rows and columns with these indices.
pub fn minor(matrix: &DMatrix<Expr>, indices: &[usize]) -> Option<Expr> {
    let block = DMatrix::from_fn(indices.len(), indices.len(), |i, j| matrix[(indices[i], indices[j])].clone());
    Some(Expr::matrix(&block).marked(Operator::Determinant).entries().ok()?[0].simplified())
}

/// Every choice of one or more of these, smallest first.
pub fn subsets(all: &[usize]) -> Vec<Vec<usize>> {
    let pick =
        |bits: usize| all.iter().enumerate().filter(|(place, _)| bits >> place & 1 == 1).map(|(_, own)| *own).collect();
    let mut subsets: Vec<Vec<_>> = (1..1 << all.len()).map(pick).collect();
    subsets.sort_by_key(Vec::len);
    subsets
}

/// The groups of variables that no cross term links.
fn blocks(hessian: &DMatrix<Expr>) -> Vec<Vec<usize>> {
    let mut blocks: Vec<Vec<usize>> = Vec::new();
    for i in 0..hessian.nrows() {
        let (linked, apart): (Vec<_>, _) =
            blocks.into_iter().partition(|block| block.iter().any(|j| hessian[(i, *j)] != 0.into()));
        blocks = apart;
        blocks.push([linked.concat(), vec![i]].concat());
    }
    blocks
}

/// A smooth function is convex where every principal minor of its Hessian is at least zero.
pub fn by_hessian(domain: &Domain, expr: &Expr) -> Option<(Sign, Text)> {
    let names = domain.names.iter().filter(|name| expr.uses(name)).cloned().collect();
    let f = Function::new(expr.clone(), names).ok().filter(|_| domain.is_smooth(expr))?;
    let hessian = f.hessian().ok()?;
    if let Some(numbers) = constants(hessian) {
        let values = matrix::eigenvalues(&numbers)?;
        let sign = Sign::shared(values.iter().copied().map(Sign::of))?;
        let none = if sign == Sign::Minus { "positive" } else { "negative" };
        return Some((
            sign,
            text!("its Hessian has the eigenvalues {} everywhere, and none is {}", Expr::point(&values), none),
        ));
    }
    let diagonal = hessian.diagonal().iter().map(|entry| domain.sign(entry)).collect::<Option<Vec<_>>>()?;
    let sign = Sign::shared(diagonal.iter().copied().map(Some))?;
    let entry = |(i, own): (usize, &Sign)| stated(hessian_entry(i + 1, i + 1), &hessian[(i, i)], *own);
    let mut claims: Vec<_> = diagonal.iter().enumerate().map(entry).map(Text::from).collect();
    let blocks = blocks(hessian);
    for block in &blocks {
        minor(hessian, block)?;
        for indices in subsets(block).into_iter().filter(|indices| indices.len() > 1) {
            let (minor, wanted) = (minor(hessian, &indices)?, if indices.len() % 2 == 0 { Sign::Plus } else { sign });
            let own = domain.sign(&minor).filter(|own| wanted.allows(*own))?;
            claims.push(if indices.len() == f.dimension() {
                stated(determinant_symbol(), &minor, own).into()
            } else {
                text!("{}", stated(minor_symbol(&indices), &minor, own))
            });
        }
    }
    let lead = if blocks.len() == f.dimension() { "its Hessian is diagonal, and throughout, " } else { "throughout, " };
    Some((sign, text!("{}{}", lead, Text::join(claims, ", "))))
}

/// `D₁₃`, for the minor of the first and third rows and columns.
pub fn minor_symbol(indices: &[usize]) -> Expr {
    Expr::symbol("D").subscript(indices.iter().fold(0, |digits, index| 10 * digits + index + 1))
}
