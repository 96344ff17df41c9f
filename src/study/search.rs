//! Finds the pages that speak of some words.

use std::cmp::Reverse;
use std::sync::Arc;

use super::Bookmark;
use crate::lesson::Lesson;
use crate::maths::greek_name;

/// How many words an excerpt has before the one that was found, and in all.
const LEAD: usize = 4;
const EXCERPT: usize = 24;

/// What other courses call things, and what these lessons do.
const OTHER_NAMES: [(&str, &str); 3] = [("learning rate", "rate"), ("step size", "rate"), ("minibatch", "mini batch")];

pub struct Index(Vec<Indexed>);

struct Indexed {
    page: Bookmark,
    /// The terms of its title. A lesson's first page also stands for the lesson's.
    title: Vec<String>,
    /// Each word of its text, with its terms.
    words: Vec<(String, Vec<String>)>,
}

#[derive(Clone, Debug)]
pub struct Hit {
    pub page: Bookmark,
    /// Words from the page, and whether each is one that was looked for.
    pub excerpt: Vec<(String, bool)>,
}

impl Index {
    pub fn of(lessons: &[Arc<Lesson>]) -> Self {
        let pages = lessons.iter().flat_map(|lesson| (0..lesson.pages.len()).map(move |page| (lesson, page)));
        let index = |(lesson, at): (&Arc<Lesson>, usize)| {
            let page = &lesson.pages[at];
            let of_lesson = if at == 0 { lesson.title.as_str() } else { "" };
            Indexed {
                page: Bookmark { lesson: lesson.clone(), page: at },
                title: terms(&format!("{} {of_lesson}", page.title)),
                words: page.words().split_whitespace().map(|word| (word.to_owned(), terms(word))).collect(),
            }
        };
        Self(pages.map(index).collect())
    }

    /// The pages that have every word, or a word that begins with it. Titles come first, and teaching before exercises.
    pub fn find(&self, query: &str) -> Vec<Hit> {
        let singular = |term: &String| term.strip_suffix('s').filter(|stem| stem.len() > 3).unwrap_or(term).to_owned();
        let mut wanted: Vec<_> = terms(query).iter().map(singular).collect();
        wanted.sort();
        wanted.dedup();
        let mut found: Vec<_> = self.0.iter().filter_map(|page| Some((page.score(&wanted)?, page))).collect();
        found.sort_by_key(|(score, _)| Reverse(*score));
        found.into_iter().map(|(_, page)| Hit { page: page.page.clone(), excerpt: page.excerpt(&wanted) }).collect()
    }
}

fn has(terms: &[String], wanted: &str) -> bool {
    terms.iter().any(|term| term.starts_with(wanted))
}

impl Indexed {
    fn score(&self, wanted: &[String]) -> Option<usize> {
        let of_word = |word: &String| {
            let uses = self.words.iter().filter(|(_, terms)| has(terms, word)).count();
            Some(uses.min(5) + if has(&self.title, word) { 10 } else { 0 }).filter(|score| *score > 0)
        };
        let score: usize = wanted.iter().map(of_word).sum::<Option<_>>().filter(|score| *score > 0)?;
        Some(if self.page.lesson.pages[self.page.page].is_exercise() { score } else { 2 * score })
    }

    fn excerpt(&self, wanted: &[String]) -> Vec<(String, bool)> {
        let is_wanted = |terms: &[String]| wanted.iter().any(|word| has(terms, word));
        let start = self.words.iter().position(|(_, terms)| is_wanted(terms)).unwrap_or(0).saturating_sub(LEAD);
        let words = self.words.iter().skip(start).take(EXCERPT).map(|(word, terms)| (word.clone(), is_wanted(terms)));
        let cut = |is_cut: bool| is_cut.then(|| ("…".to_owned(), false));
        cut(start > 0).into_iter().chain(words).chain(cut(start + EXCERPT < self.words.len())).collect()
    }
}

/// The words of a text in one spelling: lower case, `minimise` for `minimize`, and `alpha` for α.
fn terms(text: &str) -> Vec<String> {
    let spelt = |c: char| match (c, greek_name(c)) {
        ('∇', _) => " nabla ".into(),
        (_, Some(name)) => format!(" {name} "),
        _ => c.to_string(),
    };
    let text = text.chars().map(spelt).collect::<String>().to_lowercase();
    let text = OTHER_NAMES.iter().fold(text, |text, (other, own)| text.replace(other, own)).replace("iz", "is");
    text.split(|c: char| !c.is_alphanumeric()).filter(|term| !term.is_empty()).map(String::from).collect()
}
