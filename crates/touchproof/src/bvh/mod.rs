//! Trees of bounding boxes.

mod rigid;
mod moving;

pub(crate) use moving::{MovingTree, PairVisitor};
pub(crate) use rigid::{Boxes, Lanes, RigidTree, STOP};
