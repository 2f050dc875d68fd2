//! Two boxes, by their separating axes.
//!
//! An entry of the relative rotation is within 50u. A gap weighs entries by under twice the size in all, and the offset
//! adds 120u, so each gap is within the slack.

use super::{Proved, Relative};
use crate::math::{Lanes, Trio};

/// Turning a box until two edges at a small sine `s` are parallel moves it, and every gap across a face, by at most
/// `π/2 · s` of the size each.
const TURNED_BY: f64 = 4.0;

/// The gaps between the shadows on all 15 axes.
pub(in crate::convex) struct BoxGaps<T> {
    /// On the axes of the first box, and on those of the second.
    pub faces: [Trio<T>; 2],
    /// For each axis of the second box, on its cross products with those of the first. These are not of unit length.
    pub edges: [Trio<T>; 3],
}

impl<T: Lanes> BoxGaps<T> {
    /// Each of `normals` is the cross product of the other two columns, which for a true rotation is that column.
    #[inline(always)]
    pub fn new(pair: &Relative<T>, normals: &[Trio<T>; 3], a: Trio<T>, b: Trio<T>) -> Self {
        let ([x, y, z], offset) = (pair.columns, pair.origin);
        let (spans, normals) = ([x.abs(), y.abs(), z.abs()], [normals[0].abs(), normals[1].abs(), normals[2].abs()]);
        Self {
            faces: [
                offset.abs() - a - b.through(&spans),
                offset.back_through(&pair.columns).abs() - b - a.back_through(&spans),
            ],
            edges: [
                x.cross(offset).abs() - a.cross_sum(spans[0]).plus(normals[2], b.1).plus(normals[1], b.2),
                y.cross(offset).abs() - a.cross_sum(spans[1]).plus(normals[0], b.2).plus(normals[2], b.0),
                z.cross(offset).abs() - a.cross_sum(spans[2]).plus(normals[1], b.0).plus(normals[0], b.1),
            ],
        }
    }
}

/// Takes the half extents. No axis is longer than 1, so no gap is overstated.
#[inline(always)]
pub(crate) fn boxes<T: Lanes>(pair: &Relative<T>, a: Trio<T>, b: Trio<T>) -> Proved {
    let BoxGaps { faces, edges } = BoxGaps::new(pair, &pair.columns, a, b);
    let face = faces[0].highest().at_least(faces[1].highest());
    let widest = edges[0].highest().at_least(edges[1].highest()).at_least(edges[2].highest().at_least(face));
    let mut proved = Proved::by_widest_gap(widest, pair.limit, pair.slack);
    if (proved.apart | proved.touching).count_ones() as usize != T::COUNT {
        // Parallel edges span no axis, but where there are any, the faces alone decide.
        let [x, y, z] = pair.columns;
        let sine = least_sine(x).at_most(least_sine(y)).at_most(least_sine(z));
        let turned = sine * pair.size * sine.constant(TURNED_BY);
        proved.touching |= (-pair.slack - pair.slack - turned).exceeds(face);
    }
    proved
}

/// No less than the sine between a unit vector and the axis that it is nearest to.
#[inline(always)]
fn least_sine<T: Lanes>(unit: Trio<T>) -> T {
    (unit.abs().next() + unit.abs().last()).lowest()
}

/// Takes the centres and half extents of two boxes, one of which is a point.
#[inline(always)]
pub(crate) fn point_and_box<T: Lanes>(pair: &Relative<T>, centers: [Trio<T>; 2], halves: [Trio<T>; 2]) -> Proved {
    #[inline(always)]
    fn signed_distance<T: Lanes>(point: Trio<T>, half: Trio<T>) -> T {
        let (gaps, zero) = (point.abs() - half, half.0.constant(0.0));
        let outside = gaps.at_least(zero);
        outside.dot(outside).root() + gaps.highest().at_most(zero)
    }
    // Each centre is measured against the other box. One is the distance, and the other is no less.
    let step = pair.place(centers[1]) - centers[0];
    let distance =
        signed_distance(step, halves[0]).at_most(signed_distance(step.back_through(&pair.columns), halves[1]));
    Proved::by_distance(distance, pair.limit, pair.slack)
}

/// Takes the second rectangle's frame in the first one's as cosine, sine and origin, and gives the widest gap.
#[inline(always)]
pub(crate) fn rectangles<T: Lanes>([cos, sin, x, y]: [T; 4], a: [T; 2], b: [T; 2]) -> T {
    #[inline(always)]
    fn across_sides<T: Lanes>([x, y]: [T; 2], [cos, sin]: [T; 2], own: [T; 2], other: [T; 2]) -> T {
        let width = cos.times_plus(other[0], sin.times_plus(other[1], own[0]));
        (x.size() - width).at_least(y.size() - sin.times_plus(other[0], cos.times_plus(other[1], own[1])))
    }
    let (spans, seen_from_b) = ([cos.size(), sin.size()], [x.times_plus(cos, y * sin), y * cos - x * sin]);
    across_sides([x, y], spans, a, b).at_least(across_sides(seen_from_b, spans, b, a))
}
