//! One step of conservative advancement (Mirtich, 1996), for any two shapes.
//!
//! The usual step divides the distance by a bound on the closing speed. We also bound the separation along an axis to
//! second order, which takes far longer steps when shapes slide or spin past each other.

use super::separation_function::{MotionBounds, distance_covered, first_root, separation_function, time_to_cover};
use crate::bvh::STOP;
use crate::math::{Vector, larger, smaller};
use crate::mid_phase::{CachedPair, near_pieces};
use crate::narrow_phase;
use crate::narrow_phase::{ConvexPair, Separation};
use crate::shape::Placed;

/// The usual [`GapTolerance::lookout`].
pub(crate) const LOOKOUT: f64 = 0.25;

/// Pieces that overlap may sink by this share of their depth in a step, up to this share of the smaller one's reach.
const OVERLAP_SINK: f64 = 0.05;
const MOST_SINK: f64 = 1e-4;

/// How near a step may bring two shapes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct GapTolerance {
    /// The gap that counts as contact. The others are measured from it.
    pub margin: f64,
    /// The gap that steps aim for.
    pub skin: f64,
    /// How much nearer one step may bring shapes that are within the skin and could not get on otherwise.
    pub sink: f64,
    /// Pieces of composite shapes are looked at within this share of the smaller shape's reach.
    pub lookout: f64,
}

pub(crate) struct Advancement<V> {
    /// Of the nearest pieces, measured in floats.
    pub nearest: Separation<V>,
    /// How long the shapes keep to the tolerance for certain. Above zero, and may be infinite.
    pub time: f64,
}

/// The time until the gap is at the level that the tolerance allows, given the time until it is at any level.
#[inline(always)]
fn allowed_time<V: Vector>(
    pair: &ConvexPair<'_, V>,
    gap: f64,
    motions: &[MotionBounds<V>; 2],
    tolerance: GapTolerance,
    time_above: impl Fn(f64) -> f64,
) -> f64 {
    let (gap, time_above) = (gap - tolerance.margin, |level: f64| time_above(smaller(level + tolerance.margin, gap)));
    let time = time_above(smaller(gap, tolerance.skin));
    if gap > 2.0 * tolerance.skin {
        return larger(time, time_to_cover(gap - tolerance.skin, motions));
    }
    // Allow extra penetration in proportion to the current depth. Otherwise overlapping shapes would advance only one
    // tiny tolerance per step.
    let most = MOST_SINK * smaller_reach(pair.a.convex.reach, pair.b.convex.reach);
    let sink = larger(tolerance.sink, smaller(-OVERLAP_SINK * gap, most));
    let least = time_to_cover(sink, motions);
    if time < least { larger(least, time_above(gap - sink)) } else { time }
}

fn step_of<V: Vector>(
    pair: &ConvexPair<'_, V>,
    motions: &[MotionBounds<V>; 2],
    tolerance: GapTolerance,
    guess: Option<V>,
) -> Advancement<V> {
    let [a, b] = motions;
    if a.max_spin * a.arm + b.max_spin * b.arm > 0.0 {
        let function = separation_function(pair, motions, guess);
        return Advancement {
            nearest: function.now,
            time: allowed_time(pair, function.now.distance, motions, tolerance, |level| function.time_above(level)),
        };
    }
    // Where nothing turns, the projections on the normal move in a parabola.
    let nearest = narrow_phase::measure(pair, guess);
    let (rate, bend) =
        (nearest.normal.dot(b.velocity - a.velocity), nearest.normal.dot(a.acceleration - b.acceleration) / 2.0);
    let time_above = |level: f64| first_root(nearest.distance - level, rate, bend);
    Advancement { nearest, time: allowed_time(pair, nearest.distance, motions, tolerance, time_above) }
}

/// `guess` is a normal that was right a moment ago.
pub(crate) fn advance<V: Vector>(
    [a, b]: [&Placed<'_, V>; 2],
    motions: &[MotionBounds<V>; 2],
    tolerance: GapTolerance,
    guess: Option<V>,
) -> Advancement<V> {
    if let Some(pair) = ConvexPair::of_shapes(a, b) {
        return step_of(&pair, motions, tolerance, guess);
    }
    let lookout = tolerance.lookout * smaller_reach(a.geometry.reach(), b.geometry.reach()) + tolerance.skin;
    let (level, mut found) = (larger(tolerance.margin, 0.0) + tolerance.skin, None::<Advancement<V>>);
    near_pieces(a, b, (level + lookout, false), &mut |pieces| {
        let step = pieces.ask(|pair| step_of(pair, motions, tolerance, guess));
        let so_far = found.get_or_insert(Advancement { ..step });
        so_far.time = smaller(so_far.time, step.time);
        if step.nearest.distance < so_far.nearest.distance {
            so_far.nearest = step.nearest;
        }
        // Branch and bound: pieces that are neither the nearest, nor can meet within the step so far, do not matter.
        let needed = larger(so_far.nearest.distance, level + distance_covered(so_far.time, motions));
        if so_far.time < f64::INFINITY { smaller(needed, level + lookout) } else { level + lookout }
    });
    match found {
        Some(step) => Advancement { time: smaller(step.time, time_to_cover(lookout, motions)), ..step },
        None => {
            let nearest = a.separation(b);
            // Far from contact the distance is only good to 1e-9 of size, so the last of it is left to the pieces.
            Advancement {
                nearest,
                time: time_to_cover(larger(nearest.distance - tolerance.margin - lookout / 2.0, lookout), motions),
            }
        }
    }
}

/// The same for two meshes with a cache. If no triangles are within the lookout, it gives a lower bound on their distance
/// instead: `range`, or at least half of the distance.
///
/// The answer is a minimum over the pairs of triangles, so the order in which the cache gives them does not matter.
pub(crate) fn advance_meshes<V: Vector>(
    mut cached: CachedPair<'_, V>,
    [a, b]: [&Placed<'_, V>; 2],
    motions: &[MotionBounds<V>; 2],
    (tolerance, range): (GapTolerance, f64),
    guess: Option<V>,
) -> Result<Advancement<V>, f64> {
    let lookout = tolerance.lookout * smaller_reach(a.geometry.reach(), b.geometry.reach()) + tolerance.skin;
    let level = larger(tolerance.margin, 0.0) + tolerance.skin;
    let (mut bound, mut found) = (larger(range, level + lookout), None::<(Advancement<V>, [u32; 2])>);
    let mut limit = bound;
    cached.near_pieces([a, b], (limit, false), &mut |pieces| {
        let (step, indices) = (pieces.ask(|pair| step_of(pair, motions, tolerance, guess)), pieces.indices());
        let distance = step.nearest.distance;
        if distance > level + lookout {
            while distance < bound {
                bound = larger(bound / 2.0, level + lookout);
            }
            limit = smaller(limit, bound);
            return limit;
        }
        let (so_far, nearest) = found.get_or_insert((Advancement { ..step }, indices));
        so_far.time = smaller(so_far.time, step.time);
        if (distance, indices) < (so_far.nearest.distance, *nearest) {
            (so_far.nearest, *nearest) = (step.nearest, indices);
        }
        let covered = if so_far.time < f64::INFINITY { distance_covered(so_far.time, motions) } else { lookout };
        limit = smaller(larger(so_far.nearest.distance, level + larger(covered, tolerance.skin)), level + lookout);
        limit
    });
    let (step, _) = found.ok_or(bound)?;
    Ok(Advancement { time: smaller(step.time, time_to_cover(lookout, motions)), ..step })
}

/// A lower bound on the distance between the surfaces of two shapes, of at least half of it. Far from contact that is
/// enough for a step, and it is found far sooner than the distance. It is zero if they are within `floor`.
pub(crate) fn rough_distance<V: Vector>([a, b]: [&Placed<'_, V>; 2], floor: f64) -> f64 {
    let mut bound = f64::INFINITY;
    near_pieces(a, b, (bound, true), &mut |pieces| {
        let distance = pieces.ask(|pair| narrow_phase::measure(pair, None).distance);
        bound = if distance <= floor { 0.0 } else { smaller(bound, larger(distance / 2.0, floor)) };
        if bound > 0.0 { bound } else { STOP }
    });
    if bound.is_finite() { bound } else { 0.0 }
}

/// The smaller of two reaches, leaving out a point's or half-space's zero.
pub(crate) fn smaller_reach(a: f64, b: f64) -> f64 {
    if a > 0.0 && b > 0.0 { smaller(a, b) } else { a + b }
}

/// How far a shape extends from a local point, rounded up, and how far its cores do. Turning moves nothing further.
pub(crate) fn extents_about<V: Vector>(shape: &Placed<'_, V>, pivot: V) -> (f64, f64) {
    const ROUNDED_UP: f64 = 1.0 + 16.0 * f64::EPSILON;
    let loose = shape.geometry.reach() + pivot.length();
    match shape.geometry.as_convex().filter(|convex| convex.is_polytope()) {
        Some(convex) => {
            let arm =
                convex.core.vertices().iter().map(|&vertex| (vertex - pivot).length()).fold(0.0, larger) * ROUNDED_UP;
            (arm + convex.radius, arm)
        }
        None => {
            let bounds = Placed { pose: crate::Pose::IDENTITY, ..*shape }.bounding_box();
            let corner = V::from_fn(|i| larger(bounds.max[i] - pivot[i], pivot[i] - bounds.min[i])).length();
            let extent = if corner.is_finite() { smaller(corner, loose) * ROUNDED_UP } else { corner };
            (extent, smaller(extent, loose * ROUNDED_UP))
        }
    }
}
