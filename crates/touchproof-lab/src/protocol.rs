//! Requests and replies. `page/protocol.js` describes every field of the replies.

use std::path::PathBuf;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Value, json};
use touchproof::{Aabb, Vector};
use touchproof_io::{Error, FileSet, Result};

use crate::check::Options;
use crate::checkpoint::Checkpoint;
use crate::clock::Run;
use crate::pair::Setup;
use crate::world::Selection;

/// The most that the page may send at once.
pub const MESSAGE_BYTES: usize = 64 << 20;

/// A message is this as JSON. If it lists files, a zero byte and their contents follow.
#[derive(Debug, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
pub enum Request {
    Hello,
    /// A frame of the pair, after taking a new set-up and running, if asked to.
    Pair {
        setup: Option<Setup>,
        checkpoint: Option<Checkpoint>,
        run: Option<Run>,
        tampered: bool,
    },
    /// Loads a shipped scene.
    Load {
        name: String,
    },
    /// Loads the scene from the command line, as its file is now.
    LoadGiven,
    /// Loads the first file as a scene, which may name the others.
    LoadFiles {
        files: Vec<Attachment>,
    },
    Checkpoint,
    Restore {
        checkpoint: Checkpoint,
    },
    /// A frame of the world.
    World {
        run: Option<Run>,
        selected: Option<Selection>,
    },
    /// The body near `from` in 2D, or the first on the way to `to` in 3D.
    Pick {
        from: Vec<f64>,
        to: Vec<f64>,
        radius: f64,
    },
    Save,
    /// Reads parts or a robot.
    Check {
        files: Vec<Attachment>,
        options: Options,
    },
    /// Goes on with the check for a frame's time. A robot takes this configuration.
    Findings {
        configuration: Vec<f64>,
    },
    /// What a pair of the latest findings shares.
    Region {
        pair: usize,
    },
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Attachment {
    pub name: PathBuf,
    size: usize,
}

/// Cuts what follows a request into its files.
pub fn attached(files: &[Attachment], mut bytes: &[u8]) -> Result<Arc<FileSet>> {
    let contents = files.iter().map(|Attachment { name, size }| {
        let contents = bytes.split_off(..*size).ok_or_else(|| Error::new("it is cut short").in_file(name.display()))?;
        Ok((name.clone(), contents.to_vec()))
    });
    Ok(Arc::new(FileSet(contents.collect::<Result<_>>()?)))
}

#[derive(Debug)]
pub struct Reply {
    pub value: Value,
    /// What there is too much of to print and parse 60 times a second.
    pub numbers: Vec<f64>,
}

impl From<Value> for Reply {
    fn from(value: Value) -> Self {
        Self { value, numbers: Vec::new() }
    }
}

impl Reply {
    /// The JSON's length, the JSON, and the numbers, all aligned so that the page can use the numbers in place.
    pub fn into_bytes(self) -> Vec<u8> {
        let mut text = self.value.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(size_of::<f64>()), b' ');
        let length = (text.len() as u64).to_le_bytes();
        length.into_iter().chain(text).chain(self.numbers.into_iter().flat_map(f64::to_le_bytes)).collect()
    }
}

pub fn point<V: Vector>(vector: V) -> Value {
    (0..V::DIM).map(|axis| vector[axis]).collect()
}

pub fn points<V: Vector>(vectors: impl IntoIterator<Item = V>) -> Value {
    vectors.into_iter().map(point).collect()
}

pub fn bounds<V: Vector>(bounds: Aabb<V>) -> Value {
    json!({"min": point(bounds.min), "max": point(bounds.max)})
}

/// The ledger as a scene file has it, and the number of collisions.
pub fn ledger<V: Vector>(world: &touchproof::World<V>) -> Value {
    let ledger = world.ledger();
    let mut fields = touchproof_io::ledger_json(&ledger);
    fields["collisions"] = ledger.collisions.into();
    fields
}
