//! One body within a step: its velocity before the contacts act, and its new trajectory afterwards.

use super::corrections::MAX_DISPLACEMENT;
use crate::dynamics::body::{BodyMode, BodySet, BodyState, InverseInertia, Twist};
use crate::dynamics::clock::Time;
use crate::dynamics::contact::{RestingState, Scales, step_rate};
use crate::dynamics::ledger::Totals;
use crate::dynamics::settings::Settings;
use crate::dynamics::view::View;
use crate::math::{Angular, Rotation, Vector, VectorExt, larger};

/// A change of velocity up to this many times what free fall gives in a step is spread over the step, not made at once.
const SMOOTH_CHANGE: f64 = 1.5;
/// For a jointed body, so is a change of up to this share of its speed.
const SMOOTH_SHARE: f64 = 0.3;
/// A mechanism that conserves keeps its steps alike, since each change of length moves its energy a little. The rate
/// rises by this factor beyond its need, and falls only once it is this many times too high.
const RATE_HEADROOM: f64 = 1.2;
const RATE_EXCESS: f64 = 16.0;

/// One stepped or kinematic body's solver state. Place 0 is a dummy shared by all static bodies.
#[derive(Default)]
pub(super) struct SolverBody<V: Vector> {
    pub index: u32,
    pub mode: BodyMode,
    pub scales: Scales,
    pub core_radius: f64,
    /// Whether a contact of it could have restitution 1 and no friction.
    pub may_be_elastic: bool,
    pub is_damped: bool,
    pub state: BodyState<V>,
    pub inverse: InverseInertia<V>,
    /// Moved here from the body's record for the length of the step.
    pub resting: RestingState<V>,
    /// The time since its trajectory started, and how it has moved and turned since.
    pub elapsed: f64,
    pub displacement: Twist<V>,
    /// How far that rotation can have moved its outline.
    pub turned: f64,
    /// The velocity that the last step solved for, and the time from its instant to that of the new one.
    pub before: Twist<V>,
    pub interval: f64,
    /// The velocity once gravity, force, torque and damping have acted.
    pub free: Twist<V>,
    /// How fast its spin changes as it tumbles.
    pub spin_change: V::Spin,
    /// What its spin and its acceleration can add to its speed against a neighbour.
    pub extra_speed: f64,

    /// The velocity that this step solves for.
    pub after: Twist<V>,
    pub angular_impulse: V::Spin,
    /// The displacement that the position solve gives it, and how far that may move any of its points.
    pub correction: Twist<V>,
    pub max_displacement: f64,
    /// No point of it moves faster until the next step.
    pub max_speed: f64,
    /// The fastest relative speed at its points that carry an impulse.
    pub sliding_speed: f64,
    /// The squared frequency at which the loads of its joints could make it wobble, and the steps that they need.
    pub squared_wobble: f64,
    pub joint_rate: f64,
    /// Its deepest overlap, as a share of the pair's thickness.
    pub depth: f64,
    pub has_impulse: bool,
    pub is_touching: bool,
    pub is_penetrating: bool,
    pub has_elastic_contact: bool,
    /// Whether a moving kinematic body, a conveyor or a motor acts on it.
    pub is_driven: bool,
    pub is_jointed: bool,
    /// Whether it is part of a mechanism without losses.
    pub is_conservative: bool,
    pub is_jammed: bool,
    pub falls_asleep: bool,
}

/// What a step has done to a body.
pub(crate) struct StepResult<V: Vector> {
    pub mode: BodyMode,
    /// The start of its next trajectory.
    pub state: BodyState<V>,
    pub acceleration: V,
    pub resting: RestingState<V>,
    /// What its own torque gave it, and what its damping did.
    pub by_torque: Totals<V>,
    pub by_damping: Totals<V>,
}

/// The exact solution for a velocity under damping and a constant acceleration: the factors of each after this time.
fn decay(damping: f64, time: f64) -> (f64, f64) {
    let change = if damping * time > 0.0 { libm::expm1(-damping * time) } else { 0.0 };
    (1.0 + change, if change < 0.0 { -change / damping } else { time })
}

impl<V: Vector> SolverBody<V> {
    pub fn static_dummy() -> Self {
        Self { mode: BodyMode::Static, scales: Scales::NONE, ..Self::default() }
    }

    /// The solver body, without its manifolds.
    pub fn new(settings: &Settings<V>, bodies: &BodySet<V>, index: u32, now: Time, next_step: Time) -> Self {
        let (record, trajectory, state) = (bodies.record(index), bodies.trajectory(index), bodies.state_at(index, now));
        // A kinematic body has no resting state.
        let mut resting = (record.resting.as_deref())
            .map_or_else(RestingState::default, |resting| RestingState { manifolds: Vec::new(), ..*resting });
        let before = Twist { velocity: trajectory.velocity_at(resting.velocity_time), spin: state.spin };
        let interval = larger(now.since(resting.velocity_time) + next_step.since(now) / 2.0, 0.0);
        resting.velocity_time = resting.velocity_time.after(interval);
        let inverse = record.body.inertia.inverse(&state.rotation);
        let acceleration = Twist {
            velocity: record.free_acceleration(settings.gravity()),
            spin: inverse.spin_of(record.body.torque()),
        };
        let (mut free, is_damped) = (before.plus(&acceleration, interval), record.is_damped());
        if is_damped {
            let [linear, angular] =
                [record.body.linear_damping(), record.body.angular_damping()].map(|rate| decay(rate, interval));
            free.velocity = before.velocity * linear.0 + acceleration.velocity * linear.1;
            free.spin = before.spin * angular.0 + acceleration.spin * angular.1;
        }
        let gyroscopic = V::Spin::from_axis(state.angular_momentum.to_axis().cross(state.spin.to_axis()));
        let (elapsed, radius) = (now.since(trajectory.start), record.core_radius);
        let others_may_be_elastic = settings.restitution() == 1.0 || bodies.has_elastic_body();
        Self {
            index,
            mode: trajectory.mode,
            scales: Scales::of(record),
            core_radius: radius,
            may_be_elastic: record.body.restitution.map_or(others_may_be_elastic, |own| own == 1.0),
            is_damped,
            state,
            inverse,
            resting,
            elapsed,
            displacement: Twist { velocity: state.center - trajectory.center, spin: state.spin * elapsed },
            turned: state.spin.magnitude() * elapsed * radius,
            before,
            interval,
            free,
            spin_change: inverse.spin_of(gyroscopic),
            extra_speed: state.spin.magnitude() * radius + acceleration.speed_within(radius) * interval,
            after: before,
            max_displacement: MAX_DISPLACEMENT * record.thickness,
            ..Self::default()
        }
    }

    /// The time by which its impulses are divided to give forces. After a step that was cut short, the interval may be
    /// too small for that.
    #[inline]
    pub fn force_duration(&self, step: f64) -> f64 {
        if self.interval > step / 4.0 { self.interval } else { step }
    }

    /// Twice its kinetic energy, to within its shape.
    pub fn energy_estimate(&self) -> f64 {
        let energy = self.after.velocity.length_squared() / self.inverse.mass
            + self.state.angular_momentum.inner(self.state.spin);
        if self.mode == BodyMode::Stepped { energy } else { 0.0 }
    }

    /// Its angular momentum if it had this spin now.
    fn momentum_at(&self, view: &View<'_, V>, spin: V::Spin) -> V::Spin {
        let inertia = &view.bodies.record(self.index).body.inertia;
        self.state.angular_momentum + inertia.momentum_of(&self.state.rotation, spin - self.state.spin)
    }

    /// The rotation that it would reach, if it had this spin now.
    pub fn rotation_after(&self, view: &View<'_, V>, spin: V::Spin, duration: f64) -> V::Rotation {
        let state = BodyState { spin, angular_momentum: self.momentum_at(view, spin), ..self.state };
        view.bodies.record(self.index).rotation_after(&state, duration)
    }

    /// Turns the solved velocity and position correction into the next trajectory, and gives up the resting state.
    pub fn integrate(&mut self, view: &View<'_, V>, step: f64) -> StepResult<V> {
        let (record, gravity) = (view.bodies.record(self.index), view.settings.gravity());
        let (free, is_held) = (record.free_acceleration(gravity), self.is_jointed || self.is_damped);
        let mut state = BodyState { center: self.state.center + self.correction.velocity, ..self.state };
        state.angular_momentum = self.momentum_at(view, self.after.spin);
        if self.correction.spin != V::Spin::default() {
            let turn = V::Rotation::from_angle(self.correction.spin).unwrap_or_default();
            state.rotation = turn * state.rotation;
            // Its angular momentum turns with it. Otherwise a needle would be set spinning about its own axis.
            if !record.body.inertia.is_isotropic() {
                state.angular_momentum =
                    V::Spin::from_axis(turn.apply(V::from_3d(state.angular_momentum.to_axis())).to_3d());
            }
        }
        let (acceleration, torque) = if self.falls_asleep {
            Default::default()
        } else if is_held {
            self.mean_acceleration(free, state.angular_momentum, record.size, step)
        } else {
            (self.next_acceleration(free, step), V::Spin::default())
        };
        state.velocity = self.after.velocity - acceleration * self.resting.velocity_time.since(view.now);
        if self.falls_asleep {
            (state.velocity, state.angular_momentum) = (V::ZERO, V::Spin::default());
        }
        state.spin = if self.correction.spin == V::Spin::default() {
            self.inverse
        } else {
            record.body.inertia.inverse(&state.rotation)
        }
        .spin_of(state.angular_momentum);

        let mode = if self.falls_asleep {
            BodyMode::Asleep
        } else if self.has_impulse || self.is_touching || is_held || record.has_torque() {
            BodyMode::Stepped
        } else {
            BodyMode::Ballistic
        };
        let step_rate =
            self.next_rate(step_rate(record, gravity, state.spin, self.sliding_speed, self.has_elastic_contact));
        let resting =
            RestingState { step_rate, torque, manifolds_are_stale: false, ..std::mem::take(&mut self.resting) };
        let (by_torque, by_damping) =
            if record.body.extras.is_some() && !self.is_jammed { self.own_impulses(view) } else { Default::default() };
        StepResult { mode, state, acceleration, resting, by_torque, by_damping }
    }

    /// The rate at most halves from step to step, and does not fall while a weightless body's position is being corrected.
    fn next_rate(&self, own_need: f64) -> f64 {
        let (need, old) = (larger(own_need, self.joint_rate), self.resting.step_rate);
        let is_turned = self.is_jointed && self.correction.spin != V::Spin::default();
        let is_correcting =
            (self.correction.velocity != V::ZERO || is_turned) && self.free.velocity == self.before.velocity;
        if self.is_conservative && need > old {
            RATE_HEADROOM * need
        } else if self.is_jammed || is_correcting || (self.is_conservative && need > old / RATE_EXCESS) {
            larger(need, old)
        } else {
            larger(need, old / 2.0)
        }
    }

    /// What its torque and its damping have given it in this step.
    fn own_impulses(&self, view: &View<'_, V>) -> (Totals<V>, Totals<V>) {
        let (record, mean) =
            (view.bodies.record(self.index), Twist::default().plus(&self.before.plus(&self.after, 1.0), 0.5));
        let turning =
            |impulse: V::Spin| Totals { angular_momentum: impulse, ..Totals::of_energy(impulse.inner(mean.spin)) };
        let by_torque =
            turning(if record.has_torque() { record.body.torque() * self.interval } else { V::Spin::default() });
        if !self.is_damped {
            return (by_torque, Totals::default());
        }
        let undamped = self.before.velocity + record.free_acceleration(view.settings.gravity()) * self.interval;
        let drag = (self.free.velocity - undamped) * record.body.inertia.mass;
        let moment = self.momentum_at(view, self.free.spin) - self.state.angular_momentum - by_torque.angular_momentum;
        (by_torque, Totals::of_impulse(drag, self.state.center, drag.dot(mean.velocity)) + turning(moment))
    }

    /// The acceleration and the torque that a jointed or damped body has had, unless its velocity has jumped or the
    /// interval is too short to tell.
    fn mean_acceleration(&self, free: V, angular_momentum: V::Spin, size: f64, step: f64) -> (V, V::Spin) {
        let (change, falling) = (self.after.plus(&self.before, -1.0), free.length() * self.interval);
        let smooth = SMOOTH_SHARE * self.after.speed_within(size) + 4.0 * SMOOTH_CHANGE * falling;
        if change.speed_within(size) < smooth && self.interval > step / 4.0 {
            (change.velocity / self.interval, (angular_momentum - self.state.angular_momentum) * self.interval.recip())
        } else {
            Default::default()
        }
    }

    /// The acceleration until the next step. The trajectory ends at the same place whatever it is, so it only decides
    /// how accurate the velocity is when the body is read or struck between steps.
    fn next_acceleration(&self, free: V, step: f64) -> V {
        if !self.has_impulse {
            return free;
        }
        let (velocity, change) = (self.after.velocity, self.after.velocity - self.before.velocity);
        let is_smooth =
            change.length() < SMOOTH_CHANGE * free.length() * self.interval && change.length() < velocity.length();
        let measured = if is_smooth { change / self.interval } else { V::ZERO };
        if self.has_elastic_contact && velocity.length() > free.length() * step {
            // The spin changes only at steps, so between them all of gravity's work must go into linear speed.
            return measured + velocity * ((free - measured).dot(velocity) / velocity.length_squared());
        }
        measured
    }
}
