//! Time of impact.

use fastrand::Rng;
use touchproof::{Motion, Pose, Rotation, Shape, Vec2, Vec3, Vector};
use touchproof_witness::cases::seeded;

use crate::stage::{sideways, upright};
use crate::support::{build, random_pose, random_solid, random_spin, random_vector};

fn straight_casts_match_the_witness<V: Vector, const D: usize>() {
    let (mut rng, mut hits) = (Rng::with_seed(4), 0);
    for pair in (0..400).map(|i| seeded::<D>(9, i)) {
        let ((shape_a, pose_a), (shape_b, pose_b)) = (build::<V, D>(&pair.a), build::<V, D>(&pair.b));
        let (a, b) = (shape_a.at(pose_a), shape_b.at(pose_b));
        let offset = pose_b.position() - pose_a.position();
        let size = shape_a.reach() + shape_b.reach() + offset.length();
        let Ok(motion) = Motion::<V>::straight(random_vector::<V>(&mut rng, size / 4.0) - offset) else { continue };
        let (solid_a, solid_b) = pair.solids().unwrap();
        let velocity = std::array::from_fn(|i| motion.velocity()[i]);
        match a.time_of_impact(Motion::still(), &b, motion, 2.0).unwrap() {
            None => assert!(!solid_a.touches_by(&solid_b, velocity, 2.0).unwrap(), "missed {velocity:?} {pair}"),
            Some(hit) if hit.time > 0.0 => {
                assert!(!solid_a.touches_by(&solid_b, velocity, hit.time).unwrap(), "late {velocity:?} {pair}");
                hits += 1;
            }
            Some(_) => assert!(a.within(&b, 1e-9 * size + 1e-99), "early {velocity:?} {pair}"),
        }
    }
    assert!(hits > 10, "{hits}");
}

#[test]
fn a_straight_cast_is_never_late() {
    straight_casts_match_the_witness::<Vec2, 2>();
    straight_casts_match_the_witness::<Vec3, 3>();
}

fn spinning_casts_stop_at_the_first_contact<V: Vector>() {
    let (mut rng, mut hits) = (Rng::with_seed(6), 0);
    for _ in 0..300 {
        let shapes = [1.0, 0.3].map(|reach| random_solid::<V>(&mut rng, reach));
        let poses = [V::ZERO, sideways(2.0, 0.0)].map(|position| random_pose(&mut rng, position));
        let motions = [1.0, -1.0].map(|speed| {
            Motion::new(sideways::<V>(speed, 0.0) + random_vector(&mut rng, 0.4), random_spin::<V>(&mut rng, 20.0))
                .unwrap()
        });
        let placed = |time| [0, 1].map(|i| shapes[i].at(motions[i].pose_after(&poses[i], time).unwrap()));
        let [a, b] = placed(0.0);
        let hit = a.time_of_impact(motions[0], &b, motions[1], 2.0).unwrap();
        for step in 0..=400 {
            let [a, b] = placed(hit.map_or(2.0, |hit| hit.time) * f64::from(step) / 400.0);
            assert!(!a.touches(&b), "{hit:?} at step {step}");
        }
        if let Some(hit) = hit {
            let [a, b] = placed(hit.time);
            let found = a.separation(&b);
            assert!(found.distance < 1e-9 * shapes[1].reach() && (found.point_a - hit.point).length() < 1e-6);
            hits += 1;
        }
    }
    assert!(hits > 150);
}

#[test]
fn a_spinning_cast_stops_at_the_first_contact() {
    spinning_casts_stop_at_the_first_contact::<Vec2>();
    spinning_casts_stop_at_the_first_contact::<Vec3>();
}

#[test]
fn a_pebble_meets_a_kilometre_of_slab_to_its_own_scale() {
    let (slab, mut rng) = (Shape::<Vec3>::cuboid([500.0, 500.0, 1.0]).unwrap(), Rng::with_seed(1));
    for _ in 0..100 {
        let (pebble, slab) = (random_solid::<Vec3>(&mut rng, 0.01), slab.at(random_pose(&mut rng, Vec3::ZERO)));
        let above = Vec3 { z: 3.0, ..random_vector(&mut rng, 400.0) };
        let start = random_pose(&mut rng, slab.pose().apply(above));
        let motion =
            Motion::new(slab.pose().rotation().apply(Vec3::new(3.0, 1.0, -4.0)), random_spin::<Vec3>(&mut rng, 9.0))
                .unwrap();
        let hit = slab.time_of_impact(Motion::still(), &pebble.at(start), motion, 1.0).unwrap().unwrap();
        let gap = slab.separation(&pebble.at(motion.pose_after(&start, hit.time).unwrap())).distance;
        assert!(gap > 0.0 && gap < 1e-9 * pebble.reach(), "{gap}");
    }
}

#[test]
fn contact_sliding_and_standstill_get_sound_answers() {
    let square = Shape::<Vec2>::cuboid([1.0, 1.0]).unwrap();
    let cast = |height: f64, velocity: [f64; 2], duration| {
        let b = square.at(Pose::from_position(upright::<Vec2>(0.5, height)).unwrap());
        let hit = square.at(Pose::IDENTITY).time_of_impact(
            Motion::still(),
            &b,
            Motion::straight(velocity).unwrap(),
            duration,
        );
        hit.unwrap().map(|hit| hit.time)
    };
    assert_eq!(cast(2.0, [1.0, 0.0], 1.0), Some(0.0));
    assert_eq!(cast(1.0, [0.0, 5.0], 1.0), Some(0.0));
    assert_eq!(cast(2.0 + 1e-9, [1.0, 0.0], 1e30), None);
    assert_eq!(cast(2.0 + 4e-10, [-1.0, 0.0], 9.0), None);
    assert_eq!(cast(3.0, [0.0, 0.0], 1e30), None);
    assert_eq!(cast(3.0, [0.0, -5e-324], 1e30), None);
    assert!(cast(3.0, [0.0, -1e-25], 1e30).is_some_and(|time| time < 1e25 && time > 0.999_999_99e25));
    assert!(cast(3.0, [0.0, -1e30], 1.0).is_some_and(|time| time < 1e-30 && time > 0.999_999_99e-30));
}
