//! Scenes that a new user would build, each of a kind that once went wrong.

use std::f64::consts::TAU;
use std::ops::ControlFlow;

use fastrand::Rng;
use touchproof::{Body, Mobility, Pose, Rot2, Rot3, Rotation, Shape, StallCause, Vec2, Vec3, Vector, World};

use crate::stage::*;
use crate::support::{between, random_solid, random_spin, random_vector};

/// A cup of 90 mm with walls of 2 mm.
const CUP: [(f64, f64); 4] = [(0.025, 0.0), (0.04, 0.09), (0.038, 0.09), (0.0235, 0.002)];

fn on_earth<V: Vector>(restitution: f64, friction: f64) -> World<V> {
    World::builder().gravity(upright::<V>(0.0, -10.0)).restitution(restitution).friction(friction).build().unwrap()
}

fn press_stalls<V: Vector>(restitution: f64, friction: f64, speed: f64) {
    let mut world = on_earth::<V>(restitution, friction);
    let plate = block(upright::<V>(0.0, 1.5), upright(1.0, 0.1)).mobility(Mobility::Driven).name("plate");
    add_all(&mut world, [block(upright(0.0, 0.5), upright(0.5, 0.5)), plate.velocity(upright::<V>(0.0, -speed))]);
    world.add(floor(5.0));
    let stall = world.advance(30.0).unwrap_err();
    assert!(
        stall.cause == StallCause::Jam && stall.bodies.len() == 3 && stall.to_string().contains("plate"),
        "{stall}"
    );
    assert!((stall.time * speed - 0.4).abs() < 0.05 && deepest_overlap(&world) < 0.05, "{stall}");
    assert_eq!(world.advance(1.0).unwrap_err(), stall);
    world.remove(stall.bodies[1]).unwrap();
    assert!(world.advance(0.1).is_ok());
}

#[test]
fn a_press_stalls_on_a_crate_and_names_it() {
    for (restitution, friction) in [(0.0, 0.5), (0.5, 0.0), (1.0, 0.0), (1.0, 0.5)] {
        for speed in [0.02, 1.0, 30.0] {
            press_stalls::<Vec2>(restitution, friction, speed);
            press_stalls::<Vec3>(restitution, friction, speed);
        }
    }
}

#[test]
fn an_elastic_ball_under_a_piston_stalls_in_bounded_work() {
    let mut world = World::<Vec2>::default();
    let piston = block(Vec2::new(0.0, 3.0), Vec2::new(1.0, 0.5)).mobility(Mobility::Driven).velocity([0.0, -1.0]);
    add_all(&mut world, [ball(Vec2::new(0.0, 1.0), 0.5), piston]);
    world.add(floor(5.0));
    world.set_event_limit(Some(100_000));
    let stall = world.advance_to(5.0, |_| ControlFlow::Continue(())).unwrap_err();
    assert!(stall.cause == StallCause::Jam && (stall.time - 1.5).abs() < 1e-2, "{stall}");
}

#[test]
fn discs_that_run_into_one_wall_stop_there_without_a_jam() {
    for seed in 0..40 {
        let (mut world, rng) = (World::<Vec2>::builder().restitution(0.0).build().unwrap(), &mut Rng::with_seed(seed));
        let count = rng.u32(4..30);
        let disc = |i| ball(Vec2::new(f64::from(3 + 2 * i), 0.0), 0.5).velocity([-between(rng, 1.0, 4.0), 0.0]);
        add_all(&mut world, (0..count).map(disc));
        add_all(&mut world, [Body::builder(Shape::half_space([1.0, 0.0]).unwrap()).mobility(Mobility::Fixed)]);
        world.advance(100.0).unwrap();
        let fastest = free_bodies(&world).iter().map(|body| body.velocity().length()).fold(0.0, f64::max);
        assert!(fastest < 1e-7, "seed {seed}: {fastest}");
    }
}

#[test]
fn a_flat_ellipse_stays_on_a_thin_floor_at_every_angle() {
    for turn in 0..75 {
        let mut world = on_earth::<Vec2>(0.3, 0.5);
        let pose = Pose::from_parts([0.0, 1.0], Rot2::from_angle(0.021 * f64::from(turn)).unwrap()).unwrap();
        add_all(&mut world, [Body::builder(Shape::ellipsoid([0.5, 0.002]).unwrap()).pose(pose)]);
        world.add(wall(Vec2::new(0.0, -0.001), Vec2::new(20.0, 0.001)));
        for _ in 0..200 {
            world.advance(0.01).unwrap();
            assert!(
                deepest_overlap(&world) < 0.25 * 0.002 && free_bodies(&world)[0].center_of_mass().y > 0.0,
                "{turn}"
            );
        }
    }
}

/// Builds bodies in contact on a floor, and checks that they stay there and sleep, in bounded work.
fn stands<V: Vector>(bodies: impl IntoIterator<Item = touchproof::BodyBuilder<V>>) {
    let mut world = on_earth::<V>(0.2, 0.6);
    add_all(&mut world, bodies);
    world.add(floor(50.0));
    let start = free_bodies(&world);
    world.set_event_limit(Some(200 * start.len() as u64));
    world.advance(60.0).unwrap();
    for (then, now) in start.iter().zip(free_bodies(&world)) {
        assert!(
            (now.center_of_mass() - then.center_of_mass()).length() < 0.005 && now.kinetic_energy() == 0.0,
            "{now:?}"
        );
    }
}

#[test]
fn what_is_built_in_contact_stands() {
    let rows = (0..20).flat_map(|row| (0..20 - row).map(move |i| (f64::from(row), f64::from(i))));
    stands(rows.map(|(row, i)| block(Vec2::new(1.05 * (i + row / 2.0), 0.5 + row), Vec2::new(0.5, 0.5))));
    stands((0..54).map(|i| {
        let (across, height) = (1.02 * f64::from(i % 3 - 1), 0.3 + 0.6 * f64::from(i / 3));
        let turned = |x: f64, y: f64, z| if i / 3 % 2 == 0 { Vec3::new(x, y, z) } else { Vec3::new(y, x, z) };
        block(turned(across, 0.0, height), turned(0.5, 1.5, 0.3))
    }));
    let can = Shape::cylinder(0.5, 0.5).unwrap();
    stands((0..10).map(|i| at(can.clone(), Vec3::new(0.03 * f64::from(i % 2), 0.0, 0.5 + f64::from(i)))));
    let cube = |place: Vec3| block(place, Vec3::new(0.5, 0.5, 0.5));
    stands([cube(Vec3::new(0.0, 0.0, 0.5)), cube(Vec3::new(0.1, 0.1, 1.5)).mass(1e8)]);
}

#[test]
fn a_top_keeps_spinning_and_a_crate_stays_on_its_turntable() {
    let (mut world, turn) =
        (on_earth::<Vec3>(0.0, 1.0), Rot3::from_angle(Vec3::new(TAU / 2.0 + 0.2, 0.0, 0.0)).unwrap());
    let axis = |turn: Rot3| -turn.apply(Vec3::new(0.0, 0.0, 1.0));
    let top = Body::builder(Shape::cone(0.02, 0.04).unwrap()).pose(Pose::from_parts(axis(turn) * 0.02, turn).unwrap());
    add_all(&mut world, [top.spin(axis(turn) * 110.0)]);
    world.add(floor(5.0));
    for _ in 0..100 {
        world.advance(0.3).unwrap();
        let lean = axis(free_bodies(&world)[0].pose().rotation()).z.acos();
        assert!(lean < 0.33, "{lean} at {}", world.time());
    }

    let mut world = on_earth::<Vec3>(0.0, 0.9);
    let table = block(Vec3::new(0.0, 0.0, -0.25), Vec3::new(4.0, 4.0, 0.25)).mobility(Mobility::Driven);
    let load = block(Vec3::new(2.0, 0.0, 0.25), Vec3::new(0.5, 0.5, 0.25)).velocity([0.0, 3.0, 0.0]);
    add_all(&mut world, [load, table].map(|body| body.spin([0.0, 0.0, 1.5])));
    world.advance(30.0).unwrap();
    let place = free_bodies(&world)[0].center_of_mass();
    assert!((place - Vec3::new(2.0 * 45f64.cos(), 2.0 * 45f64.sin(), 0.25)).length() < 0.005, "{place:?}");
}

#[test]
fn a_rod_that_starts_to_topple_does_not_fall_asleep() {
    let mut world = on_earth::<Vec2>(0.0, 1.0);
    let pose = Pose::from_parts([0.0, 1.01], Rot2::from_angle(1e-4).unwrap()).unwrap();
    add_all(&mut world, [Body::builder(Shape::capsule([0.0, -1.0], [0.0, 1.0], 0.01).unwrap()).pose(pose)]);
    world.add(floor(5.0));
    world.advance(10.0).unwrap();
    assert!(free_bodies(&world)[0].center_of_mass().y < 0.011);
}

#[test]
fn thin_cups_nest_and_sleep() {
    let (mut world, shape, rng) = (on_earth::<Vec3>(0.2, 0.5), cup(24, CUP), &mut Rng::with_seed(1));
    let place = |i: i32| Vec3::new(0.0, 0.0, 0.003 + 0.1 * f64::from(i)) + random_vector(rng, 0.001);
    add_all(&mut world, (0..3).map(place).map(|place| at(shape.clone(), place)));
    world.add(floor(1.0));
    world.advance(2.0).unwrap();
    for pair in free_bodies(&world).windows(2) {
        let step = pair[1].pose().position().z - pair[0].pose().position().z;
        assert!((step - 0.012).abs() < 0.002 && pair[1].kinetic_energy() == 0.0, "{step}");
    }
}

#[test]
fn rolling_friction_and_damping_bring_things_to_rest() {
    let laws = World::builder().gravity([0.0, 0.0, -10.0]).restitution(0.0).friction(0.3);
    let mut world = laws.rolling_friction(3e-4).spinning_friction(3e-4).build().unwrap();
    let rolls = ball(Vec3::new(0.0, 0.0, 0.03), 0.03).velocity([0.6, 0.0, 0.0]).spin([0.0, 20.0, 0.0]);
    let spins = ball(Vec3::new(0.0, 1.0, 0.03), 0.03).spin([0.0, 0.0, 20.0]);
    let turn = Rot3::from_angle(Vec3::new(1.2, 0.0, 0.0)).unwrap();
    let coin = Body::builder(Shape::cylinder(0.001, 0.012).unwrap()).spin([3.0, 0.0, 30.0]);
    add_all(&mut world, [rolls, spins, coin.pose(Pose::from_parts([0.0, -1.0, 0.05], turn).unwrap())]);
    world.add(floor(9.0));
    world.advance(12.0).unwrap();
    let bodies = free_bodies(&world);
    assert!(bodies.iter().all(|body| body.kinetic_energy() == 0.0) && bodies[2].center_of_mass().z < 0.0011);
    assert!((bodies[0].center_of_mass().x / (0.7 * 0.03 * 0.36 / 3e-3) - 1.0).abs() < 0.01, "{:?}", bodies[0]);
    assert_balanced(&world, 1.0);

    let mut world = World::<Vec2>::builder().gravity([0.0, -10.0]).build().unwrap();
    add_all(
        &mut world,
        [ball(Vec2::ZERO, 0.5).mass(1.0).velocity([3.0, 0.0]).spin(5.0).linear_damping(2.0).angular_damping(1.0)],
    );
    world.advance(1.0).unwrap();
    let (body, ledger, left) = (&free_bodies(&world)[0], world.ledger(), f64::exp(-2.0));
    assert!((body.velocity() - Vec2::new(3.0 * left, -5.0 * (1.0 - left))).length() < 5e-3, "{body:?}");
    assert!((body.spin() - 5.0 * left.sqrt()).abs() < 5e-3 && ledger.solver.energy.abs() < 0.03 * ledger.damping_loss);
    assert_balanced(&world, 100.0);
}

#[test]
fn a_conveyor_carries_a_crate_which_reports_its_contacts() {
    let mut world = on_earth::<Vec2>(0.0, 0.5);
    let belt = world.add(floor::<Vec2>(50.0).to_builder().surface_velocity([2.0, 0.0]).build().unwrap());
    let load = world.add(block(Vec2::new(0.0, 0.6), Vec2::new(0.5, 0.5)).mass(3.0).build().unwrap());
    assert!(world.contacts(load).unwrap().is_empty());
    world.advance(3.0).unwrap();
    let (ledger, contacts) = (world.ledger(), world.contacts(load).unwrap());
    assert!((world.body(load).unwrap().velocity().x - 2.0).abs() < 1e-6);
    assert!((ledger.drivers.energy - 12.0).abs() < 0.01 && (ledger.friction_loss - 6.0).abs() < 0.01, "{ledger:?}");
    assert!(contacts.len() == 2 && contacts.iter().all(|contact| contact.other == belt && contact.normal.y > 0.999));
    let force = |id| world.contacts(id).unwrap().iter().map(|contact| contact.force).sum::<Vec2>();
    assert!((force(load) - Vec2::new(0.0, 30.0)).length() < 1e-4 && force(belt) == -force(load));
    assert_balanced(&world, 100.0);
}

fn jumps_through_and_lands<V: Vector>(shape: Shape<V>) {
    let mut world = on_earth::<V>(0.0, 0.5);
    let platform = block(upright::<V>(0.0, 2.0), upright(2.0, 0.1)).mobility(Mobility::Fixed);
    add_all(
        &mut world,
        [at(shape, V::ZERO).velocity(upright::<V>(0.0, 8.0)), platform.one_way(upright::<V>(0.0, 3.0))],
    );
    world.set_event_limit(Some(1000));
    world.advance(3.0).unwrap();
    assert!((free_bodies(&world)[0].center_of_mass() - upright(0.0, 2.4)).length() < 1e-3);
}

#[test]
fn a_one_way_platform_lets_a_body_up_and_then_bears_it() {
    jumps_through_and_lands::<Vec2>(Shape::cuboid([0.3, 0.3]).unwrap());
    jumps_through_and_lands::<Vec3>(Shape::ball(0.3).unwrap());
}

#[test]
fn threads_and_interruptions_change_no_bit() {
    let mut world = on_earth::<Vec2>(0.3, 0.5);
    let rng = &mut Rng::with_seed(1);
    add_all(
        &mut world,
        (0..300).map(|i| at(random_solid(rng, 0.49), Vec2::new(f64::from(i / 3 * 4), f64::from(i % 3) + 0.5))),
    );
    world.add(floor(500.0));
    let mut alone = world.clone();
    alone.set_threads(1);
    alone.advance(1.0).unwrap();
    let (mut asked, mut stops) = (0, 0);
    let mut goes_on = || (asked += 1, asked % 100 != 0).1;
    while let Err(stall) = world.advance_while(1.0, |_| ControlFlow::Continue(()), &mut goes_on) {
        assert_eq!(stall.cause, StallCause::Interrupted);
        stops += 1;
    }
    assert!(stops > 10 && fingerprint(&world) == fingerprint(&alone) && world.ledger() == alone.ledger());
}

#[test]
fn meshes_in_contact_go_on_from_a_snapshot_with_the_same_bits() {
    let (mut world, shape, rng) = (on_earth::<Vec3>(0.2, 0.5), cup(12, CUP), &mut Rng::with_seed(2));
    let place = |i: i32| Vec3::new(0.0, 0.0, 0.003 + 0.03 * f64::from(i)) + random_vector(rng, 0.001);
    add_all(&mut world, (0..3).map(place).map(|place| at(shape.clone(), place)));
    world.add(floor(1.0));
    world.advance(0.08).unwrap();
    let (mut copy, impacts) = (resumed(&world), world.ledger().collisions);
    for world in [&mut world, &mut copy] {
        world.advance(0.05).unwrap();
    }
    assert!(world.ledger().collisions > impacts && fingerprint(&world) == fingerprint(&copy));
}

#[test]
fn the_events_of_long_rods_side_by_side_grow_with_their_number() {
    for count in [30, 300] {
        let mut world = World::<Vec3>::builder().build().unwrap();
        let (along, across) = (Vec3::new(30.0, 40.0, 0.0), Vec3::new(0.08, -0.06, 0.0));
        let rod = Shape::capsule(-along, along, 0.04).unwrap();
        add_all(&mut world, (0..count).map(|i| at(rod.clone(), across * f64::from(i)).velocity(across)));
        world.set_event_limit(Some(30 * count as u64));
        world.advance(10.0).unwrap();
    }
}

fn needles_never_cross<V: Vector>() {
    let (mut world, rng) = (World::<V>::builder().build().unwrap(), &mut Rng::with_seed(3));
    let needle = |i: i32| {
        let body = block(upright::<V>(0.0, 0.1 * f64::from(i)), V::from_fn(|axis| if axis == 0 { 1.0 } else { 0.01 }));
        body.velocity(random_vector::<V>(rng, 0.3)).spin(random_spin::<V>(rng, 1.0))
    };
    add_all(&mut world, (0..24).map(needle));
    for _ in 0..40 {
        let mut copy = resumed(&world);
        for world in [&mut world, &mut copy] {
            world.advance(0.03).unwrap();
        }
        assert!(deepest_overlap(&world) < 1e-6 && fingerprint(&world) == fingerprint(&copy));
    }
    assert!(world.ledger().collisions > 20);
}

#[test]
fn a_crowd_of_turning_needles_misses_no_impact() {
    needles_never_cross::<Vec2>();
    needles_never_cross::<Vec3>();
}
