//! Shapes.

use touchproof::{d2, d3};
use touchproof_dynamic::{Either, Error, Placed, Pose, Result, Shape};

use crate::edge::{axes, free_handle};
use crate::pose::tp_pose;
use crate::status::{call, tp_status};

/// A shape. It never changes.
pub struct tp_shape(pub(crate) Shape);

/// A shape at a pose of its dimension.
#[repr(C)]
pub struct tp_placed {
    pub shape: *const tp_shape,
    pub pose: tp_pose,
}

// SAFETY: a shape is only read, and may be shared between threads.
unsafe impl Sync for tp_placed {}

impl tp_placed {
    #[inline(always)]
    pub(crate) unsafe fn shape(&self) -> Result<&Shape> {
        Ok(&crate::edge::input("a placed shape's shape", self.shape)?.0)
    }

    #[inline(always)]
    pub(crate) unsafe fn planar(&self) -> Result<d2::Placed<'_>> {
        Ok(self.shape()?.0.get::<d2::Shape>()?.at(self.pose.planar()?))
    }

    #[inline(always)]
    pub(crate) unsafe fn spatial(&self) -> Result<d3::Placed<'_>> {
        Ok(self.shape()?.0.get::<d3::Shape>()?.at(self.pose.spatial()?))
    }

    /// Each dimension has its own call of `ask`. Poses that met in one enum first would be copied through memory.
    #[inline(always)]
    pub(crate) unsafe fn ask<'a, T>(&'a self, ask: impl FnOnce(&Placed<'a>) -> Result<T>) -> Result<T> {
        match self.shape()?.0 {
            Either::Two(_) => ask(&Placed(Either::Two(self.planar()?))),
            Either::Three(_) => ask(&Placed(Either::Three(self.spatial()?))),
        }
    }

    /// The same for a pair.
    #[inline(always)]
    pub(crate) unsafe fn ask_with<T>(
        &self,
        other: &Self,
        ask: impl FnOnce(&Placed, &Placed) -> Result<T>,
    ) -> Result<T> {
        match self.shape()?.0 {
            Either::Two(_) => ask(&Placed(Either::Two(self.planar()?)), &Placed(Either::Two(other.planar()?))),
            Either::Three(_) => ask(&Placed(Either::Three(self.spatial()?)), &Placed(Either::Three(other.spatial()?))),
        }
    }

    pub(crate) unsafe fn checked(&self) -> Result<Placed<'_>> {
        self.ask(|&placed| Ok(placed))
    }

    pub(crate) unsafe fn parts(&self) -> Result<(&Shape, Pose)> {
        self.pose.require(self.shape()?.dimension() as u32)?;
        Ok((self.shape()?, self.pose.checked()?))
    }
}

/// What a shape tells of itself.
#[repr(C)]
pub struct tp_shape_info {
    /// 2 or 3.
    pub dimension: u32,
    /// The edges that leave a mesh open. An open mesh is only its surface.
    pub open_edges: usize,
    /// The bounding radius about its origin.
    pub reach: f64,
    /// In 2D, the area.
    pub volume: f64,
    /// The centre of mass, in the shape's frame.
    pub center: [f64; 3],
    /// The inertia about that centre for a mass of 1.
    pub unit_inertia: [[f64; 3]; 3],
    pub reserved: [u64; 4],
}

#[inline]
unsafe fn build(shape: *mut *mut tp_shape, build: impl FnOnce() -> Result<Shape>) -> tp_status {
    call(|| take!(output(shape)).set_handle(tp_shape(build()?)))
}

/// A ball, or a disc, about the origin.
#[no_mangle]
pub unsafe extern "C" fn tp_shape_ball(dimension: u32, radius: f64, shape: *mut *mut tp_shape) -> tp_status {
    build(shape, || Shape::ball(axes(dimension)?, radius))
}

/// A box about the origin.
#[no_mangle]
pub unsafe extern "C" fn tp_shape_box(
    dimension: u32,
    half_extents: *const f64,
    shape: *mut *mut tp_shape,
) -> tp_status {
    build(shape, || Shape::cuboid(take!(vectors(half_extents, 1, dimension))))
}

/// What lies within a radius of the segment from `a` to `b`.
#[no_mangle]
pub unsafe extern "C" fn tp_shape_capsule(
    dimension: u32,
    a: *const f64,
    b: *const f64,
    radius: f64,
    shape: *mut *mut tp_shape,
) -> tp_status {
    build(shape, || Shape::capsule(take!(vectors(a, 1, dimension)), take!(vectors(b, 1, dimension)), radius))
}

/// An ellipsoid, or an ellipse, about the origin.
#[no_mangle]
pub unsafe extern "C" fn tp_shape_ellipsoid(dimension: u32, radii: *const f64, shape: *mut *mut tp_shape) -> tp_status {
    build(shape, || Shape::ellipsoid(take!(vectors(radii, 1, dimension))))
}

/// A cylinder about the origin, along z.
#[no_mangle]
pub unsafe extern "C" fn tp_shape_cylinder(half_height: f64, radius: f64, shape: *mut *mut tp_shape) -> tp_status {
    build(shape, || Shape::cylinder(half_height, radius))
}

/// A cone with its apex at z = half_height, and its base at z = -half_height.
#[no_mangle]
pub unsafe extern "C" fn tp_shape_cone(half_height: f64, radius: f64, shape: *mut *mut tp_shape) -> tp_status {
    build(shape, || Shape::cone(half_height, radius))
}

/// What lies behind the plane through the origin with this outward normal.
#[no_mangle]
pub unsafe extern "C" fn tp_shape_half_space(
    dimension: u32,
    normal: *const f64,
    shape: *mut *mut tp_shape,
) -> tp_status {
    build(shape, || Shape::half_space(take!(vectors(normal, 1, dimension))))
}

/// The convex hull of `count` points.
#[no_mangle]
pub unsafe extern "C" fn tp_shape_convex(
    dimension: u32,
    points: *const f64,
    count: usize,
    shape: *mut *mut tp_shape,
) -> tp_status {
    build(shape, || Shape::convex(axes(dimension)?, take!(vectors(points, count, dimension))))
}

/// A polygon. `points` has one ring after another, the outline and then its holes, and `ring_sizes` their counts.
#[no_mangle]
pub unsafe extern "C" fn tp_shape_polygon(
    points: *const f64,
    ring_sizes: *const usize,
    ring_count: usize,
    shape: *mut *mut tp_shape,
) -> tp_status {
    build(shape, || {
        let sizes = take!(array(ring_sizes, ring_count));
        let mut rest = take!(vectors(points, sizes.iter().fold(0, |sum, &size| size.saturating_add(sum)), 2));
        let rings: Vec<_> = sizes.iter().filter_map(|size| rest.split_off(..2 * size)).collect();
        let (outline, holes) = rings.split_first().ok_or_else(|| Error::argument("a polygon needs an outline"))?;
        Shape::polygon(outline, holes)
    })
}

/// A mesh, with three indices for each triangle. Where it is closed, it is the solid within.
#[no_mangle]
pub unsafe extern "C" fn tp_shape_mesh(
    vertices: *const f64,
    vertex_count: usize,
    triangles: *const u32,
    triangle_count: usize,
    shape: *mut *mut tp_shape,
) -> tp_status {
    build(shape, || Shape::mesh(take!(rows(vertices, vertex_count, 3)), take!(rows(triangles, triangle_count, 3))))
}

/// A ball about each of `count` points. One with a NaN is a missing reading, and the others keep their numbers.
#[no_mangle]
pub unsafe extern "C" fn tp_shape_point_cloud(
    dimension: u32,
    points: *const f64,
    count: usize,
    radius: f64,
    shape: *mut *mut tp_shape,
) -> tp_status {
    build(shape, || Shape::point_cloud(axes(dimension)?, take!(vectors(points, count, dimension)), radius))
}

/// The solid under a grid of heights, which come row by row. `spacing` is that of the columns along x, then that of the
/// rows along y. A NaN makes a hole. `base` is optional: the z at which the solid ends.
#[no_mangle]
pub unsafe extern "C" fn tp_shape_height_field(
    heights: *const f64,
    rows: usize,
    columns: usize,
    spacing: *const f64,
    base: *const f64,
    shape: *mut *mut tp_shape,
) -> tp_status {
    build(shape, || {
        let (heights, spacing) = (take!(rows(heights, rows, columns)), take!(array(spacing, 2)));
        Shape::height_field(heights, columns, [spacing[0], spacing[1]], base.as_ref().copied())
    })
}

/// Cubes on a grid, with three indices for each. Along each axis, cell i reaches from i * size to (i + 1) * size.
#[no_mangle]
pub unsafe extern "C" fn tp_shape_voxels(
    cells: *const i32,
    count: usize,
    size: f64,
    shape: *mut *mut tp_shape,
) -> tp_status {
    build(shape, || Shape::voxels(take!(rows(cells, count, 3)), size))
}

/// The union of placed shapes.
#[no_mangle]
pub unsafe extern "C" fn tp_shape_compound(
    parts: *const tp_placed,
    count: usize,
    shape: *mut *mut tp_shape,
) -> tp_status {
    build(shape, || {
        let part = |(at, part): (usize, &tp_placed)| {
            part.parts().map(|(shape, pose)| (shape.clone(), pose)).map_err(|error| error.in_row(at))
        };
        Shape::compound(&take!(array(parts, count)).iter().enumerate().map(part).collect::<Result<Vec<_>>>()?)
    })
}

/// A ball, capsule, box or hull, widened by a radius.
#[no_mangle]
pub unsafe extern "C" fn tp_shape_rounded(core: *const tp_shape, radius: f64, shape: *mut *mut tp_shape) -> tp_status {
    build(shape, || take!(input(core)).0.rounded(radius))
}

/// Its dimension and its mass properties, which take time on a large mesh.
#[no_mangle]
pub unsafe extern "C" fn tp_shape_get_info(shape: *const tp_shape, info: *mut tp_shape_info) -> tp_status {
    call(|| {
        let (tp_shape(shape), info) = (take!(input(shape)), take!(output(info)));
        let mass = shape.mass_properties();
        info.set(tp_shape_info {
            dimension: shape.dimension() as u32,
            open_edges: shape.open_edges(),
            reach: shape.reach(),
            volume: mass.volume,
            center: mass.center,
            unit_inertia: mass.unit_inertia,
            reserved: [0; 4],
        })
    })
}

#[no_mangle]
pub unsafe extern "C" fn tp_shape_free(shape: *mut tp_shape) {
    free_handle(shape);
}
