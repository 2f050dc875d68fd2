//! The other libraries, each behind a closure that answers a whole workload.
//!
//! Shapes and poses are converted before the clock starts, so a pass holds only the queries.

mod box2d;
mod crowd;
pub mod mesh;
mod parry;
mod workload;

pub use crowd::{Crowd, tally};
pub use workload::{Placement, Shapes, Workload};

/// One library answering every question of a row.
pub struct Contender<'a, Answer> {
    pub name: String,
    /// Whether one call serves every kind of shape, as ours does. Otherwise the caller picked a routine for the kind.
    pub is_general: bool,
    pub pass: Box<Pass<'a, Answer>>,
}

/// Writes every answer.
pub type Pass<'a, Answer> = dyn FnMut(&mut [Answer]) + 'a;

impl<'a, Answer> Contender<'a, Answer> {
    pub fn new(name: impl Into<String>, pass: impl FnMut(&mut [Answer]) + 'a) -> Self {
        Self { name: name.into(), is_general: true, pass: Box::new(pass) }
    }

    /// Marks a routine that serves one kind of shape.
    pub fn specialised(self) -> Self {
        Self { is_general: false, ..self }
    }

    /// One call for each pair. A pair is two numbers of `shapes`, each with its pose.
    pub fn pairwise<Shape: 'a, Pose: 'a>(
        name: impl Into<String>,
        shapes: Vec<Shape>,
        pairs: Vec<[(usize, Pose); 2]>,
        query: impl Fn(&Shape, &Pose, &Shape, &Pose) -> Answer + 'a,
    ) -> Self {
        Self::new(name, move |answers| {
            for ([(a, pose_a), (b, pose_b)], answer) in pairs.iter().zip(answers) {
                *answer = query(&shapes[*a], pose_a, &shapes[*b], pose_b);
            }
        })
    }
}

/// The signed distance from a routine that found the shapes apart, and does not say how far.
pub const UNKNOWN_GAP: f64 = f64::INFINITY;

/// Every peer's test for contact.
pub fn touches(workload: &Workload) -> Vec<Contender<'static, bool>> {
    let all = match workload.dimension {
        2 => [parry::plane_f32::touches, parry::plane_f64::touches, box2d::touches].as_slice(),
        _ => &[parry::space_f32::touches, parry::space_f64::touches],
    };
    all.iter().flat_map(|peer| peer(workload)).collect()
}

/// Every peer's signed distance. The normal and the points are worked out too.
pub fn separation(workload: &Workload) -> Vec<Contender<'static, f64>> {
    let all = match workload.dimension {
        2 => [parry::plane_f32::separation, parry::plane_f64::separation, box2d::separation].as_slice(),
        _ => &[parry::space_f32::separation, parry::space_f64::separation],
    };
    all.iter().flat_map(|peer| peer(workload)).collect()
}
