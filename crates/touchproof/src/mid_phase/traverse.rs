//! Traversal of compounds: the pairs of parts of two shapes that are near each other.

use std::borrow::Cow;

use super::bounding_plane::BoundingPlane;
use super::cloud::CloudSearch;
use super::extent::extent_error;
use crate::bvh::StaticTree;
use crate::exact::{PAIR_ERROR, SUBNORMAL_ERROR};
use crate::math::{Frame, Matrix, Pose, Vector, VectorExt, power_of_two};
use crate::shape::{Convex, PartShape, Piece, Placed, PoseChain, SubShape};

/// A convex shape, polygon or mesh, standing alone or in a compound.
#[derive(Clone, Copy)]
pub(super) struct PlacedPart<'a, V: Vector> {
    pub shape: PartShape<'a, V>,
    pub pose: &'a Pose<V>,
    pub inner: &'a [Pose<V>],
    pub first_piece: u32,
    pub sub_shape: SubShape,
}

impl<'a, V: Vector> PlacedPart<'a, V> {
    /// The part of a shape that has this number in [`parts_tree`].
    #[inline]
    pub fn of(placed: &'a Placed<'_, V>, index: usize) -> Self {
        match placed.geometry.as_part() {
            Ok(shape) => Self { shape, pose: &placed.pose, inner: &[], first_piece: 0, sub_shape: SubShape::WHOLE },
            Err(compound) => {
                let member = compound.member(index);
                Self {
                    shape: member.as_part(),
                    pose: &placed.pose,
                    inner: member.poses,
                    first_piece: member.first_piece,
                    sub_shape: SubShape::of_part(member.part),
                }
            }
        }
    }

    #[inline]
    pub fn is_unbounded(&self) -> bool {
        self.shape.is_unbounded()
    }

    /// A convex shape in this part's frame.
    #[inline(always)]
    pub fn piece<'p>(&'p self, convex: &'p Convex<V>) -> Piece<'p, V> {
        Piece { convex, pose: self.pose, inner: self.inner, sub_shape: self.sub_shape }
    }

    /// The same for the part's piece or facet with this number, which in a mesh is a triangle.
    #[inline(always)]
    pub fn numbered_piece<'p>(&'p self, convex: &'p Convex<V>, index: usize) -> Piece<'p, V> {
        Piece { sub_shape: self.sub_shape_of(index), ..self.piece(convex) }
    }

    #[inline(always)]
    pub fn sub_shape_of(&self, index: usize) -> SubShape {
        if V::DIM == 3 && self.shape.as_surface().is_some() {
            self.sub_shape.with_triangle(index)
        } else {
            self.sub_shape
        }
    }

    #[inline(always)]
    pub fn poses(&self) -> PoseChain<'a, V> {
        PoseChain { outer: self.pose, inner: self.inner }
    }

    /// No less than how far the part, or any frame on the way to it, is from the whole shape's origin.
    #[inline]
    pub fn reach(&self) -> f64 {
        self.poses().reach_of(self.shape.reach())
    }
}

/// The size of a pair of parts, and the most by which a length that floats measure between them is wrong.
#[inline]
pub(super) fn size_and_error_bound<V: Vector>(a: &PlacedPart<'_, V>, b: &PlacedPart<'_, V>) -> (f64, f64) {
    let size = a.reach() + b.reach() + (b.pose.position - a.pose.position).norm_l1();
    (size, (size * PAIR_ERROR + SUBNORMAL_ERROR) * (1 + a.inner.len() + b.inner.len()) as f64)
}

/// A gap or depth between two parts that is below this may be an error of measurement.
pub(super) fn round_off<V: Vector>(a: &PlacedPart<'_, V>, b: &PlacedPart<'_, V>) -> f64 {
    const SHARE: f64 = power_of_two(-38);
    let (size, error_bound) = size_and_error_bound(a, b);
    SHARE * size + error_bound
}

/// The tree of a shape's parts, and how far the shape reaches beyond its boxes.
#[inline]
pub(super) fn parts_tree<'a, V: Vector>(placed: &Placed<'a, V>) -> (Cow<'a, StaticTree>, f64) {
    match placed.geometry.as_part() {
        Ok(shape) => (Cow::Owned(StaticTree::single(&shape.core_bounds())), shape.radius()),
        Err(compound) => (Cow::Borrowed(&compound.tree), 0.0),
    }
}

/// Visits the pairs of parts that may be within the limit, the nearer first. `visit` returns the new limit.
pub(super) fn near_parts<'a, V: Vector>(
    a: &'a Placed<'_, V>,
    b: &'a Placed<'_, V>,
    mut limit: f64,
    visit: &mut dyn FnMut(PlacedPart<'a, V>, PlacedPart<'a, V>) -> f64,
) {
    if a.geometry.as_part().is_ok() && b.geometry.as_part().is_ok() {
        visit(PlacedPart::of(a, 0), PlacedPart::of(b, 0));
        return;
    }
    let ((a_tree, a_radius), (b_tree, b_radius)) = (parts_tree(a), parts_tree(b));
    let offset = b.pose.position - a.pose.position;
    let turned = |placed: &Placed<'_, V>, origin| Frame { rotation: Matrix::of(&placed.pose.rotation), origin };
    let error_bound = extent_error(a) + extent_error(b) + PAIR_ERROR * offset.norm_l1();
    // Each pair comes up once: in the search that its number of half-spaces in each shape belongs to.
    let mut offer = |limit: &mut f64, [i, j]: [usize; 2], half_spaces: [bool; 2]| {
        let parts = [PlacedPart::of(a, i), PlacedPart::of(b, j)];
        if *limit >= 0.0 && parts.map(|part| part.is_unbounded()) == half_spaces {
            *limit = visit(parts[0], parts[1]);
        }
        *limit
    };
    let plane = |placed: &Placed<'_, V>, index, origin, other: &Placed<'_, V>| {
        let part = PlacedPart::of(placed, index);
        BoundingPlane::of(part.shape, &turned(other, V::ZERO).inverse_times(&part.poses().frame_at(origin)))
    };
    for &i in a.geometry.half_spaces() {
        b.geometry.half_spaces().iter().for_each(|&j| _ = offer(&mut limit, [i, j], [true, true]));
        if let Some(plane) = plane(a, i, -offset, b) {
            plane.near_items(&b_tree, error_bound + b_radius, limit, &mut |j| offer(&mut limit, [i, j], [true, false]));
        }
    }
    for &j in b.geometry.half_spaces() {
        if let Some(plane) = plane(b, j, offset, a) {
            plane.near_items(&a_tree, error_bound + a_radius, limit, &mut |i| offer(&mut limit, [i, j], [false, true]));
        }
    }
    for (side, cloud, other, origin) in [(0, a, b, offset), (1, b, a, -offset)] {
        let Some(search) = CloudSearch::of(cloud, other, error_bound) else { continue };
        for index in 0..other.geometry.part_count() {
            let part = PlacedPart::of(other, index);
            let frame = turned(cloud, V::ZERO).inverse_times(&part.poses().frame_at(origin));
            search.near_points(part.shape, &frame, limit, &mut |point| {
                offer(&mut limit, if side == 0 { [point, index] } else { [index, point] }, [false; 2])
            });
        }
        return;
    }
    let b_in_a = turned(a, V::ZERO).inverse_times(&turned(b, offset));
    let radii = a_radius + b_radius;
    a_tree
        .pairs(&b_tree, &b_in_a, error_bound, limit + radii, &mut |i, j| offer(&mut limit, [i, j], [false; 2]) + radii);
}
