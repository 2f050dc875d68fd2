//! The sizes past which input is refused.

/// Bytes in one file, or in a scene on standard input.
pub const FILE_BYTES: u64 = 256 << 20;
/// Bytes that are unpacked from one archive.
#[doc(hidden)]
pub const UNPACKED_BYTES: u64 = 1 << 30;
/// Bytes in one line of JSON Lines.
pub const LINE_BYTES: u64 = 32 << 20;
/// Vertices in one shape or mesh file, and triangles in one mesh.
pub const VERTICES: usize = 10_000_000;
/// Points in all the outlines of an SVG, DXF or nesting file, once its curves are cut into straight pieces.
pub const SVG_POINTS: usize = 4_000_000;
/// Crossings of the edges of one drawn outline.
#[doc(hidden)]
pub const CROSSINGS: usize = 1_000_000;
/// Corners of one face in a mesh file, and rings of one filled SVG path.
pub const CORNERS: usize = 20_000;
/// Bodies in one scene, joints in one scene, and shapes in one file.
pub const BODIES: usize = 1_000_000;
/// Levels of compounds within compounds, of SVG groups within groups, or of DXF blocks within blocks.
pub const NESTING: usize = 32;
/// Levels of nodes within nodes, in a 3MF, glTF or COLLADA file.
#[doc(hidden)]
pub const NODE_LEVELS: usize = 128;
/// Characters that are kept of a part's name.
#[doc(hidden)]
pub const NAME_CHARACTERS: usize = 1000;
/// The size of any number.
pub const MAGNITUDE: f64 = 1e30;

#[cfg(any(feature = "dxf", feature = "nesting", feature = "svg"))]
pub(crate) fn check_points(points: usize) -> crate::Result<()> {
    if points > SVG_POINTS {
        crate::error::refuse!("its outlines are past the limit of {SVG_POINTS} points");
    }
    Ok(())
}

pub(crate) fn check_mesh(vertices: usize, triangles: usize) -> crate::Result<()> {
    if vertices.max(triangles) > VERTICES {
        crate::error::refuse!("it has more than the limit of {VERTICES} vertices or triangles");
    }
    Ok(())
}
