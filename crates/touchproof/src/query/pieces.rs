//! Any two shapes as pairs of convex pieces.

use crate::convex::Piece;
use crate::math::Vector;
use crate::shape::{Kind, Placed};

/// Takes a piece of each shape, and their indices, which stay the same from call to call.
pub(crate) type PieceVisitor<'v, V> = dyn FnMut([Piece<'_, V>; 2], [u32; 2]) + 'v;

/// Visits every pair of pieces that is within `margin`, and maybe some that are not, in a fixed order.
pub(crate) fn near_pieces<V: Vector>(
    a: &Placed<'_, V>,
    b: &Placed<'_, V>,
    margin: f64,
    visit: &mut PieceVisitor<'_, V>,
) {
    let (Kind::Convex(first), Kind::Convex(second)) = (&a.geometry.kind, &b.geometry.kind) else {
        return super::concave::near_pieces(a, b, margin, visit);
    };
    visit([Piece::whole(first, &a.pose), Piece::whole(second, &b.pose)], [0, 0]);
}
