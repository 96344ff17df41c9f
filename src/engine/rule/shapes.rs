//! Which operations fit which shapes, and how each is then written.

use super::lines::Call;
use crate::maths::{Builtin, Expr, Operator};

/// With one variable, everything is a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Rank {
    Number,
    Vector,
    Matrix,
}

impl Rank {
    /// How many entries it has, with so many variables.
    pub fn size(self, dimension: usize) -> usize {
        dimension.pow(self as u32)
    }
}

pub(super) type Shaped = (Expr, Rank);

/// What is wrong, and how to mend it.
pub(super) type Misfit = (String, String);

/// Arithmetic on operands whose shapes are known.
pub(super) fn arithmetic(formula: &Expr, operands: Vec<Shaped>) -> Result<Shaped, Misfit> {
    match (formula, &operands[..]) {
        (Expr::Product(_), _) if operands.iter().any(|(_, rank)| *rank != Rank::Number) => product(operands),
        (Expr::Power(_), [(matrix, Rank::Matrix), (power, _)]) if power.constant() == Expr::from(-1).constant() => {
            Ok(inverse(matrix))
        }
        (Expr::Power(_), [(_, Rank::Matrix), _]) | (Expr::Quotient(_), [_, (_, Rank::Matrix)]) => {
            Err(("a matrix cannot be a divisor or have a power".into(), "write solve(H, g) for H⁻¹g".into()))
        }
        _ => entry_by_entry(operands, |parts| formula.with_children(parts)),
    }
}

/// A call that needs nothing but its arguments.
pub(super) fn call(function: Call, operands: &[Shaped]) -> Result<Shaped, Misfit> {
    use Rank::{Matrix, Number, Vector};
    let apply = |operator| Expr::apply(operator, operands.iter().map(|(formula, _)| formula.clone()));
    let each = |operator| entry_by_entry(operands.to_vec(), |parts| Expr::apply(operator, parts));
    Ok(match (function, operands) {
        (Call::Dot, [(_, Vector), (_, Vector)]) => (apply(Operator::Dot), Number),
        (Call::Dot, [(a, Number), (b, Number)]) if a == b => (a.clone().pow(2.into()), Number),
        (Call::Dot, [(a, Number), (b, Number)]) => (a.clone() * b.clone(), Number),
        (Call::Norm, [(_, Vector)]) => (apply(Operator::Norm), Number),
        (Call::Norm, [(a, Number)]) => (a.clone().call(Builtin::Abs), Number),
        (Call::Solve, [(_, Matrix), (_, Vector)]) => (apply(Operator::Solve), Vector),
        (Call::Solve, [(a, Number), (b, rank)]) => (b.clone() / a.clone(), *rank),
        (Call::Inv, [(a, Matrix)]) => inverse(a),
        (Call::Inv, [(a, Number)]) => (a.clone().pow((-1).into()), Number),
        (Call::Diag, [(_, Matrix)]) => (apply(Operator::Diagonal), Matrix),
        (Call::Diag, [only @ (_, Number)]) => only.clone(),
        (Call::Clip, [_, _, _]) => each(Operator::Clip)?,
        (Call::Max, [_, _, ..]) => each(Operator::Max)?,
        (Call::Min, [_, _, ..]) => each(Operator::Min)?,
        _ => return Err(misused(function, operands)),
    })
}

pub(super) fn no_such_product() -> Misfit {
    ("a transpose must be of a vector, with another vector to its right".into(), "use it as in g^T g or g^T H g".into())
}

fn misused(function: Call, operands: &[Shaped]) -> Misfit {
    let (name, shapes): (&str, Vec<_>) =
        (function.into(), operands.iter().map(|(_, rank)| format!("a {rank}")).collect());
    (format!("{name} cannot take {}", shapes.join(" and ")), format!("use it as in {}", function.example()))
}

/// An inverse is only ever multiplied by a vector, which [`product`] turns into solving.
fn inverse(matrix: &Expr) -> Shaped {
    (matrix.clone().pow((-1).into()), Rank::Matrix)
}

fn inverted(matrix: &Expr) -> Option<&Expr> {
    if let Expr::Power(pair) = matrix { Some(&pair[0]) } else { None }
}

fn entry_by_entry(operands: Vec<Shaped>, join: impl FnOnce(Vec<Expr>) -> Expr) -> Result<Shaped, Misfit> {
    let has = |wanted| operands.iter().any(|(_, rank)| *rank == wanted);
    if has(Rank::Vector) && has(Rank::Matrix) {
        return Err((
            "a vector and a matrix do not fit together here".into(),
            "multiply the matrix by a vector, as in H g".into(),
        ));
    }
    if operands.iter().any(|(formula, rank)| *rank == Rank::Matrix && inverted(formula).is_some()) {
        return Err(("an inverse must be multiplied by a vector".into(), "write solve(H, g) for H⁻¹g".into()));
    }
    let rank = operands.iter().map(|(_, rank)| *rank).max().unwrap_or(Rank::Number);
    Ok((join(operands.into_iter().map(|(formula, _)| formula).collect()), rank))
}

/// Numbers scale, vectors multiply entry by entry, and a matrix acts on the vector to its right.
fn product(operands: Vec<Shaped>) -> Result<Shaped, Misfit> {
    let (numbers, mut others): (Vec<_>, Vec<_>) = operands.into_iter().partition(|(_, rank)| *rank == Rank::Number);
    let mut whole = others.pop().unwrap_or((1.into(), Rank::Number));
    while let Some((left, rank)) = others.pop() {
        whole = match (rank, whole) {
            (Rank::Vector, (right, Rank::Vector)) => (Expr::apply(Operator::Entrywise, [left, right]), Rank::Vector),
            (Rank::Matrix, (right, Rank::Vector)) => match inverted(&left) {
                Some(matrix) => (Expr::apply(Operator::Solve, [matrix.clone(), right]), Rank::Vector),
                None => (Expr::apply(Operator::Times, [left, right]), Rank::Vector),
            },
            (left, (_, right)) => {
                let help = "put a vector to the right of a matrix, as in dot(g, H g)";
                return Err((format!("a {left} times a {right} does not fit"), help.into()));
            }
        };
    }
    entry_by_entry(numbers.into_iter().chain([whole]).collect(), Expr::product)
}
