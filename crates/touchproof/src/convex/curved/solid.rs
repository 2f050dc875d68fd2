//! One curved solid in integers, in its own frame.

use smallvec::{SmallVec, smallvec};

use super::shadow::{Surd, root_above};
use crate::convex::Pair;
use crate::convex::exact_pair::{ExactPair, ExactPiece};
use crate::convex::gjk::Verdict;
use crate::convex::simplex::Simplex;
use crate::exact::{Int, IntVec, lowest_bit};
use crate::math::{ROUNDING, Vector, VectorExt};
use crate::shape::{Core, Curve, Curved};

/// The point `scaled / weight`, whose weight is above zero.
#[derive(Clone)]
pub(super) struct Ratio {
    pub scaled: IntVec,
    pub weight: Int,
}

impl Ratio {
    pub fn of<V: Vector>(point: V, unit: i32) -> Self {
        Self { scaled: IntVec::of(point, unit), weight: Int::ONE }
    }
}

impl<V: Vector> ExactPiece<'_, V> {
    /// Where a local point stands, times the frame's denominator.
    pub(super) fn place_ratio(&self, local: &Ratio) -> Ratio {
        let scaled = &self.frame.turn(&local.scaled) + &(&self.frame.origin * &local.weight);
        Ratio { scaled, weight: local.weight.clone() }
    }

    /// The reverse of [`place_ratio`](Self::place_ratio).
    pub(super) fn unplace(&self, placed: &Ratio) -> Ratio {
        let [first, ..] = &self.frame.columns;
        let scaled = self.frame.unturn(&(&placed.scaled - &(&self.frame.origin * &placed.weight)));
        Ratio { scaled, weight: first.dot(first) * &placed.weight }
    }
}

fn stretched(vector: &IntVec, half: &IntVec) -> IntVec {
    IntVec::from_fn(|i| &vector.0[i] * &half.0[i])
}

impl<V: Vector> Curved<V> {
    /// The greatest of these is the solid's greatest scalar product with a direction.
    pub(super) fn extents(&self, direction: &IntVec, unit: i32) -> SmallVec<[Surd; 2]> {
        let [x, y, z] = stretched(direction, &IntVec::of(self.half, unit)).0;
        let square = &x * &x + &y * &y;
        match self.curve {
            Curve::Ellipsoid => smallvec![Surd { whole: Int::ZERO, square: square + &z * &z }],
            Curve::Cylinder => smallvec![Surd { whole: &z * z.signum(), square }],
            Curve::Cone => smallvec![Surd { whole: -&z, square }, Surd { whole: z, square: Int::ZERO }],
        }
    }

    /// Points of the solid, one of which is furthest along a direction: exactly if that point is rational, and else to
    /// this many bits.
    pub(super) fn outermost(&self, direction: &IntVec, unit: i32, bits: usize) -> Vec<Ratio> {
        let half = IntVec::of(self.half, unit);
        let mut round = stretched(direction, &half);
        if self.curve != Curve::Ellipsoid {
            round.0[2] = Int::ZERO;
        }
        let weight = root_above(&(round.dot(&round) << (2 * bits))).max(Int::ONE);
        let spoke = &stretched(&round, &half) * &(Int::ONE << bits);
        let top = IntVec([Int::ZERO, Int::ZERO, &half.0[2] * &weight]);
        let points = match self.curve {
            Curve::Ellipsoid => vec![spoke],
            Curve::Cylinder => vec![&spoke - &top, &spoke + &top],
            Curve::Cone => vec![&spoke - &top, top],
        };
        points.into_iter().map(|scaled| Ratio { scaled, weight: weight.clone() }).collect()
    }

    /// A point that is in the solid for certain and a multiple of its lowest bit, within round-off of a support point.
    pub(in crate::convex) fn inside(&self, mut point: V) -> V {
        const SHRUNK: f64 = 1.0 - 2.0 * ROUNDING;
        let unit = self.lowest_bit();
        let cut = |x: f64| if lowest_bit([x]) < unit { libm::scalbn(libm::scalbn(x, -unit).trunc(), unit) } else { x };
        let inwards = |x: f64| (x.abs() * SHRUNK).next_down().max(0.0).copysign(x);
        loop {
            point = point.map(cut);
            let exact = Ratio::of(point, unit);
            if self.meets_segment([exact.clone(), exact], unit) {
                return point;
            }
            point = V::from_fn(|i| if i < 2 || self.curve == Curve::Ellipsoid { inwards(point[i]) } else { point[i] });
        }
    }

    /// The solid is the part of its box where a quadratic form is not above zero.
    fn meets_segment(&self, mut ends: [Ratio; 2], unit: i32) -> bool {
        let half = IntVec::of(self.half, unit).0;
        for (axis, sense) in (0..V::DIM).flat_map(|axis| [(axis, Int::ONE), (axis, Int::NEG_ONE)]) {
            let beyond = ends.each_ref().map(|end| &end.scaled.0[axis] * &sense - &half[axis] * &end.weight);
            let Some(out) = beyond.iter().position(|by| *by > Int::ZERO) else { continue };
            let (over, under) = (&beyond[out], &-&beyond[1 - out]);
            if *under < Int::ZERO {
                return false;
            }
            let (outer, inner) = (&ends[out], &ends[1 - out]);
            let scaled = &(&outer.scaled * under) + &(&inner.scaled * over);
            ends[out] = Ratio { scaled, weight: &outer.weight * under + &inner.weight * over };
        }
        // Where the solid is flat, the box has made that coordinate zero.
        let [a, b, c] = &half.map(|half| half.max(Int::ONE));
        // The form is the square of a vector, less that of a number.
        let [p, q] = ends.map(|Ratio { scaled: IntVec([x, y, z]), weight }| match self.curve {
            Curve::Ellipsoid => (IntVec([x * b * c, y * a * c, z * a * b]), weight * a * b * c),
            Curve::Cylinder => (IntVec([x, y, Int::ZERO]), weight * a),
            Curve::Cone => (&IntVec([x, y, Int::ZERO]) * &(c + c), (weight * c - z) * a),
        });
        let [first, second, mixed] = [(&p, &p), (&q, &q), (&p, &q)].map(|(u, v)| u.0.dot(&v.0) - &u.1 * &v.1);
        first <= Int::ZERO || second <= Int::ZERO || (mixed < Int::ZERO && &mixed * &mixed >= first * second)
    }
}

impl<V: Vector> Pair<'_, V> {
    /// [`touches`](Self::touches) where `b` is a bare point or segment, for which it is exact with curved solids too.
    pub fn touches_line(&self) -> bool {
        let Core::Curved(curved) = &self.a.convex.core else { return self.touches() };
        match self.verdict(0.0, self.first_direction(), &mut Simplex::default()) {
            Verdict::Apart(_) => false,
            Verdict::Touching => true,
            Verdict::Unsure => {
                let (exact, ends) = (ExactPair::new(&self.a, &self.b, 0.0), self.b.convex.core.vertices());
                let local = |end: V| exact.a.unplace(&Ratio { scaled: exact.b.place(end), weight: Int::ONE });
                curved.meets_segment([ends[0], ends[ends.len() - 1]].map(local), exact.a.unit)
            }
        }
    }
}
