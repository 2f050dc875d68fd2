//! touchproof's side of the matrix. All else is in other crates, so that a change to the library rebuilds little.

use std::hint::black_box;
use std::process::ExitCode;

use harness::{Cell, Contender, FAILED, Form, Input, MARGIN, NOTHING, Point, Query, Sides, Stance, Subject, each};
use touchproof::{Angular, Error, Motion, Placed, Pose, Ray, Shape, Vec2, Vec3, Vector};

const NAME: &str = "touchproof";
const VALID: &str = "the matrix holds valid shapes, poses and motions";

/// The plane or space.
trait Space: Vector {
    fn pose(position: Point, rotation: [f64; 4]) -> Pose<Self>;

    /// A form that only this dimension has.
    fn own_shape(form: &Form) -> Result<Shape<Self>, Error>;

    fn of(point: Point) -> Self {
        Self::from_fn(|axis| point[axis])
    }

    fn all(points: &[Point]) -> Vec<Self> {
        points.iter().copied().map(Self::of).collect()
    }
}

impl Space for Vec2 {
    fn pose(position: Point, [cos, sin, ..]: [f64; 4]) -> Pose<Self> {
        Pose::new(Self::of(position), [cos, sin]).expect(VALID)
    }

    fn own_shape(form: &Form) -> Result<Shape<Self>, Error> {
        let Form::Polygon(outline) = form else { unreachable!("{form:?} is not of the plane") };
        Shape::polygon(&Self::all(outline))
    }
}

impl Space for Vec3 {
    fn pose(position: Point, rotation: [f64; 4]) -> Pose<Self> {
        Pose::new(position, rotation).expect(VALID)
    }

    fn own_shape(form: &Form) -> Result<Shape<Self>, Error> {
        match form {
            Form::Cylinder { half_height, radius } => Shape::cylinder(*half_height, *radius),
            Form::Cone { half_height, radius } => Shape::cone(*half_height, *radius),
            Form::Mesh { vertices, triangles } => Shape::mesh(vertices, triangles),
            Form::Voxels { cells, size } => Shape::voxels(cells, *size),
            // Ours has z up and its origin at a corner, so a compound stands it as the form stands.
            Form::HeightField { heights, side, base } => {
                let (rows, spacing) =
                    (Vec::from_iter(heights.iter().rev().flatten().copied()), side / (heights.len() - 1) as f64);
                let field = Shape::height_field(&rows, heights.len(), [spacing; 2], Some(*base))?;
                Shape::compound(&[(field, Self::pose([-side / 2.0, 0.0, side / 2.0], [-1.0, 0.0, 0.0, 1.0]))])
            }
            _ => unreachable!("{form:?} is not of space"),
        }
    }
}

fn shape<V: Space>(form: &Form) -> Shape<V> {
    let up = V::of([0.0, 1.0, 0.0]);
    let built = match form {
        Form::Ball(radius) => Shape::ball(*radius),
        Form::Capsule { half_length, radius } => Shape::capsule(-up * *half_length, up * *half_length, *radius),
        Form::Cuboid(half_extents) => Shape::cuboid(V::of(*half_extents)),
        Form::RoundedCuboid(half_extents, radius) => {
            Shape::cuboid(V::of(*half_extents)).and_then(|core| core.rounded(*radius))
        }
        Form::Hull(points) => Shape::convex(&V::all(points)),
        Form::Ellipsoid(radii) => Shape::ellipsoid(V::of(*radii)),
        Form::Cloud { points, radius } => Shape::point_cloud(&V::all(points), *radius),
        Form::HalfSpace => Shape::half_space(up),
        Form::Compound(parts) => {
            let parts: Vec<_> =
                parts.iter().map(|(part, at, rotation)| (shape(part), V::pose(*at, *rotation))).collect();
            Shape::compound(&parts)
        }
        _ => V::own_shape(form),
    };
    built.expect(VALID)
}

struct Ours<V: Space>(Vec<Shape<V>>);

impl<V: Space> Ours<V> {
    fn posed(&self, stance: &Stance) -> (&Shape<V>, Pose<V>) {
        (&self.0[stance.shape], V::pose(stance.position, stance.rotation))
    }

    /// A query about the first shape and something else.
    fn single<'a, Other: 'a>(
        &'a self,
        inputs: &[Input],
        other: impl Fn(&Input) -> Other,
        query: impl Fn(&Placed<V>, &Other) -> f64 + 'a,
    ) -> Contender<'a> {
        let prepare = |input: &Input| (self.posed(&input.pair[0]), other(input));
        each(NAME, inputs, prepare, move |((shape, pose), other)| query(&shape.at(*pose), other))
    }

    fn pair<'a>(&'a self, inputs: &[Input], query: impl Fn(&Placed<V>, &Placed<V>) -> f64 + 'a) -> Contender<'a> {
        self.single(inputs, |input| self.posed(&input.pair[1]), move |a, (b, pose)| query(a, &b.at(*pose)))
    }

    fn cast(&self, inputs: &[Input], spins: bool) -> Contender<'_> {
        let other = |input: &Input| {
            let motions = [(0, V::ZERO), (1, V::of(input.velocity))].map(|(side, velocity)| {
                let spin = if spins { input.pair[side].spin.into() } else { Vec3::ZERO };
                Motion::<V>::new(velocity, V::Spin::from_axis(spin)).expect(VALID)
            });
            (self.posed(&input.pair[1]), motions)
        };
        self.single(inputs, other, |a, ((b, pose), motions)| {
            let found = a.time_of_impact(motions[0], &b.at(*pose), motions[1], 1.0);
            black_box(&found).as_ref().map_or(FAILED, |hit| hit.map_or(NOTHING, |hit| hit.time))
        })
    }
}

impl<V: Space> Subject for Ours<V> {
    fn contender<'a>(&'a self, cell: &Cell, inputs: &[Input], forms: &'a [Form]) -> Contender<'a> {
        let point = |input: &Input| V::of(input.pair[1].position);
        let ray = |input: &Input| Ray::<V>::new(point(input), V::of(input.velocity)).expect(VALID);
        let cloud = |input: &Input| match &forms[input.pair[0].shape] {
            Form::Hull(points) => V::all(points),
            form => unreachable!("{form:?} is no hull"),
        };
        match cell.query {
            Query::Touches => self.pair(inputs, |a, b| a.touches(b).into()),
            Query::Within => self.pair(inputs, |a, b| a.within(b, MARGIN).into()),
            Query::Separation => self.pair(inputs, |a, b| black_box(&a.separation(b)).distance),
            Query::Clearance => self.pair(inputs, |a, b| black_box(&a.clearance(b)).map_or(0.0, |gap| gap.distance)),
            Query::Patch => self.pair(inputs, |a, b| {
                black_box(&a.patch(b, MARGIN)).iter().map(|point| point.distance).fold(NOTHING, f64::min)
            }),
            Query::Proof => self.pair(inputs, |a, b| black_box(&a.proof(b)).is_some().into()),
            Query::Cast | Query::SpinningCast => self.cast(inputs, cell.query == Query::SpinningCast),
            Query::CastRay => {
                self.single(inputs, ray, |a, ray| black_box(&a.cast_ray(ray)).map_or(NOTHING, |hit| hit.time))
            }
            Query::Contains => self.single(inputs, point, |a, point| a.contains(*point).into()),
            Query::NearestPoint => self.single(inputs, point, |a, point| {
                black_box(&a.nearest_point(*point)).as_ref().map_or(FAILED, |nearest| nearest.distance)
            }),
            Query::BoundingBox => self.single(
                inputs,
                |_| (),
                |a, ()| {
                    let bounds = a.bounding_box();
                    black_box(&bounds).max[0] - bounds.min[0]
                },
            ),
            Query::BuildHull => {
                each(NAME, inputs, cloud, |points| black_box(Shape::<V>::convex(points)).map_or(FAILED, |_| 1.0))
            }
        }
    }

    fn touches(&self, pair: &[Stance; 2]) -> bool {
        let [a, b] = pair.each_ref().map(|stance| self.posed(stance)).map(|(shape, pose)| shape.at(pose));
        a.touches(&b)
    }
}

fn subject(dimension: usize, forms: &[Form]) -> Box<dyn Subject> {
    match dimension {
        2 => Box::new(Ours::<Vec2>(forms.iter().map(shape).collect())),
        _ => Box::new(Ours::<Vec3>(forms.iter().map(shape).collect())),
    }
}

fn main() -> ExitCode {
    harness::run(Sides { subject, peer: parry::peer })
}
