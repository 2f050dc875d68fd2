//! The points of a large cloud that are near a part of another shape.
//!
//! Thousands of points can lie between a part and its bounding box. So each box of the cloud's tree is measured against
//! the part itself, from the point of the part that is nearest to the box's centre.

use std::cell::Cell;

use crate::bvh::{Boxes, F64x4, StaticTree};
use crate::math::{Frame, Pose, Vector, VectorExt};
use crate::narrow_phase::{self, ConvexPair};
use crate::shape::{Convex, PartShape, Piece, Placed};

/// With fewer points than this for each part of the other shape, descending both trees at once is quicker.
const POINTS_A_PART: usize = 64;

pub(super) struct CloudSearch<'a> {
    tree: &'a StaticTree,
    radius: f64,
    error_bound: f64,
}

impl<'a> CloudSearch<'a> {
    /// `None` unless the first shape is a cloud that is worth it. `error_bound` is that of a length on the pair.
    #[inline]
    pub fn of<V: Vector>(cloud: &Placed<'a, V>, other: &Placed<'_, V>, error_bound: f64) -> Option<Self> {
        let compound = cloud.geometry.as_part().err()?;
        let radius = compound.as_cloud()?.radius;
        // One bound is for bringing a box into the part's frame, and one for measuring it there.
        let search = Self { tree: &compound.tree, radius, error_bound: 2.0 * error_bound };
        (compound.member_count() / POINTS_A_PART >= other.geometry.part_count()).then_some(search)
    }

    /// Visits the points whose balls may be within the limit of a part, the nearer first. `visit` returns the new limit.
    ///
    /// `frame` is the part's in the cloud's. A half-space is passed over.
    #[inline(never)]
    pub fn near_points<V: Vector>(
        &self,
        part: PartShape<'_, V>,
        frame: &Frame<V>,
        limit: f64,
        visit: &mut dyn FnMut(usize) -> f64,
    ) {
        if part.is_unbounded() || limit < 0.0 {
            return;
        }
        let (bounds, limit) = (part.core_bounds(), Cell::new(limit));
        let (middle, half) = (bounds.center(), (bounds.max - bounds.min) * 0.5);
        let (placed_middle, placed_half) = (frame.apply(middle), frame.rotation.abs().apply(half));
        let widening = part.radius() + self.radius + self.error_bound;
        let score = |boxes: &Boxes| {
            F64x4::from_fn(|lane| {
                // Only a vacant lane has no width.
                if boxes.half[0].0[lane] == 0.0 {
                    return -widening;
                }
                // The box of the points themselves, without their radius.
                let center = V::from_fn(|axis| boxes.center[axis].0[lane]);
                let spread = V::from_fn(|axis| boxes.half[axis].0[lane] - self.radius);
                let rough = box_gap(center - placed_middle, spread + placed_half) - widening;
                if rough > limit.get() {
                    return rough;
                }
                let spread = spread.upper(V::ZERO);
                let is_small = spread.norm_max() < half.norm_max() + rough + widening;
                let fine = is_small.then(|| core_gap(part, frame, (center, spread), self.error_bound)).flatten();
                fine.map_or(rough, |gap| rough.max(gap - widening))
            })
        };
        self.tree.search(limit.get(), score, |point| {
            limit.set(visit(point));
            limit.get()
        });
    }
}

/// The distance between two boxes along the same axes, from the offset of their centres and the sum of their halves.
#[inline(always)]
fn box_gap<V: Vector>(offset: V, halves: V) -> f64 {
    (offset.abs() - halves).upper(V::ZERO).safe_length()
}

/// No more than the distance from the core of a part to a box of the cloud, which is given by its centre and half extents.
fn core_gap<V: Vector>(
    part: PartShape<'_, V>,
    frame: &Frame<V>,
    (center, spread): (V, V),
    error_bound: f64,
) -> Option<f64> {
    let local = frame.unapply(center);
    match part {
        // The gap along any direction is a bound, so the direction need not be accurate.
        PartShape::Convex(convex) => {
            let searched = || {
                let (point, poses) = (Convex::ORIGIN, [Pose::IDENTITY, Pose { position: local, ..Pose::IDENTITY }]);
                let pair = ConvexPair::new(Piece::whole(convex, &poses[0]), Piece::whole(&point, &poses[1]));
                Some(convex.is_polytope().then(|| narrow_phase::clearance(&pair))??.normal)
            };
            let normal =
                narrow_phase::project(&convex.core, local).map(|found| found.normal).or_else(searched)?.unit()?;
            Some((local - convex.core.support(normal)).dot(normal) - frame.rotation.apply(normal).abs().dot(spread))
        }
        PartShape::Surface(surface) => {
            let is_outside = !surface.is_solid() || !surface.roughly_contains(local, error_bound, false)?;
            is_outside.then(|| surface.nearest(local).2 - spread.safe_length())
        }
    }
}
