//! The contact patch: where two facing features overlap, seen along the normal.

use std::ops::Deref;

use smallvec::SmallVec;

use super::feature::{Feature, Points};
use super::{Pair, Separation};
use crate::math::{Vector, VectorExt, larger, power_of_two, smaller};
use crate::shape::Core;

/// Points nearer than this share of the smaller piece's reach are one point.
const SAME_POINT: f64 = power_of_two(-30);
/// Two edges lie along each other where they stray sideways by less than this share of their length.
const PARALLEL: f64 = power_of_two(-20);

/// The points at which two shapes meet: one at a corner, two along an edge, more where faces meet.
///
/// It reads as a slice. Each [`Separation`] in it has the gap along the normal at that point.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Patch<V>(pub(crate) SmallVec<[Separation<V>; 4]>);

impl<V> Deref for Patch<V> {
    type Target = [Separation<V>];
    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<V: Vector> Pair<'_, V> {
    /// Adds the points whose gap is at most `margin`, or within round-off of it, given the pair's own separation.
    pub fn add_patch(&self, nearest: &Separation<V>, margin: f64, patch: &mut Patch<V>) {
        if nearest.distance > margin {
            return;
        } else if [self.a, self.b].iter().any(|piece| matches!(piece.convex.core, Core::Point(_))) {
            return patch.0.push(*nearest);
        }
        let normal = self.a_in_world.rotation.unapply(nearest.normal);
        let a = Feature::facing(&self.a.convex.core, normal);
        let b = Feature::facing(&self.b.convex.core, -self.b_in_a.rotation.unapply(normal)).moved(&self.b_in_a);
        let same = SAME_POINT * smaller(self.a.convex.reach, self.b.convex.reach);
        let first = patch.len();
        let mut add = |on_a: V, core_gap: f64| {
            let distance = larger(core_gap - self.radii(), nearest.distance);
            let point_a = self.a_in_world.apply(on_a) + nearest.normal * self.a.convex.radius;
            let is_new = patch[first..].iter().all(|old| (old.point_a - point_a).largest() > same);
            if distance <= margin + self.slack && is_new {
                patch.0.push(Separation {
                    distance,
                    point_a,
                    point_b: point_a + nearest.normal * distance,
                    ..*nearest
                });
            }
        };
        match (a.normal, b.normal, &a.points[..], &b.points[..]) {
            (Some(face), ..) if !self.b.convex.is_unbounded() => {
                over_face(&a.points, face, b.points, normal, same, |on_b, gap| add(on_b - normal * gap, gap))
            }
            (_, Some(face), ..) => over_face(&b.points, face, a.points, -normal, same, add),
            (.., &[p, q], &[r, s]) => along_edges([p, q], [r, s], normal, add),
            _ => (),
        }
        if patch[first..].iter().all(|contact| contact.distance > nearest.distance + same + self.slack) {
            patch.0.push(*nearest);
        }
    }
}

/// Visits the corners of what is left of `other` straight above a face, each with its height along `up`.
fn over_face<V: Vector>(
    face: &[V],
    face_normal: V,
    mut other: Points<V>,
    up: V,
    same: f64,
    mut visit: impl FnMut(V, f64),
) {
    let mut kept = Points::new();
    for (i, &start) in face.iter().enumerate() {
        let outwards = V::from_3d((face[(i + 1) % face.len()] - start).to_3d().cross(up.to_3d()));
        // An edge that runs along the face's rim must not be cut where rounding happens to put it across.
        let on_rim = same * outwards.largest();
        let outside = |point: V| Some((point - start).dot(outwards)).filter(|by| by.abs() > on_rim).unwrap_or(0.0);
        // An edge is no loop, and must not be cut twice.
        let edges = if other.len() == 2 { 1 } else { other.len() };
        for (j, &from) in other.iter().enumerate() {
            let to = other[(j + 1) % other.len()];
            let (here, there) = (outside(from), outside(to));
            if here <= 0.0 {
                kept.push(from);
            }
            if j < edges && (here <= 0.0) != (there <= 0.0) {
                kept.push(from + (to - from) * (here / (here - there)));
            }
        }
        std::mem::swap(&mut other, &mut kept);
        kept.clear();
    }
    other.into_iter().for_each(|point| visit(point, (point - face[0]).dot(face_normal) / up.dot(face_normal)));
}

/// Visits both ends of the stretch of edge `a` that edge `b` lies straight above, each with the height of `b`.
fn along_edges<V: Vector>(a: [V; 2], b: [V; 2], up: V, mut visit: impl FnMut(V, f64)) {
    let level = |vector: V| vector - up * vector.dot(up);
    let Some(along) = level(a[1] - a[0]).unit() else { return };
    let [a_span, b_span] = [a, b].map(|edge| edge.map(|end| (end - a[0]).dot(along)));
    let from = larger(a_span[0], smaller(b_span[0], b_span[1]));
    let to = smaller(a_span[1], larger(b_span[0], b_span[1]));
    if from >= to {
        return;
    }
    for place in [from, to] {
        let at =
            |edge: [V; 2], span: [f64; 2]| edge[0] + (edge[1] - edge[0]) * ((place - span[0]) / (span[1] - span[0]));
        let (on_a, on_b) = (at(a, a_span), at(b, b_span));
        if V::DIM == 2 || level(on_b - on_a).largest() <= PARALLEL * (to - from) {
            visit(on_a, (on_b - on_a).dot(up));
        }
    }
}
