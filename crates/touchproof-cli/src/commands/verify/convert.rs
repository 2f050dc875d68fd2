//! Pairs and proofs as read from files, in the witness's plain types. The library has no part in it.

use std::array::from_fn;

use touchproof_io::{Coordinate, Error, Geometry, Point, ProofSpec, Result, Rotation, ShapeSpec};
use touchproof_witness::{self as witness, Form, Proof, Shape};

fn vector<const D: usize>(point: &[f64]) -> [f64; D] {
    from_fn(|axis| point.get(axis).copied().unwrap_or_default())
}

pub fn shape<const D: usize>(spec: &ShapeSpec) -> Result<Shape<D>> {
    let points = |points: &[Point]| points.iter().map(|point| vector(point)).collect::<Vec<_>>();
    let ring = |ring: &Vec<[f64; 2]>| ring.iter().map(|point| vector(point)).collect();
    let radius = spec.radius;
    let form = match spec.geometry() {
        Geometry::Ball => Form::Ball { radius },
        Geometry::Capsule { a, b } => Form::Capsule { a: vector(a), b: vector(b), radius },
        Geometry::Box { half_extents } => Form::Box { half_extents: vector(half_extents), radius },
        Geometry::Convex { vertices } => Form::Convex { vertices: points(vertices), radius },
        &Geometry::Cylinder { half_height, radius } => Form::Cylinder { half_height, radius },
        &Geometry::Cone { half_height, radius } => Form::Cone { half_height, radius },
        Geometry::Ellipsoid { radii } => Form::Ellipsoid { radii: vector(radii) },
        Geometry::HalfSpace { normal } => Form::HalfSpace { normal: vector(normal) },
        Geometry::Polygon(polygon) => {
            Form::Polygon { outer: ring(&polygon.outer), holes: polygon.holes.iter().map(ring).collect() }
        }
        Geometry::Mesh(mesh) => Form::Mesh {
            vertices: points(&mesh.vertices),
            triangles: mesh.triangles.iter().map(|triangle| triangle.map(|corner| corner as usize)).collect(),
        },
        Geometry::Compound { parts } => Form::Compound { parts: parts.iter().map(shape).collect::<Result<_>>()? },
        Geometry::PointCloud { points: given, radius } => Shape::point_cloud(&points(given), *radius).form,
        Geometry::HeightField { heights, columns, spacing, base } => {
            Shape::height_field(heights, *columns, *spacing, *base).form
        }
        Geometry::Voxels { cells, size } => Shape::voxels(cells, *size).form,
        other => return Err(Error::new(format_args!("the witness knows no {}", other.type_name()))),
    };
    let rotation = match spec.rotation {
        Some(Rotation::Planar(parts)) => parts.to_vec(),
        Some(Rotation::Quaternion(parts)) => parts.to_vec(),
        None => Vec::new(),
    };
    Ok(Shape { form, position: vector(&spec.position), rotation })
}

/// The proof was read for `D` dimensions.
pub fn proof<const D: usize>(spec: &ProofSpec) -> Proof<D> {
    let point = |point: &[Coordinate]| {
        from_fn(|axis| match &point[axis] {
            Coordinate::Float(value) => witness::Coordinate::Float(*value),
            Coordinate::Ratio(text) => witness::Coordinate::Fraction(text.clone()),
        })
    };
    match spec {
        ProofSpec::Axis(axis) => Proof::Axis(point(axis)),
        ProofSpec::Simplex(pairs) => Proof::Simplex(pairs.iter().map(|[a, b]| (point(a), point(b))).collect()),
    }
}
