//! `touchproof lab`

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::thread;

use anyhow::{Result, bail};
use touchproof_lab::{Error, Lab, Scene};

use crate::input;

/// Open a live page that shows why shapes touch, and runs scenes
///
/// The page is served to this computer only, until Ctrl-C. A self-check runs first; if it fails, the exit status is 1.
#[derive(clap::Args)]
pub struct Arguments {
    /// A scene to show: a file, the name of a shipped scene, or - for standard input
    scene: Option<PathBuf>,
    /// The port to listen on; 0 picks a free one
    #[arg(long, default_value_t = 7357)]
    port: u16,
    /// Only print the address, and open no browser
    #[arg(long)]
    no_open: bool,
}

fn scene(path: &Path) -> touchproof_io::Result<Scene> {
    let name = path
        .file_name()
        .filter(|_| !input::is_standard(path))
        .map_or("piped scene".into(), |name| name.to_string_lossy());
    Scene::read(&name, &input::scene(path)?, &mut input::loader(path))
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let lab = match Lab::open(arguments.port, arguments.scene.as_deref().map(scene).transpose()?) {
        Ok(lab) => lab,
        Err(error @ Error::Listen { .. }) => bail!("{error}; `--port 0` picks a free one"),
        Err(error) => {
            writeln!(io::stderr(), "error: {error}")?;
            return Ok(ExitCode::FAILURE);
        }
    };
    let address = format!("http://{}/", lab.address());
    writeln!(io::stdout(), "{address}")?;
    writeln!(io::stderr(), "The self-check passed, and the lab is at that address. Ctrl-C stops it.")?;
    if !arguments.no_open {
        // Some launchers return only when the browser is closed.
        thread::spawn(move || {
            open::that(&address)
                .or_else(|error| writeln!(io::stderr(), "No browser opened ({error}); go there yourself."))
        });
    }
    lab.serve()?;
    Ok(ExitCode::SUCCESS)
}
