//! Verdicts on curved solids. "Apart" always comes with an axis, and "touching" with a point of the difference that is
//! within the limit or beyond it by no more than round-off.

use std::cell::Cell;

use crate::convex::exact_gjk::ExactFoot;
use crate::convex::exact_pair::ExactPair;
use crate::convex::gjk::Verdict;
use crate::convex::simplex::{Corner, Simplex};
use crate::convex::{Pair, Piece, Proof};
use crate::exact::{Int, IntVec, Number, lowest_bit, to_int};
use crate::math::{Rotation, Vector, VectorExt, power_of_two};
use crate::shape::Core;

/// An overlap of less than this share of the pair's size needs no proof.
const TANGENT: f64 = power_of_two(-38);
/// A pair that is tangent may still have a simple proof, such as a cap on a face, which is sought for this many steps.
const HOPEFUL_STEPS: usize = 12;

pub(super) enum Parting<V> {
    /// In the frame of `a`, with room for rounding.
    Clear(V),
    /// In the world.
    Narrow(IntVec),
}

impl<V: Vector> Pair<'_, V> {
    /// An axis on which the pieces are more than `distance` apart, or `None` where they count as within it.
    pub(super) fn parting_axis(&self, distance: f64) -> Option<Parting<V>> {
        let magnified = |pair: &Pair<'_, V>, exponent| pair.parting_axis(libm::scalbn(distance, exponent));
        if let Some(parting) = self.magnified(magnified) {
            return parting;
        }
        match self.verdict(self.radii() + distance, self.first_direction(), &mut Simplex::default()) {
            Verdict::Apart(direction) => Some(Parting::Clear(direction)),
            Verdict::Touching => None,
            // Round-off decides what is left, so both orders must round alike.
            Verdict::Unsure if rank(&self.a) > rank(&self.b) => {
                Pair::new(self.b, self.a).narrow_axis(distance).map(|axis| Parting::Narrow(-&axis))
            }
            Verdict::Unsure => self.narrow_axis(distance).map(Parting::Narrow),
        }
    }

    #[cold]
    fn narrow_axis(&self, distance: f64) -> Option<IntVec> {
        // The band is so thin that floats cannot have shown a gap within it, in either order.
        let (limit, band) = (self.radii() + distance, self.slack / 4.0);
        let peak = self.tidied(self.climb(self.first_direction()));
        let is_near = peak.corner.point.length() <= limit + band;
        if is_near && peak.gap < limit - self.slack {
            return None;
        }
        let exact = ExactPair::new(&self.a, &self.b, distance);
        let axis = exact.a.frame.turn(&IntVec::along(peak.normal));
        if exact.is_parted_by(&axis) {
            return Some(axis);
        } else if is_near {
            return None;
        }
        let start = self.inside(&Simplex::of([self.lowest_along(peak.normal)]));
        let foot = exact.improve(&start, |foot, lowest| {
            exact.is_joined_by(foot)
                || exact.clearance(foot) <= band
                || (exact.beyond_limit(lowest, &foot.direction) && exact.is_parted_by(&foot.direction))
        });
        (!foot.direction.is_zero() && exact.is_parted_by(&foot.direction)).then_some(foot.direction)
    }

    /// The simplex with points that really are in the solids.
    fn inside(&self, simplex: &Simplex<V>) -> Simplex<V> {
        let inside = |core: &Core<V>, point| if let Core::Curved(curved) = core { curved.inside(point) } else { point };
        let moved =
            |c: &Corner<V>| Corner { a: inside(&self.a.convex.core, c.a), b: inside(&self.b.convex.core, c.b), ..*c };
        Simplex::of(simplex.corners().iter().map(moved))
    }

    pub(super) fn proof_of_curves(&self) -> Option<Proof> {
        match self.parting_axis(0.0) {
            Some(Parting::Clear(direction)) => Some(self.axis_proof(direction)),
            Some(Parting::Narrow(axis)) => Some(Proof::Axis(ExactPair::new(&self.a, &self.b, 0.0).shortened(&axis))),
            None => self
                .magnified(|pair, exponent| pair.joining_simplex(exponent))
                .unwrap_or_else(|| self.joining_simplex(0)),
        }
    }

    /// A proof of touching for the pair that is `2^exponent` times as small, unless it is tangent.
    fn joining_simplex(&self, exponent: i32) -> Option<Proof> {
        let (mut simplex, steps) = (Simplex::default(), Cell::new(0));
        self.verdict(self.radii(), self.first_direction(), &mut simplex);
        let exact = ExactPair::new(&self.a, &self.b, 0.0);
        let is_tangent = |foot: &ExactFoot<V>, lowest: &Int| {
            exact.height(lowest, &foot.direction) >= self.radii() - TANGENT * self.size
        };
        let foot = exact.improve(&self.inside(&simplex), |foot, lowest| {
            exact.is_joined_by(foot) || (steps.replace(steps.get() + 1) >= HOPEFUL_STEPS && is_tangent(foot, lowest))
        });
        let shrunk = |x: f64| {
            let unit = lowest_bit([x, 1.0]);
            Number::dyadic(&to_int(x, unit), (exponent - unit) as usize)
        };
        let coordinates = |point: V| (0..V::DIM).map(|i| shrunk(point[i])).collect();
        let pairs = foot.corners.iter().map(|corner| corner.locals.map(coordinates));
        exact.is_joined_by(&foot).then(|| Proof::Simplex(pairs.collect()))
    }
}

/// Puts the two pieces of a pair in an order that does not depend on which was named first.
fn rank<V: Vector>(piece: &Piece<'_, V>) -> impl PartialOrd {
    let curve = if let Core::Curved(curved) = &piece.convex.core { Some(curved.curve) } else { None };
    let frame = piece.frame_at(piece.pose.position);
    let numbers = [frame.origin, piece.pose.rotation.apply(V::splat(1.0)), piece.convex.core.support(V::splat(1.0))];
    (curve, numbers.map(|vector| <[f64; 3]>::from(vector.to_3d())))
}
