//! The characters that commands and scripts stand for.

use super::atom::{Atom, Class};

/// `name=text` pairs, by the class that decides their spacing.
const SYMBOLS: [(Class, &str); 8] = [
    (Class::Operand, GREEK),
    (
        Class::Operand,
        "varepsilon=ε varphi=φ vartheta=θ nabla=∇ partial=∂ infty=∞ ell=ℓ top=T intercal=T prime=′ star=* ast=* \
         circ=° degree=° dots=… ldots=… cdots=⋯ vdots=⋮ forall=∀ exists=∃ emptyset=∅ checkmark=✓ angle=∠ \
         %=% $=$ #=# &=& _=_",
    ),
    (Class::Function, "sum=∑ prod=∏ int=∫"),
    (Class::Sign, "pm=± mp=∓ times=× div=÷ cup=∪ cap=∩"),
    (Class::Tight, "cdot=·"),
    (
        Class::Relation,
        "le=≤ leq=≤ ge=≥ geq=≥ lt=< gt=> ne=≠ neq=≠ approx=≈ sim=~ equiv=≡ propto=∝ ll=≪ gg=≫ in=∈ notin=∉ \
         subset=⊂ subseteq=⊆ perp=⊥ succ=≻ succeq=⪰ prec=≺ preceq=⪯ mid=| to=→ rightarrow=→ longrightarrow=→ \
         gets=← leftarrow=← leftrightarrow=↔ mapsto=↦ Rightarrow=⇒ implies=⇒ Leftarrow=⇐ Leftrightarrow=⇔ iff=⇔ \
         uparrow=↑ downarrow=↓",
    ),
    (Class::Open, "{={ langle=⟨ lVert=‖ lvert=| lfloor=⌊ lceil=⌈"),
    (Class::Close, "}=} rangle=⟩ rVert=‖ rvert=| rfloor=⌋ rceil=⌉"),
];

const GREEK: &str = "alpha=α beta=β gamma=γ delta=δ epsilon=ε zeta=ζ eta=η theta=θ iota=ι kappa=κ lambda=λ mu=μ \
    nu=ν xi=ξ pi=π rho=ρ sigma=σ tau=τ upsilon=υ phi=φ chi=χ psi=ψ omega=ω Gamma=Γ Delta=Δ Theta=Θ Lambda=Λ Xi=Ξ \
    Pi=Π Sigma=Σ Phi=Φ Psi=Ψ Omega=Ω";

const FUNCTIONS: &str = "sin cos tan sec csc cot arcsin arccos arctan sinh cosh tanh exp ln log min max argmin argmax \
    lim inf sup det tr diag sign";

fn pairs(table: &'static str) -> impl Iterator<Item = (&'static str, &'static str)> {
    table.split(' ').filter_map(|pair| pair.split_once('='))
}

/// Every command that takes no argument, with what it stands for.
pub(super) fn symbols() -> impl Iterator<Item = (&'static str, Class, &'static str)> {
    let listed =
        SYMBOLS.into_iter().flat_map(|(class, table)| pairs(table).map(move |(name, text)| (name, class, text)));
    listed.chain(FUNCTIONS.split(' ').map(|name| (name, Class::Function, name)))
}

/// A character typed as it is.
pub(super) fn typed(c: char) -> Atom {
    let class = match c {
        '-' | '−' => return Atom::new(Class::Sign, "−"),
        '~' => return Atom::new(Class::Space, " "),
        '+' => Class::Sign,
        '=' | ':' => Class::Relation,
        '/' | '*' => Class::Tight,
        '(' | '[' => Class::Open,
        ')' | ']' | '!' => Class::Close,
        ',' | ';' => Class::Comma,
        _ if c.is_ascii_alphanumeric() => Class::Operand,
        _ => symbols().find(|(.., text)| text.chars().eq([c])).map_or(Class::Operand, |(_, class, _)| class),
    };
    Atom::new(class, c)
}

/// `alpha` for α.
pub fn greek_name(letter: char) -> Option<&'static str> {
    ('Α'..='ω').contains(&letter).then(|| pairs(GREEK).find(|(_, text)| text.starts_with(letter)))?.map(|pair| pair.0)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Script {
    Super,
    Sub,
}

impl Script {
    fn forms(self) -> impl Iterator<Item = (char, char)> {
        let (plain, small) = match self {
            Self::Super => ("0123456789+-=()abcdefghijklmnoprstuvwxyzT", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᵀ"),
            Self::Sub => ("0123456789+-=()aehijklmnoprstuvx", "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ"),
        };
        plain.chars().zip(small.chars())
    }

    pub fn mark(self) -> char {
        match self {
            Self::Super => '^',
            Self::Sub => '_',
        }
    }

    /// The ordinary character behind a small one.
    pub fn lower(self, small: char) -> Option<char> {
        self.forms().find(|form| form.1 == small).map(|form| form.0)
    }

    /// `text` in small characters, if Unicode has them all.
    pub(super) fn shrink(self, text: &str) -> Option<String> {
        text.replace('−', "-").chars().map(|c| self.forms().find(|form| form.0 == c).map(|form| form.1)).collect()
    }
}
