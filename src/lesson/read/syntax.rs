//! TOML's own faults, reworded for the mistakes that lesson writers make.

use crate::lesson::latex;
use crate::lesson::report::Fault;
use crate::lesson::source::Span;

const USE_SINGLE_QUOTES: &str = "put the text between ''' and ''', where a backslash is only a backslash";
const CURLY_QUOTES: [char; 7] = ['“', '”', '‘', '’', '„', '«', '»'];

/// The first fault on each line. The rest are usually the parser losing its way.
pub fn faults(text: &str, errors: &[toml::de::Error]) -> Vec<Fault> {
    let mut errors: Vec<_> = errors.iter().map(|error| (error.span().unwrap_or(0..0), error.message())).collect();
    errors.sort_by_key(|(span, _)| span.start);
    let (mut faults, mut next_line) = (Vec::new(), 0);
    for (span, message) in errors {
        let at = text.floor_char_boundary(span.start);
        if at >= next_line {
            let start = text[..at].rfind('\n').map_or(0, |newline| newline + 1);
            let line = text[start..].split('\n').next().unwrap_or_default();
            next_line = start + line.len() + 1;
            faults.push(reworded(line, start, at - start, message).unwrap_or_else(|| Fault::new(span, message)));
        }
    }
    faults
}

/// `line` begins at the byte `start` of the file, and the parser stopped at its byte `at`.
fn reworded(line: &str, start: usize, at: usize, message: &str) -> Option<Fault> {
    let fault = |bytes: Span, message: &str| Fault::new(start + bytes.start..start + bytes.end, message);
    if message.contains("escape") || message.contains("unicode") {
        let backslash = line[..line.ceil_char_boundary(at + 1)].rfind('\\')?;
        let command = command_at(line, backslash);
        let message = format!("in double quotes, TOML reads the backslash of `{command}` as an escape");
        return Some(fault(backslash..backslash + command.len(), &message).help(USE_SINGLE_QUOTES));
    }
    if message.contains("duplicate key") {
        return Some(
            fault(at..at + line[at..].find([' ', '=']).unwrap_or(1), "this key is given twice")
                .help("remove one, or begin a new page with `[[page]]`"),
        );
    }
    if let Some((at, c)) = line.char_indices().find(|(_, c)| c.is_control() && *c != '\t' || *c == '\u{a0}') {
        let name = if c == '\u{a0}' { "a no-break space" } else { "a control character" };
        let message = format!("{name} (U+{:04X}) is here", u32::from(c));
        return Some(fault(at..at + c.len_utf8(), &message).help("delete it, or type a plain space or line break"));
    }
    let value = bare_value(line, at)?;
    let text = &line[value.clone()];
    if let Some(quote) = text.chars().next().filter(|c| CURLY_QUOTES.contains(c)) {
        let fault = fault(value.start..value.start + quote.len_utf8(), "TOML does not take curly quotes around text");
        return Some(fault.help("use straight ones, \" or ''', and turn off smart quotes in your editor"));
    }
    if text.starts_with(['"', '\'']) || text.is_empty() {
        return None;
    }
    let help = match text.to_lowercase() {
        word if word == "true" || word == "false" => format!("write {word}"),
        _ if text.split(',').count() == 2 && text.replace(',', ".").parse::<f64>().is_ok() => {
            format!("write {} for a decimal, or [{}] for a list", text.replace(',', "."), text.replace(',', ", "))
        }
        _ => format!("write \"{text}\""),
    };
    Some(fault(value, "this is not a TOML number, so it needs quotes").help(help))
}

/// The bytes of the value that the byte `at` is in: the whole of it after `=`, or one entry of an array or table.
fn bare_value(line: &str, at: usize) -> Option<Span> {
    let after_key = line.find('=').map_or(0, |equals| equals + 1);
    let is_nested = after_key == 0 || line[after_key..].trim_start().starts_with(['[', '{']);
    let (start, ends): (_, &[char]) = match is_nested {
        true => (line[..at].rfind(['=', '[', '{', ','])? + 1, &[',', ']', '}', '#']),
        false if at >= after_key => (after_key, &['#']),
        false => return None,
    };
    let value = line[start..].split(ends).next()?;
    let start = start + value.len() - value.trim_start().len();
    (after_key > 0 || !line.trim_start().starts_with('[')).then(|| start..start + value.trim().len())
}

/// The backslash at this byte, with the letters after it.
fn command_at(text: &str, backslash: usize) -> &str {
    let rest = &text[backslash + 1..];
    &text[backslash..=backslash + rest.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(rest.len())]
}

/// A LaTeX command such as `\nabla` in a string, as typed, where it is a legal escape followed by letters.
pub fn eaten_command(raw: &str, start: usize) -> Option<Fault> {
    raw.starts_with('"').then_some(())?;
    let (mut chars, mut in_maths) = (raw.char_indices(), false);
    while let Some((at, c)) = chars.next() {
        in_maths ^= c == '$' && !raw[..at].ends_with('$');
        let Some((_, letter)) = (c == '\\').then(|| chars.next()).flatten() else { continue };
        let command = command_at(raw, at);
        let meaning = match letter {
            _ if command.len() < 3 => continue,
            'n' if in_maths && raw[at..].contains('$') || latex::to_unicode(command).is_ok() => "a line break",
            't' => "a tab",
            'b' | 'e' | 'f' | 'r' => "a control character",
            _ => continue,
        };
        let message = format!("in double quotes, `{command}` is {meaning} and then “{}”", &command[2..]);
        return Some(Fault::new(start + at..start + at + command.len(), message).help(USE_SINGLE_QUOTES));
    }
    None
}
