//! A shape that is written with `serde` and read back is the same shape.

use fastrand::Rng;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::json;
use touchproof::{Error, Pose, Shape, Vec2, Vec3, Vector, d2, d3};
use touchproof_witness::cases::seeded;

use crate::concave::made::{Maker, build};
use crate::curved::cases::seeded as seeded_curved;
use crate::support::{random_pose, random_vector};

fn comes_back<V: Vector>(shape: &Shape<V>)
where
    Shape<V>: Serialize + DeserializeOwned,
{
    let text = serde_json::to_string(shape).unwrap();
    let read: Shape<V> = serde_json::from_str(&text).unwrap();
    let mut rng = Rng::with_seed(1);
    let position = random_vector(&mut rng, shape.reach().min(1e29));
    let pose = random_pose::<V>(&mut rng, position);
    // `Debug` prints every bit of every table, tree and order of vertices that an answer could depend on.
    let everything = |shape: &Shape<V>| {
        let overlap = shape.at(Pose::IDENTITY).separation(&shape.at(pose));
        format!("{:?} {overlap:?} {shape:?}", shape.mass_properties())
    };
    assert!(everything(&read) == everything(shape), "{text}");
}

fn seeded_shapes<V: Vector, const D: usize>()
where
    Shape<V>: Serialize + DeserializeOwned,
{
    for seed in 0..150 {
        let mut maker = Maker { rng: Rng::with_seed(seed), scale: 1.0, aligned: seed % 2 == 0, floors: true };
        let form = maker.concave(3);
        for shape in [seeded::<D>(7, seed).a, seeded_curved::<V, D>(seed).0.a, maker.placed(form, 4)] {
            comes_back(&build::<V, D>(&shape).0);
        }
    }
}

#[test]
fn shapes_of_every_kind_come_back() {
    seeded_shapes::<Vec2, 2>();
    seeded_shapes::<Vec3, 3>();
}

#[test]
fn shapes_of_sensors_come_back() -> Result<(), Error> {
    let mut rng = Rng::with_seed(4);
    let mut points: Vec<Vec3> = (0..40).map(|_| random_vector(&mut rng, 1.0)).collect();
    points[3].x = f64::NAN;
    comes_back(&Shape::point_cloud(&points, 0.1)? as &d3::Shape);
    comes_back(&d2::Shape::point_cloud(&[[0.0, 1.0], [2.0, 0.5]], 0.0)?);
    comes_back(&Shape::height_field(&[0.0, 1.0, 0.5, 0.25, 0.0, 2.0], 3, [1.0, 0.5], None)?);
    comes_back(&Shape::voxels(&[[0, 0, 0], [1, 1, 0], [0, 1, 0]], 0.1)?);
    Ok(())
}

/// Inner points steer Quickhull, and so decide the order of the vertices.
#[test]
fn hulls_of_clouds_come_back_without_most_of_their_inner_points() -> Result<(), Error> {
    let mut rng = Rng::with_seed(2);
    for round in 0..200 {
        let point = |_| match round % 4 {
            0 => random_vector(&mut rng, 1.0),
            1 => Vec3::from_fn(|_| rng.i8(-3..4).into()),
            // Flat, and then in line, to round-off.
            2 => Vec3::new(0.1, 0.2, 0.3) * rng.f64() + Vec3::new(0.7, -0.3, 0.1) * rng.f64(),
            _ => Vec3::new(0.1, 0.2, 0.3) * rng.f64(),
        };
        comes_back(&d3::Shape::convex(&(0..10 + round).map(point).collect::<Vec<_>>())?);
    }
    let cloud: Vec<Vec3> = (0..10_000).map(|_| random_vector(&mut rng, 1.0)).collect();
    assert!(json!(d3::Shape::convex(&cloud)?)["convex"]["points"].as_array().unwrap().len() < 500);
    Ok(())
}

#[test]
fn a_polygon_with_no_area_comes_back() -> Result<(), Error> {
    comes_back(&d2::Shape::polygon(&[[0.0, 0.0], [1.0, 0.0], [2.0, 0.0]])?);
    Ok(())
}

#[test]
fn a_compound_lists_a_shared_shape_once() -> Result<(), Error> {
    let (ball, left, up) = (d2::Shape::ball(0.5)?, Pose::from_position([-1.0, 0.0])?, Pose::from_position([0.0, 2.0])?);
    let nested = Shape::compound(&[(ball.clone(), left), (Shape::compound(&[(ball, left)])?, up)])?;
    let parts = json!([{"number": 0, "shape": 0, "poses": [left]}, {"number": 1, "shape": 0, "poses": [up, left]}]);
    assert_eq!(json!(nested), json!({"compound": {"shapes": [{"ball": {"radius": 0.5}}], "parts": parts}}));
    Ok(())
}

#[test]
fn what_no_constructor_builds_is_refused() {
    let (ball, pose) = (json!({"ball": {"radius": 1}}), d2::Pose::IDENTITY);
    let compound = |part| json!({"compound": {"shapes": [ball], "parts": [part]}});
    for (saved, cause) in [
        (json!({"ball": {"radius": -1}}), "radius is negative"),
        (json!({"cone": {"half_height": 1, "radius": 1}}), "a cone does not belong in 2D"),
        (json!({"polygon": {"outline": [[0, 0], [2, 2], [2, 0], [0, 2]], "holes": []}}), "the outline crosses itself"),
        (compound(json!({"shape": 1, "poses": [pose]})), "part 0 names shape 1, but there are 1"),
        (compound(json!({"shape": 0, "poses": []})), "part 0 has no pose"),
        (compound(json!({"shape": 0, "poses": vec![pose; 33]})), "at most 32 deep"),
    ] {
        let message = serde_json::from_value::<d2::Shape>(saved).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}
