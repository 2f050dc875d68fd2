//! A convex piece and a point, which is asked about as a shape of its own.

use super::dispatch::touches_segment;
use super::gjk::{self, DistanceResult, Simplex};
use super::pair::ConvexPair;
use crate::math::{Pose, Vector, VectorExt};
use crate::shape::{Convex, Piece};

/// Asks about the pair that this piece makes with a world point.
#[inline]
pub(crate) fn with_point<V: Vector, T>(piece: &Piece<'_, V>, point: V, ask: impl FnOnce(&ConvexPair<'_, V>) -> T) -> T {
    ask(&ConvexPair::new(*piece, Piece::whole(&Convex::ORIGIN, &Pose { position: point, ..Pose::IDENTITY })))
}

/// Whether a world point is in the piece or on its surface. Exact.
pub(crate) fn contains<V: Vector>(piece: &Piece<'_, V>, point: V) -> bool {
    with_point(piece, point, |pair| touches_segment(pair))
}

/// About the unit direction from the nearest point of a bounded core to a local point. `None` if that is inside, or too near
/// to tell.
pub(crate) fn direction_to<V: Vector>(convex: &Convex<V>, point: V) -> Option<V> {
    // An ellipsoid's nearest point takes many iterations.
    if let Some(gradient) = convex.core.as_quadric().and_then(|quadric| quadric.gradient(point)) {
        return gradient.unit().filter(|_| convex.core.excess(point, 0.0) > 0.0);
    }
    let searched = |pair: &ConvexPair<'_, V>| match gjk::distance(pair, pair.first_direction(), &mut Simplex::default())
    {
        DistanceResult::Found(found) => Some(found.normal),
        DistanceResult::Overlap(_) | DistanceResult::Unsure => None,
    };
    let normal = match convex.core.project(point) {
        Some(found) => (found.distance > 0.0).then_some(found.normal),
        None => with_point(&Piece::whole(convex, &Pose::IDENTITY), point, searched),
    };
    normal?.unit()
}
