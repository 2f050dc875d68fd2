//! When impacts have died down into a lasting contact.

use super::scales::{CROWD, LEAST_HOP};
use crate::math::{Angular, Vector, VectorExt, larger, smaller};
use crate::world::impulse::{Mover, Touch};
use crate::world::slot::Regime;
use crate::world::state::World;
use crate::world::time::Time;

/// An elastic body is only taken to lie on another once it hops less than this share of its size, this many times in
/// a row. Until then every bounce is followed exactly.
const LEAST_ELASTIC_HOP: f64 = 1e-6;
const ELASTIC_STREAK: u32 = 4;
/// With nothing to press them together, bodies that lose energy are in contact after this many impacts in a row with
/// next to no travel between them.
const LOSSY_STREAK: u32 = 3;

/// Whether parting at this speed, against this acceleration, is too small a hop to follow for long.
#[inline]
pub(in crate::world) fn is_least_elastic_hop(speed: f64, pressing: f64, size: f64) -> bool {
    speed * speed < 2.0 * pressing * LEAST_ELASTIC_HOP * size
}

/// A tick that is brought forward comes within this share of a step.
const EARLY_TICK: f64 = 0.125;

/// A pair whose contact is to last.
#[derive(Clone, Copy, Debug)]
pub(in crate::world) struct Capture {
    pair: [u32; 2],
    speed: f64,
    is_elastic: bool,
}

impl<V: Vector> World<V> {
    /// Judges the touches of a pair that has just bounced, before its bodies start their new flights.
    #[inline]
    pub(in crate::world) fn judge_bounce(
        &mut self,
        pair: [u32; 2],
        touches: &[Touch<V>],
        movers: &[Mover<V>],
    ) -> Option<Capture> {
        if self.is_resting_pair(pair) {
            return None;
        }
        let struck = || touches.iter().filter(|touch| touch.impulse != V::ZERO);
        let opening = struck().map(|touch| touch.slip(movers).dot(touch.normal)).fold(f64::INFINITY, smaller).max(0.0);
        let [a, b] = pair.map(|index| (&self.slots[index as usize], &self.paths[index as usize]));
        let (is_elastic, fall) = (
            touches[0].is_elastic(),
            larger(a.1.acceleration.length_squared(), b.1.acceleration.length_squared()).sqrt(),
        );
        let [spin_a, spin_b] = touches[0].movers.map(|mover| movers[mover].twist.spin);
        let change =
            || struck().map(|touch| touch.impulse.length() * touch.compliance(touch.normal, movers)).fold(0.0, larger);
        let (is_over, is_small, needed) = if is_elastic {
            let pressing = fall + spin_a.inner(spin_a) * a.0.arm + spin_b.inner(spin_b) * b.0.arm;
            (false, is_least_elastic_hop(opening, pressing, smaller(a.0.size, b.0.size)), ELASTIC_STREAK)
        } else {
            let hop = LEAST_HOP * self.scales(pair).thickness;
            let flown = [a.1, b.1]
                .iter()
                .filter(|path| path.regime == Regime::Flying)
                .map(|path| self.now.since(path.start))
                .fold(f64::INFINITY, smaller);
            (
                opening * opening < 2.0 * fall * hop || a.0.rest.is_some() || b.0.rest.is_some(),
                flown * change() <= hop,
                LOSSY_STREAK,
            )
        };
        let mut streak = 0;
        for index in pair.into_iter().filter(|&index| self.paths[index as usize].regime == Regime::Flying) {
            let slot = &mut self.slots[index as usize];
            slot.streak = if is_small { slot.streak + 1 } else { 0 };
            streak = streak.max(slot.streak);
        }
        (is_over || streak >= needed).then(|| Capture {
            pair,
            speed: if fall > 0.0 { 0.0 } else { change() },
            is_elastic,
        })
    }

    /// The pair's flying bodies must have started their flights at this instant.
    pub(in crate::world) fn capture(&mut self, capture: Capture) {
        for index in capture.pair {
            if self.paths[index as usize].regime == Regime::Flying {
                self.carry(index, capture.speed, capture.is_elastic);
            }
        }
    }

    /// Hands a body whose flight starts at this instant over to the ticks.
    pub(in crate::world) fn carry(&mut self, index: u32, speed: f64, is_elastic: bool) {
        let slot = &mut self.slots[index as usize];
        let pace = slot.pace(self.gravity, slot.body.spin, speed, is_elastic);
        let rest = slot.rest.get_or_insert_default();
        (rest.solved_for, rest.pace, rest.calm) = (self.now, larger(pace, rest.pace), 0.0);

        (slot.streak, self.paths[index as usize].regime) = (0, Regime::Carried);
        self.carried.push(index);
        if self.next_tick == Time::NEVER {
            self.next_tick = self.now;
        }
        self.disturb(index);
    }

    /// Notes that something other than a tick has moved a body, and has the next tick come soon enough if it is carried.
    pub(in crate::world) fn disturb(&mut self, index: u32) {
        let Some(rest) = &mut self.slots[index as usize].rest else { return };
        rest.is_disturbed = true;
        // Among few bodies an early tick costs little, and saves them from sinking into each other until it comes.
        let due = self.now.after(if self.carried.len() <= CROWD { EARLY_TICK } else { 1.0 } / rest.pace);
        self.next_tick = if due < self.next_tick { due } else { self.next_tick };
    }
}
