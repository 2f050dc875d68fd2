//! Bounding capsules, which fit a rod far better than its bounding sphere does.

use crate::math::{Angular, Vector, VectorExt, larger};
use crate::mid_phase::{extent, extent_error};
use crate::shape::Placed;

/// A body gets a capsule if it is this many times as long as it is wide.
pub(super) const SLENDER: f64 = 16.0;

/// The points within `radius` of the segment from minus `half_axis` to `half_axis`, about a centre that is kept elsewhere.
#[derive(Clone, Copy, Default)]
pub(crate) struct Capsule<V> {
    pub half_axis: V,
    pub radius: f64,
}

impl<V: Vector> Capsule<V> {
    /// One about `center` that holds a bounded shape, if the shape is slender. Its radius is at least `least`.
    pub(super) fn around(shape: &Placed<'_, V>, center: V, least: f64) -> Option<Self> {
        let reach = |direction: V| {
            let side = |direction: V| (extent(shape, direction) - center).dot(direction);
            larger(side(direction), side(-direction)) + extent_error(shape)
        };
        let along = |axis: V| {
            let across = axis.any_perpendicular();
            let third = if V::DIM == 3 { reach(V::from_3d(axis.to_3d().cross(across.to_3d()))) } else { 0.0 };
            Self { half_axis: axis * reach(axis), radius: larger(libm::hypot(reach(across), third), least) }
        };
        // The line between its ends is about right for any rod, and one of its own axes is exactly right for most.
        let longest = (0..V::DIM).map(V::axis).max_by(|&a, &b| reach(a).total_cmp(&reach(b)))?;
        let diagonal = (extent(shape, longest) - extent(shape, -longest)).unit()?;
        let best = [longest, diagonal].map(along).into_iter().min_by(|a, b| a.radius.total_cmp(&b.radius))?;
        (best.half_axis.length() > SLENDER * best.radius).then_some(best)
    }

    /// False only if a separating axis shows that it misses another, whose centre is `offset` from its own.
    #[inline]
    pub fn may_meet(&self, other: &Self, offset: V) -> bool {
        let ([a, b], radii) = ([self.half_axis, other.half_axis], self.radius + other.radius);
        let separates = |axis: V| {
            axis.unit().is_some_and(|axis| axis.dot(offset).abs() - axis.dot(a).abs() - axis.dot(b).abs() > radii)
        };
        let square_to = |half_axis: V| half_axis.unit().map_or(offset, |unit| offset - unit * unit.dot(offset));
        let common_normal = || V::from_3d(a.cross(b).to_axis());
        !(separates(square_to(a)) || separates(square_to(b)) || separates(offset) || separates(common_normal()))
    }
}
