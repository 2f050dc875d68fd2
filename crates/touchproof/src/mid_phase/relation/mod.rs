//! How the interiors of two shapes stand to each other: overlap, cover, and the volume that they share.
//!
//! Floats look for a point that settles the question. Ties between flat sides go to the exact [`overlay`], and those of
//! a rounded shape to exact distances. A verdict of `None` is a tie on a curved surface that neither can decide.

mod cell;
mod cover;
mod exposure;
mod flat;
mod overlap;
mod overlay;
mod polytope;
mod power_cells;
mod probe;
mod rounded;
mod seam;
mod section;
mod survey;
mod volume;

use std::ops::ControlFlow;

use super::pair::CompositePair;
use super::traverse::{PlacedPart, near_parts};
use crate::bvh::STOP;
use crate::exact::RationalPoint;
use crate::math::{Aabb, Vector, VectorExt, power_of_two};
use crate::narrow_phase;
use crate::shape::{Convex, Core, Fit, PartShape, Placed, Point, Surface};
pub(crate) use cover::covers;
pub(crate) use overlap::overlaps;
use overlay::Overlay;

/// No measured distance is wrong by this share of a pair's size. That between curved solids is right to 1e-7.
const DOUBT: f64 = power_of_two(-20);

impl<'a, V: Vector> PlacedPart<'a, V> {
    fn is_round(&self) -> bool {
        self.shape.as_convex().is_some_and(Convex::is_round)
    }

    fn is_solid(&self) -> bool {
        self.shape.as_surface().map_or(self.as_convex_solid().is_some(), Surface::is_solid)
    }

    fn as_convex_solid(&self) -> Option<&'a Convex<V>> {
        self.shape.as_convex().filter(|convex| convex.is_solid())
    }

    /// Another convex shape in the same place.
    fn replaced<'p>(&self, convex: &'p Convex<V>) -> PlacedPart<'p, V>
    where
        'a: 'p,
    {
        PlacedPart { shape: PartShape::Convex(convex), ..*self }
    }

    /// A point where the part's reach ends. In an overlay, it makes the stand-in of a half-space wide enough.
    fn reach_marker(&self) -> Convex<V> {
        Convex::new(Core::Point(Point(V::axis(0) * self.shape.reach())), 0.0)
    }

    /// Where local points stand in the world.
    fn exact_points(&self, points: &[V]) -> Vec<RationalPoint> {
        let frame = self.poses().rational_frame();
        points.iter().map(|&point| frame.apply(&RationalPoint::exactly([point])[0])).collect()
    }
}

/// The parts of each shape that may touch the other, each once.
fn parts_in_play<'a, V: Vector>(a: &'a Placed<'_, V>, b: &'a Placed<'_, V>) -> [Vec<PlacedPart<'a, V>>; 2] {
    let mut parts = [Vec::new(), Vec::new()];
    near_parts(a, b, 0.0, &mut |a, b| {
        parts[0].push(a);
        parts[1].push(b);
        0.0
    });
    parts.map(distinct)
}

fn distinct<V: Vector>(mut parts: Vec<PlacedPart<'_, V>>) -> Vec<PlacedPart<'_, V>> {
    parts.sort_unstable_by_key(|part| part.first_piece);
    parts.dedup_by_key(|part| part.first_piece);
    parts
}

/// Whether any verdict is `wanted`; `None` where none is, but one is undecided.
fn finds(wanted: bool, mut verdicts: impl Iterator<Item = Option<bool>>) -> Option<bool> {
    let step = |so_far: Option<bool>, verdict: Option<bool>| match verdict == Some(wanted) {
        true => ControlFlow::Break(Some(true)),
        false => ControlFlow::Continue(verdict.and(so_far)),
    };
    let (ControlFlow::Break(found) | ControlFlow::Continue(found)) = verdicts.try_fold(Some(false), step);
    found
}

/// Whether every verdict is true; `None` where none is false, but one is undecided.
fn all(verdicts: impl Iterator<Item = Option<bool>>) -> Option<bool> {
    finds(false, verdicts).map(|found| !found)
}

/// The volume and bounds of the intersection of two shapes that overlap, and on request its boundary.
///
/// It is `None` where the intersection has no interior. Round surfaces are replaced by facets within them.
pub(crate) fn intersection<V: Vector>(
    a: &Placed<'_, V>,
    b: &Placed<'_, V>,
    boundary: Option<&mut Vec<Vec<V>>>,
) -> Option<(f64, Aabb<V>)> {
    let [first, second] = parts_in_play(a, b);
    let mut planes = first.iter().filter(|part| part.is_unbounded()).flat_map(|own| {
        second.iter().filter(|part| part.is_unbounded()).map(move |other| overlap::parts_overlap(own, other))
    });
    if planes.any(|verdict| verdict == Some(true)) {
        let everywhere = V::from_fn(|_| f64::INFINITY);
        return Some((f64::INFINITY, Aabb { min: -everywhere, max: everywhere }));
    }
    let found = Overlay::ask([&first, &second], [Fit::Within; 2], |overlay| overlay.intersection(boundary));
    // Round solids may overlap by less than their facets fall short.
    let sliver = || {
        let mut place = None;
        near_parts(a, b, 0.0, &mut |own, other| {
            let are_candidates = (own.is_round() || other.is_round()) && own.is_solid() && other.is_solid();
            if are_candidates && overlap::parts_overlap(&own, &other) == Some(true) {
                place = Some(
                    CompositePair::of(&own, &other)
                        .map_or_else(|pair| narrow_phase::separation(&pair), |_| a.separation(b)),
                );
            }
            if place.is_some() { STOP } else { 0.0 }
        });
        place.map(|deepest| (0.0, Aabb::around([deepest.point_a, deepest.point_b])))
    };
    found.or_else(sliver).map(|(volume, bounds)| (volume.max(f64::MIN_POSITIVE), bounds))
}
