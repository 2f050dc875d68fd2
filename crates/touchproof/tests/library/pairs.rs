//! Every convex query against the oracle, and against each other.

use touchproof::{Placed, Pose, Separation, Shape, Vec2, Vec3, Vector};
use touchproof_witness::cases::{constructed, seeded};
use touchproof_witness::{Form, Pair};

use crate::support::{build, for_witness, vector};

fn seeded_count() -> u64 {
    std::env::var("TOUCHPROOF_PAIRS").map_or(1500, |count| count.parse().unwrap())
}

fn largest<V: Vector>(vector: V) -> f64 {
    (0..V::DIM).map(|i| vector[i].abs()).fold(0.0, f64::max)
}

/// The gap between the shadows on a unit direction, from the points as they were given.
fn shadow_gap<V: Vector, const D: usize>(pair: &Pair<D>, poses: [Pose<V>; 2], direction: V) -> f64 {
    let extent = |form: &Form<D>, pose: Pose<V>, way: V| {
        let (points, radius) = form.points_and_radius().unwrap();
        let height = |point: &[f64; D]| touchproof::Rotation::apply(&pose.rotation(), vector::<V>(point)).dot(way);
        points.iter().map(height).fold(f64::NEG_INFINITY, f64::max) + radius
    };
    (poses[1].position() - poses[0].position()).dot(direction)
        - extent(&pair.a.form, poses[0], direction)
        - extent(&pair.b.form, poses[1], -direction)
}

fn check_points<V: Vector>(found: &Separation<V>, a: &Placed<'_, V>, b: &Placed<'_, V>, size: f64) -> bool {
    let slack = 1e-6 * size + 16.0 * f64::EPSILON * largest(found.point_a) + 1e-320;
    let dot = Shape::<V>::ball(0.0).unwrap();
    let holds =
        |shape: &Placed<'_, V>, point| Pose::from_position(point).is_ok_and(|at| shape.within(&dot.at(at), slack));
    largest(found.point_b - found.point_a - found.normal * found.distance) <= slack
        && (largest(found.point_a).max(largest(found.point_b)) > 1e30
            || holds(a, found.point_a) && holds(b, found.point_b))
}

pub fn check<V: Vector, const D: usize>(pair: &Pair<D>) -> bool {
    let ((shape_a, pose_a), (shape_b, pose_b)) = (build::<V, D>(&pair.a), build::<V, D>(&pair.b));
    let (a, b) = (shape_a.at(pose_a), shape_b.at(pose_b));
    let (solid_a, solid_b) = pair.solids().unwrap();
    let touching = solid_a.touches(&solid_b).unwrap();
    assert_eq!((a.touches(&b), b.touches(&a)), (touching, touching), "verdict of {pair}");

    let proof = for_witness::<D>(&a.proof(&b).unwrap());
    assert_eq!(proof.claims_touching(), touching, "{pair}");
    assert_eq!(proof.check(&solid_a, &solid_b), Ok(()), "proof of {pair}");
    if let Some(axes) = a.axes(&b) {
        assert_eq!(axes.iter().all(|axis| !axis.separates), touching, "axes of {pair}");
    }
    assert_eq!(a.patch(&b, 0.0).is_empty(), !touching, "patch of {pair}");

    let size = shape_a.reach().max(shape_b.reach()).max(largest(pose_b.position() - pose_a.position()));
    let close = |x: f64, y: f64| (x - y).abs() <= 1e-10 * size + 1e-321;
    let (found, swapped) = (a.separation(&b), b.separation(&a));
    assert_eq!((found.distance <= 0.0, swapped.distance <= 0.0), (touching, touching), "sign of {pair}");
    assert!(close(found.distance, swapped.distance), "{found:?} against {swapped:?} for {pair}");
    assert!((found.normal.length() - 1.0).abs() < 1e-13, "{found:?} for {pair}");
    assert!(close(shadow_gap(pair, [pose_a, pose_b], found.normal), found.distance), "{found:?} for {pair}");
    assert!(check_points(&found, &a, &b, size), "points {found:?} of {pair}");
    if touching {
        for axis in a.axes(&b).unwrap_or_default().iter().flat_map(|axis| [axis.direction, -axis.direction]) {
            let gap = shadow_gap(pair, [pose_a, pose_b], axis);
            assert!(gap <= found.distance || close(gap, found.distance), "{axis:?} is shallower for {pair}");
        }
    } else {
        let distance = solid_a.distance(&solid_b).unwrap();
        assert!(close(found.distance, distance), "{found:?} is not {distance} for {pair}");
        for limit in [distance.next_down().max(0.0), distance, distance.next_up()].map(|limit| limit.min(1e30)) {
            assert_eq!(a.within(&b, limit), solid_a.within(&solid_b, limit).unwrap(), "within {limit} of {pair}");
        }
    }
    touching
}

#[test]
fn constructed_pairs_have_their_known_verdicts() {
    constructed::<2>().iter().for_each(|case| assert_eq!(check::<Vec2, 2>(&case.pair), case.touching));
    constructed::<3>().iter().for_each(|case| assert_eq!(check::<Vec3, 3>(&case.pair), case.touching));
}

#[test]
fn seeded_pairs_in_the_plane_agree_with_the_oracle() {
    let touching = (0..seeded_count()).filter(|&i| check::<Vec2, 2>(&seeded(1, i))).count() as u64;
    assert!((seeded_count() / 5..seeded_count() * 4 / 5).contains(&touching));
}

#[test]
fn seeded_pairs_in_space_agree_with_the_oracle() {
    let touching = (0..seeded_count()).filter(|&i| check::<Vec3, 3>(&seeded(1, i))).count() as u64;
    assert!((seeded_count() / 5..seeded_count() * 4 / 5).contains(&touching));
}

#[test]
fn within_takes_any_distance() {
    let ball = Shape::<Vec2>::ball(1.0).unwrap();
    let (a, b) = (ball.at(Pose::IDENTITY), ball.at(Pose::from_position([1e30, 0.0]).unwrap()));
    assert!(a.within(&b, f64::INFINITY) && a.within(&b, f64::MAX) && a.within(&b, 1e30));
    assert!(!a.within(&b, 1e30f64.next_down()) && !a.within(&a, f64::NAN) && !a.within(&a, -1.0));
}

#[test]
fn concentric_round_hulls_have_a_depth() {
    let mut rng = fastrand::Rng::with_seed(3);
    let points: Vec<Vec3> =
        (0..3000).map(|_| crate::support::random_vector::<Vec3>(&mut rng, 1.0)).map(|p| p / p.length()).collect();
    let globe = Shape::<Vec3>::convex(&points).unwrap();
    let depth = -globe.at(Pose::IDENTITY).separation(&globe.at(Pose::IDENTITY)).distance;
    assert!((1.96..2.0).contains(&depth), "{depth}");
}
