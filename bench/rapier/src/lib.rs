//! Rapier in double precision, with its default solver at 60 Hz on one thread.

mod stage;

pub use stage::{Actor, Form, Outcome, Stage, corners};

pub const NAME: &str = "Rapier f64";
const STEPS_A_SECOND: f64 = 60.0;

/// Builds the stage's world and steps it for this long.
pub fn run(stage: &Stage, seconds: f64) -> Outcome {
    if stage.dimension == 2 { plane::run(stage, seconds) } else { space::run(stage, seconds) }
}

/// Rapier's two crates have the same names for different types.
macro_rules! runner {
    () => {
        pub fn run(stage: &Stage, seconds: f64) -> Outcome {
            let mut world = PhysicsWorld::new();
            world.gravity = Vector::from_slice(&stage.gravity);
            world.integration_parameters.dt = STEPS_A_SECOND.recip();
            let insert = |actor: &Actor| {
                let body = if actor.mass.is_some() { RigidBodyBuilder::dynamic() } else { RigidBodyBuilder::fixed() };
                let body = body.translation(Vector::from_slice(&actor.position)).rotation(angular(actor.turn));
                let body = body.linvel(Vector::from_slice(&actor.velocity)).angvel(angular(actor.spin));
                let collider = collider(&actor.form).restitution(stage.restitution).friction(stage.friction);
                world.insert(body, collider.mass(actor.mass.unwrap_or(1.0))).0
            };
            let handles: Vec<_> = stage.actors.iter().map(insert).collect();
            let energy = |world: &PhysicsWorld| {
                let free = world.bodies.iter().filter(|(_, body)| body.is_dynamic());
                free.map(|(_, body)| body.kinetic_energy()).sum::<f64>()
            };
            let before = energy(&world);
            (0..(seconds * STEPS_A_SECOND).round() as usize).for_each(|_| world.step());
            let places = handles.iter().map(|&handle| place(&world.bodies[handle])).collect();
            Outcome { energy_kept: energy(&world) / before, places }
        }
    };
}

mod plane {
    use rapier2d_f64::prelude::*;

    use super::{Actor, Form, Outcome, STEPS_A_SECOND, Stage, corners};

    fn angular([_, _, z]: [f64; 3]) -> f64 {
        z
    }

    fn collider(form: &Form) -> ColliderBuilder {
        match *form {
            Form::Ball(radius) => ColliderBuilder::ball(radius),
            Form::Cuboid([x, y, _]) => ColliderBuilder::cuboid(x, y),
            Form::Regular(count, radius) => {
                let points: Vec<Vector> = corners(count, radius).into_iter().map(Vector::from).collect();
                ColliderBuilder::convex_hull(&points).expect("a regular polygon has area")
            }
        }
    }

    fn place(body: &RigidBody) -> [[f64; 3]; 2] {
        [[body.translation().x, body.translation().y, 0.0], [0.0, 0.0, body.rotation().angle()]]
    }

    runner!();
}

mod space {
    use rapier3d_f64::prelude::*;

    use super::{Actor, Form, Outcome, STEPS_A_SECOND, Stage};

    fn angular(axis: [f64; 3]) -> Vector {
        axis.into()
    }

    fn collider(form: &Form) -> ColliderBuilder {
        match *form {
            Form::Ball(radius) => ColliderBuilder::ball(radius),
            Form::Cuboid([x, y, z]) => ColliderBuilder::cuboid(x, y, z),
            Form::Regular(..) => unreachable!("polygons are only staged in the plane"),
        }
    }

    fn place(body: &RigidBody) -> [[f64; 3]; 2] {
        [body.translation().into(), body.rotation().to_scaled_axis().into()]
    }

    runner!();
}
