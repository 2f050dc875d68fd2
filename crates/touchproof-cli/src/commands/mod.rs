//! One module for each command. They write with `writeln!`, since `println!` panics on a closed pipe.

mod completions;

use std::process::ExitCode;

#[derive(clap::Subcommand)]
pub enum Command {
    Completions(completions::Arguments),
}

impl Command {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        match self {
            Self::Completions(arguments) => completions::run(&arguments),
        }
    }
}
