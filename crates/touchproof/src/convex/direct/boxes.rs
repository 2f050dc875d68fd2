//! Two boxes. The widest of their separating axes gives the depth; where they are apart, it leads to a nearest point.

use super::clamped;
use crate::convex::Pair;
use crate::convex::filter::{BoxGaps, Relative};
use crate::convex::gjk::CoreGap;
use crate::math::{ROUNDING, Trio, Vec3, Vector, VectorExt, highest, larger, power_of_two};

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
    let mut point = clamped(target, half);
    for i in 0..V::DIM {
        point[i] = if direction[i].abs() < LEVEL { point[i] } else { half[i].copysign(direction[i]) };
    }
    point
}

impl<V: Vector> Pair<'_, V> {
    #[inline(always)]
    pub(super) fn box_gap(&self, a: V, b: V) -> Option<CoreGap<V>> {
        let (frame, spans) = (&self.b_in_a, self.b_in_a.rotation.abs());
        let a_in_b = frame.unapply(V::ZERO);
        let (of_a, of_b) = (frame.origin.abs() - a - spans.apply(b), a_in_b.abs() - b - spans.unapply(a));
        let (own, own_gap) = highest((0..V::DIM).map(|i| of_a[i]));
        let (other, other_gap) = highest((0..V::DIM).map(|i| of_b[i]));
        let facing = |way: V| way * 1f64.copysign(way.dot(frame.origin));

        let face_gap = larger(own_gap, other_gap);
        let (distance, normal, mut point) = match self.widest_edges(a, b) {
            Some((gap, [own, other])) if gap > face_gap + FACES_FIRST * self.size => {
                let normal = facing(V::from_3d(own.cross(other)) / own.cross(other).length());
                let (start, across) = (furthest(a, normal, V::ZERO), other.cross(normal.to_3d()));
                let along = (self.lowest_of_box(b, normal) - start).to_3d().dot(across) / own.dot(across);
                (gap, normal, start + V::from_3d(own) * along)
            }
            _ if own_gap >= other_gap => {
                let normal = facing(V::axis(own));
                (face_gap, normal, self.lowest_of_box(b, normal) - normal * face_gap)
            }
            _ => {
                let normal = facing(frame.rotation.apply(V::axis(other)));
                (face_gap, normal, furthest(a, normal, frame.origin))
            }
        };
        for _ in 0..PROJECTIONS {
            let on_a = clamped(point, a);
            let wanted = frame.unapply(on_a + normal * distance);
            let on_b = clamped(wanted, b);
            if (on_b - wanted).taxicab() <= self.slack {
                return Some(CoreGap::new(distance, normal, [on_a, on_b]));
            } else if distance > self.slack {
                // A corner of one may be nearest to a corner or an edge of the other.
                let local = frame.unapply(on_a);
                let (on_b, between) = (clamped(local, b), clamped(local, b) - local);
                let (length, way) = (between.length(), frame.rotation.apply(between));
                if a.dot(way.abs()) - on_a.dot(way) <= self.slack * length {
                    return Some(CoreGap::new(length, way / length, [on_a, on_b]));
                }
            }
            point = frame.apply(on_b) - normal * distance;
        }
        None
    }

    #[inline(always)]
    fn lowest_of_box(&self, b: V, normal: V) -> V {
        self.b_in_a.apply(furthest(b, -self.b_in_a.rotation.unapply(normal), self.b_in_a.unapply(V::ZERO)))
    }

    /// The widest gap across an edge of each box, and the directions of those edges. There is none in 2D.
    #[inline(always)]
    fn widest_edges(&self, a: V, b: V) -> Option<(f64, [Vec3; 2])> {
        if V::DIM == 2 {
            return None;
        }
        let pair = Relative::of(self, 0.0);
        // With these in place of the columns, an edge's gap is as accurate as its axis is short.
        let [x, y, z] = pair.columns;
        let gaps = BoxGaps::new(&pair, &[y.cross(z), z.cross(x), x.cross(y)], Trio::of(a), Trio::of(b)).edges;
        let mut squares = [f64::NEG_INFINITY; 9];
        for (j, column) in [x, y, z].into_iter().enumerate() {
            let (sines, gaps) = (((column * column).next() + (column * column).last()).lane(0), gaps[j].lane(0));
            for i in 0..3 {
                if sines[i] > PARALLEL {
                    squares[3 * j + i] = gaps[i] * gaps[i].abs() / sines[i];
                }
            }
        }
        let (edges, square) = highest(squares);
        Some((square.abs().sqrt().copysign(square), [Vec3::axis(edges % 3), [x, y, z][edges / 3].lane(0)]))
    }
}
