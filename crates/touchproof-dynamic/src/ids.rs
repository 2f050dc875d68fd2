//! The library's handles as numbers that a foreign caller may hold, and may get wrong.

use std::collections::HashMap;
use std::hash::Hash;
use std::num::NonZeroU64;

use touchproof::{BodyId, JointId, ShapeId};

use crate::{Error, ErrorKind, Result};

/// Names a shape of a scene, or a body or joint of a world. Once that is removed, the id is refused.
///
/// The low 32 bits are an index, which is used again. The high ones count its uses in even numbers for a joint, and
/// otherwise in odd ones, so that a joint's id is never a body's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Id(NonZeroU64);

impl Id {
    /// Zero is no id.
    pub fn from_bits(bits: u64) -> Option<Self> {
        NonZeroU64::new(bits).map(Self)
    }

    /// Never zero.
    pub fn to_bits(self) -> u64 {
        self.0.get()
    }

    /// A small number, which nothing else of its kind has while it is there.
    pub fn index(self) -> usize {
        self.0.get() as u32 as usize
    }

    fn first<H: Handle>(index: usize) -> Self {
        Self(NonZeroU64::new(H::FIRST_COUNT << 32).expect("it is not zero") | index as u64)
    }

    fn next<H: Handle>(self) -> Self {
        self.0.checked_add(2 << 32).map_or(Self::first::<H>(self.index()), Self)
    }
}

pub trait Handle: Copy + Eq + Hash {
    const NAMES: &str;
    const FIRST_COUNT: u64;
    fn index(self) -> usize;
}

macro_rules! handles {
    ($($type:ident $names:literal $count:literal),+) => {$(
        impl Handle for $type {
            const NAMES: &str = $names;
            const FIRST_COUNT: u64 = $count;
            fn index(self) -> usize {
                self.index()
            }
        }
    )+};
}

handles!(ShapeId "shape" 1, BodyId "body" 1, JointId "joint" 2);

/// The library sees only handles that it gave out, and refuses those that it has since removed.
#[derive(Clone, Debug)]
pub struct Ids<H> {
    /// The latest of each index.
    latest: Vec<Option<(H, Id)>>,
    /// Those whose index is in use again, while an event may still name them.
    earlier: HashMap<H, Id>,
}

impl<H: Handle> Default for Ids<H> {
    fn default() -> Self {
        Self { latest: Vec::new(), earlier: HashMap::new() }
    }
}

impl<H: Handle> FromIterator<H> for Ids<H> {
    fn from_iter<I: IntoIterator<Item = H>>(handles: I) -> Self {
        let mut ids = Self::default();
        for handle in handles {
            ids.insert(handle);
        }
        ids
    }
}

impl<H: Handle> Ids<H> {
    pub fn insert(&mut self, handle: H) -> Id {
        let index = handle.index();
        self.latest.resize(self.latest.len().max(index + 1), None);
        let id = self.latest[index].map_or(Id::first::<H>(index), |(_, old)| old.next::<H>());
        self.earlier.extend(self.latest[index].replace((handle, id)));
        id
    }

    pub fn forget_earlier(&mut self) {
        self.earlier.clear();
    }

    #[inline]
    pub fn handle(&self, id: Id) -> Result<H> {
        match self.latest.get(id.index()) {
            Some(&Some((handle, latest))) if latest == id => Ok(handle),
            _ => Err(Error::new(ErrorKind::NotFound, format_args!("no {} here has this id", H::NAMES))),
        }
    }

    /// The handle must be one that was inserted.
    #[inline]
    pub fn id(&self, handle: H) -> Id {
        match self.latest[handle.index()] {
            Some((latest, id)) if latest == handle => id,
            _ => self.earlier[&handle],
        }
    }

    pub fn ids(&self, handles: impl IntoIterator<Item = H>) -> Vec<Id> {
        handles.into_iter().map(|handle| self.id(handle)).collect()
    }

    pub fn pair(&self, handles: [H; 2]) -> [Id; 2] {
        handles.map(|handle| self.id(handle))
    }

    pub fn at(&self, index: usize) -> Result<Id> {
        let missing = || Error::new(ErrorKind::NotFound, format_args!("no {} here has the index {index}", H::NAMES));
        self.latest.get(index).copied().flatten().map(|(_, id)| id).ok_or_else(missing)
    }
}
