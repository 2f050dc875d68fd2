//! Islands that have come to rest cost nothing, until they are struck or their support changes.

use super::tick::Stepper;
use crate::math::Vector;
use crate::world::slot::Regime;
use crate::world::state::World;

/// A body is calm below this share of the speed that a fall through half its thickness gives.
const CALM: f64 = 0.006;
/// The same in a large island, where some body is always rocking a little.
const CALM_BURIED: f64 = 0.025;
/// The same for a body that loses no energy, which sleep would otherwise be the one thing to stop.
const CALM_ELASTIC: f64 = 1e-4;
/// An island sleeps once all of it has been calm for this many times the length of that fall.
const PATIENCE: f64 = 3.0;

/// Calm counts this much less for a body that is well inside another, so that only a true wedge sleeps like that.
const SUNK_CALM: f64 = 0.05;

impl<V: Vector> World<V> {
    /// Notes how long each member of an island has been calm. Returns whether the island falls asleep.
    pub(super) fn note_calm(&self, stepper: &mut Stepper<V>, members: &[u32], step: f64) -> bool {
        let mut all_calm = true;
        for &place in members {
            let rider = &mut stepper.riders[place as usize];
            let slot = &self.slots[rider.index as usize];
            let (load, share) = (
                slot.load(self.gravity),
                if rider.is_elastic {
                    CALM_ELASTIC
                } else if rider.rest.is_buried {
                    CALM_BURIED
                } else {
                    CALM
                },
            );
            let speed = rider.after.speed_within(slot.size) + rider.push.speed_within(slot.size) / step;
            let is_calm = speed <= share * (load * slot.thickness).sqrt() && !rider.is_stirred;
            rider.rest.calm = if is_calm {
                rider.rest.calm + rider.elapsed * if rider.is_sunk { SUNK_CALM } else { 1.0 }
            } else {
                0.0
            };
            all_calm &= rider.rest.calm * rider.rest.calm * load >= PATIENCE * PATIENCE * slot.thickness
                || (load == 0.0 && speed == 0.0);
        }
        all_calm
    }

    fn link_place(&self, owner: u32, other: u32) -> Option<usize> {
        self.slots[owner as usize].rest.as_ref()?.links.binary_search_by_key(&other, |link| link.other).ok()
    }

    fn bears_on(&self, a: u32, b: u32) -> bool {
        let (owner, other) = (a.min(b), a.max(b));
        let link = self.link_place(owner, other).zip(self.slots[owner as usize].rest.as_ref());
        link.is_some_and(|(place, rest)| !rest.links[place].points.is_empty())
    }

    /// Wakes a body, if it sleeps, and its whole island.
    pub(in crate::world) fn wake(&mut self, index: u32) {
        if self.paths[index as usize].regime != Regime::Asleep {
            return;
        }
        let (mut pending, mut woken) = (vec![index], Vec::new());
        while let Some(index) = pending.pop() {
            if self.paths[index as usize].regime == Regime::Asleep {
                self.launch(index, &self.state_of(index), V::ZERO);
                self.carry(index, 0.0, false);
                pending.extend(
                    self.leases[index as usize].neighbours.iter().filter(|&&other| self.bears_on(index, other)),
                );
                woken.push(index);
            }
        }
        for index in woken {
            for place in 0..self.leases[index as usize].neighbours.len() {
                let other = self.leases[index as usize].neighbours[place];
                if self.paths[other as usize].regime != Regime::Asleep && !self.is_left_to_next_tick([index, other]) {
                    self.watch(index, other, crate::world::calendar::Task::Check);
                }
            }
        }
    }

    /// For a body that is about to be changed or removed: wakes it and all that it has links with, and either marks
    /// those links to be measured again or ends them.
    pub(in crate::world) fn unsettle_around(&mut self, index: u32, keeps_links: bool) {
        self.wake(index);
        let own = self.slots[index as usize].rest.iter().flat_map(|rest| &rest.links).map(|link| [index, link.other]);
        let theirs = self.leases[index as usize].neighbours.iter().map(|&other| [other, index]);
        for [owner, other] in own.chain(theirs).collect::<Vec<_>>() {
            let Some(place) = self.link_place(owner, other) else { continue };
            self.wake(owner);
            self.wake(other);
            let Some(rest) = &mut self.slots[owner as usize].rest else { continue };
            rest.is_disturbed = true;
            if !keeps_links {
                let was_touching = rest.links.remove(place).is_touching;
                self.set_touching(owner, other, was_touching, false);
            }
        }
    }
}
