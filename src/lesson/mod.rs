//! The lesson format: pages, variants and checks.

pub mod latex;
