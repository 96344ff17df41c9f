//! A page's `plot`, as a figure.

use super::keys::{CRITICAL, DIRECTIONS, SLOPE_AT};
use super::page::Given;
use super::prose::{Known, Prose};
use super::report::Fault;
use crate::engine::field::F;
use crate::engine::figure::{Figure, Mark};
use crate::engine::run::plan::{START, STEPS};
use crate::engine::run::{Method, Plan, Trace};
use crate::engine::survey::survey;
use crate::engine::{Class, Fields, Posed, ProblemError, position};
use crate::maths::{Function, Number, point_text, subscript};

const USUAL_STEPS: usize = 20;

#[derive(Debug)]
pub struct Picture {
    pub given: Given,
    pub runs: Vec<Run>,
}

#[derive(Debug)]
pub struct Run {
    pub method: Method,
    /// Its own fields, over the plot's.
    pub given: Given,
    pub label: Option<Prose>,
}

impl Picture {
    pub fn figure(&self, known: &Known) -> Result<Figure, Fault> {
        let fields = |given: &Given| given.fields(&known.fields.scope, &known.fields.rate_symbol);
        let mut figure = backdrop(&fields(&self.given), self.runs.is_empty())
            .map_err(|error| self.given.fault(error, known.source))?;
        let plan = |run: &Run| {
            let fields = fields(&run.given);
            let start = fields.point_of(&START, &figure.f);
            start
                .and_then(|start| Plan::read(run.method, &fields, start, Some(USUAL_STEPS)))
                .map_err(|error| run.given.fault(error, known.source))
        };
        let plans: Vec<_> = self.runs.iter().map(plan).collect::<Result<_, _>>()?;
        for ((run, plan), automatic) in self.runs.iter().zip(&plans).zip(labels(&plans, known.fields)) {
            let label = run.label.as_ref().map_or(Ok(automatic), |label| label.plain(known))?;
            figure.paths.push(Trace::of(&figure.f, plan).path(label));
        }
        Ok(figure)
    }
}

/// Everything but the runs.
fn backdrop(fields: &Fields, marks_start: bool) -> Posed<Figure> {
    let f = fields.function()?;
    if f.dimension() > 2 && marks_start {
        let message = format!("f has {} variables, so only a run's values can be drawn", f.dimension());
        return Err(ProblemError::new(F.name, message).help("use one or two variables, or give a start and a rate"));
    }
    let region = fields.region(f.dimension())?;
    let mut figure = Figure::of(&f);
    figure.frame = region.as_ref().map(|rows| rows.iter().map(|[low, high]| low.value()..=high.value()).collect());
    if fields.switch(&CRITICAL)? {
        figure.marks = flat_points(&f, region.as_deref())?;
    }
    if marks_start && fields.has(&START) {
        figure.marks.push(Mark::Point { at: position(&fields.point_of(&START, &f)?), label: String::new() });
    }
    if fields.has(&SLOPE_AT) || fields.has(&DIRECTIONS) {
        let at = position(&fields.smooth_point_of(&SLOPE_AT, &f)?);
        figure.marks.push(Mark::Slope { at: at.clone() });
        if let Some(directions) = fields.optional(&DIRECTIONS, Fields::matrix)? {
            if directions.ncols() != f.dimension() {
                let message = format!("each direction needs {} entries, one for each variable", f.dimension());
                return Err(ProblemError::new(DIRECTIONS.name, message));
            }
            figure.marks.extend(directions.row_iter().zip(1..).map(|(row, index)| Mark::Arrow {
                from: at.clone(),
                along: row.iter().map(|entry| entry.value()).collect(),
                label: format!("d{}", subscript(index)),
            }));
        }
    }
    Ok(figure)
}

/// Lettered from the left. No class is shown, since a question may ask for it.
fn flat_points(f: &Function, region: Option<&[[Number; 2]]>) -> Posed<Vec<Mark>> {
    let points = survey(f, region).map_err(|error| ProblemError::new(CRITICAL.name, error))?.points;
    let least = points.iter().filter(|point| point.class == Class::Minimum).map(|point| point.value).min();
    let letters = ('A'..='Z').map(String::from).chain(std::iter::repeat(String::new()));
    let marks = points.iter().zip(letters).map(|(point, label)| Mark::Critical {
        at: position(&point.at),
        class: None,
        label,
        lowest: point.class == Class::Minimum && least.is_some_and(|least| least.same(point.value)),
    });
    Ok(marks.collect())
}

/// Something that may differ between runs, in words.
type Trait<'a> = &'a dyn Fn(&Plan) -> Option<String>;

/// Names each run by what sets it apart from the others.
fn labels(plans: &[Plan], fields: &Fields) -> Vec<String> {
    let has = |plan: &Plan, field| plan.method.field(field).is_some();
    let traits: [Trait; 7] = [
        &|plan| Some(plan.method.to_string().replace('-', " ")),
        &|plan| has(plan, "rate").then(|| format!("{} = {}", fields.rate_symbol, plan.rate.0)),
        &|plan| has(plan, "beta").then(|| format!("β = {}", plan.beta.0)),
        &|plan| Some(format!("from {}", point_text(&plan.start))),
        &|plan| Some(format!("shrink {}", plan.backtracking?.shrink)),
        &|plan| Some(format!("armijo {}", plan.backtracking?.armijo)),
        &|plan| Some(format!("{} {}", plan.steps, STEPS.name)),
    ];
    let mut labels = vec![Vec::new(); plans.len()];
    for describe in traits {
        let words: Vec<_> = plans.iter().map(describe).collect();
        let mut pairs = (0..plans.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
        if pairs.any(|(a, b)| labels[a] == labels[b] && words[a] != words[b]) {
            labels.iter_mut().zip(words).for_each(|(label, word)| label.extend(word));
        }
    }
    labels.iter().map(|words| words.join(", ")).collect()
}
