//! A small convex polygon, laid out so that all of its edges are measured at once.

use crate::math::{Vec2, Vector, VectorExt};

const MOST_EDGES: usize = 8;

/// Edge `i` runs anticlockwise from corner `i`. Lanes past the last edge repeat the ring.
#[derive(Clone, Debug)]
pub(crate) struct Outline {
    pub corners: [Vec2; MOST_EDGES],
    /// The x and y of each outward normal, which is within 4u.
    pub normals: [[f64; MOST_EDGES]; 2],
    /// Each edge's height along its normal.
    pub offsets: [f64; MOST_EDGES],
    pub count: usize,
}

impl Outline {
    /// `None` unless the ring is of the plane, and has three to eight corners.
    pub fn of_ring<V: Vector>(ring: &[V]) -> Option<Self> {
        let count = ring.len();
        (V::DIM == 2 && (3..=MOST_EDGES).contains(&count)).then(|| {
            let corner = |i: usize| Vec2::from_3d(ring[i % count].to_3d());
            let normal = |i: usize| (corner(i) - corner(i + 1)).left().unit().unwrap_or_default();
            Self {
                corners: std::array::from_fn(corner),
                normals: [0, 1].map(|axis| std::array::from_fn(|i| normal(i)[axis])),
                offsets: std::array::from_fn(|i| normal(i).dot(corner(i))),
                count,
            }
        })
    }

    #[inline(always)]
    pub fn of_rectangle(x: f64, y: f64) -> Self {
        let [a, b, c, d] = [Vec2::new(x, -y), Vec2::new(x, y), Vec2::new(-x, y), Vec2::new(-x, -y)];
        Self {
            corners: [a, b, c, d, a, b, c, d],
            normals: [[1.0, 0.0, -1.0, 0.0, 1.0, 0.0, -1.0, 0.0], [0.0, 1.0, 0.0, -1.0, 0.0, 1.0, 0.0, -1.0]],
            offsets: [x, y, x, y, x, y, x, y],
            count: 4,
        }
    }

    #[inline(always)]
    pub fn normal(&self, edge: usize) -> Vec2 {
        Vec2::new(self.normals[0][edge], self.normals[1][edge])
    }

    #[inline(always)]
    pub fn after(&self, corner: usize) -> usize {
        if corner + 1 == self.count { 0 } else { corner + 1 }
    }

    #[inline(always)]
    pub fn before(&self, corner: usize) -> usize {
        if corner == 0 { self.count - 1 } else { corner - 1 }
    }
}
