//! Every integration test, in one binary so that it is linked once.

// Helpers here are test code too, though clippy only excuses the tests themselves.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod driver;
mod lab;
mod plot;
#[cfg(unix)]
mod pty;
mod sample_screen;
mod shell;
mod store;
mod store_faults;
mod survey;
#[cfg(unix)]
mod terminal;
