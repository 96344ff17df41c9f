//! The pieces of a formula, and the spaces and brackets that go between them.

use super::Script;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Class {
    Operand,
    /// `a/b`, which is bracketed beside another factor.
    Fraction,
    Function,
    /// Spaced between two operands, and not before one.
    Sign,
    /// Never spaced, like `/`.
    Tight,
    Relation,
    Open,
    Close,
    Comma,
    Space,
}

impl Class {
    pub fn ends_operand(self) -> bool {
        matches!(self, Self::Operand | Self::Fraction | Self::Close)
    }

    fn starts_operand(self) -> bool {
        matches!(self, Self::Operand | Self::Fraction | Self::Function | Self::Open)
    }
}

#[derive(Clone, Debug)]
pub(super) struct Atom {
    pub class: Class,
    pub text: String,
    /// A factor straight after it would seem to be part of it, as in `√2x` or `f_xy`.
    pub open_ended: bool,
    /// The rows of a matrix. `text` begins with them on one line.
    pub rows: Vec<Vec<String>>,
}

impl Atom {
    pub fn new(class: Class, text: impl Into<String>) -> Self {
        Self { class, text: text.into(), open_ended: false, rows: Vec::new() }
    }

    pub fn fraction(top: &[Atom], bottom: &[Atom]) -> Self {
        let is_sum = outermost(top).skip(1).any(|(_, atom)| matches!(atom.class, Class::Sign | Class::Relation));
        let is_stacked = outermost(top).any(|(_, atom)| atom.class == Class::Fraction);
        let top = if is_sum || is_stacked { format!("({})", set(top)) } else { set(top) };
        let is_differential = bottom.first().is_some_and(|first| first.text == "∂" || first.text == "d")
            && bottom.iter().all(|atom| atom.class == Class::Operand)
            && top.starts_with(['∂', 'd']);
        let bottom = if is_differential { set(bottom) } else { as_factor(bottom) };
        Self::new(Class::Fraction, format!("{top}/{bottom}"))
    }

    pub fn root(index: &str, inside: &[Atom]) -> Self {
        let is_bare = matches!(inside, [only] if only.text.chars().count() == 1 || only.text.parse::<f64>().is_ok());
        let text = if is_bare { format!("{index}√{}", set(inside)) } else { format!("{index}√({})", set(inside)) };
        Self { open_ended: is_bare, ..Self::new(Class::Operand, text) }
    }

    pub fn attach(&mut self, script: Script, atoms: &[Atom]) {
        if self.class == Class::Fraction {
            *self = Self::new(Class::Operand, format!("({})", self.text));
        }
        let text = set(atoms);
        let compact = text.replace(' ', "");
        // Unicode has a small x but no small y, and f_x should match the f_y beside it.
        let is_partial = script == Script::Sub && compact.chars().all(|c| "xyz".contains(c));
        let is_word = compact.chars().all(char::is_alphanumeric);
        if script == Script::Super && ["*", "°", "′"].contains(&compact.as_str()) {
            self.text.push_str(&compact);
        } else if let Some(small) = script.shrink(&compact).filter(|_| !is_partial) {
            self.text.push_str(&small);
        } else if compact.chars().count() == 1 || (script == Script::Sub && is_word) {
            self.text = format!("{}{}{compact}", self.text, script.mark());
            self.open_ended = true;
        } else {
            self.text = format!("{}{}({text})", self.text, script.mark());
        }
    }
}

/// The atoms outside all brackets, opening brackets included, with their places.
fn outermost(atoms: &[Atom]) -> impl Iterator<Item = (usize, &Atom)> {
    let mut depth = 0_usize;
    atoms.iter().enumerate().filter(move |(_, atom)| {
        let outside = depth == 0 && atom.class != Class::Close;
        depth =
            (depth + usize::from(atom.class == Class::Open)).saturating_sub(usize::from(atom.class == Class::Close));
        outside
    })
}

/// Bracketed, unless it is one factor already, such as `x²`, `f″(x)` or `‖g‖`.
fn as_factor(atoms: &[Atom]) -> String {
    let is_called = |name: &Atom| name.class == Class::Function || name.text.starts_with(['f', 'g']);
    let is_argument = |at: usize| at > 0 && atoms[at].class == Class::Open && is_called(&atoms[at - 1]);
    let factors: Vec<_> = outermost(atoms).filter(|&(at, _)| !is_argument(at)).collect();
    match factors[..] {
        [(_, only)] if only.class != Class::Fraction => set(atoms),
        _ => format!("({})", set(atoms)),
    }
}

/// Sets atoms side by side.
pub(super) fn set(atoms: &[Atom]) -> String {
    let mut out = String::new();
    let class_at = |at: Option<usize>| at.and_then(|at| atoms.get(at)).map(|atom| atom.class);
    for (at, atom) in atoms.iter().enumerate() {
        let (before, after) = (class_at(at.checked_sub(1)), class_at(Some(at + 1)));
        let follows_operand = before.is_some_and(Class::ends_operand);
        let leads_operand = after.is_some_and(Class::starts_operand);
        let (space_before, space_after) = match atom.class {
            Class::Relation => (atom.text != ":", true),
            Class::Sign => (follows_operand, follows_operand),
            Class::Comma => (false, true),
            Class::Function => {
                let is_call = after == Some(Class::Open) && atom.text.starts_with(char::is_alphabetic);
                (follows_operand, leads_operand && !is_call)
            }
            _ => (false, atom.open_ended && leads_operand && after != Some(Class::Open)),
        };
        if space_before && !out.is_empty() && !out.ends_with(' ') {
            out.push(' ');
        }
        let is_factor = follows_operand || leads_operand || matches!(before, Some(Class::Tight | Class::Function));
        match atom.class {
            Class::Fraction if leads_operand && !follows_operand && atom.text == "1/2" => out.push('½'),
            Class::Fraction if is_factor || after == Some(Class::Tight) => out.extend(["(", &atom.text, ")"]),
            Class::Space if out.ends_with(' ') => out.push_str(atom.text.strip_prefix(' ').unwrap_or(&atom.text)),
            _ => out.push_str(&atom.text),
        }
        if space_after && after.is_some() {
            out.push(' ');
        }
    }
    out
}

/// A matrix on one line: `[2 −1; −1 2]`.
pub(super) fn flat(rows: &[Vec<String>]) -> String {
    let between = if rows.iter().flatten().any(|entry| entry.contains(' ')) { ", " } else { " " };
    format!("[{}]", rows.iter().map(|row| row.join(between)).collect::<Vec<_>>().join("; "))
}
