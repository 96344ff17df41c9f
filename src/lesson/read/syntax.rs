//! TOML's own faults, reworded for the mistakes that lesson writers make.

use crate::lesson::latex;
use crate::lesson::report::Fault;
use crate::lesson::source::Span;

const USE_SINGLE_QUOTES: &str = "put the text between ''' and ''', where a backslash is only a backslash";
const USUAL_LINE: &str = "each line is `key = value` or `[[page]]`, with text in quotes and commas between entries";
const CURLY_QUOTES: [char; 7] = ['“', '”', '‘', '’', '„', '«', '»'];

/// A line that TOML cannot read.
pub struct Garbled {
    pub fault: Fault,
    pub line: Span,
    /// The fault is in one value, so the lines around it were read as meant.
    pub is_contained: bool,
}

/// The first fault on each line, in order. The rest are usually the parser losing its way.
pub fn garbled(text: &str, errors: &[toml::de::Error]) -> Vec<Garbled> {
    let mut errors: Vec<_> = errors.iter().map(|error| (error.span().unwrap_or(0..0), error.message())).collect();
    errors.sort_by_key(|(span, _)| span.start);
    let mut found: Vec<Garbled> = Vec::new();
    for (span, message) in errors {
        let at = text.floor_char_boundary(span.start);
        if found.last().is_none_or(|last| last.line.end < at) {
            let start = text[..at].rfind('\n').map_or(0, |newline| newline + 1);
            let line = text[start..].split('\n').next().unwrap_or_default();
            let unclosed = unclosed(text, at, message);
            let reworded = reworded(line, start, at - start, message).filter(|_| unclosed.is_none());
            let is_contained = reworded.is_some()
                && !message.contains("duplicate")
                && line.matches('=').count() < 2
                && !line.contains('\r');
            let fault = reworded.or(unclosed).unwrap_or_else(|| Fault::new(span, message).help(USUAL_LINE));
            found.push(Garbled { fault, line: start..start + line.len(), is_contained });
        }
    }
    found
}

/// Text whose quotes do not pair up. The parser stopped at the byte `at`.
fn unclosed(text: &str, at: usize, message: &str) -> Option<Fault> {
    let is_at_end = |end: &str| text[at..].is_empty() || text[at..].starts_with(end);
    let quotes = match message.split(',').next()? {
        "invalid multi-line literal string" if text[at..].trim().is_empty() => "'''",
        "invalid multi-line basic string" if text[at..].trim().is_empty() => "\"\"\"",
        "invalid literal string" if is_at_end("\n") => "'",
        "invalid basic string" if is_at_end("\n") => "\"",
        _ if text[..at].ends_with(['\'', '"']) && text[at..].starts_with(|c: char| c.is_alphanumeric() || c == '(') => {
            let fault = Fault::new(at - 1..at, "this quote ends the text early");
            return Some(fault.help("put text with quotes or apostrophes in it between ''' and '''"));
        }
        _ => return None,
    };
    let start = text[..at].rfind(quotes)?;
    let help = if quotes.len() == 1 { "; text of several lines goes between ''' and '''" } else { "" };
    Some(
        Fault::new(start..start + quotes.len(), "this text is never closed")
            .help(format!("end it with {quotes}{help}")),
    )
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
    if line.starts_with("```") {
        return Some(
            fault(0..line.len(), "a Markdown fence was copied along with the lesson").help("delete this line"),
        );
    }
    if let Some(at) = line.find('\r') {
        let fault = fault(at..at + 1, "this line ends in a carriage return alone, which TOML does not take");
        return Some(fault.help("save the file again with LF or CRLF line ends"));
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
        _ => format!("write \"{text}\": anything but a plain number needs quotes"),
    };
    Some(fault(value, "TOML cannot read this value").help(help))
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
    if !raw.starts_with('"') {
        return None;
    }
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
