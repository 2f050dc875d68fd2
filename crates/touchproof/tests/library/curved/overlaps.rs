//! Deep overlaps whose ways out tie or nearly tie, and ties that round numbers make.

use std::f64::consts::{PI, TAU};

use fastrand::Rng;
use touchproof::d3::{Pose, Shape};
use touchproof::{Vec3, Vector, d2};

use super::cases::tiny;
use crate::support::{between, random_pose};

/// The depth of `b`, standing at `inner` in the frame of `a`, however both are turned together.
fn assert_depth(rng: &mut Rng, a: &Shape, b: &Shape, inner: Pose, depth: f64) {
    for outer in [Pose::IDENTITY, random_pose(rng, Vec3::new(0.3, -0.2, 0.1))] {
        let (a, b) = (a.at(outer), b.at(outer.compose(&inner).unwrap()));
        for found in [a.separation(&b), b.separation(&a)] {
            assert!((found.distance + depth).abs() < 5e-8, "{found:?} is not {depth} deep: {a:?}, {b:?}");
            assert!((found.point_b - found.point_a - found.normal * found.distance).length() < 1e-8, "{found:?}");
        }
    }
}

fn sideways(length: f64, angle: f64) -> Pose {
    Pose::from_position([length * angle.cos(), length * angle.sin(), 0.0]).unwrap()
}

#[test]
fn coaxial_solids_part_sideways() {
    let rng = &mut Rng::with_seed(1);
    let (pipe, shaft) = (Shape::cylinder(1.0, 0.5).unwrap(), Shape::cylinder(0.8, 0.25).unwrap());
    let (spindle, cone) = (Shape::ellipsoid([0.3, 0.3, 0.9]).unwrap(), Shape::cone(1.0, 0.4).unwrap());
    for round in 0..40 {
        let off = if round == 0 { 0.0 } else { tiny(rng, -9.0, -1.0) };
        let inner = sideways(off, between(rng, 0.0, TAU));
        assert_depth(rng, &pipe, &shaft, inner, 0.75 - off);
        assert_depth(rng, &pipe, &spindle, inner, 0.8 - off);
        assert_depth(rng, &spindle, &spindle, inner, 0.6 - off);
        assert_depth(rng, &cone, &Shape::ball(0.1).unwrap(), inner, 0.1 + (0.4 - 2.0 * off) / 0.4f64.hypot(2.0));
    }
}

/// A cone or cylinder, with its section through the axis.
fn solid_of_revolution(is_cone: bool, half_height: f64, radius: f64) -> (Shape, d2::Shape) {
    let top = if is_cone { 0.0 } else { radius };
    let section = [[-radius, -half_height], [radius, -half_height], [top, half_height], [-top, half_height]];
    let solid = if is_cone { Shape::cone(half_height, radius) } else { Shape::cylinder(half_height, radius) };
    (solid.unwrap(), d2::Shape::convex(&section).unwrap())
}

/// The slant of a flat cone is a ring of ways out, and its base and apex are ways that are only a little longer.
#[test]
fn solids_on_parallel_axes_are_as_deep_as_their_sections() {
    let rng = &mut Rng::with_seed(4);
    for _ in 0..200 {
        let (half_height, is_cone) = (tiny(rng, -3.0, -1.5), rng.bool());
        let (flat, flat_section) = solid_of_revolution(true, half_height, 1.0);
        let (other, section) = solid_of_revolution(is_cone, tiny(rng, -9.0, -1.0), tiny(rng, -14.0, 0.0));
        let [aside, up] = [1.0, half_height].map(|most| if rng.bool() { 0.0 } else { most * tiny(rng, -9.0, -1.0) });
        let moved = section.at(d2::Pose::from_position([aside, up]).unwrap());
        let depth = -flat_section.at(d2::Pose::IDENTITY).separation(&moved).distance;
        assert_depth(rng, &flat, &other, Pose::from_position([aside, 0.0, up]).unwrap(), depth);
    }
}

#[test]
fn a_prism_leaves_a_cylinder_by_its_nearest_side() {
    let rng = &mut Rng::with_seed(2);
    for sides in [3, 7, 24, 100] {
        let step = TAU / f64::from(sides);
        let corner =
            |i: u32| [(step * f64::from(i / 2)).cos(), (step * f64::from(i / 2)).sin(), [-2.0, 2.0][i as usize % 2]];
        let prism = Shape::convex(&(0..2 * sides).map(corner).collect::<Vec<_>>()).unwrap();
        for _ in 0..6 {
            let (off, angle) = (tiny(rng, -7.0, -4.0), between(rng, 0.0, TAU));
            let depth = 0.5 + (PI / f64::from(sides)).cos() - off * (angle % step - step / 2.0).cos();
            assert_depth(rng, &prism, &Shape::cylinder(1.0, 0.5).unwrap(), sideways(off, angle), depth);
        }
    }
}

#[test]
fn concentric_ellipsoids_part_along_the_shortest_axis() {
    let rng = &mut Rng::with_seed(3);
    for round in 0..40 {
        let unevenness = if round == 0 { 0.0 } else { tiny(rng, -8.0, 0.0) };
        let radii = [0; 3].map(|_| 0.5 * (1.0 + unevenness * rng.f64()));
        let (egg, least) = (Shape::ellipsoid(radii).unwrap(), radii.into_iter().fold(1.0, f64::min));
        let turned = random_pose(rng, Vec3::new(0.0, 0.0, 0.0));
        assert_depth(rng, &egg, &egg, Pose::IDENTITY, 2.0 * least);
        assert_depth(rng, &egg, &Shape::ellipsoid([0.25; 3]).unwrap(), turned, least + 0.25);
    }
}

#[test]
fn aligned_solids_are_told_apart_to_the_last_bit() {
    let table = Shape::cuboid([2.0, 2.0, 0.5]).unwrap();
    let table = table.at(Pose::from_position([0.25, 0.5, -0.5]).unwrap());
    let (upright, lying) = ([0.0, 0.0, 0.0, 1.0], [1.0, 0.0, 0.0, 1.0]);
    let (can, cone) = (Shape::cylinder(0.5, 0.25).unwrap(), Shape::cone(0.5, 0.25).unwrap());
    let egg = Shape::ellipsoid([0.3, 0.25, 0.5]).unwrap();
    for (shape, rotation, height) in
        [(&can, upright, 0.5), (&can, lying, 0.25), (&cone, upright, 0.5), (&egg, lying, 0.25)]
    {
        let at = |height: f64| shape.at(Pose::new([0.0, 0.0, height], rotation).unwrap());
        assert!(table.touches(&at(height)) && !table.touches(&at(height.next_up())), "{shape:?}");
        let above = at(height + 1.0);
        assert!(table.within(&above, 1.0) && !table.within(&above, 1f64.next_down()), "{shape:?}");
        let found = table.separation(&above);
        assert_eq!((found.distance, found.normal), (1.0, Vec3::new(0.0, 0.0, 1.0)), "{shape:?}");
    }
}
