//! Persistent contact manifolds, which carry points and warm-start forces from step to step.
//!
//! Box2D runs the narrow phase at every step and matches points by feature id. We update the gaps to first order until
//! the pair has moved appreciably, and then match points by position, which works for curved and concave shapes too.

use smallvec::SmallVec;

use super::finder::{Carrier, FoundContact};
use crate::dynamics::body::Twist;
use crate::math::{Vector, VectorExt};

/// A new point inherits an old one's force only if the dot product of their normals is above this.
const SAME_NORMAL: f64 = 0.9;

#[derive(Clone, Copy, Default)]
pub(crate) struct ManifoldPoint<V> {
    /// From each centre of mass, in world axes.
    pub arms: [V; 2],
    pub normal: V,
    pub gap: f64,
    pub carrier: Carrier,
    /// On the other body, in the last step. It is a force and not an impulse because steps vary in length.
    pub warm_start_force: V,
}

#[derive(Clone, Default)]
pub(crate) struct PersistentManifold<V> {
    pub other: u32,
    pub points: Vec<ManifoldPoint<V>>,
    /// When the points were computed, none that was left out had a smaller gap than this.
    pub margin: f64,
    /// No point of one body has moved further than this against the other since then.
    pub motion: f64,
    /// No part of the surfaces within the margin is further than this from a point, rounding aside.
    pub spread: f64,
    /// Whether the contact has been reported as begun.
    pub is_touching: bool,
    /// Within a step: the other body's place among the solver bodies.
    pub solver_body: u32,
    /// Within a step: the largest gap that could close, out to which points are needed.
    pub speculative_distance: f64,
    /// Within a step: whether a point closes too fast for the contact solver, and is left to an impact.
    pub awaits_impact: bool,
}

impl<V: Vector> PersistentManifold<V> {
    /// The least gap that any point outside the manifold can have now.
    #[inline]
    pub fn clearance(&self) -> f64 {
        self.margin - self.motion
    }

    /// Updates the gaps to first order for each body's displacement. `turned` bounds how far rotation moved any point.
    #[inline]
    pub fn displace(&mut self, displacements: [Twist<V>; 2], turned: f64) {
        let [own, theirs] = displacements;
        self.motion += (theirs.velocity - own.velocity).length() + turned;
        for point in &mut self.points {
            point.gap += (theirs.at(point.arms[1]) - own.at(point.arms[0])).dot(point.normal);
        }
    }

    /// Takes its points from fresh contacts, found out to `margin`. Each old force goes to the nearest new point.
    ///
    /// `offset` is the vector from the owner's centre of mass to the other's.
    pub fn replace_points(&mut self, contacts: &[FoundContact<V>], offset: V, margin: f64) {
        let fresh = contacts.iter().filter(|contact| contact.other == self.other).map(|contact| ManifoldPoint {
            arms: [contact.point, contact.point - offset],
            normal: contact.normal,
            gap: contact.gap,
            carrier: contact.carrier,
            warm_start_force: V::ZERO,
        });
        let mut points: SmallVec<[ManifoldPoint<V>; 8]> = fresh.collect();
        for old in self.points.iter().filter(|old| old.warm_start_force != V::ZERO) {
            let distance = |point: &ManifoldPoint<V>| (point.arms[0] - old.arms[0]).length_squared();
            let alike = points.iter_mut().filter(|point| point.normal.dot(old.normal) > SAME_NORMAL);
            if let Some(nearest) = alike.min_by(|p, q| distance(p).total_cmp(&distance(q))) {
                nearest.warm_start_force += old.warm_start_force;
            }
        }
        self.points.clear();
        self.points.extend_from_slice(&points);
        (self.margin, self.motion) = (margin, 0.0);
    }
}
