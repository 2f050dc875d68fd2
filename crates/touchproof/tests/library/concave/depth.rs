//! The lower bound on depth: nothing for parts at rest, and of the right order for those that interfere.

use fastrand::Rng;
use touchproof::d3::{Pose, Shape, Vec3};
use touchproof::{Vector, d2};

use super::made::Soup;
use crate::support::{random_pose, random_vector};

/// The bound for two shapes in one frame, which is the same whichever comes first and however that frame is turned.
fn depths(a: &Shape, b: &Shape) -> [f64; 4] {
    let turned = Pose::new([5.0, -3.0, 1.0], [0.3, -0.2, 0.9, 0.4]).unwrap();
    let depth = |a: &Shape, b: &Shape, pose| -a.at(pose).separation(&b.at(pose)).distance;
    [depth(a, b, Pose::IDENTITY), depth(b, a, Pose::IDENTITY), depth(a, b, turned), depth(b, a, turned)]
}

#[track_caller]
fn assert_depth(a: &Shape, b: &Shape, least: f64, most: f64) {
    let found = depths(a, b);
    assert!(found.iter().all(|depth| (least..=most * (1.0 + 1e-9)).contains(depth)), "{found:?}");
}

fn plate(hole: f64) -> Soup {
    Soup::lathed(&[[hole, -0.5], [3.0, -0.5], [3.0, 0.5], [hole, 0.5]], 48)
}

fn shaft(radius: f64, half_length: f64) -> Soup {
    Soup::lathed(&[[0.0, -half_length], [radius, -half_length], [radius, half_length], [0.0, half_length]], 48)
}

#[test]
fn parts_that_rest_on_each_other_have_no_depth() {
    let table = Soup::block([2.0, 2.0, 0.5], 4).shape();
    assert_depth(&table, &Soup::block([0.5; 3], 3).moved([0.3, 1.9, 1.0]).shape(), 0.0, 0.0);
    assert_depth(&plate(1.0).shape(), &shaft(1.0, 4.0).shape(), 0.0, 0.0);
    let cube = Soup::block([1.0; 3], 2);
    let mould = Soup::block([2.0; 3], 1).and(cube.clone().inside_out()).shape();
    assert_depth(&mould, &cube.shape(), 0.0, 0.0);
    assert_depth(&mould, &Shape::cuboid([1.0; 3]).unwrap(), 0.0, 0.0);
}

#[test]
fn crossed_bars_overlap_by_their_thickness_with_no_vertex_inside() {
    for cuts in [1, 3, 15] {
        let along_x = Soup::block([10.0, 0.5, 0.5], cuts).shape();
        assert_depth(&along_x, &Soup::block([0.5, 10.0, 0.5], cuts).shape(), 0.7, 1.0);
        assert_depth(&along_x, &Soup::block([0.5, 10.0, 0.5], cuts).moved([1.0, 2.0, 0.75]).shape(), 0.2, 0.25);
        assert_depth(&along_x, &Shape::cuboid([0.5, 10.0, 0.5]).unwrap(), 0.7, 1.0);
    }
    let bar = d2::Shape::polygon(&[[-9.0, -0.5], [7.0, -0.5], [7.0, 0.5], [-9.0, 0.5]]).unwrap();
    let across = bar.at(d2::Pose::new([0.0; 2], [0.0, 1.0]).unwrap());
    assert!((-7.5..=-1.0).contains(&bar.at(d2::Pose::IDENTITY).separation(&across).distance));
}

#[test]
fn coincident_copies_overlap_by_their_thickness() {
    for soup in [Soup::block([0.5; 3], 1), Soup::block([0.5, 2.0, 3.0], 8), plate(1.0), plate(1.0).inside_out()] {
        assert_depth(&soup.shape(), &soup.shape(), 0.7, 1.0);
    }
    assert_depth(&Soup::block([0.5; 3], 2).shape(), &Shape::cuboid([0.5; 3]).unwrap(), 0.7, 1.0);
    let ell = d2::Shape::polygon(&[[0.0, 0.0], [5.0, 0.0], [5.0, 1.0], [1.0, 1.0], [1.0, 5.0], [0.0, 5.0]]).unwrap();
    assert!((-1.5..=-0.7).contains(&ell.at(d2::Pose::IDENTITY).separation(&ell.at(d2::Pose::IDENTITY)).distance));
}

#[test]
fn a_shaft_too_thick_for_its_hole_overlaps_by_the_excess() {
    for (excess, half_length) in [(0.1, 4.0), (1e-3, 4.0), (1e-7, 4.0), (1e-3, 0.5), (1e-3, 0.25)] {
        let found = depths(&plate(1.0).shape(), &shaft(1.0 + excess, half_length).shape());
        assert!(found.iter().all(|depth| (0.9 * excess..=4.0 * excess).contains(depth)), "{excess}: {found:?}");
    }
}

#[test]
fn a_sheet_through_a_ball_overlaps_by_its_radius() {
    let half_circle = (0..=24).map(|step| (f64::from(step) / 24.0 * std::f64::consts::PI).sin_cos());
    let ball =
        Soup::lathed(&half_circle.map(|(sin, cos)| [if sin < 1e-9 { 0.0 } else { sin }, -cos]).collect::<Vec<_>>(), 48);
    let sheet = Soup(vec![[[-9.0, -9.0, 0.01], [9.0, -9.0, 0.01], [0.0, 9.0, 0.01]]]);
    assert_depth(&ball.shape(), &sheet.shape(), 0.7, 1.0);
}

#[test]
fn the_bound_is_no_less_than_the_depth_of_any_vertex() {
    let mut rng = Rng::with_seed(2);
    let (half, ring) = (Vec3::new(2.0, 1.0, 3.0), plate(2.0));
    let (block, other) = (Soup::block(half.into(), 5).shape(), ring.shape());
    for _ in 0..60 {
        let position = random_vector(&mut rng, 4.0);
        let pose: Pose = random_pose(&mut rng, position);
        let depth = |&corner: &[f64; 3]| {
            let point: Vec3 = pose.apply(corner);
            (0..Vec3::DIM).map(|i| half[i] - point[i].abs()).fold(f64::INFINITY, f64::min)
        };
        let deepest = ring.0.as_flattened().iter().map(depth).fold(f64::NEG_INFINITY, f64::max);
        let found = -block.at(Pose::IDENTITY).separation(&other.at(pose)).distance;
        assert!(deepest < 0.0 || found >= deepest - 1e-9, "{found} against {deepest}");
    }
}

#[test]
fn a_comb_of_thousands_of_teeth_overlaps_its_copy_by_a_tooth() {
    let tooth = |y: f64| [[1.0, y], [100.0, y], [100.0, y + 1.0], [1.0, y + 1.0]];
    let teeth = (0..3000).flat_map(|index| tooth(2.0 * f64::from(index)));
    let comb = d2::Shape::polygon(&teeth.chain([[0.0, 6000.0], [0.0, -1.0]]).collect::<Vec<_>>()).unwrap();
    let comb = comb.at(d2::Pose::IDENTITY);
    assert!((-1.5..=-0.7).contains(&comb.separation(&comb).distance));
}
