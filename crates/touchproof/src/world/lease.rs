//! Neighbours. Each body holds a lease on a sphere of space, and only bodies whose leases meet are watched.

use super::calendar::{Entry, Task};
use super::grid::Ball;
use super::slot::Regime;
use super::state::World;
use crate::convex::first_root;
use crate::math::{Aabb, Vector, VectorExt, larger, smaller};

/// A lease is wider than the body's roaming by this share of its size, so that bodies in contact are neighbours.
const CONTACT_ROOM: f64 = 0.02;
/// How far a body may roam at first, and at least, as shares of its size.
const FIRST_ROAM: f64 = 0.8;
const LEAST_ROAM: f64 = 0.3;
/// Each renewal widens a lease with fewer neighbours than this, and narrows one with more, for 2D and 3D.
const FEW: [usize; 2] = [3, 6];
const MANY: [usize; 2] = [14, 28];
const MOST_ROAM: f64 = crate::MAX_MAGNITUDE / 16.0;

#[derive(Clone, Debug, Default)]
pub(super) struct Lease<V> {
    /// Of radius zero while there is none.
    pub ball: Ball<V>,
    /// How far the centre of mass may stray from the ball's.
    pub roam: f64,
    /// In order. Pairs that take no notice of each other are left out.
    pub neighbours: Vec<u32>,
}

impl<V> Lease<V> {
    #[inline]
    pub fn is_crowded(&self, dimension: usize) -> bool {
        self.neighbours.len() > 2 * MANY[dimension - 2]
    }
}

/// The way from a point to the nearest point of a box.
#[inline(always)]
pub(super) fn way_to<V: Vector>(bounds: &Aabb<V>, point: V) -> V {
    point.upper(bounds.min).lower(bounds.max) - point
}

impl<V: Vector> World<V> {
    /// Gives a body a lease around `center`, and brings both its own and the others' lists of neighbours up to date.
    /// Returns its former neighbours.
    pub(super) fn take_lease(&mut self, index: u32, center: V, roam: f64) -> Vec<u32> {
        let former = self.end_lease(index);
        let (slot, path) = (&self.slots[index as usize], &self.paths[index as usize]);
        let room = CONTACT_ROOM * smaller(slot.size, larger(path.bound, roam)) + 64.0 * f64::EPSILON * center.taxicab();
        let ball = Ball { center, radius: path.bound + roam + room + f64::MIN_POSITIVE.sqrt() };
        let mut found = std::mem::take(&mut self.spare_list);
        found.clear();
        self.grid.visit(&ball, |other| found.push(other));
        let everyone_meets = !self.has_filters;
        found.retain(|&other| {
            let regimes = [path.regime, self.paths[other as usize].regime];
            let reaches = |fixed: u32, ball: &Ball<V>| {
                let bounds = self.slots[fixed as usize].bounds.as_ref();
                bounds.is_none_or(|bounds| way_to(bounds, ball.center).length() <= ball.radius)
            };
            match regimes {
                [Regime::Fixed, Regime::Fixed] => false,
                [Regime::Fixed, _] if !reaches(index, &self.leases[other as usize].ball) => false,
                [_, Regime::Fixed] if !reaches(other, &ball) => false,
                _ => {
                    (everyone_meets && regimes.iter().any(|regime| regime.is_free())) || self.take_notice(index, other)
                }
            }
        });
        found.sort_unstable();
        for &other in former.iter().filter(|other| found.binary_search(other).is_err()) {
            self.leases[other as usize].neighbours.retain(|&neighbour| neighbour != index);
        }
        for &other in found.iter().filter(|other| former.binary_search(other).is_err()) {
            let theirs = &mut self.leases[other as usize].neighbours;
            theirs.reserve_exact(if theirs.len() == theirs.capacity() { theirs.len() / 4 + 2 } else { 0 });
            theirs.insert(theirs.partition_point(|&neighbour| neighbour < index), index);
        }
        self.grid.insert(ball, index);
        self.leases[index as usize] = Lease { ball, roam, neighbours: found };
        former
    }

    /// Takes a body out of the grid, and returns its neighbours, who still list it.
    pub(super) fn end_lease(&mut self, index: u32) -> Vec<u32> {
        let lease = std::mem::take(&mut self.leases[index as usize]);
        self.grid.remove(&lease.ball, index);
        lease.neighbours
    }

    fn take_notice(&self, a: u32, b: u32) -> bool {
        let [(a, a_path), (b, b_path)] = [a, b].map(|i| (&self.slots[i as usize].body, &self.paths[i as usize]));
        let can_meet = if a.sensor || b.sensor {
            a.sensor != b.sensor
        } else {
            a_path.regime.is_free() || b_path.regime.is_free()
        };
        can_meet && a.groups.allows(b.groups)
    }

    pub(super) fn first_lease(&mut self, index: u32) {
        let (slot, path) = (&self.slots[index as usize], &self.paths[index as usize]);
        let roam = if path.regime == Regime::Fixed { 0.0 } else { FIRST_ROAM * slot.size };
        self.spare_list = self.take_lease(index, path.center, roam);
    }

    /// Moves a body's lease to where it is now, and returns its former neighbours.
    fn move_lease(&mut self, index: u32) -> Vec<u32> {
        let (lease, center) = (&self.leases[index as usize], self.paths[index as usize].center_at(self.now));
        let least = larger(LEAST_ROAM * self.slots[index as usize].size, 1024.0 * f64::EPSILON * center.taxicab());
        let factor = match lease.neighbours.len() {
            count if count < FEW[V::DIM - 2] => 1.5,
            count if count > MANY[V::DIM - 2] => 0.75 * MANY[V::DIM - 2] as f64 / count as f64,
            _ => 1.0,
        };
        self.take_lease(index, center, larger(smaller(lease.roam * factor, MOST_ROAM), least))
    }

    /// Renews a lease that is running out, and watches the neighbours that are new.
    pub(super) fn renew_lease(&mut self, index: u32) {
        let former = self.move_lease(index);
        for place in 0..self.leases[index as usize].neighbours.len() {
            let other = self.leases[index as usize].neighbours[place];
            if former.binary_search(&other).is_err() {
                self.watch(index, other, Task::Check);
            }
        }
        self.spare_list = former;
        self.plan_lease(index);
    }

    /// For a body that has just started a flight: moves a lease that is too crowded or that it was pushed out of.
    #[inline]
    pub(super) fn review_lease(&mut self, index: u32) {
        let (lease, path) = (&self.leases[index as usize], &self.paths[index as usize]);
        let crowded = lease.is_crowded(V::DIM) && lease.roam > self.slots[index as usize].size;
        if crowded || (path.center - lease.ball.center).length_squared() > lease.roam * lease.roam {
            self.spare_list = self.move_lease(index);
        }
        self.plan_lease(index);
    }

    #[inline]
    pub(super) fn plan_lease(&mut self, index: u32) {
        let (lease, path) = (&self.leases[index as usize], &self.paths[index as usize]);
        let (strayed, velocity) = (path.center_at(self.now) - lease.ball.center, path.velocity_at(self.now));
        let delay = if path.acceleration == V::ZERO {
            let room = larger(lease.roam * lease.roam - strayed.length_squared(), 0.0);
            first_root(room, -2.0 * strayed.dot(velocity), velocity.length_squared())
        } else {
            first_root(larger(lease.roam - strayed.length(), 0.0), -velocity.length(), path.acceleration.length() / 2.0)
        };
        self.plan(delay, Entry { bodies: [index; 2], task: Task::Lease, ..Entry::default() });
    }
}
