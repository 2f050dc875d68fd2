//! Which rings make a polygon, and what it weighs.

use fastrand::Rng;
use touchproof::Error;
use touchproof::d2::{Pose, Shape};

type Ring = Vec<[i32; 2]>;

fn edges(ring: &Ring) -> impl Iterator<Item = [[i32; 2]; 2]> {
    (0..ring.len()).map(|i| [ring[i], ring[(i + 1) % ring.len()]])
}

fn turn([a, b]: [[i32; 2]; 2], c: [i32; 2]) -> i32 {
    (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
}

fn doubled_area(ring: &Ring) -> i32 {
    edges(ring).map(|edge| turn(edge, [0, 0])).sum()
}

/// By brute force, for corners on multiples of 3: every face of the rings then has a whole-numbered point within it.
fn is_valid(rings: &[Ring]) -> bool {
    let all: Vec<_> = rings.iter().flat_map(edges).collect();
    let straddles = |p, [a, b]: [[i32; 2]; 2]| turn(p, a) * turn(p, b) < 0;
    let on = |edge @ [a, b]: [[i32; 2]; 2], p: [i32; 2]| turn(edge, p) == 0 && (a.min(b)..=a.max(b)).contains(&p);
    let winding = |p: [i32; 2]| -> i32 {
        let around = |(index, ring): (usize, &Ring)| {
            let rise = |[a, b]: [[i32; 2]; 2]| i32::from(b[1] > p[1]) - i32::from(a[1] > p[1]);
            let sense = if (doubled_area(ring) > 0) == (index == 0) { 1 } else { -1 };
            sense * edges(ring).filter(|&edge| rise(edge) * turn(edge, p) > 0).map(rise).sum::<i32>()
        };
        rings.iter().enumerate().map(around).sum()
    };
    let mut points = (0..13 * 13).map(|n| [n % 13, n / 13]).filter(|&p| all.iter().all(|&edge| !on(edge, p)));
    all.iter().all(|&p| all.iter().all(|&q| !(straddles(p, q) && straddles(q, p))))
        && points.all(|p| (0..=1).contains(&winding(p)))
}

fn polygon(rings: &[Ring]) -> Result<Shape, Error> {
    let floats: Vec<Vec<_>> =
        rings.iter().map(|ring| ring.iter().map(|point| point.map(f64::from)).collect()).collect();
    Shape::polygon_with_holes(&floats[0], &floats[1..])
}

#[test]
fn rings_on_a_small_grid_are_accepted_exactly_when_they_do_not_cross() {
    let (mut rng, mut valid) = (Rng::with_seed(5), 0);
    for _ in 0..20_000 {
        let mut ring = |most| (0..rng.usize(3..=most)).map(|_| [0; 2].map(|_| 3 * rng.i32(0..5))).collect();
        let mut rings: Vec<Ring> = vec![ring(8), ring(4), ring(3)];
        if rng.bool() {
            rings[0] = vec![[0, 0], [12, 0], [12, 12], [0, 12]];
        }
        rings.truncate(rng.usize(1..4));
        let built = polygon(&rings);
        if matches!(built, Err(Error::ShortRing { .. })) || rings.iter().any(|ring| doubled_area(ring) == 0) {
            continue;
        }
        assert_eq!(built.is_ok(), is_valid(&rings), "{rings:?}: {:?}", built.err());
        let Ok(shape) = built else { continue };
        valid += 1;
        let area = doubled_area(&rings[0]).abs() - rings[1..].iter().map(|ring| doubled_area(ring).abs()).sum::<i32>();
        assert_eq!(shape.mass_properties().volume, f64::from(area) / 2.0, "{rings:?}");
    }
    assert!(valid > 4000, "{valid}");
}

#[test]
fn a_fault_is_named_with_its_place() {
    let square = vec![[0, 0], [8, 0], [8, 8], [0, 8]];
    let message = |rings: &[Ring]| polygon(rings).unwrap_err().to_string();
    assert_eq!(message(&[vec![[0, 0], [4, 4], [4, 0], [0, 4]]]), "the outline crosses itself at (2.0, 2.0)");
    let through_a_vertex = vec![[0, 0], [2, 2], [6, 6], [6, -2], [2, 2], [0, 4]];
    assert_eq!(message(&[through_a_vertex]), "the outline crosses itself at (2.0, 2.0)");
    assert_eq!(message(&[square.clone(), vec![[6, 2], [10, 2], [6, 6]]]), "hole 1 crosses the outline at (8.0, 2.0)");
    let poking_left = vec![[-2, 4], [2, 2], [2, 4]];
    assert_eq!(message(&[square.clone(), poking_left]), "hole 1 crosses the outline at (0.0, 3.0)");
    let (outer_hole, inner_hole) = (vec![[1, 1], [7, 1], [1, 7]], vec![[2, 2], [3, 2], [2, 3]]);
    assert_eq!(
        polygon(&[square.clone(), outer_hole, inner_hole]).err(),
        Some(Error::StrayHole { hole: 2, at: [2.0; 2] })
    );
    assert_eq!(message(&[square, vec![[1, 1], [2, 2], [1, 1]]]), "hole 1 needs at least three points");
    assert!(
        Shape::polygon::<[f64; 2]>(&[]).is_err() && Shape::polygon(&[[0.0, 0.0], [1.0, 0.0], [f64::NAN, 1.0]]).is_err()
    );
}

#[test]
fn a_crossing_by_one_rounding_step_is_found_and_a_touch_is_not() {
    let notched = |depth: f64| Shape::polygon(&[[0.0, 0.1], [4.0, 0.1], [4.0, 3.0], [2.0, depth], [0.0, 3.0]]);
    assert!(notched(0.1).is_ok());
    assert!(matches!(notched(0.1f64.next_down()), Err(Error::RingsCross { at, .. }) if (at[0] - 2.0).abs() < 1e-9));
}

#[test]
fn a_frame_weighs_what_its_bars_do() {
    let frame = polygon(&[vec![[1, 0], [1, 4], [7, 4], [7, 0], [1, 0]], vec![[2, 1], [5, 1], [5, 3], [2, 3]]]).unwrap();
    let bar =
        |half: [f64; 2], at: [f64; 2]| (Shape::cuboid([half[1], half[0]]).unwrap(), Pose::new(at, [0.0, 1.0]).unwrap());
    let bars = [
        bar([3.0, 0.5], [4.0, 0.5]),
        bar([3.0, 0.5], [4.0, 3.5]),
        bar([0.5, 1.0], [1.5, 2.0]),
        bar([1.0; 2], [6.0, 2.0]),
    ];
    // A 6 by 4 plate less a 3 by 2 one, half a unit to the left.
    let shift = 6.0 * 0.5 / 18.0;
    let inertia = (24.0 * 52.0 / 12.0 - 6.0 * (13.0 / 12.0 + 0.25)) / 18.0 - shift * shift;
    for mass in [frame.mass_properties(), Shape::compound(&bars).unwrap().mass_properties()] {
        assert_eq!(mass.volume, 18.0);
        assert!((mass.center.x - 4.0 - shift).abs() + (mass.center.y - 2.0).abs() < 1e-13, "{mass:?}");
        assert!((mass.unit_inertia - inertia).abs() < 1e-13, "{mass:?}");
    }
    assert_eq!(frame.drawing().outlines.iter().map(Vec::len).collect::<Vec<_>>(), [4, 4]);
}

#[test]
fn convex_pieces_cover_a_polygon_and_leave_its_notch() {
    let notched = Shape::polygon(&[[0.0, 0.0], [4.0, 0.0], [4.0, 4.0], [2.0, 1.0], [0.0, 4.0]]).unwrap();
    let pieces = notched.convex_pieces().unwrap();
    let area: f64 = pieces.iter().map(|piece| piece.mass_properties().volume).sum();
    assert!((area - 10.0).abs() < 1e-12);
    assert!(pieces.iter().all(|piece| !piece.at(Pose::IDENTITY).contains([2.0, 2.0])));
    assert!(Shape::ball(1.0).unwrap().convex_pieces().is_none());
}
