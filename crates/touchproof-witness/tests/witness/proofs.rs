use serde_json::json;
use touchproof_witness::{Flaw, Form, Proof, Shape};

use crate::{cubes, mesh, solid};

#[test]
fn an_axis_must_leave_a_strict_gap_the_right_way_round() {
    let a = solid(Shape::ball(2.0));
    let b = |y: f64| solid(Shape::ball(3.0).at([3.0, y]));
    let apart = b(4.0_f64.next_up());
    assert_eq!(Proof::axis([3.0, 4.0]).check(&a, &apart), Ok(()));
    assert_eq!(Proof::axis(["1/4", "1/3"]).check(&a, &apart), Ok(()));
    assert_eq!(Proof::axis([3.0, 4.0]).check(&a, &b(4.0)), Err(Flaw::ShadowsMeet));
    assert_eq!(Proof::axis([3.0, 4.0]).check(&apart, &a), Err(Flaw::ShadowsMeet));
    assert_eq!(Proof::axis([3.0, 4.001]).check(&a, &apart), Err(Flaw::ShadowsMeet));
    assert_eq!(Proof::axis([0.0, 0.0]).check(&a, &apart), Err(Flaw::ZeroAxis));
}

#[test]
fn an_axis_is_exact_for_curved_solids() {
    // Each reaches exactly `reach` along the axis.
    for (form, axis, reach) in [
        (Form::Cylinder { half_height: 2.0, radius: 1.0 }, [3.0, 4.0, 1.0], 7.0),
        (Form::Cone { half_height: 2.0, radius: 1.0 }, [3.0, 4.0, 1.0], 3.0),
        (Form::Cone { half_height: 4.0, radius: 1.0 }, [3.0, 4.0, 1.0], 4.0),
        (Form::Ellipsoid { radii: [1.0, 2.0, 2.0] }, [1.0, 1.0, 1.0], 3.0_f64),
    ] {
        let (curved, proof) = (solid(form), Proof::axis(axis));
        let point = |z| solid(Shape::ball(0.0).at([0.0, 0.0, z]));
        assert_eq!(proof.check(&curved, &point(reach.next_up())), Ok(()));
        assert_eq!(proof.check(&curved, &point(reach)), Err(Flaw::ShadowsMeet));
    }
    let egg = |x: f64| solid(Shape::from(Form::Ellipsoid { radii: [1.0, 2.0] }).turned([0.0, 1.0]).at([x, 0.0]));
    assert_eq!(Proof::axis([1.0, 0.0]).check(&egg(0.0), &egg(4.0_f64.next_up())), Ok(()));
    assert_eq!(Proof::axis([1.0, 0.0]).check(&egg(0.0), &egg(4.0)), Err(Flaw::ShadowsMeet));
}

#[test]
fn only_its_normal_parts_a_half_space_from_anything() {
    let (floor, ball) = (solid(Form::HalfSpace { normal: [0.0, 1.0] }), solid(Shape::ball(1.0).at([0.0, 5.0])));
    assert_eq!(Proof::axis([0.0, 2.0]).check(&floor, &ball), Ok(()));
    assert_eq!(Proof::axis([0.0, -2.0]).check(&ball, &floor), Ok(()));
    assert_eq!(Proof::axis([1e-300, 2.0]).check(&floor, &ball), Err(Flaw::ShadowsMeet));
    let cheat = Proof::simplex([([0.0, 4.0], [0.0, 0.0])]);
    assert_eq!(cheat.check(&floor, &ball), Err(Flaw::OutsideCore { index: 0, shape: 'a' }));
}

#[test]
fn a_simplex_must_reach_the_origin_with_points_of_the_cores() {
    let square = solid(Shape::cuboid([1.0, 1.0]));
    let disc = |x: f64| solid(Shape::ball(1.0).at([x, 0.25]));
    let side = [([1.0, 1.0], [0.0; 2]), ([1.0, -1.0], [0.0; 2])];
    assert_eq!(Proof::simplex(side).check(&square, &disc(2.0)), Ok(()));
    assert_eq!(Proof::simplex(side).check(&square, &disc(2.0_f64.next_up())), Err(Flaw::SimplexMisses));
    assert_eq!(Proof::simplex([side[0]]).check(&square, &disc(2.0)), Err(Flaw::SimplexMisses));
    assert_eq!(Proof::simplex([(["1", "1/4"], ["0", "0/7"])]).check(&square, &disc(2.0)), Ok(()));
    let mixed = Proof::simplex([(["1", "1/3"], ["0", "0"]), (["1", "-1/7"], ["0", "0"])]);
    assert_eq!(mixed.check(&square, &disc(2.0)), Ok(()));
    let on_the_rim = Proof::simplex([side[0], ([1.0, 0.25], [-1.0, 0.0])]);
    assert_eq!(on_the_rim.check(&square, &disc(2.0)), Err(Flaw::OutsideCore { index: 1, shape: 'b' }));
    assert_eq!(Proof::simplex([side[0]; 4]).check(&square, &disc(2.0)), Err(Flaw::SimplexSize { found: 4, most: 3 }));
    assert_eq!(Proof::Simplex(vec![]).check(&square, &disc(2.0)), Err(Flaw::SimplexSize { found: 0, most: 3 }));
}

#[test]
fn a_tetrahedron_must_hold_the_origin() {
    let corners = [[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
    let (hull, proof) = (solid(Shape::convex(&corners)), Proof::simplex(corners.map(|corner| (corner, [0.0; 3]))));
    let point = |z: f64| solid(Shape::ball(0.0).at([0.25, 0.25, z]));
    assert_eq!(proof.check(&hull, &point(0.25)), Ok(()));
    assert_eq!(proof.check(&hull, &point(0.5_f64.next_up())), Err(Flaw::SimplexMisses));
}

#[test]
fn a_simplex_on_a_curved_solid_needs_points_inside_it() {
    let can = solid(Form::Cylinder { half_height: 1.0, radius: 1.0 });
    let ball = solid(Shape::ball(4.0).at([3.0, 4.0, 0.0]));
    assert_eq!(Proof::simplex([(["3/5", "4/5", "0"], ["0"; 3])]).check(&can, &ball), Ok(()));
    let rounded = Proof::simplex([([0.6, 0.8, 0.0], [0.0; 3])]);
    assert_eq!(rounded.check(&can, &ball), Err(Flaw::OutsideCore { index: 0, shape: 'a' }));
}

#[test]
fn a_simplex_cannot_bridge_a_cavity() {
    let (hollow, point) = (solid(mesh(cubes(&[4.0, -2.0]))), solid(Shape::ball(0.0)));
    let bridge = Proof::simplex([([4.0; 3], [0.0; 3]), ([-4.0; 3], [0.0; 3])]);
    assert_eq!(bridge.check(&hollow, &point), Err(Flaw::NotConvex));
}

#[test]
fn proofs_are_read_from_json_and_bad_ones_refused() {
    assert_eq!(Proof::from_json(&json!({"axis": [1, "2/3"]})), Ok(Proof::Axis([1.0.into(), "2/3".into()])));
    let simplex = json!({"simplex": [{"a": [1, 2], "b": [3, 4]}]});
    assert_eq!(Proof::from_json(&simplex), Ok(Proof::simplex([([1.0, 2.0], [3.0, 4.0])])));
    for bad in [json!(null), json!({"axis": [1]}), json!({"axis": [1, null]}), json!({"simplex": [7]})] {
        assert!(matches!(Proof::<2>::from_json(&bad), Err(Flaw::Malformed(_))), "{bad}");
    }
    let ball = solid(Shape::ball(1.0));
    for bad in ["1/0", "1/-2", "x", "", "1.5", "1/2/3"] {
        assert_eq!(Proof::axis([bad, "1"]).check(&ball, &ball), Err(Flaw::BadCoordinate(bad.into())));
    }
    assert!(matches!(Proof::axis([f64::NAN, 1.0]).check(&ball, &ball), Err(Flaw::BadCoordinate(_))));
}
