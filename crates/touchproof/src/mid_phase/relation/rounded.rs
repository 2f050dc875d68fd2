//! Rounded parts and balls in rationals, along the world's axes.

use super::cell::Plane;
use crate::exact::{Int, IntVec, RationalPoint, lowest_bit, to_int};
use crate::math::Vector;
use crate::mid_phase::traverse::PlacedPart;
use crate::narrow_phase::{compare_distance, shortest_offset};

/// The hull of some points, widened by a radius above zero.
pub(super) struct Rounded {
    pub core: Vec<RationalPoint>,
    pub radius: f64,
}

impl Rounded {
    /// `None` for a flat-sided part or a quadric.
    pub fn of<V: Vector>(part: &PlacedPart<'_, V>) -> Option<Self> {
        let convex = part.shape.as_convex().filter(|convex| convex.radius > 0.0)?;
        Some(Self { core: part.exact_points(&convex.core.vertices()), radius: convex.radius })
    }

    pub fn is_ball(&self) -> bool {
        self.core.len() == 1
    }

    /// Less where the hull of the points enters it, and equal where it only touches.
    pub fn compare(&self, points: &[RationalPoint]) -> std::cmp::Ordering {
        compare_distance([points, &self.core], [self.radius, 0.0])
    }

    pub fn holds(&self, point: &RationalPoint) -> bool {
        self.compare(std::slice::from_ref(point)).is_le()
    }

    /// Of the balls that make it up, the nearest to a point.
    pub fn ball_near(&self, point: &RationalPoint) -> Ball {
        let center = match &self.core[..] {
            [only] => only.clone(),
            core => point.moved(&shortest_offset([std::slice::from_ref(point), core])).reduced(),
        };
        Ball { center, radius: self.radius }
    }
}

pub(super) struct Ball {
    pub center: RationalPoint,
    pub radius: f64,
}

impl Ball {
    /// A point's *power* is its squared distance from the centre, less the squared radius. Below this plane it is less
    /// for this ball than for the other. Between concentric balls the normal is zero, and all points are on one side.
    pub fn radical_plane(&self, other: &Self) -> Plane {
        let unit = lowest_bit([self.radius, other.radius]).min(0);
        let shift = unit.unsigned_abs() as usize;
        let weights = &self.center.weight * &other.center.weight;
        let whole = |ball: &Self, factor: &Int| -> (IntVec, Int) {
            let (center, radius) = (&ball.center.scaled * &(factor << shift), to_int(ball.radius, unit) * &weights);
            let power = center.dot(&center) - &radius * &radius;
            (center, power)
        };
        let [(own, own_power), (theirs, their_power)] =
            [whole(self, &other.center.weight), whole(other, &self.center.weight)];
        Plane { normal: &(&theirs - &own) * &(&weights << (shift + 1)), offset: their_power - own_power }
    }
}
