//! Point clouds, height fields and voxel grids, as the compounds and meshes that the manual says they are.
//!
//! A tree of axes is about a shape's pieces, so these are the very balls and triangles that the manual lists.

use std::array::from_fn;
use std::collections::BTreeSet;

use crate::{Form, Shape};

/// The cells a side of a block of a height field's base.
const BLOCK: usize = 16;

impl<const D: usize> Shape<D> {
    /// A ball about each point whose coordinates are all finite.
    pub fn point_cloud(points: &[[f64; D]], radius: f64) -> Self {
        let known = points.iter().filter(|point| point.iter().all(|coordinate| coordinate.is_finite()));
        Form::Compound { parts: known.map(|&point| Self::ball(radius).at(point)).collect() }.into()
    }

    /// The mesh of the faces between these cells and empty ones (3D). A corner is its indices times `size`, rounded.
    pub fn voxels(cells: &[[i32; 3]], size: f64) -> Self {
        let full: BTreeSet<[i64; 3]> = cells.iter().map(|cell| cell.map(i64::from)).collect();
        let moved = |place: [i64; 3], axis: usize, by: i64| from_fn(|i| place[i] + if i == axis % 3 { by } else { 0 });
        let mut soup = Soup::default();
        for (&cell, axis) in full.iter().flat_map(|cell| (0..3).map(move |axis| (cell, axis))) {
            for (side, turns) in [(0, [2, 1]), (1, [1, 2])] {
                if !full.contains(&moved(cell, axis, 2 * side - 1)) {
                    let least = moved(cell, axis, side);
                    let [right, left] = turns.map(|turn| moved(least, axis + turn, 1));
                    let corners = [least, right, moved(right, axis + turns[1], 1), left];
                    soup.add_quad(corners.map(|corner| corner.map(|index| index as f64 * size)));
                }
            }
        }
        soup.into_shape()
    }

    /// The mesh around the solid between a base and the cells whose four heights are not NaN (3D).
    ///
    /// The heights come row by row, and a row runs along x. Without a base, it is a tenth of the longer side below the
    /// lowest height.
    pub fn height_field(heights: &[f64], columns: usize, [dx, dy]: [f64; 2], base: Option<f64>) -> Self {
        let [wide, deep] =
            [columns, heights.len().checked_div(columns).unwrap_or(0)].map(|count| count.saturating_sub(1));
        let lowest = heights.iter().copied().fold(f64::INFINITY, f64::min);
        let base = base.unwrap_or(lowest - 0.1 * f64::max(wide as f64 * dx, deep as f64 * dy));
        let top = |(i, j): (usize, usize)| [i as f64 * dx, j as f64 * dy, heights[j * columns + i]];
        let foot = |(i, j): (usize, usize)| [i as f64 * dx, j as f64 * dy, base];
        let around = |(i, j): (usize, usize)| [(i, j), (i + 1, j), (i + 1, j + 1), (i, j + 1)];
        let is_ground =
            |(i, j): (usize, usize)| i < wide && j < deep && around((i, j)).iter().all(|&at| !top(at)[2].is_nan());
        let mut soup = Soup::default();
        for (left, near) in (0..wide).step_by(BLOCK).flat_map(|i| (0..deep).step_by(BLOCK).map(move |j| (i, j))) {
            let (across, along) = (left..wide.min(left + BLOCK), near..deep.min(near + BLOCK));
            let cells: Vec<_> = across.clone().flat_map(|i| along.clone().map(move |j| (i, j))).collect();
            let is_fan = across.len() > 1 && along.len() > 1 && cells.iter().all(|&cell| is_ground(cell));
            let hub = foot((left + across.len() / 2, near + along.len() / 2));
            for (i, j) in cells.into_iter().filter(|&cell| is_ground(cell)) {
                let [a, b, c, d] = around((i, j));
                soup.add_quad([a, b, c, d].map(top));
                if !is_fan {
                    soup.add_quad([a, d, c, b].map(foot));
                }
                for (from, to, next) in
                    [(a, b, (i, j.wrapping_sub(1))), (b, c, b), (c, d, d), (d, a, (i.wrapping_sub(1), j))]
                {
                    if !is_ground(next) {
                        soup.add_quad([foot(from), foot(to), top(to), top(from)]);
                    }
                    if is_fan && !(across.contains(&next.0) && along.contains(&next.1)) {
                        soup.0.extend([hub, foot(to), foot(from)]);
                    }
                }
            }
        }
        soup.into_shape()
    }
}

/// Three corners for each triangle.
#[derive(Default)]
struct Soup(Vec<[f64; 3]>);

impl Soup {
    /// It is cut from its first corner to its third.
    fn add_quad(&mut self, [a, b, c, d]: [[f64; 3]; 4]) {
        self.0.extend([a, b, c, a, c, d]);
    }

    fn into_shape<const D: usize>(self) -> Shape<D> {
        let vertices = self.0.iter().map(|corner| from_fn(|axis| corner.get(axis).copied().unwrap_or(0.0))).collect();
        let triangles = (0..self.0.len() / 3).map(|index| from_fn(|corner| 3 * index + corner)).collect();
        Form::Mesh { vertices, triangles }.into()
    }
}
