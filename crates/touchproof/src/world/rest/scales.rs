//! The lengths, speeds and times of lasting contact, all from the scene's own.

use crate::math::{Angular, Vector, VectorExt, larger, smaller};
use crate::world::predict::Tolerance;
use crate::world::slot::{Regime, Slot};
use crate::world::state::World;

/// Gaps and overlaps within this share of the thinner body's thickness count as contact.
pub(super) const SLOP: f64 = 1e-3;
/// A tick lasts this share of the root of thickness over acceleration: 1/60 s for a box 0.4 m wide, on Earth.
const TICK: f64 = 0.12;
/// In one tick a body turns by at most this angle, and slides by at most this many thicknesses.
const MOST_TURN: f64 = 0.25;
const MOST_SLIDE: f64 = 0.5;
/// Contacts that must do no work get this many times as many ticks.
const FINER: f64 = 20.0;
const WEIGHTLESS: f64 = 4.0;
/// A bounce that would hop less than this share of thickness is not made: it is one tick's worth of speed.
pub(super) const LEAST_HOP: f64 = TICK * TICK;
/// What would sink deeper than this share of thickness in one tick is an impact, even if it does not bounce.
const MOST_SINK: f64 = 0.06;
/// In an island of more bodies than this, both of those shares are this many times as large.
pub(super) const CROWD: usize = 32;
const BURIED: f64 = 4.0;
/// The same for a contact that does no work.
const MOST_ELASTIC_SINK: f64 = SLOP / 5.0;

impl<V: Vector> Slot<V> {
    /// The largest acceleration that gravity, force and torque give to any of its points.
    pub(super) fn load(&self, gravity: V) -> f64 {
        let turning = if self.is_twisted() {
            self.body.inertia.response(&self.body.pose.rotation).spin_of(self.body.torque()).magnitude()
        } else {
            0.0
        };
        self.free_fall(gravity).length() + turning * self.size
    }

    /// The ticks that it needs in a unit of time, when it slides at `speed`.
    pub(super) fn pace(&self, gravity: V, spin: V::Spin, speed: f64, is_elastic: bool) -> f64 {
        let turning = if self.arm > 0.0 { spin.magnitude() / MOST_TURN } else { 0.0 };
        let (falling, moving) = (
            (self.load(gravity) / self.thickness).sqrt() / TICK,
            larger(turning, speed / (MOST_SLIDE * self.thickness)),
        );
        // Without a load to set a finer pace, the limits on motion alone would make for coarse steps.
        let pace = if falling > 0.0 { larger(falling, moving) } else { WEIGHTLESS * moving };
        larger(pace * if is_elastic { FINER } else { 1.0 }, crate::MAX_MAGNITUDE.recip())
    }

    /// No less than the speed at which its turning moves any part of its outline.
    #[inline]
    pub(super) fn turning_speed(&self) -> f64 {
        self.tumble.as_ref().map_or_else(|| self.body.spin.magnitude(), |tumble| tumble.most_spin) * self.arm
    }
}

/// What the thresholds of a pair in lasting contact follow.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Scales {
    /// The least of its free bodies.
    pub thickness: f64,
    /// The least speed at which one of them covers its thickness in one of its own ticks.
    speed: f64,
    is_buried: bool,
}

impl Scales {
    /// Those of a body that is not free, which leave the other's as they are.
    pub const NONE: Self = Self { thickness: f64::INFINITY, speed: f64::INFINITY, is_buried: false };

    #[inline]
    pub fn of<V: Vector>(slot: &Slot<V>) -> Self {
        let (pace, is_buried) = slot.rest.as_ref().map_or((f64::INFINITY, false), |rest| (rest.pace, rest.is_buried));
        if slot.body.inertia.mass > 0.0 {
            Self { thickness: slot.thickness, speed: slot.thickness * pace, is_buried }
        } else {
            Self::NONE
        }
    }

    #[inline]
    pub fn with(self, other: Self) -> Self {
        let (thickness, speed) = (smaller(self.thickness, other.thickness), smaller(self.speed, other.speed));
        Self { thickness, speed, is_buried: self.is_buried || other.is_buried }
    }

    /// How far the pair may sink unwatched until the next tick.
    #[inline]
    pub fn unwatched_sink(self, is_elastic: bool) -> f64 {
        self.thickness
            * if is_elastic {
                MOST_ELASTIC_SINK
            } else if self.is_buried {
                BURIED * MOST_SINK
            } else {
                MOST_SINK
            }
    }

    #[inline]
    pub fn tolerance(self, coefficients: (f64, f64)) -> Tolerance {
        let share = match coefficients {
            (1.0, 0.0) => MOST_ELASTIC_SINK,
            (restitution, _) => smaller(LEAST_HOP / restitution, MOST_SINK) * if self.is_buried { BURIED } else { 1.0 },
        };
        Tolerance {
            gap: SLOP * self.thickness,
            speed: share * self.speed,
            sink: larger(share / 2.0, SLOP / 4.0) * self.thickness,
        }
    }
}

impl<V: Vector> World<V> {
    #[inline]
    pub(super) fn scales(&self, [a, b]: [u32; 2]) -> Scales {
        Scales::of(&self.slots[a as usize]).with(Scales::of(&self.slots[b as usize]))
    }

    pub(in crate::world) fn resting_tolerance(&self, pair: [u32; 2]) -> Tolerance {
        self.scales(pair).tolerance(self.coefficients(pair))
    }

    /// No less than how fast any point of one body moves against the other, until either is next changed.
    #[inline]
    pub(super) fn relative_speed(&self, pair: [u32; 2]) -> f64 {
        let [a, b] = pair.map(|index| &self.paths[index as usize]);
        let at = |time| (b.velocity_at(time) - a.velocity_at(time)).length_squared();
        larger(at(self.now), at(self.next_tick)).sqrt()
            + pair.iter().map(|&i| self.slots[i as usize].turning_speed()).sum::<f64>()
    }

    /// Whether a carried body and another move too slowly against each other to need a check before the next tick.
    #[inline]
    pub(in crate::world) fn is_left_to_next_tick(&self, pair: [u32; 2]) -> bool {
        let paths = pair.map(|index| &self.paths[index as usize]);
        if paths.iter().any(|path| path.is_sensor || matches!(path.regime, Regime::Flying | Regime::Asleep)) {
            return false;
        }
        self.relative_speed(pair) * self.next_tick.since(self.now)
            <= self.scales(pair).unwatched_sink(self.coefficients(pair) == (1.0, 0.0))
    }
}
