//! Shapes that need not be convex: polygons, meshes and compounds.

mod compound;
mod drawing;
pub(crate) mod facet;
mod mass;
mod mesh;
mod monotone;
mod polygon;
mod surface;
mod sweep;
mod winding;

pub(crate) use compound::{Compound, Form};
use polygon::Region;
use surface::Inside;
pub(crate) use surface::Surface;
pub(crate) use winding::ExactPoint;

use super::{Kind, Shape};
use crate::math::{Aabb, Vector};

/// The most points in a polygon, and vertices or triangles in a mesh.
const MAX_ELEMENTS: usize = 10_000_000;

#[derive(Debug)]
#[expect(clippy::large_enum_variant, reason = "the whole enum is boxed")]
pub(crate) enum Concave<V: Vector> {
    Surface(Surface<V>),
    Compound(Compound<V>),
}

impl<V: Vector> Concave<V> {
    fn into_shape(self) -> Shape<V> {
        Shape::of(Kind::Concave(Box::new(self)))
    }

    #[inline]
    pub fn reach(&self) -> f64 {
        match self {
            Self::Surface(surface) => surface.reach,
            Self::Compound(compound) => compound.reach,
        }
    }

    /// A box in the shape's frame that holds it.
    pub fn bounds(&self) -> &Aabb<V> {
        match self {
            Self::Surface(surface) => &surface.bounds,
            Self::Compound(compound) => &compound.bounds,
        }
    }
}

impl<V: Vector> Shape<V> {
    /// How many edges of a mesh, or of the meshes in a compound, have an odd number of triangles.
    ///
    /// A mesh with any is open: it is only a surface, which contains nothing and has no volume.
    pub fn open_edges(&self) -> usize {
        match self.0.concave() {
            Some(Concave::Surface(Surface { inside: Inside::Nothing { open_edges }, .. })) => *open_edges,
            Some(Concave::Compound(compound)) => compound.members.iter().map(|member| member.shape.open_edges()).sum(),
            _ => 0,
        }
    }
}
