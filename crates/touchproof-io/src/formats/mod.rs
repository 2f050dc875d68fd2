//! Mesh and outline files, read into plain data.
//!
//! A format has a module, a feature, and a row in [`extensions`].

// Formats share their helpers, so a build that lacks some formats leaves some helpers unused.
#![cfg_attr(not(feature = "default"), allow(dead_code, unused_imports))]

pub(crate) mod bytes;
#[cfg(feature = "collada")]
mod collada;
mod components;
mod content;
#[cfg(any(feature = "dxf", feature = "svg"))]
mod cuts;
#[cfg(feature = "dxf")]
mod dxf;
mod extensions;
mod faces;
mod file_set;
#[cfg(feature = "geojson")]
mod geojson;
#[cfg(feature = "gltf")]
mod gltf;
mod instances;
mod loader;
#[cfg(feature = "nesting")]
mod nesting;
#[cfg(feature = "obj")]
mod obj;
#[cfg(feature = "off")]
mod off;
#[cfg(feature = "offset")]
mod offset;
mod options;
#[cfg(any(feature = "dxf", feature = "offset", feature = "svg"))]
mod overlay;
mod parts;
#[cfg(feature = "pcd")]
mod pcd;
#[cfg(feature = "ply")]
mod ply;
mod precision;
mod reading;
mod shells;
#[cfg(any(feature = "dxf", feature = "offset", feature = "svg"))]
mod snap_rounding;
mod step;
#[cfg(feature = "stl")]
mod stl;
#[cfg(feature = "svg")]
mod svg;
#[cfg(feature = "3mf")]
mod threemf;
#[cfg(any(feature = "collada", feature = "obj", feature = "off", feature = "ply"))]
mod triangulate;
mod unit;
mod weld;
#[cfg(any(feature = "collada", feature = "nesting", feature = "svg"))]
mod xml;

pub(crate) use content::{Request, ShapeKind};
pub use extensions::names_shape_file;
pub use file_set::FileSet;
pub use loader::Loader;
pub use options::FileOptions;
pub use parts::{FileParts, Part};
use reading::{Facts, Input, Object, Reading};
pub use step::read_step_with;
pub use unit::{Unit, UpAxis};
pub use weld::close_cracks;

use crate::Point;

/// Triangles over shared vertices.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh {
    /// The corners.
    pub vertices: Vec<Point>,
    /// Three indices into `vertices` for each triangle.
    pub triangles: Vec<[u32; 3]>,
}

impl Mesh {
    fn append(&mut self, other: &Self) {
        let offset = self.vertices.len() as u32;
        self.vertices.extend(&other.vertices);
        self.triangles.extend(other.triangles.iter().map(|triangle| triangle.map(|index| index + offset)));
    }
}

/// A region of the plane. Rings wind either way, and may repeat their first point at the end.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Polygon {
    /// The outer boundary.
    pub outer: Vec<[f64; 2]>,
    /// The boundary of each hole.
    pub holes: Vec<Vec<[f64; 2]>>,
}

/// The objects of a mesh file.
type Meshes = Reading<Mesh>;

/// The features of an outline file, each with its polygons or the reason why it has none.
type Outlines = Reading<crate::Result<Vec<Polygon>>>;
