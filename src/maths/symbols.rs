//! Greek letters, and the small characters that go above and below the line.

#[rustfmt::skip]
const GREEK: &[(&str, &str)] = &[
    ("alpha", "α"), ("beta", "β"), ("gamma", "γ"), ("delta", "δ"), ("epsilon", "ε"), ("zeta", "ζ"),
    ("eta", "η"), ("theta", "θ"), ("iota", "ι"), ("kappa", "κ"), ("lambda", "λ"), ("mu", "μ"),
    ("nu", "ν"), ("xi", "ξ"), ("pi", "π"), ("rho", "ρ"), ("sigma", "σ"), ("tau", "τ"),
    ("upsilon", "υ"), ("phi", "φ"), ("chi", "χ"), ("psi", "ψ"), ("omega", "ω"), ("Gamma", "Γ"),
    ("Delta", "Δ"), ("Theta", "Θ"), ("Lambda", "Λ"), ("Xi", "Ξ"), ("Pi", "Π"), ("Sigma", "Σ"),
    ("Phi", "Φ"), ("Psi", "Ψ"), ("Omega", "Ω"),
];

/// Each Greek letter's name, which is also its command in LaTeX, and the letter.
pub fn greek() -> impl Iterator<Item = (&'static str, &'static str)> {
    GREEK.iter().copied()
}

/// `alpha` for α.
pub fn greek_name(letter: char) -> Option<&'static str> {
    if !('Α'..='ω').contains(&letter) {
        return None;
    }
    greek().find(|(_, text)| text.starts_with(letter)).map(|(name, _)| name)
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
        if small.is_ascii() {
            return None;
        }
        self.forms().find(|form| form.1 == small).map(|form| form.0)
    }

    /// `text` in small characters, if Unicode has them all.
    pub fn shrink(self, text: &str) -> Option<String> {
        text.replace('−', "-").chars().map(|c| self.forms().find(|form| form.0 == c).map(|form| form.1)).collect()
    }

    /// The run of small characters that `text` begins with, as ordinary ones, and the rest of the text.
    pub fn leading(text: &str) -> Option<(Self, String, &str)> {
        let first = text.chars().next()?;
        let script = [Self::Super, Self::Sub].into_iter().find(|script| script.lower(first).is_some())?;
        let rest = text.trim_start_matches(|c| script.lower(c).is_some());
        Some((script, text[..text.len() - rest.len()].chars().filter_map(|c| script.lower(c)).collect(), rest))
    }
}
