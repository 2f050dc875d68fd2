//! An independent judge of collision answers: a brute-force oracle and a proof checker, in exact arithmetic.
//!
//! It shares no geometry code with the `touchproof` library, and the oracle uses neither separating axes nor GJK.
//! It measures every vertex, edge and triangle of one shape against those of the other, and asks whether one lies
//! inside the other. Floats only ever skip pairs whose outward-rounded boxes are too far apart to matter.
//! A curved solid has no such features, so for one of those the witness searches for a proof and checks that.
//!
//! Describe a [`Shape`], make it a [`Solid`], and ask:
//!
//! ```
//! use touchproof_witness::{Proof, Shape};
//!
//! let square = Shape::cuboid([1.0, 1.0]).solid()?;
//! let disc = Shape::ball(0.5).at([2.0, 0.0]).solid()?;
//! assert!(!square.touches(&disc)?);
//! assert!(square.within(&disc, 0.5)?);
//! assert!(Proof::axis([1.0, 0.0]).check(&square, &disc).is_ok());
//! assert!(Proof::axis([0.0, 1.0]).check(&square, &disc).is_err());
//! # Ok::<(), touchproof_witness::Error>(())
//! ```

pub mod audit;
pub mod cases;

mod bounds;
mod claim;
mod curved;
mod error;
mod exact;
mod frame;
mod hull;
mod json;
mod nearest;
mod oracle;
mod piece;
mod projection;
mod proof;
mod sampled;
mod search;
mod shape;
mod solid;
mod surface;
mod tree;
mod vector;

pub use claim::Ruling;
pub use error::{Error, Flaw};
pub use proof::{Coordinate, Proof, Step};
pub use shape::{Form, MAX_MAGNITUDE, Pair, Shape};
pub use solid::Solid;
