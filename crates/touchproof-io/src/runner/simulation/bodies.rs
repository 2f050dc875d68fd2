//! A body as JSON: its description as the user wrote it, with whatever has changed since.

use serde_json::{Map, Value, json};
use touchproof::{Body, Mobility, Pose, Rotation, Vector};

use crate::description::write::{spin, vector};
use crate::{Error, Loader, Result};

/// The description with its files' paths made absolute, so that it can be read back from any folder.
pub(super) fn portable(mut shape: Value, loader: &Loader) -> Result<Value> {
    if let Some(file) = shape["file"].as_str().filter(|_| loader.memory.is_none()) {
        let path = std::path::absolute(loader.resolve(file.as_ref())?).map_err(Error::new)?;
        shape["file"] = path.to_string_lossy().into();
    }
    for part in shape.get_mut("parts").and_then(Value::as_array_mut).into_iter().flatten() {
        *part = portable(part.take(), loader)?;
    }
    Ok(shape)
}

/// `described` is the body that the description gives, if that gives more than a shape.
pub(super) fn written<V: Vector>(description: &str, described: Option<&Body<V>>, body: &Body<V>) -> Result<Value> {
    let mut fields: Map<String, Value> = serde_json::from_str(description).map_err(Error::new)?;
    let is_fixed = body.mobility() == Mobility::Fixed;
    if !is_fixed || described.is_none_or(|described| described.pose() != body.pose()) {
        let rotation = json!(body.pose().rotation().to_array().as_ref());
        let place = [("position", vector(body.pose().position())), ("rotation", rotation)];
        set(&mut fields, place.into_iter().chain([("degrees", Value::Null), ("axis", Value::Null)]));
    }
    let motion = [("velocity", vector(body.velocity())), ("spin", spin::<V>(body.spin()))];
    set(&mut fields, motion.map(|(name, value)| (name, if is_fixed { Value::Null } else { value })));
    let (mass_now, mass_before) = (mass(body), described.map(mass));
    if mass_before.as_ref() != Some(&mass_now) {
        set(&mut fields, mass_now);
        // A tensor is rounded on its way to principal axes and back, so one that follows from the shape is left to it.
        let uniform = Body::builder(body.shape().clone()).mass(body.mass()).build();
        let tensor = |body: &Body<V>| V::inertia_to_tensor(body.inertia());
        if V::DIM == 3 && uniform.is_ok_and(|uniform| tensor(&uniform) == tensor(body)) {
            fields.shift_remove("inertia");
        }
    }
    let before = described.map(properties);
    let has_changed = |property: &(&str, Value)| before.as_ref().is_none_or(|before| !before.contains(property));
    set(&mut fields, properties(body).into_iter().filter(has_changed));
    Ok(fields.into())
}

/// `null` takes a field out.
fn set(fields: &mut Map<String, Value>, changes: impl IntoIterator<Item = (&'static str, Value)>) {
    for (name, value) in changes {
        if value.is_null() {
            fields.shift_remove(name)
        } else {
            fields.insert(name.to_owned(), value)
        };
    }
}

/// These depend on each other, so all are written if one has changed.
fn mass<V: Vector>(body: &Body<V>) -> [(&'static str, Value); 5] {
    let is_free = body.mobility() == Mobility::Free;
    let tensor = V::inertia_to_tensor(body.inertia());
    let turns = tensor != [[0.0; 3]; 3];
    let inertia = if V::DIM == 2 { json!(tensor[2][2]) } else { json!(tensor) };
    // At the origin, the world's centre of mass is the shape's own, with no rounding.
    let at_origin = body.to_builder().pose(Pose::IDENTITY).build().ok().filter(|_| body.mobility() != Mobility::Fixed);
    [
        ("mass", is_free.then(|| body.mass()).into()),
        ("density", Value::Null),
        ("inertia", turns.then_some(inertia).into()),
        ("center_of_mass", at_origin.map(|body| vector(body.center_of_mass())).into()),
        ("rotation_locked", flag(is_free && !turns)),
    ]
}

/// `null` for each that has its default.
fn properties<V: Vector>(body: &Body<V>) -> [(&'static str, Value); 16] {
    let groups =
        |bits: u32| (bits != u32::MAX).then(|| (0..u32::BITS).filter(|bit| bits >> bit & 1 == 1).collect::<Value>());
    let is_free = body.mobility() == Mobility::Free;
    let damping = |rate: f64| (is_free && rate > 0.0).then_some(rate).into();
    [
        ("name", body.name().into()),
        ("fixed", flag(body.mobility() == Mobility::Fixed)),
        ("driven", flag(body.mobility() == Mobility::Driven)),
        ("sensor", flag(body.is_sensor())),
        ("force", (is_free && body.force() != V::ZERO).then(|| vector(body.force())).into()),
        ("torque", (is_free && body.torque() != V::Spin::default()).then(|| spin::<V>(body.torque())).into()),
        ("restitution", body.restitution().into()),
        ("friction", body.friction().into()),
        ("groups", groups(body.groups().member_of).into()),
        ("meets", groups(body.groups().meets).into()),
        ("rolling_friction", body.rolling_friction().into()),
        ("spinning_friction", body.spinning_friction().into()),
        ("linear_damping", damping(body.linear_damping())),
        ("angular_damping", damping(body.angular_damping())),
        ("surface_velocity", (body.surface_velocity() != V::ZERO).then(|| vector(body.surface_velocity())).into()),
        ("one_way", body.one_way().map(vector).into()),
    ]
}

fn flag(is_set: bool) -> Value {
    is_set.then_some(true).into()
}
