//! LaTeX: `\frac{1}{2}\left(x - 3\right)^{2}`, `\begin{pmatrix} 1 \\ 2 \end{pmatrix}`. Braces stay, as brackets.

use super::super::{DEPTH_LIMIT, Fault, NotationError, words};
use super::{Read, Rewrite, leading};
use crate::maths::greek;

/// Commands that stand for a letter, besides the Greek names that the reader knows.
const LETTERS: &str = "pi=π varepsilon=ε varphi=φ vartheta=θ kappa=κ nu=ν xi=ξ zeta=ζ chi=χ Delta=Δ ell=l imath=i \
    jmath=j nabla=∇ partial=∂";
const SIGNS: &str = "cdot=· times=× ast=* star=* div=÷ pm=± mp=∓ le=≤ leq=≤ leqslant=≤ ge=≥ geq=≥ geqslant=≥ lt=< \
    gt=> ne=≠ neq=≠ approx=≈ simeq=≈ sim=≈ coloneqq== in=∈ infty=∞ top=T intercal=T prime=' langle=⟨ rangle=⟩ \
    lvert=| rvert=| vert=| mid=| lVert=‖ rVert=‖ Vert=‖ |=‖ {={ }=} lbrace={ rbrace=} lbrack=[ rbrack=] _=_ %=% \
    dots=… ldots=… cdots=… to=→ rightarrow=→ Rightarrow=⇒ implies=⇒ gets=← leftarrow=← emptyset=∅ varnothing=∅ \
    odot=⊙ circ=∘ sum=∑ prod=∏ int=∫ lfloor=⌊ rfloor=⌋ lceil=⌈ rceil=⌉";
/// Commands that only size or open the mathematics.
const SILENT: &str = "left right big Big bigg Bigg bigl bigr Bigl Bigr biggl biggr Biggl Biggr displaystyle textstyle \
    limits nonumber allowbreak rm bf ! ( ) [ ]";
const SPACES: [&str; 8] = [",", ";", ":", " ", "\n", "quad", "qquad", "therefore"];
/// Commands that only change how their argument looks.
const STYLES: &str = "mathrm mathbf mathit mathsf mathcal boldsymbol bm pmb vec boxed text textrm textbf textit mbox \
    operatorname";
const MATRICES: [&str; 6] = ["pmatrix", "bmatrix", "Bmatrix", "matrix", "smallmatrix", "array"];
/// What may come before the condition of a case, and the words that stand in for one.
const BEFORE_A_CONDITION: [&str; 13] =
    [" ", "\n", "\\text{", "\\textrm{", "\\mathrm{", "\\mbox{", "\\quad", "\\ ", "~", "if", "for", "when", "}"];
const OTHERWISE: [&str; 3] = ["otherwise", "else", "o.w"];
const DISPLAYS: [&str; 6] = ["equation", "align", "aligned", "split", "gather", "displaymath"];

pub(super) fn step(text: &mut Rewrite) -> Read<bool> {
    let rest = text.rest();
    match rest.as_bytes()[0] {
        b'\\' => command(text)?,
        b'$' => text.replace(1, ""),
        b'~' if text.source.contains('\\') => text.replace(1, " "),
        b'{' => return Ok(text.replace_any(&[("{,}", ",")])),
        b'^' => return Ok(text.replace_any(&[("^{\\prime}", "'"), ("^\\prime", "'"), ("^{\\prime\\prime}", "''")])),
        _ => return Ok(false),
    }
    Ok(true)
}

fn command(text: &mut Rewrite) -> Read<()> {
    let after = &text.rest()[1..];
    let word = leading(after, |c| c.is_ascii_alphabetic());
    let name = if word.is_empty() { &after[..after.chars().next().map_or(0, char::len_utf8)] } else { word };
    let (length, after) = (1 + name.len(), &after[name.len()..]);
    let is_in = |list: &str| list.split(' ').any(|own| own == name);
    let look_up = |table: &'static str| table.split(' ').find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='));
    match name {
        "" => return text.fail(1, Fault::Stray('\\')),
        "frac" | "dfrac" | "tfrac" | "cfrac" | "nicefrac" => return fraction(text, length),
        // It is a short way to write a column of two.
        "binom" => {
            text.replace(length, "");
            argument(text, ["[", ","])?;
            argument(text, ["", "]"])?;
        }
        "sqrt" => return root(text, length),
        "begin" => return environment(text, length),
        "left" | "right" if after.starts_with('.') => text.replace(length + 1, ""),
        "\\" => text.replace(length, " "),
        _ if is_in(SILENT) => text.replace(length, ""),
        _ if SPACES.contains(&name) => text.replace(length, " "),
        _ if is_in(STYLES) || name == "hat" && is_unit_vector(after) => {
            let is_word = group(after.trim_start()).is_some_and(words::is_function);
            text.replace(length, if is_word { gap(text) } else { "" });
            return argument(text, ["", ""]);
        }
        // In the lines of a rule it is part of a name.
        "hat" if text.source.matches('=').count() > 1 => {
            text.replace(length, "");
            argument(text, ["", "_hat"])?;
        }
        _ if let Some(letter) = greek().find(|(own, _)| *own == name).map(|pair| pair.1).or(look_up(LETTERS)) => {
            // The space in `\sin \pi x` only ends the command.
            let is_one_letter = leading(after.trim_start(), char::is_alphabetic).chars().count() == 1;
            let space = if is_one_letter { leading(after, char::is_whitespace).len() } else { 0 };
            text.replace(length + space, letter);
        }
        _ if let Some(sign) = look_up(SIGNS) => text.replace(length, sign),
        _ if words::is_function(name) || ["det", "diag"].contains(&name) => {
            text.replace(length, &format!("{}{name}", gap(text)));
        }
        _ => return text.fail(length, Fault::UnknownCommand(name.into())),
    }
    Ok(())
}

/// What keeps `a\sin x` from being `asin x`.
fn gap(text: &Rewrite) -> &'static str {
    if text.text.ends_with(char::is_alphabetic) { " " } else { "" }
}

fn is_unit_vector(argument: &str) -> bool {
    let letter = argument.trim_start_matches(['{', ' ', '\\']);
    letter.trim_start_matches("mathbf{").starts_with(['i', 'j', 'k'])
}

/// What is inside the braces that `text` begins with.
fn group(text: &str) -> Option<&str> {
    let mut depth = 0;
    let end = text.strip_prefix('{')?.find(|c| {
        depth += i32::from(c == '{') - i32::from(c == '}');
        depth < 0
    })?;
    Some(&text[1..=end])
}

/// Rewrites up to the byte `end`, one level further in.
fn nested<'a>(text: &mut Rewrite<'a>, end: usize, step: impl FnMut(&mut Rewrite<'a>) -> Read<bool>) -> Read<()> {
    text.depth += 1;
    if text.depth > DEPTH_LIMIT {
        return text.fail(0, Fault::TooDeep);
    }
    text.run_to(end, step)?;
    text.depth -= 1;
    Ok(())
}

/// A group, or one character or command, between these two texts.
fn argument(text: &mut Rewrite, [open, close]: [&str; 2]) -> Read<()> {
    text.replace(leading(text.rest(), char::is_whitespace).len(), "");
    match (group(text.rest()), text.rest().chars().next()) {
        (Some(inner), _) => {
            text.replace(1, open);
            let end = text.at + inner.len();
            nested(text, end, step)?;
            // A command at the end of the group may have taken the brace.
            if text.at > end {
                return text.fail(0, Fault::MissingValue);
            }
            text.replace(1, close);
        }
        (None, Some('{')) => return text.fail(1, Fault::Unclosed('{')),
        (None, None | Some('}')) => return text.fail(0, Fault::MissingValue),
        (None, Some(_)) => {
            text.replace(0, open);
            nested(text, text.at + 1, step)?;
            text.replace(0, close);
        }
    }
    Ok(())
}

/// The argument that `text` begins with and the text after it, if it is a whole number.
fn whole_number(text: &str) -> Option<(&str, &str)> {
    let text = text.trim_start();
    let (digits, rest) = group(text).map(|inner| (inner, &text[inner.len() + 2..])).or(text.split_at_checked(1))?;
    (!digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())).then_some((digits, rest))
}

fn fraction(text: &mut Rewrite, length: usize) -> Read<()> {
    let (start, before) = (text.at, text.text.trim_end());
    let lead = before.trim_end_matches(|c: char| c.is_ascii_digit());
    let follows_whole = lead.len() < before.len() && !lead.ends_with(|c: char| c.is_alphabetic() || "^_.".contains(c));
    let is_argument = words::functions().any(|(name, _)| before.ends_with(name));
    if let Some((top, rest)) = whole_number(&text.rest()[length..])
        && let Some((bottom, rest)) = whole_number(rest)
    {
        // 2\frac{1}{4} is no product. As `2 1/4` it gets the reader's advice on mixed numbers.
        let plain = if follows_whole { format!(" {top}/{bottom}") } else { format!("({top}/{bottom})") };
        text.replace(text.rest().len() - rest.len(), &plain);
    } else {
        text.replace(length, "(");
        argument(text, ["(", ")"])?;
        text.replace(0, "/");
        argument(text, ["(", "))"])?;
    }
    if is_argument && leading(text.rest().trim_start(), char::is_alphabetic).chars().count() == 1 {
        return Err(NotationError::new(Fault::UnclearArgument, start..text.at));
    }
    Ok(())
}

fn root(text: &mut Rewrite, length: usize) -> Read<()> {
    let after = &text.rest()[length..];
    if let Some((degree, _)) = after.strip_prefix('[').and_then(|inside| inside.split_once(']')) {
        text.replace(length + degree.len() + 2, "(");
        return argument(text, ["(", &format!(")^(1/({degree})))")]);
    }
    text.replace(length, &format!("{}sqrt", gap(text)));
    // `\sqrt(x + 1)` is not LaTeX, but its meaning is plain.
    if after.starts_with('(') { Ok(()) } else { argument(text, ["(", ")"]) }
}

fn environment(text: &mut Rewrite, length: usize) -> Read<()> {
    let name = group(&text.rest()[length..]).unwrap_or_default();
    let (begin, ending) = (format!("\\begin{{{name}}}"), format!("\\end{{{name}}}"));
    let Some(after) = text.rest().strip_prefix(&begin) else { return text.fail(length, Fault::MissingValue) };
    if name.trim_start_matches('d') == "cases"
        && let Some((body, _)) = after.split_once(&ending)
    {
        text.replace(begin.len(), " cases(");
        cases(text, body)?;
        text.replace(ending.len(), ")");
        return Ok(());
    }
    let is_matrix = MATRICES.contains(&name);
    if !is_matrix && !DISPLAYS.contains(&name.trim_end_matches('*')) {
        return text.fail(begin.len(), Fault::UnknownCommand(begin[1..].into()));
    }
    let columns = group(after).filter(|_| name == "array").map_or(0, |columns| columns.len() + 2);
    let Some((body, _)) = after[columns..].split_once(&ending) else {
        return text.fail(begin.len(), Fault::Unended(name.into()));
    };
    let [open, between_entries, between_rows, close] = match (is_matrix, body.contains('&')) {
        (true, true) => ["[", ",", ";", "]"],
        (true, false) => ["[", "", ",", "]"],
        (false, _) => ["", "", ",", ""],
    };
    text.replace(begin.len() + columns, open);
    let end = text.at + body.len();
    nested(text, end, |text| {
        let Some(next) = text.rest().strip_prefix("\\\\") else {
            return Ok(text.replace_any(&[("&", between_entries)]) || step(text)?);
        };
        let goes_on = next.trim_start_matches(|c: char| c.is_whitespace() || c == '&');
        let is_same_row = ["=", "\\approx", &ending].iter().any(|start| goes_on.starts_with(start));
        text.replace(2, if is_same_row { " " } else { between_rows });
        Ok(true)
    })?;
    if text.at > end {
        return text.fail(0, Fault::MissingValue);
    }
    text.replace(ending.len(), close);
    Ok(())
}

/// The rows of `cases`, each a value and then its condition, as one list.
fn cases(text: &mut Rewrite, body: &str) -> Read<()> {
    let (end, mut start, mut comma) = (text.at + body.len(), text.at, "");
    for row in body.split("\\\\") {
        for cell in row.split('&') {
            let mut rest = cell;
            while let Some(shorter) = BEFORE_A_CONDITION.iter().find_map(|word| rest.strip_prefix(word)) {
                rest = shorter;
            }
            // A word in front of a value is part of it.
            let rest = if cell.as_ptr() == row.as_ptr() { cell } else { rest };
            let kept = rest.trim_end_matches(|c: char| c.is_whitespace() || ",.;".contains(c));
            if !kept.is_empty() && !OTHERWISE.iter().any(|word| kept.to_lowercase().contains(word)) {
                let from = start + cell.len() - rest.len();
                let Some(skipped) = from.checked_sub(text.at) else { return text.fail(0, Fault::MissingValue) };
                text.replace(skipped, std::mem::replace(&mut comma, ", "));
                nested(text, from + kept.len(), step)?;
            }
            start += cell.len() + 1;
        }
        start += 1;
    }
    let Some(skipped) = end.checked_sub(text.at) else { return text.fail(0, Fault::MissingValue) };
    text.replace(skipped, "");
    Ok(())
}
