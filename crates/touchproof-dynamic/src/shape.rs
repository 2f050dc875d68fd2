//! Shapes.

use touchproof::{Vec2, Vec3, Vector};

use crate::either::{each, either, in_dimension, map};
use crate::numbers::{point, rows, vector};
use crate::{Either, Error, Placed, Point, Pose, Result, Tensor, pose};

/// A shape. A clone shares its geometry. Lists of points and of triangles are flat.
#[derive(Clone, Debug)]
pub struct Shape(pub either!(Shape));

/// See [`touchproof::MassProperties`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(missing_docs, reason = "the fields are the library's")]
pub struct MassProperties {
    pub volume: f64,
    pub center: Point,
    pub unit_inertia: Tensor,
}

/// See [`touchproof::Drawing`].
#[derive(Clone, Debug, PartialEq)]
#[expect(missing_docs, reason = "the fields are the library's")]
pub struct Drawing {
    pub vertices: Vec<Point>,
    pub outlines: Vec<Vec<u32>>,
    pub triangles: Vec<[u32; 3]>,
    pub ball_radius: Option<f64>,
    pub half_spaces: Vec<[Point; 2]>,
}

impl Shape {
    /// A ball, or a disc.
    pub fn ball(dimension: usize, radius: f64) -> Result<Self> {
        Ok(Self(in_dimension!(dimension, V => touchproof::Shape::<V>::ball(radius)?)))
    }

    /// What lies within a radius of a segment.
    pub fn capsule(a: &[f64], b: &[f64], radius: f64) -> Result<Self> {
        Ok(Self(in_dimension!(a.len(), V => {
            touchproof::Shape::capsule(vector::<V>("a", a)?, vector::<V>("b", b)?, radius)?
        })))
    }

    /// A box.
    pub fn cuboid(half_extents: &[f64]) -> Result<Self> {
        Ok(Self(in_dimension!(half_extents.len(), V => touchproof::Shape::cuboid(V::from_fn(|i| half_extents[i]))?)))
    }

    /// An ellipsoid, or an ellipse.
    pub fn ellipsoid(radii: &[f64]) -> Result<Self> {
        Ok(Self(in_dimension!(radii.len(), V => touchproof::Shape::ellipsoid(V::from_fn(|i| radii[i]))?)))
    }

    /// What lies behind the plane through the origin with this outward normal.
    pub fn half_space(normal: &[f64]) -> Result<Self> {
        Ok(Self(in_dimension!(normal.len(), V => touchproof::Shape::half_space(V::from_fn(|i| normal[i]))?)))
    }

    /// A cylinder along z.
    pub fn cylinder(half_height: f64, radius: f64) -> Result<Self> {
        Ok(Self(Either::Three(touchproof::Shape::cylinder(half_height, radius)?)))
    }

    /// A cone along z.
    pub fn cone(half_height: f64, radius: f64) -> Result<Self> {
        Ok(Self(Either::Three(touchproof::Shape::cone(half_height, radius)?)))
    }

    /// The convex hull of points.
    pub fn convex(dimension: usize, points: &[f64]) -> Result<Self> {
        Ok(Self(
            in_dimension!(dimension, V => touchproof::Shape::<V>::convex(rows::<_, { V::DIM }>("points", points)?)?),
        ))
    }

    /// A polygon with holes.
    pub fn polygon(outline: &[f64], holes: &[&[f64]]) -> Result<Self> {
        let holes = holes.iter().map(|hole| rows::<_, 2>("a hole", hole)).collect::<Result<Vec<_>>>()?;
        Ok(Self(Either::Two(touchproof::Shape::polygon_with_holes(rows::<_, 2>("the outline", outline)?, &holes)?)))
    }

    /// A triangle mesh.
    pub fn mesh(vertices: &[f64], triangles: &[u32]) -> Result<Self> {
        let (vertices, triangles) = (rows::<_, 3>("vertices", vertices)?, rows("triangles", triangles)?);
        Ok(Self(Either::Three(touchproof::Shape::mesh(vertices, triangles)?)))
    }

    /// A ball about each point. One with a NaN or an infinity is a missing reading.
    pub fn point_cloud(dimension: usize, points: &[f64], radius: f64) -> Result<Self> {
        Ok(Self(in_dimension!(dimension, V => {
            touchproof::Shape::<V>::point_cloud(rows::<_, { V::DIM }>("points", points)?, radius)?
        })))
    }

    /// The solid under rows of heights. See [`touchproof::Shape::height_field`].
    pub fn height_field(heights: &[f64], columns: usize, spacing: [f64; 2], base: Option<f64>) -> Result<Self> {
        Ok(Self(Either::Three(touchproof::Shape::height_field(heights, columns, spacing, base)?)))
    }

    /// Cubes on a grid, from three indices for each.
    pub fn voxels(cells: &[i32], size: f64) -> Result<Self> {
        Ok(Self(Either::Three(touchproof::Shape::voxels(rows("cells", cells)?, size)?)))
    }

    /// The union of shapes, each at a pose.
    pub fn compound(parts: &[(Self, Pose)]) -> Result<Self> {
        let dimension = parts.first().map_or(Vec3::DIM, |(shape, _)| shape.dimension());
        Ok(Self(in_dimension!(dimension, V => {
            let parts = parts.iter().map(|(shape, pose)| shape.typed_at::<V>(pose));
            touchproof::Shape::compound(&parts.collect::<Result<Vec<_>>>()?)?
        })))
    }

    /// The same shape, widened by a radius.
    pub fn rounded(&self, radius: f64) -> Result<Self> {
        Ok(Self(map!(&self.0, shape => shape.rounded(radius)?)))
    }

    /// The shape at a pose.
    #[inline(always)]
    pub fn at(&self, pose: &Pose) -> Result<Placed<'_>> {
        match (&self.0, &pose.0) {
            (Either::Two(shape), Either::Two(pose)) => Ok(Placed(Either::Two(shape.at(*pose)))),
            (Either::Three(shape), Either::Three(pose)) => Ok(Placed(Either::Three(shape.at(*pose)))),
            _ => Err(Error::mixed_dimensions()),
        }
    }

    /// The shape at the pose of this row.
    #[inline(always)]
    pub fn at_row(&self, row: &[f64]) -> Result<Placed<'_>> {
        Ok(Placed(map!(&self.0, shape => shape.at(pose::from_row(row)?))))
    }

    /// The library's shape and pose, if both are of the dimension that the caller works in.
    pub fn typed_at<V: Vector>(&self, pose: &Pose) -> Result<(touchproof::Shape<V>, touchproof::Pose<V>)> {
        Ok((self.0.get::<touchproof::Shape<V>>()?.clone(), *pose.0.get()?))
    }

    /// 2 or 3.
    #[inline]
    pub fn dimension(&self) -> usize {
        self.0.dimension()
    }

    /// The bounding radius about its origin.
    pub fn reach(&self) -> f64 {
        each!(&self.0, shape => shape.reach())
    }

    /// The count of a mesh's edges that leave it open.
    pub fn open_edges(&self) -> usize {
        each!(&self.0, shape => shape.open_edges())
    }

    /// Whether it is a half-space, or holds one.
    pub fn is_unbounded(&self) -> bool {
        each!(&self.0, shape => shape.at(touchproof::Pose::IDENTITY).bounding_sphere().radius().is_infinite())
    }

    /// A polygon cut into convex pieces. Other shapes have none.
    pub fn convex_pieces(&self) -> Option<Vec<Self>> {
        let pieces = self.0.get::<touchproof::Shape<Vec2>>().ok()?.convex_pieces()?;
        Some(pieces.into_iter().map(|piece| Self(Either::Two(piece))).collect())
    }

    /// Its volume, centre and inertia.
    pub fn mass_properties(&self) -> MassProperties {
        fn plain<V: Vector>(mass: touchproof::MassProperties<V>) -> MassProperties {
            let unit_inertia = V::inertia_to_tensor(mass.unit_inertia);
            MassProperties { volume: mass.volume, center: point(mass.center), unit_inertia }
        }
        each!(&self.0, shape => plain(shape.mass_properties()))
    }

    /// Its outlines or triangles, for a picture.
    pub fn drawing(&self) -> Drawing {
        each!(&self.0, shape => {
            let drawing = shape.drawing();
            Drawing {
                vertices: drawing.vertices.into_iter().map(point).collect(),
                outlines: drawing.outlines,
                triangles: drawing.triangles,
                ball_radius: drawing.ball_radius,
                half_spaces: drawing.half_spaces.into_iter().map(|plane| plane.map(point)).collect(),
            }
        })
    }
}
