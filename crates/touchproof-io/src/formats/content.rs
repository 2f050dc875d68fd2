//! What one file holds, and the shapes that can be taken from it.

use std::ops::Range;
use std::path::Path;

use foldhash::{HashMap, HashSet};

use super::extensions::Reader;
use super::faces::keep_one_side;
use super::precision::rounding_of;
use super::{Facts, FileOptions, FileSet, Input, Mesh, Meshes, Object, Outlines, Polygon, Unit, UpAxis, bytes};
use crate::error::{refuse, suggestion};
use crate::json::fields::in_range;
use crate::{Dimension, Error, Geometry, Point, Result, ShapeSpec, limits};

/// What a file is wanted for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum ShapeKind {
    /// The radius is kept as bits, and is in the unit that the file is converted to.
    Cloud {
        radius: u64,
    },
    Hull,
    Mesh,
    Polygon,
}

/// All that decides the shape which a file's content gives. Numbers are kept as bits, to serve as a key.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Request {
    kind: ShapeKind,
    part: Option<String>,
    weld: u64,
    scale: [u64; 3],
    unit: Option<Unit>,
    up: Option<UpAxis>,
}

impl Request {
    pub fn new(kind: ShapeKind, part: Option<String>, weld: Option<f64>, scale: Point, options: &FileOptions) -> Self {
        let (weld, scale) = (weld.unwrap_or(super::weld::DEFAULT_SHARE).to_bits(), scale.map(f64::to_bits));
        Self { kind, part, weld, scale, unit: options.unit, up: options.up }
    }
}

#[derive(Debug)]
pub(super) enum Content {
    Meshes(Meshes),
    Outlines(Outlines),
}

impl Content {
    pub fn read(path: &Path, memory: Option<&FileSet>, reader: Reader, options: &FileOptions) -> Result<Self> {
        let bytes = match memory {
            Some(memory) => memory.find(path)?.1.to_vec(),
            None if path.is_file() => bytes::of_file(path)?,
            None => refuse!("it is not an ordinary file"),
        };
        if bytes.is_empty() {
            refuse!("it is empty");
        }
        if bytes.starts_with(b"version https://git-lfs") {
            refuse!("it is a Git LFS pointer; run `git lfs pull` to fetch the real file");
        }
        let (stem, input) =
            (path.file_stem().unwrap_or_default().to_string_lossy(), Input { bytes, path, memory, options });
        let content = match reader {
            Reader::Meshes(read) => {
                let mut meshes = read(input)?;
                meshes.objects.retain(|object| !object.shape.vertices.is_empty());
                for Object { shape, .. } in &mut meshes.objects {
                    keep_one_side(&mut shape.triangles, &shape.vertices);
                }
                make_unique(meshes.objects.iter_mut().map(|object| &mut object.name).collect(), &stem);
                Self::Meshes(meshes)
            }
            Reader::Outlines(read) => {
                let mut outlines = read(input)?;
                make_unique(outlines.objects.iter_mut().map(|object| &mut object.name).collect(), &stem);
                Self::Outlines(outlines)
            }
        };
        if content.names().is_empty() {
            refuse!("{}", [vec!["it holds no shape".to_owned()], content.facts().warnings()].concat().join("; "));
        }
        Ok(content)
    }

    pub fn natural_kind(&self) -> (ShapeKind, Dimension) {
        match self {
            Self::Meshes(meshes) if meshes.facts.is_cloud => (ShapeKind::Cloud { radius: 0 }, Dimension::Three),
            Self::Meshes(_) => (ShapeKind::Mesh, Dimension::Three),
            Self::Outlines(_) => (ShapeKind::Polygon, Dimension::Two),
        }
    }

    pub fn facts(&self) -> &Facts {
        match self {
            Self::Meshes(meshes) => &meshes.facts,
            Self::Outlines(outlines) => &outlines.facts,
        }
    }

    pub fn names(&self) -> Vec<&str> {
        match self {
            Self::Meshes(meshes) => meshes.objects.iter().map(|object| object.name.as_str()).collect(),
            Self::Outlines(outlines) => outlines.objects.iter().map(|object| object.name.as_str()).collect(),
        }
    }

    pub fn points(&self) -> usize {
        match self {
            Self::Meshes(meshes) => meshes.objects.iter().map(|object| object.shape.vertices.len()).sum(),
            Self::Outlines(outlines) => {
                outlines.objects.iter().flat_map(|object| &object.shape).flatten().map(|one| one.outer.len()).sum()
            }
        }
    }

    /// An object's rounding and faceting errors in the file's unit, and whether it is a sheet.
    pub fn traits(&self, index: usize) -> (f64, f64, bool) {
        let of = |rounding: f64, numbers: &[f64]| rounding.max(rounding_of(numbers));
        match self {
            Self::Meshes(meshes) => {
                let object = &meshes.objects[index];
                (of(object.rounding, object.shape.vertices.as_flattened()), object.faceting, object.is_sheet)
            }
            Self::Outlines(outlines) => {
                let object = &outlines.objects[index];
                let first = object.shape.iter().flatten().next().map(|polygon| polygon.outer.as_flattened());
                (of(object.rounding, first.unwrap_or_default()), object.faceting, object.is_sheet)
            }
        }
    }

    /// What lengths are multiplied by to be in this unit.
    pub fn factor_to(&self, unit: Option<Unit>) -> f64 {
        self.facts().unit.zip(unit).map_or(1.0, |(own, wanted)| own.measured_in(wanted))
    }

    /// The unit of the shape that a request gives, unless the user scales it by hand.
    pub fn unit_of(&self, request: &Request) -> Option<Unit> {
        let is_scaled = request.scale.iter().any(|&factor| f64::from_bits(factor).abs() != 1.0);
        request.unit.or(self.facts().unit).filter(|_| !is_scaled)
    }

    pub fn select(&self, request: &Request) -> Result<Geometry> {
        let names = self.names();
        let Some(part) = &request.part else { return self.geometry(0..names.len(), request) };
        match names.iter().position(|name| name == part) {
            Some(index) => self.geometry(index..index + 1, request),
            None => refuse!("it has no part named {part:?}; {}", suggestion(part, names)),
        }
    }

    pub fn geometry(&self, parts: Range<usize>, request: &Request) -> Result<Geometry> {
        let geometry = match (self, request.kind) {
            (Self::Meshes(_), ShapeKind::Polygon) => refuse!("it holds a mesh; use the type \"mesh\" or \"convex\""),
            (Self::Outlines(_), ShapeKind::Mesh | ShapeKind::Cloud { .. }) => {
                refuse!("it holds outlines; use the type \"polygon\" or \"convex\"")
            }
            (Self::Meshes(meshes), ShapeKind::Cloud { .. }) => {
                let (up, objects) = (request.up.unwrap_or(meshes.facts.up), meshes.objects[parts].iter());
                let points = objects.flat_map(|object| &object.shape.vertices).map(|&point| up.upright(point));
                Geometry::PointCloud { points: points.collect(), radius: 0.0 }
            }
            (Self::Meshes(meshes), _) => mesh_geometry(&meshes.objects[parts], &meshes.facts, request)?,
            (Self::Outlines(outlines), _) => outline_geometry(&outlines.objects[parts], request.kind)?,
        };
        let conversion = self.factor_to(request.unit);
        let mut geometry = geometry.scaled(request.scale.map(|factor| f64::from_bits(factor) * conversion))?;
        if let (Geometry::PointCloud { radius, .. }, ShapeKind::Cloud { radius: bits }) = (&mut geometry, request.kind)
        {
            *radius = in_range(f64::from_bits(bits) * f64::from_bits(request.scale[0]).abs())?;
        }
        Ok(geometry)
    }
}

fn mesh_geometry(parts: &[Object<Mesh>], facts: &Facts, request: &Request) -> Result<Geometry> {
    let (up, is_cloud) = (request.up.unwrap_or(facts.up), facts.is_cloud);
    let is_reading = |point: &Point| point.iter().all(|number| number.is_finite());
    let mut whole = Mesh::default();
    parts.iter().for_each(|part| whole.append(&part.shape));
    if is_cloud && request.kind == ShapeKind::Mesh {
        refuse!("it has no faces; read it as a \"point_cloud\" with a radius, or as \"convex\" for its hull");
    } else if is_cloud && whole.vertices.iter().any(is_reading) {
        whole.vertices.retain(is_reading);
    }
    for (index, vertex) in whole.vertices.iter_mut().enumerate() {
        let checked = vertex.iter().try_for_each(|&number| in_range(number).map(drop));
        checked.map_err(|error| Error::new(format_args!("vertex {}: {error}", index + 1)))?;
        *vertex = up.upright(*vertex);
    }
    // A hull has no cracks to close, so only its repeated points go.
    let mesh = whole.welded(if request.kind == ShapeKind::Hull { 0.0 } else { f64::from_bits(request.weld) });
    limits::check_mesh(mesh.vertices.len(), mesh.triangles.len())?;
    match request.kind {
        ShapeKind::Hull => Ok(Geometry::Convex { vertices: mesh.vertices }),
        _ if mesh.triangles.is_empty() => refuse!("it has no faces; the type \"convex\" takes the hull of its points"),
        _ => Ok(Geometry::Mesh(mesh)),
    }
}

fn outline_geometry(parts: &[Object<Result<Vec<Polygon>>>], kind: ShapeKind) -> Result<Geometry> {
    let mut polygons = Vec::new();
    for Object { name, shape, .. } in parts {
        let named = |error| if parts.len() > 1 { Error::new(format_args!("{name:?}: {error}")) } else { error };
        polygons.extend(shape.clone().map_err(named)?);
    }
    if polygons.is_empty() {
        refuse!("it holds no polygon");
    }
    Ok(if kind == ShapeKind::Hull {
        let corners = polygons.iter().flat_map(|polygon| &polygon.outer);
        Geometry::Convex { vertices: corners.map(|&[x, y]| [x, y, 0.0]).collect() }
    } else {
        union_of(polygons)
    })
}

/// Of at least one polygon.
pub(crate) fn union_of(mut polygons: Vec<Polygon>) -> Geometry {
    if polygons.len() == 1 {
        return Geometry::Polygon(polygons.remove(0));
    }
    Geometry::Compound { parts: polygons.into_iter().map(Geometry::Polygon).map(ShapeSpec::new).collect() }
}

/// A repeated name gets the next number that no other name has.
pub(super) fn make_unique(mut names: Vec<&mut String>, fallback: &str) {
    names.iter_mut().filter(|name| name.is_empty()).for_each(|name| fallback.clone_into(name));
    let given: HashSet<String> = names.iter().map(|name| name.to_string()).collect();
    let mut uses: HashMap<String, usize> = HashMap::default();
    for name in names {
        let count = uses.entry(name.clone()).or_default();
        *count += 1;
        if *count > 1 {
            while given.contains(&format!("{name}#{count}")) {
                *count += 1;
            }
            *name = format!("{name}#{count}");
        }
    }
}
