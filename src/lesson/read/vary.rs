//! Reads `vary`, `let` and `require`.

use toml::de::DeValue;

use super::Reader;
use super::table::{Node, TomlTable, every, one_or_more};
use crate::lesson::report::Fault;
use crate::lesson::source::{Span, Written};
use crate::lesson::vary::Vary;
use crate::maths::notation::{Condition, NotationError, Scope, Snippet};
use crate::maths::{Expr, Name, Number};

const MOST_NAMES: usize = 26;
const MOST_VALUES: usize = 10_000;

impl Reader {
    pub(super) fn vary(&mut self, page: &TomlTable) -> Option<Vary> {
        let mut vary = Vary::new(page.span.clone());
        let mut choices = Vec::new();
        if let Some(node) = page.get("vary") {
            let DeValue::Table(table) = node.get_ref() else {
                return self.wrong_type(node, "a table such as { a = \"1..3\", b = [2, 4] }");
            };
            if table.len() > MOST_NAMES {
                return self.refuse(Fault::new(node.span(), format!("at most {MOST_NAMES} names can vary")));
            }
            vary.span = node.span();
            for (key, values) in table {
                let name = self.new_name((key.get_ref(), key.span()), &vary.names, "a varied name");
                choices.push(self.values(values).filter(|_| name.is_some()));
                vary.names.extend(name);
            }
        }
        let derived = page.get("let").map_or(Some(Vec::new()), |node| self.derived(node, &mut vary.names));
        let require = page.get("require");
        vary.require_span = require.map(Node::span).unwrap_or_default();
        let conditions = require.into_iter().flat_map(one_or_more).map(|node| self.condition(node, &vary.names));
        (vary.require, vary.choices, vary.derived) = (every(conditions)?, every(choices)?, derived?);
        Some(vary)
    }

    pub(super) fn new_name(&mut self, (key, span): (&str, Span), taken: &[Name], what: &str) -> Option<Name> {
        Name::parse(key).filter(|name| !taken.contains(name)).or_else(|| {
            let fault = Fault::new(span, format!("`{key}` cannot be {what}"));
            self.refuse(fault.help("use a new name made of letters, which digits may follow: a, width, b2"))
        })
    }

    /// The formulas of `let`, each of which may use those written before it. Their names are added to `names`.
    fn derived(&mut self, node: &Node, names: &mut Vec<Name>) -> Option<Vec<(Expr, Span)>> {
        let DeValue::Table(table) = node.get_ref() else {
            return self.wrong_type(node, "a table such as { kappa = \"L/mu\" }");
        };
        if table.len() > MOST_NAMES {
            return self.refuse(Fault::new(node.span(), format!("`let` can give at most {MOST_NAMES} names")));
        }
        let mut entries = Vec::from_iter(table);
        entries.sort_by_key(|(key, _)| key.span().start);
        every(entries.into_iter().map(|(key, value)| {
            let scope = Scope::default().with(names);
            names.push(self.new_name((key.get_ref(), key.span()), names, "a name in `let`")?);
            let written = self.maths(value)?;
            let formula = Snippet::new(&written.text).formula(&scope);
            formula.map_or_else(|error| self.unreadable(&written, error), |formula| Some((formula, value.span())))
        }))
    }

    pub(super) fn condition(&mut self, node: &Node, names: &[Name]) -> Option<Condition> {
        let written = self.text(node)?;
        let condition = Snippet::new(&written.text).read(|text| text.condition(&Scope::default().with(names)));
        condition.map_or_else(|error| self.unreadable(&written, error), Some)
    }

    fn unreadable<T>(&mut self, written: &Written, error: NotationError) -> Option<T> {
        let span = written.locate(&error.span, &self.source);
        self.refuse(Fault { help: error.help(), ..Fault::new(span, error.fault) })
    }

    /// The distinct values of one name, in order.
    fn values(&mut self, node: &Node) -> Option<Vec<Number>> {
        let mut values = Vec::new();
        for entry in one_or_more(node) {
            if entry.get_ref().is_array() {
                return self.wrong_type(entry, "one number; a point takes a name for each coordinate");
            }
            let written = self.maths(entry)?;
            values.extend(listed(&written.text).map_or_else(|error| self.unreadable(&written, error), Some)?);
            if values.len() > MOST_VALUES {
                return self.refuse(
                    Fault::new(node.span(), format!("a name can take at most {MOST_VALUES} values"))
                        .help("narrow the range"),
                );
            }
        }
        values.sort();
        values.dedup();
        if values.is_empty() {
            let fault = Fault::new(node.span(), "this gives no values");
            return self
                .refuse(fault.help("write a list such as [1, 2], or a range from low to high such as \"1..3\""));
        }
        Some(values)
    }
}

/// A number, or a range: `1..3`, `0.1..0.5 by 0.1`. A range stops just past the limit on values.
fn listed(text: &str) -> Result<Vec<Number>, NotationError> {
    // Nearly all are whole, and a course has thousands to read before its first screen.
    let number = |text: Snippet| {
        text.text().parse().map(Number::integer).or_else(|_| text.read(|text| text.number(&Scope::default())))
    };
    let whole = Snippet::new(text);
    let Some(dots) = whole.text().find("..") else { return Ok(vec![number(whole)?]) };
    let (low, rest) = (number(whole.slice(0..dots))?, whole.after(dots + 2));
    let (high, step) = match rest.text().find("by") {
        Some(by) => (number(rest.slice(0..by))?, number(rest.after(by + 2))?),
        None => (number(rest)?, Number::ONE),
    };
    if !step.is_positive() {
        return Err(whole.wrong_shape("a range that never advances", "one such as 0..1 by 0.25"));
    }
    if !rest.text().contains("by") && (high - low).whole().is_none() {
        return Err(whole.wrong_shape("a range that steps of 1 do not fit", "one such as 0..1 by 0.25"));
    }
    let values = (0..=MOST_VALUES).map(|index| low + step * Number::count(index));
    Ok(values.take_while(|value| !(*value - high).is_positive()).collect())
}
