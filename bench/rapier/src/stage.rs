//! A scene as plain data, for any engine. In 2D, only the first two coordinates count, and turns are about z.

#[derive(Clone, Debug)]
pub enum Form {
    Ball(f64),
    Cuboid([f64; 3]),
    /// A regular polygon with this many corners at this radius.
    Regular(usize, f64),
}

#[derive(Clone, Debug)]
pub struct Actor {
    pub form: Form,
    pub position: [f64; 3],
    /// Along the axis of rotation, as long as the angle.
    pub turn: [f64; 3],
    pub velocity: [f64; 3],
    pub spin: [f64; 3],
    /// `None` for a fixed body.
    pub mass: Option<f64>,
}

#[derive(Clone, Debug)]
pub struct Stage {
    pub dimension: usize,
    pub gravity: [f64; 3],
    pub restitution: f64,
    pub friction: f64,
    pub actors: Vec<Actor>,
}

/// How a run ended.
#[derive(Clone, Debug, Default)]
pub struct Outcome {
    /// The kinetic energy at the end over that at the start.
    pub energy_kept: f64,
    /// Each actor's position and turn.
    pub places: Vec<[[f64; 3]; 2]>,
}

/// The corners of [`Form::Regular`].
pub fn corners(count: usize, radius: f64) -> Vec<[f64; 2]> {
    let angles = (0..count).map(|corner| std::f64::consts::TAU * corner as f64 / count as f64);
    angles.map(|angle| [radius * angle.cos(), radius * angle.sin()]).collect()
}
