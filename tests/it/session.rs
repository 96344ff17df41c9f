//! The real binary in a real pseudo-terminal.

use std::path::Path;

use crate::command::refuses;
use crate::pty::{Pty, command};
use crate::worksheet::LESSON;

fn start(home: &Path, arguments: &[&str]) -> Pty {
    std::fs::write(home.join("sample.toml"), LESSON).unwrap();
    let mut command = command(env!("CARGO_BIN_EXE_downhill"), arguments);
    command.env("DOWNHILL_HOME", home);
    command.cwd(home);
    Pty::spawn(command)
}

#[test]
fn a_lesson_file_is_worked_and_the_terminal_is_left_as_it_was() {
    let home = tempfile::tempdir().unwrap();
    let mut pty = start(home.path(), &["open", "sample.toml"]);
    pty.wait_for("1 of 2").send("   ").wait_for("3 − 0.25·2 = 2.5").send("  \r").wait_for("2 of 2");
    pty.send("4\r5\r").wait_for("subtracts").send("3\r").wait_for("3 ✓").send("\x03");
    assert!(pty.finish().success());
    let store = downhill::study::Store::open(&home.path().join("progress.sqlite"));
    assert_eq!(store.progress().attempts, 3);
}

#[test]
fn a_paste_neither_submits_nor_quits() {
    let home = tempfile::tempdir().unwrap();
    let mut pty = start(home.path(), &["tutor", "gradient", "x^2", "--at", "3"]);
    pty.wait_for("f′(x) =").paste("2*\r\n\x03x\n").wait_for("read as 2x").send("²\x7f\r").wait_for("2x ✓").send("\x03");
    assert!(pty.finish().success());
}

#[test]
fn ascii_draws_nothing_else() {
    let home = tempfile::tempdir().unwrap();
    let mut pty = start(home.path(), &["open", "sample.toml", "--ascii"]);
    pty.wait_for("1 of 2").send("   ").wait_for("3 - 0.25*2 = 2.5");
    assert!(pty.screen().contents().is_ascii());
    assert!(pty.send("\x03").finish().success());
}

#[test]
fn what_cannot_be_opened_says_why() {
    let folder = tempfile::tempdir().unwrap();
    let file = |name: &str, text: &str| {
        std::fs::write(folder.path().join(name), text).unwrap();
        format!("open '{}'", folder.path().join(name).display())
    };
    refuses("open no/such/lesson.toml", 1, "no/such/lesson.toml");
    refuses("open updaterule", 1, "did you mean update-rule?");
    refuses(&file("broken.toml", "format = 1\nid = \n"), 1, "broken.toml:2:");
    refuses(&file("formula.toml", &LESSON.replace("x^2 - 4x", "x^2 - 4x)")), 1, "formula.toml:9:14");
    for screen in ["", "lab", "tutor", "quiz", "review", &file("good.toml", LESSON)] {
        refuses(screen, 1, "terminal");
    }
}
