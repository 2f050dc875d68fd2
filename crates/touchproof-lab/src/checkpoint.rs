//! A world's state as text that the page keeps, so that a new connection goes on bit for bit.

use std::collections::HashSet;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};
use touchproof::{Vector, World};
use touchproof_io::{Error, Result};

#[derive(Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Checkpoint {
    /// Those that have not broken.
    joints: HashSet<usize>,
    snapshot: String,
}

impl Checkpoint {
    pub fn of<V: Vector>(world: &World<V>) -> Self {
        let bytes: Vec<u8> = world.snapshot().into_iter().flat_map(u64::to_le_bytes).collect();
        let joints = world.joints().map(|(id, _)| id.index()).collect();
        Self { joints, snapshot: BASE64_STANDARD.encode(bytes) }
    }

    /// The world that began as `start`, when the checkpoint was taken.
    pub fn restore<V: Vector>(&self, start: &World<V>) -> Result<World<V>> {
        let bytes = BASE64_STANDARD.decode(&self.snapshot).map_err(Error::new)?;
        let mut world = start.clone();
        for (broken, _) in start.joints().filter(|(id, _)| !self.joints.contains(&id.index())) {
            let _ = world.remove_joint(broken)?;
        }
        world.restore(&bytes.as_chunks().0.iter().copied().map(u64::from_le_bytes).collect::<Vec<_>>())?;
        Ok(world)
    }
}
