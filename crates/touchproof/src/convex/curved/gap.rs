//! The signed distance between cores of which one is curved: the highest of all peaks.

use smallvec::SmallVec;

use super::climb::Peak;
use crate::convex::Pair;
use crate::convex::depth::{Flat, Next};
use crate::convex::gjk::{ACCURACY, CoreGap, Verdict};
use crate::convex::simplex::Simplex;
use crate::math::{Vector, VectorExt, power_of_two};
use crate::shape::Core;

/// An overlap is measured until no way out can be shorter by this share of the pair's size.
const DEPTH_ACCURACY: f64 = power_of_two(-27);
/// A shallow one is also measured to this share of itself, so that it is not taken for a gap or the reverse.
const SHALLOW_ACCURACY: f64 = power_of_two(-10);
/// Where ways out tie, as between coaxial cylinders, no polytope of a sensible size shows that. It is then given up
/// after this many corners, and more for each vertex of a hull, and the search climbs from its most promising sides.
const CORNERS: usize = 96;
const CORNERS_FOR_A_VERTEX: usize = 8;
const MOST_CLIMBS: usize = 192;
/// A smaller coordinate of a normal is likely to be noise.
const NOISE: f64 = power_of_two(-40);

impl<V: Vector> Pair<'_, V> {
    /// A typical radius of curvature.
    pub(super) fn curved_reach(&self) -> f64 {
        [self.a.convex, self.b.convex].iter().filter(|convex| !convex.is_polytope()).map(|convex| convex.reach).sum()
    }

    #[inline(never)]
    pub(in crate::convex) fn curved_gap(&self, start: V) -> CoreGap<V> {
        if let Some(floor) = self.floor() {
            return floor.gap();
        }
        let mut peak = self.climb(start);
        // A peak that is lower may be on the far side, or one of several ways out.
        if !peak.is_settled || peak.gap < -ACCURACY * self.size {
            let mut simplex = Simplex::default();
            peak = match self.verdict(0.0, self.first_direction(), &mut simplex) {
                Verdict::Apart(direction) => self.climb(direction),
                _ => self.shortest_way_out(&simplex, peak),
            };
        }
        let Peak { normal, gap, corner, .. } = self.tidied(peak);
        CoreGap { distance: gap, normal, points: [corner.a, corner.b] }
    }

    /// Parts that are aligned get the normal that they would on paper.
    pub(super) fn tidied(&self, peak: Peak<V>) -> Peak<V> {
        let tidy = peak.normal.map(|x| if x.abs() < NOISE { 0.0 } else { x });
        let Some(normal) = (tidy != peak.normal).then(|| tidy.unit()).flatten() else { return peak };
        let gap = self.look_along(normal).gap;
        if gap >= peak.gap - f64::EPSILON * self.size { Peak { normal, gap, ..peak } } else { peak }
    }

    fn shortest_way_out(&self, simplex: &Simplex<V>, mut best: Peak<V>) -> Peak<V> {
        let vertices = |core: &Core<V>| if let Core::Hull(hull) = core { hull.vertices.len() } else { 0 };
        let corners = CORNERS + CORNERS_FOR_A_VERTEX * (vertices(&self.a.convex.core) + vertices(&self.b.convex.core));
        let tolerance = |gap: f64| (-gap * SHALLOW_ACCURACY).clamp(ACCURACY * self.size, DEPTH_ACCURACY * self.size);
        let (mut seen, mut grown) = (best, 0);
        // Each side of a polytope within the difference bounds the gaps on the directions that lead through it.
        let mut open = SmallVec::<[(V, f64); 8]>::new();
        let outcome = self.expand(simplex, |outwards, depth, furthest| {
            let gap = -furthest.point.dot(outwards);
            if gap > seen.gap {
                seen = Peak { normal: -outwards, gap, corner: furthest, is_settled: false };
            }
            grown += 1;
            if -depth <= seen.gap + tolerance(seen.gap) || open.len() == MOST_CLIMBS {
                return Next::Stop;
            }
            open.extend((grown > corners).then_some((-outwards, -depth)));
            if grown > corners { Next::Skip } else { Next::Grow }
        });
        if let Err(Flat(across)) = outcome {
            open.extend([(across, f64::INFINITY), (-across, f64::INFINITY)]);
        }
        if seen.gap > best.gap + ACCURACY * self.size {
            open.insert(0, (seen.normal, f64::INFINITY));
        }
        for (direction, bound) in open {
            if bound > best.gap + tolerance(best.gap) {
                let peak = self.climb(direction);
                let merit = |peak: &Peak<V>| peak.gap + if peak.is_settled { tolerance(peak.gap) } else { 0.0 };
                best = if merit(&peak) > merit(&best) { peak } else { best };
            }
        }
        best
    }
}
