//! Patches and bounces of solids that meet flat.

use fastrand::Rng;
use touchproof::d3::{Body, Pose, Shape};
use touchproof::{Mobility, Vec3, Vector, bounce};

use crate::support::random_pose;

#[test]
fn a_solid_that_lands_flat_has_points_to_rest_on_and_does_not_spin() {
    let (upright, lying) = ([0.0, 0.0, 0.3, 1.0], [1.0, 0.0, 0.0, 1.0]);
    let slope = 0.4f64.atan2(1.4);
    let (sin, cos) = ((std::f64::consts::FRAC_PI_2 + slope) / 2.0).sin_cos();
    let landings = [
        (Shape::cylinder(0.7, 0.4), upright, 0.7, 8),
        (Shape::cylinder(0.7, 0.4), lying, 0.4, 2),
        (Shape::cone(0.7, 0.4), upright, 0.7, 8),
        (Shape::cone(0.7, 0.4), [sin, 0.0, 0.0, cos], 0.7 * slope.sin(), 2),
        (Shape::ellipsoid([0.3, 0.5, 0.8]), lying, 0.5, 1),
    ];
    let floors = [
        (Shape::half_space([0.0, 0.0, 1.0]), 0.0),
        (Shape::cuboid([3.0, 2.0, 0.5]), 0.5),
        (Shape::cylinder(0.5, 2.0), 0.5),
    ];
    let rng = &mut Rng::with_seed(5);
    for ((floor, top), (shape, rotation, height, points)) in
        floors.iter().flat_map(|f| landings.iter().map(move |l| (f, l)))
    {
        for outer in [Pose::IDENTITY, random_pose(rng, Vec3::ZERO), random_pose(rng, Vec3::ZERO)] {
            let (floor, shape) = (floor.clone().unwrap(), shape.clone().unwrap());
            let pose = outer.compose(&Pose::new([0.3, -0.2, top + height - 1e-13], *rotation).unwrap()).unwrap();
            let (below, above, up) = (floor.at(outer), shape.at(pose), outer.apply([0.0, 0.0, 1.0]));
            assert_eq!([below.patch(&above, 1e-9).len(), above.patch(&below, 1e-9).len()], [*points; 2], "{above:?}");
            let floor = Body::builder(floor).pose(outer).mobility(Mobility::Fixed).build().unwrap();
            let falling = Body::builder(shape).pose(pose).velocity(-up).build().unwrap();
            let after =
                [bounce(&floor, &falling, 1.0).unwrap().unwrap().b, bounce(&falling, &floor, 1.0).unwrap().unwrap().a];
            for after in after {
                assert!(after.spin().length() < 1e-10 && (after.velocity() - up).length() < 1e-10, "{after:?}");
            }
        }
    }
}

#[test]
fn parallel_cylinders_meet_along_a_line() {
    let log = Shape::cylinder(1.0, 0.5).unwrap();
    let patch = log.at(Pose::IDENTITY).patch(&log.at(Pose::from_position([0.6, 0.8, 0.5]).unwrap()), 1e-9);
    let ends: Vec<_> = patch.iter().map(|contact| contact.point_a).collect();
    assert_eq!(ends.len(), 2);
    assert!((ends[0] - Vec3::new(0.3, 0.4, -0.5)).length() + (ends[1] - Vec3::new(0.3, 0.4, 1.0)).length() < 1e-8);
}
