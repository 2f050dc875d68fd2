//! Bodies.

use serde_json::Value;
use touchproof::{Angular, Body, BodyBuilder, Mobility, Pose, Shape, Vector};

use super::vector;
use crate::description::BODY_FIELDS;
use crate::description::context::Context;
use crate::json::fields::Fields;
use crate::{BodySpec, Dimension, Geometry, Loader, Point, Result, ShapeSpec};

/// A body whose shape is built already, from its other fields in the scene format.
pub fn body_from_json<V: Vector>(value: &Value, shape: &Shape<V>, pose: Pose<V>) -> Result<Body<V>> {
    let fields = Fields::of(value, "a body")?.allow(&[BODY_FIELDS, &["name"]], "a body")?;
    let mut loader = Loader::without_files();
    let dimension = Some(if V::DIM == 2 { Dimension::Two } else { Dimension::Three });
    // Of its geometry, the reader asks only whether it must be fixed.
    let is_unbounded = shape.at(pose).bounding_sphere().radius().is_infinite();
    let stand_in = if is_unbounded { Geometry::HalfSpace { normal: Point::default() } } else { Geometry::Ball };
    BodySpec::with_shape(ShapeSpec::new(stand_in), fields, &mut Context { loader: &mut loader, dimension })?
        .body_at(shape.clone(), pose)
}

impl BodySpec {
    /// The library's body. `V` is the vector of the dimension that the description was read with.
    pub fn body<V: Vector>(&self) -> Result<Body<V>> {
        self.body_of(self.shape.shape()?)
    }

    pub(crate) fn body_of<V: Vector>(&self, shape: Shape<V>) -> Result<Body<V>> {
        self.body_at(shape, self.shape.pose()?)
    }

    fn body_at<V: Vector>(&self, shape: Shape<V>, pose: Pose<V>) -> Result<Body<V>> {
        let angular = |axis: Point| V::Spin::from_axis(axis.into());
        let mobility = match (self.fixed, self.driven) {
            (true, _) => Mobility::Fixed,
            (_, true) => Mobility::Driven,
            _ => Mobility::Free,
        };
        let body = Body::builder(shape)
            .pose(pose)
            .mobility(mobility)
            .velocity(vector::<V>(self.velocity))
            .spin(angular(self.spin))
            .rotation_locked(self.rotation_locked)
            .force(vector::<V>(self.force))
            .torque(angular(self.torque))
            .groups(self.groups)
            .sensor(self.sensor);
        let extras = self.extras.as_deref().copied().unwrap_or_default();
        let body = body.linear_damping(extras.linear_damping).angular_damping(extras.angular_damping);
        let body = body.surface_velocity(vector::<V>(extras.surface_velocity));
        let body = given(body, extras.one_way.map(vector::<V>), BodyBuilder::one_way);
        let body = given(body, extras.rolling_friction, BodyBuilder::rolling_friction);
        let body = given(body, extras.spinning_friction, BodyBuilder::spinning_friction);
        let body = given(body, self.name.as_deref(), BodyBuilder::name);
        let body = given(body, self.mass, BodyBuilder::mass);
        let body = given(body, self.density, BodyBuilder::density);
        let body = given(body, self.inertia.map(V::inertia_from_tensor), BodyBuilder::inertia);
        let body = given(body, self.center_of_mass.map(vector::<V>), BodyBuilder::local_center_of_mass);
        let body = given(body, self.restitution, BodyBuilder::restitution);
        Ok(given(body, self.friction, BodyBuilder::friction).build()?)
    }
}

fn given<B, T>(builder: B, value: Option<T>, set: fn(B, T) -> B) -> B {
    match value {
        Some(value) => set(builder, value),
        None => builder,
    }
}
