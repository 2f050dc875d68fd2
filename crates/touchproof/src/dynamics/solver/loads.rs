//! What follows from the impulses of an island's rows: entries in the ledger, the joints' reactions, and the rate of steps
//! that the joints need.

use super::body::SolverBody;
use super::island::Island;
use super::joints::{IslandJoint, RowRole};
use crate::dynamics::body::{BodyMode, InverseInertia};
use crate::dynamics::constraint::Row;
use crate::dynamics::contact::MAX_ROTATION;
use crate::dynamics::joint::{JointKind, ROW_SLOTS};
use crate::dynamics::ledger::Ledger;
use crate::dynamics::view::View;
use crate::math::{Angular, Vector, larger};

/// Steps in a unit of time for each unit of the highest angular frequency. Leapfrog is stable above a half.
const STABLE_RATE: f64 = 0.8;
const MAX_LEVERAGE: f64 = 30.0;

/// What a joint keeps of a step.
pub(crate) struct JointLoad<V: Vector> {
    pub index: u32,
    pub position: f64,
    pub force: V,
    pub torque: V::Spin,
    pub row_forces: [f64; ROW_SLOTS],
}

/// A bound on the squared frequency at which a force at an arm makes a body wobble: its geometric stiffness.
fn wobble<V: Vector>(inverse: &InverseInertia<V>, arm: V, force: V) -> f64 {
    let moments = inverse.moments.to_axis();
    if V::DIM == 2 {
        return arm.length() * force.length() * moments.z;
    }
    let about = |axis: V| arm.cross(axis).magnitude() * force.cross(axis).magnitude();
    (0..3).map(|i| about(inverse.axes.columns[i]) * moments[i]).sum()
}

impl<V: Vector> Island<V> {
    /// Books the rows' impulses and their work, and sums their moments on each body.
    pub fn store_rows(&self, bodies: &mut [SolverBody<V>], ledger: &mut Ledger<V>) {
        let [mut joint_loss, mut damping_loss, mut rolling_loss, mut motor_work, mut spring_work] = [0.0; 5];
        for (row, source) in self.problem.rows.iter().zip(&self.row_sources) {
            let places = row.bodies.map(|slot| self.places[slot as usize] as usize);
            let (before, after) =
                (places.map(|place| bodies[place].before), row.bodies.map(|slot| self.after[slot as usize]));
            let work = row.impulse * (row.speed_between(before) + row.speed_between(after)) / 2.0;
            match source.role {
                RowRole::Rigid if row.bounds == Row::<V>::EQUALITY => (),
                RowRole::Rigid | RowRole::Friction => joint_loss -= work,
                RowRole::Damper => damping_loss -= work,
                RowRole::Rolling => rolling_loss -= work,
                RowRole::Motor => motor_work += work,
                RowRole::Spring => spring_work += work,
            }
            let (modes, centers) =
                (places.map(|place| bodies[place].mode), places.map(|place| bodies[place].state.center));
            let given = ledger.book_external_row(row, modes, centers, before);
            ledger.solver = ledger.solver - given;
            bodies[places[0]].angular_impulse -= row.angular[0] * row.impulse;
            bodies[places[1]].angular_impulse += row.angular[1] * row.impulse;
        }
        let losses = [joint_loss, damping_loss, rolling_loss].map(|loss| larger(loss, 0.0));
        ledger.joint_loss += losses[0];
        ledger.damping_loss += losses[1];
        ledger.rolling_loss += losses[2];
        ledger.motor_work += motor_work;
        ledger.spring_work += spring_work;
        ledger.solver.energy += losses.iter().sum::<f64>() - motor_work - spring_work;
    }

    /// Lists the joints' loads, and tells the bodies how many steps their joints need.
    pub fn store_joints(
        &self,
        view: &View<'_, V>,
        bodies: &mut [SolverBody<V>],
        loads: &mut Vec<JointLoad<V>>,
        step: f64,
    ) {
        // Accuracy matters where the energy is, so the swings are weighed by it. A light link need only be stable.
        let (mut frequency, mut fastest, mut swings, mut energies) = (0.0, 0.0, 0.0, f64::MIN_POSITIVE);
        let members = || self.members().iter().map(|&place| &bodies[place as usize]);
        let weigh = |body: &SolverBody<V>| {
            view.bodies.record(body.index).peak_acceleration(view.settings.gravity()) / body.inverse.mass
        };
        let (weight, motion): (f64, f64) =
            (members().map(weigh).sum(), members().map(SolverBody::energy_estimate).sum());
        for joint in &self.joints {
            let (record, places) =
                (view.joints.record(joint.index), joint.slots.map(|slot| self.places[slot as usize] as usize));
            let (load, sides) = (self.load_of(joint, bodies, step), places.map(|place| &bodies[place]));
            let swing = record.swing_rate(joint.reach, sides.map(|body| body.after));
            let energy: f64 = sides.iter().map(|body| body.energy_estimate()).sum();
            (fastest, swings, energies) = (larger(fastest, swing), swings + swing * swing * energy, energies + energy);
            frequency = larger(frequency, joint.frequency);

            let is_driven = record.joint.motor_force * record.joint.motor_speed != 0.0
                || sides.iter().any(|body| body.mode == BodyMode::Kinematic && body.before.speed_within(1.0) > 0.0);
            let is_rod = record.joint.kind == JointKind::Distance && joint.position > 0.0;
            // A force far beyond what weight and motion can give is a blow, or a stress between constraints that disagree.
            // Shorter steps would only make it larger.
            let (magnitude, most) = (load.force.length(), MAX_LEVERAGE * (weight + motion / joint.reach));
            let force = if magnitude > most { load.force * (most / magnitude) } else { load.force };
            let tension = if is_rod { force.length() / joint.position } else { 0.0 };
            for (place, arm) in places.into_iter().zip(joint.arms) {
                let body = &mut bodies[place];
                let mobility = body.inverse.mass + wobble(&body.inverse, arm, arm);
                body.squared_wobble += wobble(&body.inverse, arm, force) + 2.0 * tension * mobility;
                (body.is_jointed, body.is_driven) = (true, body.is_driven || is_driven);
            }
            loads.push(load);
        }
        let is_conservative = self.is_conservative(view);
        let accurate =
            (frequency * frequency + swings / energies).sqrt() / view.settings.swing_in_a_step(is_conservative);
        let accurate = larger(accurate, self.safe_step.recip());
        for &place in self.members() {
            let body = &mut bodies[place as usize];
            body.joint_rate =
                larger(larger(accurate, fastest / MAX_ROTATION), STABLE_RATE * body.squared_wobble.sqrt());
            body.is_conservative = is_conservative && !body.is_damped;
        }
    }

    fn load_of(&self, joint: &IslandJoint<V>, bodies: &[SolverBody<V>], step: f64) -> JointLoad<V> {
        let [b, a] = joint.slots.map(|slot| &bodies[self.places[slot as usize] as usize]);
        let duration = if a.mode == BodyMode::Stepped { a } else { b }.force_duration(step);
        let (mut force, mut moment, mut row_forces) = (V::ZERO, V::Spin::default(), [0.0; ROW_SLOTS]);
        for (row, source) in self.problem.rows[joint.rows.clone()].iter().zip(&self.row_sources[joint.rows.clone()]) {
            row_forces[source.slot] = row.impulse / duration;
            force += row.linear * row_forces[source.slot];
            moment += row.angular[1] * row_forces[source.slot];
        }
        let torque = moment - joint.arms[1].cross(force);
        JointLoad { index: joint.index, position: joint.position, force, torque, row_forces }
    }
}
