//! Poses.

use touchproof::{d2, d3};
use touchproof_dynamic::{Either, Error, Pose, Result};

use crate::edge::axes;
use crate::status::{call, tp_status};

/// Where a shape stands. `{3, {x, y, z}, {0, 0, 0, 1}}` is not turned, and nor is `{2, {x, y}, {1, 0}}`.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct tp_pose {
    /// 2 or 3.
    pub dimension: u32,
    pub position: [f64; 3],
    /// The quaternion x, y, z, w; in 2D the cosine, the sine and two zeros. It need not have unit length.
    pub rotation: [f64; 4],
}

impl tp_pose {
    #[inline(always)]
    pub(crate) fn planar(&self) -> Result<d2::Pose> {
        #[cold]
        #[inline(never)]
        fn unusual(&tp_pose { position: [x, y, _], rotation: [cos, sin, ..], .. }: &tp_pose) -> Result<d2::Pose> {
            Ok(d2::Pose::new([x, y], [cos, sin])?)
        }
        self.require(2)?;
        let ([x, y, z], [cos, sin, third, fourth]) = (self.position, self.rotation);
        if z.abs() + third.abs() + fourth.abs() != 0.0 {
            return Err(Error::argument("a pose in 2D is {2, {x, y, 0}, {cos, sin, 0, 0}}"));
        }
        match d2::Pose::if_ordinary([x, y], [cos, sin]) {
            Some(pose) => Ok(pose),
            None => Ok(unusual(self)?),
        }
    }

    #[inline(always)]
    pub(crate) fn spatial(&self) -> Result<d3::Pose> {
        #[cold]
        #[inline(never)]
        fn unusual(pose: &tp_pose) -> Result<d3::Pose> {
            Ok(d3::Pose::new(pose.position, pose.rotation)?)
        }
        self.require(3)?;
        match d3::Pose::if_ordinary(self.position, self.rotation) {
            Some(pose) => Ok(pose),
            None => Ok(unusual(self)?),
        }
    }

    #[inline(always)]
    pub(crate) fn require(&self, dimension: u32) -> Result<()> {
        #[cold]
        fn mismatch(found: u32, wanted: u32) -> Error {
            Error::argument(format_args!("the pose's dimension is {found}, and must be {wanted} here"))
        }
        if self.dimension != dimension {
            return Err(mismatch(self.dimension, dimension));
        }
        Ok(())
    }

    pub(crate) fn checked(&self) -> Result<Pose> {
        Ok(Pose(if axes(self.dimension)? == 2 { Either::Two(self.planar()?) } else { Either::Three(self.spatial()?) }))
    }
}

impl From<Pose> for tp_pose {
    fn from(pose: Pose) -> Self {
        let mut row = [0.0; 7];
        pose.put(&mut row);
        match (pose.dimension(), row) {
            (2, [x, y, cos, sin, ..]) => Self { dimension: 2, position: [x, y, 0.0], rotation: [cos, sin, 0.0, 0.0] },
            (_, [x, y, z, rotation @ ..]) => Self { dimension: 3, position: [x, y, z], rotation },
        }
    }
}

/// A pose in 2D, turned anticlockwise by an angle in radians.
#[no_mangle]
pub unsafe extern "C" fn tp_pose_planar(x: f64, y: f64, angle: f64, pose: *mut tp_pose) -> tp_status {
    call(|| take!(output(pose)).set(Pose::from_parts(&[x, y], &[angle])?.into()))
}

/// From a homogeneous matrix by columns, as Eigen and OpenGL keep it: 9 numbers in 2D, and 16 in 3D.
/// One that scales, shears or mirrors by more than 1e-5 is refused.
#[no_mangle]
pub unsafe extern "C" fn tp_pose_from_matrix(dimension: u32, matrix: *const f64, pose: *mut tp_pose) -> tp_status {
    call(|| {
        let side = axes(dimension)? + 1;
        let found = Pose::from_matrix_columns(side - 1, take!(rows(matrix, side, side)))?;
        take!(output(pose)).set(found.into())
    })
}

/// The reverse.
#[no_mangle]
pub unsafe extern "C" fn tp_pose_to_matrix(pose: *const tp_pose, matrix: *mut f64) -> tp_status {
    call(|| {
        let (pose, mut by_rows) = (take!(input(pose)).checked()?, [0.0; 16]);
        let side = pose.dimension() + 1;
        pose.put_matrix(&mut by_rows);
        for (at, entry) in take!(outputs(matrix, side * side)).iter_mut().enumerate() {
            entry.write(by_rows[at % side * side + at / side]);
        }
        Ok(())
    })
}

/// First `inner`, then `outer`. The product may take the place of either.
#[no_mangle]
pub unsafe extern "C" fn tp_pose_compose(
    outer: *const tp_pose,
    inner: *const tp_pose,
    product: *mut tp_pose,
) -> tp_status {
    call(|| {
        let (outer, inner) = (*take!(input(outer)), *take!(input(inner)));
        let first = outer.checked()?;
        inner.require(outer.dimension)?;
        take!(output(product)).set(first.compose(&inner.checked()?)?.into())
    })
}

/// The pose that undoes one.
#[no_mangle]
pub unsafe extern "C" fn tp_pose_inverse(pose: *const tp_pose, inverse: *mut tp_pose) -> tp_status {
    call(|| take!(output(inverse)).set(take!(input(pose)).checked()?.inverse()?.into()))
}
