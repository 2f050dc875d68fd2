//! What the quick paths promise besides their answers.

use fastrand::Rng;
use touchproof::{Batch, PairCache, Pose, Rotation, Shape, Vec2, Vec3, Vector};

use crate::support::{random_pose, random_solid, random_spin, random_vector};

fn globe<V: Vector>(rng: &mut Rng, count: usize) -> Shape<V> {
    let points: Vec<V> = (0..count).map(|_| random_vector::<V>(rng, 1.0)).map(|p| p / p.length()).collect();
    Shape::convex(&points).unwrap()
}

fn posed_solids<V: Vector>(count: usize) -> Vec<[(Shape<V>, Pose<V>); 2]> {
    let rng = &mut Rng::with_seed(5);
    let large = globe::<V>(rng, 100);
    let mut one = || {
        let (shape, position) =
            (if rng.u8(..8) == 0 { large.clone() } else { random_solid(rng, 1.0) }, random_vector(rng, 0.9));
        (shape, random_pose(rng, position))
    };
    (0..count).map(|_| [one(), one()]).collect()
}

fn allocates_nothing<V: Vector>() {
    let solids = posed_solids::<V>(1000);
    let pairs: Vec<_> = solids.iter().map(|[a, b]| (a.0.at(a.1), b.0.at(b.1))).collect();
    let (mut verdicts, mut agreed) = (vec![false; pairs.len()], 0);
    let counted = allocation_counter::measure(|| {
        Batch::new().threads(1).touches(&pairs, &mut verdicts).unwrap();
        for (((a, b), [first, second]), &touching) in pairs.iter().zip(&solids).zip(&verdicts) {
            let cached = PairCache::new(&first.0, &second.0).touches(first.1, second.1);
            let others = [a.touches(b), a.separation(b).distance <= 0.0, touching && a.within(b, 0.1), cached];
            agreed += usize::from(others == [touching; 4]);
        }
    });
    assert_eq!((counted.count_total, agreed), (0, pairs.len()));
    assert!(allocation_counter::measure(|| drop(pairs[0].0.proof(&pairs[0].1))).count_total > 0);
}

#[test]
fn ordinary_queries_allocate_nothing() {
    allocates_nothing::<Vec2>();
    allocates_nothing::<Vec3>();
}

#[test]
fn a_batch_gives_the_single_answers_at_any_length_and_thread_count() {
    let solids = posed_solids::<Vec3>(1500);
    let pairs: Vec<_> = solids.iter().map(|[a, b]| (a.0.at(a.1), b.0.at(b.1))).collect();
    let expected: Vec<bool> = pairs.iter().map(|(a, b)| a.touches(b)).collect();
    for (count, threads) in (0..30).chain([511, 513, 1500]).flat_map(|count| [0, 1, 2, 7].map(|n| (count, n))) {
        let mut verdicts: Vec<bool> = expected[..count].iter().map(|touching| !touching).collect();
        Batch::new().threads(threads).touches(&pairs[..count], &mut verdicts).unwrap();
        assert_eq!(verdicts, expected[..count]);
    }
}

fn follows<V: Vector>() {
    let rng = &mut Rng::with_seed(6);
    let mut changes = 0;
    for [(a, pose_a), (b, mut pose_b)] in posed_solids::<V>(200) {
        let (mut cache, mut last) = (PairCache::new(&a, &b), false);
        for step in 0..60 {
            let turn = V::Rotation::from_angle(random_spin::<V>(rng, 0.05)).unwrap();
            // Most steps are small, some leap, and some end in a graze.
            let nearest = a.at(pose_a).separation(&b.at(pose_b));
            let (shift, turn) = match step % 12 {
                0 => (random_vector::<V>(rng, 1.5) - pose_b.position(), turn),
                6 => (nearest.normal * -nearest.distance, V::Rotation::IDENTITY),
                _ => (random_vector(rng, 0.03), turn),
            };
            pose_b = Pose::from_parts(pose_b.position() + shift, turn * pose_b.rotation()).unwrap();
            let touching = a.at(pose_a).touches(&b.at(pose_b));
            assert_eq!(cache.touches(pose_a, pose_b), touching);
            changes += usize::from(std::mem::replace(&mut last, touching) != touching);
        }
    }
    assert!(changes > 1000, "{changes}");
}

#[test]
fn a_cache_never_changes_a_verdict() {
    follows::<Vec2>();
    follows::<Vec3>();
}
