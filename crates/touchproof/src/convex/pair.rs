//! Two convex pieces in one frame, in floats, with a bound on how wrong that makes them.

use super::simplex::Corner;
use crate::exact::{PAIR_ERROR, SMALLEST_SIZE};
use crate::math::{Frame, Matrix, Pose, Vector, VectorExt};
use crate::shape::Convex;

/// A convex shape, or a convex part of a larger one, standing somewhere.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Piece<'a, V: Vector> {
    pub convex: &'a Convex<V>,
    pub pose: &'a Pose<V>,
    /// The poses that lead from the whole shape's frame to the piece's, outermost first.
    pub inner: &'a [Pose<V>],
}

impl<'a, V: Vector> Piece<'a, V> {
    #[inline(always)]
    pub fn whole(convex: &'a Convex<V>, pose: &'a Pose<V>) -> Self {
        Self { convex, pose, inner: &[] }
    }

    /// The piece's frame, with the whole shape's origin moved to `origin`.
    #[inline(always)]
    pub fn frame_at(&self, origin: V) -> Frame<V> {
        let outer = Frame { rotation: Matrix::of(&self.pose.rotation), origin };
        self.inner.iter().fold(outer, |frame, pose| frame.times(&Frame::of(pose)))
    }

    /// No less than how far the piece, or any frame on the way to it, is from the whole shape's origin.
    #[inline(always)]
    pub fn reach(&self) -> f64 {
        self.inner.iter().fold(self.convex.reach, |reach, pose| reach + pose.position.taxicab())
    }
}

pub(crate) struct Pair<'a, V: Vector> {
    pub a: Piece<'a, V>,
    pub b: Piece<'a, V>,
    /// Takes `a`'s frame to the world.
    pub a_in_world: Frame<V>,
    pub b_in_a: Frame<V>,
    /// No point of the difference is further from the origin.
    pub size: f64,
    /// No length that floats measure on this pair is wrong by more.
    pub slack: f64,
}

impl<'a, V: Vector> Pair<'a, V> {
    #[inline(always)]
    pub fn new(a: Piece<'a, V>, b: Piece<'a, V>) -> Self {
        // Subtracting the positions first makes the error follow the pair's size, not its distance from the origin.
        let offset = b.pose.position - a.pose.position;
        let a_frame = a.frame_at(V::ZERO);
        let size = a.reach() + b.reach() + offset.taxicab() + SMALLEST_SIZE;
        Self {
            a,
            b,
            a_in_world: Frame { origin: a_frame.origin + a.pose.position, ..a_frame },
            b_in_a: a_frame.sees(&b.frame_at(offset)),
            size,
            slack: size * PAIR_ERROR * (1 + a.inner.len() + b.inner.len()) as f64,
        }
    }

    /// The sum of the widening radii.
    #[inline(always)]
    pub fn radii(&self) -> f64 {
        self.a.convex.radius + self.b.convex.radius
    }

    /// The point of the difference that is lowest along a direction in `a`'s frame.
    #[inline(always)]
    pub(super) fn lowest_along(&self, direction: V) -> Corner<V> {
        let a = self.a.convex.core.support(direction);
        let b = self.b.convex.core.support(-self.b_in_a.rotation.unapply(direction));
        Corner { point: self.b_in_a.apply(b) - a, a, b }
    }
}
