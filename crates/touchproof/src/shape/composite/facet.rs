//! One edge or triangle, in floats. An edge repeats its end as a third corner.

use crate::exact::triangle_normal;
use crate::hull::lexicographic;
use crate::math::{Vector, VectorExt, larger, smaller};
use crate::shape::convex::{Convex, Core, Triangle};

/// The facet as a convex shape. A triangle with no area becomes the segment or point that it is.
#[inline]
pub(crate) fn piece<V: Vector>(mut corners: [V; 3]) -> Convex<V> {
    if V::DIM == 3 && normal(corners).is_some() {
        return Convex::new(Core::Triangle(Triangle(corners)), 0.0);
    }
    corners.sort_unstable_by(|&a, &b| lexicographic(a, b));
    let [first, _, last] = corners;
    Convex::new(Core::between(first, last), 0.0)
}

/// The unit normal on the facet's front: an edge's right, or the side from which a triangle runs anticlockwise.
#[inline]
pub(crate) fn normal<V: Vector>(corners: [V; 3]) -> Option<V> {
    if V::DIM == 2 {
        (corners[0] - corners[1]).left().unit()
    } else {
        triangle_normal(corners.map(V::to_3d)).map(V::from_3d)
    }
}

#[inline]
pub(crate) fn middle<V: Vector>([a, b, c]: [V; 3]) -> V {
    if V::DIM == 2 { (a + b) * 0.5 } else { (a + b + c) / 3.0 }
}

/// Two unit vectors at right angles to a unit direction and each other. In 2D the second is zero.
pub(crate) fn across<V: Vector>(direction: V) -> [V; 2] {
    let side = direction.any_perpendicular();
    [side, V::from_3d(direction.to_3d().cross(side.to_3d()))]
}

/// The point of the facet that is nearest to `point`. It is that of a facet within round-off, however thin this is.
pub(crate) fn nearest<V: Vector>(corners: [V; 3], point: V) -> V {
    closest_point(corners, point).0
}

/// The same, and whether the point is straight above the facet.
#[inline]
pub(crate) fn closest_point<V: Vector>([a, b, c]: [V; 3], point: V) -> (V, bool) {
    // In this unit no square overflows, and those that underflow do not matter.
    let per_length =
        ((b - a).abs().upper((c - a).abs()).upper((point - a).abs()).norm_max() + f64::MIN_POSITIVE).recip();
    let [first, second, target] = [b, c, point].map(|point| (point - a) * per_length);
    // The share of the way along an edge, and the square of the distance from there.
    let on_edge = |edge: V, target: V| {
        let share = smaller(larger(target.dot(edge) / (edge.length_squared() + f64::MIN_POSITIVE), 0.0), 1.0);
        (share, (target - edge * share).length_squared())
    };
    if V::DIM == 2 {
        // The share does not tell whether the point is above: it is too small where the edge's square underflows.
        let ((share, _), along) = (on_edge(first, target), target.dot(first));
        return (a + (b - a) * share, along > 0.0 && along < first.length_squared());
    }
    if let Some([along, across]) = over_triangle(first, second, target) {
        return (a + (b - a) * along + (c - a) * across, true);
    }
    let [ab, ac, bc] = [on_edge(first, target), on_edge(second, target), on_edge(second - first, target - first)];
    let (from, to, share) = if bc.1 < smaller(ab.1, ac.1) {
        (b, c, bc.0)
    } else if ac.1 < ab.1 {
        (a, c, ac.0)
    } else {
        (a, b, ab.0)
    };
    (from + (to - from) * share, false)
}

/// The foot of the perpendicular from `target` in terms of two edges, if it is on the triangle between them.
///
/// The plane comes from square axes, not a cross product, whose direction is noise for a sliver.
fn over_triangle<V: Vector>(first: V, second: V, target: V) -> Option<[f64; 2]> {
    let per_square = first.length_squared().recip();
    let level = |vector: V| vector - first * (vector.dot(first) * per_square);
    let up = level(level(second));
    let across = target.dot(up) / second.dot(up);
    let along = (target - second * across).dot(first) * per_square;
    // A triangle with no area gives NaN or an infinity, and so fails.
    (across >= 0.0 && along >= 0.0 && across + along <= 1.0).then_some([along, across])
}

/// How far along a unit direction the ray from the origin meets the facet's plane, if it does so within the facet.
///
/// `across` completes the direction to square axes. Each corner is projected by itself, so a ray cannot slip between
/// two facets (Woop, Benthin and Wald, 2013).
pub(crate) fn pierced<V: Vector>(corners: [V; 3], direction: V, across: [V; 2]) -> Option<f64> {
    let [a, b, c] = corners.map(|corner| across.map(|axis| corner.dot(axis)));
    let turn = |from: [f64; 2], to: [f64; 2]| from[0] * to[1] - from[1] * to[0];
    let weights = if V::DIM == 2 { [b[0], -a[0], 0.0] } else { [turn(b, c), turn(c, a), turn(a, b)] };
    let total: f64 = weights.iter().sum();
    let within = total != 0.0 && weights.iter().all(|weight| weight * total.signum() >= 0.0);
    within.then(|| (0..3).map(|i| corners[i].dot(direction) * (weights[i] / total)).sum())
}
