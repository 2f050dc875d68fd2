//! How far a shape of any kind reaches in a direction.

use super::parts::Part;
use crate::exact::{PAIR_ERROR, SUBNORMAL_ERROR};
use crate::math::{Aabb, Matrix, Vector, VectorExt};
use crate::shape::{Form, Placed};

/// From the shape's origin to a point of it that is furthest along a unit direction, both in the world's axes.
pub(super) fn extent<V: Vector>(placed: &Placed<'_, V>, direction: V) -> V {
    let furthest = |index: usize| {
        let part = Part::of(placed, index);
        let frame = part.frame_at(V::ZERO);
        frame.apply(part.form.support(frame.rotation.unapply(direction)))
    };
    let mut best = furthest(0);
    if let Err(compound) = placed.geometry.form() {
        let local = Matrix::<V>::of(&placed.pose.rotation).unapply(direction);
        compound.tree.along(local.to_3d(), best.dot(direction), |index| {
            best = Some(furthest(index)).filter(|point| point.dot(direction) > best.dot(direction)).unwrap_or(best);
            best.dot(direction)
        });
    }
    best
}

/// The shape reaches no further than its [`extent`] and this much.
pub(super) fn extent_error<V: Vector>(placed: &Placed<'_, V>) -> f64 {
    let nested = placed.geometry.form().err().map_or(0.0, |compound| compound.error);
    PAIR_ERROR * placed.geometry.reach() + nested + SUBNORMAL_ERROR
}

pub(in crate::query) fn bounding_box<V: Vector>(placed: &Placed<'_, V>) -> Aabb<V> {
    let side = |axis: usize, sense: f64| {
        let furthest = extent(placed, V::axis(axis) * sense)[axis];
        placed.pose.position[axis] + (furthest + extent_error(placed) * sense)
    };
    let bounded = Aabb { min: V::from_fn(|i| side(i, -1.0).next_down()), max: V::from_fn(|i| side(i, 1.0).next_up()) };
    placed.geometry.floors().iter().map(|&index| Part::of(placed, index)).fold(bounded, |all, part| match part.form {
        Form::Convex(floor) => all.union(&part.piece(floor).half_space_bounds()),
        Form::Surface(_) => all,
    })
}
