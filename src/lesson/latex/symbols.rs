//! The characters that commands stand for.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use super::atom::{Atom, Class};
use crate::maths::greek;

/// `name=text` pairs, by the class that decides their spacing.
const SYMBOLS: [(Class, &str); 7] = [
    (
        Class::Operand,
        "varepsilon=ε varphi=φ vartheta=θ nabla=∇ partial=∂ infty=∞ ell=ℓ top=T intercal=T prime=′ star=* ast=* \
         circ=° degree=° dots=… ldots=… cdots=⋯ vdots=⋮ forall=∀ exists=∃ emptyset=∅ checkmark=✓ angle=∠ \
         ddots=⋱ dotsc=… neg=¬ lnot=¬ varnothing=∅ varrho=ρ dagger=† hbar=ℏ square=□ blacksquare=■ triangle=△ \
         %=% $=$ #=# &=& _=_",
    ),
    (Class::Function, "sum=∑ prod=∏ int=∫ bigcup=⋃ bigcap=⋂"),
    (
        Class::Sign,
        "pm=± mp=∓ times=× div=÷ cup=∪ cap=∩ odot=⊙ otimes=⊗ oplus=⊕ oslash=⊘ setminus=∖ wedge=∧ land=∧ vee=∨ lor=∨",
    ),
    (Class::Tight, "cdot=· bullet=•"),
    (
        Class::Relation,
        "le=≤ leq=≤ ge=≥ geq=≥ lt=< gt=> ne=≠ neq=≠ approx=≈ sim=~ equiv=≡ propto=∝ ll=≪ gg=≫ in=∈ notin=∉ \
         subset=⊂ subseteq=⊆ perp=⊥ succ=≻ succeq=⪰ prec=≺ preceq=⪯ mid=| to=→ rightarrow=→ longrightarrow=→ \
         gets=← leftarrow=← leftrightarrow=↔ mapsto=↦ Rightarrow=⇒ implies=⇒ Leftarrow=⇐ Leftrightarrow=⇔ iff=⇔ \
         uparrow=↑ downarrow=↓ leqslant=≤ geqslant=≥ lesssim=≲ gtrsim=≳ simeq=≃ cong=≅ coloneqq=≔ triangleq=≜ \
         colon=: supset=⊃ supseteq=⊇ succcurlyeq=⪰ preccurlyeq=⪯ parallel=∥ searrow=↘ nearrow=↗ longleftarrow=← \
         Longrightarrow=⇒ Longleftarrow=⇐ Longleftrightarrow=⇔ impliedby=⇐ therefore=∴",
    ),
    (Class::Open, "{={ lbrace={ langle=⟨ lVert=‖ lvert=| lfloor=⌊ lceil=⌈"),
    (Class::Close, "}=} rbrace=} rangle=⟩ rVert=‖ rvert=| rfloor=⌋ rceil=⌉"),
];

const FUNCTIONS: &str = "sin cos tan sec csc cot arcsin arccos arctan sinh cosh tanh exp ln log min max argmin argmax \
    lim inf sup det tr diag sign arg dim ker lg liminf limsup Pr";

/// Commands that are read, but that LaTeX with amsmath and amssymb spells otherwise.
const RESPELT: &str = r"dotsc=\dots lt=< gt=> degree=\circ coloneqq=:= argmin=\operatorname*{argmin} argmax=\operatorname*{argmax} tr=\operatorname{tr} diag=\operatorname{diag} sign=\operatorname{sign}";

fn pairs(table: &'static str) -> impl Iterator<Item = (&'static str, &'static str)> {
    table.split(' ').filter_map(|pair| pair.split_once('='))
}

/// Every command that takes no argument, with what it stands for.
pub(super) fn symbols() -> impl Iterator<Item = (&'static str, Class, &'static str)> {
    let listed =
        SYMBOLS.into_iter().flat_map(|(class, table)| pairs(table).map(move |(name, text)| (name, class, text)));
    greek()
        .map(|(name, letter)| (name, Class::Operand, letter))
        .chain(listed)
        .chain(FUNCTIONS.split(' ').map(|name| (name, Class::Function, name)))
}

/// The command of this name, if it takes no argument.
pub(super) fn symbol(name: &str) -> Option<Atom> {
    static BY_NAME: LazyLock<BTreeMap<&str, (Class, &str)>> =
        LazyLock::new(|| symbols().map(|(name, class, text)| (name, (class, text))).collect());
    let (class, text) = *BY_NAME.get(name)?;
    let respelt = pairs(RESPELT).find(|(known, _)| *known == name);
    Some(Atom::new(class, text, respelt.map_or_else(|| format!("\\{name}"), |(_, latex)| latex.into())))
}

/// A character typed as it is.
pub(super) fn typed(c: char) -> Atom {
    let class = match c {
        '-' | '−' => return Atom::new(Class::Sign, "−", "-"),
        '~' => return Atom::space(" ", "\\ "),
        '√' => return Atom::new(Class::Operand, c, "\\surd"),
        '½' => return Atom::new(Class::Operand, c, "\\tfrac{1}{2}"),
        'ℝ' => return Atom::new(Class::Operand, c, "\\mathbb{R}"),
        '″' => return Atom::new(Class::Operand, c, "{}^{\\prime\\prime}"),
        '′' | '°' => return Atom::new(Class::Operand, c, if c == '°' { "{}^{\\circ}" } else { "{}^{\\prime}" }),
        '+' => Class::Sign,
        '=' | ':' | '<' | '>' => Class::Relation,
        '/' | '*' => Class::Tight,
        '(' | '[' => Class::Open,
        ')' | ']' | '!' => Class::Close,
        ',' | ';' => Class::Comma,
        _ if c.is_ascii_alphanumeric() || c == '.' => Class::Operand,
        _ => {
            let named = symbols().find(|(.., text)| text.chars().eq([c])).and_then(|(name, ..)| symbol(name));
            return named.unwrap_or_else(|| Atom::new(Class::Operand, c, words("text", &c.to_string())));
        }
    };
    Atom::new(class, c, c)
}

/// Words inside a formula, as LaTeX that reads none of them as a command.
pub(super) fn words(command: &str, text: &str) -> String {
    let escaped = |c: char| match c {
        '%' | '$' | '#' | '&' | '_' | '{' | '}' => format!("\\{c}"),
        '^' => "\\textasciicircum{}".into(),
        '\\' => "\\textbackslash{}".into(),
        _ if c.is_whitespace() => " ".into(),
        _ => c.into(),
    };
    format!("\\{command}{{{}}}", text.chars().map(escaped).collect::<String>())
}
