//! One contact point as a constraint, with Coulomb friction. Unlike Box2D, we solve its normal and friction impulses
//! together.

use super::SolverState;
use crate::dynamics::body::Twist;
use crate::math::{Vector, VectorExt, larger};

#[derive(Clone, Copy, Default)]
pub(crate) struct ContactConstraint<V> {
    pub bodies: [u32; 2],
    pub arms: [V; 2],
    pub normal: V,
    pub friction: f64,
    /// The relative velocity to aim for. Along the normal it is the least allowed, which is negative for a speculative
    /// contact. Across the normal it is the one at which the surfaces stick.
    pub target: V,
    /// How much faster it could close and leave only a tolerated overlap.
    pub slack: f64,
    /// Whether it is deeper than the slop.
    pub is_overlapping: bool,
    /// On the second body.
    pub impulse: V,
    /// The relative velocity that a unit impulse along the normal makes.
    coupling: V,
    normal_mass: f64,
    tangent_mass: f64,
    /// The latest change of the impulse, and its share of the conjugate direction.
    pub(super) latest: V,
    pub(super) direction: V,
}

impl<V: Vector> ContactConstraint<V> {
    #[inline]
    pub fn new(bodies: [u32; 2], arms: [V; 2], normal: V, friction: f64, states: &[SolverState<V>]) -> Self {
        let constraint = Self { bodies, arms, normal, friction, ..Self::default() };
        let (coupling, mut tangent_inverse_mass) = (constraint.velocity_from(normal, states), f64::INFINITY);
        if friction > 0.0 {
            // One effective mass for all tangents makes the friction converge to exactly oppose the sliding.
            let [tangent, other] = constraint.tangents();
            tangent_inverse_mass = constraint.velocity_from(tangent, states).dot(tangent);
            if V::DIM == 3 {
                tangent_inverse_mass = larger(tangent_inverse_mass, constraint.velocity_from(other, states).dot(other));
            }
        }
        let (normal_mass, tangent_mass) = (coupling.dot(normal).recip(), tangent_inverse_mass.recip());
        Self { coupling, normal_mass, tangent_mass, ..constraint }
    }

    /// In 2D the second is zero.
    #[inline(always)]
    pub(super) fn tangents(&self) -> [V; 2] {
        let tangent = self.normal.any_perpendicular();
        [tangent, V::from_3d(self.normal.to_3d().cross(tangent.to_3d()))]
    }

    #[inline(always)]
    pub(super) fn velocity_from(&self, impulse: V, states: &[SolverState<V>]) -> V {
        let ([a, b], [arm_a, arm_b]) = (self.bodies, self.arms);
        states[a as usize].change_from(impulse, arm_a.cross(impulse)).at(arm_a)
            + states[b as usize].change_from(impulse, arm_b.cross(impulse)).at(arm_b)
    }

    #[inline(always)]
    pub fn relative_velocity(&self, twist_of: impl Fn(usize) -> Twist<V>) -> V {
        twist_of(self.bodies[1] as usize).at(self.arms[1]) - twist_of(self.bodies[0] as usize).at(self.arms[0])
    }

    /// The relative velocity beyond the target.
    #[inline(always)]
    pub(super) fn excess_velocity(&self, states: &[SolverState<V>]) -> V {
        self.relative_velocity(|i| states[i].twist) - self.target
    }

    #[inline(always)]
    pub(super) fn apply(&self, impulse: V, states: &mut [SolverState<V>]) {
        states[self.bodies[0] as usize].receive(-impulse, self.arms[0].cross(-impulse));
        states[self.bodies[1] as usize].receive(impulse, self.arms[1].cross(impulse));
    }

    /// One Gauss-Seidel update, projected on the friction cone. Returns twice the energy of the change.
    #[inline(always)]
    pub(super) fn solve(&mut self, states: &mut [SolverState<V>]) -> f64 {
        let (velocity, old) = (self.excess_velocity(states), self.impulse.dot(self.normal));
        let normal_impulse = old - velocity.dot(self.normal) * self.normal_mass;
        let mut impulse = V::ZERO;
        if normal_impulse > 0.0 {
            let unclamped = self.impulse - (velocity + self.coupling * (normal_impulse - old)) * self.tangent_mass;
            let (friction, limit) =
                (unclamped - self.normal * unclamped.dot(self.normal), self.friction * normal_impulse);
            let square = friction.length_squared();
            impulse = self.normal * normal_impulse
                + if square > limit * limit { friction * (limit / square.sqrt()) } else { friction };
        } else if self.impulse == V::ZERO {
            self.latest = V::ZERO;
            return 0.0;
        }
        (self.latest, self.impulse) = (impulse - self.impulse, impulse);
        self.apply(self.latest, states);
        self.latest.length_squared() * self.coupling.dot(self.normal)
    }
}
