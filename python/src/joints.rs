//! A world's joints under Python's keys. They come and go as the JSON of a scene file, so one reader checks both.

use std::collections::HashMap;

use pyo3::prelude::*;
use touchproof_dynamic::{Id, World};

use crate::numbers::refused;
use crate::world::Key;

/// A joint that breaks or loses a body leaves the world by itself. Its entry stays until its index is used again, so
/// whatever is looked up here is then asked of the world.
#[derive(Default)]
pub struct JointKeys {
    ids: HashMap<Key, Id>,
    by_index: HashMap<usize, Entry>,
}

pub struct Entry {
    pub id: Id,
    pub key: Key,
    pub a: Id,
    pub b: Option<Id>,
}

impl JointKeys {
    pub fn entry(&self, id: Id) -> Option<&Entry> {
        self.by_index.get(&id.index()).filter(|entry| entry.id == id)
    }

    pub fn find(&self, world: &World, key: &Key) -> Option<&Entry> {
        self.entry(*self.ids.get(key)?).filter(|entry| world.joint(entry.id).is_ok())
    }

    pub fn insert(&mut self, entry: Entry) {
        let (key, id) = (entry.key.clone(), entry.id);
        if let Some(old) = self.by_index.insert(id.index(), entry)
            && self.ids.get(&old.key) == Some(&old.id)
        {
            self.ids.remove(&old.key);
        }
        self.ids.insert(key, id);
    }

    /// Adds a joint, or puts it in the place of the one that has this key.
    pub fn set(&mut self, world: &mut World, key: Key, a: Id, b: Option<Id>, text: &str) -> PyResult<()> {
        let (old, fields) = (self.find(world, &key).map(|old| old.id), serde_json::from_str(text).map_err(refused)?);
        let id = world.set_joint_json(old, a, b, &fields).map_err(refused)?;
        self.insert(Entry { id, key, a, b });
        Ok(())
    }
}
