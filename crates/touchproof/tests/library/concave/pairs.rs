//! Every query on random concave pairs, against the oracle.

use fastrand::Rng;
use touchproof::{Placed, Pose, Ray, Shape, Vec2, Vec3, Vector};
use touchproof_witness::{Pair, Solid};

use super::made::{Maker, Soup, build};
use crate::support::{for_witness, random_vector, vector};

fn random_pair<V: Vector, const D: usize>(seed: u64) -> Pair<D> {
    let mut rng = Rng::with_seed(seed).fork();
    let scale = [1.0, 1.0, 1.0, 0.1, 2f64.powi(-600), f64::from_bits(1 << 14), 2f64.powi(90)][rng.usize(..7)];
    let mut maker = Maker { aligned: rng.bool(), scale, rng: rng.fork(), floors: rng.bool() };
    let first = maker.concave(2);
    maker.floors ^= true;
    let forms = [first, if rng.bool() { maker.concave(2) } else { maker.convex() }];
    let mut shapes = forms.map(|form| maker.placed(form, rng.i32(1..4)));
    rng.shuffle(&mut shapes);
    let [mut a, mut b] = shapes;
    // Closing the gap leaves a pair that grazes.
    let ((first, at_a), (second, at_b)) = (build::<V, D>(&a), build::<V, D>(&b));
    if let Some(gap) = first.at(at_a).clearance(&second.at(at_b)).filter(|_| rng.bool()) {
        (0..D).for_each(|i| b.position[i] -= gap.normal[i] * gap.distance);
    }
    if rng.u8(..6) == 0 {
        [&mut a, &mut b].into_iter().for_each(|shape| shape.position[0] += 1e8 * scale.min(1.0));
    }
    Pair::new(format!("concave pair {seed}"), a, b)
}

fn largest<V: Vector>(vector: V) -> f64 {
    (0..V::DIM).map(|i| vector[i].abs()).fold(0.0, f64::max)
}

fn holds<V: Vector>(shape: &Placed<'_, V>, point: V, slack: f64) -> bool {
    shape.within(&Shape::ball(0.0).unwrap().at(Pose::from_position(point).unwrap()), slack)
}

/// Gives the verdict, and whether its proof is a tree.
fn check<V: Vector, const D: usize>(pair: &Pair<D>) -> (bool, bool) {
    check_built(pair, build::<V, D>(&pair.a), build::<V, D>(&pair.b))
}

/// The same for shapes of the library that should be those of the pair.
pub(super) fn check_built<V: Vector, const D: usize>(
    pair: &Pair<D>,
    (shape_a, pose_a): (Shape<V>, Pose<V>),
    (shape_b, pose_b): (Shape<V>, Pose<V>),
) -> (bool, bool) {
    let (a, b) = (shape_a.at(pose_a), shape_b.at(pose_b));
    let (solid_a, solid_b) = pair.solids().unwrap();
    let touching = solid_a.touches(&solid_b).unwrap();
    assert_eq!((a.touches(&b), b.touches(&a)), (touching, touching), "verdict of {pair}");
    assert_eq!(a.patch(&b, 0.0).is_empty(), !touching, "patch of {pair}");
    assert!(!touching || a.bounding_box().overlaps(&b.bounding_box()), "boxes of {pair}");
    let proof = a.proof(&b).unwrap_or_else(|| panic!("no proof of {pair}"));
    let checks = (proof.check(&a, &b), for_witness::<D>(&proof).check(&solid_a, &solid_b));
    assert_eq!((proof.claims_touching(), checks), (touching, (Ok(()), Ok(()))), "{proof:?} of {pair}");

    let size = shape_a.reach().max(shape_b.reach()).max(largest(pose_b.position() - pose_a.position()));
    let found = a.separation(&b);
    let slack = 1e-9 * size + 16.0 * f64::EPSILON * largest(found.point_a) + 1e-320;
    assert_eq!(found.distance <= 0.0, touching, "sign of {pair}");
    assert_eq!(a.clearance(&b), (!touching).then_some(found), "{pair}");
    assert!((found.normal.length() - 1.0).abs() < 1e-12, "{found:?} for {pair}");
    assert!(largest(found.point_b - found.point_a - found.normal * found.distance) <= slack, "{found:?} for {pair}");
    assert!(holds(&a, found.point_a, slack) && holds(&b, found.point_b, slack), "points {found:?} of {pair}");
    if touching {
        // No move that is shorter than the bound may part them.
        let mut rng = Rng::with_seed(0);
        let length = (-found.distance - slack).max(0.0);
        for way in (0..12).map(|_| random_vector::<V>(&mut rng, 1.0)).chain([found.normal]) {
            let moved = Pose::from_parts(pose_b.position() + way / way.length() * length, pose_b.rotation()).unwrap();
            assert!(a.touches(&shape_b.at(moved)), "{found:?} is too deep for {pair}");
        }
    } else {
        let distance = solid_a.distance(&solid_b).unwrap();
        assert!((found.distance - distance).abs() <= 1e-10 * size + 1e-321, "{found:?} is not {distance:e} for {pair}");
        for limit in [distance.next_down().max(0.0), distance, distance.next_up()] {
            assert_eq!(a.within(&b, limit), solid_a.within(&solid_b, limit).unwrap(), "within {limit:e} of {pair}");
        }
    }
    (touching, matches!(proof, touchproof::Proof::Tree(_)))
}

fn check_many<V: Vector, const D: usize>(usual_count: u64) {
    let count = std::env::var("TOUCHPROOF_PAIRS").map_or(usual_count, |count| count.parse().unwrap());
    let results: Vec<_> = (0..count).map(|seed| check::<V, D>(&random_pair::<V, D>(seed))).collect();
    for outcome in [(true, false), (false, false), (false, true)] {
        assert!(results.iter().filter(|&&result| result == outcome).count() * 40 > results.len(), "few {outcome:?}");
    }
}

#[test]
fn planar_pairs_agree_with_the_oracle() {
    check_many::<Vec2, 2>(1000);
}

#[test]
fn spatial_pairs_agree_with_the_oracle() {
    check_many::<Vec3, 3>(250);
}

fn check_rays_and_points<V: Vector, const D: usize>(count: u64) {
    let mut hits = 0;
    for seed in 0..count {
        let scale = [1.0, 0.1, 2f64.powi(-600), 2f64.powi(90)][seed as usize % 4];
        let mut maker = Maker { rng: Rng::with_seed(seed).fork(), scale, aligned: seed % 3 > 0, floors: true };
        let form = maker.concave::<D>(2);
        let described = maker.placed(form, 1);
        let (shape, pose) = build::<V, D>(&described);
        hits += check_rays_at(&shape.at(pose), &described.solid().unwrap(), &mut maker, seed);
    }
    assert!(hits * 4 > count, "{hits}");
}

/// Gives the number of rays that hit from outside.
pub(super) fn check_rays_at<V: Vector, const D: usize>(
    placed: &Placed<'_, V>,
    solid: &Solid<D>,
    maker: &mut Maker,
    seed: u64,
) -> u64 {
    let (mut hits, scale) = (0, maker.scale);
    for _ in 0..8 {
        let (origin, direction) = (maker.point::<D>(4), maker.point::<D>(1));
        let (start, along) = (vector::<V>(&origin), vector::<V>(&direction));
        let (case, inside) = (format!("{seed}: {origin:?} {direction:?}"), solid.contains(origin).unwrap());
        let nearest = placed.nearest_point(start).unwrap();
        assert_eq!((placed.contains(start), nearest.distance <= 0.0), (inside, inside), "{case}");
        assert!(largest(nearest.point + nearest.normal * nearest.distance - start) < 1e-9 * scale, "{case}");

        let ray = Ray::new(start, along).unwrap();
        let (hit, time) = (placed.cast_ray(&ray), solid.ray(origin, direction).unwrap());
        assert_eq!(hit.map(|hit| hit.time == 0.0), time.map(|_| inside), "{case}");
        let Some((hit, time)) = hit.zip(time).filter(|_| !inside) else { continue };
        hits += 1;
        assert!(hit.time <= time + 1e-9 && holds(placed, hit.point, 1e-9 * scale), "{case}: {hit:?} {time}");
        assert!((hit.normal.length() - 1.0).abs() < 1e-12 && hit.normal.dot(along) <= 0.0, "{case}: {hit:?}");
        let [until, before] = [time, time.next_down()].map(|end| placed.cast_ray(&ray.until(end).unwrap()));
        assert!(until.is_some() && before.is_none(), "{case}");
    }
    hits
}

#[test]
fn rays_and_points_agree_with_the_oracle() {
    check_rays_and_points::<Vec2, 2>(200);
    check_rays_and_points::<Vec3, 3>(100);
}

#[test]
fn a_ray_into_a_seam_gets_the_normal_of_the_face() {
    let block = Soup::block([1.0; 3], 2).shape();
    for (origin, direction) in
        [([0.0, 0.0, 3.0], [0.0, 0.0, -1.0]), ([-2.0, 0.5, 2.0], [2.5, 0.0, -1.0]), ([1.0, 0.0, 3.0], [0.0, 0.0, -1.0])]
    {
        let hit = block.at(Pose::IDENTITY).cast_ray(&Ray::new(origin, direction).unwrap()).unwrap();
        assert!(hit.normal == Vec3::new(0.0, 0.0, 1.0) && (hit.point.z - 1.0).abs() < 1e-14, "{hit:?}");
    }
    let nearest = block.at(Pose::IDENTITY).nearest_point([0.25, 0.0, 0.5]).unwrap();
    assert!(
        (nearest.point - Vec3::new(0.25, 0.0, 1.0)).length() + (nearest.distance + 0.5).abs() < 1e-15,
        "{nearest:?}"
    );
}

#[test]
fn curved_solids_meet_meshes_and_sit_in_compounds() {
    let hollow = Soup::block([3.0; 3], 2).and(Soup::block([1.0; 3], 3).inside_out()).shape();
    let hollow = hollow.at(Pose::IDENTITY);
    let curves = [Shape::cylinder(0.5, 0.25), Shape::cone(0.5, 0.25), Shape::ellipsoid([0.25, 0.25, 0.5])];
    for curve in curves.map(Result::unwrap) {
        let nested = Shape::compound(&[(curve.clone(), Pose::IDENTITY)]).unwrap();
        for shape in [&curve, &nested] {
            // In the cavity, through its wall, within the material, and outside.
            for (x, distance) in [(0.5, 0.25), (0.875, -0.125), (4.0, 0.75)] {
                let found = hollow.separation(&shape.at(Pose::from_position([x, 0.0, 0.0]).unwrap()));
                assert!((found.distance - distance).abs() < 1e-7, "{x}: {found:?}");
            }
            let buried = hollow.separation(&shape.at(Pose::from_position([2.0, 0.0, 0.0]).unwrap()));
            assert!((-1.25 - 1e-7..=-1.0).contains(&buried.distance), "{buried:?}");
        }
        let on_axis = |z: f64| nested.at(Pose::IDENTITY).contains([0.0, 0.0, z]);
        assert!(on_axis(0.5) && !on_axis(0.5f64.next_up()));
    }
}

#[test]
fn a_room_of_half_spaces_holds_a_mesh_off_at_any_distance() {
    let wall = |normal: [f64; 3], at| (Shape::half_space(normal).unwrap(), Pose::from_position(at).unwrap());
    let room =
        Shape::<Vec3>::compound(&[wall([0.0, 0.0, 1.0], [0.0; 3]), wall([-1.0, 0.0, 0.0], [9.0, 0.0, 0.0])]).unwrap();
    let (room, block) = (room.at(Pose::IDENTITY), Soup::block([1.0; 3], 2).shape());
    let at = |x: f64, z: f64| block.at(Pose::from_position([x, 1e6, z]).unwrap());
    assert_eq!(
        [at(0.0, 3.0), at(7.5, 3.0), at(0.0, -4.0)].map(|block| room.separation(&block).distance),
        [2.0, 0.5, -5.0]
    );
    assert_eq!(room.patch(&at(8.0, 1.0), 0.0).len(), 8);
    assert_eq!(room.bounding_sphere().radius(), f64::INFINITY);
}

#[test]
fn nested_poses_compose_without_rounding() {
    // Turning by a 3-4-5 angle and back again is exact, though neither matrix is in floats.
    let turn = |sense: f64| Pose::<Vec3>::new([0.0; 3], [0.0, 0.0, sense, 2.0]).unwrap();
    let cube = Shape::<Vec3>::cuboid([0.1; 3]).unwrap();
    let nested = (0..32).fold(cube.clone(), |inner, level| {
        Shape::compound(&[(inner, turn(if level < 16 { 1.0 } else { -1.0 }))]).unwrap()
    });
    let beside = |x: f64| cube.at(Pose::from_position([x, 0.2, 0.0]).unwrap());
    assert!(nested.at(Pose::IDENTITY).touches(&beside(0.2)));
    assert!(!nested.at(Pose::IDENTITY).touches(&beside(0.2f64.next_up())));
    assert!(Shape::compound(&[(nested, Pose::IDENTITY)]).unwrap_err().to_string().contains("32 deep"));
}

#[test]
fn compounds_of_nothing_or_of_billions_are_refused() {
    assert!(Shape::<Vec2>::compound(&[]).is_err());
    let many = |shape: &Shape<Vec2>| Shape::compound(&vec![(shape.clone(), Pose::IDENTITY); 2000]);
    let row = many(&Shape::ball(1.0).unwrap()).unwrap();
    assert!(many(&row).unwrap_err().to_string().contains("a million"));
    assert!(row.rounded(1.0).is_err());
}
