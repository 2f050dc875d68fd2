//! How a body moves between events: its centre of mass follows a parabola.

use crate::dynamics::clock::Time;
use crate::math::{Angular, Vector};

/// What moves a body at present.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum BodyMode {
    /// No body has this index.
    #[default]
    Vacant,
    Static,
    Kinematic,
    /// Dynamic, and in free flight from impact to impact.
    Ballistic,
    /// Dynamic, and in lasting contact, where the contact solver sets its velocity at each step.
    Stepped,
    /// Dynamic, and at rest.
    Asleep,
}

impl BodyMode {
    #[inline]
    pub fn is_dynamic(self) -> bool {
        matches!(self, Self::Ballistic | Self::Stepped | Self::Asleep)
    }

    #[inline]
    pub fn is_moving(self) -> bool {
        matches!(self, Self::Ballistic | Self::Stepped | Self::Kinematic)
    }
}

/// The path of a body's centre of mass, and the rest of what a bounding-sphere test of a pair needs.
#[derive(Clone, Copy)]
pub(crate) struct Trajectory<V> {
    pub start: Time,
    pub center: V,
    pub velocity: V,
    pub acceleration: V,
    /// The bounding radius about the centre of mass. Infinite for a half-space.
    pub radius: f64,
    pub mode: BodyMode,
    /// Whether the body is its bounding sphere, and no sensor or one-way platform.
    pub is_ball: bool,
    pub is_sensor: bool,
}

impl<V: Vector> Trajectory<V> {
    #[inline(always)]
    pub fn center_at(&self, time: Time) -> V {
        let elapsed = time.since(self.start);
        self.center + (self.velocity + self.acceleration * (elapsed / 2.0)) * elapsed
    }

    #[inline(always)]
    pub fn velocity_at(&self, time: Time) -> V {
        self.velocity + self.acceleration * time.since(self.start)
    }

    /// Whether both are balls with the same acceleration, so that their time of impact solves a quadratic.
    #[inline(always)]
    pub fn is_ball_pair_with(&self, other: &Self) -> bool {
        self.is_ball & other.is_ball & (self.acceleration == other.acceleration)
    }
}

/// A body's position and motion at one instant.
#[derive(Clone, Copy, Default)]
pub(crate) struct BodyState<V: Vector> {
    pub center: V,
    pub velocity: V,
    pub rotation: V::Rotation,
    pub spin: V::Spin,
    /// About the centre of mass.
    pub angular_momentum: V::Spin,
}

impl<V: Vector> BodyState<V> {
    #[inline]
    pub fn twist(&self) -> Twist<V> {
        Twist { velocity: self.velocity, spin: self.spin }
    }
}

/// A spatial velocity: linear and angular together. It also serves for a change in one, and for a small displacement.
#[derive(Clone, Copy, Default)]
pub(crate) struct Twist<V: Vector> {
    pub velocity: V,
    pub spin: V::Spin,
}

impl<V: Vector> Twist<V> {
    /// The velocity of the point at `arm` from the centre.
    #[inline(always)]
    pub fn at(&self, arm: V) -> V {
        self.velocity + arm.spun_by(self.spin)
    }

    /// This plus a multiple of another.
    #[inline(always)]
    pub fn plus(&self, other: &Self, factor: f64) -> Self {
        Self { velocity: self.velocity + other.velocity * factor, spin: self.spin + other.spin * factor }
    }

    /// An upper bound on the speed of any point within `radius` of the centre.
    #[inline]
    pub fn speed_within(&self, radius: f64) -> f64 {
        self.velocity.length() + self.spin.magnitude() * radius
    }

    /// Whether a body of this size could come by it honestly. A solve that round-off has swamped gives more, or NaN.
    #[inline]
    pub fn is_in_range(&self, size: f64) -> bool {
        // The greatest spin at the greatest radius, with ample room for what an impact adds to it.
        const MAX_SPEED: f64 = 1e4 * crate::MAX_MAGNITUDE * crate::MAX_MAGNITUDE;
        self.speed_within(size) <= MAX_SPEED
    }
}
