//! Scenes for the world's tests.

use fastrand::Rng;
use touchproof::{Angular, Body, BodyBuilder, Mobility, Pose, Shape, Vec2, Vec3, Vector, World};

use crate::support::{between, random_pose, random_spin, random_vector};

/// `across` on every axis but the last, which is up.
pub fn upright<V: Vector>(across: f64, up: f64) -> V {
    V::from_fn(|i| if i + 1 == V::DIM { up } else { across })
}

/// Along the first axis and up.
pub fn sideways<V: Vector>(x: f64, up: f64) -> V {
    V::from_fn(|i| if i + 1 == V::DIM { up } else { f64::from(i == 0) * x })
}

pub fn at<V: Vector>(shape: Shape<V>, position: V) -> BodyBuilder<V> {
    Body::builder(shape).pose(Pose::from_position(position).unwrap())
}

pub fn block<V: Vector>(position: V, half_extents: V) -> BodyBuilder<V> {
    at(Shape::cuboid(half_extents).unwrap(), position)
}

pub fn ball<V: Vector>(position: V, radius: f64) -> BodyBuilder<V> {
    at(Shape::ball(radius).unwrap(), position)
}

pub fn wall<V: Vector>(position: V, half_extents: V) -> Body<V> {
    block(position, half_extents).mobility(Mobility::Fixed).build().unwrap()
}

/// Its top is at height zero.
pub fn floor<V: Vector>(half_width: f64) -> Body<V> {
    wall(upright(0.0, -1.0), upright(half_width, 1.0))
}

/// Thin walls around a cube of this side about the origin.
pub fn enclose<V: Vector>(world: &mut World<V>, side: f64) {
    for (axis, sense) in (0..V::DIM).flat_map(|axis| [(axis, -1.0), (axis, 1.0)]) {
        let position = V::from_fn(|i| if i == axis { sense * (side / 2.0 + 0.01) } else { 0.0 });
        world.add(wall(position, V::from_fn(|i| if i == axis { 0.01 } else { side })));
    }
}

/// A moving body in each unit cell of a cube about the origin. The shapes must reach under a half.
pub fn crowd<V: Vector>(
    rng: &mut Rng,
    side: usize,
    mut shape: impl FnMut(&mut Rng) -> Shape<V>,
) -> Vec<BodyBuilder<V>> {
    let body = |cell: usize| {
        let position = V::from_fn(|i| (cell / side.pow(i as u32) % side) as f64 - (side - 1) as f64 / 2.0);
        Body::builder(shape(rng))
            .pose(random_pose(rng, position))
            .velocity(random_vector::<V>(rng, 1.5))
            .spin(random_spin::<V>(rng, 3.0))
            .mass(between(rng, 0.5, 2.0))
    };
    (0..side.pow(V::DIM as u32)).map(body).collect()
}

pub fn add_all<V: Vector>(world: &mut World<V>, bodies: impl IntoIterator<Item = BodyBuilder<V>>) {
    bodies.into_iter().for_each(|body| _ = world.add(body.build().unwrap()));
}

pub fn free_bodies<V: Vector>(world: &World<V>) -> Vec<Body<V>> {
    world.bodies().map(|(_, body)| body).filter(|body| body.mobility() == Mobility::Free).collect()
}

/// From the bodies alone, not from the ledger.
pub fn energy<V: Vector>(world: &World<V>) -> f64 {
    free_bodies(world).iter().map(|b| b.kinetic_energy() - b.mass() * world.gravity().dot(b.center_of_mass())).sum()
}

pub fn deepest_overlap<V: Vector>(world: &World<V>) -> f64 {
    let bodies: Vec<_> = world.bodies().map(|(_, body)| body).collect();
    let pairs = bodies.iter().enumerate().flat_map(|(i, a)| bodies[..i].iter().map(move |b| (a, b)));
    let touching = pairs.filter(|(a, b)| a.mass() + b.mass() > 0.0 && a.placed().touches(&b.placed()));
    touching.map(|(a, b)| -a.placed().separation(&b.placed()).distance).fold(0.0, f64::max)
}

/// Every number of every body, as bits.
pub fn fingerprint<V: Vector>(world: &World<V>) -> u64 {
    let numbers = |body: Body<V>| {
        let vectors = [body.pose().position().to_3d(), body.velocity().to_3d(), body.spin().to_axis()];
        let rotation = touchproof::Rotation::to_array(&body.pose().rotation());
        [vectors.map(<[f64; 3]>::from).as_flattened(), rotation.as_ref()].concat()
    };
    let all = world.bodies().flat_map(|(_, body)| numbers(body));
    all.fold(0, |hash: u64, number| (hash.rotate_left(7) ^ number.to_bits()).wrapping_mul(0x9e37_79b9_7f4a_7c15))
}

/// The same world from its bodies and snapshot, as a saved file gives it.
pub fn resumed<V: Vector>(world: &World<V>) -> World<V> {
    let laws = World::builder().gravity(world.gravity()).restitution(world.restitution()).friction(world.friction());
    let mut copy = laws.time(world.time()).build().unwrap();
    world.bodies().for_each(|(_, body)| _ = copy.add(body));
    world.joints().for_each(|(_, joint)| _ = copy.add_joint(joint).unwrap());
    copy.restore(&world.snapshot()).unwrap();
    copy
}

/// The books must balance to round-off of the amounts that passed through them.
pub fn assert_balanced<V: Vector>(world: &World<V>, scale: f64) {
    let off = world.ledger().imbalance();
    let worst = off.energy.abs().max(off.momentum.length()).max(off.angular_momentum.magnitude());
    assert!(worst <= 1e-11 * scale, "{off:?} of {:?}", world.ledger());
}

/// Concave shapes that reach under a half: a polygon or a mesh with a notch, and a compound.
pub fn concave_shapes() -> (Vec<Shape<Vec2>>, Vec<Shape<Vec3>>) {
    concave_shapes_in(1.0)
}

/// The same in another unit of length.
pub fn concave_shapes_in(unit: f64) -> (Vec<Shape<Vec2>>, Vec<Shape<Vec3>>) {
    fn dumbbell<V: Vector>(unit: f64) -> Shape<V> {
        let along = |x: f64| sideways::<V>(x * unit, 0.0);
        let part = |shape: Result<Shape<V>, _>, x| (shape.unwrap(), Pose::from_position(along(x)).unwrap());
        Shape::compound(&[
            part(Shape::ball(0.2 * unit), -0.25),
            part(Shape::capsule(along(-0.2), along(0.2), 0.05 * unit), 0.0),
            part(Shape::cuboid(upright::<V>(0.1, 0.2) * unit), 0.28),
        ])
        .unwrap()
    }
    let ell = [[0.0, 0.0], [0.0, 0.3], [-0.3, 0.3], [-0.3, -0.3], [0.3, -0.3], [0.3, 0.0]].map(|p| p.map(|x| x * unit));
    let vertices: Vec<_> = [-0.15, 0.15].iter().flat_map(|&z| ell.map(|[x, y]| [x, y, z * unit])).collect();
    let caps = (1..5).flat_map(|i| [[0, i + 1, i], [6, 6 + i, 7 + i]]);
    let sides = (0..6).flat_map(|i| [[i, (i + 1) % 6, (i + 1) % 6 + 6], [i, (i + 1) % 6 + 6, i + 6]]);
    let prism = Shape::mesh(&vertices, &caps.chain(sides).collect::<Vec<_>>()).unwrap();
    (vec![Shape::polygon(&ell).unwrap(), dumbbell(unit)], vec![prism, dumbbell(unit)])
}

/// A closed mesh, from the radius and height of the outer edge of its base, its rim, and the inner edges of both.
pub fn cup(sides: u32, rings: [(f64, f64); 4]) -> Shape<Vec3> {
    let ring = |(radius, z): (f64, f64)| {
        (0..sides)
            .map(move |i| std::f64::consts::TAU * f64::from(i) / f64::from(sides))
            .map(move |a| [radius * libm::cos(a), radius * libm::sin(a), z])
    };
    let vertices: Vec<_> = rings.into_iter().flat_map(ring).chain([0, 3].map(|i| [0.0, 0.0, rings[i].1])).collect();
    let mut triangles = Vec::new();
    for (i, j) in (0..sides).map(|i| (i, (i + 1) % sides)) {
        triangles.extend([[4 * sides, j, i], [4 * sides + 1, 3 * sides + i, 3 * sides + j]]);
        for ring in [0, sides, 2 * sides] {
            triangles.extend([[ring + i, ring + j, ring + sides + j], [ring + i, ring + sides + j, ring + sides + i]]);
        }
    }
    Shape::mesh(&vertices, &triangles).unwrap()
}
