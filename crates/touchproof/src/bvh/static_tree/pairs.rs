//! Simultaneous descent of two trees, to find the pairs of items that are near each other.

use super::lanes::F64x4;
use super::{Cell, ITEM, SMALLEST_UNIT, StaticNode, StaticTree, Tangent};
use crate::math::{Frame, Matrix, Vec3, Vector, VectorExt, power_of_two, smaller};

/// Added to the length of an axis, so that one whose square underflows shows no gap.
const SHORTEST_AXIS: f64 = power_of_two(-400);

/// One tree's view of the other. Lengths are shares of the pair's size, measured from this tree's origin.
pub(super) struct View<'a> {
    pub tree: &'a StaticTree,
    pub unit: f64,
    other_unit: f64,
    pub other_axes: Matrix<Vec3>,
    pub other_spread: Matrix<Vec3>,
    other_origin: Vec3,
}

/// Scores the boxes of a node against a box of the other tree. The lower are opened first.
pub(super) trait PairScore {
    /// `side` is 0 where the node is the first tree's.
    fn score(&self, side: usize, view: &View<'_>, node: &StaticNode, other: &Cell) -> F64x4;

    /// The least scores of boxes that are this far above a plane, which the other box's item lies below.
    fn score_of_gaps(&self, gaps: F64x4, normal: Vec3) -> F64x4;
}

/// Scores by distance.
struct Gap<const FAR: bool>;

impl<const FAR: bool> PairScore for Gap<FAR> {
    #[inline(always)]
    fn score(&self, _: usize, view: &View<'_>, node: &StaticNode, other: &Cell) -> F64x4 {
        view.gaps::<FAR>(node, other)
    }

    #[inline(always)]
    fn score_of_gaps(&self, gaps: F64x4, _: Vec3) -> F64x4 {
        gaps
    }
}

#[inline(always)]
pub(super) fn dot(lanes: &[F64x4; 3], vector: Vec3) -> F64x4 {
    lanes[0] * vector.x + lanes[1] * vector.y + lanes[2] * vector.z
}

#[inline(always)]
fn each_axis(value: impl Fn(usize) -> F64x4) -> [F64x4; 3] {
    [value(0), value(1), value(2)]
}

/// The boxes of a node, and a box of the other tree, in one view.
pub(super) struct BoxPairs {
    /// From the other box's centre to each of the node's.
    pub offset: [F64x4; 3],
    pub half: [F64x4; 3],
    pub other_half: Vec3,
    /// The other box's half extents along this tree's axes.
    pub other_reach: Vec3,
}

impl View<'_> {
    #[inline(always)]
    pub(super) fn boxes(&self, node: &StaticNode, other: &Cell) -> BoxPairs {
        let other_center = self.other_axes.apply(other.center * self.other_unit) + self.other_origin;
        let other_half = other.half * self.other_unit;
        BoxPairs {
            offset: each_axis(|i| F64x4::widen(node.center[i]) * self.unit - other_center[i]),
            half: each_axis(|i| F64x4::widen(node.half[i]) * self.unit),
            other_half,
            other_reach: self.other_spread.apply(other_half),
        }
    }

    /// For each box of a node, no more than its distance from a box of the other tree; negative where they overlap.
    ///
    /// The six face normals are tried, and with `FAR` also the direction in which the boxes face each other.
    #[inline(always)]
    pub(super) fn gaps<const FAR: bool>(&self, node: &StaticNode, other: &Cell) -> F64x4 {
        let BoxPairs { offset, half, other_half, other_reach } = self.boxes(node, other);
        let own = each_axis(|i| offset[i].abs() - half[i] - other_reach[i]);
        let across = each_axis(|i| {
            dot(&offset, self.other_axes.columns[i]).abs() - dot(&half, self.other_spread.columns[i]) - other_half[i]
        });
        let widest = own[0].max(own[1]).max(own[2]).max(across[0].max(across[1]).max(across[2]));
        if !FAR {
            return widest;
        }
        let axis = each_axis(|i| own[i].positive().zip(offset[i], f64::copysign));
        let along = each_axis(|i| axis[i].abs() * (offset[i].abs() - half[i]));
        let shadow = dot(&each_axis(|i| dot(&axis, self.other_axes.columns[i]).abs()), other_half);
        let length = (axis[0] * axis[0] + axis[1] * axis[1] + axis[2] * axis[2]).map(f64::sqrt) + SHORTEST_AXIS;
        widest.max((along[0] + along[1] + along[2] - shadow) / length)
    }
}

pub(super) struct Descent<'a> {
    pub views: [View<'a>; 2],
    pub per_size: f64,
    error_bound: f64,
    visit: &'a mut dyn FnMut(usize, usize) -> f64,
}

impl Descent<'_> {
    #[inline(always)]
    pub fn scaled(&self, limit: f64) -> f64 {
        smaller((limit + self.error_bound) * self.per_size, f64::MAX)
    }

    /// Opens the larger of two cells, and returns the new limit.
    pub fn enter(&mut self, scorer: &impl PairScore, a: &Cell, b: &Cell, limit: f64) -> f64 {
        let [view_a, view_b] = &self.views;
        let open_a = match (a.child & ITEM == 0, b.child & ITEM == 0) {
            (false, false) => {
                let limit = (self.visit)((a.child ^ ITEM) as usize, (b.child ^ ITEM) as usize);
                return self.scaled(limit);
            }
            (true, true) => a.half.norm_l1() * view_a.unit >= b.half.norm_l1() * view_b.unit,
            (a_is_node, _) => a_is_node,
        };
        let (view, opened, other) = if open_a { (view_a, a, b) } else { (view_b, b, a) };
        let node = view.tree.node(opened.child);
        node.in_order(scorer.score(usize::from(!open_a), view, node, other), limit, |lane, limit| {
            let cell = &node.cell(lane);
            let (a, b) = if open_a { (cell, b) } else { (a, cell) };
            self.enter(scorer, a, b, limit)
        })
    }
}

impl StaticTree {
    /// Visits the pairs of an item of this tree and one of `other` whose boxes come within the limit, the nearer
    /// first. `visit` returns the new limit.
    ///
    /// `error_bound` must cover the error of `other_frame`, and 100u of the pair's size for the tests here.
    #[inline]
    pub fn pairs<V: Vector>(
        &self,
        other: &Self,
        other_frame: &Frame<V>,
        error_bound: f64,
        limit: f64,
        visit: &mut dyn FnMut(usize, usize) -> f64,
    ) {
        self.pairs_with_tangent((other, None), other_frame, error_bound, limit, visit);
    }

    /// The same, where `other` may be the single box of a convex shape that has these tangents.
    #[inline]
    pub fn pairs_with_tangent<V: Vector>(
        &self,
        other: (&Self, Option<Tangent<'_>>),
        other_frame: &Frame<V>,
        error_bound: f64,
        limit: f64,
        visit: &mut dyn FnMut(usize, usize) -> f64,
    ) {
        self.pairs_in_space(other, &in_space(other_frame), error_bound, limit, visit);
    }

    fn pairs_in_space(
        &self,
        (other, tangent): (&Self, Option<Tangent<'_>>),
        other_frame: &Frame<Vec3>,
        error_bound: f64,
        limit: f64,
        visit: &mut dyn FnMut(usize, usize) -> f64,
    ) {
        let mut descent = self.descent(other, other_frame, error_bound, visit);
        if limit > 0.0 {
            descent.start(&Gap::<true>, [self, other], tangent, limit);
        } else {
            descent.start(&Gap::<false>, [self, other], tangent, limit);
        }
    }

    #[inline(always)]
    pub(super) fn descent<'a>(
        &'a self,
        other: &'a Self,
        other_frame: &Frame<Vec3>,
        error_bound: f64,
        visit: &'a mut dyn FnMut(usize, usize) -> f64,
    ) -> Descent<'a> {
        let (views, per_size) = self.views(other, other_frame);
        Descent { views, per_size, error_bound: error_bound + SMALLEST_UNIT, visit }
    }

    /// Each tree's view of the other, and the inverse of the pair's size.
    #[inline(always)]
    pub(super) fn views<'a>(&'a self, other: &'a Self, other_frame: &Frame<Vec3>) -> ([View<'a>; 2], f64) {
        let offset = other_frame.apply(other.origin) - self.origin;
        let per_size = (self.unit + other.unit + offset.norm_max()).recip();
        let view = |own: &'a Self, other: &Self, other_axes: Matrix<Vec3>, offset: Vec3| View {
            tree: own,
            unit: own.unit * per_size,
            other_unit: other.unit * per_size,
            other_axes,
            other_spread: other_axes.abs(),
            other_origin: offset * per_size,
        };
        let axes = other_frame.rotation;
        ([view(self, other, axes, offset), view(other, self, axes.transposed(), -axes.unapply(offset))], per_size)
    }
}

#[inline(always)]
pub(super) fn in_space<V: Vector>(frame: &Frame<V>) -> Frame<Vec3> {
    Frame { rotation: Matrix { columns: frame.rotation.columns.map(V::to_3d) }, origin: frame.origin.to_3d() }
}
