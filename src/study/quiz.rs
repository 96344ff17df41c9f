//! A quiz: how its paper is set, what has been answered, and its marks.

use std::sync::Arc;

use jiff::{SignedDuration, Timestamp};
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;

use super::{Aid, Attempt, Slot, Source, Store, StoreError, Try, Variant};
use crate::grade::{Mark, Verdict, read};
use crate::lesson::Lesson;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Terms {
    pub count: usize,
    pub limit: Option<SignedDuration>,
    /// With the lessons and the count, it fixes the paper.
    pub seed: u64,
}

impl Terms {
    pub const USUAL_COUNT: usize = 10;

    /// The usual quiz. Its seed is kept short, so that it can be passed to a friend.
    pub fn usual(seed: u64) -> Self {
        Self { count: Self::USUAL_COUNT, limit: None, seed: seed % 100_000 }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer {
    Unseen,
    Blank,
    Unreadable(String),
    Given(String),
}

#[derive(Debug)]
pub struct Quiz {
    pub terms: Terms,
    pub paper: Vec<Variant>,
    answers: Vec<Answer>,
    began: Timestamp,
}

/// A question after the paper is handed in.
#[derive(Clone, Debug)]
pub struct Marked {
    pub variant: Variant,
    /// `None` if it was not answered.
    pub mark: Option<Mark>,
    pub answer: Answer,
}

impl Quiz {
    /// The paper is short if the lessons run out of different questions. `None` if they have none at all.
    pub fn set(lessons: &[Arc<Lesson>], terms: Terms, now: Timestamp) -> Option<Self> {
        let paper = set_paper(lessons, terms);
        (!paper.is_empty()).then(|| Self { terms, answers: vec![Answer::Unseen; paper.len()], paper, began: now })
    }

    pub fn answers(&self) -> &[Answer] {
        &self.answers
    }

    /// It is only read, not marked, so it can be changed at no cost.
    pub fn write(&mut self, question: usize, text: &str) {
        let Some((variant, answer)) = self.paper.get(question).zip(self.answers.get_mut(question)) else { return };
        *answer = match read(&variant.item.question.solution.answer().form, text) {
            _ if text.trim().is_empty() => Answer::Blank,
            Ok(_) => Answer::Given(text.into()),
            Err(_) => Answer::Unreadable(text.into()),
        };
    }

    pub fn time_taken(&self, now: Timestamp) -> SignedDuration {
        now.duration_since(self.began).clamp(SignedDuration::ZERO, self.terms.limit.unwrap_or(SignedDuration::MAX))
    }

    pub fn time_left(&self, now: Timestamp) -> Option<SignedDuration> {
        Some(self.terms.limit? - self.time_taken(now))
    }

    pub fn is_out_of_time(&self, now: Timestamp) -> bool {
        self.time_left(now).is_some_and(|left| left.is_zero())
    }

    pub fn mark(&self) -> Vec<Marked> {
        let marked = |(variant, answer): (&Variant, &Answer)| {
            let mark = match answer {
                Answer::Given(text) | Answer::Unreadable(text) => Some(variant.item.question.mark(text)),
                Answer::Unseen | Answer::Blank => None,
            };
            Marked { variant: variant.clone(), mark, answer: answer.clone() }
        };
        self.paper.iter().zip(&self.answers).map(marked).collect()
    }
}

impl Marked {
    /// 2 for a right answer, and 1 for a partial one.
    pub fn half_marks(&self) -> usize {
        match self.mark.as_ref().map(|mark| mark.verdict) {
            Some(Verdict::Correct) => 2,
            Some(Verdict::Partial | Verdict::Carried) => 1,
            _ => 0,
        }
    }

    pub fn is_missed(&self) -> bool {
        self.half_marks() < 2
    }

    /// A question passed over counts as a miss. One never reached, or unreadable, says nothing about the skill.
    pub fn record(&self, store: &mut Store, time: Timestamp) -> Result<(), StoreError> {
        let (verdict, aid, slips) = match (&self.mark, &self.answer) {
            (Some(mark), _) => (mark.verdict, Aid::None, mark.slips.as_slice()),
            (None, Answer::Unseen) => return Ok(()),
            (None, _) => (Verdict::Wrong, Aid::Revealed, [].as_slice()),
        };
        let mut go = Try::new(self.variant.slot.place(), &self.variant.item.skill, Source::Quiz);
        store.record(&mut go, &Attempt { time, verdict, aid, slips, finishes: true })
    }
}

/// Each question comes from a page used least so far, of another kind than the last where there is one, and then from
/// the lesson, skill and kind used least. Progress plays no part, so that a seed gives everyone the same paper.
fn set_paper(lessons: &[Arc<Lesson>], terms: Terms) -> Vec<Variant> {
    let mut random = Pcg64::seed_from_u64(terms.seed);
    let mut pool: Vec<_> = lessons.iter().flat_map(Slot::all_in).collect();
    pool.shuffle(&mut random);
    let mut paper: Vec<Variant> = Vec::new();
    while paper.len() < terms.count {
        let wear = |slot: &Slot| {
            let uses = |is_like: &dyn Fn(&Slot) -> bool| paper.iter().filter(|set| is_like(&set.slot)).count();
            let same_kind = |other: &Slot| other.page().kind() == slot.page().kind();
            [
                uses(&|other| other.shares_page(slot)),
                usize::from(paper.last().is_some_and(|last| same_kind(&last.slot))),
                uses(&|other| Arc::ptr_eq(&other.lesson, &slot.lesson)),
                uses(&|other| other.skill() == slot.skill()),
                uses(&same_kind),
            ]
        };
        let Some(next) = (0..pool.len()).min_by_key(|&index| wear(&pool[index])) else { break };
        match pool[next].draw(random.next_u64(), &paper) {
            Some(variant) => paper.push(variant),
            None => drop(pool.remove(next)),
        }
    }
    paper
}
