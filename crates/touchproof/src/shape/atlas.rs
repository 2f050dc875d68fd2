//! Which vertices of a hull can be furthest in which directions, laid out for scanning eight at a time.
//!
//! Directions are projected onto the octahedron `|x| + |y| + |z| = 1`. Its halves `y ≥ 0` and `y ≤ 0` are each cut by
//! a square grid in x and z. A cell lists every vertex that no other is proved to beat all over it.

use fearless_simd::f64x8;
use fearless_simd::prelude::*;

use super::Hull;
use crate::exact::UNDERFLOW;
use crate::math::{ROUNDING, Vec3, Vector, VectorExt, power_of_two, with_simd};

const WIDTH: usize = 8;
/// Scanning this many vertices is as quick as finding a cell.
const SCANNED_WHOLE: usize = 32;
/// The grid is fine enough once its cells have this many blocks on average.
const BLOCKS_A_CELL: f64 = 1.2;
/// The blocks number at most one for each vertex, and these.
const SPARE_BLOCKS: usize = 256;
/// How many of a vertex's neighbours are tried against it.
const MOST_RIVALS: usize = 10;
/// A vertex is beaten where another is higher by this share of the step between them. The step and its scalar product
/// take 4u. A direction's place on the octahedron is within 12u of its cell, or 24u if it was itself rounded.
const BEATEN_BY: f64 = 64.0 * ROUNDING;
/// Adding this leaves a small number's nearest whole number in the low bits.
const ROUNDER: f64 = 1.5 * power_of_two(52);

/// Eight vertices. A cell's last block is filled up with repeats.
#[derive(Clone, Debug)]
#[repr(align(64))]
struct Block([[f64; WIDTH]; 3]);

#[derive(Clone, Debug, Default)]
pub(crate) struct Atlas {
    blocks: Vec<Block>,
    indices: Vec<[u32; WIDTH]>,
    /// Where each cell's blocks start. Empty where one list serves every direction.
    starts: Vec<u32>,
    grid: Grid,
}

/// Cells along x and z. In 2D there is one row.
#[derive(Clone, Copy, Debug, Default)]
struct Grid {
    columns: u32,
    rows: u32,
    /// Half of the columns and of the rows.
    halves: [f64; 2],
}

impl Grid {
    fn new(columns: u32, rows: u32) -> Self {
        Self { columns, rows, halves: [columns, rows].map(|count| f64::from(count) / 2.0) }
    }

    #[inline(always)]
    fn index(&self, below: bool, row: u32, column: u32) -> usize {
        ((u32::from(below) * self.rows + row) * self.columns + column) as usize
    }

    #[inline(always)]
    fn cell_of(&self, direction: Vec3) -> usize {
        let total = direction.taxicab();
        let place = |coordinate: f64, half: f64, count: u32| {
            ((coordinate / total * half + (half - 0.5) + ROUNDER).to_bits() as u32).min(count - 1)
        };
        let (column, row) =
            (place(direction.x, self.halves[0], self.columns), place(direction.z, self.halves[1], self.rows));
        self.index(direction.y < 0.0, row, column)
    }

    /// Directions that span what a cell holds of the octahedron. All are exact.
    fn corners(&self, below: bool, row: u32, column: u32) -> impl Iterator<Item = Vec3> {
        [(0, 0), (0, 1), (1, 0), (1, 1)].into_iter().filter_map(move |(across, up)| {
            let x = f64::from(column + across) / self.halves[0] - 1.0;
            let z = if self.rows == 1 { 0.0 } else { f64::from(row + up) / self.halves[1] - 1.0 };
            let y = 1.0 - x.abs() - z.abs();
            (y >= 0.0).then_some(Vec3::new(x, if below { -y } else { y }, z))
        })
    }
}

/// Those of the members that may be furthest between the corners.
fn contenders<V: Vector>(hull: &Hull<V>, members: &[u32], corners: &[Vec3]) -> Vec<u32> {
    let point = |i: u32| hull.vertices[i as usize].to_3d();
    let winner = |corner: &Vec3| {
        members.iter().map(|&i| (point(i).dot(*corner), i)).max_by(|p, q| p.0.total_cmp(&q.0)).map(|best| best.1)
    };
    let winners: Vec<u32> = corners.iter().filter_map(winner).collect();
    let is_beaten = |&member: &u32| {
        let neighbours = hull.links(member as usize).iter().take(MOST_RIVALS).map(|link| link.to);
        winners.iter().copied().chain(neighbours).any(|rival| {
            let step = point(rival) - point(member);
            corners.iter().all(|corner| step.dot(*corner) > BEATEN_BY * step.taxicab() + UNDERFLOW)
        })
    };
    members.iter().copied().filter(|member| !is_beaten(member)).collect()
}

impl Atlas {
    pub fn of<V: Vector>(hull: &Hull<V>) -> Self {
        let count = hull.vertices.len();
        let blocks_in = |cells: &[Vec<u32>]| cells.iter().map(|cell| cell.len().div_ceil(WIDTH)).sum::<usize>();
        let (mut grid, mut cells) = (Grid::new(1, 1), vec![Vec::from_iter(0..count as u32)]);
        let is_fine = |cells: &[Vec<u32>]| {
            blocks_in(cells) as f64 <= BLOCKS_A_CELL * cells.iter().filter(|cell| !cell.is_empty()).count() as f64
        };
        while count > SCANNED_WHOLE && !is_fine(&cells) {
            let finer = Grid::new(2 * grid.columns, if V::DIM == 2 { 1 } else { 2 * grid.rows });
            let mut parts = Vec::new();
            for (below, row) in [false, true].into_iter().flat_map(|below| (0..finer.rows).map(move |row| (below, row)))
            {
                parts.extend((0..finer.columns).map(|column| {
                    let members = &cells[grid.index(below, row / 2, column / 2) % cells.len()];
                    contenders(hull, members, &Vec::from_iter(finer.corners(below, row, column)))
                }));
            }
            if blocks_in(&parts) > count + SPARE_BLOCKS {
                break;
            }
            (grid, cells) = (finer, parts);
        }
        let mut atlas = Self { grid, ..Self::default() };
        for cell in &cells {
            let runs = cell.chunks(WIDTH).map(|run| std::array::from_fn(|lane| run[lane % run.len()]));
            atlas.starts.push(atlas.indices.len() as u32);
            atlas.indices.extend(runs);
        }
        atlas.starts.push(atlas.indices.len() as u32);
        if cells.len() == 1 {
            atlas.starts = Vec::new();
        }
        let block = |run: &[u32; WIDTH]| Block([0, 1, 2].map(|i| run.map(|v| hull.vertices[v as usize].to_3d()[i])));
        atlas.blocks = atlas.indices.iter().map(block).collect();
        atlas
    }

    #[inline(always)]
    fn blocks_for(&self, direction: Vec3) -> std::ops::Range<usize> {
        if self.starts.is_empty() {
            return 0..self.blocks.len();
        }
        let cell = self.grid.cell_of(direction);
        self.starts[cell] as usize..self.starts[cell + 1] as usize
    }

    /// The indices, with repeats, of vertices among which is the furthest along any direction within 4u of this one.
    pub fn candidates(&self, direction: Vec3) -> &[u32] {
        self.indices[self.blocks_for(direction)].as_flattened()
    }

    /// The block and lane of the highest vertex. Every instruction set does the same operations, and finds the same.
    #[inline(always)]
    fn scan<S: Simd>(&self, simd: S, direction: Vec3) -> (usize, usize) {
        let range = self.blocks_for(direction);
        let (mut best, mut owners) = (f64x8::splat(simd, f64::NEG_INFINITY), f64x8::splat(simd, 0.0));
        for (index, Block([x, y, z])) in range.clone().zip(&self.blocks[range]) {
            let heights = f64x8::load_array_ref(simd, x) * direction.x
                + f64x8::load_array_ref(simd, y) * direction.y
                + f64x8::load_array_ref(simd, z) * direction.z;
            owners = heights.simd_gt(best).select(f64x8::splat(simd, f64::from_bits(index as u64)), owners);
            best = heights.max(best);
        }
        let lane = best.simd_eq(best.reduce_max()).to_bitmask().trailing_zeros() as usize % WIDTH;
        (owners[lane].to_bits() as usize, lane)
    }

    #[inline(always)]
    pub fn support_with<S: Simd>(&self, simd: S, direction: Vec3) -> Vec3 {
        let (block, lane) = self.scan(simd, direction);
        let Block([x, y, z]) = &self.blocks[block];
        Vec3::new(x[lane], y[lane], z[lane])
    }

    /// A vertex that is furthest along `direction`, short by at most 8u of the reach.
    pub fn support(&self, direction: Vec3) -> Vec3 {
        with_simd!(simd => self.support_with(simd, direction))
    }

    /// The index of that vertex.
    pub fn furthest(&self, direction: Vec3) -> usize {
        let (block, lane) = with_simd!(simd => self.scan(simd, direction));
        self.indices[block][lane] as usize
    }
}
