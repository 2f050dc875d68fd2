//! Changing a world between advances: its bodies and its settings.

use super::body::{Body, BodyMode, BodyState, Mobility};
use super::contact::RestingState;
use super::event::BodyId;
use super::ledger::Totals;
use super::view::view;
use super::world::World;
use crate::error::Error;
use crate::math::{Angular, Vector, VectorExt};

impl<V: Vector> World<V> {
    /// Adds a body as it stands. See [`overlaps`](Self::overlaps) for whether it is inside another.
    #[doc(alias = "insert", alias = "create_body")]
    #[inline(never)]
    pub fn add(&mut self, body: Body<V>) -> BodyId {
        let index = self.bodies.allocate();
        self.insert_at(index, body, None);
        self.bodies.id(index)
    }

    /// Takes a body and its joints out, wakes what rested on it, and returns it as it stands.
    ///
    /// # Errors
    /// If the handle is stale.
    #[inline(never)]
    pub fn remove(&mut self, id: BodyId) -> Result<Body<V>, Error> {
        let index = self.bodies.index_of(id)?;
        let body = self.body_now(index);
        while let Some(&joint) = self.joints.of_body(index).last() {
            self.discard_joint(joint);
        }
        self.invalidate_manifolds(index, false);
        self.vacate(index);
        self.reports.end_sensor_overlaps(view!(self), index, &|_| true);
        self.bodies.free(index);
        Ok(body)
    }

    /// Puts another body in this one's place, under the same handle. To change one, start from
    /// [`Body::to_builder`].
    ///
    /// # Errors
    /// If the handle is stale.
    #[doc(alias = "set_velocity", alias = "set_position", alias = "teleport")]
    #[inline(never)]
    pub fn replace(&mut self, id: BodyId, body: Body<V>) -> Result<(), Error> {
        let index = self.bodies.index_of(id)?;
        if body.sensor != self.bodies.trajectory(index).is_sensor {
            self.reports.end_sensor_overlaps(view!(self), index, &|_| true);
        }
        // Manifolds are kept where they can be, so that a body that is steered on every frame stays warm-started.
        let keeps_manifolds = (body.mobility == Mobility::Free) == self.bodies.mode(index).is_dynamic() && !body.sensor;
        self.invalidate_manifolds(index, keeps_manifolds);
        self.joints.partners(index).collect::<Vec<_>>().into_iter().for_each(|partner| self.wake(partner));
        let resting = self.vacate(index).filter(|_| keeps_manifolds);
        self.insert_at(index, body, resting);
        let neighbours = self.broad_phase.neighbours(index);
        self.reports.end_sensor_overlaps(view!(self), index, &|other| neighbours.binary_search(&other).is_err());
        Ok(())
    }

    /// Gives a free body this momentum at a world point, and wakes it. Other bodies are not moved by it.
    ///
    /// # Errors
    /// If the handle is stale, or a number or the resulting motion is not finite or beyond the limit of magnitude.
    pub fn apply_impulse(&mut self, id: BodyId, impulse: impl Into<V>, point: impl Into<V>) -> Result<(), Error> {
        self.apply_impulse_inner(id, impulse.into(), point.into())
    }

    #[inline(never)]
    pub(crate) fn apply_impulse_inner(&mut self, id: BodyId, impulse: V, point: V) -> Result<(), Error> {
        let (index, impulse, point) = (self.bodies.index_of(id)?, impulse.checked("impulse")?, point.checked("point")?);
        if !self.bodies.mode(index).is_dynamic() {
            return Ok(());
        }
        let (record, before) = (self.bodies.record(index), view!(self).observed_state(index));
        let (arm, inverse) = (point - before.center, record.body.inertia.inverse(&before.rotation));
        let can_turn = inverse.moments != V::Spin::default();
        let angular_momentum =
            if can_turn { before.angular_momentum + arm.cross(impulse) } else { before.angular_momentum };
        let velocity = (before.velocity + impulse * inverse.mass).checked("the velocity after the impulse")?;
        let after = BodyState { velocity, spin: inverse.spin_of(angular_momentum), angular_momentum, ..before };
        after.spin.to_axis().checked("the spin after the impulse")?;

        self.wake(index);
        if self.clock.has_started() {
            let mean_velocity = (before.velocity + after.velocity + arm.spun_by(before.spin + after.spin)) / 2.0;
            let point = if can_turn { point } else { before.center };
            self.ledger.drivers += Totals::of_impulse(impulse, point, impulse.dot(mean_velocity));
        }
        self.relaunch_after_impulse(index, &before, &after);
        self.predict_all(index);
        Ok(())
    }

    /// Changes gravity, and wakes every body.
    ///
    /// # Errors
    /// If a coordinate is not finite or beyond the limit of magnitude.
    pub fn set_gravity(&mut self, gravity: impl Into<V>) -> Result<(), Error> {
        self.set_gravity_inner(gravity.into())
    }

    #[inline(never)]
    pub(crate) fn set_gravity_inner(&mut self, gravity: V) -> Result<(), Error> {
        let gravity = gravity.checked("gravity")?;
        self.wake_all();
        let dynamic: Vec<_> = self.bodies.indices().filter(|&index| self.bodies.mode(index).is_dynamic()).collect();
        for &index in &dynamic {
            let (state, record) = (view!(self).state(index), self.bodies.record(index));
            let potential = record.body.inertia.mass * (self.settings.gravity() - gravity).dot(state.center);
            let acceleration = record.free_acceleration(gravity);
            self.ledger.edits.energy += if self.clock.has_started() { potential } else { 0.0 };
            self.ledger.book_solver_error(view!(self), index, &state);
            self.launch(index, &state, acceleration);
        }
        self.settings.set_gravity(gravity);
        dynamic.iter().for_each(|&index| self.predict_all(index));
        self.contacts.stepped().to_vec().into_iter().for_each(|index| self.quicken_steps(index, 0.0));
        if !self.contacts.stepped().is_empty() {
            self.schedule.set_next_step(self.clock.now());
        }
        Ok(())
    }

    /// Changes the restitution between bodies that have none of their own.
    ///
    /// # Errors
    /// If it is not from 0 to 1.
    pub fn set_restitution(&mut self, restitution: f64) -> Result<(), Error> {
        self.settings.set_restitution(restitution)
    }

    /// Changes the friction between bodies that have none of their own, and wakes every body.
    ///
    /// # Errors
    /// If it is negative, not finite or beyond the limit of magnitude.
    #[inline(never)]
    pub fn set_friction(&mut self, friction: f64) -> Result<(), Error> {
        self.settings.set_friction(friction)?;
        self.wake_all();
        Ok(())
    }

    /// Changes the rolling and the spinning friction between bodies that have none of their own, and wakes every body.
    ///
    /// # Errors
    /// If either is negative, not finite or beyond the limit of magnitude.
    #[inline(never)]
    pub fn set_rolling_friction(&mut self, rolling: f64, spinning: f64) -> Result<(), Error> {
        self.settings.set_resistances([rolling, spinning])?;
        self.wake_all();
        Ok(())
    }

    /// Changes the [accuracy](crate::WorldBuilder::accuracy) of its mechanisms.
    ///
    /// # Errors
    /// If it is out of range.
    pub fn set_accuracy(&mut self, accuracy: f64) -> Result<(), Error> {
        self.settings.set_accuracy(accuracy)
    }

    /// Solves separate islands on at most this many threads. One is the caller's own, and zero, the default, stands for
    /// all. The result is the same bit for bit.
    pub fn set_threads(&mut self, threads: usize) {
        self.settings.set_threads(threads);
    }

    /// Bounds the work of each call that advances: after this many checks, impacts and steps of a body, it stops with
    /// [`StallCause::EventLimit`](crate::StallCause::EventLimit). The next call goes on from there, to the same bits.
    pub fn set_event_limit(&mut self, limit: Option<u64>) {
        self.settings.set_event_limit(limit);
    }

    fn wake_all(&mut self) {
        (0..self.bodies.index_limit() as u32).for_each(|index| self.wake(index));
    }

    /// Puts a body at a vacant index, in every part.
    fn insert_at(&mut self, index: u32, body: Body<V>, resting: Option<Box<RestingState<V>>>) {
        let is_stepped = resting.is_some();
        self.bodies.insert(index, body, resting, self.clock.now());
        let (record, state) = (self.bodies.record(index), view!(self).state(index));
        let is_jointed = record.body.mobility == Mobility::Free && !self.joints.of_body(index).is_empty();
        let is_stepped = is_stepped || is_jointed || record.has_torque() || record.is_damped();
        let acceleration = record.free_acceleration(self.settings.gravity());
        self.launch(index, &state, acceleration);
        if self.clock.has_started() && self.bodies.mode(index).is_dynamic() {
            self.ledger.edits += Totals::of_body(view!(self), index, &state);
        }
        if is_stepped {
            self.start_stepping(index, 0.0, false);
        }
        self.broad_phase.insert(&self.bodies, index);
        self.predict_all(index);
        self.joints
            .partners(index)
            .collect::<Vec<_>>()
            .into_iter()
            .for_each(|partner| self.quicken_steps(partner, 0.0));
    }

    /// Takes a body out of every part, and returns its resting state. Its handle stays valid.
    fn vacate(&mut self, index: u32) -> Option<Box<RestingState<V>>> {
        let view = view!(self);
        if self.clock.has_started() && self.bodies.mode(index).is_dynamic() {
            let state = view.state(index);
            self.ledger.book_solver_error(view, index, &state);
            self.ledger.book_flight(view, index);
            self.ledger.edits = self.ledger.edits - Totals::of_body(view, index, &state);
        }
        self.schedule.invalidate(index);
        self.broad_phase.remove(index);
        if self.bodies.mode(index) == BodyMode::Stepped {
            self.contacts.remove(index);
        }
        self.bodies.vacate(index)
    }

    /// Before a body is changed or removed: wakes it and every body that it shares a manifold with. Those manifolds
    /// are marked stale if they are to be kept, and are otherwise ended.
    fn invalidate_manifolds(&mut self, index: u32, keeps_them: bool) {
        self.wake(index);
        let own = self.bodies.record(index).manifolds().iter().map(|manifold| [index, manifold.other]);
        let theirs = self.broad_phase.neighbours(index).iter().map(|&other| [other, index]);
        for [owner, other] in own.chain(theirs).collect::<Vec<_>>() {
            let Some(place) = self.bodies.record(owner).find_manifold(other) else { continue };
            self.wake(owner);
            self.wake(other);
            let resting = self.bodies.resting_mut(owner).expect("a body with a manifold has a resting state");
            resting.manifolds_are_stale = true;
            if !keeps_them {
                let was_touching = resting.manifolds.remove(place).is_touching;
                self.reports.update_contact(view!(self), [owner, other], was_touching, false);
            }
        }
    }
}
