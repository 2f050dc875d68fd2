//! The gap between shapes that do not touch.

use super::meeting::Meeting;
use super::parts::near_parts;
use crate::convex::Separation;
use crate::exact::PAIR_ERROR;
use crate::math::Vector;
use crate::shape::Placed;

/// A pair is passed over unless it could beat the best by this share of the size, so that ties are not all measured.
const TIE: f64 = 4.0 * PAIR_ERROR;

pub(in crate::query) fn gap<V: Vector>(a: &Placed<'_, V>, b: &Placed<'_, V>) -> Separation<V> {
    let mut best = Separation { distance: f64::INFINITY, ..Separation::default() };
    near_parts(a, b, best.distance, &mut |a, b| {
        let found = match Meeting::of(&a, &b) {
            Ok(meeting) => meeting.gap(best.distance),
            Err(pair) => Some(pair.separation()),
        };
        best = found.filter(|found| found.distance < best.distance).unwrap_or(best);
        best.distance
    });
    best
}

impl<V: Vector> Meeting<'_, V> {
    /// The separation, if it is less than `limit`.
    fn gap(&self, mut limit: f64) -> Option<Separation<V>> {
        let (mut best, mut axis) = (None, V::ZERO);
        self.near_elements(limit, &mut |facet, index| {
            let (corners, element) = (self.surface.corners(facet), self.element(index));
            let padded = limit + self.slack;
            if !element.parted_by(&corners, axis, padded) && !element.is_far(&corners, padded) {
                self.ask(facet, index, |pair| {
                    let found = pair.separation();
                    if found.distance < limit {
                        limit = (found.distance - TIE * self.size).max(0.0);
                        (best, axis) = (Some(found), pair.a_in_world.rotation.unapply(found.normal));
                    }
                });
            }
            limit
        });
        best.map(|best| self.in_order(best))
    }
}
