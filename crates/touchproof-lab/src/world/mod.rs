//! The world view: scenes in either dimension.

mod description;
mod embedding;
mod inspection;
mod picking;
mod running;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::Value;
use touchproof_io::{AnySimulation, Document, Error, Loader, Result};

use embedding::FileShapes;
pub use inspection::Selection;
use running::Running;
pub use running::RunningScene;

/// More than a page can draw at a useful rate.
const MOST_BODIES: usize = 20_000;

/// A scene for the lab to show. Each tab runs its own copy.
#[derive(Debug)]
pub struct Scene {
    name: String,
    start: AnySimulation,
    description: Value,
    file_shapes: Arc<FileShapes>,
    path: Option<PathBuf>,
}

impl Scene {
    /// Builds a document's world, and loads the files that it names now.
    /// `name` is what the page calls it.
    ///
    /// # Errors
    /// If it is not a valid scene, or has more than 20,000 bodies or joints, or 500,000 vertices to draw.
    pub fn read(name: &str, document: &Document, loader: &mut Loader) -> Result<Self> {
        document.read(|scene| {
            for list in ["bodies", "joints"] {
                if scene[list].as_array().is_some_and(|items| items.len() > MOST_BODIES) {
                    let cause = format_args!("the lab shows at most {MOST_BODIES} {list}; `simulate` runs more");
                    return Err(Error::new(cause).in_field(list));
                }
            }
            let start = AnySimulation::from_json(scene, loader)?;
            let description = match &start {
                AnySimulation::Two(run) => description::of(name, scene, run),
                AnySimulation::Three(run) => description::of(name, scene, run),
            }?;
            let file_shapes = Arc::new(FileShapes::of(scene, loader));
            Ok(Self { name: name.to_owned(), start, description, file_shapes, path: None })
        })
    }

    /// Has the lab read this file again whenever the page loads the scene, so that edits show.
    #[doc(hidden)]
    #[must_use]
    pub fn following(self, path: &Path) -> Self {
        Self { path: Some(path.to_owned()), ..self }
    }

    /// `None` if it follows no file.
    pub(crate) fn read_again(&self) -> Result<Option<Self>> {
        let read = |path: &PathBuf| Self::read(&self.name, &Document::open(path)?, &mut Loader::beside(path));
        self.path.as_ref().map(read).transpose()
    }

    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn description(&self) -> &Value {
        &self.description
    }

    pub(crate) fn show(&self) -> Box<dyn RunningScene> {
        match &self.start {
            AnySimulation::Two(start) => Box::new(Running::new(start, &self.file_shapes)),
            AnySimulation::Three(start) => Box::new(Running::new(start, &self.file_shapes)),
        }
    }
}
