//! A scene as it runs in one tab.

use std::sync::Arc;

use serde_json::{Value, json};
use touchproof::{Aabb, Body, Rotation, Vector};
use touchproof_io::{Error, JointSketch, Result, Simulation, write_scene};

use super::embedding::FileShapes;
use super::{Selection, inspection, picking};
use crate::checkpoint::Checkpoint;
use crate::clock::{self, Now, Run};
use crate::protocol::{self, Reply, points};

/// A running scene of either dimension. A body is known by its place in the scene's list.
pub trait RunningScene: Send {
    fn checkpoint(&self) -> Checkpoint;
    fn restore(&mut self, checkpoint: &Checkpoint) -> Result<()>;
    fn frame(&mut self, run: Option<Run>, now: Now, selected: Option<Selection>) -> Reply;
    fn pick(&self, from: &[f64], to: &[f64], radius: f64) -> Option<usize>;
    /// The text of a scene file that goes on from here.
    fn save(&self) -> Result<String>;
}

pub struct Running<V: Vector> {
    start: Simulation<V>,
    now: Simulation<V>,
    file_shapes: Arc<FileShapes>,
}

impl<V: Vector> Running<V> {
    pub fn new(start: &Simulation<V>, file_shapes: &Arc<FileShapes>) -> Self {
        Self { start: start.clone(), now: start.clone(), file_shapes: file_shapes.clone() }
    }
}

impl<V: Vector> RunningScene for Running<V> {
    fn checkpoint(&self) -> Checkpoint {
        Checkpoint::of(self.now.world())
    }

    fn restore(&mut self, checkpoint: &Checkpoint) -> Result<()> {
        *self.now.world_mut() = checkpoint.restore(self.start.world())?;
        Ok(())
    }

    fn frame(&mut self, run: Option<Run>, now: Now, selected: Option<Selection>) -> Reply {
        let progress = clock::advance(self.now.world_mut(), run, now);
        let (world, mut numbers, mut bodies) = (self.now.world(), Vec::new(), Vec::new());
        for (id, body) in world.bodies() {
            numbers.extend((0..V::DIM).map(|axis| body.pose().position()[axis]));
            numbers.extend(body.pose().rotation().to_array().as_ref());
            numbers.push(world.is_asleep(id).into());
            bodies.push(body);
        }
        let sketches: Vec<_> =
            world.joints().map(|(id, joint)| (id.index(), JointSketch::new(world, &joint))).collect();
        let anchors = sketches.iter().flat_map(|(_, sketch)| sketch.points);
        let bounds = anchors.fold(extent(&bodies), |held, anchor| held.union(&Aabb { min: anchor, max: anchor }));
        let drawn = |(index, sketch): &(usize, JointSketch<V>)| json!({"index": index, "points": points(sketch.points), "is_spring": sketch.is_spring});
        let value = json!({
            "progress": progress,
            "ledger": protocol::ledger(world),
            "bounds": protocol::bounds(bounds),
            "joints": sketches.iter().map(drawn).collect::<Value>(),
            "inspection": selected.and_then(|selection| inspection::of(world, &bodies, selection)),
        });
        Reply { value, numbers }
    }

    fn pick(&self, from: &[f64], to: &[f64], radius: f64) -> Option<usize> {
        let vector = |numbers: &[f64]| (numbers.len() == V::DIM).then(|| V::from_fn(|axis| numbers[axis]));
        picking::pick(self.now.world(), vector(from)?, vector(to)?, radius)
    }

    fn save(&self) -> Result<String> {
        let (mut run, mut bytes) = (self.now.clone(), Vec::new());
        self.file_shapes.embed_in(&mut run);
        write_scene(&mut bytes, &run.to_json()?).map_err(Error::new)?;
        String::from_utf8(bytes).map_err(Error::new)
    }
}

/// A box around every body that has one, and around the nearest point of each half-space.
fn extent<V: Vector>(bodies: &[Body<V>]) -> Aabb<V> {
    let (mut held, mut unbounded) = (None::<Aabb<V>>, Vec::new());
    for body in bodies {
        let bounds = body.placed().bounding_box();
        if (bounds.max - bounds.min).length().is_finite() {
            held = Some(held.map_or(bounds, |held| held.union(&bounds)));
        } else {
            unbounded.push(body);
        }
    }
    let held = held.unwrap_or(Aabb { min: V::from_fn(|_| -1.0), max: V::from_fn(|_| 1.0) });
    let nearest = unbounded.iter().filter_map(|body| body.placed().nearest_point((held.min + held.max) * 0.5).ok());
    nearest.fold(held, |held, nearest| held.union(&Aabb { min: nearest.point, max: nearest.point }))
}
