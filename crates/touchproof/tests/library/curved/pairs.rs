//! Every pair query on curved solids, against the witness and against gaps that are known.

use fastrand::Rng;
use touchproof::{Vec2, Vec3, Vector};
use touchproof_witness::{Pair, Ruling};

use super::cases::{seeded, shadow_gap, unit};
use crate::support::{build, for_witness, random_vector};

pub fn seeded_count() -> u64 {
    std::env::var("TOUCHPROOF_PAIRS").map_or(1000, |count| count.parse().unwrap())
}

/// The widest gap that random climbs from many directions find.
fn widest_gap<V: Vector, const D: usize>(pair: &Pair<D>) -> f64 {
    let mut rng = Rng::with_seed(1);
    let mut climb = |_| {
        let mut best = (f64::NEG_INFINITY, V::ZERO);
        for step in 0..150 {
            let direction = unit(best.1 + random_vector::<V>(&mut rng, 0.93f64.powi(step)));
            best = Some((shadow_gap(pair, direction), direction)).filter(|new| new.0 > best.0).unwrap_or(best);
        }
        best.0
    };
    (0..8).map(&mut climb).fold(f64::NEG_INFINITY, f64::max)
}

/// Checks all that is promised of a pair with a curved solid, and gives the distance.
pub fn check<V: Vector, const D: usize>(pair: &Pair<D>) -> f64 {
    let ((shape_a, pose_a), (shape_b, pose_b)) = (build::<V, D>(&pair.a), build::<V, D>(&pair.b));
    let (a, b, size) = (shape_a.at(pose_a), shape_b.at(pose_b), pair.size().max(1e-305));
    let (touching, found, swapped) = (a.touches(&b), a.separation(&b), b.separation(&a));
    let case = format!("{found:?} for {pair}");
    assert_eq!([b.touches(&a), found.distance <= 0.0, swapped.distance <= 0.0], [touching; 3], "verdicts: {case}");
    assert_eq!(a.patch(&b, 0.0).is_empty(), !touching, "patch: {case}");
    match a.proof(&b) {
        Some(proof) => assert_eq!(pair.judge(touching, Some(&for_witness(&proof))), Ok(Ruling::Proved), "{case}"),
        None => assert!(touching && found.distance >= -1e-10 * size, "no proof: {case}"),
    }

    assert!((found.normal.length() - 1.0).abs() < 1e-13, "normal: {case}");
    let accuracy = if touching { 1e-11 } else { 1e-13 };
    assert!((shadow_gap(pair, found.normal) - found.distance).abs() <= accuracy * size, "shadows: {case}");
    assert!((found.distance - swapped.distance).abs() <= 5e-8 * size, "{swapped:?} against {case}");
    assert!(!touching || widest_gap::<V, D>(pair) <= found.distance + 5e-8 * size, "too deep: {case}");
    let stray = (found.point_b - found.point_a - found.normal * found.distance) / size;
    assert!(stray.length() <= 1e-8, "points stray by {stray:?}: {case}");
    for (shape, point) in [(a, found.point_a), (b, found.point_b)] {
        assert!(shape.nearest_point(point).unwrap().distance.abs() <= 1e-8 * size, "{point:?} is off: {case}");
    }
    if !touching {
        let (less, more) = (found.distance - 1e-12 * size, found.distance + 1e-12 * size);
        assert!(!a.within(&b, less) && a.within(&b, more), "within: {case}");
    }
    found.distance
}

fn check_seeded<V: Vector, const D: usize>() {
    let mut touching = 0;
    for (pair, gap) in (0..seeded_count()).map(seeded::<V, D>) {
        let distance = check::<V, D>(&pair);
        let is_right = gap.is_none_or(|gap| (distance - gap).abs() <= 1e-11 * pair.size());
        assert!(is_right, "{distance} is not {gap:?} for {pair}");
        touching += u64::from(distance <= 0.0);
    }
    assert!((seeded_count() / 5..seeded_count() * 4 / 5).contains(&touching));
}

#[test]
fn seeded_ellipses_keep_every_promise() {
    check_seeded::<Vec2, 2>();
}

#[test]
fn seeded_solids_keep_every_promise() {
    check_seeded::<Vec3, 3>();
}
