//! Continuous collision detection (CCD): when moving shapes first meet.

mod conservative_advancement;
mod motion;
mod options;
mod probe_cast;
mod separation_function;
mod sliding;
mod spinning_cast;
mod straight_cast;
mod time_of_impact;

pub(crate) use conservative_advancement::{
    Advancement, GapTolerance, LOOKOUT, advance, advance_meshes, extents_about, rough_distance, smaller_reach,
};
pub use motion::Motion;
pub use options::CastOptions;
pub(crate) use probe_cast::{EARLY, ProbeCast, entry_time};
pub(crate) use separation_function::{MotionBounds, distance_covered, first_root, time_to_cover};
pub use time_of_impact::Hit;
