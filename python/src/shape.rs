//! Shapes.

use numpy::{PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use touchproof::{Vec2, Vec3, Vector};

use crate::dimension::{Either, each, either, in_dimension, map};
use crate::numbers::{Object, array, inertia, points, pose, refused, table, vector};
use crate::placed::Placed;

#[pyclass(frozen, module = "touchproof._core")]
pub struct Shape {
    pub inner: either!(touchproof::Shape),
    /// Whether a query on it is over sooner than the interpreter's lock could change hands.
    pub is_quick: bool,
}

type Built<V> = Result<touchproof::Shape<V>, touchproof::Error>;

impl Shape {
    fn of(built: Either<Built<Vec2>, Built<Vec3>>, is_quick: bool) -> PyResult<Self> {
        Ok(Self { inner: map!(built, shape => shape.map_err(refused)?), is_quick })
    }
}

#[pymethods]
impl Shape {
    #[staticmethod]
    fn ball(dimension: usize) -> PyResult<Self> {
        Self::of(in_dimension!(dimension, V => touchproof::Shape::<V>::ball(0.0)), true)
    }

    #[staticmethod]
    fn capsule(a: Vec<f64>, b: Vec<f64>) -> PyResult<Self> {
        Self::of(in_dimension!(a.len(), V => touchproof::Shape::capsule(vector::<V>(&a), vector::<V>(&b), 0.0)), true)
    }

    #[staticmethod]
    #[pyo3(name = "box")]
    fn cuboid(half_extents: Vec<f64>) -> PyResult<Self> {
        Self::of(in_dimension!(half_extents.len(), V => touchproof::Shape::cuboid(vector::<V>(&half_extents))), true)
    }

    #[staticmethod]
    fn ellipsoid(radii: Vec<f64>) -> PyResult<Self> {
        Self::of(in_dimension!(radii.len(), V => touchproof::Shape::ellipsoid(vector::<V>(&radii))), true)
    }

    #[staticmethod]
    fn half_space(normal: Vec<f64>) -> PyResult<Self> {
        Self::of(in_dimension!(normal.len(), V => touchproof::Shape::half_space(vector::<V>(&normal))), true)
    }

    #[staticmethod]
    fn cylinder(half_height: f64, radius: f64) -> PyResult<Self> {
        Self::of(Either::Three(touchproof::Shape::cylinder(half_height, radius)), true)
    }

    #[staticmethod]
    fn cone(half_height: f64, radius: f64) -> PyResult<Self> {
        Self::of(Either::Three(touchproof::Shape::cone(half_height, radius)), true)
    }

    #[staticmethod]
    fn convex(py: Python, vertices: PyReadonlyArray2<f64>) -> PyResult<Self> {
        let vertices = in_dimension!(vertices.shape()[1], V => points::<V>(&vertices)?);
        Self::of(py.detach(|| map!(vertices, vertices => touchproof::Shape::convex(&vertices))), true)
    }

    #[staticmethod]
    fn polygon(py: Python, outer: PyReadonlyArray2<f64>, holes: Vec<PyReadonlyArray2<f64>>) -> PyResult<Self> {
        let (outer, holes) = (points::<Vec2>(&outer)?, holes.iter().map(points).collect::<PyResult<Vec<_>>>()?);
        Self::of(Either::Two(py.detach(|| touchproof::Shape::polygon_with_holes(&outer, &holes))), false)
    }

    #[staticmethod]
    fn mesh(py: Python, vertices: PyReadonlyArray2<f64>, triangles: PyReadonlyArray2<u32>) -> PyResult<Self> {
        let (vertices, triangles) = (points::<Vec3>(&vertices)?, triangles.as_slice()?.as_chunks().0);
        Self::of(Either::Three(py.detach(|| touchproof::Shape::mesh(&vertices, triangles))), false)
    }

    #[staticmethod]
    fn compound(py: Python, parts: Vec<PyRef<Placed>>) -> PyResult<Self> {
        let dimension = parts.first().map_or(Vec3::DIM, |part| part.inner.dimension());
        let parts =
            in_dimension!(dimension, V => parts.iter().map(|part| part.owned::<V>()).collect::<PyResult<Vec<_>>>()?);
        Self::of(py.detach(|| map!(parts, parts => touchproof::Shape::compound(&parts))), false)
    }

    fn rounded(&self, radius: f64) -> PyResult<Self> {
        Self::of(map!(&self.inner, shape => shape.rounded(radius)), true)
    }

    fn at(&self, row: Vec<f64>) -> PyResult<Placed> {
        let inner = map!(&self.inner, shape => (shape.clone(), pose(&row).map_err(refused)?));
        Ok(Placed { inner, is_quick: self.is_quick })
    }

    /// A short cut for one plain position or matrix. Anything else, or anything wrong, is left to the general way.
    fn at_plain(&self, given: &Bound<PyAny>) -> Option<Placed> {
        let inner = map!(&self.inner, shape => (shape.clone(), crate::placed::plain_pose(given)?));
        Some(Placed { inner, is_quick: self.is_quick })
    }

    fn dimension(&self) -> usize {
        self.inner.dimension()
    }

    fn reach(&self) -> f64 {
        each!(&self.inner, shape => shape.reach())
    }

    fn open_edges(&self) -> usize {
        each!(&self.inner, shape => shape.open_edges())
    }

    fn is_unbounded(&self) -> bool {
        each!(&self.inner, shape => shape.at(touchproof::Pose::IDENTITY).bounding_sphere().radius().is_infinite())
    }

    /// The vertices of each convex piece of a polygon.
    fn convex_pieces(&self, py: Python) -> PyResult<Option<Vec<Vec<[f64; 2]>>>> {
        let polygon: &touchproof::Shape<Vec2> = self.inner.get()?;
        let corners = |piece: &touchproof::Shape<Vec2>| piece.drawing().vertices.into_iter().map(Into::into).collect();
        Ok(py.detach(|| polygon.convex_pieces().map(|pieces| pieces.iter().map(corners).collect())))
    }

    fn mass_properties<'py>(&self, py: Python<'py>) -> Object<'py> {
        fn of<'py, V: Vector>(py: Python<'py>, shape: &touchproof::Shape<V>) -> Object<'py> {
            let mass = py.detach(|| shape.mass_properties());
            (mass.volume, array(py, mass.center), inertia::<V>(py, mass.unit_inertia)?).into_bound_py_any(py)
        }
        each!(&self.inner, shape => of(py, shape))
    }

    fn drawing<'py>(&self, py: Python<'py>) -> Object<'py> {
        each!(&self.inner, shape => {
            let drawing = py.detach(|| shape.drawing());
            let vertices: Vec<[f64; 3]> = drawing.vertices.iter().map(|vertex| vertex.to_3d().into()).collect();
            let (vertices, triangles) = (table(py, &vertices, self.inner.dimension()), table(py, &drawing.triangles, 3));
            (vertices, triangles, drawing.outlines).into_bound_py_any(py)
        })
    }
}
