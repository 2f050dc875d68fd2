//! Every query on random concave pairs, against the oracle.

use fastrand::Rng;
use touchproof::{Placed, Pose, Shape, Vec2, Vec3, Vector};
use touchproof_witness::Pair;

use super::made::{Maker, build};
use crate::support::{for_witness, random_vector};

fn random_pair<V: Vector, const D: usize>(seed: u64) -> Pair<D> {
    let mut rng = Rng::with_seed(seed).fork();
    let scale = [1.0, 1.0, 1.0, 0.1, 2f64.powi(-600), 2f64.powi(-1060), 2f64.powi(90)][rng.usize(..7)];
    let mut maker = Maker { aligned: rng.bool(), scale, rng: rng.fork() };
    let forms = [maker.concave(2), if rng.bool() { maker.concave(2) } else { maker.convex() }];
    let mut shapes = forms.map(|form| maker.placed(form, rng.i32(1..4)));
    rng.shuffle(&mut shapes);
    let [mut a, mut b] = shapes;
    // Closing the gap leaves a pair that grazes.
    let ((first, at_a), (second, at_b)) = (build::<V, D>(&a), build::<V, D>(&b));
    if let Some(gap) = first.at(at_a).clearance(&second.at(at_b)).filter(|_| rng.bool()) {
        (0..D).for_each(|i| b.position[i] -= gap.normal[i] * gap.distance);
    }
    if rng.u8(..6) == 0 {
        [&mut a, &mut b].into_iter().for_each(|shape| shape.position[0] += 1e8 * scale.min(1.0));
    }
    Pair::new(format!("concave pair {seed}"), a, b)
}

fn largest<V: Vector>(vector: V) -> f64 {
    (0..V::DIM).map(|i| vector[i].abs()).fold(0.0, f64::max)
}

fn holds<V: Vector>(shape: &Placed<'_, V>, point: V, slack: f64) -> bool {
    shape.within(&Shape::ball(0.0).unwrap().at(Pose::from_position(point).unwrap()), slack)
}

/// Gives the verdict, and whether it came with a proof.
fn check<V: Vector, const D: usize>(pair: &Pair<D>) -> (bool, bool) {
    let ((shape_a, pose_a), (shape_b, pose_b)) = (build::<V, D>(&pair.a), build::<V, D>(&pair.b));
    let (a, b) = (shape_a.at(pose_a), shape_b.at(pose_b));
    let (solid_a, solid_b) = pair.solids().unwrap();
    let touching = solid_a.touches(&solid_b).unwrap();
    assert_eq!((a.touches(&b), b.touches(&a)), (touching, touching), "verdict of {pair}");
    assert_eq!(a.patch(&b, 0.0).is_empty(), !touching, "patch of {pair}");
    assert!(!touching || a.bounding_box().overlaps(&b.bounding_box()), "boxes of {pair}");
    let proof = a.proof(&b).map(|proof| for_witness::<D>(&proof).check(&solid_a, &solid_b));
    assert_eq!(proof.clone().unwrap_or(Ok(())), Ok(()), "proof of {pair}");

    let size = shape_a.reach().max(shape_b.reach()).max(largest(pose_b.position() - pose_a.position()));
    let found = a.separation(&b);
    let slack = 1e-9 * size + 16.0 * f64::EPSILON * largest(found.point_a) + 1e-320;
    assert_eq!(found.distance <= 0.0, touching, "sign of {pair}");
    assert_eq!(a.clearance(&b), (!touching).then_some(found), "{pair}");
    assert!((found.normal.length() - 1.0).abs() < 1e-12, "{found:?} for {pair}");
    assert!(largest(found.point_b - found.point_a - found.normal * found.distance) <= slack, "{found:?} for {pair}");
    assert!(holds(&a, found.point_a, slack) && holds(&b, found.point_b, slack), "points {found:?} of {pair}");
    if touching {
        // No move that is shorter than the bound may part them.
        let mut rng = Rng::with_seed(0);
        let length = (-found.distance - slack).max(0.0);
        for way in (0..12).map(|_| random_vector::<V>(&mut rng, 1.0)).chain([found.normal]) {
            let moved = Pose::from_parts(pose_b.position() + way / way.length() * length, pose_b.rotation()).unwrap();
            assert!(a.touches(&shape_b.at(moved)), "{found:?} is too deep for {pair}");
        }
    } else {
        let distance = solid_a.distance(&solid_b).unwrap();
        assert!((found.distance - distance).abs() <= 1e-10 * size + 1e-321, "{found:?} is not {distance:e} for {pair}");
        for limit in [distance.next_down().max(0.0), distance, distance.next_up()] {
            assert_eq!(a.within(&b, limit), solid_a.within(&solid_b, limit).unwrap(), "within {limit:e} of {pair}");
        }
    }
    (touching, proof.is_some())
}

fn check_many<V: Vector, const D: usize>(usual_count: u64) {
    let count = std::env::var("TOUCHPROOF_PAIRS").map_or(usual_count, |count| count.parse().unwrap());
    let results: Vec<_> = (0..count).map(|seed| check::<V, D>(&random_pair::<V, D>(seed))).collect();
    for outcome in [(true, false), (false, false), (false, true)] {
        assert!(results.iter().filter(|&&result| result == outcome).count() * 40 > results.len(), "few {outcome:?}");
    }
}

#[test]
fn planar_pairs_agree_with_the_oracle() {
    check_many::<Vec2, 2>(1000);
}

#[test]
fn spatial_pairs_agree_with_the_oracle() {
    check_many::<Vec3, 3>(250);
}

#[test]
fn nested_poses_compose_without_rounding() {
    // Turning by a 3-4-5 angle and back again is exact, though neither matrix is in floats.
    let turn = |sense: f64| Pose::<Vec3>::new([0.0; 3], [0.0, 0.0, sense, 2.0]).unwrap();
    let cube = Shape::<Vec3>::cuboid([0.1; 3]).unwrap();
    let nested = (0..32).fold(cube.clone(), |inner, level| {
        Shape::compound(&[(inner, turn(if level < 16 { 1.0 } else { -1.0 }))]).unwrap()
    });
    let beside = |x: f64| cube.at(Pose::from_position([x, 0.2, 0.0]).unwrap());
    assert!(nested.at(Pose::IDENTITY).touches(&beside(0.2)));
    assert!(!nested.at(Pose::IDENTITY).touches(&beside(0.2f64.next_up())));
    assert!(Shape::compound(&[(nested, Pose::IDENTITY)]).unwrap_err().to_string().contains("32 deep"));
}

#[test]
fn compounds_of_nothing_or_of_billions_are_refused() {
    assert!(Shape::<Vec2>::compound(&[]).is_err());
    let many = |shape: &Shape<Vec2>| Shape::compound(&vec![(shape.clone(), Pose::IDENTITY); 2000]);
    let row = many(&Shape::ball(1.0).unwrap()).unwrap();
    assert!(many(&row).unwrap_err().to_string().contains("a million"));
    assert!(row.rounded(1.0).is_err());
}
