//! Builds the tree top down, by spatial-median splits of the centroids.

use super::lanes::WIDTH;
use super::{ITEM, StaticNode, StaticTree, VACANT};
use crate::math::{Aabb, Vector};

/// Covers rounding a coordinate of at most 1 to single precision, then taking a centre and a half extent from it.
pub(super) const PADDING: f32 = 2.0 * f32::EPSILON;
/// A split that leaves less than one part in this many on a side is made at the median, which bounds the depth.
const LOPSIDED: usize = 16;

#[derive(Clone, Copy)]
pub(super) struct Item {
    pub center: [f32; 3],
    pub index: u32,
}

#[derive(Clone, Copy)]
pub(super) struct Extent {
    pub low: [f32; 3],
    pub high: [f32; 3],
}

impl Extent {
    pub const EMPTY: Self = Self { low: [f32::INFINITY; 3], high: [f32::NEG_INFINITY; 3] };

    #[inline(always)]
    pub fn point(point: [f32; 3]) -> Self {
        Self { low: point, high: point }
    }

    #[inline(always)]
    pub fn include(&mut self, low: [f32; 3], high: [f32; 3]) {
        for axis in 0..3 {
            self.low[axis] = if low[axis] < self.low[axis] { low[axis] } else { self.low[axis] };
            self.high[axis] = if high[axis] > self.high[axis] { high[axis] } else { self.high[axis] };
        }
    }

    pub fn middle(&self, axis: usize) -> f32 {
        (self.low[axis] + self.high[axis]) * 0.5
    }

    pub fn width(&self, axis: usize) -> f32 {
        self.high[axis] - self.low[axis]
    }
}

impl StaticNode {
    #[inline(always)]
    pub(super) fn fill(&mut self, lane: usize, child: u32, extent: &Extent, padding: f32) {
        self.children[lane] = child;
        for axis in 0..3 {
            self.center[axis][lane] = extent.middle(axis);
            self.half[axis][lane] = extent.width(axis) * 0.5 + padding;
        }
    }
}

impl StaticTree {
    /// The tree over `count` items, at least one, which all lie within `whole`.
    pub fn new<V: Vector>(whole: &Aabb<V>, count: usize, bounds: impl Fn(usize) -> Aabb<V>) -> Self {
        let mut tree = Self::single(whole);
        let (origin, per_unit) = (tree.origin, tree.unit.recip());
        let stored = |point: V| <[f64; 3]>::from((point.to_3d() - origin) * per_unit).map(|value| value as f32);
        tree.fill(count, &|index| {
            let bounds = bounds(index as usize);
            Extent { low: stored(bounds.min), high: stored(bounds.max) }
        });
        tree
    }

    fn fill(&mut self, count: usize, extent_of: &dyn Fn(u32) -> Extent) {
        let item = |index: u32| {
            let extent = extent_of(index);
            Item { center: [0, 1, 2].map(|axis| extent.middle(axis)), index }
        };
        let mut items: Vec<Item> = (0..count as u32).map(item).collect();
        // The most there can be: only a node of items has vacant lanes, and it has at least two items.
        self.nodes.reserve_exact(2 * count / 3);
        self.root.child = self.add(&mut items, extent_of, PADDING).0;
        drop(items);
        self.nodes.shrink_to_fit();
    }

    #[inline(always)]
    pub(super) fn add_vacant_node(&mut self) -> usize {
        self.nodes.push(StaticNode { center: [[0.0; WIDTH]; 3], half: [[0.0; WIDTH]; 3], children: [VACANT; WIDTH] });
        self.nodes.len() - 1
    }

    /// The child that holds the items, and its extent.
    pub(super) fn add(&mut self, items: &mut [Item], extent_of: &dyn Fn(u32) -> Extent, padding: f32) -> (u32, Extent) {
        if let [item] = items {
            return (item.index | ITEM, extent_of(item.index));
        }
        let (index, mut whole) = (self.add_vacant_node(), Extent::EMPTY);
        for (lane, ends) in quarters(items).windows(2).enumerate().filter(|(_, ends)| ends[0] < ends[1]) {
            let (child, extent) = self.add(&mut items[ends[0]..ends[1]], extent_of, padding);
            whole.include(extent.low, extent.high);
            self.nodes[index].fill(lane, child, &extent, padding);
        }
        (index as u32, whole)
    }
}

/// Sorts the items into four groups, and returns where those start and end.
fn quarters(items: &mut [Item]) -> [usize; WIDTH + 1] {
    let count = items.len();
    if count <= WIDTH {
        return std::array::from_fn(|lane| lane.min(count));
    }
    let middle = halve(items, 2);
    [0, halve(&mut items[..middle], 1), middle, middle + halve(&mut items[middle..], 1), count]
}

/// Sorts the items into two groups of at least `least`, and returns the size of the first.
fn halve(items: &mut [Item], least: usize) -> usize {
    let mut centers = Extent::EMPTY;
    items.iter().for_each(|item| centers.include(item.center, item.center));
    let axis = (1..3).fold(0, |best, axis| if centers.width(axis) > centers.width(best) { axis } else { best });
    let (middle, mut below) = (centers.middle(axis), 0);
    // Swapping every item spares a branch that cannot be predicted.
    for next in 0..items.len() {
        let is_below = items[next].center[axis] < middle;
        items.swap(below, next);
        below += usize::from(is_below);
    }
    if below.min(items.len() - below) >= least.max(items.len() / LOPSIDED) {
        return below;
    }
    let median = items.len() / 2;
    items.select_nth_unstable_by(median, |a, b| a.center[axis].total_cmp(&b.center[axis]).then(a.index.cmp(&b.index)));
    median
}
