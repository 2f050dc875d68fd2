//! The impulses of one tick on one island: projected Gauss-Seidel, started from the last tick's and sped up by
//! nonsmooth conjugate gradients (Silcowitz-Hansen, Niebe and Erleben, 2010), which tall stacks and heavy loads need.

use crate::math::{Angular, Vec3, Vector, VectorExt, larger, smaller};
use crate::world::impulse::Twist;
use crate::world::inertia::Response;

/// An island gets this many visits of a row in a tick, within the limits on sweeps. So small ones converge fully.
const VISITS: usize = 20_000;
const SWEEPS: (usize, usize) = (12, 400);
const MOST_EXTRA_SWEEPS: usize = 8;
const PUSH_SWEEPS: (usize, usize) = (8, 40);

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Mass<V: Vector> {
    pub twist: Twist<V>,
    inverse_mass: f64,
    /// The spin that a unit of angular momentum about each world axis gives.
    inverse_inertia: [V::Spin; 3],
    /// The twist before the latest sweep, and the step that led to that.
    before_sweep: Twist<V>,
    heading: Twist<V>,
}

impl<V: Vector> Mass<V> {
    pub fn new(twist: Twist<V>, response: &Response<V>) -> Self {
        let inverse_inertia = [0, 1, 2].map(|i| response.spin_of(V::Spin::from_axis(Vec3::axis(i))));
        Self { twist, inverse_mass: response.inverse_mass, inverse_inertia, ..Self::default() }
    }

    #[inline(always)]
    fn change_from(&self, impulse: V, arm: V) -> Twist<V> {
        let ([a, b, c], Vec3 { x, y, z }) = (self.inverse_inertia, arm.cross(impulse).to_axis());
        Twist { velocity: impulse * self.inverse_mass, spin: if V::DIM == 2 { c * z } else { a * x + b * y + c * z } }
    }
}

/// One contact point.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Row<V> {
    pub masses: [u32; 2],
    pub arms: [V; 2],
    pub normal: V,
    pub friction: f64,
    /// The least speed at which it must open.
    pub target: f64,
    /// How far it must open to ease an overlap, or minus how far it may close.
    pub push: f64,
    /// On the second body.
    pub impulse: V,
    /// The slip that a unit of impulse along the normal makes.
    coupling: V,
    normal_mass: f64,
    tangent_mass: f64,
    latest: V,
    heading: V,
}

impl<V: Vector> Row<V> {
    #[inline(always)]
    pub fn new(masses: [u32; 2], arms: [V; 2], normal: V, friction: f64, all: &[Mass<V>]) -> Self {
        let row = Self { masses, arms, normal, friction, ..Self::default() };
        let (coupling, mut yielding) = (row.slip_from(normal, all), f64::INFINITY);
        if friction > 0.0 {
            // One step length for all directions makes the drag end up straight against the sliding.
            let across = normal.any_perpendicular();
            yielding = row.slip_from(across, all).dot(across);
            if V::DIM == 3 {
                let other = V::from_3d(normal.to_3d().cross(across.to_3d()));
                yielding = larger(yielding, row.slip_from(other, all).dot(other));
            }
        }
        let (normal_mass, tangent_mass) = (coupling.dot(normal).recip(), yielding.recip());
        Self { coupling, normal_mass, tangent_mass, ..row }
    }

    #[inline(always)]
    fn slip_from(&self, impulse: V, all: &[Mass<V>]) -> V {
        let ([a, b], [arm_a, arm_b]) = (self.masses, self.arms);
        all[a as usize].change_from(impulse, arm_a).at(arm_a) + all[b as usize].change_from(impulse, arm_b).at(arm_b)
    }

    #[inline(always)]
    pub fn slip(&self, twist_of: impl Fn(usize) -> Twist<V>) -> V {
        twist_of(self.masses[1] as usize).at(self.arms[1]) - twist_of(self.masses[0] as usize).at(self.arms[0])
    }

    #[inline(always)]
    fn apply(&self, impulse: V, masses: &mut [Mass<V>]) {
        for (side, impulse) in [-impulse, impulse].into_iter().enumerate() {
            let mass = &mut masses[self.masses[side] as usize];
            mass.twist = mass.twist.plus(&mass.change_from(impulse, self.arms[side]), 1.0);
        }
    }

    /// Makes this row's impulse right, given the others. Returns twice the energy of the change.
    #[inline(always)]
    fn relax(&mut self, masses: &mut [Mass<V>]) -> f64 {
        let (slip, old) = (self.slip(|i| masses[i].twist), self.impulse.dot(self.normal));
        let pressure = old + (self.target - slip.dot(self.normal)) * self.normal_mass;
        let mut impulse = V::ZERO;
        if pressure > 0.0 {
            let dragged = self.impulse - (slip + self.coupling * (pressure - old)) * self.tangent_mass;
            let (drag, most) = (dragged - self.normal * dragged.dot(self.normal), self.friction * pressure);
            let square = drag.length_squared();
            impulse = self.normal * pressure + if square > most * most { drag * (most / square.sqrt()) } else { drag };
        } else if self.impulse == V::ZERO {
            self.latest = V::ZERO;
            return 0.0;
        }
        (self.latest, self.impulse) = (impulse - self.impulse, impulse);
        self.apply(self.latest, masses);
        self.latest.length_squared() * self.coupling.dot(self.normal)
    }
}

/// Conjugate gradients need steps in proportion to the root of the ratio of masses.
fn sweeps_for<V: Vector>(rows: &[Row<V>], members: &[u32], masses: &[Mass<V>]) -> usize {
    let inverses = || members.iter().map(|&member| masses[member as usize].inverse_mass);
    let ratio = inverses().fold(0.0, larger) / inverses().fold(f64::INFINITY, smaller);
    let sweeps = (VISITS / rows.len().max(1)).clamp(SWEEPS.0, SWEEPS.1);
    sweeps * ((ratio.sqrt() / 2.0) as usize).clamp(1, MOST_EXTRA_SWEEPS)
}

/// Solves until a sweep changes less than `enough`, which is twice an energy, or the island's share of work is used.
///
/// Rows against fixed bodies should come last, so that whatever is left undone is never that.
#[inline(always)]
pub(super) fn solve<V: Vector>(rows: &mut [Row<V>], members: &[u32], masses: &mut [Mass<V>], enough: f64) {
    rows.iter().filter(|row| row.impulse != V::ZERO).for_each(|row| row.apply(row.impulse, masses));
    let (sweeps, mut last_change, mut momentum) = (sweeps_for(rows, members, masses), 0.0, 0.0);
    members.iter().for_each(|&i| masses[i as usize].before_sweep = masses[i as usize].twist);
    for sweep in 0..sweeps {
        for &member in members {
            let mass = &mut masses[member as usize];
            mass.twist = mass.twist.plus(&mass.heading, momentum);
            (mass.heading, mass.before_sweep) = (mass.twist.plus(&mass.before_sweep, -1.0), mass.twist);
        }
        let mut change = 0.0;
        for row in rows.iter_mut() {
            let extra = row.heading * momentum;
            (row.impulse, row.heading) = (row.impulse + extra, row.latest + extra);
            change += row.relax(masses);
        }
        if change <= enough {
            break;
        }
        // The last sweeps are plain ones, which mend what the leaps overshot.
        momentum = if change < last_change && sweep + 3 < sweeps { change / last_change } else { 0.0 };
        last_change = change;
    }
}

/// Leaves in each member's twist a small move that eases the rows' overlaps. It is no velocity: nothing is shot apart.
///
/// All members are made equally heavy for it, or a light one could never lift a load.
#[inline(always)]
pub(super) fn ease_apart<V: Vector>(
    rows: &mut [Row<V>],
    members: &[u32],
    masses: &mut [Mass<V>],
    amounts: &mut Vec<f64>,
) {
    for &member in members {
        let mass = &mut masses[member as usize];
        mass.inverse_inertia = mass.inverse_inertia.map(|column| column * mass.inverse_mass.recip());
        mass.inverse_mass = 1.0;
    }
    for row in rows.iter_mut() {
        row.normal_mass = row.slip_from(row.normal, masses).dot(row.normal).recip();
    }
    amounts.clear();
    amounts.resize(rows.len(), 0.0);
    for _ in 0..(VISITS / 8 / rows.len()).clamp(PUSH_SWEEPS.0, PUSH_SWEEPS.1) {
        for (row, amount) in rows.iter().zip(amounts.iter_mut()) {
            let more = larger((row.push - row.slip(|i| masses[i].twist).dot(row.normal)) * row.normal_mass, -*amount);
            if more != 0.0 {
                *amount += more;
                row.apply(row.normal * more, masses);
            }
        }
    }
}
