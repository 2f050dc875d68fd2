//! Height fields and voxel grids as the ground of a world.

use fastrand::Rng;
use touchproof::{Body, Mobility, Pose, Shape, Vec3, Vector, World};

use crate::stage::*;
use crate::support::{random_solid, random_vector};

fn ground(shape: Shape<Vec3>, position: Vec3) -> Body<Vec3> {
    at(shape, position).mobility(Mobility::Fixed).build().unwrap()
}

/// The cells from `-reach` to `reach` along each axis that pass a test.
fn voxels(reach: i32, size: f64, is_full: impl Fn([i32; 3]) -> bool) -> Body<Vec3> {
    let side = 2 * reach + 1;
    let cells = (0..side.pow(3)).map(|index| [1, side, side * side].map(|stride| index / stride % side - reach));
    ground(Shape::voxels(&Vec::from_iter(cells.filter(|&cell| is_full(cell))), size).unwrap(), Vec3::ZERO)
}

/// A square about the origin, of this many cells a side.
fn field(cells: usize, spacing: f64, base: Option<f64>, mut height: impl FnMut(f64, f64) -> f64) -> Body<Vec3> {
    let half = cells as f64 * spacing / 2.0;
    let place = |index: usize| index as f64 * spacing - half;
    let samples = (0..(cells + 1).pow(2)).map(|at| height(place(at % (cells + 1)), place(at / (cells + 1))));
    let shape = Shape::height_field(&Vec::from_iter(samples), cells + 1, [spacing; 2], base);
    ground(shape.unwrap(), upright(-half, 0.0))
}

#[test]
fn a_block_slides_and_a_ball_rolls_down_a_slope_across_the_grid() {
    let (uphill, slope, friction) = (Vec3::new(0.6, -0.8, 0.0), 0.5_f64, 0.25);
    let (sine, cosine) = slope.atan().sin_cos();
    let (normal, downhill) =
        (upright::<Vec3>(0.0, cosine) - uphill * sine, upright::<Vec3>(0.0, -sine) - uphill * cosine);
    let tilt = [-0.8 * sine, -0.6 * sine, 0.0, 1.0 + cosine];
    let mut world = World::builder().gravity([0.0, 0.0, -10.0]).restitution(0.0).friction(friction).build().unwrap();
    world.add(field(64, 0.3, None, |x, y| slope * uphill.dot(Vec3::new(x, y, 0.0))));
    let slider = block(Vec3::ZERO, upright(0.4, 0.25)).pose(Pose::new(normal * 0.2501, tilt).unwrap());
    add_all(&mut world, [slider, ball(normal * 0.2501 + Vec3::new(1.6, 1.2, 0.0), 0.25)]);
    world.advance(2.0).unwrap();
    for (body, speed) in free_bodies(&world).iter().zip([20.0 * (sine - friction * cosine), 20.0 * sine / 1.4]) {
        assert!((body.velocity() - downhill * speed).length() < 1e-3 * speed, "{:?} for {speed}", body.velocity());
    }
}

#[test]
fn things_come_to_rest_on_rough_ground() {
    let rng = &mut Rng::with_seed(1);
    let bowl = field(24, 0.3, None, |x, y| 0.2 * (x * x + y * y) + 0.08 * rng.f64() - 2.5);
    let terraces = voxels(12, 0.3, |[i, j, k]| k < (i * i + j * j) / 16 - 9);
    for bowl in [bowl, terraces] {
        let laws = World::builder().gravity([0.0, 0.0, -10.0]).restitution(0.2).friction(0.6);
        let mut world = laws.rolling_friction(0.05).spinning_friction(0.05).build().unwrap();
        add_all(&mut world, crowd(rng, 2, |rng| random_solid::<Vec3>(rng, 0.45)));
        world.add(bowl);
        for _ in 0..40 {
            world.advance(0.25).unwrap();
            assert!(deepest_overlap(&world) < 0.02, "{} at {}", deepest_overlap(&world), world.time());
        }
        for (id, body) in world.bodies().filter(|(_, body)| body.mobility() == Mobility::Free) {
            let is_held = world.bodies().any(|(other, it)| other != id && it.placed().within(&body.placed(), 1e-3));
            assert!(world.is_asleep(id) && is_held, "{:?}", body.pose());
        }
        assert!(deepest_overlap(&world) < 2e-3, "{}", deepest_overlap(&world));
        assert_balanced(&world, 1000.0);
    }
}

#[test]
fn bullets_stay_between_thin_grids_and_keep_their_energy() {
    let rng = &mut Rng::with_seed(2);
    let [mut sheet, mut shell] = [(); 2].map(|()| World::builder().restitution(1.0).friction(0.0).build().unwrap());
    enclose(&mut sheet, 4.0);
    // At its lowest the field has no thickness at all.
    sheet.add(field(20, 0.25, Some(-1.5), |_, _| (0.2 * rng.f64() - 0.1).max(0.0) - 1.5));
    let is_wall = |cell: [i32; 3]| cell.iter().any(|index| index.abs() == 15);
    shell.add(voxels(15, 0.1, is_wall));
    for (mut world, most) in [(sheet, 2.0), (shell, 1.5)] {
        let bullets = crowd(rng, 2, |rng| random_solid::<Vec3>(rng, 0.2));
        add_all(&mut world, bullets.into_iter().map(|body| body.velocity(random_vector::<Vec3>(rng, 1e4))));
        let (before, mut impacts) = (energy(&world), 0);
        for _ in 0..10 {
            impacts += world.advance(5e-4).unwrap().len();
            for centre in free_bodies(&world).iter().map(Body::center_of_mass) {
                assert!(centre.z > -1.5 && (0..3).all(|axis| centre[axis].abs() < most), "{centre:?}");
            }
        }
        assert!(impacts > 100 && (energy(&world) / before - 1.0).abs() < 1e-12, "{impacts} impacts");
    }
}
