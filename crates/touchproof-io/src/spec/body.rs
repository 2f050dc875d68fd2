//! A shape with motion and mass.

use serde_json::Value;

use super::context::Context;
use crate::json::fields::{self, Fields};
use crate::{Dimension, Error, Geometry, Point, Result, ShapeSpec};

const BODY_FIELDS: &[&str] = &["velocity", "spin", "mass", "density", "inertia", "fixed", "restitution", "friction"];

/// A shape with motion and mass.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BodySpec {
    /// What the user calls it.
    pub name: Option<String>,
    /// Its shape and place.
    pub shape: ShapeSpec,
    /// The velocity of its centre of mass.
    pub velocity: Point,
    /// Radians a second about the world's axes. A 2D spin is about z.
    pub spin: Point,
    /// Its mass. At most one of this and `density` is given.
    pub mass: Option<f64>,
    /// Its mass for each unit of area or volume.
    pub density: Option<f64>,
    /// Its inertia about the centre of mass, in its own axes. A 2D inertia stands all along the diagonal.
    pub inertia: Option<[Point; 3]>,
    /// Whether nothing can move it. A half-space always is.
    pub fixed: bool,
    /// Its own restitution, from 0 to 1.
    pub restitution: Option<f64>,
    /// Its own coefficient of friction.
    pub friction: Option<f64>,
    /// Whether any of `velocity`, `spin`, `mass`, `density` or `fixed` was given.
    pub has_motion: bool,
}

impl BodySpec {
    pub(super) fn read(value: &Value, context: &mut Context) -> Result<Self> {
        let fields = Fields::of(value, "a shape")?;
        let shape = ShapeSpec::read(fields, BODY_FIELDS, context)?;
        fields.either("mass", "density")?;
        let fixed = fields.optional("fixed", fields::boolean)?;
        let is_half_space = matches!(shape.geometry(), Geometry::HalfSpace { .. });
        if is_half_space && fixed == Some(false) {
            return Err(Error::new("a half-space is always fixed").in_field("fixed"));
        }
        let fixed = fixed.unwrap_or(is_half_space);
        let amount = if fixed { fields::non_negative } else { fields::positive };
        let body = Self {
            name: fields.optional("name", fields::name)?,
            shape,
            velocity: fields.optional("velocity", |value| context.vector(value))?.unwrap_or_default(),
            spin: fields.optional("spin", |value| spin(value, context))?.unwrap_or_default(),
            mass: fields.optional("mass", amount)?,
            density: fields.optional("density", amount)?,
            inertia: fields.optional("inertia", |value| inertia(value, context))?,
            fixed,
            restitution: fields.optional("restitution", fields::fraction)?,
            friction: fields.optional("friction", fields::non_negative)?,
            has_motion: ["velocity", "spin", "mass", "density", "fixed"].iter().any(|field| fields.has(field)),
        };
        for (field, motion) in [("velocity", body.velocity), ("spin", body.spin)] {
            if body.fixed && motion != Point::default() {
                return Err(Error::new("a fixed body cannot move").in_field(field));
            }
        }
        Ok(body)
    }
}

fn spin(value: &Value, context: &mut Context) -> Result<Point> {
    let (spin, dimension) = match value {
        Value::Array(_) => (fields::array(value, "a number in 2D, or 3 in 3D", fields::number)?, Dimension::Three),
        _ if value.as_f64() == Some(0.0) => return Ok([0.0, 0.0, fields::number(value)?]),
        _ => ([0.0, 0.0, fields::number(value)?], Dimension::Two),
    };
    context.settle(dimension).map(|()| spin)
}

fn inertia(value: &Value, context: &mut Context) -> Result<[Point; 3]> {
    const EXPECTED: &str = "a number, 3 principal moments or a 3 by 3 matrix";
    let diagonal = |[x, y, z]: Point| [[x, 0.0, 0.0], [0.0, y, 0.0], [0.0, 0.0, z]];
    if !value.is_array() {
        return Ok(diagonal([fields::positive(value)?; 3]));
    }
    context.settle(Dimension::Three)?;
    if value[0].is_array() {
        fields::array(value, EXPECTED, |row| fields::array(row, "a row of 3 numbers", fields::number))
    } else {
        fields::array(value, EXPECTED, fields::positive).map(diagonal)
    }
}
