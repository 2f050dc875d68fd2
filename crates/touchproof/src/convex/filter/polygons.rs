//! Small polygons, by the normals of their edges.

use fearless_simd::f32x8;
use fearless_simd::prelude::*;

use super::Proved;
use super::relative::{SINGLE_ERROR, SINGLE_SIZES};
use crate::convex::Pair;
use crate::math::{Vector, with_simd};
use crate::shape::{Core, Outline, Rim};

/// Hands over both outlines, and the second one's frame as cosine, sine and origin. `None` where one has no outline.
#[inline(always)]
pub(in crate::convex) fn with_outlines<V: Vector, T>(
    pair: &Pair<'_, V>,
    work: impl FnOnce(&Outline, &Outline, [f64; 4]) -> T,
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
    let (a, b) = (outline(&pair.a.convex.core, &mut first)?, outline(&pair.b.convex.core, &mut second)?);
    Some(work(a, b, pair.planar_frame()))
}

/// `a b + c`. Single precision only yields verdicts, so it may round once.
#[inline(always)]
fn times_plus<S: Simd, F: SimdFloat<S>>(a: F, b: F, c: F) -> F {
    if size_of::<F::Element>() == size_of::<f32>() { a.mul_add(b, c) } else { a * b + c }
}

/// How far the whole of `other` lies beyond each edge of `own`: lengths measured on the pair, within its slack.
#[inline(always)]
fn gaps_beyond<S: Simd, F: SimdFloat<S>>(own: &Rim<F::Element>, other: &Rim<F::Element>, frame: [F; 4]) -> F {
    let ([cos, sin, origin_x, origin_y], simd) = (frame, frame[0].token());
    let (x, y) = (F::from_slice(simd, &own.normals[0]), F::from_slice(simd, &own.normals[1]));
    let (local_x, local_y) = (times_plus(x, cos, y * sin), times_plus(y, cos, -(x * sin)));
    let mut heights = [x; Outline::MOST_EDGES];
    for (height, &[corner_x, corner_y]) in heights.iter_mut().zip(&other.corners) {
        *height = times_plus(local_x, F::splat(simd, corner_x), local_y * corner_y);
    }
    let [a, b, c, d, e, f, g, h] = heights;
    let lowest = a.min(b).min(c.min(d)).min(e.min(f).min(g.min(h)));
    lowest + times_plus(x, origin_x, times_plus(y, origin_y, -F::from_slice(simd, &own.offsets)))
}

/// The gaps beyond the edges of each polygon.
#[inline(always)]
pub(in crate::convex) fn edge_gaps<S: Simd, F: SimdFloat<S>>(
    simd: S,
    a: &Rim<F::Element>,
    b: &Rim<F::Element>,
    [cos, sin, x, y]: [F::Element; 4],
) -> [F; 2] {
    let [cos, sin, x, y] = [F::splat(simd, cos), F::splat(simd, sin), F::splat(simd, x), F::splat(simd, y)];
    let undone = [cos, -sin, -(x * cos + y * sin), x * sin - y * cos];
    [gaps_beyond(a, b, [cos, sin, x, y]), gaps_beyond(b, a, undone)]
}

#[inline(always)]
pub(crate) fn widest_gap<S: Simd>(simd: S, a: &Outline, b: &Outline, frame: [f32; 4]) -> f32 {
    let [of_a, of_b]: [f32x8<S>; 2] = edge_gaps(simd, &a.single, &b.single, frame);
    of_a.max(of_b).reduce_max()
}

fn one_pair(a: &Outline, b: &Outline, cos: f32, sin: f32, x: f32, y: f32) -> f32 {
    with_simd!(simd => widest_gap(simd, a, b, [cos, sin, x, y]))
}

#[inline(always)]
pub(super) fn polygons<V: Vector>(pair: &Pair<'_, V>, limit: f64) -> Proved {
    let widest = with_outlines(
        pair,
        #[inline(always)]
        |a, b, [cos, sin, x, y]| one_pair(a, b, cos as f32, sin as f32, x as f32, y as f32),
    );
    match widest {
        Some(gap) if SINGLE_SIZES.contains(&pair.size) => {
            Proved::by_widest_gap(gap.into(), limit, pair.slack + SINGLE_ERROR * pair.size)
        }
        _ => Proved::default(),
    }
}
