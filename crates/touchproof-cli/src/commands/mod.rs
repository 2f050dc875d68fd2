//! One module for each command. They write with `writeln!`, since `println!` panics on a closed pipe.

mod completions;
mod verify;

use std::process::ExitCode;

#[derive(clap::Subcommand)]
pub enum Command {
    Verify(verify::Arguments),
    Completions(completions::Arguments),
}

impl Command {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        match self {
            Self::Verify(arguments) => verify::run(&arguments),
            Self::Completions(arguments) => completions::run(&arguments),
        }
    }
}
