//! The narrow phase: one pair of convex pieces, and its verdict, distance, depth, proof, manifold and rays.
//!
//! The algorithms work on the Minkowski difference `b - a` of the two cores, which holds the origin exactly where the
//! cores touch. [`dispatch`] chooses among them.

mod closed_form;
mod dispatch;
mod epa;
mod exact_pair;
mod filter;
mod gjk;
mod half_space;
mod hull_distance;
mod linear_cast;
mod manifold;
mod mpr;
mod pair;
mod point;
mod proof;
mod proof_check;
mod quadric;
mod ray;
mod sat;
mod separation;
#[cfg(test)]
mod tests;

#[cfg(any(test, feature = "unstable-stages"))]
pub(crate) use dispatch::within_by_stage;

pub(crate) use closed_form::{ball_separation, balls_within, point_within, project, separation_from_ball};
pub(crate) use dispatch::{
    WideOverlapTest, cast_pieces, clearance, core_distance, fast_path_within, filtered_within, inlined_separation,
    measure, proof, searched_separation, searched_within, separation, shared_fast_path, touches, touches_segment,
    whole_shapes_separation, whole_shapes_within, within,
};
pub(crate) use gjk::{GjkCache, Simplex, cached_verdict, intersect_from_cache, is_worth_caching};
pub(crate) use half_space::half_space_bounds;
pub(crate) use hull_distance::{common_point, compare_distance, shortest_offset};
pub(crate) use linear_cast::{AIMED_GAP, ARRIVED_GAP, LinearCast, SLOPE_ERROR};
pub use manifold::Patch;
pub(crate) use manifold::add_manifold;
pub(crate) use pair::{ConvexPair, TINY};
pub(crate) use point::{contains, direction_to};
pub use proof::{Proof, ProofStep};
pub(crate) use proof_check::{Extent, check_simplex, proof_point};
pub use ray::{Ray, RayHit};
pub(crate) use ray::{cast_at_ball, cast_at_half_space, cast_ray, meets_ray};
pub use sat::Axis;
pub(crate) use sat::axes;
pub use separation::Separation;
