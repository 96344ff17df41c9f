//! The words of a rule: its names, with any mark of the step that they belong to, and its functions.

use strum::VariantArray;

use super::lines::{Call, NAMES};
use crate::maths::notation::{Fault, OwnWord, Scope, Vocabulary};
use crate::maths::{Builtin, Expr, Name, Number, Script};

/// Other ways to write a call, up to its bracket.
const CALLS: [(&str, Call); 14] = [
    ("∇^2 f", Call::Hessian),
    ("∇^2f", Call::Hessian),
    ("∇^{2} f", Call::Hessian),
    ("∇²f", Call::Hessian),
    ("f''", Call::Hessian),
    ("grad f", Call::Grad),
    ("∇ f", Call::Grad),
    ("∇f", Call::Grad),
    ("∇", Call::Grad),
    ("f'", Call::Grad),
    ("f′", Call::Grad),
    ("g", Call::Grad),
    ("maximum", Call::Max),
    ("minimum", Call::Min),
];

/// A name as it is written: `v`, `beta2`, `m_hat`, `x_{t+1}`.
#[derive(Clone, Debug)]
pub(super) struct Written {
    pub name: Name,
    /// How many steps after t it is marked as.
    pub offset: Option<i32>,
    /// In bytes.
    pub length: usize,
}

impl Written {
    /// The name that `text` begins with.
    pub fn leading(text: &str) -> Option<Self> {
        let first = text.chars().next().filter(|c| c.is_alphabetic() && Script::leading(text).is_none())?;
        let end = if first.is_ascii() {
            text.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(text.len())
        } else if first == 'Δ' {
            // Δx is one name.
            first.len_utf8()
                + text.chars().nth(1).filter(|c| c.is_ascii_alphabetic() || *c == 'θ').map_or(0, char::len_utf8)
        } else {
            first.len_utf8()
        };
        Some(Self::with_stem(text, end))
    }

    fn with_stem(text: &str, end: usize) -> Self {
        let (stem, mut rest) = text.split_at(end);
        let mut stem = stem.to_owned();
        if let Some(after) = ["_hat", "_{hat}", "\u{302}"].iter().find_map(|hat| rest.strip_prefix(hat)) {
            (stem, rest) = (format!("{stem}_hat"), after);
        } else if let Some(letter) = stem.strip_suffix("hat").filter(|letter| letter.len() == 1) {
            stem = format!("{letter}_hat");
        }
        let (mut index, mut offset) = (None, None);
        while let Some((small, after)) = below(rest) {
            match (small.parse(), step_offset(&small)) {
                (Ok(number), _) if index.is_none() => index = Some(number),
                (_, Some(steps)) if offset.is_none() => offset = Some(steps),
                // A word, as in x_new, is part of the name.
                _ if small.len() > 1 && small.chars().all(char::is_alphabetic) => stem = format!("{stem}_{small}"),
                _ => break,
            }
            rest = after;
        }
        Self {
            name: Name::indexed(if stem == "eps" { "ε" } else { &stem }, index),
            offset,
            length: text.len() - rest.len(),
        }
    }
}

/// The subscript that `text` begins with, without its spaces, and what follows it.
fn below(text: &str) -> Option<(String, &str)> {
    if let Some((Script::Sub, small, rest)) = Script::leading(text) {
        return Some((small, rest));
    }
    let marked = text.strip_prefix('_');
    let (small, rest) = match marked {
        Some(rest) if rest.starts_with(['{', '(']) => rest[1..].split_once(['}', ')'])?,
        Some(rest) => rest.split_at(rest.find(|c: char| !c.is_ascii_alphanumeric()).unwrap_or(rest.len())),
        None => text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len())),
    };
    (!small.is_empty()).then(|| (small.replace(' ', "").replace('−', "-"), rest))
}

/// 1 for `t+1`, whichever letter counts the steps.
fn step_offset(small: &str) -> Option<i32> {
    let rest = small.strip_prefix(['t', 'k', 'n'])?;
    if rest.is_empty() { Some(0) } else { rest.parse().ok().filter(|steps| (-9..=9).contains(steps)) }
}

#[derive(Debug)]
pub(super) struct Words {
    /// The left side of each line. The last is the point.
    assigned: Vec<Written>,
    given: Vec<Name>,
    fixed: Vec<(Name, Number)>,
    /// A built-in rule may use any name, since its method has fields of its own.
    is_open: bool,
}

impl Words {
    pub fn new(assigned: Vec<Written>, given: &[Name], scope: &Scope) -> Self {
        // A given name keeps its letter in the rule.
        let fixed = scope.fixed().iter().filter(|(name, _)| !given.contains(name)).cloned().collect();
        Self { assigned, given: given.to_vec(), fixed, is_open: scope.is_open() }
    }

    fn names(&self) -> impl Iterator<Item = Name> {
        let own = self.assigned.iter().map(|written| written.name.clone()).chain(self.given.iter().cloned());
        own.chain(NAMES.into_iter().filter_map(Name::parse))
    }

    fn meaning(&self, written: &Written) -> Option<OwnWord> {
        let (name, own) = (&written.name, Expr::from(&written.name));
        let line = self.assigned.iter().find(|line| line.name == *name);
        if let (None, Some((_, value))) = (line, self.fixed.iter().find(|(fixed, _)| fixed == name)) {
            // A lesson's varied name gives way only to the gradient and its kin.
            if !["f", "g", "H", "t"].contains(&name.stem()) {
                return Some(OwnWord::Value(Expr::closed(*value)));
            }
        }
        if !self.is_open && !self.names().any(|known| known == *name) {
            return None;
        }
        let Some(offset) = written.offset else { return Some(OwnWord::Value(own)) };
        let point = self.assigned.last()?;
        let steps_back = line.unwrap_or(point).offset.unwrap_or(1) - offset;
        Some(OwnWord::Value(match (line.map(|line| line.name == point.name), steps_back) {
            (Some(false), 0) | (Some(true), 1) | (None, 0 | 1) => own,
            (Some(false), 1) => own.subscript(-1),
            (Some(true) | None, 2) => Call::Previous.on(own),
            _ => return Some(OwnWord::Refused(Fault::Unsupported(format!("{name} from that step")))),
        }))
    }

    /// The first of some names that are run together, as in `alphag` or `Hg`. A t there is more likely a lost subscript.
    fn first_of_run(&self, text: &str, letters: usize) -> Option<Written> {
        (1..letters).rev().map(|end| Written::with_stem(text, end)).find(|first| {
            let rest = Written::leading(&text[first.length..]).filter(|rest| rest.name.stem() != "t");
            self.meaning(first).is_some() && rest.is_some_and(|rest| self.meaning(&rest).is_some())
        })
    }
}

impl Vocabulary for Words {
    fn word(&self, text: &str) -> Option<(OwnWord, usize)> {
        let calls = Call::VARIANTS.iter().map(|call| (call.into(), *call)).chain(CALLS);
        let is_called =
            |(spelling, _): &(&str, Call)| text.strip_prefix(spelling).is_some_and(|rest| rest.starts_with('('));
        if let Some((spelling, call)) = calls.into_iter().find(is_called) {
            return Some((OwnWord::Function(call.into()), spelling.len()));
        }
        if let Some(gradient) = ["∇f", "∇ f", "grad f"].into_iter().find(|spelling| text.starts_with(spelling)) {
            return Some((OwnWord::Value(Expr::symbol("g")), gradient.len()));
        }
        let written = Written::leading(text)?;
        let is_declared = self.names().any(|known| known == written.name);
        let stem = written.name.stem();
        if !is_declared
            && (["e", "π", "pi", "log", "sgn"].contains(&stem)
                || Builtin::VARIANTS.iter().any(|function| function.name() == stem))
        {
            return None;
        }
        if !is_declared && stem == "grad" {
            return Some((OwnWord::Value(Expr::symbol("g")), written.length));
        }
        let letters = text.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(text.len());
        let found = self.meaning(&written).map(|word| (word, written.length)).or_else(|| {
            let first = self.first_of_run(text, letters)?;
            Some((self.meaning(&first)?, first.length))
        });
        let (word, is_called) = (&text[..written.length], letters > 1 && text[written.length..].starts_with('('));
        let fault =
            if is_called { Fault::Unsupported(format!("the function {word}")) } else { Fault::NoValue(word.into()) };
        let unknown = || (OwnWord::Refused(fault), written.length);
        Some(found.unwrap_or_else(unknown))
    }
}
