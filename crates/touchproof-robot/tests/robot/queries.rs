use std::collections::BTreeMap;
use std::fs;

use fastrand::Rng;
use touchproof::d3::{Pose, Shape, Vec3};
use touchproof_robot::{Description, Meshes, Robot};

use crate::{ELL, built, joint, link, numbers, urdf};

const JOINTS: usize = 4;

/// A branching arm with every kind of geometry among scattered obstacles, and where each of those stands.
fn cell(rng: &mut Rng, meshes: Meshes, obstacles: usize) -> (Robot, Vec<(String, Pose)>) {
    let folder = tempfile::tempdir().unwrap();
    let text = urdf(&[
        link("base", &[("", "box size='0.2 0.2 0.1'")]),
        link("upper", &[("xyz='0 0 0.2'", "capsule radius='0.03' length='0.3'")]),
        link("fore", &[("", "mesh filename='ell.obj' scale='0.1 0.1 0.1'")]),
        link("hand", &[("xyz='0.1 0 0' rpy='1 2 3'", "box size='0.2 0.02 0.02'"), ("", "sphere radius='0.02'")]),
        link("twin", &[("xyz='0 0.3 0'", "cylinder radius='0.02' length='0.2'")]),
        joint("continuous", "base", "upper", "<origin xyz='0 0 0.1'/><axis xyz='0 1 1'/>"),
        joint("continuous", "upper", "fore", "<origin xyz='0 0 0.4' rpy='0.3 0 1'/><axis xyz='0 1 0'/>"),
        link("slide", &[]),
        joint("prismatic", "fore", "slide", "<origin xyz='0.3 0 0'/><mimic joint='fore' multiplier='0.05'/>"),
        joint("continuous", "slide", "hand", "<axis xyz='0 0 1'/>"),
        joint("continuous", "upper", "twin", "<origin xyz='0 0 0.3'/>"),
    ]);
    fs::write(folder.path().join("ell.obj"), ELL).unwrap();
    fs::write(folder.path().join("arm.urdf"), text).unwrap();
    let description = Description::read(&folder.path().join("arm.urdf"), None, &BTreeMap::new()).unwrap();
    let mut robot = Robot::new(&description, meshes).unwrap();
    robot.set_base(Pose::new([0.01, 0.02, 0.03], [0.1, 0.0, 0.2, 1.0]).unwrap());
    let mut poses = vec![("floor".to_owned(), Pose::from_position([0.0, 0.0, -0.3]).unwrap())];
    robot.add_obstacle("floor", Shape::half_space([0.0, 0.0, 1.0]).unwrap(), poses[0].1).unwrap();
    while poses.len() <= obstacles {
        let (name, position) = (format!("box {}", poses.len()), numbers::<3>(rng, 0.8));
        let pose = Pose::new(position, numbers(rng, 1.0)).unwrap();
        if position.iter().any(|x| x.abs() > 0.3) {
            robot.add_obstacle(&name, Shape::cuboid([0.08, 0.05, 0.0]).unwrap(), pose).unwrap();
            poses.push((name, pose));
        }
    }
    (robot, poses)
}

#[test]
fn answers_are_those_of_asking_every_pair() {
    let (mut rng, mut hits) = (Rng::with_seed(1), 0);
    for (meshes, padding) in [(Meshes::Solid, 0.0), (Meshes::Hulls, 0.0), (Meshes::Solid, 0.02)] {
        let (mut robot, obstacles) = cell(&mut rng, meshes, 30);
        robot.set_padding(padding).and_then(|()| robot.set_self_padding(padding / 2.0)).unwrap();
        for _ in 0..60 {
            let q = numbers::<JOINTS>(&mut rng, 3.0);
            let links = robot.links().zip(robot.link_poses(&q).unwrap()).filter(|(name, _)| *name != "slide");
            let mut pairs: Vec<_> = robot.self_pairs().map(|pair| (pair, padding / 2.0)).collect();
            let mut poses: BTreeMap<_, _> = links.collect();
            pairs.extend(poses.keys().flat_map(|link| obstacles.iter().map(|it| ([*link, it.0.as_str()], padding))));
            poses.extend(obstacles.iter().map(|(name, pose)| (name.as_str(), *pose)));
            let placed = |names: [&str; 2]| names.map(|name| robot.shape(name).unwrap().at(poses[name]));
            let distance = |names| placed(names)[0].separation(&placed(names)[1]).distance;

            let colliding = pairs.iter().filter(|(names, limit)| placed(*names)[0].within(&placed(*names)[1], *limit));
            let mut colliding: Vec<_> = colliding.map(|pair| pair.0).collect();
            colliding.sort_unstable();
            assert_eq!(robot.colliding_pairs(&q).unwrap(), colliding);
            assert_eq!(robot.collides(&q).unwrap(), !colliding.is_empty());
            let clearance = robot.deepest_clearance(&q).unwrap().unwrap();
            let least = pairs.iter().map(|pair| distance(pair.0)).fold(f64::INFINITY, f64::min);
            assert!((clearance.separation.distance - least).abs() < 1e-7, "{clearance:?}, {least}");
            assert!((clearance.separation.distance - distance(clearance.names)).abs() < 1e-7);
            let quick = robot.clearance(&q).unwrap().unwrap();
            assert!(quick == clearance || quick.separation.distance <= 0.0 && distance(quick.names) <= 0.0);
            hits += usize::from(!colliding.is_empty());
        }
    }
    assert!((20..160).contains(&hits), "{hits}");
}

#[test]
fn motions_agree_with_dense_samples() {
    const SAMPLES: u32 = 400;
    let (mut rng, mut counts) = (Rng::with_seed(2), [0; 2]);
    let (robot, _) = cell(&mut rng, Meshes::Solid, 15);
    let mut padded = robot.clone();
    padded.set_padding(0.01).and_then(|()| padded.set_self_padding(0.01)).unwrap();
    for round in 0..200 {
        let (start, step) = (numbers::<JOINTS>(&mut rng, 3.0), numbers::<JOINTS>(&mut rng, [0.5, 2.5][round % 2]));
        let at = |sample| [0, 1, 2, 3].map(|i| start[i] + step[i] * f64::from(sample) / f64::from(SAMPLES));
        if robot.collides(&start).unwrap() || robot.collides(&at(SAMPLES)).unwrap() {
            continue;
        }
        let collides = robot.motion_collides(&start, &at(SAMPLES)).unwrap();
        let judge = if collides { &padded } else { &robot };
        assert_eq!((0..=SAMPLES).any(|sample| judge.collides(&at(sample)).unwrap()), collides, "{start:?} {step:?}");
        counts[usize::from(collides)] += 1;
    }
    assert!(counts.iter().all(|&count| count > 10), "{counts:?}");
}

#[test]
fn a_point_on_the_path_of_a_point_is_never_missed() {
    let mut rng = Rng::with_seed(3);
    let mut robot = built(&[
        ["base", "upper", "slide"].map(|name| link(name, &[])).concat(),
        link("tip", &[("xyz='0.5 0 0'", "sphere radius='0'")]),
        joint("continuous", "base", "upper", "<axis xyz='0 0 1'/>"),
        joint("prismatic", "upper", "slide", "<origin xyz='0.2 0.1 0' rpy='0 0.4 0'/>"),
        joint("continuous", "slide", "tip", "<origin xyz='0.1 0 0'/><axis xyz='0 0.2 1'/>"),
    ]);
    for round in 0..300 {
        let (start, step, share) =
            (numbers::<3>(&mut rng, 2.0), numbers::<3>(&mut rng, [0.1, 1.5, 9.0][round % 3]), rng.f64());
        let at = |share: f64| [0, 1, 2].map(|i| start[i] + step[i] * share);
        let tip = robot.link_poses(&at(share)).unwrap()[3].apply([0.5, 0.0, 0.0]);
        robot.add_obstacle("speck", Shape::ball(1e-12).unwrap(), Pose::from_position(tip).unwrap()).unwrap();
        assert!(robot.motion_collides(&start, &at(1.0)).unwrap(), "{start:?} {step:?} {share}");
        robot.remove("speck").unwrap();
    }
}

#[test]
fn held_objects_obstacles_and_settings_can_change() -> touchproof_robot::Result<()> {
    let mut robot = built(&[
        link("base", &[("", "sphere radius='0.25'")]),
        link("hand", &[("", "sphere radius='0.25'")]),
        joint("prismatic", "base", "hand", ""),
    ]);
    let (ball, at) = (Shape::ball(0.25)?, |x| Pose::from_position([x, 0.0, 0.0]));
    assert_eq!(robot.clearance(&[0.0])?, None);
    robot.hold("cup", ball.clone(), "hand", at(0.25)?)?;
    robot.add_obstacle("far", ball.clone(), at(9.0)?)?;
    robot.add_obstacle("wall", ball.clone(), at(2.0)?)?;
    assert_eq!(robot.colliding_pairs(&[0.25])?, [["base", "cup"]]);
    assert!(robot.collides(&[1.25])? && !robot.collides(&[1.125])?);
    robot.set_padding(0.125)?;
    assert!(robot.collides(&[1.125])? && !robot.motion_collides(&[0.5], &[1.12])?);
    robot.set_ignored("wall", "cup", true)?;
    assert_eq!(robot.clearance(&[1.25])?.unwrap().names, ["hand", "wall"]);
    robot.remove("far")?;
    robot.move_obstacle("wall", at(1.5)?)?;
    assert_eq!(robot.colliding_pairs(&[1.25])?, [["hand", "wall"]]);

    for (refused, expected) in [
        (robot.add_obstacle("hand", ball.clone(), Pose::IDENTITY), "the name \"hand\" is taken"),
        (robot.hold("mug", ball, "hnd", Pose::IDENTITY), "did you mean \"hand\"?"),
        (robot.hold("sky", Shape::half_space([0.0, 0.0, 1.0])?, "hand", Pose::IDENTITY), "half-space"),
        (robot.remove("hand"), "no obstacle or held object"),
        (robot.set_padding(f64::NAN), "padding must be"),
        (robot.collides(&[f64::NAN]).map(drop), "joint \"hand\" is NaN"),
        (robot.motion_collides(&[3.0], &[]).map(drop), "end: expected 1 joint values, got 0"),
        (robot.motion_collides(&[3.0], &[1e9]).map(drop), "split it"),
    ] {
        assert!(refused.as_ref().unwrap_err().to_string().contains(expected), "{refused:?}");
    }
    Ok(())
}

#[test]
fn own_points_are_those_within_the_margin_of_a_link() {
    let (mut rng, dot) = (Rng::with_seed(9), Shape::ball(0.0).unwrap());
    for margin in [0.0, 0.01, 0.05] {
        let (mut robot, _) = cell(&mut rng, Meshes::Solid, 0);
        robot.remove("floor").unwrap();
        let (configuration, sensor) =
            (numbers::<JOINTS>(&mut rng, 3.0), Pose::new([0.5; 3], numbers(&mut rng, 1.0)).unwrap());
        let poses = robot.link_poses(&configuration).unwrap();
        // Short steps along lines that start at the links, as in the rows of a scan.
        let mut world = Vec::new();
        for pose in poses.iter().cycle().take(60) {
            let (start, step) = (pose.apply(numbers::<3>(&mut rng, 0.05)), Vec3::from(numbers::<3>(&mut rng, 0.004)));
            world.extend((0..60).map(|index| start + step * f64::from(index)));
        }
        let given: Vec<[f64; 3]> = world.iter().map(|&point| sensor.inverse().unwrap().apply(point).into()).collect();
        let mut points = [&given[..], &[[f64::NAN; 3], [f64::INFINITY; 3]]].concat();
        let removed = robot.remove_own_points(&configuration, &mut points, sensor, margin).unwrap();

        let links: Vec<_> =
            robot.links().zip(&poses).filter_map(|(name, &pose)| Some(robot.shape(name)?.at(pose))).collect();
        let is_own =
            |&point: &Vec3| links.iter().any(|link| link.within(&dot.at(Pose::from_position(point).unwrap()), margin));
        for ((point, left), given) in world.iter().zip(&points).zip(&given) {
            assert!(if is_own(point) { left[0].is_nan() } else { left == given }, "{point:?}");
        }
        assert!(
            removed == world.iter().filter(|point| is_own(point)).count() && (100..3400).contains(&removed),
            "{removed}"
        );

        let meets = |robot: &Robot, name| robot.colliding_pairs(&configuration).unwrap().as_flattened().contains(&name);
        for (name, points) in [("raw", &given), ("cleaned", &points)] {
            robot.add_obstacle(name, Shape::point_cloud(points, 0.9 * margin).unwrap(), sensor).unwrap();
        }
        assert!(meets(&robot, "raw") && !meets(&robot, "cleaned"));
        assert!(robot.remove_own_points(&configuration, &mut points, sensor, -1.0).is_err());
    }
}
