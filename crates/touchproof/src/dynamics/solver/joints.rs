//! Joints within a step, by SHAKE (Ryckaert, Ciccotti and Berendsen, 1977), the leapfrog form of RATTLE.
//!
//! The impulses act along the constraints' gradients at the start of the step, and are chosen so that the constraints
//! hold at its end. That makes the step symplectic: the energy has an error of second order, and does not drift. We
//! evaluate the end on the bodies' true free flight, tumbling included.

use std::ops::Range;

use super::body::SolverBody;
use super::island::{DEAR_FACTORISATION, Island, NEWTON_STEPS, Outcome};
use crate::dynamics::body::{BodyMap, BodyMode, Twist};
use crate::dynamics::constraint::{Problem, Row};
use crate::dynamics::contact::MAX_ROTATION;
use crate::dynamics::joint::{JointGeometry, JointRecord, Placement};
use crate::dynamics::view::View;
use crate::math::{Vector, larger, smaller};

const MAX_ITERATIONS: usize = 12;
/// A joint holds to this multiple of the world's accuracy, as a share of its reach; and in a mechanism with losses.
const HOLDS: f64 = 1e-4;
const HOLDS_WITH_LOSSES: f64 = 0.1;
/// The iteration has failed if it ends this many times further off, or with this many times the energy.
const FAILED: f64 = 100.0;
const MAX_GAIN: f64 = 1.25;
/// A step in which it has failed may add this much to an error. It is cut to no less than this share of its length.
const MAX_ERROR_IN_A_STEP: f64 = 2e-4;
const SHORTEST_CUT: f64 = 0.03;
/// The slots of the rows that are not rigid.
const MOTOR: usize = 8;
const SPRING: usize = 9;
const FRICTION: usize = 10;
const DAMPER: usize = 13;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum RowRole {
    Rigid,
    Motor,
    Spring,
    Friction,
    Damper,
    Rolling,
}

#[derive(Clone, Copy)]
pub(super) struct RowSource {
    pub role: RowRole,
    pub slot: usize,
    /// The part of a rigid row's error that is left to the position solve.
    pub error: f64,
}

impl RowSource {
    pub fn new(role: RowRole, slot: usize) -> Self {
        Self { role, slot, error: 0.0 }
    }
}

pub(super) struct IslandJoint<V: Vector> {
    pub index: u32,
    /// Its bodies' places in the problem, and how they stand.
    pub slots: [u32; 2],
    pub placements: [Placement<V>; 2],
    pub rows: Range<usize>,
    pub arms: [V; 2],
    pub position: f64,
    pub reach: f64,
    pub frequency: f64,
}

impl<V: Vector> Island<V> {
    /// Adds the rows of a joint whose bodies are at these places among the solver bodies.
    pub fn add_joint(
        &mut self,
        view: &View<'_, V>,
        (bodies, slots): (&[SolverBody<V>], &mut BodyMap),
        (index, places): (u32, [u32; 2]),
        step: f64,
    ) {
        let (record, sides) = (view.joints.record(index), places.map(|place| &bodies[place as usize]));
        let slots = places.map(|place| self.slot_of(place, bodies, slots));
        let placements = [0, 1].map(|side| Placement::of(view, record.bodies[side], &sides[side].state));
        let (geometry, start) = (record.geometry(&placements), self.problem.rows.len());
        let (reach, before) = (record.reach(view, &geometry), sides.map(|body| body.before));
        let interval = sides[usize::from(sides[1].mode == BodyMode::Stepped)].interval;

        // Between steps a joint is off by the square of the angle that it swings, and the velocities take that back. They
        // would be thrown by a larger error, so that is left to the position solve.
        let frequency = record.natural_frequency(view, reach, geometry.arms);
        let swing = smaller((record.swing_rate(reach, before) + frequency) * step, MAX_ROTATION);
        record.rigid_rows(&geometry, |slot, mut row, value| {
            let (unit, is_limit) = (if row.linear == V::ZERO { 1.0 } else { reach }, row.bounds == Row::<V>::PUSH);
            let expected = swing * swing * unit;
            let error = value - if is_limit { larger(value, -expected) } else { value.clamp(-expected, expected) };
            let is_off = error.abs() > HOLDS * view.settings.accuracy() * unit;
            row.min_displacement = if is_off {
                -error
            } else if is_limit {
                -larger(value, 0.0)
            } else {
                0.0
            };
            self.has_corrections |= is_off;
            self.joint_error = larger(self.joint_error, error.abs() / unit);
            self.problem.rows.push(row);
            self.row_sources.push(RowSource { role: RowRole::Rigid, slot, error });
        });
        if record.joint.motor_force > 0.0 {
            self.drive_speed = larger(self.drive_speed, frequency * reach);
        }
        self.add_drives(record, &geometry, (slots, before), interval);
        for (row, source) in self.problem.rows[start..].iter_mut().zip(&self.row_sources[start..]) {
            row.bodies = slots;
            row.impulse =
                smaller(larger(record.warm_start_forces[source.slot] * interval, row.bounds[0]), row.bounds[1]);
        }
        for (side, body) in sides.iter().enumerate().filter(|(_, body)| body.mode == BodyMode::Kinematic) {
            self.driver_speed =
                larger(self.driver_speed, body.before.speed_within(geometry.arms[side].length() + reach));
        }
        let (rows, JointGeometry { arms, position, .. }) = (start..self.problem.rows.len(), geometry);
        self.joints.push(IslandJoint { index, slots, placements, rows, arms, position, reach, frequency });
    }

    /// Adds the rows of a joint's motor, spring, friction and damper.
    fn add_drives(
        &mut self,
        record: &JointRecord<V>,
        geometry: &JointGeometry<V>,
        (slots, before): ([u32; 2], [Twist<V>; 2]),
        interval: f64,
    ) {
        let (joint, states) = (&record.joint, &self.problem.states);
        let mut add = |role: RowRole, slot: usize, row: Row<V>| {
            self.problem.rows.push(row);
            self.row_sources.push(RowSource::new(role, slot));
        };
        let up_to = |force: f64| [-force * interval, force * interval];
        if let Some(mut row) = geometry.free {
            if joint.stiffness > 0.0 {
                // A spring's force is taken at the start of the step, as leapfrog takes any force that conserves.
                add(
                    RowRole::Spring,
                    SPRING,
                    row.bounded([joint.stiffness * (joint.rest - geometry.position) * interval; 2]),
                );
            }
            if joint.motor_force > 0.0 {
                row.target = joint.motor_speed;
                add(RowRole::Motor, MOTOR, row.bounded(up_to(joint.motor_force)));
            }
        }
        if joint.friction + joint.damping == 0.0 {
            return;
        }
        for (i, mut row) in record.resisted_rows(geometry, before[1].spin - before[0].spin).into_iter().enumerate() {
            if joint.friction > 0.0 {
                add(RowRole::Friction, FRICTION + i, row.bounded(up_to(joint.friction)));
            }
            if (joint.damping * interval).is_normal() {
                // The trapezoidal rule, leaning towards backward Euler as the damper gets too strong for the step.
                let strength = joint.damping * interval * row.between(slots).inverse_mass(states);
                let implicit = 1.0 - 0.5 / (1.0 + strength * strength);
                row.target = row.speed_between(before) * (implicit - 1.0) / implicit;
                row.compliance = (implicit * joint.damping * interval).recip();
                add(RowRole::Damper, DAMPER + i, row.bounded(Row::<V>::EQUALITY));
            }
        }
    }

    /// Whether nothing in the island takes or gives energy, so that an error in it would show.
    pub fn is_conservative(&self, view: &View<'_, V>) -> bool {
        !self.has_lossy_contact && !self.joints.iter().any(|joint| view.joints.record(joint.index).is_lossy())
    }

    /// Solves an island with joints.
    pub fn solve_mechanism(
        &mut self,
        view: &View<'_, V>,
        bodies: &[SolverBody<V>],
        step: f64,
        (sweeps, energy): (usize, f64),
        tolerance: f64,
    ) -> Outcome {
        let holds = view.settings.accuracy() * if self.is_conservative(view) { HOLDS } else { HOLDS_WITH_LOSSES };
        self.after.clear();
        self.after.extend(self.places.iter().map(|&place| bodies[place as usize].before));
        let mut error = self.aim(view, bodies, step);
        let speed = self.joints.iter().map(|joint| joint.reach).fold(f64::INFINITY, smaller) * holds / step;
        let tolerance = if self.has_elastic_contact { tolerance } else { larger(tolerance, speed / 4.0) };
        let has_contacts = !self.problem.contacts.is_empty();
        let start = |problem: &mut Problem<V>| {
            // A few sweeps show Newton's method which contacts bear a load.
            problem.sweep(if has_contacts { sweeps / 4 } else { 0 }, energy);
            problem.prepare_newton(DEAR_FACTORISATION)
        };
        let (is_direct, mut outcome) = (start(&mut self.problem), Outcome::Rough);
        for iteration in 0..MAX_ITERATIONS {
            if is_direct {
                outcome = self.run_newton(tolerance);
            } else {
                self.problem.sweep(sweeps, energy);
            }
            self.take_velocities();
            let last_error = std::mem::replace(&mut error, self.aim(view, bodies, step));
            if outcome == Outcome::Jammed || error <= holds || (iteration > 0 && error > last_error / 2.0) {
                break;
            }
        }
        if !is_direct || outcome == Outcome::Jammed {
            return outcome;
        }
        if error > FAILED * holds || outcome == Outcome::Rough || self.energy_ratio() > MAX_GAIN {
            // Near a dead centre the end of the step may have no solution, or only a violent one. The velocities are then
            // projected on the joints and contacts, which cannot add energy, and the next position solve takes the error.
            for row in self.problem.rows.iter_mut().filter(|row| row.is_rigid()) {
                row.target = if row.bounds == Row::<V>::PUSH { smaller(row.min_displacement, 0.0) / step } else { 0.0 };
            }
            for contact in &mut self.problem.contacts {
                contact.target -= contact.normal * larger(contact.target.dot(contact.normal), 0.0);
            }
            self.problem.restart();
            start(&mut self.problem);
            let outcome = self.run_newton(tolerance);
            // That error grows with the square of the time, so the step is cut short where it would be large.
            self.take_velocities();
            let error = self.error_at_end(view, bodies, step);
            if error > MAX_ERROR_IN_A_STEP {
                self.safe_step = step * larger((MAX_ERROR_IN_A_STEP / error).sqrt(), SHORTEST_CUT);
            }
            return outcome;
        }
        // A tree of joints has no more of them than bodies, counting what is fixed as one.
        if self.joints.len() >= self.size + usize::from(self.is_anchored()) {
            self.problem.remove_internal_stress(tolerance, NEWTON_STEPS);
        }
        outcome
    }

    /// The same as [`Self::aim`], but the rows keep their targets.
    fn error_at_end(&mut self, view: &View<'_, V>, bodies: &[SolverBody<V>], step: f64) -> f64 {
        let (rows, error) = (self.problem.rows.clone(), self.aim(view, bodies, step));
        self.problem.rows = rows;
        error
    }

    fn is_anchored(&self) -> bool {
        self.joints.iter().flat_map(|joint| joint.slots).any(|slot| slot as usize >= self.size)
    }

    /// Flies the bodies to the end of the step at the velocities in `after`, and sets each rigid row's target to the
    /// speed that would remove its error there. Returns the worst error, as an angle or a share of a joint's reach.
    fn aim(&mut self, view: &View<'_, V>, bodies: &[SolverBody<V>], step: f64) -> f64 {
        let mut worst = 0.0;
        for joint in &self.joints {
            let (record, twists) = (view.joints.record(joint.index), joint.slots.map(|slot| self.after[slot as usize]));
            let ends = [0, 1].map(|side| {
                let (start, body) = (joint.placements[side], &bodies[self.places[joint.slots[side] as usize] as usize]);
                // The centres are measured from the first, which keeps the motion's digits far from the origin.
                let center = (start.center - joint.placements[0].center) + twists[side].velocity * step;
                let is_static = body.mode == BodyMode::Static;
                let rotation =
                    if is_static { start.rotation } else { body.rotation_after(view, twists[side].spin, step) };
                Placement { center, rotation, ..start }
            });
            let (rows, sources) = (&mut self.problem.rows[joint.rows.clone()], &self.row_sources[joint.rows.clone()]);
            record.rigid_rows(&record.geometry(&ends), |slot, _, value| {
                let Some(place) = sources.iter().position(|source| source.slot == slot) else { return };
                let (row, error) = (&mut rows[place], value - sources[place].error);
                row.target = row.speed_between(twists) - error / step;
                if error < 0.0 || row.impulse != 0.0 || row.bounds == Row::<V>::EQUALITY {
                    worst = larger(worst, error.abs() / if row.linear == V::ZERO { 1.0 } else { joint.reach });
                }
            });
        }
        worst
    }
}
