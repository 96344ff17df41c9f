//! The date of an exam, as it is typed and as it is kept.

use std::fmt;

use jiff::civil::Date;
use jiff::{Timestamp, ToSpan, ZonedDateTime};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExamError {
    Unreadable,
    Past(Date),
}

impl fmt::Display for ExamError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Unreadable => f.write_str("write a date as year-month-day, a weekday, `in 3 days` or `none`"),
            Self::Past(date) => write!(f, "{date} is in the past"),
        }
    }
}

impl std::error::Error for ExamError {}

/// The moment that reviews must come before, or `None` to clear it. For an exam today that is now, so all are due.
pub fn read_exam(text: &str, now: &ZonedDateTime) -> Result<Option<Timestamp>, ExamError> {
    let (text, today) = (text.trim().to_lowercase(), now.date());
    let after = |days: &str| today.checked_add(days.parse::<i16>().ok()?.days()).ok();
    let is_named = |date: &Date| text.len() >= 3 && date.strftime("%A").to_string().to_lowercase().starts_with(&text);
    let date = match text.split_whitespace().collect::<Vec<_>>()[..] {
        [] | ["none"] => return Ok(None),
        ["today"] => Some(today),
        ["tomorrow"] => after("1"),
        ["in", days, "day" | "days"] | [days, "day" | "days"] => after(days),
        _ => text.parse().ok().or_else(|| today.series(1.day()).skip(1).take(7).find(is_named)),
    };
    let date = date.ok_or(ExamError::Unreadable)?;
    if date < today {
        return Err(ExamError::Past(date));
    }
    let start = date.to_zoned_datetime(now.time_zone().clone()).map_err(|_| ExamError::Unreadable)?;
    Ok(Some(start.timestamp().max(now.timestamp())))
}

/// How many midnights lie between now and `time`. It is negative for an earlier day.
pub fn days_until(time: Timestamp, now: &ZonedDateTime) -> i32 {
    (time.to_zoned_datetime(now.time_zone().clone()).date() - now.date()).get_days()
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;
    use jiff::tz::{TimeZone, offset};

    use super::*;

    /// Late on a Friday, when it is already Saturday in UTC.
    fn now() -> ZonedDateTime {
        date(2027, 1, 15).at(23, 0, 0, 0).to_zoned_datetime(TimeZone::fixed(offset(-8))).unwrap()
    }

    #[test]
    fn dates_are_read_in_the_learners_own_zone() {
        let days = |text| read_exam(text, &now()).unwrap().map(|exam| days_until(exam, &now()));
        let texts = ["today", "Tomorrow", "2027-01-20", "mon", "Friday", "in 3 days", "none", " "];
        assert_eq!(texts.map(days), [Some(0), Some(1), Some(5), Some(3), Some(7), Some(3), None, None]);
    }

    #[test]
    fn other_text_is_refused() {
        assert_eq!(read_exam("2027-01-14", &now()), Err(ExamError::Past(date(2027, 1, 14))));
        for text in ["2027-02-30", "1/2/2027", "t", "in 99999999 days", "9999-12-31"] {
            assert_eq!(read_exam(text, &now()), Err(ExamError::Unreadable), "{text}");
        }
    }
}
