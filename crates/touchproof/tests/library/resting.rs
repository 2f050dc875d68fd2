//! Friction, lasting contact and sleep.

use fastrand::Rng;
use touchproof::{Angular, Body, Event, Mobility, Pose, Rotation, Shape, StallCause, Vec2, Vec3, Vector, World};

use crate::stage::*;
use crate::support::{between, random_solid};

fn on_earth<V: Vector>(restitution: f64, friction: f64) -> World<V> {
    World::builder().gravity(upright::<V>(0.0, -10.0)).restitution(restitution).friction(friction).build().unwrap()
}

fn all_asleep<V: Vector>(world: &World<V>) -> bool {
    world.bodies().all(|(id, body)| body.mobility() != Mobility::Free || world.is_asleep(id))
}

#[test]
fn a_dropped_ball_stops_the_same_in_metres_and_millimetres() {
    let outcomes = [1.0, 1024.0].map(|unit| {
        let mut world = World::<Vec2>::builder().gravity([0.0, -10.0 * unit]).restitution(0.5).build().unwrap();
        world.add(wall(Vec2::new(0.0, -unit), Vec2::new(5.0, 1.0) * unit));
        let id = world.add(ball(Vec2::new(0.0, 2.0 * unit), 0.25 * unit).mass(1.0).build().unwrap());
        let events = world.advance(20.0).unwrap();
        assert!(matches!(events.last(), Some(Event::ContactBegan { .. })) && world.is_asleep(id));
        assert!((world.ledger().restitution_loss / (17.5 * unit * unit) - 1.0).abs() < 1e-3, "{:?}", world.ledger());
        assert_balanced(&world, 100.0 * unit * unit);
        (events.len(), world.body(id).unwrap().center_of_mass().y / unit)
    });
    assert!(outcomes[0] == outcomes[1] && (outcomes[0].1 - 0.25).abs() < 3e-4, "{outcomes:?}");
}

fn tower_stands<V: Vector>(top_mass: f64) {
    let (mut world, mut rng) = (on_earth::<V>(0.0, 0.5), Rng::with_seed(1));
    let places: Vec<V> = (0..10).map(|level| upright(between(&mut rng, -0.05, 0.05), f64::from(level) + 0.5)).collect();
    for (level, &place) in (1..).zip(&places) {
        let body = block(place + upright(0.0, 0.01 * f64::from(level)), upright(0.5, 0.5));
        world.add(body.mass(if level == 10 { top_mass } else { 1.0 }).build().unwrap());
    }
    let ground = world.add(floor(9.0));
    world.advance(10.0).unwrap();
    for (body, &place) in free_bodies(&world).iter().zip(&places) {
        assert!(
            (body.center_of_mass() - place).length() < 0.05,
            "{:?} is not at {place:?} under {top_mass}",
            body.center_of_mass()
        );
    }
    assert!(all_asleep(&world), "under {top_mass}");
    assert_balanced(&world, 1000.0 * top_mass);

    world.remove(ground).unwrap();
    let ended = world.advance(1.0).unwrap().iter().filter(|event| matches!(event, Event::ContactEnded { .. })).count();
    assert!(ended > 0 && free_bodies(&world).iter().all(|body| (body.velocity()[V::DIM - 1] + 10.0).abs() < 0.2));
}

#[test]
fn a_tower_stands_sleeps_and_falls_when_its_floor_goes() {
    for top_mass in [1.0, 100.0] {
        tower_stands::<Vec2>(top_mass);
        tower_stands::<Vec3>(top_mass);
    }
}

/// A floor with seams at every unit, its top at height zero.
fn seamed_floors<V: Vector>() -> Vec<Vec<Body<V>>> {
    let tiles = (-2..30).map(|x| (Shape::cuboid(upright::<V>(0.5, 0.5)).unwrap(), sideways::<V>(f64::from(x), -0.5)));
    let parts: Vec<_> = tiles.clone().map(|(tile, place)| (tile, Pose::from_position(place).unwrap())).collect();
    let fixed = |shape, place| at(shape, place).mobility(Mobility::Fixed).build().unwrap();
    vec![
        tiles.map(|(tile, place)| fixed(tile, place)).collect(),
        vec![fixed(Shape::compound(&parts).unwrap(), V::ZERO)],
    ]
}

fn slides_and_rolls<V: Vector>(ground: Vec<Body<V>>) {
    let mut world =
        World::builder().gravity(sideways::<V>(4.0, -10.0)).restitution(0.0).friction(0.25).build().unwrap();
    add_all(&mut world, [block(upright(0.0, 0.25), upright(0.4, 0.25)), ball(sideways(5.0, 0.25), 0.25)]);
    ground.into_iter().for_each(|body| _ = world.add(body));
    world.advance(3.0).unwrap();
    let rolling = if V::DIM == 2 { 8.0 } else { 60.0 / 7.0 };
    for (body, speed) in free_bodies(&world).iter().zip([4.5, rolling]) {
        assert!((body.velocity() - sideways(speed, 0.0)).length() < 5e-3, "{:?} for {speed}", body.velocity());
    }
    let (ledger, slider) = (world.ledger(), &free_bodies(&world)[0]);
    assert!((ledger.friction_loss / (2.5 * slider.mass() * 6.75) - 1.0).abs() < 0.02, "{ledger:?}");
    assert_balanced(&world, 100.0);
}

#[test]
fn seams_do_not_disturb_sliding_and_rolling() {
    seamed_floors::<Vec2>().into_iter().for_each(slides_and_rolls);
    seamed_floors::<Vec3>().into_iter().for_each(slides_and_rolls);
    let vertices: Vec<_> = (-2..30).flat_map(|x| [-1.0, 0.1, 1.0].map(|y| [f64::from(x), y, 0.0])).collect();
    let triangles: Vec<_> =
        (0..93).filter(|i| i % 3 < 2).flat_map(|i| [[i, i + 3, i + 4], [i, i + 4, i + 1]]).collect();
    slides_and_rolls(vec![
        Body::builder(Shape::mesh(&vertices, &triangles).unwrap()).mobility(Mobility::Fixed).build().unwrap(),
    ]);
}

#[test]
fn height_fields_and_voxels_have_no_seams() {
    let cells: Vec<_> = (0..64 * 4 * 2).map(|index| [index / 8, index % 4, -1 - index / 4 % 2]).collect();
    for ground in [Shape::height_field(&[0.0; 65 * 5], 65, [0.5, 0.5], None), Shape::voxels(&cells, 0.5)] {
        // The ball rolls along a line of the grid, and then beside one.
        for side in [-1.0, -0.9] {
            let body = at(ground.clone().unwrap(), Vec3::new(-2.0, side, 0.0));
            slides_and_rolls(vec![body.mobility(Mobility::Fixed).build().unwrap()]);
        }
    }
}

#[test]
fn friction_holds_a_block_on_a_gentle_slope() {
    let mut world =
        World::<Vec3>::builder().gravity([3.0, 3.0, -10.0]).restitution(0.2).friction(0.45).build().unwrap();
    let id = world.add(block(upright(0.0, 0.25), upright(0.5, 0.25)).build().unwrap());
    world.add(floor(9.0));
    world.advance(10.0).unwrap();
    assert!(world.is_asleep(id) && (world.body(id).unwrap().center_of_mass() - upright(0.0, 0.25)).length() < 1e-3);
}

fn elastic_sliding_keeps_its_energy<V: Vector>() {
    let tilt = V::Rotation::from_angle(V::Spin::from_axis(if V::DIM == 2 {
        Vec3::new(0.0, 0.0, 0.3)
    } else {
        Vec3::new(0.0, 0.3, 0.0)
    }))
    .unwrap();
    let leaning = Pose::from_parts(upright::<V>(0.0, 0.5 * 0.3f64.cos() + 0.1), tilt).unwrap();
    let rod =
        Body::builder(Shape::capsule(upright::<V>(0.0, -0.5), upright::<V>(0.0, 0.5), 0.1).unwrap()).pose(leaning);
    let cube = block(upright::<V>(0.0, 0.5), upright(0.5, 0.5));
    let twirling = cube.clone().spin(V::Spin::from_axis(Vec3::new(0.0, 0.0, if V::DIM == 3 { 3.0 } else { 0.0 })));
    let bodies = [
        cube.clone(),
        twirling.velocity(sideways::<V>(2.0, 0.0)),
        ball(upright(0.0, 0.5), 0.5).velocity(sideways::<V>(1.0, 0.0)),
        rod,
    ];
    for (case, (body, slant)) in bodies.into_iter().map(|body| (body, 0.0)).chain([(cube, 1.0)]).enumerate() {
        let mut world = World::builder().gravity(sideways::<V>(slant, -10.0)).build().unwrap();
        add_all(&mut world, [body]);
        world.add(floor(60.0));
        world.set_event_limit(Some(100_000));
        let before = energy(&world);
        for second in 1..=5 {
            world.advance(1.0).unwrap();
            let drift = energy(&world) - before;
            assert!(drift.abs() < 1e-6 * before * f64::from(second), "case {case}: {drift} of {before} after {second}");
            assert!((world.ledger().solver.energy - drift).abs() < 1e-11 && deepest_overlap(&world) < 1e-3);
        }
    }
}

#[test]
fn an_elastic_body_on_a_floor_neither_stalls_nor_drifts() {
    elastic_sliding_keeps_its_energy::<Vec2>();
    elastic_sliding_keeps_its_energy::<Vec3>();
}

fn random_scene<V: Vector>(seed: u64, side: usize) -> World<V> {
    let mut rng = Rng::with_seed(seed);
    let gravity = if seed.is_multiple_of(5) { 0.0 } else { 10.0 };
    let laws = World::builder().gravity(upright::<V>(0.0, -gravity)).restitution(between(&mut rng, -0.3, 0.9).max(0.0));
    let mut world = laws.friction(between(&mut rng, -0.3, 1.2).max(0.0)).build().unwrap();
    for body in crowd(&mut rng, side, |rng| random_solid(rng, 0.49)) {
        let body = if rng.u8(..4) == 0 { body.restitution(rng.f64()).friction(2.0 * rng.f64()) } else { body };
        let cube_root = between(&mut rng, 1.0, 10.0);
        let mass = [1.0, cube_root * cube_root * cube_root, 1000.0][rng.usize(..3)];
        world.add(body.mass(mass).build().unwrap());
    }
    enclose(&mut world, side as f64);
    world
}

fn random_scenes_behave<V: Vector>(side: usize) {
    for seed in 0..std::env::var("TOUCHPROOF_SCENES").map_or(10, |count| count.parse().unwrap()) {
        let mut world = random_scene::<V>(seed, side);
        world.set_event_limit(Some(500_000));
        let scale = world.ledger().kinetic_energy
            + free_bodies(&world).iter().map(|b| b.mass() * world.gravity().length()).sum::<f64>();
        let mut lowest = energy(&world);
        for _ in 0..50 {
            world.advance(0.1).unwrap_or_else(|stall| panic!("seed {seed}: {stall}"));
            let now = energy(&world);
            assert!(now <= lowest + 2e-3 * scale, "seed {seed} gains {} of {scale} at {}", now - lowest, world.time());
            lowest = lowest.min(now);
            let inside = |body: &Body<V>| (0..V::DIM).all(|i| body.center_of_mass()[i].abs() < side as f64 / 2.0);
            assert!(free_bodies(&world).iter().all(inside), "seed {seed} at {}", world.time());
        }
        assert!(deepest_overlap(&world) < 0.01, "seed {seed}: {}", deepest_overlap(&world));
        assert_balanced(&world, 100.0 * scale);
    }
}

#[test]
fn random_scenes_in_the_plane_neither_gain_energy_nor_leak() {
    random_scenes_behave::<Vec2>(5);
}

#[test]
fn random_scenes_in_space_neither_gain_energy_nor_leak() {
    random_scenes_behave::<Vec3>(3);
}

#[test]
fn a_settling_pile_has_the_same_bits_however_it_is_sliced_or_saved() {
    let plane = crate::world::assert_same_bits_however_run(&random_scene::<Vec2>(2, 4), 4.0);
    let space = crate::world::assert_same_bits_however_run(&random_scene::<Vec3>(2, 2), 4.0);
    assert_eq!([plane, space], crate::world::GOLDEN_PILES);
}

#[test]
fn a_world_emptied_between_two_steps_can_be_saved_and_go_on() {
    let mut world = on_earth::<Vec2>(0.0, 0.5);
    let id = world.add(ball(Vec2::ZERO, 1.0).torque(1.0).build().unwrap());
    world.advance(0.1).unwrap();
    world.remove(id).unwrap();
    assert_eq!(resumed(&world).advance(1.0), Ok(Vec::new()));
}

#[test]
fn a_bullet_wakes_a_sleeping_wall_and_does_not_pass_through() {
    let mut world = on_earth::<Vec2>(0.1, 0.5);
    add_all(
        &mut world,
        (0..5).map(|level| block(Vec2::new(0.0, 0.5 + f64::from(level)), Vec2::new(0.2, 0.5)).mass(100.0)),
    );
    world.add(floor(90.0));
    world.advance(3.0).unwrap();
    assert!(all_asleep(&world));
    let bullet = world.add(ball(Vec2::new(-5.0, 2.5), 0.005).mass(0.1).velocity([5000.0, 0.0]).build().unwrap());
    world.advance(0.05).unwrap();
    assert!(world.body(bullet).unwrap().velocity().x < -400.0 && free_bodies(&world)[2].velocity().x > 1.0);
}

#[test]
fn bodies_that_start_overlapping_settle_quietly() {
    let mut world = on_earth::<Vec3>(0.3, 0.5);
    add_all(&mut world, (0..3).map(|level| block(upright(0.0, 0.45 + 0.95 * f64::from(level)), upright(0.5, 0.5))));
    world.add(floor(9.0));
    assert_eq!(world.overlaps().len(), 3);
    for _ in 0..200 {
        world.advance(0.01).unwrap();
        assert!(free_bodies(&world).iter().all(|body| body.velocity().length() < 0.3));
    }
    assert!(world.overlaps().is_empty() && all_asleep(&world), "{:?}", world.overlaps());
}

fn swallowed_bodies_stay_slow<V: Vector>(radius: f64) {
    let mut world = on_earth::<V>(0.2, 0.5);
    let giant = Shape::capsule(upright::<V>(0.0, 0.0), sideways::<V>(0.0, 1.0), radius).unwrap();
    add_all(&mut world, [block(upright(0.0, 1.0), upright(1.0, 1.0)), ball(upright(0.0, 3.0), 1.0)]);
    add_all(&mut world, [at(giant, sideways(2.0, 1.0)).velocity(sideways::<V>(-1.0, 0.0)).mobility(Mobility::Driven)]);
    world.add(floor(9.0));
    world.set_event_limit(Some(2000));
    if let Err(stall) = world.advance(1.0) {
        assert_ne!(stall.cause, StallCause::OutOfRange, "{radius}");
    }
    assert!(free_bodies(&world).iter().all(|body| body.velocity().length() < 1e4), "{radius}");
}

#[test]
fn a_body_inside_a_far_larger_one_is_not_flung_away() {
    for radius in (2..30).map(|power| 5.0 * 10f64.powi(power)) {
        swallowed_bodies_stay_slow::<Vec2>(radius);
        swallowed_bodies_stay_slow::<Vec3>(radius);
    }
}

#[test]
fn forces_torques_belts_and_locks_drive_as_they_should() {
    let mut world = on_earth::<Vec2>(0.0, 0.5);
    let belt = block(Vec2::new(0.0, -1.0), Vec2::new(90.0, 1.0)).mobility(Mobility::Driven).velocity([1.0, 0.0]);
    let half = Vec2::new(0.5, 0.5);
    let pushed = block(Vec2::new(5.0, 0.5), half).velocity([1.0, 0.0]).force([7.0, 0.0]);
    let post = block(Vec2::new(-5.0, 2.0), Vec2::new(0.1, 2.0)).rotation_locked(true);
    let top = ball(Vec2::new(0.0, 900.0), 1.0).mass(2.0).torque(3.0);
    add_all(&mut world, [block(Vec2::new(0.0, 0.5), half), pushed, post, top, belt]);
    world.advance(2.0).unwrap();
    let bodies = free_bodies(&world);
    for (body, speed) in bodies.iter().zip([1.0, 5.0, 1.0, 0.0]) {
        assert!((body.velocity().x - speed).abs() < 1e-2, "{:?} for {speed}", body.velocity());
    }
    assert!(bodies[2].pose().rotation() == Rotation::IDENTITY && (bodies[3].spin() - 6.0).abs() < 0.05);
    assert!(world.ledger().solver.energy.abs() < 0.01 * world.ledger().drivers.energy, "{:?}", world.ledger());
    assert_balanced(&world, 1e4);
}

fn heap_settles<V: Vector>(shapes: &[Shape<V>], side: usize) {
    let (mut world, mut next) = (on_earth::<V>(0.3, 0.6), shapes.iter().cycle());
    add_all(&mut world, crowd(&mut Rng::with_seed(2), side, |_| next.next().unwrap().clone()));
    enclose(&mut world, side as f64);
    world.set_event_limit(Some(1_000_000));
    let before = energy(&world);
    world.advance(6.0).unwrap();
    let ledger = world.ledger();
    let lost = ledger.restitution_loss + ledger.friction_loss;
    assert!(
        ledger.kinetic_energy < 0.01 * lost && deepest_overlap(&world) < 2e-3,
        "{} {ledger:?}",
        deepest_overlap(&world)
    );
    assert!(((before - energy(&world)) / lost - 1.0).abs() < 0.03, "{ledger:?}");
}

#[test]
fn heaps_of_concave_and_curved_shapes_settle() {
    let (plane, space) = concave_shapes();
    heap_settles(&[&plane[..], &[Shape::ellipsoid([0.45, 0.25]).unwrap()]].concat(), 4);
    let curved =
        [Shape::cylinder(0.2, 0.35), Shape::cone(0.3, 0.3), Shape::ellipsoid([0.45, 0.3, 0.2])].map(Result::unwrap);
    heap_settles(&[&space[..], &curved].concat(), 2);
}

#[test]
fn position_correction_never_turns_a_wedged_polygon_into_its_neighbours() {
    let regular = |rng: &mut Rng| {
        let corners = rng.u32(3..7);
        let angles = (0..corners).map(|corner| std::f64::consts::TAU * f64::from(corner) / f64::from(corners));
        Shape::convex(&angles.map(|angle| Vec2::new(angle.cos(), angle.sin()) * 0.38).collect::<Vec<_>>()).unwrap()
    };
    for seed in 0..12 {
        let mut world = on_earth::<Vec2>(0.3, 0.5);
        add_all(&mut world, crowd(&mut Rng::with_seed(seed), 14, regular));
        enclose(&mut world, 14.0);
        world.advance(8.0).unwrap();
        assert!(deepest_overlap(&world) < 1e-3, "seed {seed}: {}", deepest_overlap(&world));
    }
}
