//! The world's broad phase: a fat bounding sphere for each body, and Verlet neighbour lists.
//!
//! Two bodies are neighbours while their fat spheres overlap, and only neighbours are predicted or solved. Leaving the
//! sphere is an event, at which it is recentred (Donev, Torquato and Stillinger, "Neighbor List Collision-Driven
//! Molecular Dynamics Simulation for Nonspherical Hard Particles", 2005). A proxy plays the part of Box2D's fat box.
//! We let each margin adapt: it grows in empty space, to save events, and shrinks in a crowd, to keep lists short.
//! Long rods that lie side by side would all be neighbours, so a slender body with a narrow margin has a fat capsule too.
//!
//! Margins enter the round-off allowance of contact tolerances, so changing them changes a run's last bits.

mod hash_grid;
mod proxy;
mod search;

use hash_grid::{FatSphere, HashGrid};
use proxy::{MANY_NEIGHBOURS, Placement, Proxy};
use rustc_hash::FxHashMap;

use super::body::{BodyMode, BodyRecord, BodySet, Capsule};
use super::clock::Time;
use crate::ccd::first_root;
use crate::math::{Aabb, Vector, VectorExt, larger, smaller};
use crate::query::Groups;
use crate::simd::prefetch;

/// A sphere is wider than its margin needs by this fraction of the body's size, so that bodies in contact are
/// neighbours.
const CONTACT_MARGIN: f64 = 0.02;
/// The first margin, in 2D and 3D, and the least, as fractions of the body's size.
const FIRST_MARGIN: [f64; 2] = [1.7, 0.9];
const MIN_MARGIN: f64 = 0.3;
const MAX_MARGIN: f64 = crate::MAX_MAGNITUDE / 16.0;
/// A slender body's first margin, and what its capsule has beyond the margin, as multiples of its capsule's radius.
const FIRST_CAPSULE_MARGIN: f64 = 3.0;
const CAPSULE_CONTACT_MARGIN: f64 = 0.125;
/// Each move widens a proxy with fewer neighbours than this, in 2D and 3D.
const FEW_NEIGHBOURS: [usize; 2] = [3, 6];
/// A world with fewer bodies stays in the cache, and is not worth prefetching.
pub(super) const PREFETCH_FROM: usize = 1 << 13;

#[derive(Clone, Default)]
pub(super) struct BroadPhase<V> {
    proxies: Vec<Proxy<V>>,
    grid: HashGrid<V>,
    /// Whether any body has ever been a sensor or had collision groups. If not, filtering is skipped.
    has_filters: bool,
    /// The same for slender bodies.
    has_capsules: bool,
    /// The pairs that joints keep from colliding, the lower index first, and how many joints do.
    excluded: FxHashMap<[u32; 2], u32>,
    /// Scratch space for a query of the grid.
    found: Vec<u32>,
    /// The neighbours that the latest proxy to be placed has gained.
    new_neighbours: Vec<u32>,
}

impl<V: Vector> BroadPhase<V> {
    /// In order. Pairs that are filtered out are not listed.
    #[inline(always)]
    pub fn neighbours(&self, index: u32) -> &[u32] {
        &self.proxies[index as usize].neighbours
    }

    /// The neighbours that the latest proxy to be placed has gained.
    pub fn new_neighbours(&self) -> &[u32] {
        &self.new_neighbours
    }

    /// Where a proxy was put, for [`Self::place_proxy`].
    pub fn placement(&self, index: u32) -> Placement<V> {
        let Proxy { sphere, margin, capsule, .. } = &self.proxies[index as usize];
        Placement {
            center: sphere.center,
            margin: *margin,
            half_axis: capsule.as_ref().map_or(V::ZERO, |own| own.half_axis),
        }
    }

    /// How far the body's centre of mass may move from its proxy's centre.
    #[inline]
    pub fn margin(&self, index: u32) -> f64 {
        self.proxies[index as usize].margin
    }

    /// Makes the proxy of a body that has just been inserted.
    pub fn insert(&mut self, bodies: &BodySet<V>, index: u32) {
        let (record, trajectory) = (bodies.record(index), bodies.trajectory(index));
        self.has_filters |= record.body.sensor || record.body.groups != Groups::ALL;
        self.has_capsules |= record.capsule.is_some();
        self.proxies.resize_with(bodies.index_limit(), Proxy::default);
        let margin = match &record.capsule {
            Some(capsule) => larger(FIRST_CAPSULE_MARGIN * capsule.radius, round_off_margin(trajectory.center)),
            None if trajectory.mode == BodyMode::Static => 0.0,
            None => FIRST_MARGIN[V::DIM - 2] * record.size,
        };
        self.place_proxy(bodies, index, Placement::of_body(bodies, index, trajectory.start, margin));
    }

    pub fn remove(&mut self, index: u32) {
        for other in self.take_proxy(index) {
            self.proxies[other as usize].remove_neighbour(index);
        }
    }

    /// Keeps two bodies from being neighbours, until it is undone as many times.
    pub fn exclude(&mut self, [a, b]: [u32; 2]) {
        *self.excluded.entry([a, b]).or_default() += 1;
        self.proxies[a as usize].remove_neighbour(b);
        self.proxies[b as usize].remove_neighbour(a);
    }

    /// Undoes that once. Returns whether the two have become neighbours.
    pub fn include(&mut self, bodies: &BodySet<V>, [a, b]: [u32; 2]) -> bool {
        if let Some(count) = self.excluded.remove(&[a, b]).filter(|&count| count > 1) {
            self.excluded.insert([a, b], count - 1);
        }
        let proxy = &self.proxies[a as usize];
        let are_neighbours =
            proxy.sphere.overlaps(&self.proxies[b as usize].sphere) && self.should_pair(bodies, a, proxy, b);
        if are_neighbours {
            self.proxies[a as usize].add_neighbour(b);
            self.proxies[b as usize].add_neighbour(a);
        }
        are_neighbours
    }

    /// Whether a body that has just been launched is outside its margin, or has a wide proxy in a crowd.
    #[inline]
    pub fn needs_move(&self, bodies: &BodySet<V>, index: u32) -> bool {
        let (proxy, record, trajectory) =
            (&self.proxies[index as usize], bodies.record(index), bodies.trajectory(index));
        let room = proxy.room(bodies, index, trajectory.start);
        (proxy.is_crowded() && proxy.margin > least_margin(record) / MIN_MARGIN)
            || room < 0.0
            || (trajectory.center - proxy.sphere.center).length_squared() > room * room
    }

    /// Recentres a proxy on its body, and adapts its margin to the number of its neighbours.
    pub fn move_proxy(&mut self, bodies: &BodySet<V>, index: u32, now: Time) {
        let (proxy, center) = (&self.proxies[index as usize], bodies.trajectory(index).center_at(now));
        let least = larger(least_margin(bodies.record(index)), round_off_margin(center));
        let many = MANY_NEIGHBOURS[V::DIM - 2];
        // Turning leaves a capsule too, so one is kept only in a crowd.
        let few = if proxy.capsule.is_some() { many / 2 } else { FEW_NEIGHBOURS[V::DIM - 2] };
        let factor = match proxy.neighbours.len() {
            count if count < few => 1.5,
            count if count > many => 0.75 * many as f64 / count as f64,
            _ => 1.0,
        };
        let margin = larger(smaller(proxy.margin * factor, MAX_MARGIN), least);
        self.place_proxy(bodies, index, Placement::of_body(bodies, index, now, margin));
    }

    /// Puts a proxy in place, and updates its own neighbour list and those of the others.
    pub fn place_proxy(&mut self, bodies: &BodySet<V>, index: u32, placement: Placement<V>) {
        let Placement { center, margin, half_axis } = placement;
        let mut neighbours = self.take_proxy(index);
        let (size, radius) = (bodies.record(index).size, bodies.trajectory(index).radius);
        let round_off = 64.0 * f64::EPSILON * center.norm_l1();
        let extra = CONTACT_MARGIN * smaller(size, larger(radius, margin)) + round_off;
        let sphere = FatSphere { center, radius: radius + margin + extra + f64::MIN_POSITIVE.sqrt() };
        let capsule = placement.capsule_of(bodies.record(index)).map(|own| {
            Box::new(Capsule { half_axis, radius: (1.0 + CAPSULE_CONTACT_MARGIN) * own.radius + margin + round_off })
        });
        let proxy = Proxy { sphere, margin, capsule, neighbours: Vec::new() };

        let mut found = std::mem::take(&mut self.found);
        found.clear();
        self.grid.query(&sphere, &mut found);
        found.retain(|&other| self.should_pair(bodies, index, &proxy, other));
        found.sort_unstable();

        self.new_neighbours.clear();
        self.new_neighbours.extend_from_slice(&found);
        subtract_sorted(&mut self.new_neighbours, &neighbours);
        subtract_sorted(&mut neighbours, &found);
        if self.proxies.len() >= PREFETCH_FROM {
            neighbours.iter().chain(&self.new_neighbours).for_each(|&other| self.prefetch_neighbour_list(other));
        }
        neighbours.iter().for_each(|&lost| self.proxies[lost as usize].remove_neighbour(index));
        self.new_neighbours.iter().for_each(|&gained| self.proxies[gained as usize].add_neighbour(index));
        neighbours.clear();
        neighbours.reserve_exact(found.len());
        neighbours.extend_from_slice(&found);
        self.grid.insert(sphere, index);
        (self.proxies[index as usize], self.found) = (Proxy { neighbours, ..proxy }, found);
    }

    /// A lower bound on the time until a body leaves its margin. It is exact without acceleration.
    #[inline]
    pub fn time_to_exit(&self, bodies: &BodySet<V>, index: u32, now: Time) -> f64 {
        let (proxy @ Proxy { sphere, margin, .. }, trajectory) =
            (&self.proxies[index as usize], bodies.trajectory(index));
        let (offset, velocity) = (trajectory.center_at(now) - sphere.center, trajectory.velocity_at(now));
        if let Some(capsule) = &proxy.capsule {
            let room = larger(proxy.room(bodies, index, now) - offset.length(), 0.0);
            let speed = velocity.length() + bodies.record(index).turning_rate() * capsule.half_axis.length();
            first_root(room, -speed, trajectory.acceleration.length() / 2.0)
        } else if trajectory.acceleration == V::ZERO {
            let room = larger(margin * margin - offset.length_squared(), 0.0);
            first_root(room, -2.0 * offset.dot(velocity), velocity.length_squared())
        } else {
            let room = larger(margin - offset.length(), 0.0);
            first_root(room, -velocity.length(), trajectory.acceleration.length() / 2.0)
        }
    }

    /// Takes a proxy out of the grid, and returns its neighbours, which still list it.
    fn take_proxy(&mut self, index: u32) -> Vec<u32> {
        let proxy = std::mem::take(&mut self.proxies[index as usize]);
        self.grid.remove(&proxy.sphere, index);
        proxy.neighbours
    }

    /// Filters a pair whose spheres overlap. A static body is tested by its box too, which fits a wall far better.
    #[inline]
    fn should_pair(&self, bodies: &BodySet<V>, index: u32, proxy: &Proxy<V>, other: u32) -> bool {
        // The capsules are taken in a fixed order, so that rounding gives one answer whichever was put last.
        let (sphere, theirs) = (&proxy.sphere, &self.proxies[other as usize]);
        if self.has_capsules && !(if index < other { proxy.may_meet(theirs) } else { theirs.may_meet(proxy) }) {
            return false;
        }
        let reaches = |fixed, sphere: &FatSphere<V>| {
            offset_to_box(bodies.static_bounds(fixed), sphere.center).length() <= sphere.radius
        };
        let modes = [bodies.mode(index), bodies.mode(other)];
        let has_dynamic = modes.iter().any(|mode| mode.is_dynamic());
        match modes {
            [BodyMode::Static, BodyMode::Static] => false,
            [BodyMode::Static, _] if !reaches(index, &theirs.sphere) => false,
            [_, BodyMode::Static] if !reaches(other, sphere) => false,
            _ if !self.excluded.is_empty() && self.excluded.contains_key(&[index.min(other), index.max(other)]) => {
                false
            }
            _ if has_dynamic && !self.has_filters => true,
            _ => {
                let (a, b) = (&bodies.record(index).body, &bodies.record(other).body);
                (if a.sensor || b.sensor { a.sensor != b.sensor } else { has_dynamic }) && a.groups.allows(b.groups)
            }
        }
    }

    /// Whether a body has so many neighbours, as a wall does, that prefetching them would cost more than it saves.
    #[inline]
    pub fn is_crowded(&self, index: u32) -> bool {
        self.proxies[index as usize].is_crowded()
    }

    #[inline]
    pub fn prefetch_proxy(&self, index: u32) {
        prefetch(&self.proxies[index as usize]);
    }

    #[inline]
    pub fn prefetch_neighbour_list(&self, index: u32) {
        if !self.is_crowded(index) {
            prefetch(self.neighbours(index));
        }
    }

    /// Prefetches what moving this proxy will read.
    pub fn prefetch_move(&self, index: u32) {
        self.neighbours(index).iter().for_each(|&other| self.prefetch_proxy(other));
        self.grid.prefetch(&self.proxies[index as usize].sphere);
    }
}

#[inline]
fn least_margin<V: Vector>(record: &BodyRecord<V>) -> f64 {
    record.capsule.as_ref().map_or(MIN_MARGIN * record.size, |capsule| capsule.radius)
}

fn round_off_margin<V: Vector>(center: V) -> f64 {
    1024.0 * f64::EPSILON * center.norm_l1()
}

/// The vector from a point to the nearest point of a box.
#[inline(always)]
pub(super) fn offset_to_box<V: Vector>(bounds: &Aabb<V>, point: V) -> V {
    point.upper(bounds.min).lower(bounds.max) - point
}

/// Removes from one sorted list the members of another. The merge is branchless, since no branch would be predictable.
#[inline]
fn subtract_sorted(list: &mut Vec<u32>, other: &[u32]) {
    let (mut kept, mut own, mut theirs) = (0, 0, 0);
    while let (Some(&ours), Some(&next)) = (list.get(own), other.get(theirs)) {
        list[kept] = ours;
        kept += usize::from(ours < next);
        (own, theirs) = (own + usize::from(ours <= next), theirs + usize::from(ours >= next));
    }
    list.drain(kept..own);
}
