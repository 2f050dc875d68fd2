//! Vectors and poses on lanes. All of it must be inlined into a kernel to get that kernel's instruction set.
//!
//! With `FUSED`, a product and a sum are rounded only once on processors that can. Every error bound holds either way.

use std::f32::consts::{FRAC_1_PI, PI};
use std::ops::{Add, Mul, Sub};

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, mask32x16};
use touchproof::Rotation;
use touchproof::d3::{Pose, Vec3};

use super::{LANES, Mask};

pub(super) type Wide<S> = f32x16<S>;
pub(super) type FusedVec<S> = WideVec<S, true>;
pub(super) type FusedPose<S> = WidePose<S, true>;

pub(super) fn single(vector: Vec3) -> [f32; 3] {
    [vector.x as f32, vector.y as f32, vector.z as f32]
}

/// The three axes, then the origin.
pub(super) fn single_pose(pose: &Pose) -> [[f32; 3]; 4] {
    let [x, y, z] = pose.rotation().columns();
    [single(x), single(y), single(z), single(pose.position())]
}

#[inline(always)]
pub(super) fn mul_add<S: Simd, const FUSED: bool>(a: Wide<S>, b: Wide<S>, c: Wide<S>) -> Wide<S> {
    if FUSED { a.mul_add(b, c) } else { a * b + c }
}

/// A bit for each lane in which the first is the greater.
#[inline(always)]
pub(super) fn exceeds<S: Simd>(a: Wide<S>, b: Wide<S>) -> Mask {
    a.simd_gt(b).to_bitmask() as Mask
}

#[inline(always)]
pub(super) fn least_lane<S: Simd>(values: Wide<S>) -> usize {
    (!exceeds(values, Wide::splat(values.simd, values.reduce_min()))).trailing_zeros() as usize % LANES
}

#[inline(always)]
pub(super) fn in_all_lanes<S: Simd>(value: &Wide<S>, lane: usize) -> Wide<S> {
    Wide::splat(value.simd, value.as_array()[lane % LANES])
}

/// Each is right to 10 u for an angle that is off by at most `3 u` times itself.
///
/// The angle is reduced by half turns. Within a quarter turn the series' remainders are below u, and each term of
/// Horner's rule is rounded at most three times for each square in it.
#[inline(always)]
pub(super) fn sin_cos<S: Simd, const FUSED: bool>(angle: Wide<S>) -> [Wide<S>; 2] {
    /// Adding and subtracting this rounds to a whole number.
    const WHOLE: f32 = 1.5 * (1 << 23) as f32;
    const SINE: [f32; 5] = [1.0 / 362_880.0, -1.0 / 5040.0, 1.0 / 120.0, -1.0 / 6.0, 1.0];
    const COSINE: [f32; 6] = [-1.0 / 3_628_800.0, 1.0 / 40_320.0, -1.0 / 720.0, 1.0 / 24.0, -0.5, 1.0];
    let half_turns = (angle * FRAC_1_PI + WHOLE) - WHOLE;
    let turns = half_turns * 0.5;
    let sign = (turns - ((turns + WHOLE) - WHOLE)).abs() * -4.0 + 1.0;
    let rest = angle - half_turns * PI;
    let square = rest * rest;
    let (mut sin, mut cos) =
        (Wide::splat(angle.simd, -1.0 / 39_916_800.0), Wide::splat(angle.simd, 1.0 / 479_001_600.0));
    for term in SINE {
        sin = mul_add::<S, FUSED>(sin, square, Wide::splat(angle.simd, term));
    }
    for term in COSINE {
        cos = mul_add::<S, FUSED>(cos, square, Wide::splat(angle.simd, term));
    }
    [sin * (rest * sign), cos * sign]
}

#[derive(Clone, Copy)]
pub(super) struct WideVec<S: Simd, const FUSED: bool = false> {
    pub x: Wide<S>,
    pub y: Wide<S>,
    pub z: Wide<S>,
}

impl<S: Simd, const FUSED: bool> WideVec<S, FUSED> {
    #[inline(always)]
    pub fn splat(simd: S, &[x, y, z]: &[f32; 3]) -> Self {
        Self { x: Wide::splat(simd, x), y: Wide::splat(simd, y), z: Wide::splat(simd, z) }
    }

    #[inline(always)]
    pub fn load(simd: S, [x, y, z]: &[[f32; LANES]; 3]) -> Self {
        Self { x: Wide::load_array_ref(simd, x), y: Wide::load_array_ref(simd, y), z: Wide::load_array_ref(simd, z) }
    }

    /// One lane's vector, in all of them.
    #[inline(always)]
    pub fn lane(&self, lane: usize) -> Self {
        Self { x: in_all_lanes(&self.x, lane), y: in_all_lanes(&self.y, lane), z: in_all_lanes(&self.z, lane) }
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> Wide<S> {
        mul_add::<S, FUSED>(self.z, other.z, mul_add::<S, FUSED>(self.y, other.y, self.x * other.x))
    }

    /// The sum with a multiple of another.
    #[inline(always)]
    pub fn plus(self, other: Self, factor: Wide<S>) -> Self {
        Self {
            x: mul_add::<S, FUSED>(other.x, factor, self.x),
            y: mul_add::<S, FUSED>(other.y, factor, self.y),
            z: mul_add::<S, FUSED>(other.z, factor, self.z),
        }
    }

    #[inline(always)]
    pub fn cross(self, other: Self) -> Self {
        Self {
            x: mul_add::<S, FUSED>(self.y, other.z, -(self.z * other.y)),
            y: mul_add::<S, FUSED>(self.z, other.x, -(self.x * other.z)),
            z: mul_add::<S, FUSED>(self.x, other.y, -(self.y * other.x)),
        }
    }

    /// Never too short for underflow's sake, and never zero.
    #[inline(always)]
    pub fn length(self) -> Wide<S> {
        const LOST_TO_UNDERFLOW: f32 = 1e-30;
        (self.dot(self) + LOST_TO_UNDERFLOW).sqrt()
    }

    /// The nearest point of a box.
    #[inline(always)]
    pub fn clamped(self, [min, max]: &[[f32; 3]; 2]) -> Self {
        self.max(Self::splat(self.x.simd, min)).min(Self::splat(self.x.simd, max))
    }

    #[inline(always)]
    pub fn max(self, other: Self) -> Self {
        Self { x: self.x.max(other.x), y: self.y.max(other.y), z: self.z.max(other.z) }
    }

    #[inline(always)]
    pub fn min(self, other: Self) -> Self {
        Self { x: self.x.min(other.x), y: self.y.min(other.y), z: self.z.min(other.z) }
    }

    #[inline(always)]
    pub fn select(mask: mask32x16<S>, yes: Self, no: Self) -> Self {
        Self { x: mask.select(yes.x, no.x), y: mask.select(yes.y, no.y), z: mask.select(yes.z, no.z) }
    }

    #[inline(always)]
    pub fn copy_lane(&mut self, slot: usize, from: &Self, lane: usize) {
        (self.x[slot], self.y[slot], self.z[slot]) = (from.x[lane], from.y[lane], from.z[lane]);
    }
}

impl<S: Simd, const FUSED: bool> Add for WideVec<S, FUSED> {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y, z: self.z + other.z }
    }
}

impl<S: Simd, const FUSED: bool> Sub for WideVec<S, FUSED> {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y, z: self.z - other.z }
    }
}

impl<S: Simd, const FUSED: bool> Mul<Wide<S>> for WideVec<S, FUSED> {
    type Output = Self;
    #[inline(always)]
    fn mul(self, factor: Wide<S>) -> Self {
        Self { x: self.x * factor, y: self.y * factor, z: self.z * factor }
    }
}

#[derive(Clone, Copy)]
pub(super) struct WidePose<S: Simd, const FUSED: bool = false> {
    pub axes: [WideVec<S, FUSED>; 3],
    pub origin: WideVec<S, FUSED>,
}

impl<S: Simd, const FUSED: bool> WidePose<S, FUSED> {
    #[inline(always)]
    pub fn splat(simd: S, [x, y, z, origin]: &[[f32; 3]; 4]) -> Self {
        let axes = [WideVec::splat(simd, x), WideVec::splat(simd, y), WideVec::splat(simd, z)];
        Self { axes, origin: WideVec::splat(simd, origin) }
    }

    #[inline(always)]
    pub fn lane(&self, lane: usize) -> Self {
        let [x, y, z] = &self.axes;
        Self { axes: [x.lane(lane), y.lane(lane), z.lane(lane)], origin: self.origin.lane(lane) }
    }

    #[inline(always)]
    pub fn turn(&self, local: WideVec<S, FUSED>) -> WideVec<S, FUSED> {
        (self.axes[0] * local.x).plus(self.axes[1], local.y).plus(self.axes[2], local.z)
    }

    #[inline(always)]
    pub fn turn_back(&self, vector: WideVec<S, FUSED>) -> WideVec<S, FUSED> {
        WideVec { x: self.axes[0].dot(vector), y: self.axes[1].dot(vector), z: self.axes[2].dot(vector) }
    }

    #[inline(always)]
    pub fn apply(&self, local: WideVec<S, FUSED>) -> WideVec<S, FUSED> {
        self.turn(local) + self.origin
    }

    #[inline(always)]
    pub fn seen_from(&self, other: &Self) -> Self {
        let [x, y, z] = self.axes;
        let axes = [other.turn_back(x), other.turn_back(y), other.turn_back(z)];
        Self { axes, origin: other.turn_back(self.origin - other.origin) }
    }
}

/// A rigid velocity: the spin, and the velocity of the point at the world's origin.
#[derive(Clone, Copy)]
pub(super) struct WideTwist<S: Simd, const FUSED: bool = false> {
    pub spin: WideVec<S, FUSED>,
    pub velocity: WideVec<S, FUSED>,
}

impl<S: Simd, const FUSED: bool> WideTwist<S, FUSED> {
    #[inline(always)]
    pub fn at(&self, point: WideVec<S, FUSED>) -> WideVec<S, FUSED> {
        self.velocity + self.spin.cross(point)
    }

    #[inline(always)]
    pub fn relative_to(&self, other: &Self) -> Self {
        Self { spin: self.spin - other.spin, velocity: self.velocity - other.velocity }
    }

    #[inline(always)]
    pub fn lane(&self, lane: usize) -> Self {
        Self { spin: self.spin.lane(lane), velocity: self.velocity.lane(lane) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sines_and_cosines_keep_their_bound() {
        let (simd, mut rng) = (fearless_simd::Fallback::new(), fastrand::Rng::with_seed(1));
        for round in 0..40_000 {
            let angle = (rng.f64() * 2.0 - 1.0) * [1e-3, 2.0, 7.0, 1e3][round % 4];
            let [sin, cos] = sin_cos::<_, false>(Wide::splat(simd, angle as f32));
            let error = (f64::from(sin[0]) - angle.sin()).abs().max((f64::from(cos[0]) - angle.cos()).abs());
            assert!(error <= (10.0 + 3.0 * angle.abs()) * f64::from(f32::EPSILON) / 2.0, "{angle}: {error}");
        }
    }
}
