//! Flight and impacts.

use std::ops::ControlFlow;

use fastrand::Rng;
use touchproof::{Angular, Error, Event, Groups, Mobility, Pose, Shape, StallCause, Vec2, Vec3, Vector, World};

use crate::stage::*;
use crate::support::random_solid;

/// What chaotic runs must end in on every CPU. A change that rounds differently moves them: then check the other
/// tests, and copy the new values here.
const GOLDEN_GASES: [u64; 2] = [0x8af63bef60af808c, 0x95cbfbf1c5074d60];
pub const GOLDEN_PILES: [u64; 2] = [0x7e4bf6deb463842c, 0x1e5b76e825124bbd];

/// Balls, capsules, boxes and hulls whose origins are not their centres of mass.
pub fn mixed_gas<V: Vector>(seed: u64, side: usize, gravity: f64) -> World<V> {
    let mut world = World::builder().gravity(upright::<V>(0.0, -gravity)).build().unwrap();
    add_all(&mut world, crowd(&mut Rng::with_seed(seed), side, |rng| random_solid(rng, 0.49)));
    enclose(&mut world, side as f64);
    world
}

fn gas_conserves<V: Vector>(side: usize) {
    for (seed, gravity) in [(1, 0.0), (2, 3.0)] {
        let mut world = mixed_gas::<V>(seed, side, gravity);
        let before = energy(&world);
        for _ in 0..10 {
            world.advance(1.0).unwrap();
            assert!(deepest_overlap(&world) < 1e-9);
        }
        let ledger = world.ledger();
        assert!((energy(&world) - before).abs() < 1e-12 * ledger.kinetic_energy, "{} from {before}", energy(&world));
        assert!(ledger.collisions > 300 && ledger.solver.energy == 0.0 && ledger.restitution_loss == 0.0, "{ledger:?}");
        assert!(
            free_bodies(&world)
                .iter()
                .all(|body| (0..V::DIM).all(|i| body.center_of_mass()[i].abs() < side as f64 / 2.0))
        );
        assert_balanced(&world, ledger.kinetic_energy);
    }
}

#[test]
fn a_gas_of_every_convex_shape_conserves() {
    gas_conserves::<Vec2>(7);
    gas_conserves::<Vec3>(4);
}

fn implosion_conserves<V: Vector>(side: usize) {
    let mut world = World::default();
    for body in crowd::<V>(&mut Rng::with_seed(3), side, |rng| random_solid(rng, 0.49)) {
        let body = body.build().unwrap();
        world.add(body.to_builder().velocity(body.velocity() - body.center_of_mass()).build().unwrap());
    }
    let totals = |world: &World<V>| {
        let sum = |(p, l), body: &touchproof::Body<V>| (p + body.momentum(), l + body.angular_momentum());
        free_bodies(world).iter().fold((V::ZERO, V::Spin::default()), sum)
    };
    let before = totals(&world);
    assert!(world.advance(3.0).unwrap().len() > 50);
    let after = totals(&world);
    assert!((after.0 - before.0).length() < 1e-12 && (after.1 - before.1).magnitude() < 1e-11, "{before:?} {after:?}");
}

#[test]
fn bodies_alone_keep_their_momenta() {
    implosion_conserves::<Vec2>(7);
    implosion_conserves::<Vec3>(4);
}

pub fn assert_same_bits_however_run<V: Vector>(world: &World<V>, duration: f64) -> u64 {
    let (mut whole, mut sliced, mut saved, mut limited) = (world.clone(), world.clone(), world.clone(), world.clone());
    let events = whole.advance(duration).unwrap();
    let in_slices: Vec<_> = (0..128).flat_map(|_| sliced.advance(duration / 128.0).unwrap()).collect();
    for _ in 0..8 {
        saved.advance(duration / 8.0).unwrap();
        saved = resumed(&saved);
    }
    limited.set_event_limit(Some(100));
    while let Err(stall) = limited.advance_to(duration, |_| ControlFlow::Continue(())) {
        assert_eq!(stall.cause, StallCause::EventLimit);
    }
    assert!(events == in_slices);
    assert_eq!([&sliced, &saved, &limited].map(fingerprint), [fingerprint(&whole); 3]);
    assert_eq!(saved.ledger(), whole.ledger());
    fingerprint(&whole)
}

#[test]
fn a_run_has_the_same_bits_however_it_is_sliced_or_saved() {
    let plane = assert_same_bits_however_run(&mixed_gas::<Vec2>(5, 5, 2.0), 8.0);
    let space = assert_same_bits_however_run(&mixed_gas::<Vec3>(5, 3, 2.0), 8.0);
    assert_eq!([plane, space], GOLDEN_GASES);
}

#[test]
fn a_world_large_enough_to_prefetch_has_the_same_bits_too() {
    let mut world = World::<Vec2>::default();
    add_all(&mut world, crowd(&mut Rng::with_seed(1), 92, |_| Shape::ball(0.4).unwrap()));
    enclose(&mut world, 92.0);
    assert_same_bits_however_run(&world, 0.5);
    world.advance(0.5).unwrap();
    assert!(world.ledger().collisions > 5000 && world.overlaps().is_empty(), "{:?}", world.ledger());
}

#[test]
fn a_damaged_snapshot_is_refused_and_changes_nothing() {
    let mut world = mixed_gas::<Vec2>(5, 3, 0.0);
    world.advance(1.0).unwrap();
    let (words, before) = (world.snapshot(), fingerprint(&world));
    for place in 0..words.len() {
        let mut damaged = words.clone();
        damaged[place] ^= 1 << (place % 64);
        assert!(world.restore(&damaged).is_err() && world.restore(&words[..place]).is_err());
    }
    assert!(mixed_gas::<Vec2>(5, 4, 0.0).restore(&words).is_err());
    assert_eq!(fingerprint(&world), before);
}

#[test]
fn a_cradle_passes_on_as_many_balls_as_struck_it() {
    for struck_by in 1..=3 {
        let mut world = World::<Vec2>::default();
        let speed = |i| f64::from(i < struck_by);
        add_all(
            &mut world,
            (0..5).map(|i| ball(Vec2::new(f64::from(i) - 2.0 * speed(i), 0.0), 0.5).velocity([speed(i), 0.0])),
        );
        world.advance(4.0).unwrap();
        for (i, body) in (0..).zip(free_bodies(&world)) {
            assert!((body.velocity().x - f64::from(i >= 5 - struck_by)).abs() < 1e-14);
        }
    }
}

#[test]
fn a_break_shot_keeps_its_symmetry_in_any_order() {
    let places: Vec<_> = (0..4)
        .flat_map(|row| (0..=row).map(move |k| Vec2::new(4.0 * f64::from(row), f64::from(6 * k - 3 * row))))
        .collect();
    let outcome = |seed| {
        let mut order = places.clone();
        Rng::with_seed(seed).shuffle(&mut order);
        let mut world = World::default();
        let ids: Vec<_> = order.iter().map(|&place| world.add(ball(place, 2.5).build().unwrap())).collect();
        add_all(&mut world, [ball(Vec2::new(-10.0, 0.0), 2.5).velocity([10.0, 0.0])]);
        world.advance(0.6).unwrap();
        move |place: Vec2| world.body(ids[order.iter().position(|&other| other == place).unwrap()]).unwrap().velocity()
    };
    let (first, second) = (outcome(1), outcome(2));
    for &place in &places {
        let mirrored = second(Vec2::new(place.x, -place.y));
        assert!((first(place) - Vec2::new(mirrored.x, -mirrored.y)).length() < 1e-13);
    }
    assert!(first(places[9]).length() > 1.0);
}

#[test]
fn two_blocks_count_out_pi_without_spinning() {
    let mut world = World::<Vec2>::default();
    let half = Vec2::new(0.5, 0.5);
    add_all(
        &mut world,
        [block(Vec2::new(2.0, 0.0), half).mass(1.0), block(Vec2::new(4.0, 0.0), half).mass(1e4).velocity([-1.0, 0.0])],
    );
    world.add(wall(Vec2::new(-1.0, 0.0), Vec2::new(1.0, 2.0)));
    assert_eq!(world.advance(60.0).unwrap().len(), 314);
    assert!(free_bodies(&world).iter().all(|body| body.spin().abs() < 1e-9));
}

#[test]
fn nothing_tunnels_at_any_speed() {
    for speed in [1e-6, 1e3, 1e12, 1e25] {
        let mut world = World::<Vec3>::default();
        let dart = block(Vec3::ZERO, Vec3::new(0.01, 0.002, 0.004)).velocity(Vec3::new(1.0, 0.3, 0.7) * speed);
        let id = world.add(dart.spin(Vec3::new(3.0, 40.0, 9.0) * speed).build().unwrap());
        enclose(&mut world, 1.0);
        assert!(world.advance(30.0 / speed).unwrap().len() > 20);
        assert!((0..3).all(|i| world.body(id).unwrap().center_of_mass()[i].abs() < 0.5));
    }
}

#[test]
fn a_free_body_tumbles_by_eulers_equations() {
    let mut world = World::<Vec3>::default();
    let id = world.add(block(Vec3::ZERO, Vec3::new(0.2, 0.5, 1.0)).spin([0.1, 2.0, -0.2]).build().unwrap());
    let start = world.body(id).unwrap();
    let moments = Vec3::from_fn(|i| start.inertia()[i][i]);
    let slope = |w: Vec3| Vec3::from_fn(|i| Vec3::from_fn(|j| moments[j] * w[j]).cross(w)[i] / moments[i]);
    let (mut spin, step) = (start.spin(), 1e-3);
    for _ in 0..20_000 {
        let a = slope(spin);
        let b = slope(spin + a * (step / 2.0));
        let c = slope(spin + b * (step / 2.0));
        spin += (a + b * 2.0 + c * 2.0 + slope(spin + c * step)) * (step / 6.0);
    }
    world.advance(20.0).unwrap();
    let end = world.body(id).unwrap();
    assert!((touchproof::Rotation::apply(&end.pose().rotation(), spin) - end.spin()).length() < 1e-9);
    world.advance(20_000.0).unwrap();
    assert!((world.body(id).unwrap().kinetic_energy() / start.kinetic_energy() - 1.0).abs() < 1e-12);
}

#[test]
fn a_jam_and_endless_events_are_reported_by_name() {
    let mut world = World::<Vec2>::default();
    add_all(&mut world, [ball(Vec2::ZERO, 0.5).velocity([1.0, 0.0]).name("wedged")]);
    enclose(&mut world, 1.0);
    for _ in 0..2 {
        let stall = world.advance(1.0).unwrap_err();
        assert_eq!((stall.time, stall.cause), (0.0, StallCause::Jam));
        assert!(stall.to_string().contains("wedged"));
    }
    let mut world = World::<Vec2>::default();
    add_all(&mut world, [ball(Vec2::ZERO, 0.25).velocity([1e30, 0.0])]);
    enclose(&mut world, 1.0);
    assert_eq!(world.advance_to(1.0, |_| ControlFlow::Continue(())).unwrap_err().cause, StallCause::TooManyEvents);
    assert_eq!(world.advance(f64::NAN).unwrap_err().cause, StallCause::BadTime);
}

#[test]
fn handles_groups_and_edits_keep_the_books() {
    let mut world = World::<Vec2>::builder().gravity([0.0, -1.0]).build().unwrap();
    let apart = Groups { member_of: 1, meets: 2 };
    let a = world.add(ball(Vec2::ZERO, 0.5).velocity([1.0, 0.0]).groups(apart).build().unwrap());
    let b = world.add(ball(Vec2::new(2.0, 0.0), 0.5).groups(apart).build().unwrap());
    let c = world.add(ball(Vec2::new(2.25, 0.0), 0.5).build().unwrap());
    assert_eq!(world.overlaps().iter().map(|found| (found.bodies, found.depth)).collect::<Vec<_>>(), [([b, c], 0.75)]);
    world.remove(c).unwrap();
    assert!(world.advance(4.0).unwrap().is_empty());

    let d = world.add(ball(Vec2::new(7.0, -8.0), 0.5).velocity([0.0, -4.0]).build().unwrap());
    assert_eq!((d.index(), world.body(c).unwrap_err()), (c.index(), Error::StaleHandle));
    world.apply_impulse(b, [0.0, 1.0], [2.5, -8.0]).unwrap();
    world.replace(a, world.body(a).unwrap().to_builder().velocity([2.0, -4.0]).build().unwrap()).unwrap();
    world.set_gravity([0.0, -2.0]).unwrap();
    world.advance_to(9.0, |_| ControlFlow::Break(())).unwrap();
    assert!((world.time() - 5.0).abs() < 1e-12);
    assert_balanced(&world, 10.0);
}

#[test]
fn a_sensor_reports_and_does_not_push() {
    let mut world = World::<Vec3>::default();
    let gate = block(Vec3::new(3.0, 0.0, 0.0), Vec3::new(0.5, 2.0, 2.0)).mobility(Mobility::Fixed).sensor(true);
    let (gate, id) =
        (world.add(gate.build().unwrap()), world.add(ball(Vec3::ZERO, 0.5).velocity([1.0, 0.0, 0.0]).build().unwrap()));
    let events = world.advance(9.0).unwrap();
    let [Event::SensorEntered { time: entered, sensor, body, .. }, Event::SensorLeft { time: left, .. }] = events[..]
    else {
        panic!("{events:?}")
    };
    assert!((sensor, body) == (gate, id) && (entered - 2.0).abs() < 1e-8 && (left - 4.0).abs() < 1e-3);
    assert_eq!(world.body(id).unwrap().pose(), Pose::from_position([9.0, 0.0, 0.0]).unwrap());
}

#[test]
fn a_driven_paddle_gives_energy_and_the_books_say_so() {
    let mut world = World::<Vec2>::default();
    let paddle =
        at(Shape::capsule([-1.5, 0.0], [1.5, 0.0], 0.1).unwrap(), Vec2::ZERO).mobility(Mobility::Driven).spin(2.0);
    add_all(&mut world, [paddle, ball(Vec2::new(0.0, 1.0), 0.2), block(Vec2::new(0.0, -1.2), Vec2::new(0.2, 0.1))]);
    enclose(&mut world, 6.0);
    world.advance(20.0).unwrap();
    assert!(energy(&world) > 1.0 && (world.ledger().drivers.energy / energy(&world) - 1.0).abs() < 1e-12);
    assert_balanced(&world, energy(&world));
}

fn concave_gas_conserves<V: Vector>(shapes: &[Shape<V>], side: usize) {
    let mut world = World::default();
    add_all(&mut world, crowd(&mut Rng::with_seed(4), side, |rng| shapes[rng.usize(..shapes.len())].clone()));
    enclose(&mut world, side as f64);
    let before = energy(&world);
    for _ in 0..8 {
        world.advance(0.5).unwrap();
        assert!(deepest_overlap(&world) < 1e-9);
    }
    assert!((energy(&world) / before - 1.0).abs() < 1e-12 && world.ledger().collisions > 150, "{:?}", world.ledger());
}

#[test]
fn a_gas_of_polygons_meshes_and_compounds_conserves() {
    let (plane, space) = concave_shapes();
    concave_gas_conserves(&plane, 6);
    concave_gas_conserves(&space, 3);
}
