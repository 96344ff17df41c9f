//! From starting the program in a terminal to Home's first frame, for someone new and after 100,000 attempts.

#![allow(clippy::unwrap_used, clippy::expect_used, reason = "a benchmark that cannot be set up should stop")]

use std::path::Path;
use std::time::{Duration, Instant};

use downhill::grade::Verdict;
use downhill::lesson::Course;
use downhill::study::{Aid, Attempt, Place, Slot, Source, Store, Syllabus, Try};
use jiff::Timestamp;

use crate::pty;
use crate::timing::{report, time};

const ATTEMPTS: u32 = 100_000;
const RUNS: usize = 51;

pub fn run() {
    let (new, old) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let file = old.path().join("progress.sqlite");
    study_everything(&file);
    // Taken in turn, so that a busy moment slows both alike.
    let (empty, full): (Vec<_>, Vec<_>) =
        (0..RUNS).map(|_| (first_frame(new.path(), &[]), first_frame(old.path(), &[]))).unzip();
    let empty = report("to the first frame, with no attempts", middle(empty));
    let full = report("to the first frame, with 100,000 attempts", middle(full));
    println!("  that is {:.2} times as long (target: at most 2)", full.div_duration_f64(empty));
    time("of which, reading the built-in lessons", || Syllabus::of(Course::built_in().lessons));
    time("of which, opening 100,000 attempts", || Store::open(&file));
    time("checking that file whole, before its first write", || Store::open_checked(&file));

    let lesson = new.path().join("long.toml");
    let page = |number| {
        format!(
            "[[page]]\nid = 'p{number}'\nkind = 'descent'\nf = 'a x^2 + {number}x'\nstart = 's'\nrate = 0.1\nsteps = 2\nvary = {{ a = '1..3', s = '1..9' }}\n"
        )
    };
    let pages: String = (1..=2000).map(page).collect();
    std::fs::write(&lesson, format!("format = 1\nid = 'long'\ntitle = 'Long'\n{pages}")).unwrap();
    let quiz = ["quiz", lesson.to_str().unwrap(), "--count", "100"];
    report(
        "to a quiz of 100 questions on 2,000 pages",
        middle((0..5).map(|_| first_frame(new.path(), &quiz)).collect()),
    );
}

fn middle(mut samples: Vec<Duration>) -> Duration {
    samples.sort();
    samples[samples.len() / 2]
}

/// The footer is the last thing drawn.
fn first_frame(home: &Path, arguments: &[&str]) -> Duration {
    let mut command = pty::command(env!("CARGO_BIN_EXE_downhill"), arguments);
    command.env("DOWNHILL_HOME", home);
    let started = Instant::now();
    let mut terminal = pty::Pty::spawn(command);
    terminal.wait_for("help");
    let taken = started.elapsed();
    assert!(terminal.send("\x03").finish().success());
    taken
}

/// Every page is visited and every exercise solved. The log is then copied up to size, since a commit each is slow.
fn study_everything(file: &Path) {
    let mut store = Store::open(file);
    let attempt =
        Attempt { time: Timestamp::now(), verdict: Verdict::Correct, aid: Aid::None, slips: &[], finishes: true };
    for lesson in Course::built_in().lessons.iter().rev() {
        for page in lesson.pages.iter().rev() {
            store.visit(&Place::new(&lesson.id, &page.id)).unwrap();
        }
        for slot in Slot::all_in(lesson) {
            store.record(&mut Try::new(slot.place(), slot.skill(), Source::Lesson), &attempt).unwrap();
        }
    }
    let copies = format!(
        "WITH RECURSIVE ids(id) AS (SELECT max(id) + 1 FROM attempts UNION ALL SELECT id + 1 FROM ids WHERE id < {ATTEMPTS})
         INSERT INTO attempts SELECT ids.id, time, lesson, page, skill, source, verdict, aid, slips, rating
         FROM ids, attempts WHERE attempts.id = 1;
         UPDATE learner SET attempts = (SELECT count(*) FROM attempts);"
    );
    rusqlite::Connection::open(file).unwrap().execute_batch(&copies).unwrap();
    assert_eq!(Store::open(file).progress().attempts, u64::from(ATTEMPTS));
}
