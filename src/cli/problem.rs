//! A problem on the command line. Each kind's table of fields becomes its flags.

use std::ffi::OsStr;
use std::sync::Arc;

use clap::builder::{PossibleValue, StringValueParser, TypedValueParser};
use clap::{Arg, ArgAction, ArgMatches, Command};

use super::progress_bar::Bar;
use super::{Failure, Shell, examples};
use crate::engine::field::{F, Field, Need, Shape};
use crate::engine::{Fields, KINDS, Kind, Problem, ProblemError};
use crate::view::problem_error;

/// `f` is given bare, and every other field as a flag. A value may begin with a minus.
pub(super) fn argument(field: &Field) -> Arg {
    let choices = if let Shape::Word(words) = field.shape { format!(": {}", words.join(", ")) } else { String::new() };
    let ending = match field.need {
        Need::Required => " (required)".into(),
        Need::Unless(other) => format!(" (required without {other})"),
        Need::Optional => String::new(),
        Need::Default(text) => format!(" [default: {text}]"),
    };
    let (first, rest) = field.about.split_at(1);
    let argument = Arg::new(field.name).help(format!("{}{rest}{choices}{ending}", first.to_uppercase()));
    let argument = match field.shape {
        Shape::Word(words) => argument.value_parser(Offered(words)).hide_possible_values(true),
        _ => argument,
    };
    let argument = if field.alias.is_empty() { argument } else { argument.visible_alias(field.alias) };
    match field.shape {
        _ if field.name == F.name => argument.value_name("F").allow_hyphen_values(true),
        Shape::Switch => argument.long(field.name).action(ArgAction::Set).num_args(0).default_missing_value("true"),
        _ => argument.long(field.name).value_name(field.name.to_uppercase()).allow_hyphen_values(true),
    }
}

/// Words for completion to offer. Any text passes, since the engine takes other spellings and explains its refusals.
#[derive(Clone)]
struct Offered(&'static [&'static str]);

impl TypedValueParser for Offered {
    type Value = String;

    fn parse_ref(&self, command: &Command, arg: Option<&Arg>, value: &OsStr) -> Result<String, clap::Error> {
        StringValueParser::new().parse_ref(command, arg, value)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(self.0.iter().map(PossibleValue::new)))
    }
}

/// The text of each of these fields that was given.
pub(super) fn fields<'a>(table: impl IntoIterator<Item = &'a Field>, arguments: &ArgMatches) -> Fields {
    table.into_iter().filter_map(|field| Some((field.name, arguments.get_one::<String>(field.name)?))).collect()
}

/// A subcommand for each kind, under `downhill verb`. Its example ends with `ending`.
pub(super) fn kind_commands(verb: &str, ending: impl Fn(&Kind) -> String) -> impl Iterator<Item = Command> {
    KINDS.iter().map(move |kind| {
        let words = kind.example.iter().map(|(name, text)| match kind.field(name).map(|field| field.shape) {
            _ if *name == F.name => format!(" {}", quoted(text)),
            Some(Shape::Switch) => format!(" --{name}"),
            _ => format!(" --{name} {}", quoted(text)),
        });
        let example = format!("downhill {verb} {}{}{}", kind.name, words.collect::<String>(), ending(kind));
        // Only the kind that is chosen needs its flags.
        let flags = |command: Command| {
            let fields = Kind::named(command.get_name()).into_iter().flat_map(Kind::fields);
            command.args(fields.map(argument))
        };
        Command::new(kind.name).about(kind.about).defer(flags).after_help(examples(&[example]))
    })
}

pub(super) fn quoted(text: &str) -> String {
    if text.chars().all(|c| c.is_ascii_alphanumeric() || "./-".contains(c)) {
        text.into()
    } else {
        format!("\"{text}\"")
    }
}

/// A kind and its fields, as given.
pub(super) struct Given<'a> {
    pub kind: &'static Kind,
    pub fields: Fields,
    pub arguments: &'a ArgMatches,
}

impl<'a> Given<'a> {
    pub fn from(arguments: &'a ArgMatches) -> Result<Self, Failure> {
        let chosen = arguments.subcommand().and_then(|(name, arguments)| Some((Kind::named(name)?, arguments)));
        let (kind, arguments) = chosen.ok_or_else(|| Failure::new("the kind of problem is missing"))?;
        Ok(Self { kind, fields: fields(kind.fields(), arguments), arguments })
    }

    /// Poses the problem and does `work` on it. A refusal points at its field.
    pub fn pose<T>(&self, shell: &Shell, work: impl FnOnce(Problem) -> Result<T, ProblemError>) -> Result<T, Failure> {
        let bar = Arc::new(Bar::new(shell.charset));
        let result = self.kind.pose(&self.fields).and_then(|problem| work(problem.watched(bar.clone())));
        bar.clear();
        result.map_err(|error| Failure::Refused(problem_error(&error, &self.fields, shell.charset)))
    }
}
