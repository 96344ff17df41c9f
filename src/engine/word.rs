//! The answers that are words, each with its plain wording and the other ways people say it.

use strum::{EnumMessage, EnumString, IntoStaticStr};

use super::{Class, Definiteness};

/// The message is the plain wording. The detailed message lists further spellings, less the words that the reader skips.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, EnumString, IntoStaticStr, EnumMessage)]
#[strum(serialize_all = "kebab-case")]
pub enum Word {
    #[strum(message = "local minimum", detailed_message = "min, minima, minimiser, minimizer, mins")]
    Minimum,
    #[strum(message = "local maximum", detailed_message = "max, maxima, maximiser, maximizer")]
    Maximum,
    /// These two are only ever typed. They claim more than a key's class does.
    #[strum(to_string = "global minimum", message = "global minimum")]
    GlobalMinimum,
    #[strum(to_string = "global maximum", message = "global maximum")]
    GlobalMaximum,
    #[strum(message = "saddle point", detailed_message = "saddles")]
    Saddle,
    #[strum(
        message = "the test is inconclusive",
        detailed_message = "fails, silent, degenerate, undecided, undetermined, indeterminate, unknown, cannot tell, \
                            can't tell, no conclusion, no information"
    )]
    Inconclusive,
    #[strum(message = "not a critical point", detailed_message = "non critical, noncritical, not stationary, not flat")]
    NotCritical,

    #[strum(message = "positive definite", detailed_message = "pd, pos def")]
    PositiveDefinite,
    #[strum(message = "negative definite", detailed_message = "nd, neg def")]
    NegativeDefinite,
    #[strum(
        message = "positive semidefinite, not definite",
        detailed_message = "psd, pos semidef, positive semi definite"
    )]
    PositiveSemidefinite,
    #[strum(
        message = "negative semidefinite, not definite",
        detailed_message = "nsd, neg semidef, negative semi definite"
    )]
    NegativeSemidefinite,
    #[strum(message = "indefinite")]
    Indefinite,

    #[strum(
        message = "convex",
        detailed_message = "concave up, concave upward, convex only, convex but not concave, convex not concave"
    )]
    Convex,
    #[strum(
        message = "concave",
        detailed_message = "concave down, concave downward, concave only, concave but not convex, concave not convex"
    )]
    Concave,
    #[strum(
        message = "both convex and concave",
        detailed_message = "affine, linear, convex and concave, concave and convex, both concave and convex"
    )]
    Both,
    #[strum(
        message = "neither convex nor concave",
        detailed_message = "neither concave nor convex, not convex and not concave, not convex not concave, not convex or concave"
    )]
    Neither,
    /// These two say less than a key does.
    #[strum(message = "not convex", detailed_message = "nonconvex, non convex")]
    NotConvex,
    #[strum(message = "not concave", detailed_message = "nonconcave, non concave")]
    NotConcave,

    #[strum(
        message = "converges without crossing",
        detailed_message = "smoothly, converges smoothly, converges monotonically, monotone, monotonic"
    )]
    Smooth,
    #[strum(message = "lands in one step", detailed_message = "1 step, converges in one step")]
    OneStep,
    #[strum(
        message = "crosses and converges",
        detailed_message = "zigzags, zig zag, oscillates and converges, oscillates but converges, \
                            overshoots but converges, converges with oscillation"
    )]
    Zigzag,
    #[strum(message = "bounces for ever", detailed_message = "bounce, bounces forever, cycles, oscillates forever")]
    Bounces,

    #[strum(message = "converges", detailed_message = "converge, converged, convergent, convergence, settles")]
    Converges,
    #[strum(message = "cycles, never settling", detailed_message = "cycle, bounces, oscillates, oscillates forever")]
    Cycles,
    #[strum(
        message = "diverges",
        detailed_message = "diverge, diverged, divergent, divergence, blows up, oscillates and diverges"
    )]
    Diverges,
    #[strum(message = "wanders, never repeating", detailed_message = "wander, wandering, chaotic, chaos")]
    Wanders,

    #[strum(message = "downhill", detailed_message = "down, descends")]
    Descent,
    #[strum(message = "level", detailed_message = "flat, neither")]
    Level,
    #[strum(message = "uphill", detailed_message = "up, ascends")]
    Ascent,

    #[strum(message = "none", detailed_message = "no, no critical, no minimum, there are none, none of them, ∅, {}")]
    None,
    #[strum(
        to_string = "infinitely many",
        message = "infinitely many",
        detailed_message = "infinite, infinity, ∞, curve"
    )]
    InfinitelyMany,
    #[strum(message = "undefined", detailed_message = "not defined, does not exist, dne")]
    Undefined,
}

/// Words that add nothing: "it is a strict local minimum" is "minimum".
const SKIPPED: &[&str] = &[
    "a", "an", "the", "it", "it's", "is", "are", "local", "relative", "rel", "strict", "global", "absolute", "point",
    "points", "pt", "test",
];

impl Word {
    pub const CLASSES: &[Self] = &[Self::Minimum, Self::Maximum, Self::Saddle, Self::Inconclusive];
    /// What may be the answer where a number or a list is asked.
    pub const INSTEAD_OF_A_VALUE: &[Self] =
        &[Self::None, Self::InfinitelyMany, Self::Undefined, Self::Diverges, Self::Cycles];

    pub fn plain(self) -> &'static str {
        self.get_message().unwrap_or_default()
    }

    /// Whether the text is only words that add nothing.
    pub fn says_nothing(text: &str) -> bool {
        essence(text).is_empty()
    }

    /// Which of `among` the text says.
    pub fn read(text: &str, among: &[Self]) -> Option<Self> {
        if !text.contains(char::is_alphabetic) && text.contains(|c: char| c.is_ascii_digit()) {
            return None;
        }
        let said = essence(text);
        let is_said = |word: &Self| {
            let others = word.get_detailed_message().unwrap_or_default().split(", ");
            [word.into(), word.plain()].into_iter().chain(others).any(|spelling| essence(spelling) == said)
        };
        let says_global = ["global", "absolute"].iter().any(|word| text.to_lowercase().contains(word));
        let denials = [Self::NotConvex, Self::NotConcave].into_iter().filter(|_| among.contains(&Self::Convex));
        match among.iter().copied().chain(denials).find(is_said).filter(|_| !said.is_empty())? {
            Self::Minimum if says_global => Some(Self::GlobalMinimum),
            Self::Maximum if says_global => Some(Self::GlobalMaximum),
            word => Some(word),
        }
    }

    /// The word without any claim to be global.
    pub fn local(self) -> Self {
        match self {
            Self::GlobalMinimum => Self::Minimum,
            Self::GlobalMaximum => Self::Maximum,
            word => word,
        }
    }
}

fn essence(text: &str) -> String {
    let lower = text.to_lowercase().replace('’', "'");
    let words = lower.split(|c: char| c.is_whitespace() || matches!(c, '-' | '_' | '.' | ',' | ':'));
    words.filter(|word| !word.is_empty() && !SKIPPED.contains(word)).collect::<Vec<_>>().join(" ")
}

impl From<Class> for Word {
    fn from(class: Class) -> Self {
        match class {
            Class::Minimum => Self::Minimum,
            Class::Maximum => Self::Maximum,
            Class::Saddle => Self::Saddle,
            Class::Inconclusive => Self::Inconclusive,
            Class::NotCritical => Self::NotCritical,
        }
    }
}

impl From<Definiteness> for Word {
    fn from(definiteness: Definiteness) -> Self {
        match definiteness {
            Definiteness::PositiveDefinite => Self::PositiveDefinite,
            Definiteness::NegativeDefinite => Self::NegativeDefinite,
            Definiteness::PositiveSemidefinite => Self::PositiveSemidefinite,
            Definiteness::NegativeSemidefinite => Self::NegativeSemidefinite,
            Definiteness::Indefinite => Self::Indefinite,
        }
    }
}
