//! Voxel grids, as the closed mesh of the faces between a full cell and an empty one.
//!
//! Unlike a compound of cubes it has no buried faces, so depths and contacts are those of the whole solid.

use super::MAX_ELEMENTS;
use crate::error::{Error, check_count, check_positive};
use crate::math::{Vec3, Vector};
use crate::shape::Shape;

impl Shape<Vec3> {
    /// The union of cubes on a grid. The cell `[i, j, k]` reaches from `i * size` to `(i + 1) * size` along x, and so on.
    ///
    /// Each product is rounded once, so neighbours share their faces exactly. Cells may repeat, and come in any order.
    /// It is a [mesh](Self::mesh) of the faces that border on empty cells.
    ///
    /// ```
    /// use touchproof::d3::{Pose, Shape};
    ///
    /// let step = Shape::voxels(&[[0, 0, 0], [1, 0, 0], [1, 0, 1]], 0.5)?;
    /// assert!(step.at(Pose::IDENTITY).contains([0.75, 0.25, 1.0]));
    /// assert!(!step.at(Pose::IDENTITY).contains([0.25, 0.25, 0.75]));
    /// # Ok::<(), touchproof::Error>(())
    /// ```
    ///
    /// # Errors
    /// If there is no cell, or the size is not above zero. Also beyond 10 million cells or triangles.
    #[doc(alias("occupancy_grid", "octree"))]
    pub fn voxels(cells: &[[i32; 3]], size: f64) -> Result<Self, Error> {
        check_count("cells", cells.len(), MAX_ELEMENTS)?;
        check_positive("size", size)?;
        let mut cells: Vec<[i64; 3]> = cells.iter().map(|cell| cell.map(i64::from)).collect();
        cells.sort_unstable();
        cells.dedup();
        let (mut numbers, mut vertices, mut triangles) = (rustc_hash::FxHashMap::default(), Vec::new(), Vec::new());
        for (axis, step) in (0..3).flat_map(|axis| [(axis, -1), (axis, 1)]) {
            // The neighbours on one side are in order too, so one pass finds them all.
            let mut others = cells.iter().peekable();
            for &cell in &cells {
                let mut neighbour = cell;
                neighbour[axis] += step;
                while others.next_if(|&&other| other < neighbour).is_some() {}
                if others.peek() == Some(&&neighbour) {
                    continue;
                }
                let [a, b, c, d] = [[0, 0], [1, 0], [1, 1], [0, 1]].map(|[across, up]| {
                    let mut corner = cell.max(neighbour);
                    corner[(axis + 1) % 3] += across;
                    corner[(axis + 2) % 3] += up;
                    *numbers.entry(corner).or_insert_with(|| {
                        vertices.push(Vec3::from_fn(|i| corner[i] as f64 * size));
                        vertices.len() as u32 - 1
                    })
                });
                triangles.extend(if step > 0 { [[a, b, c], [a, c, d]] } else { [[a, c, b], [a, d, c]] });
                check_count("triangles", triangles.len(), MAX_ELEMENTS)?;
            }
        }
        if triangles.is_empty() { Err(Error::Empty("a voxel grid")) } else { Self::mesh(&vertices, &triangles) }
    }
}
