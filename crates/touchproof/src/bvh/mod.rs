//! Bounding volume hierarchies: a dynamic tree for the shapes of a scene, a static one for the pieces of a shape, and a
//! wider one for rays at facets.

mod dynamic_tree;
mod ray_tree;
mod static_tree;

pub(crate) use dynamic_tree::{DynamicTree, PairVisitor};
pub(crate) use ray_tree::{LocalRay, PACKET, RayTree};
pub(crate) use static_tree::{Boxes, F64x4, Front, STOP, StaticTree, Tangent, TreeSweep};
