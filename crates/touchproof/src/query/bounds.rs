//! Bounding boxes and spheres.

use crate::convex::{Pair, Piece};
use crate::error::{Error, check_size};
use crate::exact::PAIR_ERROR;
use crate::math::{Aabb, Matrix, Pose, Vector, VectorExt};
use crate::shape::{Convex, Core, Kind, Placed};

/// A closed disc or ball in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sphere<V> {
    center: V,
    radius: f64,
}

impl<V: Vector> Sphere<V> {
    /// The sphere with this centre and radius.
    ///
    /// # Errors
    /// If the radius is negative, or a number is not finite or beyond the limit of magnitude.
    pub fn new(center: impl Into<V>, radius: f64) -> Result<Self, Error> {
        Ok(Self { center: center.into().checked("center")?, radius: check_size("radius", radius)? })
    }

    /// Where its middle is.
    pub fn center(&self) -> V {
        self.center
    }

    /// How far it reaches from its middle.
    pub fn radius(&self) -> f64 {
        self.radius
    }

    /// Whether the two spheres share a point. Exact.
    pub fn touches(&self, other: &Self) -> bool {
        let [(a, a_pose), (b, b_pose)] = [self, other].map(|sphere| {
            (Convex::new(Core::Point(V::ZERO), sphere.radius), Pose { position: sphere.center, ..Pose::IDENTITY })
        });
        Pair::new(Piece::whole(&a, &a_pose), Piece::whole(&b, &b_pose)).touches()
    }
}

impl<V: Vector> Placed<'_, V> {
    /// A box along the world's axes that holds the shape for certain, and is larger only by round-off.
    ///
    /// It is a filter, never a verdict: shapes whose boxes overlap may still be apart.
    pub fn bounding_box(&self) -> Aabb<V> {
        let Kind::Convex(convex) = &self.geometry.kind else { return super::concave::bounding_box(self) };
        let rows = Matrix::<V>::of(&self.pose.rotation).transposed();
        let margin = convex.radius + PAIR_ERROR * convex.reach + f64::MIN_POSITIVE;
        let extent = |row: V| convex.core.support(row).dot(row) + margin;
        Aabb {
            min: V::from_fn(|i| (self.pose.position[i] - extent(-rows.columns[i])).next_down()),
            max: V::from_fn(|i| (self.pose.position[i] + extent(rows.columns[i])).next_up()),
        }
    }

    /// A sphere about the shape's origin that holds it for certain. Like the box, it is only a filter.
    pub fn bounding_sphere(&self) -> Sphere<V> {
        Sphere { center: self.pose.position, radius: self.geometry.reach() }
    }
}
