//! Impacts: instantaneous changes of velocity, at any number of simultaneous contacts.
//!
//! The solver gathers the bodies that touch, finds their new velocities by [`reflection`], and keeps the result for
//! the world to apply. It changes no body's motion itself.

mod balls;
mod bounce;
mod compression;
mod direct;
mod gather;
mod impulse;
mod reflection;
mod settle;

use std::collections::VecDeque;

pub(super) use balls::BallImpact;
pub use bounce::{Bounce, bounce};
use impulse::{ImpactPoint, ImpactRow};
use reflection::Reflections;

use super::body::{BodyMap, BodyMode, BodySet, BodyState};
use super::contact::{ContactFinder, LINEAR_SLOP, Scales};
use super::event::{Failure, Impact, StallCause};
use super::ledger::Ledger;
use super::reports::Reports;
use super::view::View;
use crate::math::{Vector, VectorExt, larger};

/// Searching this many members is quicker than a cache miss in the map.
const FEW_MEMBERS: usize = 8;
/// One call reflects this many points beyond those of a single wave. The rest is left to the next, so that the caller can
/// interrupt it.
const MAX_WORK: usize = 1 << 18;
/// If an elastic point has by then had this many reflections, all are solved together, up to this many times.
const STUCK: u32 = 1 << 10;
const MAX_JOINT_SOLVES: usize = 8;
/// The index of the member that joints to the world act on.
const WORLD: u32 = u32::MAX;

/// How the solve of an impact has ended.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Ending {
    /// No point closes any more.
    Finished,
    /// Elastic points still close, and are no jam. Another impact at the same instant goes on with them.
    Unfinished,
    /// Points with losses still close, at up to this speed. That is inelastic collapse, which the contact solver ends.
    LeftToStep { speed: f64 },
}

/// A body that is this many times as fast as a driver is jammed with this share of its thickness left as room.
const HEATED: f64 = 100.0;
const ROOM_WHEN_HEATED: f64 = 0.1;

/// Under a piston, a bouncing body's impacts come ever faster and never end. If a pair may be in that state, this is the
/// room that counts as none, as a share of thickness.
#[inline]
fn least_room<V: Vector>(view: &View<'_, V>, pair: [u32; 2]) -> Option<f64> {
    let side = pair.iter().position(|&index| view.bodies.mode(index) == BodyMode::Kinematic)?;
    let speed = |index: u32| view.state(index).twist().speed_within(view.bodies.record(index).core_radius);
    let (flight, slop) =
        (view.bodies.trajectory(pair[1 - side]), LINEAR_SLOP * Scales::of_pair(view.bodies, pair).thickness);
    if speed(pair[1 - side]) > HEATED * speed(pair[side]) {
        Some(ROOM_WHEN_HEATED)
    } else {
        (view.coefficients(pair).0 == 1.0
            && flight.mode == BodyMode::Ballistic
            && (flight.center_at(view.now) - flight.center).length() <= slop)
            .then_some(LINEAR_SLOP)
    }
}

/// A body that takes part in an impact.
#[derive(Clone, Copy)]
pub(super) struct ImpactMember<V: Vector> {
    pub index: u32,
    /// Before the impact.
    pub state: BodyState<V>,
    /// Whether all its contacts have been gathered.
    pub is_complete: bool,
    /// Whether it is dynamic and has received an impulse.
    pub is_struck: bool,
}

/// The latest impact. Nothing in it affects the next one.
#[derive(Default)]
pub(super) struct ImpactSolver<V: Vector> {
    /// In the same order as the bodies of `reflections`.
    members: Vec<ImpactMember<V>>,
    places: BodyMap,
    reflections: Reflections<V>,
    finder: ContactFinder<V>,
    /// The members whose contacts are to be gathered.
    waiting: VecDeque<usize>,
    /// Points within this share of thickness take part, even if they are elastic.
    least_room: f64,
    work: u64,
}

impl<V: Vector> ImpactSolver<V> {
    fn start(&mut self, view: &View<'_, V>, pair: [u32; 2], least_room: f64) {
        self.members
            .drain(..)
            .filter(|member| member.index != WORLD)
            .for_each(|member| self.places.remove(member.index));
        self.reflections.clear();
        self.waiting.clear();
        self.least_room = least_room;
        for index in pair {
            let place = self.add_member(view, index);
            self.waiting.push_back(place);
        }
    }

    /// Whether two bodies strike each other at any point. It is far quicker than gathering all that touches them.
    pub fn is_closing(&mut self, view: &View<'_, V>, [a, b]: [u32; 2]) -> bool {
        let [own, other] = if view.bodies.mode(a).is_dynamic() { [a, b] } else { [b, a] };
        self.start(view, [own, other], 0.0);
        self.add_points(view, 0, &[other]);
        self.reflections.find_closing()
    }

    /// Solves the impact that two bodies in contact set off. If they are not closing, it may strike no body.
    pub fn solve(&mut self, view: &View<'_, V>, pair: [u32; 2]) -> Result<Ending, Failure> {
        let ending = self.reflect(view, pair)?;
        self.check_range(view.bodies).map(|()| ending)
    }

    /// Gathers contacts and reflects the closing ones, round by round, until none closes or the rest is left to a step.
    fn reflect(&mut self, view: &View<'_, V>, pair: [u32; 2]) -> Result<Ending, Failure> {
        if let Some(room) = least_room(view, pair) {
            self.start(view, pair, room);
            self.gather(view);
            let crushed = self.reflections.crushed_bodies();
            self.jam(crushed)?;
        }
        self.start(view, pair, 0.0);
        let (mut work, mut joint_solves, mut checked_points) = (0, 0, 0);
        loop {
            self.gather(view);
            // Joints can leave no way to stop a driver's point, and the impulses would then have no bound.
            if !self.reflections.rows.is_empty() && checked_points < self.reflections.points.len() {
                checked_points = self.reflections.points.len();
                let crushed = self.reflections.crushed_bodies();
                self.jam(crushed)?;
            }
            let reflections = &mut self.reflections;
            if !reflections.find_closing() {
                return Ok(Ending::Finished);
            }
            let is_spent = work > MAX_WORK + 4 * reflections.points.len();
            let is_elastic = || reflections.points.iter().all(|point| point.is_elastic() || point.reflections == 0);
            if !is_spent && !reflections.is_endless() {
                if !reflections.reflect() {
                    self.mark_struck(view.bodies);
                    return Ok(Ending::LeftToStep { speed: self.reflections.closing_speed() });
                }
            } else if !is_elastic() {
                return Ok(Ending::LeftToStep { speed: reflections.closing_speed() });
            } else if joint_solves < MAX_JOINT_SOLVES
                && reflections.points.iter().any(|point| point.reflections > STUCK)
            {
                joint_solves += 1;
                reflections.solve_jointly();
            } else {
                let wedged = if joint_solves > 0 { reflections.wedged_bodies() } else { None };
                return self.jam(wedged).map(|()| Ending::Unfinished);
            }
            let cost = self.reflections.active.len() + 4 * self.reflections.rows.len();
            (work, self.work) = (work + cost, self.work + cost as u64);
            self.mark_struck(view.bodies);
        }
    }

    /// Marks the bodies that the latest round struck, and has their contacts gathered.
    fn mark_struck(&mut self, bodies: &BodySet<V>) {
        let Reflections { points, active, rows, is_jointed, .. } = &self.reflections;
        let by_points = active.iter().map(|&i| &points[i]).filter(|point| point.impulse != V::ZERO);
        let by_rows = rows.iter().take_while(|_| *is_jointed).filter(|row| row.row.impulse != 0.0);
        for place in by_points
            .flat_map(|point| point.bodies)
            .chain(by_rows.flat_map(|row| row.row.bodies.map(|body| body as usize)))
        {
            let Some(member) = self.members.get_mut(place).filter(|member| member.index != WORLD) else { continue };
            member.is_struck = bodies.mode(member.index).is_dynamic();
            if member.is_struck && !member.is_complete {
                self.waiting.push_back(place);
            }
        }
    }

    /// A stall, if these members have been proved to be jammed.
    fn jam(&self, places: Option<Vec<usize>>) -> Result<(), Failure> {
        let Some(places) = places else { return Ok(()) };
        let bodies = places.into_iter().map(|place| self.members[place].index).filter(|&index| index != WORLD);
        Err(Failure { cause: StallCause::Jam, bodies: bodies.collect() })
    }

    /// A stall, if the solve has diverged.
    fn check_range(&self, bodies: &BodySet<V>) -> Result<(), Failure> {
        let struck = self.members.iter().zip(&self.reflections.bodies).filter(|(member, _)| member.is_struck);
        let size = |index: u32| bodies.record(index).core_radius + bodies.record(index).thickness;
        let lost = struck.filter(|(member, body)| !body.twist.is_in_range(size(member.index)));
        let bodies: Vec<u32> = lost.map(|(member, _)| member.index).collect();
        if bodies.is_empty() { Ok(()) } else { Err(Failure { cause: StallCause::OutOfRange, bodies }) }
    }

    /// The reflections since this was last asked.
    #[inline]
    pub fn take_work(&mut self) -> u64 {
        std::mem::take(&mut self.work)
    }

    /// The joints that the impact breaks. Its impulse counts as a force that lasts for one step.
    pub fn overloaded_joints(&self, view: &View<'_, V>) -> Vec<u32> {
        let overloaded = self.reflections.rows.chunk_by(|a, b| a.joint == b.joint).filter(|rows| {
            let record = view.joints.record(rows[0].joint);
            let resting =
                record.bodies.into_iter().flatten().filter_map(|index| view.bodies.record(index).resting.as_ref());
            let rate = resting.map(|resting| resting.step_rate).fold(0.0, larger);
            let (force, torque) =
                rows.iter().fold((V::ZERO, V::Spin::default()), |(force, torque), ImpactRow { row, .. }| {
                    let turning = if row.linear == V::ZERO { row.angular[1] } else { V::Spin::default() };
                    (force + row.linear * (row.impulse * rate), torque + turning * (row.impulse * rate))
                });
            record.breaks_at(force, torque)
        });
        overloaded.map(|rows| rows[0].joint).collect()
    }

    pub fn members(&self) -> &[ImpactMember<V>] {
        &self.members
    }

    pub fn is_jointed(&self, place: usize) -> bool {
        self.reflections.bodies[place].is_jointed
    }

    #[inline]
    pub fn has_struck(&self, index: u32) -> bool {
        self.place_of(index).is_some_and(|place| self.members[place].is_struck)
    }

    #[inline]
    fn place_of(&self, index: u32) -> Option<usize> {
        if self.members.len() <= FEW_MEMBERS {
            self.members.iter().position(|member| member.index == index)
        } else {
            self.places.get(index)
        }
    }

    /// A member's state after the impact. What a lock on its rotation takes is booked.
    #[inline]
    pub fn state_after(&self, bodies: &BodySet<V>, ledger: &mut Ledger<V>, place: usize) -> BodyState<V> {
        let (ImpactMember { index, state, .. }, body) = (&self.members[place], &self.reflections.bodies[place]);
        let kept = ledger.book_rotation_lock(bodies.record(*index), body.angular_impulse);
        let angular_momentum = state.angular_momentum + kept;
        let spin = body.inverse_inertia.spin_of(angular_momentum);
        BodyState { velocity: body.twist.velocity, spin, angular_momentum, ..*state }
    }

    /// Books the losses, and books and reports what each pair of bodies exchanged.
    pub fn report(&self, view: &View<'_, V>, ledger: &mut Ledger<V>, reports: &mut Reports<V>) {
        ledger.restitution_loss += self.reflections.losses.restitution;
        ledger.friction_loss += self.reflections.losses.friction;
        for ImpactRow { row, .. } in self.reflections.rows.iter().filter(|row| row.row.impulse != 0.0) {
            let members = row.bodies.map(|place| &self.members[place as usize]);
            let modes = members
                .map(|member| if member.index == WORLD { BodyMode::Static } else { view.bodies.mode(member.index) });
            ledger.book_external_row(
                row,
                modes,
                members.map(|member| member.state.center),
                members.map(|member| member.state.twist()),
            );
        }
        for points in self.struck_pairs() {
            let [first, second] = points[0].bodies;
            // The first body of a point is always dynamic, so only the second can need an entry in the ledger.
            let (center, giver) = (self.members[first].state.center, view.bodies.mode(self.members[second].index));
            for point in points {
                let velocity = self.reflections.bodies[second].twist.at(point.arms[1]);
                ledger.book_external_impulse(giver, -point.impulse, center + point.arms[0], velocity);
                ledger.drivers.energy -= point.impulse.dot(point.belt);
            }
            reports.add_impact(self.summarise(view, points));
            ledger.collisions += 1;
        }
    }

    /// The points of each pair of bodies that has exchanged an impulse.
    fn struck_pairs(&self) -> impl Iterator<Item = &[ImpactPoint<V>]> {
        let pairs = self.reflections.points.chunk_by(|a, b| a.bodies == b.bodies);
        pairs.filter(|points| points.iter().any(|point| point.impulse != V::ZERO))
    }

    /// One pair's points as one event, weighted by their normal impulses.
    #[inline]
    fn summarise(&self, view: &View<'_, V>, points: &[ImpactPoint<V>]) -> Impact<V> {
        let members = points[0].bodies.map(|place| &self.members[place]);
        let (mut impulse, mut normal, mut arm, mut total) = (V::ZERO, V::ZERO, V::ZERO, 0.0);
        for point in points {
            let weight = point.impulse.dot(point.normal).abs();
            (impulse, normal) = (impulse + point.impulse, normal + point.normal * weight);
            (arm, total) = (arm + point.arms[0] * weight, total + weight);
        }
        let point = members[0].state.center + if total > 0.0 { arm / total } else { points[0].arms[0] };
        let normal = normal.unit().filter(|_| points.len() > 1).unwrap_or(points[0].normal);
        let [a, b] = members.map(|member| view.bodies.id(member.index));
        let (bodies, sign) = if a < b { ([a, b], 1.0) } else { ([b, a], -1.0) };
        // Adding zero turns -0.0 into 0.0.
        let [normal, impulse] = [normal, impulse].map(|vector| vector * sign + V::ZERO);
        Impact { time: view.now.0, bodies, point, normal, impulse }
    }
}
