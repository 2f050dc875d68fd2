//! Shapes.

use numpy::{PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use touchproof_dynamic::{self as dynamic, Pose, Result};

use crate::numbers::{Object, array, inertia, refused, table};
use crate::placed::{Placed, plain_pose};

#[pyclass(frozen, module = "touchproof._core")]
pub struct Shape {
    pub inner: dynamic::Shape,
    /// Whether a query on it is over sooner than the interpreter's lock could change hands.
    pub is_quick: bool,
}

impl Shape {
    fn of(built: Result<dynamic::Shape>, is_quick: bool) -> PyResult<Self> {
        Ok(Self { inner: built.map_err(refused)?, is_quick })
    }

    fn placed(&self, pose: Pose) -> Placed {
        Placed { shape: self.inner.clone(), pose, is_quick: self.is_quick }
    }
}

#[pymethods]
impl Shape {
    #[staticmethod]
    fn ball(dimension: usize) -> PyResult<Self> {
        Self::of(dynamic::Shape::ball(dimension, 0.0), true)
    }

    #[staticmethod]
    fn capsule(a: Vec<f64>, b: Vec<f64>) -> PyResult<Self> {
        Self::of(dynamic::Shape::capsule(&a, &b, 0.0), true)
    }

    #[staticmethod]
    #[pyo3(name = "box")]
    fn cuboid(half_extents: Vec<f64>) -> PyResult<Self> {
        Self::of(dynamic::Shape::cuboid(&half_extents), true)
    }

    #[staticmethod]
    fn ellipsoid(radii: Vec<f64>) -> PyResult<Self> {
        Self::of(dynamic::Shape::ellipsoid(&radii), true)
    }

    #[staticmethod]
    fn half_space(normal: Vec<f64>) -> PyResult<Self> {
        Self::of(dynamic::Shape::half_space(&normal), true)
    }

    #[staticmethod]
    fn cylinder(half_height: f64, radius: f64) -> PyResult<Self> {
        Self::of(dynamic::Shape::cylinder(half_height, radius), true)
    }

    #[staticmethod]
    fn cone(half_height: f64, radius: f64) -> PyResult<Self> {
        Self::of(dynamic::Shape::cone(half_height, radius), true)
    }

    #[staticmethod]
    fn convex(py: Python, vertices: PyReadonlyArray2<f64>) -> PyResult<Self> {
        let (dimension, vertices) = (vertices.shape()[1], vertices.as_slice()?);
        Self::of(py.detach(|| dynamic::Shape::convex(dimension, vertices)), true)
    }

    #[staticmethod]
    fn polygon(py: Python, outer: PyReadonlyArray2<f64>, holes: Vec<PyReadonlyArray2<f64>>) -> PyResult<Self> {
        let (outer, holes) =
            (outer.as_slice()?, holes.iter().map(|hole| hole.as_slice()).collect::<Result<Vec<_>, _>>()?);
        Self::of(py.detach(|| dynamic::Shape::polygon(outer, &holes)), false)
    }

    #[staticmethod]
    fn mesh(py: Python, vertices: PyReadonlyArray2<f64>, triangles: PyReadonlyArray2<u32>) -> PyResult<Self> {
        let (vertices, triangles) = (vertices.as_slice()?, triangles.as_slice()?);
        Self::of(py.detach(|| dynamic::Shape::mesh(vertices, triangles)), false)
    }

    #[staticmethod]
    fn compound(py: Python, parts: Vec<PyRef<Placed>>) -> PyResult<Self> {
        let parts: Vec<_> = parts.iter().map(|part| (part.shape.clone(), part.pose)).collect();
        Self::of(py.detach(|| dynamic::Shape::compound(&parts)), false)
    }

    #[staticmethod]
    fn point_cloud(py: Python, points: PyReadonlyArray2<f64>, radius: f64) -> PyResult<Self> {
        let (dimension, points) = (points.shape()[1], points.as_slice()?);
        Self::of(py.detach(|| dynamic::Shape::point_cloud(dimension, points, radius)), false)
    }

    #[staticmethod]
    fn height_field(
        py: Python,
        heights: PyReadonlyArray2<f64>,
        spacing: [f64; 2],
        base: Option<f64>,
    ) -> PyResult<Self> {
        let (columns, heights) = (heights.shape()[1], heights.as_slice()?);
        Self::of(py.detach(|| dynamic::Shape::height_field(heights, columns, spacing, base)), false)
    }

    #[staticmethod]
    fn voxels(py: Python, cells: PyReadonlyArray2<i32>, size: f64) -> PyResult<Self> {
        let cells = cells.as_slice()?;
        Self::of(py.detach(|| dynamic::Shape::voxels(cells, size)), false)
    }

    fn rounded(&self, radius: f64) -> PyResult<Self> {
        Self::of(self.inner.rounded(radius), self.is_quick)
    }

    fn at(&self, row: Vec<f64>) -> PyResult<Placed> {
        Ok(self.placed(Pose::from_row(self.dimension(), &row).map_err(refused)?))
    }

    /// A short cut for one plain position or matrix. Anything else, or anything wrong, is left to the general way.
    fn at_plain(&self, given: &Bound<PyAny>) -> Option<Placed> {
        plain_pose(self.dimension(), given).map(|pose| self.placed(pose))
    }

    fn dimension(&self) -> usize {
        self.inner.dimension()
    }

    fn reach(&self) -> f64 {
        self.inner.reach()
    }

    fn open_edges(&self) -> usize {
        self.inner.open_edges()
    }

    fn is_unbounded(&self) -> bool {
        self.inner.is_unbounded()
    }

    /// The vertices of each convex piece of a polygon.
    fn convex_pieces(&self, py: Python) -> Option<Vec<Vec<[f64; 2]>>> {
        let corners = |piece: &dynamic::Shape| piece.drawing().vertices.iter().map(|&[x, y, _]| [x, y]).collect();
        py.detach(|| self.inner.convex_pieces().map(|pieces| pieces.iter().map(corners).collect()))
    }

    fn mass_properties<'py>(&self, py: Python<'py>) -> Object<'py> {
        let (dimension, mass) = (self.dimension(), py.detach(|| self.inner.mass_properties()));
        (mass.volume, array(py, dimension, mass.center), inertia(py, dimension, mass.unit_inertia)?)
            .into_bound_py_any(py)
    }

    fn drawing<'py>(&self, py: Python<'py>) -> Object<'py> {
        let drawing = py.detach(|| self.inner.drawing());
        let (vertices, triangles) = (table(py, &drawing.vertices, self.dimension()), table(py, &drawing.triangles, 3));
        (vertices, triangles, drawing.outlines).into_bound_py_any(py)
    }
}
