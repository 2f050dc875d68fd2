//! A polygon or mesh and another part, in the frame of the first.

use std::borrow::Cow;

use super::facets::Element;
use super::floor::Floor;
use super::parts::{Part, size_and_slack};
use crate::bvh::RigidTree;
use crate::convex::{Pair, Separation};
use crate::math::{Frame, Vector};
use crate::shape::{Form, Surface, facet};

pub(super) struct Meeting<'a, V: Vector> {
    /// The form of `a`.
    pub surface: &'a Surface<V>,
    pub a: Part<'a, V>,
    pub b: Part<'a, V>,
    /// Whether `a` belongs to the query's second shape.
    pub swapped: bool,
    pub b_in_a: Frame<V>,
    pub size: f64,
    /// No length that floats measure between the two is wrong by more.
    pub slack: f64,
}

impl<'a, V: Vector> Meeting<'a, V> {
    /// Where both parts are convex, the error is the pair that they make.
    #[inline]
    pub fn of(a: &'a Part<'a, V>, b: &'a Part<'a, V>) -> Result<Self, Pair<'a, V>> {
        match (a.form, b.form) {
            (Form::Convex(first), Form::Convex(second)) => Err(Pair::new(a.piece(first), b.piece(second))),
            (Form::Surface(surface), _) => Ok(Self::new(surface, *a, *b, false)),
            (_, Form::Surface(surface)) => Ok(Self::new(surface, *b, *a, true)),
        }
    }

    fn new(surface: &'a Surface<V>, a: Part<'a, V>, b: Part<'a, V>, swapped: bool) -> Self {
        let offset = b.pose.position - a.pose.position;
        let (size, slack) = size_and_slack(&a, &b);
        Self { surface, a, b, swapped, b_in_a: a.frame_at(V::ZERO).sees(&b.frame_at(offset)), size, slack }
    }

    /// The same meeting in the frame of the other part, if that has a surface too.
    pub fn reversed(&self) -> Option<Self> {
        let Form::Surface(surface) = self.b.form else { return None };
        Some(Self::new(surface, self.b, self.a, !self.swapped))
    }

    /// Visits the pairs of a facet and an element of `b` whose boxes are within the limit. `visit` returns the new one.
    #[inline]
    pub fn near_elements(&self, limit: f64, visit: &mut dyn FnMut(usize, usize) -> f64) {
        match self.b.form {
            Form::Surface(other) => self.near_items(&self.surface.tree, Some(&other.tree), limit, visit),
            Form::Convex(_) => self.near_items(&self.surface.tree, None, limit, visit),
        }
    }

    /// The same for any tree in the frame of `a`, and one in that of `b` or else the whole of `b`.
    pub fn near_items(
        &self,
        a: &RigidTree,
        b: Option<&RigidTree>,
        limit: f64,
        visit: &mut dyn FnMut(usize, usize) -> f64,
    ) {
        if let Some(floor) = Floor::of(self.b.form, &self.b_in_a) {
            return floor.near_items(a, self.slack, limit, &mut |item| visit(item, 0));
        }
        let b = b.map_or_else(|| Cow::Owned(RigidTree::single(&self.b.form.core_bounds())), Cow::Borrowed);
        let radius = self.b.form.radius();
        a.pairs(&b, &self.b_in_a, self.slack, limit + radius, &mut |i, j| visit(i, j) + radius);
    }

    /// A facet of `b`, or all of it if it is convex.
    #[inline(always)]
    pub fn element(&self, index: usize) -> Element<'_, V> {
        match self.b.form {
            Form::Convex(convex) => {
                Floor::of(self.b.form, &self.b_in_a).map_or(Element::Convex(convex, &self.b_in_a), Element::Floor)
            }
            Form::Surface(other) => {
                let [a, b, c] = other.corners(index);
                Element::Facet([self.b_in_a.apply(a), self.b_in_a.apply(b), self.b_in_a.apply(c)])
            }
        }
    }

    /// Whether floats can show that a facet and an element of `b` are more than `distance` apart.
    #[inline]
    pub fn is_beyond(&self, facet: usize, index: usize, distance: f64) -> bool {
        let (corners, element, limit) = (self.surface.corners(facet), self.element(index), distance + self.slack);
        if distance > 0.0 { element.is_far(&corners, limit) } else { element.is_apart(&corners, limit) }
    }

    /// Asks a question of a facet and an element of `b`, in this order.
    pub fn ask<T>(&self, facet: usize, element: usize, question: impl FnOnce(&Pair<'_, V>) -> T) -> T {
        let second = match self.b.form {
            Form::Convex(convex) => Cow::Borrowed(convex),
            Form::Surface(other) => Cow::Owned(facet::piece(other.corners(element))),
        };
        question(&Pair::new(self.a.piece(&facet::piece(self.surface.corners(facet))), self.b.piece(&second)))
    }

    /// A separation from `a` to `b`, in the order of the query's shapes.
    pub fn in_order(&self, separation: Separation<V>) -> Separation<V> {
        if self.swapped { separation.swapped() } else { separation }
    }
}
