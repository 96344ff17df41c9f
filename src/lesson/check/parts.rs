//! Tries each part of a failing page by itself. A draw stops at its first fault, and an author wants them all.

use crate::engine::field::{F, Field, Shape, VARS};
use crate::engine::{Fields, Posed};
use crate::lesson::page::{Page, Poser};
use crate::lesson::prose::Known;
use crate::lesson::report::Fault;
use crate::maths::Number;

/// A fault that this many draws share is not one of their numbers.
const DRAWS: usize = 4;

impl Page {
    /// The faults besides the `first`, where that has been found.
    pub(super) fn further_faults(&self, first: Option<&Fault>) -> Vec<Fault> {
        let mut each = self.combinations().take(DRAWS).map(|values| self.faults_of_parts(&values));
        let mut faults = each.next().unwrap_or_default();
        for others in each {
            faults.retain(|fault| others.iter().any(|other| other.span == fault.span));
        }
        let overlaps = |fault: &Fault| {
            fault
                .span
                .as_ref()
                .zip(first.and_then(|first| first.span.as_ref()))
                .is_some_and(|(a, b)| a.start <= b.end && b.start <= a.end)
        };
        faults.retain(|fault| !overlaps(fault));
        faults
    }

    fn faults_of_parts(&self, values: &[Number]) -> Vec<Fault> {
        let mut fields = self.given.fields(&self.vary.scope(values), &self.rate_symbol);
        let (mut faults, mut solution, mut is_solved) = (Vec::new(), None, true);
        if let Some((Poser::Engine(kind), asks)) = self.setting().map(|setting| (&setting.poser, &setting.asks)) {
            let errors = kind.fields().filter(|field| fields.has(field)).filter_map(|field| read(&fields, field).err());
            faults.extend(errors.map(|error| self.given.fault(error, &self.source)));
            asks.iter().take(1).flat_map(|ask| &ask.word).for_each(|word| fields.set("ask", &word.text));
            solution = kind.pose(&fields).and_then(|problem| problem.solve()).ok();
            // Without the one working that it refers to, a sound `@{answer}` would look like a fault.
            is_solved = solution.is_some() && asks.len() == 1 && !self.given.is_partial;
        }
        let known = Known { fields: &fields, solution: solution.as_ref(), source: &self.source };
        faults.extend(self.picture.iter().filter_map(|picture| picture.figure(&known).err()));
        faults.extend(self.prose().iter().filter(|_| is_solved).flat_map(|prose| prose.hole_faults(&known)));
        faults
    }
}

/// Reads a field as loosely as its shape allows, with no regard to the others.
fn read(fields: &Fields, field: &Field) -> Posed<()> {
    let is_labelled = fields.get(field.name).is_some_and(|text| text.contains(['=', '<', '>']));
    match field.shape {
        _ if field.name == F.name => fields.function().map(drop),
        _ if is_labelled || field.name == VARS.name => Ok(()),
        Shape::Formula if !fields.has(&VARS) => fields.read(field, |text| {
            text.listed().iter().try_for_each(|entry| entry.formula(&fields.scope.opened()).map(drop))
        }),
        Shape::Number => fields.number(field).map(drop),
        Shape::Count(_) => fields.count(field).map(drop),
        Shape::List | Shape::Matrix => fields.matrix(field).map(drop),
        Shape::Word(_) => fields.word::<String>(field).map(drop),
        Shape::Formula | Shape::Switch | Shape::Text => Ok(()),
    }
}
