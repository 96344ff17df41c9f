//! The lab's numbers in words: how each run ended, the table of steps, and the flat points.

use super::bench::Bench;
use super::live::{LiveRun, State};
use crate::engine::Value;
use crate::engine::landscape::CriticalPoint;
use crate::engine::methods::descent;
use crate::engine::position;
use crate::engine::run::{Plan, Stop};
use crate::maths::counted;
use crate::maths::{Function, Number, tuple};
use crate::plot::{Palette, class_key};
use crate::view::{Align, Charset, Line, Role, Table};

/// With more variables than this, the table leaves the point out.
const TABLED_VARIABLES: usize = 3;

/// A value rounded to so many significant figures.
pub fn short(value: f64, figures: i32) -> String {
    let number = Number::rounded(value);
    number.to_places(figures - 1 - number.magnitude()).to_string()
}

/// `x ≈ 1.35` in one variable, and `≈ (1.35, 2)` in more.
fn rounded_point(f: &Function, point: &[f64]) -> String {
    let noise = 1e-12 * point.iter().fold(0.0_f64, |size, entry| size.max(entry.abs()));
    let text = tuple(point.iter().map(|entry| short(if entry.abs() < noise { 0.0 } else { *entry }, 3)));
    if let [name] = f.variables() { format!("{name} ≈ {text}") } else { format!("≈ {text}") }
}

pub fn flat_point_text(f: &Function, point: &CriticalPoint) -> String {
    match f.variables() {
        _ if !point.at.iter().all(|entry| entry.is_readable()) => rounded_point(f, &position(&point.at)),
        [name] => format!("{name} = {}", tuple(&point.at)),
        _ => tuple(&point.at),
    }
}

fn steps(count: usize) -> String {
    counted(count, "step")
}

/// The settings that tell a run from the others.
fn name(bench: &Bench, LiveRun { plan, .. }: &LiveRun) -> Line {
    let settings = plan.settings();
    let rate = settings.rate.as_ref().map(|rate| format!("{} {}", bench.setup.fields.rate_symbol, rate.0));
    let differs = |test: &dyn Fn(&Plan) -> bool| bench.runs.iter().any(|run| test(&run.plan));
    let backtracks = settings.backtracking.is_some();
    let has_other_rate =
        differs(&|other| other.settings().backtracking.is_some() && other.settings().rate != settings.rate);
    let own = settings
        .constants
        .iter()
        .filter(|own| differs(&|other| other.method == plan.method && !other.settings().constants.contains(own)));
    let details = [
        rate.clone().filter(|_| !backtracks),
        settings.beta.as_ref().map(|beta| format!("β {}", beta.0)),
        backtracks.then(|| "backtracking".into()),
        differs(&|other| other.start != plan.start).then(|| format!("from {}", tuple(&plan.start))),
        rate.filter(|_| backtracks && has_other_rate),
    ];
    let shown = details
        .into_iter()
        .flatten()
        .chain(own.map(|(name, value)| format!("{name} {}", Value::of_matrix(value.clone()))));
    let title = if backtracks && plan.recipe.is_steepest() { descent::METHOD.title } else { plan.method.title };
    shown.fold(Role::Plain.line(title), |line, detail| line.muted(format_args!(", {detail}")))
}

/// How a run ended, where, and by which rule; or where it has got to by `step`.
fn outcome(bench: &Bench, LiveRun { plan, trace, state }: &LiveRun, step: usize) -> [Line; 3] {
    let (taken, step) = (steps(trace.steps()), step.min(trace.steps()));
    let here = format!("at {}", rounded_point(&bench.setup.f, trace.point(step)));
    let unfinished = match state {
        _ if step < trace.steps() => Some(format!("step {step}").into()),
        State::Running(_) => Some(Role::Accent.line(format_args!("running… step {step}"))),
        State::Stopped => Some(Role::Warn.line(format_args!("stopped after {taken}"))),
        State::Ended => None,
    };
    if let Some(verdict) = unfinished {
        let value = format!("f ≈ {}", short(trace.values[step], 4));
        return [verdict, Role::Muted.line(here), Role::Muted.line(value)];
    }
    let (role, verdict) = match trace.stop {
        Stop::Converged => (Role::Good, format!("converged in {taken}")),
        Stop::Steps => (Role::Warn, format!("not done after {taken}")),
        Stop::Stalled => (Role::Warn, format!("stalled after {taken}")),
        Stop::Cycles => (Role::Bad, format!("cycles, seen in {taken}")),
        Stop::Diverged => (Role::Bad, format!("diverged in {taken}")),
        Stop::Undefined => (Role::Bad, format!("stuck after {taken}")),
    };
    let reason = trace.reason(plan, bench.setup.f.name());
    let place = match (trace.stop, bench.arrival(trace)) {
        (Stop::Diverged, _) => String::new(),
        (Stop::Converged | Stop::Stalled | Stop::Steps, Some(point)) => {
            format!(
                "near {} {}",
                class_key(Some(point.class), false, Palette::default()).1,
                flat_point_text(&bench.setup.f, point)
            )
        }
        _ => here,
    };
    [role.line(verdict), Role::Muted.line(place), Role::Muted.line(reason)]
}

/// A line for each run, with as many columns as fit.
pub fn results(bench: &Bench, step: usize, width: usize, charset: Charset) -> Vec<Line> {
    let row = |(index, run): (usize, &LiveRun)| {
        let [verdict, place, reason] = outcome(bench, run, step);
        let pin = Role::Accent.line(if index < bench.pinned { "pinned" } else { "" });
        [name(bench, run), verdict, place, reason, pin].map(|cell| cell.spelt(charset))
    };
    let rows: Vec<_> = bench.runs.iter().enumerate().map(row).collect();
    let widest = |column: usize| rows.iter().map(|row| row[column].width()).max().unwrap_or(0);
    let mut widths = vec![widest(0).min(width.saturating_sub(widest(1) + 3).max(width / 3)), widest(1)];
    for column in 2..5 {
        let fits =
            widths.iter().filter(|width| **width > 0).map(|width| width + 3).sum::<usize>() + widest(column) <= width;
        widths.push(if fits { widest(column) } else { 0 });
    }
    let join = |row: &[Line; 5]| {
        row.iter().zip(&widths).filter(|(_, width)| **width > 0).fold(Line::new(), |line, (cell, width)| {
            let cell = cell.clip(*width, charset);
            let gap = Line::spaces((width + 3).saturating_sub(cell.width()));
            line.then(cell).then(gap)
        })
    };
    rows.iter().map(join).collect()
}

/// The live run's rows up to `step`, or its first and last rows when it is shown whole.
pub fn table(bench: &Bench, step: Option<usize>, (width, height): (usize, usize), charset: Charset) -> Vec<Line> {
    let (f, LiveRun { plan, trace, .. }) = (&bench.setup.f, bench.live_run());
    let (room, last) = (height.saturating_sub(2).max(1), step.unwrap_or(usize::MAX).min(trace.steps()));
    let shown: Vec<_> = if step.is_none() && last >= room && room > 4 {
        (0..room - 3).map(Some).chain([None, Some(last - 1), Some(last)]).collect()
    } else {
        ((last + 1).saturating_sub(room)..=last).map(Some).collect()
    };
    let variables = if f.dimension() <= TABLED_VARIABLES { f.variables() } else { &[] };
    let mut titles: Vec<_> = variables.iter().map(ToString::to_string).collect();
    titles.extend(["f".into(), if f.dimension() == 1 { "|f′|" } else { "‖∇f‖" }.into()]);
    titles.extend(plan.recipe.finds_rate().then(|| bench.setup.fields.rate_symbol.to_string()));

    let numbers = |t: usize| {
        let slope = trace.gradient_norms[t];
        let point = trace.point(t)[..variables.len()].iter().copied();
        point.chain([trace.values[t], slope]).chain(trace.rates.get(t).copied()).collect::<Vec<_>>()
    };
    let rows: Vec<_> = shown.into_iter().map(|t| t.map(|t| (t, numbers(t)))).collect();
    let build = |columns: usize, figures: i32| {
        let header = ["t"].into_iter().chain(titles.iter().take(columns).map(String::as_str));
        let mut table = Table::new(header).aligned(vec![Align::Right; columns + 1]).ruled();
        for row in &rows {
            let Some((t, numbers)) = row else {
                table.row([Role::Muted.line("…")]);
                continue;
            };
            let role = if Some(*t) == step { Role::Accent } else { Role::Plain };
            let cells = numbers.iter().take(columns).map(|number| role.line(short(*number, figures)));
            table.row([Role::Muted.line(t)].into_iter().chain(cells));
        }
        table
    };
    // Give up figures first, then columns.
    let plainer = [(titles.len(), 4)].into_iter().chain((1..=titles.len()).rev().map(|columns| (columns, 3)));
    let fits = |(columns, figures): (usize, i32)| {
        Some(build(columns, figures)).filter(|table| table.width(charset) <= width + columns)
    };
    plainer.into_iter().find_map(fits).map(|table| table.lines(width, charset)).unwrap_or_default()
}

/// Each flat point with its class, and what is known of any others.
pub fn flat_points(bench: &Bench, width: usize, palette: Palette) -> Vec<Line> {
    let landscape = match &bench.landscape {
        None => return vec![Role::Muted.line("Looking for them…")],
        Some(Ok(landscape)) => landscape,
        Some(Err(error)) => return Role::Muted.line(format_args!("None shown: {error}.")).wrap(width, palette.charset),
    };
    let mut table = Table::default();
    for point in &landscape.points {
        let (glyph, class) = class_key(Some(point.class), false, palette);
        let value = if point.value.is_readable() {
            format!("f = {}", point.value)
        } else {
            format!("f ≈ {}", short(point.value.value(), 4))
        };
        let cells =
            [format!("{glyph} {class}").into(), flat_point_text(&bench.setup.f, point).into(), Role::Muted.line(value)];
        table.row(cells.into_iter().take(if width < 44 { 2 } else { 3 }));
    }
    let note = match (landscape.complete && landscape.searched.is_none(), landscape.points.is_empty()) {
        _ if landscape.curve => "A whole curve of points is flat, and is not listed.",
        (true, true) => "f is flat nowhere.",
        (true, false) => "There are no others.",
        (false, true) => "None was found, though there may be some.",
        (false, false) => "There may be others.",
    };
    [table.lines(width, palette.charset), Role::Muted.line(note).wrap(width, palette.charset)].concat()
}
