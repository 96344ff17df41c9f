//! Vectors and matrices, comparisons, and the marks on a symbol.

use super::spelling::is_word;
use super::{Dialect, Precedence, Printed, Printer};
use crate::maths::{Expr, Operator, Relation, Script};

impl Printer {
    pub(super) fn operator(self, operator: Operator, operands: &[Expr]) -> Printed {
        let first = &operands[0];
        let atom = || self.at_least(Precedence::Atom, first);
        let called = |name: &str| (self.function(name) + &self.arguments(operands), Precedence::Power);
        let joined = |sign: &str, precedence| {
            operands.iter().map(|operand| self.at_least(precedence, operand)).collect::<Vec<_>>().join(sign)
        };
        let text = match operator {
            Operator::Matrix { rows } if rows == operands.len() => self.arguments(operands),
            Operator::Matrix { rows } => self.matrix(rows, operands),
            Operator::Dot => return (joined(self.dot(), Precedence::Product), Precedence::Product),
            Operator::Entrywise => {
                let has_matrix = operands.iter().any(|operand| matches!(operand, Expr::Apply(Operator::Times, _)));
                let precedence = if has_matrix { Precedence::OpenEnded } else { Precedence::Product };
                return (joined(self.pick(" ⊙ ", " .* ", " \\odot "), precedence), Precedence::Quotient);
            }
            Operator::Times => return self.product(operands, false),
            Operator::Solve => {
                let (inverse, vector) = (self.power(first, &(-1).into()).0, &operands[1]);
                let text = inverse + self.pick("", " ", " ") + &self.at_least(Precedence::OpenEnded, vector);
                return (text, Precedence::Power);
            }
            Operator::Norm => self.fenced([self.pick("‖", "||", "\\|"); 2], &self.text(first), operands),
            Operator::Transpose => return (self.scripted(&atom(), Script::Super, "T"), Precedence::Power),
            Operator::Determinant => return (format!("{} {}", self.function("det"), atom()), Precedence::OpenEnded),
            Operator::Diagonal => return called("diag"),
            Operator::Max => return called("max"),
            Operator::Min => return called("min"),
            Operator::Clip => return called("clip"),
            // Its brace is open to the right, so it takes brackets inside anything else.
            Operator::If if self.is_latex() => {
                return (format!("\\begin{{cases}} {} \\end{{cases}}", self.cases(operands)), Precedence::Relation);
            }
            Operator::If => return called("if"),
            Operator::Chain => {
                let link = |link: &Expr| match (link, link.children()) {
                    (Expr::Apply(sign, _), [_, right]) => format!(" {} {}", self.relation(*sign), self.text(right)),
                    _ => String::new(),
                };
                return (self.text(first) + &operands[1..].iter().map(link).collect::<String>(), Precedence::Relation);
            }
            Operator::Factorial => atom() + "!",
            Operator::Inverse => return self.power(first, &(-1).into()),
            Operator::Total => return (self.total(first, operands.get(1)), Precedence::Quotient),
            Operator::Mean => return (self.function("mean") + &self.arguments(&operands[..1]), Precedence::Power),
            Operator::Entry(index) => self.subscript(&atom(), &Expr::symbol(&index.to_string())),
            Operator::Of => self.text(first) + &self.arguments(&operands[1..]),
            Operator::Derivative => return (self.arguments(operands) + self.pick("′", "'", "'"), Precedence::Power),
            Operator::Partial => return self.partial(first, &operands[1..]),
            Operator::Relation(_) | Operator::About => {
                return (joined(&format!(" {} ", self.relation(operator)), Precedence::Relation), Precedence::Relation);
            }
            Operator::Subscript => self.subscript(&atom(), &operands[1]),
            Operator::Superscript => self.scripted(&atom(), Script::Super, &format!("({})", self.small(&operands[1]))),
            Operator::Primes(count @ 1..=3) if self.dialect == Dialect::Unicode => {
                atom() + ["′", "″", "‴"][usize::from(count) - 1]
            }
            Operator::Primes(count) => atom() + &"'".repeat(count.into()),
            Operator::Nabla => self.pick("∇", "grad ", "\\nabla ").to_owned() + &atom(),
            Operator::Hat if self.is_latex() => format!("\\hat{{{}}}", atom()),
            Operator::Hat => atom() + self.pick("\u{302}", "_hat", ""),
            Operator::Star => atom() + self.pick("*", "*", "^{*}"),
        };
        (text, Precedence::Atom)
    }

    /// The rows of an `if`, and of any that is its last piece.
    fn cases(self, operands: &[Expr]) -> String {
        let row = format!("{} & \\text{{if }} {}", self.text(&operands[1]), self.text(&operands[0]));
        match operands.get(2) {
            Some(Expr::Apply(Operator::If, rest)) => format!("{row} \\\\ {}", self.cases(rest)),
            Some(last) => format!("{row} \\\\ {} & \\text{{otherwise}}", self.text(last)),
            None => row,
        }
    }

    fn total(self, body: &Expr, limit: Option<&Expr>) -> String {
        let mut index = 'i';
        body.visit(&mut |part| {
            if let Expr::Apply(Operator::Entry(own), _) = part {
                index = *own;
            }
        });
        let sign = self.pick("Σ", "sum", "\\sum");
        let sign = match limit {
            Some(limit) => self.scripted(
                &self.scripted(sign, Script::Sub, &format!("{index}=1")),
                Script::Super,
                &self.small(limit),
            ),
            None if self.is_latex() => format!("{sign}_{index}"),
            None => sign.into(),
        };
        format!("{sign} {}", self.at_least(Precedence::Quotient, body))
    }

    fn relation(self, operator: Operator) -> &'static str {
        match operator {
            Operator::Relation(Relation::Below) => "<",
            Operator::Relation(Relation::AtMost) => self.pick("≤", "<=", "\\le"),
            Operator::Relation(Relation::Above) => ">",
            Operator::Relation(Relation::AtLeast) => self.pick("≥", ">=", "\\ge"),
            Operator::Relation(Relation::Equal) => "=",
            Operator::Relation(Relation::Unequal) => self.pick("≠", "!=", "\\ne"),
            _ => self.pick("≈", "~", "\\approx"),
        }
    }

    fn matrix(self, rows: usize, entries: &[Expr]) -> String {
        let row = |i: usize| {
            let cells: Vec<_> = entries.iter().skip(i).step_by(rows).map(|entry| self.text(entry)).collect();
            cells.join(self.pick(", ", ", ", " & "))
        };
        let body = (0..rows).map(row).collect::<Vec<_>>().join(self.pick("; ", "; ", " \\\\ "));
        if self.is_latex() { format!("\\begin{{bmatrix}} {body} \\end{{bmatrix}}") } else { format!("[{body}]") }
    }

    /// A formula that goes above or below the line, with no spaces.
    fn small(self, formula: &Expr) -> String {
        if self.is_latex() { self.text(formula) } else { self.text(formula).replace(' ', "").replace('−', "-") }
    }

    fn subscript(self, base: &str, index: &Expr) -> String {
        let is_letters = |part: &Expr| matches!(part, Expr::Variable(name) if "xyz".contains(name.stem()));
        match index {
            // Small letters are hard to read as a word, and Unicode has a small x but no small y to match it.
            Expr::Variable(word) if is_word(word) && self.dialect == Dialect::Unicode => format!("{base}{word}"),
            _ if index.any(&is_letters) && !self.is_latex() => format!("{base}_{}", self.small(index)),
            _ if self.is_latex() && base.ends_with('}') => {
                self.scripted(&format!("{{{base}}}"), Script::Sub, &self.small(index))
            }
            _ => self.scripted(base, Script::Sub, &self.small(index)),
        }
    }

    /// ∂²f/∂x∂y for a function's name, and ∂(x²y)/∂x for a formula.
    fn partial(self, formula: &Expr, by: &[Expr]) -> Printed {
        let sign = self.pick("∂", "d", "\\partial ");
        let raised = |text: String, order: usize| {
            if order > 1 { self.scripted(&text, Script::Super, &order.to_string()) } else { text }
        };
        let runs = by.chunk_by(|a, b| a == b).map(|run| raised(format!("{sign}{}", self.text(&run[0])), run.len()));
        let (top, bottom) = (raised(sign.into(), by.len()), runs.collect::<String>());
        let is_name = matches!(formula, Expr::Variable(name) if !by.contains(&name.into()));
        let of = if is_name { self.text(formula) } else { self.arguments(std::slice::from_ref(formula)) };
        match (self.is_latex(), is_name) {
            (true, true) => (format!("\\frac{{{top}{of}}}{{{bottom}}}"), Precedence::Power),
            (true, false) => (format!("\\frac{{{top}}}{{{bottom}}}{of}"), Precedence::Power),
            (false, _) => (format!("{top}{of}/{bottom}"), Precedence::OpenEnded),
        }
    }
}
