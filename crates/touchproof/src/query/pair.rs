//! Questions about two placed shapes.

use super::near_pieces;
use crate::convex::{Axis, Pair, Patch, Piece, Proof, Separation};
use crate::math::Vector;
use crate::shape::{Kind, Placed};

impl<V: Vector> Placed<'_, V> {
    /// The two shapes as one convex pair.
    #[inline(always)]
    fn convex_pair<'p>(&'p self, other: &'p Placed<'_, V>) -> Pair<'p, V> {
        let (Kind::Convex(a), Kind::Convex(b)) = (&self.geometry.kind, &other.geometry.kind);
        Pair::new(Piece::whole(a, &self.pose), Piece::whole(b, &other.pose))
    }

    /// Whether the two shapes share at least one point. A shared corner counts, and so does lying wholly inside.
    ///
    /// The verdict is exact, except that a curved solid within 1e-9 of size of tangency may be said to touch.
    pub fn touches(&self, other: &Placed<'_, V>) -> bool {
        self.convex_pair(other).touches()
    }

    /// Whether the shapes touch or have a gap of at most `distance`, as exactly as [`touches`](Self::touches).
    ///
    /// No shapes are within a distance that is negative or NaN.
    pub fn within(&self, other: &Placed<'_, V>, distance: f64) -> bool {
        if !(0.0..f64::INFINITY).contains(&distance) {
            return distance > 0.0;
        }
        self.convex_pair(other).within(distance)
    }

    /// The signed distance to the other shape, with the normal and a point on each.
    pub fn separation(&self, other: &Placed<'_, V>) -> Separation<V> {
        self.convex_pair(other).separation()
    }

    /// A proof of the verdict. Balls, capsules, boxes and hulls always have one.
    pub fn proof(&self, other: &Placed<'_, V>) -> Option<Proof> {
        Some(self.convex_pair(other).proof())
    }

    /// The corners of the region where the shapes meet, or come within `margin` of each other.
    ///
    /// With a margin of zero it is empty exactly when they do not touch.
    pub fn patch(&self, other: &Placed<'_, V>, margin: f64) -> Patch<V> {
        let (mut patch, margin) = (Patch::default(), margin.max(0.0));
        near_pieces(self, other, margin, &mut |[a, b], _| {
            let pair = Pair::new(a, b);
            pair.add_patch(&pair.separation(), margin, &mut patch);
        });
        patch
    }

    /// The separating axis test: every axis that could part the shapes, with both shadows. The shapes touch exactly
    /// when none [`separates`](Axis::separates).
    ///
    /// It covers points, segments, boxes and convex polygons without a radius, and gives `None` for anything else.
    pub fn axes(&self, other: &Placed<'_, V>) -> Option<Vec<Axis<V>>> {
        self.convex_pair(other).axes()
    }
}
