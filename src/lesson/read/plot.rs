//! Reads a page's `plot`.

use strum::VariantNames;

use super::Reader;
use super::table::{Node, Table, every, one_or_more};
use crate::engine::field::{F, VARS};
use crate::engine::run::Method;
use crate::engine::run::plan::START;
use crate::lesson::keys;
use crate::lesson::page::Given;
use crate::lesson::picture::{Picture, Run};
use crate::lesson::report::Fault;

const MOST_RUNS: usize = 12;

impl Reader {
    /// Without an `f` of its own, a plot takes that of its `page`.
    pub(super) fn picture(&mut self, node: &Node, page: &Given) -> Option<Picture> {
        let plot = self.table(node, "a plot", &keys::plot())?;
        let mut given = self.given(&plot);
        if plot.get(F.name).is_none() {
            given.is_partial |= page.is_partial;
            for name in [F.name, VARS.name] {
                given.values.extend(page.values.get(name).map(|value| (name, value.clone())));
            }
        }
        let runs = match plot.get("runs") {
            Some(runs) if one_or_more(runs).len() > MOST_RUNS => {
                return self.refuse(Fault::new(runs.span(), format!("a plot can show at most {MOST_RUNS} runs")));
            }
            Some(runs) => every(one_or_more(runs).iter().map(|node| {
                let run = self.table(node, "a run", &keys::run())?;
                self.run(&run, &plot, &given)
            }))?,
            None if keys::run().iter().any(|key| key.name != START.name && plot.get(key.name).is_some()) => {
                vec![self.run(&plot, &plot, &given)?]
            }
            None => Vec::new(),
        };
        self.all_are_used(&given, &runs.iter().map(|run| run.method).collect::<Vec<_>>())?;
        (!given.is_partial).then_some(Picture { given, runs })
    }

    fn run(&mut self, run: &Table, plot: &Table, shared: &Given) -> Option<Run> {
        let inherited = |name| run.get(name).or_else(|| plot.get(name));
        let method = match inherited("kind") {
            Some(node) => self.word(node, "a method", Method::VARIANTS)?.parse().ok()?,
            None => Method::Descent,
        };
        let label = inherited("label").and_then(|node| self.prose(node));
        let own = self.given(run);
        self.all_are_used(&own, &[method])?;
        let values = shared.values.clone().into_iter().chain(own.values).collect();
        (!own.is_partial).then_some(Run { method, label, given: Given { values, ..own } })
    }

    /// A `beta` that no run reads means that a `kind` was forgotten.
    fn all_are_used(&mut self, given: &Given, methods: &[Method]) -> Option<()> {
        let reads = |methods: &[Method], name| methods.iter().any(|method| method.field(name).is_some());
        let all = <Method as strum::VariantArray>::VARIANTS;
        let Some((name, value)) = given.values.iter().find(|(name, _)| reads(all, name) && !reads(methods, name))
        else {
            return Some(());
        };
        let users: Vec<_> = all.iter().filter(|method| method.field(name).is_some()).map(Method::to_string).collect();
        let fault = Fault::new(value.span.clone(), format!("no run here uses `{name}`"));
        self.refuse(fault.help(format!("remove it, or set `kind` to {}", users.join(" or "))))
    }
}
