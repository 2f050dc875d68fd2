//! Projected Gauss-Seidel (sequential impulses), for velocities and for positions.
//!
//! Velocities are accelerated by the nonsmooth nonlinear conjugate gradient method (Silcowitz-Hansen, Niebe and Erleben,
//! 2010). Overlaps are removed by split impulses: a second solve gives displacements, which add no kinetic energy.

use super::Problem;
use crate::dynamics::body::Twist;
use crate::math::{Angular, Vec3, Vector, VectorExt, larger, smaller};
use crate::simd::with_simd;

impl<V: Vector> Problem<V> {
    /// Sweeps until the change is within `tolerance`, which is twice an energy. Returns whether it came to that.
    pub fn sweep(&mut self, iterations: usize, tolerance: f64) -> bool {
        if iterations == 0 {
            return false;
        }
        for row in &mut self.rows {
            row.prepare(&self.states);
            row.latest = 0.0;
        }
        self.contacts.iter_mut().for_each(|contact| contact.latest = V::ZERO);
        self.history.clear();
        self.history.extend(self.states.iter().map(|state| [state.twist, Twist::default()]));
        // The arithmetic is the same in every instruction set. AVX needs fewer register moves for it.
        with_simd!(_simd => self.sweep_kernel(iterations, tolerance))
    }

    #[inline(always)]
    fn sweep_kernel(&mut self, iterations: usize, tolerance: f64) -> bool {
        let (states, contacts, rows) = (&mut self.states[..], &mut self.contacts[..], &mut self.rows[..]);
        let (mut last_change, mut beta) = (0.0, 0.0);
        for iteration in 0..iterations {
            for (state, [previous, direction]) in states.iter_mut().zip(&mut self.history) {
                state.twist = state.twist.plus(direction, beta);
                (*direction, *previous) = (state.twist.plus(previous, -1.0), state.twist);
            }
            let mut change = 0.0;
            for contact in contacts.iter_mut() {
                let extra = contact.direction * beta;
                (contact.impulse, contact.direction) = (contact.impulse + extra, contact.latest + extra);
                change += contact.solve(states);
            }
            for row in rows.iter_mut() {
                let extra = row.direction * beta;
                (row.impulse, row.direction) = (row.impulse + extra, row.latest + extra);
                change += row.solve(contacts, states);
            }
            if change <= tolerance {
                return true;
            }
            // The last two iterations are plain Gauss-Seidel, to remove the conjugate-gradient step's overshoot.
            beta = if change < last_change && iteration + 3 < iterations { change / last_change } else { 0.0 };
            last_change = change;
        }
        false
    }

    /// Leaves in each body's twist a small displacement that reduces the errors of position. The impulses are kept.
    ///
    /// All bodies are taken as balls of unit mass for it. Otherwise a light one could never lift a load, and a needle
    /// would take every correction as a turn about its axis.
    pub fn solve_positions(&mut self, iterations: usize) {
        /// The sweeps end once one changes this share of what the first did, both measured as energies.
        const CONVERGED: f64 = 1e-6;
        let Self { states, free, contacts, rows, .. } = self;
        for (state, (_, inverse)) in states.iter_mut().zip(free) {
            state.twist = Twist::default();
            if inverse.mass > 0.0 {
                let moments = inverse.moments.to_axis();
                let least = if V::DIM == 2 { moments.z } else { smaller(smaller(moments.x, moments.y), moments.z) };
                state.inverse_inertia = [0, 1, 2].map(|i| V::Spin::from_axis(Vec3::axis(i) * (least / inverse.mass)));
                state.inverse_mass = 1.0;
            }
        }
        // Each contact's impulse so far, and its effective mass, which is worked out when it first acts.
        let mut pushes = vec![(0.0, 0.0); contacts.len()];
        let mut rigid: Vec<_> = rows.iter().filter(|row| row.is_rigid()).copied().collect();
        for row in &mut rigid {
            (row.target, row.impulse) = (row.min_displacement, 0.0);
            row.prepare(states);
        }
        // Most bodies are never moved, and a contact can be passed over while neither of its bodies has been.
        let (mut moved_in, mut first_change) = (vec![0; states.len()], 0.0);
        for iteration in 1..=iterations {
            let mut change = 0.0;
            for (contact, (impulse, mass)) in contacts.iter().zip(&mut pushes) {
                let [a, b] = contact.bodies.map(|body| body as usize);
                let is_new = iteration == 1 && contact.min_displacement > 0.0;
                if !is_new && rigid.is_empty() && moved_in[a].max(moved_in[b]) < (iteration - 1).max(1) {
                    continue;
                }
                let opened = contact.relative_velocity(|i| states[i].twist).dot(contact.normal);
                if opened < contact.min_displacement && *mass == 0.0 {
                    *mass = contact.velocity_from(contact.normal, states).dot(contact.normal).recip();
                }
                let more = larger((contact.min_displacement - opened) * *mass, -*impulse);
                if more != 0.0 {
                    (*impulse, change) = (*impulse + more, change + more * (contact.min_displacement - opened));
                    contact.apply(contact.normal * more, states);
                    [a, b]
                        .iter()
                        .for_each(|&body| moved_in[body] = iteration * usize::from(states[body].inverse_mass > 0.0));
                }
            }
            change += rigid.iter_mut().map(|row| row.solve(&[], states)).sum::<f64>();
            first_change = larger(first_change, change);
            if change <= CONVERGED * first_change {
                return;
            }
        }
    }
}
