//! Questions about the interiors of two placed shapes.

use std::f64::consts::PI;

use crate::math::{Aabb, Vector, VectorExt};
use crate::mid_phase;
use crate::shape::{Convex, Placed};

/// The area or volume that two shapes share, and where it is.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct SharedRegion<V> {
    /// In 2D, the area. It is above zero.
    pub volume: f64,
    /// The box around the region, along the world's axes. It is as accurate as the volume.
    pub bounds: Aabb<V>,
}

/// All that [`Placed::relation`] finds out. A verdict is `None` only at a tie on a round surface.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Relation<V> {
    /// Whether the shapes [overlap](Placed::overlaps).
    pub overlapping: Option<bool>,
    /// Whether the first shape [covers](Placed::covers) the second.
    pub a_covers_b: Option<bool>,
    /// Whether the second shape covers the first.
    pub b_covers_a: Option<bool>,
    /// Their [shared region](Placed::shared_region).
    pub shared: Option<SharedRegion<V>>,
}

impl<V: Vector> Placed<'_, V> {
    /// Whether one shape has a point in the other's interior. Shapes that only mate touch, but do not overlap.
    ///
    /// The verdict is exact for flat-sided and rounded shapes. Where a [`relation`](Self::relation) would leave it open,
    /// as for a curved solid within 1e-9 of size of tangency, the shapes are said to overlap.
    ///
    /// ```
    /// use touchproof::d2::{Pose, Shape};
    ///
    /// let ell = Shape::polygon(&[[0.0, 0.0], [3.0, 0.0], [3.0, 1.0], [1.0, 1.0], [1.0, 3.0], [0.0, 3.0]])?;
    /// let (ell, tile) = (ell.at(Pose::IDENTITY), Shape::cuboid([0.5, 0.5])?);
    /// let in_the_corner = tile.at(Pose::from_position([1.5, 1.5])?);
    /// assert!(ell.touches(&in_the_corner) && !ell.overlaps(&in_the_corner));
    /// assert!(ell.overlaps(&tile.at(Pose::from_position([1.5, 1.5f64.next_down()])?)));
    /// # Ok::<(), touchproof::Error>(())
    /// ```
    #[doc(alias("overlapping", "interferes", "interiors_intersect"))]
    #[inline(never)]
    pub fn overlaps(&self, other: &Placed<'_, V>) -> bool {
        mid_phase::overlaps(self, other).unwrap_or(true)
    }

    /// Whether every point of the other shape is a point of this one. The two may share parts of their boundaries.
    ///
    /// It is as exact as [`overlaps`](Self::overlaps), and false where a [`relation`](Self::relation) would leave it open.
    #[doc(alias("encloses", "contains_shape"))]
    #[inline(never)]
    pub fn covers(&self, other: &Placed<'_, V>) -> bool {
        mid_phase::covers(self, other).unwrap_or(false)
    }

    /// The area or volume that the shapes share, and where it is. `None` unless two solids overlap.
    ///
    /// For flat-sided shapes the volume is right to 1e-12 of size to the power of the dimension. So it is for two balls,
    /// and for a convex shape within another. Any other round surface is replaced by facets, which lie inside it by at
    /// most 0.3% of its radius, or 5e-6 in 2D.
    #[doc(alias("intersection_volume", "overlap_area", "interference"))]
    #[inline(never)]
    pub fn shared_region(&self, other: &Placed<'_, V>) -> Option<SharedRegion<V>> {
        (mid_phase::overlaps(self, other) == Some(true)).then(|| self.region_of_overlap(other))?
    }

    fn region_of_overlap(&self, other: &Placed<'_, V>) -> Option<SharedRegion<V>> {
        for (inner, outer) in [(self, other), (other, self)] {
            if let Some(round) = inner.geometry.as_convex().filter(|convex| convex.is_round() && convex.is_solid())
                && outer.covers(inner)
            {
                let volume = round.mass_properties().volume.max(f64::MIN_POSITIVE);
                return Some(SharedRegion { volume, bounds: inner.bounding_box() });
            }
        }
        let radii = [self, other].map(|placed| placed.geometry.as_convex().and_then(Convex::ball_radius));
        if let [Some(own), Some(theirs)] = radii.map(|radius| radius.filter(|&radius| radius > 0.0)) {
            return Some(lens([(self.pose.position, own), (other.pose.position, theirs)]));
        }
        mid_phase::intersection(self, other, None).map(|(volume, bounds)| SharedRegion { volume, bounds })
    }

    /// The boundary of the [shared region](Self::shared_region) in world coordinates, for drawing it.
    ///
    /// In 2D each facet is a segment with the region on its left. In 3D it is a convex polygon that runs anticlockwise
    /// seen from outside. They come in no order, and their corners are rounded.
    #[inline(never)]
    pub fn shared_boundary(&self, other: &Placed<'_, V>) -> Vec<Vec<V>> {
        let mut facets = Vec::new();
        if mid_phase::overlaps(self, other) == Some(true) {
            mid_phase::intersection(self, other, Some(&mut facets));
        }
        facets
    }

    /// Whether the shapes overlap, whether either covers the other, and what they share.
    ///
    /// A verdict is left open for a curved solid within 1e-9 of size of tangency. It is within 0.3% of the radius for
    /// one that takes part in a cover by several round parts, has no thickness, or follows another round surface all over.
    /// Rounded parts of a compound leave one open only together, at or very near a tie in their seam.
    #[doc(alias("relate", "DE-9IM"))]
    #[inline(never)]
    pub fn relation(&self, other: &Placed<'_, V>) -> Relation<V> {
        let overlapping = mid_phase::overlaps(self, other);
        Relation {
            overlapping,
            a_covers_b: mid_phase::covers(self, other),
            b_covers_a: mid_phase::covers(other, self),
            shared: (overlapping == Some(true)).then(|| self.region_of_overlap(other)).flatten(),
        }
    }
}

/// What two balls share whose surfaces cross: a cap of each.
fn lens<V: Vector>(balls: [(V, f64); 2]) -> SharedRegion<V> {
    let [(from, own), (to, theirs)] = balls;
    // In this unit no square overflows or underflows.
    let unit = own + theirs;
    let (distance, axis) = ((to - from).safe_length() / unit, (to - from).unit().unwrap_or(V::axis(0)));
    let caps = [(from, own / unit, axis), (to, theirs / unit, -axis)].map(|(center, radius, axis)| {
        let height = (1.0 - distance) * (1.0 - 2.0 * radius + distance) / (2.0 * distance + f64::MIN_POSITIVE);
        let height = height.clamp(0.0, 2.0 * radius);
        let (level, rim) = (radius - height, (height * (2.0 * radius - height)).sqrt());
        let volume = match V::DIM {
            2 => radius * radius * libm::atan2(rim, level) - rim * level,
            _ => PI * height * height * (radius - height / 3.0),
        };
        // A cap ends at the ball's own extreme if it holds that, and otherwise on its rim.
        let extent = |cos: f64| {
            if cos * radius >= level { radius } else { level * cos + rim * (1.0 - cos * cos).max(0.0).sqrt() }
        };
        let corner = |sense: f64| center + V::from_fn(|i| extent(axis[i] * sense)) * (sense * unit);
        (volume, Aabb { min: corner(-1.0), max: corner(1.0) })
    });
    let volume = (0..V::DIM).fold(caps[0].0 + caps[1].0, |volume, _| volume * unit);
    SharedRegion { volume: volume.max(f64::MIN_POSITIVE), bounds: caps[0].1.union(&caps[1].1) }
}
