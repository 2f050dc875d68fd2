//! Convex shapes whose boxes fit them loosely, against trees of facets. The oracle asks about each facet alone.

use std::f64::consts::TAU;

use fastrand::Rng;
use touchproof::{Motion, Placed, Pose, Rotation, Shape, Vec2, Vec3, Vector};

use super::made::Soup;
use crate::support::{random_pose, random_vector};

fn agrees_with_its_facets<V: Vector>(
    whole: &Shape<V>,
    facets: &[Shape<V>],
    convex: &dyn Fn(&mut Rng, f64) -> Shape<V>,
) {
    let rng = &mut Rng::with_seed(1);
    for size in [0.5, 3.0, 30.0].into_iter().cycle().take(45) {
        let (shape, direction) = (convex(rng, size), random_vector::<V>(rng, 1.0));
        let (still, start) =
            (shape.at(random_pose(rng, V::ZERO)), direction * ((3.0 * size + 3.0) / direction.length()));
        let (pose, motion) = (random_pose(rng, start), Motion::straight(-start).unwrap());
        let least = |pose: Pose<V>, ask: &dyn Fn(&Placed<'_, V>) -> f64| {
            (ask(&whole.at(pose)), facets.iter().map(|facet| ask(&facet.at(pose))).fold(f64::INFINITY, f64::min))
        };
        let time_of = |moving: &Placed<'_, V>| {
            still.time_of_impact(Motion::still(), moving, motion, 2.0).unwrap().map_or(2.0, |hit| hit.time)
        };
        let (time, expected) = least(pose, &time_of);
        assert!((time - expected).abs() < 1e-6, "{time} for {expected}");
        for share in [0.7, 0.99, 1.0 - 1e-5, 1.0 + 1e-5].into_iter().filter(|_| time < 2.0) {
            let near = Pose::new(start * (1.0 - share * time), pose.rotation().to_array()).unwrap();
            let (gap, expected) = least(near, &|placed| still.separation(placed).distance.max(0.0));
            assert!((gap - expected).abs() < 1e-7 * size, "{gap} for {expected}");
            let (apart, expected) = least(near, &|placed| f64::from(!still.touches(placed)));
            assert_eq!(apart, expected);
            assert!(
                gap == 0.0 || still.within(&whole.at(near), 1.01 * gap) && !still.within(&whole.at(near), 0.99 * gap)
            );
        }
    }
}

fn any_convex<V: Vector>(rng: &mut Rng, size: f64) -> Shape<V> {
    let count = [V::DIM + 1, 40][rng.usize(..2)];
    let points: Vec<V> = (0..count).map(|_| random_vector(rng, size)).collect();
    match rng.u8(..4) {
        0 => Shape::ellipsoid(V::from_fn(|i| points[0][i].abs())),
        1 => Shape::capsule(points[0], points[1], size / 10.0),
        _ => Shape::convex(&points),
    }
    .unwrap()
}

#[test]
fn a_mesh_beside_a_loosely_boxed_shape_answers_as_its_triangles_do() {
    let soup = Soup::lathed(&[[0.3, -0.5], [1.0, -0.2], [0.8, 0.5], [0.4, 0.1]], 30);
    let facets: Vec<_> = soup.0.iter().map(|corners| Shape::<Vec3>::convex(corners).unwrap()).collect();
    agrees_with_its_facets(&soup.shape(), &facets, &|rng, size| match rng.u8(..4) {
        0 => Shape::cone(size, size * rng.f64()).unwrap(),
        1 => Shape::cylinder(size, size * rng.f64()).unwrap(),
        _ => any_convex(rng, size),
    });
}

#[test]
fn a_polygon_beside_a_loosely_boxed_shape_answers_as_its_edges_do() {
    let corner = |i: u32| {
        let (sin, cos) = (TAU * f64::from(i % 200) / 200.0).sin_cos();
        Vec2::new(cos, sin) * (0.7 + 0.3 * (7.0 * sin).sin())
    };
    let edges: Vec<_> = (0..200).map(|i| Shape::convex(&[corner(i), corner(i + 1)]).unwrap()).collect();
    agrees_with_its_facets(&Shape::polygon(&Vec::from_iter((0..200).map(corner))).unwrap(), &edges, &any_convex);
}
