//! The sizes past which input is refused.

/// Bytes in one file, or in a scene on standard input.
pub const FILE_BYTES: u64 = 256 << 20;
/// Bytes in one line of JSON Lines.
pub const LINE_BYTES: u64 = 32 << 20;
/// Vertices in one shape or mesh file, and triangles in one mesh.
pub const VERTICES: usize = 10_000_000;
/// Points in all the outlines of an SVG file, once its curves are cut into straight pieces.
pub const SVG_POINTS: usize = 4_000_000;
/// Corners of one face in a mesh file, and rings of one SVG path.
pub const CORNERS: usize = 20_000;
/// Bodies in one scene, and shapes in one file.
pub const BODIES: usize = 1_000_000;
/// Levels of compounds within compounds, or of SVG groups within groups.
pub const NESTING: usize = 32;
/// The size of any number.
pub const MAGNITUDE: f64 = 1e30;
