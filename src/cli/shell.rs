//! What a command takes from its surroundings: the output, the data folder, the clock and the terminal.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use etcetera::BaseStrategy;
use jiff::Timestamp;
use serde::Serialize;

use super::Failure;
use crate::lesson::{Course, Report};
use crate::study::{Fault, Store};
use crate::tui::{self, App, Clock, Context, Flow, Theme};
use crate::view::{Charset, Line, Printer, report_lines};

pub(super) struct Shell {
    pub charset: Charset,
    printer: Printer,
}

impl Shell {
    pub fn new(charset: Charset) -> Self {
        Self { charset, printer: Printer::for_stdout(charset) }
    }

    pub fn width(&self) -> usize {
        self.printer.width
    }

    pub fn print(&self, lines: &[Line]) -> Result<(), Failure> {
        Ok(io::stdout().write_all(self.printer.render(lines).as_bytes())?)
    }

    /// To standard error, where a failure to write has nowhere to be reported.
    pub fn warn(&self, lines: &[Line]) {
        drop(io::stderr().write_all(Printer::for_stderr(self.charset).render(lines).as_bytes()));
    }

    pub fn print_json(value: &impl Serialize) -> Result<(), Failure> {
        let mut out = BufWriter::new(io::stdout().lock());
        serde_json::to_writer(&mut out, value).map_err(io::Error::from)?;
        writeln!(out)?;
        Ok(out.flush()?)
    }

    /// Where progress and the user's own lessons are kept.
    pub fn home() -> Option<PathBuf> {
        let chosen = std::env::var_os("DOWNHILL_HOME").filter(|path| !path.is_empty()).map(PathBuf::from);
        chosen.or_else(|| Some(etcetera::choose_base_strategy().ok()?.data_dir().join("downhill")))
    }

    pub fn lesson_folder() -> Option<PathBuf> {
        Some(Self::home()?.join("lessons"))
    }

    /// The built-in lessons and the user's own.
    pub fn course() -> Course {
        Self::lesson_folder().iter().fold(Course::built_in(), |course, folder| course.with_folder(folder))
    }

    /// The course as the learner reads it, with their letter for the rate.
    pub fn own_course() -> Course {
        let mut course = Self::course();
        course.lessons = Self::store().progress().lettered(&course.lessons);
        course
    }

    pub fn refusal(&self, report: &Report) -> Failure {
        Failure::Refused(report_lines(report, self.width()))
    }

    pub fn progress_file() -> Option<PathBuf> {
        Some(Self::home()?.join("progress.sqlite"))
    }

    pub fn store() -> Store {
        Self::progress_file().map_or_else(Store::default, |file| Store::open(&file))
    }

    /// For a command that reports on progress, and so must not go on without it.
    pub fn sound_store() -> Result<Store, Failure> {
        Self::progress_file().map_or_else(|| Ok(Store::default()), |file| Store::open_checked(&file)).map_err(|error| {
            let cure =
                if error.fault == Fault::Damaged { "; move it aside, or `downhill restore` a backup" } else { "" };
            Failure::new(format_args!("cannot read your progress: {error}{cure}"))
        })
    }

    /// Takes over the terminal, beginning with the screen that `first` opens. Without a seed, the numbers are fresh.
    pub fn show(
        &self,
        seed: Option<u64>,
        first: impl FnOnce(&mut Context) -> Result<Flow, Failure>,
    ) -> Result<(), Failure> {
        self.show_with(Self::store(), seed, first)
    }

    pub fn show_with(
        &self,
        store: Store,
        seed: Option<u64>,
        first: impl FnOnce(&mut Context) -> Result<Flow, Failure>,
    ) -> Result<(), Failure> {
        let seed = seed.unwrap_or_else(|| Timestamp::now().as_nanosecond() as u64);
        let mut context = Context::new(Theme::from_environment(self.charset), Clock::System, seed, store);
        let flow = first(&mut context)?;
        tui::run(App::new(context, flow)).map_err(Failure::new)
    }
}
