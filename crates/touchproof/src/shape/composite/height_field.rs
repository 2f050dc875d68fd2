//! Height fields, as closed meshes: the ground, walls at its rim, and a flat base.

use super::MAX_ELEMENTS;
use crate::error::{Error, check_count, check_number, check_positive};
use crate::math::Vec3;
use crate::shape::Shape;

const MOST_HEIGHTS: usize = 2049 * 2049;
/// The base is one fan under each full square of this many cells a side. That spares triangles, and keeps their boxes small.
const BLOCK: usize = 16;
/// The usual base lies this share of the longer side below the lowest height.
const USUAL_DEPTH: f64 = 0.1;

/// The column and the row of a sample, or of the cell that starts there.
type Place = [usize; 2];

impl Shape<Vec3> {
    /// The solid between a grid of heights and a flat base.
    ///
    /// The heights come row by row. That in a column and a row stands at `x = column * spacing[0]` and
    /// `y = row * spacing[1]`, and each cell is cut into two triangles from its first corner to its last. A height of
    /// NaN is missing, and the cells around it are holes. Without a `base`, the solid ends a tenth of its longer side
    /// below its lowest height.
    ///
    /// It is a [mesh](Self::mesh), whose first triangles are the two of each cell that is no hole, in order.
    ///
    /// ```
    /// use touchproof::d3::{Pose, Ray, Shape};
    ///
    /// let ramp = Shape::height_field(&[0.0, 1.0, 0.0, 1.0], 2, [4.0, 4.0], None)?;
    /// let hit = ramp.at(Pose::IDENTITY).cast_ray(&Ray::new([1.0, 2.0, 5.0], [0.0, 0.0, -1.0])?).expect("it hits");
    /// assert!((hit.point.z - 0.25).abs() < 1e-12);
    /// # Ok::<(), touchproof::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the heights do not fill at least two rows of at least two columns, every cell is a hole, a spacing is not
    /// above zero, or a height is below the base. Also beyond 2,049 by 2,049 heights, or 10 million triangles.
    #[doc(alias("heightfield", "heightmap", "terrain"))]
    pub fn height_field(heights: &[f64], columns: usize, spacing: [f64; 2], base: Option<f64>) -> Result<Self, Error> {
        let count = check_count("heights", heights.len(), MOST_HEIGHTS)?;
        if columns < 2 || count / columns < 2 || !count.is_multiple_of(columns) {
            return Err(Error::NoGrid { count, columns });
        }
        let grid = Grid { heights, columns, rows: count / columns };
        let [dx, dy] = [check_positive("spacing", spacing[0])?, check_positive("spacing", spacing[1])?];
        let side = check_number("a side", f64::max((columns - 1) as f64 * dx, (grid.rows - 1) as f64 * dy))?;
        let mut known = heights.iter().filter(|height| !height.is_nan());
        let lowest =
            known.try_fold(f64::MAX, |lowest, &height| check_number("a height", height).map(|_| lowest.min(height)))?;
        let triangles = grid.triangles()?;
        let base = check_number("base", base.unwrap_or(lowest - USUAL_DEPTH * side))?;
        if base > lowest {
            return Err(Error::BelowBase { height: lowest, base });
        }
        let vertex = |index: usize| {
            let height = heights.get(index).copied().filter(|height| !height.is_nan()).unwrap_or(base);
            Vec3::new((index % columns) as f64 * dx, (index % count / columns) as f64 * dy, height)
        };
        Self::mesh(&(0..2 * count).map(vertex).collect::<Vec<_>>(), &triangles)
    }
}

struct Grid<'a> {
    heights: &'a [f64],
    columns: usize,
    rows: usize,
}

/// The places in a rectangle, row by row.
fn places([left, near]: Place, [right, far]: Place) -> impl Iterator<Item = Place> + Clone {
    (near..far).flat_map(move |row| (left..right).map(move |column| [column, row]))
}

/// Anticlockwise from above.
fn corners([column, row]: Place) -> [Place; 4] {
    [[column, row], [column + 1, row], [column + 1, row + 1], [column, row + 1]]
}

/// Each side of a cell, with the cell beyond it.
fn sides(cell @ [column, row]: Place) -> [([Place; 2], Place); 4] {
    let [a, b, c, d] = corners(cell);
    [([a, b], [column, row.wrapping_sub(1)]), ([b, c], b), ([c, d], d), ([d, a], [column.wrapping_sub(1), row])]
}

impl Grid<'_> {
    fn top(&self, [column, row]: Place) -> u32 {
        (row * self.columns + column) as u32
    }

    fn bottom(&self, place: Place) -> u32 {
        self.top(place) + self.heights.len() as u32
    }

    fn is_solid(&self, cell @ [column, row]: Place) -> bool {
        column < self.columns - 1
            && row < self.rows - 1
            && corners(cell).iter().all(|&corner| !self.heights[self.top(corner) as usize].is_nan())
    }

    fn triangles(&self) -> Result<Vec<[u32; 3]>, Error> {
        let end = [self.columns - 1, self.rows - 1];
        let mut triangles = Vec::new();
        for cell in places([0, 0], end).filter(|&cell| self.is_solid(cell)) {
            let [a, b, c, d] = corners(cell).map(|corner| self.top(corner));
            triangles.extend([[a, b, c], [a, c, d]]);
        }
        for block in places([0, 0], end.map(|cells| cells.div_ceil(BLOCK))) {
            let first = block.map(|blocks| blocks * BLOCK);
            self.close_block(first, [0, 1].map(|axis| (first[axis] + BLOCK).min(end[axis])), &mut triangles);
            check_count("triangles", triangles.len(), MAX_ELEMENTS)?;
        }
        if triangles.is_empty() { Err(Error::Empty("a height field")) } else { Ok(triangles) }
    }

    /// Adds the walls and the base of the cells from `first` up to `end`.
    fn close_block(&self, first: Place, end: Place, triangles: &mut Vec<[u32; 3]>) {
        let cells = places(first, end);
        let is_fan = (0..2).all(|axis| end[axis] - first[axis] > 1) && cells.clone().all(|cell| self.is_solid(cell));
        let hub = self.bottom([0, 1].map(|axis| first[axis].midpoint(end[axis])));
        for cell in cells.filter(|&cell| is_fan || self.is_solid(cell)) {
            for ([from, to], beyond) in sides(cell) {
                let (p, q) = (self.bottom(from), self.bottom(to));
                if is_fan && (0..2).all(|axis| (first[axis]..end[axis]).contains(&beyond[axis])) {
                    continue;
                }
                triangles.extend(is_fan.then_some([q, p, hub]));
                if !self.is_solid(beyond) {
                    triangles.extend([[p, q, self.top(to)], [p, self.top(to), self.top(from)]]);
                }
            }
            if !is_fan {
                let [a, b, c, d] = corners(cell).map(|corner| self.bottom(corner));
                triangles.extend([[a, c, b], [a, d, c]]);
            }
        }
    }
}
