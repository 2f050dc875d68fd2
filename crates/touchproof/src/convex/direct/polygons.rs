//! Two small polygons. The edge with the widest gap gives the depth; where they are apart, it holds a nearest point.

use fearless_simd::prelude::*;

use crate::convex::filter::edge_gaps;
use crate::convex::gjk::CoreGap;
use crate::math::{Frame, Vec2, Vector, VectorExt, highest, with_simd};
use crate::shape::Outline;

/// The frames are each polygon's in the other's, first the second's.
pub(super) fn gap(a: &Outline, b: &Outline, frames: &[Frame<Vec2>; 2], slack: f64) -> Option<CoreGap<Vec2>> {
    with_simd!(simd => {
        let (of_a, of_b) = (edge_gaps(simd, a, b, &frames[0]), edge_gaps(simd, b, a, &frames[1]));
        let widest = of_a.max(of_b).reduce_max();
        let lanes = a.corners.len();
        let first = (of_a.simd_eq(widest).to_bitmask() | of_b.simd_eq(widest).to_bitmask() << lanes).trailing_zeros();
        let (side, edge) = (first as usize / lanes % 2, first as usize % lanes);
        let (own, other) = ([a, b][side], [b, a][side]);
        let gap = from_edge(own, edge, other, &frames[side], slack)?;
        let normal = [gap.normal, -frames[0].rotation.apply(gap.normal)][side];
        Some(CoreGap::new(gap.distance, normal, [gap.points[side], gap.points[1 - side]]))
    })
}

/// The gap in the frame of `own`, given its edge with the widest gap.
#[inline(always)]
fn from_edge(own: &Outline, edge: usize, other: &Outline, frame: &Frame<Vec2>, slack: f64) -> Option<CoreGap<Vec2>> {
    let (normal, ends) = (own.normal(edge), [edge, own.after(edge)]);
    let (along, inwards) = (normal.left(), frame.rotation.unapply(normal));
    let (deepest, _) = highest(other.corners.iter().take(other.count).map(|corner| -corner.dot(inwards)));
    let (point, start, end) = (frame.apply(other.corners[deepest]), own.corners[edge], own.corners[ends[1]]);
    let (distance, is_past) = ((point - start).dot(normal), (point - end).dot(along) > 0.0);
    if !is_past && (point - start).dot(along) >= 0.0 {
        return Some(CoreGap::new(distance, normal, [point - normal * distance, other.corners[deepest]]));
    }
    // The deepest corner lies beyond an end of the edge. The side that leads back from it may be parallel to the edge.
    let (corner, back) = if is_past { (ends[1], other.after(deepest)) } else { (edge, other.before(deepest)) };
    let (on_own, local_side) = (own.corners[corner], other.corners[back] - other.corners[deepest]);
    let side = frame.rotation.apply(local_side);
    let share = (on_own - point).dot(along) / side.dot(along);
    if (0.0..=1.0).contains(&share) && share * side.dot(normal) <= slack {
        return Some(CoreGap::new(distance, normal, [on_own, other.corners[deepest] + local_side * share]));
    }
    let nearest = if (on_own - point - side).dot(side) > 0.0 { back } else { deepest };
    let between = frame.apply(other.corners[nearest]) - on_own;
    let is_furthest = |outline: &Outline, corner: usize, way: Vec2| {
        way.cross(outline.normal(corner)) >= 0.0 && outline.normal(outline.before(corner)).cross(way) >= 0.0
    };
    let length = between.length();
    (distance > slack
        && is_furthest(own, corner, between)
        && is_furthest(other, nearest, -frame.rotation.unapply(between)))
    .then(|| CoreGap::new(length, between / length, [on_own, other.corners[nearest]]))
}
