//! Mass, drawings, bounds and degenerate sizes.

use std::f64::consts::TAU;

use fastrand::Rng;
use touchproof::d3::{Pose, Shape};
use touchproof::{Vec2, Vec3, Vector};
use touchproof_witness as witness;

use super::cases::{curved_form, furthest, rotation};
use crate::support::build;

fn solids() -> [Shape; 3] {
    [Shape::cylinder(0.7, 0.4), Shape::cone(0.7, 0.4), Shape::ellipsoid([0.3, 0.5, 0.8])].map(Result::unwrap)
}

#[test]
fn mass_is_that_of_a_fine_hull() {
    let ring = |count: u32, [a, b, z]: [f64; 3]| {
        (0..count).map(move |i| TAU * f64::from(i) / f64::from(count)).map(move |t| [a * t.cos(), b * t.sin(), z])
    };
    let bands = (0..=60).map(|i| TAU * f64::from(i) / 120.0).map(|t| [0.3 * t.sin(), 0.5 * t.sin(), 0.8 * t.cos()]);
    let hulls: [Vec<_>; 3] = [
        ring(200, [0.4, 0.4, -0.7]).chain(ring(200, [0.4, 0.4, 0.7])).collect(),
        ring(200, [0.4, 0.4, -0.7]).chain([[0.0, 0.0, 0.7]]).collect(),
        bands.flat_map(|band| ring(100, band)).collect(),
    ];
    let close = |x: f64, y: f64| (x - y).abs() <= 2e-3 * x.abs() + 1e-12;
    for (solid, points) in solids().iter().zip(hulls) {
        let (exact, rough) = (solid.mass_properties(), Shape::convex(&points).unwrap().mass_properties());
        assert!(close(exact.volume, rough.volume) && (exact.center - rough.center).length() < 1e-9, "{exact:?}");
        let entries = exact.unit_inertia.into_iter().flatten().zip(rough.unit_inertia.into_iter().flatten());
        assert!(entries.into_iter().all(|(x, y)| close(x, y)), "{exact:?} against {rough:?}");
    }
    let outline: Vec<_> = ring(200, [0.3, 0.5, 0.0]).map(|[x, y, _]| Vec2::new(x, y)).collect();
    let shapes = [touchproof::d2::Shape::ellipsoid([0.3, 0.5]), touchproof::d2::Shape::convex(&outline)];
    let [exact, rough] = shapes.map(|shape| shape.unwrap().mass_properties());
    assert!(close(exact.volume, rough.volume) && close(exact.unit_inertia, rough.unit_inertia), "{exact:?}");
}

#[test]
fn a_drawing_lies_on_the_surface_and_fills_the_solid() {
    for solid in solids() {
        let drawing = solid.drawing();
        let is_on_surface =
            |&vertex: &Vec3| solid.at(Pose::IDENTITY).nearest_point(vertex).unwrap().distance.abs() < 1e-9;
        assert!(drawing.vertices.iter().all(is_on_surface));
        let corners = drawing.triangles.iter().map(|triangle| triangle.map(|corner| drawing.vertices[corner as usize]));
        let volume: f64 = corners.map(|[a, b, c]| a.cross(b).dot(c) / 6.0).sum();
        assert!((0.93..1.0).contains(&(volume / solid.mass_properties().volume)), "{volume}");
    }
    let floor = Shape::half_space([0.0, 0.0, 4.0]).unwrap().drawing();
    assert_eq!((floor.vertices.len(), floor.half_spaces), (0, vec![[Vec3::ZERO, Vec3::new(0.0, 0.0, 1.0)]]));
}

#[test]
fn bounds_hold_a_solid_tightly() {
    let rng = &mut Rng::with_seed(4);
    for _ in 0..300 {
        let described = witness::Shape::from(curved_form::<3>(rng, 1.0)).turned(rotation::<3>(rng, None));
        let (shape, pose) = build::<Vec3, 3>(&described);
        let bounds = shape.at(pose).bounding_box();
        for axis in 0..3 {
            let up = Vec3::from_fn(|i| f64::from(i == axis));
            let (low, high) = (furthest(&described, -up), furthest(&described, up));
            assert!(
                [low[axis] - bounds.min[axis], bounds.max[axis] - high[axis]]
                    .iter()
                    .all(|by| (0.0..1e-12).contains(by))
            );
            assert!(high.length() <= shape.reach() * (1.0 + 1e-15));
        }
    }
}

#[test]
fn sizes_of_zero_are_discs_and_lines_and_bad_sizes_are_refused() {
    for disc in
        [Shape::cylinder(0.0, 5.0), Shape::cone(0.0, 5.0), Shape::ellipsoid([5.0, 5.0, 0.0])].map(Result::unwrap)
    {
        let contains = |point: [f64; 3]| disc.at(Pose::IDENTITY).contains(point);
        assert!(contains([3.0, 4.0, 0.0]) && !contains([3.0, 4f64.next_up(), 0.0]) && !contains([0.0, 0.0, 5e-324]));
        assert_eq!(disc.mass_properties().volume, 0.0);
    }
    for line in
        [Shape::cylinder(1.0, 0.0), Shape::cone(1.0, 0.0), Shape::ellipsoid([0.0, 0.0, 1.0])].map(Result::unwrap)
    {
        assert_eq!(line.at(Pose::IDENTITY).nearest_point([3.0, 0.0, 5.0]).unwrap().distance, 5.0);
    }
    let bad = [Shape::cylinder(-1.0, 1.0), Shape::cone(f64::NAN, 1.0), Shape::ellipsoid([1.0, 1e31, 1.0])];
    assert!(bad.iter().all(Result::is_err) && solids().iter().all(|solid| solid.rounded(0.1).is_err()));
}
