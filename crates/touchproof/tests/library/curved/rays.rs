//! Rays and points on curved solids and half-spaces, where the oracle is exact.

use fastrand::Rng;
use touchproof::{Vec2, Vec3, Vector};
use touchproof_witness::Shape;

use super::cases::{curved_form, furthest, rotation, tiny, unit};
use super::half_spaces::seeded_half_space;
use super::pairs::seeded_count;
use crate::rays::check_ray;
use crate::support::random_vector;

fn agree_with_the_oracle<V: Vector, const D: usize>() {
    let (count, mut hits) = (seeded_count() / 5, 0);
    for index in 0..count {
        let rng = &mut Rng::with_seed(index);
        let tilt = [None, Some(0.0)][rng.usize(..2)];
        let solid = Shape::from(curved_form::<D>(rng, 1.0)).turned(rotation::<D>(rng, tilt));
        let axis = rng.usize(..D);
        let normal = unit(V::from_fn(|i| f64::from(i == axis)) + random_vector(rng, tilt.unwrap_or(9.0)));
        for (shape, normal) in [(solid, normal), seeded_half_space::<V, D>(rng, tilt)] {
            let (top, outside) = (furthest(&shape, normal), random_vector::<V>(rng, 3.0));
            let level = outside - normal * outside.dot(normal);
            let shallow = normal * tiny(rng, -16.0, -1.0);
            let rays = [(outside, top - outside), (outside, -outside), (top + level, -level), (top, normal)];
            let grazing = [(top + level + shallow, -level - shallow * 1.5), (top + level + shallow, -level)];
            for (origin, direction) in rays.into_iter().chain(grazing).chain([(outside, random_vector(rng, 1.0))]) {
                hits += u64::from(check_ray(&shape, origin, direction));
            }
        }
    }
    assert!((4 * count..12 * count).contains(&hits), "{hits}");
}

#[test]
fn rays_at_curves_and_half_spaces_agree_with_the_oracle() {
    agree_with_the_oracle::<Vec2, 2>();
    agree_with_the_oracle::<Vec3, 3>();
}
