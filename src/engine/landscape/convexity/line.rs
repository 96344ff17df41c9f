//! A function of one variable, as smooth stretches laid end to end.

use std::slice;

use super::edges::{Side, between, cuts, edges, is_defined, sample};
use super::signs::{Domain, Effort, Sign};
use crate::maths::{Builtin, Expr, Name, Number, Operator, Rules};

const MOST_STRETCHES: usize = 64;

pub struct Stretch {
    pub side: Side,
    pub formula: Expr,
    pub slope: Expr,
    pub curvature: Expr,
}

/// A function that is continuous on its domain, which is one interval.
pub struct Line<'a> {
    pub name: Name,
    pub stretches: Vec<Stretch>,
    effort: &'a Effort,
}

impl<'a> Line<'a> {
    pub fn new(expr: &Expr, name: &Name, side: Side, effort: &'a Effort) -> Option<Self> {
        let mut stretches = Vec::new();
        let line = Self { name: name.clone(), stretches: Vec::new(), effort };
        line.split(expr, side, &mut stretches)?;
        let names = slice::from_ref(name);
        stretches.iter().flat_map(|own| own.side).filter(|x| x.is_finite()).for_each(|x| effort.suspect(names, [x]));
        let meets = |stretch: &Stretch, x: Number| stretch.formula.at(names, &[x]).same(expr.at(names, &[x]));
        let is_joined = |pair: &[Stretch]| {
            let (end, start) = (pair[0].side[1], pair[1].side[0]);
            end.same(start) && is_defined(expr, names, &[end]) && meets(&pair[0], end) && meets(&pair[1], end)
        };
        let ends_well =
            |stretch: &Stretch, x: Number| !x.is_finite() || !is_defined(expr, names, &[x]) || meets(stretch, x);
        let (first, last) = (stretches.first()?, stretches.last()?);
        let is_whole =
            stretches.windows(2).all(is_joined) && ends_well(first, first.side[0]) && ends_well(last, last.side[1]);
        // A cut may have made no difference, as that at 0 makes none to |x| ≤ 1.
        stretches.dedup_by(|later, earlier| {
            let is_same = later.formula == earlier.formula && edges(&later.formula).is_empty();
            earlier.side[1] = if is_same { later.side[1] } else { earlier.side[1] };
            is_same
        });
        is_whole.then_some(Self { stretches, ..line })
    }

    /// Adds the stretches on which the formula is defined, each with its choices made.
    fn split(&self, expr: &Expr, side: Side, stretches: &mut Vec<Stretch>) -> Option<()> {
        self.effort.budget.spend(1).filter(|()| stretches.len() < MOST_STRETCHES && !expr.any(&Expr::rounds))?;
        let (name, choice) = (&self.name, first_choice(expr));
        let deciding = match choice {
            Some(Expr::Apply(Operator::If, operands)) => &operands[0],
            _ => choice.unwrap_or(expr),
        };
        let quantities: Vec<_> = edges(deciding).into_iter().map(|edge| edge.quantity).collect();
        for side in between(side, &cuts(&quantities, name, side)?) {
            let (names, at) = (slice::from_ref(name), [sample(side)]);
            if !is_defined(deciding, names, &at) {
                continue;
            }
            if let Some(choice) = choice {
                let Some(chosen) = chosen(choice, names, &at) else { continue };
                self.split(&expr.replace(&|part| (part == choice).then(|| chosen.clone())), side, stretches)?;
            } else {
                let slope = expr.derivative(name, Rules::Right).ok()?;
                let curvature = slope.derivative(name, Rules::Right).ok()?;
                stretches.push(Stretch { side, formula: expr.clone(), slope, curvature });
            }
        }
        Some(())
    }

    pub fn side(&self) -> Side {
        [self.stretches[0].side[0], self.stretches[self.stretches.len() - 1].side[1]]
    }

    /// Each place where two stretches meet, with the slope before it and after.
    pub fn joins(&self) -> Vec<(Number, [Number; 2])> {
        let join = |pair: &[Stretch]| {
            let x = pair[0].side[1];
            (x, [0, 1].map(|which| pair[which].slope.at(slice::from_ref(&self.name), &[x]).tidy()))
        };
        self.stretches.windows(2).map(join).collect()
    }

    fn sign(&self, of: impl Fn(&Stretch) -> &Expr) -> Option<Sign> {
        Sign::shared(self.stretches.iter().map(|own| Domain::line(&self.name, own.side, self.effort).sign(of(own))))
    }

    pub fn bend(&self) -> Option<Sign> {
        let turn =
            |(_, [before, after]): (_, [Number; 2])| Sign::of(after - before).filter(|_| (after - before).is_finite());
        Sign::shared([self.sign(|stretch| &stretch.curvature)].into_iter().chain(self.joins().into_iter().map(turn)))
    }

    /// Whether it only rises, or only falls.
    pub fn trend(&self) -> Option<Sign> {
        self.sign(|stretch| &stretch.slope)
    }
}

/// A part that chooses between formulas, on grounds that involve no other choice.
fn first_choice(expr: &Expr) -> Option<&Expr> {
    match expr {
        Expr::Apply(Operator::If, operands) => first_choice(&operands[0]).or(Some(expr)),
        Expr::Apply(Operator::Relation(_), operands) => operands.iter().find_map(first_choice),
        _ => expr.children().iter().find_map(first_choice).or((!expr.joins().is_empty()).then_some(expr)),
    }
}

/// What a choice comes to around a point, unless it is undefined there.
fn chosen(choice: &Expr, names: &[Name], at: &[Number]) -> Option<Expr> {
    let value = |part: &Expr| part.at(names, at);
    match (choice, choice.children()) {
        (Expr::Apply(Operator::If, _), [condition, pieces @ ..]) => {
            pieces.get(usize::from(value(condition) != Number::ONE)).cloned()
        }
        (Expr::Call(Builtin::Abs, _), [inner]) => {
            Some(if value(inner).is_negative() { -inner.clone() } else { inner.clone() })
        }
        (Expr::Call(..), _) => Some(value(choice).into()),
        (_, operands) => operands.iter().find(|own| value(own) == value(choice)).cloned(),
    }
}
