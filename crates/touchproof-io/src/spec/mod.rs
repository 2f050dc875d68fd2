//! Plain descriptions of shapes, bodies, pairs and scenes, read from JSON.

mod answer;
mod body;
mod context;
mod geometry;
mod pair;
mod rotation;
mod scene;
mod schema;
mod shape;

pub use answer::{AnswerSpec, Coordinate, ProofSpec};
pub use body::BodySpec;
pub use context::Dimension;
pub use geometry::Geometry;
pub use pair::PairSpec;
pub use rotation::Rotation;
pub(crate) use scene::RESULTS;
pub use scene::SceneSpec;
pub use schema::scene_schema;
pub(crate) use shape::Core;
pub use shape::ShapeSpec;

/// A point or a vector. In 2D its third number is 0.
pub type Point = [f64; 3];
