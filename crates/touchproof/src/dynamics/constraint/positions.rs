//! The position solve, by split impulses: projected Gauss-Seidel gives displacements, which add no kinetic energy.

use super::{Problem, SolverState};
use crate::dynamics::body::Twist;
use crate::math::{Angular, Vec3, Vector, VectorExt, larger, smaller};

/// The sweeps end once one changes this share of what the first did, both measured as energies.
const CONVERGED: f64 = 1e-6;

/// A contact point as the position solve sees it.
#[derive(Clone, Copy)]
pub(crate) struct PositionConstraint<V> {
    pub bodies: [u32; 2],
    pub arms: [V; 2],
    pub normal: V,
    /// How far it should open, or minus how far it may close.
    pub min_displacement: f64,
    /// How far it may close if the constraints cannot all be met.
    pub max_closing: f64,
}

impl<V: Vector> PositionConstraint<V> {
    /// How far the bodies' displacements open it.
    #[inline(always)]
    pub fn opening(&self, states: &[SolverState<V>]) -> f64 {
        let moved = |side: usize| states[self.bodies[side] as usize].twist.at(self.arms[side]);
        (moved(1) - moved(0)).dot(self.normal)
    }
}

impl<V: Vector> Problem<V> {
    /// Leaves in each body's twist a small displacement that reduces the errors of position. The impulses are kept.
    pub fn solve_positions(&mut self, iterations: usize) {
        self.make_unit_balls();
        let Self { states, points, rows, .. } = self;
        // A point's impulse, and its effective mass, which is worked out when it first pushes.
        let mut pushes = vec![(0.0, 0.0); points.len()];
        let mut rigid: Vec<_> = rows.iter().filter(|row| row.is_rigid()).copied().collect();
        for row in &mut rigid {
            (row.target, row.impulse) = (row.min_displacement, 0.0);
            row.prepare(states);
        }
        // Most bodies are never moved, and a point can be passed over while neither of its bodies has been.
        let (mut moved_in, mut first_change) = (vec![0; states.len()], 0.0);
        for iteration in 1..=iterations {
            let mut change = 0.0;
            for (point, (impulse, mass)) in points.iter().zip(&mut pushes) {
                let (bodies, normal) = (point.bodies.map(|body| body as usize), point.normal);
                let is_new = iteration == 1 && point.min_displacement > 0.0;
                let has_moved = moved_in[bodies[0]].max(moved_in[bodies[1]]) >= (iteration - 1).max(1);
                if !(is_new || has_moved) && rigid.is_empty() {
                    continue;
                }
                let (shortfall, levers) =
                    (point.min_displacement - point.opening(states), point.arms.map(|arm| arm.cross(normal)));
                if shortfall > 0.0 && *mass == 0.0 {
                    let response = |side: usize| states[bodies[side]].change_from(normal, levers[side]);
                    *mass = (response(0).at(point.arms[0]) + response(1).at(point.arms[1])).dot(normal).recip();
                }
                let more = larger(shortfall * *mass, -*impulse);
                if more != 0.0 {
                    (*impulse, change) = (*impulse + more, change + more * shortfall);
                    for (side, push) in [-more, more].into_iter().enumerate() {
                        let state = &mut states[bodies[side]];
                        state.receive(normal * push, levers[side] * push);
                        moved_in[bodies[side]] = if state.inverse_mass > 0.0 { iteration } else { 0 };
                    }
                }
            }
            change += rigid.iter_mut().map(|row| row.solve(&[], states)).sum::<f64>();
            first_change = larger(first_change, change);
            if change <= CONVERGED * first_change {
                return;
            }
        }
    }

    /// Stops all bodies, and takes the dynamic ones as balls of unit mass. Otherwise a light one could never lift a load,
    /// and a needle would take every correction as a turn about its axis.
    fn make_unit_balls(&mut self) {
        for (state, (_, inverse)) in self.states.iter_mut().zip(&self.free) {
            state.twist = Twist::default();
            if inverse.mass > 0.0 {
                let Vec3 { x, y, z } = inverse.moments.to_axis();
                let least = if V::DIM == 2 { z } else { smaller(smaller(x, y), z) };
                state.inverse_inertia = [0, 1, 2].map(|i| V::Spin::from_axis(Vec3::axis(i) * (least / inverse.mass)));
                state.inverse_mass = 1.0;
            }
        }
    }
}
