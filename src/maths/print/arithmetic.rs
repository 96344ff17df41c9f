//! Sums, products, quotients, powers and functions, with no more brackets than they need.

use super::spelling::is_word;
use super::{Dialect, Precedence, Printed, Printer};
use crate::maths::{Builtin, Constant, Expr, Name, Number, Operator, Script};

impl Printer {
    pub(super) fn text(self, expr: &Expr) -> String {
        self.print(expr).0
    }

    /// The text, in brackets unless it holds together at least this tightly.
    pub(super) fn at_least(self, precedence: Precedence, expr: &Expr) -> String {
        self.bracketed(precedence, self.print(expr), expr)
    }

    fn bracketed(self, wanted: Precedence, (text, precedence): Printed, expr: &Expr) -> String {
        if precedence < wanted { self.fenced(["(", ")"], &text, std::slice::from_ref(expr)) } else { text }
    }

    pub(super) fn print(self, expr: &Expr) -> Printed {
        match expr {
            Expr::Number(number) => self.number(*number),
            Expr::Constant(Constant::Pi) => (self.pick("π", "pi", "\\pi ").into(), Precedence::Atom),
            Expr::Constant(Constant::E) => ("e".into(), Precedence::Atom),
            Expr::Variable(name) => (self.name(name), Precedence::Atom),
            Expr::Negative(inner) => {
                let size = if let Expr::Product(all) = &**inner { self.product(all, false) } else { self.print(inner) };
                let is_fraction = size.1 == Precedence::Quotient;
                let text = format!("{}{}", self.minus(), self.bracketed(Precedence::Quotient, size, inner));
                (text, if is_fraction { Precedence::SignedQuotient } else { Precedence::Signed })
            }
            Expr::Sum(terms) => (self.sum(terms), Precedence::Sum),
            Expr::Product(factors) => self.product(factors, true),
            Expr::Quotient(pair) => self.quotient(&pair[0], &pair[1]),
            Expr::Power(pair) => self.power(&pair[0], &pair[1]),
            Expr::Call(function, inner) => self.call(*function, inner),
            Expr::Apply(operator, operands) => self.operator(*operator, operands),
        }
    }

    fn sum(self, terms: &[Expr]) -> String {
        let mut text = self.at_least(Precedence::Sum, &terms[0]);
        for term in &terms[1..] {
            let printed = self.print(term);
            // A negative number that was put in for a name keeps its brackets, to show where it went: 3 + (−2).
            let size = printed.0.strip_prefix(self.minus()).filter(|_| !matches!(term, Expr::Number(_) | Expr::Sum(_)));
            let (sign, size) = match size {
                Some(size) => (self.minus(), size.to_owned()),
                None => ("+", self.bracketed(Precedence::Quotient, printed, term)),
            };
            text.extend([" ", sign, " ", &size]);
        }
        text
    }

    /// Unless it `may_be_signed`, a negative first factor goes in brackets.
    pub(super) fn product(self, factors: &[Expr], may_be_signed: bool) -> Printed {
        if let [front @ .., total @ Expr::Apply(Operator::Total, _)] = factors
            && !front.is_empty()
        {
            let (front, precedence) = self.product(front, may_be_signed);
            let precedence =
                if precedence == Precedence::Signed { Precedence::SignedQuotient } else { Precedence::Quotient };
            return (format!("{front} {}", self.text(total)), precedence);
        }
        // A product of vectors keeps its brackets where more follows it: (wᵀx)x.
        let factor_at = |index: usize| match (self.print(&factors[index]), &factors[index]) {
            ((text, _), Expr::Apply(Operator::Times, _)) => {
                (text, if index + 1 == factors.len() { Precedence::Power } else { Precedence::Quotient })
            }
            (printed, _) => printed,
        };
        let first = factor_at(0);
        let precedence = if may_be_signed && first.1 == Precedence::Signed { first.1 } else { Precedence::Product };
        let mut is_open_ended = factors[0].any(&has_open_end);
        let mut text = self.bracketed(precedence, first, &factors[0]);
        for (index, factor) in factors.iter().enumerate().skip(1) {
            let printed = factor_at(index);
            let (before, own) = (&factors[..index], printed.1);
            text += self.joint(before, is_open_ended, factor, own < Precedence::OpenEnded);
            text += &self.bracketed(Precedence::OpenEnded, printed, factor);
            is_open_ended = own == Precedence::OpenEnded;
        }
        (text, precedence)
    }

    /// What goes between a factor and those before it.
    fn joint(self, earlier: &[Expr], is_open_ended: bool, factor: &Expr, is_bracketed: bool) -> &'static str {
        let before = &earlier[earlier.len() - 1];
        let is_long = |expr| matches!(base(expr), Expr::Variable(name) if is_word(name));
        let is_bars = |expr: &Expr| matches!(expr, Expr::Call(Builtin::Abs, _));
        let begins_with_letter = !is_bracketed && !matches!(base(factor), Expr::Sum(_) | Expr::Negative(_));
        let is_numbers = matches!(base(factor), Expr::Number(_) | Expr::Apply(Operator::Matrix { .. }, _));
        let is_partial = matches!(before, Expr::Apply(Operator::Partial, _)) && !self.is_latex();
        if is_numbers || is_partial || *before == 1.into() || is_long(factor) || is_long(before) {
            self.dot()
        } else if self.is_latex() {
            if is_call(factor) || is_call(before) { "\\, " } else { " " }
        } else if is_open_ended
            || is_call(factor)
            || is_call(before) && begins_with_letter
            || is_bars(base(factor)) && earlier.iter().any(|factor| factor.any(&is_bars))
        {
            " "
        } else if self.dialect == Dialect::Ascii && begins_with_letter {
            // A spelt name or a script must not run into its neighbour.
            if is_short(before) && is_short(base(factor)) || matches!(before, Expr::Sum(_)) { "" } else { " " }
        } else {
            ""
        }
    }

    fn quotient(self, top: &Expr, bottom: &Expr) -> Printed {
        if self.is_latex() {
            return (format!("\\frac{{{}}}{{{}}}", self.text(top), self.text(bottom)), Precedence::Product);
        }
        let printed = self.print(top);
        let is_signed = printed.1 == Precedence::Signed;
        let top = self.bracketed(if is_signed { Precedence::Signed } else { Precedence::Product }, printed, top);
        let text = format!("{top}/{}", self.at_least(Precedence::OpenEnded, bottom));
        (text, if is_signed { Precedence::SignedQuotient } else { Precedence::Quotient })
    }

    pub(super) fn power(self, base: &Expr, exponent: &Expr) -> Printed {
        let raised = |text: &str, power: i32| self.scripted(text, Script::Super, &power.to_string());
        let mut below = self.at_least(Precedence::Atom, base);
        match (base, whole(exponent)) {
            (Expr::Call(function, inner), Some(power @ 2..)) if is_call(base) && *function != Builtin::Sigmoid => {
                (raised(&self.function(function.name()), power) + &self.arguments(base.children()), Precedence::Power)
            }
            (Expr::Apply(Operator::Of | Operator::Superscript, _), Some(power)) => {
                below = if self.is_latex() { format!("{{{}}}", self.text(base)) } else { self.text(base) };
                (raised(&below, power), Precedence::Power)
            }
            (_, Some(power)) => (raised(&below, power), Precedence::Power),
            _ if self.is_latex() => (self.scripted(&below, Script::Super, &self.text(exponent)), Precedence::Power),
            _ => {
                let above = self.print(exponent);
                let precedence = if above.1 == Precedence::Atom { Precedence::OpenEnded } else { Precedence::Power };
                (format!("{below}^{}", self.bracketed(Precedence::Atom, above, exponent)), precedence)
            }
        }
    }

    fn call(self, function: Builtin, inner: &Expr) -> Printed {
        let operand = std::slice::from_ref(inner);
        match (function, self.dialect) {
            (Builtin::Exp, _) => self.power(&Expr::Constant(Constant::E), inner),
            (Builtin::Sigmoid, Dialect::Unicode | Dialect::Latex) => {
                (self.name(&Name::new("σ")) + &self.arguments(operand), Precedence::Atom)
            }
            (Builtin::Sqrt, Dialect::Latex) => (format!("\\sqrt{{{}}}", self.text(inner)), Precedence::Power),
            (Builtin::Floor | Builtin::Ceil, Dialect::Latex) => {
                let [open, close] = ["l", "r"].map(|side| format!("\\{side}{} ", function.name()));
                (self.fenced([&open, &close], &self.text(inner), operand), Precedence::Atom)
            }
            (Builtin::Sqrt, Dialect::Unicode) => {
                let printed = self.print(inner);
                let precedence = if printed.1 == Precedence::Atom { Precedence::OpenEnded } else { Precedence::Power };
                (format!("√{}", self.bracketed(Precedence::Atom, printed, inner)), precedence)
            }
            (Builtin::Abs, _) if !inner.any(&|part| matches!(part, Expr::Call(Builtin::Abs, _))) => {
                (self.fenced(["|", "|"], &self.text(inner), operand), Precedence::Atom)
            }
            _ => (self.function(function.name()) + &self.arguments(operand), Precedence::Power),
        }
    }

    /// `(a, b)`. The brackets of a lone vector are not doubled.
    pub(super) fn arguments(self, operands: &[Expr]) -> String {
        if let [vector @ Expr::Apply(Operator::Matrix { .. }, _)] = operands {
            return self.text(vector);
        }
        let texts: Vec<_> = operands.iter().map(|operand| self.text(operand)).collect();
        // Only a long list may be broken over lines.
        let comma = if texts.iter().map(String::len).sum::<usize>() > 30 { ",\\allowbreak\\, " } else { ",\\, " };
        self.fenced(["(", ")"], &texts.join(self.pick(", ", ", ", comma)), operands)
    }
}

fn whole(exponent: &Expr) -> Option<i32> {
    let is_number = |expr: &Expr| matches!(expr, Expr::Number(_));
    let is_plain = is_number(exponent) || matches!(exponent, Expr::Negative(inner) if is_number(inner));
    exponent.clone().constant().filter(|_| is_plain).and_then(Number::whole)?.try_into().ok()
}

/// What a factor begins with.
fn base(factor: &Expr) -> &Expr {
    match factor {
        Expr::Power(pair) => base(&pair[0]),
        Expr::Apply(
            Operator::Times | Operator::Solve | Operator::Inverse | Operator::Transpose | Operator::Factorial,
            operands,
        ) => base(&operands[0]),
        _ => factor,
    }
}

/// Whether it prints as a function's name and an argument.
fn is_call(expr: &Expr) -> bool {
    match base(expr) {
        Expr::Call(function, _) => !matches!(function, Builtin::Exp | Builtin::Sqrt | Builtin::Abs),
        Expr::Apply(operator, _) => {
            matches!(
                operator,
                Operator::Of
                    | Operator::Mean
                    | Operator::Diagonal
                    | Operator::Max
                    | Operator::Min
                    | Operator::Clip
                    | Operator::If
                    | Operator::Partial
            )
        }
        _ => false,
    }
}

fn has_open_end(part: &Expr) -> bool {
    match part {
        Expr::Call(Builtin::Exp, inner) => whole(inner).is_none(),
        Expr::Power(pair) => whole(&pair[1]).is_none(),
        _ => matches!(part, Expr::Call(Builtin::Sqrt, _)),
    }
}

/// Whether it is a number or one Latin letter.
fn is_short(expr: &Expr) -> bool {
    match expr {
        Expr::Variable(name) => name.stem().len() == 1 && name.index().is_none(),
        Expr::Negative(inner) => is_short(inner),
        _ => matches!(expr, Expr::Number(_) | Expr::Constant(Constant::E) | Expr::Call(Builtin::Exp, _)),
    }
}
