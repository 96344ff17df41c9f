//! Sentences: words with spans of mathematics, so that no front end has to guess which is which.

use std::borrow::Cow;
use std::fmt;

use super::{Expr, Name, Number};

/// `text!("Put {} into $f′$.", point)`. Fixed notation goes between dollar signs.
#[macro_export]
macro_rules! text {
    ($template:expr $(, $part:expr)* $(,)?) => {
        $crate::maths::Text::fill($template, &[$(&$part),*])
    };
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Part {
    Words(Cow<'static, str>),
    /// Notation that is the same in every problem, written in Unicode.
    Symbols(&'static str),
    Formula(Expr),
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Text(Vec<Part>);

/// What can fill a gap in [`text!`].
pub trait ToText {
    fn to_text(&self) -> Text;
}

impl Text {
    pub const EMPTY: Self = Self(Vec::new());

    pub fn fill(template: &'static str, fillers: &[&dyn ToText]) -> Self {
        let (mut parts, mut fillers) = (Vec::new(), fillers.iter());
        for (index, stretch) in template.split('$').enumerate() {
            for (gap, fixed) in stretch.split("{}").enumerate() {
                if gap > 0 {
                    parts.extend(fillers.next().into_iter().flat_map(|filler| filler.to_text().0));
                }
                if !fixed.is_empty() {
                    parts.push(if index % 2 == 0 { Part::Words(fixed.into()) } else { Part::Symbols(fixed) });
                }
            }
        }
        Self(parts)
    }

    /// The texts that are not empty, with `between` each two.
    pub fn join(texts: impl IntoIterator<Item = impl ToText>, between: &'static str) -> Self {
        let texts = texts.into_iter().map(|text| text.to_text()).filter(|text| !text.is_empty());
        texts.reduce(|all, text| all.then(&text!(between)).then(&text)).unwrap_or_default()
    }

    pub fn then(mut self, other: &impl ToText) -> Self {
        self.0.extend(other.to_text().0);
        self
    }

    /// A sentence as the end of another: with a small first letter, unless that begins a symbol or a name.
    pub fn into_clause(mut self) -> Self {
        if let Some(Part::Words(words)) = self.0.first_mut()
            && let Some(first @ ("That" | "The" | "You" | "Your" | "It" | "At" | "Those" | "A")) =
                words.split(' ').next()
        {
            *words = (first.to_lowercase() + &words[first.len()..]).into();
        }
        self
    }

    pub fn parts(&self) -> &[Part] {
        &self.0
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn ends_a_sentence(&self) -> bool {
        matches!(self.0.last(), Some(Part::Words(words)) if words.ends_with('.'))
    }

    /// Whether the two would be read alike.
    pub fn reads_as(&self, other: &Self) -> bool {
        let same = |pair| match pair {
            (Part::Formula(a), Part::Formula(b)) => a.as_written() == b.as_written(),
            (a, b) => a == b,
        };
        self.0.len() == other.0.len() && self.0.iter().cloned().zip(other.0.iter().cloned()).all(same)
    }

    /// The formula that it ends with, as `residuals r` ends with r.
    pub fn last_formula(&self) -> Option<&Expr> {
        if let Some(Part::Formula(formula)) = self.0.last() { Some(formula) } else { None }
    }
}

/// In Unicode. `{:#}` keeps every digit.
impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().try_for_each(|part| match part {
            Part::Words(words) => f.write_str(words),
            Part::Symbols(symbols) => f.write_str(symbols),
            Part::Formula(formula) => formula.fmt(f),
        })
    }
}

impl From<Expr> for Text {
    fn from(formula: Expr) -> Self {
        Self(vec![Part::Formula(formula)])
    }
}

impl From<Part> for Text {
    fn from(part: Part) -> Self {
        Self(vec![part])
    }
}

/// A template with no gaps.
impl From<&'static str> for Text {
    fn from(template: &'static str) -> Self {
        text!(template)
    }
}

/// Words as they are, such as an author's.
impl From<String> for Text {
    fn from(words: String) -> Self {
        if words.is_empty() { Self::EMPTY } else { Self(vec![Part::Words(words.into())]) }
    }
}

macro_rules! fillers {
    ($($filler:ty: $own:ident => $text:expr,)*) => {$(
        impl ToText for $filler {
            fn to_text(&self) -> Text {
                let $own = self;
                $text
            }
        }
    )*};
}

fillers! {
    Text: text => text.clone(),
    Expr: formula => formula.clone().into(),
    Name: name => Expr::from(name).into(),
    Number: number => Expr::from(*number).into(),
    &'static str: template => text!(template),
    String: words => words.clone().into(),
    usize: count => count.to_string().into(),
}

impl<T: ToText> ToText for &T {
    fn to_text(&self) -> Text {
        (**self).to_text()
    }
}

impl<T: ToText> ToText for Option<T> {
    fn to_text(&self) -> Text {
        self.as_ref().map(T::to_text).unwrap_or_default()
    }
}
