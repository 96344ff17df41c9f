//! A solution's results, for programs.

use serde::ser::{Serialize, Serializer};

use crate::maths::Number;

#[derive(Clone, Debug)]
pub enum Fact {
    /// NaN stands for a number that there is not.
    Number(f64),
    Numbers(Vec<f64>),
    /// Rows of this width, laid end to end.
    Rows(usize, Vec<f64>),
    Word(&'static str),
    Flag(bool),
    List(Vec<Fact>),
    Record(Vec<(&'static str, Fact)>),
}

impl Fact {
    pub const NOTHING: Self = Self::Number(f64::NAN);

    pub fn numbers<'a>(numbers: impl IntoIterator<Item = &'a Number>) -> Self {
        Self::Numbers(numbers.into_iter().map(|number| number.value()).collect())
    }
}

impl From<Number> for Fact {
    fn from(number: Number) -> Self {
        Self::Number(number.value())
    }
}

impl Serialize for Fact {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Number(number) => number.serialize(out),
            Self::Numbers(numbers) => numbers.serialize(out),
            Self::Rows(width, entries) => out.collect_seq(entries.chunks(*width)),
            Self::Word(word) => word.serialize(out),
            Self::Flag(flag) => flag.serialize(out),
            Self::List(facts) => facts.serialize(out),
            Self::Record(facts) => out.collect_map(facts.iter().map(|(key, fact)| (key, fact))),
        }
    }
}
