//! Inputs as plain data. In 2D the third coordinate is 0.

/// Shapes of one kind, each around its own origin.
#[derive(Clone, Debug)]
pub enum Shapes {
    /// Radii.
    Balls(Vec<f64>),
    /// Half the length along y, and the radius.
    Capsules(Vec<[f64; 2]>),
    /// Half extents.
    Boxes(Vec<[f64; 3]>),
    /// Points.
    Hulls(Vec<Vec<[f64; 3]>>),
}

/// One of the shapes, and where it stands.
#[derive(Clone, Copy, Debug)]
pub struct Placement {
    pub shape: usize,
    pub position: [f64; 3],
    /// A unit quaternion `[x, y, z, w]`, or `[cos, sin, 0, 0]`.
    pub rotation: [f64; 4],
}

/// The pairs of one row.
#[derive(Clone, Debug)]
pub struct Workload {
    pub name: &'static str,
    pub dimension: usize,
    pub shapes: Shapes,
    pub pairs: Vec<[Placement; 2]>,
}

impl Workload {
    /// The pairs, with poses in a library's own type.
    pub fn posed<Pose>(&self, pose: impl Fn(&Placement) -> Pose) -> Vec<[(usize, Pose); 2]> {
        self.pairs.iter().map(|pair| pair.map(|placement| (placement.shape, pose(&placement)))).collect()
    }
}
