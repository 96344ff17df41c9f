//! Chains of comparisons: the range `0 < α < 1/3`, and the condition `a != b`.

use super::{Fault, Read, Scope, Snippet};
use crate::maths::Relation;
use crate::maths::{Builtin, Expr, Name, Number};

pub(super) const SIGNS: [(&str, Relation); 13] = [
    ("<=", Relation::AtMost),
    ("=<", Relation::AtMost),
    (">=", Relation::AtLeast),
    ("!=", Relation::Unequal),
    ("==", Relation::Equal),
    ("≤", Relation::AtMost),
    ("⩽", Relation::AtMost),
    ("≥", Relation::AtLeast),
    ("⩾", Relation::AtLeast),
    ("≠", Relation::Unequal),
    ("<", Relation::Below),
    (">", Relation::Above),
    ("=", Relation::Equal),
];

const PHRASES: [(&str, Relation); 4] = [
    ("less than, smaller than, lower than, below, under", Relation::Below),
    ("at most, less than or equal to, no more than, not more than, no greater than, no larger than", Relation::AtMost),
    ("greater than, more than, larger than, bigger than, above", Relation::Above),
    ("at least, greater than or equal to, no less than, not less than", Relation::AtLeast),
];

/// Words that add nothing to a range: "any positive rate that is less than 1" is "less than 1".
const FILLERS: &str = "the any all every for when if it that which is are must should has needs to be strictly positive \
    safe learning rate rates step size stepsize value values converges of anything";

/// Words that together say that any value will do.
const EVERYTHING: &str = "for all any every always real reals number numbers value values of in ℝ R";

fn spellings() -> impl Iterator<Item = (&'static str, Relation)> + Clone {
    let phrases = PHRASES.into_iter().flat_map(|(list, relation)| list.split(", ").map(move |own| (own, relation)));
    SIGNS.into_iter().chain(phrases)
}

/// One end of a range.
#[derive(Clone, Debug, PartialEq)]
pub struct Bound {
    pub at: Expr,
    pub closed: bool,
}

impl Bound {
    fn endless(end: f64) -> Self {
        Self { at: Number::rounded(end).into(), closed: false }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Range {
    pub low: Bound,
    pub name: Name,
    pub high: Bound,
}

impl Range {
    /// As inequalities, with an endless end left unsaid.
    pub fn formula(&self) -> Expr {
        let (Self { low, high, .. }, name) = (self, Expr::from(&self.name));
        let below = |bound: &Bound| if bound.closed { Relation::AtMost } else { Relation::Below };
        match [low, high].map(|bound| bound.at.constant().is_none_or(Number::is_finite)) {
            _ if low == high => name.equals(&low.at),
            [true, false] => name.compared(if low.closed { Relation::AtLeast } else { Relation::Above }, &low.at),
            [false, true] => name.compared(below(high), &high.at),
            _ => low.at.clone().compared(below(low), name).compared(below(high), &high.at),
        }
    }
}

/// Comparisons that must all hold.
#[derive(Clone, Debug, PartialEq)]
pub struct Condition(Vec<(Expr, Relation, Expr)>);

impl Condition {
    pub fn comparisons(&self) -> &[(Expr, Relation, Expr)] {
        &self.0
    }

    /// Whether it holds with these values for its names. It does not where a side is undefined.
    pub fn holds(&self, names: &[Name], values: &[Number]) -> bool {
        self.0
            .iter()
            .all(|(left, relation, right)| relation.holds((left.at(names, values) - right.at(names, values)).value()))
    }
}

impl Snippet<'_> {
    /// Each comparison in the text, left to right. Chains may be joined by `and` or a comma.
    /// Unless `with_equals`, an `=` stays inside its side, as in `α < 2/6 = 1/3`.
    fn comparisons(self, with_equals: bool) -> Option<Vec<(Self, Relation, Self)>> {
        let spellings = spellings().filter(|(_, relation)| with_equals || *relation != Relation::Equal);
        let mut all = Vec::new();
        for chain in self.split_at_words(&["and", "but", ","]) {
            let gaps = chain.places_of(&spellings.clone().map(|(spelling, _)| spelling).collect::<Vec<_>>());
            let relation = |gap: &std::ops::Range<usize>| {
                spellings.clone().find(|(own, _)| own.eq_ignore_ascii_case(&chain.text()[gap.clone()]))
            };
            let relations: Vec<_> = gaps.iter().filter_map(relation).collect();
            if gaps.is_empty() && (with_equals || !chain.without_fillers().is_empty()) {
                return None;
            }
            let sides = chain.cut(gaps.into_iter());
            all.extend(sides.windows(2).zip(relations).map(|(pair, (_, relation))| (pair[0], relation, pair[1])));
        }
        Some(all)
    }

    fn without_fillers(mut self) -> Self {
        let is_filler = |word: &&str| FILLERS.split(' ').any(|own| own.eq_ignore_ascii_case(word));
        while let Some(word) = self.text().split(' ').next().filter(is_filler) {
            self = self.after(word.len());
        }
        while let Some(word) = self.text().rsplit(' ').next().filter(is_filler) {
            self = self.slice(0..self.text().len() - word.len());
        }
        self
    }

    pub fn condition(self, scope: &Scope) -> Read<Condition> {
        self.check_length()?;
        let comparisons =
            self.comparisons(true).ok_or_else(|| self.wrong_shape("a value", "a comparison such as a != b"))?;
        let read =
            |(left, relation, right): (Self, _, Self)| Ok((left.formula(scope)?, relation, right.formula(scope)?));
        comparisons.into_iter().map(read).collect::<Read<_>>().map(Condition)
    }

    /// Whether this is written as inequalities.
    pub fn is_inequality(self) -> bool {
        self.comparisons(true).is_some_and(|all| all.iter().all(|(_, relation, _)| *relation != Relation::Equal))
    }

    /// Reads a range of rates, as an interval or as inequalities in any one name. A missing end is an open 0, or ∞.
    pub fn range(self, scope: &Scope) -> Read<Range> {
        self.range_from(Bound { at: 0.into(), closed: false }, scope)
    }

    /// Reads the values that a letter may have: a range of either sign, `|b| < 3`, one value, or all of them.
    pub fn values_of(self, letter: &Name) -> Read<Range> {
        let (scope, name) = (Scope::default(), letter.clone());
        let [below_all, above_all] = [f64::NEG_INFINITY, f64::INFINITY].map(Bound::endless);
        let mut words = self
            .text()
            .split([' ', '∈'])
            .filter(|word| Name::parse(word).as_ref() != Some(letter) && !word.is_empty())
            .peekable();
        if words.peek().is_some() && words.all(|word| EVERYTHING.split(' ').any(|own| own.eq_ignore_ascii_case(word))) {
            return Ok(Range { low: below_all, name, high: above_all });
        }
        if let Ok(value) = self.without_label().number(&scope) {
            let only = Bound { at: Expr::closed(value), closed: true };
            return Ok(Range { low: only.clone(), name, high: only });
        }
        if let Ok(condition) = self.condition(&scope.with(std::slice::from_ref(letter)))
            && let [(size, relation @ (Relation::Below | Relation::AtMost), end)] = condition.comparisons()
            && *size == Expr::from(letter).call(Builtin::Abs)
            && end.is_constant()
        {
            let [low, high] = [-end.clone(), end.clone()].map(|at| Bound { at, closed: *relation == Relation::AtMost });
            return Ok(Range { low, name, high });
        }
        Ok(Range { name, ..self.range_from(below_all, &scope)? })
    }

    /// Reads a box from inequalities between its variables and numbers: `x > 0, -1 < y < 1`, or `x, y > 0`.
    pub fn box_of(self, names: &[Name], scope: &Scope) -> Read<Vec<[Number; 2]>> {
        let mut sides = vec![[f64::NEG_INFINITY, f64::INFINITY].map(Number::rounded); names.len()];
        let (mut waiting, axis) =
            (Vec::new(), |side: Self| names.iter().position(|own| Some(own) == Name::parse(side.text()).as_ref()));
        let not_a_box = || self.wrong_shape("not a box", "each variable against a number, as in x > 0,");
        for part in self.split_at_words(&["and", ","]) {
            waiting.extend(axis(part));
            for (left, relation, right) in
                part.comparisons(true).or(axis(part).map(|_| Vec::new())).ok_or_else(not_a_box)?
            {
                let (own, end, is_first) = match (axis(left), axis(right)) {
                    (Some(own), None) => (own, right.end(scope)?, true),
                    (None, Some(own)) => (own, left.end(scope)?, false),
                    _ => return Err(not_a_box()),
                };
                let is_high = match relation {
                    Relation::Below | Relation::AtMost => is_first,
                    Relation::Above | Relation::AtLeast => !is_first,
                    _ => return Err(not_a_box()),
                };
                waiting.drain(..).chain([own]).for_each(|axis| sides[axis][usize::from(is_high)] = end);
            }
        }
        if waiting.is_empty() { Ok(sides) } else { Err(not_a_box()) }
    }

    fn infinity(self) -> Option<f64> {
        let size = self.text().trim_start_matches(['+', '-', '−']);
        let sign = if self.text().starts_with(['-', '−']) { -1.0 } else { 1.0 };
        matches!(size.to_lowercase().as_str(), "∞" | "inf" | "infinity").then_some(sign * f64::INFINITY)
    }

    /// Reads a number that may be infinite.
    pub fn end(self, scope: &Scope) -> Read<Number> {
        self.infinity().map_or_else(|| self.number(scope), |end| Ok(Number::rounded(end)))
    }

    /// `least` is the low end, where none is given.
    fn range_from(self, least: Bound, scope: &Scope) -> Read<Range> {
        self.check_length()?;
        // A title, or the `α :` of `{α : 0 < α < 1}`, says nothing.
        let body = self.inside().filter(|_| self.text().starts_with('{')).unwrap_or(self);
        if let Some((at, _)) = body.outermost().find(|(_, c)| matches!(c, ':' | '|'))
            && !body.text()[..at].contains(['<', '>', '≤', '≥'])
            && !body.text()[at + 1..].contains([':', '|'])
        {
            return body.after(at + 1).range_from(least, scope);
        }
        let not_a_range = || self.wrong_shape("not a range", "one such as 0 < α < 1/2");
        let bound = |end: Self, closed| {
            if let Some(end) = end.infinity() {
                return Ok(Bound::endless(end));
            }
            // In `2/L = 1/3`, the rule comes before its value.
            let at = end.last_link(scope, |error| matches!(error.fault, Fault::UnknownWord { .. }))?;
            if at.is_constant() { end.value_of(&at).map(|_| Bound { at, closed }) } else { Ok(Bound { at, closed }) }
        };
        if let Some([(low, low_closed), (high, high_closed)]) = self.interval().or_else(|| self.in_words()) {
            return Ok(Range { low: bound(low, low_closed)?, name: Name::new("α"), high: bound(high, high_closed)? });
        }
        let mut comparisons = body.comparisons(false).ok_or_else(not_a_range)?;
        for (left, _, right) in &mut comparisons {
            (*left, *right) = (left.without_fillers(), right.without_fillers());
        }
        let sides = || comparisons.iter().flat_map(|(left, _, right)| [*left, *right]);
        let is_rate =
            |side: &Self| side.is_rate_name() && side.infinity().is_none() && side.formula(&scope.closed()).is_err();
        let name = sides().filter(is_rate).max_by_key(|rate| sides().filter(|side| side.text() == rate.text()).count());
        // In `less than 1/3` the rate goes without saying.
        let is_named = |side: Self| side.is_empty() || name.is_some_and(|name| name.text() == side.text());
        let (mut low, mut high) = (None, None);
        for (left, relation, right) in comparisons.iter().copied() {
            let (smaller, larger) = match relation {
                Relation::Below | Relation::AtMost => (left, right),
                Relation::Above | Relation::AtLeast => (right, left),
                Relation::Equal | Relation::Unequal => return Err(not_a_range()),
            };
            let (slot, end) = match (is_named(smaller), is_named(larger)) {
                _ if comparisons.len() == 1 && right.is_empty() => return Err(right.error(Fault::MissingValue)),
                (true, false) => (&mut high, larger),
                (false, true) => (&mut low, smaller),
                _ => return Err(not_a_range()),
            };
            if slot.replace(bound(end, matches!(relation, Relation::AtMost | Relation::AtLeast))?).is_some() {
                return Err(not_a_range());
            }
        }
        if comparisons.is_empty() {
            return Err(not_a_range());
        }
        let high = high.unwrap_or_else(|| Bound::endless(f64::INFINITY));
        let name = name.and_then(|name| Name::parse(name.text())).unwrap_or_else(|| Name::new("α"));
        Ok(Range { low: low.unwrap_or(least), name, high })
    }

    /// Whether this could name a rate. A word that changes the sense, as in `not below 1`, could not.
    fn is_rate_name(self) -> bool {
        let is_negation = ["no", "not", "never", "nothing", "diverges", "unsafe", "unstable"]
            .iter()
            .any(|word| word.eq_ignore_ascii_case(self.text()));
        !is_negation && Name::parse(&self.text().replace("_k", "").replace("_t", "")).is_some()
            || ["learning_rate", "step_size"].contains(&self.text())
    }

    /// The two open ends of `between a and b` or `a to b`.
    fn in_words(self) -> Option<[(Self, bool); 2]> {
        let (ends, joins) = match self.split_at_words(&["between", "from"]).as_slice() {
            [lead, ends] if lead.without_fillers().is_empty() || lead.without_fillers().is_rate_name() => {
                (*ends, &["to", "and"][..])
            }
            _ => (self, &["to"][..]),
        };
        match ends.split_at_words(joins).as_slice() {
            [low, high] if ends.comparisons(false).is_none() => {
                let high = high
                    .text()
                    .strip_suffix("exclusive")
                    .map_or(*high, |end| high.slice(0..end.trim_end_matches([' ', ',']).len()));
                Some([(*low, false), (high, false)])
            }
            _ => None,
        }
    }

    /// The two ends of `(a, b]`, each with whether it is closed. `α ∈` or `α in` may come first.
    fn interval(self) -> Option<[(Self, bool); 2]> {
        let start = self.text().find(['(', '[', ']'])?;
        let lead = self.text()[..start].trim_end();
        if !(lead.is_empty() || lead.ends_with(['∈', '=']) || lead.ends_with(" in")) {
            return None;
        }
        let text = self.after(start);
        let last = text.text().chars().next_back().filter(|c| matches!(c, ')' | ']' | '[') && text.text().len() > 1)?;
        match text.slice(1..text.text().len() - 1).split(&[',', ';']).as_slice() {
            [low, high] => Some([(*low, text.text().starts_with('[')), (*high, last == ']')]),
            _ => None,
        }
    }
}
