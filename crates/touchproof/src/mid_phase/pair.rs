//! A polygon or mesh and another part, in the frame of the first, and the traversal of their facets.

use std::borrow::Cow;

use super::bounding_plane::BoundingPlane;
use super::facet_filter::{Element, least_distance};
use super::traverse::{PlacedPart, size_and_error_bound};
use crate::bvh::{StaticTree, Tangent};
use crate::math::{Frame, Vec3, Vector};
use crate::narrow_phase::{ConvexPair, Separation, direction_to};
use crate::shape::{Convex, PartShape, Surface};

pub(super) struct CompositePair<'a, V: Vector> {
    /// The shape of `a`.
    pub surface: &'a Surface<V>,
    pub a: PlacedPart<'a, V>,
    pub b: PlacedPart<'a, V>,
    /// Whether `a` belongs to the query's second shape.
    pub swapped: bool,
    a_in_world: Frame<V>,
    pub b_in_a: Frame<V>,
    pub size: f64,
    /// No length that floats measure between the two is wrong by more.
    pub error_bound: f64,
}

impl<'a, V: Vector> CompositePair<'a, V> {
    /// Where both parts are convex, the error is the pair that they make.
    #[inline]
    pub fn of(a: &'a PlacedPart<'a, V>, b: &'a PlacedPart<'a, V>) -> Result<Self, ConvexPair<'a, V>> {
        match (a.shape, b.shape) {
            (PartShape::Convex(first), PartShape::Convex(second)) => {
                Err(ConvexPair::new(a.piece(first), b.piece(second)))
            }
            (PartShape::Surface(surface), PartShape::Convex(_) | PartShape::Surface(_)) => {
                Ok(Self::new(surface, *a, *b, false))
            }
            (PartShape::Convex(_), PartShape::Surface(surface)) => Ok(Self::new(surface, *b, *a, true)),
        }
    }

    fn new(surface: &'a Surface<V>, a: PlacedPart<'a, V>, b: PlacedPart<'a, V>, swapped: bool) -> Self {
        let offset = b.pose.position - a.pose.position;
        let ((size, error_bound), own) = (size_and_error_bound(&a, &b), a.poses().frame_at(V::ZERO));
        Self {
            surface,
            a,
            b,
            swapped,
            a_in_world: Frame { origin: own.origin + a.pose.position, ..own },
            b_in_a: own.inverse_times(&b.poses().frame_at(offset)),
            size,
            error_bound,
        }
    }

    /// The same pair in the frame of the other part, if that has a surface too.
    pub fn reversed(&self) -> Option<Self> {
        let surface = self.b.shape.as_surface()?;
        Some(Self::new(surface, self.b, self.a, !self.swapped))
    }

    /// Visits the pairs of a facet and an element of `b` whose boxes are within the limit. `visit` returns the new one.
    #[inline]
    pub fn near_elements(&self, limit: f64, visit: &mut dyn FnMut(usize, usize) -> f64) {
        self.near_items(&self.surface.tree, self.b.shape.as_surface().map(|other| &other.tree), limit, visit);
    }

    /// The same for any tree in the frame of `a`, and one in that of `b` or else the whole of `b`.
    pub fn near_items(
        &self,
        a: &StaticTree,
        b: Option<&StaticTree>,
        limit: f64,
        visit: &mut dyn FnMut(usize, usize) -> f64,
    ) {
        if let Some(plane) = BoundingPlane::of(self.b.shape, &self.b_in_a) {
            return plane.near_items(a, self.error_bound, limit, &mut |item| visit(item, 0));
        }
        let b = b.map_or_else(|| Cow::Owned(StaticTree::single(&self.b.shape.core_bounds())), Cow::Borrowed);
        let (radius, tangent) = (self.b.shape.radius(), self.tangents());
        let b = (&*b, tangent.as_ref().map(|tangent| tangent as Tangent<'_>));
        a.pairs_with_tangent(b, &self.b_in_a, self.error_bound, limit + radius, &mut |i, j| visit(i, j) + radius);
    }

    /// The [`Tangent`] of the core of `b`, if it is convex and its box may fit it loosely.
    #[inline(always)]
    pub fn tangents(&self) -> Option<impl Fn(Vec3) -> Option<(Vec3, f64)>> {
        let is_loose = |convex: &&Convex<V>| convex.core.as_cuboid().is_none() && convex.core.as_point().is_none();
        let (convex, frame) = (self.b.shape.as_convex().filter(is_loose)?, &self.b_in_a);
        Some(move |point: Vec3| {
            let local = direction_to(convex, frame.unapply(V::from_3d(point)))?;
            let normal = frame.rotation.apply(local);
            Some((normal.to_3d(), convex.core.support(local).dot(local) + frame.origin.dot(normal)))
        })
    }

    /// A facet of `b`, or all of it if it is convex.
    #[inline(always)]
    pub fn element(&self, index: usize) -> Element<'_, V> {
        match self.b.shape {
            PartShape::Convex(convex) => BoundingPlane::of(self.b.shape, &self.b_in_a)
                .map_or(Element::Convex(convex, &self.b_in_a), Element::Plane),
            PartShape::Surface(other) => {
                let [a, b, c] = other.corners(index);
                Element::Facet([self.b_in_a.apply(a), self.b_in_a.apply(b), self.b_in_a.apply(c)])
            }
        }
    }

    /// Whether floats can show that a facet and an element of `b` are more than `distance` apart.
    #[inline]
    pub fn is_beyond(&self, facet: usize, index: usize, distance: f64) -> bool {
        let (corners, element, limit) = (self.surface.corners(facet), self.element(index), distance + self.error_bound);
        if distance > 0.0 { element.is_far(&corners, limit) } else { element.is_apart(&corners, limit) }
    }

    /// Between two meshes: whether one triangle is wholly behind the other's outward plane, or `distance` before it.
    #[inline]
    pub fn is_behind_or_beyond(&self, facet: usize, index: usize, distance: f64) -> bool {
        let Some(other) = self.b.shape.as_surface() else { return false };
        let (own, theirs, frame) = (self.surface.corners(facet), other.corners(index), &self.b_in_a);
        let misses = |corners: [V; 3], normal: V, level: f64| {
            let heights = corners.map(|corner| corner.dot(normal) - level);
            heights.iter().all(|&height| height < -self.error_bound)
                || heights.iter().all(|&height| height > distance + self.error_bound)
        };
        let by_own = |normal: V| misses(theirs, frame.rotation.unapply(normal), (own[0] - frame.origin).dot(normal));
        let by_theirs = |local: V| {
            let normal = frame.rotation.apply(local);
            misses(own, normal, theirs[0].dot(local) + frame.origin.dot(normal))
        };
        self.surface.outward_normals().is_some_and(|normals| by_own(normals[facet]))
            || other.outward_normals().is_some_and(|normals| by_theirs(normals[index]))
    }

    /// Between two meshes: whether one triangle is wholly behind the other's outward plane.
    #[inline]
    pub fn is_behind(&self, facet: usize, index: usize) -> bool {
        self.is_behind_or_beyond(facet, index, f64::INFINITY)
    }

    /// A lower bound on the distance between a facet and one of `b`, to round-off. It is the better the nearer it is
    /// to `limit`.
    #[inline]
    pub fn least_facet_distance(&self, [facet, index]: [usize; 2], limit: f64) -> f64 {
        let Element::Facet(theirs) = self.element(index) else { return 0.0 };
        least_distance([&self.surface.corners(facet), &theirs], limit)
    }

    /// Asks a question of a facet and an element of `b`, in this order.
    pub fn ask<T>(&self, facet: usize, element: usize, question: impl FnOnce(&ConvexPair<'_, V>) -> T) -> T {
        let (first, second) = (self.a.shape.element(facet), self.b.shape.element(element));
        let (a, b) = (self.a.numbered_piece(&first, facet), self.b.numbered_piece(&second, element));
        question(&ConvexPair::with_frames(a, b, self.a_in_world, self.b_in_a))
    }

    /// The same in the order of the query's shapes.
    pub fn ask_in_order<T>(&self, facet: usize, element: usize, question: impl FnOnce(&ConvexPair<'_, V>) -> T) -> T {
        let (first, second) = (self.a.shape.element(facet), self.b.shape.element(element));
        let (a, b) = (self.a.numbered_piece(&first, facet), self.b.numbered_piece(&second, element));
        question(&if self.swapped { ConvexPair::new(b, a) } else { ConvexPair::new(a, b) })
    }

    /// A separation from `a` to `b`, in the order of the query's shapes.
    pub fn in_order(&self, separation: Separation<V>) -> Separation<V> {
        if self.swapped { separation.swapped() } else { separation }
    }
}
