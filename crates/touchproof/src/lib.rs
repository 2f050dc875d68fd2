//! Exact collision verdicts with checkable proofs, and bounces that conserve, in 2D and 3D.
#![allow(dead_code, unused_imports)]

mod error;
mod exact;
mod math;
mod shape;

pub use error::{Error, MAX_MAGNITUDE};
pub use exact::Number;
pub use math::{Aabb, Angular, Pose, Rot2, Rot3, Rotation, Vec2, Vec3, Vector};
pub use shape::{Drawing, MassProperties, Placed, Shape};
