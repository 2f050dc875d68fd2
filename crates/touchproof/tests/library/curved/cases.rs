//! Seeded pairs with a curved solid, and their shadows worked out apart from the library.

use fastrand::Rng;
use touchproof::{Rotation, Vector};
use touchproof_witness::{Form, Pair, Shape};

use crate::support::{array, between, pose, random_vector, vector};

pub fn unit<V: Vector>(vector: V) -> V {
    if vector.length() > 0.0 { vector / vector.length() } else { vector }
}

/// From a shape's origin to its furthest point along a unit direction.
pub fn furthest<V: Vector, const D: usize>(shape: &Shape<D>, direction: V) -> V {
    let rotation = pose::<V>(&shape.position, &shape.rotation).rotation();
    let local = rotation.inverse().apply(direction);
    let on_axis = |z: f64| vector::<V>(&[0.0, 0.0, z]);
    let spoke = unit(vector::<V>(&[local[0], local[1], 0.0]));
    let points = match shape.form {
        Form::Cylinder { half_height: h, radius } => vec![spoke * radius + on_axis(h), spoke * radius - on_axis(h)],
        Form::Cone { half_height: h, radius } => vec![on_axis(h), spoke * radius - on_axis(h)],
        Form::Ellipsoid { radii } => {
            let longest = radii.into_iter().fold(f64::MIN_POSITIVE, f64::max);
            let on_sphere = unit(V::from_fn(|i| local[i] * (radii[i] / longest)));
            vec![V::from_fn(|i| on_sphere[i] * radii[i])]
        }
        Form::HalfSpace { .. } => vec![V::ZERO],
        ref form => {
            let (points, radius) = form.points_and_radius().unwrap();
            points.iter().map(|point| vector::<V>(point) + local * radius).collect()
        }
    };
    rotation.apply(points.into_iter().max_by(|p, q| p.dot(local).total_cmp(&q.dot(local))).unwrap())
}

pub fn shadow_gap<V: Vector, const D: usize>(pair: &Pair<D>, direction: V) -> f64 {
    let offset = vector::<V>(&pair.b.position) - vector::<V>(&pair.a.position);
    (offset + furthest(&pair.b, -direction) - furthest(&pair.a, direction)).dot(direction)
}

/// Between two powers of ten, evenly in the exponent.
pub fn tiny(rng: &mut Rng, least: f64, most: f64) -> f64 {
    10f64.powf(between(rng, least, most))
}

/// Mostly ordinary, sometimes a round number, and now and then slender or nothing.
fn length(rng: &mut Rng) -> f64 {
    match rng.u8(..24) {
        0 => 0.0,
        1 | 2 => tiny(rng, -9.0, -1.0),
        3..=9 => f64::from(rng.u8(1..=4)) / 4.0,
        _ => between(rng, 0.2, 1.0),
    }
}

pub fn curved_form<const D: usize>(rng: &mut Rng, scale: f64) -> Form<D> {
    let (half_height, radius) = (length(rng) * scale, length(rng) * scale);
    match rng.u8(..7) {
        0 | 1 if D == 3 => Form::Cylinder { half_height, radius },
        2 | 3 if D == 3 => Form::Cone { half_height, radius },
        4 => Form::Ellipsoid { radii: std::array::from_fn(|_| radius * (1.0 + tiny(rng, -9.0, -1.0))) },
        _ => Form::Ellipsoid { radii: std::array::from_fn(|_| length(rng) * scale) },
    }
}

pub fn any_form<const D: usize>(rng: &mut Rng, scale: f64) -> Form<D> {
    let radius = length(rng) * scale;
    let point = |rng: &mut Rng| std::array::from_fn(|_| between(rng, -scale, scale));
    match rng.u8(..10) {
        0 => Form::Ball { radius },
        1 => Form::Capsule { a: point(rng), b: point(rng), radius },
        2 | 3 => Form::Box { half_extents: std::array::from_fn(|_| length(rng) * scale), radius: 0.0 },
        4 => Form::Convex { vertices: (0..rng.u8(1..20)).map(|_| point(rng)).collect(), radius: 0.0 },
        _ => curved_form(rng, scale),
    }
}

/// Any rotation or, where `tilt` is given, one that far from quarter turns.
pub fn rotation<const D: usize>(rng: &mut Rng, tilt: Option<f64>) -> Vec<f64> {
    let mut components = vec![0.0; 2 * D - 2];
    let count = rng.usize(1..D);
    rng.choose_multiple(0..2 * D - 2, count).into_iter().for_each(|i| components[i] = 1.0);
    components.into_iter().map(|x| x + between(rng, -1.0, 1.0) * tilt.unwrap_or(100.0)).collect()
}

/// A pair, with its gap where that is known by construction.
pub fn seeded<V: Vector, const D: usize>(index: u64) -> (Pair<D>, Option<f64>) {
    let rng = &mut Rng::with_seed(index);
    let scale = if rng.u8(..8) == 0 { tiny(rng, -300.0, 24.0) } else { 1.0 };
    let tilt = [None, None, Some(0.0), Some(tiny(rng, -15.0, -2.0))][rng.usize(..4)];
    let other_scale = scale * if rng.u8(..8) == 0 { tiny(rng, -4.0, 4.0) } else { 1.0 };
    let mut a = Shape::from(curved_form(rng, scale)).turned(rotation::<D>(rng, tilt));
    let mut b = Shape::from(any_form(rng, other_scale)).turned(rotation::<D>(rng, tilt));
    if rng.bool() {
        (a, b) = (b, a);
    }
    let (axis, wobble) = (rng.usize(..D), random_vector::<V>(rng, tilt.unwrap_or(100.0)));
    let mut normal = unit(V::from_fn(|i| f64::from(i == axis)) + wobble);
    if rng.bool() {
        // This is the normal of a face, a cap or a side.
        let rotation = pose::<V>(&a.position, &a.rotation).rotation();
        normal = unit(rotation.apply(match a.form {
            Form::Cone { half_height, radius } if axis == 0 && radius > 0.0 => {
                unit(vector::<V>(&[2.0 * half_height / scale, 0.0, radius / scale]))
            }
            _ => V::from_fn(|i| -f64::from(i == axis)),
        }));
    }
    let meeting = furthest(&a, normal) - furthest(&b, -normal);
    let (position, gap) = match rng.u8(..8) {
        0 => (random_vector::<V>(rng, scale), None),
        1 => (random_vector::<V>(rng, scale) * if rng.bool() { 0.0 } else { tiny(rng, -9.0, 0.0) }, None),
        2 => (normal * between(rng, 0.0, scale), None),
        3 => (meeting - normal * (tiny(rng, -15.0, 0.0) * scale), None),
        4 => (meeting, Some(0.0)),
        _ => {
            let gap = tiny(rng, -15.0, 1.0) * scale;
            (meeting + normal * gap, Some(gap))
        }
    };
    (Pair::new(index.to_string(), a, b.at(array(position))), gap)
}
