//! The pictures of a fit: its model over its data, its path among the weights, and its loss against step.

use strum::VariantNames;

use super::scaling::Standard;
use super::{DataTable, Fit};
use crate::engine::field::{Field, Shape};
use crate::engine::figure::{Figure, Mark, Path, Scene};
use crate::engine::methods::{self, METHOD};
use crate::engine::run::plan::{STEPS, USUAL_STEPS};
use crate::engine::run::{Plan, Subject};
use crate::engine::{Fields, ProblemError, ProblemResult, position};
use crate::maths::{Builtin, Expr, Function, Name, Number};

/// A picture is drawn while the reader waits, so its runs may read only this many entries in all.
const MOST_WORK: usize = 200_000_000;

pub const SHOW: Field = Field::new("show", Shape::Word(View::VARIANTS), "which picture to draw", "loss").optional();

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString, VariantNames)]
#[strum(serialize_all = "kebab-case")]
pub(super) enum View {
    Data,
    Weights,
    Loss,
    /// The loss after each pass through the data, which is the fair measure of a batch size.
    Passes,
}

/// Reads one of several runs that are compared. A setting that they share is passed over by a method that has no use for it.
pub fn read_run(fields: &Fields) -> ProblemResult<(Fit, Plan)> {
    let (method, mut own) = (methods::chosen(fields)?, fields.clone());
    for field in methods::fields().iter().filter(|field| method.field(field.name).is_none()) {
        own.remove(field.name);
    }
    Fit::read(&own, Some(USUAL_STEPS))
}

/// One picture of these labelled runs, on the data and in the units of the first. With none, it shows `plot`'s data alone.
pub fn compare(plot: &Fields, runs: &[(String, Fields)]) -> ProblemResult<Figure> {
    let mut fits = runs.iter().map(|(_, fields)| read_run(fields)).collect::<ProblemResult<Vec<_>>>()?;
    let work = |(fit, plan): &(Fit, Plan)| (fit.rows() * fit.weights()).saturating_mul(plan.steps + 1);
    if fits.iter().map(work).fold(0, usize::saturating_add) > MOST_WORK {
        let error = ProblemError::new(STEPS.name, "these runs are too large to draw while the reader waits");
        return Err(error.help("take fewer steps or less data, or make the page an experiment"));
    }
    if fits.is_empty() {
        let mut still = plot.clone();
        still.set(METHOD.name, methods::exact_search::METHOD.name);
        still.set(STEPS.name, "0");
        fits.push(read_run(&still)?);
    }
    let first = &fits[0].0;
    let view = plot.optional(&SHOW, Fields::word)?.unwrap_or_else(|| first.usual_view());
    let path = |((label, _), (fit, plan)): (&(String, Fields), &(Fit, Plan))| {
        let mut trace = fit.trace(plan, &())?;
        if matches!(view, View::Data | View::Weights) {
            if fit.weights() != first.weights() {
                return Err(ProblemError::new(SHOW.name, "these runs differ in their weights").help("show their loss"));
            }
            fit.scaling.iter().for_each(|scaling| trace.convert(|v| scaling.unscaled(v)));
            first.scaling.iter().for_each(|scaling| trace.convert(|w| scaling.scaled(w)));
        }
        let mut path = trace.path(label);
        if let (View::Passes, Some(batches)) = (view, &fit.batches) {
            path.values = path.values.iter().copied().step_by(batches.per_pass()).collect();
        }
        Ok(path)
    };
    let mut figure = first.picture(view, runs.iter().zip(&fits).map(path).collect::<ProblemResult<_>>()?)?;
    if view == View::Data {
        figure.keep_in_view = figure.paths.iter().filter_map(|path| path.points.last().cloned()).collect();
    }
    match (&mut figure.scene, first.minima()) {
        (Scene::Landscape, [best]) => {
            figure.marks.push(Mark::Critical { at: position(best), class: None, label: String::new(), lowest: true });
        }
        (Scene::Loss { least, .. }, [best]) => {
            let own = first.value_at(best);
            let agrees = |fit: &Fit| matches!(fit.minima(), [best] if fit.value_at(best).same(own));
            *least = fits.iter().all(|(fit, _)| agrees(fit)).then(|| own.value());
        }
        _ => {}
    }
    Ok(figure)
}

impl Fit {
    /// The columns that vary.
    fn features(table: &DataTable<Number>) -> Vec<usize> {
        (0..table.columns).filter(|j| table.constant(*j).is_none()).collect()
    }

    fn has_data_view(&self, table: &DataTable<Number>) -> bool {
        let features = Self::features(table).len();
        (features == 1 || features == 2 && !self.loss.is_squares()) && table.columns <= features + 1
    }

    pub(super) fn usual_view(&self) -> View {
        match self.given() {
            Some(table) if self.has_data_view(table) => View::Data,
            Some(_) if self.weights() <= 2 => View::Weights,
            _ => View::Loss,
        }
    }

    pub(super) fn picture(&self, view: View, paths: Vec<Path>) -> ProblemResult<Figure> {
        let refuse = |needs: &str| ProblemError::new(SHOW.name, format!("that picture needs x and y, with {needs}"));
        let (f, scene) = match (view, self.given()) {
            (View::Data, Some(table)) if self.has_data_view(table) => self.model(table)?,
            (View::Data, _) => return Err(refuse("one feature, or two and the logistic loss")),
            (View::Weights, Some(_)) if self.weights() <= 2 => (self.formula()?.clone(), Scene::Landscape),
            (View::Weights, _) => return Err(refuse("one weight or two")),
            (View::Loss | View::Passes, _) => {
                let unit = if view == View::Passes { "pass" } else { "step" };
                (Function::new(0.into(), vec![Name::new("w")])?, Scene::Loss { unit, least: None })
            }
        };
        Ok(Figure { paths, scene, ..Figure::of(&f) })
    }

    /// The prediction as a function of the features, in the data's own units, and then of the weights.
    fn model(&self, table: &DataTable<Number>) -> ProblemResult<(Function, Scene)> {
        let features = Self::features(table);
        let name = |k: usize| Name::indexed("x", (features.len() > 1).then_some(k as u32 + 1));
        let standard = |j: usize| self.scaling.as_ref().map_or(Standard::UNCHANGED, |s| s.columns[j]);
        let term = |(j, w): (usize, &Name)| {
            let feature = |k| (Expr::from(&name(k)) - standard(j).centre.into()) / standard(j).spread.into();
            features.iter().position(|own| *own == j).map_or(table.entries[j].into(), feature) * w.into()
        };
        let score = Expr::sum(self.names.iter().enumerate().map(term));
        let raw = |i: usize, j: usize| (table.row(i)[j] * standard(j).spread + standard(j).centre).value();
        let labels = table.labels.iter().enumerate();
        let (prediction, scene) = match (&features[..], self.loss.is_squares()) {
            (&[a, b], _) => {
                (score, Scene::Classes(labels.map(|(i, y)| ([raw(i, a), raw(i, b)], y.is_positive())).collect()))
            }
            (_, true) => (score, Scene::Scatter(labels.map(|(i, y)| [raw(i, features[0]), y.value()]).collect())),
            (_, false) => {
                let points = labels.map(|(i, y)| [raw(i, features[0]), f64::from(u8::from(y.is_positive()))]);
                (score.call(Builtin::Sigmoid), Scene::Scatter(points.collect()))
            }
        };
        let variables = (0..features.len()).map(name).chain(self.names.iter().cloned()).collect();
        Ok((Function::new(prediction, variables)?, scene))
    }
}
