//! Whether two shapes are within a distance of each other, exactly.

use super::meeting::Meeting;
use super::parts::near_parts;
use crate::bvh::{RigidTree, STOP};
use crate::exact::{IntVec, lowest_bit_of};
use crate::math::{Vector, VectorExt};
use crate::shape::{ExactPoint, Form, Placed};

/// The distance is finite and not negative.
pub(in crate::query) fn within<V: Vector>(a: &Placed<'_, V>, b: &Placed<'_, V>, distance: f64) -> bool {
    let mut found = false;
    near_parts(a, b, distance, &mut |a, b| {
        found = match Meeting::of(&a, &b) {
            Ok(meeting) => meeting.within(distance),
            Err(pair) => pair.within(distance),
        };
        if found { STOP } else { distance }
    });
    found
}

/// Unlike a verdict on a pair, this is exact for curved parts too.
pub(in crate::query) fn contains<V: Vector>(placed: &Placed<'_, V>, point: &Placed<'_, V>) -> bool {
    let mut found = false;
    near_parts(placed, point, 0.0, &mut |part, dot| {
        found = match Meeting::of(&part, &dot) {
            Ok(meeting) => meeting.within(0.0),
            Err(pair) => pair.a.contains(point.pose.position),
        };
        if found { STOP } else { 0.0 }
    });
    found
}

impl<V: Vector> Meeting<'_, V> {
    fn within(&self, distance: f64) -> bool {
        // A convex shape is solid to its pieces, so it needs no test of what it swallows.
        self.facets_within(distance) || self.swallows() || self.reversed().is_some_and(|reversed| reversed.swallows())
    }

    fn facets_within(&self, distance: f64) -> bool {
        let mut found = false;
        self.near_elements(distance, &mut |facet, index| {
            found = !self.is_beyond(facet, index, distance) && self.ask(facet, index, |pair| pair.within(distance));
            if found { STOP } else { distance }
        });
        found
    }

    /// Whether a shell of `b` is inside `a`, given that no facet of `a` touches it.
    fn swallows(&self) -> bool {
        let other = match self.b.form {
            _ if !self.surface.is_solid() => return false,
            // A curve's support points are rounded, but it holds its origin.
            Form::Convex(convex) if !convex.is_polytope() => return self.encloses(V::ZERO),
            Form::Convex(convex) => return self.encloses(convex.core.support(V::axis(0))),
            Form::Surface(other) => other,
        };
        if let [seed] = other.seeds[..] {
            return self.encloses(seed);
        }
        let (mut found, whole) = (false, RigidTree::single(&self.surface.bounds));
        self.near_items(&whole, Some(&other.seed_tree), 0.0, &mut |_, seed| {
            found = self.encloses(other.seeds[seed]);
            if found { STOP } else { 0.0 }
        });
        found
    }

    /// Whether a local point of `b` is inside `a`.
    fn encloses(&self, point: V) -> bool {
        self.surface.encloses_exactly(self.b_in_a.apply(point), self.slack, &|| {
            let unit = lowest_bit_of(&[point]).min(self.a.lowest_bit()).min(self.b.lowest_bit());
            let b = self.b.exact_frame(unit);
            let world = ExactPoint { numerator: b.place(&IntVec::of(point, unit)), denominator: b.denominator, unit };
            world.seen_from(&self.a.exact_frame(unit))
        })
    }
}
