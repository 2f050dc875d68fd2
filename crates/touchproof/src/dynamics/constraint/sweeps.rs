//! Projected Gauss-Seidel (sequential impulses).
//!
//! It is accelerated by the nonsmooth nonlinear conjugate gradient method (Silcowitz-Hansen, Niebe and Erleben,
//! 2010).

use super::Problem;
use crate::dynamics::body::Twist;
use crate::math::Vector;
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
}
