//! Bodies, impulses, events, resting contact and the ledger.
//!
//! Each body keeps its state at its last event and flies from there, so looking at a world never changes it.

mod balls;
mod body;
mod bounce;
mod builder;
mod calendar;
mod compression;
mod contacts;
mod edit;
mod event;
mod flight;
mod foresight;
mod gather;
mod grid;
mod impact;
mod impulse;
mod inertia;
mod lease;
mod ledger;
mod predict;
mod reflection;
mod rest;
mod run;
mod settings;
mod slot;
mod snapshot;
mod state;
mod time;
mod tumble;

pub use body::{Body, Mobility};
pub use bounce::{Bounce, bounce};
pub use builder::BodyBuilder;
pub use event::{BodyId, Event, Impact, Overlap, Stall, StallCause};
pub use ledger::{Ledger, Totals};
pub use settings::WorldBuilder;
pub use state::World;
