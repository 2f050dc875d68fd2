//! The books: where every bit of energy, momentum and angular momentum went.

use std::ops::{Add, AddAssign, Sub};

use super::flight::State;
use super::slot::Regime;
use super::state::World;
use crate::math::{Angular, Vector};

/// The conserved quantities of the free bodies, or an amount of them.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Totals<V: Vector> {
    /// Kinetic energy plus that of height under gravity, which is zero at the world's origin.
    pub energy: f64,
    /// Linear momentum.
    pub momentum: V,
    /// Angular momentum about the world's origin.
    pub angular_momentum: V::Spin,
}

impl<V: Vector> Totals<V> {
    /// What an impulse at a point adds, with the work that it does.
    #[inline]
    pub(super) fn of_push(impulse: V, point: V, energy: f64) -> Self {
        Self { energy, momentum: impulse, angular_momentum: point.cross(impulse) }
    }

    pub(super) fn of_energy(energy: f64) -> Self {
        Self { energy, ..Self::default() }
    }
}

impl<V: Vector> Add for Totals<V> {
    type Output = Self;
    #[inline]
    fn add(self, other: Self) -> Self {
        Self {
            energy: self.energy + other.energy,
            momentum: self.momentum + other.momentum,
            angular_momentum: self.angular_momentum + other.angular_momentum,
        }
    }
}

impl<V: Vector> Sub for Totals<V> {
    type Output = Self;
    #[inline]
    fn sub(self, other: Self) -> Self {
        self + Self { energy: -other.energy, momentum: -other.momentum, angular_momentum: -other.angular_momentum }
    }
}

impl<V: Vector> AddAssign for Totals<V> {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

/// A world's books. Every entry but `solver` is worked out from the impulses themselves, so in a world without lasting
/// contact the [imbalance](Self::imbalance) is the true drift.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(bound(serialize = "Totals<V>: serde::Serialize")))]
#[cfg_attr(feature = "serde", serde(bound(deserialize = "Totals<V>: serde::Deserialize<'de>")))]
#[non_exhaustive]
pub struct Ledger<V: Vector> {
    /// What the free bodies have now.
    pub now: Totals<V>,
    /// The kinetic part of their energy now.
    pub kinetic_energy: f64,
    /// What they had when the world first advanced.
    pub start: Totals<V>,
    /// What adding, removing and replacing bodies, or changing gravity, has added since.
    pub edits: Totals<V>,
    /// What gravity gave. Its work is part of the energy already. Sleeping bodies get nothing.
    pub gravity: Totals<V>,
    /// What fixed bodies, and locks on rotation, gave.
    pub fixed: Totals<V>,
    /// What forces, torques, applied impulses and driven bodies gave.
    pub drivers: Totals<V>,
    /// The error of stepping bodies in lasting contact, of pushing them apart and of putting them to sleep.
    pub solver: Totals<V>,
    /// The energy that restitution below 1 took.
    pub restitution_loss: f64,
    /// The energy that friction took.
    pub friction_loss: f64,
    /// One for each pair of bodies in each impact.
    pub collisions: u64,
}

impl<V: Vector> Ledger<V> {
    /// What the bodies have beyond what the books account for: round-off.
    pub fn imbalance(&self) -> Totals<V> {
        let given = self.edits + self.gravity + self.fixed + self.drivers + self.solver;
        self.now - self.start - given + Totals::of_energy(self.restitution_loss + self.friction_loss)
    }
}

impl<V: Vector> World<V> {
    /// The books as they stand.
    pub fn ledger(&self) -> Ledger<V> {
        let mut ledger = self.ledger;
        let mut lost = Totals::default();
        for index in self.indices().filter(|&index| self.paths[index as usize].regime.is_free()) {
            let state = self.state_of(index);
            let totals = self.totals(index, &state);
            // Compensated, so that the sum of a million bodies is as good as that of a few.
            let sum = ledger.now + (totals + lost);
            (lost, ledger.now) = ((totals + lost) - (sum - ledger.now), sum);
            ledger.kinetic_energy += self.kinetic_energy(index, &state);
            self.add_flight(index, &mut ledger);
            if self.paths[index as usize].regime == Regime::Carried {
                ledger.solver += totals - self.totals(index, &self.launch_state(index));
            }
        }
        if !self.has_started {
            ledger.start = ledger.now;
        }
        ledger
    }

    fn kinetic_energy(&self, index: u32, state: &State<V>) -> f64 {
        let mass = self.slots[index as usize].body.inertia.mass;
        (mass * state.velocity.dot(state.velocity) + state.momentum.inner(state.spin)) / 2.0
    }

    pub(super) fn totals(&self, index: u32, state: &State<V>) -> Totals<V> {
        let mass = self.slots[index as usize].body.inertia.mass;
        let energy = self.kinetic_energy(index, state) - mass * self.gravity.dot(state.center);
        let travel = Totals::of_push(state.velocity * mass, state.center, energy);
        Totals { angular_momentum: travel.angular_momentum + state.momentum, ..travel }
    }

    /// The state in which a body's flight began, as far as its totals go.
    fn launch_state(&self, index: u32) -> State<V> {
        let (slot, path) = (&self.slots[index as usize], &self.paths[index as usize]);
        let (rotation, spin) = (slot.body.pose.rotation, slot.body.spin);
        State { center: path.center, velocity: path.velocity, rotation, spin, momentum: slot.momentum }
    }

    /// Adds what gravity and a body's force have given it on its present flight.
    fn add_flight(&self, index: u32, ledger: &mut Ledger<V>) {
        let (body, path) = (&self.slots[index as usize].body, &self.paths[index as usize]);
        if !matches!(path.regime, Regime::Flying | Regime::Carried) {
            return;
        }
        let elapsed = self.now.since(path.start);
        let mean_center = path.center + (path.velocity / 2.0 + path.acceleration * (elapsed / 6.0)) * elapsed;
        let work = body.force().dot((path.velocity + path.acceleration * (elapsed / 2.0)) * elapsed);
        let from_gravity = Totals::of_push(self.gravity * (body.inertia.mass * elapsed), mean_center, 0.0);
        let from_force = Totals::of_push(body.force() * elapsed, mean_center, work);
        ledger.gravity += from_gravity;
        ledger.drivers += from_force;
        if path.regime == Regime::Carried {
            ledger.solver = ledger.solver - from_gravity - from_force;
        }
    }

    /// Books a flight that is ending.
    #[inline]
    pub(super) fn book_flight(&mut self, index: u32) {
        let path = &self.paths[index as usize];
        if self.gravity != V::ZERO || path.acceleration != V::ZERO || path.regime == Regime::Carried {
            let mut ledger = self.ledger;
            self.add_flight(index, &mut ledger);
            self.ledger = ledger;
        }
    }

    /// Books the solver's share where a carried body's flight ends in this state.
    #[inline]
    pub(super) fn book_strike(&mut self, index: u32, state: &State<V>) {
        if self.paths[index as usize].regime == Regime::Carried {
            let change = self.totals(index, state) - self.totals(index, &self.launch_state(index));
            self.ledger.solver += change;
        }
    }

    /// The part of an angular impulse that a free body keeps: none if its rotation is locked, for the lock takes it.
    #[inline]
    pub(super) fn past_lock(&mut self, index: u32, angular_impulse: V::Spin) -> V::Spin {
        if self.slots[index as usize].body.inertia.moments != V::Spin::default() {
            return angular_impulse;
        }
        self.ledger.fixed.angular_momentum -= angular_impulse;
        V::Spin::default()
    }

    /// Books an impulse that a body gave, if it is fixed or driven, at a point that moved with `velocity`.
    #[inline]
    pub(super) fn book_push(&mut self, giver: u32, impulse: V, point: V, velocity: V) -> Totals<V> {
        let account = match self.paths[giver as usize].regime {
            Regime::Fixed => &mut self.ledger.fixed,
            Regime::Driven => &mut self.ledger.drivers,
            _ => return Totals::default(),
        };
        let given = Totals::of_push(impulse, point, impulse.dot(velocity));
        *account += given;
        given
    }
}
