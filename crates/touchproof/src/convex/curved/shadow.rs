//! Exact shadows of any two cores. That of a curved solid ends at a whole number plus a square root.

use dashu_int::ops::SquareRoot;
use smallvec::{SmallVec, smallvec};

use crate::convex::exact_pair::{ExactPair, ExactPiece};
use crate::exact::{Int, IntVec};
use crate::math::Vector;
use crate::shape::Core;

/// The number `whole + √square`.
pub(super) struct Surd {
    pub whole: Int,
    pub square: Int,
}

/// The square root, rounded up.
pub(super) fn root_above(square: &Int) -> Int {
    let root = Int::from(square.sqrt());
    if &root * &root < *square { root + Int::ONE } else { root }
}

/// Whether `whole > √p + √q + √r`. Each squaring is of two sides that are known not to be negative.
fn exceeds_roots(whole: &Int, [p, q, r]: [&Int; 3]) -> bool {
    let exceeds_two = |whole: &Int, p: &Int, q: &Int| {
        let rest = whole * whole - p - q;
        *whole > Int::ZERO && rest > Int::ZERO && &rest * &rest > (p * q) << 2
    };
    if r.is_zero() {
        return exceeds_two(whole, p, q);
    }
    let square = whole * whole;
    *whole > Int::ZERO && square > *r && exceeds_two(&(&square + r - p - q), &((p * q) << 2), &((square * r) << 2))
}

impl<V: Vector> ExactPiece<'_, V> {
    /// The greatest of these is the core's greatest scalar product with a world direction. `None` where it has none.
    fn extents(&self, direction: &IntVec) -> Option<SmallVec<[Surd; 2]>> {
        match &self.convex.core {
            Core::Curved(curved) => {
                let level = self.frame.origin.dot(direction);
                let mut extents = curved.extents(&self.frame.unturn(direction), self.unit);
                extents.iter_mut().for_each(|extent| extent.whole += &level);
                Some(extents)
            }
            Core::HalfSpace(normal) => {
                let normal = self.frame.turn(&IntVec::along(*normal));
                let is_normal = normal.cross(direction).is_zero() && normal.dot(direction) > Int::ZERO;
                is_normal.then(|| smallvec![Surd { whole: self.frame.origin.dot(direction), square: Int::ZERO }])
            }
            _ => Some(smallvec![Surd { whole: self.place(self.support(direction)).dot(direction), square: Int::ZERO }]),
        }
    }
}

impl<V: Vector> ExactPair<'_, V> {
    /// [`is_parted_by`](Self::is_parted_by) for cores of any kind.
    pub(in crate::convex) fn shadows_part(&self, direction: &IntVec) -> bool {
        let (Some(near), Some(far)) = (self.a.extents(direction), self.b.extents(&-direction)) else { return false };
        let limit = &self.limit * &self.limit * direction.dot(direction);
        near.iter().all(|a| far.iter().all(|b| exceeds_roots(&-(&a.whole + &b.whole), [&a.square, &b.square, &limit])))
    }

    /// The length that a scalar product with a direction other than zero stands for, rounded.
    pub(super) fn height(&self, product: &Int, direction: &IntVec) -> f64 {
        const EXTRA_BITS: usize = 64;
        self.length(&(product << EXTRA_BITS), &root_above(&(direction.dot(direction) << (2 * EXTRA_BITS))))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sums_of_roots_are_compared_exactly() {
        for [p, q, r] in (0..20 * 20 * 20).map(|i| [i % 20, i / 20 % 20, i / 400]) {
            let sum: f64 = [p, q, r].into_iter().map(|square| f64::from(square).sqrt()).sum();
            for whole in -15..15 {
                let found = exceeds_roots(&whole.into(), [p, q, r].map(Int::from).each_ref());
                assert_eq!(found, f64::from(whole) > sum, "{whole} against the roots of {p}, {q} and {r}");
            }
        }
    }
}
