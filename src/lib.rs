//! A terminal tutor for gradient descent.
//!
//! The engine turns a problem into a list of steps, and everything else is a view of that list.
//! Each module imports only those listed before it:
//! [`maths`], [`engine`], [`grade`], [`lesson`], [`study`], [`view`], [`plot`], [`export`], [`tui`], [`cli`].

pub mod cli;
pub mod engine;
pub mod export;
pub mod grade;
pub mod lesson;
pub mod maths;
pub mod plot;
pub mod study;
pub mod tui;
pub mod view;

/// Formulas are trees of small allocations, which the system's allocators are slow at.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;
