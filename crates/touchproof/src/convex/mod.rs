//! One pair of convex pieces: verdict, distance, depth, proof, contact patch and separating axes.
//!
//! Searches run on the difference `b - a` of the two cores, which holds the origin exactly where the cores touch.

mod aligned;
mod axes;
mod clip;
mod curved;
mod depth;
mod direct;
mod exact_gjk;
mod exact_pair;
mod feature;
pub(crate) mod filter;
mod fine;
mod gjk;
mod grid;
mod hint;
mod pair;
mod proof;
mod queue;
mod separation;
mod simplex;
mod sweep;
#[cfg(test)]
mod tests;
mod verdict;

pub use axes::Axis;
pub use clip::Patch;
pub(crate) use hint::Hint;
pub(crate) use pair::{Pair, Piece};
pub use proof::Proof;
pub use separation::Separation;
pub(crate) use sweep::{Drift, first_root, time_to_cover};
