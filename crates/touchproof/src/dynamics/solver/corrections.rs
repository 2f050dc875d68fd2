//! Corrections of position, and the limits that keep them from doing harm.
//!
//! In a wedge the position solve has no answer, and what it gives can be large and can press one body into another. So
//! its displacements are scaled down until they are small and deepen no overlap.

use super::body::SolverBody;
use super::island::{BUDGET, Island};
use crate::dynamics::body::{BodyMode, Twist};
use crate::dynamics::contact::DEEP;
use crate::dynamics::view::View;
use crate::math::{Vector, larger, smaller};

/// A correction moves no point of a body further than this fraction of its thickness, or of a thinner neighbour's.
pub(super) const MAX_DISPLACEMENT: f64 = 0.1;
/// A point that is this fraction of thickness deep has sunk in.
pub(super) const SUNK: f64 = 0.04;
const SWEEPS: (usize, usize) = (8, 40);
/// Scaling two bodies down can spoil their other contacts. After this many passes, such bodies are left where they are.
const PASSES: usize = 5;

impl<V: Vector> Island<V> {
    /// Leaves each body's displacement in the problem, in place of its velocity.
    pub fn correct_positions(&mut self, view: &View<'_, V>, bodies: &[SolverBody<V>]) {
        self.favour_sunk_points();
        let count = self.problem.points.len() + self.problem.rows.len();
        self.problem.solve_positions((BUDGET / count.max(1)).clamp(SWEEPS.0, SWEEPS.1));
        let mut scales = vec![1.0; self.size];
        for slot in 0..self.size {
            let body = &bodies[self.places[slot] as usize];
            let wanted = self.problem.states[slot].twist.speed_within(body.core_radius);
            let (room, obstacle) = body.room_among_outsiders(view, smaller(wanted, body.max_displacement));
            self.obstacles.extend(obstacle.filter(|_| body.depth > DEEP));
            let excess = wanted / room;
            // With extreme inertias a correction can overflow. It is then left out.
            if wanted != 0.0 && (excess > 1.0 || excess.is_nan()) {
                self.scale_correction(&mut scales, slot, if excess.is_finite() { excess.recip() } else { 0.0 });
            }
        }
        let mut passes = 0;
        while !self.scale_harmful_corrections(&mut scales, passes >= PASSES) {
            passes += 1;
        }
    }

    /// A body that has sunk into a thin one is corrected no faster elsewhere, since the thin one could not follow.
    fn favour_sunk_points(&mut self) {
        let mut limits = vec![f64::INFINITY; self.places.len()];
        for point in self.problem.points.iter().filter(|point| point.max_closing == 0.0) {
            for slot in point.bodies.map(|slot| slot as usize).into_iter().filter(|&slot| slot < self.size) {
                limits[slot] = smaller(limits[slot], point.min_displacement);
            }
        }
        for point in self.problem.points.iter_mut().filter(|point| point.max_closing > 0.0) {
            let limits = point.bodies.map(|slot| limits[slot as usize]);
            point.min_displacement = smaller(point.min_displacement, smaller(limits[0], limits[1]));
        }
    }

    /// One pass over the points that the corrections close too far. Returns whether there were none.
    fn scale_harmful_corrections(&mut self, scales: &mut [f64], gives_up: bool) -> bool {
        let mut is_harmless = true;
        for place in 0..self.problem.points.len() {
            let point = self.problem.points[place];
            let closing = -point.opening(&self.problem.states);
            if closing > point.max_closing {
                is_harmless = false;
                let [a, b] = point.bodies.map(|slot| slot as usize);
                // Two bodies that were scaled differently are first scaled alike, which is how they were solved.
                if !gives_up && b < self.size && scales[a] != scales[b] {
                    let (further, other) = if scales[a] > scales[b] { (a, b) } else { (b, a) };
                    let factor = scales[other] / scales[further];
                    self.scale_correction(scales, further, factor);
                    scales[further] = scales[other];
                    continue;
                }
                let factor = if gives_up { 0.0 } else { 0.9 * point.max_closing / closing };
                self.scale_correction(scales, a, factor);
                if b < self.size && self.joints.is_empty() {
                    self.scale_correction(scales, b, factor);
                }
            }
        }
        is_harmless
    }

    /// The bodies of a mechanism are all scaled alike, or the corrections would open its joints.
    fn scale_correction(&mut self, scales: &mut [f64], slot: usize, factor: f64) {
        for slot in if self.joints.is_empty() { slot..slot + 1 } else { 0..self.size } {
            let twist = &mut self.problem.states[slot].twist;
            *twist = if factor > 0.0 { Twist::default().plus(twist, factor) } else { Twist::default() };
            scales[slot] *= factor;
        }
    }
}

impl<V: Vector> SolverBody<V> {
    /// How much of a displacement it has room for among its neighbours that fly or sleep, and the one that limits it. It has
    /// no manifolds with those.
    fn room_among_outsiders(&self, view: &View<'_, V>, mut distance: f64) -> (f64, Option<u32>) {
        let (own, radius) = (view.bodies.record(self.index), view.bodies.trajectory(self.index).radius);
        let mut obstacle = None;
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
                let room = || larger(a.separation(&b).distance + SUNK * smaller(own.thickness, theirs.thickness), 0.0);
                if let Some(room) = a.within(&b, distance).then(room).filter(|&room| room < distance) {
                    (distance, obstacle) = (room, Some(other));
                }
            }
        }
        (distance, obstacle)
    }

    /// Keeps its correction from carrying it far into a neighbour whose unlisted points are this far off. Each of the two
    /// gets half of the room.
    #[inline]
    pub fn limit_displacement(&mut self, thickness: f64, clearance: f64) {
        self.max_displacement =
            smaller(self.max_displacement, (MAX_DISPLACEMENT * thickness + larger(clearance, 0.0)) / 2.0);
    }
}
