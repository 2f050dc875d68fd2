//! The filters on two whole shapes of space, straight from their poses: for one pair, or for one in each lane.

use fearless_simd::f64x2;
use fearless_simd::prelude::*;

use crate::convex::filter::{Proved, Relative, Sifted, boxes, ovals, point_and_box, segments};
use crate::math::{Lanes, Trio, Vec3, with_simd};
use crate::shape::{Convex, Family, Kind, Placed, Sketch};

/// The first family that both shapes allow.
#[inline(always)]
pub(crate) fn family(a: &Placed<'_, Vec3>, b: &Placed<'_, Vec3>) -> Option<Family> {
    Family::ALL.get((a.geometry.sketch.families & b.geometry.sketch.families).trailing_zeros() as usize).copied()
}

/// Whether the pair in each lane, which must be of the family, is within `distance`.
#[inline(always)]
pub(crate) fn sift<'a, S: Simd, T: Lanes>(
    simd: S,
    like: T,
    family: Family,
    pairs: impl Fn(usize) -> [&'a Placed<'a, Vec3>; 2],
    distance: f64,
) -> Sifted<T> {
    let sketch = |i: usize, side: usize| -> &Sketch { &pairs(i)[side].geometry.sketch };
    let reaches = like.gather(|i| sketch(i, 0).reach + sketch(i, 1).reach);
    let limit = like.gather(|i| sketch(i, 0).radius + sketch(i, 1).radius) + like.constant(distance);
    let pair = Relative::of_poses(like, |i| [&pairs(i)[0].pose, &pairs(i)[1].pose], reaches, limit);
    let proved: Proved = match family {
        Family::Segments => segments(
            &pair,
            [Trio::gather(like, |i| sketch(i, 0).ends[0]), Trio::gather(like, |i| sketch(i, 0).ends[1])],
            [Trio::gather(like, |i| sketch(i, 1).ends[0]), Trio::gather(like, |i| sketch(i, 1).ends[1])],
        ),
        Family::Boxes => boxes(
            &pair,
            Trio::gather(like, |i| sketch(i, 0).oval.diagonal),
            Trio::gather(like, |i| sketch(i, 1).oval.diagonal),
        ),
        Family::PointAndBox => point_and_box(
            &pair,
            [Trio::gather(like, |i| sketch(i, 0).oval.center), Trio::gather(like, |i| sketch(i, 1).oval.center)],
            [Trio::gather(like, |i| sketch(i, 0).oval.diagonal), Trio::gather(like, |i| sketch(i, 1).oval.diagonal)],
        ),
        Family::Ovals => {
            // Only convex shapes have a family.
            let core = |i: usize, side: usize| match &pairs(i)[side].geometry.kind {
                Kind::Convex(convex) => &convex.core,
                Kind::Concave(_) => &Convex::DOT.core,
            };
            return ovals(simd, &pair, core, |i, side| &sketch(i, side).oval);
        }
    };
    Sifted { proved: proved.only(pair.in_range), open: 0, direction: pair.origin }
}

/// The verdict on one pair, or else maybe a direction for the search.
#[inline(always)]
fn sift_one(family: Family, a: &Placed<'_, Vec3>, b: &Placed<'_, Vec3>, distance: f64) -> Result<bool, Option<Vec3>> {
    with_simd!(simd => {
        let sifted = sift(simd, f64x2::splat(simd, 0.0), family, |_| [a, b], distance);
        sifted.proved.verdict().ok_or_else(|| sifted.start(0))
    })
}

pub(super) fn within(family: Family, a: &Placed<'_, Vec3>, b: &Placed<'_, Vec3>, distance: f64) -> bool {
    sift_one(family, a, b, distance).unwrap_or_else(|start| a.searched_within(b, distance, start))
}
