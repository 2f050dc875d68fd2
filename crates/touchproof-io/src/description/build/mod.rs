//! From plain descriptions to the library's shapes, poses and bodies.

mod body;
mod joint;
mod rebound;
mod shape;
mod shared_shapes;

pub use body::body_from_json;
pub(crate) use joint::BodyNames;
pub use joint::joint_from_json;
pub use rebound::Rebound;
pub(crate) use shape::ShapeCache;
pub(crate) use shared_shapes::SharedShapes;
use touchproof::{Shape, Vector};

use crate::{Error, Point};

pub(crate) fn vector<V: Vector>(point: Point) -> V {
    V::from_3d(point.into())
}

/// What to tell the user of a shape that they may take for a solid, if it is not one.
pub(crate) fn open_mesh_warning<V: Vector>(name: &str, shape: &Shape<V>) -> Option<String> {
    let edges = shape.open_edges();
    (edges > 0)
        .then(|| format!("{name:?} is an open mesh ({edges} open edges), so it is only a surface, with no inside"))
}

impl From<touchproof::Error> for Error {
    fn from(error: touchproof::Error) -> Self {
        Self::new(error)
    }
}
