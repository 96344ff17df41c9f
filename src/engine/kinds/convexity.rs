//! Convex, concave, both or neither.

use std::sync::Arc;

use nalgebra::DMatrix;
use strum::{EnumString, VariantNames};

use super::letter_range::{self, RANGE_SLIPS};
use crate::engine::calculus::{self, curvature_symbol, definition, position};
use crate::engine::field::{BOX, F, Field, GIVEN, PLACES, Shape, VARS};
use crate::engine::figure::{Figure, Mark};
use crate::engine::landscape::convexity::{
    Chord, Convexity, Side, Sign, convexity, has_limits, is_defined_in, past_poles, sides_text, whole_line,
};
use crate::engine::{
    Fact, Fields, Form, Kind, Part, ProblemError, ProblemResult, Sheet, Slip, Step, Task, Value, Word,
};
use crate::maths::notation::{NotationError, Snippet};
use crate::maths::{Expr, Function, Name, Number, Operator, Relation, Text};
use crate::text;

/// A Hessian with more symbols than this would hide the working more than show it.
const LONGEST_HESSIAN: usize = 200;
/// With more parts than this, an exercise does not ask about each.
const ASKED_PARTS: usize = 4;

#[derive(Clone, Copy, PartialEq, EnumString, VariantNames)]
#[strum(serialize_all = "kebab-case")]
enum Ask {
    Shape,
    Range,
}

const ASK: Field = Field::ask(Ask::VARIANTS);
const WHERE: Field =
    Field { about: "where to look: a low and a high for each variable, or x > 0", example: "[0 5]", ..BOX };
const TO_BE: Field =
    Field::new("to-be", Shape::Word(&["convex", "concave"]), "what the range makes f", "concave").or("convex");
const SHAPES: &[Word] = &[Word::Convex, Word::Concave, Word::Both, Word::Neither];

const CONVEX_SWAPPED: Slip = Slip::new("convex-swapped", "swapping convex and concave", |_| {
    "That has the two words the wrong way round. Convex is a bowl, with its chords above it; concave is a cap.".into()
});

const NO_CROSS_TERMS: Slip = Slip::new("diagonal-only", "ignoring the Hessian's cross terms", |_| {
    "That is how it bends along each axis alone. The cross terms count too, so check the determinant or the eigenvalues.".into()
});

/// Version 0 sees only where f bends upward, and version 1 only where it bends downward.
const ONE_PLACE: Slip = Slip::new("one-place", "checking the curvature in only one place", |fork| {
    text!("It does bend that way in places, but it must do so everywhere. Here, {}.", fork.slipped.note)
});

const STRICT_ONLY: Slip = Slip::new("strict-only", "not allowing a curvature of zero", |_| {
    "A straight stretch does no harm. Convex asks only that no chord is below the graph, and concave that none is above.".into()
});

pub static CONVEXITY: Kind = Kind {
    name: "convexity",
    about: "Convex, concave, both or neither, with a proof or a counterexample",
    table: &[&[F, WHERE, ASK, TO_BE, GIVEN, VARS, PLACES]],
    example: &[("f", "x^4 - 2x^2")],
    slips: &[&[CONVEX_SWAPPED, NO_CROSS_TERMS, ONE_PLACE, STRICT_ONLY], &RANGE_SLIPS],
    pose: |fields| {
        if fields.word::<Ask>(&ASK)? == Ask::Range {
            let (f, letter) = letter_range::function_with_letter(fields)?;
            return letter_range::of_function(&f, letter, &sides(fields, f.variables())?, fields.word(&TO_BE)?);
        }
        let f = fields.function()?;
        Ok(Arc::new(Bending::new(sides(fields, f.variables())?, f)?))
    },
};

/// The box, whose ends may be infinite. One row will do for every variable, and so will inequalities.
fn sides(fields: &Fields, names: &[Name]) -> ProblemResult<Vec<Side>> {
    let read = |text: Snippet| -> Result<Vec<Side>, NotationError> {
        if text.is_comparison() {
            return text.box_of(names, &fields.scope);
        }
        let ends = text.without_label().matrix(|entry| entry.end(&fields.scope))?;
        let rows = ends.row_iter().filter(|row| row.len() == 2).map(|row| [row[0], row[1]]);
        Ok(if ends.nrows() == 1 { rows.cycle().take(names.len()).collect() } else { rows.collect() })
    };
    let sides = fields.optional(&WHERE, |fields, field| fields.read(field, read))?;
    let sides = sides.unwrap_or_else(|| vec![whole_line(); names.len()]);
    if sides.len() != names.len() || sides.iter().any(|[low, high]| low >= high) {
        let message = "box needs a row for each variable: a low, then a higher number";
        return Err(
            ProblemError::new(BOX.name, message).help(format!("write [{}]", vec!["0 inf"; names.len()].join("; ")))
        );
    }
    Ok(sides)
}

struct Bending {
    f: Function,
    sides: Vec<Side>,
    found: Convexity,
    word: Word,
}

fn word(bend: Sign) -> Word {
    match bend {
        Sign::Plus => Word::Convex,
        Sign::Minus => Word::Concave,
        Sign::Zero => Word::Both,
    }
}

fn verdict(found: &Convexity) -> Option<Word> {
    match (found.proof.as_ref().map(|proof| proof.claim.bend), &found.not_convex, &found.not_concave) {
        (None, Some(_), Some(_)) => Some(Word::Neither),
        (Some(Sign::Plus), None, Some(_)) => Some(Word::Convex),
        (Some(Sign::Minus), Some(_), None) => Some(Word::Concave),
        (Some(Sign::Zero), None, None) => Some(Word::Both),
        _ => None,
    }
}

impl Bending {
    fn new(sides: Vec<Side>, f: Function) -> ProblemResult<Self> {
        let found = convexity(&f, &sides);
        if let Some(word) = verdict(&found) {
            return Ok(Self { f, sides, found, word });
        }
        let seen = match (&found.proof, &found.not_convex, &found.not_concave) {
            (Some(proof), ..) => format!("f is {}, but it may be affine", word(proof.claim.bend)),
            (_, Some(_), _) => {
                "f is not convex, but neither a proof that it is concave nor a counterexample was found".into()
            }
            (_, _, Some(_)) => {
                "f is not concave, but neither a proof that it is convex nor a counterexample was found".into()
            }
            _ if is_defined_in(&f, &sides) => "neither a proof nor a counterexample was found".into(),
            _ => "no point was found at which f is defined".into(),
        };
        Err(ProblemError::new(F.name, format!("cannot tell: {seen}")).help("a box, such as x > 0, may settle it"))
    }

    fn chords(&self) -> impl Iterator<Item = (&Chord, Word)> {
        let both = [(&self.found.not_convex, Word::NotConvex), (&self.found.not_concave, Word::NotConcave)];
        both.into_iter().filter_map(|(chord, word)| Some((chord.as_ref()?, word)))
    }

    fn hessian(&self) -> Option<&DMatrix<Expr>> {
        let is_short = |hessian: &&DMatrix<Expr>| hessian.iter().map(Expr::size).sum::<usize>() <= LONGEST_HESSIAN;
        let has_joins = self.f.expr().any(&|part| !part.joins().is_empty());
        self.f.hessian().ok().filter(is_short).filter(|_| !has_joins)
    }

    /// Whether the verdict can be read off the second derivative.
    fn goes_by_curvature(&self) -> bool {
        let refutes = self.word == Word::Neither && self.chords().all(|(chord, _)| chord.curvature.is_some());
        (self.found.is_by_curvature || refutes) && self.hessian().is_some()
    }

    fn value_at(&self, at: &[Number]) -> Expr {
        Expr::from(self.f.name()).of(Expr::point(at))
    }

    /// `f(0) = 0 is above the chord's (f(−1) + f(1))/2 = −1`.
    fn chord_text(&self, chord: &Chord) -> Text {
        let middle = self.value_at(&chord.middle).comes_to(Expr::closed(chord.value));
        let mean = (self.value_at(&chord.ends[0]) + self.value_at(&chord.ends[1])) / 2.into();
        let side = if chord.value > chord.height() { "above" } else { "below" };
        text!("{} is {} the chord, {}", middle, side, mean.comes_to(Expr::closed(chord.height())))
    }

    /// `f″(0) = −4 < 0`, or else the chord.
    fn evidence(&self, chord: &Chord) -> Text {
        let Some(curvature) = chord.curvature.filter(|_| self.goes_by_curvature()) else {
            return self.chord_text(chord);
        };
        let versus = if curvature.is_negative() { Relation::Below } else { Relation::Above };
        let symbol = curvature_symbol(self.f.name(), self.f.dimension()).of(Expr::point(&chord.middle));
        if self.f.dimension() == 1 {
            return symbol.comes_to(Expr::closed(curvature)).compared(versus, 0).into();
        }
        text!(
            "{} has the eigenvalue {}",
            symbol,
            Expr::symbol("λ").comes_to(Expr::closed(curvature)).compared(versus, 0)
        )
    }

    fn both_ways(&self) -> Text {
        if !self.goes_by_curvature() {
            return "one of its chords passes below the graph, and another above".into();
        }
        match (&self.found.not_convex, &self.found.not_concave) {
            (Some(down), Some(up)) if down.middle == up.middle => {
                let symbol = curvature_symbol(self.f.name(), self.f.dimension()).of(Expr::point(&up.middle));
                let [down, up] = [down, up].map(|chord| chord.curvature.map(|value| Value::from(value).marked()));
                text!("{} has eigenvalues of both signs, {} and {}", symbol, down, up)
            }
            _ => Text::join(self.chords().map(|(chord, _)| self.evidence(chord)), ", and "),
        }
    }

    /// How f bends along its axes, if that is one way at the middles of its chords and at their ends.
    fn along_axes(&self) -> Option<Word> {
        let places = self.chords().flat_map(|(chord, _)| chord.ends.iter().chain([&chord.middle]));
        let diagonals = places.map(|at| Some(self.f.hessian_at(at).ok()?.diagonal())).collect::<Option<Vec<_>>>()?;
        Sign::shared(diagonals.iter().flatten().copied().map(Sign::of)).map(word)
    }

    /// The answer, as someone with the sheet's slip would give it.
    fn answer(&self, sheet: &Sheet) -> Step {
        let mut note = Text::EMPTY;
        let word = match (sheet.approach.slip, self.word) {
            (Some(slip), Word::Convex) if slip == CONVEX_SWAPPED => Word::Concave,
            (Some(slip), Word::Concave) if slip == CONVEX_SWAPPED => Word::Convex,
            (Some(slip), Word::Both) if slip == STRICT_ONLY => Word::Neither,
            (Some(slip), Word::Neither) if slip == NO_CROSS_TERMS => self.along_axes().unwrap_or(Word::Neither),
            (Some(slip), Word::Neither) if slip == ONE_PLACE => {
                note = Text::join(self.chords().nth(slip.version).map(|(chord, _)| self.evidence(chord)), "");
                [Word::Convex, Word::Concave][slip.version]
            }
            (_, word) => word,
        };
        let reason = match &self.found.proof {
            Some(proof) => proof.claim.reason.clone(),
            None => self.both_ways(),
        };
        let second = curvature_symbol(self.f.name(), 1);
        let advice = match (self.goes_by_curvature(), self.f.dimension()) {
            (true, 1) => text!(
                "Convex needs {}$ ≥ 0$ everywhere, and concave {}$ ≤ 0$. One point can rule either out.",
                second,
                second
            ),
            (true, 2) => text!(
                "Convex needs $H₁₁$, $H₂₂$ and $det H$ all $≥ 0$ everywhere. For concave, $H₁₁$ and $H₂₂$ are $≤ 0$."
            ),
            (true, _) => text!("Convex needs no negative eigenvalue of $H$ anywhere, and concave no positive one."),
            (false, _) => text!(
                "No chord of a convex graph is below it. Build it from parts whose shape you know, or find a chord that is."
            ),
        };
        Step::new("shape", text!("The shape of {}", self.f.name()), Form::Word(SHAPES), Value::Word(word))
            .advice(advice)
            .because(reason)
            .note(note)
    }

    fn draw(&self, sheet: &mut Sheet) {
        let f = &self.f;
        if f.dimension() > 2 {
            return;
        }
        let points: Vec<_> = self.chords().flat_map(|(chord, _)| &chord.ends).map(|end| position(end)).collect();
        let side = |(axis, [low, high]): (usize, &Side)| {
            let along = points.iter().map(|point| point[axis]);
            let (least, most) = (along.clone().reduce(f64::min).unwrap_or(0.0), along.reduce(f64::max).unwrap_or(0.0));
            let margin = if most > least { (most - least) / 4.0 } else { 1.0 };
            let ends = [(low, least - margin), (high, most + margin)];
            let is_bounded = low.is_finite() && high.is_finite();
            let [from, to] =
                ends.map(|(end, near)| if is_bounded { end.value() } else { near.clamp(low.value(), high.value()) });
            from..=if to > from { to } else { from + 2.0 }
        };
        let frame = self.sides.iter().enumerate().map(side).collect();
        sheet.picture(|| Figure { frame: Some(frame), ..Figure::of(f) });
    }

    fn draw_chord(&self, sheet: &mut Sheet, chord: &Chord) {
        let [from, to] = chord.ends.each_ref().map(|end| position(end));
        sheet.draw(if let [name] = self.f.variables() {
            let ([a, b], [at_a, at_b], x) = ([chord.ends[0][0], chord.ends[1][0]], chord.end_values, Expr::from(name));
            let line = Expr::from(at_a) + Expr::from((at_b - at_a) / (b - a)) * (x.clone() - a.into());
            let span = [Expr::from(a.min(b)).compared(Relation::AtMost, &x), x.compared(Relation::AtMost, a.max(b))];
            Mark::Model { formula: Expr::apply(Operator::Chain, span).chooses(line, None), label: "chord".into() }
        } else {
            let along = to.iter().zip(&from).map(|(to, from)| to - from).collect();
            Mark::Arrow {
                from: from.clone(),
                along,
                label: if chord.value > chord.height() { "cap" } else { "bowl" }.into(),
            }
        });
        for at in [from, to] {
            sheet.draw(Mark::Point { at, label: String::new() });
        }
    }

    /// A quotient is often meant for one side of its pole.
    fn remark_on_poles(&self, sheet: &mut Sheet) {
        let Some(sides) = past_poles(&self.f, &self.sides).filter(|_| sheet.approach.slip.is_none()) else { return };
        if let Some(word) = verdict(&convexity(&self.f, &sides)).filter(|word| *word != Word::Neither) {
            let place = sides_text(self.f.variables(), &sides);
            sheet.remark(text!("For {} alone, it is {}: give that as the box.", place, word.plain()));
        }
    }
}

impl Task for Bending {
    fn setting(&self) -> Text {
        let place = Some(sides_text(self.f.variables(), &self.sides)).filter(|place| !place.is_empty());
        text!("Let {}{}.", definition(&self.f), place.map(|place| text!(", for {}", place)))
    }

    fn question(&self) -> Text {
        text!("Is it convex, concave, both or neither{}?", has_limits(self.f.expr()).then_some(" on its domain"))
    }

    fn work(&self, sheet: &mut Sheet) -> ProblemResult<()> {
        self.draw(sheet);
        if self.goes_by_curvature() {
            let gradient = calculus::gradient(sheet, &self.f, Part::Asked)?;
            calculus::hessian(sheet, &self.f, &gradient, Part::Asked)?;
        }
        let lemmas = self.found.proof.as_ref().map_or(&[][..], |proof| &proof.lemmas);
        // On a smaller domain a part may bend otherwise than it does alone.
        let stands_alone = !has_limits(self.f.expr()) && self.sides.iter().all(|side| *side == whole_line());
        for (row, claim) in lemmas.iter().enumerate() {
            let is_own = claim.part.variables().iter().all(|name| self.f.variables().contains(name));
            let part = if is_own && stands_alone && lemmas.len() <= ASKED_PARTS { Part::Asked } else { Part::Aside };
            let step = Step::new(("part", row), claim.part.clone(), Form::Word(SHAPES), Value::Word(word(claim.bend)));
            sheet.write(step.advice("How does this part bend, taken alone?").because(claim.reason.clone()).part(part));
        }

        if self.word == Word::Neither {
            for (row, (chord, word)) in self.chords().enumerate() {
                let label = text!("From {} to {}", Expr::point(&chord.ends[0]), Expr::point(&chord.ends[1]));
                let step = Step::new(("chord", row), label, Form::Word(SHAPES), Value::Word(word));
                sheet.write(step.because(self.chord_text(chord)).part(Part::Aside));
                self.draw_chord(sheet, chord);
            }

            self.remark_on_poles(sheet);
        }
        sheet.write(self.answer(sheet));
        sheet.withhold_picture();
        self.chords().filter(|_| self.word != Word::Neither).for_each(|(chord, _)| self.draw_chord(sheet, chord));
        let ends = |chord: &Option<Chord>| {
            chord.as_ref().map_or(Fact::NOTHING, |chord| Fact::Rows(self.f.dimension(), position(&chord.ends.concat())))
        };
        sheet.fact("not-convex", ends(&self.found.not_convex));
        sheet.fact("not-concave", ends(&self.found.not_concave));
        Ok(())
    }

    fn slips(&self) -> Vec<Slip> {
        let is_by_axes = self.f.dimension() > 1 && self.hessian().is_some();
        match self.word {
            Word::Neither if is_by_axes && self.along_axes().is_some() => vec![NO_CROSS_TERMS],
            // A saddle bends both ways at once, so no one place would mislead.
            Word::Neither if self.f.is_quadratic() => Vec::new(),
            Word::Neither => vec![ONE_PLACE, ONE_PLACE.version(1)],
            Word::Both => vec![STRICT_ONLY],
            _ => vec![CONVEX_SWAPPED],
        }
    }
}
