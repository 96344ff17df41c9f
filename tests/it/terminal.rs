//! The terminal is given back however a run ends. Each test runs this binary again, as the sample app.

use std::{env, process::Command};

use downhill::tui::{self, App};
use portable_pty::CommandBuilder;
use vt100::{Color, MouseProtocolMode};

use crate::{
    driver::context,
    pty::{Pty, command},
    sample_screen::Menu,
};

const AS_APP: [&str; 4] = ["--exact", "terminal::sample_app", "--ignored", "--nocapture"];
const WHITE_PAPER: &str = "\x1b]10;rgb:0000/0000/0000\x07\x1b]11;rgb:ffff/ffff/ffff\x1b\\\x1b[?62c";

#[test]
#[ignore = "the program that the other tests run"]
fn sample_app() {
    tui::run(App::new(context(0), Menu::open())).unwrap_or_else(|error| panic!("{error}"));
}

fn sample() -> CommandBuilder {
    command(env::current_exe().unwrap(), AS_APP)
}

fn started(command: CommandBuilder) -> Pty {
    let mut pty = Pty::spawn(command);
    pty.wait_for("? help");
    pty
}

#[test]
fn a_whole_visit_leaves_no_trace() {
    let mut pty = started(sample());
    assert_eq!(pty.screen().mouse_protocol_mode(), MouseProtocolMode::None);
    pty.send("\r").wait_for("3 ticks");
    assert_ne!(pty.screen().mouse_protocol_mode(), MouseProtocolMode::None);
    pty.paste("q\r\x03").send("η²\x7f\r").wait_for(r#"submitted ["qη"]"#).send("\x1b");
    pty.wait_until("the mouse set free", |screen| screen.mouse_protocol_mode() == MouseProtocolMode::None);
    assert!(pty.send("\x03").finish().success());
}

#[test]
fn a_panic_is_reported_on_the_restored_screen() {
    let mut pty = started(sample());
    assert!(!pty.send("\x10").finish().success());
    assert!(pty.screen().contents().contains("asked to panic"));
}

#[test]
fn signals_restore_the_terminal() {
    for signal in ["TERM", "HUP", "INT"] {
        let mut pty = started(sample());
        pty.send("\r").wait_for("3 ticks");
        Command::new("sh").args(["-c", &format!("kill -{signal} {}", pty.pid)]).status().unwrap();
        assert!(pty.finish().signal().is_some());
    }
}

#[test]
fn ctrl_c_quits_a_screen_that_is_stuck() {
    assert_eq!(started(sample()).send("\x1a\x03").finish().exit_code(), 130);
}

#[test]
fn the_app_ends_with_its_terminal_even_if_no_signal_comes() {
    assert!(started(sample()).hang_up().signal().is_some());
    let mut unsignalled = sample();
    unsignalled.set_controlling_tty(false);
    assert!(started(unsignalled).hang_up().signal().is_none());
}

#[test]
fn having_no_terminal_is_explained() {
    let output = Command::new(env::current_exe().unwrap()).args(AS_APP).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("needs a terminal"));
    assert!(!output.stdout.contains(&0x1b));
}

#[test]
fn a_light_terminal_gets_the_light_colours() {
    let title_colour = || {
        let mut pty = Pty::spawn(sample());
        pty.reply = WHITE_PAPER;
        pty.wait_for("? help").screen().cell(0, 1).unwrap().fgcolor()
    };
    // On a crowded machine our answer can come after the app has stopped waiting.
    assert!((0..10).any(|_| title_colour() == Color::Idx(91)));
}

#[test]
fn a_late_answer_about_colours_is_not_taken_for_keys() {
    let mut pty = Pty::spawn(sample());
    pty.reply = "";
    pty.wait_for("? help").send(WHITE_PAPER).send("\x1b]11;rgb:1234/0000/0000\x07").send("7").wait_for("chosen [6]");
}
