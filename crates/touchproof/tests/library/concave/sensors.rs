//! Point clouds, height fields and voxel grids, against the witness's unions of balls, prisms and cubes.

use std::collections::BTreeSet;

use fastrand::Rng;
use touchproof::{Error, Motion, Pose, Ray, Shape, Vec2, Vec3, Vector, d2, d3};
use touchproof_witness as witness;
use touchproof_witness::{Form, Pair};

use super::made::{Maker, build};
use super::pairs::{check_built, check_rays_at};
use crate::catalogue::{self, Kind};
use crate::support::{between, pose, random_spin, random_vector, vector};

/// A shape for the library, the same for the witness, and the convex parts whose union it should be.
type Twins<V, const D: usize> = (Shape<V>, witness::Shape<D>, Vec<witness::Shape<D>>);

fn cloud<V: Vector, const D: usize>(maker: &mut Maker) -> Twins<V, D> {
    let count = [2, 5, 20, 90][maker.rng.usize(..4)];
    let mut points: Vec<[f64; D]> = (0..count).map(|_| maker.point(2)).collect();
    points[0][D - 1] = [0.0, f64::NAN, f64::INFINITY][maker.rng.usize(..3)];
    let radius = [0.0, 0.125, 0.25, 0.5, 0.75][maker.rng.usize(..5)] * maker.scale;
    let known = points.iter().filter(|point| point[D - 1].is_finite());
    let balls = known.map(|&point| witness::Shape::ball(radius).at(point)).collect();
    let given: Vec<V> = points.iter().map(|point| vector(point)).collect();
    (Shape::point_cloud(&given, radius).unwrap(), witness::Shape::point_cloud(&points, radius), balls)
}

fn height_field(maker: &mut Maker) -> Twins<Vec3, 3> {
    let (columns, rows) = (maker.rng.usize(2..6), maker.rng.usize(2..5));
    let mut heights: Vec<f64> = (0..columns * rows).map(|_| maker.point::<1>(1)[0]).collect();
    if columns > 3 && maker.rng.bool() {
        heights[maker.rng.usize(..rows) * columns + maker.rng.usize(2..columns)] = f64::NAN;
    }
    // The first base is as high as a height can be low, so the solid may pinch to nothing.
    let base = [Some(-maker.scale), Some(-2.0 * maker.scale), None][maker.rng.usize(..3)];
    let spacing = [maker.scale, 0.5 * maker.scale];
    let shape = Shape::height_field(&heights, columns, spacing, base).unwrap();
    let lowest = heights.iter().copied().fold(f64::INFINITY, f64::min);
    let floor =
        base.unwrap_or(lowest - 0.1 * f64::max((columns - 1) as f64 * spacing[0], (rows - 1) as f64 * spacing[1]));
    let post = |at: usize| {
        [floor, heights[at]].map(|z| [(at % columns) as f64 * spacing[0], (at / columns) as f64 * spacing[1], z])
    };
    let cells = (0..columns * (rows - 1))
        .filter(|at| at % columns < columns - 1)
        .map(|at| [at, at + 1, at + columns + 1, at + columns]);
    let halves = cells
        .filter(|cell| cell.iter().all(|&at| !heights[at].is_nan()))
        .flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]);
    let prisms = halves.map(|corners| witness::Shape::convex(corners.map(post).as_flattened())).collect();
    (shape, witness::Shape::height_field(&heights, columns, spacing, base), prisms)
}

fn voxels(maker: &mut Maker) -> Twins<Vec3, 3> {
    let count = maker.rng.usize(1..30);
    let cells: Vec<[i32; 3]> = (0..count).map(|_| [(); 3].map(|()| maker.rng.i32(-1..2))).collect();
    let corner = |cell: &[i32; 3], bits: i32| {
        std::array::from_fn(|axis| f64::from(cell[axis] + (bits >> axis & 1)) * maker.scale)
    };
    let cubes = cells
        .iter()
        .map(|cell| witness::Shape::convex(&Vec::from_iter((0..8).map(|bits| corner(cell, bits)))))
        .collect();
    (Shape::voxels(&cells, maker.scale).unwrap(), witness::Shape::voxels(&cells, maker.scale), cubes)
}

fn agrees_with_the_oracle<V: Vector, const D: usize>(draw: fn(&mut Maker) -> Twins<V, D>, usual_count: u64) {
    let count = std::env::var("TOUCHPROOF_PAIRS").map_or(usual_count, |count| count.parse().unwrap());
    let (mut touching, mut hits) = (0, 0);
    for seed in 0..count {
        let scale = [1.0, 0.1, 1.0, 2f64.powi(-600), 2f64.powi(90)][seed as usize % 5];
        let mut maker = Maker { rng: Rng::with_seed(seed).fork(), scale, aligned: seed % 2 == 0, floors: true };
        let (shape, described, parts) = draw(&mut maker);
        let a = maker.placed(described.form, 1);
        let place = pose::<V>(&a.position, &a.rotation);
        let union = witness::Shape { form: Form::Compound { parts }, ..a.clone() }.solid().unwrap();
        hits += check_rays_at(&shape.at(place), &union, &mut maker, seed);

        let form = if seed % 3 == 0 { maker.concave(1) } else { maker.convex() };
        let mut b = maker.placed(form, 3);
        let (other, start) = build::<V, D>(&b);
        // Closing the gap leaves a pair that grazes.
        if let Some(gap) = shape.at(place).clearance(&other.at(start)).filter(|_| maker.rng.bool()) {
            (0..D).for_each(|i| b.position[i] -= gap.normal[i] * gap.distance);
        }
        let other = build::<V, D>(&b);
        let expected = union.touches(&b.solid().unwrap()).unwrap();
        assert_eq!(check_built(&Pair::new(format!("pair {seed}"), a, b), (shape, place), other).0, expected, "{seed}");
        touching += u64::from(expected);
    }
    assert!(hits * 8 > count && touching * 5 > count && touching * 5 < count * 4, "{hits} hits, {touching} touch");
}

#[test]
fn clouds_agree_with_the_oracle() {
    agrees_with_the_oracle(cloud::<Vec2, 2>, 100);
    agrees_with_the_oracle(cloud::<Vec3, 3>, 100);
}

#[test]
fn height_fields_agree_with_the_oracle() {
    agrees_with_the_oracle(height_field, 60);
}

#[test]
fn voxels_agree_with_the_oracle() {
    agrees_with_the_oracle(voxels, 60);
}

/// A cloud has its own tree and its own search, which a compound of the same balls does not share.
fn large_clouds_answer_as_compounds<V: Vector>() {
    let (rng, mut touching) = (&mut Rng::with_seed(5), 0);
    for round in 0..10 {
        let size = [1.0, 1e-3, 1e20, 1e-60, 1.0][round % 5];
        let (radius, centre) = ([0.0, 0.004, 0.05][round % 3] * size, random_vector::<V>(rng, size));
        // A noisy wall, a tight cluster and repeated points, in the last rounds with an outlier. Past 4,096 points,
        // the tree is built as it is searched.
        let mut points: Vec<V> =
            (0..if round % 4 == 1 { 4500 } else { 900 }).map(|_| random_vector(rng, 2.0 * size)).collect();
        points.iter_mut().for_each(|point| *point = V::from_fn(|i| point[i] * if i == 0 { 0.01 } else { 1.0 }));
        points.extend((0..60).map(|index| centre + random_vector::<V>(rng, 1e-5 * size) * f64::from(index % 2)));
        points.extend((round > 7).then(|| V::from_fn(|_| 1e5 * size)));
        let ball = Shape::<V>::ball(radius).unwrap();
        let parts: Vec<_> = points.iter().map(|&point| (ball.clone(), Pose::from_position(point).unwrap())).collect();
        let shapes = [Shape::point_cloud(&points, radius).unwrap(), Shape::compound(&parts).unwrap()];
        let [own, theirs] = shapes.each_ref().map(|shape| shape.mass_properties());
        let slack = 1e-9 * shapes[0].reach();
        assert!(own.volume == theirs.volume && (own.center - theirs.center).length() <= 1e-3 * slack);
        for kind in Kind::ALL {
            let (place, other) = (catalogue::pose::<V>(rng, size), kind.shape::<V>(rng, size));
            let [cloud, compound] = shapes.each_ref().map(|shape| shape.at(place));
            let (other, case) = (other.at(catalogue::pose(rng, 2.0 * size)), format!("{kind:?} in round {round}"));
            let expected = compound.separation(&other).distance;
            touching += usize::from(expected <= 0.0);
            assert_eq!([cloud.touches(&other), other.touches(&cloud)], [expected <= 0.0; 2], "{case}");
            let proof = cloud.proof(&other).unwrap();
            assert_eq!((proof.claims_touching(), proof.check(&compound, &other)), (expected <= 0.0, Ok(())), "{case}");
            assert_eq!(cloud.overlaps(&other), compound.overlaps(&other), "{case}");
            if expected > 0.0 {
                let found = other.separation(&cloud);
                assert!((found.distance - expected).abs() <= slack, "{case}: {found:?} for {expected}");
                let nearest = points[found.sub_shapes[1].part().unwrap()];
                assert!(((place.apply(nearest) - found.point_b).length() - radius).abs() <= slack, "{case}");
                for limit in [expected.next_down(), expected, expected.next_up()] {
                    assert_eq!(cloud.within(&other, limit), compound.within(&other, limit), "{case}");
                }
                let counts = [cloud, compound].map(|placed| placed.patch(&other, expected + 0.02 * size).len());
                assert_eq!(counts[0], counts[1], "{case}");
            } else if !matches!(kind, Kind::Surface) {
                assert!((cloud.separation(&other).distance - expected).abs() <= 1e3 * slack, "{case}");
            }
            let towards = place.position() - other.pose().position();
            if size == 1.0 && round < 8 {
                let spins = round % 2 == 1 && other.bounding_sphere().radius().is_finite();
                let motion = Motion::new(towards, random_spin::<V>(rng, f64::from(spins))).unwrap();
                let cast =
                    |placed| other.time_of_impact(motion, placed, Motion::still(), 1.0).unwrap().map(|hit| hit.time);
                let times = [&cloud, &compound].map(|placed| cast(placed).unwrap_or(2.0));
                assert!((times[0] - times[1]).abs() < 1e-4, "{case}: {times:?}");
            }
            let ray = Ray::new(other.pose().position(), towards + random_vector::<V>(rng, size)).unwrap();
            let times = [cloud, compound].map(|placed| placed.cast_ray(&ray).map(|hit| hit.time));
            assert_eq!(times[0], times[1], "{case}");
        }
    }
    assert!((20..110).contains(&touching), "{touching}");
}

#[test]
fn large_planar_clouds_answer_as_compounds() {
    large_clouds_answer_as_compounds::<Vec2>();
}

#[test]
fn large_spatial_clouds_answer_as_compounds() {
    large_clouds_answer_as_compounds::<Vec3>();
}

#[test]
fn two_large_clouds_are_as_far_apart_as_their_nearest_points() -> Result<(), Error> {
    let rng = &mut Rng::with_seed(8);
    let [own, theirs] = [(); 2].map(|()| Vec::from_iter((0..4200).map(|_| random_vector::<Vec3>(rng, 1.0))));
    let (a, b) = (d3::Shape::point_cloud(&own, 0.0)?, d3::Shape::point_cloud(&theirs, 0.0)?);
    let place = catalogue::pose::<Vec3>(rng, 0.5);
    let at_rest = a.at(Pose::IDENTITY);
    let gaps = theirs.iter().map(|&point| at_rest.nearest_point(place.apply(point)).unwrap().distance);
    let found = b.at(place).separation(&at_rest).distance;
    assert!(found > 0.0 && (found - gaps.fold(f64::MAX, f64::min)).abs() < 1e-12);
    Ok(())
}

#[test]
fn every_point_of_a_cloud_is_found_under_its_own_number() -> Result<(), Error> {
    let mut rng = Rng::with_seed(6);
    // The cells of the tree's grid hold one point, a few, thousands, and more than can be put off.
    let sizes = [(5000, 1.0, 0.0), (3000, 1e-3, -0.41), (39_000, 1e-3, 0.41)];
    let spreads = sizes.into_iter().flat_map(|(count, spread, at)| std::iter::repeat_n((spread, at), count));
    let place = |(spread, at)| random_vector::<Vec3>(&mut rng, spread) + Vec3::new(1e3 + at, 0.1 + at, at);
    let mut points: Vec<Vec3> = spreads.map(place).collect();
    points.iter_mut().step_by(7).for_each(|point| point.y = f64::NAN);
    let (cloud, cube) = (d3::Shape::point_cloud(&points, 0.0)?, d3::Shape::cuboid([1e-9; 3])?);
    let cloud = cloud.at(Pose::IDENTITY);
    for (number, &point) in points.iter().enumerate().filter(|(number, _)| number % 7 != 0) {
        assert_eq!(cloud.nearest_point(point)?.sub_shape.part(), Some(number));
        assert!(cloud.contains(point) && cloud.touches(&cube.at(Pose::from_position(point)?)));
    }
    Ok(())
}

/// Each triangle's corners, in an order that does not depend on how the mesh lists them.
fn triangles(shape: &d3::Shape) -> BTreeSet<BTreeSet<[u64; 3]>> {
    let drawing = shape.drawing();
    let bits = |corner: u32| <[f64; 3]>::from(drawing.vertices[corner as usize]).map(f64::to_bits);
    drawing.triangles.iter().map(|triangle| triangle.map(bits).into()).collect()
}

/// It is wide enough for fans in its base, and has holes that meet at a corner and at the rim.
#[test]
fn a_large_height_field_is_closed_and_has_the_volume_of_its_prisms() -> Result<(), Error> {
    let (mut rng, columns, rows) = (Rng::with_seed(7), 50, 35);
    let mut heights: Vec<f64> = (0..columns * rows).map(|_| between(&mut rng, 0.0, 1.0)).collect();
    for [column, row] in [[0, 0], [20, 20], [22, 22], [16, 3], [49, 30]] {
        heights[row * columns + column] = f64::NAN;
    }
    let field = Shape::height_field(&heights, columns, [0.5, 0.25], Some(-1.0))?;
    let cell = |at: usize| {
        let [a, b, c, d] = [at, at + 1, at + columns + 1, at + columns].map(|corner| heights[corner] + 1.0);
        (2.0 * (a + c) + b + d) / 6.0 * 0.125
    };
    let cells = (0..columns * (rows - 1)).filter(|at| at % columns < columns - 1);
    let volume: f64 = cells.map(cell).filter(|volume| !volume.is_nan()).sum();
    assert_eq!(field.open_edges(), 0);
    let theirs = build::<Vec3, 3>(&witness::Shape::height_field(&heights, columns, [0.5, 0.25], Some(-1.0))).0;
    assert!(triangles(&field) == triangles(&theirs));
    assert!((field.mass_properties().volume / volume - 1.0).abs() < 1e-12);
    let down = |x: f64, y: f64| field.at(Pose::IDENTITY).cast_ray(&Ray::new([x, y, 9.0], [0.0, 0.0, -1.0]).unwrap());
    assert!(down(10.1, 5.1).is_none());
    assert_eq!(down(0.9, 0.05).and_then(|hit| hit.sub_shape.triangle()), Some(0));
    Ok(())
}

#[test]
fn voxels_are_one_solid() -> Result<(), Error> {
    let cells: Vec<_> = (0..125).map(|index| [index % 5, index / 5 % 5, index / 25]).collect();
    let (block, pea) = (Shape::voxels(&cells, 1.0)?, d3::Shape::cuboid([0.5; 3])?);
    let (block, at) = (block.at(Pose::IDENTITY), |place: [f64; 3]| pea.at(Pose::from_position(place).unwrap()));
    assert_eq!(block.nearest_point([2.0, 2.5, 2.5])?.distance, -2.0);
    assert!(block.covers(&at([2.0; 3])) && !block.overlaps(&at([2.0, 2.0, 5.5])));
    assert!((block.shared_region(&at([2.0, 2.0, 5.25])).unwrap().volume - 0.25).abs() < 1e-12);
    let patch = block.patch(&at([2.0, 2.0, 5.5]), 0.0);
    assert!(patch.len() == 4 && patch.iter().all(|point| point.normal == Vec3::new(0.0, 0.0, 1.0)), "{patch:?}");

    let cavity: Vec<_> = cells.into_iter().filter(|&cell| cell != [2; 3]).collect();
    let hollow = Shape::voxels(&cavity, 1.0)?;
    assert!((hollow.mass_properties().volume - 124.0).abs() < 1e-12 && !hollow.at(Pose::IDENTITY).contains([2.5; 3]));
    assert!(triangles(&hollow) == triangles(&build::<Vec3, 3>(&witness::Shape::voxels(&cavity, 1.0)).0));
    assert_eq!(Shape::voxels(&[[i32::MAX; 3], [i32::MIN; 3]], 1.0)?.open_edges(), 0);
    Ok(())
}

#[test]
fn bad_readings_are_refused() {
    let cloud = |points: &[[f64; 2]], radius| d2::Shape::point_cloud(points, radius).unwrap_err();
    assert_eq!([cloud(&[], 1.0), cloud(&[[f64::NAN, 0.0]], 1.0)], [(); 2].map(|()| Error::Empty("a point cloud")));
    assert_eq!(
        [cloud(&[[2e30, 0.0]], 1.0), cloud(&[[0.0; 2]], -1.0)],
        [Error::TooLarge("a point"), Error::Negative("radius")]
    );

    let field =
        |heights: &[f64], columns, dx, base| Shape::height_field(heights, columns, [dx, 1.0], base).unwrap_err();
    for (count, columns) in [(4, 0), (4, 1), (4, 4), (5, 2)] {
        assert_eq!(field(&vec![0.0; count], columns, 1.0, None), Error::NoGrid { count, columns });
    }
    assert_eq!(field(&[0.0; 4], 2, 0.0, None), Error::Zero("spacing"));
    assert_eq!(field(&[0.0; 4], 2, 1.0, Some(0.5)), Error::BelowBase { height: 0.0, base: 0.5 });
    assert_eq!(field(&[0.0, 0.0, f64::NAN, 0.0], 2, 1.0, None), Error::Empty("a height field"));
    assert_eq!(field(&[0.0, 0.0, f64::INFINITY, 0.0], 2, 1.0, None), Error::NotFinite("a height"));

    assert_eq!(Shape::voxels(&[], 1.0).unwrap_err(), Error::Empty("a voxel grid"));
    assert_eq!(Shape::voxels(&[[0; 3]], 0.0).unwrap_err(), Error::Zero("size"));
}
