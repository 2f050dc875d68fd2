//! The mid phase: queries where a shape is a polygon, a mesh or a compound, as pairs of convex pieces.
//!
//! A compound comes down to its parts, and a polygon or mesh to the facets of its boundary, which trees pair up for the
//! narrow phase. Two solids touch where such pieces do, or where one contains a whole shell of the other.

mod ball;
mod bounding_plane;
mod cloud;
mod depth;
mod distance;
mod extent;
mod facet_cache;
mod facet_filter;
mod inner_ball;
mod intersect;
mod manifold;
mod pair;
mod pieces;
mod point;
mod proof;
mod ray;
mod relation;
mod sweep;
mod traverse;

use crate::math::Vector;
use crate::narrow_phase::Separation;
use crate::shape::Placed;
pub(crate) use ball::{ball_within, separation_to_ball};
pub(crate) use distance::distance;
pub(crate) use extent::{bounding_box, extent, extent_error, foremost_parts};
pub(crate) use facet_cache::{CachedPair, FacetCache, is_mesh};
pub(crate) use intersect::within;
pub(crate) use manifold::manifold;
pub(crate) use pieces::{PiecePair, near_pieces, piece_count};
pub(crate) use point::part_containing;
pub(crate) use proof::{check_tree, holds_exactly, proof};
pub(crate) use ray::{cast_ray, cast_rays};
pub(crate) use relation::{covers, intersection, overlaps};
pub(crate) use sweep::swept_pieces;

pub(crate) fn separation<V: Vector>(a: &Placed<'_, V>, b: &Placed<'_, V>) -> Separation<V> {
    if intersect::within(a, b, 0.0) { depth::overlap(a, b) } else { distance::distance(a, b) }
}
