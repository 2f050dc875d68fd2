//! The tree over many equal balls, whose lower levels are built when a search first reaches them: a lazy BVH.
//!
//! A counting sort puts the centres in the cells of a coarse grid, and only the tree over those cells is built at once.
//! A query reaches few cells. The nodes do not depend on the order in which cells are reached.

use std::fmt;
use std::ops::Range;
use std::panic::AssertUnwindSafe;
use std::sync::{Arc, OnceLock};

use super::build::{Extent, Item, PADDING};
use super::morton::subtree;
use super::{ITEM, StaticNode, StaticTree, VACANT};
use crate::math::{Aabb, Vector};

/// The grid has this many bits along each axis.
const BITS: u32 = 5;
/// Marks a child that is a node of a cell. Below it are the cell's number, and the node's among those of the cell.
const DEFERRED: u32 = 1 << 30;
const NODE_BITS: u32 = DEFERRED.ilog2() - 3 * BITS;
/// A tree has fewer nodes than items. A fuller cell is built at once.
const FULLEST: usize = 1 << NODE_BITS;
/// With fewer balls than this, clearing the grid takes much of the time that it could save.
const FEWEST: usize = 4096;

type Centers = dyn Fn(&[u32]) -> Vec<Item> + Send + Sync;

pub(super) struct Deferred {
    /// The indices of the balls, cell by cell.
    order: Vec<u32>,
    cells: Vec<GridCell>,
    /// It only reads, so a panic leaves it sound.
    items: AssertUnwindSafe<Box<Centers>>,
    padding: f32,
}

struct GridCell {
    balls: Range<usize>,
    nodes: OnceLock<Vec<StaticNode>>,
}

impl fmt::Debug for Deferred {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Deferred").field("cells", &self.cells.len()).finish_non_exhaustive()
    }
}

impl StaticTree {
    /// The tree over balls of one radius, at least one, which all lie within `whole`.
    pub fn of_balls<V: Vector>(whole: &Aabb<V>, centers: &Arc<Vec<V>>, radius: f64) -> Self {
        let mut tree = Self::single(whole);
        let (origin, per_unit, shared) = (tree.origin, tree.unit.recip(), centers.clone());
        let scaled = move |center: V| {
            let point = (center.to_3d() - origin) * per_unit;
            [point.x as f32, point.y as f32, point.z as f32]
        };
        let items = move |indices: &[u32]| {
            indices.iter().map(|&index| Item { center: scaled(shared[index as usize]), index }).collect::<Vec<_>>()
        };
        // The second padding covers the rounding of the radius and of its sums.
        let padding = (radius * per_unit) as f32 + 2.0 * PADDING;
        if centers.len() < FEWEST {
            tree.root.child = tree.append(&items(&Vec::from_iter(0..centers.len() as u32)), padding);
            return tree;
        }
        let mut grid = vec![(Extent::EMPTY, 0_u32); 1 << (3 * BITS)];
        let place = |&center: &V| {
            let (point, half) = (scaled(center), (1 << (BITS - 1)) as f32);
            let step = |axis: usize| u16::from((point[axis] * half + half) as u8).min((1 << BITS) - 1);
            let cell = (step(0) << BITS | step(1)) << BITS | step(2);
            let (extent, count) = &mut grid[usize::from(cell)];
            extent.include(point, point);
            *count += 1;
            cell
        };
        let places: Vec<u16> = centers.iter().map(place).collect();
        tree.add_grid(grid, &places, Box::new(items), padding);
        tree
    }

    /// `grid` has the extent and the count of each cell, and `places` the cell of each ball.
    fn add_grid(&mut self, grid: Vec<(Extent, u32)>, places: &[u16], items: Box<Centers>, padding: f32) {
        let (mut extents, mut cells, mut next, mut total) = (Vec::new(), Vec::new(), Vec::with_capacity(grid.len()), 0);
        for (extent, count) in grid {
            next.push(total);
            if count > 0 {
                extents.push(extent);
                cells.push(GridCell { balls: total as usize..(total + count) as usize, nodes: OnceLock::new() });
            }
            total += count;
        }
        let mut order = vec![0; places.len()];
        for (index, &place) in (0..).zip(places) {
            let next = &mut next[usize::from(place)];
            order[*next as usize] = index;
            *next += 1;
        }

        let middle =
            |(index, extent): (u32, &Extent)| Item { center: [0, 1, 2].map(|axis| extent.middle(axis)), index };
        let mut middles: Vec<Item> = (0..).zip(&extents).map(middle).collect();
        let root = self.add(&mut middles, &|cell| extents[cell as usize], padding).0;
        let upper_nodes = self.nodes.len();
        let child = |(number, cell): (u32, &GridCell)| match &order[cell.balls.clone()] {
            balls if (2..=FULLEST).contains(&balls.len()) => DEFERRED | number << NODE_BITS,
            balls => self.append(&items(balls), padding),
        };
        let children: Vec<u32> = (0..).zip(&cells).map(child).collect();
        self.root.child = root;
        let lanes = self.nodes[..upper_nodes].iter_mut().flat_map(|node| &mut node.children);
        for child in lanes.chain([&mut self.root.child]).filter(|child| **child & ITEM != 0 && **child != VACANT) {
            *child = children[(*child ^ ITEM) as usize];
        }
        self.deferred = Some(Arc::new(Deferred { order, cells, items: AssertUnwindSafe(items), padding }));
    }

    /// The child that holds the items.
    fn append(&mut self, items: &[Item], padding: f32) -> u32 {
        if let [item] = items {
            return item.index | ITEM;
        }
        let first = self.nodes.len() as u32;
        self.nodes.extend(subtree(items, first, padding));
        first
    }

    #[cold]
    #[inline(never)]
    pub(super) fn deferred_node(&self, child: u32) -> &StaticNode {
        let deferred = self.deferred.as_ref().expect("any other child is among the nodes");
        let (cell, node) = (&deferred.cells[((child ^ DEFERRED) >> NODE_BITS) as usize], child % FULLEST as u32);
        let build =
            || subtree(&(deferred.items.0)(&deferred.order[cell.balls.clone()]), child - node, deferred.padding);
        &cell.nodes.get_or_init(build)[node as usize]
    }
}
