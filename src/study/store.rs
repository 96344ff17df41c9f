//! Saved progress, in one SQLite file. A write that returns `Ok` is on the disk, unless [`Store::trouble`] says otherwise.

mod file;
mod tables;

use std::{
    fmt, io,
    path::{Path, PathBuf},
};

use jiff::Timestamp;
use rusqlite::{Connection, TransactionBehavior};

use super::{Attempt, Place, Progress, Rating, Try};

#[derive(Debug)]
pub struct StoreError {
    path: Option<PathBuf>,
    pub fault: Fault,
}

#[derive(Debug)]
pub enum Fault {
    Newer,
    /// Another program's file, or one damaged past recognising.
    Foreign,
    Io(io::Error),
    Sqlite(rusqlite::Error),
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

impl From<rusqlite::Error> for Fault {
    fn from(error: rusqlite::Error) -> Self {
        Self::Sqlite(error)
    }
}

impl fmt::Display for StoreError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.fault {
            Fault::Newer => f.write_str("the file is from a newer downhill"),
            Fault::Foreign => f.write_str("the file is damaged, or is not a progress file"),
            Fault::Io(error) => error.fmt(f),
            Fault::Sqlite(error) => error.fmt(f),
        }?;
        self.path.iter().try_for_each(|path| write!(f, " ({})", path.display()))
    }
}

impl std::error::Error for StoreError {}

/// `Store::default()` keeps everything in memory.
#[derive(Debug, Default)]
pub struct Store {
    path: Option<PathBuf>,
    /// Made by the first write, so that reading creates no file.
    db: Option<Connection>,
    progress: Progress,
    trouble: Option<StoreError>,
}

impl Store {
    /// A file that cannot be used is left as it is, and the store works in memory.
    pub fn open(path: &Path) -> Self {
        let mut store = Self { path: Some(path.to_owned()), ..Self::default() };
        match store.refresh() {
            Ok(()) => store,
            Err(error) => Self { trouble: Some(error), ..Self::default() },
        }
    }

    /// Why the file could not be opened, and so why nothing will be saved.
    pub fn trouble(&self) -> Option<&StoreError> {
        self.trouble.as_ref()
    }

    /// As of the last write or refresh.
    pub fn progress(&self) -> &Progress {
        &self.progress
    }

    /// Takes in what other copies have saved.
    pub fn refresh(&mut self) -> Result<(), StoreError> {
        self.try_refresh().map_err(|fault| self.error(fault))
    }

    /// Call it before showing the verdict. An unreadable answer is not recorded.
    pub fn record(&mut self, go: &mut Try, attempt: &Attempt) -> Result<(), StoreError> {
        let Some(rating) = Rating::of(attempt.verdict, attempt.aid) else { return Ok(()) };
        // Kept even if the write fails, so that the next one to succeed rates the miss.
        go.worst = go.worst.min(rating);
        go.is_rated |= self.write(|db| tables::add_attempt(db, go, attempt))?;
        Ok(())
    }

    /// Marks a page as seen, and as the place to continue from.
    pub fn visit(&mut self, place: &Place) -> Result<(), StoreError> {
        self.write(|db| tables::visit(db, place)).map(drop)
    }

    /// `exam` is the start of the exam's day.
    pub fn set_exam(&mut self, exam: Option<Timestamp>) -> Result<(), StoreError> {
        self.write(|db| tables::set_exam(db, exam)).map(drop)
    }

    fn try_refresh(&mut self) -> Result<(), Fault> {
        if let (None, Some(path)) = (&self.db, &self.path) {
            self.db = file::open(path)?;
        }
        let Some(db) = &mut self.db else { return Ok(()) };
        let snapshot = db.transaction()?;
        if file::has_tables(&snapshot)? {
            self.progress = tables::read(&snapshot)?;
        }
        Ok(())
    }

    fn write<T>(&mut self, change: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> Result<T, StoreError> {
        self.try_write(change).map_err(|fault| self.error(fault))
    }

    fn try_write<T>(&mut self, change: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> Result<T, Fault> {
        let db = match (self.db.take(), &self.path) {
            (Some(db), _) => db,
            (None, Some(path)) => file::create(path)?,
            (None, None) => Connection::open_in_memory()?,
        };
        let transaction = self.db.insert(db).transaction_with_behavior(TransactionBehavior::Immediate)?;
        if !file::has_tables(&transaction)? {
            file::add_tables(&transaction)?;
        }
        let outcome = change(&transaction)?;
        let progress = tables::read(&transaction)?;
        transaction.commit()?;
        self.progress = progress;
        Ok(outcome)
    }

    fn error(&self, fault: Fault) -> StoreError {
        StoreError { path: self.path.clone(), fault }
    }
}
