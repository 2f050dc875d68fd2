//! Rigid bodies: the public value, and what a world stores about each.

mod builder;
mod capsule;
mod inertia;
mod map;
mod one_way;
mod record;
mod set;
mod trajectory;
mod tumble;

use std::sync::Arc;

pub use builder::BodyBuilder;
pub(super) use builder::check_restitution;
pub(super) use capsule::Capsule;
use inertia::Inertia;
pub(super) use inertia::InverseInertia;
pub(super) use map::BodyMap;
pub(super) use one_way::OneWay;
pub(super) use record::BodyRecord;
pub(super) use set::BodySet;
pub(super) use trajectory::{BodyMode, BodyState, Trajectory, Twist};

use crate::math::{Angular, Pose, Rotation, Vector};
use crate::query::Groups;
use crate::shape::{Placed, Shape};

/// What moves a body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
#[doc(alias = "BodyType", alias = "RigidBodyType", alias = "MotionType")]
pub enum Mobility {
    /// Gravity, forces and contacts.
    #[default]
    #[doc(alias = "Dynamic")]
    Free,
    /// Nothing.
    #[doc(alias = "Static")]
    Fixed,
    /// It keeps its velocity and spin, whatever it meets, and turns about its centre of mass.
    #[doc(alias = "Kinematic")]
    Driven,
}

/// The properties that few bodies have, kept aside so that the rest stay small.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Extras<V: Vector> {
    name: Option<String>,
    force: V,
    torque: V::Spin,
    /// Rolling friction, then spinning friction.
    resistances: [Option<f64>; 2],
    /// Linear, then angular.
    damping: [f64; 2],
    surface_velocity: V,
    one_way: Option<V>,
}

/// A rigid body at one instant. It is always valid: make one with [`Body::builder`].
///
/// A body that is not [free](Mobility::Free) has no mass, momentum or energy of its own.
#[derive(Clone, Debug)]
#[doc(alias = "RigidBody")]
pub struct Body<V: Vector> {
    pub(super) shape: Shape<V>,
    pub(super) pose: Pose<V>,
    pub(super) velocity: V,
    pub(super) spin: V::Spin,
    pub(super) mobility: Mobility,
    pub(super) inertia: Inertia<V>,
    /// The centre of mass, in the shape's frame.
    pub(super) center: V,
    pub(super) restitution: Option<f64>,
    pub(super) friction: Option<f64>,
    pub(super) groups: Groups,
    pub(super) sensor: bool,
    pub(super) extras: Option<Arc<Extras<V>>>,
}

impl<V: Vector> Body<V> {
    /// Starts a free body of density 1, at rest at the origin.
    pub fn builder(shape: Shape<V>) -> BodyBuilder<V> {
        BodyBuilder::new(shape)
    }

    /// Starts a body like this one, with the same mass.
    pub fn to_builder(&self) -> BodyBuilder<V> {
        BodyBuilder::like(self)
    }

    /// What messages call it.
    pub fn name(&self) -> Option<&str> {
        self.extras.as_ref()?.name.as_deref()
    }

    /// Its shape.
    pub fn shape(&self) -> &Shape<V> {
        &self.shape
    }

    /// Where its shape stands.
    pub fn pose(&self) -> Pose<V> {
        self.pose
    }

    /// Its shape as it stands, ready for queries.
    pub fn placed(&self) -> Placed<'_, V> {
        self.shape.at(self.pose)
    }

    /// The velocity of its centre of mass.
    #[doc(alias = "linear_velocity", alias = "linvel")]
    pub fn velocity(&self) -> V {
        self.velocity
    }

    /// Radians in a unit of time: a number in 2D, a world vector in 3D.
    #[doc(alias = "angular_velocity", alias = "angvel")]
    pub fn spin(&self) -> V::Spin {
        self.spin
    }

    /// What moves it.
    #[doc(alias = "body_type")]
    pub fn mobility(&self) -> Mobility {
        self.mobility
    }

    /// Its mass.
    pub fn mass(&self) -> f64 {
        self.inertia.mass
    }

    /// Its inertia about the centre of mass, in the shape's axes. Zero where it cannot be turned.
    pub fn inertia(&self) -> V::Inertia {
        V::inertia_from_tensor(self.inertia.tensor())
    }

    /// Where its centre of mass is in the world.
    pub fn center_of_mass(&self) -> V {
        self.pose.position + self.pose.rotation.apply(self.center)
    }

    /// Its own restitution, if it has one.
    pub fn restitution(&self) -> Option<f64> {
        self.restitution
    }

    /// Its own coefficient of friction, if it has one.
    pub fn friction(&self) -> Option<f64> {
        self.friction
    }

    /// Its collision groups.
    #[doc(alias = "collision_groups", alias = "filter")]
    pub fn groups(&self) -> Groups {
        self.groups
    }

    /// Whether it only reports what it overlaps.
    pub fn is_sensor(&self) -> bool {
        self.sensor
    }

    /// The constant force on its centre of mass.
    pub fn force(&self) -> V {
        self.extras.as_ref().map_or(V::ZERO, |extras| extras.force)
    }

    /// The constant torque on it.
    pub fn torque(&self) -> V::Spin {
        self.extras.as_ref().map_or(V::Spin::default(), |extras| extras.torque)
    }

    /// Its own rolling friction, if it has one.
    pub fn rolling_friction(&self) -> Option<f64> {
        self.extras.as_ref()?.resistances[0]
    }

    /// Its own spinning friction, if it has one.
    pub fn spinning_friction(&self) -> Option<f64> {
        self.extras.as_ref()?.resistances[1]
    }

    /// The rate at which its velocity decays.
    pub fn linear_damping(&self) -> f64 {
        self.extras.as_ref().map_or(0.0, |extras| extras.damping[0])
    }

    /// The rate at which its spin decays.
    pub fn angular_damping(&self) -> f64 {
        self.extras.as_ref().map_or(0.0, |extras| extras.damping[1])
    }

    /// The velocity of its surface as a conveyor, in the shape's axes.
    pub fn surface_velocity(&self) -> V {
        self.extras.as_ref().map_or(V::ZERO, |extras| extras.surface_velocity)
    }

    /// If it is a one-way platform: the unit direction, in the shape's axes, of the side on which it is solid.
    pub fn one_way(&self) -> Option<V> {
        self.extras.as_ref()?.one_way
    }

    /// Mass times velocity.
    pub fn momentum(&self) -> V {
        self.velocity * self.inertia.mass
    }

    /// Its angular momentum about the world's origin.
    pub fn angular_momentum(&self) -> V::Spin {
        self.center_of_mass().cross(self.momentum()) + self.own_angular_momentum()
    }

    /// The energy of its travel and its spin.
    pub fn kinetic_energy(&self) -> f64 {
        (self.momentum().dot(self.velocity) + self.own_angular_momentum().inner(self.spin)) / 2.0
    }

    /// About its centre of mass.
    fn own_angular_momentum(&self) -> V::Spin {
        self.inertia.momentum_of(&self.pose.rotation, self.spin)
    }

    /// The restitution and friction between two bodies, given those for bodies that have none of their own.
    #[inline]
    pub(super) fn coefficients(&self, other: &Self, restitution: f64, friction: f64) -> (f64, f64) {
        (
            join(self.restitution, other.restitution, f64::min).unwrap_or(restitution),
            join(self.friction, other.friction, geometric_mean).unwrap_or(friction),
        )
    }

    /// The same for the rolling and the spinning friction.
    #[inline]
    pub(super) fn resistances(&self, other: &Self, [rolling, spinning]: [f64; 2]) -> [f64; 2] {
        [
            join(self.rolling_friction(), other.rolling_friction(), geometric_mean).unwrap_or(rolling),
            join(self.spinning_friction(), other.spinning_friction(), geometric_mean).unwrap_or(spinning),
        ]
    }
}

#[inline]
fn join(mine: Option<f64>, theirs: Option<f64>, both: fn(f64, f64) -> f64) -> Option<f64> {
    mine.zip(theirs).map(|(mine, theirs)| both(mine, theirs)).or(mine).or(theirs)
}

fn geometric_mean(a: f64, b: f64) -> f64 {
    (a * b).sqrt()
}
