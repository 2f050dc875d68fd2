//! Shapes so small that their products, or their very places, round to the steps of the subnormals.

use fastrand::Rng;
use touchproof::{Pose, Shape, Vec2, Vec3, Vector};

use crate::support::random_pose;

#[test]
fn balls_whose_squares_underflow_are_told_apart() {
    // The root of the least subnormal. Squares of 0.49 steps round to none, and those of 0.61 to one.
    let root = f64::from_bits(1).sqrt();
    let ball = Shape::<Vec2>::ball(0.39 * root).unwrap();
    let touches = |x: f64| ball.at(Pose::IDENTITY).touches(&ball.at(Pose::from_position([x * root; 2]).unwrap()));
    assert_eq!([touches(0.5), touches(0.7)], [true, false]);
}

fn whole_pose<V: Vector>(rng: &mut Rng, unit: f64) -> Pose<V> {
    let steps = [(); 3].map(|()| f64::from(rng.i32(-5..=5)));
    random_pose(rng, V::from_fn(|axis| steps[axis] * unit))
}

/// Whether two seeded compounds of balls touch, where every length is a whole number of units.
fn compounds_touch<V: Vector>(seed: u64, unit: f64) -> bool {
    let rng = &mut Rng::with_seed(seed);
    let pose = |rng: &mut Rng| whole_pose::<V>(rng, unit);
    let [a, b] = [(); 2].map(|()| {
        let parts = [(); 3].map(|()| (Shape::ball(f64::from(rng.u32(1..3)) * unit).unwrap(), pose(rng)));
        (Shape::compound(&parts).unwrap(), pose(rng))
    });
    a.0.at(a.1).touches(&b.0.at(b.1))
}

#[test]
fn compounds_of_subnormal_size_touch_as_their_enlargements_do() {
    for verdict in [compounds_touch::<Vec2>, compounds_touch::<Vec3>] {
        let at = |unit| Vec::from_iter((0..1000).map(|seed| verdict(seed, unit)));
        let large = at(1.0);
        assert!(large.contains(&true) && large.contains(&false));
        assert_eq!(at(f64::from_bits(1)), large);
    }
}

#[test]
fn the_box_of_a_deep_compound_of_subnormal_size_holds_it() {
    for seed in 0..200 {
        let [exact, tiny] = [1.0, f64::from_bits(1)].map(|unit| {
            let rng = &mut Rng::with_seed(seed);
            let nest = |shape, _| Shape::<Vec3>::compound(&[(shape, whole_pose(rng, unit))]).unwrap();
            let bounds = (0..16).fold(Shape::ball(unit).unwrap(), nest).at(Pose::IDENTITY).bounding_box();
            [bounds.min, bounds.max].map(|corner| [0, 1, 2].map(|axis| corner[axis] / unit))
        });
        let holds = |axis: usize| tiny[0][axis] <= exact[0][axis] + 1e-6 && tiny[1][axis] >= exact[1][axis] - 1e-6;
        assert!((0..3).all(holds), "seed {seed}: {tiny:?} against {exact:?}");
    }
}

/// A speck is the origin to within round-off, so its distance from a ball is known.
fn specks_are_as_far_as_their_origins<V: Vector>() {
    let rng = &mut Rng::with_seed(1);
    for exponent in (-1070..-100).step_by(2) {
        let unit = libm::scalbn(1.0, exponent);
        let corners = [(); 5].map(|()| whole_pose::<V>(rng, unit).position());
        let (speck, ball) = (Shape::<V>::convex(&corners).unwrap(), Shape::ball(1.0).unwrap());
        for _ in 0..8 {
            let (own, other) = (random_pose(rng, V::ZERO), whole_pose::<V>(rng, 0.23));
            let (speck, ball, gap) = (speck.at(own), ball.at(other), other.position().length() - 1.0);
            assert_eq!([speck.touches(&ball), ball.touches(&speck)], [gap < 0.0; 2], "{corners:?} {other:?}");
            assert!((speck.separation(&ball).distance - gap).abs() < 1e-9, "{corners:?} {other:?}");
        }
    }
}

#[test]
fn a_hull_whose_squares_underflow_is_a_point_to_a_ball() {
    specks_are_as_far_as_their_origins::<Vec2>();
    specks_are_as_far_as_their_origins::<Vec3>();
}
