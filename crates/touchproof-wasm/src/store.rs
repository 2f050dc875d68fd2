//! What JavaScript holds by a handle.

use slab::Slab;
use touchproof_dynamic::{Error, Result, Scene, Shape, World};

pub struct Store {
    pub shapes: Handles<Shape>,
    pub scenes: Handles<Scene>,
    pub worlds: Handles<World>,
    #[cfg(feature = "lab")]
    pub lab: Option<touchproof_lab::Tab>,
}

impl Default for Store {
    fn default() -> Self {
        Self {
            shapes: Handles { items: Slab::new(), kind: "shape" },
            scenes: Handles { items: Slab::new(), kind: "scene" },
            worlds: Handles { items: Slab::new(), kind: "world" },
            #[cfg(feature = "lab")]
            lab: None,
        }
    }
}

/// An object that has been freed sends -1 for its handle, so a handle can be given out again.
pub struct Handles<T> {
    items: Slab<T>,
    kind: &'static str,
}

#[cold]
fn freed(kind: &str) -> Error {
    Error::argument(format_args!("the {kind} has been freed"))
}

impl<T> Handles<T> {
    pub fn insert(&mut self, item: T) -> usize {
        self.items.insert(item)
    }

    #[inline(always)]
    pub fn get(&self, handle: usize) -> Result<&T> {
        self.items.get(handle).ok_or_else(|| freed(self.kind))
    }

    pub fn get_mut(&mut self, handle: usize) -> Result<&mut T> {
        self.items.get_mut(handle).ok_or_else(|| freed(self.kind))
    }

    pub fn remove(&mut self, handle: usize) -> Result<()> {
        self.items.try_remove(handle).map(drop).ok_or_else(|| freed(self.kind))
    }
}
