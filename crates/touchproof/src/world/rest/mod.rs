//! Lasting contact: the second regime.
//!
//! Bodies whose impacts have died down are *carried*: at each tick, one solve an island sets their velocities for the
//! next. Between ticks they fly like any other body, so whatever comes fast still strikes them in an ordinary impact.
//! Every threshold is a share of a body's own thickness and of the time in which its load would move it that far.

mod capture;
mod island;
mod link;
mod scales;
mod sleep;
mod solver;
mod tick;

pub(super) use capture::{Capture, is_least_elastic_hop};
pub(super) use link::{Link, Point};
pub(super) use tick::Stepper;

use super::time::Time;
use crate::math::Vector;

/// What a carried or sleeping body keeps.
#[derive(Clone, Debug, Default)]
pub(super) struct Rest<V: Vector> {
    /// The instant whose velocity the last tick solved for: the middle of its step.
    pub solved_for: Time,
    /// How many ticks it needs in a unit of time.
    pub pace: f64,
    /// For how long it has been nearly still.
    pub calm: f64,
    /// Whether anything but a tick has moved it since its links were measured.
    pub is_disturbed: bool,
    /// Whether it is one of a large island, where small bounces are many and lost in the crowd.
    pub is_buried: bool,
    /// To fixed and driven bodies, and to carried ones of a higher index; in order.
    pub links: Vec<Link<V>>,
}
