//! `touchproof._core`: `touchproof-dynamic` on NumPy's arrays. The Python package around it checks and shapes the
//! arguments.
//!
//! A pose is a row of its position and its rotation: `[x, y, cos, sin]`, or `[x, y, z]` and the quaternion.

mod body;
mod files;
mod joints;
mod numbers;
mod placed;
mod pool;
mod pose;
mod program;
mod questions;
mod robot;
mod rows;
mod scene;
mod shape;
mod spread;
mod step;
mod urdf;
mod world;
mod world_queries;

use pyo3::prelude::*;

#[pymodule]
mod _core {
    #[pymodule_export]
    use crate::{
        body::Body,
        files::{answer, picture, read_json, read_parts, read_scene, read_shape, shipped_scene, shipped_scenes},
        placed::Placed,
        pose::{pose_inverses, pose_matrices, pose_products, pose_rows},
        program::run_program,
        questions::{ask_pair, ask_shape},
        robot::Robot,
        rows::RowError,
        scene::Scene,
        shape::Shape,
        urdf::Description,
        world::World,
        world_queries::{Character, world_cast_ray, world_cast_shape, world_keys, world_near},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pymodule_init]
    fn init(_module: &pyo3::Bound<'_, pyo3::types::PyModule>) -> pyo3::PyResult<()> {
        touchproof_io::read_step_with(crate::step::read);
        Ok(())
    }
}
