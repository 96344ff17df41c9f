//! One page of a lesson, which gives a variant for each seed.

use std::sync::OnceLock;

use pulldown_cmark::{Event, Parser};

use super::latex::{self, MARKDOWN};
use super::prose::{Prose, words};
use super::refusal::Refusal;
use super::report::{Fault, Report};
use super::standard::{self, Merits, Standard, sound};
use super::template::{Origin, Template};
use super::variant::PageVariant;
use super::vary::stream;

/// How many draws a seed tries, before it settles for one that set the standard.
const TRIES: usize = 40;

#[derive(Debug)]
pub struct Page {
    /// As given, or else made from the title or from the place after the last page that has either.
    pub id: String,
    /// It may be empty.
    pub title: String,
    pub(super) template: Template,
    standard: OnceLock<Result<Standard, Fault>>,
}

impl Page {
    pub(super) fn new(id: String, title: String, template: Template) -> Self {
        Self { id, title, template, standard: OnceLock::new() }
    }

    pub fn is_exercise(&self) -> bool {
        self.template.is_exercise()
    }

    /// The kind of its problem, if it has one.
    pub fn kind(&self) -> Option<&'static str> {
        self.template.problem().map(|problem| match problem.origin {
            Origin::Engine(kind) => kind.name,
            Origin::Choice(_) => "choice",
            Origin::Parts(_) => "formula",
        })
    }

    /// Whether another seed can give other numbers, or other options.
    pub fn varies(&self) -> bool {
        self.template.vary.count() > 1 || self.template.pool().is_some()
    }

    /// An exercise's skill for each ask. Other pages have none.
    pub fn skills(&self) -> &[String] {
        self.template.problem().filter(|problem| !problem.is_example).map_or(&[], |problem| &problem.skills)
    }

    /// Its text and questions as plain words, with no numbers drawn and no answer given away.
    pub fn words(&self) -> String {
        let asks = self.template.problem().into_iter().flat_map(|problem| &problem.asks);
        let texts = self.template.text.iter().chain(asks.filter_map(|ask| ask.prompt.as_ref()));
        let texts = texts.chain(self.template.parts().iter().map(|part| &part.prompt));
        texts.map(|prose| words(&prose.unfilled())).collect::<Vec<_>>().join(" ")
    }

    /// The formulas that its text sets on lines of their own, unless they depend on drawn numbers.
    pub fn displayed_formulas(&self) -> Vec<String> {
        let text = self.template.text.as_ref().map(Prose::unfilled).unwrap_or_default();
        let formula = |event| match event {
            Event::DisplayMath(maths) if !maths.contains('…') => latex::to_unicode(&maths).ok(),
            _ => None,
        };
        Parser::new_ext(&text, MARKDOWN).filter_map(formula).collect()
    }

    /// The page with one set of numbers. A seed gives the same on every machine.
    pub fn variant(&self, seed: u64) -> Result<PageVariant, Report> {
        let mut faults = self.template.text_faults();
        match self.choose(seed) {
            Ok(variant) if faults.is_empty() => return Ok(variant),
            Ok(_) => {}
            Err(fault) => faults.push(fault),
        }
        Err(Report::new(&self.template.source, faults))
    }

    fn choose(&self, seed: u64) -> Result<PageVariant, Fault> {
        let (template, vary, mut random) = (&self.template, &self.template.vary, stream(&self.id, seed));
        if vary.count() == 1 {
            let values = vary.allowed().next().ok_or_else(|| vary.nothing_allowed())?;
            return sound(template, &values, &mut random).map_err(Refusal::into_fault);
        }
        // It is not worked out under the lock. That work may wait on other threads, and they on this page.
        let found = self.standard.get().is_none().then(|| Standard::set(template, standard::trials(template, 0)));
        let standard = found.map_or_else(|| self.standard.wait(), |found| self.standard.get_or_init(|| found));
        let standard = standard.as_ref().map_err(Fault::clone)?;
        let own = vary.combinations(stream(&self.id, !seed)).filter(|values| vary.allows(values));
        own.take(TRIES)
            .chain(standard.reserve(seed))
            .filter_map(|values| sound(template, &values, &mut random).ok())
            .find(|variant| standard.shortfall(&Merits::of(variant)).is_none())
            .ok_or_else(|| Fault::new(vary.span.clone(), "no variant is usable"))
    }
}
