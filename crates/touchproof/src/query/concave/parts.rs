//! Any shape as its parts that are no compounds.

use std::borrow::Cow;

use super::extent::extent_error;
use super::floor::Floor;
use crate::bvh::RigidTree;
use crate::convex::Piece;
use crate::exact::{ExactFrame, PAIR_ERROR, SUBNORMAL_ERROR, lowest_bit_of};
use crate::math::{Frame, Matrix, Pose, Vector, VectorExt, power_of_two};
use crate::shape::{Convex, Form, Placed};

/// A convex shape, polygon or mesh, standing alone or in a compound.
#[derive(Clone, Copy)]
pub(super) struct Part<'a, V: Vector> {
    pub form: Form<'a, V>,
    pub pose: &'a Pose<V>,
    pub inner: &'a [Pose<V>],
    pub first_piece: u32,
}

impl<'a, V: Vector> Part<'a, V> {
    /// The part of a shape that has this number in [`parts_tree`].
    #[inline]
    pub fn of(placed: &'a Placed<'_, V>, index: usize) -> Self {
        match placed.geometry.form() {
            Ok(form) => Self { form, pose: &placed.pose, inner: &[], first_piece: 0 },
            Err(compound) => {
                let member = &compound.members[index];
                Self { form: member.form(), pose: &placed.pose, inner: &member.poses, first_piece: member.first_piece }
            }
        }
    }

    #[inline]
    pub fn is_floor(&self) -> bool {
        matches!(self.form, Form::Convex(convex) if convex.is_unbounded())
    }

    /// A convex shape in this part's frame.
    #[inline(always)]
    pub fn piece<'p>(&'p self, convex: &'p Convex<V>) -> Piece<'p, V> {
        Piece { convex, pose: self.pose, inner: self.inner }
    }

    /// The part's frame, with the whole shape's origin moved to `origin`.
    #[inline]
    pub fn frame_at(&self, origin: V) -> Frame<V> {
        let outer = Frame { rotation: Matrix::of(&self.pose.rotation), origin };
        self.inner.iter().fold(outer, |frame, pose| frame.times(&Frame::of(pose)))
    }

    /// No less than how far the part, or any frame on the way to it, is from the whole shape's origin.
    #[inline]
    pub fn span(&self) -> f64 {
        self.inner.iter().fold(self.form.reach(), |span, pose| span + pose.position.taxicab())
    }

    /// The exponent of a power of two that divides every position on the way to the part.
    pub fn lowest_bit(&self) -> i32 {
        self.inner.iter().chain([self.pose]).map(|pose| lowest_bit_of(&[pose.position])).fold(0, i32::min)
    }

    pub fn exact_frame(&self, unit: i32) -> ExactFrame {
        self.inner.iter().fold(ExactFrame::of(self.pose, unit), |frame, pose| frame.times(&ExactFrame::of(pose, unit)))
    }
}

/// The size of a pair of parts, and the most by which a length that floats measure between them is wrong.
#[inline]
pub(super) fn size_and_slack<V: Vector>(a: &Part<'_, V>, b: &Part<'_, V>) -> (f64, f64) {
    let size = a.span() + b.span() + (b.pose.position - a.pose.position).taxicab();
    (size, (size * PAIR_ERROR + SUBNORMAL_ERROR) * (1 + a.inner.len() + b.inner.len()) as f64)
}

/// A gap or depth between two parts that is below this may be an error of measurement.
pub(super) fn noise<V: Vector>(a: &Part<'_, V>, b: &Part<'_, V>) -> f64 {
    const SHARE: f64 = power_of_two(-38);
    let (size, slack) = size_and_slack(a, b);
    SHARE * size + slack
}

/// The tree of a shape's parts, and how far the shape reaches beyond its boxes.
#[inline]
fn parts_tree<'a, V: Vector>(placed: &Placed<'a, V>) -> (Cow<'a, RigidTree>, f64) {
    match placed.geometry.form() {
        Ok(form) => (Cow::Owned(RigidTree::single(&form.core_bounds())), form.radius()),
        Err(compound) => (Cow::Borrowed(&compound.tree), 0.0),
    }
}

/// Visits the pairs of parts that may be within the limit, the nearer first. `visit` returns the new limit.
pub(super) fn near_parts<'a, V: Vector>(
    a: &'a Placed<'_, V>,
    b: &'a Placed<'_, V>,
    mut limit: f64,
    visit: &mut dyn FnMut(Part<'a, V>, Part<'a, V>) -> f64,
) {
    if a.geometry.form().is_ok() && b.geometry.form().is_ok() {
        visit(Part::of(a, 0), Part::of(b, 0));
        return;
    }
    let ((a_tree, a_radius), (b_tree, b_radius)) = (parts_tree(a), parts_tree(b));
    let offset = b.pose.position - a.pose.position;
    let turned = |placed: &Placed<'_, V>, origin| Frame { rotation: Matrix::of(&placed.pose.rotation), origin };
    let slack = extent_error(a) + extent_error(b) + PAIR_ERROR * offset.taxicab();
    // Each pair comes up once: in the search that its number of half-spaces in each shape belongs to.
    let mut offer = |limit: &mut f64, [i, j]: [usize; 2], floors: [bool; 2]| {
        let parts = [Part::of(a, i), Part::of(b, j)];
        if *limit >= 0.0 && parts.map(|part| part.is_floor()) == floors {
            *limit = visit(parts[0], parts[1]);
        }
        *limit
    };
    let floor = |placed: &Placed<'_, V>, index, origin, other: &Placed<'_, V>| {
        let part = Part::of(placed, index);
        Floor::of(part.form, &turned(other, V::ZERO).sees(&part.frame_at(origin)))
    };
    for &i in a.geometry.floors() {
        b.geometry.floors().iter().for_each(|&j| _ = offer(&mut limit, [i, j], [true, true]));
        if let Some(floor) = floor(a, i, -offset, b) {
            floor.near_items(&b_tree, slack + b_radius, limit, &mut |j| offer(&mut limit, [i, j], [true, false]));
        }
    }
    for &j in b.geometry.floors() {
        if let Some(floor) = floor(b, j, offset, a) {
            floor.near_items(&a_tree, slack + a_radius, limit, &mut |i| offer(&mut limit, [i, j], [false, true]));
        }
    }
    let b_in_a = turned(a, V::ZERO).sees(&turned(b, offset));
    let radii = a_radius + b_radius;
    a_tree.pairs(&b_tree, &b_in_a, slack, limit + radii, &mut |i, j| offer(&mut limit, [i, j], [false; 2]) + radii);
}
