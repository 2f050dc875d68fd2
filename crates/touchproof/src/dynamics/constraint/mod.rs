//! Velocity constraints between bodies, and the two methods that solve them.
//!
//! A step and an impact each state a [`Problem`]. Gauss-Seidel [`sweeps`] are quick, but their error grows with the
//! height of a stack and the ratio of its masses. [`newton`] finishes what they leave, on a sparse factorisation.

mod cholesky;
mod contact;
mod newton;
mod positions;
mod row;
mod sweeps;
#[cfg(test)]
mod tests;

pub(super) use contact::ContactConstraint;
use newton::Newton;
pub(super) use positions::PositionConstraint;
pub(super) use row::Row;

use super::body::{InverseInertia, Twist};
use crate::math::{Angular, Vec3, Vector, VectorExt, larger, smaller};

/// Constraints are infeasible if every motion that meets them is this many times as fast as what drives them.
pub(super) const MAX_LEVERAGE: f64 = 1e3;

/// A speed below this share of the driver's may be round-off.
const ROUND_OFF: f64 = 1e-6;

/// The part of a body that the sweeps read and write.
#[derive(Clone, Copy, Default)]
pub(super) struct SolverState<V: Vector> {
    pub twist: Twist<V>,
    inverse_mass: f64,
    /// The spin that a unit of angular momentum about each world axis gives.
    inverse_inertia: [V::Spin; 3],
}

impl<V: Vector> SolverState<V> {
    #[inline(always)]
    fn change_from(&self, impulse: V, angular_impulse: V::Spin) -> Twist<V> {
        let ([a, b, c], Vec3 { x, y, z }) = (self.inverse_inertia, angular_impulse.to_axis());
        Twist { velocity: impulse * self.inverse_mass, spin: if V::DIM == 2 { c * z } else { a * x + b * y + c * z } }
    }

    #[inline(always)]
    fn receive(&mut self, impulse: V, angular_impulse: V::Spin) {
        self.twist = self.twist.plus(&self.change_from(impulse, angular_impulse), 1.0);
    }
}

/// Bodies, and the constraints that their velocities must meet. The impulses start as a guess, and end as the answer.
#[derive(Default)]
pub(super) struct Problem<V: Vector> {
    pub states: Vec<SolverState<V>>,
    /// Each body's velocity before any constraint acts, and its inertia.
    free: Vec<(Twist<V>, InverseInertia<V>)>,
    pub contacts: Vec<ContactConstraint<V>>,
    pub rows: Vec<Row<V>>,
    /// For the position solve. Unlike `contacts`, they include the points that are left to impacts.
    pub points: Vec<PositionConstraint<V>>,
    /// Scratch space for the sweeps.
    history: Vec<[Twist<V>; 2]>,
    newton: Newton,
}

impl<V: Vector> Problem<V> {
    pub fn clear(&mut self) {
        self.states.clear();
        self.free.clear();
        self.contacts.clear();
        self.rows.clear();
        self.points.clear();
    }

    /// Returns the body's place.
    #[inline]
    pub fn add_body(&mut self, twist: Twist<V>, inverse: &InverseInertia<V>) -> u32 {
        let inverse_inertia = [0, 1, 2].map(|i| inverse.spin_of(V::Spin::from_axis(Vec3::axis(i))));
        self.states.push(SolverState { twist, inverse_mass: inverse.mass, inverse_inertia });
        self.free.push((twist, *inverse));
        self.states.len() as u32 - 1
    }

    /// Applies the impulses that were guessed.
    pub fn warm_start(&mut self) {
        let Self { states, contacts, rows, .. } = self;
        let loaded = contacts.iter().filter(|contact| contact.impulse != V::ZERO);
        loaded.for_each(|contact| contact.apply(contact.impulse, states));
        rows.iter().for_each(|row| row.apply(row.impulse, states));
    }

    /// The bodies' kinetic energy, as a multiple of what they had before the constraints acted and could get from
    /// springs and a drive at this speed. Constraints give no energy of their own, so a solve that ends well above one has gone wrong.
    pub fn energy_ratio(&self, drive_speed: f64) -> f64 {
        let (mut before, mut after) = (f64::MIN_POSITIVE + self.spring_energy(), 0.0);
        for (state, (twist, inverse)) in self.states.iter().zip(&self.free).filter(|(_, body)| body.1.mass > 0.0) {
            before += inverse.doubled_energy(twist) + drive_speed * drive_speed / inverse.mass;
            after += inverse.doubled_energy(&state.twist);
        }
        after / before
    }

    /// Twice the most energy that the rows of fixed impulse, which are springs, can give.
    fn spring_energy(&self) -> f64 {
        let (mut work, mut root) = (0.0, 0.0);
        for row in self.rows.iter().filter(|row| row.bounds[0] == row.bounds[1] && row.load[0] == row.load[1]) {
            work += (row.bounds[0] * row.speed_between(row.bodies.map(|body| self.free[body as usize].0))).abs();
            root += row.bounds[0].abs() * row.inverse_mass(&self.states).sqrt();
        }
        2.0 * work + root * root
    }

    /// Slows all dynamic bodies alike, which breaks no constraint between them.
    pub fn slow_down(&mut self, factor: f64) {
        for state in self.states.iter_mut().filter(|state| state.inverse_mass > 0.0) {
            state.twist = if factor > 0.0 { Twist::default().plus(&state.twist, factor) } else { Twist::default() };
        }
    }

    /// Forgets all impulses.
    pub fn restart(&mut self) {
        self.states.iter_mut().zip(&self.free).for_each(|(state, free)| state.twist = free.0);
        self.contacts.iter_mut().for_each(|contact| contact.impulse = V::ZERO);
        self.rows.iter_mut().for_each(|row| row.impulse = 0.0);
    }

    /// The fastest that any contact closes beyond what it may, or parts while it pushes; among those that overlap, or all.
    pub fn worst_error(&self, only_overlapping: bool) -> f64 {
        let error = |contact: &ContactConstraint<V>| {
            let excess = contact.excess_velocity(&self.states).dot(contact.normal);
            if contact.impulse == V::ZERO { -excess } else { excess.abs() }
        };
        self.contacts.iter().filter(|contact| !only_overlapping || contact.is_overlapping).map(error).fold(0.0, larger)
    }

    /// Whether Newton's impulses prove that the constraints cannot be met, even if each contact may close faster by its
    /// slack. `speed` is that of whatever drives them.
    ///
    /// This is Farkas's lemma: impulses that all but cancel on every body do next to no work on any motion, so if they
    /// do much on the violations, no motion removes those.
    pub fn is_infeasible(&self, speed: f64) -> bool {
        // These are shares of that speed. A short step would otherwise make any slack a large one.
        const MAX_SLACK: f64 = 0.01;
        const JOINT_SLACK: f64 = 1e-3;
        let contacts = self.contacts.iter().map(|contact| {
            let violation =
                -contact.excess_velocity(&self.states).dot(contact.normal) - smaller(contact.slack, MAX_SLACK * speed);
            contact.impulse.dot(contact.normal) * (violation - ROUND_OFF * speed)
        });
        let rows = self.rows.iter().filter(|row| row.is_rigid()).map(|row| {
            let violation = (row.target - row.speed(&self.states)) * row.impulse.signum();
            row.impulse.abs() * (violation - JOINT_SLACK * speed)
        });
        contacts.chain(rows).sum::<f64>() > MAX_LEVERAGE * speed * self.newton.net_impulse()
    }

    /// How many times as fast as the kinematic bodies' `speed` the others must move to give way, as far as the impulses
    /// show. It is the same lemma, and holds for any impulses within their cones, converged or not.
    pub fn leverage(&self, speed: f64) -> f64 {
        let (mut nets, mut work, mut arm) = (vec![Twist::<V>::default(); self.free.len()], 0.0, f64::MIN_POSITIVE);
        let mut add = |row: &Row<V>, impulse: f64| {
            for (side, impulse) in [-impulse, impulse].into_iter().enumerate() {
                let net = &mut nets[row.bodies[side] as usize];
                *net = net.plus(&Twist { velocity: row.linear, spin: row.angular[side] }, impulse);
            }
        };
        for contact in &self.contacts {
            add(&Row::along(contact.impulse, contact.arms).between(contact.bodies), 1.0);
            let (twist, inverse) = &self.free[contact.bodies[1] as usize];
            if inverse.mass == 0.0 {
                work -= contact.impulse.dot(contact.normal)
                    * (twist.at(contact.arms[1]).dot(contact.normal) + ROUND_OFF * speed);
            }
            arm = larger(arm, contact.arms[0].length());
        }
        self.rows.iter().for_each(|row| add(row, row.impulse));
        let magnitude = |(net, (_, inverse)): (&Twist<V>, &(Twist<V>, InverseInertia<V>))| {
            let turning = if inverse.moments == V::Spin::default() { 0.0 } else { net.spin.magnitude() / arm };
            if inverse.mass > 0.0 { net.velocity.length() + turning } else { 0.0 }
        };
        work / (speed * nets.iter().zip(&self.free).map(magnitude).sum::<f64>())
    }

    /// Whether a moving kinematic body is among the most loaded.
    pub fn loads_a_driver(&self) -> bool {
        let mut loaded = self.most_loaded_bodies().map(|body| &self.free[body as usize]);
        loaded.any(|(twist, inverse)| inverse.mass == 0.0 && twist.speed_within(1.0) > 0.0)
    }

    /// The bodies that bear a good share of the largest impulse.
    pub fn most_loaded_bodies(&self) -> impl Iterator<Item = u32> {
        let contacts = self.contacts.iter().map(|contact| (contact.bodies, contact.impulse.dot(contact.normal)));
        let loads = contacts.chain(self.rows.iter().map(|row| (row.bodies, (row.linear * row.impulse).length())));
        let least = loads.clone().map(|load| load.1).fold(0.0, larger) / MAX_LEVERAGE;
        loads.filter(move |load| load.1 > least).flat_map(|load| load.0)
    }
}
