//! The laws of a world.

use super::builder::check_restitution;
use super::slot::Regime;
use super::state::World;
use super::time::Time;
use crate::error::{Error, check_number, check_size};
use crate::math::{Vector, VectorExt};

/// A world being described. Nothing is checked until [`build`](Self::build).
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct WorldBuilder<V> {
    gravity: V,
    restitution: f64,
    friction: f64,
    time: f64,
}

impl<V: Vector> WorldBuilder<V> {
    /// The acceleration of a body in free flight.
    pub fn gravity(self, gravity: impl Into<V>) -> Self {
        Self { gravity: gravity.into(), ..self }
    }

    /// The restitution, from 0 to 1, between bodies that have none of their own.
    pub fn restitution(self, restitution: f64) -> Self {
        Self { restitution, ..self }
    }

    /// The coefficient of friction between bodies that have none of their own.
    pub fn friction(self, friction: f64) -> Self {
        Self { friction, ..self }
    }

    /// What its clock shows at the start.
    pub fn time(self, time: f64) -> Self {
        Self { time, ..self }
    }

    /// The world, with no bodies yet.
    ///
    /// # Errors
    /// If a number is out of range.
    pub fn build(self) -> Result<World<V>, Error> {
        Ok(World {
            gravity: self.gravity.checked("gravity")?,
            restitution: check_restitution(self.restitution)?,
            friction: check_size("friction", self.friction)?,
            now: Time(check_number("time", self.time)?, 0.0),
            ..World::default()
        })
    }
}

impl<V: Vector> World<V> {
    /// Starts a world with no gravity, restitution 1 and no friction, at time zero.
    pub fn builder() -> WorldBuilder<V> {
        WorldBuilder { gravity: V::ZERO, restitution: 1.0, friction: 0.0, time: 0.0 }
    }

    /// The acceleration of a body in free flight.
    pub fn gravity(&self) -> V {
        self.gravity
    }

    /// The restitution between bodies that have none of their own.
    pub fn restitution(&self) -> f64 {
        self.restitution
    }

    /// The coefficient of friction between bodies that have none of their own.
    pub fn friction(&self) -> f64 {
        self.friction
    }

    /// Changes gravity, and wakes every body.
    ///
    /// # Errors
    /// If a coordinate is not finite or beyond the limit of magnitude.
    pub fn set_gravity(&mut self, gravity: impl Into<V>) -> Result<(), Error> {
        let gravity = gravity.into().checked("gravity")?;
        self.wake_all();
        let free: Vec<_> = self.indices().filter(|&index| self.paths[index as usize].regime.is_free()).collect();
        for &index in &free {
            let (state, slot) = (self.state_of(index), &self.slots[index as usize]);
            let (raised, fall) =
                (slot.body.inertia.mass * (self.gravity - gravity).dot(state.center), slot.free_fall(gravity));
            self.ledger.edits.energy += if self.has_started { raised } else { 0.0 };
            self.book_strike(index, &state);
            self.launch(index, &state, fall);
        }
        self.gravity = gravity;
        free.iter().for_each(|&index| self.watch_all_around(index));
        if free.iter().any(|&index| self.paths[index as usize].regime == Regime::Carried) {
            self.next_tick = self.now;
        }
        Ok(())
    }

    /// Changes the restitution between bodies that have none of their own.
    ///
    /// # Errors
    /// If it is not from 0 to 1.
    pub fn set_restitution(&mut self, restitution: f64) -> Result<(), Error> {
        check_restitution(restitution).map(|restitution| self.restitution = restitution)
    }

    /// Changes the friction between bodies that have none of their own, and wakes every body.
    ///
    /// # Errors
    /// If it is negative, not finite or beyond the limit of magnitude.
    pub fn set_friction(&mut self, friction: f64) -> Result<(), Error> {
        self.friction = check_size("friction", friction)?;
        self.wake_all();
        Ok(())
    }

    /// Bounds the work of each call that advances: after this many checks, impacts and steps of a body, it stops with
    /// [`StallCause::EventLimit`](crate::StallCause::EventLimit). The next call goes on from there, to the same bits.
    pub fn set_event_limit(&mut self, limit: Option<u64>) {
        self.event_limit = limit;
    }

    fn wake_all(&mut self) {
        (0..self.slots.len() as u32).for_each(|index| self.wake(index));
    }
}
