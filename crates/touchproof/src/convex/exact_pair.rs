//! Two convex pieces in integers: the pair as it really is.

use super::Piece;
use crate::exact::{ExactFrame, Int, IntVec, lowest_bit, lowest_bit_of, quotient, to_int};
use crate::math::Vector;
use crate::shape::{Convex, Core};

pub(super) struct ExactPiece<'a, V: Vector> {
    pub convex: &'a Convex<V>,
    pub frame: ExactFrame,
    pub unit: i32,
}

impl<'a, V: Vector> ExactPiece<'a, V> {
    fn new(piece: &Piece<'a, V>, unit: i32) -> Self {
        let outer = ExactFrame::of(piece.pose, unit);
        let frame = piece.inner.iter().fold(outer, |frame, pose| frame.times(&ExactFrame::of(pose, unit)));
        Self { convex: piece.convex, frame, unit }
    }

    pub fn place(&self, local_point: V) -> IntVec {
        self.frame.place(&IntVec::of(local_point, self.unit))
    }

    /// A local point of the core that is furthest along a world direction; on a curve, to round-off.
    pub fn support(&self, direction: &IntVec) -> V {
        let local = self.frame.unturn(direction);
        if let Core::Cuboid(half) = self.convex.core {
            return V::from_fn(|i| if local.0[i] < Int::ZERO { -half[i] } else { half[i] });
        }
        let rough: V = local.approximate();
        if let Core::Curved(curved) = &self.convex.core {
            return curved.inside(curved.support(rough));
        }
        let height = |point: V| IntVec::of(point, self.unit).dot(&local);
        self.convex.furthest_by(rough, |rival, best| height(rival) > height(best))
    }
}

/// A point of the difference, with the local points of both cores that make it.
#[derive(Clone)]
pub(super) struct ExactCorner<V> {
    pub point: IntVec,
    pub locals: [V; 2],
}

/// Both frames share one denominator, so a length is a whole number of `2^unit / denominator`.
pub(super) struct ExactPair<'a, V: Vector> {
    pub a: ExactPiece<'a, V>,
    pub b: ExactPiece<'a, V>,
    /// How far apart the cores may be and still count as touching.
    pub limit: Int,
}

impl<'a, V: Vector> ExactPair<'a, V> {
    /// The pair that touches where the pieces are no more than `distance` apart.
    #[cold]
    pub fn new(a: &Piece<'a, V>, b: &Piece<'a, V>, distance: f64) -> Self {
        let lowest_bit_in = |piece: &Piece<'_, V>| {
            let positions = piece.inner.iter().chain([piece.pose]).map(|pose| lowest_bit_of(&[pose.position]));
            positions.fold(piece.convex.core.lowest_bit(), i32::min)
        };
        let widths = [a.convex.radius, b.convex.radius, distance];
        let unit = lowest_bit(widths).min(lowest_bit_in(a)).min(lowest_bit_in(b));
        let (mut a, mut b) = (ExactPiece::new(a, unit), ExactPiece::new(b, unit));
        if a.frame.denominator != b.frame.denominator {
            (a.frame, b.frame) = (a.frame.expanded(&b.frame.denominator), b.frame.expanded(&a.frame.denominator));
        }
        let limit = widths.into_iter().map(|width| to_int(width, unit)).sum::<Int>() * &a.frame.denominator;
        Self { a, b, limit }
    }

    pub fn corner(&self, locals: [V; 2]) -> ExactCorner<V> {
        ExactCorner { point: &self.b.place(locals[1]) - &self.a.place(locals[0]), locals }
    }

    /// The point of the difference that is lowest along a world direction.
    pub fn lowest_along(&self, direction: &IntVec) -> ExactCorner<V> {
        self.corner([self.a.support(direction), self.b.support(&-direction)])
    }

    /// Whether `height`, a scalar product with `direction`, stands for more than the limit.
    pub fn beyond_limit(&self, height: &Int, direction: &IntVec) -> bool {
        *height > Int::ZERO
            && (self.limit.is_zero() || height * height > &self.limit * &self.limit * direction.dot(direction))
    }

    /// Whether all of `b` lies strictly beyond all of `a` along a world direction.
    pub fn is_parted_by(&self, direction: &IntVec) -> bool {
        if !(self.a.convex.is_polytope() && self.b.convex.is_polytope()) {
            return self.shadows_part(direction);
        }
        self.beyond_limit(&self.lowest_along(direction).point.dot(direction), direction)
    }

    /// The length `numerator / denominator` in the user's units, rounded.
    pub fn length(&self, numerator: &Int, denominator: &Int) -> f64 {
        quotient(numerator, &(denominator * &self.a.frame.denominator), self.a.unit)
    }
}
