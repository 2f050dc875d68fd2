//! A world's hidden state as plain words, so that a saved run goes on bit for bit.
//!
//! One function both writes and reads, so the two cannot disagree: it hands each field to a [`Tape`], which either
//! records it or overwrites it. It works on a copy of one body at a time, and reading puts that into a copy of the world.

mod tape;

use tape::Tape;

use super::body::{BodyMode, BodyState};
use super::clock::Clock;
use super::contact::{Carrier, ManifoldPoint, PersistentManifold, RestingState};
use super::ledger::Ledger;
use super::reports::Reports;
use super::schedule::{EventKind, QueuedEvent, Schedule};
use super::solver::ContactSolver;
use super::world::World;
use crate::error::{Error, check_range};
use crate::math::{Rotation, Vec3, Vector};

/// Changes whenever the words or their meaning do. Version 1 has no joints, and is still read. Words of a later version
/// are refused, and a run then goes on from its bodies alone.
const VERSION: u64 = 2;
const CARRIERS: [Carrier; 3] = [Carrier::Material, Carrier::Own, Carrier::Other];
const MODES: [BodyMode; 5] =
    [BodyMode::Static, BodyMode::Kinematic, BodyMode::Ballistic, BodyMode::Stepped, BodyMode::Asleep];
const EVENT_KINDS: [EventKind; 4] =
    [EventKind::RenewTumble, EventKind::MoveProxy, EventKind::CheckPair, EventKind::PredictPair];

impl<V: Vector> World<V> {
    /// What a world keeps beyond its laws, [bodies](Self::bodies) and [joints](Self::joints), for [`restore`](Self::restore).
    ///
    /// The words mean nothing else, and another version of the library may refuse them.
    #[doc(alias = "save", alias = "serialize")]
    #[inline(never)]
    pub fn snapshot(&self) -> Vec<u64> {
        let indices: Vec<_> = self.bodies.indices().collect();
        let mut tape = Tape::writer(&indices);
        self.transfer(&mut tape, &indices, None);
        tape.into_words()
    }

    /// Makes this world go on bit for bit as the one that the snapshot was taken of. It must have the same laws, and
    /// that world's bodies and joints in the same order.
    ///
    /// # Errors
    /// If the words are damaged, or are of other bodies or another version. The world is then as it was.
    #[doc(alias = "load", alias = "rollback")]
    #[inline(never)]
    pub fn restore(&mut self, snapshot: &[u64]) -> Result<(), Error> {
        let check = |holds| check_range(holds, "the snapshot", "whole, and of these bodies in this version");
        let indices: Vec<_> = self.bodies.indices().collect();
        let mut tape = Tape::reader(snapshot, &indices);
        check(tape.is_valid())?;
        let mut world = self.clone();
        self.transfer(&mut tape, &indices, Some(&mut world));
        check(tape.is_valid() && tape.is_at_end())?;
        *self = world;
        Ok(())
    }

    fn transfer(&self, tape: &mut Tape<'_>, indices: &[u32], mut restored: Option<&mut Self>) {
        let mut version = VERSION;
        tape.word(&mut version);
        tape.require((1..=VERSION).contains(&version));
        let joints: Vec<_> = self.joints.indices().collect();
        let joint_count = (version > 1).then_some(joints.len());
        tape.require(joint_count.unwrap_or(0) == joints.len());
        for expected in [V::DIM, indices.len()].into_iter().chain(joint_count).map(|count| count as u64) {
            let mut word = expected;
            tape.word(&mut word);
            tape.require(word == expected);
        }
        let (mut now, mut remainder, mut has_started) =
            (self.clock.now(), self.clock.remainder(), self.clock.has_started());
        let (mut next_step, mut has_elastic_body) = (self.schedule.next_step(), self.bodies.has_elastic_body());
        tape.time(&mut now);
        tape.time(&mut next_step);
        tape.flag(&mut has_started);
        tape.flag(&mut has_elastic_body);
        tape.number(&mut remainder);
        let mut ledger = self.ledger;
        transfer_ledger(tape, &mut ledger, version);
        indices.iter().for_each(|&index| self.transfer_body(tape, index, version, restored.as_deref_mut()));
        joints.iter().for_each(|&index| self.transfer_joint(tape, index, restored.as_deref_mut()));

        let mut sensor_overlaps: Vec<_> = self.reports.sensor_overlaps().collect();
        sensor_overlaps.resize(tape.length(sensor_overlaps.len()), [0; 2]);
        sensor_overlaps.as_flattened_mut().iter_mut().for_each(|index| tape.body(index));
        let mut events = self.schedule.events();
        events.resize(tape.length(events.len()), QueuedEvent::default());
        events.iter_mut().for_each(|event| transfer_event(tape, event));

        if let Some(world) = restored.filter(|_| tape.is_valid()) {
            (world.clock, world.ledger) = (Clock::new(now, remainder, has_started), ledger);
            world.bodies.set_has_elastic_body(has_elastic_body);
            world.schedule = Schedule::restored(indices, &events, next_step);
            world.reports = Reports::with_sensor_overlaps(sensor_overlaps);
            let stepped = indices.iter().copied().filter(|&index| world.bodies.mode(index) == BodyMode::Stepped);
            world.contacts = ContactSolver::with_stepped(stepped.collect());
        }
    }

    fn transfer_joint(&self, tape: &mut Tape<'_>, index: u32, restored: Option<&mut Self>) {
        let (mut record, bodies) = (self.joints.record(index).clone(), &restored.as_deref().unwrap_or(self).bodies);
        let mut modes = Vec::new();
        for expected in record.bodies.into_iter().flatten() {
            let mut body = expected;
            tape.body(&mut body);
            tape.require(body == expected);
            modes.extend(Some(bodies.mode(expected)).filter(|mode| mode.is_dynamic()));
        }
        // Jointed bodies are never in free flight, and sleep only together.
        tape.require(modes.iter().all(|&mode| mode != BodyMode::Ballistic && mode == modes[0]));
        record.anchors.iter_mut().chain(record.frames.as_flattened_mut()).for_each(|vector| tape.vector(vector));
        tape.vector(&mut record.joint.force);
        tape.spin::<V>(&mut record.joint.torque);
        let numbers = [&mut record.offset, &mut record.joint.position].into_iter();
        numbers.chain(&mut record.warm_start_forces).for_each(|number| tape.number(number));
        if let Some(world) = restored {
            *world.joints.record_mut(index) = record;
        }
    }

    fn transfer_body(&self, tape: &mut Tape<'_>, index: u32, version: u64, restored: Option<&mut Self>) {
        let (mut record, mut trajectory) = (self.bodies.record(index).clone(), *self.bodies.trajectory(index));
        let old_mode = trajectory.mode;
        tape.choice(&mut trajectory.mode, &MODES);
        tape.require(trajectory.mode == old_mode || (trajectory.mode.is_dynamic() && old_mode.is_dynamic()));
        if old_mode == BodyMode::Static {
            return;
        }
        tape.time(&mut trajectory.start);
        tape.vector(&mut trajectory.center);
        tape.vector(&mut trajectory.velocity);
        tape.vector(&mut trajectory.acceleration);
        record.small_bounces = tape.below(record.small_bounces as usize, u16::MAX.into()) as u32;

        let mut state = BodyState::<V> {
            spin: record.body.spin,
            angular_momentum: record.angular_momentum,
            ..BodyState::default()
        };
        let mut components = record.body.pose.rotation.to_array();
        components.as_mut().iter_mut().for_each(|component| tape.number(component));
        match V::Rotation::from_array(components) {
            Ok(rotation) => state.rotation = rotation,
            Err(_) => tape.require(false),
        }
        tape.spin::<V>(&mut state.spin);
        tape.spin::<V>(&mut state.angular_momentum);
        let mut tumbles = record.tumble.is_some();
        tape.flag(&mut tumbles);
        let (mut start, mut duration) =
            record.tumble.as_ref().map_or((trajectory.start, 0.0), |tumble| (tumble.start, tumble.requested_duration));
        if tumbles {
            tape.time(&mut start);
            tape.number(&mut duration);
        }

        if matches!(trajectory.mode, BodyMode::Stepped | BodyMode::Asleep) {
            transfer_resting(tape, record.resting.get_or_insert_default(), version);
        } else {
            record.resting = None;
        }
        let mut placement = self.broad_phase.placement(index);
        tape.vector(&mut placement.center);
        tape.number(&mut placement.margin);
        if placement.capsule_of(&record).is_some() {
            tape.vector(&mut placement.half_axis);
        }
        tape.require(placement.margin > 0.0 && placement.margin.is_finite() && (V::DIM == 3 || !tumbles));
        if let Some(world) = restored.filter(|_| tape.is_valid()) {
            // The series and the neighbour lists are not saved, since they follow from what is.
            record.set_rotation(&state, tumbles.then_some((start, duration)));
            world.bodies.overwrite(index, record, trajectory);
            world.broad_phase.place_proxy(&world.bodies, index, placement);
        }
    }
}

fn transfer_ledger<V: Vector>(tape: &mut Tape<'_>, ledger: &mut Ledger<V>, version: u64) {
    tape.number(&mut ledger.restitution_loss);
    tape.number(&mut ledger.friction_loss);
    tape.word(&mut ledger.collisions);
    let Ledger { rolling_loss, damping_loss, joint_loss, motor_work, spring_work, .. } = ledger;
    for entry in [rolling_loss, damping_loss, joint_loss, motor_work, spring_work] {
        if version > 1 { tape.number(entry) } else { *entry = 0.0 }
    }
    let Ledger { start, edits, gravity, fixed, drivers, solver, .. } = ledger;
    for totals in [start, edits, gravity, fixed, drivers, solver] {
        tape.number(&mut totals.energy);
        tape.vector(&mut totals.momentum);
        tape.spin::<V>(&mut totals.angular_momentum);
    }
}

fn transfer_resting<V: Vector>(tape: &mut Tape<'_>, resting: &mut RestingState<V>, version: u64) {
    tape.time(&mut resting.velocity_time);
    tape.number(&mut resting.step_rate);
    tape.number(&mut resting.sleep_time);
    tape.flag(&mut resting.manifolds_are_stale);
    tape.flag(&mut resting.is_in_large_island);
    if version > 1 {
        tape.flag(&mut resting.absorbs_impacts);
        resting.newton_pause = tape.below(resting.newton_pause as usize, 1 << 30) as u32;
        tape.spin::<V>(&mut resting.torque);
    } else {
        // The manifolds lack what is kept beside their points, so the next step finds them again.
        (resting.manifolds_are_stale, resting.absorbs_impacts) = (true, false);
        (resting.newton_pause, resting.torque) = (0, V::Spin::default());
    }
    resting.manifolds.resize(tape.length(resting.manifolds.len()), PersistentManifold::default());
    for manifold in &mut resting.manifolds {
        tape.body(&mut manifold.other);
        tape.number(&mut manifold.margin);
        tape.number(&mut manifold.motion);
        tape.flag(&mut manifold.is_touching);
        if version > 1 {
            tape.number(&mut manifold.spread);
        }
        manifold.points.resize(tape.length(manifold.points.len()), ManifoldPoint::default());
        for ManifoldPoint { arms: [own, theirs], normal, gap, carrier, warm_start_force } in &mut manifold.points {
            [own, theirs, normal, warm_start_force].into_iter().for_each(|vector| tape.vector(vector));
            tape.number(gap);
            if version > 1 {
                tape.choice(carrier, &CARRIERS);
            }
        }
    }
}

fn transfer_event(tape: &mut Tape<'_>, event: &mut QueuedEvent) {
    tape.time(&mut event.time);
    event.bodies.iter_mut().for_each(|index| tape.body(index));
    tape.choice(&mut event.kind, &EVENT_KINDS);
    let mut normal = Vec3::from(event.cached_normal.map(f64::from));
    tape.vector(&mut normal);
    event.cached_normal = <[f64; 3]>::from(normal).map(|x| x as i16);
}
