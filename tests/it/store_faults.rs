//! Nothing acknowledged is lost, and no file is spoilt. The writers are this binary, run again.

use std::{
    env, fs,
    io::{BufRead, BufReader},
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    thread,
    time::Duration,
};

use downhill::{
    engine::Slip,
    grade::Verdict,
    study::{Fault, Store},
};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use rusqlite::Connection;
use tempfile::TempDir;

use crate::{driver::START, store::answer};

const AS_WRITER: [&str; 4] = ["--exact", "store_faults::writer", "--ignored", "--nocapture"];

#[test]
#[ignore = "the program that the other tests run"]
fn writer() {
    let mut store = Store::open(env::var("WRITER_PATH").unwrap().as_ref());
    assert!(store.trouble().is_none(), "{:?}", store.trouble());
    println!("ready");
    for _ in 0..env::var("WRITER_COUNT").unwrap().parse().unwrap() {
        let before = store.progress().clone();
        if answer(&mut store, "descent", START, Verdict::Wrong).is_err() {
            assert_eq!(store.progress(), &before);
            return println!("refused");
        }
        println!("saved");
    }
}

fn scratch() -> (TempDir, PathBuf) {
    let home = tempfile::tempdir().unwrap();
    let path = home.path().join("progress.db");
    (home, path)
}

fn this_binary() -> Command {
    Command::new(env::current_exe().unwrap())
}

/// A writer that has opened the file, and the lines it prints from then on.
fn start(mut command: Command, path: &Path, count: u32) -> (Child, impl Iterator<Item = String> + use<>) {
    command.args(AS_WRITER).env("WRITER_PATH", path).env("WRITER_COUNT", count.to_string());
    let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert!(lines.any(|line| line.ends_with("ready")));
    (child, lines)
}

/// The number of attempts, once the file has proved sound and its summaries equal to its log.
fn audited_count(path: &Path) -> usize {
    let store = Store::open(path);
    assert!(store.trouble().is_none(), "{:?}", store.trouble());
    let progress = store.progress();
    let count = progress.attempts as u32;
    if count > 0 {
        let db = Connection::open(path).unwrap();
        let query = "SELECT integrity_check, (SELECT count(*) FROM attempts) FROM pragma_integrity_check";
        assert_eq!(db.query_row(query, [], |row| Ok((row.get(0)?, row.get(1)?))), Ok(("ok".to_owned(), count)));
        assert_eq!((progress.skills["descent"].exercises, progress.slips()), (count, vec![(Slip::PlusSign, count)]));
    }
    count as usize
}

#[test]
fn a_kill_at_any_moment_loses_nothing_acknowledged() {
    let mut rng = Pcg64::seed_from_u64(9);
    // Fresh files too, so that some kills land while the tables are being made.
    for _ in 0..8 {
        let (_home, path) = scratch();
        let mut before = 0;
        for longest in [3_000, 10_000, 30_000, 30_000] {
            let (mut child, lines) = start(this_binary(), &path, 100_000);
            thread::sleep(Duration::from_micros(rng.random_range(0..longest)));
            child.kill().unwrap();
            child.wait().unwrap();
            let acknowledged = before + lines.filter(|line| line == "saved").count();
            before = audited_count(&path);
            assert!((acknowledged..=acknowledged + 1).contains(&before), "{before} of {acknowledged}");
        }
    }
}

#[test]
fn two_copies_answering_at_once_both_count() {
    let (_home, path) = scratch();
    for (mut child, lines) in [start(this_binary(), &path, 60), start(this_binary(), &path, 60)] {
        assert_eq!(lines.filter(|line| line == "saved").count(), 60);
        assert!(child.wait().unwrap().success());
    }
    assert_eq!(audited_count(&path), 120);
}

#[cfg(unix)]
#[test]
fn a_write_that_the_disk_refuses_is_reported_and_harms_nothing() {
    // In blocks of 512 bytes: no room for a journal, for the tables, and then for more attempts.
    for blocks in [0, 10, 64] {
        let (_home, path) = scratch();
        let mut limited = Command::new("sh");
        limited.args(["-c", &format!(r#"trap "" XFSZ; ulimit -f {blocks}; exec "$@""#), "sh"]);
        limited.arg(env::current_exe().unwrap());
        let (mut child, lines) = start(limited, &path, 5_000);
        let lines: Vec<_> = lines.collect();
        assert!(child.wait().unwrap().success() && lines.iter().any(|line| line == "refused"));
        let saved = lines.iter().filter(|line| *line == "saved").count();
        assert_eq!((audited_count(&path), saved > 0), (saved, blocks == 64));
        answer(&mut Store::open(&path), "descent", START, Verdict::Wrong).unwrap();
        assert_eq!(audited_count(&path), saved + 1);
    }
}

#[test]
fn a_damaged_foreign_or_newer_file_is_left_as_it_is() {
    let good = include_bytes!("../fixtures/progress-v1.db");
    let changed = |at: usize, bytes: &[u8]| [&good[..at], bytes, &good[at + bytes.len()..]].concat();
    for (bytes, is_newer) in [
        (b"x".to_vec(), false),
        (b"my notes\n".repeat(50), false),
        (good[..good.len() / 2].to_vec(), false),
        (changed(4096, &vec![0xff; good.len() - 4096]), false),
        (changed(68, b"else"), false),
        (changed(60, &2_i32.to_be_bytes()), true),
    ] {
        let (home, path) = scratch();
        fs::write(&path, &bytes).unwrap();
        let mut store = Store::open(&path);
        assert_eq!(matches!(store.trouble().unwrap().fault, Fault::Newer), is_newer);
        answer(&mut store, "descent", START, Verdict::Correct).unwrap();
        assert_eq!(store.progress().attempts, 1);
        assert!(fs::read(&path).unwrap() == bytes);
        assert_eq!(fs::read_dir(home.path()).unwrap().count(), 1);
    }
}

#[test]
fn a_file_upgraded_while_open_is_not_written_again() {
    let (_home, path) = scratch();
    let mut store = Store::open(&path);
    answer(&mut store, "descent", START, Verdict::Correct).unwrap();
    Connection::open(&path).unwrap().pragma_update(None, "user_version", 2).unwrap();
    let bytes = fs::read(&path).unwrap();
    assert!(matches!(answer(&mut store, "descent", START, Verdict::Correct).unwrap_err().fault, Fault::Newer));
    assert!(fs::read(&path).unwrap() == bytes);
}
