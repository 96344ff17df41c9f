//! From a key to a change on the screen, through a real terminal, while the engine has long work to do.

use std::thread;
use std::time::{Duration, Instant};

use crate::pty::{self, Pty};
use crate::timing::report;

const ROSENBROCK: &str = "'100(y - x^2)^2 + (1 - x)^2' --start -1.2,1";
/// Each of these keys changes the screen. The arrows change the rate, and so start the run again.
const IN_THE_LAB: &[&str] = &["\x1b[C", "\x1b[D", "?", "?", "+", "-", "\x1b[C", "\x1b[C", "\x1b[D", "\x1b[D"];
/// Two wrong answers, with the hints between them.
const IN_THE_TUTOR: &[&str] = &["1", ",", "2", "\r", "\t", "\t", "3", ",", "4", "\r"];
/// A quick typist's.
const PAUSE: Duration = Duration::from_millis(100);

pub fn run() {
    slowest("lab rosenbrock --method backtracking --shrink 0.999", IN_THE_LAB);
    slowest("lab rosenbrock --method exact-search --steps 1000000", &["?", "?", "+", "-", "\t", "\t"]);
    slowest("lab rosenbrock --steps 1000000", IN_THE_LAB);
    slowest(&format!("tutor backtracking {ROSENBROCK} --shrink 0.999 --steps 200"), IN_THE_TUTOR);
    slowest(&format!("tutor descent {ROSENBROCK} --rate 1e-5 --steps 1000000"), IN_THE_TUTOR);
    slowest("open update-rule", &["\x1b[6~"; 15]);
}

#[allow(clippy::unwrap_used, reason = "a benchmark that cannot be set up should stop")]
fn slowest(line: &str, keys: &[&str]) {
    let home = tempfile::tempdir().unwrap();
    let mut command = pty::command(env!("CARGO_BIN_EXE_downhill"), shlex::split(line).unwrap());
    command.env("DOWNHILL_HOME", home.path());
    let mut terminal = Pty::spawn(command);
    terminal.wait_for("help");
    let time = |key: &&str| {
        thread::sleep(PAUSE);
        terminal.catch_up().wait_until("the work to end", |screen| !screen.contents().contains("Working…"));
        let (before, sent) = (terminal.screen().contents(), Instant::now());
        terminal.send(key).wait_until("a new frame", |screen| screen.contents() != before);
        sent.elapsed()
    };
    report(line, keys.iter().map(time).max().unwrap());
}
