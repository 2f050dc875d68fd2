//! Concave shapes as pairs of convex pieces: a polygon's convex pieces, a mesh's triangles, a compound's parts.

use super::pair::CompositePair;
use super::traverse::{PlacedPart, near_parts};
use crate::bvh::STOP;
use crate::math::Vector;
use crate::narrow_phase::ConvexPair;
use crate::shape::{PartShape, Placed};

/// A part, and the number of one of its pieces.
pub(super) type PieceRef<'a, V> = (PlacedPart<'a, V>, usize);

pub(super) fn with_pair<V: Vector, T>(
    [a, b]: &[PieceRef<'_, V>; 2],
    question: impl FnOnce(&ConvexPair<'_, V>) -> T,
) -> T {
    question(&ConvexPair::new(
        a.0.numbered_piece(&a.0.shape.piece(a.1), a.1),
        b.0.numbered_piece(&b.0.shape.piece(b.1), b.1),
    ))
}

/// A convex piece of each of two shapes.
#[derive(Clone, Copy)]
pub(crate) struct PiecePair<'a, V: Vector>([PieceRef<'a, V>; 2]);

impl<'a, V: Vector> PiecePair<'a, V> {
    pub(super) fn new(pieces: [PieceRef<'a, V>; 2]) -> Self {
        Self(pieces)
    }

    #[inline]
    pub fn ask<T>(&self, question: impl FnOnce(&ConvexPair<'_, V>) -> T) -> T {
        with_pair(&self.0, question)
    }

    /// Each piece's number in its shape.
    pub fn indices(&self) -> [u32; 2] {
        self.0.map(|(part, index)| part.first_piece + index as u32)
    }

    /// For each piece that is a triangle of a closed mesh, its outward normal in the world.
    #[inline]
    pub fn outward_normals(&self, pair: &ConvexPair<'_, V>) -> [Option<V>; 2] {
        let [a, b] = self.0.each_ref().map(|(part, index)| {
            Some(part.shape.as_surface()?.outward_normals()?[*index]).filter(|&normal| normal != V::ZERO)
        });
        [a, b.map(|normal| pair.b_in_a.rotation.apply(normal))]
            .map(|normal| Some(pair.a_in_world.rotation.apply(normal?)))
    }
}

/// Visits the pairs of pieces that may be within the limit, the nearer first. `visit` returns the new limit.
///
/// With `only_facing`, a pair is left out where one piece is wholly behind a triangle of a closed mesh. Shapes that are
/// apart are never nearest there.
pub(crate) fn near_pieces<'a, V: Vector>(
    a: &'a Placed<'_, V>,
    b: &'a Placed<'_, V>,
    (mut limit, only_facing): (f64, bool),
    visit: &mut dyn FnMut(&PiecePair<'a, V>) -> f64,
) {
    if a.is_convex() && b.is_convex() {
        visit(&PiecePair([(PlacedPart::of(a, 0), 0), (PlacedPart::of(b, 0), 0)]));
        return;
    }
    near_parts(a, b, limit, &mut |a, b| {
        let Ok(pair) = CompositePair::of(&a, &b) else {
            limit = visit(&PiecePair([(a, 0), (b, 0)]));
            return limit;
        };
        let own = pair.a.shape.piece_tree().unwrap_or(&pair.surface.tree);
        pair.near_items(own, pair.b.shape.piece_tree(), limit, &mut |i, j| {
            if V::DIM == 2 || !(only_facing && pair.is_behind_or_beyond(i, j, limit) || pair.is_beyond(i, j, limit)) {
                limit = visit(&PiecePair(if pair.swapped { [(a, j), (b, i)] } else { [(a, i), (b, j)] }));
            }
            limit
        });
        limit
    });
}

/// Visits the pairs of pieces that may be within `margin`, for as long as `visit` returns true.
pub(super) fn near_piece_refs<'a, V: Vector>(
    a: &'a Placed<'_, V>,
    b: &'a Placed<'_, V>,
    margin: f64,
    visit: &mut dyn FnMut([PieceRef<'a, V>; 2]) -> bool,
) {
    let mut goes_on = true;
    near_pieces(a, b, (margin, false), &mut |pieces| {
        goes_on = goes_on && visit(pieces.0);
        if goes_on { margin } else { STOP }
    });
}

/// About how many pieces a shape has.
pub(crate) fn piece_count<V: Vector>(shape: &Placed<'_, V>) -> usize {
    let count = |part: PartShape<'_, V>| part.as_surface().map_or(1, |surface| surface.facets.len());
    shape.geometry.as_part().map_or_else(
        |compound| compound.last_member().first_piece as usize + count(compound.last_member().as_part()),
        count,
    )
}
