//! How deep two cores are in each other: the expanding polytope algorithm (van den Bergen, 2001).
//!
//! The polytope's corners are rounded to a grid 2⁻⁴⁰ of the pair's size, where it can be kept exactly convex. So it
//! never breaks and always ends, and the depth is off by no more than a few steps of the grid.

use smallvec::SmallVec;

use super::Pair;
use super::gjk::{CoreGap, STRAY};
use super::grid::{Plane, exact_height, scale_for, snapped, spanning};
use super::queue::Queue;
use super::simplex::{Corner, Simplex};
use crate::math::{Vector, VectorExt, larger, smaller};
use crate::shape::Polytope;

/// A point must be this many steps of the grid beyond a plane to count as new.
const PROGRESS: f64 = 2.0;
/// Snapping moves a side and a way out by under a step each.
const CEILING_MARGIN: f64 = 8.0;
const INLINE_CORNERS: usize = 48;

/// The difference has no thickness to speak of along this unit direction.
pub(super) struct Flat<V>(pub V);

/// What becomes of the side that is nearest to the origin.
#[derive(PartialEq)]
pub(super) enum Next {
    Grow,
    /// The same, with the promise that no side will be skipped.
    GrowAlways,
    Skip,
    Stop,
}

struct Expansion<'p, 'a, V: Vector> {
    pair: &'p Pair<'a, V>,
    scale: f64,
    corners: SmallVec<[(V, Corner<V>); INLINE_CORNERS]>,
}

impl<V: Vector> Pair<'_, V> {
    /// The shortest move that parts cores that overlap, or very nearly do.
    pub(super) fn depth(&self, start: &Simplex<V>) -> Result<CoreGap<V>, Flat<V>> {
        self.expand(start, |_, _, _| Next::GrowAlways)
    }

    /// The same search, in which `steer` gets each nearest side's outward normal, its depth and the point beyond it.
    #[inline]
    pub(super) fn expand(
        &self,
        start: &Simplex<V>,
        steer: impl FnMut(V, f64, Corner<V>) -> Next,
    ) -> Result<CoreGap<V>, Flat<V>> {
        let mut expansion = Expansion { pair: self, scale: scale_for(self.size), corners: SmallVec::new() };
        expansion.find_solid(start)?;
        Ok(expansion.run(steer))
    }
}

impl<V: Vector> Expansion<'_, '_, V> {
    #[inline(always)]
    fn on_grid(&self, corner: Corner<V>) -> (V, Corner<V>) {
        (snapped(corner.point * self.scale), corner)
    }

    #[inline(always)]
    fn furthest(&self, direction: V) -> (V, Corner<V>) {
        self.on_grid(self.pair.lowest_along(-direction))
    }

    #[inline(always)]
    fn points(&self, corners: [u32; 3]) -> [V; 3] {
        let all = &self.corners[..];
        [all[corners[0] as usize].0, all[corners[1] as usize].0, all[corners[2] as usize].0]
    }

    fn base(&self) -> [V; 3] {
        self.points([0, 1, V::DIM as u32 - 1])
    }

    /// Whether a point lies outside the span of the corners so far.
    fn widens(&self, point: V) -> bool {
        match self.corners[..] {
            [] => true,
            [(only, _)] => point != only,
            [(a, _), (b, _)] if V::DIM == 3 => Plane::through([a, b, point]).normal != V::ZERO,
            _ => exact_height(self.base(), point) != 0,
        }
    }

    /// Collects the corners of a triangle (2D) or tetrahedron, the last one below the side that the others make.
    fn find_solid(&mut self, start: &Simplex<V>) -> Result<(), Flat<V>> {
        for &corner in start.corners() {
            let corner = self.on_grid(corner);
            if self.widens(corner.0) {
                self.corners.push(corner);
            }
        }
        while self.corners.len() <= V::DIM {
            let across = match self.corners[..] {
                [_] => V::axis(0),
                [(a, _), (b, _)] if V::DIM == 3 => (b - a).unit().unwrap_or(V::axis(0)).any_perpendicular(),
                _ => Plane::through(self.base()).normal,
            };
            let beyond = |corner: &(V, Corner<V>)| (corner.0 - self.corners[0].0).dot(across).abs();
            let (ahead, behind) = (self.furthest(across), self.furthest(-across));
            let widest = if beyond(&ahead) >= beyond(&behind) { ahead } else { behind };
            if beyond(&widest) <= PROGRESS {
                return Err(Flat(across));
            }
            self.corners.push(widest);
        }
        if exact_height(self.base(), self.corners[V::DIM].0) > 0 {
            self.corners.swap(0, 1);
        }
        Ok(())
    }

    fn run(&mut self, mut steer: impl FnMut(V, f64, Corner<V>) -> Next) -> CoreGap<V> {
        let mut polytope = Polytope::new();
        // The planes are filled in together, so that their roots and divisions overlap.
        let plane = |_| Plane { normal: V::ZERO, offset: 0.0 };
        if V::DIM == 2 {
            polytope.start_ring(plane);
        } else {
            polytope.start([0, 1, 2, 3], plane);
        }
        let (mut queue, mut queued) = (Queue::default(), 0);
        // A side beyond the shallowest way out so far can never be the nearest.
        let mut ceiling = f64::INFINITY;
        loop {
            let fresh = &mut polytope.triangles[queued..];
            fresh.iter_mut().for_each(|side| side.data = Plane::through(self.points(side.corners)));
            let hopeful = fresh.iter().zip(queued..).filter(|(side, _)| side.data.offset <= ceiling);
            hopeful.for_each(|(side, index)| queue.push(side.data.offset, index));
            queued = polytope.triangles.len();
            // The nearest live side is in the queue, unless all were skipped.
            let nearest = std::iter::from_fn(|| queue.pop()).find(|&i| polytope.triangles[i].live).unwrap_or_default();
            let Plane { normal, offset } = polytope.triangles[nearest].data;
            let (apex, corner) = self.furthest(normal);
            let next = steer(normal, offset / self.scale, corner);
            if next == Next::Stop || apex.dot(normal) - offset <= PROGRESS {
                return self.finish(&polytope, nearest, corner);
            } else if next == Next::Skip {
                continue;
            } else if next == Next::GrowAlways {
                ceiling = smaller(ceiling, larger(apex.dot(normal), 0.0) + CEILING_MARGIN);
            }
            self.corners.push((apex, corner));
            let index = self.corners.len() as u32 - 1;
            let sees = |corners, plane: &Plane<V>| plane.is_below(apex, || self.points(corners));
            if V::DIM == 2 {
                polytope.grow_ring(nearest, index, |side| sees(side.corners, &side.data), plane);
            } else {
                polytope.grow(nearest, index, |side| sees(side.corners, &side.data), plane, |_| ());
            }
        }
    }

    fn finish(&self, polytope: &Polytope<Plane<V>>, nearest: usize, furthest: Corner<V>) -> CoreGap<V> {
        let side = &polytope.triangles[nearest];
        let (mut outwards, mut depth) = (side.data.normal, furthest.point.dot(side.data.normal));
        // The corners as they were before the grid nearly always give a normal that is right to round-off.
        let [first, second] = spanning(side.corners.map(|i| self.corners[i as usize].1.point));
        if let Some(refined) = V::from_3d(first.cross(second)).unit().filter(|&refined| refined != outwards) {
            let refined_depth = self.pair.lowest_along(-refined).point.dot(refined);
            if refined_depth <= depth + f64::EPSILON * self.pair.size {
                (outwards, depth) = (refined, refined_depth);
            }
        }
        let mut best = self.nearest_to(outwards * depth, side.corners);
        // A flat face is several triangles, and the deepest point may be in another.
        for side in polytope.triangles.iter().filter(|side| side.live) {
            if best.0 <= STRAY * self.pair.size {
                break;
            }
            let other = self.nearest_to(outwards * depth, side.corners);
            if other.0 < best.0 {
                best = other;
            }
        }
        CoreGap { distance: -depth, normal: -outwards, points: best.1 }
    }

    /// How far a side is from a point of the difference, and the local points at which it is nearest.
    fn nearest_to(&self, target: V, corners: [u32; 3]) -> (f64, [V; 2]) {
        let corners = corners[..V::DIM].iter().map(|&i| self.corners[i as usize].1);
        let mut simplex = Simplex::of(corners.map(|corner| Corner { point: corner.point - target, ..corner }));
        let foot = simplex.reduce(self.pair.slack).unwrap_or_default();
        (foot.point.taxicab(), simplex.blend(&foot.shares))
    }
}
