//! A static four-wide AABB tree, for items that never move within their shape: facets, convex pieces, a compound's parts.
//!
//! Each node holds four boxes, in single precision and relative to the whole, and they are tested together in double
//! precision. A shape in the plane uses the same tree with z = 0.

mod build;
mod deferred;
mod front;
mod lanes;
mod morton;
mod pairs;
mod sweep;
mod tangent;

use std::sync::Arc;

use crate::math::{Aabb, Vec3, Vector, VectorExt, power_of_two};
pub(crate) use front::Front;
pub(crate) use lanes::F64x4;
use lanes::WIDTH;
pub(crate) use sweep::TreeSweep;
pub(crate) use tangent::Tangent;

/// The limit that ends a search.
pub(crate) const STOP: f64 = f64::NEG_INFINITY;

/// Marks a child that is an item, not a node.
const ITEM: u32 = 1 << 31;
const VACANT: u32 = u32::MAX;
/// The reciprocal of any unit of length is finite.
const SMALLEST_UNIT: f64 = power_of_two(-1000);

#[derive(Clone, Debug)]
struct StaticNode {
    center: [[f32; WIDTH]; 3],
    half: [[f32; WIDTH]; 3],
    children: [u32; WIDTH],
}

/// A box in the tree's own units, and the node or item in it.
#[derive(Clone, Copy, Debug)]
struct Cell {
    center: Vec3,
    half: Vec3,
    child: u32,
}

impl StaticNode {
    #[inline(always)]
    fn cell(&self, lane: usize) -> Cell {
        let read = |rows: &[[f32; WIDTH]; 3]| Vec3::from_fn(|axis| f64::from(rows[axis][lane]));
        Cell { center: read(&self.center), half: read(&self.half), child: self.children[lane] }
    }

    /// Calls `enter` for the lanes that score no more than the limit, lowest first. It returns the new limit.
    #[inline(always)]
    fn in_order(&self, scores: F64x4, mut limit: f64, mut enter: impl FnMut(usize, f64) -> f64) -> f64 {
        let mut open = 0_u32;
        for lane in 0..WIDTH {
            open |= u32::from((scores.0[lane] <= limit) & (self.children[lane] != VACANT)) << lane;
        }
        while open != 0 {
            let (mut best, mut rest) = (open.trailing_zeros() as usize % WIDTH, open & (open - 1));
            while rest != 0 {
                let lane = rest.trailing_zeros() as usize % WIDTH;
                best = if scores.0[lane] < scores.0[best] { lane } else { best };
                rest &= rest - 1;
            }
            if scores.0[best] > limit {
                break;
            }
            limit = enter(best, limit);
            open ^= 1 << best;
        }
        limit
    }
}

/// Four boxes in the shape's frame, to be scored. Each is within 4u of the shape's reach of one that holds its items.
pub(crate) struct Boxes {
    pub center: [F64x4; 3],
    pub half: [F64x4; 3],
}

impl Boxes {
    /// How far a point is beyond each box along one axis; negative where it is between the sides.
    #[inline(always)]
    pub fn beyond(&self, point: Vec3, axis: usize) -> F64x4 {
        (self.center[axis] - point[axis]).abs() - self.half[axis]
    }
}

#[derive(Clone, Debug)]
pub(crate) struct StaticTree {
    nodes: Vec<StaticNode>,
    deferred: Option<Arc<deferred::Deferred>>,
    /// A point `p` of the shape is stored as `(p - origin) / unit`, which is at most 1 along each axis.
    origin: Vec3,
    unit: f64,
    root: Cell,
}

impl StaticTree {
    /// The tree of one item, numbered 0. It needs no heap.
    #[inline]
    pub fn single<V: Vector>(bounds: &Aabb<V>) -> Self {
        let origin = bounds.center().to_3d();
        let half = (bounds.max.to_3d() - origin).upper(origin - bounds.min.to_3d());
        let unit = half.norm_max() + SMALLEST_UNIT;
        let root = Cell { center: Vec3::ZERO, half: half / unit, child: ITEM };
        Self { nodes: Vec::new(), deferred: None, origin, unit, root }
    }

    #[inline(always)]
    fn node(&self, child: u32) -> &StaticNode {
        self.nodes.get(child as usize).unwrap_or_else(|| self.deferred_node(child))
    }

    /// Visits the items whose boxes score no more than the limit, the more promising first.
    ///
    /// `visit` returns the new limit. No box may score more than an item in it that matters.
    #[inline]
    pub fn search(&self, limit: f64, score: impl Fn(&Boxes) -> F64x4, mut visit: impl FnMut(usize) -> f64) {
        self.search_below(self.root.child, limit, &score, &mut visit);
    }

    fn search_below(
        &self,
        child: u32,
        limit: f64,
        score: &impl Fn(&Boxes) -> F64x4,
        visit: &mut impl FnMut(usize) -> f64,
    ) -> f64 {
        if child & ITEM != 0 {
            return visit((child ^ ITEM) as usize);
        }
        let node = self.node(child);
        let center = |axis: usize| F64x4::widen(node.center[axis]) * self.unit + self.origin[axis];
        let half = |axis: usize| F64x4::widen(node.half[axis]) * self.unit;
        let scores = score(&Boxes { center: [center(0), center(1), center(2)], half: [half(0), half(1), half(2)] });
        node.in_order(scores, limit, |lane, limit| self.search_below(node.children[lane], limit, score, visit))
    }

    /// Visits the items whose boxes come within the limit of a point. `visit` returns the new limit.
    #[inline]
    pub fn around(&self, point: Vec3, limit: f64, mut visit: impl FnMut(usize) -> f64) {
        // In this unit no square overflows, and those that underflow do not matter.
        let per_length = (self.unit + (point - self.origin).norm_max()).recip();
        let squared = |length: f64| (length * per_length) * (length * per_length).abs();
        let score = |boxes: &Boxes| {
            let gap = |axis: usize| boxes.beyond(point, axis).positive() * per_length;
            gap(0) * gap(0) + gap(1) * gap(1) + gap(2) * gap(2)
        };
        self.search(squared(limit), score, |item| squared(visit(item)));
    }

    /// Visits the items whose boxes reach a level along a direction. `visit` returns the new level.
    #[inline]
    pub fn along(&self, direction: Vec3, level: f64, mut visit: impl FnMut(usize) -> f64) {
        let score = |boxes: &Boxes| {
            let drop = |axis: usize| boxes.center[axis] * -direction[axis] - boxes.half[axis] * direction[axis].abs();
            drop(0) + drop(1) + drop(2)
        };
        self.search(-level, score, |item| -visit(item));
    }

    /// Visits the items whose boxes, widened by `error_bound`, a ray enters within the limit, counted in lengths of its
    /// direction. `visit` returns the new limit.
    #[inline]
    pub fn on_ray(
        &self,
        origin: Vec3,
        direction: Vec3,
        error_bound: f64,
        limit: f64,
        mut visit: impl FnMut(usize) -> f64,
    ) {
        // A finite slope along every axis keeps 0 · ∞ out.
        let per_length = direction.map(|along| along.recip().clamp(f64::MIN, f64::MAX));
        let score = |boxes: &Boxes| {
            let (mut enters, mut leaves) = (F64x4::from_fn(|_| 0.0), F64x4::from_fn(|_| f64::INFINITY));
            for axis in 0..3 {
                let half = (boxes.half[axis] + (error_bound + SMALLEST_UNIT)) * per_length[axis].signum();
                let offset = boxes.center[axis] - origin[axis];
                enters = enters.max((offset - half) * per_length[axis]);
                leaves = leaves.min((offset + half) * per_length[axis]);
            }
            enters.zip(leaves, |enters, leaves| if enters <= leaves { enters } else { f64::INFINITY })
        };
        self.search(limit.min(f64::MAX), score, |item| visit(item).min(f64::MAX));
    }
}
