//! Checks lessons: every fault of a file at once, and a count of each exercise's variants.

use std::collections::BTreeMap;
use std::path::Path;

use rayon::prelude::*;
use serde::Serialize;

use super::course::{self, File, Ids};
use super::page::Page;
use super::read::{self, Reading};
use super::report::{Fault, Report, Severity};
use super::source::Source;
use super::variants::{Refusal, SEARCHED};
use super::vary::Values;

/// How many failing draws are named.
const NAMED: usize = 3;

/// One file, checked.
#[derive(Debug)]
pub struct Checked {
    /// Empty where the file gives none.
    pub id: String,
    pub pages: usize,
    pub exercises: Vec<Tally>,
    pub report: Report,
}

/// An exercise's variants.
#[derive(Debug, Default, Serialize)]
pub struct Tally {
    pub id: String,
    /// How many combinations of values `vary` gives.
    pub combinations: u64,
    /// How many of them were looked at.
    pub tried: usize,
    /// How many are offered. It is an estimate unless all were tried.
    pub usable: u64,
    /// Of those tried, how many were passed over for each reason.
    pub passed_over: BTreeMap<String, usize>,
}

impl Checked {
    /// The built-in course, and the lessons that join it from `folder`.
    pub fn course(folder: Option<&Path>) -> Vec<Self> {
        Self::all(course::built_in().into_iter().chain(folder.into_iter().flat_map(course::in_folder)).collect())
    }

    /// A file, or each file of a folder.
    pub fn at(path: &Path) -> Vec<Self> {
        Self::all(course::at(path))
    }

    pub fn text(name: &str, source: &str) -> Self {
        Self::of(Source::new(name, source).map(read::lesson))
    }

    pub fn passes(&self) -> bool {
        self.report.count(Severity::Error) == 0
    }

    fn all(files: Vec<File>) -> Vec<Self> {
        let mut ids = Ids::default();
        let readings: Vec<_> = files.into_iter().map(|file| Ok(ids.claim(read::lesson(file?)))).collect();
        readings.into_par_iter().map(Self::of).collect()
    }

    fn of(reading: Result<Reading, Report>) -> Self {
        let Reading { lesson, source, mut faults, .. } = match reading {
            Ok(reading) => reading,
            Err(report) => return Self { id: String::new(), pages: 0, exercises: Vec::new(), report },
        };
        let mut exercises = Vec::new();
        let results: Vec<_> = lesson.pages.par_iter().map(Page::check).collect();
        for (page, (tally, found)) in lesson.pages.iter().zip(results) {
            exercises.extend(page.is_exercise().then_some(tally));
            faults.extend(found);
        }
        Self { id: lesson.id, pages: lesson.pages.len(), exercises, report: Report::new(&source, faults) }
    }
}

impl Page {
    fn check(&self) -> (Tally, Vec<Fault>) {
        let mut tally = Tally { id: self.id.clone(), combinations: self.vary.count(), ..Tally::default() };
        let (mut faults, mut sample) = (self.text_faults(), Vec::new());
        for values in self.combinations() {
            if sample.len() == SEARCHED {
                break;
            }
            tally.tried += 1;
            if self.vary.allows(&values) { sample.push(values) } else { tally.pass_over("`require` rules them out") }
        }
        let trials: Vec<_> = sample.into_par_iter().map(|values| (self.merits(&values), values)).collect();
        let standard = match self.set_standard(trials.iter().cloned()) {
            Ok(standard) => standard,
            Err(fault) => return (tally, [faults, vec![fault]].concat()),
        };
        let mut failures = Vec::new();
        for (trial, values) in trials {
            match trial.map(|merits| standard.shortfall(&merits)) {
                Ok(None) => tally.usable += 1,
                Ok(Some(reason)) | Err(Refusal::Poor(Fault { message: reason, .. })) => tally.pass_over(&reason),
                Err(Refusal::Fails(fault)) => {
                    tally.pass_over("they fail");
                    failures.push((fault, values));
                }
            }
        }
        tally.usable = (u128::from(tally.usable) * u128::from(tally.combinations) / tally.tried as u128) as u64;
        faults.extend(self.warnings(failures));
        (tally, faults)
    }

    /// A warning for each place where draws fail, naming some of them.
    fn warnings(&self, mut failures: Vec<(Fault, Values)>) -> Vec<Fault> {
        failures.sort_by_key(|(fault, values)| (fault.span.as_ref().map(|span| span.start), values.clone()));
        let warning = |group: &[(Fault, Values)]| {
            let mut named: Vec<_> = group.iter().take(NAMED).map(|(_, values)| self.vary.describe(values)).collect();
            named.extend((group.len() > NAMED).then(|| format!("and {} more", group.len() - NAMED)));
            let fault = group[0].0.clone().warning().note(format!("the draw fails with {}", named.join("; ")));
            fault.help("such draws are never offered; rule them out with `require`, or change `vary`")
        };
        failures.chunk_by(|(a, _), (b, _)| a.span == b.span).map(warning).collect()
    }
}

impl Tally {
    fn pass_over(&mut self, reason: &str) {
        *self.passed_over.entry(reason.into()).or_default() += 1;
    }

    pub fn is_exact(&self) -> bool {
        self.tried as u64 == self.combinations
    }
}
