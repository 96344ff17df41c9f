//! Times a piece of work.

use std::hint::black_box;
use std::time::{Duration, Instant};

const BUDGET: Duration = Duration::from_millis(500);
const FEWEST_SAMPLES: usize = 5;

/// Prints and returns the median time of `work`, over as many runs as fit in half a second.
pub fn time<T>(label: &str, work: impl FnMut() -> T) -> Duration {
    report(label, median(work))
}

pub fn report(label: &str, median: Duration) -> Duration {
    println!("  {label:<64} {median:>10.2?}");
    median
}

pub fn median<T>(mut work: impl FnMut() -> T) -> Duration {
    let (started, mut samples) = (Instant::now(), Vec::new());
    while samples.len() < FEWEST_SAMPLES || started.elapsed() < BUDGET {
        let start = Instant::now();
        black_box(work());
        samples.push(start.elapsed());
    }
    samples.sort();
    samples[samples.len() / 2]
}
