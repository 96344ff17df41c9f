//! The path of a run: its jumps, a marker on each iterate that has room for one, and where it left the frame.

use std::collections::HashSet;

use super::viewport::{Spot, distance};
use super::{Canvas, Ink, Stroke, curve};
use crate::maths::Function;

/// This many steps are drawn one by one, and at most as many again are picked from the rest.
const DRAWN_STEPS: usize = 1500;
/// Past these, only the last iterate is numbered.
const NUMBERED_STEPS: usize = 5;

/// Iterates closer than this many cells are not both numbered.
const NUMBER_SPACING: f64 = 3.0;
/// Markers closer than this many cells touch.
const TOUCHING: f64 = 2.0;

/// The least gap in cells between a run's markers.
#[derive(Clone, Copy)]
pub(super) struct Spacing {
    early: f64,
    later: f64,
}

impl Spacing {
    /// A run with the plot to itself has a marker on each of its first steps.
    pub const ALONE: Self = Self { early: 1.0, later: 3.0 };

    pub fn even(gap: f64) -> Self {
        Self { early: gap, later: gap }
    }

    /// Among others, a short run shows every step that it can, and a long one leaves its line to be seen.
    pub fn in_company(points: usize) -> Self {
        Self { early: TOUCHING, later: if points <= 30 { TOUCHING } else { 6.0 } }
    }
}

/// The steps to draw of a run with `count` points. The stride is odd so that a run that bounces still does.
pub(super) fn thinned(count: usize) -> impl Iterator<Item = usize> {
    let last = count.saturating_sub(1);
    let rest = (DRAWN_STEPS..last).step_by((count / DRAWN_STEPS) | 1);
    (0..last.min(DRAWN_STEPS)).chain(rest).chain((count > 0).then_some(last))
}

pub(super) struct Trail {
    series: usize,
    /// Each step that is drawn, with its place, up to the first one after the run was last in view.
    stops: Vec<Stop>,
}

struct Stop {
    step: usize,
    spot: Spot,
    is_marked: bool,
}

impl Trail {
    /// `points` are steps with their coordinates. Markers keep apart, and off those of `rivals`.
    pub fn new(
        canvas: &Canvas,
        series: usize,
        points: impl Iterator<Item = (usize, [f64; 2])>,
        spacing: Spacing,
        rivals: &[Self],
    ) -> Self {
        let view = canvas.view;
        let stop = |(step, point)| Some(Stop { step, spot: view.spot(point)?, is_marked: false });
        let mut stops: Vec<_> = points.map_while(stop).collect();
        // A diverging run would otherwise go on slashing across the picture.
        stops.truncate(stops.iter().rposition(|stop| view.holds(stop.spot)).map_or(NUMBERED_STEPS, |last| last + 2));

        let taken: HashSet<_> = rivals
            .iter()
            .flat_map(|rival| &rival.stops)
            .filter(|stop| stop.is_marked)
            .map(|stop| view.cell(stop.spot))
            .collect();
        let mut marked: Vec<Spot> = Vec::new();
        let last = stops.len().saturating_sub(1);
        let head = stops.last().filter(|stop| view.holds(stop.spot)).map(|stop| view.centred(stop.spot));
        for (index, stop) in stops.iter_mut().enumerate().filter(|(_, stop)| view.holds(stop.spot)) {
            let centre = view.centred(stop.spot);
            let room = if index <= NUMBERED_STEPS { spacing.early } else { spacing.later };
            let has_room = || {
                (index == 0 || head.is_none_or(|head| distance(head, centre) >= room.min(TOUCHING)))
                    && marked.iter().rev().take(64).all(|other| distance(*other, centre) >= room)
            };
            stop.is_marked = index == last || !taken.contains(&view.cell(centre)) && has_room();
            if stop.is_marked {
                marked.push(centre);
            }
        }
        Self { series, stops }
    }

    /// Joins iterates that lie on the graph of `f`.
    pub fn draw_jumps(&self, canvas: &mut Canvas, f: &Function, stroke: Stroke) {
        let mut f = f.tape().evaluator();
        for [from, to] in self.stops.array_windows() {
            curve::jump(canvas, &mut f, [from.spot, to.spot], stroke, Ink::Series(self.series));
        }
    }

    /// Joins the iterates exactly.
    pub fn draw_line(&self, canvas: &mut Canvas, stroke: Stroke) {
        for [from, to] in self.stops.array_windows() {
            canvas.segment(from.spot, to.spot, stroke, Ink::Series(self.series));
        }
    }

    /// Aims each long jump at the middle of its markers, which looks better on a map. A crawl keeps its true shape.
    pub fn draw_route(&self, canvas: &mut Canvas, stroke: Stroke) {
        let view = canvas.view;
        let end = |stop: &Stop, is_jump| if stop.is_marked && is_jump { view.centred(stop.spot) } else { stop.spot };
        for [from, to] in self.stops.array_windows() {
            let is_jump = distance(from.spot, to.spot) > 3.0;
            canvas.segment(end(from, is_jump), end(to, is_jump), stroke, Ink::Series(self.series));
        }
    }

    pub fn draw_markers(&self, canvas: &mut Canvas) {
        let ink = Ink::Series(self.series);
        for stop in self.stops.iter().filter(|stop| stop.is_marked) {
            canvas.glyph(stop.spot, canvas.palette.marker(self.series), ink);
        }
        if let Some((edge, from, to)) = self.exit(canvas) {
            canvas.arrowhead(edge, from, to.spot, ink);
        }
    }

    /// Where the run left the frame for good, the spot that it came from, and the stop that it went to.
    fn exit(&self, canvas: &Canvas) -> Option<(Spot, Spot, &Stop)> {
        let [from, to] = self.stops.last_chunk().filter(|[_, to]| !canvas.view.holds(to.spot))?;
        canvas.view.clip(from.spot, to.spot).map(|(_, edge)| (edge, from.spot, to))
    }

    /// Names the first iterates and the last, where each is clear of the others.
    pub fn number(&self, canvas: &mut Canvas, name: impl Fn(usize) -> String) {
        let early = self.stops.iter().take(NUMBERED_STEPS + 1);
        let marked = self.stops.first().into_iter().chain(self.stops.last()).chain(early).filter(|stop| stop.is_marked);
        let exit = self.exit(canvas).map(|(edge, _, to)| (edge, to.step));
        let mut named: Vec<Spot> = Vec::new();
        for (spot, step) in exit.into_iter().chain(marked.map(|stop| (stop.spot, stop.step))) {
            let centre = canvas.view.centred(spot);
            if named.iter().all(|other| distance(*other, centre) >= NUMBER_SPACING) {
                canvas.label(spot, &name(step), Ink::Series(self.series));
                named.push(centre);
            }
        }
    }

    /// Picks out the point that the run has reached, and names it.
    pub fn flag_head(&self, canvas: &mut Canvas, all: &[Self], name: impl Fn(usize) -> String) {
        let (Some(head), Some(stop @ Stop { step: 1.., .. })) = (self.head(), self.stops.last()) else { return };
        let (marker, ink, view) = (canvas.palette.marker(self.series), Ink::Series(self.series), canvas.view);
        let is_beside = |other: &Spot| distance(view.centred(*other), view.centred(head)) < NUMBER_SPACING;
        // With no colour, the names of runs that end together must say whose they are.
        let is_shared = canvas.palette.is_plain() && all.iter().filter_map(Self::head).filter(is_beside).count() > 1;
        let name = name(stop.step);
        canvas.glyph(head, marker, ink);
        canvas.flag(head, &if is_shared { format!("{name} ({marker})") } else { name }, ink);
    }

    /// Where the run is now, if that is in view.
    pub fn head(&self) -> Option<Spot> {
        self.stops.last().filter(|stop| stop.is_marked).map(|stop| stop.spot)
    }
}
