//! Builds the tree over many equal balls in linear time: the linear BVH of Lauterbach and others (2009).
//!
//! A radix sort puts the centres in Morton order, and runs are split where their codes first differ. Unlike the usual
//! form, the last levels are cut evenly, which fills the nodes. Points that share a code go to the spatial-median build.

use super::build::{Extent, Item, PADDING};
use super::lanes::WIDTH;
use super::{ITEM, StaticTree};
use crate::math::{Aabb, Vector};

/// Bits of a code along each axis, and in each digit of the sort.
const BITS: u32 = 10;
const CELLS: usize = 1 << BITS;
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

impl StaticTree {
    /// The tree over balls of one radius, at least one, which all lie within `whole`.
    pub fn of_balls<V: Vector>(whole: &Aabb<V>, centers: &[V], radius: f64) -> Self {
        let mut tree = Self::single(whole);
        let (origin, per_unit) = (tree.origin, tree.unit.recip());
        let center = |index: u32| {
            let point = (centers[index as usize].to_3d() - origin) * per_unit;
            [point.x as f32, point.y as f32, point.z as f32]
        };
        let key = |index: u32| {
            let bits = |coordinate: f32| SPREAD[(((coordinate + 1.0) * (CELLS / 2) as f32) as usize).min(CELLS - 1)];
            let [x, y, z] = center(index);
            Key::from(bits(x) << 2 | bits(y) << 1 | bits(z)) << u32::BITS | Key::from(index)
        };
        let keys = radix_sorted((0..centers.len() as u32).map(key).collect());
        tree.nodes.reserve_exact(2 * centers.len() / 3);
        // The second padding covers the rounding of the radius and of its sums.
        let padding = (radius * per_unit) as f32 + 2.0 * PADDING;
        tree.root.child = Builder { tree: &mut tree, center, padding }.add(&keys).0;
        tree.nodes.shrink_to_fit();
        tree
    }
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
