//! Marks a list of critical points, which can be right in part.

use num_traits::Zero;

use super::compare::{Typed, is_near};
use super::rounding::Written;
use super::{Precision, Verdict};
use crate::engine::kinds::{EXTRA_POINT, MISSED_POINT};
use crate::engine::methods::newton;
use crate::engine::run::{Plan, Trace};
use crate::engine::{Class, Form, ListedPoint, PointsForm, Slip, Value, Word};
use crate::maths::{Expr, Text};
use crate::maths::{Function, Number, matrix};
use crate::text;

/// How a typed list stands against the key.
pub(super) struct Tally<'a> {
    form: &'a PointsForm,
    precision: Precision,
    /// Each typed point that is in the key, with the key's.
    found: Vec<(&'a ListedPoint, &'a ListedPoint)>,
    missing: usize,
    too_short: bool,
    /// Points that are not critical at all.
    extra: Vec<&'a ListedPoint>,
    /// Critical points outside the key that are not what they are said, or asked, to be.
    misplaced: Vec<&'a ListedPoint>,
    /// A corner that is proved not to be what it is called.
    miscalled_corner: Option<&'a ListedPoint>,
}

impl<'a> Tally<'a> {
    /// `None` unless both are lists of points.
    pub fn of(typed: Typed<'a>, key: &'a Value, written: Written) -> Option<Self> {
        let Typed { form: Form::Points(form), value: Value::Points(typed), precision } = typed else { return None };
        let Value::Points(key) = key else { return None };
        let (found, missing, too_short, extra, misplaced, miscalled_corner) = Default::default();
        let mut tally = Self { form, precision, found, missing, too_short, extra, misplaced, miscalled_corner };
        let mut unmatched: Vec<_> = key.iter().collect();
        for point in typed {
            let is_at =
                |own: &ListedPoint| own.at.iter().zip(&point.at).all(|(key, typed)| precision.accepts(*key, *typed));
            let is_near =
                |own: &ListedPoint| own.at.iter().zip(&point.at).all(|(a, b)| is_near(precision, written, *a, *b));
            if let Some(index) = unmatched.iter().position(|own| is_at(own)) {
                tally.found.push((point, unmatched.remove(index)));
            } else if let Some(repeat) = key.iter().find(|own| is_at(own)) {
                tally.found.push((point, repeat));
            } else if let Some(index) = unmatched.iter().position(|own| is_near(own)) {
                tally.too_short = true;
                tally.found.push((point, unmatched.remove(index)));
            } else if form.corners.iter().any(is_near) {
                let said = point.class.or(form.only);
                if said.is_some() && !form.corners.iter().any(|corner| is_near(corner) && corner.class == said) {
                    tally.miscalled_corner = Some(point);
                }
            } else if is_on_crease(&form.f, &point.at)
                && point.class.or(form.only).is_none_or(|said| said == Word::Inconclusive)
            {
                // Some courses count it as critical.
            } else {
                match class_if_critical(&form.f, precision, &point.at) {
                    None => tally.extra.push(point),
                    Some(class) if form.only.or(point.class).is_some_and(|said| said != class) => {
                        tally.misplaced.push(point);
                    }
                    Some(_) => {}
                }
            }
        }
        tally.missing = unmatched.len();
        let denies_filter =
            |(typed, _): &&(&ListedPoint, _)| form.only.zip(typed.class).is_some_and(|(only, said)| only != said);
        tally.misplaced.extend(tally.found.iter().filter(denies_filter).map(|(typed, _)| *typed));
        Some(tally)
    }

    /// The typed points whose class is not the key's.
    pub fn misclassed(&self) -> impl Iterator<Item = &'a ListedPoint> {
        let differs =
            |(typed, key): &&(&ListedPoint, &ListedPoint)| typed.class.zip(key.class).is_some_and(|(a, b)| a != b);
        self.found.iter().filter(differs).map(|(typed, _)| *typed)
    }

    /// Whether every class that was typed is the one in `slipped`.
    pub fn classes_follow(&self, slipped: &Value) -> bool {
        let Value::Points(slipped) = slipped else { return false };
        let follows = |(typed, key): &(&ListedPoint, &ListedPoint)| {
            typed.class.is_none() || slipped.iter().any(|own| own.at == key.at && own.class == typed.class)
        };
        self.misclassed().next().is_some() && self.found.iter().all(follows)
    }

    /// The verdict, with the slips that comparing alone shows, and what to say.
    pub fn judge(&self) -> (Verdict, Vec<Slip>, Text) {
        let Self { form, precision, .. } = *self;
        let is_bare = self.found.iter().any(|(typed, key)| key.class.is_some() && typed.class.is_none());
        let missed = Vec::from_iter((self.missing > 0).then_some(MISSED_POINT));
        if let Some(extra) = self.extra.first() {
            let gradient = form.f.gradient_at(&extra.at);
            let is_defined = form.f.value_at(&extra.at).is_finite() && gradient.iter().all(|slope| slope.is_finite());
            let reason = if is_defined {
                text!("the gradient there is {}, not zero", Expr::vector(gradient.iter().copied()))
            } else {
                text!("{} has no gradient there", form.f.name())
            };
            (
                Verdict::Wrong,
                vec![EXTRA_POINT],
                text!("{} is not a critical point: {}.", Expr::point(&extra.at), reason),
            )
        } else if let Some(point) = self.misclassed().next().or(self.misplaced.first().copied()) {
            let said = point.class.or(form.only).map(Word::plain).unwrap_or_default();
            (
                Verdict::Wrong,
                Vec::new(),
                text!("{} is a critical point, but the test does not give “{}” there.", Expr::point(&point.at), said),
            )
        } else if let Some(corner) = self.miscalled_corner {
            let said = corner.class.or(form.only).map(Word::plain).unwrap_or_default();
            (
                Verdict::Wrong,
                Vec::new(),
                text!("{} has a corner at {}, but it is no {}.", form.f.name(), Expr::point(&corner.at), said),
            )
        } else if self.missing > 0 && self.found.is_empty() {
            (Verdict::Wrong, missed, "There is something to find. Set the gradient to zero, and solve.".into())
        } else if self.missing > 0 {
            let count = if self.missing == 1 { "one is".into() } else { format!("{} are", self.missing) };
            (
                Verdict::Partial,
                missed,
                text!(
                    "Right so far, but {} missing. Did you divide by something that could be 0, or drop a $±$?",
                    count
                ),
            )
        } else if self.too_short {
            let numbers: Vec<_> = self.found.iter().flat_map(|(_, key)| key.at.clone()).collect();
            (Verdict::Partial, missed, super::feedback::too_short(precision, &numbers).into())
        } else if is_bare {
            (
                Verdict::Partial,
                missed,
                "Those are the points. Now put min, max, saddle or inconclusive after each.".into(),
            )
        } else {
            (Verdict::Correct, missed, super::feedback::CORRECT.into())
        }
    }
}

fn is_on_crease(f: &Function, at: &[Number]) -> bool {
    f.value_at(at).is_finite() && (f.has_corner_at(at) || !f.gradient_at(at).iter().all(|slope| slope.is_finite()))
}

/// The class of the critical point that `typed` is a rounding of, if there is one.
fn class_if_critical(f: &Function, precision: Precision, typed: &[Number]) -> Option<Word> {
    let is_flat = |point: &[Number]| f.value_at(point).is_finite() && f.gradient_at(point).iter().all(Number::is_zero);
    let polished = || {
        let trace = Trace::of(f, &Plan::plain(&newton::METHOD, typed.to_vec(), Number::ONE, 40).ok()?);
        Some(
            trace
                .point(trace.steps())
                .iter()
                .map(|entry| Number::within(*entry, 1e-14 * entry.abs().max(1.0)))
                .collect(),
        )
    };
    let point: Vec<_> = if is_flat(typed) { typed.to_vec() } else { polished()? };
    let is_typed = point.iter().zip(typed).all(|(found, typed)| precision.accepts(*found + Number::ZERO, *typed));
    if !(is_typed && is_flat(&point)) {
        return None;
    }
    Some(
        matrix::eigenvalues(&f.hessian_at(&point).ok()?)
            .map_or(Class::Inconclusive, |values| Class::of(&values))
            .into(),
    )
}
