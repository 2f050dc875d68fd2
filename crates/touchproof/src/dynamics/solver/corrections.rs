//! Corrections of position, and the limits that keep them from doing harm.
//!
//! In a wedge the position solve has no answer, and what it gives can be large and can press one body into another. So
//! its displacements are scaled down until they are small and deepen no overlap.

use super::body::SolverBody;
use super::island::{BUDGET, Island};
use crate::dynamics::body::{BodyMode, Twist};
use crate::dynamics::view::View;
use crate::math::{Vector, larger, smaller};

/// A correction moves no point of a body further than this fraction of its thickness, or of a thinner neighbour's.
pub(super) const MAX_DISPLACEMENT: f64 = 0.1;
/// A point that is this fraction of thickness deep has sunk in.
pub(super) const SUNK: f64 = 0.04;
const SWEEPS: (usize, usize) = (8, 40);
/// Scaling two bodies down can spoil their other contacts. In the last of these passes, such bodies are left where they are.
const PASSES: usize = 4;

impl<V: Vector> Island<V> {
    /// Leaves each body's displacement in the problem, in place of its velocity.
    pub fn correct_positions(&mut self, view: &View<'_, V>, bodies: &[SolverBody<V>]) {
        let count = self.problem.contacts.len() + self.problem.rows.len();
        self.problem.solve_positions((BUDGET / count.max(1)).clamp(SWEEPS.0, SWEEPS.1));
        for slot in 0..self.size {
            let body = &bodies[self.places[slot] as usize];
            let wanted = self.problem.states[slot].twist.speed_within(body.core_radius);
            let excess = wanted / body.room_among_outsiders(view, smaller(wanted, body.max_displacement));
            // With extreme inertias a correction can overflow. It is then left out.
            if wanted != 0.0 && (excess > 1.0 || excess.is_nan()) {
                self.scale_correction(slot, if excess.is_finite() { excess.recip() } else { 0.0 });
            }
        }
        for pass in 1.. {
            let mut is_harmless = true;
            for place in 0..self.problem.contacts.len() {
                let (contact, most) = (&self.problem.contacts[place], self.contact_sources[place].max_closing);
                let closing = -contact.relative_velocity(|slot| self.problem.states[slot].twist).dot(contact.normal);
                if closing > most {
                    let (slots, factor) = (contact.bodies, if pass < PASSES { 0.9 * most / closing } else { 0.0 });
                    let count = if self.joints.is_empty() { 2 } else { 1 };
                    slots[..count].iter().for_each(|&slot| self.scale_correction(slot as usize, factor));
                    is_harmless = false;
                }
            }
            if is_harmless {
                return;
            }
        }
    }

    /// The bodies of a mechanism are all scaled alike, or the corrections would open its joints.
    fn scale_correction(&mut self, slot: usize, factor: f64) {
        for state in &mut self.problem.states[if self.joints.is_empty() { slot..slot + 1 } else { 0..self.size }] {
            state.twist = if factor > 0.0 { Twist::default().plus(&state.twist, factor) } else { Twist::default() };
        }
    }
}

impl<V: Vector> SolverBody<V> {
    /// How much of a displacement it has room for among its neighbours that fly or sleep. It has no manifolds with those.
    fn room_among_outsiders(&self, view: &View<'_, V>, mut distance: f64) -> f64 {
        let (own, radius) = (view.bodies.record(self.index), view.bodies.trajectory(self.index).radius);
        for &other in view.broad_phase.neighbours(self.index) {
            let trajectory = view.bodies.trajectory(other);
            if distance > 0.0
                && matches!(trajectory.mode, BodyMode::Ballistic | BodyMode::Asleep)
                && !trajectory.is_sensor
                && (trajectory.center_at(view.now) - self.state.center).length()
                    <= radius + trajectory.radius + distance
            {
                let (theirs, origin) = (view.bodies.record(other), self.state.center);
                let (a, b) = (own.placed(&self.state, origin), theirs.placed(&view.state(other), origin));
                if a.within(&b, distance) {
                    let thickness = smaller(own.thickness, theirs.thickness);
                    distance = smaller(distance, larger(a.separation(&b).distance + SUNK * thickness, 0.0));
                }
            }
        }
        distance
    }

    /// Keeps its correction from carrying it far into a neighbour whose unlisted points are this far off.
    #[inline]
    pub fn limit_displacement(&mut self, thickness: f64, clearance: f64) {
        self.max_displacement = smaller(self.max_displacement, MAX_DISPLACEMENT * thickness + larger(clearance, 0.0));
    }
}
