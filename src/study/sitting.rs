//! A sitting of review: skills in turn, each with fresh numbers, until every one has been answered without a miss.

use std::collections::VecDeque;

use jiff::Timestamp;
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_pcg::Pcg64;

use super::{Progress, Slot, Topic, Variant};

/// How many other questions come before a missed skill does again.
const GAP: usize = 3;

/// How one skill has gone.
#[derive(Clone, Debug)]
pub struct Card {
    pub topic: Topic,
    pub mastery_before: f64,
    pub misses: usize,
    pub is_cleared: bool,
}

#[derive(Debug)]
pub struct Sitting {
    pub cards: Vec<Card>,
    /// Indices of the cards still to come. The first is the one being worked.
    queue: VecDeque<usize>,
    served: Vec<Variant>,
}

impl Sitting {
    pub fn new<'a>(topics: impl IntoIterator<Item = &'a Topic>, progress: &Progress, now: Timestamp) -> Self {
        let card = |topic: &Topic| Card {
            topic: topic.clone(),
            mastery_before: progress.mastery(&topic.skill, now),
            misses: 0,
            is_cleared: false,
        };
        let cards: Vec<_> = topics.into_iter().map(card).collect();
        Self { queue: (0..cards.len()).collect(), cards, served: Vec::new() }
    }

    /// Begins with a question like one that was missed elsewhere.
    pub fn after(self, missed: Variant) -> Self {
        Self { served: vec![missed], ..self }
    }

    /// The index of the card being worked.
    pub fn current(&self) -> Option<usize> {
        self.queue.front().copied()
    }

    /// How many questions are to come, with the current one, if none is missed.
    pub fn left(&self) -> usize {
        self.queue.len()
    }

    /// A question for the current card. A card whose pages are all broken is passed over.
    pub fn serve(&mut self, seed: u64, progress: &Progress) -> Option<Variant> {
        while let Some(card) = self.current() {
            let slots = self.preferred(&self.cards[card].topic, seed, progress);
            let draw = |served: &[Variant]| slots.iter().find_map(|slot| slot.draw(seed, served));
            // With every variant used, any but the last will do, and failing that the last.
            let last = &self.served[self.served.len().saturating_sub(1)..];
            if let Some(variant) = draw(&self.served).or_else(|| draw(last)).or_else(|| draw(&[])) {
                self.served.push(variant.clone());
                return Some(variant);
            }
            self.skip();
        }
        None
    }

    /// The current question has been worked to its end.
    pub fn finish(&mut self, is_missed: bool) {
        let Some(card) = self.queue.pop_front() else { return };
        self.cards[card].is_cleared = !is_missed;
        if is_missed {
            self.cards[card].misses += 1;
            self.queue.insert(GAP.min(self.queue.len()), card);
        }
    }

    pub fn skip(&mut self) {
        self.queue.pop_front();
    }

    /// The page just missed; then pages that the learner has met; and of those, the ones that can change their numbers.
    fn preferred<'a>(&self, topic: &'a Topic, seed: u64, progress: &Progress) -> Vec<&'a Slot> {
        let missed = self.served.iter().rfind(|variant| variant.item.skill == topic.skill);
        let mut slots: Vec<_> = topic.slots.iter().collect();
        slots.shuffle(&mut Pcg64::seed_from_u64(seed));
        slots.sort_by_cached_key(|slot| {
            let is_met = progress.is_seen(&slot.place());
            let is_near = is_met || slot.lesson.id == topic.lesson.id;
            let is_stale = !slot.page().varies() && slot.page().kind() != Some("choice");
            (missed.is_none_or(|missed| missed.slot != **slot), !is_near, is_stale, !is_met)
        });
        slots
    }
}
