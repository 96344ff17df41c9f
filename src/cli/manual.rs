//! `downhill completions` and `downhill man`: the binary describes itself.

use std::io::{self, Write};

use clap::{Arg, ArgMatches, Command, value_parser};
use clap_complete::Shell as Dialect;
use clap_mangen::Man;

use super::{Failure, Shell, Subcommand, command, examples};

pub(super) const COMPLETIONS: Subcommand = Subcommand {
    describe: || {
        Command::new("completions")
            .about("Print tab completions for a shell")
            .arg(
                Arg::new("shell")
                    .value_name("SHELL")
                    .required(true)
                    .value_parser(value_parser!(Dialect))
                    .help("Your shell"),
            )
            .after_help(examples(&["downhill completions bash > ~/.local/share/bash-completion/completions/downhill"]))
    },
    run: completions,
};

pub(super) const MAN: Subcommand = Subcommand {
    describe: || Command::new("man").about("Print the man page").after_help(examples(&["downhill man | man -l -"])),
    run: man,
};

fn completions(arguments: &ArgMatches, _: &Shell) -> Result<(), Failure> {
    // The generator panics if it cannot write, so it writes to memory.
    let mut script = Vec::new();
    if let Some(dialect) = arguments.get_one::<Dialect>("shell") {
        clap_complete::generate(*dialect, &mut command(), "downhill", &mut script);
    }
    Ok(io::stdout().write_all(&script)?)
}

/// One page for everything: each command's own help follows the list of commands.
fn man(_: &ArgMatches, _: &Shell) -> Result<(), Failure> {
    let (mut out, mut root) = (io::stdout().lock(), command().disable_help_subcommand(true));
    root.build();
    Man::new(root.clone().mut_subcommands(|subcommand| subcommand.hide(true))).render(&mut out)?;
    for subcommand in root.get_subcommands_mut() {
        let help = subcommand.render_long_help().to_string().replace('\\', "\\e").replace('\n', "\n\\&");
        writeln!(out, ".SH \"DOWNHILL {}\"\n.nf\n{help}\n.fi", subcommand.get_name().to_uppercase())?;
    }
    Ok(())
}
