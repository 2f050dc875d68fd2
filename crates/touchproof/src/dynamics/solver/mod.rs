//! The contact solver, for bodies that rest, slide or roll on each other, or are jointed.
//!
//! Each step updates the manifolds, builds islands, solves each one's velocities and then its positions, and tests it
//! for sleep, much as Box2D does. We depart from it in two ways:
//!
//! - Integration is leapfrog: a step finds the velocity for the middle of the coming interval from that for the middle
//!   of the last one. Intervals vary, at the rate of the body that needs most.
//! - The solver does not move bodies. Between steps they follow trajectories like any other, so a fast body still
//!   strikes them in an ordinary impact.

mod body;
mod contacts;
mod corrections;
mod escalation;
mod island;
mod islands;
mod joints;
mod loads;
mod manifolds;
mod sleep;
mod watch;

use body::{SolverBody, StepResult};
use island::Island;
pub(super) use loads::JointLoad;

use super::body::{BodyMap, BodyMode, BodyRecord, BodySet, BodyState};
use super::clock::Time;
use super::contact::ContactFinder;
use super::event::Failure;
use super::ledger::Ledger;
use super::reports::Reports;
use super::settings::Settings;
use super::view::View;
use crate::math::{UnionFind, Vector, larger};

/// The place of a dummy solver body that all static bodies share.
const STATIC: u32 = 0;

/// Only `stepped` outlasts a step. The other fields are kept for their allocations.
#[derive(Default)]
pub(super) struct ContactSolver<V: Vector> {
    /// Every stepped body, once. Within a step they are in order, and `stepped[i]` is `bodies[i + 1]`.
    stepped: Vec<u32>,
    /// The length and the end of the present step.
    step: f64,
    next_step: Time,
    /// For how long the solved velocities keep the joints closed. It is infinite unless a solve has failed.
    safe_step: f64,
    /// The static dummy, then the stepped bodies, then the kinematic ones near them.
    bodies: Vec<SolverBody<V>>,
    places: BodyMap,
    components: UnionFind,
    /// Those being solved, and the places of one island's bodies in its problem.
    islands: Vec<Island<V>>,
    slots: BodyMap,
    finder: ContactFinder<V>,
    joint_loads: Vec<JointLoad<V>>,
    failure: Option<Failure>,
    obstacles: Vec<u32>,
}

impl<V: Vector> ContactSolver<V> {
    /// A copy that goes on in the same way.
    pub fn without_scratch(&self) -> Self {
        Self::with_stepped(self.stepped.clone())
    }

    pub fn with_stepped(stepped: Vec<u32>) -> Self {
        Self { stepped, ..Self::default() }
    }

    #[inline]
    pub fn stepped(&self) -> &[u32] {
        &self.stepped
    }

    pub fn add(&mut self, index: u32) {
        self.stepped.push(index);
    }

    pub fn remove(&mut self, index: u32) {
        self.stepped.retain(|&other| other != index);
    }

    /// Chooses the step's length, and makes the solver bodies, which hold the manifolds until they are integrated.
    /// Returns when the step ends.
    pub fn begin_step(&mut self, settings: &Settings<V>, bodies: &mut BodySet<V>, now: Time) -> Time {
        const INVARIANT: &str = "a stepped body has a resting state";
        self.stepped.sort_unstable();
        let rates = self.stepped.iter().map(|&index| bodies.record(index).resting.as_ref().expect(INVARIANT).step_rate);
        self.step = rates.fold(0.0, larger).recip();
        self.next_step = now.after(self.step);

        (self.safe_step, self.failure) = (f64::INFINITY, None);
        self.bodies.clear();
        self.joint_loads.clear();
        self.bodies.push(SolverBody::static_dummy());
        for place in 0..self.stepped.len() {
            let index = self.stepped[place];
            self.add_body(settings, bodies, now, index);
            self.bodies[place + 1].resting.manifolds =
                std::mem::take(&mut bodies.resting_mut(index).expect(INVARIANT).manifolds);
        }
        self.next_step
    }

    /// Makes the solver body of a stepped or kinematic body, and returns its place.
    fn add_body(&mut self, settings: &Settings<V>, bodies: &BodySet<V>, now: Time, index: u32) -> usize {
        let place = self.bodies.len();
        self.bodies.push(SolverBody::new(settings, bodies, index, now, self.next_step));
        self.places.insert(index, place);
        place
    }

    /// The place of any body that a stepped one meets. A kinematic one gets its solver body when it is first met.
    #[inline]
    fn place_for(&mut self, view: &View<'_, V>, index: u32) -> usize {
        match (self.places.get(index), view.bodies.mode(index)) {
            (None, BodyMode::Kinematic) => self.add_body(view.settings, view.bodies, view.now, index),
            (place, _) => place.unwrap_or(STATIC as usize),
        }
    }

    /// Finds every stepped body's new velocity and position correction, books the contact impulses, and reports the
    /// contacts that begin or end.
    pub fn solve(&mut self, view: &View<'_, V>, ledger: &mut Ledger<V>, reports: &mut Reports<V>) {
        (1..=self.stepped.len()).for_each(|place| self.update_manifolds(view, reports, place));
        self.solve_islands(view, ledger, reports);
        self.displace_manifolds_by_corrections();
    }

    /// When the latest step must be cut short, if it must.
    pub fn early_end(&self, now: Time) -> Option<Time> {
        (self.safe_step < self.step).then(|| now.after(self.safe_step))
    }

    /// Why the latest step could not move some bodies, if it could not.
    pub fn failure(&self) -> Option<Failure> {
        self.failure.clone().filter(|failure| !failure.bodies.is_empty())
    }

    /// One of the bodies that fly or sleep, and kept the latest step from correcting a deep overlap.
    pub fn pop_obstacle(&mut self) -> Option<u32> {
        self.obstacles.pop()
    }

    pub fn joint_loads(&self) -> &[JointLoad<V>] {
        &self.joint_loads
    }

    /// What contacts and joints have added to the angular momentum of `stepped()[place]`.
    pub fn angular_impulse(&self, place: usize) -> V::Spin {
        self.bodies[place + 1].angular_impulse
    }

    /// The new motion of `stepped()[place]`.
    pub fn integrate(&mut self, view: &View<'_, V>, place: usize) -> StepResult<V> {
        self.bodies[place + 1].integrate(view, self.step)
    }

    /// Notes how fast `stepped()[place]` can move on the trajectory that it has just been launched on.
    pub fn bound_speed(&mut self, place: usize, state: &BodyState<V>, acceleration: V, record: &BodyRecord<V>) {
        self.bodies[place + 1].max_speed =
            state.velocity.length() + acceleration.length() * self.step + record.turning_speed();
    }

    /// Forgets the solver bodies, and those that are no longer stepped.
    pub fn end_step(&mut self, bodies: &BodySet<V>) {
        self.bodies[1..].iter().for_each(|body| self.places.remove(body.index));
        self.stepped.retain(|&index| bodies.mode(index) == BodyMode::Stepped);
    }

    /// The place of a body that is static or has a solver body.
    #[inline]
    fn place_of(&self, index: u32) -> usize {
        self.places.get(index).unwrap_or(STATIC as usize)
    }
}
