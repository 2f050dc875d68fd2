//! Starts the lab, and opens it in a browser.

use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;
use std::thread;

use anyhow::{Result, bail};
use touchproof_lab::{Error, Lab, Scene};

use super::Arguments;
use crate::input;

fn scene(path: &Path) -> touchproof_io::Result<Scene> {
    let name = path
        .file_name()
        .filter(|_| !input::is_standard(path))
        .map_or("piped scene".into(), |name| name.to_string_lossy());
    let scene = Scene::read(&name, &input::scene(path)?, &mut input::loader(path))?;
    Ok(if path.is_file() && !input::is_standard(path) { scene.following(path) } else { scene })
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
