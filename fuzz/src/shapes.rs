//! Builds a shape from hostile points, and holds what it says to the witness.

use libfuzzer_sys::arbitrary::Result;
use touchproof::{Error, Pose, Shape, Vec2, Vec3, Vector};
use touchproof_witness::{self as witness, Form};

use crate::numbers::Numbers;

/// Enough for a hull to get its table of directions.
const HULL_POINTS: usize = 48;
const RING_POINTS: usize = 16;
const HOLES: usize = 3;
const MESH_VERTICES: usize = 12;
const MESH_TRIANGLES: usize = 32;
/// Enough for a cloud to get its own search.
const CLOUD_POINTS: usize = 80;
const GRID_POINTS: usize = 8;

fn vector<V: Vector, const D: usize>(point: [f64; D]) -> V {
    V::from_fn(|axis| point[axis])
}

fn holds<V: Vector, const D: usize>(shape: &Shape<V>, point: [f64; D]) -> bool {
    shape.at(Pose::IDENTITY).contains(vector::<V, D>(point))
}

/// A point and a segment must get the witness's verdicts, and nothing that is measured may be NaN.
fn probe<V: Vector, const D: usize>(shape: &Shape<V>, form: Form<D>, [from, to]: [[f64; D]; 2]) {
    let truth = witness::Shape::from(form).solid().expect("the witness takes what the library takes");
    assert_eq!(Ok(holds(shape, from)), truth.contains(from), "{from:?} in {shape:?}");

    let segment = Shape::<V>::capsule(vector::<V, D>(from), vector::<V, D>(to), 0.0).unwrap();
    let (placed, segment) = (shape.at(Pose::IDENTITY), segment.at(Pose::IDENTITY));
    let touching = truth.touches(&witness::Shape::capsule(from, to, 0.0).solid().unwrap()).unwrap();
    assert_eq!(placed.touches(&segment), touching, "{from:?} to {to:?} against {shape:?}");
    let separation = placed.separation(&segment);
    assert_eq!(separation.distance <= 0.0, touching, "{separation:?}");
    assert_eq!(placed.patch(&segment, 0.0).is_empty(), !touching);

    let mass = shape.mass_properties();
    let measured = format!("{separation:?} {mass:?} {:?}", shape.drawing());
    assert!(mass.volume >= 0.0 && !measured.contains("NaN"), "{measured}");
}

fn hull_in<V: Vector, const D: usize>(numbers: &mut Numbers) -> Result<()> {
    let (ends, vertices) = ([numbers.point()?, numbers.point()?], numbers.points::<D>(HULL_POINTS)?);
    let shape = Shape::<V>::convex(&vertices.iter().copied().map(vector::<V, D>).collect::<Vec<_>>()).unwrap();
    assert!(vertices.iter().all(|&vertex| holds(&shape, vertex)), "a point is left out of the hull of {vertices:?}");
    probe(&shape, Form::Convex { vertices, radius: 0.0 }, ends);
    Ok(())
}

pub fn hull(data: &[u8]) -> Result<()> {
    let numbers = &mut Numbers::new(data)?;
    if numbers.bytes.ratio(1, 4)? { hull_in::<Vec2, 2>(numbers) } else { hull_in::<Vec3, 3>(numbers) }
}

pub fn polygon(data: &[u8]) -> Result<()> {
    let numbers = &mut Numbers::new(data)?;
    let (ends, outer) = ([numbers.point()?, numbers.point()?], numbers.points(RING_POINTS)?);
    let holes = (0..numbers.bytes.int_in_range(0..=HOLES)?).map(|_| numbers.points(RING_POINTS));
    let holes = holes.collect::<Result<Vec<_>>>()?;
    let shape = match Shape::polygon_with_holes(&outer, &holes) {
        Err(Error::ShortRing { .. } | Error::RingsCross { .. } | Error::StrayHole { .. }) => return Ok(()),
        built => built.unwrap(),
    };
    let pieces = shape.convex_pieces().expect("a polygon has pieces");
    for point in outer.iter().chain(holes.iter().flatten()).chain(&ends).copied() {
        let in_a_piece = pieces.iter().any(|piece| holds(piece, point));
        assert_eq!(in_a_piece, holds(&shape, point), "{point:?} in the pieces of {outer:?} less {holes:?}");
    }
    probe(&shape, Form::Polygon { outer, holes }, ends);
    Ok(())
}

pub fn mesh(data: &[u8]) -> Result<()> {
    let numbers = &mut Numbers::new(data)?;
    let (ends, vertices) = ([numbers.point()?, numbers.point()?], numbers.points::<3>(MESH_VERTICES)?);
    let mut triangles = Vec::new();
    while !numbers.bytes.is_empty() && triangles.len() < MESH_TRIANGLES {
        let [a, b, c, d] = numbers.bytes.arbitrary::<[u8; 4]>()?.map(|byte| u32::from(byte) % vertices.len() as u32);
        // Loose triangles seldom close, so most come as tetrahedra, some with a face wound the wrong way.
        match numbers.bytes.int_in_range(0..=7)? {
            0 => triangles.push([a, b, c]),
            1 => triangles.extend([[a, b, c], [a, b, d], [a, d, c], [b, c, d]]),
            _ => triangles.extend([[a, c, b], [a, b, d], [a, d, c], [b, c, d]]),
        }
    }
    let Ok(shape) = Shape::mesh(&vertices, &triangles) else {
        assert!(triangles.is_empty(), "a sound mesh is refused");
        return Ok(());
    };
    let triangles = triangles.iter().map(|triangle| triangle.map(|index| index as usize)).collect();
    probe(&shape, Form::Mesh { vertices, triangles }, ends);
    Ok(())
}

/// A point cloud, a height field or a voxel grid.
pub fn sensor(data: &[u8]) -> Result<()> {
    let numbers = &mut Numbers::new(data)?;
    let (ends, [length, width]) = ([numbers.point()?, numbers.point()?], numbers.point::<2>()?.map(f64::abs));
    let (shape, truth) = match numbers.bytes.int_in_range(0..=2)? {
        0 => {
            let points = numbers.points::<3>(CLOUD_POINTS)?;
            (Shape::point_cloud(&points, length), witness::Shape::point_cloud(&points, length))
        }
        1 => {
            let mut heights = numbers.points::<3>(GRID_POINTS)?.into_flattened();
            heights.get_mut(usize::from(numbers.bytes.arbitrary::<u8>()?)).into_iter().for_each(|it| *it = f64::NAN);
            let spacing = [length, width];
            (Shape::height_field(&heights, 3, spacing, None), witness::Shape::height_field(&heights, 3, spacing, None))
        }
        _ => {
            let cells =
                numbers.bytes.arbitrary::<[[i8; 3]; GRID_POINTS]>()?.map(|cell| cell.map(|at| i32::from(at % 3)));
            (Shape::voxels(&cells, length), witness::Shape::voxels(&cells, length))
        }
    };
    match shape {
        Err(Error::Zero(_) | Error::Empty(_) | Error::NoGrid { .. } | Error::TooLarge(_)) => {}
        built => probe(&built.unwrap(), truth.form, ends),
    }
    Ok(())
}
