//! Reads the terminal on a thread of its own, so that neither a busy screen nor a dead terminal can trap the user.

use std::{
    io, process,
    sync::mpsc::{self, Receiver},
    thread,
    time::Duration,
};

use crossterm::event::{self, Event, KeyCode, KeyModifiers};

use super::{Key, terminal::restore_and};

/// How long a busy screen has to notice Ctrl-C.
const GRACE: Duration = Duration::from_secs(1);
const INTERRUPTED_STATUS: i32 = 130;

pub(super) fn listen(reply_is_overdue: bool) -> Receiver<io::Result<Event>> {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        let mut reply = LateReply::default();
        loop {
            let event = event::read();
            let key = event.as_ref().ok().and_then(Key::pressed);
            if reply_is_overdue && key.is_some_and(|key| reply.swallows(key)) {
                continue;
            }
            let failed = event.is_err();
            if sender.send(event).is_err() || failed {
                return;
            }
            if key == Some(Key::QUIT) {
                thread::sleep(GRACE);
                // The loop drops its receiver as it ends.
                if sender.send(Ok(Key::QUIT.into())).is_ok() {
                    restore_and(|| process::exit(INTERRUPTED_STATUS));
                }
            }
        }
    });
    receiver
}

/// Over a slow link the terminal names its colours after we stop waiting, and crossterm reads that as keys.
#[derive(Default)]
struct LateReply {
    is_arriving: bool,
}

impl LateReply {
    fn swallows(&mut self, key: Key) -> bool {
        let alt = |c| Key { code: KeyCode::Char(c), modifiers: KeyModifiers::ALT };
        let continues = key.typed().is_some_and(|c| c.is_ascii_hexdigit() || "rg;:/#".contains(c));
        let ends = self.is_arriving && (key == alt('\\') || key == Key::ctrl('g'));
        self.is_arriving = key == alt(']') || (self.is_arriving && continues);
        self.is_arriving || ends
    }
}
