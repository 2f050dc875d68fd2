//! What a world stores about one body, beside its trajectory.

use super::capsule::{Capsule, SLENDER};
use super::tumble::{Tumble, is_steady};
use super::{Body, BodyState, Mobility, Trajectory};
use crate::ccd::MotionBounds;
use crate::dynamics::clock::Time;
use crate::dynamics::contact::{PersistentManifold, RestingState};
use crate::math::{Aabb, Angular, Pose, Rotation, Vec3, Vector, VectorExt, larger};
use crate::shape::Placed;

/// However flat a body is, its thickness is taken to be at least this fraction of its size.
const MIN_THICKNESS: f64 = 0.002;

#[derive(Clone)]
pub(crate) struct BodyRecord<V: Vector> {
    /// Its rotation and spin are those at the start of its trajectory or, if it tumbles, of its series.
    pub body: Body<V>,
    /// About the centre of mass, in world axes. The spin is derived from this and never the reverse, to conserve it.
    pub angular_momentum: V::Spin,
    /// Only while a 3D body's spin changes in free flight.
    pub tumble: Option<Box<Tumble>>,
    /// Only while it is stepped or asleep.
    pub resting: Option<Box<RestingState<V>>>,
    /// Only for a static body.
    pub static_bounds: Option<Box<Aabb<V>>>,
    /// Only for a slender dynamic body: a bound about its centre of mass, in its shape's axes.
    pub capsule: Option<Box<Capsule<V>>>,
    /// The bounding radius about the centre of mass, without the shape's rounding. Spin moves the outline no faster
    /// than a point at this distance. It is zero for a centred ball.
    pub core_radius: f64,
    /// The length scale of impact tolerances: the bounding radius, where that is above zero.
    pub size: f64,
    /// The length scale of lasting contact: half the body's least width, or that of its walls.
    pub thickness: f64,
    /// For a solid of revolution, the inverse of its moment across the axis, and otherwise zero.
    pub(super) inverse_transverse_moment: f64,
    pub generation: u32,
    /// How many impacts in a row have left it with next to no bounce.
    pub small_bounces: u32,
}

/// `None` unless the shape, the centre of mass and the inertia are all symmetric about one axis, to round-off.
fn inverse_transverse_moment<V: Vector>(body: &Body<V>) -> Option<f64> {
    const SYMMETRIC: f64 = 64.0 * f64::EPSILON;
    let convex = body.shape.0.as_convex().filter(|_| V::DIM == 3)?;
    let (point, axis) = match (convex.core.as_segment(), convex.core.as_quadric()) {
        (Some([a, b]), _) => (a, (b - a).unit()?),
        (_, Some(quadric)) => (V::ZERO, V::axis(quadric.axis_of_revolution()?)),
        _ => return None,
    };
    let first = axis.to_3d().any_perpendicular();
    let momentum = |spin: Vec3| body.inertia.momentum_of(&V::Rotation::IDENTITY, V::Spin::from_axis(spin)).to_axis();
    let moment = momentum(first).dot(first);
    let is_principal = |spin: Vec3| (momentum(spin) - spin * moment).length() <= SYMMETRIC * moment;
    let is_centred = (body.center - point).cross(axis).magnitude() <= SYMMETRIC * convex.reach;
    (moment > 0.0 && is_centred && is_principal(first) && is_principal(axis.to_3d().cross(first)))
        .then(|| moment.recip())
}

impl<V: Vector> BodyRecord<V> {
    /// `radius` and `core_radius` bound the body about its centre of mass, with and without its rounding.
    pub(super) fn new(body: Body<V>, radius: f64, core_radius: f64, generation: u32) -> Self {
        let gyration = (body.inertia.moments.magnitude() / body.inertia.mass).sqrt();
        let size = [radius, gyration].into_iter().find(|&size| size > 0.0).unwrap_or(f64::INFINITY);
        // A point has no size. A static one takes its tolerances from what it meets, and a moving one from the unit.
        let size = if body.mobility == Mobility::Fixed || size.is_finite() { size } else { 1.0 };
        let is_free = body.mobility == Mobility::Free;
        let half_width = if is_free { body.shape.half_thickness(&body.inertia.axes()).min(size) } else { size };
        let thickness = larger(half_width, MIN_THICKNESS * size);
        let may_be_slender = is_free && radius > SLENDER * thickness;
        let capsule = || Capsule::around(&body.shape.at(Pose::IDENTITY), body.center, thickness);
        Self {
            capsule: may_be_slender.then(capsule).flatten().map(Box::new),
            angular_momentum: body.own_angular_momentum(),
            tumble: None,
            resting: None,
            static_bounds: (body.mobility == Mobility::Fixed).then(|| Box::new(body.placed().bounding_box())),
            core_radius,
            size,
            thickness,
            inverse_transverse_moment: if is_free { inverse_transverse_moment(&body).unwrap_or(0.0) } else { 0.0 },
            generation,
            small_bounces: 0,
            body,
        }
    }

    /// The acceleration of its centre of mass when nothing touches it.
    #[inline]
    pub fn free_acceleration(&self, gravity: V) -> V {
        match (self.body.mobility, &self.body.extras) {
            (Mobility::Free, None) => gravity,
            (Mobility::Free, Some(extras)) => gravity + extras.force / self.body.inertia.mass,
            _ => V::ZERO,
        }
    }

    /// The largest acceleration that gravity, force and torque give to any of its points.
    pub fn peak_acceleration(&self, gravity: V) -> f64 {
        let angular = if self.has_torque() {
            self.body.inertia.inverse(&self.body.pose.rotation).spin_of(self.body.torque()).magnitude()
        } else {
            0.0
        };
        self.free_acceleration(gravity).length() + angular * self.size
    }

    /// Whether it is dynamic and its rotation is not locked.
    #[inline]
    pub fn can_turn(&self) -> bool {
        self.body.inertia.moments != V::Spin::default()
    }

    /// Whether a torque turns it. Trajectories are torque-free, so such a body is always stepped.
    pub fn has_torque(&self) -> bool {
        self.body.torque().to_axis().norm_l1() > 0.0 && self.can_turn()
    }

    /// The higher of a free body's two rates of damping.
    #[inline]
    pub fn damping(&self) -> f64 {
        let is_free = self.body.extras.is_some() && self.body.mobility == Mobility::Free;
        if is_free { larger(self.body.linear_damping(), self.body.angular_damping()) } else { 0.0 }
    }

    /// A damped body is always stepped too.
    #[inline]
    pub fn is_damped(&self) -> bool {
        self.damping() > 0.0
    }

    /// What is to be added to the angular momentum on its trajectory, for the one that it has at this instant.
    #[inline]
    pub fn unapplied_angular_impulse(&self, time: Time) -> Option<V::Spin> {
        let resting = self.resting.as_ref().filter(|resting| resting.torque != V::Spin::default())?;
        Some(resting.torque * time.since(resting.velocity_time))
    }

    /// The same state with more angular momentum.
    pub fn with_angular_impulse(&self, state: &BodyState<V>, impulse: V::Spin) -> BodyState<V> {
        let angular_momentum = state.angular_momentum + impulse;
        BodyState {
            angular_momentum,
            spin: self.body.inertia.inverse(&state.rotation).spin_of(angular_momentum),
            ..*state
        }
    }

    /// The rotation that free flight from a state reaches in a short time.
    pub fn rotation_after(&self, state: &BodyState<V>, duration: f64) -> V::Rotation {
        if V::DIM == 2 || is_steady(&self.body.inertia, state.spin, state.angular_momentum) {
            return V::Rotation::from_angle(state.spin * duration).unwrap_or_default() * state.rotation;
        }
        let mut tumble = Tumble::default();
        tumble.restart(&self.body.inertia, &state.rotation, state.angular_momentum, duration);
        tumble.rotation_at::<V>(Time(duration.min(tumble.valid_for), 0.0))
    }

    /// An upper bound on the speed at which its spin moves any part of its outline.
    #[inline]
    pub fn turning_speed(&self) -> f64 {
        self.turning_rate() * self.core_radius
    }

    /// The same as an angular speed.
    #[inline]
    pub fn turning_rate(&self) -> f64 {
        self.precession().map_or_else(|| self.max_spin(), Angular::magnitude)
    }

    #[inline]
    fn max_spin(&self) -> f64 {
        self.tumble.as_ref().map_or_else(|| self.body.spin.magnitude(), |tumble| tumble.max_spin)
    }

    /// The steady spin that moves the outline of a solid of revolution as its flight does, where that is the slower.
    ///
    /// Its axis precesses about the angular momentum, and its turning about the axis changes nothing. A rod that rolls
    /// fast hardly moves by this measure.
    #[inline]
    fn precession(&self) -> Option<V::Spin> {
        let spin = (V::DIM == 3 && self.inverse_transverse_moment > 0.0)
            .then(|| self.angular_momentum * self.inverse_transverse_moment);
        spin.filter(|spin| spin.magnitude() <= self.max_spin())
    }

    /// The manifolds that it owns, in the order of the other body's index.
    #[inline]
    pub fn manifolds(&self) -> &[PersistentManifold<V>] {
        self.resting.as_ref().map_or(&[], |resting| &resting.manifolds)
    }

    pub fn find_manifold(&self, other: u32) -> Option<usize> {
        self.manifolds().binary_search_by_key(&other, |manifold| manifold.other).ok()
    }

    #[inline]
    pub fn state_at(&self, trajectory: &Trajectory<V>, time: Time) -> BodyState<V> {
        let (mut rotation, mut spin) = (self.body.pose.rotation, self.body.spin);
        match &self.tumble {
            Some(tumble) if V::DIM == 3 => {
                if time != tumble.start {
                    rotation = tumble.rotation_at::<V>(time);
                    spin = self.body.inertia.inverse(&rotation).spin_of(self.angular_momentum);
                }
            }
            _ if spin == V::Spin::default() || time == trajectory.start => (),
            // Valid input can turn a body by more than 1e30 radians. No digit of that angle matters, so it is dropped.
            _ => rotation = V::Rotation::from_angle(spin * time.since(trajectory.start)).unwrap_or_default() * rotation,
        }
        let (center, velocity) = (trajectory.center_at(time), trajectory.velocity_at(time));
        BodyState { center, velocity, rotation, spin, angular_momentum: self.angular_momentum }
    }

    /// The pose of its shape in a state, relative to `origin`.
    #[inline]
    pub fn pose_in(&self, state: &BodyState<V>, origin: V) -> Pose<V> {
        let to_center = if self.body.center == V::ZERO { V::ZERO } else { state.rotation.apply(self.body.center) };
        Pose { position: (state.center - origin) - to_center, rotation: state.rotation }
    }

    /// Its shape in a state, relative to `origin`. A nearby origin keeps lever arms accurate far from the world's.
    #[inline]
    pub fn placed(&self, state: &BodyState<V>, origin: V) -> Placed<'_, V> {
        self.body.shape.at(self.pose_in(state, origin))
    }

    /// What conservative advancement needs to know about its motion from a state on, relative to `origin`.
    #[inline]
    pub fn motion_bounds(&self, trajectory: &Trajectory<V>, state: &BodyState<V>, origin: V) -> MotionBounds<V> {
        let precession = self.precession();
        let spin = if self.core_radius > 0.0 { precession.unwrap_or(state.spin) } else { V::Spin::default() };
        let (max_spin, max_spin_acceleration) = self
            .tumble
            .as_ref()
            .filter(|_| precession.is_none())
            .map_or((spin.magnitude(), 0.0), |tumble| (tumble.max_spin, tumble.max_spin_change));
        let (velocity, acceleration) = (state.velocity, trajectory.acceleration);
        MotionBounds {
            pivot: state.center - origin,
            velocity,
            acceleration,
            spin,
            max_spin,
            max_spin_acceleration,
            arm: self.core_radius,
        }
    }

    /// Takes the angular part of a state as its own, from `start` on and for at least `duration`.
    #[inline]
    pub(super) fn start_rotation(&mut self, state: &BodyState<V>, start: Time, duration: f64) {
        let tumbles = V::DIM == 3 && !is_steady(&self.body.inertia, state.spin, state.angular_momentum);
        self.set_rotation(state, tumbles.then_some((start, duration)));
    }

    /// The same, where it is known whether the body tumbles: `series` is then the start and the duration.
    #[inline]
    pub fn set_rotation(&mut self, state: &BodyState<V>, series: Option<(Time, f64)>) {
        (self.body.pose.rotation, self.body.spin) = (state.rotation, state.spin);
        self.angular_momentum = state.angular_momentum;
        let Some((start, duration)) = series else {
            self.tumble = None;
            return;
        };
        let tumble = self.tumble.get_or_insert_default();
        tumble.start = start;
        tumble.restart(&self.body.inertia, &state.rotation, state.angular_momentum, duration);
    }
}
