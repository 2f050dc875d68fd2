//! The filter for two surfaces: where facets cross, a point of one beside the crossing is tested against the other.

use super::section::Chart;
use crate::bvh::STOP;
use crate::math::{Vector, power_of_two};
use crate::mid_phase::facet_filter::Element;
use crate::mid_phase::pair::CompositePair;
use crate::shape::Surface;
use crate::shape::composite::facet;

/// The share of the way from a crossing to a corner at which a probe stands: near, but far beyond round-off.
const STEP: f64 = power_of_two(-10);
/// After this many crossings that show nothing, exact arithmetic takes over.
const MOST_TRIES: usize = 16;
const MOST_CORNERS: usize = 8;

#[inline]
fn some_corners<V: Vector>(surface: &Surface<V>) -> impl Iterator<Item = V> {
    let spread = surface.facets.iter().step_by(surface.facets.len().div_ceil(MOST_CORNERS).max(1));
    spread.map(|facet| surface.vertices[facet[0] as usize])
}

pub(super) enum Probed {
    /// A point of `b` is on the wanted side, and clear of the facets of `a`.
    Found,
    /// No facets meet.
    Apart,
    Unsure,
}

impl<V: Vector> CompositePair<'_, V> {
    /// Whether one of a few corners of either polygon is well inside the other. Most overlaps in the plane are so, and a
    /// look at the grid of winding numbers costs far less than a descent of both trees.
    #[inline]
    pub(super) fn has_corner_inside(&self) -> bool {
        let Some(other) = self.b.shape.as_surface().filter(|_| V::DIM == 2) else { return false };
        let is_in =
            |surface: &Surface<V>, point: V| surface.roughly_contains(point, self.error_bound, true) == Some(true);
        some_corners(other).any(|corner| is_in(self.surface, self.b_in_a.apply(corner)))
            || some_corners(self.surface).any(|corner| is_in(other, self.b_in_a.unapply(corner)))
    }

    /// Looks for a point on the facets of `b` that is inside `a`, or else for one that is outside.
    #[inline]
    pub(super) fn probe(&self, inside: bool) -> Probed {
        let (mut probed, mut tries) = (Probed::Apart, 0);
        self.near_elements(0.0, &mut |own, other| {
            let (own, element) = (self.surface.corners(own), self.element(other));
            if element.is_apart(&own, self.error_bound) {
                return 0.0;
            }
            probed = Probed::Unsure;
            let Element::Facet(corners) = element else { return STOP };
            let Some(Ok(Some(section))) = Chart::of(own).map(|chart| chart.section(corners, self.error_bound)) else {
                return 0.0;
            };
            // A probe is a mean of the facet's corners, so it is within the error bound of a true point of the facet.
            let crossing = facet::middle([section.ends[0], section.ends[1], section.ends[1]]);
            let holds =
                |&corner: &V| self.surface.surely_encloses(crossing + (corner - crossing) * STEP, self.error_bound);
            if corners[..V::DIM].iter().any(|corner| holds(corner) == Some(inside)) {
                (probed, tries) = (Probed::Found, MOST_TRIES);
            }
            tries += 1;
            if tries < MOST_TRIES { 0.0 } else { STOP }
        });
        probed
    }
}
