//! The corner, edge or face that a core presents in a direction.

use smallvec::{SmallVec, smallvec};

use crate::math::{Frame, Vector, VectorExt};
use crate::shape::{Core, Hull, facet};

/// A face that is turned further than this cosine from the direction is seen too nearly edge on to clip against.
const FACING: f64 = 0.1;

pub(super) type Points<V> = SmallVec<[V; 12]>;

pub(super) struct Feature<V> {
    /// One, two, or a face's corners anticlockwise from outside.
    pub points: Points<V>,
    /// The outward normal of a face in 3D.
    pub normal: Option<V>,
}

impl<V: Vector> Feature<V> {
    fn of_points(points: Points<V>) -> Self {
        Self { points, normal: None }
    }

    /// A feature that holds the furthest point along a unit direction, and the edge there that is most nearly level.
    pub fn facing(core: &Core<V>, direction: V) -> Self {
        match core {
            Core::Point(point) => Self::of_points(smallvec![*point]),
            Core::Segment(ends) => Self::of_points(Points::from_slice(ends)),
            Core::Triangle(corners) => Self::of_triangle(*corners, direction),
            Core::Cuboid(half_extents) => Self::of_cuboid(*half_extents, direction),
            Core::Hull(hull) => Self::of_hull(hull, direction),
            Core::Curved(curved) => Self::of_curved(curved, direction),
            // A face of one corner has no side to clip against.
            Core::HalfSpace(normal) => Self { points: smallvec![V::ZERO], normal: normal.unit() },
        }
    }

    fn of_triangle(mut corners: [V; 3], direction: V) -> Self {
        let normal = facet::normal(corners).unwrap_or_default();
        let facing = normal.dot(direction);
        if facing.abs() > FACING {
            corners.swap(0, usize::from(facing < 0.0));
            return Self { points: Points::from_slice(&corners), normal: Some(normal * facing.signum()) };
        }
        corners.sort_unstable_by(|p, q| q.dot(direction).total_cmp(&p.dot(direction)));
        let [top, second, third] = corners;
        let drop = |to: V| (top - to).unit().unwrap_or_default().dot(direction);
        Self::of_points(smallvec![top, if drop(second) <= drop(third) { second } else { third }])
    }

    fn of_cuboid(half: V, direction: V) -> Self {
        let axis = direction.dominant_axis();
        let sense = 1f64.copysign(direction[axis]);
        let arm = |i: usize| V::axis(i % V::DIM) * half[i % V::DIM];
        let (center, across) = (arm(axis) * sense, arm(axis + 1) * sense);
        if V::DIM == 2 {
            return Self::of_points(smallvec![center - across, center + across]);
        }
        let up = arm(axis + 2);
        if across == V::ZERO || up == V::ZERO {
            return Self::of_points(smallvec![center - across - up, center + across + up]);
        }
        let points = smallvec![center - across - up, center + across - up, center + across + up, center - across + up];
        Self { points, normal: Some(V::axis(axis) * sense) }
    }

    fn of_hull(hull: &Hull<V>, direction: V) -> Self {
        let top = hull.furthest(direction);
        let drop = |to: u32| {
            let edge = hull.vertices[to as usize] - hull.vertices[top];
            edge.dot(direction).powi(2) / edge.length_squared()
        };
        let Some(link) = hull.links(top).iter().min_by(|p, q| drop(p.to).total_cmp(&drop(q.to))) else {
            return Self::of_points(smallvec![hull.vertices[top]]);
        };
        let faces = link.faces.iter().filter_map(|&face| hull.faces.get(face as usize));
        let best = faces.max_by(|p, q| p.normal.dot(direction).total_cmp(&q.normal.dot(direction)));
        match best.filter(|face| face.normal.dot(direction) > FACING) {
            Some(face) => Self {
                points: hull.face_corners[face.corners.clone()].iter().map(|&i| hull.vertices[i as usize]).collect(),
                normal: Some(face.normal),
            },
            None => Self::of_points(smallvec![hull.vertices[top], hull.vertices[link.to as usize]]),
        }
    }

    pub fn moved(mut self, frame: &Frame<V>) -> Self {
        self.points.iter_mut().for_each(|point| *point = frame.apply(*point));
        self.normal = self.normal.map(|normal| frame.rotation.apply(normal));
        self
    }
}
