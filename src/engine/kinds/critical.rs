//! All the critical points of a function, each classified.

use std::sync::Arc;

use nalgebra::DMatrix;
use strum::{EnumString, VariantNames};

use super::classify::{TEST_SLIPS, facing, test_step, write_evidence};
use crate::engine::calculus::{self, DERIVATIVE_SLIPS, curvature_symbol, definition, position, slope_symbol};
use crate::engine::field::{BOX, F, Field, GIVEN, PLACES, REPORT, Shape, VARS};
use crate::engine::figure::{Figure, Mark, frame_of};
use crate::engine::landscape::{CriticalPoint, Doubt, Landscape, Lowest, is_global_minimum, landscape};
use crate::engine::{
    Caveat, Cell, Class, Column, Fact, Fields, Fork, Form, Kind, ListedPoint, Part, PointsForm, ProblemError,
    ProblemResult, Quantity, Sheet, Slip, Step, Task, Value, Word,
};
use crate::maths::Text;
use crate::maths::{Expr, Function, Name, Number, Relation};
use crate::text;

/// With more points than this, an exercise fills in the test at each.
const TESTED_BY_HAND: usize = 5;
const SEE_POINTS: &str = "ask for the points to see what was found";

#[derive(Clone, Copy, PartialEq, EnumString, VariantNames)]
#[strum(serialize_all = "kebab-case")]
enum Ask {
    Points,
    Count,
    Value,
}

const ASK: Field = Field::ask(Ask::VARIANTS);
const CLASS: Field = Field::new(
    "class",
    Shape::Word(&["minimum", "maximum", "saddle", "inconclusive"]),
    "only points of this class",
    "saddle",
)
.optional();

/// These two are found by comparing lists, so no working makes them.
pub const MISSED_POINT: Slip = Slip::new("missed-point", "missing a critical point", solve_again);
pub const EXTRA_POINT: Slip = Slip::new("extra-point", "listing a point that is not critical", solve_again);

fn solve_again(_: &Fork) -> Text {
    "Solve for a zero gradient again.".into()
}

pub static CRITICAL: Kind = Kind {
    name: "critical",
    about: "Find and classify every critical point",
    table: &[&[F, BOX, CLASS, ASK, GIVEN, VARS, PLACES, REPORT]],
    example: &[("f", "x^3 - 3x + y^2")],
    slips: &[&TEST_SLIPS, &DERIVATIVE_SLIPS, &[MISSED_POINT, EXTRA_POINT]],
    pose: |fields| Ok(Arc::new(Critical::read(fields)?)),
};

struct Critical {
    f: Function,
    landscape: Landscape,
    given_box: Option<Vec<[Number; 2]>>,
    only: Option<Word>,
    ask: Ask,
    has_report: bool,
    /// The lowest minimum or, if maxima are asked for, the highest maximum.
    extreme: Result<Option<Lowest>, Doubt>,
    /// Each corner, once for every class that it may be given.
    corners: Vec<ListedPoint>,
    /// Infinitely many points are of the class asked for, along a curve or repeating for ever.
    is_endless: bool,
}

impl Critical {
    fn read(fields: &Fields) -> ProblemResult<Self> {
        let f = fields.function()?;
        let (given_box, only) = (fields.region(f.dimension())?, fields.optional(&CLASS, Fields::word)?);
        let search =
            |f: &Function| landscape(f, given_box.as_deref()).map_err(|error| ProblemError::new(F.name, error));
        let (landscape, seeks_maxima) = (search(&f)?, only == Some(Word::Maximum));
        let upside_down =
            if seeks_maxima || !landscape.corners.is_empty() { Some(search(&f.negated()?)?) } else { None };
        let extreme = upside_down.as_ref().filter(|_| seeks_maxima).unwrap_or(&landscape).lowest.clone();
        let corners = upside_down.map(|upside_down| corner_classes(&landscape, &upside_down)).unwrap_or_default();
        let (ask, has_report) = (fields.word(&ASK)?, fields.has(&REPORT));
        let mut task = Self { f, landscape, given_box, only, ask, has_report, extreme, corners, is_endless: false };
        task.is_endless = task.has_wanted_curve()? || ask == Ask::Count && task.has_endless_count()?;
        if let Some(doubt) = task.value_doubt().filter(|_| ask == Ask::Value) {
            return Err(ProblemError::new(F.name, format!("cannot tell that value: {doubt}")).help(SEE_POINTS));
        }
        Ok(task)
    }

    fn wants(&self, class: Word) -> bool {
        self.only.is_none_or(|only| only == class)
    }

    /// Along a curve the Hessian is singular, so the test is silent. In three variables it may also find a saddle.
    fn has_wanted_curve(&self) -> ProblemResult<bool> {
        for at in &self.landscape.on_curve {
            let eigenvalues = calculus::eigenvalues_of(&self.f.hessian_at(at)?).unwrap_or_default();
            if self.wants(Class::of(&eigenvalues).into()) {
                return Ok(true);
            }
        }
        let may_differ = self.f.dimension() > 2 && !self.f.is_quadratic() && !self.seeks_extreme();
        match self.landscape.on_curve.first().filter(|_| may_differ) {
            Some(at) => Err(ProblemError::new(CLASS.name, format!("cannot tell: {}", Doubt::Curve(at.clone())))),
            None => Ok(false),
        }
    }

    /// A count is of the whole domain, unless there is a box or f is periodic.
    fn has_endless_count(&self) -> ProblemResult<bool> {
        let (f, landscape) = (&self.f, &self.landscape);
        let seen = landscape.points.iter().filter(|point| self.wants(point.class.into())).count();
        let (values_repeat, slopes_repeat) =
            (landscape.repeats(f, &[f.expr().clone()]), landscape.repeats(f, f.gradient()));
        let is_confined = self.given_box.is_some() || values_repeat.contains(&true);
        if !is_confined && seen > 0 && slopes_repeat.contains(&true) {
            return Ok(true);
        }
        if landscape.complete && (is_confined || !slopes_repeat.contains(&false)) {
            return Ok(false);
        }
        let place = self.region().map(|region| format!(" with {region}")).unwrap_or_default();
        let message = format!("cannot tell how many there are: the search found {seen}{place}, and there may be more");
        let help = if self.given_box.is_some() { SEE_POINTS } else { "give a box to count in" };
        Err(ProblemError::new(BOX.name, message).help(help))
    }

    fn seeks_extreme(&self) -> bool {
        !matches!(self.only, Some(Word::Saddle | Word::Inconclusive))
    }

    fn value_doubt(&self) -> Option<Doubt> {
        match self.landscape.on_curve.first() {
            _ if self.seeks_extreme() => self.extreme.clone().err(),
            Some(at) if self.is_endless => Some(Doubt::Curve(at.clone())),
            _ => (!self.landscape.complete).then_some(Doubt::Incomplete),
        }
    }
}

/// The second-derivative test says nothing at a corner, so any class will do that is not proved false.
fn corner_classes(landscape: &Landscape, upside_down: &Landscape) -> Vec<ListedPoint> {
    let classes = landscape.corners.iter().flat_map(|corner| {
        let same = upside_down.corners.iter().find(|other| other.at == corner.at);
        let (is_minimum, is_maximum) = (corner.is_minimum, same.and_then(|other| other.is_minimum));
        let is_possible = move |class: &&Word| match class {
            Word::Minimum => is_minimum.unwrap_or(is_maximum != Some(true)),
            Word::Maximum => is_maximum.unwrap_or(is_minimum != Some(true)),
            Word::Saddle => is_minimum != Some(true) && is_maximum != Some(true),
            _ => true,
        };
        let listed = |class: &Word| ListedPoint { at: corner.at.clone(), class: Some(*class) };
        Word::CLASSES.iter().filter(is_possible).map(listed)
    });
    classes.collect()
}

impl Task for Critical {
    fn setting(&self) -> Text {
        let is_whole_domain = self.ask == Ask::Count && self.is_endless && self.given_box.is_none();
        let place = self.region().filter(|_| !is_whole_domain).map(|region| text!(", for {}", region));
        text!("Let {}{}.", definition(&self.f), place)
    }

    fn question(&self) -> Text {
        let wanted = match self.only {
            None => "critical points",
            Some(Word::Minimum) => "local minima",
            Some(Word::Maximum) => "local maxima",
            Some(Word::Saddle) => "saddle points",
            Some(_) => "inconclusive points",
        };
        match (self.ask, self.only) {
            (Ask::Points, None) => "Find its critical points, and classify each by the second-derivative test.".into(),
            (Ask::Points, Some(_)) => text!("Find its {}, by the second-derivative test.", wanted),
            (Ask::Count, None) => text!("How many {} has it?", wanted),
            (Ask::Count, Some(_)) => text!("How many {} does the second-derivative test find?", wanted),
            (Ask::Value, Some(Word::Maximum)) => {
                text!("Find the greatest value of {} among its {}.", self.f.name(), wanted)
            }
            (Ask::Value, None) => text!("Find the least value of {} among its local minima.", self.f.name()),
            (Ask::Value, _) => text!("Find the least value of {} among its {}.", self.f.name(), wanted),
        }
    }

    fn work(&self, sheet: &mut Sheet) -> ProblemResult<()> {
        let (f, points) = (&self.f, &self.landscape.points);
        if let Some(sides) = self.given_box.as_ref().filter(|_| f.dimension() <= 2) {
            // Outside its box, f may mean nothing: a negative width, say.
            let frame = frame_of(sides);
            sheet.picture(|| Figure { frame: Some(frame), ..Figure::of(f) });
        } else {
            calculus::picture(sheet, f, points.iter().map(|point| &point.at).chain(&self.landscape.on_curve));
        }
        let gradient = calculus::gradient(sheet, f, Part::Asked)?;
        let slopes = if f.dimension() == 1 { "the derivative" } else { "every partial derivative" };
        let advice = format!("Set {slopes} to zero, and solve. Factor rather than divide.");
        let equations: Vec<_> = gradient.iter().map(|slope| slope.clone().equals(0)).collect();
        let flat =
            listing(points.iter().map(|point| ListedPoint { at: point.at.clone(), class: None }), self.landscape.curve);
        let step = Step::new(
            "flat",
            text!("Where {}", slope_symbol(f.name(), f.dimension()).equals(0)),
            self.form(false, None),
            flat,
        );
        sheet.write(step.advice(advice).because(Text::join(equations, ",  ")));
        let classes = self.test_each(sheet)?;

        let is_wanted = |(_, class): &(&CriticalPoint, Word)| self.wants(*class);
        let wanted: Vec<_> = points.iter().zip(classes.iter().copied()).filter(is_wanted).collect();
        sheet.point = if let [(only, _)] = wanted.as_slice() { Some(only.at.clone()) } else { self.best(&classes) };
        let listed = wanted
            .iter()
            .map(|(point, class)| ListedPoint { at: point.at.clone(), class: self.only.is_none().then_some(*class) });
        let step = match (self.ask, listing(listed, self.is_endless)) {
            (Ask::Points, list) => Step::new(
                "points",
                if self.has_report { "So" } else { "Answer" },
                self.form(self.only.is_none(), self.only),
                list,
            )
            .advice("Solve for a zero gradient, then apply the test at each point.")
            .part(Part::Given),
            (Ask::Count, list) => {
                let count = if let Value::Points(list) = &list { Number::count(list.len()).into() } else { list };
                Step::new("count", "How many", Form::Count, count).advice("Count the points of the kind asked for.")
            }
            (Ask::Value, _) => self.value_step(sheet, &classes),
        };
        // Where more is to be reported of the point, this is no longer the answer.
        sheet.write(if self.has_report { step.part(Part::Aside) } else { step.unnamed() });
        sheet.withhold_picture();
        self.conclude(sheet, &wanted);
        Ok(())
    }

    fn slips(&self) -> Vec<Slip> {
        TEST_SLIPS.into_iter().chain(DERIVATIVE_SLIPS).collect()
    }

    /// Some courses count corners as critical points.
    fn other_answers(&self) -> Vec<Value> {
        let count = Number::count(self.landscape.points.len() + self.landscape.corners.len());
        let has_choice = self.ask == Ask::Count && self.only.is_none() && !self.is_endless;
        Vec::from_iter(has_choice.then(|| count.into()))
    }

    fn is_global(&self, at: &[Number], class: Word) -> Option<bool> {
        is_global_minimum(&facing(&self.f, class).ok()?, self.given_box.as_deref(), at)
    }

    fn is_modelled(&self) -> bool {
        true
    }

    fn variables(&self) -> &[Name] {
        self.f.variables()
    }
}

fn listing(points: impl Iterator<Item = ListedPoint>, is_endless: bool) -> Value {
    if is_endless { Value::Word(Word::InfinitelyMany) } else { Value::Points(points.collect()) }
}

impl Critical {
    fn region(&self) -> Option<Text> {
        let side = |([low, high], name): (&[Number; 2], &Name)| {
            Expr::closed(*low).compared(Relation::AtMost, name).compared(Relation::AtMost, Expr::closed(*high))
        };
        Some(Text::join(self.landscape.searched.as_ref()?.iter().zip(self.f.variables()).map(side), " and "))
    }

    fn form(&self, needs_classes: bool, only: Option<Word>) -> Form {
        Form::Points(PointsForm { f: self.f.clone(), needs_classes, only, corners: self.corners.clone() })
    }

    /// Writes the test at each point, as a table, and gives each one's class.
    fn test_each(&self, sheet: &mut Sheet) -> ProblemResult<Vec<Word>> {
        let (f, points, n) = (&self.f, &self.landscape.points, self.f.dimension());
        if points.is_empty() {
            return Ok(Vec::new());
        }
        let from = sheet.steps().len();
        let mark = |point: &CriticalPoint, class| Mark::Critical {
            at: position(&point.at),
            class,
            label: String::new(),
            lowest: false,
        };
        for point in points {
            sheet.draw(mark(point, None));
        }
        let formulas =
            calculus::hessian(sheet, f, f.with_rules(calculus::rules(sheet.approach))?.gradient(), Part::Asked)?;
        let evidence = (n > 1).then(|| if n == 2 { calculus::determinant_symbol() } else { Expr::symbol("λ") });
        let titles = [curvature_symbol(f.name(), n)].into_iter().chain(evidence).map(Column::new);
        sheet.table.columns = [Column::new("point")].into_iter().chain(titles).chain([Column::new("class")]).collect();
        let part = if points.len() <= TESTED_BY_HAND { Part::Asked } else { Part::Given };
        let mut classes = Vec::new();
        for (row, point) in points.iter().enumerate() {
            let is_copy = formulas.iter().all(Expr::is_constant);
            let hessian =
                calculus::hessian_at(sheet, row, f, &formulas, &point.at, if is_copy { Part::Given } else { part });
            let mut cells = vec![Cell::Text(Value::vector(&point.at).marked()), sheet.last_cell()];
            let eigenvalues = self.eigenvalues(point, &hessian);
            if n > 1 {
                cells.push(Cell::Step(sheet.steps().len()));
                write_evidence(sheet, row, &hessian, &eigenvalues, part);
            }
            let mut step = test_step(&sheet.approach, row, f.name(), &hessian, &eigenvalues).part(part);
            if n == 1 {
                step.form = Form::Word(&[Word::Minimum, Word::Maximum, Word::Inconclusive]);
            }
            step.label = text!("At {}", Expr::point(&point.at));
            classes.extend(if let Value::Word(class) = step.value { Some(class) } else { None });
            cells.push(sheet.write(step));
            sheet.erase(|old| matches!(old, Mark::Critical { at, .. } if *at == position(&point.at)));
            sheet.draw(mark(point, Some(point.class)));
            sheet.row(from, cells);
        }
        Ok(classes)
    }

    /// The landscape decides zero eigenvalues exactly, so its own are used unless the Hessian on the sheet is someone else's.
    fn eigenvalues(&self, point: &CriticalPoint, hessian: &DMatrix<Number>) -> Vec<Number> {
        let is_true = self.f.hessian_at(&point.at).is_ok_and(|own| own.iter().zip(hessian).all(|(a, b)| a.same(*b)));
        calculus::eigenvalues_of(hessian).ok().filter(|_| !is_true).unwrap_or_else(|| point.eigenvalues.clone())
    }

    /// The point whose value is asked for. Someone who has misjudged the classes goes by their own.
    fn best(&self, classes: &[Word]) -> Option<Vec<Number>> {
        let pairs = || self.landscape.points.iter().zip(classes);
        if self.seeks_extreme() && pairs().all(|(point, class)| *class == point.class.into()) {
            return Some(self.extreme.clone().ok()??.at);
        }
        let wanted = self.only.unwrap_or(Word::Minimum);
        let of_class = pairs().filter(|(_, class)| **class == wanted).map(|(point, _)| point);
        Some(of_class.min_by_key(|point| if wanted == Word::Maximum { -point.value } else { point.value })?.at.clone())
    }

    fn value_step(&self, sheet: &mut Sheet, classes: &[Word]) -> Step {
        let (f, best) = (&self.f, self.best(classes));
        let advice = text!("Put each point of the kind asked for into {}, and compare.", f.name());
        let Some(best) = best else {
            return Step::new("value", "The value", Form::NUMBER, Value::Word(Word::None)).advice(advice);
        };
        let step = calculus::value_step("value".into(), f, &Quantity::place(&best)).advice(advice);
        sheet.point = Some(best);
        step
    }

    fn conclude(&self, sheet: &mut Sheet, wanted: &[(&CriticalPoint, Word)]) {
        let Landscape { points, curve, on_curve, complete, searched, corners, .. } = &self.landscape;
        let (f, list) =
            (self.f.name(), |points: &[Vec<Number>]| Text::join(points.iter().map(|point| Expr::point(point)), ", "));
        let place = self.region().map_or_else(|| "anywhere".into(), |region| text!("with {}", region));
        sheet.remark(match (curve, complete, points.len()) {
            (true, ..) => text!(
                "The critical points are not isolated: infinitely many lie along a curve through {}.",
                list(on_curve)
            ),
            (false, true, 0) => text!("There is no critical point {}.", place),
            (false, true, _) => text!("There are no other critical points {}.", place),
            (false, false, _) => text!("The search could not prove that there are no other critical points {}.", place),
        });
        let silent = || points.iter().filter(|point| point.class == Class::Inconclusive);
        let minima: Vec<_> = silent().filter(|point| point.is_proved_minimum()).map(|point| point.at.clone()).collect();
        if !minima.is_empty() {
            sheet.remark(text!("The test is silent at {}, but {} is no lower anywhere close by.", list(&minima), f));
        }
        if silent().count() > minima.len() {
            sheet.remark("Where the test is inconclusive, the point may still be a minimum, a maximum or neither.");
        }
        if !corners.is_empty() {
            sheet.remark(text!(
                "{} has no derivative at {}. Some courses count such points as critical too.",
                f,
                list(&corners.iter().map(|corner| corner.at.clone()).collect::<Vec<_>>())
            ));
        }
        if let Some(lowest) = self.landscape.known_lowest() {
            let value = Expr::from(f).of(Expr::point(&lowest.at)).comes_to(Expr::closed(lowest.value));
            sheet.remark(text!(
                if lowest.is_global { "The global minimum is {}." } else { "The lowest local minimum is {}." },
                value
            ));
        }
        let record = |(point, class): &(&CriticalPoint, Word)| {
            Fact::Record(vec![
                ("at", Fact::numbers(&point.at)),
                ("class", Fact::Word(class.into())),
                ("value", point.value.into()),
            ])
        };
        sheet.fact("points", Fact::List(wanted.iter().map(record).collect()));
        sheet.fact("curve", Fact::Flag(*curve));
        sheet.fact("complete", Fact::Flag(*complete));
        sheet.fact(
            "searched",
            searched.as_ref().map_or(Fact::NOTHING, |sides| Fact::Rows(2, position(sides.as_flattened()))),
        );
        sheet.caveat = (!complete && self.ask != Ask::Value).then_some(Caveat::Incomplete);
    }
}
