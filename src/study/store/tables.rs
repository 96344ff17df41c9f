//! The SQL that reads and writes progress.

use std::collections::BTreeMap;

use fsrs::MemoryState;
use jiff::Timestamp;
use rusqlite::{Connection, Error, Result, Row, params, types::Type};

use crate::study::{Attempt, Place, Progress, Skill, Source, Try, progress::Visit};

pub(super) fn read(db: &Connection) -> Result<Progress> {
    let (attempts, exam) = db.query_row("SELECT attempts, exam FROM learner", [], |row| {
        Ok((row.get::<_, i64>(0)?, row.get::<_, Option<i64>>(1)?.map(time).transpose()?))
    })?;
    let slips = all(db, "SELECT slip, count FROM slips", |row| Ok((row.get::<_, String>(0)?, row.get(1)?)))?;
    Ok(Progress {
        attempts: attempts as u64,
        exam,
        skills: skills(db)?,
        // A later release may count slips that this one has no name for.
        slips: slips.into_iter().filter_map(|(name, count)| Some((name.parse().ok()?, count))).collect(),
        pages: all(db, "SELECT lesson, page, solved, visit FROM pages", |row| {
            Ok((Place { lesson: row.get(0)?, page: row.get(1)? }, Visit { solved: row.get(2)?, order: row.get(3)? }))
        })?,
    })
}

fn skills(db: &Connection) -> Result<BTreeMap<String, Skill>> {
    all(db, "SELECT skill, stability, difficulty, strength, reviewed, rating, exercises FROM skills", |row| {
        let skill = Skill {
            memory: MemoryState { stability: row.get(1)?, difficulty: row.get(2)? },
            strength: row.get(3)?,
            reviewed: time(row.get(4)?)?,
            rating: row.get::<_, String>(5)?.parse().map_err(unreadable)?,
            exercises: row.get(6)?,
        };
        Ok((row.get(0)?, skill))
    })
}

/// Returns whether the attempt rated the skill.
pub(super) fn add_attempt(db: &Connection, go: &Try, attempt: &Attempt) -> Result<bool> {
    let Place { lesson, page } = &go.place;
    // Read afresh, since another copy may have rated it.
    let before = skills(db)?.remove(&go.skill);
    let rated = go.settle(attempt, before.as_ref());
    let mended = rated.or(before).filter(|_| go.is_missed() && attempt.solves()).map(Skill::mended);
    let slips: Vec<_> = attempt.slips.iter().map(name).collect();
    db.execute(
        "INSERT INTO attempts VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        params![
            attempt.time.as_millisecond(),
            lesson,
            page,
            go.skill,
            name(go.source),
            name(attempt.verdict),
            name(attempt.aid),
            slips.join(" "),
            rated.map(|skill| name(skill.rating)),
        ],
    )?;
    db.execute("UPDATE learner SET attempts = attempts + 1", [])?;
    for slip in slips {
        db.execute("INSERT INTO slips VALUES (?, 1) ON CONFLICT DO UPDATE SET count = count + 1", [slip])?;
    }
    if let Some(Skill { memory, strength, reviewed, rating, exercises }) = mended.or(rated) {
        let MemoryState { stability, difficulty } = memory;
        db.execute(
            "INSERT OR REPLACE INTO skills VALUES (?, ?, ?, ?, ?, ?, ?)",
            params![go.skill, stability, difficulty, strength, reviewed.as_millisecond(), name(rating), exercises],
        )?;
    }
    if attempt.solves() && go.source == Source::Lesson {
        db.execute("INSERT INTO pages VALUES (?, ?, 1, NULL) ON CONFLICT DO UPDATE SET solved = 1", [lesson, page])?;
    }
    Ok(rated.is_some())
}

pub(super) fn visit(db: &Connection, place: &Place) -> Result<usize> {
    db.execute(
        "INSERT INTO pages VALUES (?, ?, 0, (SELECT coalesce(max(visit), 0) + 1 FROM pages))
         ON CONFLICT DO UPDATE SET visit = excluded.visit",
        [&place.lesson, &place.page],
    )
}

pub(super) fn set_exam(db: &Connection, exam: Option<Timestamp>) -> Result<usize> {
    db.execute("UPDATE learner SET exam = ?", [exam.map(Timestamp::as_millisecond)])
}

fn all<K: Ord, V>(db: &Connection, query: &str, entry: impl Fn(&Row) -> Result<(K, V)>) -> Result<BTreeMap<K, V>> {
    db.prepare(query)?.query_map([], entry)?.collect()
}

fn name<T: Into<&'static str>>(value: T) -> &'static str {
    value.into()
}

fn time(milliseconds: i64) -> Result<Timestamp> {
    Timestamp::from_millisecond(milliseconds).map_err(unreadable)
}

fn unreadable(error: impl std::error::Error + Send + Sync + 'static) -> Error {
    Error::FromSqlConversionFailure(0, Type::Text, error.into())
}
