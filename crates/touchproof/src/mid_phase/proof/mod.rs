//! Proofs about concave shapes: a point of both, one axis where their hulls are apart, or else a tree of axes.

mod axis;
mod point;
mod tree;

use super::intersect::within;
use crate::math::Vector;
use crate::narrow_phase::Proof;
use crate::shape::Placed;
pub(crate) use point::holds_exactly;
pub(super) use point::part_holds;
pub(crate) use tree::check_tree;

pub(crate) fn proof<V: Vector>(a: &Placed<'_, V>, b: &Placed<'_, V>) -> Option<Proof> {
    if within(a, b, 0.0) { point::proof(a, b) } else { axis::proof(a, b).or_else(|| tree::proof(a, b)) }
}
