//! Files in and out for touchproof.
//!
//! Text or a [`serde_json::Value`] is first read into a plain description ([`PairSpec`], [`SceneSpec`],
//! [`ShapeSpec`]), with every field checked and every named file loaded by a [`Loader`].
//!
//! ```
//! use touchproof_io::{Dimension, Document, Loader, PairSpec};
//!
//! let text = r#"{"a": {"type": "circle", "radius": 1}, "b": {"type": "box", "half_extents": [1, 2]}}"#;
//! let pair = Document::parse(text)?.read(|value| PairSpec::from_json(value, &mut Loader::without_files()))?;
//! assert_eq!(pair.dimension, Dimension::Two);
//! # Ok::<(), touchproof_io::Error>(())
//! ```
//!
//! Each file format has a feature: `stl`, `obj`, `ply`, `pcd`, `off`, `3mf`, `gltf`, `collada`, `geojson`, `svg`, `dxf`
//! and `nesting`. The offset of a polygon has `offset`. All are on by default.

mod description;
mod error;
mod formats;
mod json;
pub mod limits;
mod runner;

pub use description::build::Rebound;
pub use description::write::{Answer, answer, write_scene};
pub use description::{
    AnswerSpec, BodySpec, Coordinate, Dimension, Geometry, PairSpec, Point, ProofSpec, Rotation, SceneSpec, ShapeSpec,
    scene_schema,
};
#[doc(hidden)]
pub use description::{BODY_FIELDS, build::body_from_json};
#[doc(hidden)]
pub use error::suggestion;
pub use error::{Error, Result};
pub use formats::{FileOptions, FileParts, Loader, Mesh, Part, Polygon, Unit, UpAxis};
#[doc(hidden)]
pub use formats::{FileSet, close_cracks, names_shape_file, read_step_with};
pub use json::{Document, Record, Records};
pub use runner::{AnySimulation, Simulation, Table, TableKind, ledger_json, scenes};
pub use touchproof_render::{Animation, Figure, Picture};
#[doc(hidden)]
pub use {description::build::joint_from_json, runner::joint_json, touchproof_render::JointSketch};
