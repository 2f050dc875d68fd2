//! Vertex welding on a spatial hash, which closes the hairline cracks that exporters leave.

use std::array::from_fn;

use foldhash::HashMap;

use super::Mesh;
use crate::Point;
use crate::json::fields::in_range;

/// A grid cell is this many tolerances wide, so most vertices need look in only one.
const CELL_TOLERANCES: f64 = 8.0;

/// Of a mesh's extent: as wide as a few rounding errors.
pub(super) const DEFAULT_SHARE: f64 = 1e-12;

/// Moves each vertex onto the one that a file's would be welded to. No index changes. Vertices that are out of range
/// are left for the library to refuse.
pub fn close_cracks(vertices: &mut [Point]) {
    if vertices.as_flattened().iter().all(|&number| in_range(number).is_ok()) {
        let [low, high] = bounds(&*vertices);
        let mut grid = SpatialHash::new(low, DEFAULT_SHARE * distance(low, high));
        let numbers = grid.numbers(vertices);
        vertices.iter_mut().zip(numbers).for_each(|(vertex, number)| *vertex = grid.kept[number as usize]);
    }
}

impl Mesh {
    /// Each vertex within `share` of the bounding box's diagonal of an earlier one becomes that one.
    /// Triangles that this leaves with a repeated corner are dropped.
    pub(super) fn welded(&self, share: f64) -> Self {
        let [low, high] = bounds(&self.vertices);
        let mut grid = SpatialHash::new(low, share * distance(low, high));
        let renumbered = grid.numbers(&self.vertices);
        let triangles = self.triangles.iter().map(|triangle| triangle.map(|index| renumbered[index as usize]));
        Self { vertices: grid.kept, triangles: triangles.filter(|[a, b, c]| a != b && b != c && c != a).collect() }
    }
}

/// The vertices kept so far, as a linked list for each cell.
struct SpatialHash {
    origin: Point,
    tolerance: f64,
    kept: Vec<Point>,
    last_in_cell: HashMap<[i64; 3], u32>,
    previous_in_cell: Vec<Option<u32>>,
}

/// The lowest and the highest corner of the box around the points.
pub(super) fn bounds<'a, const N: usize>(points: impl IntoIterator<Item = &'a [f64; N]>) -> [[f64; N]; 2] {
    let grown = |[low, high]: [[f64; N]; 2], point: &[f64; N]| {
        [from_fn(|axis| low[axis].min(point[axis])), from_fn(|axis| high[axis].max(point[axis]))]
    };
    points.into_iter().fold([[f64::INFINITY; N], [f64::NEG_INFINITY; N]], grown)
}

/// For each point, the number that it shares with all that are welded to it.
pub(super) fn clusters(points: &[Point], tolerance: f64) -> Vec<u32> {
    SpatialHash::new(bounds(points)[0], tolerance).numbers(points)
}

impl SpatialHash {
    fn numbers(&mut self, vertices: &[Point]) -> Vec<u32> {
        let mut seen: HashMap<[u64; 3], u32> = HashMap::default();
        let number = |&vertex: &Point| {
            // Adding zero makes -0 and 0 the same bits.
            *seen.entry(vertex.map(|number| (number + 0.0).to_bits())).or_insert_with(|| self.find_or_add(vertex))
        };
        vertices.iter().map(number).collect()
    }

    fn new(origin: Point, tolerance: f64) -> Self {
        Self { origin, tolerance, kept: Vec::new(), last_in_cell: HashMap::default(), previous_in_cell: Vec::new() }
    }

    fn find_or_add(&mut self, vertex: Point) -> u32 {
        let index = self.kept.len() as u32;
        if self.tolerance > 0.0 {
            if let Some(earlier) = self.first_near(vertex) {
                return earlier;
            }
            self.previous_in_cell.push(self.last_in_cell.insert(self.cell(vertex, 0.0), index));
        }
        self.kept.push(vertex);
        index
    }

    fn first_near(&self, vertex: Point) -> Option<u32> {
        let (low, high) = (self.cell(vertex, -1.0), self.cell(vertex, 1.0));
        let along = |axis: usize| low[axis]..=high[axis];
        along(0)
            .flat_map(|x| along(1).flat_map(move |y| along(2).map(move |z| [x, y, z])))
            .flat_map(|cell| {
                let last = self.last_in_cell.get(&cell).copied();
                std::iter::successors(last, |&index| self.previous_in_cell[index as usize])
            })
            .filter(|&index| distance(self.kept[index as usize], vertex) <= self.tolerance)
            .min()
    }

    /// The cell of a vertex moved by `tolerances` along every axis.
    fn cell(&self, vertex: Point, tolerances: f64) -> [i64; 3] {
        let steps = |axis: usize| (vertex[axis] - self.origin[axis]) / self.tolerance + tolerances;
        from_fn(|axis| (steps(axis) / CELL_TOLERANCES).round() as i64)
    }
}

fn distance(a: Point, b: Point) -> f64 {
    libm::hypot(libm::hypot(a[0] - b[0], a[1] - b[1]), a[2] - b[2])
}
