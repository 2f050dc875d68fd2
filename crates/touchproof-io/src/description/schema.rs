//! The JSON Schema of scenes. It is made from the reader's own lists of fields, so the two cannot drift apart.

use serde_json::{Map, Value, json};

use super::body::BODY_FIELDS;
use super::geometry::{KINDS, Kind};
use super::joint::{JOINT_FIELDS, JOINT_TYPES, JointType};
use super::scene::{RESULTS, SETTINGS};
use super::shape::COMMON_FIELDS;
use crate::json::fields::REMARKS;
use crate::{FileOptions, limits};

/// The JSON Schema (draft 7) of a scene file. The reader also checks what a schema cannot, such as that all vectors
/// have one length.
pub fn scene_schema() -> Value {
    let mut schema = json!({"$schema": "http://json-schema.org/draft-07/schema#", "title": "A touchproof scene"});
    schema["definitions"] = json!({
        "number": {"type": "number", "minimum": -limits::MAGNITUDE, "maximum": limits::MAGNITUDE},
        "size": {"type": "number", "minimum": 0, "maximum": limits::MAGNITUDE},
        "vector": list(&defined("number"), 2, 3),
        "body": placed(BODY_FIELDS),
        "part": placed(&[]),
        "joint": joint(),
    });
    let scene = object(&[SETTINGS, RESULTS].concat(), &["bodies"], field);
    schema.as_object_mut().into_iter().for_each(|schema| schema.extend(scene.clone()));
    schema
}

fn object(fields: &[&str], required: &[&str], field: fn(&str) -> Value) -> Map<String, Value> {
    let described = fields.iter().map(|&name| (name.to_owned(), field(name)));
    let properties: Map<_, _> = described.chain(REMARKS.map(|name| (name.to_owned(), json!({})))).collect();
    let keywords = [
        ("type", json!("object")),
        ("required", json!(required)),
        ("properties", properties.into()),
        ("patternProperties", json!({"^_": {}})),
        ("additionalProperties", json!(false)),
    ];
    keywords.into_iter().map(|(keyword, value)| (keyword.to_owned(), value)).collect()
}

/// A shape of any type, with these fields besides.
fn placed(more: &[&str]) -> Value {
    let of_any_kind: Vec<&str> = KINDS.iter().flat_map(|kind| kind.fields).copied().collect();
    let rule = |kind: &'static Kind| {
        let foreign: Map<_, _> = of_any_kind
            .iter()
            .filter(|name| !kind.fields.contains(name))
            .map(|&name| (name.to_owned(), json!(false)))
            .collect();
        let widening = if matches!(kind.name, "box" | "convex" | "point_cloud") { "radius" } else { "" };
        let optional = [&["file", "holes", "offset", "base", widening][..], &FileOptions::FIELDS].concat();
        let needed: Vec<_> = kind.fields.iter().filter(|name| !optional.contains(name)).collect();
        let mut ways = vec![json!({"required": needed})];
        ways.extend(kind.fields.contains(&"file").then(|| json!({"required": ["file"]})));
        let is_kind =
            json!({"required": ["type"], "properties": {"type": {"enum": kind.spellings().collect::<Vec<_>>()}}});
        json!({"if": is_kind, "then": {"properties": foreign, "anyOf": ways}})
    };
    let mut schema = object(&[COMMON_FIELDS, &of_any_kind, more].concat(), &["type"], field);
    schema.insert("allOf".to_owned(), KINDS.iter().map(rule).collect());
    schema.into()
}

/// A joint of any type.
fn joint() -> Value {
    let of_any_type: Vec<&str> = JOINT_TYPES.iter().flat_map(|kind| kind.fields.concat()).collect();
    let rule = |kind: &JointType| {
        let foreign = of_any_type.iter().filter(|name| !kind.fields.concat().contains(name));
        let foreign: Map<_, _> = foreign.map(|&name| (name.to_owned(), json!(false))).collect();
        let is_kind = json!({"required": ["type"], "properties": {"type": {"const": kind.name}}});
        json!({"if": is_kind, "then": {"properties": foreign}})
    };
    let mut schema = object(&[JOINT_FIELDS, &of_any_type].concat(), &["type", "a"], joint_field);
    schema.insert("allOf".to_owned(), JOINT_TYPES.iter().map(rule).collect());
    schema.into()
}

fn joint_field(name: &str) -> Value {
    let (number, size, vector) = (defined("number"), defined("size"), defined("vector"));
    let (text, nothing) = (json!({"type": ["string", "number"]}), json!({"type": "null"}));
    let types: Vec<_> = JOINT_TYPES.iter().map(|kind| kind.name).collect();
    let (forms, description) = match name {
        "type" => (vec![json!({"enum": types})], "The kind of joint."),
        "name" => (vec![text], "What to call it."),
        "a" => (vec![text], "The first body: its name, or its place, as in bodies[3]."),
        "b" => (vec![text, nothing], "The second body. The default is the world."),
        "collide" => (vec![json!({"type": "boolean"})], "Its two bodies still collide with each other."),
        "break_force" | "break_torque" => (vec![size], "It breaks under more than this."),
        "reaction" | "current_length" => (vec![json!({})], "Written by a run."),
        "anchor" => (vec![vector], "The world point at which the bodies are joined."),
        "anchor_a" => (vec![vector], "The world point at which it holds the first body."),
        "anchor_b" => (vec![vector], "The world point at which it holds the second body."),
        "axis" => (vec![vector], "The world direction that it turns about or slides in."),
        "axis_b" => (vec![vector], "The axis on the second body, where that differs."),
        "angle" => (vec![number], "The angle that it has now, in radians."),
        "travel" => (vec![number], "How far it has slid so far."),
        "limits" => {
            (vec![list(&json!({"anyOf": [number, nothing]}), 2, 2)], "The least and the greatest angle or travel.")
        }
        "length" => (vec![size], "The length of a rod. The default is the distance between its anchors."),
        "min_length" => (vec![size], "The least distance between its anchors."),
        "max_length" => (vec![size], "The greatest distance between its anchors."),
        "motor_speed" => (vec![number], "The speed that its motor aims for."),
        "motor_force" => (vec![size], "The greatest force or torque of its motor."),
        "friction" => (vec![size], "The force or torque of its dry friction."),
        "stiffness" => (vec![size], "The force or torque of its spring, for each unit from rest."),
        "damping" => (vec![size], "The force or torque of its damper, for each unit of speed."),
        "rest" => (vec![number], "The angle, travel or length at which its spring is slack."),
        _ => return json!({}),
    };
    json!({"description": description, "anyOf": forms})
}

fn defined(name: &str) -> Value {
    json!({"$ref": format!("#/definitions/{name}")})
}

fn list(item: &Value, least: usize, most: usize) -> Value {
    json!({"type": "array", "items": item, "minItems": least, "maxItems": most})
}

fn or_null(item: &Value) -> Value {
    json!({"anyOf": [item, {"type": "null"}]})
}

fn field(name: &str) -> Value {
    let (number, size, vector) = (defined("number"), defined("size"), defined("vector"));
    let (flag, text) = (json!({"type": "boolean"}), json!({"type": ["string", "number"]}));
    let fraction = json!({"type": "number", "minimum": 0, "maximum": 1});
    let index = json!({"type": "integer", "minimum": 0});
    let groups = list(&json!({"type": "integer", "minimum": 0, "maximum": u32::BITS - 1}), 0, u32::BITS as usize);
    let points = list(&vector, 1, limits::VERTICES);
    let (forms, description) = match name {
        "version" => (vec![json!({"const": 1})], "The version of the format."),
        "name" => (vec![text], "What to call it."),
        "dimension" => (vec![json!({"enum": [2, 3]})], "Needed only where no vector tells 2D from 3D."),
        "gravity" => (vec![vector], "The acceleration of a body in free flight."),
        "restitution" => (vec![fraction], "1 keeps the energy of an impact, and 0 does not bounce."),
        "friction" => (vec![size], "Coulomb's coefficient."),
        "time" => (vec![number], "What the clock shows."),
        "duration" => (vec![size], "How long to run, unless the command says otherwise."),
        "bodies" => (vec![list(&defined("body"), 0, limits::BODIES)], "Each body: a shape, with its place and motion."),
        "joints" => (vec![list(&defined("joint"), 0, limits::BODIES)], "What holds bodies together."),
        "rolling_friction" => (vec![size], "A length: the torque against rolling, for each unit of normal force."),
        "spinning_friction" => (vec![size], "A length: the same against spin about a contact's normal, in 3D."),
        "accuracy" => (vec![size], "How far a mechanism's energy may stray, as a share. The default is 1e-5."),
        "stats" | "ledger" | "resume" => (vec![json!({})], "Written by a run."),
        "type" => {
            (vec![json!({"enum": KINDS.iter().flat_map(Kind::spellings).collect::<Vec<_>>()})], "The kind of shape.")
        }
        "position" => (vec![vector], "Where the shape's origin stands."),
        "rotation" => (vec![list(&number, 2, 2), list(&number, 4, 4)], "[cos, sin], or a quaternion [x, y, z, w]."),
        "degrees" => (vec![number], "An angle, in place of a rotation."),
        "axis" => (vec![vector], "In 3D, what the angle turns about."),
        "scale" => (vec![size, vector], "Multiplies the shape's lengths, but not its position."),
        "radius" => (vec![size], "The radius. On a box or convex, it widens the shape."),
        "a" | "b" => (vec![vector], "An end of the capsule's segment."),
        "half_extents" | "radii" => (vec![list(&size, 2, 3)], "Half the size along each axis."),
        "half_height" => (vec![size], "Half the length along z."),
        "normal" => (vec![vector], "Points out of the half-space."),
        "vertices" => (vec![points], "The shape's points."),
        "outer" => (vec![points], "The outer ring."),
        "holes" => (vec![list(&points, 0, limits::VERTICES)], "The ring of each hole."),
        "triangles" => (vec![list(&list(&index, 3, 3), 1, limits::VERTICES)], "Three vertex indices each, from 0."),
        "parts" => (vec![list(&defined("part"), 1, limits::BODIES)], "Shapes placed in the compound's frame."),
        "file" => (vec![json!({"type": "string"})], "A mesh or outline file, relative to this one."),
        "part" => (vec![text], "The one object or feature to take from the file."),
        "weld" => (vec![fraction], "Vertices within this share of the mesh's extent are merged."),
        "unit" => (vec![json!({"type": "string"})], "The unit to convert the file's lengths to, such as mm or m."),
        "up" => (vec![json!({"enum": ["x", "y", "z"]})], "The file's axis that is turned to z."),
        "layers" => (vec![list(&text, 0, limits::BODIES)], "The layers to read of a DXF file."),
        "join" => (vec![size], "The widest gap between strokes that is closed, in the file's unit."),
        "faceting" => (vec![size], "How far facets may stray from the file's curves, in its unit."),
        "offset" => (vec![number], "Moves the outline outwards by this much, or inwards if it is negative."),
        "points" => (vec![list(&or_null(&vector), 1, limits::VERTICES)], "The cloud's points; null if missing."),
        "heights" => {
            let row = list(&or_null(&number), 2, limits::VERTICES);
            (vec![list(&row, 2, limits::VERTICES)], "Rows of heights along x, one row for each y; null if missing.")
        }
        "spacing" => (vec![size.clone(), list(&size, 2, 2)], "The distance between heights, along x and y."),
        "base" => (vec![number], "The height at which the solid ends below."),
        "cells" => {
            let cell = list(&json!({"type": "integer", "minimum": i32::MIN, "maximum": i32::MAX}), 3, 3);
            (vec![list(&cell, 1, limits::VERTICES)], "The indices of each full cell.")
        }
        "size" => (vec![size], "The length of a cell's side."),
        "velocity" => (vec![vector], "The velocity of the centre of mass."),
        "spin" => (vec![number.clone(), list(&number, 3, 3)], "Radians a second; in 3D, a vector in world axes."),
        "mass" => (vec![size], "The mass, in place of a density."),
        "density" => (vec![size], "Mass for each unit of area or volume. The default is 1."),
        "inertia" => (
            vec![size.clone(), list(&size, 3, 3), list(&list(&number, 3, 3), 3, 3)],
            "About the centre of mass, in the shape's axes: a number, three moments or a matrix.",
        ),
        "fixed" => (vec![flag], "Nothing moves it."),
        "center_of_mass" => (vec![vector], "In the shape's frame."),
        "rotation_locked" => (vec![flag], "It never turns."),
        "driven" => (vec![flag], "It keeps its velocity and spin, whatever it meets."),
        "sensor" => (vec![flag], "It reports what it overlaps, and pushes nothing."),
        "force" => (vec![vector], "A constant force on the centre of mass."),
        "torque" => (vec![number.clone(), list(&number, 3, 3)], "A constant torque; in 3D, a vector in world axes."),
        "groups" => (vec![groups], "The groups that it belongs to. The default is all."),
        "meets" => (vec![groups], "The groups that it collides with. The default is all."),
        "linear_damping" => (vec![size], "The rate at which its velocity decays."),
        "angular_damping" => (vec![size], "The rate at which its spin decays."),
        "surface_velocity" => (vec![vector], "Makes it a conveyor. In the shape's axes."),
        "one_way" => (vec![vector], "It stops only what comes from this side. In the shape's axes."),
        _ => return json!({}),
    };
    json!({"description": description, "anyOf": forms})
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_field_is_described() {
        let lists = KINDS.iter().map(|kind| kind.fields).chain([COMMON_FIELDS, BODY_FIELDS, SETTINGS, RESULTS]);
        for name in lists.flatten() {
            assert!(field(name)["description"].is_string(), "the schema does not describe {name:?}");
        }
        for name in JOINT_TYPES.iter().flat_map(|kind| kind.fields).chain([&JOINT_FIELDS]).copied().flatten() {
            assert!(joint_field(name)["description"].is_string(), "the schema does not describe a joint's {name:?}");
        }
    }
}
