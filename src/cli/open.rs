//! `downhill open`: one lesson, from a file or by its id.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};

use super::{Failure, Shell, Subcommand, examples, home};
use crate::engine::did_you_mean;
use crate::lesson::{Course, Lesson};
use crate::study::Syllabus;
use crate::tui::Flow;
use crate::tui::lesson::LessonScreen;

pub(super) const OPEN: Subcommand = Subcommand { describe, run };

fn describe() -> Command {
    let lesson = Arg::new("lesson").value_name("PATH_OR_ID").required(true).value_parser(value_parser!(PathBuf));
    Command::new("open")
        .about("Open one lesson, or a folder of them. A file reloads as it is saved")
        .arg(lesson.help("A lesson file, a folder, or an id from `downhill list`"))
        .arg(
            Arg::new("author").long("author").action(ArgAction::SetTrue).help("Let F2 show each exercise's answer key"),
        )
        .arg(
            Arg::new("page").long("page").value_name("N").value_parser(value_parser!(usize)).help("Begin at this page"),
        )
        .after_help(examples(&["downhill open update-rule", "downhill open --author my-lesson.toml"]))
}

fn run(arguments: &ArgMatches, shell: &Shell) -> Result<(), Failure> {
    let path = arguments.get_one::<PathBuf>("lesson").map_or(Path::new(""), PathBuf::as_path);
    let is_author = arguments.get_flag("author");
    let (course, page) = (Shell::own_course(), arguments.get_one::<usize>("page").copied());
    let at_page = |lesson: Arc<Lesson>| {
        let (count, number) = (lesson.pages.len(), page.unwrap_or(1));
        let page = number.checked_sub(1).and_then(|index| lesson.pages.get(index));
        let page = page.ok_or_else(|| Failure::new(format_args!("--page must be from 1 to {count} in this lesson")))?;
        Ok::<_, Failure>(LessonScreen::new(lesson.clone(), Some(&page.id)))
    };
    let screen = match named_lesson(path, &course)? {
        Some(lesson) => at_page(lesson)?.within(Arc::new(Syllabus::of(course.lessons))),
        None if path.is_dir() && (is_author || page.is_some()) => {
            let flag = if is_author { "--author" } else { "--page" };
            return Err(Failure::new(format_args!("{flag} opens one lesson, and this is a folder; name a file in it")));
        }
        None if path.is_dir() => {
            let course = Course::at(path).map_err(|report| shell.refusal(&report))?;
            return home::show(|| course, shell);
        }
        None => {
            let lesson = Lesson::load_checked(path).map_err(|report| shell.refusal(&report))?;
            at_page(Arc::new(lesson))?.watching()
        }
    };
    shell.show(None, |_| Ok(Flow::push(if is_author { screen.for_author() } else { screen })))
}

/// The lesson of the course that `word` is the id of, or `None` if it is meant as a path.
pub(super) fn named_lesson(word: &Path, course: &Course) -> Result<Option<Arc<Lesson>>, Failure> {
    let id = word.to_string_lossy();
    if word.exists() || word.extension().is_some() || word.components().count() > 1 {
        return Ok(None);
    }
    let help = did_you_mean(&id, course.lessons.iter().map(|lesson| lesson.id.as_str()))
        .map_or_else(|| "`downhill list` shows the ids".into(), |id| format!("did you mean {id}?"));
    let lesson = course
        .lesson(&id)
        .ok_or_else(|| Failure::new(format_args!("there is no lesson or file called “{id}”; {help}")))?;
    Ok(Some(lesson.clone()))
}
