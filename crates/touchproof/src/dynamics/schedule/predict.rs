//! Collision prediction for a pair of neighbours.
//!
//! Balls have a closed-form time of impact. Any other pair is predicted by its bounds until they are near, and then by
//! conservative advancement. We do not iterate that to the time of impact: each iteration is an event of its own, so
//! no work goes into a collision that another one forestalls.

use super::event_queue::{EventKind, QueuedEvent};
use crate::ccd::{
    Advancement, GapTolerance, LOOKOUT, MotionBounds, advance, advance_meshes, distance_covered, first_root,
    rough_distance, smaller_reach, time_to_cover,
};
use crate::dynamics::body::{BodyMode, OneWay};
use crate::dynamics::broad_phase::offset_to_box;
use crate::dynamics::clock::Time;
use crate::dynamics::contact::{DEEP, FEW_PIECES, LINEAR_SLOP, Scales, Tolerance};
use crate::dynamics::reports::Reports;
use crate::dynamics::view::View;
use crate::math::{Angular, Vector, VectorExt, larger, smaller};
use crate::mid_phase::piece_count;
use crate::narrow_phase::Separation;
use crate::shape::Placed;

/// The narrow phase takes over once the bounds are within this fraction of the smaller bounding radius.
const NEAR: f64 = 0.01;
/// A body's exit from a sensor is found to within this fraction of the smaller one's size.
const SENSOR_EXIT_TOLERANCE: f64 = 1e-3;

/// What one look at a pair has found.
pub(crate) struct Prediction {
    pub is_touching: bool,
    /// Only where the bodies are within the slop of lasting contact, and block each other.
    pub approach: Option<Approach>,
    /// Unless a body is launched, the pair needs no other look for this long.
    pub delay: f64,
    /// The event for that look. Its time is not yet set.
    pub next: QueuedEvent,
}

/// How two bodies move at their nearest points.
#[derive(Clone, Copy)]
pub(crate) struct Approach {
    pub gap: f64,
    /// The speed along the normal, and a bound on that at any other point where they touch.
    pub closing: f64,
    pub max_closing: f64,
    pub speed: f64,
    /// Whether their accelerations would keep them within the slop, at that speed.
    pub is_slow: bool,
}

impl Approach {
    fn new<V: Vector>(nearest: &Separation<V>, [a, b]: &[MotionBounds<V>; 2], is_convex: bool, slop: f64) -> Self {
        let at = |motion: &MotionBounds<V>| motion.velocity + (nearest.point_a - motion.pivot).spun_by(motion.spin);
        let (velocity, turning) = (at(b) - at(a), (b.spin - a.spin).magnitude() * 2.0 * smaller(a.arm, b.arm));
        let (closing, speed) = (-velocity.dot(nearest.normal), velocity.length());
        let inward =
            |motion: &MotionBounds<V>| if motion.max_spin > 0.0 { motion.max_spin.powi(2) * motion.arm } else { 0.0 };
        let acceleration = larger(a.acceleration.length(), b.acceleration.length()) + inward(a) + inward(b);
        let max_closing = turning + if is_convex { closing } else { speed };
        Self {
            gap: nearest.distance,
            closing,
            max_closing,
            speed,
            is_slow: closing * closing < 2.0 * acceleration * slop,
        }
    }
}

impl Prediction {
    pub fn of<V: Vector>(view: &View<'_, V>, reports: &Reports<V>, event: QueuedEvent, next_step: Time) -> Self {
        let (pair, mut next) = (event.bodies, QueuedEvent { kind: EventKind::CheckPair, ..event });
        let [a, b] = pair.map(|index| view.bodies.trajectory(index));
        let has_sensor = a.is_sensor || b.is_sensor;
        let was_inside = has_sensor && reports.has_sensor_overlap(pair);
        let makes_progress = |&delay: &f64| !was_inside && view.now.after(delay) > view.now;
        if let Some(delay) = time_until_bounds_near(view, pair).filter(makes_progress) {
            return Self { is_touching: false, approach: None, delay, next };
        }

        // Work about the centre of the smaller body, where accuracy matters most.
        let (records, states) = (pair.map(|index| view.bodies.record(index)), pair.map(|index| view.state(index)));
        let origin = if a.radius <= b.radius { states[0].center } else { states[1].center };
        let (first, second) = (records[0].placed(&states[0], origin), records[1].placed(&states[1], origin));
        let motions =
            [records[0].motion_bounds(a, &states[0], origin), records[1].motion_bounds(b, &states[1], origin)];
        let tolerance = Tolerance::of(view, pair);
        let (thickness, gaps) = (
            Scales::of_pair(view.bodies, pair).thickness,
            GapTolerance { margin: 0.0, lookout: LOOKOUT, skin: tolerance.gap / 4.0, sink: tolerance.penetration },
        );
        let step = if has_sensor || piece_count(&first).max(piece_count(&second)) <= FEW_PIECES {
            advance([&first, &second], &motions, gaps, event.normal())
        } else {
            match advance_many_pieces(view, event, [&first, &second], &motions, (gaps, next_step)) {
                Ok(step) => step,
                Err(distance) => {
                    let delay = time_to_cover(distance - tolerance.gap, &motions);
                    return Self { is_touching: false, approach: None, delay, next };
                }
            }
        };
        next.set_normal(step.nearest.normal);

        let (mut delay, mut is_touching) = (step.time, step.nearest.distance <= tolerance.gap / 2.0);
        if has_sensor {
            // The threshold has hysteresis, so that a body on the boundary does not enter and leave at every look.
            let depth = -first.separation(&second).distance;
            is_touching |= depth >= if was_inside { -tolerance.gap } else { 0.0 };
            if is_touching {
                let size = smaller(records[0].size, records[1].size);
                delay = time_to_cover(larger(depth, 0.0) + SENSOR_EXIT_TOLERANCE * size + tolerance.gap, &motions);
            }
        }
        let mut is_near = !has_sensor && step.nearest.distance <= larger(LINEAR_SLOP * thickness, tolerance.gap);
        for (side, sign) in [(0, -1.0), (1, 1.0)] {
            let rule = OneWay::of(&records[side].body, &states[side].rotation, thickness).filter(|_| is_near);
            if let Some(rule) = rule.filter(|rule| !rule.blocks(step.nearest.normal * sign, step.nearest.distance)) {
                // It is passing through, and cannot come to block without moving about this far.
                let distance = larger(-step.nearest.distance - rule.depth, rule.depth / 4.0);
                (is_near, is_touching, delay) = (false, false, time_to_cover(distance, &motions));
            }
        }
        let is_convex = first.is_convex() && second.is_convex();
        let approach = is_near.then(|| Approach::new(&step.nearest, &motions, is_convex, LINEAR_SLOP * thickness));
        Self { is_touching, approach, delay, next }
    }
}

/// A step of conservative advancement where a shape is dear to look at, or a lower bound on the distance if they are far
/// apart.
fn advance_many_pieces<V: Vector>(
    view: &View<'_, V>,
    event: QueuedEvent,
    shapes: [&Placed<'_, V>; 2],
    motions: &[MotionBounds<V>; 2],
    (mut gaps, next_step): (GapTolerance, Time),
) -> Result<Advancement<V>, f64> {
    let (pair, [own, theirs], gap) = (event.bodies, shapes.map(piece_count), 4.0 * gaps.skin);
    // Looking out much further than a piece is wide would visit a great many, and a resting pair need not look beyond the
    // next step.
    let reach = smaller_reach(shapes[0].geometry.reach(), shapes[1].geometry.reach());
    let is_stepped = pair.iter().any(|&index| view.bodies.mode(index) == BodyMode::Stepped);
    let range = if is_stepped { 1.01 * distance_covered(next_step.since(view.now), motions) + gap } else { reach };
    let lookout =
        larger(smaller(gaps.lookout * (FEW_PIECES as f64 / own.max(theirs) as f64).sqrt() * reach, range), 2.0 * gap);
    gaps.lookout = lookout / reach;
    // Between two meshes in contact, some pieces are always about to meet. So they are not stopped at the surface.
    if own.min(theirs) > FEW_PIECES && view.bodies.is_resting_pair(pair) && view.coefficients(pair) != (1.0, 0.0) {
        gaps.margin = -DEEP * Scales::of_pair(view.bodies, pair).thickness;
    }
    let cached = view
        .mesh_caches
        .with(view.bodies, pair, |cached| advance_meshes(cached, shapes, motions, (gaps, range), event.normal()));
    cached.unwrap_or_else(|| match rough_distance(shapes, lookout + 2.0 * gap) {
        0.0 => Ok(advance(shapes, motions, gaps, event.normal())),
        distance => Err(distance),
    })
}

/// For how long two bodies' bounds stay apart; `None` if they are near already. For balls it is the time of impact.
#[inline(always)]
pub(super) fn time_until_bounds_near<V: Vector>(view: &View<'_, V>, [a, b]: [u32; 2]) -> Option<f64> {
    let (first, second, now) = (view.bodies.trajectory(a), view.bodies.trajectory(b), view.now);
    let mut offset = second.center_at(now) - first.center_at(now);
    let velocity = second.velocity_at(now) - first.velocity_at(now);
    let (mut radii, near) = (first.radius + second.radius, NEAR * smaller(first.radius, second.radius));
    if first.is_ball_pair_with(second) {
        return Some(spheres_time_of_impact(offset, velocity, radii));
    } else if first.mode == BodyMode::Static && !first.is_ball {
        (offset, radii) = (-offset_to_box(view.bodies.static_bounds(a), second.center_at(now)), second.radius);
    } else if second.mode == BodyMode::Static && !second.is_ball {
        (offset, radii) = (offset_to_box(view.bodies.static_bounds(b), first.center_at(now)), first.radius);
    } else if first.acceleration == second.acceleration {
        let is_far = offset.length_squared() > (radii + near) * (radii + near) && near > 0.0;
        return is_far.then(|| spheres_time_of_impact(offset, velocity, radii + near / 2.0));
    }
    // The gap along the present direction is a quadratic in time, and a lower bound on the true gap.
    let distance = offset.length();
    (distance > radii + near && near > 0.0).then(|| {
        let (rate, bend) = (offset.dot(velocity), offset.dot(first.acceleration - second.acceleration) / 2.0);
        first_root(distance - radii - near / 2.0, rate / distance, bend / distance)
    })
}

/// For spheres with the same acceleration: zero if they overlap and are closing, and infinite if they never meet.
#[inline(always)]
fn spheres_time_of_impact<V: Vector>(offset: V, velocity: V, radii: f64) -> f64 {
    let (closing, sideways) = (-offset.dot(velocity), offset.cross(velocity));
    // Lagrange's identity avoids the cancellation in the usual discriminant, by which small, distant spheres miss.
    let discriminant = radii * radii * velocity.length_squared() - sideways.inner(sideways);
    if closing <= 0.0 || discriminant < 0.0 {
        return f64::INFINITY;
    }
    larger(offset.length_squared() - radii * radii, 0.0) / (closing + discriminant.sqrt())
}
