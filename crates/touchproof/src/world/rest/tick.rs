//! One tick: a leapfrog step of every carried body.
//!
//! The solve finds each body's velocity for the middle of the coming step, from that for the middle of the last one.

use super::Rest;
use super::scales::Scales;
use super::solver::{Mass, Row};
use crate::math::{Angular, Rotation, Vector, VectorExt, larger};
use crate::world::calendar::Task;
use crate::world::contacts::ContactFinder;
use crate::world::flight::State;
use crate::world::impulse::Twist;
use crate::world::ledger::Totals;
use crate::world::slot::Regime;
use crate::world::state::World;
use crate::world::time::Time;

/// A change of velocity up to this many times what the load gives in a tick is smooth, and is spread over the step.
const SMOOTH: f64 = 1.5;

/// A carried or driven body within a tick. The first rider stands for all fixed bodies.
#[derive(Clone, Debug, Default)]
pub(super) struct Rider<V: Vector> {
    pub index: u32,
    pub regime: Regime,
    pub scales: Scales,
    /// Whether a contact of it could have restitution 1 and no friction.
    pub may_be_elastic: bool,
    pub state: State<V>,
    /// Taken out of the slot for the length of the tick.
    pub rest: Rest<V>,
    /// The time since its flight started, and how it has moved and turned in it.
    pub elapsed: f64,
    pub moved: Twist<V>,
    /// How far that turn moved its outline.
    pub turned: f64,
    /// The twist that the last tick solved for, and the time from then to when this one does.
    pub before: Twist<V>,
    pub interval: f64,
    /// What its turning and its load can add to its speed against a neighbour.
    pub extra_speed: f64,
    /// What the solve finds.
    pub after: Twist<V>,
    pub turned_by: V::Spin,
    pub push: Twist<V>,
    /// No point of it moves faster until the next tick.
    pub speed: f64,
    pub island: u32,
    pub is_loaded: bool,
    pub is_near: bool,
    pub is_sunk: bool,
    pub is_elastic: bool,
    /// The fastest slip at its loaded points.
    pub sliding: f64,
    /// Whether a driven body that moves is near it.
    pub is_stirred: bool,
}

impl<V: Vector> Rider<V> {
    pub fn twist_over(&self, time: f64) -> Twist<V> {
        Twist::default().plus(&self.before, time)
    }
}

/// The work of one tick, kept between ticks only for its memory.
#[derive(Clone, Debug, Default)]
pub(in crate::world) struct Stepper<V: Vector> {
    pub(super) riders: Vec<Rider<V>>,
    pub(super) masses: Vec<Mass<V>>,
    pub(super) rows: Vec<Row<V>>,
    /// For each row, its link and point among those of its first rider.
    pub(super) sources: Vec<[u32; 2]>,
    pub(super) amounts: Vec<f64>,

    pub(super) finder: ContactFinder<V>,
}

impl<V: Vector> World<V> {
    pub(in crate::world) fn tick(&mut self) {
        self.carried.sort_unstable();
        let paces =
            self.carried.iter().filter_map(|&index| self.slots[index as usize].rest.as_ref().map(|rest| rest.pace));
        let step = paces.fold(0.0, larger).recip();
        self.next_tick = self.now.after(step);

        let mut stepper = self.stepper.take().unwrap_or_default();
        stepper.riders.clear();
        stepper.masses.clear();
        stepper.riders.push(Rider { regime: Regime::Fixed, scales: Scales::NONE, ..Rider::default() });
        stepper.masses.push(Mass::default());
        let count = self.carried.len();
        (0..count).for_each(|place| self.mount(&mut stepper, self.carried[place]));
        (1..=count).for_each(|place| self.renew_links(&mut stepper, place, step));
        let sleepers = self.solve_islands(&mut stepper, count, step);
        self.follow_pushes(&mut stepper, count);
        for (rider, falls_asleep) in stepper.riders[1..].iter_mut().zip(sleepers) {
            self.dismount(rider, falls_asleep, step);
        }

        stepper.riders[1..=count].iter().for_each(|rider| self.review_lease(rider.index));
        (1..=count).for_each(|place| self.watch_until_next_tick(&stepper.riders, place, step));
        stepper.riders[1..].iter().for_each(|rider| self.slots[rider.index as usize].mark = 0);
        self.carried.retain(|&index| self.paths[index as usize].regime == Regime::Carried);
        if self.carried.is_empty() {
            self.next_tick = Time::NEVER;
        }
        self.stepper = Some(stepper);
    }

    /// Makes a rider of a body, with what gravity, force and torque do to it in this tick.
    pub(super) fn mount(&mut self, stepper: &mut Stepper<V>, index: u32) {
        if self.slots[index as usize].mark > 0 {
            return;
        }
        let (state, path, slot) = (self.state_of(index), &self.paths[index as usize], &mut self.slots[index as usize]);
        slot.mark = stepper.riders.len() as u32;
        let mut rest = slot
            .rest
            .as_mut()
            .map_or_else(Rest::default, |rest| Rest { links: std::mem::take(&mut rest.links), ..**rest });
        let before = Twist { velocity: path.velocity_at(rest.solved_for), spin: state.spin };
        let interval = larger(self.now.since(rest.solved_for) + self.next_tick.since(self.now) / 2.0, 0.0);
        rest.solved_for = rest.solved_for.after(interval);
        let response = slot.body.inertia.response(&state.rotation);
        let load = Twist { velocity: slot.free_fall(self.gravity), spin: response.spin_of(slot.body.torque()) };
        let elapsed = self.now.since(path.start);
        stepper.masses.push(Mass::new(before.plus(&load, interval), &response));
        stepper.riders.push(Rider {
            index,
            regime: path.regime,
            scales: Scales::of(slot),
            may_be_elastic: slot
                .body
                .restitution
                .map_or(self.restitution == 1.0 || self.has_springy_body, |own| own == 1.0),
            state,
            rest,
            elapsed,
            turned: state.spin.magnitude() * elapsed * slot.arm,
            moved: Twist { velocity: state.center - path.center, spin: state.spin * elapsed },
            before,
            interval,
            extra_speed: state.spin.magnitude() * slot.arm + load.speed_within(slot.arm) * interval,
            island: slot.mark,
            ..Rider::default()
        });
    }

    /// Starts a rider on its next flight: carried on, free again, or asleep.
    fn dismount(&mut self, rider: &mut Rider<V>, falls_asleep: bool, step: f64) {
        let turned_by = self.past_lock(rider.index, rider.turned_by);
        self.ledger.solver.angular_momentum += rider.turned_by - turned_by;
        let (index, slot) = (rider.index, &self.slots[rider.index as usize]);
        let acceleration =
            if falls_asleep { V::ZERO } else { Self::shown_acceleration(rider, slot.free_fall(self.gravity), step) };
        let mut state = State { center: rider.state.center + rider.push.velocity, ..rider.state };
        if rider.push.spin != V::Spin::default() {
            state.rotation = V::Rotation::from_angle(rider.push.spin).unwrap_or_default() * state.rotation;
        }
        let twisted = if slot.is_twisted() { slot.body.torque() * rider.interval } else { V::Spin::default() };
        state.velocity = rider.after.velocity - acceleration * rider.rest.solved_for.since(self.now);
        state.momentum += turned_by + twisted;
        if falls_asleep {
            (state.velocity, state.momentum) = (V::ZERO, V::Spin::default());
        }
        state.spin = slot.body.inertia.response(&state.rotation).spin_of(state.momentum);
        let is_released = !(falls_asleep || rider.is_loaded || rider.is_near || slot.is_twisted());
        let pace = larger(
            slot.pace(self.gravity, state.spin, rider.sliding, rider.is_elastic),
            if rider.push.velocity == V::ZERO { rider.rest.pace / 2.0 } else { rider.rest.pace },
        );

        let work = twisted.inner(rider.before.spin + rider.after.spin) / 2.0;
        let driven = Totals { angular_momentum: twisted, ..Totals::of_energy(work) };
        self.ledger.drivers += driven;
        self.ledger.solver = self.ledger.solver - driven;
        self.book_strike(index, &state);
        self.book_flight(index);
        let (slot, path) = (&mut self.slots[index as usize], &mut self.paths[index as usize]);
        if is_released {
            (slot.rest, path.regime) = (None, Regime::Flying);
        } else if let Some(rest) = &mut slot.rest {
            **rest = Rest { pace, is_disturbed: false, ..std::mem::take(&mut rider.rest) };
            path.regime = if falls_asleep { Regime::Asleep } else { Regime::Carried };
        }
        self.start_flight(index, &state, acceleration);
        rider.speed =
            state.velocity.length() + acceleration.length() * step + self.slots[index as usize].turning_speed();
        rider.regime = self.paths[index as usize].regime;
    }

    /// The acceleration of the flight between ticks. It ends at the same place whatever this is, so the choice only
    /// decides how true the velocity is when someone looks, or something strikes.
    fn shown_acceleration(rider: &Rider<V>, fall: V, step: f64) -> V {
        let (velocity, change) = (rider.after.velocity, rider.after.velocity - rider.before.velocity);
        if !rider.is_loaded {
            return fall;
        }
        let is_smooth =
            change.length() < SMOOTH * fall.length() * rider.interval && change.length() < velocity.length();
        let measured = if is_smooth { change / rider.interval } else { V::ZERO };
        if rider.is_elastic && velocity.length() > fall.length() * step {
            // The spin only changes at ticks, so between them all of gravity's work must go into speed.
            return measured + velocity * ((fall - measured).dot(velocity) / velocity.length_squared());
        }
        measured
    }

    /// Plans checks for the neighbours that the solve has not made safe for the whole step.
    fn watch_until_next_tick(&mut self, riders: &[Rider<V>], place: usize, step: f64) {
        let Rider { index, regime, speed, scales, may_be_elastic, .. } = riders[place];
        let links = || self.slots[index as usize].rest.iter().flat_map(|rest| &rest.links);
        let is_calm = regime == Regime::Carried
            && !self.paths[index as usize].is_sensor
            && !links().any(|link| link.awaits_impact);
        let mut next_link = 0;
        for place in 0..self.leases[index as usize].neighbours.len() {
            let other = self.leases[index as usize].neighbours[place];
            let theirs = &self.paths[other as usize];
            if (regime == Regime::Carried && theirs.regime == Regime::Carried && other < index)
                || !(regime.is_moving() || theirs.regime.is_moving() || theirs.is_sensor)
            {
                continue;
            }
            if is_calm && matches!(theirs.regime, Regime::Carried | Regime::Fixed) && !theirs.is_sensor {
                // Most pairs in a pile are settled by their speeds alone.
                let rider = &riders[self.slots[other as usize].mark as usize];
                if (speed + rider.speed) * step <= scales.with(rider.scales).unwatched_sink(may_be_elastic) {
                    continue;
                }
            }
            let links = self.slots[index as usize].rest.as_ref().map_or(&[][..], |rest| &rest.links);
            next_link += links[next_link..].iter().take_while(|link| link.other < other).count();
            let is_safe = match links.get(next_link).filter(|link| link.other == other) {
                Some(link) if link.awaits_impact => false,
                Some(link)
                    if regime == Regime::Carried
                        && matches!(theirs.regime, Regime::Carried | Regime::Fixed | Regime::Driven) =>
                {
                    self.relative_speed([index, other]) * step <= link.clear - link.travel
                        || self.is_left_to_next_tick([index, other])
                }
                _ => regime == Regime::Carried && self.is_left_to_next_tick([index, other]),
            };
            if !is_safe {
                self.watch(index, other, Task::Check);
            }
        }
    }
}
