//! The separating axis test, in exact arithmetic.

use super::exact_pair::{ExactPair, ExactPiece};
use super::{Pair, Piece};
use crate::exact::{IntVec, lowest_bit_of};
use crate::math::{Vec3, Vector, VectorExt, power_of_two};
use crate::shape::Core;

/// Unit vectors that differ by more than this are not parallel, which saves the exact test.
const NEARLY_PARALLEL: f64 = power_of_two(-40);

/// One axis of the separating axis test, with the shadows that both shapes cast on it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Axis<V> {
    /// The axis as a unit world direction, rounded.
    pub direction: V,
    /// The lowest and highest scalar product of the direction with a world point of the first shape, rounded.
    pub shadow_a: [f64; 2],
    /// The same for the second shape.
    pub shadow_b: [f64; 2],
    /// Whether the shadows on the unrounded axis are apart. Exact.
    pub separates: bool,
}

/// The world directions of a sharp core's edges; `None` where the test does not apply. A box has all its axes.
fn edges<V: Vector>(piece: &Piece<'_, V>, exact: &ExactPiece<'_, V>) -> Option<Vec<IntVec>> {
    let edge = |ends: [V; 2]| &IntVec::of(ends[1], lowest_bit_of(&ends)) - &IntVec::of(ends[0], lowest_bit_of(&ends));
    let local: Vec<_> = match &piece.convex.core {
        _ if piece.convex.radius > 0.0 => return None,
        Core::Point(_) => Vec::new(),
        Core::Segment(ends) => vec![edge(*ends)],
        Core::Cuboid(_) => (0..V::DIM).map(|i| IntVec::along(V::axis(i))).collect(),
        Core::Hull(hull) if V::DIM == 2 => {
            let ring = &hull.vertices;
            (0..ring.len()).map(|i| edge([ring[i], ring[(i + 1) % ring.len()]])).collect()
        }
        _ => return None,
    };
    Some(local.iter().map(|edge| exact.frame.turn(edge)).collect())
}

fn shadow<V: Vector>(piece: &Piece<'_, V>, direction: V) -> [f64; 2] {
    let frame = piece.frame_at(piece.pose.position);
    let local = frame.rotation.unapply(direction);
    [-local, local].map(|way| frame.apply(piece.convex.core.support(way)).dot(direction))
}

impl<V: Vector> Pair<'_, V> {
    /// The normal of every side that the difference can have, each once.
    pub fn axes(&self) -> Option<Vec<Axis<V>>> {
        let exact = ExactPair::new(&self.a, &self.b, 0.0);
        let mut all = [edges(&self.a, &exact.a)?, edges(&self.b, &exact.b)?];
        if all.iter().all(|edges| edges.len() < V::DIM) {
            // Points and segments that are apart stay so when one is thickened to a thin box, whose axes then serve.
            all[1].extend((0..V::DIM).map(|i| IntVec::along(V::axis(i))));
        }
        let edges = all.concat();
        let upright = [IntVec::along(Vec3::axis(2))];
        let partners = |i: usize| if V::DIM == 2 { &upright[..] } else { &edges[i + 1..] };
        let normals = edges.iter().enumerate().flat_map(|(i, edge)| partners(i).iter().map(|other| edge.cross(other)));
        let mut distinct: Vec<(IntVec, V)> = Vec::new();
        for normal in normals {
            let Some(unit) = normal.unit::<V>() else { continue };
            let repeats = |(old, old_unit): &(IntVec, V)| {
                old_unit.to_3d().cross(unit.to_3d()).taxicab() < NEARLY_PARALLEL && old.cross(&normal).is_zero()
            };
            if !distinct.iter().any(repeats) {
                distinct.push((normal, unit + V::ZERO));
            }
        }
        let axis = |(normal, direction): (IntVec, V)| Axis {
            direction,
            shadow_a: shadow(&self.a, direction),
            shadow_b: shadow(&self.b, direction),
            separates: exact.is_parted_by(&normal) || exact.is_parted_by(&-&normal),
        };
        Some(distinct.into_iter().map(axis).collect())
    }
}
