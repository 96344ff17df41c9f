//! What can be wrong with typed mathematics, and the words for it.

use std::fmt;
use std::ops::Range;

use super::{DEPTH_LIMIT, LENGTH_LIMIT};
use crate::maths::Name;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NotationError {
    pub fault: Fault,
    /// Bytes of the text that was read.
    pub span: Range<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fault {
    Empty,
    TooLong,
    TooDeep,
    NotFinite,
    Stray(char),
    BadNumber(String),
    DecimalComma(String),
    UnknownWord {
        word: String,
        suggestion: Option<String>,
        known: Vec<Name>,
    },
    UnknownChoice {
        word: String,
        choices: String,
    },
    NumberAfterValue {
        suggestion: String,
    },
    Ambiguous {
        text: String,
        readings: [String; 2],
    },
    MissingValue,
    MissingArgument(String),
    Unclosed(char),
    Unopened(char),
    BadFactorial,
    RaggedRows,
    /// It reads, but is not the sort of thing wanted.
    WrongShape {
        found: String,
        wanted: String,
    },
}

impl Fault {
    /// How to mend it.
    pub fn help(&self) -> Option<String> {
        Some(match self {
            Self::Stray(',' | ';') => "one value is wanted here".into(),
            Self::Stray('\\') => "write it without LaTeX: 1/2, sqrt(x), pi".into(),
            Self::DecimalComma(fixed) => match fixed.rsplit_once('.') {
                Some((thousands, rest)) if rest.len() == 3 && thousands.parse::<i32>().is_ok_and(|n| n != 0) => {
                    format!("write {fixed}, or {thousands}{rest}")
                }
                _ => format!("write {fixed}"),
            },
            Self::UnknownWord { suggestion: Some(suggestion), .. } => format!("did you mean {suggestion}?"),
            Self::UnknownWord { known, .. } if known.is_empty() => {
                "a number is wanted here, such as 0.25 or 1/3".into()
            }
            Self::UnknownWord { known, .. } => {
                format!("you can use {}", known.iter().map(Name::to_string).collect::<Vec<_>>().join(", "))
            }
            Self::UnknownChoice { choices, .. } => format!("say {choices}"),
            Self::NumberAfterValue { suggestion } => format!("write {suggestion}"),
            Self::Ambiguous { readings: [first, second], .. } => format!("write {first} or {second}"),
            Self::MissingArgument(function) => format!("write {function}(x)"),
            Self::RaggedRows => "in [2 -1; -1 2], a sign that starts an entry has no space after it".into(),
            _ => return None,
        })
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Empty => write!(f, "there is nothing here to read"),
            Self::TooLong => write!(f, "this is too long: the limit is {LENGTH_LIMIT} characters"),
            Self::TooDeep => write!(f, "this is nested too deeply: the limit is depth {DEPTH_LIMIT}"),
            Self::NotFinite => write!(f, "this has no finite value"),
            Self::Stray(c) if c.is_control() => write!(f, "a control character (U+{:04X}) is here", u32::from(*c)),
            Self::Stray(c) => write!(f, "“{c}” does not belong here"),
            Self::BadNumber(text) => write!(f, "“{text}” is not a number"),
            Self::DecimalComma(_) => write!(f, "decimals take a point, and a comma separates entries"),
            Self::UnknownWord { word, .. } => write!(f, "“{word}” is not a name or function known here"),
            Self::UnknownChoice { word, .. } => {
                write!(f, "“{word}” is not one of the choices")
            }
            Self::NumberAfterValue { .. } => write!(f, "an operator is missing before this number"),
            Self::Ambiguous { text, .. } => write!(f, "“{text}” can be read in two ways"),
            Self::MissingValue => write!(f, "a value is missing here"),
            Self::MissingArgument(function) => write!(f, "{function} has nothing to act on"),
            Self::Unclosed(c) => write!(f, "this “{c}” is never closed"),
            Self::Unopened(c) => write!(f, "this “{c}” closes nothing"),
            Self::BadFactorial => write!(f, "“!” follows a whole number up to 170"),
            Self::RaggedRows => write!(f, "the rows have different lengths"),
            Self::WrongShape { found, wanted } => write!(f, "this is {found}, but {wanted} is wanted"),
        }
    }
}

impl fmt::Display for NotationError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let help = self.fault.help().map(|help| format!(": {help}")).unwrap_or_default();
        // Both may quote what was typed.
        f.write_str(&format!("{}{help}", self.fault).replace(char::is_control, ""))
    }
}
