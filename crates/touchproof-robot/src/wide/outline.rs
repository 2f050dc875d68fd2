//! An obstacle for the filter: a rounded box around it. Boxes, balls and half-spaces are such boxes themselves.

use fearless_simd::Simd;
use touchproof::d3::{Aabb, Pose, Shape, Vec3};
use touchproof::{Rotation, Vector};

use super::LARGEST;
use super::frames::TEST_ERROR;
use super::lanes::{WidePose, single, single_pose};
use crate::collision::bounds::{box_corners, polytope_core, upright};

/// A shape fills a box if it comes this near to each corner, as a share of its reach. The margin is far larger.
const FILLS_WITHIN: f64 = 1e-8;

pub(crate) fn outward(bounds: &Aabb) -> [[f32; 3]; 2] {
    [single(bounds.min).map(f32::next_down), single(bounds.max).map(f32::next_up)]
}

/// In the obstacle's own frame.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Outline {
    Box { core: Aabb, radius: f64, is_filled: bool },
    HalfSpace { normal: Vec3 },
}

/// In the world.
#[derive(Clone, Copy, Debug)]
pub(crate) struct OrientedBox {
    pub(super) pose: [[f32; 3]; 4],
    pub(super) is_turned: bool,
    pub(super) core: [[f32; 3]; 2],
    pub(super) radius: f32,
    /// Whether the obstacle is all of it, so that whatever enters it collides.
    pub(super) is_filled: bool,
    pub(super) margin: f32,
}

impl OrientedBox {
    /// A pose in the box's frame. There a point's offset from the box is exactly normal to it.
    #[inline(always)]
    pub(super) fn view<S: Simd, const FUSED: bool>(&self, pose: &WidePose<S, FUSED>) -> WidePose<S, FUSED> {
        let own = WidePose::splat(pose.origin.x.simd, &self.pose);
        if self.is_turned { pose.seen_from(&own) } else { WidePose { origin: pose.origin - own.origin, ..*pose } }
    }
}

impl Outline {
    pub fn of(shape: &Shape) -> Self {
        if let Some((core, radius)) = polytope_core(shape) {
            let (placed, near) = (core.at(Pose::IDENTITY), FILLS_WITHIN * shape.reach());
            let core = placed.bounding_box();
            let is_reached = |&corner: &Vec3| placed.nearest_point(corner).is_ok_and(|found| found.distance <= near);
            return Self::Box { core, radius, is_filled: box_corners(core.min, core.max).iter().all(is_reached) };
        }
        let core = shape.at(Pose::IDENTITY).bounding_box();
        if !(core.max - core.min).length().is_finite() {
            let drawing = shape.drawing();
            if let ([[Vec3::ZERO, normal]], []) = (&drawing.half_spaces[..], &drawing.vertices[..]) {
                return Self::HalfSpace { normal: *normal };
            }
        }
        Self::Box { core, radius: 0.0, is_filled: false }
    }

    pub fn half_space_normal(&self) -> Option<Vec3> {
        if let Self::HalfSpace { normal } = self { Some(*normal) } else { None }
    }

    /// `None` where it is too large or too far away for single precision.
    pub fn at(&self, pose: &Pose) -> Option<OrientedBox> {
        let (pose, core, radius, is_filled, reach) = match *self {
            Self::Box { core, radius, is_filled } => {
                (*pose, [single(core.min), single(core.max)], radius, is_filled, core.min.length() + core.max.length())
            }
            Self::HalfSpace { normal } => {
                let turned = Pose::from_parts(pose.position(), pose.rotation() * upright(normal).inverse()).ok()?;
                (turned, [[f32::MIN; 3], [f32::MAX, f32::MAX, 0.0]], 0.0, true, 0.0)
            }
        };
        let size = pose.position().length() + reach + radius;
        let is_turned = pose.rotation().to_array()[..3] != [0.0; 3];
        let (pose, margin) = (single_pose(&pose), size as f32 * TEST_ERROR);
        (size <= LARGEST).then_some(OrientedBox { pose, is_turned, core, radius: radius as f32, is_filled, margin })
    }
}
