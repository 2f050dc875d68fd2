//! What the page is told once about a scene: its bodies and joints, and a drawing of each distinct shape.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use serde_json::{Map, Value, json};
use touchproof::{Body, Drawing, Mobility, Vector};
use touchproof_io::{Error, Result, Simulation};

use crate::protocol::{point, points};

const MOST_VERTICES: usize = 500_000;
/// The fields that set a body apart from others of its shape. A field that is missing here only costs a drawing.
const NOT_OF_THE_SHAPE: &[&str] =
    &["name", "position", "rotation", "degrees", "axis", "velocity", "spin", "mass", "density", "fixed"];

pub fn of<V: Vector>(name: &str, scene: &Value, run: &Simulation<V>) -> Result<Value> {
    let (mut known, mut drawings, mut bodies, mut vertices) = (HashMap::new(), Vec::new(), Vec::new(), 0);
    for (index, (id, body)) in run.world().bodies().enumerate() {
        let fields = &scene["bodies"][index];
        let drawing = *known.entry(shape_fields(fields)).or_insert_with(|| {
            let drawing = drawing_json(body.shape().drawing());
            vertices += drawing["vertices"].as_array().map_or(0, Vec::len);
            drawings.push(drawing);
            drawings.len() - 1
        });
        if vertices > MOST_VERTICES {
            let cause = format_args!("the lab draws at most {MOST_VERTICES} vertices; `simulate` runs more");
            return Err(Error::new(cause).in_item(index).in_field("bodies"));
        }
        bodies.push(json!({"name": run.label(id), "type": fields["type"], "drawing": drawing, "role": role(&body)}));
    }
    let mut description = json!({
        "title": scene["name"].as_str().unwrap_or(name),
        "description": scene["description"].as_str().unwrap_or(name),
        "dimension": V::DIM,
        "gravity": point(run.world().gravity()),
        "time": run.world().time(),
        "warning": summary(&run.warnings()),
    });
    description["joints"] = run.world().joints().map(|(id, _)| run.joint_label(id)).collect();
    (description["drawings"], description["bodies"]) = (drawings.into(), bodies.into());
    // A checkpoint belongs to one scene. The drawings stand for the files that it names.
    let mut hasher = DefaultHasher::new();
    (scene, &description).hash(&mut hasher);
    description["fingerprint"] = format!("{:016x}", hasher.finish()).into();
    Ok(description)
}

fn shape_fields(body: &Value) -> String {
    let fields = body.as_object().into_iter().flatten().filter(|(name, _)| !NOT_OF_THE_SHAPE.contains(&name.as_str()));
    Value::from(fields.map(|(name, value)| (name.clone(), value.clone())).collect::<Map<_, _>>()).to_string()
}

fn drawing_json<V: Vector>(drawing: Drawing<V>) -> Value {
    if let Some(radius) = drawing.ball_radius {
        return json!({"ball": radius});
    }
    json!({
        "vertices": points(drawing.vertices),
        "outlines": drawing.outlines,
        "triangles": drawing.triangles,
        "half_spaces": Value::from_iter(drawing.half_spaces.into_iter().map(points)),
    })
}

fn role<V: Vector>(body: &Body<V>) -> &'static str {
    match body.mobility() {
        _ if body.is_sensor() => "sensor",
        Mobility::Fixed => "fixed",
        Mobility::Driven => "driven",
        _ => "free",
    }
}

fn summary(warnings: &[String]) -> Option<String> {
    match warnings {
        [] => None,
        [only] => Some(format!("{only}.")),
        [first, others @ ..] => Some(format!("{first}, and {} more like it.", others.len())),
    }
}
