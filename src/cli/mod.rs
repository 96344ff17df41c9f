//! The commands, a file each. A new command is a new file and a line in [`COMMANDS`].

mod authoring;
mod backup;
mod check;
mod export;
mod failure;
mod grade;
mod hand_in;
mod home;
mod lab;
mod list;
mod manual;
mod mark;
mod new_file;
mod open;
mod paper;
mod plan;
mod problem;
mod progress;
mod progress_bar;
mod quiz;
mod review;
mod search;
mod sheet;
mod shell;
mod solve;
mod tutor;

use std::process::ExitCode;

use clap::builder::StyledStr;
use clap::{Arg, ArgAction, ArgMatches, Command};
use failure::Failure;
use shell::Shell;

use crate::view::{Charset, charset_of_environment};

struct Subcommand {
    describe: fn() -> Command,
    run: fn(&ArgMatches, &Shell) -> Result<(), Failure>,
}

// One to a line, in the order of the help.
#[rustfmt::skip]
const COMMANDS: &[Subcommand] = &[
    open::OPEN,
    plan::PLAN,
    quiz::QUIZ,
    review::REVIEW,
    progress::PROGRESS,
    search::SEARCH,
    sheet::SHEET,
    lab::LAB,
    tutor::TUTOR,
    solve::SOLVE,
    grade::GRADE,
    list::LIST,
    backup::BACKUP,
    backup::RESTORE,
    authoring::NEW,
    check::CHECK,
    authoring::SCHEMA,
    export::EXPORT,
    mark::MARK,
    manual::COMPLETIONS,
    manual::MAN,
];

pub fn command() -> Command {
    Command::new("downhill")
        .version(env!("CARGO_PKG_VERSION"))
        .about("A terminal tutor for gradient descent. With no command, it opens the course.")
        .arg(Arg::new("ascii").long("ascii").global(true).action(ArgAction::SetTrue).help("Use only ASCII characters"))
        .subcommands(COMMANDS.iter().map(|subcommand| (subcommand.describe)()))
        .after_help(examples(&["downhill", "downhill solve descent 'x^2 - 4x' --start 3 --rate 0.25 --steps 2"]))
}

/// The command with every kind filled in, and all its help spelt in `charset`.
fn command_in(charset: Charset) -> Command {
    fn spelt(mut command: Command, charset: Charset) -> Command {
        let spell = |text: Option<&StyledStr>| text.map(|text| charset.spell(&text.to_string()).into_owned());
        if let Some(about) = spell(command.get_about()) {
            command = command.about(about);
        }
        if let Some(ending) = spell(command.get_after_help()) {
            command = command.after_help(ending);
        }
        let command = command.mut_args(|arg| spell(arg.get_help()).into_iter().fold(arg, Arg::help));
        command.mut_subcommands(|subcommand| spelt(subcommand, charset))
    }
    let mut root = command();
    root.build();
    spelt(root, charset)
}

/// Found without clap, which stops reading at `--help`. JSON is for programs, so the terminal and locale leave it alone.
fn charset() -> Charset {
    let has = |flag: &str| std::env::args_os().take_while(|word| word != "--").any(|word| word == flag);
    match (has("--ascii"), has("--json")) {
        (true, _) => Charset::Ascii,
        (false, true) => Charset::Unicode,
        (false, false) => charset_of_environment(),
    }
}

pub fn main() -> ExitCode {
    let shell = Shell::new(charset());
    // Spelling all the help takes time, so it waits until some is wanted.
    let parsed = command().try_get_matches().or_else(|error| match shell.charset {
        Charset::Ascii => command_in(Charset::Ascii).try_get_matches(),
        Charset::Unicode => Err(error),
    });
    let arguments = match parsed {
        Ok(arguments) => arguments,
        Err(error) => return Failure::Usage(error).report(&shell),
    };
    let chosen = arguments.subcommand().and_then(|(name, arguments)| {
        Some((COMMANDS.iter().find(|subcommand| (subcommand.describe)().get_name() == name)?.run, arguments))
    });
    let outcome = chosen.map_or_else(|| home::show(Shell::course, &shell), |(run, arguments)| run(arguments, &shell));
    outcome.map_or_else(|failure| failure.report(&shell), |()| ExitCode::SUCCESS)
}

/// The end of a command's help.
fn examples(lines: &[impl AsRef<str>]) -> String {
    let heading = if lines.len() == 1 { "Example:" } else { "Examples:" };
    lines.iter().fold(heading.to_owned(), |text, line| text + "\n  " + line.as_ref())
}

fn json_flag() -> Arg {
    Arg::new("json").long("json").action(ArgAction::SetTrue).help("Print JSON")
}
