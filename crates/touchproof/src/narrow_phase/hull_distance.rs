//! Exact questions about the hulls of rational points: their distance, by GJK, and a point that two pieces share.

use std::cmp::Ordering;

use dashu_int::ops::Gcd;

use super::exact_pair::ExactSupportPoint;
use super::gjk::ExactClosestPoint;
use super::{ConvexPair, Proof, proof, proof_point};
use crate::exact::{Int, IntVec, RationalPoint, lowest_bit, to_int};
use crate::math::{Vec3, Vector};

/// The least multiple of a number and all the weights.
fn common_weight<'p>(points: impl Iterator<Item = &'p RationalPoint>, number: Int) -> Int {
    points.fold(number, |common, point| &point.weight / Int::from((&common).gcd(&point.weight)) * common)
}

/// The point times a multiple of its weight.
fn over(point: &RationalPoint, weight: &Int) -> IntVec {
    &point.scaled * &(weight / &point.weight)
}

fn difference(from: &IntVec, to: &IntVec) -> ExactSupportPoint<Vec3> {
    ExactSupportPoint { point: to - from, locals: [Vec3::ZERO; 2] }
}

/// A world point of both pieces, where a simplex proves that they touch.
pub(crate) fn common_point<V: Vector>(pair: &ConvexPair<'_, V>) -> Option<RationalPoint> {
    let Proof::Simplex(simplex) = proof(pair)? else { return None };
    let frames = [pair.a, pair.b].map(|piece| piece.poses().rational_frame());
    let place = |locals: &[Vec<_>; 2], side: usize| Some(frames[side].apply(&proof_point::<V>(&locals[side]).ok()?));
    let ends: Vec<_> =
        simplex.iter().map(|locals| Some([place(locals, 0)?, place(locals, 1)?])).collect::<Option<_>>()?;
    let weight = common_weight(ends.as_flattened().iter(), Int::ONE);
    let ends: Vec<_> = ends.iter().map(|ends| ends.each_ref().map(|end| over(end, &weight))).collect();
    let differences: Vec<_> = ends.iter().map(|[from, to]| difference(from, to)).collect();
    let closest = ExactClosestPoint::of(&differences);
    // The point divides the way between the nearest points of the cores as the radii do.
    let radii = Some([pair.a.convex.radius, pair.b.convex.radius]).filter(|_| pair.radii() > 0.0).unwrap_or([1.0; 2]);
    let [own, theirs] = radii.map(|radius| to_int(radius, lowest_bit(radii)));
    let mut sum = RationalPoint { scaled: IntVec::default(), weight: Int::ZERO };
    for (vertex, share) in closest.vertices.iter().zip(&closest.weights) {
        let [from, to] = &ends[differences.iter().position(|difference| difference.point == vertex.point)?];
        sum.scaled = &sum.scaled + &(&(&(from * &theirs) + &(to * &own)) * share);
        sum.weight += share * (&own + &theirs) * &weight;
    }
    Some(sum)
}

/// How the distance compares with the sum of two widths, which is not negative. Neither list is empty.
pub(crate) fn compare_distance(hulls: [&[RationalPoint]; 2], widths: [f64; 2]) -> Ordering {
    let unit = lowest_bit(widths).min(0);
    let scale = Int::ONE << unit.unsigned_abs() as usize;
    let common = common_weight(hulls.into_iter().flatten(), scale.clone());
    let (direction, height) = nearest(hulls, &common);
    let limit = (to_int(widths[0], unit) + to_int(widths[1], unit)) * (common / scale);
    (&height * &height).cmp(&(&limit * &limit * direction.dot(&direction).max(Int::ONE)))
}

/// The shortest vector from the first hull to the second. Neither list is empty.
pub(crate) fn shortest_offset(hulls: [&[RationalPoint]; 2]) -> RationalPoint {
    let common = common_weight(hulls.into_iter().flatten(), Int::ONE);
    let (direction, height) = nearest(hulls, &common);
    RationalPoint { scaled: &direction * &height, weight: direction.dot(&direction).max(Int::ONE) * common }
}

/// The direction of that vector, and their scalar product times a common multiple of the weights.
fn nearest(hulls: [&[RationalPoint]; 2], common: &Int) -> (IntVec, Int) {
    let [first, second] = hulls.map(|points| points.iter().map(|point| over(point, common)).collect::<Vec<_>>());
    let furthest = |points: &[IntVec], direction: &IntVec| {
        (0..points.len()).max_by_key(|&index| points[index].dot(direction)).unwrap_or(0)
    };
    let mut simplex = vec![difference(&first[0], &second[0])];
    loop {
        let ExactClosestPoint { vertices, direction, .. } = ExactClosestPoint::of(&simplex);
        let height = vertices[0].point.dot(&direction);
        let lowest = difference(&first[furthest(&first, &direction)], &second[furthest(&second, &-&direction)]);
        if lowest.point.dot(&direction) >= height {
            return (direction, height);
        }
        simplex = vertices.into_iter().chain([lowest]).collect();
    }
}
