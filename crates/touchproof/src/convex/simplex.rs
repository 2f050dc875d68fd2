//! The point of a segment, triangle or tetrahedron that is nearest to the origin, in floats.

use crate::exact::UNDERFLOW;
use crate::math::{Angular, Vector, VectorExt, larger};

/// A point of the difference, with the local points of both cores that make it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Corner<V> {
    pub point: V,
    pub a: V,
    pub b: V,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Simplex<V> {
    corners: [Corner<V>; 4],
    len: usize,
}

/// The part of a simplex that is nearest to the origin.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Foot<V> {
    /// For each corner; not negative, and their sum is 1. So however wrong they are, they name a point of the simplex.
    pub weights: [f64; 4],
    pub point: V,
    /// From the origin towards `point`, of any length. It comes from the edge or face, since `point` may be all noise.
    pub direction: V,
}

impl<V: Vector> Simplex<V> {
    #[inline(always)]
    pub fn of(corners: impl IntoIterator<Item = Corner<V>>) -> Self {
        let mut simplex = Self::default();
        corners.into_iter().for_each(|corner| simplex.push(corner));
        simplex
    }

    #[inline(always)]
    pub fn corners(&self) -> &[Corner<V>] {
        &self.corners[..self.len]
    }

    #[inline(always)]
    pub fn push(&mut self, corner: Corner<V>) {
        self.corners[self.len] = corner;
        self.len += 1;
    }

    /// The local points of both cores at these weights.
    #[inline]
    pub fn blend(&self, weights: &[f64; 4]) -> [V; 2] {
        // Steps from the first corner keep exact any coordinate that all corners share.
        let first = self.corners[0];
        self.corners().iter().zip(weights).skip(1).fold([first.a, first.b], |[a, b], (corner, &weight)| {
            [a + (corner.a - first.a) * weight, b + (corner.b - first.b) * weight]
        })
    }

    /// Drops the corners that the nearest point does not need. `None` where the origin is inside for certain, even
    /// with each corner moved by its share of `slack`.
    #[inline(always)]
    pub fn reduce(&mut self, slack: f64) -> Option<Foot<V>> {
        let mut foot = match self.len {
            1 => self.on_corner(0),
            2 => self.on_segment(0, 1),
            3 if V::DIM == 3 => self.on_triangle([0, 1, 2]),
            _ => self.on_solid(slack)?,
        };
        let (weights, mut kept) = (std::mem::take(&mut foot.weights), 0);
        for (i, weight) in weights.into_iter().enumerate() {
            if weight > 0.0 {
                (self.corners[kept], foot.weights[kept]) = (self.corners[i], weight);
                kept += 1;
            }
        }
        self.len = kept;
        Some(foot)
    }

    #[inline(always)]
    fn on_corner(&self, i: usize) -> Foot<V> {
        let (point, mut weights) = (self.corners[i].point, [0.0; 4]);
        weights[i] = 1.0;
        Foot { weights, point, direction: point }
    }

    #[inline(always)]
    fn on_segment(&self, i: usize, j: usize) -> Foot<V> {
        let (start, end) = (self.corners[i].point, self.corners[j].point);
        let edge = end - start;
        let (before, after) = (-start.dot(edge), end.dot(edge));
        if after <= 0.0 {
            return self.on_corner(j);
        } else if before <= 0.0 {
            return self.on_corner(i);
        }
        let (share, mut weights) = (before / (before + after), [0.0; 4]);
        (weights[i], weights[j]) = (1.0 - share, share);
        Foot { weights, point: start + edge * share, direction: edge.spun_by(edge.cross(start)) }
    }

    #[inline]
    fn on_triangle(&self, [i, j, k]: [usize; 3]) -> Foot<V> {
        let [p, q, r] = [i, j, k].map(|index| self.corners[index].point);
        let normal = (q - p).cross(r - p);
        let areas = [q.cross(r - q), r.cross(p - r), p.cross(q - p)].map(|area| area.inner(normal));
        if areas.iter().all(|&area| area > 0.0) {
            let (total, mut weights) = (areas[0] + areas[1] + areas[2], [0.0; 4]);
            [weights[i], weights[j], weights[k]] = areas.map(|area| area / total);
            let normal = V::from_3d(normal.to_axis());
            let direction = if normal.dot(p) < 0.0 { -normal } else { normal };
            return Foot { weights, point: p + (q - p) * weights[j] + (r - p) * weights[k], direction };
        }
        let mut best = Nearest::new();
        for (area, (from, to)) in areas.into_iter().zip([(j, k), (i, k), (i, j)]) {
            if area <= 0.0 {
                best.offer(self.on_segment(from, to));
            }
        }
        best.foot
    }

    /// For a triangle in 2D or a tetrahedron in 3D, whether the origin is inside of each side for certain.
    #[inline(always)]
    fn sides_within(&self, slack: f64) -> [bool; 4] {
        let point = |i: usize| self.corners[i].point.to_3d();
        let (p, q, r, s) = (point(0), point(1), point(2), point(V::DIM));
        let furthest = larger(larger(p.taxicab(), q.taxicab()), larger(r.taxicab(), s.taxicab())) + slack;
        // The volume that the origin makes with each side. Every factor is off by under slack / 6 and no longer than
        // `furthest`, and rounding adds under slack / 50 of the same product.
        let ([a, b, c, d], doubt) = if V::DIM == 2 {
            ([q.cross(r).z, r.cross(p).z, p.cross(q).z, 0.0], slack * furthest)
        } else {
            let (near, far) = (p.cross(q), r.cross(s));
            ([q.dot(far), -p.dot(far), s.dot(near), -r.dot(near)], slack * furthest * furthest)
        };
        let sense = 1f64.copysign((a + b) + (c + d));
        let is_within = |volume: f64| volume * sense > doubt + UNDERFLOW;
        [is_within(a), is_within(b), is_within(c), V::DIM == 2 || is_within(d)]
    }

    /// Whether such a solid holds the origin for certain.
    #[inline(always)]
    pub fn holds_origin(&self, slack: f64) -> bool {
        self.sides_within(slack) == [true; 4]
    }

    #[inline]
    fn on_solid(&self, slack: f64) -> Option<Foot<V>> {
        let mut best = Nearest::new();
        for (side, is_within) in self.sides_within(slack).into_iter().enumerate() {
            if !is_within {
                let others = [0, 1, 2].map(|i| i + usize::from(i >= side));
                best.offer(if V::DIM == 2 { self.on_segment(others[0], others[1]) } else { self.on_triangle(others) });
            }
        }
        best.square.is_finite().then_some(best.foot)
    }
}

struct Nearest<V> {
    foot: Foot<V>,
    square: f64,
}

impl<V: Vector> Nearest<V> {
    #[inline(always)]
    fn new() -> Self {
        Self { foot: Foot::default(), square: f64::INFINITY }
    }

    #[inline(always)]
    fn offer(&mut self, foot: Foot<V>) {
        let square = foot.point.length_squared();
        if square < self.square {
            *self = Self { foot, square };
        }
    }
}
