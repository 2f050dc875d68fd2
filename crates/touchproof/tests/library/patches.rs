//! Contact patches.

use touchproof::{Pose, Rotation, Shape, Vec2, Vec3, Vector};

use crate::support::{random_pose, random_solid, random_vector};

fn count<V: Vector>(a: &Shape<V>, b: &Shape<V>, pose: Pose<V>) -> usize {
    let (a, b) = (a.at(Pose::IDENTITY), b.at(pose));
    assert_eq!(a.patch(&b, 1e-9).len(), b.patch(&a, 1e-9).len());
    a.patch(&b, 1e-9).len()
}

#[test]
fn faces_edges_and_corners_give_their_number_of_points() {
    let square = Shape::<Vec2>::cuboid([1.0, 1.0]).unwrap();
    let diamond = Shape::convex(&[[1.0, 0.0], [0.0, 1.0], [-1.0, 0.0], [0.0, -1.0]]).unwrap();
    assert_eq!(count(&square, &square, Pose::from_position([0.5, 2.0]).unwrap()), 2);
    assert_eq!(count(&square, &square, Pose::from_position([2.0, 2.0]).unwrap()), 1);
    assert_eq!(count(&square, &diamond, Pose::from_position([0.5, 2.0]).unwrap()), 1);
    assert_eq!(count(&diamond, &diamond, Pose::from_position([1.25, 0.75]).unwrap()), 2);

    let cube = Shape::<Vec3>::cuboid([1.0; 3]).unwrap();
    let hull = Shape::convex(&cube.drawing().vertices).unwrap();
    let rod = Shape::capsule([-0.5, 0.0, 0.0], [3.0, 0.0, 0.0], 0.5).unwrap();
    let turned =
        |z, angle: [f64; 3]| Pose::from_parts([0.0, 0.0, z], Rotation::from_angle(Vec3::from(angle)).unwrap()).unwrap();
    for block in [&cube, &hull] {
        assert_eq!(count(&cube, block, Pose::from_position([0.5, 0.25, 2.0]).unwrap()), 4);
        assert_eq!(count(&cube, block, turned(2.0, [0.0, 0.0, 0.7])), 8);
        assert_eq!(count(&cube, block, turned(1.0 + 2f64.sqrt(), [std::f64::consts::FRAC_PI_4, 0.0, 0.0])), 2);
        assert_eq!(count(block, &rod, turned(1.5, [0.0; 3])), 2);
    }
    assert_eq!(count(&rod, &rod, Pose::from_position([1.0, 0.0, 1.0]).unwrap()), 2);
    assert_eq!(count(&rod, &rod, turned(1.0, [0.0, 0.0, 1.0])), 1);
}

fn points_lie_on_both_shapes<V: Vector>() {
    let mut rng = fastrand::Rng::with_seed(5);
    let dot = Shape::<V>::ball(0.0).unwrap();
    for _ in 0..2000 {
        let shapes = [(); 2].map(|()| random_solid::<V>(&mut rng, 1.0));
        let [a, b] = [0, 1].map(|i| {
            let position = random_vector(&mut rng, 0.8);
            shapes[i].at(random_pose(&mut rng, position))
        });
        let (nearest, patch) = (a.separation(&b), a.patch(&b, 0.3));
        assert_eq!(patch.is_empty(), nearest.distance > 0.3);
        assert!(patch.is_empty() || patch.iter().any(|contact| (contact.distance - nearest.distance).abs() < 1e-8));
        for contact in patch.iter() {
            assert!(a.within(&dot.at(Pose::from_position(contact.point_a).unwrap()), 1e-5));
            assert!(b.within(&dot.at(Pose::from_position(contact.point_b).unwrap()), 1e-5));
        }
    }
}

#[test]
fn a_patch_lies_on_both_shapes_and_holds_the_deepest_point() {
    points_lie_on_both_shapes::<Vec2>();
    points_lie_on_both_shapes::<Vec3>();
}

#[test]
fn an_edge_along_a_rim_keeps_its_whole_length() {
    let rotation = [-0.8348077367530514, 0.8049577014457401, -0.3447806923084227, 0.1874201531436368];
    let a = Shape::<Vec3>::cuboid([0.5473706346421685, 0.25977405010807286, 0.7088130780272619]).unwrap();
    let a = a.rounded(0.5419868943135051).unwrap();
    let b = Shape::cuboid([0.7896243519346333, 0.36976205683933633, 0.8313288661901557]).unwrap();
    let a = a.at(Pose::new([-0.32885616381596605, 0.30407872830426963, 0.7969989881145374], rotation).unwrap());
    let b = b.at(Pose::new([-1.1768141743040568, 1.989254807012694, 0.0734987779824171], rotation).unwrap());
    let patch = a.patch(&b, 1e-9);
    let span =
        patch.iter().flat_map(|p| patch.iter().map(move |q| (p.point_a - q.point_a).length())).fold(0.0, f64::max);
    assert!((span - 1.346).abs() < 1e-3, "{patch:?}");
}
