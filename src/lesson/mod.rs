//! The lesson format: pages, variants and checks.
