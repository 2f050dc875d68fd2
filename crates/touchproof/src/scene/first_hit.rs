//! What a ray or a moving shape meets first.

use super::{Scene, ShapeId};
use crate::math::{Aabb, Vector, VectorExt};
use crate::query::{Groups, Ray, RayHit};

/// A hit may be reported a little short of its shape. Boxes grow by this share of how far they reach from the start,
/// which is far more than that, and than the rounding of the differences.
const EARLY: f64 = 1e-6;

/// No later than the first time at which a box, moving at a velocity, reaches another. NaN if it never does.
#[inline(always)]
fn entry_time<V: Vector>(start: &Aabb<V>, velocity: V, target: &Aabb<V>) -> f64 {
    let offsets = Aabb { min: target.min - start.max, max: target.max - start.min };
    let offsets = offsets.widened(EARLY * (offsets.min.largest() + offsets.max.largest()) + f64::MIN_POSITIVE);
    let (mut enters, mut leaves) = (0.0, f64::INFINITY);
    for axis in 0..V::DIM {
        // Rounding keeps the order of quotients, also where they overflow, underflow or divide by zero.
        let (first, second) = (offsets.min[axis] / velocity[axis], offsets.max[axis] / velocity[axis]);
        (enters, leaves) = (first.min(second).max(enters), first.max(second).min(leaves));
    }
    if enters <= leaves { enters.min(f64::MAX) } else { f64::NAN }
}

impl<V: Vector> Scene<V> {
    /// The first shape that a ray hits, among those that its groups meet. Of several at one time, the lowest id.
    pub fn cast_ray(&self, ray: &Ray<V>, groups: Groups) -> Option<(ShapeId, RayHit<V>)> {
        let (start, meets) = (Aabb::around([ray.origin]), self.met_by(groups, false));
        self.first_hit(&start, ray.direction, ray.max_time, |slot| {
            meets(slot).then(|| self.placed(slot).cast_ray(ray))?.map(|hit| (hit.time, hit))
        })
    }

    fn first_hit<Hit>(
        &self,
        start: &Aabb<V>,
        velocity: V,
        mut limit: f64,
        hit_on: impl Fn(u32) -> Option<(f64, Hit)>,
    ) -> Option<(ShapeId, Hit)> {
        let mut first: Option<(ShapeId, Hit)> = None;
        self.tree.best_first(limit, |target| entry_time(start, velocity, target), &mut |slot| {
            if let Some((time, hit)) = hit_on(slot)
                && first.as_ref().is_none_or(|(id, _)| (time, slot) < (limit, id.slot))
            {
                (limit, first) = (time, Some((self.id(slot), hit)));
            }
            limit
        });
        first
    }
}
