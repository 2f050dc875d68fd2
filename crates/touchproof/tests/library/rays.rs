//! Rays and points against the oracle.

use fastrand::Rng;
use touchproof::{Pose, Ray, Shape, Vec2, Vec3, Vector};
use touchproof_witness as witness;
use touchproof_witness::cases::seeded;

use crate::support::{array, build, random_vector, vector};

/// Holds a ray and its origin to the oracle, and says whether it hits.
pub fn check_ray<V: Vector, const D: usize>(described: &witness::Shape<D>, origin: V, direction: V) -> bool {
    let ((shape, pose), solid) = (build::<V, D>(described), described.solid().unwrap());
    let Ok(ray) = Ray::new(origin, direction) else { return false };
    let (placed, case) = (shape.at(pose), format!("{ray:?} at {}", described.to_json()));
    let inside = solid.contains(array(origin)).unwrap();
    assert_eq!(placed.contains(origin), inside, "{case}");
    assert_eq!(placed.nearest_point(origin).unwrap().distance <= 0.0, inside, "{case}");
    let dot = witness::Shape::ball(0.0).at(array(origin)).solid().unwrap();
    let hits_by = |time: f64| solid.touches_by(&dot, array(direction), time.min(1e200)).unwrap();
    let Some(hit) = placed.cast_ray(&ray) else {
        assert!(!hits_by(f64::MAX), "missed: {case}");
        return false;
    };
    assert!(hits_by(f64::MAX) || hit.time > 1e200, "{hit:?} is no hit: {case}");
    assert_eq!(hit.time == 0.0, inside, "{hit:?} for {case}");
    if !inside && hit.time < 1e200 {
        let size = shape.reach() + (0..D).map(|i| (origin - pose.position())[i].abs()).sum::<f64>() + 1e-300;
        // Only a half-space is hit further away than that.
        let size = size.max((0..D).map(|i| (hit.point - origin)[i].abs()).sum());
        let early = hit.time - 1e-12 * size / (0..D).map(|i| direction[i].abs()).fold(0.0, f64::max);
        assert!(early <= 0.0 || !hits_by(early), "{hit:?} is late: {case}");
        let gap = placed.nearest_point(hit.point).map_or(0.0, |nearest| nearest.distance);
        assert!(gap.abs() <= 1e-11 * size + 4.0 * f64::EPSILON * hit.point.length(), "{hit:?} is {gap} off: {case}");
        let faces_the_ray = hit.normal.dot(direction) <= 1e-15 * (0..D).map(|i| direction[i].abs()).sum::<f64>();
        assert!((hit.normal.length() - 1.0).abs() < 1e-13 && faces_the_ray, "{hit:?} for {case}");
        let is_unrounded = |end: &f64| (0..D).all(|i| direction[i] == 0.0 || (direction[i] * end).abs() > 1e-290);
        for end in [hit.time.next_down(), hit.time, hit.time.next_up()].into_iter().filter(is_unrounded) {
            assert_eq!(placed.cast_ray(&ray.until(end).unwrap()).is_some(), hits_by(end), "until {end}: {case}");
        }
    }
    true
}

fn seeded_rays<V: Vector, const D: usize>() {
    let (mut rng, mut hits) = (Rng::with_seed(5), 0);
    for index in 0..300 {
        let pair = seeded::<D>(2, index);
        let (shape, pose) = build::<V, D>(&pair.a);
        let (corners, _) = pair.a.form.points_and_radius().unwrap();
        let mut corner = || pose.apply(vector::<V>(&corners[rng.usize(..corners.len())]));
        let (first, second) = (corner(), corner());
        let outside = pose.position() + random_vector::<V>(&mut rng, 3.0) * shape.reach();
        let anywhere = pose.position() + random_vector::<V>(&mut rng, 0.7) * shape.reach();
        let along_edge = (first + (first - second), second - first);
        for (origin, direction) in [(outside, first - outside), (outside, anywhere - outside), along_edge] {
            hits += usize::from(check_ray(&pair.a, origin, direction));
        }
        check_ray(&pair.a, first, V::ZERO);
    }
    assert!((300..850).contains(&hits), "{hits}");
}

#[test]
fn seeded_rays_agree_with_the_oracle() {
    seeded_rays::<Vec2, 2>();
    seeded_rays::<Vec3, 3>();
}

#[test]
fn a_ray_along_a_face_hits_and_one_an_ulp_above_misses() {
    let cube = Shape::<Vec3>::cuboid([1.0; 3]).unwrap();
    let cast =
        |origin: [f64; 3], speed| cube.at(Pose::IDENTITY).cast_ray(&Ray::new(origin, [speed, 0.0, 0.0]).unwrap());
    let hit = cast([-3.0, 0.5, 1.0], 4.0).unwrap();
    assert_eq!((hit.time, hit.point, hit.normal), (0.5, [-1.0, 0.5, 1.0].into(), [-1.0, 0.0, 0.0].into()));
    assert_eq!(cast([-3.0, 0.5, 1f64.next_up()], 4.0), None);
    assert_eq!(cast([-3.0, 0.5, 1.0], 0.0), None);
    assert_eq!(cast([-3.0, 0.5, 1.0], -5e-324), None);
    assert_eq!(cast([-3.0, 0.5, 1.0], 5e-324).unwrap().time, f64::MAX);
    assert_eq!(cast([1.0, 0.5, 1.0], 1.0).map(|hit| (hit.time, hit.normal)), Some((0.0, Vec3::ZERO)));
}

#[test]
fn the_nearest_point_is_on_the_surface_from_either_side() {
    let capsule = Shape::<Vec2>::capsule([-1.0, 0.0], [1.0, 0.0], 0.5).unwrap();
    let placed = capsule.at(Pose::from_position([0.0, 1.0]).unwrap());
    for (height, distance) in [(3.0, 1.5), (1.25, -0.25)] {
        let nearest = placed.nearest_point([0.5, height]).unwrap();
        assert_eq!((nearest.point, nearest.distance, nearest.normal), ([0.5, 1.5].into(), distance, [0.0, 1.0].into()));
    }
    assert!(!placed.contains([f64::NAN, 1.0]) && placed.nearest_point([f64::INFINITY, 0.0]).is_err());
}
