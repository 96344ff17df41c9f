//! The update rule as a formula of the current point.

use super::Method;
use super::task::Run;
use super::wording::Wording;
use crate::engine::calculus;
use crate::engine::{Form, FormulaForm, Part, Posed, ProblemError, Sheet, Slip, Step, Value};
use crate::maths::{Expr, Function, Name, tuple};

impl Run {
    /// Names for the entries of the last move, xₜ − xₜ₋₁.
    fn move_names(&self) -> Vec<Name> {
        let (n, taken) = (self.subject.variables().len() as u32, self.subject.variables());
        let stem =
            ["v", "m", "d"].into_iter().find(|stem| taken.iter().all(|name| name.stem() != *stem)).unwrap_or("u");
        (1..=n).filter(|_| self.plan.method.coasts()).map(|i| Name::indexed(stem, (n > 1).then_some(i))).collect()
    }

    fn searches(&self) -> bool {
        self.plan.backtracking.is_some() || self.plan.method == Method::ExactSearch
    }

    pub(super) fn update_question(&self) -> String {
        let moves = self.move_names();
        let last_move = (!moves.is_empty()).then(|| format!("the last move {}", tuple(&moves)));
        let others = last_move.into_iter().chain(self.searches().then(|| format!("the rate {}", self.rate_symbol)));
        let inputs: Vec<_> = [tuple(self.subject.variables())].into_iter().chain(others).collect();
        format!("Write the next point as a formula of {}.", inputs.join(" and "))
    }

    pub(super) fn update_rule(&self, sheet: &mut Sheet) -> Posed<()> {
        let (f, moves) = (self.subject.formula()?, self.move_names());
        let mut gradient = calculus::gradient(sheet, f, Part::Asked)?;
        if sheet.slips(Slip::ValueForSlope) {
            gradient.fill(f.expr().clone());
        }
        let coasted = |name: &Name| {
            let index = f.variables().iter().position(|own| own == name)?;
            let push = moves.get(index).filter(|_| !sheet.slips(Slip::NoMomentum));
            Some(push.map_or_else(|| name.into(), |push| Expr::from(name) + self.plan.beta.0.clone() * push.into()))
        };
        let from: Vec<_> = f.variables().iter().filter_map(coasted).collect();
        let looks_ahead = (self.plan.method == Method::Nesterov) != sheet.slips(Slip::LookAhead);
        let slopes: Vec<_> =
            gradient.iter().map(|slope| if looks_ahead { slope.substitute(&coasted) } else { slope.clone() }).collect();
        let rate = if self.searches() { Expr::from(&self.rate_symbol) } else { self.plan.rate.0.clone() };
        let strides = match self.plan.method {
            Method::Newton => newton_strides(sheet, f, &slopes)?,
            _ if sheet.slips(Slip::NoRate) => slopes,
            _ => slopes.into_iter().map(|slope| rate.clone() * slope).collect(),
        };
        let step =
            |(from, stride): (Expr, Expr)| if sheet.slips(Slip::PlusSign) { from + stride } else { from - stride };
        let rule: Vec<_> = from.into_iter().zip(strides).map(step).collect();

        let mut form = FormulaForm::like(f, (f.dimension(), 1));
        form.variables.extend(moves.iter().cloned().chain(rate.variables()).chain(self.plan.beta.0.variables()));
        form.variables.dedup();
        let value = Value::formulas(&rule.iter().map(Expr::simplified).collect::<Vec<_>>());
        let words = Wording::new(self);
        let formula = words.rule(words.letter().0, &format!("β{}", tuple(&moves)), &self.rate_symbol);
        sheet.write(
            Step::new("update", "next point", Form::Formulas(form), value).formula(formula).working(tuple(&rule)),
        );
        Ok(())
    }
}

/// H⁻¹∇f as formulas, by Cramer's rule.
fn newton_strides(sheet: &mut Sheet, f: &Function, g: &[Expr]) -> Posed<Vec<Expr>> {
    let h = calculus::hessian(sheet, f, f.with_rules(sheet.manner.rules())?.gradient(), Part::Asked)?;
    let cross = |a: &Expr, b: &Expr, c: &Expr, d: &Expr| (a.clone() * b.clone() - c.clone() * d.clone()).simplified();
    let (tops, bottom) = match g {
        _ if sheet.slips(Slip::NotInverted) => {
            let row = |i: usize| Expr::sum(g.iter().enumerate().map(|(j, slope)| h[(i, j)].clone() * slope.clone()));
            return Ok((0..g.len()).map(row).collect());
        }
        [slope] if sheet.slips(Slip::RootFinding) => (vec![f.expr().clone()], slope.clone()),
        [slope] => (vec![slope.clone()], h[0].clone()),
        [p, q] => (vec![cross(p, &h[3], q, &h[2]), cross(q, &h[0], p, &h[1])], cross(&h[0], &h[3], &h[1], &h[2])),
        _ => {
            return Err(ProblemError::new(
                "ask",
                "Newton's update is written as a formula for one or two variables only",
            ));
        }
    };
    if bottom == 0.into() {
        return Err(ProblemError::new("f", "the Hessian has no inverse anywhere, so Newton's method has no update"));
    }
    Ok(tops.into_iter().map(|top| top / bottom.clone()).collect())
}
