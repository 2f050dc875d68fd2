//! The library from outside, held against the witness.

mod bounce;
mod casts;
mod catalogue;
mod character;
mod closed_forms;
mod concave;
mod conversions;
mod curved;
mod everyday;
mod generated_worlds;
mod golden_queries;
mod golden_worlds;
mod ground;
mod joints;
mod mass;
mod pairs;
mod patches;
mod poses;
mod proof_checks;
mod rays;
mod relations;
mod reports;
mod resting;
#[cfg(feature = "serde")]
mod saved_shapes;
mod scene;
mod soak;
mod speed;
mod stage;
mod straight_casts;
mod sub_shapes;
mod support;
mod underflow;
mod world;
mod world_queries;
