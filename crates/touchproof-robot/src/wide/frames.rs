//! Forward kinematics on lanes, with a bound on its error.
//!
//! With u = 2⁻²⁴, a frame's matrix is off, in the spectral norm, by its parent's error and:
//! - 12 u from rounding the fixed rotation and multiplying by it (4 u in each of nine entries);
//! - 15 u from the sine and cosine, 5 u from multiplying by them, and 3 u times the angle.
//!
//! Its origin is off by its parent's, the parent's matrix error times the offset, and 9 u times the *size*: the sum of
//! all lengths from the world's origin to it. So a point is off by less than the frame's *error* times its size, where
//! the error grows by [`FRAME_ERROR`] and [`ANGLE_ERROR`] times the angle at each frame.

use std::sync::Arc;

use fearless_simd::prelude::*;
use touchproof::d3::{Pose, Rot3, Vec3};
use touchproof::{Rotation, Vector};

use super::lanes::{Wide, WidePose, WideTwist, WideVec, sin_cos, single_pose};
use super::proxy::MOST_CORNERS;
use super::{LARGEST, Proxy};
use crate::collision::bounds::upright;
use crate::collision::part::Part;
use crate::kinematics::{Coupling, JointKind, Kinematics};

const U: f32 = f32::EPSILON / 2.0;
const FRAME_ERROR: f32 = 48.0 * U;
const ANGLE_ERROR: f32 = 4.0 * U;
/// What any one test adds, as a share of the sizes of both sides: it turns a point at most twice (12 u each), takes a
/// few differences and products of unit vectors (under 40 u), and starts from rounded data (6 u).
pub(super) const TEST_ERROR: f32 = 96.0 * U;
/// A search writes a corner's index over the last bits of its height, which moves it by under 2 u for each index. So the
/// corner that it chooses may be lower than the highest by twice that, as a share of the part's size.
pub(super) const CHOICE_ERROR: f32 = 4.0 * MOST_CORNERS as f32 * U;
/// Keeps the square of a margin clear of underflow.
pub(super) const LEAST_SIZE: f32 = 1e-6;
/// Rounds up a bound that is worked out in single precision.
pub(super) const UP: f32 = 1.0 + TEST_ERROR;
/// The largest value of a frame. The error stays far below one, so that its square does not count.
pub(super) const LARGEST_VALUE: f64 = 1e3;
const MOST_FRAMES: usize = 256;

/// A frame, turned so that its axis is z.
#[derive(Debug)]
pub(super) struct Step {
    /// Zero for the base, and otherwise one more than the frame's index.
    parent: usize,
    offset: [[f32; 3]; 4],
    length: f32,
    kind: JointKind,
    pub coupling: Coupling,
}

/// The robot in single precision.
#[derive(Debug)]
pub(crate) struct Chain {
    pub(super) steps: Vec<Step>,
    /// For each part, its frame as for a [parent](Step::parent).
    pub(super) parts: Vec<(usize, Arc<Proxy>)>,
    /// No frame's value is too large while no value of a configuration is beyond this.
    pub(super) largest_value: f64,
}

#[inline(always)]
pub(super) fn slot(frame: Option<usize>) -> usize {
    frame.map_or(0, |frame| frame + 1)
}

impl Chain {
    pub fn new(kinematics: &Kinematics, parts: &[Part]) -> Option<Self> {
        let turn = |frame: Option<usize>| frame.map_or(Rot3::IDENTITY, |frame| upright(kinematics.frames[frame].axis));
        let turned = |frame, offset: Option<Pose>| {
            let pose = Pose::from_parts(Vec3::ZERO, turn(frame)).and_then(|turn| turn * offset.unwrap_or_default());
            pose.ok().filter(|pose| pose.position().length() <= LARGEST)
        };
        let (mut steps, mut largest_value) = (Vec::new(), LARGEST_VALUE);
        for (index, frame) in kinematics.frames.iter().enumerate() {
            let (mount, coupling) = (turned(frame.mount.frame, frame.mount.offset)?, frame.coupling);
            if coupling.offset.abs() > LARGEST_VALUE || kinematics.chain(&frame.mount).nth(MOST_FRAMES).is_some() {
                return None;
            }
            let offset = Pose::from_parts(mount.position(), mount.rotation() * turn(Some(index)).inverse()).ok()?;
            let (parent, length) = (slot(frame.mount.frame), offset.position().length() as f32);
            steps.push(Step { parent, offset: single_pose(&offset), length, kind: frame.kind, coupling });
            largest_value = largest_value.min(LARGEST_VALUE / coupling.multiplier.abs());
        }
        let with_proxy = |part: &Part| {
            let pose = turned(part.mount.frame, part.mount.offset).filter(|_| part.shape.reach() <= LARGEST)?;
            Some((slot(part.mount.frame), part.proxy.get_or_init(|| Proxy::new(part, &pose).into()).clone()))
        };
        Some(Self { steps, parts: parts.iter().map(with_proxy).collect::<Option<_>>()?, largest_value })
    }

    /// Fills in the frame of a step, whose parent is in place.
    #[inline(always)]
    pub(super) fn place<S: Simd, const FUSED: bool>(
        &self,
        index: usize,
        value: Wide<S>,
        frames: &mut [WideFrame<S, FUSED>],
    ) {
        let (step, (above, rest)) = (&self.steps[index], frames.split_at_mut(index + 1));
        let (parent, frame) = (&above[step.parent], &mut rest[0]);
        let WidePose { axes: [x, y, z], origin } = WidePose::splat(value.simd, &step.offset);
        let [x, y, z] = [parent.pose.turn(x), parent.pose.turn(y), parent.pose.turn(z)];
        let origin = parent.pose.apply(origin);
        (frame.error, frame.size) = (parent.error + FRAME_ERROR, parent.size + step.length);
        if step.kind == JointKind::Revolute {
            let [sin, cos] = sin_cos::<S, FUSED>(value);
            frame.pose = WidePose { axes: [(x * cos).plus(y, sin), (y * cos).plus(x, -sin), z], origin };
            frame.error += value.abs() * ANGLE_ERROR;
        } else {
            frame.pose = WidePose { axes: [x, y, z], origin: origin.plus(z, value) };
            frame.size += value.abs();
        }
    }

    /// Gives a frame that is in place its twist, from the rate of its value.
    #[inline(always)]
    pub(super) fn drive<S: Simd, const FUSED: bool>(
        &self,
        index: usize,
        rate: Wide<S>,
        frames: &mut [WideFrame<S, FUSED>],
    ) {
        let (step, pose) = (&self.steps[index], &frames[index + 1].pose);
        let (WideTwist { spin, velocity }, rate) = (frames[step.parent].twist, pose.axes[2] * rate);
        frames[index + 1].twist = match step.kind {
            JointKind::Revolute => WideTwist { spin: spin + rate, velocity: velocity + pose.origin.cross(rate) },
            JointKind::Prismatic => WideTwist { spin, velocity: velocity + rate },
        };
    }

    pub(super) fn frames<S: Simd, const FUSED: bool>(&self, simd: S, base: &Pose) -> Vec<WideFrame<S, FUSED>> {
        let (zero, size) = (WideVec::splat(simd, &[0.0; 3]), Wide::splat(simd, base.position().length() as f32));
        let (pose, twist) = (WidePose::splat(simd, &single_pose(base)), WideTwist { spin: zero, velocity: zero });
        vec![WideFrame { pose, twist, error: Wide::splat(simd, FRAME_ERROR), size }; self.steps.len() + 1]
    }
}

#[derive(Clone, Copy)]
pub(super) struct WideFrame<S: Simd, const FUSED: bool = false> {
    pub pose: WidePose<S, FUSED>,
    /// Only set in a motion.
    pub twist: WideTwist<S, FUSED>,
    pub error: Wide<S>,
    pub size: Wide<S>,
}
