//! Curved solids in a world whose walls are half-spaces.

use fastrand::Rng;
use touchproof::d3::{Pose, Shape};
use touchproof::{Body, Mobility, Vec2, Vec3, Vector, World};

use crate::support::{between, random_pose, random_spin, random_vector};

fn wall<V: Vector>(normal: V, distance: f64) -> Body<V> {
    let pose = touchproof::Pose::from_position(normal * -distance).unwrap();
    Body::builder(touchproof::Shape::half_space(normal).unwrap()).pose(pose).mobility(Mobility::Fixed).build().unwrap()
}

/// A body in each corner of a tight room. None reaches further than 1.
fn gas_conserves<V: Vector>(seed: u64, solid: impl Fn(&mut Rng) -> touchproof::Shape<V>) {
    let seeds = std::env::var("TOUCHPROOF_GASES").map_or(1, |count| count.parse().unwrap());
    for rng in &mut (0..seeds).map(|round| Rng::with_seed(seed + 10 * round)).collect::<Vec<_>>() {
        let mut world = World::<V>::builder().build().unwrap();
        for (axis, sense) in (0..V::DIM).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]) {
            world.add(wall(V::from_fn(|i| f64::from(i == axis) * sense), 2.05));
        }
        for corner in 0..1 << V::DIM {
            let position = V::from_fn(|i| if corner >> i & 1 == 0 { -1.01 } else { 1.01 });
            let body = Body::builder(solid(rng)).pose(random_pose(rng, position));
            world.add(body.velocity(random_vector::<V>(rng, 2.0)).spin(random_spin::<V>(rng, 2.0)).build().unwrap());
        }
        let energy = |world: &World<V>| world.bodies().map(|(_, body)| body.kinetic_energy()).sum::<f64>();
        let start = energy(&world);
        for step in 0..400 {
            world.advance(0.05).unwrap();
            let bodies: Vec<_> = world.bodies().map(|(_, body)| body).collect();
            for (index, a) in bodies.iter().enumerate().skip(2 * V::DIM) {
                for b in &bodies[..index] {
                    assert!(!a.shape().at(a.pose()).touches(&b.shape().at(b.pose())), "step {step}: {a:?} in {b:?}");
                }
            }
            assert!((energy(&world) / start - 1.0).abs() <= 1e-12, "step {step}: {:?}", world.ledger());
        }
        assert!(world.ledger().collisions > 100, "{:?}", world.ledger());
    }
}

fn side(rng: &mut Rng) -> f64 {
    between(rng, 0.3, 0.7)
}

#[test]
fn a_gas_of_cylinders_conserves_and_never_overlaps() {
    gas_conserves(1, |rng| Shape::cylinder(side(rng), side(rng)).unwrap());
}

#[test]
fn a_gas_of_cones_conserves_and_never_overlaps() {
    gas_conserves(2, |rng| Shape::cone(side(rng), side(rng)).unwrap());
}

#[test]
fn a_gas_of_ellipsoids_conserves_and_never_overlaps() {
    gas_conserves(3, |rng| Shape::ellipsoid([side(rng), side(rng), 0.9]).unwrap());
    gas_conserves(4, |rng| touchproof::Shape::<Vec2>::ellipsoid([side(rng), 0.9]).unwrap());
}

#[test]
fn a_mixed_gas_conserves_and_never_overlaps() {
    gas_conserves(5, |rng| {
        let (first, second) = (side(rng), side(rng));
        let solids = [
            Shape::cylinder(first, second),
            Shape::cone(first, second),
            Shape::ellipsoid([first, second, 0.9]),
            Shape::cuboid([first, 0.3, 0.5]),
            Shape::ball(first),
        ];
        rng.choice(solids).unwrap().unwrap()
    });
}

#[test]
fn a_dropped_cylinder_comes_to_rest_on_its_cap_or_its_side() {
    for (rotation, height) in [([0.0, 0.0, 0.0, 1.0], 0.7), ([0.05, 0.0, 0.0, 1.0], 0.7), ([1.0, 0.0, 0.0, 1.0], 0.4)] {
        let mut world =
            World::<Vec3>::builder().gravity([0.0, 0.0, -9.81]).restitution(0.3).friction(0.5).build().unwrap();
        world.add(wall(Vec3::new(0.0, 0.0, 1.0), 0.0));
        let pose = Pose::new([0.0, 0.0, 1.0], rotation).unwrap();
        let can = world.add(Body::builder(Shape::cylinder(0.7, 0.4).unwrap()).pose(pose).build().unwrap());
        world.advance(8.0).unwrap();
        let can = world.body(can).unwrap();
        assert!((can.pose().position().z - height).abs() < 1e-4, "{can:?}");
        assert!(can.velocity().length() + can.spin().length() < 1e-4, "{can:?}");
    }
}
