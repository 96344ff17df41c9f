//! The benchmarks. `cargo bench` runs them all, and `cargo bench -- NAME` those whose name holds NAME.

mod commands;
mod evaluation;
mod fit;
#[cfg(unix)]
mod keys;
mod lab;
mod lessons;
mod marking;
#[cfg(unix)]
#[path = "../../tests/it/pty.rs"]
#[allow(dead_code, clippy::unwrap_used, clippy::expect_used, reason = "it is the tests', which use the rest")]
mod pty;
#[cfg(unix)]
mod startup;
mod teaching;
mod timing;

const BENCHMARKS: &[(&str, fn())] = &[
    ("commands", commands::run),
    ("evaluation", evaluation::run),
    ("fit", fit::run),
    #[cfg(unix)]
    ("keys", keys::run),
    ("lab", lab::run),
    ("lessons", lessons::run),
    ("marking", marking::run),
    #[cfg(unix)]
    ("startup", startup::run),
    ("teaching", teaching::run),
];

fn main() {
    let wanted: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    for (name, run) in BENCHMARKS {
        if wanted.is_empty() || wanted.iter().any(|word| name.contains(word)) {
            println!("\n{name}");
            run();
        }
    }
}
