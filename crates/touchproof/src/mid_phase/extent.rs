//! How far a shape of any kind reaches in a direction.

use super::traverse::PlacedPart;
use crate::exact::{PAIR_ERROR, SUBNORMAL_ERROR};
use crate::math::{Aabb, Matrix, Vector, VectorExt};
use crate::narrow_phase;
use crate::shape::Placed;

/// From the shape's origin to a point of it that is furthest along a unit direction, both in the world's axes.
pub(crate) fn extent<V: Vector>(placed: &Placed<'_, V>, direction: V) -> V {
    let furthest = |index: usize| {
        let part = PlacedPart::of(placed, index);
        let frame = part.poses().frame_at(V::ZERO);
        frame.apply(part.shape.support(frame.rotation.unapply(direction)))
    };
    let mut best = furthest(0);
    if let Err(compound) = placed.geometry.as_part() {
        let local = Matrix::<V>::of(&placed.pose.rotation).unapply(direction);
        compound.tree.along(local.to_3d(), best.dot(direction), |index| {
            best = Some(furthest(index)).filter(|point| point.dot(direction) > best.dot(direction)).unwrap_or(best);
            best.dot(direction)
        });
    }
    best
}

/// The numbers of the parts that may reach furthest along a unit direction of the world, and of all half-spaces.
pub(crate) fn foremost_parts<V: Vector>(placed: &Placed<'_, V>, direction: V) -> Vec<usize> {
    let Err(compound) = placed.geometry.as_part() else { return vec![0] };
    // The height that is found and that of a box may each be wrong, and the direction is rounded.
    let level = extent(placed, direction).dot(direction) - 4.0 * extent_error(placed);
    let mut parts = compound.half_spaces.clone();
    compound.tree.along(Matrix::<V>::of(&placed.pose.rotation).unapply(direction).to_3d(), level, |index| {
        parts.push(index);
        level
    });
    parts
}

/// The shape reaches no further than its [`extent`] and this much.
pub(crate) fn extent_error<V: Vector>(placed: &Placed<'_, V>) -> f64 {
    let nested = placed.geometry.as_part().err().map_or(0.0, |compound| compound.error);
    PAIR_ERROR * placed.geometry.reach() + nested + SUBNORMAL_ERROR
}

pub(crate) fn bounding_box<V: Vector>(placed: &Placed<'_, V>) -> Aabb<V> {
    let side = |axis: usize, sense: f64| {
        let furthest = extent(placed, V::axis(axis) * sense)[axis];
        placed.pose.position[axis] + (furthest + extent_error(placed) * sense)
    };
    let bounded = Aabb { min: V::from_fn(|i| side(i, -1.0).next_down()), max: V::from_fn(|i| side(i, 1.0).next_up()) };
    let parts = placed.geometry.half_spaces().iter().map(|&index| PlacedPart::of(placed, index));
    parts.fold(bounded, |all, part| all.union(&narrow_phase::half_space_bounds(&part.piece(&part.shape.element(0)))))
}
