//! Bodies, impulses, events, resting contact and the ledger.

mod body;
mod bounce;
mod builder;
mod compression;
mod impulse;
mod inertia;
mod reflection;

pub use body::{Body, Mobility};
pub use bounce::{Bounce, bounce};
pub use builder::BodyBuilder;
