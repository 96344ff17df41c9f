//! Reads LaTeX into atoms.

use super::{
    LatexError, Script,
    atom::{Atom, Class, flat, set},
    symbols::{symbols, typed},
};

type Read<T> = Result<T, LatexError>;

const MAX_DEPTH: usize = 40;
const STYLES: [&str; 7] = ["mathbf", "boldsymbol", "bm", "mathit", "mathcal", "mathsf", "vec"];
const WORDS: [&str; 5] = ["text", "textrm", "textbf", "textit", "mathrm"];
const SIZES: [&str; 9] = ["left", "right", "big", "Big", "bigl", "bigr", "Bigl", "Bigr", "displaystyle"];
const OTHERS: [&str; 10] = ["frac", "sqrt", "begin", "operatorname", "mathbb", "hat", "bar", "tilde", "quad", "qquad"];

pub(super) fn read(source: &str) -> Read<Vec<Atom>> {
    let mut reader = Reader { source, at: 0, depth: 0 };
    let atoms = reader.list()?;
    match reader.rest().chars().next() {
        None => Ok(atoms),
        Some('}') => Err(reader.fault_here("this `}` closes nothing")),
        Some(_) => Err(reader.fault_here(r"`&`, `\\` and `\end` belong in a matrix; give each line its own `$$`")),
    }
}

struct Reader<'a> {
    source: &'a str,
    at: usize,
    depth: usize,
}

impl<'a> Reader<'a> {
    fn rest(&self) -> &'a str {
        &self.source[self.at..]
    }

    fn eat(&mut self, text: &str) -> bool {
        let found = self.rest().starts_with(text);
        self.at += if found { text.len() } else { 0 };
        found
    }

    fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let length = rest.len() - rest.trim_start_matches(wanted).len();
        self.at += length;
        &rest[..length]
    }

    fn next(&mut self) -> Option<char> {
        self.rest().chars().next().inspect(|c| self.at += c.len_utf8())
    }

    fn skip_space(&mut self) -> bool {
        !self.take_while(char::is_whitespace).is_empty()
    }

    fn fault(&self, start: usize, message: impl Into<String>) -> LatexError {
        LatexError { span: start..self.at, message: message.into(), suggestion: None }
    }

    fn fault_here(&mut self, message: &str) -> LatexError {
        let start = self.at;
        self.next();
        self.fault(start, message)
    }

    fn at_end_of_list(&self) -> bool {
        self.rest().is_empty() || ["}", "&", r"\\", r"\end"].iter().any(|end| self.rest().starts_with(end))
    }

    fn list(&mut self) -> Read<Vec<Atom>> {
        let mut atoms = Vec::new();
        let mut square_brackets = 0_usize;
        loop {
            let spaced = self.skip_space();
            if self.at_end_of_list() {
                return Ok(atoms);
            }
            if spaced && self.space_has_meaning(&atoms, square_brackets > 0) {
                atoms.push(Atom::new(Class::Space, " "));
            }
            square_brackets += usize::from(self.rest().starts_with('['));
            square_brackets = square_brackets.saturating_sub(usize::from(self.rest().starts_with(']')));
            self.item(&mut atoms)?;
        }
    }

    /// LaTeX drops spaces, but on one line `1/2 x`, `2 3` and `[2 -1]` need theirs.
    fn space_has_meaning(&self, before: &[Atom], in_row: bool) -> bool {
        let rest = self.rest();
        let starts_factor = rest.starts_with(|c: char| c.is_alphanumeric() || "(√∇".contains(c))
            || rest.strip_prefix('\\').is_some_and(|command| {
                let name = command.split(|c: char| !c.is_ascii_alphabetic()).next();
                symbols().any(|(known, class, _)| Some(known) == name && class == Class::Operand)
            });
        let starts_negative = rest.strip_prefix(['-', '−']).is_some_and(|after| !after.starts_with(' '));
        match before {
            [.., last] if !last.class.ends_operand() => false,
            [.., slash, last] if slash.text == "/" && starts_factor => !matches!(last.text.as_str(), "∂" | "∇"),
            [.., _] if in_row => starts_factor || starts_negative,
            [.., last] => rest.starts_with(|c: char| c.is_ascii_digit()) && last.class == Class::Operand,
            [] => false,
        }
    }

    /// Reads one thing onto the end of `atoms`. All nesting passes through here.
    fn item(&mut self, atoms: &mut Vec<Atom>) -> Read<()> {
        if self.depth == MAX_DEPTH {
            return Err(self.fault_here("this formula is nested too deeply"));
        }
        self.depth += 1;
        let start = self.at;
        match self.next() {
            Some('\\') => self.command(start, atoms)?,
            Some('{') => {
                atoms.extend(self.list()?);
                if !self.eat("}") {
                    return Err(LatexError { span: start..start + 1, ..self.fault(start, "this `{` is never closed") });
                }
            }
            Some('^') => self.script(Script::Super, start, atoms)?,
            Some('_') => self.script(Script::Sub, start, atoms)?,
            Some('\'') => {
                let more = self.take_while(|c| c == '\'').len();
                let primes = ["′", "″", "‴"].get(more).map_or_else(|| "′".repeat(more + 1), |&primes| primes.into());
                last_of(atoms).text.push_str(&primes);
            }
            Some(c @ ('|' | '‖')) => atoms.push(bar(if c == '|' && self.eat("|") { '‖' } else { c }, atoms)),
            Some(c) if c.is_ascii_digit() => atoms.push(self.number(start)),
            Some(c) => atoms.push(typed(c)),
            None => {}
        }
        self.depth -= 1;
        Ok(())
    }

    /// Keeps `0.25`, `12,000` and `1e-3` in one piece.
    fn number(&mut self, start: usize) -> Atom {
        loop {
            self.take_while(|c| c.is_ascii_digit());
            let digits_after = |mark: &str| {
                self.rest().strip_prefix(mark).map_or(0, |after| after.bytes().take_while(u8::is_ascii_digit).count())
            };
            let mark = [".", "e-"].into_iter().find(|mark| digits_after(mark) > 0);
            let thousands = self.rest().starts_with(",000").then_some(",");
            if !mark.or(thousands).is_some_and(|mark| self.eat(mark)) {
                return Atom::new(Class::Operand, &self.source[start..self.at]);
            }
        }
    }

    fn script(&mut self, script: Script, start: usize, atoms: &mut Vec<Atom>) -> Read<()> {
        self.skip_space();
        if self.rest().starts_with('(') {
            self.next();
            return Err(self.fault(start, format!("write `{}{{...}}`, with braces", script.mark())));
        }
        let mut inside = if self.eat("-") { vec![typed('-')] } else { Vec::new() };
        inside.extend(self.operand(start)?);
        last_of(atoms).attach(script, &inside);
        Ok(())
    }

    /// A group or a single item, for the command that began at `start`.
    fn operand(&mut self, start: usize) -> Read<Vec<Atom>> {
        self.skip_space();
        if self.at_end_of_list() {
            return Err(self.fault(start, "something is missing after this"));
        }
        let mut atoms = Vec::new();
        self.item(&mut atoms)?;
        Ok(atoms)
    }

    /// Like an operand, but only one digit, for `\frac12`.
    fn fraction_part(&mut self, start: usize) -> Read<Vec<Atom>> {
        self.skip_space();
        if self.rest().starts_with(|c: char| c.is_ascii_digit()) {
            return Ok(self.next().map(typed).into_iter().collect());
        }
        self.operand(start)
    }

    fn verbatim(&mut self, start: usize) -> Read<&'a str> {
        self.skip_space();
        let opened = self.eat("{");
        let text = self.take_while(|c| !"{}\\".contains(c));
        if opened && self.eat("}") { Ok(text) } else { Err(self.fault(start, "this needs plain words in `{...}`")) }
    }

    fn command(&mut self, start: usize, atoms: &mut Vec<Atom>) -> Read<()> {
        if self.take_while(|c| c.is_ascii_alphabetic()).is_empty() {
            self.next();
        }
        let name = &self.source[start + 1..self.at];
        let atom = match name {
            "frac" | "dfrac" | "tfrac" => Atom::fraction(&self.fraction_part(start)?, &self.fraction_part(start)?),
            "sqrt" => {
                let index = if self.eat("[") { self.take_while(|c| c != ']') } else { "" };
                let small = Script::Super.shrink(index).filter(|_| index.is_empty() || self.eat("]"));
                let small = small.ok_or_else(|| self.fault(start, "a root's index must be a number or a letter"))?;
                Atom::root(&small, &self.operand(start)?)
            }
            "begin" => self.matrix(start)?,
            "operatorname" => Atom::new(Class::Function, self.verbatim(start)?),
            "mathbb" => Atom::new(Class::Operand, set(&self.operand(start)?).replace('R', "ℝ")),
            "hat" => self.accented('\u{302}', start)?,
            "tilde" => self.accented('\u{303}', start)?,
            "bar" => self.accented('\u{304}', start)?,
            "|" | "Vert" => bar('‖', atoms),
            "vert" => bar('|', atoms),
            "," | ";" | ":" | " " => Atom::new(Class::Space, " "),
            "quad" => Atom::new(Class::Space, "   "),
            "qquad" => Atom::new(Class::Space, "      "),
            "!" => return Ok(()),
            _ if SIZES.contains(&name) => {
                self.eat(".");
                return Ok(());
            }
            _ if STYLES.contains(&name) => return self.operand(start).map(|inside| atoms.extend(inside)),
            _ if WORDS.contains(&name) => return self.verbatim(start).map(|text| push_words(text, atoms)),
            _ => match symbols().find(|&(known, ..)| known == name) {
                Some((_, class, text)) => Atom::new(class, text),
                None => return Err(self.unknown(name, start)),
            },
        };
        atoms.push(atom);
        Ok(())
    }

    fn accented(&mut self, accent: char, start: usize) -> Read<Atom> {
        Ok(Atom::new(Class::Operand, format!("{}{accent}", set(&self.operand(start)?))))
    }

    fn unknown(&self, name: &str, start: usize) -> LatexError {
        let known = symbols().map(|(known, ..)| known).chain(OTHERS).chain(STYLES).chain(WORDS).chain(SIZES);
        let nearest = known.map(|known| (strsim::osa_distance(name, known), known)).min();
        let suggestion =
            nearest.filter(|&(distance, _)| distance <= name.len() / 3).map(|(_, known)| format!("\\{known}"));
        LatexError { suggestion, ..self.fault(start, format!("`\\{name}` is not a command that can be shown")) }
    }

    fn matrix(&mut self, start: usize) -> Read<Atom> {
        let name = self.verbatim(start)?;
        if !["bmatrix", "pmatrix", "matrix"].contains(&name) {
            return Err(self.fault(start, "only `bmatrix`, `pmatrix` and `matrix` can be shown"));
        }
        let unended = self.fault(start, format!("this matrix has no `\\end{{{name}}}`"));
        let (mut rows, mut row) = (Vec::new(), Vec::new());
        loop {
            row.push(set(&self.list()?));
            if self.eat("&") {
                continue;
            }
            rows.push(std::mem::take(&mut row));
            if !self.eat(r"\\") {
                break;
            }
        }
        if !self.eat(&format!("\\end{{{name}}}")) {
            return Err(unended);
        }
        rows.retain(|row| row != &[""]);
        let atom = Atom::new(Class::Operand, flat(&rows));
        Ok(Atom { rows, ..atom })
    }
}

fn last_of(atoms: &mut Vec<Atom>) -> &mut Atom {
    if atoms.is_empty() {
        atoms.push(Atom::new(Class::Operand, ""));
    }
    let last = atoms.len() - 1;
    &mut atoms[last]
}

/// A bar closes when it follows an operand and the last bar like it opened.
fn bar(mark: char, before: &[Atom]) -> Atom {
    let is_open = before.iter().rfind(|atom| atom.text.starts_with(mark)).is_some_and(|bar| bar.class == Class::Open);
    let closes = is_open && before.last().is_some_and(|last| last.class != Class::Open);
    Atom::new(if closes { Class::Close } else { Class::Open }, mark)
}

fn push_words(text: &str, atoms: &mut Vec<Atom>) {
    let space = || Atom::new(Class::Space, " ");
    atoms.extend(text.starts_with(' ').then(space));
    atoms.push(Atom { open_ended: text.len() > 1, ..Atom::new(Class::Operand, text.trim()) });
    atoms.extend(text.ends_with(' ').then(space));
}
