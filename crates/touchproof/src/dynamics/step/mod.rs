//! The main loop: take the earliest queued event or solver step, move the clock to it, and handle it.
//!
//! This is event-driven simulation with lazy updates (Lubachevsky, "How to Simulate Billiards and Similar Systems",
//! 1991): an event touches only its own bodies. We add a time-stepped solver for lasting contact, where events alone
//! would never end (inelastic collapse). Its steps take their turn among the events.

mod collision;
mod launch;
mod resting;

use std::ops::ControlFlow;

use super::clock::Time;
use super::event::{Event, Failure, Stall, StallCause};
use super::schedule::{EventKind, QueuedEvent};
use super::view::view;
use super::world::World;
use crate::MAX_MAGNITUDE;
use crate::math::{Vector, VectorExt};

/// Progress is judged after this many events, plus some for each body, since all bodies start with events at once.
const PROGRESS_WINDOW: u64 = 1 << 20;
const PROGRESS_WINDOW_PER_BODY: u64 = 64;
/// Each window must cover at least this fraction of the time that is left, or the world stalls.
const MIN_PROGRESS: f64 = 1e-9;
/// Towards progress, this many reflections within an impact count as one event.
const REFLECTIONS_IN_AN_EVENT: u64 = 64;
/// And a step counts as this many, beside one for each body.
const EVENTS_IN_A_STEP: u64 = 16;
/// Between balls that touch nothing else, the caller is asked whether to go on after this many events.
const QUICK_EVENTS: u64 = 256;

type Reporter<'a, V> = &'a mut dyn FnMut(&Event<V>) -> ControlFlow<()>;

impl<V: Vector> World<V> {
    /// Moves on by `duration`, and returns what happened, in order.
    ///
    /// For a long run, or to see the events before a stall, use [`advance_to`](Self::advance_to).
    ///
    /// # Errors
    /// If the events do not end, or the duration is negative or not finite.
    #[doc(alias = "step", alias = "simulate")]
    #[inline(never)]
    pub fn advance(&mut self, duration: f64) -> Result<Vec<Event<V>>, Stall> {
        if !(0.0..=MAX_MAGNITUDE).contains(&duration) {
            return Err(self.stall(StallCause::BadTime.into()));
        }
        let Time(time, remainder) = Time(self.time(), self.clock.remainder()).after(duration);
        let mut events = Vec::new();
        let outcome = self.advance_to(time.max(self.time()), |event| {
            events.push(*event);
            ControlFlow::Continue(())
        });
        if let Err(stall) = outcome {
            // The next call reports them, so that none is lost.
            self.reports.put_back(events);
            return Err(stall);
        }
        self.clock.set_remainder(remainder);
        Ok(events)
    }

    /// What rounding has dropped from the sum of the durations. It is for a binding that adds them up itself, so that it
    /// can interrupt an advance, and a snapshot holds it.
    #[doc(hidden)]
    pub fn clock_remainder(&self) -> f64 {
        self.clock.remainder()
    }

    #[doc(hidden)]
    pub fn set_clock_remainder(&mut self, remainder: f64) {
        self.clock.set_remainder(remainder);
    }

    /// Moves on until the clock shows `time`, and reports each event as it happens.
    ///
    /// If `report` breaks, the world stops at that instant, once the other events of the same impact are reported.
    ///
    /// # Errors
    /// If the events do not end, or the time is in the past or not finite.
    pub fn advance_to(&mut self, time: f64, mut report: impl FnMut(&Event<V>) -> ControlFlow<()>) -> Result<(), Stall> {
        self.advance_to_inner(time, &mut report, &mut || true)
    }

    /// The same, but asks `goes_on` after each step and after each event that may have taken long. A deadline, or a flag
    /// that another thread sets, then bounds the time of a call. The next call goes on from there, to the same bits.
    ///
    /// # Errors
    /// As for [`advance_to`](Self::advance_to), and [`StallCause::Interrupted`] once `goes_on` returns false.
    #[doc(alias = "interrupt", alias = "cancel", alias = "timeout")]
    pub fn advance_while(
        &mut self,
        time: f64,
        mut report: impl FnMut(&Event<V>) -> ControlFlow<()>,
        mut goes_on: impl FnMut() -> bool,
    ) -> Result<(), Stall> {
        self.advance_to_inner(time, &mut report, &mut goes_on)
    }

    #[inline(never)]
    pub(crate) fn advance_to_inner(
        &mut self,
        time: f64,
        report: Reporter<'_, V>,
        goes_on: &mut dyn FnMut() -> bool,
    ) -> Result<(), Stall> {
        self.run(time, report, goes_on).map_err(|failure| self.stall(failure))
    }

    fn run(&mut self, time: f64, report: Reporter<'_, V>, goes_on: &mut dyn FnMut() -> bool) -> Result<(), Failure> {
        if !(self.time()..=MAX_MAGNITUDE).contains(&time) {
            return Err(StallCause::BadTime.into());
        }
        if !self.clock.has_started() {
            if time == self.time() {
                return Ok(());
            }
            self.ledger.start = self.ledger().now;
            self.clock.start();
        }
        self.clock.set_remainder(0.0);
        let end = Time(time, 0.0);
        let window = PROGRESS_WINDOW + PROGRESS_WINDOW_PER_BODY * self.bodies.index_limit() as u64;
        let (mut window_start, mut window_end) = (self.clock.now(), window);
        // The bodies of the latest event are blamed for a stall; after a step, all the stepped ones are.
        let (mut work, mut latest, mut may_have_been_long) = (0, None, false);
        let mut extra_work = 0;
        loop {
            let now = self.clock.now();
            if self.reports.deliver(report) {
                return Ok(());
            } else if self.settings.event_limit().is_some_and(|limit| work > limit) {
                return Err(StallCause::EventLimit.into());
            } else if std::mem::take(&mut may_have_been_long) && !goes_on() {
                return Err(StallCause::Interrupted.into());
            } else if work + extra_work >= window_end {
                if now.since(window_start) < MIN_PROGRESS * end.since(now) {
                    let bodies = latest.map_or_else(|| self.contacts.stepped().to_vec(), Vec::from);
                    return Err(Failure { cause: StallCause::TooManyEvents, bodies });
                }
                (window_start, window_end) = (now, work + extra_work + window);
            }
            let next_step = self.schedule.next_step();
            let step_is_due = next_step <= end;
            if let Some(event) = self.schedule.pop_due(if step_is_due { next_step } else { end }) {
                self.schedule.prefetch_upcoming(&self.bodies, &self.broad_phase);
                if self.schedule.is_valid(&event) {
                    self.clock.move_to(event.time);
                    (work, latest) = (work + 1, Some(event.bodies));
                    self.handle(event).inspect_err(|_| self.schedule.put_back(event))?;
                    let reflections = self.impacts.take_work();
                    let are_balls = event.bodies.iter().all(|&index| self.bodies.trajectory(index).is_ball);
                    extra_work += reflections / REFLECTIONS_IN_AN_EVENT;
                    may_have_been_long = !are_balls || reflections > 1 || work % QUICK_EVENTS == 0;
                }
            } else if step_is_due {
                self.clock.move_to(next_step);
                (work, latest) = (work + self.contacts.stepped().len() as u64, None);
                self.step_contacts()?;
                (extra_work, may_have_been_long) = (extra_work + EVENTS_IN_A_STEP, true);
            } else {
                self.clock.move_to(if end > now { end } else { now });
                return Ok(());
            }
        }
    }

    #[inline]
    fn handle(&mut self, event: QueuedEvent) -> Result<(), Failure> {
        let index = event.bodies[0];
        match event.kind {
            EventKind::RenewTumble => {
                self.bodies.renew_tumble(index, self.clock.now());
                self.schedule.predict_tumble_end(view!(self), index);
            }
            EventKind::MoveProxy => self.move_proxy(index)?,
            EventKind::CheckPair | EventKind::PredictPair => self.check_pair(event)?,
        }
        Ok(())
    }

    /// Recentres the proxy that a body is about to leave, and predicts its pairs with the new neighbours.
    fn move_proxy(&mut self, index: u32) -> Result<(), Failure> {
        if self.bodies.trajectory(index).center_at(self.clock.now()).norm_max() > MAX_MAGNITUDE {
            return Err(Failure { cause: StallCause::OutOfRange, bodies: vec![index] });
        }
        self.broad_phase.move_proxy(&self.bodies, index, self.clock.now());
        let view = view!(self);
        for &other in self.broad_phase.new_neighbours() {
            self.schedule.predict_pair(view, &self.reports, [index, other], EventKind::CheckPair);
        }
        self.schedule.predict_proxy_exit(view, index);
        Ok(())
    }

    fn stall(&self, Failure { cause, mut bodies }: Failure) -> Stall {
        bodies.sort_unstable();
        bodies.dedup();
        let name = |index| self.bodies.record(index).body.name().map_or_else(|| format!("body {index}"), str::to_owned);
        let (bodies, names) = bodies.iter().map(|&index| (self.bodies.id(index), name(index))).unzip();
        Stall { time: self.time(), cause, bodies, names }
    }
}
