//! The `touchproof` program.

mod commands;
mod input;
mod output;
mod report;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::Parser;

/// The exit status after bad input, or output that could not be written.
const BAD_INPUT: u8 = 2;
/// What a shell reports for any program whose reader has gone away.
const CLOSED_PIPE: u8 = 141;

/// Do these shapes touch, and what happens when they do?
#[derive(Parser)]
#[command(name = "touchproof", version)]
struct Program {
    #[command(subcommand)]
    command: commands::Command,
}

fn main() -> ExitCode {
    Program::parse().command.run().unwrap_or_else(|error| {
        let mut causes = error.chain().filter_map(|cause| cause.downcast_ref::<io::Error>());
        if causes.any(|cause| cause.kind() == io::ErrorKind::BrokenPipe) {
            return ExitCode::from(CLOSED_PIPE);
        }
        // If standard error is closed too, the exit status is all that is left to say it.
        let _ = writeln!(io::stderr(), "error: {error:#}");
        ExitCode::from(BAD_INPUT)
    })
}
