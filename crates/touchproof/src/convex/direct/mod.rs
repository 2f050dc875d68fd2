//! The gap between two cores in closed form. Each form checks its answer, and leaves doubtful pairs to the search.

mod boxes;
mod polygons;

use super::Pair;
use super::filter::{nearest_shares, with_outlines};
use super::gjk::CoreGap;
use super::separation::TINY;
use crate::math::{Trio, Vec2, Vector, VectorExt, larger, smaller};
use crate::shape::Core;

/// The point of a box that is nearest to a local point.
#[inline(always)]
fn clamped<V: Vector>(point: V, half: V) -> V {
    point.upper(-half).lower(half)
}

impl<V: Vector> Pair<'_, V> {
    #[inline(always)]
    pub(super) fn direct_gap(&self) -> Option<CoreGap<V>> {
        match (&self.a.convex.core, &self.b.convex.core) {
            _ if self.size < TINY => None,
            (&Core::Cuboid(a), &Core::Cuboid(b)) => self.box_gap(a, b),
            (Core::Point(_), Core::Cuboid(_)) | (Core::Cuboid(_), Core::Point(_)) => self.point_and_box_gap(),
            (a, b) => match a.ends().zip(b.ends()) {
                Some((a, b)) => self.segment_gap(a, b),
                None if V::DIM == 2 => {
                    let gap = with_outlines(
                        self,
                        #[inline(always)]
                        |a, b, frame| polygons::gap(a, b, frame, self.slack),
                    )??;
                    let same = |vector: Vec2| V::from_3d(vector.to_3d());
                    Some(CoreGap::new(gap.distance, same(gap.normal), gap.points.map(same)))
                }
                None => None,
            },
        }
    }

    #[inline(always)]
    fn segment_gap(&self, a: [V; 2], b: [V; 2]) -> Option<CoreGap<V>> {
        let (first, offset) = (a[1] - a[0], self.b_in_a.apply(b[0]) - a[0]);
        let second = self.b_in_a.rotation.apply(b[1] - b[0]);
        let [on_a, on_b] = nearest_shares(Trio::of(first), Trio::of(second), Trio::of(offset));
        let between = offset + second * on_b - first * on_a;
        let (distance, ahead, behind) = (between.length(), between.dot(first), between.dot(second));
        // How much nearer than the points the shadows on the normal are, times the distance.
        let excess = (larger(ahead, 0.0) - ahead * on_a) + (behind * on_b - smaller(behind, 0.0));
        (distance > self.slack && excess <= self.slack * distance)
            .then(|| CoreGap::new(distance, between / distance, [a[0] + first * on_a, b[0] + (b[1] - b[0]) * on_b]))
    }

    /// Its distance is within the slack.
    #[inline(always)]
    pub(super) fn point_and_box_gap(&self) -> Option<CoreGap<V>> {
        match (&self.a.convex.core, &self.b.convex.core) {
            (&Core::Cuboid(half), &Core::Point(point)) => {
                let (distance, normal, on_box) = from_box(half, self.b_in_a.apply(point));
                Some(CoreGap::new(distance, normal, [on_box, point]))
            }
            (&Core::Point(point), &Core::Cuboid(half)) => {
                let (distance, normal, on_box) = from_box(half, self.b_in_a.unapply(point));
                Some(CoreGap::new(distance, -self.b_in_a.rotation.apply(normal), [point, on_box]))
            }
            _ => None,
        }
    }
}

/// A local point's signed distance from a box, the outward normal, and the nearest point of the surface.
#[inline(always)]
fn from_box<V: Vector>(half: V, point: V) -> (f64, V, V) {
    let nearest = clamped(point, half);
    if let Some(normal) = (point - nearest).unit() {
        return ((point - nearest).dot(normal), normal, nearest);
    }
    let gaps = point.abs() - half;
    let axis = (1..V::DIM).fold(0, |best, i| if gaps[i] > gaps[best] { i } else { best });
    let normal = V::axis(axis) * 1f64.copysign(point[axis]);
    (gaps[axis], normal, point - normal * gaps[axis])
}
