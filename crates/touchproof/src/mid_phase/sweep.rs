//! The pairs of pieces that a straight cast may bring together, by sweeping the shapes' trees.

use std::borrow::Cow;

use super::bounding_plane::BoundingPlane;
use super::extent::extent_error;
use super::pair::CompositePair;
use super::traverse::{PlacedPart, parts_tree};
use crate::bvh::{STOP, StaticTree, Tangent, TreeSweep};
use crate::exact::PAIR_ERROR;
use crate::math::{Frame, Matrix, Vector, VectorExt, larger};
use crate::narrow_phase::ConvexPair;
use crate::shape::Placed;

/// Takes a pair of pieces and the travel that is still to be beaten, and gives the new one, which may be negative.
pub(crate) type SweepVisitor<'v, V> = dyn FnMut(&ConvexPair<'_, V>, f64) -> f64 + 'v;

/// Visits the pairs of pieces that may come within `padding` while `b` travels `range` along a unit heading, roughly in
/// the order in which they would. A solid is met at its boundary.
pub(crate) fn swept_pieces<V: Vector>(
    a: &Placed<'_, V>,
    b: &Placed<'_, V>,
    heading: V,
    padding: f64,
    mut range: f64,
    visit: &mut SweepVisitor<'_, V>,
) {
    let mut offer = |range: &mut f64, [i, j]: [usize; 2]| {
        let (first, second) = (PlacedPart::of(a, i), PlacedPart::of(b, j));
        if *range >= 0.0 {
            *range = match CompositePair::of(&first, &second) {
                Ok(pair) => pair.sweep(heading, padding, *range, visit),
                Err(pair) => visit(&pair, *range),
            };
        }
        if *range >= 0.0 { *range } else { STOP }
    };
    if a.geometry.as_part().is_ok() && b.geometry.as_part().is_ok() {
        offer(&mut range, [0, 0]);
        return;
    }
    // No box holds a half-space, so it is offered every part.
    let parts = |placed: &Placed<'_, V>| 0..placed.geometry.part_count();
    for &i in a.geometry.half_spaces() {
        parts(b).for_each(|j| _ = offer(&mut range, [i, j]));
    }
    for &j in b.geometry.half_spaces() {
        parts(a).for_each(|i| _ = offer(&mut range, [i, j]));
    }

    let ((a_tree, a_radius), (b_tree, b_radius)) = (parts_tree(a), parts_tree(b));
    let (own, offset) =
        (Frame { rotation: Matrix::of(&a.pose.rotation), origin: V::ZERO }, b.pose.position - a.pose.position);
    let b_in_a = own.inverse_times(&Frame { rotation: Matrix::of(&b.pose.rotation), origin: offset });
    let error_bound = extent_error(a) + extent_error(b) + 2.0 * PAIR_ERROR * offset.norm_l1();
    let sweep = TreeSweep {
        heading: own.rotation.unapply(heading).to_3d(),
        padding: padding + a_radius + b_radius + error_bound,
        tangent: None,
    };
    a_tree.swept_pairs(&b_tree, &b_in_a, sweep, range, &mut |i, j| offer(&mut range, [i, j]));
}

impl<V: Vector> CompositePair<'_, V> {
    /// Takes the heading of the query's second shape, in the world. Gives the travel that is left to be beaten.
    fn sweep(&self, heading: V, padding: f64, mut range: f64, visit: &mut SweepVisitor<'_, V>) -> f64 {
        let heading = self.a.poses().frame_at(V::ZERO).rotation.unapply(if self.swapped { -heading } else { heading });
        // The heading's error counts over the whole travel, which is at most the size.
        let padding = padding + 2.0 * self.error_bound;
        let first_range = range;
        let mut offer = |facet: usize, index: usize| {
            if range >= 0.0 && !self.element(index).sweep_misses(&self.surface.corners(facet), heading, padding, range)
            {
                range = self.ask_in_order(facet, index, |pair| visit(pair, range));
            }
            if range >= 0.0 { range } else { STOP }
        };
        if let Some(plane) = BoundingPlane::of(self.b.shape, &self.b_in_a) {
            let rise =
                |range: f64| if range >= 0.0 { range * larger(heading.dot(plane.up) + PAIR_ERROR, 0.0) } else { STOP };
            plane.near_items(&self.surface.tree, padding, rise(first_range), &mut |facet| rise(offer(facet, 0)));
        } else {
            let tangent = self.tangents();
            let tangent = tangent.as_ref().map(|tangent| tangent as Tangent<'_>);
            let sweep = TreeSweep { heading: heading.to_3d(), padding: padding + self.b.shape.radius(), tangent };
            let other = self.b.shape.as_surface().map_or_else(
                || Cow::Owned(StaticTree::single(&self.b.shape.core_bounds())),
                |other| Cow::Borrowed(&other.tree),
            );
            self.surface.tree.swept_pairs(&other, &self.b_in_a, sweep, first_range, &mut offer);
        }
        range
    }
}
