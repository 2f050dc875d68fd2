//! Front tracking (Klosowski, 1998; Ehmann and Lin, 2001): a descent of two trees that starts from what the last one found.
//!
//! The usual front is a list of the pairs of boxes at which the descent stopped. We keep the whole tree of tests, and in
//! each branch a lower bound on the distance of its items, which wears down as the trees move. A branch is entered only
//! once its bound is used up. So items that are far apart cost nothing, however loosely their boxes fit.

use super::lanes::{F64x4, WIDTH};
use super::pairs::{View, in_space};
use super::{Cell, ITEM, StaticTree, VACANT};
use crate::math::{Frame, Vector, VectorExt, larger, power_of_two, smaller};

/// The bounds are in single precision, so they start afresh once the trees have moved this many times their size.
const MAX_TRAVEL: f64 = 8.0;
const ROUNDED_DOWN: f64 = 1.0 - power_of_two(-22);

/// The four tests that opening one box makes.
#[derive(Clone, Copy, Default)]
struct Branch {
    /// The travel at which two of their items could first touch.
    expiries: [f32; WIDTH],
    /// Zero where a test has never been passed.
    children: [u32; WIDTH],
}

/// For one pair of trees. Lengths are shares of the sum of their units.
#[derive(Default)]
pub(crate) struct Front {
    branches: Vec<Branch>,
    /// How far any point of one tree can have moved against the other.
    travel: f64,
}

/// Given two items and the limit, it returns a lower bound on their distance, and the new limit.
type Visitor<'a> = &'a mut dyn FnMut([usize; 2], f64) -> [f64; 2];

struct Walk<'a, 'v> {
    views: [View<'a>; 2],
    branches: &'a mut Vec<Branch>,
    /// A distance times `per_unit`, or a gap between boxes times `per_gap`, plus `start` is an expiry.
    per_unit: f64,
    per_gap: f64,
    start: f64,
    travel: f64,
    limit: f64,
    visit: Visitor<'v>,
}

impl Front {
    pub fn bytes(&self) -> usize {
        self.branches.capacity() * size_of::<Branch>()
    }

    /// Visits at least the pairs of items that are within the limit, the nearer first. Since the last call, no point of
    /// the second tree has moved further than `moved`. The rest is as for [`StaticTree::pairs`].
    pub fn pairs<V: Vector>(
        &mut self,
        [a, b]: [&StaticTree; 2],
        (b_in_a, moved): (&Frame<V>, f64),
        [error_bound, limit]: [f64; 2],
        visit: Visitor<'_>,
    ) {
        let per_unit = (a.unit + b.unit).recip();
        self.travel += moved * per_unit;
        if self.branches.is_empty() || self.travel > MAX_TRAVEL {
            self.branches.clear();
            self.branches.push(Branch::default());
            self.travel = 0.0;
        }
        let (views, per_size) = a.views(b, &in_space(b_in_a));
        let (branches, travel, per_gap) = (&mut self.branches, self.travel, per_unit / per_size);
        let start = travel - error_bound * per_unit;
        Walk { views, branches, per_unit, per_gap, start, travel, limit, visit }.enter(0, &a.root, &b.root);
    }
}

impl Walk<'_, '_> {
    /// The travel by which a bound must have expired, for its items to be within the limit.
    #[inline(always)]
    fn horizon(&self) -> f64 {
        smaller(self.travel + self.limit * self.per_unit, f64::MAX)
    }

    /// Opens the larger of two cells, and returns their expiry.
    fn enter(&mut self, branch: usize, a: &Cell, b: &Cell) -> f64 {
        let open_a = match (a.child & ITEM == 0, b.child & ITEM == 0) {
            (false, false) => {
                let [distance, limit] = (self.visit)([a, b].map(|cell| (cell.child ^ ITEM) as usize), self.limit);
                self.limit = limit;
                return self.start + distance * self.per_unit;
            }
            (true, true) => a.half.norm_l1() * self.views[0].unit >= b.half.norm_l1() * self.views[1].unit,
            (a_is_node, _) => a_is_node,
        };
        let (view, opened, other) = if open_a { (&self.views[0], a, b) } else { (&self.views[1], b, a) };
        let (node, Branch { expiries, mut children }) = (view.tree.node(opened.child), self.branches[branch]);
        let known = F64x4::widen(expiries);
        let mut found = known.max(view.gaps::<true>(node, other) * self.per_gap + self.start);
        node.in_order(found, self.horizon(), |lane, _| {
            let cell = &node.cell(lane);
            if children[lane] == 0 && (cell.child & other.child) & ITEM == 0 {
                children[lane] = self.branches.len() as u32;
                self.branches.push(Branch::default());
            }
            let (a, b) = if open_a { (cell, b) } else { (a, cell) };
            found.0[lane] = larger(found.0[lane], self.enter(children[lane] as usize, a, b));
            self.horizon()
        });
        let expiries = known.max(found * ROUNDED_DOWN).0.map(|expiry| expiry as f32);
        self.branches[branch] = Branch { expiries, children };
        (0..WIDTH).filter(|&lane| node.children[lane] != VACANT).map(|lane| found.0[lane]).fold(f64::INFINITY, smaller)
    }
}
