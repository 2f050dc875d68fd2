//! Questions about a shape and a point, which is asked as a shape of its own.

use crate::convex::{Pair, Piece};
use crate::error::Error;
use crate::math::{Pose, Vector, VectorExt};
use crate::shape::{Convex, Geometry, Kind, Placed};

/// The point of a shape's surface that is nearest to a given point.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct NearestPoint<V> {
    /// The world point on the surface.
    pub point: V,
    /// How far outside the given point is, or minus how far inside. It is above zero exactly when it is outside.
    pub distance: f64,
    /// The unit direction out of the shape. The given point is `point + distance * normal`.
    pub normal: V,
}

impl<V: Vector> Piece<'_, V> {
    /// Asks about the pair that this piece makes with a world point.
    #[inline]
    pub(crate) fn with_point<T>(&self, point: V, ask: impl FnOnce(&Pair<'_, V>) -> T) -> T {
        ask(&Pair::new(*self, Piece::whole(&Convex::DOT, &Pose { position: point, ..Pose::IDENTITY })))
    }

    /// Whether a world point is in the piece or on its surface. Exact.
    pub(crate) fn contains(&self, point: V) -> bool {
        self.with_point(point, |pair| pair.touches_line())
    }
}

impl<V: Vector> Placed<'_, V> {
    /// Whether a world point is in the shape or on its surface. Exact, for curved solids too.
    ///
    /// No shape contains a point with a coordinate that is not finite or beyond the limit of magnitude.
    pub fn contains(&self, point: impl Into<V>) -> bool {
        Pose::from_position(point).is_ok_and(|pose| match &self.geometry.kind {
            Kind::Convex(convex) => Piece::whole(convex, &self.pose).contains(pose.position),
            _ => super::concave::contains(self, &Placed { geometry: &Geometry::new(Kind::Convex(Convex::DOT)), pose }),
        })
    }

    /// The point of the surface that is nearest to a world point, from outside or inside, as accurate as a
    /// [`separation`](Self::separation). Within a compound, or shells that overlap, it may be on a buried face.
    ///
    /// # Errors
    /// If a coordinate is not finite or beyond the limit of magnitude.
    pub fn nearest_point(&self, point: impl Into<V>) -> Result<NearestPoint<V>, Error> {
        let pose = Pose { position: point.into().checked("point")?, ..Pose::IDENTITY };
        let found = self.separation(&Placed { geometry: &Geometry::new(Kind::Convex(Convex::DOT)), pose });
        // A verdict may call a point touching that is outside a curve by round-off.
        let distance =
            if found.distance <= 0.0 && !self.contains(pose.position) { 0f64.next_up() } else { found.distance };
        Ok(NearestPoint { point: found.point_a, distance, normal: found.normal })
    }
}
