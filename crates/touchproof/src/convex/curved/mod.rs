//! Pairs with a curved solid or a half-space.
//!
//! GJK and the expanding polytope only creep up on a curve, so they merely find the right neighbourhood, and a climb
//! over directions finishes. Shadows are compared exactly, square roots and all.

mod climb;
mod feature;
mod gap;
mod half_space;
mod shadow;
mod solid;
mod verdict;

use super::{Pair, Proof, Separation};
use crate::math::Vector;

impl<V: Vector> Pair<'_, V> {
    /// Whether both cores are hulls of their vertices, so that nothing in this module applies.
    #[inline(always)]
    pub fn is_of_polytopes(&self) -> bool {
        self.a.convex.is_polytope() & self.b.convex.is_polytope()
    }

    #[inline(never)]
    pub(super) fn curved_within(&self, distance: f64) -> bool {
        self.floor().map_or_else(|| self.parting_axis(distance).is_none(), |floor| floor.within(distance))
    }

    #[inline(never)]
    pub(super) fn curved_proof(&self) -> Option<Proof> {
        self.floor().map_or_else(|| self.proof_of_curves(), |floor| floor.proof())
    }

    /// Only a gap is proved by its normal, so an overlap takes its sign from the verdict too.
    #[inline(never)]
    pub(super) fn with_sign_of_verdict(&self, rough: Separation<V>) -> Separation<V> {
        let distance = if self.touches() { rough.distance.min(0.0) } else { rough.distance.max(0f64.next_up()) };
        Separation { distance, ..rough }
    }
}
