//! The near triangles of two meshes that are asked about again and again, as they are in a world.

use super::pair::CompositePair;
use super::pieces::PiecePair;
use super::traverse::PlacedPart;
use crate::bvh::Front;
use crate::math::{Frame, Vector, VectorExt, power_of_two};
use crate::shape::Placed;

/// A pair that is left out is beyond the limit by this share of the meshes' size, which is more than any measured
/// distance is wrong by. So a caller that ignores what it measures beyond the limit gets the same bits from any cache.
const SLACK: f64 = power_of_two(-24);

/// For one pair of meshes, always in the same order.
#[derive(Default)]
pub(crate) struct FacetCache<V> {
    /// The second mesh in the first one's frame, at the last call.
    frame: Option<Frame<V>>,
    front: Front,
    /// Scratch space.
    pairs: Vec<[u32; 2]>,
}

/// Two meshes with their cache.
pub(crate) struct CachedPair<'c, V> {
    pub cache: &'c mut FacetCache<V>,
    /// Whether the cache has them in the other order.
    pub is_swapped: bool,
}

pub(crate) fn is_mesh<V: Vector>(shape: &Placed<'_, V>) -> bool {
    V::DIM == 3 && shape.geometry.as_part().is_ok_and(|part| part.as_surface().is_some())
}

impl<V: Vector> FacetCache<V> {
    pub fn bytes(&self) -> usize {
        size_of::<Self>() + self.front.bytes()
    }
}

impl<V: Vector> CachedPair<'_, V> {
    /// Visits at least the pairs of triangles that are within the limit, in no fixed order. `visit` returns the new limit.
    pub fn near_pieces<'a>(
        &mut self,
        [a, b]: [&'a Placed<'_, V>; 2],
        (limit, only_facing): (f64, bool),
        visit: &mut dyn FnMut(&PiecePair<'a, V>) -> f64,
    ) {
        let (parts, first) = ([PlacedPart::of(a, 0), PlacedPart::of(b, 0)], usize::from(self.is_swapped));
        let (Ok(pair), Some(other)) =
            (CompositePair::of(&parts[first], &parts[1 - first]), parts[1 - first].shape.as_surface())
        else {
            unreachable!("both are meshes")
        };
        let (frame, slack) = (pair.b_in_a, SLACK * pair.size + pair.error_bound);
        let moved = self.cache.frame.replace(frame).map_or(0.0, |then| {
            let turned = (0..V::DIM).map(|i| (frame.rotation.columns[i] - then.rotation.columns[i]).length_squared());
            // The Frobenius norm of a difference of rotations is the root of two times the largest.
            (frame.origin - then.origin).length() + (turned.sum::<f64>() / 1.99).sqrt() * other.reach + pair.error_bound
        });
        let (trees, bounds) = ([&pair.surface.tree, &other.tree], [pair.error_bound, limit + slack]);
        self.cache.front.pairs(trees, (&frame, moved), bounds, &mut |items, limit| {
            let distance = pair.least_facet_distance(items, limit);
            if distance > limit || (only_facing && pair.is_behind(items[0], items[1])) {
                return [distance, limit];
            }
            [distance, visit(&PiecePair::new([(parts[0], items[first]), (parts[1], items[1 - first])])) + slack]
        });
    }

    /// Visits at least the pairs of triangles that face each other within a margin, in the order of their numbers.
    pub fn facing_pieces_in_order<'a>(
        &mut self,
        [a, b]: [&'a Placed<'_, V>; 2],
        margin: f64,
        visit: &mut dyn FnMut(&PiecePair<'a, V>),
    ) {
        let mut pairs = std::mem::take(&mut self.cache.pairs);
        self.near_pieces([a, b], (margin, true), &mut |pieces| {
            pairs.push(pieces.indices());
            margin
        });
        pairs.sort_unstable();
        let parts = [PlacedPart::of(a, 0), PlacedPart::of(b, 0)];
        pairs.drain(..).for_each(|[i, j]| visit(&PiecePair::new([(parts[0], i as usize), (parts[1], j as usize)])));
        self.cache.pairs = pairs;
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use fastrand::Rng;

    use super::*;
    use crate::math::{Pose, Rot3, Rotation, Vec3};
    use crate::narrow_phase::measure;
    use crate::shape::Shape;

    const TRIANGLES: u32 = 40;

    fn scattered(rng: &mut Rng, most: f64) -> Vec3 {
        Vec3::from_fn(|_| most * (2.0 * rng.f64() - 1.0))
    }

    fn triangle_soup(rng: &mut Rng) -> Shape<Vec3> {
        let mut corners = Vec::new();
        for _ in 0..TRIANGLES {
            let center = scattered(rng, 1.0);
            corners.extend([(); 3].map(|()| center + scattered(rng, 0.3)));
        }
        Shape::mesh(&corners, &Vec::from_iter((0..TRIANGLES).map(|i| [3 * i, 3 * i + 1, 3 * i + 2]))).unwrap()
    }

    #[test]
    fn a_cache_misses_no_near_pair_as_the_meshes_move() {
        let rng = &mut Rng::with_seed(1);
        let (shapes, mut cache) = ([triangle_soup(rng), triangle_soup(rng)], FacetCache::default());
        let (mut poses, mut near) = ([Pose::<Vec3>::IDENTITY; 2], 0);
        for _ in 0..120 {
            let (stride, limit) = ([0.002, 0.03, 0.3][rng.usize(..3)], 0.2 * rng.f64());
            let pose = &mut poses[rng.usize(..2)];
            pose.position = pose.position * (1.0 - stride) + scattered(rng, stride);
            pose.rotation = Rot3::from_angle(scattered(rng, stride)).unwrap() * pose.rotation;
            let (is_swapped, mut visited) = (rng.bool(), BTreeSet::new());
            let [a, b] = [is_swapped, !is_swapped].map(usize::from).map(|side| shapes[side].at(poses[side]));
            CachedPair { cache: &mut cache, is_swapped }.near_pieces([&a, &b], (limit, false), &mut |pieces| {
                visited.insert(pieces.indices());
                limit
            });
            for (i, j) in (0..TRIANGLES).flat_map(|i| (0..TRIANGLES).map(move |j| (i, j))) {
                let pieces = PiecePair::new([(PlacedPart::of(&a, 0), i as usize), (PlacedPart::of(&b, 0), j as usize)]);
                if pieces.ask(|pair| measure(pair, None).distance) <= limit {
                    assert!(visited.contains(&[i, j]), "triangles {i} and {j}");
                    near += 1;
                }
            }
        }
        assert!(near > 500, "{near}");
    }
}
