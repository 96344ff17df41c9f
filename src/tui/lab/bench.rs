//! What is on the lab's bench: the function, its flat points, the live run and the pinned ones.

use std::time::Instant;

use super::live::LiveRun;
use crate::engine::figure::{Figure, Mark, Position, frame_of};
use crate::engine::kinds::safe_rate::Curvature;
use crate::engine::lab::Setup;
use crate::engine::landscape::{CriticalPoint, Landscape, LandscapeError, landscape};
use crate::engine::methods::{METHODS, descent, momentum};
use crate::engine::run::{Method, Trace};
use crate::engine::{ProblemResult, position};
use crate::maths::{Function, Number};
use crate::plot::{self, Extent, Palette};
use crate::tui::worker::Worker;

pub const MOST_RUNS: usize = Palette::SERIES;
/// A flat point this many frames away is left out of the first view.
const NEARBY: f64 = 2.0;
/// A frame counts as at least this long, since a start beside a minimum says little of the function.
const LEAST_REACH: f64 = 3.0;

pub struct Bench {
    pub setup: Setup,
    /// None while the flat points are being looked for.
    pub landscape: Option<Result<Landscape, LandscapeError>>,
    finder: Worker<Result<Landscape, LandscapeError>>,
    /// The pinned runs, then the live ones that are not among them. `figure` has a path for each.
    pub runs: Vec<LiveRun>,
    pub pinned: usize,
    /// The settings drive each of the racers, and not just one method.
    pub is_racing: bool,
    pub figure: Figure,
    /// The view was chosen before all that it should show was known, so it follows the news.
    pub is_framing: bool,
}

impl Bench {
    pub fn new(setup: Setup) -> Self {
        let (f, figure) = (setup.f.clone(), Figure::of(&setup.f));
        let finder = Worker::start(move |messenger| messenger.send(landscape(&f, None)));
        let (landscape, runs, pinned, is_racing, is_framing) = Default::default();
        let mut bench = Self { setup, landscape, finder, runs, pinned, is_racing, figure, is_framing };
        bench.rerun();
        bench.reframe();
        bench.find_start();
        bench
    }

    pub fn is_running(&self) -> bool {
        self.runs.iter().any(LiveRun::is_running)
    }

    pub fn is_working(&self) -> bool {
        self.is_running() || !self.finder.is_done()
    }

    /// Takes in all that is worked out by `deadline`.
    pub fn catch_up(&mut self, deadline: Option<Instant>) {
        let mut has_news = false;
        for (run, shown) in self.runs.iter_mut().zip(&mut self.figure.paths) {
            if let Some(path) = run.catch_up(deadline) {
                (*shown, has_news) = (path, true);
            }
        }
        if let Some(landscape) = self.finder.news(deadline).pop() {
            (self.landscape, has_news) = (Some(landscape), true);
        }
        if self.is_framing && has_news {
            self.reframe();
        }
        self.is_framing &= self.is_working();
    }

    /// Takes new settings for the same function.
    pub fn change(&mut self, setup: Setup) {
        let has_moved = setup.plan.start != self.setup.plan.start;
        self.setup = setup;
        self.rerun();
        if has_moved {
            self.find_start();
        }
    }

    fn find_start(&mut self) {
        if !self.is_in_view(&position(&self.setup.plan.start)) {
            self.setup.region = None;
            self.reframe();
        }
    }

    pub fn rerun(&mut self) {
        self.runs.truncate(self.pinned);
        self.figure.paths.truncate(self.pinned);
        let rivals = self.racers().filter_map(|method| self.setup.by(method).ok());
        let plans = if self.is_racing {
            rivals.map(|setup| setup.plan).collect::<Vec<_>>()
        } else {
            vec![self.setup.plan.clone()]
        };
        for plan in plans {
            if !self.runs.iter().any(|run| run.plan == plan) {
                let run = LiveRun::start(&self.setup.f, plan);
                self.figure.paths.push(run.trace.path(""));
                self.runs.push(run);
            }
        }
    }

    /// The place of the run that the settings describe.
    pub fn live(&self) -> usize {
        self.runs.iter().position(|run| run.plan == self.setup.plan).unwrap_or(0)
    }

    pub fn live_run(&self) -> &LiveRun {
        &self.runs[self.live()]
    }

    pub fn can_pin(&self) -> bool {
        self.runs.len() > self.pinned
    }

    pub fn live_count(&self) -> usize {
        if self.is_racing { self.racers().count() } else { 1 }
    }

    pub fn pin(&mut self) {
        self.pinned = self.runs.len();
    }

    pub fn unpin(&mut self) {
        self.pinned = self.pinned.saturating_sub(self.live_count());
        self.rerun();
    }

    /// Plain descent, and the family of the method that is set.
    pub fn racers(&self) -> impl Iterator<Item = &'static Method> + use<> {
        let own = self.setup.method();
        let is_kin = move |method: &&Method| *method == own || !own.family.is_empty() && method.family == own.family;
        METHODS.iter().copied().filter(move |method| **method == descent::METHOD || is_kin(method))
    }

    /// Starts or ends a race. Against descent, the heavy ball stands for it in the settings, since it has a β to set.
    pub fn toggle_race(&mut self) -> ProblemResult<()> {
        let setup = match self.setup.method() {
            own if self.is_racing && own.family == descent::METHOD.family => self.setup.by(&descent::METHOD)?,
            own if *own == descent::METHOD => self.setup.by(&momentum::METHOD)?,
            _ => self.setup.clone(),
        };
        self.is_racing = !self.is_racing;
        self.change(setup);
        Ok(())
    }

    /// The steps of the longest run.
    pub fn longest(&self) -> usize {
        self.runs.iter().map(|run| run.trace.steps()).max().unwrap_or(0)
    }

    fn known_landscape(&self) -> Option<&Landscape> {
        self.landscape.as_ref()?.as_ref().ok()
    }

    pub fn flat_points(&self) -> &[CriticalPoint] {
        self.known_landscape().map_or(&[], |landscape| &landscape.points)
    }

    /// The minimum nearest the start, which does not change as the rate does.
    pub fn bowl(&self) -> Option<(&CriticalPoint, Curvature)> {
        let start = position(&self.setup.plan.start);
        let minima = self.flat_points().iter().filter(|point| point.is_proved_minimum());
        let bowls = minima.filter_map(|point| Some((point, Curvature::of(&point.eigenvalues)?)));
        bowls.min_by(|(a, _), (b, _)| distance(a, &start).total_cmp(&distance(b, &start)))
    }

    /// The flat point that a run has all but reached.
    pub fn arrival(&self, trace: &Trace) -> Option<&CriticalPoint> {
        let (start, end) = (trace.point(0), trace.point(trace.steps()));
        let nearest = self.flat_points().iter().min_by(|a, b| distance(a, end).total_cmp(&distance(b, end)));
        nearest.filter(|point| distance(point, end) <= 0.01 * distance(point, start))
    }

    /// f at the lowest minimum.
    pub fn least(&self) -> Option<f64> {
        Some(self.known_landscape()?.known_lowest()?.value.value())
    }

    /// Marks the flat points and, when a step is singled out, what the live run sees there.
    pub fn mark(&mut self, step: Option<usize>) {
        let (f, LiveRun { plan, trace, .. }) = (&self.setup.f, self.live_run());

        let here = step.filter(|step| *step <= trace.steps() && self.runs.len() == 1).map(|step| trace.point(step));
        let guide = here.map(|at| {
            let parabola = plan.recipe.uses_hessian().then(|| parabola(f, at)).flatten();
            parabola.unwrap_or_else(|| Mark::Slope { at: at.to_vec() })
        });
        self.figure.marks = self.flat_points().iter().map(critical_mark).chain(guide).collect();
    }

    fn view(&self) -> Vec<Extent> {
        self.figure.frame.iter().flatten().map(Extent::from).collect()
    }

    fn is_in_view(&self, point: &[f64]) -> bool {
        self.view().iter().zip(point).all(|(extent, x)| extent.contains(*x))
    }

    /// Goes back to the given box, or else to a view of the runs and the flat points near them.
    pub fn reframe(&mut self) {
        (self.figure.frame, self.is_framing) = (self.setup.region.as_deref().map(frame_of), self.is_working());
        if self.setup.region.is_none() {
            (self.figure.frame, self.figure.marks) = (None, Vec::new());
            let story = plot::frame(&self.figure);
            let reach = story.iter().map(|extent| extent.length()).fold(LEAST_REACH, f64::max) * NEARBY;
            let middle: Position = story.iter().map(|extent| extent.middle()).collect();
            let near = self.flat_points().iter().filter(|point| distance(point, &middle) <= reach);
            self.figure.marks = near.map(critical_mark).collect();
            self.figure.frame =
                Some(plot::frame(&self.figure).into_iter().map(|extent| extent.padded(0.05).into()).collect());
        }
    }

    /// Scales the view about a point, or about its middle if that point is out of sight.
    pub fn zoom(&mut self, scale: f64, about: &[f64]) {
        let is_seen = self.is_in_view(about);
        let zoomed = self.view().into_iter().zip(about).map(|(extent, x)| {
            let pivot = if is_seen { *x } else { extent.middle() };
            let length = extent.length() * scale;
            let is_sane = (1e-9 * pivot.abs().max(1.0)..1e12).contains(&length);
            if is_sane { Extent::around(pivot + (extent.middle() - pivot) * scale, length) } else { extent }
        });
        (self.figure.frame, self.is_framing) = (Some(zoomed.map(Into::into).collect()), false);
    }

    /// Moves the view along one variable by a share of its length.
    pub fn pan(&mut self, axis: usize, share: f64) {
        self.is_framing = false;
        if let Some(range) = self.figure.frame.as_mut().and_then(|frame| frame.get_mut(axis)) {
            let extent = Extent::from(&*range);
            *range = Extent::around(extent.at(0.5 + share), extent.length()).into();
        }
    }

    /// A round move along one variable: a small share of the view.
    pub fn stride(&self, axis: usize) -> f64 {
        plot::round_step(self.view().get(axis).map_or(1.0, |extent| extent.length()) / 60.0)
    }
}

/// What Newton's method fits at a point, in one variable.
fn parabola(f: &Function, at: &[f64]) -> Option<Mark> {
    let ([name], [x]) = (f.variables(), at) else { return None };
    let at = [Number::rounded(*x)];
    Some(Mark::parabola(name, at[0], [f.value_at(&at), f.gradient_at(&at)[0], f.hessian_at(&at).ok()?[0]]))
}

fn critical_mark(point: &CriticalPoint) -> Mark {
    Mark::Critical { at: position(&point.at), class: Some(point.class), label: String::new(), lowest: false }
}

fn distance(point: &CriticalPoint, to: &[f64]) -> f64 {
    point.at.iter().zip(to).fold(0.0, |length, (a, b)| (a.value() - b).hypot(length))
}
