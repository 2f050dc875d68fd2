//! Overlap, cover and shared volume: against a count of lattice cells, against invariants, and at round ties.

use std::any::Any;
use std::f64::consts::PI;

use fastrand::Rng;
use touchproof::{Batch, Placed, Pose, Scene, Shape, Vec2, Vec3, Vector, d2, d3};

use crate::concave::made::{Maker, Soup, build};
use crate::support::{array, pose, random_pose, random_vector, vector};

const SIDE: i32 = 4;

fn count(usual: u64) -> u64 {
    std::env::var("TOUCHPROOF_PAIRS").map_or(usual, |count| count.parse().unwrap())
}

/// A union of boxes on a lattice, as their lowest and highest corners. They may overlap, or have no thickness.
#[derive(Debug)]
struct Boxes<const D: usize>(Vec<[[i32; D]; 2]>);

impl<const D: usize> Boxes<D> {
    fn random(rng: &mut Rng, most: usize, side: i32) -> Self {
        let thinnest = i32::from(rng.u8(..3) > 0);
        let each = |_| {
            let low: [i32; D] = std::array::from_fn(|_| rng.i32(0..SIDE));
            [low, low.map(|low| (low + rng.i32(thinnest..=side)).min(SIDE))]
        };
        Self((0..most).map(each).collect())
    }

    /// Coordinates count half steps, so a point stands for a vertex, an edge, a face or a cell of the lattice.
    fn holds(&self, point: [i32; D]) -> bool {
        self.0.iter().any(|[low, high]| (0..D).all(|i| (2 * low[i]..=2 * high[i]).contains(&point[i])))
    }

    fn has_in_interior(&self, point: [i32; D]) -> bool {
        let cell = |corner: usize| std::array::from_fn(|i| (point[i] - (corner >> i & 1) as i32) | 1);
        (0..1 << D).all(|corner| self.holds(cell(corner)))
    }

    /// A compound of boxes and hulls, or in 3D also one mesh with a shell for each box.
    fn shape<V: Vector>(&self, rng: &mut Rng, scale: f64) -> Shape<V> {
        let halves = self
            .0
            .iter()
            .map(|[low, high]| [1, -1].map(|sign| V::from_fn(|i| f64::from(high[i] + sign * low[i]) / 2.0 * scale)));
        if D == 3 && rng.bool() {
            let shell = |[center, half]: [V; 2]| Soup::block(array(half), rng.i32(1..3)).moved(array(center));
            let mesh = halves.map(shell).fold(Soup::default(), Soup::and);
            let mesh = if rng.bool() { mesh.inside_out() } else { mesh }.shape();
            return (&mesh as &dyn Any).downcast_ref::<Shape<V>>().unwrap().clone();
        }
        let part = |[center, half]: [V; 2]| {
            let corner = |signs: usize| center + V::from_fn(|i| if signs >> i & 1 == 0 { half[i] } else { -half[i] });
            match rng.bool() {
                true => (Shape::cuboid(half).unwrap(), Pose::from_position(center).unwrap()),
                false => (Shape::convex(&Vec::from_iter((0..1 << D).map(corner))).unwrap(), Pose::IDENTITY),
            }
        };
        Shape::compound(&halves.map(part).collect::<Vec<_>>()).unwrap()
    }
}

fn lattice<V: Vector, const D: usize>(count: u64) {
    let steps = 2 * SIDE + 1;
    let points = || (0..steps.pow(D as u32)).map(|n| std::array::from_fn(|i| n / steps.pow(i as u32) % steps));
    let mut seen = [0; 4];
    for seed in 0..count {
        let rng = &mut Rng::with_seed(seed).fork();
        let [many, few, side] = [rng.usize(1..7), rng.usize(1..3), rng.usize(1..4)];
        let (first, second) = (Boxes::<D>::random(rng, many, SIDE), Boxes::<D>::random(rng, few, side as i32));
        let enters = |p: &Boxes<D>, q: &Boxes<D>| points().any(|point| p.holds(point) && q.has_in_interior(point));
        let covers = |p: &Boxes<D>, q: &Boxes<D>| points().all(|point| p.holds(point) || !q.holds(point));
        let is_shared_cell =
            |point: &[i32; D]| point.iter().all(|x| x % 2 == 1) && first.holds(*point) && second.holds(*point);
        let truth =
            [enters(&first, &second) || enters(&second, &first), covers(&first, &second), covers(&second, &first)];

        let scale = [1.0, 1.0, 2f64.powi(-600), 2f64.powi(90)][rng.usize(..4)];
        let (a, b) = (first.shape::<V>(rng, scale), second.shape::<V>(rng, scale));
        let position = random_vector::<V>(rng, 100.0 * scale);
        let pose = if rng.bool() { random_pose(rng, position) } else { Pose::IDENTITY };
        let (a, b, case) = (a.at(pose), b.at(pose), format!("{seed}: {first:?} and {second:?}"));
        let found = a.relation(&b);
        assert_eq!([found.overlapping, found.a_covers_b, found.b_covers_a], truth.map(Some), "{case}");
        assert_eq!([b.overlaps(&a), a.covers(&b), b.covers(&a)], truth, "{case}");
        let (cells, unit) = (points().filter(is_shared_cell).count(), scale.powi(D as i32));
        assert_eq!(found.shared.is_some(), cells > 0, "{case}");
        let volume = found.shared.map_or(0.0, |shared| shared.volume);
        assert!((volume - cells as f64 * unit).abs() <= 1e-11 * unit + f64::MIN_POSITIVE, "{volume:e} for {case}");
        let kinds = [truth[0], truth[1], !truth[0] && a.touches(&b), truth[0] && cells == 0];
        (0..4).for_each(|kind| seen[kind] += u64::from(kinds[kind]));
    }
    assert!(seen.iter().all(|&seen| seen * 50 > count), "{seen:?}");
}

#[test]
fn unions_of_boxes_relate_as_their_lattice_cells_do() {
    lattice::<Vec2, 2>(count(1000));
    lattice::<Vec3, 3>(count(250));
}

/// By the divergence theorem, about a point near it.
fn volume_within<V: Vector>(facets: &[Vec<V>]) -> f64 {
    let cone = |facet: &Vec<V>| {
        let arm = |index: usize| (facet[index] - facets[0][0]).to_3d();
        let fan = (2..facet.len()).map(|i| arm(0).dot(arm(i - 1).cross(arm(i))) / 6.0);
        if V::DIM == 2 { arm(0).cross(arm(1)).z / 2.0 } else { fan.sum() }
    };
    facets.iter().map(cone).sum()
}

fn invariants<V: Vector, const D: usize>(count: u64) {
    let (mut shared, mut covered) = (0, 0);
    for seed in 0..count {
        let mut rng = Rng::with_seed(seed).fork();
        let mut maker = Maker { aligned: rng.bool(), scale: 1.0, rng: rng.fork(), floors: rng.bool() };
        let first = maker.concave::<D>(1);
        maker.floors = false;
        let forms = [first, if rng.bool() { maker.concave(1) } else { maker.convex() }];
        let described = forms.map(|form| maker.placed(form, 1));
        let [(shape_a, pose_a), (shape_b, pose_b), (copy, _)] = [0, 1, 1].map(|side| build::<V, D>(&described[side]));
        let (a, b) = (shape_a.at(pose_a), shape_b.at(pose_b));
        let case = format!("{seed}: {} {}", described[0].to_json(), described[1].to_json());
        let (found, mirrored) = (a.relation(&b), b.relation(&a));
        assert_eq!(found.overlapping, mirrored.overlapping, "{case}");
        assert!(a.touches(&b) || [found.overlapping, found.a_covers_b, found.b_covers_a] == [Some(false); 3], "{case}");
        assert!(b.covers(&copy.at(pose_b)), "{case}");

        let volume = found.shared.map_or(0.0, |shared| shared.volume);
        assert!((mirrored.shared.map_or(0.0, |shared| shared.volume) - volume).abs() < 1e-10, "{case}");
        let facets = a.shared_boundary(&b);
        let is_flat = !case.replace("\"radius\":0.0", "").contains("radius");
        assert!(
            (volume_within(&facets) - volume).abs() <= 1e-10 + if is_flat { 0.0 } else { 0.01 * volume },
            "{volume:e} for {case}"
        );
        for (region, i) in found.shared.iter().filter(|_| is_flat).flat_map(|region| (0..D).map(move |i| (region, i))) {
            let along = || facets.iter().flatten().map(|corner| corner[i]);
            let ends = [
                along().fold(f64::MAX, f64::min) - region.bounds.min[i],
                along().fold(f64::MIN, f64::max) - region.bounds.max[i],
            ];
            assert!(ends.iter().all(|error| error.abs() < 1e-10), "{region:?} for {case}");
        }

        const SAMPLES: u32 = 2000;
        let bounds = b.bounding_box();
        let (sides, mut in_both) = (bounds.max - bounds.min, 0);
        for _ in 0..SAMPLES {
            let point = bounds.min + V::from_fn(|i| sides[i] * rng.f64());
            let (in_a, in_b) = (a.contains(point), b.contains(point));
            assert!(!(in_b && !in_a && found.a_covers_b == Some(true)), "{point:?} for {case}");
            assert!(!(in_a && !in_b && found.b_covers_a == Some(true)), "{point:?} for {case}");
            in_both += u32::from(in_a && in_b);
        }
        let per_sample = (0..D).map(|i| sides[i]).product::<f64>() / f64::from(SAMPLES);
        let deviation = (f64::from(in_both) + 1.0).sqrt() * per_sample;
        assert!((volume - f64::from(in_both) * per_sample).abs() <= 6.0 * deviation + 1e-9, "{volume:e} for {case}");
        (shared, covered) = (shared + u64::from(volume > 0.0), covered + u64::from(a.covers(&b)));
    }
    assert!(shared * 5 > count && covered * 50 > count, "{shared} and {covered}");
}

#[test]
fn shapes_of_every_kind_agree_with_their_own_points_and_boundaries() {
    invariants::<Vec2, 2>(count(400));
    invariants::<Vec3, 3>(count(100));
}

fn at<V: Vector>(shape: &Shape<V>, position: impl AsRef<[f64]>) -> Placed<'_, V> {
    shape.at(pose(position.as_ref(), &[]))
}

#[test]
fn rounded_shapes_mate_and_fit_to_the_last_bit() -> Result<(), touchproof::Error> {
    let (ball, large) = (d3::Shape::ball(1.0)?, d3::Shape::ball(4.0)?);
    let (cube, floor) = (d3::Shape::cuboid([3.0; 3])?, d3::Shape::half_space([0.0, 0.0, 0.1])?);
    let halves = Soup::block([2.0, 3.0, 3.0], 1)
        .moved([-1.0, 0.0, 0.0])
        .and(Soup::block([2.0, 3.0, 3.0], 2).moved([1.0, 0.0, 0.0]));
    let slab = d3::Shape::cuboid([1.5, 3.0, 3.0])?;
    let slabs =
        d3::Shape::compound(&[(slab.clone(), pose(&[-1.5, 0.0, 0.0], &[])), (slab, pose(&[1.5, 0.0, 0.0], &[]))])?;
    let (pillow, mesh, halves) = (cube.rounded(0.5)?, Soup::block([3.0; 3], 3).shape(), halves.shape());
    let solids =
        [(&large, 4.0), (&cube, 3.0), (&pillow, 3.5), (&floor, 0.0), (&mesh, 3.0), (&halves, 3.0), (&slabs, 3.0)];
    for (index, (solid, top)) in solids.into_iter().enumerate() {
        let (solid, ball) = (solid.at(Pose::IDENTITY), |z: f64| at(&ball, [0.0, 0.0, z]));
        let (resting, within): (f64, f64) = (top + 1.0, top - 1.0);
        assert!(solid.touches(&ball(resting)) && !solid.overlaps(&ball(resting)), "{index}");
        assert!(ball(resting.next_down()).shared_region(&solid).is_some_and(|shared| shared.volume < 1e-20), "{index}");
        assert!(solid.covers(&ball(within)) && !ball(within).covers(&solid), "{index}");
        assert_eq!(solid.relation(&ball(within.next_up())).a_covers_b, Some(false), "{index}");
    }
    // A peg that fills its hole, and one that is a bit too large for it.
    let square = |half: f64| [[-half, -half], [half, -half], [half, half], [-half, half]];
    let plate = d2::Shape::polygon_with_holes(&square(2.0), &[square(1.0)])?;
    for (radius, overlaps) in [(1.0, false), (1f64.next_up(), true)] {
        assert_eq!(plate.at(Pose::IDENTITY).overlaps(&d2::Shape::ball(radius)?.at(Pose::IDENTITY)), overlaps);
    }
    Ok(())
}

/// Whether parts overlap a shape and cover it. Neither is left open, or changed by a pose that both stand under.
fn relate<V: Vector>(parts: &[(&Shape<V>, &[f64])], other: (&Shape<V>, &[f64])) -> [bool; 2] {
    let compound = |parts: &[(&Shape<V>, &[f64])]| {
        Shape::compound(&Vec::from_iter(parts.iter().map(|&(shape, at)| (shape.clone(), pose(at, &[]))))).unwrap()
    };
    let (a, b) = (compound(parts), compound(&[other]));
    // A 2D rotation changes lengths by round-off, but no radius.
    let turned = if V::DIM == 2 { Pose::IDENTITY } else { random_pose(&mut Rng::with_seed(1), V::from_fn(|_| 10.1)) };
    let verdicts = [a.at(turned).overlaps(&b.at(turned)), a.at(turned).covers(&b.at(turned))];
    // The volume of what is covered is slow, and a cover that is true is not open.
    if verdicts[1] && other.0.mass_properties().volume > 0.0 {
        return verdicts;
    }
    let plain = a.at(Pose::IDENTITY).relation(&b.at(Pose::IDENTITY));
    assert_eq!([plain.overlapping, plain.a_covers_b], verdicts.map(Some));
    verdicts
}

#[test]
fn rounded_parts_cover_together_to_the_last_bit() -> Result<(), touchproof::Error> {
    // Balls of radius 5 at x = -3 and 3 meet in a circle of radius 4.
    let (ball, disc) = (d3::Shape::ball(5.0)?, d2::Shape::ball(5.0)?);
    let balls = [(&ball, &[-3.0, 0.0, 0.0][..]), (&ball, &[3.0, 0.0, 0.0])];
    for (waist, covers) in [(4.0 - 1e-3, true), (4.0, true), (4f64.next_up(), false), (4.0 + 1e-3, false)] {
        let rhombus = [[-7.0, 0.0, 0.0], [7.0, 0.0, 0.0], [0.0, waist, 0.0], [0.0, 0.0, 1.0], [0.0, -1.0, -1.0]];
        let chord = d3::Shape::convex(&[[-5.0, waist, 0.0], [4.0, waist, 0.0]])?;
        for inner in [d3::Shape::ball(waist)?, d3::Shape::convex(&rhombus)?, chord] {
            assert_eq!(relate(&balls, (&inner, &[0.0; 3]))[1], covers, "{waist} {inner:?}");
        }
        let ell = [[-5.0, -1.0], [5.0, -1.0], [5.0, waist], [-1.0, waist], [-1.0, 0.0], [-5.0, 0.0]];
        for inner in [d2::Shape::ball(waist)?, d2::Shape::polygon(&ell)?] {
            assert_eq!(relate(&[(&disc, &[-3.0, 0.0]), (&disc, &[3.0, 0.0])], (&inner, &[0.0; 2]))[1], covers);
        }
    }
    // A capsule in two shorter ones, and in a rectangle with a disc at each end.
    let rod = |half: f64, radius: f64| d3::Shape::convex(&[[-half, 0.0, 0.0], [half, 0.0, 0.0]])?.rounded(radius);
    let (short, long, middle) = (rod(0.75, 1.0)?, rod(1.25, 1.0)?, d2::Shape::cuboid([2.0, 5.0])?);
    for (scale, covers) in [(1.0 - 1e-6, true), (1.0, true), (1.0 + 1e-12, false)] {
        let rods = [(&short, &[-1.25, 0.0, 0.0][..]), (&long, &[0.75, 0.0, 0.0])];
        assert_eq!(relate(&rods, (&rod(2.0, scale)?, &[0.0; 3]))[1], covers, "{scale}");
        let stadium = d2::Shape::convex(&[[-2.0, 0.0], [2.0, 0.0]])?.rounded(5.0 * scale)?;
        let parts = [(&disc, &[-2.0, 0.0][..]), (&middle, &[0.0; 2]), (&disc, &[2.0, 0.0])];
        assert_eq!(relate(&parts, (&stadium, &[0.0; 2]))[1], covers, "{scale}");
    }
    // A ball and a box that come close to the crease between two parallel capsules.
    let log = rod(9.0, 5.0)?;
    for (waist, covers) in [(4.0 - 1e-9, true), (4.0 + 1e-9, false)] {
        for inner in [d3::Shape::ball(waist)?, d3::Shape::cuboid([2.0, 1.0, waist])?] {
            let logs = [(&log, &[0.0, -3.0, 0.0][..]), (&log, &[1.0, 3.0, 0.0])];
            assert_eq!(relate(&logs, (&inner, &[0.0; 3]))[1], covers, "{waist} {inner:?}");
        }
    }
    Ok(())
}

#[test]
fn what_rests_on_rounded_parts_overlaps_them_only_in_a_seam() -> Result<(), touchproof::Error> {
    let (ball, cube) = (d3::Shape::ball(1.0)?, d3::Shape::cuboid([1.0; 3])?);
    let pillow = d3::Shape::cuboid([0.5; 3])?.rounded(0.5)?;
    let sheet = d3::Shape::cuboid([4.0, 4.0, 0.0])?;
    let wire = d3::Shape::convex(&[[-4.0, 0.0, 0.0], [4.0, 0.0, 0.0]])?;
    for (other, flat_half) in [(&ball, None), (&pillow, Some(0.5)), (&cube, Some(1.0))] {
        for thin in [&sheet, &wire] {
            let beside = [(&pillow, &[0.0, 0.0, -1.0][..]), (other, &[1.0, 0.0, -1.0])];
            assert!(!relate(&beside, (thin, &[0.0; 3]))[0]);
        }
        // From opposite sides, the flat faces must share an area.
        let last: f64 = 0.5 + flat_half.unwrap_or(0.0);
        for (x, is_shared) in [(0.0, true), (last.next_down(), true), (last, false)] {
            let opposite = [(&pillow, &[0.0, 0.0, -1.0][..]), (other, &[x, 0.0, 1.0])];
            assert_eq!(relate(&opposite, (&sheet, &[0.0; 3]))[0], is_shared && flat_half.is_some(), "{x}");
        }
    }
    assert!(!relate(&[(&ball, &[0.0, 0.0, -1.0]), (&ball, &[0.0, 0.0, 1.0])], (&wire, &[0.0; 3]))[0]);
    let (tile, line) = (d2::Shape::cuboid([0.5; 2])?.rounded(0.5)?, d2::Shape::convex(&[[-4.0, 0.0], [4.0, 0.0]])?);
    for (other, overlaps) in [([0.5, 1.0], true), ([1.0, 1.0], false), ([0.5, -1.0], false)] {
        assert_eq!(relate(&[(&tile, &[0.0, -1.0]), (&tile, &other)], (&line, &[0.0; 2]))[0], overlaps);
    }
    Ok(())
}

#[test]
fn a_point_or_a_wire_between_rounded_parts_is_inside_only_between_flat_faces() -> Result<(), touchproof::Error> {
    let (ball, cube, point) = (d3::Shape::ball(1.0)?, d3::Shape::cuboid([1.0; 3])?, d3::Shape::convex(&[[0.0; 3]])?);
    let (pillow, wire) = (d3::Shape::cuboid([0.5; 3])?.rounded(0.5)?, d3::Shape::cuboid([0.25, 0.0, 0.0])?);
    let log = wire.rounded(1.0)?;
    for thin in [&point, &wire] {
        let is_inside = |below: &d3::Shape, above: &d3::Shape, aside: f64| {
            relate(&[(below, &[0.0, 0.0, -1.0]), (above, &[0.0, aside, 1.0])], (thin, &[0.0; 3]))[0]
        };
        for other in [&ball, &log, &pillow, &cube] {
            assert!(!is_inside(&ball, other, 0.0) && !is_inside(other, &log, 0.0), "{thin:?} {other:?}");
        }
        assert!(is_inside(&pillow, &pillow, 0.0) && is_inside(&pillow, &pillow, 0.5f64.next_down()));
        assert!(!is_inside(&pillow, &pillow, 0.5) && !is_inside(&cube, &pillow, -0.5));
    }
    let (disc, dot) = (d2::Shape::ball(1.0)?, d2::Shape::convex(&[[0.0; 2]])?);
    let tile = d2::Shape::cuboid([0.5; 2])?.rounded(0.5)?;
    for (other, x, is_inside) in [(&disc, 0.0, false), (&tile, 0.25, true), (&tile, 0.5, false)] {
        assert_eq!(relate(&[(&tile, &[0.0, -1.0]), (other, &[x, 1.0])], (&dot, &[0.0; 2]))[0], is_inside);
    }
    Ok(())
}

/// Grows a shape within a compound until it is not covered. Up to there its points are, and soon after some are not.
fn growth<V: Vector>(count: u64) {
    for seed in 0..count {
        let rng = &mut Rng::with_seed(seed).fork();
        let mut core = |most: usize, size: f64| -> Vec<V> {
            (0..rng.usize(1..=most)).map(|_| random_vector::<V>(rng, size)).collect()
        };
        let mut parts: Vec<_> = (0..3).map(|_| Shape::convex(&core(3, 0.4)).unwrap().rounded(1.0).unwrap()).collect();
        parts.push(Shape::cuboid(V::from_fn(|i| 0.5 + 0.4 * i as f64)).unwrap());
        let corners = core(4, 1.0);
        let (radius, place) =
            (if corners.len() == 1 || rng.bool() { 0.5 } else { 0.0 }, random_pose(rng, V::from_fn(|_| 0.1)));
        let outer = Shape::compound(&Vec::from_iter(parts.into_iter().map(|part| (part, Pose::IDENTITY)))).unwrap();
        let outer = outer.at(Pose::IDENTITY);
        let scaled = |scale: f64| {
            let core = Shape::convex(&Vec::from_iter(corners.iter().map(|&corner| corner * scale))).unwrap();
            core.rounded(radius * scale).unwrap()
        };
        let (mut covered, mut bare) = (0.0, 64.0);
        while bare - covered > 1e-5 * bare {
            let scale = f64::midpoint(covered, bare);
            *(if outer.covers(&scaled(scale).at(place)) { &mut covered } else { &mut bare }) = scale;
        }
        assert_eq!(outer.relation(&scaled(bare).at(place)).a_covers_b, Some(false), "seed {seed}");
        let mut has_bare_point = |scale: f64| {
            let shape = scaled(scale);
            (0..4000).any(|_| {
                let from = random_vector::<V>(rng, 3.0 * scale);
                let ends =
                    [from, random_vector(rng, scale)].map(|from| shape.at(place).nearest_point(from).unwrap().point);
                let point = ends[0] + (ends[1] - ends[0]) * rng.f64().powi(4);
                outer.nearest_point(point).unwrap().distance > 0.0
            })
        };
        assert!(!has_bare_point(covered) && has_bare_point(1.2 * bare), "seed {seed}");
    }
}

#[test]
fn a_growing_shape_leaves_rounded_parts_where_its_points_do() {
    growth::<Vec2>(count(4));
    growth::<Vec3>(count(2));
}

#[test]
fn a_ball_covers_a_point_within_rounding_of_its_surface_exactly_if_it_touches_it() {
    let (rng, point) = (&mut Rng::with_seed(1), d3::Shape::ball(0.0).unwrap());
    for _ in 0..500 {
        let [center, place] = [(); 2].map(|()| random_vector::<Vec3>(rng, 1.0) * (1.0 + rng.f64()));
        let (distance, point) = ((place - center).length(), point.at(Pose::from_position(place).unwrap()));
        for radius in [distance.next_down(), distance.next_up()] {
            let ball = d3::Shape::ball(radius).unwrap();
            let ball = ball.at(Pose::from_position(center).unwrap());
            assert_eq!(ball.covers(&point), ball.touches(&point), "{center:?} {place:?} {radius}");
        }
    }
}

#[test]
fn faces_that_cross_at_a_slight_angle_leave_the_volume_accurate() -> Result<(), touchproof::Error> {
    let (rng, slab, block) =
        (&mut Rng::with_seed(1), Soup::block([3.0, 3.0, 1.0], 1).shape(), Soup::block([1.0; 3], 1).shape());
    for tilt in [1e-5, 1e-7, 1e-9, 1e-11] {
        // The block's top and bottom each stick out of the slab as a wedge, whose volume is the tilt.
        let (whole, (sin, cos)) = (random_pose(rng, Vec3::new(0.1, 0.1, 0.1)), f64::sin_cos(tilt / 2.0));
        let tilted = d3::Pose::new([0.3, 0.2, 0.0], [sin, 0.0, 0.0, cos])?;
        let volume = slab.at(whole).shared_region(&block.at(whole.compose(&tilted)?)).unwrap().volume;
        assert!((volume - (8.0 - 2.0 * tilt)).abs() < 1e-11 + 4.0 * tilt * tilt, "{tilt}: {volume}");
    }
    Ok(())
}

#[test]
fn curved_solids_are_decided_up_to_tangency() -> Result<(), touchproof::Error> {
    let (pin, cone, egg) =
        (d3::Shape::cylinder(1.0, 1.0)?, d3::Shape::cone(1.0, 1.0)?, d3::Shape::ellipsoid([0.5, 0.5, 1.0])?);
    let (cube, mesh, drum) =
        (d3::Shape::cuboid([3.0; 3])?, Soup::block([3.0; 3], 2).shape(), d3::Shape::cylinder(3.0, 2.0)?);
    for (outer, inner) in
        [&cube, &mesh, &drum].into_iter().flat_map(|outer| [&pin, &cone, &egg].map(|inner| (outer, inner)))
    {
        let relation = |z: f64| outer.at(Pose::IDENTITY).relation(&at(inner, [0.25, 0.0, z]));
        assert_eq!([4.0, 4.0 - 1e-8].map(|z| relation(z).overlapping), [Some(false), Some(true)]);
        assert_eq!([2.0 - 1e-8, 2.0 + 1e-8].map(|z| relation(z).a_covers_b), [Some(true), Some(false)]);
    }
    let beside = |x: f64| drum.at(Pose::IDENTITY).relation(&at(&pin, [0.6 * x, 0.8 * x, 2.0]));
    assert_eq!([1.0 - 1e-8, 1.0 + 1e-8].map(|x| beside(x).a_covers_b), [Some(true), Some(false)]);
    assert_eq!([3.0 - 1e-8, 3.0 + 1e-8].map(|x| beside(x).overlapping), [Some(true), Some(false)]);
    let around_rim =
        |radius: f64| d3::Shape::cylinder(2.0, radius).unwrap().at(Pose::IDENTITY).relation(&at(&cone, [0.0; 3]));
    assert_eq!([1.0 + 1e-8, 1.0 - 1e-8].map(|radius| around_rim(radius).a_covers_b), [Some(true), Some(false)]);
    assert_ne!(around_rim(1.0).a_covers_b, Some(false));
    Ok(())
}

#[test]
fn round_volumes_are_as_accurate_as_stated() -> Result<(), touchproof::Error> {
    fn error<V: Vector>(a: &Shape<V>, b: &Shape<V>, x: f64, truth: f64) -> f64 {
        (a.at(Pose::IDENTITY).shared_region(&at(b, [x, 0.0, 0.0])).unwrap().volume / truth - 1.0).abs()
    }
    let (ball, disc, wall) = (d3::Shape::ball(1.0)?, d2::Shape::ball(1.0)?, d3::Shape::half_space([1.0, 0.0, 0.0])?);
    assert!(error(&ball, &ball, 1.0, 5.0 * PI / 12.0) < 1e-14);
    assert!(error(&disc, &disc, 1.0, 2.0 * PI / 3.0 - 0.75f64.sqrt()) < 1e-14);
    assert!(error(&wall, &ball, -2.0, 4.0 * PI / 3.0) < 1e-14);
    assert!(error(&wall, &ball, 0.0, 2.0 * PI / 3.0) < 3.0 * 0.003);
    assert!(error(&wall, &d3::Shape::cylinder(1.0, 1.0)?, 0.0, PI) < 2.0 * 0.003);
    assert!(error(&disc, &d2::Shape::cuboid([2.0, 2.0])?, 2.0, PI / 2.0) < 2.0 * 5e-6);
    let lens = ball.at(Pose::IDENTITY).shared_region(&at(&ball, [1.0, 0.0, 0.0])).unwrap().bounds;
    assert!((lens.max - vector(&[1.0, 0.75f64.sqrt(), 0.75f64.sqrt()])).length() < 1e-14 && lens.min.x.abs() < 1e-14);
    let planes = wall.at(Pose::IDENTITY).relation(&at(&wall, [1.0, 0.0, 0.0]));
    assert_eq!(
        (planes.b_covers_a, planes.a_covers_b, planes.shared.unwrap().volume),
        (Some(true), Some(false), f64::INFINITY)
    );
    Ok(())
}

#[test]
fn scenes_and_batches_leave_out_what_only_mates() -> Result<(), touchproof::Error> {
    let (mut scene, tile) = (Scene::new(), d2::Shape::cuboid([0.5, 0.5])?);
    let ids = [0.0, 1.0, 2f64.next_down(), 5.0].map(|x| scene.add(tile.clone(), pose(&[x, 0.0], &[])));
    assert_eq!((scene.touching_pairs().len(), scene.overlapping_pairs()), (2, vec![[ids[1], ids[2]]]));
    let pairs = [0, 1, 2].map(|first| (scene.get(ids[first]).unwrap(), scene.get(ids[first + 1]).unwrap()));
    let mut verdicts = [true; 3];
    Batch::new().overlaps(&pairs, &mut verdicts)?;
    assert_eq!(verdicts, [false, true, false]);
    Ok(())
}
