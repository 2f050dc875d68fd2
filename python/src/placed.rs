//! One shape at one pose: the questions that must cost next to nothing, and those that have no form for arrays.

use numpy::{PyArrayDyn, PyArrayMethods, PyUntypedArrayMethods};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyList, PyTuple};
use touchproof::{Number, Proof, ProofStep, Vector};
use touchproof_dynamic::{self as dynamic, Axis, Pose, Result};

use crate::numbers::{Measured, Object, array, measured_in, refused};

#[pyclass(frozen, module = "touchproof._core")]
pub struct Placed {
    pub shape: dynamic::Shape,
    pub pose: Pose,
    pub is_quick: bool,
}

impl Placed {
    pub fn owned<V: Vector>(&self) -> PyResult<(touchproof::Shape<V>, touchproof::Pose<V>)> {
        self.shape.typed_at(&self.pose).map_err(refused)
    }

    #[inline(always)]
    pub fn placed(&self) -> PyResult<dynamic::Placed<'_>> {
        self.shape.at(&self.pose).map_err(refused)
    }

    fn dimension(&self) -> usize {
        self.shape.dimension()
    }

    /// Lets go of the interpreter's lock, unless the answer comes sooner than the lock could change hands.
    #[inline(always)]
    fn ask<T: Send>(
        &self,
        py: Python,
        other: &Self,
        question: impl FnOnce(&dynamic::Placed, &dynamic::Placed) -> Result<T> + Send,
    ) -> PyResult<T> {
        if self.is_quick && other.is_quick {
            return question(&self.placed()?, &other.placed()?).map_err(refused);
        }
        let (a, b) = (self.placed()?, other.placed()?);
        py.detach(move || question(&a, &b)).map_err(refused)
    }
}

#[pymethods]
impl Placed {
    fn row(&self) -> Vec<f64> {
        self.pose.to_row()
    }

    fn touches(&self, py: Python, other: &Self) -> PyResult<bool> {
        self.ask(py, other, |a, b| a.touches(b))
    }

    fn within(&self, py: Python, other: &Self, distance: f64) -> PyResult<bool> {
        self.ask(py, other, |a, b| a.within(b, distance))
    }

    fn overlaps(&self, py: Python, other: &Self) -> PyResult<bool> {
        self.ask(py, other, |a, b| a.overlaps(b))
    }

    fn covers(&self, py: Python, other: &Self) -> PyResult<bool> {
        self.ask(py, other, |a, b| a.covers(b))
    }

    fn shared_boundary<'py>(&self, py: Python<'py>, other: &Self) -> Object<'py> {
        let (a, b) = (self.placed()?, other.placed()?);
        let facets = py.detach(|| a.shared_boundary(&b)).map_err(refused)?;
        let corners = |facet: Vec<_>| facet.into_iter().map(|at| array(py, self.dimension(), at)).collect::<Vec<_>>();
        facets.into_iter().map(corners).collect::<Vec<_>>().into_bound_py_any(py)
    }

    fn distance(&self, py: Python, other: &Self) -> PyResult<f64> {
        self.ask(py, other, |a, b| Ok(a.separation(b)?.distance))
    }

    fn separation<'py>(&self, py: Python<'py>, other: &Self) -> PyResult<Measured<'py>> {
        Ok(measured_in(py, self.dimension(), &self.ask(py, other, |a, b| a.separation(b))?))
    }

    fn patch<'py>(&self, py: Python<'py>, other: &Self, margin: f64) -> PyResult<Vec<Measured<'py>>> {
        let patch = self.ask(py, other, |a, b| a.patch(b, margin))?;
        Ok(patch.iter().map(|at| measured_in(py, self.dimension(), at)).collect())
    }

    fn axes<'py>(&self, py: Python<'py>, other: &Self) -> Object<'py> {
        let row = |axis: Axis| {
            let [shadow_a, shadow_b] = [axis.shadow_a, axis.shadow_b].map(<(f64, f64)>::from);
            (array(py, self.dimension(), axis.direction), shadow_a, shadow_b, axis.separates)
        };
        let axes = self.ask(py, other, |a, b| a.axes(b))?;
        axes.map(|axes| axes.into_iter().map(row).collect::<Vec<_>>()).into_bound_py_any(py)
    }

    /// Its kind, and its points in order: two for each pair of a simplex, and an axis for each step of a tree. That of a
    /// split is followed by the shape and the level.
    fn proof(&self, py: Python, other: &Self) -> PyResult<Option<(&'static str, Points)>> {
        let point = |point: &Vec<Number>| point.iter().map(Coordinate::of).collect();
        let step = |step: &ProofStep| match *step {
            ProofStep::Axis(ref axis) => Some(point(axis)),
            ProofStep::Split { shape, ref axis, level } => {
                Some(axis.iter().copied().chain([shape as f64, level]).map(Coordinate::Float).collect())
            }
            _ => None,
        };
        Ok(match self.ask(py, other, |a, b| a.proof(b))? {
            Some(Proof::Axis(axis)) => Some(("axis", vec![point(&axis)])),
            Some(Proof::Simplex(pairs)) => Some(("simplex", pairs.iter().flatten().map(point).collect())),
            Some(Proof::Point(shared)) => Some(("point", vec![point(&shared)])),
            Some(Proof::Tree(steps)) => steps.iter().map(step).collect::<Option<_>>().map(|steps| ("tree", steps)),
            _ => None,
        })
    }
}

type Points = Vec<Vec<Coordinate>>;

#[derive(IntoPyObject)]
enum Coordinate {
    Float(f64),
    Fraction(String),
}

impl Coordinate {
    fn of(number: &Number) -> Self {
        number.as_f64().map_or_else(|| Self::Fraction(number.to_string()), Self::Float)
    }
}

fn is_exact_array(array: &Bound<PyArrayDyn<f64>>) -> bool {
    array.get_type().is(array.py().get_type::<numpy::PyUntypedArray>())
}

/// From a position as a list, tuple or array of floats, or a homogeneous matrix as an array.
pub fn plain_pose(dimension: usize, given: &Bound<PyAny>) -> Option<Pose> {
    if given.is_exact_instance_of::<PyList>() || given.is_exact_instance_of::<PyTuple>() {
        let position = &mut [0.0; 3][..given.len().ok().filter(|&length| length == dimension)?];
        for (i, coordinate) in position.iter_mut().enumerate() {
            let item = given.get_item(i).ok()?;
            let is_plain =
                item.is_instance_of::<pyo3::types::PyFloat>() || item.is_exact_instance_of::<pyo3::types::PyInt>();
            *coordinate = item.extract().ok().filter(|_| is_plain)?;
        }
        return Pose::from_parts(position, &[]).ok();
    }
    // A subclass, such as a masked array, may mean other numbers than it holds.
    let array = given
        .cast::<PyArrayDyn<f64>>()
        .ok()
        .filter(|array| is_exact_array(array) && array.is_c_contiguous())?
        .try_readonly()
        .ok()?;
    match *array.shape() {
        [length] if length == dimension => Pose::from_parts(array.as_slice().ok()?, &[]).ok(),
        [rows, columns] if [rows, columns] == [dimension + 1; 2] => {
            Pose::from_matrix(dimension, array.as_slice().ok()?).ok()
        }
        _ => None,
    }
}
