//! Descent against a convex shape that its box fits loosely, with a tangent plane as one more separating axis.
//!
//! The box of a large tetrahedron or cone can hold the whole of a mesh that the shape itself misses. Any tangent plane
//! bounds the shape, so we keep one that faces the part of the tree that is being searched.

use std::cell::Cell as Shared;

use super::lanes::F64x4;
use super::pairs::{Descent, PairScore, View, dot};
use super::{Cell, StaticNode, StaticTree, VACANT};
use crate::math::{Vec3, Vector, VectorExt, highest};

/// The first plane is found after this many nodes, for a shape larger than the tree and for another. Short searches so
/// pay nothing.
const FIRST_WAIT: [u32; 2] = [2, 10];
/// The next one is found after this many, and after twice as many each time that there is none.
const WAIT: u32 = 12;

/// Takes a point in the tree's frame. Gives the unit normal and the level of a plane that the shape lies below, and that
/// faces the point; `None` if the point is inside.
pub(crate) type Tangent<'t> = &'t dyn Fn(Vec3) -> Option<(Vec3, f64)>;

struct WithTangent<'t, S> {
    scorer: &'t S,
    tree: &'t StaticTree,
    tangent: Tangent<'t>,
    per_size: f64,
    /// In the lengths of the tree's view.
    plane: Shared<Option<(Vec3, f64)>>,
    /// The nodes until the next plane, and the length of that wait.
    wait: Shared<[u32; 2]>,
}

impl<S: PairScore> WithTangent<'_, S> {
    #[inline(never)]
    fn face(&self, cell: &Cell) {
        let found = (self.tangent)(self.tree.origin + cell.center * self.tree.unit);
        let scaled = |(normal, level): (Vec3, f64)| (normal, (level - normal.dot(self.tree.origin)) * self.per_size);
        self.plane.set(found.map(scaled).or(self.plane.get()));
        self.wait.set([if found.is_some() { WAIT } else { self.wait.get()[1].saturating_mul(2) }; 2]);
    }
}

impl<S: PairScore> PairScore for WithTangent<'_, S> {
    #[inline(always)]
    fn score(&self, side: usize, view: &View<'_>, node: &StaticNode, other: &Cell) -> F64x4 {
        let (scores, [left, length]) = (self.scorer.score(side, view, node, other), self.wait.get());
        self.wait.set([left - 1, length]);
        if left == 1 {
            let promise = |(score, child): (f64, u32)| if child == VACANT { f64::NEG_INFINITY } else { -score };
            self.face(&node.cell(highest(scores.0.into_iter().zip(node.children).map(promise)).0));
        }
        let Some((normal, level)) = self.plane.get() else { return scores };
        let lowest = dot(&node.center.map(F64x4::widen), normal) - dot(&node.half.map(F64x4::widen), normal.abs());
        scores.max(self.score_of_gaps(lowest * view.unit - level, normal))
    }

    #[inline(always)]
    fn score_of_gaps(&self, gaps: F64x4, normal: Vec3) -> F64x4 {
        self.scorer.score_of_gaps(gaps, normal)
    }
}

impl Descent<'_> {
    /// Descends from the roots. With a tangent, the second tree is the single box of that shape.
    #[inline(always)]
    pub(super) fn start(
        &mut self,
        scorer: &impl PairScore,
        [a, b]: [&StaticTree; 2],
        tangent: Option<Tangent<'_>>,
        limit: f64,
    ) {
        let (limit, first) = (self.scaled(limit), FIRST_WAIT[usize::from(b.unit < a.unit)]);
        match tangent.filter(|_| a.nodes.len() > first as usize) {
            None => self.enter(scorer, &a.root, &b.root, limit),
            Some(tangent) => {
                let (per_size, plane, wait) = (self.per_size, Shared::new(None), Shared::new([first, WAIT]));
                self.enter(&WithTangent { scorer, tree: a, tangent, per_size, plane, wait }, &a.root, &b.root, limit)
            }
        };
    }
}
