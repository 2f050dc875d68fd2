//! The parts of an impact that go to the direct solver: impulses that pass through joints, and proofs of a jam.

use super::impulse::{ActiveSet, ImpactBody, ImpactPoint, ImpactRow};
use super::reflection::Reflections;
use crate::dynamics::body::Twist;
use crate::dynamics::constraint::{ContactConstraint, MAX_LEVERAGE, Problem};
use crate::math::{Vector, VectorExt, larger};

/// Speeds are solved to this share of the fastest.
const CONVERGED: f64 = 1e-12;
const NEWTON_STEPS: usize = 60;
const SWEEPS: usize = 200;
/// The most products of blocks in a factorisation.
const MAX_COST: usize = 2_000_000;

impl<V: Vector> Problem<V> {
    /// Starts on an impact's bodies at these velocities. The joints are to keep the speeds that `row_speed` gives.
    fn start(
        &mut self,
        bodies: &[ImpactBody<V>],
        twist_of: &dyn Fn(&ImpactBody<V>) -> Twist<V>,
        rows: &[ImpactRow<V>],
        row_speed: &dyn Fn(&ImpactRow<V>) -> f64,
    ) {
        self.clear();
        bodies.iter().for_each(|body| _ = self.add_body(twist_of(body), &body.inverse_inertia));
        for source in rows {
            let mut row = source.row;
            (row.target, row.impulse) = (row_speed(source), 0.0);
            self.rows.push(row);
        }
    }

    fn add_point(&mut self, point: &ImpactPoint<V>, friction: f64, target: V) {
        let bodies = point.bodies.map(|body| body as u32);
        let mut contact = ContactConstraint::new(bodies, point.arms, point.normal, friction, &self.states);
        contact.target = target;
        self.contacts.push(contact);
    }

    /// Returns whether Newton's method converged. `speed` is the scale of the velocities.
    fn solve_directly(&mut self, speed: f64, may_be_infeasible: bool) -> bool {
        // Friction is bounded by the normal impulses, so it needs a first guess at them.
        self.sweep(2, 0.0);
        if !self.prepare_newton(MAX_COST) {
            self.sweep(SWEEPS, 0.0);
            return false;
        }
        // A problem without bounds is taken through one update of the multipliers at a time.
        let calls = if self.contacts.is_empty() { 2 } else { 1 };
        (0..calls).all(|_| self.solve_newton(CONVERGED * speed, NEWTON_STEPS, may_be_infeasible))
    }
}

impl<V: Vector> ActiveSet<'_, V> {
    /// The fastest that an active point moves.
    pub fn speed(&self) -> f64 {
        self.active.iter().map(|&i| self.points[i].relative_velocity(self.bodies).norm_l1()).fold(0.0, larger)
    }

    /// Puts on trial the impulses that just stop the points, with those that the joints answer them with.
    pub fn try_jointed_compression(&mut self, has_friction: bool) {
        let (bodies, speed) = (&*self.bodies, self.speed());
        self.problem.start(bodies, &|body| body.twist, self.rows, &|row| row.speed(bodies, |body| body.twist));
        for point in self.active.iter().map(|&index| &self.points[index]) {
            self.problem.add_point(point, if has_friction { point.friction } else { 0.0 }, -point.belt);
        }
        let has_converged = self.problem.solve_directly(speed, false);
        let impulses: Vec<V> = self.problem.contacts.iter().map(|contact| contact.impulse).collect();
        self.try_all(|place, _| impulses[place]);
        if has_converged { self.try_solved_rows() } else { self.try_joint_reactions() }
    }

    /// Adds to the impulses on trial those of the joints, which keep them from changing the joints' speeds.
    pub fn try_joint_reactions(&mut self) {
        let speed = self.speed();
        self.problem.start(self.bodies, &|body| body.trial, self.rows, &|_| 0.0);
        self.problem.solve_directly(speed, false);
        self.try_solved_rows();
    }

    fn try_solved_rows(&mut self) {
        for (row, solved) in self.rows.iter_mut().zip(&self.problem.rows) {
            row.try_impulse(solved.impulse, self.bodies);
        }
    }
}

impl<V: Vector> Reflections<V> {
    /// If no motion opens all the points that keep being reflected, the bodies that prove it (Gordan's theorem). Elastic
    /// bodies must leave a point as fast as they met it, so they are then wedged.
    pub fn wedged_bodies(&mut self) -> Option<Vec<usize>> {
        let often = self.points.iter().map(|point| point.reflections).max()? / 16;
        self.problem.start(&self.bodies, &|_| Twist::default(), &self.rows, &|_| 0.0);
        for point in self.points.iter().filter(|point| point.reflections > often) {
            self.problem.add_point(point, 0.0, point.normal);
        }
        self.prove_infeasible(1.0)
    }

    /// If no motion keeps all the points from closing under the kinematic bodies, the bodies that prove it.
    pub fn crushed_bodies(&mut self) -> Option<Vec<usize>> {
        let driven = |body: &ImpactBody<V>| if body.inverse_inertia.mass > 0.0 { Twist::default() } else { body.twist };
        let speeds = self.points.iter().map(|point| driven(&self.bodies[point.bodies[1]]).at(point.arms[1]).length());
        let speed = Some(speeds.fold(0.0, larger)).filter(|&speed| speed > 0.0)?;
        self.problem.start(&self.bodies, &driven, &self.rows, &|_| 0.0);
        self.points.iter().for_each(|point| self.problem.add_point(point, 0.0, V::ZERO));
        self.prove_infeasible(speed)
    }

    fn prove_infeasible(&mut self, speed: f64) -> Option<Vec<usize>> {
        // A proof needs no more accuracy than this, and rounding would keep the solve from more.
        const LOOSER: f64 = 1e4;
        let problem = &mut self.problem;
        let is_proved = problem.solve_directly(LOOSER * speed, true) && problem.is_infeasible(speed)
            || problem.leverage(speed) > MAX_LEVERAGE;
        is_proved.then(|| self.problem.most_loaded_bodies().map(|body| body as usize).collect())
    }
}
