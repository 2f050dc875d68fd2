//! What this layer adds to the library: lengths, dimensions, rows and ids.

use touchproof_dynamic::{
    Body, BodySettings, ErrorKind, EventKind, Groups, Hit, Id, JointKind, Laws, Mobility, Pose, Ray, Result, Row,
    Scene, Separation, Shape, World, batch,
};

fn at(position: &[f64]) -> Pose {
    Pose::from_parts(position, &[]).unwrap()
}

fn cause<T: std::fmt::Debug>(result: Result<T>) -> String {
    result.unwrap_err().to_string()
}

#[test]
fn bad_lengths_and_dimensions_are_named() -> Result<()> {
    let (disc, ball) = (Shape::ball(2, 1.0)?, Shape::ball(3, 1.0)?);
    let (disc, ball) = (disc.at(&at(&[0.0; 2]))?, ball.at(&at(&[0.0; 3]))?);
    assert_eq!(cause(disc.touches(&ball)), "one shape is 2D and the other is 3D");
    assert_eq!(cause(disc.within(&disc, f64::NAN)), "distance is NaN");
    assert_eq!(cause(ball.contains(&[0.0; 2])), "point has 2 numbers, and needs 3 in 3D");
    assert_eq!(cause(Shape::cuboid(&[1.0])), "the dimension must be 2 or 3, not 1");
    assert_eq!(cause(Shape::convex(3, &[0.0; 7])), "points has 7 numbers, which is no multiple of 3");
    assert_eq!(cause(Pose::from_parts(&[0.0; 3], &[0.0; 10])), "a rotation has 10 numbers, and needs 4 or 9 in 3D");
    Ok(())
}

#[test]
fn the_shapes_of_sensors_come_from_flat_lists() -> Result<()> {
    let cloud = Shape::point_cloud(2, &[f64::NAN, 0.0, 3.0, 4.0], 1.0)?;
    assert_eq!(cloud.at(&at(&[0.0; 2]))?.nearest_point(&[0.0; 2])?.distance, 4.0);
    let field = Shape::height_field(&[1.0; 6], 3, [1.0, 4.0], Some(0.0))?;
    for solid in [field, Shape::voxels(&[0, 1, 0], 2.0)?] {
        assert!(solid.at(&at(&[0.0; 3]))?.contains(&[2.0, 4.0, 1.0])?);
        assert!((solid.mass_properties().volume - 8.0).abs() < 1e-12);
    }
    assert_eq!(cause(Shape::voxels(&[0; 4], 1.0)), "cells has 4 numbers, which is no multiple of 3");
    Ok(())
}

#[test]
fn matrices_go_by_rows_or_by_columns() -> Result<()> {
    let rows = [0.0, -1.0, 5.0, 1.0, 0.0, 6.0, 0.0, 0.0, 1.0];
    let (pose, mut written) = (Pose::from_matrix(2, &rows)?, [f64::NAN; 9]);
    pose.put_matrix(&mut written);
    assert_eq!((pose.to_row(), written), (vec![5.0, 6.0, 0.0, 1.0], rows));
    assert_eq!(Pose::from_matrix_columns(2, &[0.0, 1.0, 0.0, -1.0, 0.0, 0.0, 5.0, 6.0, 1.0])?, pose);
    assert!(cause(Pose::from_matrix_columns(2, &rows)).contains("last row"));
    Ok(())
}

#[test]
fn answers_fill_their_rows() -> Result<()> {
    let tile = Shape::cuboid(&[1.0, 1.0])?;
    let mut row = vec![f64::NAN; Separation::width(2)];
    tile.at(&at(&[0.0, 0.0]))?.separation(&Shape::ball(2, 1.0)?.at(&at(&[3.0, 0.0]))?)?.put(2, &mut row);
    assert_eq!(row, [1.0, 1.0, 0.0, 1.0, 0.0, 2.0, 0.0, -1.0, -1.0, -1.0, -1.0]);
    let mut row = vec![f64::NAN; Option::<(Id, Hit)>::width(2)];
    None::<(Id, Hit)>.put(2, &mut row);
    assert_eq!(row, [-1.0, f64::INFINITY, 0.0, 0.0, 0.0, 0.0, -1.0, -1.0]);
    Ok(())
}

#[test]
fn batches_agree_with_single_queries_and_name_a_bad_row() -> Result<()> {
    let tile = Shape::cuboid(&[1.0, 1.0])?;
    let mut poses: Vec<_> = (0..1300).map(|row| [f64::from(row % 7), 0.0, 1.0, 0.0]).collect();
    let mut verdicts = Vec::new();
    let pair = |row: usize| Ok([(&tile, &poses[0][..]), (&tile, &poses[row][..])]);
    batch::touches(2, 3..1300, pair, |row, verdict| verdicts.push((row, verdict)))?;
    assert!(verdicts.into_iter().eq((3..1300).map(|row| (row, row % 7 <= 2))));

    poses[1200][1] = f64::NAN;
    let (placed, mut count) = (tile.at_row(&poses[3])?, 0);
    let ray = |row: usize| Ray { origin: &poses[row][..2], direction: &[1.0, 0.0], max_time: f64::INFINITY };
    let cast = batch::cast_rays(&placed, 0..1300, ray, |row, hit| {
        assert_eq!(Ok(hit), placed.cast_ray(&ray(row)));
        count += 1;
    });
    assert!(cast.unwrap_err().row() == Some(1200) && count > 1000);
    Ok(())
}

#[test]
fn a_scene_refuses_old_and_made_up_ids() -> Result<()> {
    let (mut scene, ball) = (Scene::new(3)?, Shape::ball(3, 1.0)?);
    let [a, b] = [Some("a"), None].map(|name| scene.add(&ball, &at(&[0.0; 3]), name).unwrap());
    scene.set_ignored(a, b, true)?;
    let new = scene.replace(a, &ball, &at(&[1.0, 0.0, 0.0]))?;
    assert_eq!((scene.find("a"), scene.pairs_within(0.0)?), (Some(new), vec![]));
    scene.remove(b)?;
    for id in [a, b, Id::from_bits(b.to_bits() + (1 << 32)).unwrap(), Id::from_bits(u64::MAX).unwrap()] {
        assert_eq!(scene.pose(id).unwrap_err().kind(), ErrorKind::NotFound);
        assert_eq!(scene.set_poses(&[id], &at(&[0.0; 3]).to_row()).unwrap_err().kind(), ErrorKind::NotFound);
    }
    assert_eq!(scene.shapes_within(&ball.at(&at(&[0.0; 3]))?, 0.0, Groups::ALL)?, [new]);
    Ok(())
}

#[test]
fn an_event_names_a_removed_body_whose_index_is_in_use_again() -> Result<()> {
    let (mut world, disc) = (World::new(&[0.0, 0.0], &Laws::default(), 0.0)?, Shape::ball(2, 1.0)?);
    let settings = BodySettings { sensor: Some(true), mobility: Some(Mobility::Fixed), ..BodySettings::default() };
    let sensor = world.add(&Body::new(&disc, &settings)?)?;
    let plain = Body::new(&disc, &BodySettings::default())?;
    let first = world.add(&plain)?;
    world.advance(1.0)?;
    world.remove(first)?;
    let second = world.add(&plain)?;
    let events: Vec<_> = world.advance(1.0)?.iter().map(|event| (event.kind, event.bodies)).collect();
    assert_eq!(
        events,
        [(EventKind::SensorLeft, Some([sensor, first])), (EventKind::SensorEntered, Some([sensor, second]))]
    );
    Ok(())
}

#[test]
fn a_joint_breaks_under_its_id() -> Result<()> {
    let mut world = World::new(&[0.0, -10.0], &Laws::default(), 0.0)?;
    let settings = BodySettings { mass: Some(1.0), ..BodySettings::default() };
    let bob = world.add(&Body::new(&Shape::ball(2, 0.1)?, &settings)?)?;
    let mut rod = world.new_joint(JointKind::Distance, bob, None, [[0.0; 3], [0.0, 2.0, 0.0]])?;
    let id = world.add_joint(&rod)?;
    world.advance(0.1)?;
    assert!(rod.limits == [2.0; 2] && (world.joint(id)?.force[1] - 10.0).abs() < 1e-6);
    rod.break_force = 5.0;
    world.replace_joint(id, &rod)?;
    assert_eq!(world.advance(0.1)?[0].joint, Some(id));
    assert_eq!(world.joint(id).unwrap_err().kind(), ErrorKind::NotFound);

    assert!(world.set_laws(&Laws { restitution: 0.5, friction: -1.0, ..world.laws() }).is_err());
    assert_eq!(world.laws(), Laws::default());
    Ok(())
}

#[test]
fn an_ordinary_pose_is_that_of_the_full_check() {
    use touchproof::{d2, d3};
    let numbers = [0.0, 1e-300, 0.249, 0.25, -0.26, 0.6, 0.8, 1.0, 7e29, 1.000001e30, f64::INFINITY, f64::NAN];
    for (a, b, c) in numbers.iter().flat_map(|&a| numbers.iter().flat_map(move |&b| numbers.map(|c| (a, b, c)))) {
        if let Some(pose) = d2::Pose::if_ordinary([0.0, c], [a, b]) {
            assert_eq!(d2::Pose::new([0.0, c], [a, b]), Ok(pose));
        }
        if let Some(pose) = d3::Pose::if_ordinary([0.0, 0.0, c], [a, b, b, b]) {
            assert_eq!(d3::Pose::new([0.0, 0.0, c], [a, b, b, b]), Ok(pose));
        }
    }
    assert!(
        d2::Pose::if_ordinary([1e9; 2], [0.6, 0.8]).is_some() && d3::Pose::if_ordinary([1e9; 3], [0.5; 4]).is_some()
    );
}
