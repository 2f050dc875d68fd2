//! Scenes against asking every pair.

use std::collections::BTreeSet;

use fastrand::Rng;
use touchproof::{Batch, Error, Groups, Motion, Placed, Pose, Ray, Scene, Shape, ShapeId, Vec2, Vec3, Vector};

use crate::support::{between, random_pose, random_solid, random_spin, random_vector};

/// Where shapes are made: their size, how many sizes they spread over, and around which point.
#[derive(Clone, Copy)]
struct Site {
    size: f64,
    spread: f64,
    center: f64,
    /// Unit tiles at whole positions, so that every contact is exact.
    tiled: bool,
    has_floors: bool,
}

const EVERYDAY: Site = Site { size: 1.0, spread: 7.0, center: 0.0, tiled: false, has_floors: false };
const SITES: [Site; 9] = [
    EVERYDAY,
    Site { has_floors: true, ..EVERYDAY },
    Site { has_floors: true, size: 1e29, ..EVERYDAY },
    Site { spread: 150.0, ..EVERYDAY },
    Site { tiled: true, ..EVERYDAY },
    Site { center: 4e15, tiled: true, ..EVERYDAY },
    Site { size: 1e29, ..EVERYDAY },
    Site { size: 1e-162, spread: 40.0, ..EVERYDAY },
    Site { size: 1e-323, tiled: true, ..EVERYDAY },
];

impl Site {
    fn shape<V: Vector>(&self, rng: &mut Rng) -> Shape<V> {
        match rng.u8(..30) {
            _ if self.tiled => Shape::cuboid(V::from_fn(|_| self.size / 2.0)).unwrap(),
            0 => Shape::cuboid(V::from_fn(|axis| self.size * if axis == 0 { 9.0 } else { 0.0 })).unwrap(),
            1 => Shape::ball(0.0).unwrap(),
            2 if self.has_floors => Shape::half_space(random_vector::<V>(rng, 1.0)).unwrap(),
            3 => Shape::ellipsoid(V::from_fn(|_| self.size * between(rng, 0.1, 1.0))).unwrap(),
            4 => {
                let mut part = || (random_solid(rng, self.size / 2.0), Site { spread: 0.5, ..*self }.pose(rng));
                Shape::compound(&[part(), part()]).unwrap()
            }
            _ => random_solid(rng, self.size),
        }
    }

    fn pose<V: Vector>(&self, rng: &mut Rng) -> Pose<V> {
        let at = random_vector::<V>(rng, self.spread);
        if self.tiled {
            return Pose::from_position(V::from_fn(|axis| at[axis].round() * self.size + self.center)).unwrap();
        }
        random_pose(rng, at * self.size)
    }

    fn nudged<V: Vector>(&self, rng: &mut Rng, pose: Pose<V>) -> Pose<V> {
        let step = random_vector::<V>(rng, 0.6);
        let step = V::from_fn(|axis| if self.tiled { step[axis].round() } else { step[axis] }) * self.size;
        Pose::from_parts(pose.position() + step, pose.rotation()).unwrap_or(pose)
    }
}

/// Edits a scene in every way, and leaves about `count` shapes.
fn edit<V: Vector>(scene: &mut Scene<V>, site: &Site, count: usize, rng: &mut Rng) {
    while scene.len() < count {
        scene.add(site.shape(rng), site.pose(rng));
    }
    for _ in 0..count / 3 {
        let ids: Vec<_> = scene.ids().collect();
        let (id, other) = (ids[rng.usize(..ids.len())], ids[rng.usize(..ids.len())]);
        match rng.u8(..6) {
            0 => drop(scene.remove(id).unwrap()),
            1 => scene.set_pose(id, site.pose(rng)).unwrap(),
            2 => scene.set_groups(id, Groups { member_of: rng.u32(1..4), meets: rng.u32(..4) }).unwrap(),
            3 => scene.set_ignored(id, *scene.touched_by(id).unwrap().first().unwrap_or(&other), true).unwrap(),
            _ => scene.set_pose(id, site.nudged(rng, scene.get(id).unwrap().pose())).unwrap(),
        }
    }
    match rng.u8(..4) {
        0 => scene.set_poses(|_, pose| site.nudged(rng, pose)),
        1 => scene.set_poses(|_, _| site.pose(rng)),
        _ => {}
    }
}

fn is_bounded<V: Vector>(placed: &Placed<'_, V>) -> bool {
    placed.bounding_sphere().radius().is_finite()
}

fn every_pair<V: Vector>(scene: &Scene<V>) -> Vec<([ShapeId; 2], [Placed<'_, V>; 2])> {
    let ignored: BTreeSet<_> = scene.ignored_pairs().collect();
    let pairs = scene.ids().flat_map(|a| scene.ids().filter(move |&b| a < b).map(move |b| [a, b]));
    let meet = |&[a, b]: &[ShapeId; 2]| scene.groups(a).unwrap().allows(scene.groups(b).unwrap());
    let placed = |pair: [ShapeId; 2]| (pair, pair.map(|id| scene.get(id).unwrap()));
    let is_bounded = |&id: &ShapeId| is_bounded(&scene.get(id).unwrap());
    pairs.filter(|pair| meet(pair) && pair.iter().any(is_bounded) && !ignored.contains(pair)).map(placed).collect()
}

/// Gives the number of touching pairs.
fn check<V: Vector>(scene: &Scene<V>, site: &Site, rng: &mut Rng) -> usize {
    let pairs = every_pair(scene);
    let within = |distance| -> Vec<_> {
        pairs.iter().filter(|(_, [a, b])| a.within(b, distance)).map(|(ids, _)| *ids).collect()
    };
    let (touching, near) = (within(0.0), within(site.size));
    assert_eq!(scene.touching_pairs(), touching);
    assert_eq!(scene.pairs_within(site.size), near);
    assert_eq!(scene.pairs_within(f64::INFINITY).len(), pairs.len());
    assert!(scene.any_touching_pair().map_or(touching.is_empty(), |pair| touching.contains(&pair)));
    assert!(scene.any_pair_within(site.size).map_or(near.is_empty(), |pair| near.contains(&pair)));

    let closest = pairs.iter().filter(|(ids, _)| near.is_empty() || near.contains(ids));
    let closest =
        closest.map(|(ids, [a, b])| (a.separation(b).distance, *ids)).reduce(|a, b| if b < a { b } else { a });
    assert_eq!(scene.clearance().map(|found| (found.separation.distance, found.shapes)), closest);

    for id in scene.ids() {
        let partners = touching.iter().filter(|pair| pair.contains(&id)).map(|&[a, b]| if a == id { b } else { a });
        assert_eq!(scene.touched_by(id).unwrap(), partners.collect::<Vec<_>>());
    }
    let (shape, groups) = (Site { has_floors: false, ..*site }.shape(rng), Groups { member_of: 1, meets: 2 });
    let probe = shape.at(site.pose(rng));
    let is_near = |&id: &ShapeId| {
        scene.groups(id).unwrap().allows(groups) && probe.within(&scene.get(id).unwrap(), 2.0 * site.size)
    };
    assert_eq!(scene.shapes_within(&probe, 2.0 * site.size, groups), scene.ids().filter(is_near).collect::<Vec<_>>());
    for _ in 0..6 {
        let (from, to) = (site.pose::<V>(rng).position(), site.pose::<V>(rng).position());
        // From a tile's corner, along its edge.
        let (along, corner) = (V::from_fn(|axis| f64::from(axis == 0)), V::from_fn(|_| site.size / 2.0));
        let ray = Ray::new(from + corner, if rng.bool() { (to - from) / 2.0 } else { along }).unwrap();
        let ray = if rng.bool() { ray } else { ray.until(1.0).unwrap() };
        let met = scene.ids().filter(|&id| scene.groups(id).unwrap().allows(groups));
        let hits = met.filter_map(|id| Some((id, scene.get(id).unwrap().cast_ray(&ray)?)));
        assert_eq!(scene.cast_ray(&ray, groups), hits.min_by(|a, b| a.1.time.total_cmp(&b.1.time)));
    }
    if site.size >= 1.0 {
        let spin = random_spin::<V>(rng, 4.0) * f64::from(rng.bool());
        let motion = Motion::new(random_vector::<V>(rng, site.size), spin).unwrap();
        let met = scene.ids().filter(|&id| scene.groups(id).unwrap().allows(groups));
        let hit = |id| probe.time_of_impact(motion, &scene.get(id).unwrap(), Motion::still(), 9.0).unwrap();
        let first = met.filter_map(|id| Some((id, hit(id)?))).min_by(|a, b| a.1.time.total_cmp(&b.1.time));
        assert_eq!(scene.cast_shape(&probe, motion, 9.0, groups), Ok(first));
        assert!(scene.cast_shape(&probe, motion, -1.0, groups).is_err());
    }
    touching.len()
}

fn edited_scenes<V: Vector>() {
    let (mut rng, mut touching) = (Rng::with_seed(5), 0);
    for site in &SITES {
        let mut scene = Scene::<V>::new();
        // Pairs of tiny shapes all go to exact arithmetic.
        let most = if site.size < 1.0 { 30 } else { 150 };
        for count in [0, 1, 2, 9, most, most, most] {
            edit(&mut scene, site, count, &mut rng);
            touching += check(&scene, site, &mut rng);
        }
        for id in scene.ids().collect::<Vec<_>>() {
            scene.remove(id).unwrap();
            if scene.len() % 40 < 2 {
                check(&scene, site, &mut rng);
            }
        }
        edit(&mut scene, site, 20, &mut rng);
        check(&scene, site, &mut rng);
    }
    assert!(touching > 100);
}

#[test]
fn edited_scenes_answer_as_every_pair_does_in_the_plane() {
    edited_scenes::<Vec2>();
}

#[test]
fn edited_scenes_answer_as_every_pair_does_in_space() {
    edited_scenes::<Vec3>();
}

#[test]
fn a_large_floor_of_tiles_has_every_shared_edge_and_corner() {
    const SIDE: usize = 90;
    let (mut scene, tile, mut rng) = (Scene::<Vec2>::new(), Shape::cuboid([0.5; 2]).unwrap(), Rng::with_seed(1));
    let place = |index: usize| Pose::from_position([(index / SIDE) as f64, (index % SIDE) as f64]).unwrap();
    let mut ids: Vec<_> = (0..SIDE * SIDE).map(|index| scene.add(tile.clone(), place(index))).collect();
    for _ in 0..2 {
        assert_eq!(scene.touching_pairs().len(), 2 * (SIDE - 1) * (2 * SIDE - 1));
        rng.shuffle(&mut ids);
        ids.iter().enumerate().for_each(|(index, &id)| scene.set_pose(id, place(index)).unwrap());
    }
}

#[test]
fn a_spinning_bar_strikes_what_its_box_would_miss() {
    let (mut scene, bar) = (Scene::<Vec2>::new(), Shape::cuboid([2.0, 0.01]).unwrap());
    let post = scene.add(Shape::ball(0.1).unwrap(), Pose::from_position([0.0, 1.5]).unwrap());
    let cast = |spin| scene.cast_shape(&bar.at(Pose::IDENTITY), Motion::new([0.0; 2], spin).unwrap(), 2.0, Groups::ALL);
    assert_eq!(cast(0.0), Ok(None));
    let (id, hit) = cast(1.0).unwrap().unwrap();
    assert!(id == post && (hit.time - (0.11f64 / 1.5).acos()).abs() < 1e-8);
}

#[test]
fn a_removed_shape_leaves_nothing_behind() {
    let (mut scene, ball) = (Scene::<Vec3>::new(), Shape::ball(1.0).unwrap());
    let [a, b] = ["a", "b"].map(|name| scene.add_named(name, ball.clone(), Pose::IDENTITY).unwrap());
    assert!(scene.add_named("a", ball.clone(), Pose::IDENTITY).is_err());
    assert_eq!((scene.find("b"), scene.name(b), scene.len()), (Some(b), Ok(Some("b")), 2));
    scene.set_ignored(a, b, true).unwrap();
    assert!(scene.touching_pairs().is_empty() && scene.clearance().is_none());
    scene.set_groups(b, Groups { member_of: 0, meets: 0 }).unwrap();
    scene.remove(b).unwrap();

    let c = scene.add(ball, Pose::IDENTITY);
    assert_eq!((c.index(), scene.find("b"), scene.name(c)), (b.index(), None, Ok(None)));
    assert_eq!(scene.touching_pairs(), [[a, c]]);
    assert_eq!(scene.set_pose(b, Pose::IDENTITY), Err(Error::StaleHandle));
    assert_eq!(scene.set_ignored(a, b, true), Err(Error::StaleHandle));
    assert!(scene.remove(b).is_err() && scene.get(b).is_err() && scene.touched_by(b).is_err());
    assert!(scene.pairs_within(f64::NAN).is_empty() && scene.pairs_within(-1.0).is_empty());
}

#[test]
fn arrangements_answer_as_the_moved_scene_does_on_any_number_of_threads() {
    let mut rng = Rng::with_seed(9);
    for (count, step) in [(12, 1), (60, 5), (200, 2)] {
        let (mut scene, site) = (Scene::<Vec3>::new(), Site { spread: between(&mut rng, 8.0, 12.0), ..EVERYDAY });
        edit(&mut scene, &site, count, &mut rng);
        let mut moving: Vec<_> = scene.ids().step_by(step).collect();
        rng.shuffle(&mut moving);
        let poses: Vec<_> = (0..12 * moving.len()).map(|_| site.pose(&mut rng)).collect();
        let [answers, threaded, paired] = [1, 0, 2].map(|threads| {
            let batch = Batch::new().threads(threads);
            batch.arrangements(&scene, &moving, &poses, |trial| {
                (trial.pairs_within(0.5), trial.any_touching_pair(), trial.clearance())
            })
        });
        assert!(answers == threaded && answers == paired);
        assert!(Batch::new().arrangements(&scene, &moving, &poses[1..], |_| ()).is_err());
        assert!(Batch::new().arrangements(&scene, &[moving[0]; 2], &poses[..2], |_| ()).is_err());

        let still: Vec<_> = scene.ids().filter(|id| !moving.contains(id)).collect();
        still.iter().for_each(|&a| still.iter().for_each(|&b| scene.set_ignored(a, b, true).unwrap()));
        assert_eq!(answers.as_ref().unwrap().len(), 12);
        for (row, (near, any, clearance)) in poses.chunks(moving.len()).zip(answers.unwrap()) {
            moving.iter().zip(row).for_each(|(&id, &pose)| scene.set_pose(id, pose).unwrap());
            let touching = scene.touching_pairs();
            assert_eq!((near, clearance), (scene.pairs_within(0.5), scene.clearance()));
            assert!(any.map_or(touching.is_empty(), |pair| touching.contains(&pair)));
        }
    }
}
