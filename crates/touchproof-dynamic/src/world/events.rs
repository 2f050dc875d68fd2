//! Running a world, and what happens meanwhile.

use std::ops::ControlFlow;

use touchproof::{BodyId, JointId, Vector};

use super::World;
use crate::either::each;
use crate::ids::Ids;
use crate::numbers::point;
use crate::{Error, ErrorKind, Id, Point, StallCause};

/// The variants of [`touchproof::Event`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the variants are the library's")]
pub enum EventKind {
    Impact,
    ContactBegan,
    ContactEnded,
    SensorEntered,
    SensorLeft,
    JointBroke,
}

impl EventKind {
    /// The variant's name.
    pub fn name(self) -> &'static str {
        ["Impact", "ContactBegan", "ContactEnded", "SensorEntered", "SensorLeft", "JointBroke"][self as usize]
    }
}

/// Something that happened. What does not apply to its kind is `None` or zero.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Event {
    /// What.
    pub kind: EventKind,
    /// When.
    pub time: f64,
    /// The one with the lower index first, or else the sensor first. They may have been removed since.
    pub bodies: Option<[Id; 2]>,
    /// The joint that broke.
    pub joint: Option<Id>,
    /// An impact's centre of pressure.
    pub point: Point,
    /// Its unit normal, from the first body towards the second.
    pub normal: Point,
    /// The momentum that went from the first body to the second.
    pub impulse: Point,
}

impl Event {
    fn of<V: Vector>(event: &touchproof::Event<V>, bodies: &Ids<BodyId>, joints: &Ids<JointId>) -> Option<Self> {
        use touchproof::Event as Typed;
        let [point, normal, impulse] = match event {
            Typed::Impact(impact) => [impact.point, impact.normal, impact.impulse].map(point),
            _ => Default::default(),
        };
        let (kind, time, pair, joint) = match *event {
            Typed::Impact(impact) => (EventKind::Impact, impact.time, Some(impact.bodies), None),
            Typed::ContactBegan { time, bodies, .. } => (EventKind::ContactBegan, time, Some(bodies), None),
            Typed::ContactEnded { time, bodies, .. } => (EventKind::ContactEnded, time, Some(bodies), None),
            Typed::SensorEntered { time, sensor, body, .. } => {
                (EventKind::SensorEntered, time, Some([sensor, body]), None)
            }
            Typed::SensorLeft { time, sensor, body, .. } => (EventKind::SensorLeft, time, Some([sensor, body]), None),
            Typed::JointBroke { time, joint, .. } => (EventKind::JointBroke, time, None, Some(joints.id(joint))),
            _ => return None,
        };
        Some(Self { kind, time, bodies: pair.map(|pair| bodies.pair(pair)), joint, point, normal, impulse })
    }
}

/// Why a world stopped short.
#[derive(Clone, Debug, PartialEq)]
pub struct Stall {
    /// Why.
    pub cause: StallCause,
    /// The bodies to blame.
    pub bodies: Vec<Id>,
    /// The library's words for it.
    pub message: String,
}

impl From<Stall> for Error {
    fn from(stall: Stall) -> Self {
        let is_argument = stall.cause == StallCause::BadTime;
        Self::new(if is_argument { ErrorKind::Argument } else { ErrorKind::Stalled }, stall.message)
    }
}

impl World {
    /// Moves on by a duration, whose round-off the clock carries. After a stall, the next call gives the events so far.
    pub fn advance(&mut self, duration: f64) -> Result<Vec<Event>, Stall> {
        let outcome = each!(&mut self.inner, world => world.advance(duration).map(|events| {
            events.iter().filter_map(|event| Event::of(event, &self.bodies, &self.joints)).collect()
        }));
        self.ended(outcome, duration > 0.0)
    }

    /// What rounding has dropped from the sum of the durations.
    pub fn clock_remainder(&self) -> f64 {
        each!(&self.inner, world => world.clock_remainder())
    }

    /// For a caller that adds up durations itself, and uses [`advance_while`](Self::advance_while).
    pub fn set_clock_remainder(&mut self, remainder: f64) {
        each!(&mut self.inner, world => world.set_clock_remainder(remainder));
    }

    /// Moves on until the clock shows a time, or `goes_on` is false. See [`touchproof::World::advance_while`].
    pub fn advance_while(
        &mut self,
        time: f64,
        report: &mut dyn FnMut(Event),
        goes_on: &mut dyn FnMut() -> bool,
    ) -> Result<(), Stall> {
        let moves = time > self.time();
        let outcome = each!(&mut self.inner, world => {
            let report = |event: &_| {
                Event::of(event, &self.bodies, &self.joints).into_iter().for_each(&mut *report);
                ControlFlow::Continue(())
            };
            world.advance_while(time, report, goes_on)
        });
        self.ended(outcome, moves)
    }

    fn ended<T>(&mut self, outcome: Result<T, touchproof::Stall>, moved: bool) -> Result<T, Stall> {
        // Every event that names what was removed has now been reported.
        if outcome.is_ok() && moved {
            self.bodies.forget_earlier();
            self.joints.forget_earlier();
        }
        outcome.map_err(|stall| Stall {
            cause: stall.cause,
            message: stall.to_string(),
            bodies: self.bodies.ids(stall.bodies),
        })
    }
}
