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

mod animation;
mod build;
mod error;
mod files;
mod json;
pub mod limits;
pub mod scenes;
mod simulation;
mod spec;
mod write;

pub use animation::{Animation, Figure, Picture};
pub use build::Rebound;
#[doc(hidden)]
pub use error::suggestion;
pub use error::{Error, Result};
pub use files::{Loader, Mesh, Part, Polygon};
pub use json::{Document, Record, Records};
pub use simulation::{AnySimulation, Simulation, ledger_json};
pub use spec::{
    AnswerSpec, BodySpec, Coordinate, Dimension, Geometry, PairSpec, Point, ProofSpec, Rotation, SceneSpec, ShapeSpec,
    scene_schema,
};
pub use write::{Answer, Table, TableKind, answer, write_scene};
