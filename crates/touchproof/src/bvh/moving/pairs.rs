//! Finding the pairs of items whose boxes overlap.
//!
//! Which lanes overlap is as good as random, and a branch on it costs more than the test. So each step of the descent
//! runs over a list, and writes the next list without branching.

use std::ops::ControlFlow;

use fearless_simd::{Level, Simd, dispatch};

use super::node::{Node, WIDTH};
use super::{FAR, MovingTree};
use crate::math::Vector;

/// Pairs are handed over in runs of about this many: enough to fill lanes, few enough to stay in the cache.
const RUN: usize = 256;
/// How many boxes one step tests against a node each.
const STEP: usize = 32;

/// Takes some pairs of items, in no order, and may end the search.
pub(crate) type PairVisitor<'v> = dyn FnMut(&mut Vec<[u32; 2]>) -> ControlFlow<()> + 'v;

/// For each mask, the lanes that are in it, and how many those are.
static LANES: [([u32; WIDTH], u32); 1 << WIDTH] = {
    let (mut table, mut index) = ([([0; WIDTH], 0); 1 << WIDTH], 0);
    while index < WIDTH << WIDTH {
        let (mask, lane) = (index / WIDTH, index % WIDTH);
        if mask >> lane & 1 == 1 {
            table[mask].0[table[mask].1 as usize] = lane as u32;
            table[mask].1 += 1;
        }
        index += 1;
    }
    table
};

/// The outcome of a step: lanes, each numbered through all nodes, and what each was tested against.
struct Hits {
    lanes: [u32; STEP * WIDTH],
    partners: [u32; STEP * WIDTH],
}

impl Hits {
    const NONE: Self = Self { lanes: [0; STEP * WIDTH], partners: [0; STEP * WIDTH] };

    /// Writes a node's lanes after the first `len` hits, and gives the new number of hits.
    #[inline(always)]
    fn append(&mut self, len: usize, node: u32, mask: u32, partner: u32) -> usize {
        let (lanes, count) = &LANES[usize::from(mask as u8)];
        let numbered: [u32; WIDTH] = std::array::from_fn(|index| node * WIDTH as u32 + lanes[index]);
        self.lanes[len..len + WIDTH].copy_from_slice(&numbered);
        self.partners[len..len + WIDTH].fill(partner);
        len + *count as usize
    }
}

impl<V: Vector> MovingTree<V> {
    /// Visits, once each, the pairs of items whose boxes come within `margin` of each other along every axis.
    ///
    /// They gather in `found`, and the last few are left there.
    pub fn pairs(&self, margin: f64, found: &mut Vec<[u32; 2]>, visit: &mut PairVisitor<'_>) -> ControlFlow<()> {
        dispatch!(Level::new(), simd => self.pairs_on(simd, margin.min(FAR), found, visit))
    }

    #[inline(always)]
    fn lane(&self, number: u32) -> (&Node<V>, usize) {
        (self.node(number / WIDTH as u32), number as usize % WIDTH)
    }

    #[inline(always)]
    fn pairs_on<S: Simd>(
        &self,
        simd: S,
        margin: f64,
        found: &mut Vec<[u32; 2]>,
        visit: &mut PairVisitor<'_>,
    ) -> ControlFlow<()> {
        let (mut stack, mut probes, mut hits) = (vec![[self.root; 2]], Hits::NONE, Hits::NONE);
        while !stack.is_empty() {
            // The lanes of each first node that reach the second node's box.
            let (rest, mut probe_count) = (stack.len().saturating_sub(STEP), 0);
            for &[first, second] in &stack[rest..] {
                let mask = self.node(first).overlapping(simd, &self.node(second).bounds.widened(margin));
                probe_count = probes.append(probe_count, first, mask, second);
            }
            stack.truncate(rest);
            for (lanes, seconds) in probes.lanes[..probe_count].chunks(STEP).zip(probes.partners.chunks(STEP)) {
                // The second node's lanes that each of those reaches.
                let mut hit_count = 0;
                for (&probe, &second) in lanes.iter().zip(seconds) {
                    let (node, lane) = self.lane(probe);
                    let mask = self.node(second).overlapping(simd, &node.get(lane).widened(margin));
                    // Within one node each pair is met once. A child that is a node also meets itself.
                    let skipped = usize::from(probe / WIDTH as u32 == second) * (lane + usize::from(node.height == 0));
                    hit_count = hits.append(hit_count, second, mask >> skipped << skipped, node.children[lane]);
                }
                for (&hit, &child) in hits.lanes[..hit_count].iter().zip(&hits.partners) {
                    let (node, lane) = self.lane(hit);
                    if node.height == 0 { &mut *found } else { &mut stack }.push([child, node.children[lane]]);
                }
                if found.len() >= RUN {
                    visit(found)?;
                    found.clear();
                }
            }
        }
        ControlFlow::Continue(())
    }
}
