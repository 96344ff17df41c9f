//! The lab's numbers in words: how each run ended, the table of steps, and the flat points.

use super::bench::{Bench, Run};
use super::dial::method_name;
use crate::engine::position;
use crate::engine::run::{Method, Stop};
use crate::engine::survey::FlatPoint;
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

pub fn flat_point_text(f: &Function, point: &FlatPoint) -> String {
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
fn name(bench: &Bench, Run { plan, .. }: &Run) -> Line {
    let rate = format!("{} {}", bench.setup.fields.rate_symbol, plan.rate.0);
    let details = [
        (plan.backtracking.is_none() && !matches!(plan.method, Method::Newton | Method::ExactSearch), rate.clone()),
        (plan.method.coasts(), format!("β {}", plan.beta.0)),
        (plan.backtracking.is_some(), "backtracking".into()),
        (bench.runs.iter().any(|run| run.plan.start != plan.start), format!("from {}", tuple(&plan.start))),
        (
            plan.backtracking.is_some()
                && bench.runs.iter().any(|run| run.plan.backtracking.is_some() && run.plan.rate != plan.rate),
            rate,
        ),
    ];
    let shown = details.into_iter().filter(|(matters, _)| *matters);
    shown.fold(Role::Plain.line(method_name(plan.method)), |line, (_, detail)| line.muted(format_args!(", {detail}")))
}

/// How a run ended, where, and by which rule; or where it has got to by `step`.
fn outcome(bench: &Bench, Run { plan, trace }: &Run, step: usize) -> [Line; 3] {
    let (taken, step) = (steps(trace.steps()), step.min(trace.steps()));
    let here = format!("at {}", rounded_point(&bench.setup.f, trace.point(step)));
    if step < trace.steps() {
        let value = format!("f ≈ {}", short(trace.values[step], 4));
        return [format!("step {step}").into(), Role::Muted.line(here), Role::Muted.line(value)];
    }
    let (role, verdict, reason) = match trace.stop {
        Stop::Converged => {
            (Role::Good, format!("converged in {taken}"), format!("‖∇f‖ ≤ {}", plan.tol.unwrap_or(Number::ZERO)))
        }
        Stop::Steps => (Role::Warn, format!("not done after {taken}"), "it used all its steps".into()),
        Stop::Stalled => (Role::Warn, format!("stalled after {taken}"), "its moves became too small".into()),
        Stop::Cycles => (Role::Bad, format!("cycles, seen in {taken}"), "it came back to an earlier point".into()),
        Stop::Diverged => (Role::Bad, format!("diverged in {taken}"), "its moves kept growing".into()),
        Stop::Undefined if plan.method == Method::Newton && trace.values[step].is_finite() => {
            (Role::Bad, format!("stuck after {taken}"), "the Hessian has no inverse".into())
        }
        Stop::Undefined => (Role::Bad, format!("undefined after {taken}"), "it left the domain of f or ∇f".into()),
    };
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
    let row = |(index, run): (usize, &Run)| {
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
    let (f, Run { plan, trace }) = (&bench.setup.f, bench.live_run());
    let (room, last) = (height.saturating_sub(2).max(1), step.unwrap_or(usize::MAX).min(trace.steps()));
    let shown: Vec<_> = if step.is_none() && last >= room && room > 4 {
        (0..room - 3).map(Some).chain([None, Some(last - 1), Some(last)]).collect()
    } else {
        ((last + 1).saturating_sub(room)..=last).map(Some).collect()
    };
    let variables = if f.dimension() <= TABLED_VARIABLES { f.variables() } else { &[] };
    let mut titles: Vec<_> = variables.iter().map(ToString::to_string).collect();
    titles.extend(["f".into(), if f.dimension() == 1 { "f′" } else { "‖∇f‖" }.into()]);
    titles.extend(plan.finds_rate().then(|| bench.setup.fields.rate_symbol.to_string()));

    let mut gradient = f.gradient_tape().evaluator::<f64>();
    let mut numbers = |t: usize| {
        let slope = gradient.all(trace.point(t)).reduce(f64::hypot).unwrap_or(0.0);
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
    let survey = match &bench.survey {
        Ok(survey) => survey,
        Err(error) => return Role::Muted.line(format_args!("None shown: {error}.")).wrap(width, palette.charset),
    };
    let mut table = Table::default();
    for point in &survey.points {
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
    let note = match (survey.complete && survey.searched.is_none(), survey.points.is_empty()) {
        _ if survey.curve => "A whole curve of points is flat, and is not listed.",
        (true, true) => "f is flat nowhere.",
        (true, false) => "There are no others.",
        (false, true) => "None was found, though there may be some.",
        (false, false) => "There may be others.",
    };
    [table.lines(width, palette.charset), Role::Muted.line(note).wrap(width, palette.charset)].concat()
}
