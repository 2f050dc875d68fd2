//! Shapes for both the library and the witness, from one description.

use std::any::Any;

use fastrand::Rng;
use touchproof::{Number, Pose, Proof, ProofStep, Rotation, Shape, Vec3, Vector};
use touchproof_witness as witness;
use touchproof_witness::{Coordinate, Form};

pub fn vector<V: Vector>(coordinates: &[f64]) -> V {
    V::from_fn(|i| coordinates[i])
}

pub fn array<V: Vector, const D: usize>(vector: V) -> [f64; D] {
    std::array::from_fn(|i| vector[i])
}

pub fn pose<V: Vector>(position: &[f64], rotation: &[f64]) -> Pose<V> {
    let mut components = V::Rotation::IDENTITY.to_array();
    components.as_mut()[..rotation.len()].copy_from_slice(rotation);
    Pose::new(vector::<V>(position), components).unwrap()
}

/// The library's form of any convex shape.
pub fn build<V: Vector, const D: usize>(shape: &witness::Shape<D>) -> (Shape<V>, Pose<V>) {
    let Some((points, radius)) = shape.form.points_and_radius() else {
        return (curved(&shape.form), pose(&shape.position, &shape.rotation));
    };
    let core = match &shape.form {
        Form::Box { half_extents, .. } => Shape::cuboid(vector::<V>(half_extents)),
        _ => Shape::convex(&points.iter().map(|point| vector::<V>(point)).collect::<Vec<_>>()),
    };
    (core.unwrap().rounded(radius).unwrap(), pose(&shape.position, &shape.rotation))
}

fn curved<V: Vector, const D: usize>(form: &Form<D>) -> Shape<V> {
    let spatial = |shape: Shape<Vec3>| (&shape as &dyn Any).downcast_ref::<Shape<V>>().unwrap().clone();
    match *form {
        Form::Cylinder { half_height, radius } => Shape::cylinder(half_height, radius).map(spatial),
        Form::Cone { half_height, radius } => Shape::cone(half_height, radius).map(spatial),
        Form::Ellipsoid { radii } => Shape::ellipsoid(vector::<V>(&radii)),
        Form::HalfSpace { normal } => Shape::half_space(vector::<V>(&normal)),
        _ => unreachable!(),
    }
    .unwrap()
}

pub fn for_witness<const D: usize>(proof: &Proof) -> witness::Proof<D> {
    let point = |numbers: &[Number]| -> [Coordinate; D] {
        std::array::from_fn(|i| numbers[i].as_f64().map_or_else(|| numbers[i].to_string().into(), Into::into))
    };
    match proof {
        Proof::Axis(axis) => witness::Proof::axis(point(axis)),
        Proof::Simplex(pairs) => witness::Proof::simplex(pairs.iter().map(|[a, b]| (point(a), point(b)))),
        Proof::Point(shared) => witness::Proof::Point(point(shared)),
        Proof::Tree(steps) => witness::Proof::Tree(Vec::from_iter(steps.iter().map(|step| match *step {
            ProofStep::Axis(ref axis) => witness::Step::Axis(point(axis)),
            ProofStep::Split { shape, ref axis, level } => {
                witness::Step::Split { shape: ['a', 'b'][shape], axis: axis[..].try_into().unwrap(), level }
            }
            _ => unreachable!(),
        }))),
        _ => unreachable!(),
    }
}

pub fn between(rng: &mut Rng, low: f64, high: f64) -> f64 {
    low + (high - low) * rng.f64()
}

pub fn random_vector<V: Vector>(rng: &mut Rng, most: f64) -> V {
    V::from_fn(|_| between(rng, -most, most))
}

pub fn random_spin<V: Vector>(rng: &mut Rng, most: f64) -> V::Spin {
    touchproof::Angular::from_axis(random_vector(rng, most))
}

pub fn random_pose<V: Vector>(rng: &mut Rng, position: V) -> Pose<V> {
    Pose::from_parts(position, V::Rotation::from_angle(random_spin::<V>(rng, 3.0)).unwrap()).unwrap()
}

/// A ball, capsule, box or hull with volume, within `reach` of its origin, which is not its centre of mass.
pub fn random_solid<V: Vector>(rng: &mut Rng, reach: f64) -> Shape<V> {
    let side = reach / (V::DIM as f64).sqrt();
    let mut points = |count, most| (0..count).map(|_| random_vector::<V>(rng, most)).collect::<Vec<_>>();
    let (cloud, small) = (points(12, side), points(6, 0.6 * side));
    match rng.u8(..5) {
        0 => Shape::ball(between(rng, 0.5, 1.0) * reach),
        1 => Shape::capsule(small[0], small[1], 0.35 * reach),
        2 => Shape::cuboid(V::from_fn(|_| between(rng, 0.4, 1.0) * side)),
        3 => Shape::convex(&small).unwrap().rounded(0.3 * reach),
        _ => Shape::convex(&cloud),
    }
    .unwrap()
}

/// `Rng::usize` draws other numbers where pointers have 32 bits, as in WebAssembly.
pub fn index_below(rng: &mut Rng, count: usize) -> usize {
    rng.u64(..count as u64) as usize
}
