//! Adding, removing, replacing and pushing bodies.

use super::body::{Body, Mobility};
use super::calendar::Task;
use super::event::BodyId;
use super::flight::State;
use super::lease::Lease;
use super::ledger::Totals;
use super::rest::Rest;
use super::slot::{Regime, Slot};
use super::state::World;
use crate::error::Error;
use crate::math::{Vector, VectorExt};
use crate::query::Groups;

impl<V: Vector> World<V> {
    /// Adds a body as it stands. See [`overlaps`](Self::overlaps) for whether it is inside another.
    pub fn add(&mut self, body: Body<V>) -> BodyId {
        let index = self.vacant.pop().unwrap_or(self.slots.len() as u32);
        self.seat(index, body, None);
        self.id_of(index)
    }

    /// Takes a body out, wakes what rested on it, and returns it as it stands.
    ///
    /// # Errors
    /// If the handle is stale.
    pub fn remove(&mut self, id: BodyId) -> Result<Body<V>, Error> {
        let index = self.index_of(id)?;
        let body = self.body_now(index);
        self.unsettle_around(index, false);
        self.unseat(index);
        self.leave_sensors(index, |_, _| true);
        let slot = &mut self.slots[index as usize];
        slot.generation = slot.generation.wrapping_add(1);
        self.vacant.push(index);
        Ok(body)
    }

    /// Puts another body in this one's place, under the same handle. To change one, start from
    /// [`Body::to_builder`].
    ///
    /// # Errors
    /// If the handle is stale.
    pub fn replace(&mut self, id: BodyId, body: Body<V>) -> Result<(), Error> {
        let index = self.index_of(id)?;
        if body.sensor != self.paths[index as usize].is_sensor {
            self.leave_sensors(index, |_, _| true);
        }
        // Contacts go on, so that a body that is steered on every frame need not find its rest again each time.
        let keeps_role =
            (body.mobility == Mobility::Free) == self.paths[index as usize].regime.is_free() && !body.sensor;
        self.unsettle_around(index, keeps_role);
        let rest = self.slots[index as usize].rest.take().filter(|_| keeps_role);
        self.unseat(index);
        self.seat(index, body, rest);
        self.leave_sensors(index, |world, other| {
            world.leases[index as usize].neighbours.binary_search(&other).is_err()
        });
        Ok(())
    }

    /// Gives a free body this momentum at a world point, and wakes it. Other bodies are not moved by it.
    ///
    /// # Errors
    /// If the handle is stale, or a number or the resulting motion is not finite or beyond the limit of magnitude.
    pub fn apply_impulse(&mut self, id: BodyId, impulse: impl Into<V>, point: impl Into<V>) -> Result<(), Error> {
        let (index, impulse, point) =
            (self.index_of(id)?, impulse.into().checked("impulse")?, point.into().checked("point")?);
        if !self.paths[index as usize].regime.is_free() {
            return Ok(());
        }
        let before = self.state_of(index);
        let (arm, response) =
            (point - before.center, self.slots[index as usize].body.inertia.response(&before.rotation));
        let can_turn = response.inverse_moments != V::Spin::default();
        let momentum = if can_turn { before.momentum + arm.cross(impulse) } else { before.momentum };
        let velocity = (before.velocity + impulse * response.inverse_mass).checked("the velocity after the impulse")?;
        let after = State { velocity, spin: response.spin_of(momentum), momentum, ..before };
        crate::Angular::to_axis(after.spin).checked("the spin after the impulse")?;

        self.wake(index);
        if self.has_started {
            let mean = (before.velocity + after.velocity + arm.spun_by(before.spin + after.spin)) / 2.0;
            self.ledger.drivers +=
                Totals::of_push(impulse, if can_turn { point } else { before.center }, impulse.dot(mean));
        }
        self.book_strike(index, &before);
        self.launch(index, &after, self.paths[index as usize].acceleration);
        self.disturb(index);
        self.watch_all_around(index);
        Ok(())
    }

    /// For a body that has just started a flight.
    pub(super) fn watch_all_around(&mut self, index: u32) {
        self.review_lease(index);
        for place in 0..self.leases[index as usize].neighbours.len() {
            self.watch(index, self.leases[index as usize].neighbours[place], Task::Check);
        }
    }

    fn seat(&mut self, index: u32, body: Body<V>, rest: Option<Box<Rest<V>>>) {
        self.has_filters |= body.sensor || body.groups != Groups::ALL;
        self.has_springy_body |= body.restitution == Some(1.0);
        let place = index as usize;
        let (slot, path) = Slot::new(body, self.slots.get(place).map_or(0, |slot| slot.generation), self.now);
        let (fall, is_twisted) = (slot.free_fall(self.gravity), slot.is_twisted());
        if place == self.slots.len() {
            self.slots.push(slot);
            self.paths.push(path);
            self.leases.push(Lease::default());
        } else {
            (self.slots[place], self.paths[place]) = (slot, path);
        }
        let state = self.state_of(index);
        self.launch(index, &state, fall);
        if self.has_started && path.regime.is_free() {
            let totals = self.totals(index, &state);
            self.ledger.edits += totals;
        }
        if is_twisted || rest.is_some() {
            self.slots[place].rest = rest;
            self.carry(index, 0.0, false);
        }
        self.first_lease(index);
        self.watch_all_around(index);
    }

    fn unseat(&mut self, index: u32) {
        let state = self.state_of(index);
        if self.has_started && self.paths[index as usize].regime.is_free() {
            self.book_strike(index, &state);
            self.book_flight(index);
            self.ledger.edits = self.ledger.edits - self.totals(index, &state);
        }
        self.calendar.forget(index);
        for other in self.end_lease(index) {
            self.leases[other as usize].drop_neighbour(index);
        }
        if self.paths[index as usize].regime == Regime::Carried {
            self.carried.retain(|&other| other != index);
        }
        let slot = &mut self.slots[index as usize];
        (slot.rest, slot.tumble, self.paths[index as usize].regime) = (None, None, Regime::Vacant);
    }

    fn leave_sensors(&mut self, index: u32, has_left: impl Fn(&Self, u32) -> bool) {
        let involved =
            self.sensed.iter().filter(|pair| pair.contains(&index) && has_left(self, pair[0] ^ pair[1] ^ index));
        involved.copied().collect::<Vec<_>>().into_iter().for_each(|pair| self.sense(pair, false));
    }
}
