//! Contact patches have the normals of the whole shapes, not those of their pieces.

use touchproof::d3::{Pose, Shape, Vec3};
use touchproof::{Vector, d2};

use super::made::Soup;

#[test]
fn a_block_on_a_floor_of_triangles_stands_on_its_four_corners() {
    let floors = [Soup::block([4.0, 4.0, 0.5], 8), Soup::block([4.0, 4.0, 0.5], 1).inside_out()];
    let blocks = [Shape::cuboid([1.0, 1.0, 0.5]).unwrap(), Soup::block([1.0, 1.0, 0.5], 2).shape()];
    for (floor, block) in floors.iter().flat_map(|floor| blocks.iter().map(move |block| (floor.shape(), block))) {
        for (x, gap) in [(0.0, 0.0), (0.3, 0.0), (0.999, 0.01), (0.3, -1e-6)] {
            let (floor, block) =
                (floor.at(Pose::IDENTITY), block.at(Pose::from_position([x, 0.0, 1.0 + gap]).unwrap()));
            for (patch, up) in [(floor.patch(&block, 0.02), 1.0), (block.patch(&floor, 0.02), -1.0)] {
                assert_eq!(patch.len(), 4, "{x} {gap}: {patch:#?}");
                for point in patch.iter() {
                    assert!((point.normal - Vec3::new(0.0, 0.0, up)).length() < 1e-9, "{x} {gap}: {patch:#?}");
                    let off_corner = ((point.point_a.x - x).abs() - 1.0).abs() + (point.point_a.y.abs() - 1.0).abs();
                    assert!(off_corner + (point.distance - gap).abs() < 1e-9, "{x} {gap}: {patch:#?}");
                }
            }
            assert!((floor.separation(&block).normal.z - 1.0).abs() < 1e-9, "{x} {gap}");
        }
    }
}

#[test]
fn a_disc_in_a_corner_meets_both_walls() {
    let ell = d2::Shape::polygon(&[[0.0, 0.0], [5.0, 0.0], [5.0, 1.0], [1.0, 1.0], [1.0, 5.0], [0.0, 5.0]]).unwrap();
    let disc = d2::Shape::ball(1.0).unwrap();
    let patch = ell.at(d2::Pose::IDENTITY).patch(&disc.at(d2::Pose::from_position([2.0, 2.0]).unwrap()), 0.0);
    let mut found: Vec<_> = patch.iter().map(|point| [point.normal, point.point_a].map(<[f64; 2]>::from)).collect();
    found.sort_by(|p, q| p[0][0].total_cmp(&q[0][0]));
    let expected = [[[0.0, 1.0], [2.0, 1.0]], [[1.0, 0.0], [1.0, 2.0]]];
    assert_eq!(found.len(), 2);
    let numbers = found.as_flattened().as_flattened().iter().zip(expected.as_flattened().as_flattened());
    assert!(numbers.into_iter().all(|(x, y)| (x - y).abs() < 1e-12), "{found:?}");
}
