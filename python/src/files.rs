//! JSON, files and pictures.

use std::collections::HashMap;
use std::path::PathBuf;

use numpy::{PyArray1, PyArrayMethods};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use serde_json::Value;
use touchproof::{Vec2, Vec3, Vector};
use touchproof_dynamic::Pose;
use touchproof_io::{
    AnySimulation, Document, FileOptions, Geometry, Loader, Picture, Point, SceneSpec, ShapeSpec, scenes,
};

use crate::numbers::{Object, refused, table};
use crate::placed::Placed;
use crate::world::World;

fn parsed(text: &str) -> PyResult<Value> {
    serde_json::from_str(text).map_err(refused)
}

#[pyfunction]
pub fn answer(py: Python, pair: &str) -> PyResult<String> {
    py.detach(|| Ok(touchproof_io::answer(&parsed(pair)?, &mut Loader::in_folder("")).map_err(refused)?.to_string()))
}

/// A file's JSON, without the liberties that people take in typing it.
#[pyfunction]
pub fn read_json(py: Python, path: PathBuf) -> PyResult<String> {
    py.detach(|| Ok(Document::open(&path).map_err(refused)?.value().to_string()))
}

#[pyfunction]
pub fn shipped_scenes() -> Vec<&'static str> {
    scenes::names().collect()
}

#[pyfunction]
pub fn shipped_scene(name: &str) -> Option<String> {
    scenes::named(name).as_ref().map(Value::to_string)
}

/// Turns descriptions into what Python builds shapes from: the type, its fields, the radius and the pose's row.
pub struct Describer<'py> {
    py: Python<'py>,
    dimension: usize,
    /// Shapes that share a geometry get the same dict, so that Python builds it once.
    seen: HashMap<*const Geometry, Bound<'py, PyDict>>,
}

impl<'py> Describer<'py> {
    pub fn new(py: Python<'py>, dimension: usize) -> Self {
        Self { py, dimension, seen: HashMap::new() }
    }

    pub fn describe(&mut self, spec: &ShapeSpec) -> Object<'py> {
        let geometry = spec.geometry();
        let fields = match self.seen.get(&std::ptr::from_ref(geometry)) {
            Some(fields) => fields.clone(),
            None => self.fields(geometry)?,
        };
        self.seen.insert(geometry, fields.clone());
        let row = Pose::from_spec(spec, self.dimension).map_err(refused)?.to_row();
        (geometry.type_name(), fields, spec.radius, row).into_bound_py_any(self.py)
    }

    fn fields(&mut self, geometry: &Geometry) -> PyResult<Bound<'py, PyDict>> {
        let (py, axes, fields) = (self.py, self.dimension, PyDict::new(self.py));
        let set_vector = |name, point: &Point| fields.set_item(name, &point[..axes]);
        match geometry {
            Geometry::Ball => fields.set_item("dimension", axes)?,
            Geometry::Capsule { a, b } => set_vector("a", a).and_then(|()| set_vector("b", b))?,
            Geometry::Box { half_extents } => set_vector("half_extents", half_extents)?,
            Geometry::Ellipsoid { radii } => set_vector("radii", radii)?,
            Geometry::HalfSpace { normal } => set_vector("normal", normal)?,
            Geometry::Convex { vertices } => fields.set_item("vertices", table(py, vertices, axes))?,
            Geometry::Cylinder { half_height, radius } | Geometry::Cone { half_height, radius } => {
                fields.set_item("half_height", half_height)?;
                fields.set_item("radius", radius)?;
            }
            Geometry::Polygon(polygon) => {
                fields.set_item("outer", table(py, &polygon.outer, axes))?;
                fields.set_item("holes", polygon.holes.iter().map(|hole| table(py, hole, axes)).collect::<Vec<_>>())?;
            }
            Geometry::Mesh(mesh) => {
                fields.set_item("vertices", table(py, &mesh.vertices, axes))?;
                fields.set_item("triangles", table(py, &mesh.triangles, 3))?;
            }
            Geometry::Compound { parts } => {
                fields
                    .set_item("parts", parts.iter().map(|part| self.describe(part)).collect::<PyResult<Vec<_>>>()?)?;
            }
            Geometry::PointCloud { points, radius } => {
                fields.set_item("points", table(py, points, axes))?;
                fields.set_item("radius", radius)?;
            }
            Geometry::HeightField { heights, columns, spacing, base } => {
                fields.set_item(
                    "heights",
                    PyArray1::from_slice(py, heights).reshape([heights.len() / columns.max(&1), *columns])?,
                )?;
                fields.set_item("spacing", spacing)?;
                fields.set_item("base", base)?;
            }
            Geometry::Voxels { cells, size } => {
                fields.set_item("cells", table(py, cells, 3))?;
                fields.set_item("size", size)?;
            }
            _ => return Err(refused(format_args!("there is no {} in Python", geometry.type_name()))),
        }
        Ok(fields)
    }
}

/// A shape that does not tell its dimension is 3D.
#[pyfunction]
pub fn read_shape<'py>(py: Python<'py>, shape: &str) -> Object<'py> {
    let mut loader = Loader::in_folder("");
    let (spec, dimension) = py.detach(|| ShapeSpec::from_json(&parsed(shape)?, &mut loader).map_err(refused))?;
    warn_of(py, &loader)?;
    Describer::new(py, dimension.map_or(Vec3::DIM, |dimension| dimension.axes())).describe(&spec)
}

fn warn_of(py: Python, loader: &Loader) -> PyResult<()> {
    for (file, warning) in loader.warnings() {
        py.import("touchproof._arguments")?.call_method1("warn", (format!("{}: {warning}", file.display()),))?;
    }
    Ok(())
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Options {
    unit: Option<String>,
    up: Option<String>,
    shells: bool,
    layers: Vec<String>,
    sheet: Option<String>,
    layout: Option<usize>,
    join: Option<f64>,
    faceting: Option<f64>,
}

#[pyfunction]
pub fn read_parts(
    py: Python<'_>,
    path: PathBuf,
    scale: f64,
    given: Options,
) -> PyResult<Vec<(String, Bound<'_, PyAny>)>> {
    let (mut loader, mut options) = (Loader::in_folder(""), FileOptions::default());
    options.unit = given.unit.map(|unit| unit.parse()).transpose().map_err(refused)?;
    options.up = given.up.map(|up| up.parse()).transpose().map_err(refused)?;
    (options.shells, options.layers, options.sheet) = (given.shells, given.layers, given.sheet);
    (options.layout, options.join, options.faceting) = (given.layout, given.join, given.faceting);
    let parts = py.detach(|| loader.read(&path, scale, &options)).map_err(refused)?.parts;
    warn_of(py, &loader)?;
    let describe = |part: touchproof_io::Part| {
        let spec =
            part.shape.map_err(|error| refused(format_args!("{}, part {:?}: {error}", path.display(), part.name)))?;
        Ok((part.name, Describer::new(py, part.dimension.axes()).describe(&spec)?))
    };
    parts.into_iter().map(describe).collect()
}

/// From a file, or else from JSON: the dimension, each body's shape, and if asked the world.
#[pyfunction]
pub fn read_scene<'py>(py: Python<'py>, path: Option<PathBuf>, text: &str, with_world: bool) -> Object<'py> {
    let read = |scene: &Value, mut loader: Loader| {
        let spec = SceneSpec::from_json(scene, &mut loader)?;
        let simulation = with_world.then(|| AnySimulation::from_json(scene, &mut loader)).transpose()?;
        let world = simulation.map(|simulation| World::of((&simulation).into()));
        Ok((spec, world, loader))
    };
    let (spec, world, loader) = py.detach(|| match &path {
        Some(path) => {
            Document::open(path).and_then(|file| file.read(|scene| read(scene, Loader::beside(path)))).map_err(refused)
        }
        None => read(&parsed(text)?, Loader::in_folder("")).map_err(refused),
    })?;
    warn_of(py, &loader)?;
    let mut describer = Describer::new(py, spec.dimension.axes());
    let shapes = spec.bodies.iter().map(|body| describer.describe(&body.shape)).collect::<PyResult<Vec<_>>>()?;
    (spec.dimension.axes(), shapes, world).into_bound_py_any(py)
}

type Figure<'py> = (String, PyRef<'py, Placed>, bool);
type Mark = (Vec<f64>, Vec<f64>, String);

/// An SVG of named shapes, some of them highlighted, with captioned stretches between points and a world's joints.
#[pyfunction]
#[pyo3(signature = (dimension, title, figures, marks, world=None))]
pub fn picture(
    py: Python,
    dimension: usize,
    title: &str,
    figures: Vec<Figure>,
    marks: Vec<Mark>,
    world: Option<&World>,
) -> PyResult<String> {
    fn draw<V: Vector>(
        py: Python,
        title: &str,
        figures: &[Figure],
        marks: &[Mark],
        world: Option<&World>,
    ) -> PyResult<String> {
        let (mut picture, mut svg) = (Picture::<V>::new(title), Vec::new());
        for (name, placed, highlighted) in figures {
            let (shape, pose) = placed.owned()?;
            picture.add(name, &shape, pose, *highlighted);
        }
        marks.iter().for_each(|(a, b, caption)| picture.mark([a, b].map(|end| V::from_fn(|i| end[i])), caption));
        if let Some(world) = world {
            picture.add_joints(world.inner.typed().get().map_err(refused)?);
        }
        py.detach(|| picture.write(&mut svg))?;
        String::from_utf8(svg).map_err(refused)
    }
    if dimension == 2 {
        draw::<Vec2>(py, title, &figures, &marks, world)
    } else {
        draw::<Vec3>(py, title, &figures, &marks, world)
    }
}
