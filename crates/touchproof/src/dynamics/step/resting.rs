//! Driving the contact solver: handing bodies to it, running a step, applying the result, and waking islands.

use crate::dynamics::body::BodyMode;
use crate::dynamics::clock::Time;
use crate::dynamics::contact::{LARGE_ISLAND, can_wait_for_step, step_rate};
use crate::dynamics::event::Failure;
use crate::dynamics::ledger::Totals;
use crate::dynamics::solver::JointLoad;
use crate::dynamics::view::view;
use crate::dynamics::world::World;
use crate::math::{Vector, larger};

/// In a small world, a disturbed body brings the next step forward to within this fraction of its own step.
const EARLY_STEP: f64 = 0.125;
/// A step that is cut short comes once a pair has moved this fraction of its thickness.
const HASTY_TRAVEL: f64 = 0.002;

impl<V: Vector> World<V> {
    /// One step of every stepped body.
    pub(super) fn step_contacts(&mut self) -> Result<(), Failure> {
        let now = self.clock.now();
        let next_step = self.contacts.begin_step(&self.settings, &mut self.bodies, now);
        self.schedule.set_next_step(next_step);
        self.contacts.solve(view!(self), &mut self.ledger, &mut self.reports);

        let count = self.contacts.stepped().len();
        (0..count).for_each(|place| self.apply_step(place));
        (0..count).for_each(|place| self.update_proxy(self.contacts.stepped()[place]));
        self.contacts.predict_unsafe_pairs(view!(self), &self.reports, &mut self.schedule);
        self.contacts.end_step(&self.bodies);
        if self.contacts.stepped().is_empty() {
            self.schedule.set_next_step(Time::NEVER);
        }
        if let Some(end) = self.contacts.early_end(now).filter(|_| !self.contacts.stepped().is_empty()) {
            self.schedule.set_next_step(end);
        }
        self.apply_joint_loads();
        while let Some(index) = self.contacts.pop_obstacle() {
            self.hand_to_solver(index, 0.0);
        }
        let Some(failure) = self.contacts.failure() else { return Ok(()) };
        self.schedule.set_next_step(now);
        Err(failure)
    }

    /// Gives each joint its position and forces of this step, and breaks those that are overloaded.
    fn apply_joint_loads(&mut self) {
        let mut overloaded = Vec::new();
        for &JointLoad { index, position, force, torque, row_forces } in self.contacts.joint_loads() {
            let record = self.joints.record_mut(index);
            (record.joint.position, record.joint.force, record.joint.torque) = (position, force, torque);
            record.warm_start_forces = row_forces;
            overloaded.extend(record.breaks_at(force, torque).then_some(index));
        }
        overloaded.into_iter().for_each(|index| self.break_joint(index));
    }

    /// Books what the step did to one stepped body, and launches it: stepped still, ballistic again, or asleep.
    fn apply_step(&mut self, place: usize) {
        let (view, index) = (view!(self), self.contacts.stepped()[place]);
        let given = self.contacts.angular_impulse(place);
        let kept = self.ledger.book_rotation_lock(self.bodies.record(index), given);
        self.ledger.solver.angular_momentum += given - kept;

        let result = self.contacts.integrate(view, place);
        if self.bodies.record(index).body.extras.is_some() {
            self.ledger.drivers += result.by_torque;
            self.ledger.fixed += Totals { energy: 0.0, ..result.by_damping };
            self.ledger.damping_loss -= result.by_damping.energy;
            self.ledger.solver = self.ledger.solver - result.by_torque - result.by_damping;
        }
        self.ledger.book_solver_error(view, index, &result.state);
        self.ledger.book_flight(view, index);

        self.bodies.finish_step(index, result.mode, result.resting);
        self.start_trajectory(index, &result.state, result.acceleration);
        self.contacts.bound_speed(place, &result.state, result.acceleration, self.bodies.record(index));
    }

    /// Hands a body to the contact solver. Its trajectory must start at this instant.
    pub(in crate::dynamics) fn start_stepping(&mut self, index: u32, sliding_speed: f64, is_elastic: bool) {
        let (record, now) = (self.bodies.record(index), self.clock.now());
        let rate = step_rate(record, self.settings.gravity(), record.body.spin, sliding_speed, is_elastic);
        self.bodies.start_stepping(index, now, larger(rate, self.joint_rate(index)));
        self.contacts.add(index);
        if self.schedule.next_step() == Time::NEVER {
            self.schedule.set_next_step(now);
        }
        self.disturb(index);
    }

    /// Hands a ballistic body to the contact solver in the middle of its flight.
    pub(in crate::dynamics) fn settle(&mut self, index: u32, sliding_speed: f64) {
        self.launch(index, &view!(self).state(index), self.bodies.trajectory(index).acceleration);
        self.start_stepping(index, sliding_speed, false);
        self.predict_all(index);
    }

    /// Makes any dynamic body a stepped one.
    pub(super) fn hand_to_solver(&mut self, index: u32, sliding_speed: f64) {
        self.wake(index);
        if self.bodies.mode(index) == BodyMode::Ballistic {
            self.settle(index, sliding_speed);
        }
    }

    /// Raises a stepped body's rate to what its present motion needs.
    pub(in crate::dynamics) fn quicken_steps(&mut self, index: u32, sliding_speed: f64) {
        if self.bodies.mode(index) == BodyMode::Stepped {
            let record = self.bodies.record(index);
            let need = step_rate(record, self.settings.gravity(), record.body.spin, sliding_speed, false);
            let need = larger(need, self.joint_rate(index));
            let resting = self.bodies.resting_mut(index).expect("a stepped body has a resting state");
            resting.step_rate = larger(resting.step_rate, need);
            self.disturb(index);
        }
    }

    /// The steps that a body's joints need, before a step has shown their loads.
    fn joint_rate(&self, index: u32) -> f64 {
        let is_conservative = self.bodies.record(index).manifolds().is_empty() || self.settings.restitution() == 1.0;
        let rate = |&joint: &u32| self.joints.record(joint).first_step_rate(view!(self), is_conservative);
        self.joints.of_body(index).iter().map(rate).fold(0.0, larger)
    }

    /// Cuts the step short, for a pair of this thickness that closes at this speed. Some time always passes first, or a
    /// step and an impact that undo each other would take turns for ever.
    pub(super) fn hasten_step(&mut self, thickness: f64, speed: f64) {
        let due = self.clock.now().after(HASTY_TRAVEL * thickness / speed.abs());
        if due < self.schedule.next_step() {
            self.schedule.set_next_step(due);
        }
    }

    /// For a body that something other than the solver has moved: marks its manifolds stale, and has the next step
    /// come soon enough. A ballistic body needs neither.
    pub(super) fn disturb(&mut self, index: u32) {
        let Some(resting) = self.bodies.resting_mut(index) else { return };
        resting.manifolds_are_stale = true;
        // With few bodies an early step is cheap, and keeps them from sinking into each other meanwhile.
        let steps = if self.contacts.stepped().len() <= LARGE_ISLAND { EARLY_STEP } else { 1.0 };
        let due = self.clock.now().after(steps / resting.step_rate);
        if due < self.schedule.next_step() {
            self.schedule.set_next_step(due);
        }
    }

    /// Wakes a body, if it sleeps, and its whole island.
    #[inline]
    pub(in crate::dynamics) fn wake(&mut self, index: u32) {
        if self.bodies.mode(index) == BodyMode::Asleep {
            self.wake_island(index);
        }
    }

    /// Islands are not stored, so this finds one by a depth-first search through joints, and manifolds that have points.
    fn wake_island(&mut self, seed: u32) {
        let (mut stack, mut woken) = (vec![seed], Vec::new());
        while let Some(index) = stack.pop() {
            if self.bodies.mode(index) == BodyMode::Asleep {
                self.launch(index, &self.bodies.state_at(index, self.clock.now()), V::ZERO);
                self.start_stepping(index, 0.0, false);
                let neighbours = self.broad_phase.neighbours(index).iter();
                stack.extend(neighbours.filter(|&&other| self.bodies.share_contact_points([index, other])));
                stack.extend(self.joints.partners(index));
                woken.push(index);
            }
        }
        let (view, next_step) = (view!(self), self.schedule.next_step());
        for index in woken {
            for &other in self.broad_phase.neighbours(index) {
                if self.bodies.mode(other) != BodyMode::Asleep && !can_wait_for_step(view, [index, other], next_step) {
                    self.schedule.check_pair_when_near(view, &self.reports, [index, other]);
                }
            }
        }
    }
}
