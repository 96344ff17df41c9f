//! What is recorded of an exercise while it is worked.

use std::sync::Arc;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Activity, Aid, Cells, Exercise, Origin, Outcome, Place, Rating, Skill};
use crate::engine::{ProblemResult, Watcher};
use crate::{engine::Slip, grade::Verdict};

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr, Serialize, Deserialize)]
#[strum(serialize_all = "kebab-case")]
#[serde(rename_all = "kebab-case")]
pub enum Source {
    Lesson,
    Quiz,
    Review,
}

/// One checked answer, or one value revealed.
#[derive(Clone, Copy, Debug)]
pub struct Attempt<'a> {
    pub time: Timestamp,
    pub verdict: Verdict,
    pub aid: Aid,
    pub slips: &'a [Slip],
    /// Nothing of the exercise is left to answer after it.
    pub finishes: bool,
}

impl Attempt<'_> {
    /// It ends the exercise with the right answer, which the learner found.
    pub(super) fn solves(&self) -> bool {
        self.finishes && self.aid != Aid::Revealed && self.verdict == Verdict::Correct
    }
}

/// Something done to an exercise. Making the same moves again brings it back as it was left.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Move {
    Check(String),
    Hint,
    GoBack,
    GoOn,
    Switch(Cells),
}

impl Move {
    /// If `watcher` stops it, the exercise is left as it was, since half a search could call a right answer wrong.
    pub fn make(&self, exercise: &mut Exercise, watcher: &Arc<dyn Watcher>) -> ProblemResult<Option<Outcome>> {
        let mut after = exercise.clone();
        after.question.problem = after.question.problem.watched(Arc::clone(watcher));
        let mut outcome = None;
        match self {
            Self::Check(text) => outcome = after.check(text),
            Self::Hint => outcome = after.hint(),
            Self::GoBack => after.go_back(),
            Self::GoOn => after.go_on(),
            Self::Switch(cells) => after.switch(*cells),
        }
        watcher.go_on()?;
        after.question.problem = after.question.problem.unwatched();
        *exercise = after;
        Ok(outcome)
    }
}

/// An answer and what was said of it, as they were shown.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Said {
    /// The step's label. It is empty for a final answer.
    pub step: String,
    /// It is empty if there was none, or the value was shown.
    pub answer: String,
    pub feedback: String,
}

/// The first thing that went wrong in a go, kept to be looked at again.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Miss {
    /// In milliseconds since 1970.
    time: i64,
    pub place: Place,
    pub skill: String,
    pub source: Source,
    pub origin: Origin,
    pub said: Said,
    pub is_partial: bool,
    /// Their names.
    pub slips: Vec<String>,
}

impl Miss {
    pub fn time(&self) -> Timestamp {
        Timestamp::from_millisecond(self.time).unwrap_or_default()
    }
}

/// One go at one exercise. Keep it until the exercise is left: it sees that the skill is rated once, by the worst
/// attempt. A miss is rated as it is saved, so walking away does not undo it; anything better waits for the finish.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Try {
    pub place: Place,
    pub skill: String,
    pub(super) source: Source,
    pub(super) worst: Rating,
    pub(super) is_rated: bool,
    /// Without one, the go cannot be taken up again, and a miss in it cannot be looked at.
    pub origin: Option<Origin>,
    pub moves: Vec<Move>,
    pub is_finished: bool,
    /// Of the attempt about to be recorded.
    #[serde(skip)]
    pub said: Said,
    pub(super) has_kept_miss: bool,
}

impl Try {
    pub fn new(place: Place, skill: impl Into<String>, source: Source) -> Self {
        Self {
            place,
            skill: skill.into(),
            source,
            worst: Rating::Good,
            is_rated: false,
            origin: None,
            moves: Vec::new(),
            is_finished: false,
            said: Said::default(),
            has_kept_miss: false,
        }
    }

    pub fn of(self, origin: Origin) -> Self {
        Self { origin: Some(origin), ..self }
    }

    /// Help from outside the exercise counts as a hint does.
    pub fn take_help(&mut self) {
        self.worst = self.worst.min(Rating::Hard);
    }

    pub fn is_missed(&self) -> bool {
        self.worst == Rating::Again
    }

    /// The skill's new state, if `attempt` settles the rating.
    pub(super) fn settle(&self, attempt: &Attempt, before: Option<&Skill>) -> Option<Skill> {
        let is_settled = self.is_missed() || attempt.finishes;
        (is_settled && !self.is_rated).then(|| Skill::rated(before, self.worst, attempt.time))
    }

    /// The attempt as a miss to keep, if it is the go's first.
    pub(super) fn miss(&self, attempt: &Attempt) -> Option<Miss> {
        if self.has_kept_miss || !matches!(attempt.verdict, Verdict::Wrong | Verdict::Partial) {
            return None;
        }
        Some(Miss {
            time: attempt.time.as_millisecond(),
            place: self.place.clone(),
            skill: self.skill.clone(),
            source: self.source,
            origin: self.origin.clone()?,
            said: self.said.clone(),
            is_partial: attempt.verdict == Verdict::Partial,
            slips: attempt.slips.iter().map(|slip| slip.name.into()).collect(),
        })
    }

    /// What its draft is kept under. A later go with the same key takes its place. A quiz keeps its own answers.
    pub(super) fn key(&self) -> Option<String> {
        match (self.source, self.origin.as_ref()?) {
            (_, Origin::Own { kind, fields }) => Some(format!("own {kind} {fields:?}")),
            (Source::Lesson, Origin::Page { ask, .. }) => Some(page_key(&self.place, *ask)),
            (Source::Review, _) => Some(review_key(&self.skill)),
            (Source::Quiz, _) => None,
        }
    }

    pub(super) fn activity(&self) -> Activity {
        match (self.source, &self.origin) {
            (_, Some(Origin::Own { .. })) => Activity::OwnProblem,
            (Source::Lesson, _) => Activity::Lesson,
            (Source::Review, _) => Activity::Practice,
            (Source::Quiz, _) => Activity::Quiz,
        }
    }
}

pub(super) fn page_key(place: &Place, ask: usize) -> String {
    format!("page {} {ask} {}", place.lesson, place.page)
}

pub(super) fn review_key(skill: &str) -> String {
    format!("review {skill}")
}
