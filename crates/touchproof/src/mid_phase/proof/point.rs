//! A world point that two shapes share, and the exact test of such a point.

use crate::bvh::STOP;
use crate::exact::{Int, IntVec, Number, PAIR_ERROR, RationalPoint, SUBNORMAL_ERROR};
use crate::math::{Vector, VectorExt};
use crate::mid_phase::extent::extent_error;
use crate::mid_phase::pair::CompositePair;
use crate::mid_phase::point::part_containing;
use crate::mid_phase::traverse::{PlacedPart, near_parts};
use crate::narrow_phase::{self, Proof, common_point, compare_distance};
use crate::shape::{HalfSpace, PartShape, Placed, PoseChain};

/// The shapes touch. It is `None` only where they do so at a curved solid's tangency, or at two half-spaces.
pub(super) fn proof<V: Vector>(a: &Placed<'_, V>, b: &Placed<'_, V>) -> Option<Proof> {
    let mut found = None;
    near_parts(a, b, 0.0, &mut |a, b| {
        found = CompositePair::of(&a, &b).map_or_else(|pair| common_point(&pair), |pair| pair.common_point());
        if found.is_some() { STOP } else { 0.0 }
    });
    let point = found?;
    let rounded: V = point.approximate();
    let coordinate = |axis: usize| Number::ratio(&point.scaled.0[axis], &point.weight, 0);
    Some(Proof::Point(if [a, b].iter().all(|shape| part_containing(shape, rounded).is_some()) {
        (0..V::DIM).map(|axis| Number::float(rounded[axis] + 0.0)).collect()
    } else {
        (0..V::DIM).map(coordinate).collect()
    }))
}

impl<V: Vector> CompositePair<'_, V> {
    fn common_point(&self) -> Option<RationalPoint> {
        let (mut found, mut touches) = (None, false);
        self.near_elements(0.0, &mut |facet, index| {
            if !self.is_beyond(facet, index, 0.0) && self.ask(facet, index, narrow_phase::touches) {
                (found, touches) = (self.ask(facet, index, common_point), true);
            }
            if found.is_some() { STOP } else { 0.0 }
        });
        let swallowed = |pair: &Self| {
            Some(pair.b.poses().rational_frame().apply(&RationalPoint::exactly([pair.seed_inside()?])[0]))
        };
        if touches { found } else { swallowed(self).or_else(|| swallowed(&self.reversed()?)) }
    }
}

/// Whether a world point is in a shape or on its surface.
pub(crate) fn holds_exactly<V: Vector>(placed: &Placed<'_, V>, point: &RationalPoint) -> bool {
    let holds = |index: usize| part_holds(&PlacedPart::of(placed, index), point);
    let Err(compound) = placed.geometry.as_part() else { return holds(0) };
    let local: V = PoseChain { outer: &placed.pose, inner: &[] }.rational_frame().inverse().apply(point).approximate();
    let (mut found, error_bound) = (compound.half_spaces.iter().any(|&index| holds(index)), extent_error(placed));
    if !found && local.norm_max() <= compound.reach + error_bound {
        compound.tree.around(local.to_3d(), error_bound, |index| {
            found = holds(index);
            if found { STOP } else { error_bound }
        });
    }
    found
}

pub(in crate::mid_phase) fn part_holds<V: Vector>(part: &PlacedPart<'_, V>, point: &RationalPoint) -> bool {
    let frame = part.poses().rational_frame();
    let local = frame.inverse().apply(point);
    let surface = match part.shape {
        PartShape::Surface(surface) => surface,
        PartShape::Convex(convex) => {
            if let Some(&HalfSpace { normal, .. }) = convex.core.as_half_space() {
                return IntVec::along(normal).dot(&local.scaled) <= Int::ZERO;
            } else if let Some(quadric) = convex.core.as_quadric() {
                let unit = convex.core.lowest_bit().min(0);
                let local =
                    RationalPoint { scaled: &local.scaled * &(Int::ONE << unit.unsigned_abs() as usize), ..local };
                return quadric.meets_segment([local.clone(), local], unit);
            }
            let place = |&vertex: &V| frame.apply(&RationalPoint::exactly([vertex])[0]);
            let core: Vec<_> = convex.core.vertices().iter().map(place).collect();
            return compare_distance([&core, std::slice::from_ref(point)], [convex.radius, 0.0]).is_le();
        }
    };
    let (near, error_bound): (V, _) = (local.approximate(), surface.reach * PAIR_ERROR + SUBNORMAL_ERROR);
    if near.norm_max() > surface.reach + error_bound {
        return false;
    }
    let mut is_on_facet = false;
    surface.tree.around(near.to_3d(), error_bound, |facet| {
        let corners = RationalPoint::exactly(surface.corners(facet));
        is_on_facet = compare_distance([&corners, std::slice::from_ref(&local)], [0.0; 2]).is_eq();
        if is_on_facet { STOP } else { error_bound }
    });
    is_on_facet || surface.encloses_exactly(near, error_bound, &|| local.clone().into())
}
