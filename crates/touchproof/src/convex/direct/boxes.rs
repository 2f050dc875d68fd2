//! Two boxes in space. The widest of the 15 axes gives the depth, and the gap too where a face or two edges make it.

use super::clamped;
use crate::convex::Pair;
use crate::convex::filter::{BoxGaps, Relative};
use crate::convex::gjk::CoreGap;
use crate::math::{ROUNDING, Trio, Vec3, Vector, VectorExt, highest, power_of_two};

/// Edges whose squared sine is below this are parallel, to far less than round-off.
const PARALLEL: f64 = power_of_two(-120);
/// Two edges must beat the faces by this share of size, so that a flat contact keeps the normal of its face.
const FACES_FIRST: f64 = 8.0 * ROUNDING;
/// A box's axis lies in the plane of contact where its cosine with the normal is below this.
const LEVEL: f64 = 64.0 * ROUNDING;
/// How often the points are moved onto each box in turn.
const PROJECTIONS: usize = 2;

/// The point of a box that is furthest along a unit direction; among equals, the one nearest to `target`.
#[inline(always)]
fn furthest<V: Vector>(half: V, direction: V, target: V) -> V {
    let nearest = clamped(target, half);
    V::from_fn(|i| if direction[i].abs() < LEVEL { nearest[i] } else { half[i].copysign(direction[i]) })
}

impl<V: Vector> Pair<'_, V> {
    #[inline]
    pub(super) fn box_gap(&self, a: V, b: V) -> Option<CoreGap<V>> {
        let (frame, pair) = (&self.b_in_a, Relative::of(self, 0.0));
        // With these in place of the columns, an edge's gap is as accurate as its axis is short.
        let [x, y, z] = pair.columns;
        let gaps = BoxGaps::new(&pair, &[y.cross(z), z.cross(x), x.cross(y)], Trio::of(a), Trio::of(b));
        let [Trio(p, q, r), Trio(s, t, u)] = gaps.faces;
        let (face, mut distance) = highest([p, q, r, s, t, u]);
        let mut squares = [f64::NEG_INFINITY; 9];
        for (j, (column, gaps)) in pair.columns.into_iter().zip(gaps.edges).enumerate() {
            let (sines, gaps) = (((column * column).next() + (column * column).last()).lane(0), gaps.lane(0));
            for i in (0..3).filter(|&i| sines[i] > PARALLEL) {
                squares[3 * j + i] = gaps[i] * gaps[i].abs() / sines[i];
            }
        }
        let (edges, square) = highest(squares);
        let (edge_gap, facing) =
            (square.abs().sqrt().copysign(square), |way: V| way * 1f64.copysign(way.dot(frame.origin)));
        let on_b = |normal: V| frame.apply(furthest(b, -frame.rotation.unapply(normal), frame.unapply(V::ZERO)));
        let (normal, mut point) = if edge_gap > distance + FACES_FIRST * self.size {
            let (own, other) = (Vec3::axis(edges % 3), frame.rotation.columns[edges / 3].to_3d());
            let normal = facing(V::from_3d(own.cross(other)).unit()?);
            let (start, across) = (furthest(a, normal, V::ZERO), V::from_3d(other.cross(normal.to_3d())));
            distance = edge_gap;
            (normal, start + V::from_3d(own) * ((on_b(normal) - start).dot(across) / across[edges % 3]))
        } else if face < 3 {
            let normal = facing(V::axis(face));
            (normal, on_b(normal) - normal * distance)
        } else {
            let normal = facing(frame.rotation.columns[face - 3]);
            (normal, furthest(a, normal, frame.origin))
        };
        for _ in 0..PROJECTIONS {
            let on_a = clamped(point, a);
            let wanted = frame.unapply(on_a + normal * distance);
            let on_b = clamped(wanted, b);
            if (on_b - wanted).taxicab() <= self.slack {
                return Some(CoreGap::new(distance, normal, [on_a, on_b]));
            }
            point = frame.apply(on_b) - normal * distance;
        }
        None
    }
}
