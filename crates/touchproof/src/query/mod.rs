//! The questions that can be asked of placed shapes: the one dispatch over their kinds.

mod bounds;
mod concave;
mod groups;
mod pair;
mod pieces;
mod point;
mod ray;

pub use bounds::Sphere;
pub use groups::Groups;
pub(crate) use pieces::near_pieces;
pub use point::NearestPoint;
pub use ray::{Ray, RayHit};
