//! Vectors and matrices, cut into their entries.

use nalgebra::DMatrix;

use super::lexer::{MINUS_SIGNS, TIMES_SIGNS};
use super::snippet::{closer, is_blank, is_closer};
use super::{Fault, Read, Snippet, words};
use crate::maths::Name;

const TRANSPOSES: [&str; 3] = ["^T", "ᵀ", "'"];

impl Snippet<'_> {
    /// Reads a matrix, each entry by `read`.
    pub fn matrix<T: nalgebra::Scalar>(self, read: impl FnMut(Self) -> Read<T>) -> Read<DMatrix<T>> {
        let rows = self.rows()?;
        let (height, width) = (rows.len(), rows[0].len());
        let entries: Vec<_> = rows.into_iter().flatten().map(read).collect::<Read<_>>()?;
        Ok(DMatrix::from_row_iterator(height, width, entries))
    }

    /// The entries of a row or a column.
    pub fn entries(self) -> Read<Vec<Self>> {
        let rows = self.rows()?;
        if rows.len() > 1 && rows[0].len() > 1 {
            return Err(self.wrong_shape("a matrix", "a list"));
        }
        Ok(rows.concat())
    }

    /// The entries of a list of unknown length, where only commas part them.
    pub fn listed(self) -> Vec<Self> {
        self.inside().unwrap_or(self).split(&[','])
    }

    /// The entries of a vector with one for each of `names`, given in order or by name: `y = 2, x = 1`.
    pub fn components(self, names: &[Name]) -> Read<Vec<Self>> {
        self.by_name(names).map_or_else(|| self.without_label().exactly(names.len()), Ok)
    }

    /// The entries of a vector of a known length.
    pub fn exactly(self, length: usize) -> Read<Vec<Self>> {
        if length == 1 {
            let bare = self.inside().unwrap_or(self);
            if bare.split(&[',', ';']).len() == 1 || self.inside().is_none() && !self.text().contains(", ") {
                return Ok(vec![bare]);
            }
        }
        let entries = self.entries()?;
        if entries.len() == length {
            return Ok(entries);
        }
        if let Some((at, opener)) = self.outermost().last().filter(|(_, c)| closer(*c).is_some()) {
            return Err(self.slice(at..at + opener.len_utf8()).error(Fault::Unclosed(opener)));
        }
        let pairs: Vec<_> = self.text().split(", ").collect();
        if pairs.len() == length && length > 1 {
            let mended: Vec<_> = pairs.iter().map(|pair| pair.replace(',', ".")).collect();
            return Err(self.error(Fault::DecimalComma(mended.join(", "))));
        }
        let count = |n| if n == 1 { "one value".into() } else { format!("a list of {n} values") };
        Err(self.wrong_shape(count(entries.len()), count(length)))
    }

    /// Entries that are labelled with their variables, in the order of `names`: `y = 2, x = 1`, `∂f/∂y = 2 and ∂f/∂x = 1`,
    /// or `(y, x) = (2, 1)`.
    pub fn by_name(self, names: &[Name]) -> Option<Vec<Self>> {
        let labelled = self.labelled_each(names.len()).or_else(|| self.labelled_together(names.len()))?;
        let found: Vec<_> = labelled.iter().map(|(label, _)| variable_in_label(label.text(), names)).collect();
        (0..names.len()).map(|index| Some(labelled[found.iter().position(|own| *own == Some(index))?].1)).collect()
    }

    fn labelled_each(self, count: usize) -> Option<Vec<(Self, Self)>> {
        let body = self.inside().unwrap_or(self);
        let worded = body.text().match_indices(" and ").map(|(at, word)| at..at + word.len());
        let begins_label =
            |at: usize| body.text()[at..].split('=').next().is_some_and(|label| Name::parse(label).is_some());
        let spaced =
            body.outermost().filter(|(at, c)| is_blank(*c) && begins_label(*at) && body.text()[*at..].contains('='));
        let splittings = [body.split(&[',', ';']), body.cut(worded), body.cut(spaced.map(|(at, _)| at..at))];
        let labelled = |part: &Self| match part.split(&['=', '≈']).as_slice() {
            [label, .., value] => Some((*label, *value)),
            _ => None,
        };
        splittings.iter().find(|parts| parts.len() == count && count > 1)?.iter().map(labelled).collect()
    }

    fn labelled_together(self, count: usize) -> Option<Vec<(Self, Self)>> {
        let parts = self.split(&['=', '≈']);
        let (labels, values) = (parts.first()?.listed(), parts.last()?.exactly(count).ok()?);
        (parts.len() > 1 && labels.len() == count && count > 1).then(|| labels.into_iter().zip(values).collect())
    }

    /// Arithmetic on vectors of `count` entries, such as `(1, 2) − 0.1(2, 4)`, as the text of each entry.
    pub fn componentwise(self, count: usize) -> Option<Vec<String>> {
        let edges: Vec<_> = self.outermost().filter(|(_, c)| closer(*c).is_some() || is_closer(*c)).collect();
        let groups = edges.chunks_exact(2).map(|pair| pair[0].0..pair[1].0 + pair[1].1.len_utf8());
        let vectors: Vec<_> = groups.filter(|bytes| self.slice(bytes.clone()).listed().len() == count).collect();
        let between = self.cut(vectors.iter().cloned());
        // Two vectors with no sign between them are not a sum, and a number on its own is not a vector.
        let terms = self.split(&[&['+'][..], &MINUS_SIGNS].concat());
        let is_sum = terms.iter().filter(|term| !term.is_empty()).count() == vectors.len()
            && terms.iter().all(|term| {
                vectors.iter().filter(|bytes| term.span().contains(&(self.span().start + bytes.start))).count() <= 1
            });
        let entry = |index: usize| {
            let entries =
                vectors.iter().map(|bytes| format!(" ({})", self.slice(bytes.clone()).listed()[index].text()));
            between
                .iter()
                .zip(entries.chain([String::new()]))
                .map(|(text, entry)| text.text().to_owned() + &entry)
                .collect()
        };
        let is_one_vector = self.inside().is_some() || TRANSPOSES.iter().any(|mark| self.text().ends_with(mark));
        (count > 1 && !vectors.is_empty() && is_sum && !is_one_vector).then(|| (0..count).map(entry).collect())
    }

    /// One or more rows of equal length.
    fn rows(self) -> Read<Vec<Vec<Self>>> {
        let unmarked = TRANSPOSES.iter().find_map(|transpose| self.text().strip_suffix(transpose));
        let vector = unmarked.map(|text| self.slice(0..text.len())).filter(|text| text.inside().is_some());
        let whole = vector.unwrap_or(self);
        let body = whole.inside().unwrap_or(whole);
        let mut lines = body.split(&[';']);
        if lines.len() == 1 {
            let parts = body.row();
            let is_row = |part: &Self| {
                part.inside().is_some_and(|inner| part.text().starts_with('[') || inner.split(&[',']).len() > 1)
            };
            if parts.iter().all(is_row) {
                lines = parts;
            }
        }
        let rows: Vec<_> = lines.into_iter().map(|line| line.inside().unwrap_or(line).row()).collect();
        match rows.as_slice() {
            [first, rest @ ..] if rest.iter().any(|row| row.len() != first.len()) => Err(self.error(Fault::RaggedRows)),
            [_, _, ..] if vector.is_some() && rows[0].len() > 1 => {
                Err(self.wrong_shape("transposed", "the matrix itself"))
            }
            _ => Ok(rows),
        }
    }

    /// Splits at commas or, if there are none, at the spaces that part two values.
    fn row(self) -> Vec<Self> {
        let mut parts = self.split(&[',']);
        if parts.len() > 1 {
            // TOML allows a comma after the last entry.
            parts.pop_if(|last| last.is_empty());
            return parts;
        }
        let worded =
            [" and ", " or "].iter().find(|word| self.outermost().any(|(at, _)| self.text()[at..].starts_with(**word)));
        if let Some(word) = worded {
            return self.cut(self.text().match_indices(word).map(|(at, word)| at..at + word.len()));
        }
        let is_sign = |c| c == '+' || MINUS_SIGNS.contains(&c);
        let joins = |c| TIMES_SIGNS.contains(&c) || matches!(c, '/' | '^');
        let parts_values = |at: usize| {
            let (before, after) = (&self.text()[..at], self.text()[at..].trim_start_matches(is_blank));
            let is_subtraction = after.strip_prefix(is_sign).is_some_and(|rest| rest.starts_with(is_blank));
            let wants_more = before.ends_with(|c| is_blank(c) || is_sign(c) || joins(c) || c == '√')
                || words::functions().any(|(name, _)| before.ends_with(name));
            !(wants_more || is_subtraction || after.starts_with(joins))
        };
        self.cut(self.outermost().filter(|(at, c)| is_blank(*c) && parts_values(*at)).map(|(at, _)| at..at))
    }
}

/// Which of `names` a label is about: `y`, `y₂` (y at step 2), `y*`, `f_y` or `∂f/∂y`.
fn variable_in_label(label: &str, names: &[Name]) -> Option<usize> {
    let label = label.trim_end_matches('*');
    let partial = ["∂f/∂", "df/d", "f_", "f"].iter().filter_map(|prefix| label.strip_prefix(prefix));
    let spellings = [label.to_owned(), label.to_lowercase()].into_iter().chain(partial.map(str::to_owned));
    let candidates: Vec<_> = spellings.filter_map(|spelling| Name::parse(&spelling)).collect();
    let stems = candidates.iter().map(|name| Name::new(name.stem()));
    candidates.iter().cloned().chain(stems).find_map(|name| names.iter().position(|own| *own == name))
}
