//! Takes over the terminal, runs an [`App`] in it, and gives it back however the run ends.

use std::{
    fmt,
    io::{self, BufWriter, IsTerminal},
    mem::ManuallyDrop,
    panic, process, thread,
    time::{Duration, Instant},
};

use crossterm::{
    cursor::Show,
    event::{DisableBracketedPaste, DisableMouseCapture, EnableBracketedPaste, EnableMouseCapture},
    execute,
    style::ResetColor,
    terminal::{self, EnterAlternateScreen, LeaveAlternateScreen},
};
use ratatui::{Terminal, backend::CrosstermBackend};
use terminal_colorsaurus::{QueryOptions, ThemeMode};

use super::{App, Depth, events};
use crate::view::Background;

/// Nearly every terminal answers at once, if only to say that it will not tell.
const QUERY_TIMEOUT: Duration = Duration::from_millis(100);
/// How long a flood of events may put off the next frame.
const LONGEST_BATCH: Duration = Duration::from_millis(50);
/// A terminal can vanish with no signal, and crossterm then spins unseen, so an idle loop looks this often.
const HEARTBEAT: Duration = Duration::from_secs(1);
const PANIC_STATUS: i32 = 101;

#[derive(Debug)]
pub enum TerminalError {
    Missing,
    Io(io::Error),
}

impl fmt::Display for TerminalError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Missing => f.write_str(
                "this needs a terminal, but input or output is redirected; `downhill solve` and `downhill grade` work without one",
            ),
            Self::Io(error) => write!(f, "cannot use the terminal: {error}"),
        }
    }
}

impl std::error::Error for TerminalError {}

/// Runs until the last screen closes or the terminal goes away. Call it once in a process.
pub fn run(mut app: App) -> Result<(), TerminalError> {
    if !is_attached() {
        return Err(TerminalError::Missing);
    }
    let outcome = Guard::enter().and_then(|_guard| event_loop(&mut app));
    // With the terminal gone there is nobody to tell.
    outcome.or_else(|error| if is_attached() { Err(TerminalError::Io(error)) } else { Ok(()) })
}

fn is_attached() -> bool {
    io::stdin().is_terminal() && io::stdout().is_terminal()
}

fn event_loop(app: &mut App) -> io::Result<()> {
    let reply_is_overdue = app.cx.theme.depth != Depth::None && !ask_background(&mut app.cx.theme.background);
    let events = events::listen(reply_is_overdue);
    // Dropping it would print, and so panic, if the terminal has gone. The guard does its job.
    let mut terminal = ManuallyDrop::new(Terminal::new(CrosstermBackend::new(BufWriter::new(io::stdout())))?);
    let mut has_mouse = false;
    let mut last_tick = Instant::now();
    let mut is_stale = true;
    while app.is_running() && is_attached() {
        match (has_mouse, app.wants_mouse()) {
            (false, true) => execute!(io::stdout(), EnableMouseCapture)?,
            (true, false) => execute!(io::stdout(), DisableMouseCapture)?,
            _ => {}
        }
        has_mouse = app.wants_mouse();
        if is_stale {
            terminal.draw(|frame| app.draw(frame))?;
        }
        let interval = app.tick_interval();
        let wait = interval.map_or(HEARTBEAT, |interval| interval.saturating_sub(last_tick.elapsed()).min(HEARTBEAT));
        let first = events.recv_timeout(wait).ok();
        is_stale = first.is_some();
        let began = Instant::now();
        for event in first.into_iter().chain(events.try_iter()) {
            app.handle(&event?);
            if began.elapsed() > LONGEST_BATCH {
                break;
            }
        }
        match interval {
            Some(interval) if last_tick.elapsed() < interval => continue,
            Some(_) => {
                app.tick();
                is_stale = true;
            }
            None => {}
        }
        last_tick = began;
    }
    Ok(())
}

/// False if the terminal has yet to answer.
fn ask_background(background: &mut Background) -> bool {
    let mut options = QueryOptions::default();
    options.timeout = QUERY_TIMEOUT;
    match terminal_colorsaurus::theme_mode(options) {
        Ok(ThemeMode::Dark) => *background = Background::Dark,
        Ok(ThemeMode::Light) => *background = Background::Light,
        Err(error) => return !matches!(error, terminal_colorsaurus::Error::Timeout(_)),
    }
    true
}

struct Guard;

impl Guard {
    fn enter() -> io::Result<Self> {
        #[cfg(unix)]
        restore_on_signal()?;
        restore_on_panic();
        terminal::enable_raw_mode()?;
        let guard = Self;
        execute!(io::stdout(), EnterAlternateScreen)?;
        // The old Windows console has no bracketed paste, and is usable without.
        _ = execute!(io::stdout(), EnableBracketedPaste);
        Ok(guard)
    }
}

impl Drop for Guard {
    fn drop(&mut self) {
        restore();
    }
}

/// Every step is tried, whichever fail. A second call does nothing.
fn restore() {
    let mut out = io::stdout().lock();
    if terminal::is_raw_mode_enabled().unwrap_or(true) {
        _ = execute!(out, DisableMouseCapture);
        _ = execute!(out, DisableBracketedPaste);
        _ = execute!(out, ResetColor, LeaveAlternateScreen, Show);
        _ = terminal::disable_raw_mode();
    }
}

/// For other threads. The lock keeps the main one from drawing on the restored screen.
pub(super) fn restore_and(end: impl FnOnce()) {
    let _out = io::stdout().lock();
    restore();
    end();
}

fn restore_on_panic() {
    let report = panic::take_hook();
    let drawing_thread = thread::current().id();
    panic::set_hook(Box::new(move |info| {
        restore_and(|| {
            report(info);
            if thread::current().id() != drawing_thread {
                process::exit(PANIC_STATUS);
            }
        });
    }));
}

/// Windows needs no counterpart: it ends a program by closing its console, and raw mode makes Ctrl-C a key.
#[cfg(unix)]
fn restore_on_signal() -> io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};

    let mut signals = signal_hook::iterator::Signals::new([SIGHUP, SIGINT, SIGQUIT, SIGTERM])?;
    thread::spawn(move || {
        for signal in &mut signals {
            restore_and(|| _ = signal_hook::low_level::emulate_default_handler(signal));
        }
    });
    Ok(())
}
