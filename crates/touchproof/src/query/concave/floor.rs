//! Half-spaces, which no box holds. They meet a tree as a plane.

use crate::bvh::RigidTree;
use crate::math::{Frame, Vector, VectorExt};
use crate::shape::{Convex, Core, Form};

/// The points that are no higher than `level` along the unit direction `up`.
#[derive(Clone, Copy)]
pub(super) struct Floor<V> {
    pub up: V,
    pub level: f64,
}

impl<V: Vector> Floor<V> {
    /// The half-space that a form is, if it is one, standing in a frame.
    #[inline(always)]
    pub fn of(form: Form<'_, V>, frame: &Frame<V>) -> Option<Self> {
        let Form::Convex(Convex { core: Core::HalfSpace(normal), .. }) = form else { return None };
        let up = frame.rotation.apply(normal.unit()?);
        Some(Self { up, level: frame.origin.dot(up) })
    }

    /// Visits the items whose boxes come within the limit and `slack`, lowest first. `visit` returns the new limit.
    pub fn near_items(&self, tree: &RigidTree, slack: f64, limit: f64, visit: &mut dyn FnMut(usize) -> f64) {
        let depth = |limit: f64| -(self.level + slack + limit);
        tree.along(-self.up.to_3d(), depth(limit), |item| depth(visit(item)));
    }
}
