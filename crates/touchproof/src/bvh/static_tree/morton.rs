//! Builds nodes over equal balls in linear time: the linear BVH of Lauterbach and others (2009).
//!
//! A radix sort puts the centres in Morton order, and runs are split where their codes first differ. Unlike the usual
//! form, the last levels are cut evenly, which fills the nodes. Points that share a code go to the spatial-median build.

use super::build::{Extent, Item};
use super::lanes::WIDTH;
use super::{ITEM, StaticNode, StaticTree, VACANT};
use crate::math::{Aabb, Vec3, Vector};

/// Bits of a code along each axis, and in each digit of the sort.
const BITS: u32 = 10;
const CELLS: usize = 1 << BITS;
/// Fewer keys than this are quicker to sort by comparison.
const FEW_KEYS: usize = 256;
/// Each number with two zeros after each of its bits.
static SPREAD: [u32; CELLS] = {
    let (mut table, mut number) = ([0; CELLS], 1);
    while number < CELLS {
        table[number] = table[number / 2] << 3 | number as u32 & 1;
        number += 1;
    }
    table
};

/// A code in the high half, and a point's index in the low half.
type Key = u64;

struct Builder<'a, F> {
    tree: &'a mut StaticTree,
    center: F,
    padding: f32,
}

/// The nodes over at least two points, numbered from `first`, which is their root.
pub(super) fn subtree(items: &[Item], first: u32, padding: f32) -> Vec<StaticNode> {
    let mut whole = Extent::EMPTY;
    items.iter().for_each(|item| whole.include(item.center, item.center));
    let per_length = CELLS as f32 / (0..3).map(|axis| whole.width(axis)).fold(f32::EPSILON, f32::max);
    let key = |(index, item): (u32, &Item)| {
        let bits = |axis: usize| SPREAD[(((item.center[axis] - whole.low[axis]) * per_length) as usize).min(CELLS - 1)];
        Key::from(bits(0) << 2 | bits(1) << 1 | bits(2)) << u32::BITS | Key::from(index)
    };
    let mut keys: Vec<Key> = (0..).zip(items).map(key).collect();
    if keys.len() < FEW_KEYS {
        keys.sort_unstable();
    } else {
        keys = radix_sorted(keys);
    }
    let mut tree = StaticTree::single(&Aabb { min: Vec3::ZERO, max: Vec3::ZERO });
    tree.nodes.reserve_exact(items.len().div_ceil(2));
    Builder { tree: &mut tree, center: |index: u32| items[index as usize].center, padding }.add(&keys);
    for child in tree.nodes.iter_mut().flat_map(|node| &mut node.children).filter(|child| **child != VACANT) {
        *child = if *child & ITEM == 0 { first + *child } else { items[(*child ^ ITEM) as usize].index | ITEM };
    }
    tree.nodes
}

fn radix_sorted(mut keys: Vec<Key>) -> Vec<Key> {
    let digit = |key: Key, place: usize| (key >> (u32::BITS + place as u32 * BITS)) as usize % CELLS;
    let (mut counts, mut sorted) = ([[0_u32; CELLS]; 3], vec![0; keys.len()]);
    for &key in &keys {
        (0..3).for_each(|place| counts[place][digit(key, place)] += 1);
    }
    for (place, starts) in counts.iter_mut().enumerate() {
        starts.iter_mut().fold(0, |total, start| total + std::mem::replace(start, total));
        for &key in &keys {
            let start = &mut starts[digit(key, place)];
            sorted[*start as usize] = key;
            *start += 1;
        }
        std::mem::swap(&mut keys, &mut sorted);
    }
    keys
}

/// Where the highest bit in which the codes differ turns to 1; zero if they are all alike.
fn split(keys: &[Key]) -> usize {
    let differing = keys.first().zip(keys.last()).map_or(0, |(first, last)| (first ^ last) >> u32::BITS);
    differing.checked_ilog2().map_or(0, |bit| keys.partition_point(|key| key >> (u32::BITS + bit) & 1 == 0))
}

impl<F: Fn(u32) -> [f32; 3]> Builder<'_, F> {
    /// The child that holds the points, and the extent of their centres.
    #[inline(always)]
    fn add(&mut self, keys: &[Key]) -> (u32, Extent) {
        match *keys {
            [key] => (key as u32 | ITEM, Extent::point((self.center)(key as u32))),
            _ => self.add_node(keys),
        }
    }

    fn add_node(&mut self, keys: &[Key]) -> (u32, Extent) {
        let count = keys.len();
        let ends = if count <= WIDTH * WIDTH {
            let stride = if count <= WIDTH { 1 } else { WIDTH };
            std::array::from_fn(|lane| (lane * stride).min(count))
        } else if let middle @ 1.. = split(keys) {
            [0, split(&keys[..middle]), middle, middle + split(&keys[middle..]), count]
        } else {
            let item = |&key: &Key| Item { center: (self.center)(key as u32), index: key as u32 };
            let mut items: Vec<Item> = keys.iter().map(item).collect();
            return self.tree.add(&mut items, &|index| Extent::point((self.center)(index)), self.padding);
        };
        let (index, mut whole) = (self.tree.add_vacant_node(), Extent::EMPTY);
        for lane in (0..WIDTH).filter(|&lane| ends[lane] < ends[lane + 1]) {
            let (child, extent) = self.add(&keys[ends[lane]..ends[lane + 1]]);
            whole.include(extent.low, extent.high);
            self.tree.nodes[index].fill(lane, child, &extent, self.padding);
        }
        (index as u32, whole)
    }
}
