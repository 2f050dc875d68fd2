//! One impact between two bodies, without a world.

use super::impulse::{ImpactBody, ImpactPoint};
use super::reflection::Reflections;
use crate::ccd::smaller_reach;
use crate::dynamics::body::{Body, Twist, check_restitution};
use crate::dynamics::contact::SIMULTANEOUS;
use crate::error::Error;
use crate::math::{Pose, Rotation, Vector};

/// What an impact did to two bodies.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Bounce<V: Vector> {
    /// The first body afterwards.
    pub a: Body<V>,
    /// The second body afterwards.
    pub b: Body<V>,
    /// The momentum that went from the first body to the second. It is zero where they were already parting.
    pub impulse: V,
    /// The angular momentum, about the world's origin, that went from the first body to the second.
    pub angular_impulse: V::Spin,
}

/// Bounces two bodies off each other over their whole contact patch; `None` exactly where they do not touch.
///
/// `restitution` applies unless a body has its own, and there is friction only if one has its own. At restitution 1
/// without friction, momentum, angular momentum and energy are conserved to round-off, counting what a fixed body
/// takes. Sensors, groups, one-way platforms and conveyors are rules of a [`World`](crate::World), and play no part here.
///
/// ```
/// use touchproof::d2::{Body, Pose, Shape};
///
/// let disc = Body::builder(Shape::ball(0.5)?);
/// let cue = disc.clone().velocity([2.0, 0.0]).build()?;
/// let struck = disc.pose(Pose::from_position([1.0, 0.0])?).build()?;
/// let after = touchproof::bounce(&cue, &struck, 1.0)?.expect("they touch");
/// assert!((after.b.velocity().x - 2.0).abs() < 1e-15);
/// # Ok::<(), touchproof::Error>(())
/// ```
///
/// # Errors
/// If the restitution is not from 0 to 1.
#[doc(alias = "collide", alias = "resolve_collision")]
#[inline(never)]
pub fn bounce<V: Vector>(a: &Body<V>, b: &Body<V>, restitution: f64) -> Result<Option<Bounce<V>>, Error> {
    let (restitution, friction) = a.coefficients(b, check_restitution(restitution)?, 0.0);
    if !a.placed().touches(&b.placed()) {
        return Ok(None);
    }
    // Working about the first body keeps the arms accurate far from the origin.
    let poses = [a, b].map(|body| Pose { position: body.pose.position - a.pose.position, ..body.pose });
    let (first, second) = (a.shape.at(poses[0]), b.shape.at(poses[1]));
    let margin =
        first.separation(&second).distance.max(0.0) + SIMULTANEOUS * smaller_reach(a.shape.reach(), b.shape.reach());
    let centers = [(a, poses[0]), (b, poses[1])].map(|(body, pose)| pose.position + pose.rotation.apply(body.center));

    let mut impact = Reflections::default();
    impact.bodies.extend([a, b].map(|body| ImpactBody {
        twist: Twist { velocity: body.velocity, spin: body.spin },
        inverse_inertia: body.inertia.inverse(&body.pose.rotation),
        ..ImpactBody::default()
    }));
    if a.mass() > 0.0 || b.mass() > 0.0 {
        for contact in first.patch(&second, margin).iter() {
            let arms = centers.map(|center| (contact.point_a + contact.point_b) * 0.5 - center);
            impact.add_point(ImpactPoint {
                bodies: [0, 1],
                arms,
                normal: contact.normal,
                restitution,
                friction,
                ..ImpactPoint::default()
            });
        }
    }
    while impact.find_closing() {
        if impact.is_endless() {
            impact.solve_jointly();
            break;
        }
        impact.reflect();
    }

    let after = |body: &Body<V>, solved: &ImpactBody<V>| Body {
        velocity: solved.twist.velocity,
        spin: solved.twist.spin,
        ..body.clone()
    };
    let impulse = impact.points.iter().fold(V::ZERO, |sum, point| sum + point.impulse);
    Ok(Some(Bounce {
        a: after(a, &impact.bodies[0]),
        b: after(b, &impact.bodies[1]),
        impulse,
        angular_impulse: a.center_of_mass().cross(impulse) - impact.bodies[0].angular_impulse,
    }))
}
