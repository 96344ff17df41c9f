//! All the critical points of a function, each classified.

use std::sync::Arc;

use nalgebra::DMatrix;
use strum::{EnumString, VariantNames};

use super::classify::{TEST_SLIPS, test_step, write_evidence};
use crate::engine::calculus::{self, DERIVATIVE_SLIPS, applied, curvature_symbol, definition, position, slope_symbol};
use crate::engine::field::{BOX, F, Field, PLACES, REPORT, Shape, VARS};
use crate::engine::figure::{Figure, Mark};
use crate::engine::survey::{FlatPoint, Survey, survey};
use crate::engine::{
    Cell, Class, Column, Fact, Fields, Form, Kind, ListedPoint, Part, PointsForm, Posed, ProblemError, Sheet, Slip,
    Step, Task, Value, Word,
};
use crate::maths::{Expr, Function, Name, Number, point_text};

/// With more points than this, an exercise fills in the test at each.
const TESTED_BY_HAND: usize = 5;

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

pub static CRITICAL: Kind = Kind {
    name: "critical",
    about: "Find and classify every critical point",
    table: &[&[F, BOX, CLASS, ASK, VARS, PLACES, REPORT]],
    example: &[("f", "x^3 - 3x + y^2")],
    pose: |fields| {
        let f = fields.function()?;
        let region = fields.region(f.dimension())?;
        let survey = survey(&f, region.as_deref()).map_err(|error| ProblemError::new(F.name, error))?;
        Ok(Arc::new(Critical {
            f,
            survey,
            given_box: region,
            only: fields.optional(&CLASS, Fields::word)?,
            ask: fields.word(&ASK)?,
            has_report: fields.has(&REPORT),
        }))
    },
};

struct Critical {
    f: Function,
    survey: Survey,
    given_box: Option<Vec<[Number; 2]>>,
    only: Option<Word>,
    ask: Ask,
    has_report: bool,
}

impl Task for Critical {
    fn setting(&self) -> String {
        format!(
            "Let {}{}.",
            definition(&self.f),
            self.region().map(|region| format!(", for {region}")).unwrap_or_default()
        )
    }

    fn question(&self) -> String {
        let wanted = match self.only {
            None => "critical points",
            Some(Word::Minimum) => "local minima",
            Some(Word::Maximum) => "local maxima",
            Some(Word::Saddle) => "saddle points",
            Some(_) => "inconclusive points",
        };
        match (self.ask, self.only) {
            (Ask::Points, None) => "Find its critical points, and classify each by the second-derivative test.".into(),
            (Ask::Points, Some(_)) => format!("Find its {wanted}, by the second-derivative test."),
            (Ask::Count, None) => format!("How many {wanted} has it?"),
            (Ask::Count, Some(_)) => format!("How many {wanted} does the second-derivative test find?"),
            (Ask::Value, Some(Word::Maximum)) => "Find the greatest value of f among its local maxima.".into(),
            (Ask::Value, Some(Word::Saddle | Word::Inconclusive)) => {
                format!("Find the least value of f among its {wanted}.")
            }
            (Ask::Value, _) => "Find the least value of f among its local minima.".into(),
        }
    }

    fn work(&self, sheet: &mut Sheet) -> Posed<()> {
        let (f, points) = (&self.f, &self.survey.points);
        if let Some(sides) = self.given_box.as_ref().filter(|_| f.dimension() <= 2) {
            // Outside its box, f may mean nothing: a negative width, say.
            let frame = sides.iter().map(|[low, high]| low.value()..=high.value()).collect();
            sheet.picture(|| Figure { frame: Some(frame), ..Figure::of(f) });
        } else {
            calculus::picture(sheet, f, points.iter().map(|point| &point.at).chain(&self.survey.on_curve));
        }
        let gradient = calculus::gradient(sheet, f, Part::Asked)?;
        let slopes = if f.dimension() == 1 { "the derivative" } else { "every partial derivative" };
        let advice = format!("Set {slopes} to zero, and solve. Factor rather than divide.");
        let equations: Vec<_> = gradient.iter().map(|slope| format!("{slope} = 0")).collect();
        let flat =
            self.listing(points.iter().map(|point| ListedPoint { at: point.at.clone(), class: None }).collect(), None);
        let step =
            Step::new("flat", format!("Where {} = 0", slope_symbol(f.dimension())), self.form(false, None), flat);
        sheet.write(step.advice(advice).working(equations.join(",  ")));
        let classes = self.test_each(sheet)?;

        let is_wanted = |(_, class): &(&FlatPoint, Word)| self.only.is_none_or(|only| only == *class);
        let wanted: Vec<_> = points.iter().zip(classes.iter().copied()).filter(is_wanted).collect();
        sheet.point = if let [(only, _)] = wanted.as_slice() {
            Some(only.at.clone())
        } else {
            self.best(&classes).map(|point| point.at.clone())
        };
        let listed = wanted
            .iter()
            .map(|(point, class)| ListedPoint { at: point.at.clone(), class: self.only.is_none().then_some(*class) });
        let step = match (self.ask, self.listing(listed.collect(), self.only)) {
            (Ask::Points, list) => Step::new("points", "Answer", self.form(self.only.is_none(), self.only), list)
                .advice("Solve for a zero gradient, then apply the test at each point.")
                .part(Part::Given),
            (Ask::Count, list) => {
                let count = if let Value::Points(list) = &list { Number::count(list.len()).into() } else { list };
                Step::new("count", "How many", Form::Count, count).advice("Count the points of the kind asked for.")
            }
            (Ask::Value, _) => self.value_step(sheet, &classes),
        };
        // Where more is to be reported of the point, this is no longer the answer.
        sheet.write(if self.has_report {
            Step { label: step.label.replace("Answer", "So"), ..step.part(Part::Aside) }
        } else {
            step.unnamed()
        });
        sheet.withhold_picture();
        self.conclude(sheet, &wanted);
        Ok(())
    }

    fn slips(&self) -> Vec<Slip> {
        TEST_SLIPS.into_iter().chain(DERIVATIVE_SLIPS).collect()
    }

    fn is_modelled(&self) -> bool {
        true
    }

    fn variables(&self) -> &[Name] {
        self.f.variables()
    }
}

impl Critical {
    fn region(&self) -> Option<String> {
        let side = |([low, high], name): (&[Number; 2], &Name)| {
            format!("{} ≤ {name} ≤ {}", Expr::closed(*low), Expr::closed(*high))
        };
        Some(self.survey.searched.as_ref()?.iter().zip(self.f.variables()).map(side).collect::<Vec<_>>().join(" and "))
    }

    fn form(&self, needs_classes: bool, only: Option<Word>) -> Form {
        Form::Points(PointsForm { f: self.f.clone(), needs_classes, only })
    }

    /// Along a curve of critical points the Hessian is singular, so those never pass a filter for a decided class.
    fn listing(&self, points: Vec<ListedPoint>, only: Option<Word>) -> Value {
        let has_curve = self.survey.curve && only.is_none_or(|only| only == Word::Inconclusive);
        if has_curve { Value::Word(Word::InfinitelyMany) } else { Value::Points(points) }
    }

    /// Writes the test at each point, as a table, and gives each one's class.
    fn test_each(&self, sheet: &mut Sheet) -> Posed<Vec<Word>> {
        let (f, points, n) = (&self.f, &self.survey.points, self.f.dimension());
        if points.is_empty() {
            return Ok(Vec::new());
        }
        let from = sheet.steps().len();
        let mark = |point: &FlatPoint, class| Mark::Critical {
            at: position(&point.at),
            class,
            label: String::new(),
            lowest: false,
        };
        for point in points {
            sheet.draw(mark(point, None));
        }
        let formulas = calculus::hessian(sheet, f, f.with_rules(sheet.manner.rules())?.gradient(), Part::Asked)?;
        let evidence =
            [(n == 2, "det H"), (n > 2, "λ")].into_iter().filter_map(|(shown, title)| shown.then_some(title));
        sheet.table.columns =
            ["point", curvature_symbol(n)].into_iter().chain(evidence).chain(["class"]).map(Column::new).collect();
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
            let mut step = test_step(&sheet.manner, row, &hessian, &eigenvalues).part(part);
            if n == 1 {
                step.form = Form::Word(&[Word::Minimum, Word::Maximum, Word::Inconclusive]);
            }
            step.label = format!("At {}", point_text(&point.at));
            classes.extend(if let Value::Word(class) = step.value { Some(class) } else { None });
            cells.push(sheet.write(step));
            sheet.erase(|old| matches!(old, Mark::Critical { at, .. } if *at == position(&point.at)));
            sheet.draw(mark(point, Some(point.class)));
            sheet.row(from, cells);
        }
        Ok(classes)
    }

    /// The survey decides zero eigenvalues exactly, so its own are used unless the Hessian on the sheet is someone else's.
    fn eigenvalues(&self, point: &FlatPoint, hessian: &DMatrix<Number>) -> Vec<Number> {
        let is_true = self.f.hessian_at(&point.at).is_ok_and(|own| own.iter().zip(hessian).all(|(a, b)| a.same(*b)));
        calculus::eigenvalues_of(hessian).ok().filter(|_| !is_true).unwrap_or_else(|| point.eigenvalues.clone())
    }

    /// The point whose value is asked for: the lowest minimum, unless the filter names another class.
    fn best(&self, classes: &[Word]) -> Option<&FlatPoint> {
        let wanted = self.only.unwrap_or(Word::Minimum);
        let of_class =
            self.survey.points.iter().zip(classes).filter(|(_, class)| **class == wanted).map(|(point, _)| point);
        of_class.min_by_key(|point| if wanted == Word::Maximum { -point.value } else { point.value })
    }

    fn value_step(&self, sheet: &mut Sheet, classes: &[Word]) -> Step {
        let (f, seeks_minimum) = (&self.f, self.only.is_none_or(|only| only == Word::Minimum));
        let mut best = self.best(classes).map(|point| point.at.clone());
        // The test can miss a minimum, as it does for x⁴. Such a point counts if f rises all round it.
        let silent =
            self.survey.points.iter().filter(|point| point.class == Class::Inconclusive).map(|point| &point.at);
        for at in silent.chain(&self.survey.on_curve).filter(|at| seeks_minimum && f.is_lowest_near(at)) {
            if best.as_ref().is_none_or(|best| f.value_at(at) < f.value_at(best)) {
                best = Some(at.clone());
            }
        }
        let step = Step::new("value", "The value", Form::NUMBER, Value::Word(Word::None));
        let step = step.advice("Put each point of the kind asked for into f, and compare.");
        let Some(best) = best else { return step };
        let working = f.expr().with_numbers(f.variables(), &best).to_string();
        let step =
            Step { label: applied("f", point_text(&best)), value: f.value_at(&best).into(), ..step.working(working) };
        sheet.point = Some(best);
        step
    }

    fn conclude(&self, sheet: &mut Sheet, wanted: &[(&FlatPoint, Word)]) {
        let Survey { points, curve, on_curve, complete, searched, least_is_global, corners } = &self.survey;
        let list = |points: &[Vec<Number>]| points.iter().map(|point| point_text(point)).collect::<Vec<_>>().join(", ");
        let place = self.region().map_or_else(|| "anywhere".into(), |region| format!("with {region}"));
        sheet.remark(match (curve, complete, points.len()) {
            (true, ..) => format!(
                "The critical points are not isolated: infinitely many lie along a curve through {}.",
                list(on_curve)
            ),
            (false, true, 0) => format!("There is no critical point {place}."),
            (false, true, _) => format!("There are no other critical points {place}."),
            (false, false, _) => format!("The search could not prove that there are no other critical points {place}."),
        });
        if points.iter().any(|point| point.class == Class::Inconclusive) {
            sheet.remark("Where the test is inconclusive, the point may still be a minimum, a maximum or neither.");
        }
        if !corners.is_empty() {
            sheet.remark(format!(
                "f has no derivative at {}. Some courses count such points as critical too.",
                list(corners)
            ));
        }
        let lowest = points.iter().filter(|point| point.class == Class::Minimum).min_by_key(|point| point.value);
        if let Some(lowest) = lowest {
            let value = Value::from(lowest.value);
            let value = format!(
                "{} {} {value}",
                applied("f", point_text(&lowest.at)),
                if value.is_exact() { '=' } else { '≈' }
            );
            sheet.remark(format!(
                "{} is {value}.",
                if *least_is_global { "The global minimum" } else { "The lowest local minimum" }
            ));
        }
        let record = |(point, class): &(&FlatPoint, Word)| {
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
        sheet.unproved = !complete;
    }
}
