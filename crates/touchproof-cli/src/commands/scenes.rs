//! `touchproof scenes`

use std::io::Write;
use std::process::ExitCode;

use clap::builder::PossibleValuesParser;
use touchproof_io::{scenes, write_scene};

use crate::output::Output;
use crate::report::{self, row};

/// List the scenes that come with the program, or print one as a file to start from
#[derive(clap::Args)]
pub struct Arguments {
    /// The scene to print
    #[arg(value_parser = PossibleValuesParser::new(scenes::names()))]
    name: Option<String>,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<ExitCode> {
    let mut out = Output::standard();
    if let Some(scene) = arguments.name.as_deref().and_then(scenes::named) {
        write_scene(&mut out, &scene)?;
    } else {
        let described = |name: &str| Some(row![name, scenes::named(name)?["description"].as_str()?]);
        report::table(&mut out, &scenes::names().filter_map(described).collect::<Vec<_>>())?;
    }
    out.flush()?;
    Ok(ExitCode::SUCCESS)
}
