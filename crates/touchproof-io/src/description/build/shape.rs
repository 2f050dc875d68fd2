//! Shapes and poses.

use std::any::Any;
use std::sync::OnceLock;

use touchproof::{Pose, Rotation, Shape, Vec2, Vec3, Vector};

use super::vector;
use crate::error::refuse;
use crate::{Geometry, Result, ShapeSpec};

/// The shape of one geometry, kept so that a file's hull or tree is built once however often it is named.
#[derive(Debug, Default)]
pub(crate) struct ShapeCache {
    planar: OnceLock<Result<Shape<Vec2>>>,
    spatial: OnceLock<Result<Shape<Vec3>>>,
}

impl ShapeSpec {
    /// The library's shape. `V` is the vector of the dimension that the description was read with.
    pub fn shape<V: Vector>(&self) -> Result<Shape<V>> {
        let (geometry, built) = (self.geometry(), &self.core.built);
        let core: &dyn Any = match V::DIM {
            2 => built.planar.get_or_init(|| planar(geometry)),
            _ => built.spatial.get_or_init(|| spatial(geometry)),
        };
        let core = core.downcast_ref::<Result<Shape<V>>>().expect("Vec2 and Vec3 are the only vectors").clone()?;
        Ok(if self.radius > 0.0 { core.rounded(self.radius)? } else { core })
    }

    /// Where the shape stands.
    pub fn pose<V: Vector>(&self) -> Result<Pose<V>> {
        let mut rotation = V::Rotation::IDENTITY.to_array();
        match self.rotation.as_ref().map(crate::Rotation::numbers) {
            Some(numbers) if numbers.len() == rotation.as_ref().len() => rotation.as_mut().copy_from_slice(numbers),
            Some(_) => refuse!("the rotation is not {}D", V::DIM),
            None => {}
        }
        Ok(Pose::new(vector::<V>(self.position), rotation)?)
    }
}

fn planar(geometry: &Geometry) -> Result<Shape<Vec2>> {
    match geometry {
        Geometry::Polygon(polygon) => Ok(Shape::polygon_with_holes(&polygon.outer, &polygon.holes)?),
        _ => in_any_dimension(geometry),
    }
}

fn spatial(geometry: &Geometry) -> Result<Shape<Vec3>> {
    match geometry {
        Geometry::Mesh(mesh) => Ok(Shape::mesh(&mesh.vertices, &mesh.triangles)?),
        Geometry::HeightField { heights, columns, spacing, base } => {
            Ok(Shape::height_field(heights, *columns, *spacing, *base)?)
        }
        Geometry::Voxels { cells, size } => Ok(Shape::voxels(cells, *size)?),
        Geometry::Cylinder { half_height, radius } => Ok(Shape::cylinder(*half_height, *radius)?),
        Geometry::Cone { half_height, radius } => Ok(Shape::cone(*half_height, *radius)?),
        _ => in_any_dimension(geometry),
    }
}

fn in_any_dimension<V: Vector>(geometry: &Geometry) -> Result<Shape<V>> {
    Ok(match geometry {
        Geometry::Ball => Shape::ball(0.0)?,
        Geometry::Capsule { a, b } => Shape::capsule(vector::<V>(*a), vector::<V>(*b), 0.0)?,
        Geometry::Box { half_extents } => Shape::cuboid(vector::<V>(*half_extents))?,
        Geometry::Convex { vertices } => Shape::convex(&vertices.iter().copied().map(vector).collect::<Vec<V>>())?,
        Geometry::PointCloud { points, radius } => {
            Shape::point_cloud(&points.iter().copied().map(vector).collect::<Vec<V>>(), *radius)?
        }
        Geometry::Ellipsoid { radii } => Shape::ellipsoid(vector::<V>(*radii))?,
        Geometry::HalfSpace { normal } => Shape::half_space(vector::<V>(*normal))?,
        Geometry::Compound { parts } => {
            let placed = |part: &ShapeSpec| -> Result<_> { Ok((part.shape()?, part.pose()?)) };
            let named = |(index, part)| placed(part).map_err(|error| error.in_item(index).in_field("parts"));
            Shape::compound(&parts.iter().enumerate().map(named).collect::<Result<Vec<_>>>()?)?
        }
        _ => refuse!("there is no {} in {}D", geometry.type_name(), V::DIM),
    })
}
