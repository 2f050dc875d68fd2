//! Finding items, and pairs of them, by their boxes.
//!
//! Widening a box rounds, but never past a side that the exact sum reaches, since that side is a float itself.

use std::ops::ControlFlow;

use fearless_simd::{Level, Simd, dispatch};
use smallvec::{SmallVec, smallvec};

use super::node::{WIDTH, lanes_in};
use super::{FAR, MovingTree, cut_off};
use crate::math::{Aabb, Vector};

/// Pairs are handed over in runs of about this many: enough to fill lanes, few enough to stay in the cache.
const RUN: usize = 256;

type Stack<T> = SmallVec<[T; 8 * WIDTH]>;
/// Takes some pairs of items, in no order, and may end the search.
pub(crate) type PairVisitor<'v> = dyn FnMut(&mut Vec<[u32; 2]>) -> ControlFlow<()> + 'v;

impl<V: Vector> MovingTree<V> {
    /// Visits the items whose boxes come within `margin` of a box along every axis.
    pub fn near(&self, bounds: &Aabb<V>, margin: f64, visit: &mut dyn FnMut(u32)) {
        let bounds = cut_off(&bounds.widened(margin.min(FAR)));
        dispatch!(Level::new(), simd => self.near_on(simd, &bounds, visit));
    }

    #[inline(always)]
    fn near_on<S: Simd>(&self, simd: S, bounds: &Aabb<V>, visit: &mut dyn FnMut(u32)) {
        let mut stack: Stack<u32> = smallvec![self.root];
        while let Some(at) = stack.pop() {
            let node = self.node(at);
            for lane in lanes_in(node.overlapping(simd, bounds)) {
                if node.height == 0 { visit(node.children[lane]) } else { stack.push(node.children[lane]) }
            }
        }
    }

    /// Visits, once each, the pairs of items whose boxes come within `margin` of each other along every axis.
    ///
    /// They gather in `found`, and the last few are left there.
    pub fn pairs(&self, margin: f64, found: &mut Vec<[u32; 2]>, visit: &mut PairVisitor<'_>) -> ControlFlow<()> {
        dispatch!(Level::new(), simd => self.pairs_on(simd, margin.min(FAR), found, visit))
    }

    #[inline(always)]
    fn pairs_on<S: Simd>(
        &self,
        simd: S,
        margin: f64,
        found: &mut Vec<[u32; 2]>,
        visit: &mut PairVisitor<'_>,
    ) -> ControlFlow<()> {
        let mut stack = vec![[self.root; 2]];
        while let Some([first, second]) = stack.pop() {
            let (a, b) = (self.node(first), self.node(second));
            let out = if a.height == 0 { &mut *found } else { &mut stack };
            for lane in lanes_in(a.overlapping(simd, &b.bounds.widened(margin))) {
                // Within one node each pair is met once. A child that is a node also meets itself.
                let skipped = if first == second { lane + usize::from(a.height == 0) } else { 0 };
                for other in lanes_in(b.overlapping(simd, &a.get(lane).widened(margin)) >> skipped << skipped) {
                    out.push([a.children[lane], b.children[other]]);
                }
            }
            if found.len() >= RUN {
                visit(found)?;
                found.clear();
            }
        }
        ControlFlow::Continue(())
    }

    /// Visits the items whose boxes score no more than the limit, the more promising first. Gives the last limit.
    ///
    /// `visit` returns the new limit. No box may score more than an item in it that matters, and NaN is out of reach.
    pub fn best_first(
        &self,
        mut limit: f64,
        score: impl Fn(&Aabb<V>) -> f64,
        visit: &mut dyn FnMut(u32) -> f64,
    ) -> f64 {
        let mut stack: Stack<(f64, u32, bool)> = smallvec![(f64::NEG_INFINITY, self.root, false)];
        while let Some((least, child, is_item)) = stack.pop() {
            if least > limit {
                continue;
            } else if is_item {
                limit = visit(child);
                continue;
            }
            let (node, start) = (self.node(child), stack.len());
            let scores: [f64; WIDTH] = std::array::from_fn(|lane| score(&node.get(lane)));
            for lane in node.lanes().filter(|&lane| scores[lane] <= limit) {
                stack.push((scores[lane], node.children[lane], node.height == 0));
            }
            stack[start..].sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
        }
        limit
    }
}
