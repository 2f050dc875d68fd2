//! Composite shapes, which need not be convex: polygons, meshes and compounds.
//!
//! A point cloud is a compound, and height fields and voxel grids are meshes.
//!
//! This is the only file that matches on their kind. The mid phase sees any shape as parts, each of which is convex or
//! a surface of facets.

mod compound;
mod crossing;
mod drawing;
pub(crate) mod facet;
mod height_field;
mod mass;
mod mesh;
mod monotone;
mod plane_sweep;
mod point_cloud;
mod polygon;
mod surface;
mod voxels;
mod winding;
mod winding_grid;

use std::borrow::Cow;

#[cfg(feature = "serde")]
use super::recipe::Recipe;

use super::convex::Convex;
use super::drawing::Drawing;
use super::mass::MassProperties;
use super::{Kind, Shape};
use crate::bvh::StaticTree;
use crate::math::{Aabb, Vector};
pub(crate) use compound::Compound;
pub(crate) use crossing::Approach;
pub(crate) use surface::{Sides, Surface};
pub(crate) use winding::ExactPoint;

/// The most points in a polygon, and vertices or triangles in a mesh.
const MAX_ELEMENTS: usize = 10_000_000;

#[derive(Debug)]
#[expect(clippy::large_enum_variant, reason = "the whole enum is boxed")]
pub(crate) enum Composite<V: Vector> {
    Surface(Surface<V>),
    Compound(Compound<V>),
}

impl<V: Vector> Composite<V> {
    #[inline(never)]
    fn into_shape(self) -> Shape<V> {
        Shape::of(Kind::Composite(Box::new(self)))
    }

    #[inline]
    pub fn reach(&self) -> f64 {
        match self {
            Self::Surface(surface) => surface.reach,
            Self::Compound(compound) => compound.reach,
        }
    }

    #[inline]
    pub fn as_part(&self) -> Result<PartShape<'_, V>, &Compound<V>> {
        match self {
            Self::Surface(surface) => Ok(PartShape::Surface(surface)),
            Self::Compound(compound) => Err(compound),
        }
    }

    pub fn drawing(&self) -> Drawing<V> {
        match self {
            Self::Surface(surface) => surface.drawing(),
            Self::Compound(compound) => compound.drawing(),
        }
    }

    pub fn mass_properties(&self) -> MassProperties<V> {
        // Integrating about the middle keeps the sums from cancelling where the shape is far from its origin.
        let middle = self.bounds().center();
        match self {
            Self::Surface(surface) => surface.moments(middle).properties(middle),
            Self::Compound(compound) => match compound.half_spaces.first() {
                Some(&unbounded) => compound.member(unbounded).shape.mass_properties(),
                None => compound.moments(middle).properties(middle),
            },
        }
    }

    fn open_edges(&self) -> usize {
        match self {
            Self::Surface(surface) => surface.open_edges(),
            Self::Compound(compound) if compound.as_cloud().is_some() => 0,
            Self::Compound(compound) => compound.members().map(|member| member.shape.open_edges()).sum(),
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
        self.0.as_composite().map_or(0, Composite::open_edges)
    }
}

/// A shape that is no compound.
#[derive(Clone, Copy, Debug)]
pub(crate) enum PartShape<'a, V: Vector> {
    Convex(&'a Convex<V>),
    Surface(&'a Surface<V>),
}

impl<'a, V: Vector> PartShape<'a, V> {
    #[inline(always)]
    pub fn as_convex(self) -> Option<&'a Convex<V>> {
        match self {
            Self::Convex(convex) => Some(convex),
            Self::Surface(_) => None,
        }
    }

    #[inline(always)]
    pub fn as_surface(self) -> Option<&'a Surface<V>> {
        match self {
            Self::Convex(_) => None,
            Self::Surface(surface) => Some(surface),
        }
    }

    #[inline]
    pub fn is_unbounded(self) -> bool {
        self.as_convex().is_some_and(Convex::is_unbounded)
    }

    /// The tree of the convex pieces that fill a polygon or cover a mesh; `None` where the part is one piece.
    pub fn piece_tree(self) -> Option<&'a StaticTree> {
        let surface = self.as_surface()?;
        Some(surface.region.as_ref().map_or(&surface.tree, |region| &region.pieces(surface).tree))
    }

    /// The piece that has this number in [`piece_tree`](Self::piece_tree).
    #[inline]
    pub fn piece(self, index: usize) -> Cow<'a, Convex<V>> {
        match self.as_surface().and_then(|surface| Some(surface.region.as_ref()?.pieces(surface))) {
            Some(pieces) => Cow::Borrowed(&pieces.shapes[index]),
            None => self.element(index),
        }
    }

    /// A facet of the boundary, or the whole part if it is convex.
    #[inline]
    pub fn element(self, index: usize) -> Cow<'a, Convex<V>> {
        match self {
            Self::Convex(convex) => Cow::Borrowed(convex),
            Self::Surface(surface) => Cow::Owned(facet::piece(surface.corners(index))),
        }
    }

    #[inline]
    pub fn reach(&self) -> f64 {
        match self {
            Self::Convex(convex) => convex.reach,
            Self::Surface(surface) => surface.reach,
        }
    }

    /// The widening, which is around the core and not in its bounds.
    #[inline]
    pub fn radius(&self) -> f64 {
        self.as_convex().map_or(0.0, |convex| convex.radius)
    }

    /// A box that holds the core, to within 8u of its reach.
    #[inline]
    pub fn core_bounds(&self) -> Aabb<V> {
        match self {
            Self::Convex(convex) => convex.core.local_bounds(),
            Self::Surface(surface) => surface.bounds,
        }
    }

    /// A point that is furthest along a unit direction, to round-off.
    pub fn support(&self, direction: V) -> V {
        match self {
            Self::Convex(convex) => convex.core.support(direction) + direction * convex.radius,
            Self::Surface(surface) => surface.support(direction),
        }
    }

    /// How to build this part again.
    #[cfg(feature = "serde")]
    pub fn recipe<C>(self) -> Recipe<V, C> {
        match self {
            Self::Convex(convex) => convex.core.recipe(convex.radius),
            Self::Surface(Surface { vertices, region: Some(region), .. }) => region.recipe(vertices),
            Self::Surface(Surface { vertices, facets, region: None, .. }) => Recipe::Mesh {
                vertices: vertices.iter().map(|vertex| vertex.to_3d()).collect(),
                triangles: facets.clone(),
            },
        }
    }

    pub fn most_pieces(&self) -> usize {
        match self {
            Self::Convex(_) => 1,
            Self::Surface(surface) => {
                surface.region.as_ref().map_or(surface.facets.len(), |region| region.most_pieces())
            }
        }
    }
}
