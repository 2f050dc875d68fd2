//! The questions that can be asked of placed shapes: the one dispatch over their kinds.

mod approach;
mod bounds;
mod cache;
mod cast;
mod concave;
mod groups;
mod pair;
mod pieces;
mod point;
pub(crate) mod quick;
mod ray;

pub(crate) use approach::{Leeway, approach, extents_about};
pub use bounds::Sphere;
pub use cache::PairCache;
pub use cast::{Hit, Motion};
pub use groups::Groups;
pub(crate) use pieces::near_pieces;
pub use point::NearestPoint;
pub use ray::{Ray, RayHit};
