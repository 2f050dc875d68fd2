//! The check view: what `touchproof check` finds in files from the page, for parts or for a robot.

mod model;
mod parts;
mod robot;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, ensure};
use serde::Deserialize;
use touchproof::{MAX_MAGNITUDE, Vec2, Vec3};
use touchproof_check::Inputs;
use touchproof_io::{Dimension, FileOptions, FileSet, Unit};

use crate::clock::Now;
use crate::protocol::Reply;

/// The flags of `check` that the page has.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Options {
    /// The URDF to use. Without one, the files are parts.
    robot: Option<PathBuf>,
    mate: bool,
    tolerance: Option<f64>,
    clearance: Option<f64>,
    shells: bool,
    unit: Option<String>,
    hulls: bool,
}

/// A check of parts in either dimension, or of a robot.
pub trait Inspector {
    /// The findings and each part's pose, or else how far the check has come.
    fn findings(&mut self, configuration: &[f64], now: Now) -> Result<Reply>;
    /// The corners of the triangles, or in 2D the segments, around what a pair of the latest findings shares.
    fn region(&self, pair: usize) -> Result<Vec<f64>>;
}

/// The check, and the model that the page draws.
pub fn read(memory: &Arc<FileSet>, options: &Options) -> Result<(Box<dyn Inspector>, Reply)> {
    for (name, length) in [("tolerance", options.tolerance), ("clearance", options.clearance)] {
        ensure!((0.0..=MAX_MAGNITUDE).contains(&length.unwrap_or(0.0)), "the {name} must be from 0 to 1e30");
    }
    if let Some(urdf) = &options.robot {
        return robot::read(urdf, memory, options);
    }
    let paths = memory.0.keys().filter(|path| holds_parts(path)).cloned().collect();
    let inputs = inputs(paths, memory, options.shells, options.unit.as_deref().map(str::parse).transpose()?)?;
    match inputs.dimension {
        Dimension::Two => parts::read::<Vec2>(&inputs, options),
        Dimension::Three => parts::read::<Vec3>(&inputs, options),
    }
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|known| own.eq_ignore_ascii_case(known)))
}

fn is_scene(path: &Path) -> bool {
    has_extension(path, &["json", "jsonc", "json5"])
}

/// Any other file is read, so that one of an unknown kind is refused and not passed over.
fn holds_parts(path: &Path) -> bool {
    !has_extension(path, &["bin", "mtl", "srdf", "urdf"])
}

/// A file that a scene names is there for the scene, and is no part besides.
fn inputs(mut paths: Vec<PathBuf>, memory: &Arc<FileSet>, shells: bool, unit: Option<Unit>) -> Result<Inputs> {
    ensure!(!paths.is_empty(), "none of these files holds a part");
    let mut options = FileOptions::default();
    (options.shells, options.unit) = (shells, unit);
    let scenes: Vec<_> = paths.iter().filter(|path| is_scene(path)).cloned().collect();
    if !scenes.is_empty() && scenes.len() < paths.len() {
        let named = Inputs::read(&scenes, &options, Some(memory))?.files;
        paths.retain(|path| is_scene(path) || !named.contains(path));
    }
    Inputs::read(&paths, &options, Some(memory))
}
