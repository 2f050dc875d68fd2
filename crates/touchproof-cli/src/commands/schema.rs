//! `touchproof schema`

use std::io::Write;
use std::process::ExitCode;

use crate::output::Output;

/// Print the JSON Schema of scene files, with which an editor completes and checks them
#[derive(clap::Args)]
pub struct Arguments {}

pub fn run(_: &Arguments) -> anyhow::Result<ExitCode> {
    let mut out = Output::standard();
    writeln!(out, "{:#}", touchproof_io::scene_schema())?;
    out.flush()?;
    Ok(ExitCode::SUCCESS)
}
