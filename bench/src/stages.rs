//! The scenes of the groups that simulate, and our side of running them.

use std::array::from_fn;
use std::ops::ControlFlow;

use anyhow::Result;
use fastrand::Rng;
use peers::Contender;
use rapier::{Actor, Form, Outcome, Stage, corners};
use touchproof::{Angular, Body, Mobility, Pose, Rotation, Scene, Shape, Vec3, Vector, World};

use crate::ours::NAME;
use crate::report::Row;
use crate::run::{Contest, Run};
use crate::workloads::uniform;

#[derive(Clone, Copy)]
pub enum Filling {
    Balls,
    /// With three to six corners.
    Polygons,
    Boxes,
}

fn normal(rng: &mut Rng) -> f64 {
    (-2.0 * (1.0 - rng.f64()).ln()).sqrt() * (std::f64::consts::TAU * rng.f64()).cos()
}

fn direction(rng: &mut Rng, dimension: usize) -> Vec3 {
    let any = Vec3::from_fn(|axis| if axis < dimension { normal(rng) } else { 0.0 });
    any / any.length()
}

/// A walled block of unit cells with a body in each, as in the conformance suite's gases.
pub fn gas(dimension: usize, cells: [usize; 3], filling: Filling) -> Stage {
    let rng = &mut Rng::with_seed(1);
    let body = |cell: usize| {
        let place = [cell % cells[0], cell / cells[0] % cells[1], cell / cells[0] / cells[1]];
        let form = match filling {
            Filling::Balls => Form::Ball(if dimension == 2 { 0.31 } else { 0.415 }),
            Filling::Polygons => Form::Regular(rng.usize(3..7), 0.38),
            Filling::Boxes => Form::Cuboid(from_fn(|_| uniform(rng, 0.15..0.27))),
        };
        let turns = f64::from(!matches!(filling, Filling::Balls));
        Actor {
            form,
            position: from_fn(|axis| place[axis] as f64 - (cells[axis] - 1) as f64 / 2.0 + uniform(rng, -0.03..0.03)),
            turn: (direction(rng, 3) * turns * uniform(rng, 0.0..std::f64::consts::PI)).into(),
            velocity: (direction(rng, dimension) * uniform(rng, 0.5..2.0)).into(),
            spin: from_fn(|_| 3.0 * turns * normal(rng)),
            mass: Some(uniform(rng, 0.5..2.0)),
        }
    };
    let wall = |(axis, sense): (usize, f64)| Actor {
        form: Form::Cuboid(from_fn(|i| if i == axis { 0.5 } else { cells[i] as f64 / 2.0 + 1.0 })),
        position: from_fn(|i| if i == axis { sense * (cells[i] + 1) as f64 / 2.0 } else { 0.0 }),
        turn: [0.0; 3],
        velocity: [0.0; 3],
        spin: [0.0; 3],
        mass: None,
    };
    let walls = (0..dimension).flat_map(|axis| [(axis, -1.0), (axis, 1.0)]).map(wall);
    let actors = (0..cells.iter().product()).map(body).chain(walls).collect();
    Stage { dimension, gravity: [0.0; 3], restitution: 1.0, friction: 0.0, actors }
}

/// A gas of boxes under gravity, with the restitution and friction of the conformance suite's piles.
pub fn pile(dimension: usize, cells: [usize; 3]) -> Stage {
    let gravity = from_fn(|axis| if axis + 1 == dimension { -10.0 } else { 0.0 });
    Stage { gravity, restitution: 0.3, friction: 0.5, ..gas(dimension, cells, Filling::Boxes) }
}

fn shape<V: Vector>(form: &Form) -> Result<Shape<V>> {
    Ok(match *form {
        Form::Ball(radius) => Shape::ball(radius),
        Form::Cuboid(half_extents) => Shape::cuboid(V::from_3d(half_extents.into())),
        Form::Regular(count, radius) => {
            Shape::convex(&corners(count, radius).iter().map(|corner| V::from_fn(|i| corner[i])).collect::<Vec<_>>())
        }
    }?)
}

fn pose<V: Vector>([position, turn]: [[f64; 3]; 2]) -> Result<Pose<V>> {
    Ok(Pose::from_parts(V::from_3d(position.into()), V::Rotation::from_angle(V::Spin::from_axis(turn.into()))?)?)
}

pub fn world<V: Vector>(stage: &Stage) -> Result<World<V>> {
    let laws = World::builder().gravity(V::from_3d(stage.gravity.into()));
    let mut world = laws.restitution(stage.restitution).friction(stage.friction).build()?;
    let mut ball: Option<(f64, Shape<V>)> = None;
    for actor in &stage.actors {
        // Equal balls share one shape, as they would in a user's program.
        let shape = match (&actor.form, &ball) {
            (Form::Ball(radius), Some((shared, shape))) if radius == shared => shape.clone(),
            (&Form::Ball(radius), _) => ball.insert((radius, shape(&actor.form)?)).1.clone(),
            (form, _) => shape(form)?,
        };
        let body = Body::builder(shape).pose(pose([actor.position, actor.turn])?);
        let body = body.velocity(V::from_3d(actor.velocity.into())).spin(V::Spin::from_axis(actor.spin.into()));
        world.add(
            actor
                .mass
                .map_or_else(|| body.clone().mobility(Mobility::Fixed), |mass| body.clone().mass(mass))
                .build()?,
        );
    }
    Ok(world)
}

/// Moves on by this long, a frame of 1/60 s at a time.
pub fn advance<V: Vector>(world: &mut World<V>, seconds: f64) -> Result<()> {
    let start = world.time();
    for frame in 1..=(seconds * 60.0).round() as u32 {
        world.advance_to(start + f64::from(frame) / 60.0, |_| ControlFlow::Continue(()))?;
    }
    Ok(())
}

pub fn poses<V: Vector>(places: &[[[f64; 3]; 2]]) -> Result<Vec<Pose<V>>> {
    places.iter().copied().map(pose).collect()
}

/// How deep the deepest two of the stage's bodies are in each other at these poses. Walls may overlap.
pub fn deepest_overlap<V: Vector>(stage: &Stage, poses: &[Pose<V>]) -> Result<f64> {
    let mut scene = Scene::new();
    let shapes = stage.actors.iter().map(|actor| shape(&actor.form)).collect::<Result<Vec<Shape<V>>>>()?;
    shapes.iter().zip(poses).for_each(|(shape, &pose)| _ = scene.add(shape.clone(), pose));
    let pairs = scene.touching_pairs().into_iter().map(|pair| pair.map(|id| id.index()));
    let free = pairs.filter(|pair| pair.iter().any(|&index| stage.actors[index].mass.is_some()));
    Ok(free.map(|[a, b]| -shapes[a].at(poses[a]).separation(&shapes[b].at(poses[b])).distance).fold(0.0, f64::max))
}

/// Times ten seconds of a stage in our world and in Rapier's, and shows how each run ended.
pub fn race<V: Vector>(
    run: &Run,
    case: &str,
    stage: &Stage,
    ours: impl Fn(&World<V>),
    theirs: impl Fn(&Outcome),
) -> Row {
    const SECONDS: f64 = 10.0;
    let our_run = Contender::new(NAME, |_: &mut [()]| {
        let mut world = world::<V>(stage).expect("stages are valid");
        advance(&mut world, SECONDS).expect("stages do not stall");
        ours(&world);
    });
    let peers = vec![Contender::new(rapier::NAME, |_: &mut [()]| theirs(&rapier::run(stage, SECONDS)))];
    // The runs are chaotic, so they are compared by their energy and overlap and not body by body.
    run.hold(Contest { case, count: 1, ours: our_run, peers, agree: &<()>::eq, oracle: None }).0
}
