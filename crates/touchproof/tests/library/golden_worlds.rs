//! Golden hashes of whole runs: every event, body, ledger and snapshot word, in worlds that reach every regime.
//!
//! A change that is meant to alter no motion must leave them as they are. One that is meant to records them again.

use std::ops::ControlFlow;

use fastrand::Rng;
use touchproof::{
    Angular, Body, BodyBuilder, BodyId, Event, Groups, Mobility, Rotation, Shape, StallCause, Totals, Vec2, Vec3,
    Vector, World, bounce,
};

use crate::stage::*;
use crate::support::{between, index_below, random_pose, random_solid, random_spin, random_vector};

/// A running hash, with counts that show which regimes a run has reached.
#[derive(Default)]
struct Record {
    hash: u64,
    /// Impacts, contacts begun and ended, and sensors entered and left.
    events: [usize; 5],
    sleepers: usize,
    stalls: Vec<StallCause>,
}

impl Record {
    fn word(&mut self, word: u64) {
        self.hash = (self.hash.rotate_left(23) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15).wrapping_add(1);
    }

    fn numbers(&mut self, numbers: &[f64]) {
        numbers.iter().for_each(|number| self.word(number.to_bits()));
    }

    fn vectors(&mut self, vectors: &[Vec3]) {
        vectors.iter().for_each(|vector| self.numbers(&[vector.x, vector.y, vector.z]));
    }

    fn ids(&mut self, ids: &[BodyId]) {
        ids.iter().for_each(|id| self.word(id.index() as u64));
    }

    fn totals<V: Vector>(&mut self, totals: Totals<V>) {
        self.numbers(&[totals.energy]);
        self.vectors(&[totals.momentum.to_3d(), totals.angular_momentum.to_axis()]);
    }

    fn body<V: Vector>(&mut self, body: &Body<V>) {
        self.vectors(&[body.pose().position().to_3d(), body.velocity().to_3d(), body.spin().to_axis()]);
        self.vectors(&[body.center_of_mass().to_3d(), body.angular_momentum().to_axis()]);
        self.numbers(body.pose().rotation().to_array().as_ref());
        self.numbers(&[body.mass(), body.kinetic_energy()]);
    }

    fn event<V: Vector>(&mut self, event: &Event<V>) {
        let (kind, time, bodies) = match *event {
            Event::Impact(impact) => {
                self.vectors(&[impact.point, impact.normal, impact.impulse].map(V::to_3d));
                (0, impact.time, impact.bodies)
            }
            Event::ContactBegan { time, bodies, .. } => (1, time, bodies),
            Event::ContactEnded { time, bodies, .. } => (2, time, bodies),
            Event::SensorEntered { time, sensor, body, .. } => (3, time, [sensor, body]),
            Event::SensorLeft { time, sensor, body, .. } => (4, time, [sensor, body]),
            _ => unreachable!("{event:?} is of a kind that is not hashed"),
        };
        self.events[kind] += 1;
        self.word(kind as u64);
        self.numbers(&[time]);
        self.ids(&bodies);
    }

    fn world<V: Vector>(&mut self, world: &World<V>) {
        self.numbers(&[world.time()]);
        for (id, body) in world.bodies() {
            self.body(&body);
            self.word(u64::from(world.is_asleep(id)));
            self.sleepers += usize::from(world.is_asleep(id));
        }
        let books = world.ledger();
        for totals in [books.now, books.start, books.edits, books.gravity, books.fixed, books.drivers, books.solver] {
            self.totals(totals);
        }
        self.numbers(&[books.kinetic_energy, books.restitution_loss, books.friction_loss]);
        self.word(books.collisions);
        for overlap in world.overlaps() {
            self.ids(&overlap.bodies);
            self.numbers(&[overlap.depth]);
        }
        world.snapshot().into_iter().for_each(|word| self.word(word));
    }

    fn advance<V: Vector>(&mut self, world: &mut World<V>, duration: f64) {
        match world.advance(duration) {
            Ok(events) => events.iter().for_each(|event| self.event(event)),
            Err(stall) => {
                self.numbers(&[stall.time]);
                self.ids(&stall.bodies);
                stall.to_string().bytes().for_each(|byte| self.word(byte.into()));
                self.stalls.push(stall.cause);
            }
        }
        self.world(world);
    }

    /// Advances in slices, and goes on from a snapshot after the second.
    fn run<V: Vector>(&mut self, mut world: World<V>, duration: f64) -> World<V> {
        self.world(&world);
        for slice in 0..4 {
            world.set_event_limit(Some(40_000));
            self.advance(&mut world, duration / 4.0);
            if slice == 1 {
                world = resumed(&world);
            }
        }
        world
    }
}

/// Compares the hashes of a scene in the plane and in space, and returns both records.
fn assert_golden(scenes: [fn(&mut Record); 2], golden: [u64; 2]) -> [Record; 2] {
    let records = scenes.map(|scene| {
        let mut record = Record::default();
        scene(&mut record);
        record
    });
    let hashes = [records[0].hash, records[1].hash];
    assert!(hashes == golden, "the hashes are {hashes:#018x?}");
    records
}

fn world_with<V: Vector>(gravity: f64, restitution: f64, friction: f64) -> World<V> {
    World::builder().gravity(upright::<V>(0.0, -gravity)).restitution(restitution).friction(friction).build().unwrap()
}

fn side<V: Vector>(plane: usize, space: usize) -> usize {
    if V::DIM == 2 { plane } else { space }
}

fn boxed<V: Vector>(mut world: World<V>, side: usize, shape: impl FnMut(&mut Rng) -> Shape<V>) -> World<V> {
    add_all(&mut world, crowd(&mut Rng::with_seed(side as u64), side, shape));
    enclose(&mut world, side as f64);
    world
}

fn half_space<V: Vector>(height: f64) -> Body<V> {
    let shape = Shape::half_space(upright::<V>(0.0, 1.0)).unwrap();
    at(shape, upright(0.0, height)).mobility(Mobility::Fixed).build().unwrap()
}

fn gases<V: Vector>(record: &mut Record) {
    for gravity in [0.0, 3.0] {
        let ball = |rng: &mut Rng| Shape::<V>::ball(between(rng, 0.2, 0.45)).unwrap();
        record.run(boxed(world_with(gravity, 1.0, 0.0), side::<V>(8, 4), ball), 4.0);
        record.run(boxed(world_with::<V>(gravity, 1.0, 0.0), side::<V>(5, 3), |rng| random_solid(rng, 0.49)), 3.0);
    }
    // Enough bodies for the world to prefetch.
    let large = boxed(World::<V>::default(), side::<V>(91, 21), |_| Shape::ball(0.45).unwrap());
    record.run(large, 0.1);
}

#[test]
fn elastic_gases() {
    let records = assert_golden([gases::<Vec2>, gases::<Vec3>], [0x6a1f4044a4959cd6, 0x75524f106529ef81]);
    assert!(records.iter().all(|record| record.events[0] > 1000));
}

fn piles<V: Vector>(record: &mut Record) {
    for (gravity, restitution, friction) in [(10.0, 0.0, 0.6), (10.0, 0.5, 0.3), (10.0, 0.3, 0.0), (0.0, 0.1, 0.5)] {
        let world = world_with::<V>(gravity, restitution, friction);
        record.run(boxed(world, side::<V>(4, 2), |rng| random_solid(rng, 0.49)), 5.0);
    }
    // An island of more than 32 bodies has wider tolerances.
    let cube = |_: &mut Rng| Shape::<V>::cuboid(upright::<V>(0.28, 0.28)).unwrap();
    record.run(boxed(world_with(10.0, 0.2, 0.5), side::<V>(9, 4), cube), 2.0);
}

#[test]
fn piles_that_settle() {
    let records = assert_golden([piles::<Vec2>, piles::<Vec3>], [0xb84cc48dbb5d9e78, 0x6828dda038e0cf49]);
    assert!(records.iter().all(|record| record.sleepers > 0 && record.events[2] > 0));
}

fn heaps<V: Vector>(record: &mut Record, shapes: &[Shape<V>]) {
    for (gravity, restitution, friction) in [(0.0, 1.0, 0.0), (10.0, 0.3, 0.6)] {
        let (side, mut next) = (side::<V>(3, 2), shapes.iter().cycle());
        let mut world = boxed(world_with(gravity, restitution, friction), side, |_| next.next().unwrap().clone());
        world.add(half_space(0.005 - side as f64 / 2.0));
        record.run(world, 2.0);
    }
}

#[test]
fn curved_and_concave_bodies() {
    fn plane(record: &mut Record) {
        heaps(record, &[&concave_shapes().0[..], &[Shape::ellipsoid([0.45, 0.25]).unwrap()]].concat());
    }
    fn space(record: &mut Record) {
        let curved = [Shape::cylinder(0.2, 0.35), Shape::cone(0.3, 0.3), Shape::ellipsoid([0.45, 0.3, 0.2])];
        heaps(record, &[&concave_shapes().1[..], &curved.map(Result::unwrap)].concat());
    }
    let records = assert_golden([plane, space], [0xe193d30632147305, 0xf433758db2c8a029]);
    assert!(records.iter().all(|record| record.events[1] > 0));
}

fn floors<V: Vector>(record: &mut Record) {
    for (restitution, friction) in [(0.0, 0.25), (1.0, 0.0)] {
        let mut world = world_with::<V>(10.0, restitution, friction);
        let bodies = [block(upright(0.0, 0.25), upright(0.4, 0.25)), ball(sideways(3.0, 0.25), 0.25)];
        add_all(&mut world, bodies.map(|body| body.velocity(sideways::<V>(3.0, 0.0))));
        (-1..12).for_each(|x| _ = world.add(wall(sideways(f64::from(x), -0.5), upright(0.5, 0.5))));
        record.run(world, 2.0);
    }
    // A stack that starts overlapping, sleeps, is shot at and loses its floor.
    let mut world = world_with::<V>(10.0, 0.1, 0.5);
    add_all(&mut world, (0..4).map(|level| block(upright(0.0, 0.45 + 0.95 * f64::from(level)), upright(0.5, 0.5))));
    let ground = world.add(half_space(0.0));
    let mut world = record.run(world, 4.0);
    add_all(&mut world, [ball(sideways(-5.0, 2.5), 0.05).mass(0.05).velocity(sideways::<V>(60.0, 0.0))]);
    record.advance(&mut world, 4.0);
    record.body(&world.remove(ground).unwrap());
    record.advance(&mut world, 0.5);
    // A long cradle, which makes one impact of many bodies.
    let mut world = World::<V>::default();
    add_all(&mut world, (0..12).map(|x| ball(sideways(f64::from(x), 0.0), 0.5)));
    add_all(&mut world, [ball(sideways(-2.0, 0.0), 0.5).velocity(sideways::<V>(1.0, 0.0))]);
    record.run(world, 3.0);
}

#[test]
fn seams_stacks_and_cradles() {
    let records = assert_golden([floors::<Vec2>, floors::<Vec3>], [0x84474067f9ecb375, 0xe311065dbfd3dfac]);
    assert!(records.iter().all(|record| record.sleepers > 0));
}

/// Gives a body one of the less common properties, or none.
fn varied<V: Vector>(rng: &mut Rng, body: BodyBuilder<V>) -> BodyBuilder<V> {
    match rng.u8(..14) {
        0 => body.sensor(true),
        1 => body.sensor(true).mobility(Mobility::Fixed),
        2 => body.groups(Groups { member_of: 1, meets: 2 }),
        3 => body.force(random_vector::<V>(rng, 5.0)),
        4 => body.torque(random_spin::<V>(rng, 0.2)),
        5 => body.rotation_locked(true),
        6 => body.restitution(rng.f64()).friction(rng.f64()),
        7 => body.restitution(1.0).friction(0.0),
        8 => body.local_center_of_mass(random_vector::<V>(rng, 0.05)),
        9 => body.mobility(Mobility::Driven).velocity(random_vector::<V>(rng, 0.1)).spin(random_spin::<V>(rng, 0.3)),
        _ => body,
    }
}

fn edit<V: Vector>(record: &mut Record, world: &mut World<V>, rng: &mut Rng) {
    let bodies: Vec<_> = world.bodies().filter(|(_, body)| body.shape().reach() < 1.0).collect();
    let (id, body) = &bodies[index_below(rng, bodies.len())];
    match rng.u8(..9) {
        0 => record.body(&world.remove(*id).unwrap()),
        1 => {
            let body = at(random_solid(rng, 0.4), upright::<V>(0.0, 3.0));
            record.ids(&[world.add(varied(rng, body).build().unwrap())]);
        }
        2 => world.replace(*id, body.to_builder().velocity(random_vector::<V>(rng, 1.0)).build().unwrap()).unwrap(),
        3 => world.replace(*id, varied(rng, body.to_builder().sensor(false)).build().unwrap()).unwrap(),
        4 => {
            let point = body.center_of_mass() + random_vector(rng, 0.2);
            world.apply_impulse(*id, random_vector::<V>(rng, 2.0) * body.mass(), point).unwrap();
        }
        5 => world.set_gravity(upright::<V>(between(rng, -1.0, 1.0), between(rng, -12.0, -5.0))).unwrap(),
        6 => world.set_friction(rng.f64()).unwrap(),
        7 => world.set_restitution(0.6 * rng.f64()).unwrap(),
        _ => *world = resumed(world),
    }
}

fn edited<V: Vector>(record: &mut Record) {
    for seed in 0..6 {
        let (mut rng, mut world, side) = (Rng::with_seed(seed), world_with::<V>(10.0, 0.3, 0.5), side::<V>(4, 2));
        for body in crowd(&mut rng, side, |rng| random_solid(rng, 0.49)) {
            world.add(varied(&mut rng, body).build().unwrap());
        }
        let ground = block(upright::<V>(0.0, -1.0 - side as f64 / 2.0), upright(30.0, 1.0));
        let belt = ground.clone().mobility(Mobility::Driven).velocity(sideways::<V>(0.5, 0.0));
        let gate = block(upright::<V>(0.0, -0.3), upright(2.0, 0.1)).mobility(Mobility::Fixed).sensor(true);
        add_all(&mut world, [if seed % 2 == 0 { belt } else { ground.mobility(Mobility::Fixed) }, gate]);
        for _ in 0..16 {
            edit(record, &mut world, &mut rng);
            world.set_event_limit(Some(5_000));
            record.advance(&mut world, 0.25);
        }
    }
}

#[test]
fn drivers_sensors_and_edits() {
    let records = assert_golden([edited::<Vec2>, edited::<Vec3>], [0xb731287a74942263, 0xa8f162aec59547d4]);
    assert!(records.iter().all(|record| record.events.iter().all(|&count| count > 0)));
}

fn stalls<V: Vector>(record: &mut Record) {
    for (radius, speed) in [(0.5, 1.0), (0.25, 1e30)] {
        let mut world = World::<V>::default();
        add_all(&mut world, [ball(V::ZERO, radius).velocity(sideways::<V>(speed, 0.0)).name("caged")]);
        enclose(&mut world, 1.0);
        // A million events take long enough to be run in the plane alone.
        world.set_event_limit((V::DIM == 3).then_some(1000));
        record.advance(&mut world, 1.0);
        record.advance(&mut world, -1.0);
    }
    let mut world = World::<V>::default();
    add_all(&mut world, [ball(V::ZERO, 1.0).velocity(sideways::<V>(1e29, 0.0))]);
    record.advance(&mut world, 100.0);

    let mut world = boxed(World::<V>::default(), 3, |rng| random_solid(rng, 0.49));
    for _ in 0..5 {
        let stop = |event: &Event<V>| {
            record.event(event);
            ControlFlow::Break(())
        };
        world.advance_to(9.0, stop).unwrap();
        record.world(&world);
    }
    world.set_event_limit(Some(50));
    (0..3).for_each(|_| record.advance(&mut world, 2.0));
    world.set_event_limit(None);
    record.advance(&mut world, 0.1);
}

#[test]
fn stalls_and_stops() {
    use StallCause::{BadTime, EventLimit, Jam, OutOfRange, TooManyEvents};
    let [plane, _] = assert_golden([stalls::<Vec2>, stalls::<Vec3>], [0x06c79bbf88ead26a, 0x0fdd3de10ee23576]);
    let causes = [Jam, TooManyEvents, EventLimit, BadTime, OutOfRange];
    assert!(causes.iter().all(|cause| plane.stalls.contains(cause)), "{:?}", plane.stalls);
}

fn bounces<V: Vector>(record: &mut Record) {
    let mut rng = Rng::with_seed(3);
    for _ in 0..1000 {
        let [a, b] = [(); 2].map(|()| {
            let position = random_vector::<V>(&mut rng, 0.7);
            let body = Body::builder(random_solid(&mut rng, 1.0))
                .pose(random_pose(&mut rng, position))
                .velocity(random_vector::<V>(&mut rng, 3.0))
                .spin(random_spin::<V>(&mut rng, 3.0));
            varied(&mut rng, body).build().unwrap()
        });
        let Some(after) = bounce(&a, &b, [0.0, 0.5, 1.0][index_below(&mut rng, 3)]).unwrap() else { continue };
        record.events[0] += usize::from(after.impulse != V::ZERO);
        record.body(&after.a);
        record.body(&after.b);
        record.vectors(&[after.impulse.to_3d(), after.angular_impulse.to_axis()]);
    }
}

#[test]
fn bounces_without_a_world() {
    let records = assert_golden([bounces::<Vec2>, bounces::<Vec3>], [0xef254ed5b712e699, 0x6a10bf44061f4cf8]);
    assert!(records.iter().all(|record| record.events[0] > 100));
}
