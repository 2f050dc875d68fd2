//! Worlds drawn at random, and judged by invariants alone. `TOUCHPROOF_WORLDS=FROM..TO` chooses the seeds.

use std::any::Any;
use std::ops::Range;

use fastrand::Rng;
use touchproof::{
    Angular, Body, BodyId, Joint, JointKind, Mobility, Rot2, Rotation, Shape, Stall, StallCause, Vec2, Vec3, Vector,
    World,
};

use crate::stage::*;
use crate::support::{between, random_pose, random_spin, random_vector};

/// The manual's bound on overlap, as a share of the thinner body's thickness.
const MAX_DEPTH: f64 = 0.25;
/// Energy may rise by this share of all that the bodies have, and could gain by falling through the room.
const MAX_GAIN: f64 = 0.01;
/// A joint may be open by this share of a body's size, between two steps.
const MAX_STRETCH: f64 = 0.02;
/// The most checks, impacts and steps of a body in one slice, which is about the time of a fall through one body.
const MAX_WORK: u64 = 2_000_000;
const SLICES: usize = 16;

/// A closed room of bodies, in some unit of length and of time.
struct Generated<V: Vector> {
    world: World<V>,
    unit: f64,
    second: f64,
    half_side: f64,
    /// For each body, half its least width, if it is free and convex.
    thicknesses: Vec<f64>,
    has_driver: bool,
}

fn power_of_ten(rng: &mut Rng, low: f64, high: f64) -> f64 {
    libm::pow(10.0, between(rng, low, high))
}

fn in_dimension<V: Vector, W: Vector>(shape: &Shape<W>) -> Option<Shape<V>> {
    (shape as &dyn Any).downcast_ref().cloned()
}

/// A solid within half a unit of its origin, from plump to thin, and a bound on its thickness.
fn any_solid<V: Vector>(rng: &mut Rng, unit: f64) -> (Shape<V>, f64) {
    let (side, thinnest) = (0.49 * unit / (V::DIM as f64).sqrt(), [-0.3, -1.0, -2.0][rng.usize(..3)]);
    let longest = rng.usize(..V::DIM);
    let sizes = V::from_fn(|i| side * if i == longest { 1.0 } else { power_of_ten(rng, thinnest, 0.0) });
    let least = (0..V::DIM).map(|i| sizes[i]).fold(f64::INFINITY, f64::min);
    let corner = |signs: usize| V::from_fn(|i| sizes[i] * between(rng, 0.6, 1.0) * [-1.0, 1.0][signs >> i & 1]);
    let corners: Vec<V> = (0..1 << V::DIM).map(corner).collect();
    let spatial = |shape: Result<Shape<Vec3>, _>| in_dimension(&shape.unwrap()).unwrap();
    let shape = match rng.usize(..4 + V::DIM + usize::from(V::DIM == 3)) {
        0 => return (Shape::ball(sizes[0].max(side / 4.0)).unwrap(), sizes[0].max(side / 4.0)),
        1 => Shape::cuboid(sizes).unwrap(),
        2 => {
            return (
                Shape::capsule(sideways::<V>(-side / 2.0, 0.0), sideways::<V>(side / 2.0, 0.0), least / 2.0).unwrap(),
                least / 2.0,
            );
        }
        3 => Shape::convex(&corners).unwrap(),
        4 => Shape::ellipsoid(sizes).unwrap(),
        5 => {
            let (plane, space) = concave_shapes_in(unit);
            let kind = rng.usize(..2);
            return (in_dimension(&plane[kind]).or_else(|| in_dimension(&space[kind])).unwrap(), 0.1 * unit);
        }
        6 => return (spatial(Shape::cylinder(sizes[0], sizes[1])), sizes[0].min(sizes[1])),
        _ => return (spatial(Shape::cone(sizes[0], sizes[1])), sizes[0].min(sizes[1])),
    };
    (shape, least)
}

/// A thin-walled cup of many pieces, within half a unit of its origin, and a bound on its thickness.
fn thin_cup<V: Vector>(unit: f64) -> (Shape<V>, f64) {
    let rings = [(0.22, -0.2), (0.35, 0.2), (0.31, 0.2), (0.19, -0.16)].map(|(x, y)| (x * unit, y * unit));
    let arc =
        |radius: f64| (0..20).map(move |i| Rot2::from_angle(0.2 * f64::from(i)).unwrap().apply(Vec2::new(radius, 0.0)));
    let outline: Vec<_> = arc(0.4 * unit).chain(arc(0.36 * unit).rev()).collect();
    let shape = in_dimension(&cup(8, rings)).or_else(|| in_dimension(&Shape::polygon(&outline).unwrap()));
    (shape.unwrap(), 0.02 * unit)
}

/// An open mesh of two triangles, square to an axis. The plane has none.
fn triangles<V: Vector>(axis: usize, half: f64) -> Option<Shape<V>> {
    let corner = |[x, y]: [f64; 2]| Vec3::from_fn(|i| half * [0.0, x, y][(i + 3 - axis) % 3]);
    let corners = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]].map(corner);
    in_dimension(&Shape::mesh(&corners, &[[0, 1, 2], [0, 2, 3]]).unwrap())
}

impl<V: Vector> Generated<V> {
    fn new(seed: u64) -> Self {
        let rng = &mut Rng::with_seed(seed);
        let (unit, second) = (power_of_ten(rng, -3.0, 3.0), power_of_ten(rng, -2.0, 2.0));
        let gravity = upright::<V>(0.0, [0.0, -10.0, -10.0, -10.0][rng.usize(..4)] * unit / (second * second));
        let laws = World::builder().gravity(gravity).restitution([0.0, 0.01, 0.3, 0.7, 0.95, 1.0][rng.usize(..6)]);
        let rolling = if rng.u8(..4) == 0 { 0.01 * unit } else { 0.0 };
        let laws =
            laws.friction([0.0, 0.2, 0.5, 1.5][rng.usize(..4)]).rolling_friction(rolling).spinning_friction(rolling);
        let side = if V::DIM == 2 { rng.usize(2..5) } else { 2 };
        let half_side = unit * side as f64 / 2.0;
        let world = laws.accuracy(1e-4).build().unwrap();
        let mut stage = Self { world, unit, second, half_side, thicknesses: Vec::new(), has_driver: false };
        let mut bodies = stage.add_bodies(rng, side, seed % 7 == 6);
        stage.add_walls(rng, seed % 5 == 2);
        if rng.u8(..4) == 0 {
            stage.add_driver(rng);
        }
        if rng.u8(..3) == 0 {
            rng.shuffle(&mut bodies);
            (0..rng.usize(1..bodies.len())).for_each(|i| stage.add_joint(rng, bodies[i], &bodies[i + 1..]));
        }
        stage
    }

    fn add_bodies(&mut self, rng: &mut Rng, side: usize, has_cups: bool) -> Vec<BodyId> {
        let (ratio, speed) =
            ([0.0, 1.0, 3.0, 6.0][rng.usize(..4)], [0.0, 2.0, 2.0, 20.0][rng.usize(..4)] / self.second);
        let add = |cell: usize| {
            let place = V::from_fn(|i| (cell / side.pow(i as u32) % side) as f64 + 0.5) * self.unit
                - V::from_fn(|_| self.half_side);
            let (shape, thickness) =
                if has_cups && rng.bool() { thin_cup(self.unit) } else { any_solid::<V>(rng, self.unit) };
            let body = Body::builder(shape).pose(random_pose(rng, place)).mass(power_of_ten(rng, 0.0, ratio));
            let body = body.velocity(random_vector::<V>(rng, speed * self.unit)).spin(random_spin::<V>(rng, speed));
            let body = match rng.u8(..16) {
                0 => body.restitution(rng.f64()).friction(2.0 * rng.f64()),
                1 => body.rotation_locked(true),
                2 => body.linear_damping(1.0 / self.second).angular_damping(3.0 / self.second),
                _ => body,
            };
            self.thicknesses.push(thickness);
            self.world.add(body.build().unwrap())
        };
        (0..side.pow(V::DIM as u32)).map(add).collect()
    }

    /// Half-spaces, thin sheets, two tiles to a side, or triangles.
    fn add_walls(&mut self, rng: &mut Rng, are_meshes: bool) {
        let (half, kind, thin) = (self.half_side, rng.u8(..3), 1e-3 * self.unit);
        for (axis, sense) in (0..V::DIM).flat_map(|axis| [(axis, -1.0), (axis, 1.0)]) {
            let outward = V::from_fn(|i| f64::from(i == axis) * sense);
            let along = V::from_fn(|i| f64::from(i == (axis + 1) % V::DIM));
            let sheet = V::from_fn(|i| if i == axis { thin } else { 2.0 * half });
            let walls = match (triangles(axis, 2.0 * half).filter(|_| are_meshes), kind) {
                (Some(mesh), _) => vec![at(mesh, outward * half)],
                (None, 0) => vec![at(Shape::half_space(-outward).unwrap(), outward * half)],
                (None, 1) => vec![block(outward * (half + thin), sheet)],
                _ => [-half, half].map(|by| block(outward * (half + thin) + along * by, sheet - along * half)).into(),
            };
            add_all(&mut self.world, walls.into_iter().map(|wall| wall.mobility(Mobility::Fixed)));
        }
    }

    /// A press that comes down through the roof, or a paddle that sweeps in from a corner. Either may crush bodies.
    fn add_driver(&mut self, rng: &mut Rng) {
        let (half, rate) = (self.half_side, power_of_ten(rng, -0.7, 0.5) / self.second);
        let driver = if rng.bool() {
            block(upright::<V>(0.0, 2.01 * half), upright(1.5 * half, half))
                .velocity(upright::<V>(0.0, -rate * self.unit))
        } else {
            let about_y = if V::DIM == 2 { Vec3::new(0.0, 0.0, rate) } else { Vec3::new(0.0, rate, 0.0) };
            let reach = V::from_fn(|i| if i + 1 == V::DIM { 0.05 * half } else { 1.5 * half });
            block(sideways::<V>(half, 1.06 * half), reach).spin(V::Spin::from_axis(about_y))
        };
        add_all(&mut self.world, [driver.mobility(Mobility::Driven)]);
        self.has_driver = true;
    }

    fn add_joint(&mut self, rng: &mut Rng, a: BodyId, others: &[BodyId]) {
        let b = (rng.u8(..4) > 0).then(|| others[rng.usize(..others.len())]);
        let center = |id| self.world.body(id).unwrap().center_of_mass();
        let (own, theirs) = (center(a), b.map_or(center(a) + upright(0.0, 0.5 * self.unit), center));
        let (middle, axis) = ((own + theirs) / 2.0, random_vector::<V>(rng, 1.0));
        let (mass, per_second) = (self.world.body(a).unwrap().mass(), 1.0 / self.second);
        let rod = Joint::distance(a, b, own + random_vector::<V>(rng, 0.1 * self.unit), theirs);
        let mut joint = match rng.u8(..9) {
            0 => rod,
            1 => rod.limits(0.0, 1.2 * rod.position),
            2 => rod.spring(50.0 * mass * per_second * per_second, rng.f64() * mass * per_second),
            3 => Joint::new(JointKind::Weld, a, b, middle),
            4 => Joint::new(JointKind::Slider, a, b, middle).axis(axis).limits(-0.3 * self.unit, 0.3 * self.unit),
            5 => Joint::new(JointKind::Ball, a, b, middle).axis(axis).limits(-1.0, 1.0),
            6 => Joint::new(JointKind::Ball, a, b, middle),
            7 => Joint::hinge(a, b, middle).axis(axis).limits(-0.5, 1.0),
            _ => Joint::hinge(a, b, middle).axis(axis),
        };
        joint.collide = true;
        self.world.add_joint(joint).unwrap();
    }

    /// The energy of the bodies and of the springs.
    fn energy(&self) -> f64 {
        let spring = |(_, joint): (_, Joint<V>)| joint.stiffness * (joint.position - joint.rest).powi(2) / 2.0;
        energy(&self.world) + self.world.joints().map(spring).sum::<f64>()
    }

    fn check_places(&self) -> Result<(), String> {
        let bodies: Vec<_> = self.world.bodies().map(|(_, body)| body).collect();
        for (i, (body, &thickness)) in bodies.iter().zip(&self.thicknesses).enumerate() {
            let is_inside = (0..V::DIM).all(|axis| body.center_of_mass()[axis].abs() < self.half_side);
            require(is_inside, || format!("body {i} is beyond a wall"))?;
            for (j, other) in
                bodies.iter().enumerate().skip(i + 1).filter(|(_, other)| body.placed().touches(&other.placed()))
            {
                let thickness = self.thicknesses.get(j).map_or(thickness, |&theirs| theirs.min(thickness));
                let depth = -body.placed().separation(&other.placed()).distance / thickness;
                require(depth <= MAX_DEPTH, || format!("bodies {i} and {j} overlap by {depth} of a thickness"))?;
            }
        }
        for (id, joint) in self.world.joints() {
            let open = match joint.kind {
                JointKind::Distance => (joint.limits[0] - joint.position).max(joint.position - joint.limits[1]),
                JointKind::Slider => (joint.anchors[0] - joint.anchors[1]).cross(joint.axes[1]).magnitude(),
                _ => (joint.anchors[0] - joint.anchors[1]).length(),
            };
            require(open <= MAX_STRETCH * self.unit, || {
                format!("joint {} is open by {}", id.index(), open / self.unit)
            })?;
        }
        Ok(())
    }

    /// A jam must name a driven body that touches a free one which it names too.
    fn check_stall(&self, stall: &Stall) -> Result<(), String> {
        let named: Vec<_> = stall.bodies.iter().map(|&id| self.world.body(id).unwrap()).collect();
        let with = |mobility| named.iter().filter(move |body| body.mobility() == mobility);
        let is_near = |a: &Body<V>, b: &Body<V>| a.placed().separation(&b.placed()).distance < 0.1 * self.unit;
        let is_pressed = with(Mobility::Driven).any(|driver| with(Mobility::Free).any(|body| is_near(driver, body)));
        require(stall.cause == StallCause::Jam && is_pressed, || stall.to_string())
    }

    fn run(mut self) -> Result<(), String> {
        let weight: f64 = free_bodies(&self.world).iter().map(|body| body.mass() * self.world.gravity().length()).sum();
        // Where nothing moves or weighs, only round-off may.
        let least = 1e-9 * (self.unit / self.second).powi(2);
        let (scale, mut lowest) =
            (self.world.ledger().kinetic_energy + weight * 2.0 * self.half_side + least, self.energy());
        self.world.set_event_limit(Some(MAX_WORK));
        for _ in 0..SLICES {
            let outcome = self.world.advance(self.second / 8.0).map_err(|stall| self.check_stall(&stall));
            let time = self.world.time() / self.second;
            outcome
                .clone()
                .err()
                .unwrap_or(Ok(()))
                .and_then(|()| self.check_places())
                .map_err(|fault| format!("at {time}: {fault}"))?;
            let (gain, ledger) = (self.energy() - lowest, self.world.ledger());
            require(self.has_driver || gain <= MAX_GAIN * scale, || {
                format!("at {time}: energy rose by {}", gain / scale)
            })?;
            let turnover = scale + ledger.drivers.energy.abs() + ledger.solver.energy.abs();
            require(ledger.imbalance().energy.abs() <= 1e-9 * turnover, || {
                format!("at {time}: {:?}", ledger.imbalance())
            })?;
            lowest += gain.min(0.0);
            if outcome.is_err() {
                break;
            }
        }
        Ok(())
    }
}

fn require(holds: bool, fault: impl FnOnce() -> String) -> Result<(), String> {
    if holds { Ok(()) } else { Err(fault()) }
}

fn seeds() -> Range<u64> {
    let given = std::env::var("TOUCHPROOF_WORLDS").unwrap_or("0..40".into());
    let (from, to) = given.split_once("..").expect("TOUCHPROOF_WORLDS is FROM..TO");
    from.parse().unwrap()..to.parse().unwrap()
}

fn invariants_hold<V: Vector>(seeds: impl IntoIterator<Item = u64>) {
    let judge =
        |seed| Generated::<V>::new(seed).run().inspect_err(|fault| println!("{}D, seed {seed}, {fault}", V::DIM));
    assert_eq!(seeds.into_iter().filter(|&seed| judge(seed).is_err()).count(), 0);
}

#[test]
fn generated_worlds_in_the_plane_keep_every_invariant() {
    invariants_hold::<Vec2>(seeds());
}

#[test]
fn generated_worlds_in_space_keep_every_invariant() {
    invariants_hold::<Vec3>(seeds());
}

/// Wedges, dead centres and pistons, which only one world in some hundreds has.
#[test]
fn the_hardest_worlds_keep_every_invariant() {
    invariants_hold::<Vec2>([
        1036, 1129, 1327, 1421, 1443, 2920, 3321, 3771, 4504, 4688, 5253, 5266, 5267, 8277, 8706, 8865, 13509,
    ]);
    invariants_hold::<Vec3>([138, 1054, 1116, 1158, 1318]);
}
