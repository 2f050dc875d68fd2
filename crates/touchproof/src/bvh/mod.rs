//! Trees of bounding boxes.

mod moving;

pub(crate) use moving::{MovingTree, PairVisitor};
