//! Spheres and capsules around the parts, and balls inside them, on lanes.

use fearless_simd::prelude::*;

use super::frames::UP;
use super::lanes::{Wide, WidePose, WideVec, exceeds, least_lane};
use super::{LANES, Mask, Proxy};

/// Where a part's bounding sphere stands.
pub(super) struct WideSphere<S: Simd> {
    pub center: WideVec<S>,
    /// Their product is more than rounding can change the part's side of any test by.
    pub error: Wide<S>,
    pub size: Wide<S>,
}

impl<S: Simd> WideSphere<S> {
    /// One side's pose or twist is applied to the other's points, so each error meets both sizes.
    #[inline(always)]
    pub fn margin_with(&self, other: &Self) -> Wide<S> {
        (self.error + other.error) * (self.size + other.size)
    }
}

#[inline(always)]
pub(super) fn next_lane(lanes: &mut Mask, open: Mask) -> Option<usize> {
    let left = *lanes & open;
    *lanes = left & left.wrapping_sub(1);
    (left != 0).then_some(left.trailing_zeros() as usize % LANES)
}

/// The lanes in which a point may be within a distance, given as its square.
#[inline(always)]
pub(super) fn near_box<S: Simd>(point: WideVec<S>, bounds: &[[f32; 3]; 2], square: Wide<S>) -> Mask {
    let outside = point - point.clamped(bounds);
    !exceeds(outside.dot(outside), square)
}

/// The segment of a part's capsule.
#[derive(Clone, Copy)]
pub(super) struct WideCapsule<S: Simd, const FUSED: bool = false> {
    pub center: WideVec<S, FUSED>,
    pub axis: WideVec<S, FUSED>,
    pub half_length: Wide<S>,
}

impl<S: Simd, const FUSED: bool> WideCapsule<S, FUSED> {
    #[inline(always)]
    pub fn new(simd: S, proxy: &Proxy, pose: &WidePose<S, FUSED>) -> Self {
        Self {
            center: pose.apply(WideVec::splat(simd, &proxy.capsule_center)),
            axis: pose.turn(WideVec::splat(simd, &proxy.capsule_axis)),
            half_length: Wide::splat(simd, proxy.capsule_half_length),
        }
    }

    /// The ends of the box around it, widened.
    #[inline(always)]
    pub fn bounds(&self, widening: Wide<S>) -> [WideVec<S, FUSED>; 2] {
        let axis = WideVec { x: self.axis.x.abs(), y: self.axis.y.abs(), z: self.axis.z.abs() };
        let half = WideVec { x: widening, y: widening, z: widening }.plus(axis, self.half_length);
        [self.center - half, self.center + half]
    }

    /// The lanes in which it is further than `far` from a box, and nearly the shortest way there.
    #[inline(always)]
    pub fn clears_box(&self, core: &[[f32; 3]; 2], far: Wide<S>) -> (Mask, WideVec<S, FUSED>) {
        let from = self.nearest(self.center.clamped(core));
        let to = from.clamped(core);
        let across = to - from;
        let gap = (to - self.center).dot(across) - self.extent(across);
        (exceeds(gap, far * across.length() * UP), across)
    }

    /// The same for another segment, with the point at which that way starts.
    #[inline(always)]
    pub fn clears(&self, other: &Self, far: Wide<S>) -> (Mask, WideVec<S, FUSED>, WideVec<S, FUSED>) {
        let from = self.nearest(other.nearest(self.nearest(other.center)));
        let across = other.nearest(from) - from;
        let gap = (other.center - self.center).dot(across) - self.extent(across) - other.extent(across);
        (exceeds(gap, far * across.length() * UP), from, across)
    }

    #[inline(always)]
    fn nearest(&self, point: WideVec<S, FUSED>) -> WideVec<S, FUSED> {
        let along = (point - self.center).dot(self.axis).max(-self.half_length).min(self.half_length);
        self.center.plus(self.axis, along)
    }

    #[inline(always)]
    fn extent(&self, along: WideVec<S, FUSED>) -> Wide<S> {
        along.dot(self.axis).abs() * self.half_length
    }
}

/// A part's inner balls at one configuration, and the distances of their centres from something.
pub(super) struct Balls<'a, S: Simd, const FUSED: bool = false> {
    proxy: &'a Proxy,
    pub centers: WideVec<S, FUSED>,
    pub distances: Wide<S>,
}

impl<'a, S: Simd, const FUSED: bool> Balls<'a, S, FUSED> {
    #[inline(always)]
    pub fn at_rest(simd: S, proxy: &'a Proxy) -> Self {
        Self { proxy, centers: WideVec::load(simd, &proxy.inner.centers), distances: Wide::splat(simd, 0.0) }
    }

    #[inline(always)]
    pub fn new(simd: S, proxy: &'a Proxy, pose: &WidePose<S, FUSED>) -> Self {
        let at_rest = Self::at_rest(simd, proxy);
        Self { centers: pose.apply(at_rest.centers), ..at_rest }
    }

    /// Whether the part is proved to come nearer than this.
    #[inline(always)]
    pub fn reach(&self, distance: Wide<S>) -> bool {
        exceeds(distance, self.distances - Wide::load_array_ref(distance.simd, &self.proxy.depths)) != 0
    }

    /// The centre of the nearest ball, and its depth.
    #[inline(always)]
    pub fn nearest(&self) -> (WideVec<S, FUSED>, f32) {
        let lane = least_lane(self.distances - Wide::load_array_ref(self.distances.simd, &self.proxy.inner.radii));
        (self.centers.lane(lane), self.proxy.depths[lane])
    }

    #[inline(always)]
    pub fn nearest_to(&mut self, point: WideVec<S, FUSED>) -> (WideVec<S, FUSED>, f32) {
        self.distances = (self.centers - point).length();
        self.nearest()
    }
}
