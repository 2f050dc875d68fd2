//! Workloads in touchproof's types.

use peers::{Contender, Placement, Shapes, Workload};
use touchproof::{Placed, Pose, Shape, Vec2, Vec3, Vector};

pub const NAME: &str = "touchproof";
pub const SAME_LENGTH: &str = "there is an answer for each pair";
const VALID: &str = "workloads hold valid shapes and poses";

/// The plane or space.
pub trait Space: Vector {
    fn pose(placement: &Placement) -> Pose<Self>;

    fn of(coordinates: [f64; 3]) -> Self {
        Self::from_fn(|axis| coordinates[axis])
    }
}

impl Space for Vec2 {
    fn pose(placement: &Placement) -> Pose<Self> {
        let [cos, sin, ..] = placement.rotation;
        Pose::new(Self::of(placement.position), [cos, sin]).expect(VALID)
    }
}

impl Space for Vec3 {
    fn pose(placement: &Placement) -> Pose<Self> {
        Pose::new(placement.position, placement.rotation).expect(VALID)
    }
}

/// Calls a function that is generic over [`Space`] in a workload's dimension.
macro_rules! in_dimension {
    ($workload:expr, $function:ident($($argument:expr),*)) => {
        match $workload.dimension {
            2 => $function::<touchproof::Vec2>($($argument),*),
            _ => $function::<touchproof::Vec3>($($argument),*),
        }
    };
}
pub(crate) use in_dimension;

pub fn shapes<V: Space>(shapes: &Shapes) -> Vec<Shape<V>> {
    let capsule =
        |&[half, radius]: &[f64; 2]| Shape::capsule(V::of([0.0, -half, 0.0]), V::of([0.0, half, 0.0]), radius);
    let hull = |points: &Vec<[f64; 3]>| Shape::convex(&points.iter().copied().map(V::of).collect::<Vec<_>>());
    let built: Result<_, _> = match shapes {
        Shapes::Balls(all) => all.iter().copied().map(Shape::ball).collect(),
        Shapes::Capsules(all) => all.iter().map(capsule).collect(),
        Shapes::Boxes(all) => all.iter().copied().map(V::of).map(Shape::cuboid).collect(),
        Shapes::Hulls(all) => all.iter().map(hull).collect(),
    };
    built.expect(VALID)
}

pub fn placed<'a, V: Space>(shapes: &'a [Shape<V>], workload: &Workload) -> Vec<(Placed<'a, V>, Placed<'a, V>)> {
    let place = |placement: &Placement| shapes[placement.shape].at(V::pose(placement));
    workload.pairs.iter().map(|[a, b]| (place(a), place(b))).collect()
}

/// One call for each pair, from shapes and poses laid out as the peers have theirs.
pub fn pairwise<V: Space, Answer>(
    workload: &Workload,
    query: impl Fn(&Placed<V>, &Placed<V>) -> Answer + 'static,
) -> Contender<'static, Answer> {
    Contender::pairwise(NAME, shapes(&workload.shapes), workload.posed(V::pose), move |a, at_a, b, at_b| {
        query(&a.at(*at_a), &b.at(*at_b))
    })
}

pub fn touches<V: Space>(workload: &Workload) -> Contender<'static, bool> {
    pairwise::<V, _>(workload, |a, b| a.touches(b))
}
