//! Opens the progress file, and refuses any that is not ours to write.

use std::{
    fs::{self, File},
    io::{self, Read},
    path::Path,
    time::Duration,
};

use rusqlite::{Connection, OpenFlags};

use super::Fault;

const VERSION: i32 = 1;
/// Marks the file as ours, in SQLite's header.
const APPLICATION_ID: i32 = i32::from_be_bytes(*b"dnhl");
/// How long to wait for another copy's write.
const PATIENCE: Duration = Duration::from_secs(5);

/// `None` if there is no file yet.
pub(super) fn open(path: &Path) -> Result<Option<Connection>, Fault> {
    match fs::metadata(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        _ => connect(path, OpenFlags::empty()).map(Some),
    }
}

pub(super) fn create(path: &Path) -> Result<Connection, Fault> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    connect(path, OpenFlags::SQLITE_OPEN_CREATE)
}

/// The default rollback journal is kept: unlike a write-ahead log it works on network homes, and reading makes no files.
fn connect(path: &Path, flags: OpenFlags) -> Result<Connection, Fault> {
    check_header(path)?;
    let db = Connection::open_with_flags(path, flags | OpenFlags::SQLITE_OPEN_READ_WRITE)?;
    db.busy_timeout(PATIENCE)?;
    Ok(db)
}

/// SQLite tidies a file's journal on opening it, and takes a one-byte file for an empty one, so we look first.
fn check_header(path: &Path) -> Result<(), Fault> {
    let mut header = Vec::new();
    match File::open(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(()),
        file => file?.take(100).read_to_end(&mut header)?,
    };
    let field = |at: usize| Some(i32::from_be_bytes(*header.get(at..)?.first_chunk()?));
    match (field(68), field(60)) {
        _ if header.is_empty() => Ok(()),
        (Some(application), Some(version)) => check(application, version),
        _ => Err(Fault::Foreign),
    }
}

fn check(application: i32, version: i32) -> Result<(), Fault> {
    match (application, version) {
        (APPLICATION_ID, VERSION) => Ok(()),
        (APPLICATION_ID, VERSION..) => Err(Fault::Newer),
        _ => Err(Fault::Foreign),
    }
}

/// False for a blank file. Asked in every transaction, since a newer copy may have upgraded the file meanwhile.
pub(super) fn has_tables(db: &Connection) -> Result<bool, Fault> {
    let query = "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
                 FROM pragma_application_id, pragma_user_version";
    match db.query_row(query, [], |row| Ok((row.get(0)?, row.get(1)?, row.get::<_, i64>(2)?)))? {
        (0, 0, 0) => Ok(false),
        (application, version, _) => check(application, version).map(|()| true),
    }
}

pub(super) fn add_tables(db: &Connection) -> rusqlite::Result<()> {
    db.pragma_update(None, "application_id", APPLICATION_ID)?;
    db.pragma_update(None, "user_version", VERSION)?;
    db.execute_batch(include_str!("schema.sql"))
}
