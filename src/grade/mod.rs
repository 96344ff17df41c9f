//! Reads a typed answer, compares it with the key and names the slip.

mod verdict;

pub use verdict::Verdict;
