//! The signed distance between cores of which one is a quadric: the greatest separation over all directions.
//!
//! A local maximum above zero is the global one. In overlap there are several, and EPA bounds where the best may be.

use smallvec::SmallVec;

use super::ascent::{AxisGap, gap_on_axis, maximize_gap};
use super::newton::{NewtonResult, newton_distance};
use crate::math::{Frame, Vector, VectorExt, power_of_two};
use crate::narrow_phase::epa::{Flat, Next};
use crate::narrow_phase::gjk::{ACCURACY, Intersection, Simplex, SupportPoint};
use crate::narrow_phase::pair::ConvexPair;
use crate::narrow_phase::separation::CoreDistance;
use crate::narrow_phase::{epa, gjk};
use crate::shape::{Core, QuadricKind, project_on_quadric};

/// An overlap is measured until no escape can be shorter by this share of the pair's size. That is under four of the
/// sizes that the manual speaks of, so this is within its 1e-7.
const DEPTH_ACCURACY: f64 = power_of_two(-26);
/// A shallow one is also measured to this share of itself, so that it is not taken for a gap or the reverse.
const SHALLOW_ACCURACY: f64 = power_of_two(-10);
/// Where escape directions tie, as between coaxial cylinders, no polytope of a sensible size shows that. It is then given up
/// after this many vertices, and more for each vertex of a hull, and the search climbs from its most promising sides.
const EPA_VERTICES: usize = 96;
const EPA_VERTICES_A_HULL_VERTEX: usize = 8;
const MOST_CLIMBS: usize = 192;
/// A smaller coordinate of a normal is likely to be noise.
const NOISE: f64 = power_of_two(-40);

/// A typical radius of curvature.
pub(super) fn curvature_radius<V: Vector>(pair: &ConvexPair<'_, V>) -> f64 {
    [pair.a.convex, pair.b.convex].iter().filter(|convex| !convex.is_polytope()).map(|convex| convex.reach).sum()
}

#[inline(never)]
pub(crate) fn distance<V: Vector>(pair: &ConvexPair<'_, V>, start: V) -> CoreDistance<V> {
    // A local maximum below this may be on the far side, or one of several escape directions.
    let floor = -ACCURACY * pair.size;
    let is_global = |axis: &AxisGap<V>| axis.is_settled && axis.gap >= floor;
    let (start, first) = match projected_start(pair, start) {
        Ok(start) => (start, newton_distance(pair, start, floor)),
        Err(result) => (start, result),
    };
    let mut axis = match first {
        NewtonResult::Settled(found) => settled_axis(pair, &found),
        NewtonResult::Overlap | NewtonResult::Failed => gap_on_axis(pair, start.unit().unwrap_or(V::axis(0))),
    };
    if !is_global(&axis) {
        let mut simplex = Simplex::default();
        axis = match gjk::intersect(pair, 0.0, start, &mut simplex) {
            Intersection::Apart(direction) => local_maximum(pair, direction),
            Intersection::Touching => penetration(pair, &simplex, axis),
            Intersection::Unsure => match maximize_gap(pair, start) {
                found if is_global(&found) => found,
                found => penetration(pair, &simplex, found),
            },
        };
    }
    let AxisGap { normal, gap, vertex, .. } = snapped_to_axes(pair, axis);
    CoreDistance { distance: gap, normal, points: [vertex.a, vertex.b] }
}

/// Alternating projections: the other core's support point is projected on a cylinder or cone, which gives the next
/// direction. That is the whole answer where a vertex is closest, and else a better start for Newton's method.
#[inline(always)]
fn projected_start<V: Vector>(pair: &ConvexPair<'_, V>, start: V) -> Result<V, NewtonResult<V>> {
    const PROJECTIONS: usize = 2;
    let (a, b, frame) = (&pair.a.convex.core, &pair.b.convex.core, &pair.b_in_a);
    let has_closed_form = |core: &Core<V>| {
        core.as_quadric().filter(|quadric| V::DIM == 3 && quadric.kind != QuadricKind::Ellipsoid).copied()
    };
    let (quadric, other, is_first) = match (has_closed_form(a), has_closed_form(b)) {
        (Some(quadric), _) => (quadric, b, true),
        (None, Some(quadric)) => (quadric, a, false),
        (None, None) => return Ok(start),
    };
    // The other core's frame in the quadric's.
    let reversed = || Frame { rotation: frame.rotation.transposed(), origin: frame.unapply(V::ZERO) };
    let (inner, mut outwards) = if is_first { (*frame, start) } else { (reversed(), -frame.rotation.unapply(start)) };
    let as_normal = |outwards: V| if is_first { outwards } else { -frame.rotation.apply(outwards) };
    let mut point = other.support(-inner.rotation.unapply(outwards));
    for _ in 0..PROJECTIONS {
        let Some(found) = project_on_quadric(&quadric, inner.apply(point)).filter(|found| found.distance > 0.0) else {
            return Err(NewtonResult::Overlap);
        };
        let next = other.support(-inner.rotation.unapply(found.normal));
        if next == point {
            let points = if is_first { [found.point, point] } else { [point, found.point] };
            return Err(NewtonResult::Settled(CoreDistance::new(found.distance, as_normal(found.normal), points)));
        }
        // Between the ends of an edge the projections swing to and fro.
        let is_close = (next - point).length_squared() < found.distance * found.distance;
        if !is_close {
            break;
        }
        (outwards, point) = (found.normal, next);
    }
    Ok(as_normal(outwards))
}

#[inline(always)]
fn settled_axis<V: Vector>(pair: &ConvexPair<'_, V>, found: &CoreDistance<V>) -> AxisGap<V> {
    let [a, b] = found.points;
    let vertex = SupportPoint { point: pair.b_in_a.apply(b) - a, a, b };
    AxisGap { normal: found.normal, gap: found.distance, vertex, is_settled: true }
}

/// A local maximum that is no lower than the start. Newton's method may jump, and the ascent never does.
fn local_maximum<V: Vector>(pair: &ConvexPair<'_, V>, start: V) -> AxisGap<V> {
    let lowest = gap_on_axis(pair, start.unit().unwrap_or(V::axis(0))).gap - pair.error_bound;
    match newton_distance(pair, start, f64::NEG_INFINITY) {
        NewtonResult::Settled(found) if found.distance >= lowest => settled_axis(pair, &found),
        _ => maximize_gap(pair, start),
    }
}

/// The proximal point method: the normal between the cores once they are pulled apart along a unit direction.
///
/// At a kink the gap falls off in proportion to the angle, so a climb from beside the best maximum may end on a lesser
/// one. Cores that are apart have only one maximum, and its gap falls short of the best by the square of that angle.
fn proximal_step<V: Vector>(pair: &ConvexPair<'_, V>, direction: V) -> V {
    let pull = -2.0 * gap_on_axis(pair, direction).gap.min(0.0);
    let b_in_a = Frame { origin: pair.b_in_a.origin + direction * pull, ..pair.b_in_a };
    local_maximum(&ConvexPair { b_in_a, size: pair.size + pull, ..*pair }, direction).normal
}

/// Parts that are aligned get the normal that they would on paper.
pub(super) fn snapped_to_axes<V: Vector>(pair: &ConvexPair<'_, V>, axis: AxisGap<V>) -> AxisGap<V> {
    let tidy = axis.normal.map(|x| if x.abs() < NOISE { 0.0 } else { x });
    let Some(normal) = (tidy != axis.normal).then(|| tidy.unit()).flatten() else { return axis };
    let gap = gap_on_axis(pair, normal).gap;
    if gap >= axis.gap - f64::EPSILON * pair.size { AxisGap { normal, gap, ..axis } } else { axis }
}

fn penetration<V: Vector>(pair: &ConvexPair<'_, V>, simplex: &Simplex<V>, mut best: AxisGap<V>) -> AxisGap<V> {
    let hull_size = |core: &Core<V>| core.as_hull().map_or(0, |hull| hull.vertices.len());
    let vertices =
        EPA_VERTICES + EPA_VERTICES_A_HULL_VERTEX * (hull_size(&pair.a.convex.core) + hull_size(&pair.b.convex.core));
    let tolerance = |gap: f64| (-gap * SHALLOW_ACCURACY).clamp(ACCURACY * pair.size, DEPTH_ACCURACY * pair.size);
    let (mut seen, mut grown) = (best, 0);
    // Each side of a polytope within the Minkowski difference bounds the gaps on the directions that lead through it.
    let mut open = SmallVec::<[(V, f64); 8]>::new();
    let outcome = epa::expand(pair, simplex, &mut |outwards, depth, furthest| {
        let gap = -furthest.point.dot(outwards);
        if gap > seen.gap {
            seen = AxisGap { normal: -outwards, gap, vertex: furthest, is_settled: false };
        }
        grown += 1;
        if -depth <= seen.gap + tolerance(seen.gap) || open.len() == MOST_CLIMBS {
            return Next::Stop;
        }
        open.extend((grown > vertices).then_some((-outwards, -depth)));
        if grown > vertices { Next::Skip } else { Next::Grow }
    });
    if let Err(Flat(across)) = outcome {
        open.extend([(across, f64::INFINITY), (-across, f64::INFINITY)]);
    }
    if seen.gap > best.gap + ACCURACY * pair.size || !best.is_settled {
        open.insert(0, (seen.normal, f64::INFINITY));
    }
    for (direction, bound) in open {
        if bound > best.gap + tolerance(best.gap) {
            let start = if bound.is_finite() { proximal_step(pair, direction) } else { direction };
            let axis = local_maximum(pair, start);
            let merit = |axis: &AxisGap<V>| axis.gap + if axis.is_settled { tolerance(axis.gap) } else { 0.0 };
            best = if merit(&axis) > merit(&best) { axis } else { best };
        }
    }
    best
}
