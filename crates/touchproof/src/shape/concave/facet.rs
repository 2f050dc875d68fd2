//! One edge or triangle, in floats. An edge repeats its end as a third corner.

use crate::exact::triangle_normal;
use crate::math::{Vector, VectorExt};
use crate::shape::hull2::lexicographic;
use crate::shape::{Convex, Core};

/// The facet as a convex shape. A triangle with no area becomes the segment or point that it is.
#[inline]
pub(crate) fn piece<V: Vector>(mut corners: [V; 3]) -> Convex<V> {
    if V::DIM == 3 && normal(corners).is_some() {
        return Convex::new(Core::Triangle(corners), 0.0);
    }
    corners.sort_unstable_by(|&a, &b| lexicographic(a, b));
    let [first, _, last] = corners;
    Convex::new(if first == last { Core::Point(first) } else { Core::Segment([first, last]) }, 0.0)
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

fn nearest_on_edge<V: Vector>(from: V, to: V, point: V) -> V {
    let Some(along) = (to - from).unit() else { return from };
    match (point - from).dot(along) {
        ..=0.0 => from,
        _ if (point - to).dot(along) >= 0.0 => to,
        advance => from + along * advance,
    }
}

/// The point of the facet that is nearest to `point`. It is that of a facet within round-off, however thin this is.
pub(crate) fn nearest<V: Vector>(corners: [V; 3], point: V) -> V {
    let [a, b, c] = corners;
    if V::DIM == 2 {
        return nearest_on_edge(a, b, point);
    }
    over_triangle(corners, point).unwrap_or_else(|| {
        let feet = [(a, b), (b, c), (c, a)].map(|(from, to)| nearest_on_edge(from, to, point));
        let [p, q, r] = feet.map(|foot| (foot - point).safe_length());
        feet[if p <= q.min(r) { 0 } else { 1 + usize::from(r < q) }]
    })
}

/// The foot of the perpendicular, if it is on the triangle. The plane comes from square axes, not a cross product,
/// whose direction is noise for a sliver.
fn over_triangle<V: Vector>([a, b, c]: [V; 3], point: V) -> Option<V> {
    let along = (b - a).unit()?;
    let level = |vector: V| (vector - along * vector.dot(along)).unit();
    let up = level(level(c - a)?)?;
    let (x, y) = ((point - a).dot(along), (point - a).dot(up));
    let share = y / (c - a).dot(up);
    let (base, apex) = ((b - a).dot(along), (c - a).dot(along));
    let over = (0.0..=1.0).contains(&share) && (share * apex..=base + share * (apex - base)).contains(&x);
    // Placed by its corners, it is on the triangle even where that has no width to give `up` a meaning.
    over.then(|| a + (c - a) * share + along * (x - share * apex))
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
