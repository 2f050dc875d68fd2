//! The filters on two whole shapes, straight from their poses: for one pair, or for one in each lane.

use fearless_simd::f64x2;
use fearless_simd::prelude::*;

use crate::convex::filter::{
    Proved, Relative, SINGLE_ERROR, Sifted, boxes, in_single_range, ovals, point_and_box, rectangles, segments,
    widest_gap,
};
use crate::math::{Lanes, MOST_LANES, Rotation, Trio, Vec2, Vec3, Vector, with_simd};
use crate::shape::{Convex, Family, Kind, Placed, Sketch};

/// The first family that both shapes allow.
#[inline(always)]
pub(crate) fn family<V: Vector>(a: &Placed<'_, V>, b: &Placed<'_, V>) -> Option<Family> {
    Family::ALL.get((a.geometry.sketch.families & b.geometry.sketch.families).trailing_zeros() as usize).copied()
}

pub(crate) trait Sift: Vector {
    /// Whether the pair in each lane, which must be of the family, is within `distance`.
    fn sift<'a, S: Simd, T: Lanes>(
        simd: S,
        like: T,
        family: Family,
        shape: impl Fn(usize, usize) -> &'a Placed<'a, Self>,
        distance: f64,
    ) -> Sifted<T>;
}

/// The sum of both reaches, and how far apart the cores may be.
#[inline(always)]
fn extents<'a, T: Lanes>(like: T, sketch: impl Fn(usize, usize) -> &'a Sketch, distance: f64) -> (T, T) {
    let radii = like.gather(|i| sketch(i, 0).radius + sketch(i, 1).radius);
    (like.gather(|i| sketch(i, 0).reach + sketch(i, 1).reach), radii + like.constant(distance))
}

impl Sift for Vec3 {
    #[inline(always)]
    fn sift<'a, S: Simd, T: Lanes>(
        simd: S,
        like: T,
        family: Family,
        shape: impl Fn(usize, usize) -> &'a Placed<'a, Self>,
        distance: f64,
    ) -> Sifted<T> {
        let sketch = |i: usize, side: usize| &shape(i, side).geometry.sketch;
        let (reaches, limit) = extents(like, sketch, distance);
        let pair = Relative::of_poses(like, |i| [&shape(i, 0).pose, &shape(i, 1).pose], reaches, limit);
        // A closure would not be inlined, and so would lose the instruction set.
        macro_rules! of_both {
            ($($field:tt)+) => {
                [Trio::gather(like, |i| sketch(i, 0).$($field)+), Trio::gather(like, |i| sketch(i, 1).$($field)+)]
            };
        }
        let proved = match family {
            Family::Segments => {
                let ([p, r], [q, s]) = (of_both!(ends[0]), of_both!(ends[1]));
                segments(&pair, [p, q], [r, s])
            }
            Family::Boxes => {
                let [a, b] = of_both!(oval.diagonal);
                boxes(&pair, a, b)
            }
            Family::PointAndBox => point_and_box(&pair, of_both!(oval.center), of_both!(oval.diagonal)),
            Family::Hulls => {
                // Only convex shapes have a family.
                let core = |i: usize, side: usize| match &shape(i, side).geometry.kind {
                    Kind::Convex(convex) => &convex.core,
                    Kind::Concave(_) => &Convex::DOT.core,
                };
                return ovals(simd, &pair, core, |i, side| &sketch(i, side).oval);
            }
        };
        Sifted::closed(proved.only(pair.in_range), like)
    }
}

impl Sift for Vec2 {
    #[inline(always)]
    fn sift<'a, S: Simd, T: Lanes>(
        simd: S,
        like: T,
        family: Family,
        shape: impl Fn(usize, usize) -> &'a Placed<'a, Self>,
        distance: f64,
    ) -> Sifted<T> {
        #[inline(always)]
        fn gather<T: Lanes>(like: T, vector: impl Fn(usize) -> Vec2) -> [T; 2] {
            [like.gather(|i| vector(i).x), like.gather(|i| vector(i).y)]
        }
        let sketch = |i: usize, side: usize| &shape(i, side).geometry.sketch;
        let (reaches, limit) = extents(like, sketch, distance);
        let [cos, sin] = gather(like, |i| shape(i, 0).pose.rotation.to_array().into());
        let [cos_b, sin_b] = gather(like, |i| shape(i, 1).pose.rotation.to_array().into());
        let [x, y] = gather(like, |i| shape(i, 1).pose.position - shape(i, 0).pose.position);
        let frame = [cos * cos_b + sin * sin_b, cos * sin_b - sin * cos_b, cos * x + sin * y, cos * y - sin * x];
        let gap = if let Family::Boxes = family {
            let a = gather(like, |i| Self::from_3d(sketch(i, 0).oval.diagonal));
            rectangles(frame, a, gather(like, |i| Self::from_3d(sketch(i, 1).oval.diagonal)))
        } else {
            let mut gaps = [f32::NAN; MOST_LANES];
            for (i, gap) in gaps.iter_mut().enumerate().take(T::COUNT) {
                if let (Some(a), Some(b)) = (&sketch(i, 0).outline, &sketch(i, 1).outline) {
                    let [cos, sin, x, y] = &frame;
                    *gap = widest_gap(simd, a, b, [cos.lane(i), sin.lane(i), x.lane(i), y.lane(i)].map(|x| x as f32));
                }
            }
            like.gather_singles(&gaps)
        };
        let size = reaches + x.size() + y.size() + limit;
        let proved = Proved::by_widest_gap(gap, limit, size * like.constant(SINGLE_ERROR));
        Sifted::closed(proved.only(in_single_range(size)), like)
    }
}

/// The verdict on one pair of space, which must be of the family.
pub(super) fn within(family: Family, a: &Placed<'_, Vec3>, b: &Placed<'_, Vec3>, distance: f64) -> bool {
    with_simd!(simd => {
        let sifted = Vec3::sift(simd, f64x2::splat(simd, 0.0), family, |_, side| [a, b][side], distance);
        match sifted.proved.verdict() {
            Some(touching) => touching,
            None => a.searched_within(b, distance, sifted.start(0)),
        }
    }, else { a.convex_pair(b).is_some_and(|pair| pair.within(distance)) })
}
