//! Plays the app with no terminal, drawing after every event as the real loop does.

use crossterm::event::Event;
use downhill::{
    study::Store,
    tui::{App, Clock, Context, Flow, Key, Theme},
};
use jiff::{SignedDuration, Timestamp};
use ratatui::{Terminal, backend::TestBackend};

pub const START: Timestamp = Timestamp::constant(1_800_000_000, 0);

/// A stopped clock, and a store in memory.
pub fn context(seed: u64) -> Context {
    Context::new(Theme::default(), Clock::Stopped(START), seed, Store::default())
}

pub struct Driver {
    pub app: App,
    pub terminal: Terminal<TestBackend>,
}

impl Driver {
    /// At 80×24.
    pub fn new(cx: Context, first: Flow) -> Self {
        let mut driver = Self { app: App::new(cx, first), terminal: Terminal::new(TestBackend::new(80, 24)).unwrap() };
        driver.draw();
        driver
    }

    pub fn send(&mut self, event: &Event) -> &mut Self {
        self.app.handle(event);
        self.draw()
    }

    pub fn press(&mut self, key: impl Into<Key>) -> &mut Self {
        self.send(&key.into().into())
    }

    pub fn type_text(&mut self, text: &str) -> &mut Self {
        text.chars().fold(self, Self::press)
    }

    pub fn paste(&mut self, text: &str) -> &mut Self {
        self.send(&Event::Paste(text.into()))
    }

    pub fn resize(&mut self, width: u16, height: u16) -> &mut Self {
        self.terminal.backend_mut().resize(width, height);
        self.send(&Event::Resize(width, height))
    }

    /// Moves the clock on, then ticks once.
    pub fn pass(&mut self, time: SignedDuration) -> &mut Self {
        self.app.cx.clock = Clock::Stopped(self.app.cx.now() + time);
        self.app.tick();
        self.draw()
    }

    pub fn rows(&self) -> Vec<String> {
        let buffer = self.terminal.backend().buffer();
        let rows = buffer.area.rows().map(|row| row.positions().map(|at| buffer[at].symbol()).collect::<String>());
        rows.map(|row| row.trim_end().to_owned()).collect()
    }

    pub fn text(&self) -> String {
        self.rows().join("\n")
    }

    #[track_caller]
    pub fn shows(&mut self, wanted: &str) -> &mut Self {
        assert!(self.text().contains(wanted), "no {wanted:?} in:\n{}", self.text());
        self
    }

    #[track_caller]
    pub fn hides(&mut self, unwanted: &str) -> &mut Self {
        assert!(!self.text().contains(unwanted), "{unwanted:?} in:\n{}", self.text());
        self
    }

    fn draw(&mut self) -> &mut Self {
        self.terminal.draw(|frame| self.app.draw(frame)).unwrap();
        self
    }
}
