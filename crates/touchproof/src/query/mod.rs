//! The questions that can be asked of placed shapes: the one dispatch over their kinds.

mod bounds;
mod pair;
mod pieces;

pub use bounds::Sphere;
pub(crate) use pieces::near_pieces;
