//! What every query reads of a shape, kept small for the cache.

use std::hint::black_box;

use crate::math::{Pose, Vector};
use crate::shape::{Placed, Shape};

/// The shape comes last, so that it and the position lie at opposite ends.
#[derive(Clone, Debug)]
#[repr(C)]
pub(super) struct Slot<V: Vector> {
    pub pose: Pose<V>,
    pub shape: Option<Shape<V>>,
}

impl<V: Vector> Slot<V> {
    #[inline(always)]
    pub fn placed(&self) -> Placed<'_, V> {
        self.shape.as_ref().expect("the tree holds no vacant slot").at(self.pose)
    }

    /// Brings slots into the cache. In a loop this short the waits for memory overlap; amid the real work they do not.
    #[inline]
    pub fn fetch(slots: &[Self], wanted: &[u32]) {
        let both_ends = |slot: &Self| slot.pose.position[0].to_bits() ^ u64::from(slot.shape.is_some());
        black_box(wanted.iter().fold(0, |digest, &index| digest ^ both_ends(&slots[index as usize])));
    }
}
