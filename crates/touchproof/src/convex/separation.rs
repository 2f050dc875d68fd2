//! The signed distance between two pieces, with its normal and points.

use super::depth::Flat;
use super::exact_pair::ExactPair;
use super::gjk::{ACCURACY, CoreGap, Search};
use super::simplex::Simplex;
use super::{Pair, Piece};
use crate::exact::SMALLEST_SIZE;
use crate::math::{Pose, Vector, VectorExt, power_of_two};

/// Smaller pairs are magnified before they are measured, since products of their lengths would underflow.
pub(super) const TINY: f64 = power_of_two(40) * SMALLEST_SIZE;
/// No measured distance is wrong by more than this share of size, plus the slack.
const DOUBT: f64 = 8.0 * ACCURACY;

/// How far apart two shapes are, or how deep in each other, and where.
///
/// With *size* the largest of both shapes' reach and the distance between their origins, the distance is right to 1e-9
/// of size, and the normal and the points to 1e-6. With a curved solid, the distance is right to 1e-7 of size.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Separation<V> {
    /// The gap, or minus the shortest move that parts them. It is above zero exactly when they do not touch.
    pub distance: f64,
    /// The unit direction, from the first shape towards the second, on which their shadows are furthest apart.
    pub normal: V,
    /// A world point of the first shape.
    pub point_a: V,
    /// A world point of the second shape: `point_a + distance * normal`.
    pub point_b: V,
}

impl<V: Vector> Separation<V> {
    /// The same separation, seen from the other shape.
    #[inline]
    pub(crate) fn swapped(&self) -> Self {
        Self { normal: V::ZERO - self.normal, point_a: self.point_b, point_b: self.point_a, ..*self }
    }
}

impl<V: Vector> Pair<'_, V> {
    /// The separation, whose distance has the exact sign.
    pub fn separation(&self) -> Separation<V> {
        self.direct_separation().unwrap_or_else(|| self.searched_separation())
    }

    /// The same where a closed form gives it.
    #[inline(always)]
    pub fn direct_separation(&self) -> Option<Separation<V>> {
        Some(self.in_world(&self.direct_gap()?)).filter(|direct| self.has_sure_sign(direct))
    }

    #[inline(always)]
    fn has_sure_sign(&self, separation: &Separation<V>) -> bool {
        separation.distance.abs() > DOUBT * self.size + self.slack
    }

    #[inline(never)]
    pub fn searched_separation(&self) -> Separation<V> {
        let mut simplex = Simplex::default();
        let separation = self.in_world(&self.core_gap(self.first_direction(), &mut simplex));
        let is_sure = self.has_sure_sign(&separation) && (separation.distance > 0.0 || self.is_of_polytopes());
        if is_sure { separation } else { self.with_exact_sign(separation, &simplex) }
    }

    /// The separation, whose distance may have either sign within round-off of zero. A guess at the normal saves steps.
    pub fn measure(&self, guess: Option<V>) -> Separation<V> {
        let start = || guess.map_or_else(|| self.first_direction(), |normal| self.a_in_world.rotation.unapply(normal));
        self.in_world(&self.direct_gap().unwrap_or_else(|| self.core_gap(start(), &mut Simplex::default())))
    }

    #[cold]
    fn with_exact_sign(&self, rough: Separation<V>, simplex: &Simplex<V>) -> Separation<V> {
        if !self.is_of_polytopes() {
            return self.with_sign_of_verdict(rough);
        }
        let exact = ExactPair::new(&self.a, &self.b, 0.0);
        let foot = exact.nearest(simplex);
        let distance =
            if foot.direction.is_zero() { rough.distance.min(-self.radii()) } else { exact.clearance(&foot) };
        Separation { distance: distance + 0.0, ..rough }
    }

    /// Leaves `simplex` with corners of the difference, from which an exact search can start.
    pub(super) fn core_gap(&self, start: V, simplex: &mut Simplex<V>) -> CoreGap<V> {
        if self.size < TINY
            && let Some(gap) = self.magnified_gap(start)
        {
            simplex.push(self.lowest_along(gap.normal));
            return gap;
        }
        if !self.is_of_polytopes() {
            return self.curved_gap(start);
        }
        let shared = match self.search(start, simplex) {
            Search::Found(gap) => return gap,
            Search::Overlap(points) => points,
            Search::Unsure => match self.exact_gap(simplex) {
                Ok(gap) => return gap,
                Err(points) => Some(points),
            },
        };
        self.depth(simplex).unwrap_or_else(|Flat(normal)| {
            let points =
                shared.unwrap_or_else(|| self.exact_gap(simplex).map_or_else(|points| points, |gap| gap.points));
            CoreGap { distance: 0.0, normal, points }
        })
    }

    /// The gap between cores that are apart, or else a local point of each where they meet.
    #[cold]
    fn exact_gap(&self, simplex: &Simplex<V>) -> Result<CoreGap<V>, [V; 2]> {
        let mut exact = ExactPair::new(&self.a, &self.b, 0.0);
        exact.limit = 0.into();
        let foot = exact.nearest(simplex);
        let normal = self.a_in_world.rotation.unapply(foot.direction.unit().ok_or_else(|| foot.points())?);
        Ok(CoreGap { distance: exact.clearance(&foot), normal, points: foot.points() })
    }

    #[cold]
    fn magnified_gap(&self, start: V) -> Option<CoreGap<V>> {
        self.magnified(|pair, exponent| {
            let gap = pair.core_gap(start, &mut Simplex::default());
            let points = gap.points.map(|point| point.map(|x| libm::scalbn(x, -exponent)));
            CoreGap { distance: libm::scalbn(gap.distance, -exponent), points, ..gap }
        })
    }

    /// Asks about the same pair made `2^exponent` times as large. `None` where it is not tiny, or is one point.
    #[inline]
    pub(super) fn magnified<T>(&self, ask: impl FnOnce(&Pair<'_, V>, i32) -> T) -> Option<T> {
        let offset = self.b.pose.position - self.a.pose.position;
        let size = self.a.reach() + self.b.reach() + offset.taxicab();
        let exponent = (self.size < TINY && size > 0.0).then(|| -libm::ilogb(size))?;
        let scaled = |point: V, exponent| point.map(|x| libm::scalbn(x, exponent));
        let magnify = |piece: &Piece<'_, V>, position| {
            let moved = |pose: &Pose<V>, position| Pose { position: scaled(position, exponent), ..*pose };
            let inner: Vec<_> = piece.inner.iter().map(|pose| moved(pose, pose.position)).collect();
            (piece.convex.magnified(exponent), moved(piece.pose, position), inner)
        };
        let parts = [magnify(&self.a, V::ZERO), magnify(&self.b, offset)];
        let [a, b] = parts.each_ref().map(|(convex, pose, inner)| Piece { convex, pose, inner });
        Some(ask(&Pair::new(a, b), exponent))
    }

    #[inline(always)]
    pub(super) fn in_world(&self, gap: &CoreGap<V>) -> Separation<V> {
        // Adding zero turns -0 into 0, which reads better.
        let normal = self.a_in_world.rotation.apply(gap.normal) + V::ZERO;
        Separation {
            distance: gap.distance - self.radii() + 0.0,
            normal,
            point_a: self.a_in_world.apply(gap.points[0]) + normal * self.a.convex.radius,
            point_b: self.a_in_world.apply(self.b_in_a.apply(gap.points[1])) - normal * self.b.convex.radius,
        }
    }
}
