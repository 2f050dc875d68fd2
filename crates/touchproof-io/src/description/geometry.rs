//! The core of each type of shape.

use serde_json::Value;

use super::context::Context;
use super::sampled;
use crate::error::refuse;
use crate::json::fields::{self, Fields, in_range};
use crate::{Dimension, Mesh, Point, Polygon, Result, ShapeSpec, limits};

/// A shape in its own frame, before any widening radius. Files are loaded and `scale` is applied.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the fields are those of the JSON format, and each variant explains its own")]
pub enum Geometry {
    /// The origin alone; the ball's size is the shape's `radius`.
    Ball,
    /// The segment from `a` to `b`; the capsule's width is the shape's `radius`.
    Capsule { a: Point, b: Point },
    /// A box about the origin.
    Box { half_extents: Point },
    /// The hull of at least one point.
    Convex { vertices: Vec<Point> },
    /// A cylinder along z.
    Cylinder { half_height: f64, radius: f64 },
    /// A cone with its apex at +z and its origin at half height.
    Cone { half_height: f64, radius: f64 },
    /// An ellipse or ellipsoid.
    Ellipsoid { radii: Point },
    /// All points `p` with `normal · p <= 0`. The normal is not zero, and points out of the solid.
    HalfSpace { normal: Point },
    /// A region of the plane.
    Polygon(Polygon),
    /// The solid that the triangles enclose, or just their surface where it is open.
    Mesh(Mesh),
    /// The union of at least one part, each placed in the compound's frame.
    Compound { parts: Vec<ShapeSpec> },
    /// A ball about each point. One that is not finite is a missing reading.
    PointCloud { points: Vec<Point>, radius: f64 },
    /// The solid under rows of heights, as [`touchproof::Shape::height_field`] takes them.
    HeightField { heights: Vec<f64>, columns: usize, spacing: [f64; 2], base: Option<f64> },
    /// Cubes on a grid, as [`touchproof::Shape::voxels`] takes them.
    Voxels { cells: Vec<[i32; 3]>, size: f64 },
}

impl Geometry {
    /// Its `type` in JSON.
    pub fn type_name(&self) -> &'static str {
        match self {
            Self::Ball => "ball",
            Self::Capsule { .. } => "capsule",
            Self::Box { .. } => "box",
            Self::Convex { .. } => "convex",
            Self::Cylinder { .. } => "cylinder",
            Self::Cone { .. } => "cone",
            Self::Ellipsoid { .. } => "ellipsoid",
            Self::HalfSpace { .. } => "half_space",
            Self::Polygon(_) => "polygon",
            Self::Mesh(_) => "mesh",
            Self::Compound { .. } => "compound",
            Self::PointCloud { .. } => "point_cloud",
            Self::HeightField { .. } => "height_field",
            Self::Voxels { .. } => "voxels",
        }
    }

    /// Reads a shape that is spelt out in its fields, and is no compound.
    pub(super) fn read(kind: &str, fields: Fields, context: &mut Context) -> Result<Self> {
        let mut vector = |name, each| fields.required(name, |value| context.vector_of(value, each));
        Ok(match kind {
            "ball" => Self::Ball,
            "capsule" => Self::Capsule { a: vector("a", fields::number)?, b: vector("b", fields::number)? },
            "box" => Self::Box { half_extents: vector("half_extents", fields::non_negative)? },
            "ellipsoid" => Self::Ellipsoid { radii: vector("radii", fields::non_negative)? },
            "half_space" => Self::HalfSpace { normal: fields.required("normal", |value| normal(value, context))? },
            "convex" => Self::Convex { vertices: fields.required("vertices", |value| points(value, context))? },
            "polygon" => Self::Polygon(polygon(fields, context)?),
            "mesh" => Self::Mesh(mesh(fields, context)?),
            "point_cloud" => sampled::point_cloud(fields, context)?,
            "height_field" => sampled::height_field(fields)?,
            "voxels" => sampled::voxels(fields)?,
            _ => {
                let half_height = fields.required("half_height", fields::non_negative)?;
                let radius = fields.required("radius", fields::non_negative)?;
                if kind == "cone" { Self::Cone { half_height, radius } } else { Self::Cylinder { half_height, radius } }
            }
        })
    }

    /// Multiplies every length by the factor for its axis, and checks the results against the limit.
    pub(crate) fn scaled(mut self, scale: Point) -> Result<Self> {
        let stretch = |point: &mut [f64]| stretch(point, scale);
        match &mut self {
            Self::Ball | Self::HalfSpace { .. } => {}
            Self::Capsule { a, b } => stretch(a).and(stretch(b))?,
            Self::Box { half_extents: size } | Self::Ellipsoid { radii: size } => {
                stretch(size)?;
                *size = size.map(f64::abs);
            }
            Self::Convex { vertices } => vertices.iter_mut().try_for_each(|vertex| stretch(vertex))?,
            Self::Cylinder { half_height, radius } | Self::Cone { half_height, radius } => {
                (*half_height, *radius) = (in_range(*half_height * scale[0])?, in_range(*radius * scale[0])?);
            }
            Self::Polygon(Polygon { outer, holes }) => {
                holes.iter_mut().chain([outer]).flatten().try_for_each(|point| stretch(point))?;
            }
            Self::Mesh(Mesh { vertices, triangles }) => {
                vertices.iter_mut().try_for_each(|vertex| stretch(vertex))?;
                if scale.iter().filter(|&&factor| factor < 0.0).count() % 2 == 1 {
                    triangles.iter_mut().for_each(|triangle| triangle.reverse());
                }
            }
            Self::PointCloud { points, radius } => {
                *radius = in_range(*radius * scale[0].abs())?;
                let mut known = points.iter_mut().filter(|point| point.iter().all(|number| number.is_finite()));
                known.try_for_each(|point| stretch(point))?;
            }
            Self::HeightField { heights, spacing, base, .. } => {
                let mut lengths = heights.iter_mut().filter(|height| !height.is_nan()).chain(spacing).chain(base);
                lengths.try_for_each(|length| stretch(std::slice::from_mut(length)))?;
            }
            Self::Voxels { size, .. } => *size = in_range(*size * scale[0])?,
            // Only the polygons of one file come this way, and they all stand at the origin.
            Self::Compound { parts } => {
                for part in parts {
                    *part = ShapeSpec::new(part.geometry().clone().scaled(scale)?);
                }
            }
        }
        Ok(self)
    }
}

pub(super) fn stretch(point: &mut [f64], scale: Point) -> Result<()> {
    for (number, factor) in point.iter_mut().zip(scale) {
        *number = in_range(*number * factor)?;
    }
    Ok(())
}

fn normal(value: &Value, context: &mut Context) -> Result<Point> {
    match context.vector(value)? {
        [0.0, 0.0, 0.0] => refuse!("a normal cannot be zero"),
        normal => Ok(normal),
    }
}

fn points(value: &Value, context: &mut Context) -> Result<Vec<Point>> {
    let points = fields::list(value, limits::VERTICES, |point| context.vector(point))?;
    if points.is_empty() {
        refuse!("there must be at least one point");
    }
    Ok(points)
}

fn polygon(fields: Fields, context: &mut Context) -> Result<Polygon> {
    let mut ring = |value: &Value| Ok(points(value, context)?.iter().map(|&[x, y, _]| [x, y]).collect());
    let outer = fields.required("outer", &mut ring)?;
    let holes = fields.optional("holes", |holes| fields::list(holes, limits::VERTICES, ring))?;
    Ok(Polygon { outer, holes: holes.unwrap_or_default() })
}

fn mesh(fields: Fields, context: &mut Context) -> Result<Mesh> {
    let vertices = fields.required("vertices", |value| points(value, context))?;
    let corner = |value: &Value| fields::index_below(value, vertices.len() as u64).map(|index| index as u32);
    let triangle = |value: &Value| fields::array(value, "a list of 3 vertex indices", corner);
    let triangles = fields.required("triangles", |value| match fields::list(value, limits::VERTICES, triangle)? {
        triangles if triangles.is_empty() => refuse!("there must be at least one triangle"),
        triangles => Ok(triangles),
    })?;
    Ok(Mesh { vertices, triangles })
}

/// One type of shape, as JSON spells it.
pub(super) struct Kind {
    pub name: &'static str,
    pub other_names: &'static [&'static str],
    pub fields: &'static [&'static str],
    pub dimension: Option<Dimension>,
}

impl Kind {
    pub fn spellings(&self) -> impl Iterator<Item = &'static str> {
        [self.name].into_iter().chain(self.other_names.iter().copied())
    }
}

const fn kind(
    name: &'static str,
    other_names: &'static [&'static str],
    fields: &'static [&'static str],
    dimension: Option<Dimension>,
) -> Kind {
    Kind { name, other_names, fields, dimension }
}

pub(super) const KINDS: &[Kind] = &[
    kind("ball", &["circle", "sphere", "disc", "disk"], &["radius"], None),
    kind("capsule", &[], &["a", "b", "radius"], None),
    kind("box", &["rectangle", "cuboid"], &["half_extents", "radius"], None),
    kind(
        "convex",
        &["hull"],
        &["vertices", "file", "part", "unit", "up", "layers", "join", "faceting", "radius"],
        None,
    ),
    kind("cylinder", &[], &["half_height", "radius"], Some(Dimension::Three)),
    kind("cone", &[], &["half_height", "radius"], Some(Dimension::Three)),
    kind("ellipsoid", &["ellipse"], &["radii"], None),
    kind("half_space", &["halfspace"], &["normal"], None),
    kind(
        "polygon",
        &[],
        &["outer", "holes", "offset", "file", "part", "unit", "layers", "join", "faceting"],
        Some(Dimension::Two),
    ),
    kind(
        "mesh",
        &[],
        &["vertices", "triangles", "file", "part", "weld", "unit", "up", "faceting"],
        Some(Dimension::Three),
    ),
    kind("compound", &[], &["parts"], None),
    kind("point_cloud", &["pointcloud"], &["points", "file", "part", "unit", "up", "radius"], None),
    kind("height_field", &["heightfield"], &["heights", "spacing", "base"], Some(Dimension::Three)),
    kind("voxels", &[], &["cells", "size"], Some(Dimension::Three)),
];
