//! `touchproof completions`

use std::io::{self, Write};
use std::process::ExitCode;

use clap::CommandFactory;

/// Print a script that completes commands and options in a shell
#[derive(clap::Args)]
pub struct Arguments {
    /// The shell to write it for
    shell: clap_complete::Shell,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<ExitCode> {
    // The generator panics if a write fails, so it gets a buffer.
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut crate::Program::command(), "touchproof", &mut script);
    io::stdout().write_all(&script)?;
    Ok(ExitCode::SUCCESS)
}
