//! Vectors, rotations, poses and bounding boxes.

mod aabb;
mod lanes;
mod matrix;
mod pose;
mod rotation;
pub(crate) mod simd;
mod trio;
mod vector;

pub use aabb::Aabb;
pub(crate) use lanes::{Lanes, lanes_in};
pub(crate) use matrix::{Frame, Matrix};
pub use pose::Pose;
pub use rotation::{Rot2, Rot3, Rotation};
pub(crate) use simd::with_simd;
pub(crate) use trio::Trio;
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

/// The same value where `U` is its own type. It lets generic code call a kernel of one dimension, and costs nothing.
#[inline(always)]
pub(crate) fn cast<T: 'static, U: 'static>(value: &T) -> Option<&U> {
    (value as &dyn std::any::Any).downcast_ref()
}

/// The place and the value of the first of the highest numbers, found without a branch that could be mispredicted.
#[inline(always)]
pub(crate) fn highest(values: impl IntoIterator<Item = f64>) -> (usize, f64) {
    let (mut place, mut best) = (0, f64::NEG_INFINITY);
    for (index, value) in values.into_iter().enumerate() {
        (place, best) = (std::hint::select_unpredictable(value > best, index, place), larger(value, best));
    }
    (place, best)
}
