//! A convex hull, with what support searches and contact patches need to know of it.

use std::ops::Range;
use std::sync::Arc;

use super::atlas::Atlas;
use super::{Outline, Oval, hull2, hull3};
use crate::exact::lowest_bit_of;
use crate::math::{Vec2, Vector};

/// An edge, as seen from the vertex that it leaves.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Link {
    pub to: u32,
    /// The faces on either side, in 3D.
    pub faces: [u32; 2],
}

/// A flat side of a 3D hull: triangles that are coplanar to single precision, joined into one polygon.
#[derive(Clone, Debug)]
pub(crate) struct Face<V> {
    pub normal: V,
    /// Where in [`Hull::face_corners`] its corners are, anticlockwise from outside.
    pub corners: Range<usize>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Hull<V> {
    /// Some of the given points, every extreme one among them. In 2D they run anticlockwise.
    pub vertices: Vec<V>,
    /// In 3D, the closed surface, anticlockwise from outside. A flat hull has both of its sides.
    pub triangles: Vec<[u32; 3]>,
    pub faces: Vec<Face<V>>,
    pub face_corners: Vec<u32>,
    /// Whether a 3D hull lies in one plane.
    pub flat: bool,
    pub lowest_bit: i32,
    /// Empty where there is an outline.
    pub atlas: Atlas,
    pub outline: Option<Arc<Outline>>,
    pub oval: Option<Oval>,
    /// Every edge in both directions, ordered by the vertex that it leaves.
    links: Vec<Link>,
    first_link: Vec<u32>,
}

impl<V: Vector> Hull<V> {
    /// The exact hull. With fewer than three vertices, nothing else is filled in.
    pub fn around(points: Vec<V>) -> Self {
        let mut hull = if V::DIM == 2 {
            let planar: Vec<_> = points.iter().map(|point| Vec2::new(point[0], point[1])).collect();
            Self::of_ring(hull2::ring(&planar).into_iter().map(|i| points[i]).collect())
        } else {
            hull3::hull(&points)
        };
        hull.lowest_bit = lowest_bit_of(&hull.vertices);
        (hull.outline, hull.oval) = (Outline::of_ring(&hull.vertices).map(Arc::new), Oval::within(&hull));
        if hull.outline.is_none() {
            hull.atlas = Atlas::of(&hull);
        }
        hull
    }

    /// A polygon whose vertices are in order. Its two faces, if it is in 3D, are numbered 0 and 1.
    pub(super) fn of_ring(vertices: Vec<V>) -> Self {
        let count = vertices.len() as u32;
        let links =
            (0..count).flat_map(|i| [i + 1, i + count - 1].map(|to| (i, Link { to: to % count, faces: [0, 1] })));
        Self::linked(vertices, links.collect())
    }

    /// A hull with these vertices, and these edges, each with the vertex that it leaves.
    pub(super) fn linked(vertices: Vec<V>, mut links: Vec<(u32, Link)>) -> Self {
        links.sort_by_key(|&(from, _)| from);
        let first_link = (0..=vertices.len() as u32).map(|i| links.partition_point(|link| link.0 < i) as u32).collect();
        Self { vertices, links: links.into_iter().map(|(_, link)| link).collect(), first_link, ..Self::default() }
    }

    #[inline]
    pub fn links(&self, vertex: usize) -> &[Link] {
        &self.links[self.first_link[vertex] as usize..self.first_link[vertex + 1] as usize]
    }

    /// The index of a vertex that is furthest along `direction`, short by at most 8u of the reach.
    #[inline(always)]
    pub fn furthest(&self, direction: V) -> usize {
        match &self.outline {
            Some(outline) if V::DIM == 2 => outline.furthest(Vec2::new(direction[0], direction[1])),
            _ => self.atlas.furthest(direction.to_3d()),
        }
    }

    /// That vertex.
    #[inline(always)]
    pub fn support(&self, direction: V) -> V {
        if V::DIM == 3 {
            V::from_3d(self.atlas.support(direction.to_3d()))
        } else {
            self.vertices[self.furthest(direction)]
        }
    }

    /// Vertices among which is the furthest along any direction within 4u of this one. Some may be repeated.
    pub fn candidates(&self, direction: V) -> impl Iterator<Item = V> {
        let all = if self.outline.is_some() { &self.vertices[..] } else { &[] };
        all.iter().copied().chain(self.atlas.candidates(direction.to_3d()).iter().map(|&i| self.vertices[i as usize]))
    }
}
