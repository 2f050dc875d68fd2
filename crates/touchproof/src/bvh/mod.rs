//! Trees of bounding boxes.

mod moving;
mod rigid;

pub(crate) use moving::{MovingTree, PairVisitor};
pub(crate) use rigid::{Boxes, Lanes, RigidTree, STOP};
