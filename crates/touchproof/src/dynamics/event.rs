//! What a world reports.

use std::fmt;

use super::joint::JointId;

/// A body's handle. It goes stale when the body is removed, even if another takes its place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[doc(alias = "RigidBodyHandle")]
pub struct BodyId {
    pub(super) index: u32,
    pub(super) generation: u32,
}

impl BodyId {
    /// A small number that no other body in the world has now. Until a body is removed, it is the order of adding.
    pub fn index(self) -> usize {
        self.index as usize
    }
}

/// Two bodies' share of an impact.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
#[doc(alias = "collision")]
pub struct Impact<V> {
    /// When it happened.
    pub time: f64,
    /// The two bodies, the one with the lower index first.
    pub bodies: [BodyId; 2],
    /// The centre of pressure.
    pub point: V,
    /// The unit normal from the first body towards the second.
    pub normal: V,
    /// The momentum that went from the first body to the second.
    pub impulse: V,
}

/// Something that happened while a world advanced.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
#[doc(alias = "CollisionEvent", alias = "ContactEvent")]
pub enum Event<V> {
    /// Two bodies struck each other.
    Impact(Impact<V>),
    /// Two bodies began to rest, slide or roll on each other.
    #[non_exhaustive]
    ContactBegan {
        /// When.
        time: f64,
        /// The two bodies, the one with the lower index first.
        bodies: [BodyId; 2],
    },
    /// A lasting contact ended, or one of its bodies was removed.
    #[non_exhaustive]
    ContactEnded {
        /// When.
        time: f64,
        /// The two bodies, the one with the lower index first.
        bodies: [BodyId; 2],
    },
    /// A body began to touch a sensor.
    #[non_exhaustive]
    SensorEntered {
        /// When.
        time: f64,
        /// The sensor.
        sensor: BodyId,
        /// The body.
        body: BodyId,
    },
    /// A body stopped touching a sensor, or one of them was removed.
    #[non_exhaustive]
    SensorLeft {
        /// When.
        time: f64,
        /// The sensor.
        sensor: BodyId,
        /// The body.
        body: BodyId,
    },
    /// A joint was overloaded, and has been removed.
    #[non_exhaustive]
    JointBroke {
        /// When.
        time: f64,
        /// Its handle, which is now stale.
        joint: JointId,
    },
}

/// A point at which a body is in lasting contact with another.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Contact<V> {
    /// The other body.
    pub other: BodyId,
    /// Where they touch.
    pub point: V,
    /// The unit normal, from the other body towards this one: upwards, where it stands on a floor.
    pub normal: V,
    /// The force of the other body on this one, friction included.
    pub force: V,
}

/// Two bodies that are inside each other.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
#[doc(alias = "penetration")]
pub struct Overlap {
    /// The two bodies, the one with the lower index first.
    pub bodies: [BodyId; 2],
    /// How deep; for concave shapes, at least how deep.
    pub depth: f64,
}

/// Why a world could not go on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum StallCause {
    /// No motion lets the bodies go on: a driven one leaves others no room, or elastic ones are wedged.
    Jam,
    /// Events come so thick that the time asked for would take more than 1e15 of them.
    TooManyEvents,
    /// The limit set with [`World::set_event_limit`](crate::World::set_event_limit) was reached. The world can go on.
    EventLimit,
    /// The time asked for is in the past, not finite, or beyond the limit of magnitude.
    BadTime,
    /// A body has left the limit of magnitude. Or its speed would, as where round-off swamps a contact between
    /// shapes some 1e16 times apart in size.
    OutOfRange,
    /// The caller of [`World::advance_while`](crate::World::advance_while) asked to stop. The world can go on.
    Interrupted,
}

/// A world stopped before the time asked for. It stands at the time reached, and no impact before then was skipped.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Stall {
    /// The time reached.
    pub time: f64,
    /// Why.
    pub cause: StallCause,
    /// The bodies involved, where some are to blame.
    pub bodies: Vec<BodyId>,
    pub(super) names: Vec<String>,
}

/// A stall on its way up to the main loop, which adds the time and the bodies' handles and names.
#[derive(Clone)]
pub(super) struct Failure {
    pub cause: StallCause,
    pub bodies: Vec<u32>,
}

impl From<StallCause> for Failure {
    fn from(cause: StallCause) -> Self {
        Self { cause, bodies: Vec::new() }
    }
}

impl fmt::Display for Stall {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const MAX_NAMES: usize = 6;
        let cause = match self.cause {
            StallCause::Jam => "bodies are jammed, and no bounce frees them",
            StallCause::TooManyEvents => "the events do not end",
            StallCause::EventLimit => "the limit on events was reached",
            StallCause::BadTime => "the time to reach must be a number from the present to 1e30",
            StallCause::OutOfRange => "a body has flown beyond 1e30, or would fly far faster than that",
            StallCause::Interrupted => "it was interrupted",
        };
        write!(f, "stopped at time {}: {cause}", self.time)?;
        for (i, name) in self.names.iter().take(MAX_NAMES).enumerate() {
            write!(f, "{}{name}", if i == 0 { ": " } else { ", " })?;
        }
        match self.names.len().saturating_sub(MAX_NAMES) {
            0 => Ok(()),
            more => write!(f, " and {more} more"),
        }
    }
}

impl std::error::Error for Stall {}
