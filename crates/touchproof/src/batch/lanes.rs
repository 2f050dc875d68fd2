//! Verdicts with one pair in each of eight lanes. Pairs wait with others of their family until there are eight.

use fearless_simd::f32x8;
use fearless_simd::prelude::*;

use super::PlacedPair;
use crate::convex::filter::{Proved, Relative, boxes, ovals, search_from, segments};
use crate::convex::{Pair, Piece};
use crate::math::{Lanes, Pose, Trio, Vec3, Vector, cast, lanes_in, with_simd};
use crate::shape::{Convex, Core, Family, Geometry, Kind, Placed, Sketch};

const WIDTH: usize = 8;
const ALL_LANES: u32 = (1 << WIDTH) - 1;

#[derive(Clone, Copy)]
struct Waiting<'a> {
    geometries: [&'a Geometry<Vec3>; 2],
    poses: [&'a Pose<Vec3>; 2],
    index: usize,
}

impl<'a> Waiting<'a> {
    #[inline(always)]
    fn of<V: Vector>((a, b): &'a (Placed<'_, V>, Placed<'_, V>), index: usize) -> Option<Self> {
        Some(Self {
            geometries: [cast(a.geometry)?, cast(b.geometry)?],
            poses: [cast(&a.pose)?, cast(&b.pose)?],
            index,
        })
    }

    #[inline(always)]
    fn sketch(&self, side: usize) -> &'a Sketch {
        &self.geometries[side].sketch
    }

    /// Only convex shapes have a family.
    #[inline(always)]
    fn convex(&self, side: usize) -> &'a Convex<Vec3> {
        match &self.geometries[side].kind {
            Kind::Convex(convex) => convex,
            Kind::Concave(_) => &Convex::DOT,
        }
    }

    fn pair(&self) -> Pair<'a, Vec3> {
        Pair::new(Piece::whole(self.convex(0), self.poses[0]), Piece::whole(self.convex(1), self.poses[1]))
    }
}

pub(super) fn touches<V: Vector>(pairs: &[PlacedPair<'_, V>], verdicts: &mut [bool]) {
    let Some(first) = pairs.first().and_then(|pair| Waiting::of(pair, 0)) else {
        return pairs.iter().zip(verdicts).for_each(|((a, b), verdict)| *verdict = a.touches(b));
    };
    let (mut queues, mut counts) = ([[first; WIDTH]; Family::ALL.len()], [0; Family::ALL.len()]);
    for (index, pair @ (a, b)) in pairs.iter().enumerate() {
        if let Some(touching) = a.balls_within(b, 0.0) {
            verdicts[index] = touching;
            continue;
        }
        let family = (a.geometry.sketch.families & b.geometry.sketch.families).trailing_zeros() as usize;
        let (Some(queue), Some(waiting)) = (queues.get_mut(family), Waiting::of(pair, index)) else {
            verdicts[index] = a.touches(b);
            continue;
        };
        queue[counts[family] % WIDTH] = waiting;
        counts[family] += 1;
        if counts[family] % WIDTH == 0 {
            settle(Family::ALL[family], queue, verdicts);
        }
    }
    for ((family, queue), count) in Family::ALL.into_iter().zip(&mut queues).zip(counts.map(|count| count % WIDTH)) {
        if count > 0 {
            let last = queue[count - 1];
            queue[count..].fill(last);
            settle(family, queue, verdicts);
        }
    }
}

fn settle(family: Family, group: &[Waiting<'_>; WIDTH], verdicts: &mut [bool]) {
    let mut starts = None;
    let Proved { apart, touching } = match family {
        Family::Segments => with_simd!(simd => {
            let (pair, in_range) = relative(simd, group);
            let ends = [end(pair.size, group, 0, 0), end(pair.size, group, 0, 1)];
            segments(&pair, ends, [end(pair.size, group, 1, 0), end(pair.size, group, 1, 1)]).only(in_range)
        }),
        Family::Boxes => with_simd!(simd => {
            let (pair, in_range) = relative(simd, group);
            let a = Trio::gather(pair.size, |i| group[i].sketch(0).oval.diagonal);
            boxes(&pair, a, Trio::gather(pair.size, |i| group[i].sketch(1).oval.diagonal)).only(in_range)
        }),
        Family::Ovals => with_simd!(simd => {
            let (pair, in_range) = relative(simd, group);
            let cores = |i: usize| -> [&Core<Vec3>; 2] { [&group[i].convex(0).core, &group[i].convex(1).core] };
            let both = |i: usize| [&group[i].sketch(0).oval, &group[i].sketch(1).oval];
            let (proved, Trio(x, y, z), open) = ovals(simd, &pair, cores, both);
            starts = Some((open & in_range, [x.to_array(), y.to_array(), z.to_array()]));
            proved.only(in_range)
        }),
    };
    for (lane, waiting) in group.iter().enumerate() {
        verdicts[waiting.index] = touching >> lane & 1 != 0;
    }
    for lane in lanes_in(ALL_LANES & !(apart | touching)) {
        let pair = group[lane].pair();
        let direction = starts.filter(|(open, _)| open >> lane & 1 != 0).map(|(_, all)| all.map(|x| x[lane].into()));
        verdicts[group[lane].index] = match direction.and_then(|direction| search_from(direction.into(), pair.size)) {
            Some(start) => pair.searched(0.0, start).0,
            None => pair.touches(),
        };
    }
}

#[inline(always)]
fn relative<S: Simd>(simd: S, group: &[Waiting<'_>; WIDTH]) -> (Relative<f32x8<S>>, u32) {
    let like = f32x8::splat(simd, 0.0);
    let reaches = like.gather(|i| group[i].sketch(0).reach + group[i].sketch(1).reach);
    let radii = like.gather(|i| group[i].sketch(0).radius + group[i].sketch(1).radius);
    Relative::of_poses(like, |i| group[i].poses, reaches, radii)
}

#[inline(always)]
fn end<T: Lanes>(like: T, group: &[Waiting<'_>; WIDTH], side: usize, end: usize) -> Trio<T> {
    Trio::gather(like, |i| group[i].sketch(side).ends[end])
}
