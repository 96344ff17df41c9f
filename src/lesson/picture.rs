//! A page's `plot`, as a figure.

use super::keys::{CRITICAL, DIRECTIONS, SHOW, SLOPE_AT};
use super::prose::{Holes, Prose};
use super::report::Fault;
use super::written_fields::WrittenFields;
use crate::engine::Value;
use crate::engine::field::F;
use crate::engine::figure::{Figure, Mark, Scene, frame_of};
use crate::engine::fit::{self, BATCH, Experiment, SCALE};
use crate::engine::landscape::landscape;
use crate::engine::run::plan::{START, STEPS, USUAL_STEPS};
use crate::engine::run::{Method, Plan, Trace};
use crate::engine::{Fields, ProblemError, ProblemResult, position};
use crate::maths::{Function, Number, point_text, subscript};

#[derive(Debug)]
pub struct Picture {
    pub given: WrittenFields,
    pub runs: Vec<PlotRun>,
    /// Whether the runs fit data, rather than descend a formula.
    pub is_fit: bool,
}

#[derive(Debug)]
pub struct PlotRun {
    pub method: &'static Method,
    /// Its own fields, over the plot's.
    pub given: WrittenFields,
    pub label: Option<Prose>,
}

impl Picture {
    pub fn figure(&self, holes: &Holes) -> Result<Figure, Fault> {
        let (fields, fault) = (fields_of(&self.given, holes), |error| self.given.fault(error, holes.source));
        if self.is_fit {
            return fit::picture::compare(&fields, &self.fits(holes)?).map_err(fault);
        }
        let mut figure = backdrop(&fields, self.runs.is_empty()).map_err(fault)?;
        let plan = |run: &PlotRun, fields: &Fields| {
            Plan::read(
                run.method,
                fields,
                (figure.f.variables(), fields.point_of(&START, &figure.f)?),
                Some(USUAL_STEPS),
            )
        };
        let runs = self.labelled(holes, plan)?;
        figure.paths = runs.into_iter().map(|(label, (plan, _))| Trace::of(&figure.f, &plan).path(label)).collect();
        Ok(figure)
    }

    pub fn experiment(&self, holes: &Holes) -> Result<Experiment, Fault> {
        Experiment::new(self.fits(holes)?).map_err(|error| self.given.fault(error, holes.source))
    }

    fn fits(&self, holes: &Holes) -> Result<Vec<(String, Fields)>, Fault> {
        let runs = self.labelled(holes, |_, fields| Ok(fit::picture::read_run(fields)?.1))?;
        Ok(runs.into_iter().map(|(label, (_, fields))| (label, fields)).collect())
    }

    /// Each run as `plan` reads it, with its name.
    fn labelled(
        &self,
        holes: &Holes,
        plan: impl Fn(&PlotRun, &Fields) -> ProblemResult<Plan>,
    ) -> Result<Vec<(String, Read)>, Fault> {
        let read = |run: &PlotRun| {
            let fields = fields_of(&run.given, holes);
            plan(run, &fields).map(|plan| (plan, fields)).map_err(|error| run.given.fault(error, holes.source))
        };
        let read: Vec<_> = self.runs.iter().map(read).collect::<Result<_, _>>()?;
        let name =
            |(run, automatic): (&PlotRun, String)| run.label.as_ref().map_or(Ok(automatic), |label| label.plain(holes));
        let names: Vec<_> = self.runs.iter().zip(labels(&read)).map(name).collect::<Result<_, _>>()?;
        Ok(names.into_iter().zip(read).collect())
    }
}

/// A run's plan, and the fields that it was read from.
type Read = (Plan, Fields);

fn fields_of(given: &WrittenFields, holes: &Holes) -> Fields {
    given.with_values(&holes.fields.scope, &holes.fields.rate_symbol)
}

/// Everything but the runs.
fn backdrop(fields: &Fields, marks_start: bool) -> ProblemResult<Figure> {
    let f = fields.function()?;
    if f.dimension() > 2 && marks_start {
        let message = format!("f has {} variables, so only a run's values can be drawn", f.dimension());
        return Err(ProblemError::new(F.name, message).help("use one or two variables, or give a start and a rate"));
    }
    let region = fields.region(f.dimension())?;
    let mut figure = Figure::of(&f);
    figure.frame = region.as_deref().map(frame_of);
    if fields.optional(&SHOW, Fields::word::<String>)?.is_some() {
        if marks_start {
            return Err(
                ProblemError::new(SHOW.name, "there is no run to draw the loss of").help("give a start and a rate")
            );
        }
        figure.scene = Scene::Loss { unit: "step", least: least_value(&f) };
    }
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

/// The global minimum, where it is proved to be one.
fn least_value(f: &Function) -> Option<f64> {
    landscape(f, None).ok()?.global_minimum().map(Number::value)
}

/// Lettered from the left. No class is shown, since a question may ask for it.
fn flat_points(f: &Function, region: Option<&[[Number; 2]]>) -> ProblemResult<Vec<Mark>> {
    let landscape = landscape(f, region).map_err(|error| ProblemError::new(CRITICAL.name, error))?;
    let (points, least) = (&landscape.points, landscape.known_lowest().map(|lowest| lowest.value));
    let letters = ('A'..='Z').map(String::from).chain(std::iter::repeat(String::new()));
    let marks = points.iter().zip(letters).map(|(point, label)| Mark::Critical {
        at: position(&point.at),
        class: None,
        label,
        lowest: point.is_proved_minimum() && least.is_some_and(|least| least.same(point.value)),
    });
    Ok(marks.collect())
}

/// Something that may differ between runs, in words.
type Trait<'a> = &'a dyn Fn(&Read) -> Option<String>;

/// Names each run by what sets it apart from the others.
fn labels(plans: &[Read]) -> Vec<String> {
    let traits: [Trait; 10] = [
        &|(_, fields)| Some(fields.get(BATCH.name).map_or_else(|| "all rows".into(), |size| format!("batch {size}"))),
        &|(_, fields)| Some(if fields.switch(&SCALE).ok()? { "scaled" } else { "unscaled" }.into()),
        &|(plan, _)| Some(plan.method.title.into()),
        &|(plan, fields)| Some(format!("{} = {}", fields.rate_symbol, plan.settings().rate.as_ref()?.0)),
        &|(plan, _)| Some(format!("β = {}", plan.settings().beta.as_ref()?.0)),
        &|(plan, _)| {
            let values = plan
                .settings()
                .constants
                .iter()
                .map(|(name, value)| format!("{name} = {}", Value::of_matrix(value.clone())));
            Some(values.collect::<Vec<_>>().join(", ")).filter(|values| !values.is_empty())
        },
        &|(plan, _)| Some(format!("from {}", point_text(&plan.start))),
        &|(plan, _)| Some(format!("shrink {}", plan.settings().backtracking?.shrink)),
        &|(plan, _)| Some(format!("armijo {}", plan.settings().backtracking?.armijo)),
        &|(plan, _)| Some(format!("{} {}", plan.steps, STEPS.name)),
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
