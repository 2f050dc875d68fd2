//! Mesh and outline files, read into plain data.

pub(crate) mod bytes;
mod content;
mod faces;
mod geojson;
mod loader;
mod obj;
mod ply;
mod rings;
mod stl;
mod svg;
mod weld;

pub(crate) use content::{Reading, Request};
pub use loader::{Loader, Part};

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

/// What one object of a file holds, with its name there. The name is empty where the file gives none.
type Named<T> = (String, T);
