//! Python and MATLAB, as written and as printed: `np.exp(x[0])`, `array([1., 2.])`, `f = @(x) x.^2;`.

use super::super::words;
use super::{Read, Rewrite, leading};

const MODULES: &str = "np numpy jnp math Math torch tf sp sym sympy scipy special linalg";
/// Calls that only give their argument a type.
const WRAPPERS: &str = "array Array asarray tensor Tensor matrix Matrix float float32 float64 int64 Decimal";
/// What is printed after an array's entries.
const KEYWORDS: [&str; 4] = ["dtype=", "grad_fn=", "requires_grad=", "device="];
/// They are respelt in this last pass, so that those from LaTeX are too.
const ROUNDINGS: [(&str, &str); 4] = [("⌊", " floor("), ("⌋", ")"), ("⌈", " ceil("), ("⌉", ")")];
const OPERATORS: [(&str, &str); 5] = [(".^", "^"), (".*", "⊙"), ("./", "/"), (".'", "'"), ("...\n", " ")];

#[expect(clippy::unnecessary_wraps, reason = "every pass has this type")]
pub(super) fn step(text: &mut Rewrite) -> Read<bool> {
    let rest = text.rest();
    let follows = |test: fn(char) -> bool| text.text.ends_with(test);
    let is_last = |after: &str| after.trim_start().is_empty() || is_comment(after.trim_start());
    match rest.as_bytes()[0] {
        _ if rest.starts_with(char::is_alphabetic) => word(text),
        _ if rest.starts_with(['⌊', '⌋', '⌈', '⌉']) => return Ok(text.replace_any(&ROUNDINGS)),
        b'@' if let Some((names, _)) = text.near().strip_prefix("@(").and_then(|inside| inside.split_once(')'))
            && !text.text.trim_end().ends_with(|c: char| c.is_alphanumeric() || c == ')') =>
        {
            text.replace(names.len() + 3, &label(names));
        }
        b';' | b',' | b'.' if is_last(&rest[1..]) && !follows(|c| c == '.') => text.replace(rest.len(), ""),
        b'#' if follows(|c| c == ' ') && is_comment(rest) => text.replace(leading(rest, |c| c != '\n').len(), ""),
        b'.' if rest.starts_with(".T") && !rest[2..].starts_with(char::is_alphabetic) => text.replace(2, "^T"),
        b'.' => return Ok(text.replace_any(&OPERATORS)),
        b':' => return Ok(text.replace_any(&[(":=", "=")])),
        b',' if KEYWORDS.iter().any(|keyword| rest[1..].trim_start().starts_with(keyword)) => {
            text.replace(leading(rest, |c| c != ')').len(), "");
        }
        b'*' if is_common_factor(&text.text) && rest[1..].starts_with(char::is_whitespace) && rest.contains("  ") => {
            text.replace(1, "*[");
            text.keep(text.rest().len());
            text.replace(0, "]");
        }
        b'_' if is_in_number(&text.text) && leading(&rest[1..], |c| c.is_ascii_digit()).len() == 3 => {
            text.replace(1, "");
        }
        _ => return Ok(false),
    }
    Ok(true)
}

fn is_comment(text: &str) -> bool {
    text.strip_prefix(['#', '%']).is_some_and(|remark| remark.trim_start().starts_with(char::is_alphabetic))
        && !text.trim_end().contains('\n')
}

/// Whether the text ends with the `1.0e+03` that MATLAB prints above a matrix.
fn is_common_factor(before: &str) -> bool {
    let before = before.trim_end().trim_end_matches(|c: char| c.is_ascii_digit());
    before.ends_with("1.0e+") || before.ends_with("1.0e-")
}

fn is_in_number(before: &str) -> bool {
    let lead = before.trim_end_matches(|c: char| c.is_ascii_digit());
    lead.len() < before.len() && !lead.ends_with(|c: char| c.is_alphabetic() || c == '_')
}

fn word(text: &mut Rewrite) {
    let rest = text.near();
    let (letters, token) = (leading(rest, char::is_alphabetic), leading(rest, char::is_alphanumeric));
    let (is_in, after) = (|list: &str| list.split(' ').any(|own| own == token), &rest[token.len()..]);
    let up_to_colon = |text: &'_ str| leading(text, |c| c.is_alphanumeric() || " ,_()".contains(c)).len();
    match token {
        _ if after.starts_with('.') && is_in(MODULES) => text.replace(token.len() + 1, ""),
        _ if after.starts_with('(') && is_in(WRAPPERS) => text.replace(token.len(), ""),
        "lambda" | "def"
            if let (names, body) = after.split_at(up_to_colon(after))
                && body.starts_with(':')
                && !body.starts_with(":=")
                && !names.trim().is_empty() =>
        {
            let body = body[1..].trim_start().trim_start_matches("return");
            let names = names.rsplit('(').next().unwrap_or(names).trim_end_matches([')', ' ']);
            text.replace(rest.len() - body.len(), &label(names));
        }
        _ => {
            text.keep(letters.len());
            index(text, letters);
        }
    }
}

/// The label that stands for the head of a function of these names.
fn label(names: &str) -> String {
    format!("f({}) =", names.trim())
}

/// `x[0]` and `x[i]` are subscripts, while `x[x + 1]` and `sin[1]` keep their brackets.
fn index(text: &mut Rewrite, name: &str) {
    let Some(inside) = text.rest().strip_prefix('[').filter(|_| !words::is_function(name)) else { return };
    let index = leading(inside, |c| c.is_ascii_digit() || "ijk-:".contains(c));
    if !index.is_empty() && inside[index.len()..].starts_with(']') {
        text.replace(index.len() + 2, &format!("_{{{index}}}"));
    }
}
