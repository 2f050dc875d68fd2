//! The distance algorithm of Gilbert, Johnson and Keerthi (1988), in floats. It proposes, and says when it is unsure.

use super::Pair;
use super::simplex::{Foot, Simplex};
use crate::exact::UNDERFLOW;
use crate::math::{ROUNDING, Vector, VectorExt, power_of_two};

/// After this many steps the search goes on in exact arithmetic.
const MOST_STEPS: usize = 64;
/// Rounding can keep a useful step from getting nearer, so a few such steps are allowed.
const MOST_STALLS: usize = 3;
/// The distance has converged when its bounds are this close, as a share of the pair's size.
const CONVERGED: f64 = 4.0 * ROUNDING;
/// A search that stalls is still good enough when its bounds are this close.
pub(super) const ACCURACY: f64 = power_of_two(-40);
/// How far the two nearest points may be from lying on one normal.
pub(super) const STRAY: f64 = power_of_two(-30);
/// A point this near the origin, as a share of the pair's size, shows no way on.
const NOISE: f64 = 8.0 * ROUNDING;
/// Heights along a shorter direction could underflow.
const SHORT: f64 = power_of_two(-700);

pub(super) enum Verdict<V> {
    /// Proved by this direction in `a`'s frame.
    Apart(V),
    /// Proved by the simplex.
    Touching,
    Unsure,
}

/// Where two cores are nearest, or deepest in each other.
#[derive(Clone, Copy, Debug)]
pub(super) struct CoreGap<V> {
    pub distance: f64,
    /// Unit, in `a`'s frame.
    pub normal: V,
    /// A local point of each core.
    pub points: [V; 2],
}

impl<V> CoreGap<V> {
    #[inline(always)]
    pub fn new(distance: f64, normal: V, points: [V; 2]) -> Self {
        Self { distance, normal, points }
    }
}

pub(super) enum Search<V> {
    Found(CoreGap<V>),
    /// The simplex holds the origin, or comes within [`ACCURACY`] of it at these local points.
    Overlap(Option<[V; 2]>),
    Unsure,
}

impl<V: Vector> Pair<'_, V> {
    #[inline(always)]
    pub(super) fn first_direction(&self) -> V {
        let between = self.b_in_a.apply(self.b.convex.center) - self.a.convex.center;
        if between == V::ZERO { V::axis(0) } else { between }
    }

    /// Whether the lowest point along a direction proves that the cores are more than `limit` apart.
    #[inline(always)]
    pub(super) fn is_beyond(&self, lowest: V, direction: V, limit: f64) -> bool {
        let (gap, outer) = (lowest.dot(direction), limit + self.slack);
        gap * gap.abs() > outer * outer * (direction.length_squared() + UNDERFLOW) + UNDERFLOW
    }

    /// Whether the cores are within `limit` of each other, stopping as soon as either answer is proved.
    pub(super) fn verdict(&self, limit: f64, start: V, simplex: &mut Simplex<V>) -> Verdict<V> {
        let inner = limit - self.slack;
        let (mut direction, mut nearest) = (start, f64::INFINITY);
        for _ in 0..MOST_STEPS {
            let corner = self.lowest_along(direction);
            if self.is_beyond(corner.point, direction, limit) {
                return Verdict::Apart(direction);
            } else if simplex.corners().iter().any(|old| old.point == corner.point) && nearest.is_finite() {
                break;
            }
            simplex.push(corner);
            let Some(foot) = simplex.reduce(self.slack) else { return Verdict::Touching };
            let square = foot.point.length_squared();
            if inner > 0.0 && square + UNDERFLOW < inner * inner {
                return Verdict::Touching;
            } else if square >= nearest || square <= NOISE * NOISE * self.size * self.size {
                break;
            }
            (direction, nearest) = (foot.direction, square);
        }
        Verdict::Unsure
    }

    /// The distance between the cores, searching first along `direction`.
    #[inline(always)]
    pub(super) fn search(&self, mut direction: V, simplex: &mut Simplex<V>) -> Search<V> {
        let mut foot = Foot::default();
        let (mut upper, mut lower, mut normal, mut stalls) = (f64::INFINITY, f64::NEG_INFINITY, V::ZERO, 0);
        for _ in 0..MOST_STEPS {
            let Some(unit) = direction.unit() else { break };
            // The support points need not wait for the root and the division, unless they would underflow.
            let corner = self.lowest_along(if direction.taxicab() > SHORT { direction } else { direction / SHORT });
            let gap = corner.point.dot(unit);
            // Among equals the latest is best, for it is the normal of the nearest features.
            if gap >= lower - CONVERGED * self.size {
                (lower, normal) = (gap, unit);
            }
            if upper - gap <= CONVERGED * self.size || simplex.corners().iter().any(|old| old.point == corner.point) {
                break;
            }
            simplex.push(corner);
            let Some(next) = simplex.reduce(self.slack) else { return Search::Overlap(None) };
            let distance = next.point.length();
            stalls += usize::from(distance >= upper);
            (foot, direction, upper) = (next, next.direction, distance);
            if stalls > MOST_STALLS {
                break;
            }
        }
        let points = simplex.blend(&foot.shares);
        if upper - lower <= ACCURACY * self.size && (foot.point - normal * lower).taxicab() <= STRAY * self.size {
            Search::Found(CoreGap { distance: lower, normal, points })
        } else if upper <= ACCURACY * self.size {
            Search::Overlap(Some(points))
        } else {
            Search::Unsure
        }
    }
}
