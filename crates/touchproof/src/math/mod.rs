//! Vectors, rotations, poses and bounding boxes.

mod aabb;
mod matrix;
mod pose;
mod rotation;
mod vector;

pub use aabb::Aabb;
pub(crate) use matrix::{Frame, Matrix};
pub use pose::Pose;
pub use rotation::{Rot2, Rot3, Rotation};
pub(crate) use vector::VectorExt;
pub use vector::{Angular, Vec2, Vec3, Vector};

mod sealed {
    pub trait Sealed {}
}

/// The largest relative error of one rounded operation, written `u` in the derivations.
pub(crate) const ROUNDING: f64 = f64::EPSILON / 2.0;

/// Two to the given power, which must be that of a normal number.
pub(crate) const fn power_of_two(exponent: i32) -> f64 {
    f64::from_bits(((exponent + f64::MAX_EXP - 1) as u64) << (f64::MANTISSA_DIGITS - 1))
}

/// The larger of two numbers that are not NaN: one instruction, where `f64::max` takes several.
#[inline(always)]
pub(crate) fn larger(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

/// The smaller of two numbers that are not NaN.
#[inline(always)]
pub(crate) fn smaller(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}
