//! STEP, which takes a CAD kernel to read. The Python package lends its own.

use std::path::Path;
use std::sync::OnceLock;

use super::{Facts, Input, Mesh, Meshes, Object, Unit};
use crate::error::refuse;
use crate::{Result, limits};

/// From a path and the faceting error that is asked for: each solid's name, mesh and faceting error, in millimetres.
/// After them comes the kind of each thing that was skipped.
type StepReader = fn(&Path, Option<f64>) -> Result<(Vec<(String, Mesh, f64)>, Vec<String>)>;

static READER: OnceLock<StepReader> = OnceLock::new();

/// Lets every loader of this process read STEP.
pub fn read_step_with(reader: StepReader) {
    READER.get_or_init(|| reader);
}

pub(super) fn read(input: Input) -> Result<Meshes> {
    if input.memory.is_some() {
        refuse!("STEP is read only from the disk, by the Python package; export a mesh, such as 3MF");
    }
    let Some(reader) = READER.get() else {
        refuse!(
            "STEP is read by the Python package and its `touchproof` command, after `pip install \"touchproof[step]\"`; \
             or export a mesh, such as 3MF"
        );
    };
    let (solids, skipped) = reader(input.path, input.options.faceting)?;
    limits::check_mesh(0, solids.iter().map(|solid| solid.1.triangles.len()).sum())?;
    let mut facts = Facts::in_unit(Unit::of_millimetres(1.0));
    skipped.iter().for_each(|kind| facts.skip(kind));
    let object = |(name, mesh, faceting): (String, _, _)| Object { faceting, ..Object::new(&name, mesh) };
    Ok(Meshes { objects: solids.into_iter().map(object).collect(), facts })
}
