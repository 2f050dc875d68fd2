//! Collision checks at one configuration.
//!
//! [`pairs`] lists what is checked against what. Bounding volumes ([`bounds`]) and the obstacles' tree
//! ([`obstacles`]) are the broad phase. [`check`], [`clearance`] and [`near`] put what is left to the library.
//! [`ignorable`] finds the pairs that need no check.

pub(crate) mod bounds;
pub(crate) mod check;
pub(crate) mod clearance;
pub(crate) mod ignorable;
pub(crate) mod near;
pub(crate) mod obstacles;
mod own_points;
pub(crate) mod pairs;
pub(crate) mod part;
