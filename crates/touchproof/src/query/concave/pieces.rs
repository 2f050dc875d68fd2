//! Concave shapes as pairs of convex pieces: a polygon's convex pieces, a mesh's triangles, a compound's parts.

use std::borrow::Cow;

use super::meeting::Meeting;
use super::parts::{Part, near_parts};
use crate::bvh::{RigidTree, STOP};
use crate::convex::Pair;
use crate::math::Vector;
use crate::query::pieces::PieceVisitor;
use crate::shape::{Convex, Form, Placed, facet};

/// A part, and the number of one of its pieces.
pub(super) type Place<'a, V> = (Part<'a, V>, usize);

/// The tree of a part's pieces, unless it is one piece.
fn tree<V: Vector>(form: Form<'_, V>) -> Option<&RigidTree> {
    let Form::Surface(surface) = form else { return None };
    Some(surface.region.as_ref().map_or(&surface.tree, |region| &region.pieces(surface).tree))
}

#[inline]
fn piece<'a, V: Vector>(&(part, index): &Place<'a, V>) -> Cow<'a, Convex<V>> {
    match part.form {
        Form::Convex(convex) => Cow::Borrowed(convex),
        Form::Surface(surface) => match &surface.region {
            Some(region) => Cow::Borrowed(&region.pieces(surface).shapes[index]),
            None => Cow::Owned(facet::piece(surface.corners(index))),
        },
    }
}

pub(super) fn with_pair<V: Vector, T>([a, b]: &[Place<'_, V>; 2], question: impl FnOnce(&Pair<'_, V>) -> T) -> T {
    question(&Pair::new(a.0.piece(&piece(a)), b.0.piece(&piece(b))))
}

/// Visits the pairs of pieces that may be within `margin`, for as long as `visit` returns true.
pub(super) fn near_places<'a, V: Vector>(
    a: &'a Placed<'_, V>,
    b: &'a Placed<'_, V>,
    margin: f64,
    visit: &mut dyn FnMut([Place<'a, V>; 2]) -> bool,
) {
    let mut limit = margin;
    near_parts(a, b, margin, &mut |a, b| {
        let Ok(meeting) = Meeting::of(&a, &b) else { return if visit([(a, 0), (b, 0)]) { margin } else { STOP } };
        let own = tree(meeting.a.form).unwrap_or(&meeting.surface.tree);
        meeting.near_items(own, tree(meeting.b.form), margin, &mut |i, j| {
            let apart = V::DIM == 3 && meeting.is_beyond(i, j, margin);
            if !apart && !visit(if meeting.swapped { [(a, j), (b, i)] } else { [(a, i), (b, j)] }) {
                limit = STOP;
            }
            limit
        });
        limit
    });
}

pub(in crate::query) fn near_pieces<V: Vector>(
    a: &Placed<'_, V>,
    b: &Placed<'_, V>,
    margin: f64,
    visit: &mut PieceVisitor<'_, V>,
) {
    near_places(a, b, margin, &mut |[a, b]| {
        let indices = [a, b].map(|(part, index)| part.first_piece + index as u32);
        visit([a.0.piece(&piece(&a)), b.0.piece(&piece(&b))], indices);
        true
    });
}
