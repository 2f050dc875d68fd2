//! Queries where a shape is a polygon, a mesh or a compound.
//!
//! A compound comes down to its parts, and a polygon or mesh to the facets of its boundary, which are convex pieces
//! like any other. Two solids touch where such pieces do, or where one swallows a whole shell of the other.

mod depth;
mod extent;
mod facets;
mod floor;
mod gap;
mod inner_ball;
mod meeting;
mod parts;
mod patch;
mod pieces;
mod proof;
mod ray;
mod verdict;

pub(super) use extent::bounding_box;
pub(super) use gap::gap;
pub(super) use patch::patch;
pub(super) use pieces::near_pieces;
pub(super) use proof::proof;
pub(super) use ray::cast_ray;
pub(super) use verdict::{contains, within};

use crate::convex::Separation;
use crate::math::Vector;
use crate::shape::Placed;

pub(super) fn separation<V: Vector>(a: &Placed<'_, V>, b: &Placed<'_, V>) -> Separation<V> {
    if within(a, b, 0.0) { depth::overlap(a, b) } else { gap(a, b) }
}
