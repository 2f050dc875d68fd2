//! Any shape as its parts that are no compounds.

use std::borrow::Cow;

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
pub(super) fn parts_tree<'a, V: Vector>(placed: &Placed<'a, V>) -> (Cow<'a, RigidTree>, f64) {
    match placed.geometry.form() {
        Ok(form) => (Cow::Owned(RigidTree::single(&form.core_bounds())), form.radius()),
        Err(compound) => (Cow::Borrowed(&compound.tree), 0.0),
    }
}

/// Visits the pairs of parts that may be within the limit, the nearer first. `visit` returns the new limit.
pub(super) fn near_parts<'a, V: Vector>(
    a: &'a Placed<'_, V>,
    b: &'a Placed<'_, V>,
    limit: f64,
    visit: &mut dyn FnMut(Part<'a, V>, Part<'a, V>) -> f64,
) {
    if a.geometry.form().is_ok() && b.geometry.form().is_ok() {
        visit(Part::of(a, 0), Part::of(b, 0));
        return;
    }
    let ((a_tree, a_radius), (b_tree, b_radius)) = (parts_tree(a), parts_tree(b));
    let offset = b.pose.position - a.pose.position;
    let turned = |placed: &Placed<'_, V>, origin| Frame { rotation: Matrix::of(&placed.pose.rotation), origin };
    let b_in_a = turned(a, V::ZERO).sees(&turned(b, offset));
    let slack = PAIR_ERROR * (a.geometry.reach() + b.geometry.reach() + offset.taxicab()) + a_radius + b_radius;
    a_tree.pairs(&b_tree, &b_in_a, slack, limit, &mut |i, j| visit(Part::of(a, i), Part::of(b, j)));
}
