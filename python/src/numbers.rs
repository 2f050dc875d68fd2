//! Plain numbers as NumPy's arrays and Python's tuples.

use std::fmt::Display;

use numpy::ndarray::Array2;
use numpy::{IntoPyArray, PyArray1, PyArray2};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use touchproof::d3;
use touchproof_dynamic::{Cast, Clearance, Groups, Point, Pose, Result, Row, Separation, Tensor, sub_shape_indices};

pub use touchproof_dynamic::pose_width;

pub type Array<'py> = Bound<'py, PyArray1<f64>>;
pub type Object<'py> = PyResult<Bound<'py, PyAny>>;
/// The distance, the normal and both points.
pub type Measured<'py> = (f64, Array<'py>, Array<'py>, Array<'py>, isize, isize, isize, isize);

pub fn refused(error: impl Display) -> PyErr {
    PyValueError::new_err(error.to_string())
}

/// From a duration, a margin, and 1 for sliding.
pub fn cast_terms(row: &[f64]) -> Cast {
    Cast { duration: row[0], margin: row[1], sliding: row[2] != 0.0 }
}

pub fn groups((member_of, meets): (u32, u32)) -> Groups {
    Groups { member_of, meets }
}

pub fn array(py: Python<'_>, dimension: usize, vector: Point) -> Array<'_> {
    PyArray1::from_slice(py, &vector[..dimension])
}

pub fn spin(py: Python<'_>, dimension: usize, spin: Point) -> Object<'_> {
    if dimension == 2 { spin[2].into_bound_py_any(py) } else { Ok(array(py, 3, spin).into_any()) }
}

pub fn inertia(py: Python<'_>, dimension: usize, tensor: Tensor) -> Object<'_> {
    if dimension == 2 { tensor[2][2].into_bound_py_any(py) } else { Ok(table(py, &tensor, 3).into_any()) }
}

/// The first columns of each row.
pub fn table<'py, T: numpy::Element + Copy, const N: usize>(
    py: Python<'py>,
    rows: &[[T; N]],
    columns: usize,
) -> Bound<'py, PyArray2<T>> {
    Array2::from_shape_fn((rows.len(), columns), |(row, column)| rows[row][column]).into_pyarray(py)
}

pub fn measured_in<'py>(py: Python<'py>, dimension: usize, found: &Separation) -> Measured<'py> {
    let [normal, point_a, point_b] = [found.normal, found.point_a, found.point_b].map(|v| array(py, dimension, v));
    let [[part_a, triangle_a], [part_b, triangle_b]] = found.sub_shapes.map(sub_shape_indices);
    (found.distance, normal, point_a, point_b, part_a, triangle_a, part_b, triangle_b)
}

// Robots exist only in space, so they take and give the library's own types.

pub fn pose(row: &[f64]) -> Result<d3::Pose> {
    Pose::from_row(3, row)?.spatial()
}

pub fn put_pose(out: &mut [f64], pose: &d3::Pose) {
    Pose::from(*pose).put(out);
}

pub fn pose_row(pose: &d3::Pose) -> Vec<f64> {
    Pose::from(*pose).to_row()
}

pub fn separation_width(dimension: usize) -> usize {
    Separation::width(dimension)
}

pub fn put_no_clearance(out: &mut [f64]) {
    None::<Clearance>.put(3, out);
}

pub fn put_separation(out: &mut [f64], separation: &d3::Separation) {
    Separation::from(*separation).put(3, out);
}

pub fn measured<'py>(py: Python<'py>, separation: &d3::Separation) -> Measured<'py> {
    measured_in(py, 3, &(*separation).into())
}
