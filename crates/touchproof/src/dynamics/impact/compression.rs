//! The compression phase of an impact: the impulses that just stop a set of points from closing, and never pull.
//!
//! Without friction this is a linear complementarity problem, which we solve by projected conjugate gradients. Unlike
//! Gauss-Seidel, they do not depend on the order of the points. Friction is then added by projected Gauss-Seidel. It
//! is kept apart from the contact solver's, which is warm-started and applies its impulses directly.

use smallvec::{SmallVec, smallvec};

use super::impulse::ActiveSet;
use crate::math::{Vector, VectorExt, larger};

pub(super) type Magnitudes = SmallVec<[f64; 8]>;

/// A solve has converged when the speeds are this near their targets, as a fraction of the fastest.
const CONVERGED: f64 = 2.0 * f64::EPSILON;
/// Coulomb friction is only a model, so it is not solved to round-off.
const FRICTION_CONVERGED: f64 = 1e-10;
/// Between resting bodies it is solved only to this fraction of the speed that is left to the contact solver.
const THRESHOLD_FRACTION: f64 = 1e-3;
const FRICTION_ITERATIONS: usize = 64;

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

impl<V: Vector> ActiveSet<'_, V> {
    /// Impulses along the normals, by conjugate gradients that restart whenever one would turn negative.
    ///
    /// All points are treated alike, so symmetry is kept, and redundant ones do no harm.
    pub fn frictionless_compression(&mut self) -> Magnitudes {
        const ITERATIONS_PER_POINT: usize = 16;
        // Points that are still closing are reflected again, so a great many need not be solved to the end.
        const MAX_WORK: usize = 1 << 15;
        let count = self.active.len();
        let points = || self.active.iter().map(|&index| &self.points[index]);
        let mut closing: Magnitudes =
            points().map(|point| -point.relative_velocity(self.bodies).dot(point.normal)).collect();
        let tolerance = CONVERGED * closing.iter().fold(0.0, |fastest, speed| larger(fastest, speed.abs()));
        let (mut magnitudes, mut direction): (Magnitudes, Magnitudes) = (smallvec![0.0; count], smallvec![0.0; count]);
        let mut last_square = f64::INFINITY;
        for _ in 0..(ITERATIONS_PER_POINT * count).min((MAX_WORK / count).max(ITERATIONS_PER_POINT)) {
            let residual: Magnitudes = closing
                .iter()
                .zip(&magnitudes)
                .map(|(&speed, &magnitude)| if magnitude > 0.0 { speed } else { speed.max(0.0) })
                .collect();
            if residual.iter().all(|speed| speed.abs() <= tolerance) {
                break;
            }
            let square = dot(&residual, &residual);
            let joins = (0..count).any(|i| magnitudes[i] == 0.0 && residual[i] > 0.0);
            let beta = if joins { 0.0 } else { square / last_square };
            direction.iter_mut().zip(&residual).for_each(|(part, speed)| *part = speed + beta * *part);
            self.try_all(|i, point| point.normal * direction[i]);
            let points = self.active.iter().map(|&index| &self.points[index]);
            let effect: Magnitudes = points.map(|point| point.trial_velocity(self.bodies).dot(point.normal)).collect();
            let best = dot(&closing, &direction) / dot(&direction, &effect);
            let room = |i: usize| if direction[i] < 0.0 { -magnitudes[i] / direction[i] } else { f64::INFINITY };
            let step = (0..count).map(room).fold(best.abs(), f64::min);
            if !(step.is_finite() && step > 0.0) {
                break;
            }
            let emptied: SmallVec<[bool; 8]> = (0..count).map(|i| room(i) <= step).collect();
            for i in 0..count {
                magnitudes[i] = if emptied[i] { 0.0 } else { (magnitudes[i] + step * direction[i]).max(0.0) };
                closing[i] -= step * effect[i];
            }
            last_square = if step < best { f64::INFINITY } else { square };
        }
        magnitudes
    }

    /// Adds Coulomb friction to the impulses on trial, by Gauss-Seidel. With `also_normal`, their parts along the
    /// normals are adjusted too, so that the points stop closing.
    pub fn add_friction(&mut self, also_normal: bool) {
        let threshold = self.active.iter().map(|&i| self.points[i].speed_threshold).fold(f64::INFINITY, f64::min);
        let tolerance = larger(FRICTION_CONVERGED * self.speed(), THRESHOLD_FRACTION * threshold);
        for _ in 0..FRICTION_ITERATIONS {
            let mut change: f64 = 0.0;
            for &index in self.active {
                let point = self.points[index];
                let (normal, normal_inverse_mass) = (point.normal, point.inverse_mass_along(point.normal, self.bodies));
                let velocity = |bodies: &[_]| point.relative_velocity(bodies) + point.trial_velocity(bodies);
                let mut normal_impulse = point.trial.dot(normal);
                let friction = point.trial - normal * normal_impulse;
                if also_normal {
                    let more = larger(-velocity(self.bodies).dot(normal) / normal_inverse_mass, -normal_impulse);
                    point.try_impulse(normal * more, self.bodies);
                    (normal_impulse, change) = (normal_impulse + more, change.max(more.abs() * normal_inverse_mass));
                }
                let sliding = velocity(self.bodies) - normal * velocity(self.bodies).dot(normal);
                // One effective mass for all tangents makes the friction converge to exactly oppose the sliding.
                let tangent = normal.any_perpendicular();
                let mut tangent_inverse_mass = point.inverse_mass_along(tangent, self.bodies);
                if V::DIM == 3 {
                    tangent_inverse_mass = larger(
                        tangent_inverse_mass,
                        point.inverse_mass_along(V::from_3d(normal.to_3d().cross(tangent.to_3d())), self.bodies),
                    );
                }
                let unclamped = friction - sliding / tangent_inverse_mass;
                let (limit, length) = (point.friction * normal_impulse.max(0.0), unclamped.safe_length());
                let new_friction = if length > limit { unclamped * (limit / length) } else { unclamped };
                point.try_impulse(new_friction - friction, self.bodies);
                change = change.max((new_friction - friction).norm_l1() * tangent_inverse_mass);
                self.points[index].trial = normal * normal_impulse + new_friction;
            }
            if change <= tolerance {
                break;
            }
        }
    }
}
