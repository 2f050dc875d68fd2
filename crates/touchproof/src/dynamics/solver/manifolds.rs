//! The narrow phase of a step: keeping each body's manifolds up to date, with speculative contacts.
//!
//! A manifold holds every point that could close within the step, and the solver lets each close by no more than its
//! gap. Box2D's speculative distance is a constant; ours follows the pair's speed.

use smallvec::SmallVec;

use super::body::SolverBody;
use super::{ContactSolver, STATIC};
use crate::dynamics::body::{BodyMode, Twist};
use crate::dynamics::broad_phase::offset_to_box;
use crate::dynamics::contact::{FEW_PIECES, LINEAR_SLOP, Obstacle, PersistentManifold};
use crate::dynamics::reports::Reports;
use crate::dynamics::view::View;
use crate::math::{Angular, Vector, VectorExt, smaller};
use crate::mid_phase::piece_count;

/// Points are reused, with their gaps updated to first order, until the pair has moved this fraction of thickness.
const REUSE_DISTANCE: f64 = 0.02;
/// Points are collected out to this many times the speculative distance, so that they last for several steps.
const SPECULATIVE_FACTOR: f64 = 1.25;
/// Between meshes, the margin is at most this fraction of thickness.
const MAX_MARGIN_OF_MESHES: f64 = 0.15;
/// The most points in a manifold of convex shapes, and of others.
const MAX_POINTS: [usize; 2] = [8, 24];

impl<V: Vector> ContactSolver<V> {
    /// Merges a body's manifolds with its neighbour list, and recomputes those that are stale.
    pub(super) fn update_manifolds(&mut self, view: &View<'_, V>, reports: &mut Reports<V>, place: usize) {
        let index = self.bodies[place].index;
        let mut manifolds = std::mem::take(&mut self.bodies[place].resting.manifolds);
        let mut end = |ended: PersistentManifold<V>| {
            reports.update_contact(view, [index, ended.other], ended.is_touching, false);
        };
        let (mut kept, mut statics_are_stale) = (0, false);
        for &other in view.broad_phase.neighbours(index) {
            let Some((solver_body, distance)) = self.speculative_pair(view, place, other) else { continue };
            while manifolds.get(kept).is_some_and(|manifold| manifold.other < other) {
                end(manifolds.remove(kept));
            }
            if manifolds.get(kept).is_none_or(|manifold| manifold.other != other) {
                manifolds.insert(kept, PersistentManifold { other, ..PersistentManifold::default() });
            }
            let (manifold, own, theirs) =
                (&mut manifolds[kept], &self.bodies[place], &self.bodies[solver_body as usize]);
            kept += 1;
            if theirs.mode == BodyMode::Kinematic {
                // Its trajectory may have started long ago, so count only its motion since the last step.
                let moved = Twist::default().plus(&theirs.before, own.elapsed);
                let turned = moved.spin.magnitude() * theirs.core_radius;
                manifold.displace([own.displacement, moved], own.turned + turned);
            } else {
                manifold.displace([own.displacement, theirs.displacement], own.turned + theirs.turned);
            }
            (manifold.solver_body, manifold.speculative_distance) = (solver_body, distance);
            manifold.awaits_impact = false;
            let reuse =
                if own.may_be_elastic { 0.0 } else { REUSE_DISTANCE * own.scales.with(theirs.scales).thickness };
            let is_stale = own.resting.manifolds_are_stale
                || theirs.resting.manifolds_are_stale
                || manifold.clearance() < distance
                || (manifold.motion > reuse && !manifold.points.is_empty());
            if solver_body == STATIC {
                statics_are_stale |= is_stale;
            } else if is_stale {
                self.recompute(view, place, &mut [manifold]);
            }
        }
        manifolds.drain(kept..).for_each(end);
        if statics_are_stale {
            // The static bodies go together, so that ghost contacts at the seams between them can be removed.
            let statics = manifolds.iter_mut().filter(|manifold| manifold.solver_body == STATIC);
            self.recompute(view, place, &mut statics.collect::<SmallVec<[_; 8]>>());
        }
        self.bodies[place].resting.manifolds = manifolds;
    }

    /// Position corrections are part of no trajectory, so the manifolds must be told of them separately.
    pub(super) fn displace_manifolds_by_corrections(&mut self) {
        let turned = |body: &SolverBody<V>| body.correction.spin.magnitude() * body.core_radius;
        let (turns, is_corrected): (Vec<f64>, Vec<bool>) =
            self.bodies.iter().map(|body| (turned(body), body.correction.speed_within(1.0) > 0.0)).unzip();
        for place in 1..=self.stepped.len() {
            let mut manifolds = std::mem::take(&mut self.bodies[place].resting.manifolds);
            for manifold in &mut manifolds {
                let other = manifold.solver_body as usize;
                if is_corrected[place] || is_corrected[other] {
                    let corrections = [self.bodies[place].correction, self.bodies[other].correction];
                    manifold.displace(corrections, turns[place] + turns[other]);
                }
            }
            self.bodies[place].resting.manifolds = manifolds;
        }
    }

    /// A neighbour's place among the solver bodies, and the gap that the pair could close in this step; `None` if the
    /// body at `place` needs no manifold with it.
    #[inline]
    fn speculative_pair(&mut self, view: &View<'_, V>, place: usize, other: u32) -> Option<(u32, f64)> {
        let index = self.bodies[place].index;
        let (own_trajectory, trajectory) = (view.bodies.trajectory(index), view.bodies.trajectory(other));
        let other_place = match trajectory.mode {
            _ if trajectory.is_sensor || own_trajectory.is_sensor => return None,
            BodyMode::Stepped if other > index => self.place_of(other),
            BodyMode::Static => STATIC as usize,
            BodyMode::Kinematic => self.place_for(view, other),
            _ => return None,
        };
        let (own, theirs) = (&self.bodies[place], &self.bodies[other_place]);
        // The speculative margin includes each body's full gain from gravity: a contact may stop one while the other
        // keeps falling.
        let speed = (own.before.velocity - theirs.before.velocity).length() + own.extra_speed + theirs.extra_speed;
        let distance = speed * self.step + 2.0 * LINEAR_SLOP * own.scales.thickness;
        let (offset, radius) = if trajectory.mode == BodyMode::Static {
            (offset_to_box(view.bodies.static_bounds(other), own.state.center), 0.0)
        } else {
            (theirs.state.center - own.state.center, trajectory.radius)
        };
        let range = radius + own_trajectory.radius + distance;
        (offset.length_squared() <= range * range).then_some((other_place as u32, distance))
    }

    /// Runs the narrow phase for a body's manifold with one other body, or for those with a set of static ones.
    fn recompute(&mut self, view: &View<'_, V>, place: usize, manifolds: &mut [&mut PersistentManifold<V>]) {
        let SolverBody { index, state, .. } = self.bodies[place];
        let own = view.bodies.record(index);
        let state_of = |manifold: &PersistentManifold<V>| match manifold.solver_body {
            STATIC => view.state(manifold.other),
            other_place => self.bodies[other_place as usize].state,
        };
        let obstacle = |manifold: &mut &mut PersistentManifold<V>| {
            let margin = SPECULATIVE_FACTOR * manifold.speculative_distance + REUSE_DISTANCE * own.thickness;
            // The pairs of triangles within a margin grow with its square, so a fast mesh is left to be watched instead.
            let pieces = [own, view.bodies.record(manifold.other)].map(|record| piece_count(&record.body.placed()));
            let margin = if pieces[0].min(pieces[1]) > FEW_PIECES {
                smaller(margin, MAX_MARGIN_OF_MESHES * own.thickness)
            } else {
                margin
            };
            Obstacle::new(view.bodies, manifold.other, &state_of(manifold), state.center, [margin, own.thickness])
        };
        let mut obstacles: SmallVec<[_; 2]> = manifolds.iter_mut().map(obstacle).collect();
        let (placed, slop) = (own.placed(&state, state.center), 2.0 * LINEAR_SLOP * own.thickness);
        self.finder.find(view, (index, &placed), &mut obstacles, slop, MAX_POINTS);
        for (manifold, obstacle) in manifolds.iter_mut().zip(&obstacles) {
            let offset = state_of(manifold).center - state.center;
            manifold.replace_points(self.finder.contacts(), offset, obstacle.margin);
            let theirs = view.bodies.record(manifold.other).core_radius;
            let is_unbounded = view.bodies.trajectory(manifold.other).radius == f64::INFINITY;
            let radius = if is_unbounded { own.core_radius } else { smaller(own.core_radius, theirs) };
            manifold.spread = smaller(obstacle.spread, 2.0 * radius);
        }
    }

    /// Decides which of a body's manifolds touch, and reports those that begin or end.
    pub(super) fn update_touching(&mut self, view: &View<'_, V>, reports: &mut Reports<V>, place: usize) {
        let bodies = &mut self.bodies;
        let (index, mut manifolds) = (bodies[place].index, std::mem::take(&mut bodies[place].resting.manifolds));
        for manifold in manifolds.iter_mut().filter(|manifold| manifold.is_touching || !manifold.points.is_empty()) {
            let other = manifold.solver_body as usize;
            // The threshold has hysteresis, so that a contact near it does not begin and end at every step.
            let thickness = bodies[place].scales.with(bodies[other].scales).thickness;
            let slop = LINEAR_SLOP * thickness * if manifold.is_touching { 2.0 } else { 1.0 };
            let is_touching =
                manifold.points.iter().any(|point| point.gap <= slop || point.warm_start_force != V::ZERO);
            reports.update_contact(view, [index, manifold.other], manifold.is_touching, is_touching);
            manifold.is_touching = is_touching;
            [place, other].iter().for_each(|&side| bodies[side].is_touching |= is_touching);
            bodies[place].is_penetrating |= manifold.points.iter().any(|point| point.gap < -2.0 * slop);
            let Twist { velocity, spin } = bodies[other].before;
            let is_kinematic = bodies[other].mode == BodyMode::Kinematic;
            bodies[place].is_driven |= is_kinematic && (velocity != V::ZERO || spin.magnitude() > 0.0);
        }
        bodies[place].resting.manifolds = manifolds;
    }
}
