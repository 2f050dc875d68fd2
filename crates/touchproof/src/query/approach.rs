//! One step of conservative advancement, for any two shapes.

use super::near_pieces;
use crate::convex::{Drift, Pair, Separation, first_root, time_to_cover};
use crate::math::{Vector, larger, smaller};
use crate::shape::{Core, Kind, Placed};

/// Pieces of concave shapes are looked at within this share of the smaller shape's reach.
const LOOKOUT: f64 = 0.25;

/// Pieces that overlap may sink by this share of their depth in a step, up to this share of the smaller one's reach.
const OVERLAP_SINK: f64 = 0.05;
const MOST_SINK: f64 = 1e-4;

/// How near a step may bring two shapes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Leeway {
    /// The gap that steps aim for.
    pub skin: f64,
    /// How much nearer one step may bring shapes that are within the skin and could not get on otherwise.
    pub sink: f64,
}

pub(crate) struct Approach<V> {
    /// Of the nearest pieces, measured in floats.
    pub nearest: Separation<V>,
    /// How long the shapes keep to the leeway for certain. Above zero, and may be infinite.
    pub time: f64,
}

/// The time until the gap is at the level that the leeway allows, given the time until it is at any level.
#[inline(always)]
fn allowed_time<V: Vector>(
    pair: &Pair<'_, V>,
    gap: f64,
    drifts: &[Drift<V>; 2],
    leeway: Leeway,
    time_above: impl Fn(f64) -> f64,
) -> f64 {
    let time = time_above(smaller(gap, leeway.skin));
    if gap > 2.0 * leeway.skin {
        return larger(time, time_to_cover(gap - leeway.skin, drifts));
    }
    // Were the sink not to follow an overlap, shapes would take it in steps of their skin to get out.
    let most = MOST_SINK * smaller_reach(pair.a.convex.reach, pair.b.convex.reach);
    let sink = larger(leeway.sink, smaller(-OVERLAP_SINK * gap, most));
    let least = time_to_cover(sink, drifts);
    if time < least { larger(least, time_above(gap - sink)) } else { time }
}

fn step_of<V: Vector>(pair: &Pair<'_, V>, drifts: &[Drift<V>; 2], leeway: Leeway, guess: Option<V>) -> Approach<V> {
    let [a, b] = drifts;
    if a.most_spin * a.arm + b.most_spin * b.arm > 0.0 {
        let sweep = pair.sweep(drifts, guess);
        return Approach {
            nearest: sweep.now,
            time: allowed_time(pair, sweep.now.distance, drifts, leeway, |level| sweep.time_above(level)),
        };
    }
    // Where nothing turns, the shadows on the normal move in a parabola.
    let nearest = pair.measure(guess);
    let (rate, bend) =
        (nearest.normal.dot(b.velocity - a.velocity), nearest.normal.dot(a.acceleration - b.acceleration) / 2.0);
    let time_above = |level: f64| first_root(nearest.distance - level, rate, bend);
    Approach { nearest, time: allowed_time(pair, nearest.distance, drifts, leeway, time_above) }
}

/// `guess` is a normal that was right a moment ago.
pub(crate) fn approach<V: Vector>(
    [a, b]: [&Placed<'_, V>; 2],
    drifts: &[Drift<V>; 2],
    leeway: Leeway,
    guess: Option<V>,
) -> Approach<V> {
    let lookout = LOOKOUT * smaller_reach(a.geometry.reach(), b.geometry.reach()) + leeway.skin;
    let mut found: Option<Approach<V>> = None;
    near_pieces(a, b, lookout + leeway.skin, &mut |[first, second], _| {
        let step = step_of(&Pair::new(first, second), drifts, leeway, guess);
        let so_far = found.get_or_insert(Approach { ..step });
        so_far.time = smaller(so_far.time, step.time);
        if step.nearest.distance < so_far.nearest.distance {
            so_far.nearest = step.nearest;
        }
    });
    match found {
        Some(step) if a.is_convex() && b.is_convex() => step,
        Some(step) => Approach { time: smaller(step.time, time_to_cover(lookout, drifts)), ..step },
        None => {
            let nearest = a.separation(b);
            // Far from contact the distance is only good to 1e-9 of size, so the last of it is left to the pieces.
            Approach { nearest, time: time_to_cover(larger(nearest.distance - lookout / 2.0, lookout), drifts) }
        }
    }
}

impl<V: Vector> Placed<'_, V> {
    #[inline(always)]
    pub(crate) fn is_convex(&self) -> bool {
        matches!(self.geometry.kind, Kind::Convex(_))
    }
}

/// The smaller of two reaches, leaving out a point's or half-space's zero.
pub(crate) fn smaller_reach(a: f64, b: f64) -> f64 {
    if a > 0.0 && b > 0.0 { smaller(a, b) } else { a + b }
}

/// How far a shape extends from a local point, rounded up, and how far its cores do. Turning moves nothing further.
pub(crate) fn extents_about<V: Vector>(shape: &Placed<'_, V>, pivot: V) -> (f64, f64) {
    const ROUNDED_UP: f64 = 1.0 + 16.0 * f64::EPSILON;
    let loose = shape.geometry.reach() + pivot.length();
    match &shape.geometry.kind {
        Kind::Convex(convex)
            if matches!(convex.core, Core::Point(_) | Core::Segment(_) | Core::Cuboid(_) | Core::Hull(_)) =>
        {
            let arm =
                convex.core.vertices().iter().map(|&vertex| (vertex - pivot).length()).fold(0.0, larger) * ROUNDED_UP;
            (arm + convex.radius, arm)
        }
        _ => {
            let bounds = Placed { pose: crate::Pose::IDENTITY, ..*shape }.bounding_box();
            let corner = V::from_fn(|i| larger(bounds.max[i] - pivot[i], pivot[i] - bounds.min[i])).length();
            let extent = if corner.is_finite() { smaller(corner, loose) * ROUNDED_UP } else { corner };
            (extent, smaller(extent, loose * ROUNDED_UP))
        }
    }
}
