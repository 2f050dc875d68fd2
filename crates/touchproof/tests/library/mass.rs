//! Mass properties against sums over a fine grid of points.

use touchproof::{Pose, Shape, Vec2, Vec3, Vector};

use crate::support::random_solid;

fn matches_a_grid<V: Vector>(shape: &Shape<V>, cells: usize) {
    let (dot, step) = (Shape::<V>::ball(0.0).unwrap(), 2.0 * shape.reach() / cells as f64);
    let mut rng = fastrand::Rng::with_seed(1);
    let inside: Vec<Vec3> = (0..cells.pow(V::DIM as u32))
        .map(|cell| V::from_fn(|i| ((cell / cells.pow(i as u32) % cells) as f64 + rng.f64()) * step - shape.reach()))
        .filter(|&point| shape.at(Pose::IDENTITY).touches(&dot.at(Pose::from_position(point).unwrap())))
        .map(V::to_3d)
        .collect();
    let (count, found) = (inside.len() as f64, shape.mass_properties());
    assert!((count * step.powi(V::DIM as i32) / found.volume - 1.0).abs() < 0.02);
    let center = inside.iter().fold(Vec3::ZERO, |sum, &point| sum + point) / count;
    assert!((center - found.center.to_3d()).length() < 0.01);
    let tensor = V::inertia_to_tensor(found.unit_inertia);
    for (i, j) in [(2, 2), (0, 0), (1, 1), (0, 1), (1, 2), (0, 2)].into_iter().take(if V::DIM == 2 { 1 } else { 6 }) {
        let term = |r: Vec3| if i == j { r.dot(r) } else { 0.0 } - r[i] * r[j];
        let sum = inside.iter().map(|&point| term(point - center)).sum::<f64>() / count;
        assert!((sum - tensor[i][j]).abs() < 0.03 * tensor[2][2], "{sum} against {tensor:?} of {shape:?}");
    }
}

#[test]
fn every_convex_shape_has_the_moments_of_its_points() {
    let mut rng = fastrand::Rng::with_seed(2);
    for _ in 0..12 {
        matches_a_grid(&random_solid::<Vec2>(&mut rng, 1.0), 150);
        matches_a_grid(&random_solid::<Vec3>(&mut rng, 1.0), 40);
    }
    matches_a_grid(&Shape::<Vec3>::cuboid([0.5, 0.3, 0.0]).unwrap().rounded(0.3).unwrap(), 40);
}

#[test]
fn a_capsule_has_the_textbook_inertia() {
    let found = Shape::<Vec3>::capsule([5.0, 0.0, -1.0], [5.0, 0.0, 1.0], 0.5).unwrap().mass_properties();
    let (rod, ends) = (std::f64::consts::PI / 2.0, std::f64::consts::PI / 6.0);
    let across = (rod * (4.0 / 12.0 + 0.25 / 4.0) + ends * (0.1 + 1.0 + 3.0 / 8.0)) / (rod + ends);
    assert!((found.volume - rod - ends).abs() < 1e-14 && (found.unit_inertia[0][0] - across).abs() < 1e-14);
    assert!((found.center - Vec3::new(5.0, 0.0, 0.0)).length() < 1e-14);
}
