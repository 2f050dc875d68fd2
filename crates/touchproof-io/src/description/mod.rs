//! Plain descriptions of shapes, bodies, pairs and scenes, read from JSON. [`build`] makes the library's values of
//! them, and [`write`](mod@write) turns those back into JSON.

mod answer;
mod body;
pub(crate) mod build;
mod context;
mod geometry;
mod joint;
mod pair;
mod rotation;
mod sampled;
mod scene;
mod schema;
mod shape;
pub(crate) mod write;

pub use answer::{AnswerSpec, Coordinate, ProofSpec};
pub use body::{BODY_FIELDS, BodySpec};
pub use context::Dimension;
pub use geometry::Geometry;
pub(crate) use joint::JointSpec;
pub use pair::PairSpec;
pub use rotation::Rotation;
#[cfg(any(feature = "collada", feature = "dxf", feature = "nesting", feature = "svg"))]
pub(crate) use rotation::cos_sin;
pub(crate) use scene::RESULTS;
pub use scene::SceneSpec;
pub use schema::scene_schema;
pub use shape::ShapeSpec;
pub(crate) use shape::SharedGeometry;

/// A point or a vector. In 2D its third number is 0.
pub type Point = [f64; 3];
