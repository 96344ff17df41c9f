//! Runs a program in a real pseudo-terminal. It waits for what it expects, and never sleeps.

use std::{
    ffi::OsStr,
    io::{Read, Write},
    sync::mpsc::{self, Receiver, RecvTimeoutError},
    thread,
    time::{Duration, Instant},
};

use portable_pty::{ChildKiller, CommandBuilder, ExitStatus, MasterPty, PtySize, native_pty_system};
use vt100::{MouseProtocolMode, Parser, Screen};

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(30);
const WHAT_COLOUR: &[u8] = b"\x1b]11;?";

/// `command(env!("CARGO_BIN_EXE_downhill"), ["open", path])`. Set `DOWNHILL_HOME` on it too.
pub fn command(program: impl AsRef<OsStr>, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> CommandBuilder {
    let mut command = CommandBuilder::new(program);
    command.args(args);
    command.cwd(env!("CARGO_MANIFEST_DIR"));
    command.env("TERM", "xterm-256color");
    command.env("LC_ALL", "C.UTF-8");
    command.env_remove("NO_COLOR");
    command.env_remove("RUST_BACKTRACE");
    command
}

pub struct Pty {
    pub pid: u32,
    /// What the terminal says when it is asked for its background.
    pub reply: &'static str,
    master: Box<dyn MasterPty + Send>,
    input: Box<dyn Write + Send>,
    output: Receiver<Vec<u8>>,
    parser: Parser,
    first_termios: String,
    child: Child,
}

struct Child {
    exit: Receiver<ExitStatus>,
    /// Gone once the child has ended, when its id may be another's.
    killer: Option<Box<dyn ChildKiller + Send + Sync>>,
}

impl Child {
    fn wait(&mut self) -> ExitStatus {
        let status = self.exit.recv_timeout(PATIENCE).expect("the program should have ended");
        self.killer = None;
        status
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        if let (Some(killer), Err(_)) = (&mut self.killer, self.exit.try_recv()) {
            _ = killer.kill();
        }
    }
}

impl Pty {
    /// At 80×24.
    pub fn spawn(command: CommandBuilder) -> Self {
        let pair = native_pty_system().openpty(PtySize::default()).unwrap();
        let first_termios = format!("{:?}", pair.master.get_termios().unwrap());
        let mut child = pair.slave.spawn_command(command).unwrap();
        let (pid, killer) = (child.process_id().unwrap(), Some(child.clone_killer()));
        let (ended, exit) = mpsc::channel();
        thread::spawn(move || ended.send(child.wait().unwrap()));
        let mut reader = pair.master.try_clone_reader().unwrap();
        let (printed, output) = mpsc::channel();
        thread::spawn(move || {
            let mut chunk = [0; 4096];
            while reader.read(&mut chunk).is_ok_and(|count| count > 0 && printed.send(chunk[..count].to_vec()).is_ok())
            {
            }
        });
        Self {
            pid,
            reply: "\x1b]11;rgb:0000/0000/0000\x07",
            input: pair.master.take_writer().unwrap(),
            master: pair.master,
            output,
            parser: Parser::default(),
            first_termios,
            child: Child { exit, killer },
        }
    }

    /// Raw bytes: `"\r"` is Enter, `"\x03"` Ctrl-C. After Esc, wait for its effect, or the next key reads as Alt.
    pub fn send(&mut self, keys: &str) -> &mut Self {
        self.input.write_all(keys.as_bytes()).unwrap();
        self
    }

    pub fn paste(&mut self, text: &str) -> &mut Self {
        self.send(&format!("\x1b[200~{text}\x1b[201~"))
    }

    pub fn screen(&self) -> &Screen {
        self.parser.screen()
    }

    #[track_caller]
    pub fn wait_for(&mut self, text: &str) -> &mut Self {
        self.wait_until(text, |screen| screen.contents().contains(text))
    }

    #[track_caller]
    pub fn wait_until(&mut self, what: &str, holds: impl Fn(&Screen) -> bool) -> &mut Self {
        let deadline = Instant::now() + PATIENCE;
        while !holds(self.screen()) {
            assert!(self.read(deadline).is_ok(), "never saw {what:?} in:\n{}", self.screen().contents());
        }
        self
    }

    /// Reads all that has been drawn so far.
    #[allow(dead_code, reason = "a benchmark uses it")]
    pub fn catch_up(&mut self) -> &mut Self {
        while self.read(Instant::now() + Duration::from_millis(1)).is_ok() {}
        self
    }

    /// Waits for the program to end, and checks that it left the terminal as it found it.
    #[track_caller]
    pub fn finish(&mut self) -> ExitStatus {
        let deadline = Instant::now() + PATIENCE;
        while self.read(deadline).is_ok() {}
        let status = self.child.wait();
        let screen = self.screen();
        assert_eq!(format!("{:?}", self.master.get_termios().unwrap()), self.first_termios);
        assert!(!screen.alternate_screen(), "still on the alternate screen");
        assert!(!screen.hide_cursor(), "the cursor is hidden");
        assert!(!screen.bracketed_paste(), "bracketed paste is on");
        assert_eq!(screen.mouse_protocol_mode(), MouseProtocolMode::None);
        status
    }

    /// Closes the terminal under a running app, and waits for it to end.
    pub fn hang_up(self) -> ExitStatus {
        let Self { master, mut input, output, mut child, .. } = self;
        drop(output);
        // Any key causes a frame, which wakes the reading thread to let go of its end.
        input.write_all(b"\x0c").unwrap();
        drop((input, master));
        child.wait()
    }

    fn read(&mut self, deadline: Instant) -> Result<(), RecvTimeoutError> {
        let time_left = deadline.checked_duration_since(Instant::now()).ok_or(RecvTimeoutError::Timeout)?;
        let chunk = self.output.recv_timeout(time_left)?;
        self.parser.process(&chunk);
        if chunk.windows(WHAT_COLOUR.len()).any(|bytes| bytes == WHAT_COLOUR) {
            self.send(self.reply);
        }
        Ok(())
    }
}
