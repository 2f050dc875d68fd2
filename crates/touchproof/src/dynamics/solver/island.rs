//! An island: a connected component of the graph of contacts and joints, as a problem that is solved on its own.
//!
//! Static and kinematic bodies do not connect islands.

use super::body::SolverBody;
use super::contacts::ContactSource;
use super::joints::{IslandJoint, RowSource};
use crate::dynamics::body::{BodyMap, Twist};
use crate::dynamics::constraint::{MAX_LEVERAGE, Problem};
use crate::dynamics::contact::MAX_DEPTH;
use crate::dynamics::event::{Failure, StallCause};
use crate::dynamics::view::View;
use crate::math::{Vector, larger, smaller};

/// An island gets this many constraint solves in a step, within the limits on sweeps.
pub(super) const BUDGET: usize = 4000;
const SWEEPS: (usize, usize) = (12, 60);
/// A solve has converged when speeds are right to this fraction of a thickness per step. Elastic contacts, which must do
/// no work, need more.
const CONVERGED: f64 = 1e-8;
const CONVERGED_FINELY: f64 = 1e-11;
const CONVERGED_ELASTIC: f64 = 1e-15;
/// Where bodies would otherwise sink in or a joint give way, a factorisation may take this many products of blocks.
pub(super) const DEAR_FACTORISATION: usize = 2_000_000;
pub(super) const NEWTON_STEPS: usize = 40;
/// A pair is in danger of passing the bound once it is this share of a thickness deep.
pub(super) const URGENT_DEPTH: f64 = 0.6 * MAX_DEPTH;
/// A rough solution may have this many times the energy that the bodies came with, counting drives at this leverage.
pub(super) const MAX_ENERGY_RATIO: f64 = 1.02;
const LEVERAGE: f64 = 3.0;
/// A joint is in danger of opening once its error is this large.
const URGENT_JOINT_ERROR: f64 = 0.005;
/// A body in either danger is wedged if it could only give way at this many times a driver's speed.
const WEDGE_LEVERAGE: f64 = 5.0;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Outcome {
    Converged,
    /// The iterations ran out.
    Rough,
    /// The constraints are proved infeasible.
    Jammed,
}

#[derive(Default)]
pub(super) struct Island<V: Vector> {
    /// For each body of the problem, its place among the solver bodies. The island's own come first.
    pub places: Vec<u32>,
    pub size: usize,
    pub problem: Problem<V>,
    /// What each of the problem's contacts and rows stands for.
    pub contact_sources: Vec<ContactSource<V>>,
    pub row_sources: Vec<RowSource>,
    pub joints: Vec<IslandJoint<V>>,
    /// The fastest that a kinematic body moves any of its contacts or joints.
    pub driver_speed: f64,
    /// The same for a conveyor or a motor, neither of which can jam.
    pub drive_speed: f64,
    /// Whether a contact takes energy, and whether one must not.
    pub has_lossy_contact: bool,
    pub has_elastic_contact: bool,

    /// The solved velocities. If there are corrections of position, they take their place in the problem.
    pub after: Vec<Twist<V>>,
    pub has_corrections: bool,
    /// The worst error of a joint, as an angle or a share of its reach.
    pub joint_error: f64,
    /// For how long the solved velocities keep the joints closed.
    pub safe_step: f64,
    /// For how many more steps Newton's method is not to be tried.
    pub newton_pause: u32,
    /// If its constraints are proved infeasible or its solve has diverged: that, with the places of the bodies to blame.
    pub failure: Option<Failure>,
    /// The indices of the bodies outside the solver that keep a deep one from being corrected.
    pub obstacles: Vec<u32>,
}

impl<V: Vector> Island<V> {
    /// Starts on the stepped bodies at these places. `slots` maps places to the problem's bodies until [`Self::close`].
    pub fn open(&mut self, members: &[u32], bodies: &[SolverBody<V>], slots: &mut BodyMap) {
        self.problem.clear();
        self.places.clear();
        self.contact_sources.clear();
        self.row_sources.clear();
        self.joints.clear();
        self.failure = None;
        self.obstacles.clear();
        (self.size, self.driver_speed, self.drive_speed) = (members.len(), 0.0, 0.0);
        (self.has_lossy_contact, self.has_elastic_contact, self.has_corrections) = (false, false, false);
        (self.joint_error, self.safe_step) = (0.0, f64::INFINITY);
        members.iter().for_each(|&place| _ = self.slot_of(place, bodies, slots));
    }

    /// A solver body's place in the problem, which it joins if it is new.
    #[inline]
    pub fn slot_of(&mut self, place: u32, bodies: &[SolverBody<V>], slots: &mut BodyMap) -> u32 {
        slots.get(place).map(|slot| slot as u32).unwrap_or_else(|| {
            slots.insert(place, self.places.len());
            self.places.push(place);
            self.problem.add_body(bodies[place as usize].free, &bodies[place as usize].inverse)
        })
    }

    pub fn close(&self, slots: &mut BodyMap) {
        self.places.iter().for_each(|&place| slots.remove(place));
    }

    pub fn members(&self) -> &[u32] {
        &self.places[..self.size]
    }

    /// Finds the velocities, and then the corrections of position. It changes nothing outside the island.
    pub fn solve(&mut self, view: &View<'_, V>, bodies: &[SolverBody<V>], step: f64) {
        let members = || self.members().iter().map(|&place| &bodies[place as usize]);
        let unit_speed = members().map(|body| body.scales.thickness).fold(f64::INFINITY, smaller) / step;
        let least_mass = members().map(|body| body.inverse.mass).fold(0.0, larger).recip();
        // Without weight, nothing ever takes back the speed that an error leaves.
        let is_weightless = members().all(|body| body.free.velocity == body.before.velocity);
        let converged = if self.has_elastic_contact || is_weightless { CONVERGED_FINELY } else { CONVERGED };
        let tolerance = unit_speed * if self.has_elastic_contact { CONVERGED_ELASTIC } else { converged };
        let pause = members().map(|body| body.resting.newton_pause).max();
        let count = (self.problem.contacts.len() + self.problem.rows.len()).max(1);
        let (sweeps, energy) = ((BUDGET / count).clamp(SWEEPS.0, SWEEPS.1), least_mass * tolerance * tolerance);

        self.newton_pause = pause.unwrap_or(0).saturating_sub(1);
        self.problem.warm_start();
        let newton_tolerance = unit_speed * converged;
        let outcome = if !self.joints.is_empty() {
            self.solve_mechanism(view, bodies, step, (sweeps, energy), newton_tolerance)
        } else if self.problem.sweep(sweeps, energy) {
            Outcome::Converged
        } else {
            self.finish_by_newton(bodies, [unit_speed, newton_tolerance], (sweeps, energy))
        };
        let has_diverged = self.members().iter().zip(&self.problem.states).any(|(&place, state)| {
            let body = &bodies[place as usize];
            !state.twist.is_in_range(body.core_radius + body.scales.thickness)
        });
        if has_diverged {
            self.failure = Some(Failure { cause: StallCause::OutOfRange, bodies: self.members().to_vec() });
            return;
        }
        // No correction of position gets a body out of a wedge, so there the bound on depth could not be kept. And
        // where friction locks a wedge, the iterations do not end.
        let is_deep = self.members().iter().any(|&place| bodies[place as usize].depth > URGENT_DEPTH);
        let most = if is_deep || self.joint_error > URGENT_JOINT_ERROR { WEDGE_LEVERAGE } else { MAX_LEVERAGE };
        let is_pinched = self.driver_speed > 0.0 && self.problem.leverage(self.driver_speed) > most;
        match if is_pinched { Outcome::Jammed } else { outcome } {
            Outcome::Converged => (),
            Outcome::Jammed => {
                let bodies: Vec<_> = self.problem.most_loaded_bodies().map(|slot| self.places[slot as usize]).collect();
                self.failure = (!bodies.is_empty()).then_some(Failure { cause: StallCause::Jam, bodies });
            }
            Outcome::Rough => {
                // An iterate short of the solution can have far more energy than that.
                let ratio = self.energy_ratio();
                if ratio > MAX_ENERGY_RATIO {
                    self.problem.slow_down(ratio.sqrt().recip());
                }
            }
        }
        self.take_velocities();

        self.has_corrections |= self.problem.points.iter().any(|point| point.min_displacement > 0.0);
        if self.has_corrections {
            self.correct_positions(view, bodies);
        }
    }

    /// Makes the problem's velocities the solved ones.
    pub fn take_velocities(&mut self) {
        self.after.clear();
        self.after.extend(self.problem.states.iter().map(|state| state.twist));
    }

    pub fn energy_ratio(&self) -> f64 {
        self.problem.energy_ratio(LEVERAGE * larger(self.driver_speed, self.drive_speed))
    }

    /// Runs Newton's method on a problem that has been prepared for it.
    pub fn run_newton(&mut self, tolerance: f64) -> Outcome {
        if !self.problem.solve_newton(tolerance, NEWTON_STEPS, self.driver_speed > 0.0) {
            Outcome::Rough
        } else if self.driver_speed > 0.0 && self.problem.is_infeasible(self.driver_speed) {
            // Joints can ask for more than the contacts allow within one step. Unless a driver bears the load, that is no jam.
            if self.problem.loads_a_driver() { Outcome::Jammed } else { Outcome::Rough }
        } else {
            Outcome::Converged
        }
    }
}
