//! Questions about two placed shapes.

use super::{concave, quick};
use crate::convex::filter::{ball_separation, balls_within};
use crate::convex::{Axis, Pair, Patch, Piece, Proof, Separation};
use crate::math::{Vector, with_simd};
use crate::shape::{Kind, Placed};

impl<V: Vector> Placed<'_, V> {
    /// The two shapes as one convex pair, if both are convex.
    #[inline(always)]
    pub(crate) fn convex_pair<'p>(&'p self, other: &'p Placed<'_, V>) -> Option<Pair<'p, V>> {
        let (Kind::Convex(a), Kind::Convex(b)) = (&self.geometry.kind, &other.geometry.kind) else { return None };
        Some(Pair::new(Piece::whole(a, &self.pose), Piece::whole(b, &other.pose)))
    }

    /// Whether the two shapes share at least one point. A shared corner counts, and so does lying wholly inside.
    ///
    /// The verdict is exact, except that a curved solid within 1e-9 of size of tangency may be said to touch.
    #[inline]
    pub fn touches(&self, other: &Placed<'_, V>) -> bool {
        self.within(other, 0.0)
    }

    /// Whether the shapes touch or have a gap of at most `distance`, as exactly as [`touches`](Self::touches).
    ///
    /// No shapes are within a distance that is negative or NaN.
    #[inline]
    pub fn within(&self, other: &Placed<'_, V>, distance: f64) -> bool {
        if !(0.0..f64::INFINITY).contains(&distance) {
            return distance > 0.0;
        }
        // The copies are made only on the way to the call, so that for balls a caller's poses stay where they are.
        self.balls_within(other, distance).unwrap_or_else(|| { *self }.any_within(&{ *other }, distance))
    }

    /// The verdict for two balls about their own origins, unless it is close.
    #[inline(always)]
    pub(crate) fn balls_within(&self, other: &Placed<'_, V>, distance: f64) -> Option<bool> {
        let radii = self.geometry.sketch.ball_radius + other.geometry.sketch.ball_radius;
        balls_within(other.pose.position - self.pose.position, if distance > 0.0 { radii + distance } else { radii })
    }

    #[inline]
    pub(crate) fn any_within(&self, other: &Placed<'_, V>, distance: f64) -> bool {
        if let Some((a, b)) = self.spatial().zip(other.spatial())
            && let Some(family) = quick::family(a, b)
        {
            return quick::within(family, a, b, distance);
        }
        self.planar_or_rare_within(other, distance)
    }

    /// The pair never leaves this function, so it stays in registers. The search builds its own.
    #[inline(never)]
    fn planar_or_rare_within(&self, other: &Placed<'_, V>, distance: f64) -> bool {
        let filtered = match self.convex_pair(other) {
            Some(pair) if V::DIM == 2 => pair.filtered(distance),
            _ => Err(None),
        };
        filtered.unwrap_or_else(|start| self.searched_within(other, distance, start))
    }

    #[inline(never)]
    pub(crate) fn searched_within(&self, other: &Placed<'_, V>, distance: f64, start: Option<V>) -> bool {
        match self.convex_pair(other) {
            Some(pair) => pair.searched(distance, start).0,
            None => concave::within(self, other, distance),
        }
    }

    /// Which arithmetic decides a convex pair: "floats", "machine_words" or "long_integers". For the benchmark only.
    #[cfg(feature = "unstable-stages")]
    #[doc(hidden)]
    pub fn deciding_stage(&self, other: &Placed<'_, V>) -> Option<&'static str> {
        Some(["floats", "machine_words", "long_integers"][self.convex_pair(other)?.decided(0.0).1 as usize])
    }

    /// The signed distance to the other shape, with the normal and a point on each.
    ///
    /// Where a polygon, mesh or compound overlaps another shape, minus the distance is a lower bound on the depth.
    #[inline]
    pub fn separation(&self, other: &Placed<'_, V>) -> Separation<V> {
        let radii = [self.geometry.sketch.ball_radius, other.geometry.sketch.ball_radius];
        ball_separation([self.pose.position, other.pose.position], radii).unwrap_or_else(|| {
            let found = { *self }.any_separation(&{ *other });
            // Three coordinates are stored and loaded in different pairs, which stalls. Taking this answer apart lets
            // a ball's stay in registers.
            let loose = |vector: V| V::from_fn(|i| vector[i]);
            match V::DIM {
                2 => found,
                _ => Separation {
                    normal: loose(found.normal),
                    point_a: loose(found.point_a),
                    point_b: loose(found.point_b),
                    ..found
                },
            }
        })
    }

    #[inline(never)]
    fn any_separation(&self, other: &Placed<'_, V>) -> Separation<V> {
        // The operations are the same at every level. Wider instruction sets spend fewer moves on them.
        with_simd!(_simd => {
            if let Some(pair) = self.convex_pair(other)
                && let Some(separation) = pair.direct_separation()
            {
                return separation;
            }
            self.searched_separation(other)
        })
    }

    #[inline(never)]
    fn searched_separation(&self, other: &Placed<'_, V>) -> Separation<V> {
        match self.convex_pair(other) {
            Some(pair) => pair.searched_separation(),
            None => concave::separation(self, other),
        }
    }

    /// The separation of shapes that are apart, and `None` where they touch.
    ///
    /// It spares the search for a depth, which for polygons and meshes takes far longer than that for a gap.
    pub fn clearance(&self, other: &Placed<'_, V>) -> Option<Separation<V>> {
        (!self.touches(other)).then(|| match self.convex_pair(other) {
            Some(_) => self.separation(other),
            None => concave::gap(self, other),
        })
    }

    /// A proof of the verdict. Convex shapes always have one, except for a curved solid that is said to touch within
    /// 1e-9 of size of tangency, and for two half-spaces that cross.
    ///
    /// With a polygon, mesh or compound there is one only where a plane parts the shapes by more than round-off.
    pub fn proof(&self, other: &Placed<'_, V>) -> Option<Proof> {
        self.convex_pair(other).map_or_else(|| concave::proof(self, other), |pair| pair.proof())
    }

    /// The corners of the region where the shapes meet, or come within `margin` of each other.
    ///
    /// With a margin of zero it is empty exactly when they do not touch.
    pub fn patch(&self, other: &Placed<'_, V>, margin: f64) -> Patch<V> {
        let (mut patch, margin) = (Patch::default(), margin.max(0.0));
        let Some(pair) = self.convex_pair(other) else { return concave::patch(self, other, margin) };
        pair.add_patch(&self.separation(other), margin, &mut patch);
        patch
    }

    /// The separating axis test: every axis that could part the shapes, with both shadows. The shapes touch exactly
    /// when none [`separates`](Axis::separates).
    ///
    /// It covers points, segments, boxes and convex polygons without a radius, and gives `None` for anything else.
    pub fn axes(&self, other: &Placed<'_, V>) -> Option<Vec<Axis<V>>> {
        self.convex_pair(other)?.axes()
    }
}
