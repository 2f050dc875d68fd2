//! Shapes, joints and worlds in the scene format.

use serde_json::Value;
use touchproof::{Joint, Vector};
use touchproof_io::{AnySimulation, Loader, ShapeSpec, Simulation, joint_from_json, joint_json, ledger_json};

use crate::either::{each, in_dimension, map};
use crate::{Body, Either, Error, ErrorKind, Id, Pose, Result, Shape, World};

impl From<touchproof_io::Error> for Error {
    fn from(error: touchproof_io::Error) -> Self {
        Self::new(ErrorKind::Input, error)
    }
}

impl Shape {
    /// The shape of a description that was read in this dimension, and where it stands.
    pub fn from_spec(spec: &ShapeSpec, dimension: usize) -> touchproof_io::Result<(Self, Pose)> {
        Ok(match dimension {
            2 => (Self(Either::Two(spec.shape()?)), Pose(Either::Two(spec.pose()?))),
            _ => (Self(Either::Three(spec.shape()?)), Pose(Either::Three(spec.pose()?))),
        })
    }

    /// The same from JSON. A shape that does not tell its dimension has the one given.
    pub fn from_json(value: &Value, dimension: usize, loader: &mut Loader) -> touchproof_io::Result<(Self, Pose)> {
        let (spec, told) = ShapeSpec::from_json(value, loader)?;
        Self::from_spec(&spec, told.map_or(dimension, |told| told.axes()))
    }
}

impl Pose {
    /// Where a description stands, without building its shape.
    pub fn from_spec(spec: &ShapeSpec, dimension: usize) -> Result<Self> {
        Ok(Self(in_dimension!(dimension, V => spec.pose::<V>()?)))
    }
}

impl Body {
    /// A body of this shape and pose, with its other fields in the scene format.
    pub fn from_json(shape: &Shape, pose: &Pose, fields: &Value) -> Result<Self> {
        Ok(Self(map!(&shape.0, shape => touchproof_io::body_from_json(fields, shape, *pose.0.get()?)?)))
    }
}

impl From<&AnySimulation> for World {
    /// Its bodies and joints have the indices of their places in the scene.
    fn from(simulation: &AnySimulation) -> Self {
        Self::of(match simulation {
            AnySimulation::Two(run) => Either::Two(run.world().clone()),
            AnySimulation::Three(run) => Either::Three(run.world().clone()),
        })
    }
}

impl World {
    /// The scene that goes on from here, given each body's shape as JSON, and the names of those joints that have any.
    pub fn to_json(&self, shapes: &[(Id, Value)], joint_names: &[(Id, &str)]) -> Result<Value> {
        each!(&self.inner, world => {
            let mut simulation = Simulation::new(world.clone());
            for (id, shape) in shapes {
                simulation.describe(self.bodies.handle(*id)?, shape);
            }
            for &(id, name) in joint_names {
                simulation.name_joint(self.joints.handle(id)?, name);
            }
            Ok(simulation.to_json()?)
        })
    }

    /// Its books, as a result has them.
    pub fn ledger_json(&self) -> Value {
        each!(&self.inner, world => ledger_json(&world.ledger()))
    }

    /// A joint's fields, without its bodies.
    pub fn joint_json(&self, id: Id) -> Result<Value> {
        each!(&self.inner, world => Ok(joint_json(&world.joint(self.joints.handle(id)?)?, world)?))
    }

    /// Adds a joint between these bodies, or puts it in the place of `old`.
    pub fn set_joint_json(&mut self, old: Option<Id>, a: Id, b: Option<Id>, fields: &Value) -> Result<Id> {
        let (a, b) = self.joint_bodies(a, b)?;
        each!(&mut self.inner, world => {
            let joint = joint_from_json(fields, world, a, b)?;
            let Some(id) = old else { return Ok(self.joints.insert(world.add_joint(joint)?)) };
            let handle = self.joints.handle(id)?;
            world.replace_joint(handle, in_place_of(&world.joint(handle)?, joint, world))?;
            Ok(id)
        })
    }
}

/// JSON gives two anchors that all but coincide as one. A joint that was read, and has only other settings, gets both
/// back. The world then keeps its frames, so a motor that is set on every frame does not let it creep.
fn in_place_of<V: Vector>(old: &Joint<V>, mut new: Joint<V>, world: &touchproof::World<V>) -> Joint<V> {
    let place = |joint: &Joint<V>| (joint.kind, joint.a, joint.b, joint.anchors, joint.axes);
    let as_read = joint_json(old, world).and_then(|fields| joint_from_json(&fields, world, old.a, old.b));
    if as_read.is_ok_and(|as_read| place(&as_read) == place(&new) && as_read.position == new.position) {
        (new.anchors, new.axes, new.position) = (old.anchors, old.axes, old.position);
    }
    new
}
