//! Joints, held to closed forms and to conservation.

use std::f64::consts::{PI, TAU};
use std::ops::ControlFlow;

use touchproof::{
    Angular, BodyBuilder, BodyId, Error, Event, Joint, JointKind, Mobility, Pose, Rotation, Shape, StallCause, Vec2,
    Vec3, Vector, World,
};

use crate::stage::*;

fn on_earth<V: Vector>() -> World<V> {
    World::builder().gravity(upright::<V>(0.0, -10.0)).build().unwrap()
}

fn add<V: Vector>(world: &mut World<V>, body: BodyBuilder<V>) -> BodyId {
    world.add(body.build().unwrap())
}

/// A bar of unit mass between two points.
fn bar<V: Vector>(from: V, to: V) -> BodyBuilder<V> {
    let half = (to - from) / 2.0;
    at(Shape::capsule(-half, half, 0.03).unwrap(), from + half).mass(1.0)
}

/// A hinge that turns the first axis towards the last, in either dimension.
fn hinge<V: Vector>(a: BodyId, b: impl Into<Option<BodyId>>, anchor: V) -> Joint<V> {
    Joint::hinge(a, b, anchor).axis(V::from_fn(|i| -f64::from(i == 1)))
}

fn pendulum_keeps_its_period<V: Vector>() {
    let mut world = on_earth::<V>();
    let bob = add(&mut world, ball(sideways::<V>(1.0, 0.0), 0.1).mass(2.0));
    let pivot = world.add_joint(hinge(bob, None, V::ZERO)).unwrap();
    // From level, a quarter period is K(1/2) times the root of the length over gravity.
    let length = 1.0 + 0.01 * if V::DIM == 2 { 0.5 } else { 0.4 };
    world.advance(41.0 * 1.854_074_677_301_372 * f64::sqrt(length / 10.0)).unwrap();
    let joint = world.joint(pivot).unwrap();
    assert!((joint.position + PI / 2.0).abs() < 1e-3, "{joint:?}");
    assert!((joint.force - upright(0.0, 20.0 + 40.0 / length)).length() < 0.5, "{joint:?}");
    assert!(energy(&world).abs() < 2e-5 * 20.0, "{}", energy(&world));
    assert_balanced(&world, 1e3);
}

#[test]
fn a_pendulum_has_the_true_period_and_tension() {
    pendulum_keeps_its_period::<Vec2>();
    pendulum_keeps_its_period::<Vec3>();
}

fn double_pendulum<V: Vector>(kind: JointKind) -> World<V> {
    let (mut world, elbow) = (on_earth::<V>(), sideways::<V>(0.8, 0.6));
    let upper = add(&mut world, bar(V::ZERO, elbow));
    let lower = add(&mut world, bar(elbow, elbow + upright(0.6, 0.5)));
    world.add_joint(hinge(upper, None, V::ZERO)).unwrap();
    world.add_joint(Joint::new(kind, lower, upper, elbow)).unwrap();
    world
}

#[test]
fn chaotic_mechanisms_keep_their_energy_at_any_instant() {
    fn check<V: Vector>(mut world: World<V>, seconds: u32) {
        let before = energy(&world);
        for _ in 0..10 * seconds {
            world.advance(0.1).unwrap();
            assert!((energy(&world) - before).abs() < 5e-5 * 30.0, "{} from {before}", energy(&world));
        }
    }
    check(double_pendulum::<Vec2>(JointKind::Hinge), 100);
    check(double_pendulum::<Vec3>(JointKind::Ball), 10);
}

#[test]
fn a_mechanism_has_the_same_bits_however_it_is_sliced_or_saved() {
    let mut plane = double_pendulum::<Vec2>(JointKind::Hinge);
    plane.add(wall(Vec2::new(0.0, -2.5), Vec2::new(3.0, 1.0)));
    crate::world::assert_same_bits_however_run(&plane, 2.0);
    crate::world::assert_same_bits_however_run(&double_pendulum::<Vec3>(JointKind::Ball), 1.0);
}

fn slider_crank<V: Vector>() {
    let (mut world, pin, end) = (on_earth::<V>(), sideways::<V>(1.0, 0.0), sideways::<V>(4.0, 0.0));
    let [crank, rod, piston] = [bar(V::ZERO, pin), bar(pin, end), ball(end, 0.2)].map(|body| add(&mut world, body));
    let motor = world.add_joint(hinge(crank, None, V::ZERO).motor(2.0, 1e5)).unwrap();
    world.add_joint(hinge(rod, crank, pin)).unwrap();
    world.add_joint(hinge(piston, rod, end)).unwrap();
    let slider = world.add_joint(Joint::new(JointKind::Slider, piston, None, end).axis(pin)).unwrap();
    for _ in 0..50 {
        world.advance(0.13).unwrap();
        let angle = world.joint(motor).unwrap().position;
        let travel = angle.cos() + (9.0 - angle.sin().powi(2)).sqrt() - 4.0;
        assert!((angle - 2.0 * world.time()).abs() < 1e-4, "{angle} at {}", world.time());
        assert!((world.joint(slider).unwrap().position - travel).abs() < 1e-3);
        // In space the linkage is redundant, which must not show in its reactions.
        assert!(world.joints().all(|(_, joint)| joint.force.length() < 100.0), "{:?}", world.joint(slider));
    }
    assert_balanced(&world, 1e3);
}

#[test]
fn a_slider_crank_follows_its_closed_form() {
    slider_crank::<Vec2>();
    slider_crank::<Vec3>();
}

/// Where circles about two points meet, on the left of the line from the first to the second.
fn meeting_point(from: Vec2, near: f64, to: Vec2, far: f64) -> Vec2 {
    let (along, apart) = ((to - from) / (to - from).length(), (to - from).length());
    let foot = (near * near - far * far + apart * apart) / (2.0 * apart);
    from + along * foot + Vec2::new(-along.y, along.x) * (near * near - foot * foot).sqrt()
}

fn four_bar<V: Vector>() {
    let (base, lift) = (Vec2::new(4.0, 0.0), |point: Vec2| sideways::<V>(point.x, point.y));
    let knee = |angle: f64| meeting_point(Vec2::new(angle.cos(), angle.sin()), 4.0, base, 3.0);
    let corners = [Vec2::ZERO, Vec2::new(1.0, 0.0), knee(0.0), base].map(lift);
    let mut world = on_earth::<V>();
    let bars = [0, 1, 2].map(|i| add(&mut world, bar(corners[i], corners[i + 1])));
    let sides = [None, Some(bars[0]), Some(bars[1]), None];
    let joints = [0, 1, 2, 3].map(|i| world.add_joint(hinge(bars[i.min(2)], sides[i], corners[i])).unwrap());
    let (before, mut swing) = (energy(&world), 0.0_f64);
    for _ in 0..100 {
        world.advance(0.1).unwrap();
        let angle = world.joint(joints[0]).unwrap().position;
        swing = swing.max(angle.abs());
        assert!((world.joint(joints[2]).unwrap().anchors[0] - lift(knee(angle))).length() < 1e-4);
        assert!((energy(&world) - before).abs() < 2e-3, "{} from {before}", energy(&world));
    }
    assert!(swing > 2.0);
}

#[test]
fn a_four_bar_linkage_follows_its_closed_form_and_conserves() {
    four_bar::<Vec2>();
    four_bar::<Vec3>();
}

#[test]
fn a_door_on_two_hinges_shares_its_weight_between_them() {
    let mut world = on_earth::<Vec3>();
    let leaf = block(Vec3::new(0.5, 0.0, 0.0), Vec3::new(0.5, 0.02, 1.0)).mass(20.0);
    let door = add(&mut world, leaf.velocity([0.0, 0.5, 0.0]).spin([0.0, 0.0, 1.0]));
    let hinges = [-0.8, 0.8].map(|z| world.add_joint(Joint::hinge(door, None, [0.0, 0.0, z])).unwrap());
    world.advance(2.0 * TAU).unwrap();
    let [lower, upper] = hinges.map(|id| world.joint(id).unwrap());
    assert!((lower.position - 2.0 * TAU).abs() < 1e-3, "{lower:?}");
    assert!((lower.force.z - 100.0).abs() < 1.0 && (upper.force.z - 100.0).abs() < 1.0, "{lower:?} {upper:?}");
}

fn chain_holds<V: Vector>() {
    let (mut world, mut last) = (on_earth::<V>(), None);
    for link in 0..20 {
        let body = ball(sideways::<V>(f64::from(link) + 0.5, 0.0), 0.2).mass(if link == 19 { 1000.0 } else { 1.0 });
        let id = add(&mut world, body);
        world.add_joint(hinge(id, last.replace(id), sideways(f64::from(link), 0.0))).unwrap();
    }
    for _ in 0..24 {
        world.advance(0.1).unwrap();
        let stretch: f64 = world.joints().map(|(_, joint)| (joint.anchors[0] - joint.anchors[1]).length()).sum();
        assert!(
            stretch < 1e-3 && energy(&world).abs() < 1e-4 * 2e5,
            "{stretch}, {} at {}",
            energy(&world),
            world.time()
        );
    }
}

#[test]
fn a_light_chain_holds_a_heavy_ball() {
    chain_holds::<Vec2>();
    chain_holds::<Vec3>();
}

fn blow_on_a_linkage<V: Vector>() {
    let (mut world, elbow) = (World::<V>::default(), sideways::<V>(1.0, 0.0));
    let links = [bar(V::ZERO, elbow), bar(elbow, sideways(1.5, 0.8))].map(|body| add(&mut world, body));
    world.add_joint(hinge(links[0], links[1], elbow)).unwrap();
    add(
        &mut world,
        ball(upright::<V>(0.02, -1.0) + sideways(0.7, 0.0), 0.1).mass(3.0).velocity(upright::<V>(0.0, 4.0)),
    );
    let before = world.ledger().now;
    world.advance_to(1.0, |_| ControlFlow::Break(())).unwrap();
    let change = world.ledger().now - before;
    assert!(change.energy.abs() < 1e-13 * before.energy, "{change:?}");
    assert!(change.momentum.length() < 1e-13 && change.angular_momentum.magnitude() < 1e-13, "{change:?}");
    assert!(world.body(links[1]).unwrap().kinetic_energy() > 1e-3, "the blow reaches the far link at once");
    world.advance(2.0).unwrap();
    assert!((energy(&world) / before.energy - 1.0).abs() < 1e-4, "{:?}", world.ledger());
}

#[test]
fn an_elastic_blow_passes_through_a_joint_and_conserves() {
    blow_on_a_linkage::<Vec2>();
    blow_on_a_linkage::<Vec3>();
}

#[test]
fn a_hung_cradle_passes_its_swing_on() {
    let (mut world, angle) = (on_earth::<Vec2>(), 0.3_f64);
    let balls = [0.0, 1.0, 2.0, 3.0].map(|i| {
        let (top, lean) = (Vec2::new(i / 4.0, 0.0), if i == 0.0 { angle } else { 0.0 });
        let place = top - Vec2::new(lean.sin(), lean.cos());
        let id = add(&mut world, ball(place, 0.125));
        world.add_joint(Joint::distance(id, None, place, top)).unwrap();
        id
    });
    world.advance(PI / 10f64.sqrt() * (1.0 + angle * angle / 16.0)).unwrap();
    let swings = balls.map(|id| world.body(id).unwrap().center_of_mass().x - id.index() as f64 / 4.0);
    assert!(swings[..3].iter().all(|swing| swing.abs() < 1e-3) && (swings[3] - angle.sin()).abs() < 1e-3, "{swings:?}");
}

#[test]
fn springs_dampers_ropes_and_friction_keep_the_books() {
    let mut world = World::<Vec2>::default();
    let [swinging, damped, roped, rubbed] =
        [0.0, 1.0, 2.0, 3.0].map(|y| add(&mut world, ball(Vec2::new(1.0, y), 0.1).mass(1.0).velocity([1.0, 0.0])));
    let tie = |id: BodyId| Joint::distance(id, None, [1.0, id.index() as f64], [0.0, id.index() as f64]);
    let mut brake = Joint::new(JointKind::Slider, rubbed, None, [1.0, 3.0]).axis([1.0, 0.0]);
    brake.friction = 2.0;
    let joints = [tie(swinging).spring(4.0, 0.0), tie(damped).spring(4.0, 4.0), tie(roped).limits(0.0, 1.5), brake];
    let joints = joints.map(|joint| world.add_joint(joint).unwrap());
    world.advance(2.0).unwrap();
    let expected = [1.0 + f64::sin(4.0) / 2.0, 1.0 + 2.0 * f64::exp(-4.0), 1.5, 0.25];
    for (id, expected) in joints.into_iter().zip(expected) {
        assert!((world.joint(id).unwrap().position - expected).abs() < 1e-3, "{:?}", world.joint(id));
    }
    let ledger = world.ledger();
    let held = 2.0 * ((expected[0] - 1.0).powi(2) + (expected[1] - 1.0).powi(2));
    assert!((ledger.joint_loss - 1.0).abs() < 0.01 && (ledger.spring_work + held).abs() < 0.01, "{ledger:?}");
    assert!((ledger.damping_loss - 0.495).abs() < 0.01 && ledger.solver.energy.abs() < 0.01, "{ledger:?}");
    assert_balanced(&world, 100.0);
}

#[test]
fn a_weld_bears_a_moment_breaks_and_lets_its_bodies_collide_again() {
    let mut world = on_earth::<Vec2>();
    world.set_restitution(0.0).unwrap();
    let post = world.add(floor(9.0));
    let beam = add(&mut world, block(Vec2::new(1.0, 1.0), Vec2::new(1.0, 0.1)).mass(3.0));
    let weld = world.add_joint(Joint::new(JointKind::Weld, beam, post, [0.0, 1.0])).unwrap();
    world.advance(3.0).unwrap();
    let mut joint = world.joint(weld).unwrap();
    assert!(
        world.is_asleep(beam) && (joint.force.y - 30.0).abs() < 1e-3 && (joint.torque - 30.0).abs() < 1e-3,
        "{joint:?}"
    );
    joint.break_torque = 29.0;
    world.replace_joint(weld, joint).unwrap();
    let events = world.advance(3.0).unwrap();
    assert!(matches!(events[0], Event::JointBroke { joint, .. } if joint == weld), "{events:?}");
    assert_eq!(world.joint(weld), Err(Error::StaleHandle));
    assert!((world.body(beam).unwrap().center_of_mass().y - 0.1).abs() < 1e-3);
}

#[test]
fn a_driven_body_carries_what_hangs_from_it_and_stalls_on_a_taut_rod() {
    let mut world = World::<Vec2>::default();
    let crane = add(&mut world, ball(Vec2::ZERO, 0.1).mobility(Mobility::Driven).velocity([1.0, 0.0]));
    let load = add(&mut world, ball(Vec2::new(-1.0, 0.0), 0.1));
    world.add_joint(Joint::distance(load, crane, [-1.0, 0.0], [0.0, 0.0])).unwrap();
    world.add_joint(Joint::distance(load, None, [-1.0, 0.0], [-2.0, 0.0]).limits(0.0, 3.0)).unwrap();
    let stall = world.advance(5.0).unwrap_err();
    assert!(stall.cause == StallCause::Jam && (stall.time - 2.0).abs() < 0.1, "{stall}");
    assert_eq!(stall.bodies, [crane, load]);
    world.remove(crane).unwrap();
    assert!(world.advance(1.0).is_ok() && world.joints().count() == 1);
}

#[test]
fn a_rod_of_another_length_moves_its_body_without_throwing_it() {
    let mut world = on_earth::<Vec3>();
    let place = Pose::from_parts([0.0, 0.0, -1.0], Rotation::IDENTITY).unwrap();
    let bob = add(&mut world, ball(Vec3::ZERO, 0.2).pose(place));
    let rod = world.add_joint(Joint::distance(bob, None, place.position(), Vec3::ZERO).limits(2.0, 2.0)).unwrap();
    for _ in 0..100 {
        world.advance(0.01).unwrap();
        assert!(world.body(bob).unwrap().velocity().length() < 0.05);
    }
    assert!((world.joint(rod).unwrap().position - 2.0).abs() < 1e-6);
}

fn unmet_joints_close_without_gravity<V: Vector>() {
    for drift in [0.0, 1e-9] {
        let mut world = World::<V>::default();
        let places = [0.0, 1.0, 5.0, 9.0].map(|x| sideways::<V>(x, 0.0));
        let [a, b, turned, pinned] =
            places.map(|place| add(&mut world, ball(place, 0.2).velocity(upright::<V>(0.0, drift))));
        let rod = world.add_joint(Joint::distance(a, b, places[0], places[1]).limits(2.0, 2.0)).unwrap();
        let stop = world.add_joint(hinge(turned, None, places[2]).limits(1.0, 2.0)).unwrap();
        let mut pin = hinge(pinned, None, places[3]);
        pin.anchors[1] = sideways(10.0, 0.0);
        world.add_joint(pin).unwrap();

        world.advance(1.0).unwrap();
        assert!((world.joint(rod).unwrap().position - 2.0).abs() < 1e-6);
        assert!((world.joint(stop).unwrap().position - 1.0).abs() < 1e-6);
        assert!((world.body(pinned).unwrap().center_of_mass() - pin.anchors[1]).length() < 1e-6);
        assert!(world.bodies().all(|(_, body)| body.velocity().length() < 1e-6));
        // Once they are met, the steps grow long again.
        world.set_event_limit(Some(10_000));
        world.advance(1e4).unwrap();
    }
}

#[test]
fn unmet_joints_close_without_gravity_in_both_dimensions() {
    unmet_joints_close_without_gravity::<Vec2>();
    unmet_joints_close_without_gravity::<Vec3>();
}

#[test]
fn bad_joints_are_refused() {
    let mut world = World::<Vec3>::default();
    let [a, gone] = [0.0, 1.0].map(|x| add(&mut world, ball(sideways::<Vec3>(x, 0.0), 0.1)));
    world.remove(gone).unwrap();
    let joint = Joint::hinge(a, None, Vec3::ZERO);
    let refusals = [
        (Joint::hinge(a, gone, Vec3::ZERO), Error::StaleHandle),
        (Joint::hinge(a, a, Vec3::ZERO), Error::JoinedToItself),
        (joint.axis(Vec3::ZERO), Error::ZeroDirection("axis")),
        (joint.limits(1.0, -1.0), Error::EmptyLimits { lower: 1.0, upper: -1.0 }),
        (joint.motor(f64::NAN, 1.0), Error::NotFinite("motor_speed")),
        (joint.spring(-1.0, 0.0), Error::Negative("stiffness")),
    ];
    for (joint, error) in refusals {
        assert_eq!(world.add_joint(joint), Err(error));
    }
    assert_eq!(world.joints().count(), 0);
}
