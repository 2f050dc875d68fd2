//! Small polygons, by the normals of their edges.

use fearless_simd::f64x8;
use fearless_simd::prelude::*;

use super::Proved;
use crate::convex::Pair;
use crate::math::{Frame, Matrix, Vec2, Vector, VectorExt, with_simd};
use crate::shape::{Core, Outline};

/// Hands over both outlines, with each one's frame in the other's: first the second's. `None` where one has no outline.
#[inline(always)]
pub(in crate::convex) fn with_outlines<V: Vector, T>(
    pair: &Pair<'_, V>,
    work: impl FnOnce([&Outline; 2], &[Frame<Vec2>; 2]) -> T,
) -> Option<T> {
    #[inline(always)]
    fn outline<'a, V: Vector>(core: &'a Core<V>, room: &'a mut Option<Outline>) -> Option<&'a Outline> {
        match core {
            Core::Hull(hull) => hull.outline.as_deref(),
            Core::Cuboid(half) if V::DIM == 2 => Some(room.insert(Outline::of_rectangle(half[0], half[1]))),
            _ => None,
        }
    }
    let (mut first, mut second) = (None, None);
    let outlines = [outline(&pair.a.convex.core, &mut first)?, outline(&pair.b.convex.core, &mut second)?];
    let planar = |vector: V| Vec2::new(vector[0], vector[1]);
    let (along, origin) = (planar(pair.b_in_a.rotation.columns[0]), planar(pair.b_in_a.origin));
    let rotation = Matrix { columns: [along, along.left(), Vec2::ZERO] };
    let a_in_b = Frame { rotation: rotation.transposed(), origin: -rotation.unapply(origin) };
    Some(work(outlines, &[Frame { rotation, origin }, a_in_b]))
}

/// How far the whole of `other` lies beyond each edge of `own`: lengths measured on the pair, within its slack.
#[inline(always)]
pub(in crate::convex) fn edge_gaps<S: Simd>(
    simd: S,
    own: &Outline,
    other: &Outline,
    other_in_own: &Frame<Vec2>,
) -> f64x8<S> {
    let (x, y) = (f64x8::load_array_ref(simd, &own.normals[0]), f64x8::load_array_ref(simd, &own.normals[1]));
    let ([along, up, _], origin) = (other_in_own.rotation.columns, other_in_own.origin);
    let (local_x, local_y) = (x * along.x + y * along.y, x * up.x + y * up.y);
    let mut lowest = f64x8::splat(simd, f64::INFINITY);
    for &[p, q, r, s] in other.corners.as_chunks().0.iter().take(other.count.div_ceil(4)) {
        let first = (local_x * p.x + local_y * p.y).min(local_x * q.x + local_y * q.y);
        lowest = lowest.min(first.min((local_x * r.x + local_y * r.y).min(local_x * s.x + local_y * s.y)));
    }
    lowest + (x * origin.x + y * origin.y - f64x8::load_array_ref(simd, &own.offsets))
}

fn widest_gap(a: &Outline, b: &Outline, frames: &[Frame<Vec2>; 2]) -> f64 {
    with_simd!(simd => edge_gaps(simd, a, b, &frames[0]).max(edge_gaps(simd, b, a, &frames[1])).reduce_max())
}

#[inline(always)]
pub(super) fn polygons<V: Vector>(pair: &Pair<'_, V>, limit: f64) -> Proved {
    let widest = with_outlines(pair, |[a, b], frames| widest_gap(a, b, frames));
    widest.map_or_else(Proved::default, |gap| Proved::by_widest_gap(gap, limit, pair.slack))
}
