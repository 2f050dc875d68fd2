//! The lengths, speeds and times of lasting contact, all from the scene's own.

use crate::math::{Angular, Vector, VectorExt, larger, smaller};
use crate::world::predict::Tolerance;
use crate::world::slot::{Regime, Slot};
use crate::world::state::World;

/// Gaps and overlaps within this share of the thinner body's thickness count as contact.
pub(super) const SLOP: f64 = 1e-3;
/// A tick lasts this share of the root of thickness over acceleration: 1/60 s for a box 0.7 m wide, on Earth.
const TICK: f64 = 0.09;
/// In one tick a body turns by at most this angle, and slides by at most this many thicknesses.
const MOST_TURN: f64 = 0.25;
const MOST_SLIDE: f64 = 0.5;
/// Contacts that must do no work get this many times as many ticks.
const FINER: f64 = 16.0;
const WEIGHTLESS: f64 = 4.0;
/// A bounce that would hop less than this share of thickness is not made: it is two ticks' worth of falling.
pub(super) const LEAST_HOP: f64 = 2.0 * TICK * TICK;
/// What would sink deeper than this share of thickness in one tick is an impact, even if it does not bounce.
pub(super) const MOST_SINK: f64 = 0.25;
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
    fn turning_speed(&self) -> f64 {
        self.tumble.as_ref().map_or_else(|| self.body.spin.magnitude(), |tumble| tumble.most_spin) * self.arm
    }
}

impl<V: Vector> World<V> {
    /// The least thickness of a pair's free bodies, and the least speed that covers one in one of its ticks.
    #[inline]
    pub(super) fn scales(&self, pair: [u32; 2]) -> (f64, f64) {
        let free = pair.into_iter().filter(|&index| self.paths[index as usize].regime.is_free());
        free.map(|index| &self.slots[index as usize]).fold(
            (f64::INFINITY, f64::INFINITY),
            |(thickness, speed), slot| {
                let pace = slot.rest.as_ref().map_or(f64::INFINITY, |rest| rest.pace);
                (smaller(thickness, slot.thickness), smaller(speed, slot.thickness * pace))
            },
        )
    }

    /// The share of thickness that a pair may close by in one tick without an impact.
    #[inline]
    pub(super) fn tolerated_share(&self, pair: [u32; 2]) -> f64 {
        match self.coefficients(pair) {
            (1.0, 0.0) => MOST_ELASTIC_SINK,
            (restitution, _) => smaller(LEAST_HOP / restitution, MOST_SINK),
        }
    }

    pub(in crate::world) fn resting_tolerance(&self, pair: [u32; 2]) -> Tolerance {
        let ((thickness, speed), share) = (self.scales(pair), self.tolerated_share(pair));
        Tolerance { gap: SLOP * thickness, speed: share * speed, sink: larger(share / 2.0, SLOP / 4.0) * thickness }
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
        let share = if self.tolerated_share(pair) == MOST_ELASTIC_SINK { MOST_ELASTIC_SINK } else { MOST_SINK };
        self.relative_speed(pair) * self.next_tick.since(self.now) <= share * self.scales(pair).0
    }
}
