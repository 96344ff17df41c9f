//! The engine's sentences, with their mathematics picked out so that it is coloured and kept on one line.

use super::{Line, Role};
use crate::maths::notation::Scope;

const OPERATORS: [&str; 10] = ["+", "−", "=", "≈", "<", ">", "≤", "≥", "→", "·"];

pub fn prose(text: &str) -> Line {
    let tokens: Vec<_> = text.split(' ').collect();
    let is_operator = |index: usize| tokens.get(index).is_some_and(|token| OPERATORS.contains(token));
    let is_maths = |index: usize| {
        let word = tokens[index].trim_matches(|c| "(),.:;?!“”".contains(c));
        let is_wordlike = word.chars().all(|c| c.is_ascii_alphabetic() || "'’-".contains(c));
        let is_operand = is_operator(index + 1) || index > 0 && is_operator(index - 1);
        let is_symbol = word.len() == 1 && !matches!(word, "a" | "A" | "I");
        !is_wordlike || is_symbol || is_operand && Scope::default().opened().reads(word)
    };
    let (mut line, mut depth) = (Line::new(), 0_usize);
    for (index, token) in tokens.iter().enumerate() {
        if !is_maths(index) {
            line = line.plain(token).plain(if index + 1 < tokens.len() { " " } else { "" });
            continue;
        }
        depth = (depth + token.matches(['(', '[']).count()).saturating_sub(token.matches([')', ']']).count());
        // Punctuation outside brackets belongs to the sentence, and is a good place to break it.
        let maths = if depth == 0 { token.trim_end_matches([',', '.', ':', ';', '?']) } else { token };
        let continues = maths.len() == token.len() && index + 1 < tokens.len() && is_maths(index + 1);
        line = line.maths(maths).plain(&token[maths.len()..]);
        if index + 1 < tokens.len() {
            line = line.with(if continues { Role::Maths } else { Role::Plain }, " ");
        }
    }
    line
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formulas_are_picked_out_whole() {
        let line = prose("Minimise f(x, y) = x² + xy from x₀ = (1, 2), a point. Find x₂.");
        let maths: Vec<_> =
            line.spans().iter().filter(|span| span.role() == Role::Maths).map(crate::view::Span::text).collect();
        assert_eq!(maths, ["f(x, y) = x² + xy", "x₀ = (1, 2)", "x₂"]);
    }
}
