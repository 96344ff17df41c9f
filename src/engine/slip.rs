//! A known mistake. Each is defined beside the working that makes it, with the words that explain it.

use std::cmp::Ordering;
use std::fmt;

use super::{Fields, ProblemResult, Step, Value};
use crate::maths::Text;
use crate::text;

type FieldChange = fn(&mut Fields) -> ProblemResult<()>;

/// The slip's name is what it is known and saved by. Slips that share one are the same mistake, made another way.
#[derive(Clone, Copy)]
pub struct Slip {
    pub name: &'static str,
    /// The mistake in a few words, for lists.
    pub title: &'static str,
    /// Which way it is made, where there are several: a counter can be off in either direction.
    pub version: usize,
    /// For a slip in a method, the lines that it puts in the rule, in place of those with the same names.
    /// A convention gives its whole rule, which the learner may copy.
    pub lines: &'static str,
    /// For another course's convention, how to ask for that one.
    pub switch: &'static str,
    /// For a convention that is the same problem with other fields, the change to them.
    pub(super) change: Option<FieldChange>,
    /// It is made at the end of a run, however many rows come before.
    pub is_at_end: bool,
    /// It is only for a learner's own problem, whose statement they did not see before answering.
    pub is_only_on_own: bool,
    /// What went wrong, in the learner's own numbers, and then what to do. Never the value itself.
    pub explain: fn(&Fork) -> Text,
}

impl Slip {
    const CONVENTION: &str = "other-convention";

    pub const fn new(name: &'static str, title: &'static str, explain: fn(&Fork) -> Text) -> Self {
        Self {
            name,
            title,
            version: 0,
            lines: "",
            switch: "",
            change: None,
            is_at_end: false,
            is_only_on_own: false,
            explain,
        }
    }

    /// An answer that is right in a course with another convention.
    pub const fn convention(explain: fn(&Fork) -> Text) -> Self {
        Self::new(Self::CONVENTION, "following another course's convention", explain)
    }

    pub const fn version(self, version: usize) -> Self {
        Self { version, ..self }
    }

    pub const fn lines(self, lines: &'static str) -> Self {
        Self { lines, ..self }
    }

    pub const fn switch(self, switch: &'static str) -> Self {
        Self { switch, ..self }
    }

    pub(super) const fn changing(self, change: FieldChange) -> Self {
        Self { change: Some(change), ..self }
    }

    pub const fn at_end(self) -> Self {
        Self { is_at_end: true, ..self }
    }

    pub fn is_convention(self) -> bool {
        self.name == Self::CONVENTION
    }
}

impl PartialEq for Slip {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for Slip {}

impl Ord for Slip {
    fn cmp(&self, other: &Self) -> Ordering {
        self.name.cmp(other.name)
    }
}

impl PartialOrd for Slip {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Debug for Slip {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name)
    }
}

/// The first step at which a slip's working parts from the right one.
#[derive(Clone, Debug)]
pub struct Fork {
    pub slip: Slip,
    pub slipped: Step,
    pub right: Step,
}

impl Fork {
    /// The learner's line: `3 + 0.25·2 = 3.5`.
    pub fn yours(&self) -> Text {
        let Step { value, .. } = &self.slipped;
        match self.slipped.stages().pop() {
            Some(stage) if self.is_formula() => stage.text,
            Some(stage) => text!("{}{}{}", stage.text, self.slipped.link(), value),
            None => self.found(),
        }
    }

    /// What they found: `x₁ = 3.5`.
    pub fn found(&self) -> Text {
        let step = self.slipped.result();
        // A slip's rule may number its lines otherwise.
        text!("{}{}{}", self.right.result().label, step.link(), step.value)
    }

    /// The right line, short of its value: `x₁ = 3 − 0.25·2`.
    pub fn right_line(&self) -> Text {
        let working = self.right_working();
        if working.to_string() == self.right.label.to_string() { working } else { self.right.lead(&working) }
    }

    /// The same without its label. Where the answer is a formula, the numbers would give it away.
    pub fn right_working(&self) -> Text {
        let mut stages = self.right.stages().into_iter();
        let stage = if self.is_formula() { stages.next() } else { stages.take(2).next_back() };
        stage.map_or_else(|| self.right.label.clone(), |stage| stage.text)
    }

    pub fn is_formula(&self) -> bool {
        matches!(self.right.value, Value::Formulas(_))
    }
}
