//! Prints a formula as a textbook would, in a form that the reader takes back.

use std::fmt;

use super::{Builtin, Constant, Expr, Number, superscript};

/// How tightly printed text holds together, loosest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Grip {
    Sum,
    Signed,
    Quotient,
    Product,
    /// Its end would swallow what follows: `e^x`, `√x`.
    OpenEnded,
    Power,
    Atom,
}

struct Printed {
    text: String,
    grip: Grip,
}

impl Printed {
    fn at_least(self, grip: Grip) -> String {
        if self.grip < grip { format!("({})", self.text) } else { self.text }
    }
}

/// `{}` shows numbers in their short form, and `{:#}` with every digit.
impl fmt::Display for Expr {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&Printer { every_digit: f.alternate() }.print(self).text)
    }
}

struct Printer {
    every_digit: bool,
}

impl Printer {
    fn print(&self, expr: &Expr) -> Printed {
        let (text, grip) = match expr {
            Expr::Number(number) => {
                let text = if self.every_digit { format!("{number:#}") } else { number.to_string() };
                let grip = match text {
                    _ if number.is_negative() => Grip::Signed,
                    _ if text.contains(['/', '×']) => Grip::Quotient,
                    _ => Grip::Atom,
                };
                (text, grip)
            }
            Expr::Constant(Constant::Pi) => ("π".into(), Grip::Atom),
            Expr::Constant(Constant::E) => ("e".into(), Grip::Atom),
            Expr::Variable(name) => (name.to_string(), Grip::Atom),
            Expr::Negative(inner) if let Expr::Product(factors) = &**inner => {
                (format!("−{}", self.product(factors, false).0), Grip::Signed)
            }
            Expr::Negative(inner) => (format!("−{}", self.print(inner).at_least(Grip::Quotient)), Grip::Signed),
            Expr::Sum(terms) => (self.sum(terms), Grip::Sum),
            Expr::Product(factors) => self.product(factors, true),
            Expr::Quotient(pair) => {
                let top = self.print(&pair[0]);
                let grip = if top.grip == Grip::Signed { Grip::Signed } else { Grip::Quotient };
                let top = if top.text.contains('/') { top.at_least(Grip::Product) } else { top.at_least(Grip::Signed) };
                (format!("{top}/{}", self.print(&pair[1]).at_least(Grip::OpenEnded)), grip)
            }
            Expr::Power(pair) => self.power(&pair[0], &pair[1]),
            Expr::Call(Builtin::Exp, inner) => self.power(&Expr::Constant(Constant::E), inner),
            Expr::Call(Builtin::Sqrt, inner) => {
                let inner = self.print(inner);
                let grip = if inner.grip == Grip::Atom { Grip::OpenEnded } else { Grip::Power };
                (format!("√{}", inner.at_least(Grip::Atom)), grip)
            }
            Expr::Call(Builtin::Abs, inner) if !inner.any(&|part| matches!(part, Expr::Call(Builtin::Abs, _))) => {
                (format!("|{}|", self.print(inner).text), Grip::Atom)
            }
            Expr::Call(function, inner) => (format!("{}({})", function.name(), self.print(inner).text), Grip::Power),
        };
        Printed { text, grip }
    }

    fn sum(&self, terms: &[Expr]) -> String {
        let mut text = String::new();
        for term in terms {
            let printed = self.print(term);
            if text.is_empty() {
                text = printed.text;
            } else if let (false, Some(size)) = (is_bracketed(term), printed.text.strip_prefix('−')) {
                text = text + " − " + size;
            } else {
                text = text + " + " + &printed.at_least(Grip::Quotient);
            }
        }
        text
    }

    /// Unless it `may_be_signed`, a negative first factor goes in brackets.
    fn product(&self, factors: &[Expr], may_be_signed: bool) -> (String, Grip) {
        let (mut text, mut grip, mut open_ended) = (String::new(), Grip::Product, false);
        let mut previous: Option<&Expr> = None;
        for factor in factors {
            let printed = self.print(factor);
            let ends_open = printed.grip == Grip::OpenEnded;
            let Some(before) = previous.replace(factor) else {
                let keeps_sign = may_be_signed && printed.grip == Grip::Signed && !printed.text.contains(['/', '×']);
                grip = if keeps_sign { Grip::Signed } else { grip };
                text = if keeps_sign { printed.text } else { printed.at_least(Grip::Product) };
                open_ended = ends_open || !matches!(factor, Expr::Number(_)) && text.contains(['^', '√']);
                continue;
            };
            let next = printed.at_least(Grip::OpenEnded);
            text += match () {
                () if begins_with_number(factor)
                    || *before == 1.into()
                    || is_long_name(factor)
                    || is_long_name(before) =>
                {
                    "·"
                }
                () if open_ended || next.starts_with('|') && text.contains('|') => " ",
                () if next.starts_with(char::is_alphabetic) && text.ends_with(')') && is_call(before) => " ",
                () if is_call(factor) => " ",
                () => "",
            };
            text += &next;
            open_ended = ends_open;
        }
        (text, grip)
    }

    fn power(&self, base: &Expr, exponent: &Expr) -> (String, Grip) {
        let whole = match exponent {
            Expr::Number(number) => number.whole(),
            Expr::Negative(inner) if matches!(**inner, Expr::Number(_)) => exponent.constant().and_then(Number::whole),
            _ => None,
        };
        match (base, whole.and_then(|power| i32::try_from(power).ok())) {
            (Expr::Call(function, inner), Some(power @ 2..)) if is_call(base) => {
                (format!("{}{}({})", function.name(), superscript(power), self.print(inner).text), Grip::Power)
            }
            (_, Some(power)) => (self.print(base).at_least(Grip::Atom) + &superscript(power), Grip::Power),
            (_, None) => {
                let exponent = self.print(exponent);
                let grip = if exponent.grip == Grip::Atom { Grip::OpenEnded } else { Grip::Power };
                (format!("{}^{}", self.print(base).at_least(Grip::Atom), exponent.at_least(Grip::Atom)), grip)
            }
        }
    }
}

/// A negative number that was put in for a name keeps its brackets, to show where it went: 3 + (−2).
fn is_bracketed(term: &Expr) -> bool {
    matches!(term, Expr::Number(_) | Expr::Sum(_))
}

/// Whether it prints as a function's name and an argument.
fn is_call(expr: &Expr) -> bool {
    match expr {
        Expr::Call(function, _) => !matches!(function, Builtin::Exp | Builtin::Sqrt | Builtin::Abs),
        Expr::Power(pair) => is_call(&pair[0]),
        _ => false,
    }
}

fn begins_with_number(expr: &Expr) -> bool {
    match expr {
        Expr::Number(_) => true,
        Expr::Power(pair) => begins_with_number(&pair[0]),
        _ => false,
    }
}

fn is_long_name(expr: &Expr) -> bool {
    match expr {
        Expr::Variable(name) => name.stem().chars().count() > 1,
        Expr::Power(pair) => is_long_name(&pair[0]),
        _ => false,
    }
}
