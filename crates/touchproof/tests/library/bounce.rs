//! One impact.

use fastrand::Rng;
use touchproof::{Angular, Body, BodyBuilder, Error, Mobility, Pose, Shape, Vec2, Vec3, Vector, bounce};

use crate::support::{between, random_pose, random_solid, random_spin, random_vector};

fn random_body<V: Vector>(rng: &mut Rng, near: V) -> BodyBuilder<V> {
    let position = near + random_vector(rng, 0.7);
    Body::builder(random_solid(rng, 1.0))
        .pose(random_pose(rng, position))
        .velocity(random_vector::<V>(rng, 3.0))
        .spin(random_spin::<V>(rng, 3.0))
        .mass(10f64.powf(between(rng, -4.0, 4.0)))
}

fn conserves<V: Vector>() {
    let (mut rng, mut struck) = (Rng::with_seed(7), 0);
    for round in 0..6000 {
        let near = random_vector::<V>(&mut rng, 3.0);
        let mobility = if round % 4 == 0 { Mobility::Fixed } else { Mobility::Free };
        let a = random_body(&mut rng, near).mobility(mobility).build().unwrap();
        let b = random_body(&mut rng, near).build().unwrap();
        let Some(after) = bounce(&a, &b, 1.0).unwrap() else { continue };
        struck += usize::from(after.impulse != V::ZERO);
        let all = [&a, &b, &after.a, &after.b];
        let taken = if mobility == Mobility::Fixed { 1.0 } else { 0.0 };
        let [p, q, r, s] = all.map(Body::kinetic_energy);
        assert!((r + s - p - q).abs() <= 1e-14 * (p + q), "energy in round {round}");
        let [p, q, r, s] = all.map(Body::momentum);
        let scale = (p.length() + q.length()).max(r.length() + s.length());
        assert!((r + s - p - q - after.impulse * taken).length() <= 1e-14 * scale, "momentum in round {round}");
        let [p, q, r, s] = all.map(Body::angular_momentum);
        let scale =
            all.iter().map(|b| b.angular_momentum().magnitude() + b.center_of_mass().length() * b.momentum().length());
        let error = (r + s - p - q - after.angular_impulse * taken).magnitude();
        assert!(error <= 1e-14 * scale.sum::<f64>() / 2.0, "angular momentum in round {round}");
        let again = bounce(&after.a, &after.b, 1.0).unwrap().unwrap();
        assert!(again.impulse.length() <= 1e-12 * after.impulse.length(), "still closing in round {round}");
    }
    assert!(struck > 1000);
}

#[test]
fn an_elastic_bounce_conserves() {
    conserves::<Vec2>();
    conserves::<Vec3>();
}

fn never_gains<V: Vector>() {
    let mut rng = Rng::with_seed(8);
    for _ in 0..3000 {
        let a = random_body(&mut rng, V::ZERO).friction(10f64.powf(between(&mut rng, -2.0, 1.0))).build().unwrap();
        let b = random_body(&mut rng, V::ZERO).build().unwrap();
        let Some(after) = bounce(&a, &b, (1.5 * rng.f64()).min(1.0)).unwrap() else { continue };
        let before = a.kinetic_energy() + b.kinetic_energy();
        assert!(after.a.kinetic_energy() + after.b.kinetic_energy() <= before * (1.0 + 1e-14));
    }
}

#[test]
fn friction_never_gains_energy() {
    never_gains::<Vec2>();
    never_gains::<Vec3>();
}

#[test]
fn a_box_that_hits_a_wall_flat_does_not_spin() {
    let wall =
        Body::builder(Shape::<Vec3>::cuboid([1.0, 1.2, 9.0]).unwrap()).mobility(Mobility::Fixed).build().unwrap();
    for restitution in [0.0, 0.3, 1.0] {
        let brick = Body::builder(Shape::cuboid([0.5, 0.7, 0.2]).unwrap()).velocity([-3.0, 1.0, 0.0]);
        let brick = brick.pose(Pose::from_position([1.5, 0.9, 0.1]).unwrap()).build().unwrap();
        let after = bounce(&wall, &brick, restitution).unwrap().unwrap().b;
        assert!(after.spin().length() < 1e-13, "{:?}", after.spin());
        assert!((after.velocity() - Vec3::new(3.0 * restitution, 1.0, 0.0)).length() < 1e-13);
    }
}

#[test]
fn a_rough_disc_leaves_a_wall_rolling() {
    let wall = Body::builder(Shape::<Vec2>::cuboid([9.0, 1.0]).unwrap()).mobility(Mobility::Fixed).friction(2.0);
    let disc = Body::builder(Shape::ball(0.5).unwrap()).pose(Pose::from_position([0.0, 1.5]).unwrap());
    let after = bounce(&wall.build().unwrap(), &disc.velocity([3.0, -2.0]).build().unwrap(), 0.5).unwrap().unwrap().b;
    assert!((after.velocity() - Vec2::new(2.0, 1.0)).length() < 1e-8 && (after.spin() + 4.0).abs() < 1e-8);
}

#[test]
fn a_free_body_without_volume_needs_mass_and_inertia() {
    let rod = || Body::builder(Shape::<Vec2>::capsule([0.0, 0.0], [1.0, 0.0], 0.0).unwrap());
    assert_eq!(rod().build().unwrap_err(), Error::NoVolume);
    assert_eq!(rod().mass(1.0).build().unwrap_err(), Error::NoVolume);
    assert_eq!(rod().mass(1.0).inertia(0.1).build().unwrap().center_of_mass(), Vec2::new(0.5, 0.0));
    assert_eq!(
        rod().mass(1.0).inertia(0.1).velocity([f64::NAN, 0.0]).build().unwrap_err(),
        Error::NotFinite("velocity")
    );
}
