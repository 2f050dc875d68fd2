//! From plain descriptions to the library's shapes, poses and bodies.

mod body;
mod rebound;
mod shape;

pub use rebound::Rebound;
pub(crate) use shape::Built;
use touchproof::Vector;

use crate::{Error, Point};

pub(crate) fn vector<V: Vector>(point: Point) -> V {
    V::from_3d(point.into())
}

impl From<touchproof::Error> for Error {
    fn from(error: touchproof::Error) -> Self {
        Self::new(error)
    }
}
