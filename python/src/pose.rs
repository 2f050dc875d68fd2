//! Poses from angles, quaternions and matrices, and matrices from poses.

use pyo3::prelude::*;
use touchproof_dynamic::{Pose, pose_width};

use crate::rows::{Answers, Request};

/// The operands are a position and a rotation; or, with no position, a homogeneous matrix.
#[pyfunction]
pub fn pose_rows<'py>(py: Python<'py>, dimension: usize, request: Request<'py>) -> Answers<'py> {
    request.answer_rows(py, true, pose_width(dimension), &|row, out| {
        match row.get(0) {
            [] => Pose::from_matrix(dimension, row.get(1))?.put(out),
            position => Pose::from_parts(position, row.get(1))?.put(out),
        }
        Ok(())
    })
}

#[pyfunction]
pub fn pose_inverses<'py>(py: Python<'py>, dimension: usize, request: Request<'py>) -> Answers<'py> {
    request.answer(py, pose_width(dimension), &|row, out| {
        Pose::from_row(dimension, row.get(0))?.inverse()?.put(out);
        Ok(())
    })
}

/// The operands are the outer pose and the inner one.
#[pyfunction]
pub fn pose_products<'py>(py: Python<'py>, dimension: usize, request: Request<'py>) -> Answers<'py> {
    request.answer(py, pose_width(dimension), &|row, out| {
        Pose::from_row(dimension, row.get(0))?.compose(&Pose::from_row(dimension, row.get(1))?)?.put(out);
        Ok(())
    })
}

#[pyfunction]
pub fn pose_matrices<'py>(py: Python<'py>, dimension: usize, request: Request<'py>) -> Answers<'py> {
    request.answer_rows(py, true, (dimension + 1).pow(2), &|row, out| {
        Pose::from_row(dimension, row.get(0))?.put_matrix(out);
        Ok(())
    })
}
