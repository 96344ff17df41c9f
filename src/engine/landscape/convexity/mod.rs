//! Whether f is convex or concave on its domain: by a proof, or by a chord that refutes it. `docs/convexity.md` has the method.

mod chord;
mod curvature;
mod edges;
mod letter;
mod line;
mod rules;
mod signs;
mod verdict;

pub use chord::Chord;
pub use curvature::{minor, minor_symbol, subsets};
pub use edges::{Side, has_limits, sides_text, whole_line};
pub use letter::{convex_values, values_where};
pub use rules::{Claim, Proof};
pub use signs::Sign;
pub use verdict::{Convexity, convexity, is_convex, is_defined_in, never_jumps, past_poles};
