//! SAT as a filter between a facet and another facet or a convex shape, which spares nearly every run of GJK.
//!
//! Projections that are apart on any axis prove a gap, so the rounding of an axis does no harm. Only that of the projections
//! counts, and the caller's error bound covers it.

use super::bounding_plane::BoundingPlane;
use crate::exact::UNDERFLOW;
use crate::math::{Frame, Vector, VectorExt, larger, smaller};
use crate::shape::composite::facet;
use crate::shape::{Convex, finite_reciprocal};

/// What a facet is tested against, in the facet's frame.
#[derive(Clone, Copy)]
pub(super) enum Element<'a, V: Vector> {
    Facet([V; 3]),
    Convex(&'a Convex<V>, &'a Frame<V>),
    /// It answers for its own normal, whatever axis it is asked about.
    Plane(BoundingPlane<V>),
}

#[inline(always)]
fn projection<V: Vector>(&[a, b, c]: &[V; 3], axis: V) -> (f64, f64) {
    let (a, b, c) = (a.dot(axis), b.dot(axis), c.dot(axis));
    (smaller(smaller(a, b), c), larger(larger(a, b), c))
}

#[inline(always)]
fn edges<V: Vector>(&[a, b, c]: &[V; 3]) -> [V; 3] {
    [b - a, c - b, a - c]
}

#[inline(always)]
fn cross<V: Vector>(a: V, b: V) -> V {
    V::from_3d(a.to_3d().cross(b.to_3d()))
}

#[inline(always)]
fn normal<V: Vector>(edges: &[V; 3]) -> V {
    if V::DIM == 2 { edges[0].left() } else { cross(edges[0], edges[1]) }
}

/// A lower bound on the distance between two triangles in space. No more axes are tried once it is beyond `limit`.
///
/// The first axis joins the nearest points of their longest edges, which suits slivers as well as plump triangles.
#[inline]
pub(super) fn least_distance<V: Vector>([a, b]: [&[V; 3]; 2], limit: f64) -> f64 {
    let gap = |axis: V| {
        let ((a_low, a_high), (b_low, b_high)) = (projection(a, axis), projection(b, axis));
        let (gap, square) = (larger(b_low - a_high, a_low - b_high), axis.length_squared());
        if gap > UNDERFLOW && square > UNDERFLOW { gap / square.sqrt() } else { 0.0 }
    };
    let longest = |corners: &[V; 3], edges: &[V; 3]| {
        let [p, q, r] = [edges[0].length_squared(), edges[1].length_squared(), edges[2].length_squared()];
        let place = if r > larger(p, q) { 2 } else { usize::from(q > p) };
        (corners[place], edges[place], larger(larger(p, q), r))
    };
    let (own, other) = (edges(a), edges(b));
    let ((p, u, uu), (q, v, vv)) = (longest(a, &own), longest(b, &other));
    let (uv, ur, vr) = (u.dot(v), u.dot(q - p), v.dot(q - p));
    let share = |value: f64| if value > 0.0 { smaller(value, 1.0) } else { 0.0 };
    let on_b = share((share((ur * vv - uv * vr) / (uu * vv - uv * uv)) * uv - vr) / vv);
    let mut distance = gap(q + v * on_b - p - u * share((on_b * uv + ur) / uu));
    if distance <= limit {
        distance = larger(distance, larger(gap(normal(&own)), gap(normal(&other))));
    }
    for &edge in &own {
        if distance <= limit {
            distance = other.iter().map(|&theirs| gap(cross(edge, theirs))).fold(distance, larger);
        }
    }
    distance
}

impl<V: Vector> Element<'_, V> {
    #[inline(always)]
    fn radius(&self) -> f64 {
        if let Self::Convex(convex, _) = self { convex.radius } else { 0.0 }
    }

    #[inline(always)]
    pub fn middle(&self) -> V {
        match self {
            Self::Facet(corners) => facet::middle(*corners),
            Self::Convex(convex, frame) => frame.apply(convex.center),
            Self::Plane(plane) => plane.up * plane.level,
        }
    }

    /// The lowest and highest scalar product of the core with an axis. A half-space has none.
    #[inline(always)]
    fn projection(&self, axis: V) -> Option<(f64, f64)> {
        match self {
            Self::Facet(corners) => Some(projection(corners, axis)),
            Self::Plane(_) => None,
            Self::Convex(convex, frame) => {
                let (local, level) = (frame.rotation.unapply(axis), frame.origin.dot(axis));
                Some((convex.core.support(-local).dot(local) + level, convex.core.support(local).dot(local) + level))
            }
        }
    }

    /// The gap between the projections of the facet and this core, times the length of the axis.
    #[inline(always)]
    fn projected_gap(&self, facet: &[V; 3], axis: V) -> f64 {
        if let Self::Plane(plane) = self {
            return (projection(facet, plane.up).0 - plane.level) * axis.safe_length();
        }
        if let Self::Convex(convex, frame) = self {
            // Only the side that the shape's middle is on can show a gap, which spares a support point.
            let axis = axis * 1f64.copysign((self.middle() - facet::middle(*facet)).dot(axis));
            let local = frame.rotation.unapply(axis);
            return convex.core.support(-local).dot(local) + frame.origin.dot(axis) - projection(facet, axis).1;
        }
        let (own_low, own_high) = projection(facet, axis);
        self.projection(axis).map_or(f64::NEG_INFINITY, |(low, high)| larger(low - own_high, own_low - high))
    }

    /// Whether the axis shows a gap of more than `limit`, which includes the error bound.
    #[inline(always)]
    pub fn parted_by(&self, facet: &[V; 3], axis: V, limit: f64) -> bool {
        let gap = self.projected_gap(facet, axis);
        gap > UNDERFLOW && gap - UNDERFLOW > (limit + self.radius()) * axis.safe_length()
    }

    /// Whether `parts` holds for one of the axes that can part the two when they are close. Between facets that are
    /// not in one plane, these are all there are.
    #[inline(always)]
    fn any_axis(&self, facet: &[V; 3], mut parts: impl FnMut(V) -> bool) -> bool {
        let own = edges(facet);
        let Self::Facet(corners) = self else { return parts(normal(&own)) };
        let other = edges(corners);
        if parts(normal(&own)) || parts(normal(&other)) {
            return true;
        }
        if V::DIM == 2 {
            return parts(own[0]);
        }
        own.iter().any(|&p| other.iter().any(|&q| parts(cross(p, q))))
            || own.iter().chain(&other).any(|&edge| parts(cross(normal(&own), edge)))
    }

    /// Whether the gap is surely more than `limit`, which includes the error bound and is small beside the facet.
    #[inline]
    pub fn is_apart(&self, facet: &[V; 3], limit: f64) -> bool {
        self.any_axis(facet, |axis| self.parted_by(facet, axis, limit))
    }

    /// The same for a limit of any size. It tries the lines between points that are nearer and nearer.
    #[inline]
    pub fn is_far(&self, facet: &[V; 3], limit: f64) -> bool {
        let between = self.middle() - facet::middle(*facet);
        if self.parted_by(facet, between, limit) {
            return true;
        }
        let foremost = |[a, b, c]: [V; 3], axis: V| {
            let pick = |p: V, q: V| if (q - p).dot(axis) > 0.0 { q } else { p };
            pick(pick(a, b), c)
        };
        let theirs = match self {
            Self::Facet(corners) => foremost(*corners, -between),
            Self::Plane(_) => return false,
            Self::Convex(convex, frame) => frame.apply(convex.core.support(frame.rotation.unapply(-between))),
        };
        self.parted_by(facet, theirs - foremost(*facet, between), limit) || self.is_apart(facet, limit)
    }

    /// Whether this, moving along a unit heading, surely stays more than `padding` from the facet for a travel of
    /// `range`. On each axis the projections overlap for an interval, and contact needs a travel that is in all of them.
    #[inline]
    pub fn sweep_misses(&self, facet: &[V; 3], heading: V, padding: f64, range: f64) -> bool {
        let (mut enters, mut leaves) = (0.0, range);
        let mut rules_out = |axis: V| {
            let ((own_low, own_high), Some((low, high))) = (projection(facet, axis), self.projection(axis)) else {
                return false;
            };
            let (room, per_speed) =
                ((padding + self.radius()) * axis.safe_length() + UNDERFLOW, finite_reciprocal(heading.dot(axis)));
            let (first, second) = ((own_low - high - room) * per_speed, (own_high - low + room) * per_speed);
            (enters, leaves) = (larger(enters, smaller(first, second)), smaller(leaves, larger(first, second)));
            enters > leaves
        };
        self.any_axis(facet, &mut rules_out)
            || if V::DIM == 2 {
                rules_out(heading.left())
            } else {
                edges(facet).into_iter().any(|edge| rules_out(cross(edge, heading)))
            }
    }

    /// No less than the depth of the overlap, to round-off. Once it is down to `plane`, no more axes are tried.
    pub fn most_depth(&self, facet: &[V; 3], likely_axes: &[V], plane: f64) -> f64 {
        let mut least = f64::INFINITY;
        let mut try_axis = |axis: V| {
            least = axis.unit().map_or(least, |axis| least.min(self.radius() - self.projected_gap(facet, axis)));
            least <= plane
        };
        _ = likely_axes.iter().any(|&axis| try_axis(axis)) || self.any_axis(facet, try_axis);
        least
    }
}
