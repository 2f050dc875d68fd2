//! What the inspector shows of a body or a joint.

use serde::Deserialize;
use serde_json::{Value, json};
use touchproof::{Angular, Body, BodyId, Mobility, Vector, World};

use crate::protocol::point;

/// Bodies in lasting contact stand a little apart. Within this share of its size, one counts as against another.
const AGAINST: f64 = 1e-3;

/// By its place in the scene's list.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(tag = "kind", content = "index", rename_all = "snake_case")]
pub enum Selection {
    Body(usize),
    Joint(usize),
}

/// `None` where there is no such thing, as for a joint that has broken.
pub fn of<V: Vector>(world: &World<V>, bodies: &[Body<V>], selection: Selection) -> Option<Value> {
    match selection {
        Selection::Body(index) => of_body(world, bodies, index),
        Selection::Joint(index) => of_joint(world, index),
    }
}

fn of_body<V: Vector>(world: &World<V>, bodies: &[Body<V>], index: usize) -> Option<Value> {
    let body = bodies.get(index)?;
    let is_against = |other: &Body<V>| {
        let reaches = [body, other].map(|body| body.shape().reach());
        let size = reaches.into_iter().filter(|&reach| reach > 0.0).reduce(f64::min);
        size.is_some_and(|size| body.placed().within(&other.placed(), AGAINST * size))
    };
    let spin = body.spin().to_axis();
    Some(json!({
        "kind": "body",
        "index": index,
        "center": point(center(body)),
        "velocity": point(body.velocity()),
        "spin": if V::DIM == 2 { json!([spin.z]) } else { point(spin) },
        "mass": body.mass(),
        "energy": body.kinetic_energy(),
        "restitution": body.restitution().unwrap_or(world.restitution()),
        "friction": body.friction().unwrap_or(world.friction()),
        "touching": bodies.iter().enumerate().filter(|&(place, other)| place != index && is_against(other)).count(),
    }))
}

/// A fixed body has no mass, so its centre is that of its shape, or of its box where the shape encloses nothing.
fn center<V: Vector>(body: &Body<V>) -> V {
    if body.mobility() != Mobility::Fixed {
        return body.center_of_mass();
    }
    let (solid, bounds) = (body.shape().mass_properties(), body.placed().bounding_box());
    let middle = if solid.volume > 0.0 { body.pose().apply(solid.center) } else { (bounds.min + bounds.max) * 0.5 };
    if (bounds.max - bounds.min).length().is_finite() { middle } else { body.pose().position() }
}

fn of_joint<V: Vector>(world: &World<V>, index: usize) -> Option<Value> {
    let (_, joint) = world.joints().find(|(id, _)| id.index() == index)?;
    Some(json!({
        "kind": "joint",
        "index": index,
        "center": point((joint.anchors[0] + joint.anchors[1]) * 0.5),
        "bodies": [Some(joint.a.index()), joint.b.map(BodyId::index)],
        "fields": touchproof_io::joint_json(&joint, world).ok()?,
    }))
}
