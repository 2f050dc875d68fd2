//! Half-spaces, which are exact against everything.

use fastrand::Rng;
use touchproof::{Body, Mobility, Pose, Rotation, Shape, Vec2, Vec3, Vector};
use touchproof_witness::{self as witness, Form, Pair, Ruling};

use super::cases::{any_form, furthest, rotation, tiny, unit};
use super::pairs::seeded_count;
use crate::support::{array, build, for_witness, pose, random_vector};

/// A half-space, and its unit normal in the world.
pub fn seeded_half_space<V: Vector, const D: usize>(rng: &mut Rng, tilt: Option<f64>) -> (witness::Shape<D>, V) {
    let axis = rng.usize(..D);
    let normal = V::from_fn(|i| f64::from(i == axis)) + random_vector(rng, tilt.unwrap_or(9.0));
    let length = if rng.bool() { 1.0 } else { tiny(rng, -200.0, 20.0) };
    let floor =
        witness::Shape::from(Form::HalfSpace { normal: array(normal * length) }).turned(rotation::<D>(rng, tilt));
    let up = pose::<V>(&floor.position, &floor.rotation).rotation().apply(unit(normal));
    (floor, up)
}

fn agrees_with_the_oracle<V: Vector, const D: usize>() {
    let mut touched = 0;
    for index in 0..seeded_count() {
        let rng = &mut Rng::with_seed(index);
        let tilt = [None, Some(0.0), Some(tiny(rng, -17.0, -3.0))][rng.usize(..3)];
        let scale = if rng.u8(..8) == 0 { tiny(rng, -300.0, 24.0) } else { 1.0 };
        let (floor, up) = seeded_half_space::<V, D>(rng, tilt);
        let other = witness::Shape::from(any_form::<D>(rng, scale)).turned(rotation::<D>(rng, tilt));
        let gap = f64::from(rng.i8(-1..=1)) * tiny(rng, -17.0, 1.0) * scale;
        let aside = random_vector::<V>(rng, 5.0 * scale);
        let position = aside + up * (gap - (furthest(&other, -up) + aside).dot(up));
        let (other, sense) = (other.at(array(position)), if rng.bool() { 1.0 } else { -1.0 });
        let pair = if sense > 0.0 { Pair::new("", floor, other) } else { Pair::new("", other, floor) };

        let ((shape_a, pose_a), (shape_b, pose_b)) = (build::<V, D>(&pair.a), build::<V, D>(&pair.b));
        let (a, b, (solid_a, solid_b)) = (shape_a.at(pose_a), shape_b.at(pose_b), pair.solids().unwrap());
        let (touching, found, close) = (pair.touches().unwrap(), a.separation(&b), 1e-13 * pair.size().max(scale));
        assert_eq!([a.touches(&b), found.distance <= 0.0, !a.patch(&b, 0.0).is_empty()], [touching; 3], "{pair}");
        assert_eq!(pair.judge(touching, Some(&for_witness(&a.proof(&b).unwrap()))), Ok(Ruling::Proved), "{pair}");
        assert!((found.distance - gap).abs() <= close && (found.normal - up * sense).length() < 1e-14, "{pair}");
        assert!(((found.point_b - found.point_a - found.normal * gap) / close).length() <= 1.0, "{found:?}, {pair}");
        assert!((if sense > 0.0 { found.point_a } else { found.point_b }).dot(up).abs() <= close, "{found:?}, {pair}");
        assert_eq!(a.within(&b, gap.abs()), solid_a.within(&solid_b, gap.abs()).unwrap(), "within {gap}: {pair}");
        assert!(!touching || a.bounding_box().overlaps(&b.bounding_box()), "{pair}");
        assert!(a.bounding_sphere().touches(&b.bounding_sphere()) && a.axes(&b).is_none());
        touched += u64::from(touching);
    }
    assert!((seeded_count() / 4..seeded_count() * 3 / 4).contains(&touched));
}

#[test]
fn a_half_space_is_exact_against_everything() {
    agrees_with_the_oracle::<Vec2, 2>();
    agrees_with_the_oracle::<Vec3, 3>();
}

#[test]
fn two_half_spaces_are_apart_only_face_to_face() {
    let floor = Shape::<Vec2>::half_space([0.0, 1.0]).unwrap();
    for (normal, distance) in [([0.0, -3.0], 2.0), ([1e-300, -1.0], 0.0), ([0.0, 1.0], 0.0)] {
        let other = Shape::<Vec2>::half_space(normal).unwrap();
        let (a, b) = (floor.at(Pose::IDENTITY), other.at(Pose::from_position([5.0, 2.0]).unwrap()));
        assert_eq!((a.touches(&b), a.separation(&b).distance), (distance == 0.0, distance));
        assert_eq!((a.proof(&b).is_some(), a.patch(&b, 0.0).is_empty()), (distance > 0.0, distance > 0.0));
    }
}

#[test]
fn a_half_space_is_bounded_only_where_its_normal_is_an_axis() {
    let wall = Shape::<Vec3>::half_space([0.0, 0.0, 2.0]).unwrap();
    let bounds = |rotation| wall.at(Pose::new([1.0, 2.0, 3.0], rotation).unwrap()).bounding_box();
    let (turned, tilted, far) = (bounds([0.3, 0.0, 0.0, 0.3]), bounds([1e-30, 0.0, 0.0, 1.0]), f64::INFINITY);
    assert_eq!((turned.min, turned.max), (Vec3::new(-far, 2f64.next_down(), -far), [far; 3].into()));
    assert_eq!((tilted.min, tilted.max), ([-far; 3].into(), [far; 3].into()));
}

#[test]
fn a_half_space_must_be_fixed_and_have_a_normal() {
    let body =
        |mobility| Body::builder(Shape::<Vec2>::half_space([0.0, 1.0]).unwrap()).mass(1.0).mobility(mobility).build();
    assert!(body(Mobility::Fixed).is_ok());
    assert_eq!(body(Mobility::Free).unwrap_err().to_string(), "a body with a half-space must be fixed");
    assert!(Shape::<Vec2>::half_space([0.0, -0.0]).is_err() && Shape::<Vec2>::half_space([f64::NAN, 1.0]).is_err());
}
